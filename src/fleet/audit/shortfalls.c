// Numbers that belong to the hardware, whatever its driver. A card is held against the best of its kind, not
// the most common, since faults come by the rack.
#include "base/strings.h"
#include "fleet/audit/findings.h"
#include "model/probes.h"

typedef struct {
    FindingKind kind;
    bool depends_on_machine;
    const char *section, *holder, *key; // device.section.holder.key, or else `key` of its link
    double lowest_share;                // of the best that a healthy card has
    // A fault divides it by this much. One host that leads all others by less is lucky, and by more, a freak.
    double least_fall, largest_fall;
} HardwareMeasure;

enum { WIDEST_LINK = 16, LARGEST_FALL_BETWEEN_TWO = 16 };

static const HardwareMeasure FIXED_MEASURES[] = {
    {FINDING_LESS_MEMORY, false, "summary", NULL, "vramBytes", LOWEST_MEMORY_SHARE, 1.1, 2.1},
    {FINDING_LESS_CAPABLE, false, "properties", "VkPhysicalDeviceShaderCoreProperties2AMD",
     "activeComputeUnitCount", 1, 1, 2.1},
    {FINDING_LESS_CAPABLE, false, "properties", "VkPhysicalDeviceShaderSMBuiltinsPropertiesNV",
     "shaderSMCount", 1, 1, 2.1},
    {FINDING_NARROW_LINK, true, NULL, NULL, "width", 1, 1, WIDEST_LINK},
};

// Ten runs on an H100 lay within 2.5% of each other. Speeds over the link also depend on the host's socket,
// and those of schema version 1, which name no method, were far noisier.
#define LOWEST_CARD_SPEED_SHARE 0.9
#define LOWEST_LINK_SPEED_SHARE 0.75
#define LOWEST_UNNAMED_METHOD_SHARE 0.6

static HardwareMeasure speed_measure(SpeedKind kind)
{
    const ProbeSpeed *speed = &probe_speeds[kind];
    bool crosses_link = kind == SPEED_UPLOAD || kind == SPEED_DOWNLOAD;
    return (HardwareMeasure){speed->is_bytes ? FINDING_LOW_BANDWIDTH : FINDING_SLOW_ARITHMETIC,
                             crosses_link,
                             "probes",
                             probe_name(speed->probe),
                             speed->key,
                             crosses_link ? LOWEST_LINK_SPEED_SHARE : LOWEST_CARD_SPEED_SHARE,
                             1.25,
                             4.5};
}

bool is_measured_path(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(FIXED_MEASURES); i++)
        if (FIXED_MEASURES[i].holder && strstr(path, FIXED_MEASURES[i].holder) &&
            ends_with(path, FIXED_MEASURES[i].key))
            return true;
    return false;
}

static const char *measure_path(Arena *arena, const HardwareMeasure *measure)
{
    return arena_printf(arena, "%s.%s%s%s", OR_ELSE(measure->section, "host.pciGpus.link"),
                        OR_ELSE(measure->holder, ""), measure->holder ? "." : "", measure->key);
}

typedef struct {
    double number;
    const Node *value, *method;
    const HostDevice *device;
} Measurement;

typedef VECTOR(Measurement) Measurements;

// The highest first.
static int compare_measurements(const void *left, const void *right)
{
    const Measurement *first = left, *second = right;
    return OR_ELSE(COMPARE(second->number, first->number), COMPARE(first->device, second->device));
}

static Measurements take_measurements(Pool *pool, Peers cards, const HardwareMeasure *measure)
{
    Measurements taken = {0};
    const Node *section = node_string(pool, measure->section), *inner = node_string(pool, measure->holder),
               *key = node_string(pool, measure->key);
    FOR_EACH (card, cards) {
        const Node *holder = measure->section ? node_member((*card)->node, section, 0) : (*card)->link;
        holder = measure->holder ? node_member(holder, inner, 0) : holder;
        const Node *value = node_member(holder, key, 0);
        double number = yyjson_get_num(node_head(value));
        bool is_speed = equals(measure->section, "probes");
        if (number > 0 && !(is_speed && yyjson_is_true(node_head(NODE_AT(holder, PROBE_BUSY_KEY)))) &&
            (measure->section || number <= WIDEST_LINK))
            PUSH(pool->scratch, taken,
                 {number, value, is_speed ? NODE_AT(holder, PROBE_METHOD_KEY) : NULL, *card});
    }
    SORT(taken, compare_measurements);
    return taken;
}

