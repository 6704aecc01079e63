#include "fleet/audit/builds.h"

#include "base/strings.h"
#include "fleet/audit/vote.h"

static const char *gpu_name(const HostDevice *device)
{
    static const char UNKNOWN[] = "unknown";
    return OR_ELSE(node_text(device->name), UNKNOWN);
}

// An integrated GPU, or a card with so little memory that it is there for a display. Equal machines differ in
// these by a firmware setting or by what is on the desk.
static bool is_side_gpu(const HostDevice *gpu)
{
    enum { DISPLAY_CARD_MEMORY_RATIO = 5 };
    uint64_t memory = NODE_UINT(gpu->summary, "vramBytes");
    FOR_EACH (other, gpu->host->devices)
        if (other->is_gpu && has_own_memory(other) &&
            (!has_own_memory(gpu) ||
             (memory && gpu_name(other) != gpu_name(gpu) &&
              memory < NODE_UINT(other->summary, "vramBytes") / DISPLAY_CARD_MEMORY_RATIO)))
            return true;
    return false;
}

static size_t count_main_gpus(const Host *host)
{
    size_t count = 0;
    FOR_EACH (device, host->devices)
        count += device->is_gpu && !is_side_gpu(device);
    return count;
}

// The fullest first.
static int compare_builds(const void *left, const void *right)
{
    const HostBuild *first = left, *second = right;
    int order = OR_ELSE(COMPARE(second->gpus.count, first->gpus.count),
                        COMPARE(second->hosts.count, first->hosts.count));
    return OR_ELSE(order, COMPARE(first->number, second->number));
}

static HostBuilds find_builds(Arena *arena, Hosts hosts)
{
    HostBuilds builds = {0};
    Numbering keys = numbering_new(arena, hosts.count);
    FOR_EACH (host, hosts) {
        Names gpus = {0};
        FOR_EACH (device, host->devices)
            if (device->is_gpu)
                PUSH(arena, gpus, gpu_name(device));
        SORT(gpus, compare_names);
        size_t number = number_of(
            &keys, hash128_bytes(KEY_OF(host->machine_model), gpus.items, gpus.count * sizeof(char *)));
        if (number >= builds.count)
            PUSH(arena, builds,
                 (HostBuild){host->machine_model, gpus, count_main_gpus(host), .number = number});
        PUSH(arena, builds.items[number].hosts, host);
    }
    SORT(builds, compare_builds);
    return builds;
}

static bool may_be_one_kind(const HostBuild *first, const HostBuild *second)
{
    return may_be_one_model(first->machine_model, second->machine_model);
}

static bool is_power_of_two(size_t count)
{
    return count && !(count & (count - 1));
}

static size_t count_cards(const Host *host, const char *name)
{
    size_t count = 0;
    FOR_EACH (device, host->devices)
        count += device->is_gpu && has_own_memory(device) && (!name || gpu_name(device) == name);
    return count;
}

// The model that all of a mixed build's cards should be, or NULL. Unless other hosts have that model in its
// place, a display card is meant to be there, as is a card that many hosts have beside their four or eight.
static const char *find_usual_card(HostBuilds builds, const HostBuild *build)
{
    const Host *host = build->hosts.items[0];
    size_t all = count_cards(host, NULL);
    FOR_EACH (name, build->gpus) {
        size_t count = count_cards(host, *name);
        if (count == all || count * 2 < all)
            continue;
        if (count < build->main_gpus && is_clear_majority(count, all) &&
            (build->hosts.count == 1 || is_power_of_two(all)))
            return *name;
        FOR_EACH (other, builds)
            if (other->gpus.count == build->gpus.count && may_be_one_kind(build, other) &&
                count_cards(other->hosts.items[0], *name) == all)
                return *name;
    }
    return NULL;
}

bool is_odd_card(const HostBuild *build, const HostDevice *device)
{
    return build->usual_card && device->is_gpu && has_own_memory(device) &&
           gpu_name(device) != build->usual_card;
}

