// Capabilities are compared within a cohort, since drivers differ in them. What belongs to the hardware, and
// the choice of driver, are compared across all cards of a model.
#include "base/strings.h"
#include "fleet/audit/findings.h"
#include "fleet/audit/variant.h"
#include "fleet/audit/vote.h"

// Cards that are sold under one name can be different hardware, with different device IDs.
static Digest by_hardware(const Gpu *gpu)
{
    return KEY_OF(NODE_AT(gpu->summary, "name"), gpu_device_id(gpu));
}

// Reports from different tools do not hold the same things.
static Digest by_hardware_and_source(const Gpu *gpu)
{
    const Node *source = NODE_AT(gpu->variant, "source");
    const Node *kind[] = {NODE_AT(source, "format"), NODE_AT(source, "version")};
    return DIGEST_OF(by_hardware(gpu), kind);
}

static Digest by_cohort(const Gpu *gpu)
{
    return DIGEST_OF(EMPTY_DIGEST, gpu->cohort);
}

typedef struct {
    Peers gpus;          // of one variant
    const Node *usual;   // the device that their peers voted for
    const Node *changes; // from that to theirs
} Suspect;

typedef VECTOR(Suspect) Suspects;

static void find_suspects(Fleet *fleet, const Cohort *cohort, Peers peers, Suspects *suspects)
{
    arena_reset(fleet->pool.scratch);
    PeerGroups variants = group_gpus(fleet->arena, peers, by_variant);
    Ballots ballots = {0};
    FOR_EACH (group, variants)
        PUSH(fleet->pool.scratch, ballots,
             (Ballot){NODE_AT(group->items[0]->variant, "device"), group->count});
    const Node *usual = vote(&fleet->pool, ballots, fleet->drafts, cohort->split_on);
    FOR_EACH (group, variants)
        if (usual != NODE_AT(group->items[0]->variant, "device"))
            PUSH(fleet->arena, *suspects, (Suspect){*group, usual});
}

// Of the struct, format or command that a path leads through, or NULL.
static const Provider *providers_on_path(Arena *arena, const char *path)
{
    Names keys = split(arena, path, ".[");
    FOR_EACH (key, keys) {
        const StructInfo *structure = registry_struct(*key);
        const Enumerant *format = registry_enumerant(*key);
        const QueryInfo *query = registry_query(*key);
        if (structure || format || query)
            return structure ? structure->providers : format ? format->providers : query->providers;
    }
    return NULL;
}

static bool needs_any(const Provider *providers, const SourceSet *sources)
{
    for (; providers && providers->name; providers++)
        for (size_t i = 0; i < providers->source_count; i++)
            if (sources->has[providers->sources[i]])
                return true;
    return false;
}

// A missing extension is one finding, not one more for each thing that went with it.
static const Node *without_consequences(Pool *pool, const Node *changes)
{
    static const char EXTENSIONS[] = "extensions.";
    SourceSet came_or_went = {0};
    NODE_EACH (change, changes)
        if (starts_with(NODE_TEXT(*change, "path"), EXTENSIONS) &&
            !equals(NODE_TEXT(*change, "kind"), "changed"))
            sources_add_extension(&came_or_went, NODE_TEXT(*change, "path") + strlen(EXTENSIONS));
    Nodes causes = {0};
    NODE_EACH (change, changes)
        if (!needs_any(providers_on_path(pool->scratch, NODE_TEXT(*change, "path")), &came_or_went))
            PUSH(pool->scratch, causes, *change);
    return node_array(pool, causes);
}

static void compare_suspect(Worker *worker, size_t index, void *suspects)
{
    Suspect *suspect = (Suspect *)suspects + index;
    const Node *variant = suspect->gpus.items[0]->variant;
    Pool *pool = &worker->pool;
    const Node *expected =
        node_with(pool, variant, "device", expectation(pool, suspect->usual, NODE_AT(variant, "device")));
    suspect->changes = expected == variant
                           ? NULL
                           : without_consequences(pool, variant_changes(pool, expected, variant, false));
}

