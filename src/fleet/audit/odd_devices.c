// Devices that are unlike most of their peers. Capabilities are compared within a cohort, since drivers
// differ in them, and the choice of driver across all cards of a model.
#include "base/strings.h"
#include "fleet/audit/findings.h"
#include "fleet/audit/variant.h"
#include "fleet/audit/vote.h"

// Reports from different tools do not hold the same things, nor do those that lack some or all extensions.
static Hash128 by_hardware_and_source(const HostDevice *device)
{
    const Node *source = NODE_AT(device->variant, "source"),
               *extensions = NODE_AT(device->node, "extensions");
    const Node *kind[] = {NODE_AT(source, "format"), NODE_AT(source, "version"),
                          NODE_AT(source, "loses", "partialExtensions"),
                          node_key_count(extensions) ? NULL : extensions};
    return HASH_OF(by_hardware(device), kind);
}

static Hash128 by_cohort(const HostDevice *device)
{
    return HASH_OF(EMPTY_HASH, device->cohort);
}

typedef struct {
    Peers devices;       // of one variant
    const Node *usual;   // the device that their peers voted for
    const Node *changes; // from that to theirs
} Suspect;

typedef VECTOR(Suspect) Suspects;

typedef struct {
    Cohort *cohorts;
    Suspects *suspects; // for each of them
} CohortVotes;

static void find_suspects(Pool *pool, Peers peers, DraftStore *drafts, Draft *split_on, Suspects *suspects)
{
    PeerGroups variants = group_devices(pool->kept, peers, by_variant);
    WeightedValues votes = {0};
    FOR_EACH (group, variants)
        PUSH(pool->scratch, votes,
             (WeightedValue){NODE_AT(group->items[0]->variant, "device"), group->count});
    const Node *usual = vote(pool, votes, drafts, split_on);
    FOR_EACH (group, variants)
        if (usual != NODE_AT(group->items[0]->variant, "device"))
            PUSH(pool->kept, *suspects, (Suspect){*group, usual});
}

static void vote_in_cohort(Pool *pool, size_t index, void *context)
{
    const CohortVotes *job = context;
    const Cohort *cohort = &job->cohorts[index];
    if (cohort->devices.count == 1)
        return;
    DraftStore *drafts = draft_store_new(pool->kept);
    PeerGroups groups = group_devices(pool->scratch, cohort->devices, by_hardware_and_source);
    FOR_EACH (peers, groups)
        find_suspects(pool, *peers, drafts, cohort->split_on, &job->suspects[index]);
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
    for (; providers && providers->name_at; providers++)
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

static void compare_suspect(Pool *pool, size_t index, void *suspects)
{
    Suspect *suspect = (Suspect *)suspects + index;
    const Node *variant = suspect->devices.items[0]->variant;
    const Node *expected = node_with(pool, variant, "device",
                                     expected_by_vote(pool, suspect->usual, NODE_AT(variant, "device")));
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

static void find_odd_capabilities(Inspection inspection)
{
    Fleet *fleet = inspection.fleet;
    Suspects suspects = {0};
    size_t cohort_count = inspection.snapshot->cohorts.count;
    CohortVotes votes = {inspection.snapshot->cohorts.items,
                         ARENA_ARRAY(fleet->arena, Suspects, cohort_count)};
    threads_run(fleet->threads, NULL, cohort_count, vote_in_cohort, &votes);
    for (size_t i = 0; i < cohort_count; i++)
        FOR_EACH (suspect, votes.suspects[i])
            PUSH(fleet->arena, suspects, *suspect);
    threads_run(fleet->threads, "Comparing devices", suspects.count, compare_suspect, suspects.items);
    FOR_EACH (suspect, suspects)
        NODE_EACH (change, suspect->changes) {
            if (is_measured_path(NODE_TEXT(*change, "path")))
                continue;
            bool is_loss = equals(NODE_TEXT(*change, "effect"), "loss");
            Finding finding = {is_loss ? FINDING_LESS_CAPABLE : FINDING_DIFFERENT, NODE_TEXT(*change, "path"),
                               NODE_AT(*change, "after"), NODE_AT(*change, "before"),
                               list_difference(fleet->pool.scratch, *change)};
            FOR_EACH (device, suspect->devices)
                add_finding(inspection, finding, (*device)->host, *device);
        }
}

// Hosts are counted, not cards: a driver is installed on a host.
static void find_rare_drivers(Inspection inspection, Peers model)
{
    Fleet *fleet = inspection.fleet;
    PeerGroups drivers = group_devices(fleet->pool.scratch, model, by_cohort);
    const Node *usual = drivers.items[0].items[0]->summary;
    size_t usual_hosts = count_hosts(drivers.items[0]), all_hosts = count_hosts(model);
    FOR_EACH (group, drivers) {
        const Node *own = group->items[0]->summary;
        const char *key = NODE_AT(own, "driverVersion") != NODE_AT(usual, "driverVersion") ? "driverVersion"
                          : NODE_AT(own, "driver") != NODE_AT(usual, "driver")             ? "driver"
                                                                                           : "driverRelease";
        if (!is_few(count_hosts(*group), usual_hosts, all_hosts) || !NODE_TEXT(own, key) ||
            !NODE_TEXT(usual, key))
            continue;
        Finding finding = {
            FINDING_RARE_DRIVER, arena_printf(fleet->pool.scratch, "summary.%s", key), NODE_AT(own, key),
            NODE_AT(usual, key),
            arena_printf(fleet->pool.scratch, "on %zu of %zu hosts", count_hosts(*group), all_hosts)};
        FOR_EACH (device, *group)
            add_finding(inspection, finding, (*device)->host, *device);
    }
}

void find_odd_devices(Inspection inspection)
{
    Fleet *fleet = inspection.fleet;
    find_odd_capabilities(inspection);
    Arena *arena = arena_child(fleet->arena);
    PeerGroups models = group_devices(arena, all_devices(arena, inspection.snapshot), by_hardware);
    FOR_EACH (model, models) {
        arena_reset(fleet->pool.scratch);
        find_rare_drivers(inspection, *model);
    }
    arena_release(arena);
}