// So that a host with an odd card is still short of GPUs, or shows that others are.
static void count_odd_cards_as_usual(HostBuild *build)
{
    build->gpus.count = 0;
    FOR_EACH (device, build->hosts.items[0]->devices)
        if (device->is_gpu)
            build->gpus.items[build->gpus.count++] =
                is_odd_card(build, device) ? build->usual_card : gpu_name(device);
    SORT(build->gpus, compare_names);
}

static bool is_part_of(Names part, Names whole)
{
    size_t matched = 0;
    FOR_EACH (name, whole)
        matched += matched < part.count && part.items[matched] == *name;
    return matched == part.count && part.count < whole.count;
}

static bool has_only_side_gpus_more(const HostBuild *fuller, const HostBuild *build)
{
    const Host *host = build->hosts.items[0];
    FOR_EACH (device, fuller->hosts.items[0]->devices)
        if (device->is_gpu && !is_side_gpu(device) && !count_cards(host, gpu_name(device)))
            return false;
    return fuller->main_gpus == build->main_gpus;
}

// One host with five or nine GPUs does not make others with four or eight short. One with eight may. Nor do a
// few hosts that have a side GPU more.
static bool is_freak(const HostBuild *fuller, const HostBuild *build)
{
    size_t count = fuller->hosts.count;
    if (has_only_side_gpus_more(fuller, build))
        return is_few(count, build->hosts.count, count + build->hosts.count);
    return count == 1 && build->hosts.count >= 2 && build->gpus.count >= 4 &&
           is_power_of_two(build->gpus.count) && fuller->gpus.count != 8;
}

// Without the machines' model to go by: a smaller kind of machine comes in numbers, and has half the GPUs or
// fewer, a power of two, or only no side GPU. Seven of eight is a lost card, however often.
static bool looks_like_a_loss(const HostBuild *build, const HostBuild *fuller)
{
    size_t count = build->hosts.count, gpus = build->main_gpus;
    bool may_be_smaller =
        gpus * 2 <= fuller->main_gpus || is_power_of_two(gpus) || has_only_side_gpus_more(fuller, build);
    return (build->machine_model && fuller->machine_model) || !may_be_smaller ||
           is_few(count, fuller->hosts.count, count + fuller->hosts.count);
}

static bool can_be_a_standard(const HostBuild *fuller, const HostBuild *build)
{
    return !fuller->has_lost_gpus && !fuller->usual && may_be_one_kind(build, fuller) &&
           is_part_of(build->gpus, fuller->gpus);
}

static void find_freaks(HostBuilds builds)
{
    FOR_EACH (build, builds)
        for (HostBuild *fuller = builds.items; fuller->gpus.count > build->gpus.count; fuller++)
            if (is_freak(fuller, build) && can_be_a_standard(fuller, build))
                fuller->usual = build;
}

// The nearest sound build that has all of this one's GPUs and more; before all, one of the same machine.
static void find_fuller_build(HostBuilds builds, HostBuild *build)
{
    for (const HostBuild *fuller = builds.items; fuller->gpus.count > build->gpus.count; fuller++) {
        const HostBuild *best = build->fuller;
        if (!can_be_a_standard(fuller, build))
            continue;
        bool is_nearer = !best || fuller->gpus.count < best->gpus.count;
        bool was_same_machine = best && best->machine_model && build->machine_model;
        if ((fuller->machine_model && build->machine_model) || (is_nearer && !was_same_machine))
            build->fuller = fuller;
    }
    build->has_lost_gpus = build->fuller && looks_like_a_loss(build, build->fuller);
}

HostBuilds judge_builds(Arena *arena, Hosts hosts)
{
    HostBuilds builds = find_builds(arena, hosts);
    FOR_EACH (build, builds)
        build->usual_card = find_usual_card(builds, build);
    FOR_EACH (build, builds)
        count_odd_cards_as_usual(build);
    find_freaks(builds);
    FOR_EACH (build, builds)
        if (build->gpus.count)
            find_fuller_build(builds, build);
    return builds;
}