// Two long lists of flags do not show at a glance how they differ.
static const char *list_difference(Arena *arena, const Node *change)
{
    bool has_lost = node_count(NODE_AT(change, "lost"));
    Names names = {0};
    NODE_EACH (item, NODE_AT(change, has_lost ? "lost" : "gained"))
        PUSH(arena, names, OR_ELSE(node_text(*item), json_compact(arena, node_to_json(arena, *item))));
    return names.count
               ? arena_printf(arena, "%s %s", has_lost ? "lacks" : "also has", join(arena, names, ", "))
               : NULL;
}

static void find_odd_capabilities(Fleet *fleet, Findings *findings)
{
    Suspects suspects = {0};
    FOR_EACH (cohort, fleet->cohorts) {
        PeerGroups groups = group_gpus(fleet->arena, cohort->gpus, by_hardware_and_source);
        FOR_EACH (peers, groups)
            find_suspects(fleet, cohort, *peers, &suspects);
    }
    workers_run(fleet->workers, "Comparing devices", suspects.count, compare_suspect, suspects.items);
    FOR_EACH (suspect, suspects)
        NODE_EACH (change, suspect->changes) {
            bool is_loss = equals(NODE_TEXT(*change, "effect"), "loss");
            Finding finding = {is_loss ? FINDING_LESS_CAPABLE : FINDING_DIFFERENT, NODE_TEXT(*change, "path"),
                               NODE_AT(*change, "after"), NODE_AT(*change, "before"),
                               list_difference(fleet->pool.scratch, *change)};
            FOR_EACH (gpu, suspect->gpus)
                findings_add(findings, finding, (*gpu)->host, *gpu);
        }
}

// Hosts are counted, not cards: a driver is installed on a host.
static void find_rare_drivers(Fleet *fleet, Findings *findings, Peers model)
{
    PeerGroups drivers = group_gpus(fleet->pool.scratch, model, by_cohort);
    const Node *usual = drivers.items[0].items[0]->summary;
    size_t usual_hosts = count_hosts(drivers.items[0]), all_hosts = count_hosts(model);
    FOR_EACH (group, drivers) {
        const Node *own = group->items[0]->summary;
        const char *key =
            NODE_AT(own, "driverVersion") != NODE_AT(usual, "driverVersion") ? "driverVersion" : "driver";
        if (!is_few(count_hosts(*group), usual_hosts, all_hosts) || !NODE_TEXT(own, key) ||
            !NODE_TEXT(usual, key))
            continue;
        Finding finding = {
            FINDING_RARE_DRIVER, arena_printf(fleet->pool.scratch, "summary.%s", key), NODE_AT(own, key),
            NODE_AT(usual, key),
            arena_printf(fleet->pool.scratch, "on %zu of %zu hosts", count_hosts(*group), all_hosts)};
        FOR_EACH (gpu, *group)
            findings_add(findings, finding, (*gpu)->host, *gpu);
    }
}

#define AMD_CORES "VkPhysicalDeviceShaderCoreProperties2AMD"
#define NVIDIA_CORES "VkPhysicalDeviceShaderSMBuiltinsPropertiesNV"

// A number that belongs to the hardware, whatever its driver. Healthy cards may share it only roughly.
typedef struct {
    FindingKind kind;
    const char *path, *key;
    const Node *(*holder)(const Gpu *gpu); // the object that has `key`
    double lowest_share;                   // of the median
} Measure;

static const Node *summary_of(const Gpu *gpu)
{
    return gpu->summary;
}

static const Node *memory_probe_of(const Gpu *gpu)
{
    return NODE_AT(gpu->device, "probes", "memory");
}

static const Node *amd_cores_of(const Gpu *gpu)
{
    return NODE_AT(gpu->device, "properties", AMD_CORES);
}

static const Node *nvidia_cores_of(const Gpu *gpu)
{
    return NODE_AT(gpu->device, "properties", NVIDIA_CORES);
}

#define BANDWIDTH(key)                                                                                       \
    {                                                                                                        \
        FINDING_LOW_BANDWIDTH, "probes.memory." key, key, memory_probe_of, 0.6                               \
    }