// How many of the sorted measurements are about as high as the one at `first`, from there on.
static size_t count_level(Measurements sorted, size_t first, double lowest_share)
{
    size_t end = first;
    while (end < sorted.count && sorted.items[end].number >= sorted.items[first].number * lowest_share)
        end++;
    return end - first;
}

// How many of the highest set no standard: one host's, and either ahead by what no fault explains, or one
// card ahead of the others in its own host and everywhere else.
static size_t count_freaks(Measurements sorted, const HardwareMeasure *measure, double lowest_share)
{
    size_t level = count_level(sorted, 0, lowest_share);
    if (level == sorted.count)
        return 0;
    const Host *host = sorted.items[0].device->host, *other = NULL;
    bool has_several_others = false, has_lower_neighbour = false;
    for (size_t i = 0; i < sorted.count; i++) {
        const Host *its = sorted.items[i].device->host;
        if (i < level && its != host)
            return 0;
        has_lower_neighbour |= i >= level && its == host;
        has_several_others |= its != host && other && its != other;
        other = its == host ? other : its;
    }
    const Measurement *next = &sorted.items[level];
    double lead = sorted.items[0].number / next->number;
    if (!measure->section) // the others' own reports say how wide their links can be
        return has_several_others && NODE_UINT(next->device->link, "maxWidth") == next->number ? level : 0;
    if (!has_several_others)
        return lead > LARGEST_FALL_BETWEEN_TWO ? level : 0;
    return lead < measure->least_fall || lead > measure->largest_fall || (level == 1 && has_lower_neighbour)
               ? level
               : 0;
}

// Judges those of `peers` that are in machines of this model.
static void judge(Inspection inspection, const HardwareMeasure *measure, Measurements peers,
                  const Node *machine_model)
{
    bool is_unnamed_method = equals(measure->section, "probes") && !peers.items[0].method;
    double lowest_share = is_unnamed_method ? LOWEST_UNNAMED_METHOD_SHARE : measure->lowest_share;
    size_t freaks = count_freaks(peers, measure, lowest_share);
    // The middle of the best, since the very highest of many noisy values is higher than any should expect.
    const Measurement *best = &peers.items[freaks + count_level(peers, freaks, lowest_share) / 2];
    const char *path = measure_path(inspection.fleet->pool.scratch, measure);
    FOR_EACH (own, peers) {
        bool is_freak = own < peers.items + freaks && own->number > best->number * measure->least_fall;
        if ((is_freak || own->number < best->number * lowest_share) &&
            (!measure->depends_on_machine || own->device->host->machine_model == machine_model))
            add_finding(
                inspection,
                (Finding){is_freak ? FINDING_DIFFERENT : measure->kind, path, own->value, best->value},
                own->device->host, own->device);
    }
}

// Like is compared with like: speeds by one method, and links in machines that may be of one model.
static void compare_measure(Inspection inspection, Peers cards, HardwareMeasure measure)
{
    Arena *scratch = inspection.fleet->pool.scratch;
    arena_reset(scratch);
    Measurements all = take_measurements(&inspection.fleet->pool, cards, &measure), peers = {0};
    Numbering kinds = numbering_new(scratch, all.count);
    FOR_EACH (first, all) {
        const Node *model = measure.depends_on_machine ? first->device->host->machine_model : NULL;
        size_t known_count = kinds.count;
        if (number_of(&kinds, KEY_OF(first->method, model)) < known_count)
            continue;
        peers.count = 0;
        FOR_EACH (other, all)
            if (other->method == first->method && may_be_one_model(model, other->device->host->machine_model))
                PUSH(scratch, peers, *other);
        if (peers.count)
            judge(inspection, &measure, peers, model);
    }
}

void find_shortfalls(Inspection inspection)
{
    Arena *arena = arena_child(inspection.fleet->arena);
    Peers cards = {0};
    FOR_EACH (device, inspection.snapshot->devices)
        if (device->is_gpu && has_own_memory(device))
            PUSH(arena, cards, device);
    PeerGroups models = group_devices(arena, cards, by_hardware);
    FOR_EACH (model, models) {
        for (size_t i = 0; i < COUNT_OF(FIXED_MEASURES); i++)
            compare_measure(inspection, *model, FIXED_MEASURES[i]);
        for (SpeedKind kind = 0; kind < SPEED_COUNT; kind++)
            compare_measure(inspection, *model, speed_measure(kind));
    }
    arena_release(arena);
}