static const Measure MEASURES[] = {
    {FINDING_LESS_MEMORY, "summary.vramBytes", "vramBytes", summary_of, LOWEST_MEMORY_SHARE},
    {FINDING_NARROW_LINK, "host.pciGpus.link.width", "width", gpu_link, 1},
    {FINDING_LESS_CAPABLE, "properties." AMD_CORES ".activeComputeUnitCount", "activeComputeUnitCount",
     amd_cores_of, 1},
    {FINDING_LESS_CAPABLE, "properties." NVIDIA_CORES ".shaderSMCount", "shaderSMCount", nvidia_cores_of, 1},
    BANDWIDTH("uploadBytesPerSecond"),
    BANDWIDTH("downloadBytesPerSecond"),
    BANDWIDTH("deviceBytesPerSecond"),
};

typedef struct {
    double number;
    const Node *value;
    const Gpu *gpu;
} Sample;

static int compare_samples(const void *left, const void *right)
{
    const Sample *first = left, *second = right;
    if (first->number != second->number)
        return first->number < second->number ? -1 : 1;
    return (first->gpu > second->gpu) - (first->gpu < second->gpu);
}

// The first `low_count` samples stand apart from the rest. Marks each cohort that has some of both.
static void note_split_measure(Fleet *fleet, const char *path, const Sample *samples, size_t count,
                               size_t low_count)
{
    typedef struct {
        size_t cohort;
        Ballot sides[2];
    } Tally;
    VECTOR(Tally) tallies = {0};
    Numbering cohorts = numbering_new(fleet->pool.scratch, count);
    for (size_t i = 0; i < count; i++) {
        size_t number = number_of(&cohorts, by_cohort(samples[i].gpu));
        if (number == tallies.count)
            PUSH(fleet->pool.scratch, tallies, (Tally){samples[i].gpu->cohort});
        Ballot *side = &tallies.items[number].sides[i >= low_count];
        *side = (Ballot){samples[i].value, side->weight + 1};
    }
    FOR_EACH (tally, tallies)
        if (tally->sides[0].weight && tally->sides[1].weight)
            note_split(fleet->drafts, fleet->cohorts.items[tally->cohort].split_on, path,
                       (Ballots){tally->sides, COUNT_OF(tally->sides)});
}

static void find_low_measures(Fleet *fleet, Findings *findings, Peers model, const Measure *measure)
{
    VECTOR(Sample) samples = {0};
    FOR_EACH (gpu, model) {
        const Node *value = NODE_AT(measure->holder(*gpu), measure->key);
        if (yyjson_get_num(node_head(value)) > 0 && gpu_has_own_memory(*gpu))
            PUSH(fleet->pool.scratch, samples, (Sample){yyjson_get_num(node_head(value)), value, *gpu});
    }
    if (!samples.count)
        return;
    SORT(samples, compare_samples);
    // The median of the upper half, so that a lower side of up to three in four is still seen as a split.
    const Sample *upper = &samples.items[samples.count * 3 / 4], *median = &samples.items[samples.count / 2];
    size_t low_count = 0;
    while (low_count < samples.count &&
           samples.items[low_count].number < upper->number * measure->lowest_share)
        low_count++;
    if (!is_clear_majority(samples.count - low_count, samples.count)) {
        note_split_measure(fleet, measure->path, samples.items, samples.count, low_count);
        return;
    }
    for (const Sample *low = samples.items; low < samples.items + low_count; low++)
        if (low->number < median->number * measure->lowest_share)
            findings_add(findings, (Finding){measure->kind, measure->path, low->value, median->value},
                         low->gpu->host, low->gpu);
}

void find_odd_cards(Fleet *fleet, Findings *findings)
{
    find_odd_capabilities(fleet, findings);
    PeerGroups models = group_gpus(fleet->arena, all_gpus(fleet), by_hardware);
    FOR_EACH (model, models) {
        arena_reset(fleet->pool.scratch);
        find_rare_drivers(fleet, findings, *model);
        for (size_t i = 0; i < COUNT_OF(MEASURES); i++)
            find_low_measures(fleet, findings, *model, &MEASURES[i]);
    }
}
