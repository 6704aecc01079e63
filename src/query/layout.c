#include "query/layout.h"

#include "model/probes.h"
#include "model/summary.h"
#include "query/footprint.h"
#include "query/steps.h"

// Enough for a codec's profile struct inside a query's input. It also ends the one loop among the structs:
// a layered API's properties hold a VkPhysicalDeviceProperties2 again.
enum { DEEPEST_STRUCT = 4 };

static const char *const MACHINE_KEYS[] = {"host",     "instance", "tool",       "source",       "drivers",
                                           "problems", "devices",  "capturedAt", "schemaVersion"};

// A device's keys, with the structs that lie under each.
static const struct {
    const char *key;
    unsigned reads;
    const char *structs[4];
} DEVICE_KEYS[] = {
    {"summary", READS_SUMMARY},
    {"extensions", 0},
    {"features", READS_FEATURES},
    {"properties", READS_PROPERTIES, {"VkPhysicalDeviceProperties2"}},
    {"memory", READS_MEMORY, {"VkPhysicalDeviceMemoryProperties2"}},
    {"queueFamilies",
     READS_QUEUE_FAMILIES,
     {"VkQueueFamilyProperties2", "VkQueueFamilyDataGraphPropertiesARM",
      "VkQueueFamilyDataGraphTOSAPropertiesARM", "VkQueueFamilyDataGraphOpticalFlowPropertiesARM"}},
    {"formats", READS_FORMATS, {"VkFormatProperties2"}},
    {"queries", READS_QUERIES},
    {"probes", READS_PROBES},
    {"index", READS_THE_REST},
    {"fingerprint", READS_ALL},
    {"notAsked", READS_THE_REST | READS_QUERIES},
    {"driverManifest", READS_THE_REST},
    {"hiddenBy", READS_THE_REST},
};

static const char *const SHORT_NAMES[][2] = {
    {"matrices", "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR"},
    {"vectors", "vkGetPhysicalDeviceCooperativeVectorPropertiesNV"},
    {"videoProfiles", "vkGetPhysicalDeviceVideoCapabilitiesKHR"},
    {"videoFormats", "vkGetPhysicalDeviceVideoFormatPropertiesKHR"},
    {"platform", "host.platform"},
    {"layers", "instance.layers"},
    {"heaps", "memory.memoryHeaps"},
    {"tosaProfiles", "queueFamilies.dataGraph.pProfiles"},
    {"tosaExtensions", "queueFamilies.dataGraph.pExtensions"},
};

// Keys that only group the registry's members, and those that a video query adds to its input.
static const char *const GROUPING_KEYS[] = {"input", "output"};
static const char *const VIDEO_LABELS[] = {"codec", "profile", "use"};

typedef struct {
    Arena *arena;
    const char *step; // NULL collects the names instead
    Declarations found;
    Names names;
} StructWalk;

// As in a report, a step may skip levels unless it is a key right here.
static void walk_struct(StructWalk *walk, Declaration at, unsigned depth)
{
    static const MemberInfo LABEL = {"label", .kind = MEMBER_STRING};
    const StructInfo *structure = at.structure;
    if (!structure || depth > DEEPEST_STRUCT)
        return;
    const MemberInfo *named = member_at_step(structure, walk->step);
    if (equals(structure->name, "VkVideoProfileInfoKHR") &&
        find_in_any_case(NAMES_OF(VIDEO_LABELS), walk->step))
        named = &LABEL;
    bool is_graph = starts_with(structure->name, "VkQueueFamilyDataGraph");
    if (equals(structure->name, walk->step) || (is_graph && equals_in_any_case("dataGraph", walk->step))) {
        PUSH(walk->arena, walk->found, at);
        return;
    }
    if (named) {
        PUSH(walk->arena, walk->found, {named->structure, named, at.providers});
        return;
    }
    for (size_t i = 0; i < structure->member_count; i++) {
        const MemberInfo *member = &structure->members[i];
        if (!walk->step && !member->is_count)
            PUSH(walk->arena, walk->names, member->name);
        walk_struct(walk, (Declaration){member->structure, member, at.providers}, depth + 1);
    }
    for (const StructInfo *const *chained = structure->extenders; chained && *chained; chained++)
        walk_struct(walk, (Declaration){*chained, NULL, (*chained)->providers}, depth + 1);
}

Declarations declarations_below(Arena *arena, Declarations start, Names steps)
{
    FOR_EACH (step, steps) {
        if (is_index(*step) || find_in_any_case(NAMES_OF(GROUPING_KEYS), *step))
            continue;
        StructWalk walk = {arena, *step};
        FOR_EACH (at, start) {
            // A command with two outputs has each under its parameter's name.
            if (step == steps.items && at->member && equals_in_any_case(at->member->name, *step))
                PUSH(arena, walk.found, *at);
            else
                walk_struct(&walk, *at, 0);
        }
        start = walk.found;
    }
    return start;
}

Names member_names_below(Arena *arena, Declarations start)
{
    StructWalk walk = {arena};
    FOR_EACH (at, start)
        walk_struct(&walk, *at, 0);
    return walk.names;
}

// Takes the first step into the anchor if it is `key`, and anchors there in any case.
static bool anchor_at(Arena *arena, Location *location, const char *key)
{
    bool is_named = location->steps.count && equals_in_any_case(location->steps.items[0], key);
    PUSH(arena, location->anchor, key);
    location->steps = steps_from(location->steps, is_named);
    return is_named;
}

static const Enumerant *format_at(Names steps)
{
    const Enumerant *known = steps.count ? registry_enumerant(steps.items[0]) : NULL;
    return known && enum_value(registry_enum("VkFormat"), known->value) == known ? known : NULL;
}

static const char *probe_at(Names steps)
{
    for (size_t i = 0; probe_name(i); i++)
        if (equals_in_any_case(probe_name(i), steps.items[0]))
            return probe_name(i);
    return NULL;
}

Origin location_origin(const Location *location)
{
    Origin of_anchor = origin_of(location->providers),
           of_ends = location->ends.count ? ORIGIN_VENDOR : ORIGIN_CORE;
    FOR_EACH (end, location->ends)
        of_ends = origin_of(end->providers) < of_ends ? origin_of(end->providers) : of_ends;
    return of_anchor > of_ends ? of_anchor : of_ends;
}

// The places that a name could mean are entered one by one, and the best are kept.
typedef struct {
    Arena *arena;
    Locations best;
    int rank; // of the best, which is the lowest; -1 if the steps name them
} Contest;

static void enter(Contest *contest, Location location, bool is_named)
{
    // Of equal origins, a query's own member goes before one that may be chained to it.
    bool is_chained = location.ends.count && location.ends.items[0].providers;
    int rank = is_named ? -1 : 2 * (int)location_origin(&location) + is_chained;
    if (contest->best.count && rank > contest->rank)
        return;
    contest->best.count = rank < contest->rank ? 0 : contest->best.count;
    contest->rank = rank;
    PUSH(contest->arena, contest->best, location);
}

// `location.ends` holds what lies at its anchor.
static void enter_if_declared(Contest *contest, Location location, bool is_named)
{
    bool has_steps = location.steps.count;
    if (!is_named && (!has_steps || is_index(location.steps.items[0])))
        return;
    location.ends = declarations_below(contest->arena, location.ends, location.steps);
    if (location.ends.count || !has_steps)
        enter(contest, location, is_named);
}

static void enter_device_key(Contest *contest, size_t key, Names steps)
{
    Arena *arena = contest->arena;
    Location location = {.reads = DEVICE_KEYS[key].reads, .steps = steps};
    bool is_named = anchor_at(arena, &location, DEVICE_KEYS[key].key);
    const Enumerant *format = location.reads == READS_FORMATS ? format_at(location.steps) : NULL;
    const char *inner = format ? format->name : NULL;
    if (location.reads == READS_SUMMARY && location.steps.count == 1)
        inner = find_in_any_case(SUMMARY_FIELDS, location.steps.items[0]);
    if (location.reads == READS_PROBES && is_named && location.steps.count)
        inner = probe_at(location.steps);
    if (inner)
        is_named = anchor_at(arena, &location, inner);
    location.providers = format ? format->providers : NULL;
    for (size_t i = 0; i < COUNT_OF(DEVICE_KEYS->structs); i++) {
        const StructInfo *structure = registry_struct(DEVICE_KEYS[key].structs[i]);
        if (structure)
            PUSH(arena, location.ends, {structure, NULL, i ? structure->providers : NULL});
    }
    if (inner && location.reads == READS_PROBES)
        enter(contest, location, true);
    else
        enter_if_declared(contest, location, is_named);
}

// Whether a report has the command under `queries`. Some answers are sections of their own, such as `memory`,
// or the instance's, or stand under a newer form of the command.
static bool stands_in_queries(const QueryInfo *query)
{
    for (size_t key = 0; query->outputs[0].structure && key < COUNT_OF(DEVICE_KEYS); key++)
        for (size_t i = 0; i < COUNT_OF(DEVICE_KEYS->structs); i++)
            if (equals(DEVICE_KEYS[key].structs[i], query->outputs[0].structure->name))
                return false;
    return query->scope == QUERY_DEVICE && !query->has_newer_form &&
           !equals(query->name, "vkGetPhysicalDeviceFeatures2") &&
           !equals(query->name, "vkGetPhysicalDeviceQueueFamilyDataGraphEngineOperationPropertiesARM");
}

static void enter_query(Contest *contest, const QueryInfo *query, Names steps)
{
    Arena *arena = contest->arena;
    Location location = {
        .providers = OR_ELSE(query->older_form, query)->providers, .reads = READS_QUERIES, .steps = steps};
    anchor_at(arena, &location, "queries");
    bool is_named = anchor_at(arena, &location, query->name);
    for (size_t i = 0; i < query->output_count; i++)
        PUSH(arena, location.ends, {query->outputs[i].structure, &query->outputs[i]});
    if (query->inputs)
        PUSH(arena, location.ends, {query->inputs});
    enter_if_declared(contest, location, is_named);
}

Locations locate(Arena *arena, Names steps)
{
    Contest contest = {arena};
    const char *of_machine = find_in_any_case(NAMES_OF(MACHINE_KEYS), steps.items[0]);
    if (of_machine) {
        Location location = {.is_machines = true, .steps = steps};
        location.reads = equals(of_machine, "devices") ? READS_ALL : READS_THE_REST | READS_OTHER_DEVICES;
        anchor_at(arena, &location, of_machine);
        // Even the quickest reading of a file gives its platform, as it does the summary.
        if (equals(of_machine, "host") && steps.count == 2 &&
            equals_in_any_case(steps.items[1], "platform")) {
            anchor_at(arena, &location, "platform");
            location.reads = READS_SUMMARY;
        }
        enter(&contest, location, true);
        return contest.best;
    }
    for (size_t key = 0; key < COUNT_OF(DEVICE_KEYS); key++)
        enter_device_key(&contest, key, steps);
    for (size_t i = 0; contest.rank >= 0 && i < registry_query_count; i++)
        if (stands_in_queries(&registry_queries[i]))
            enter_query(&contest, &registry_queries[i], steps);
    return contest.best;
}

Names expand_list_name(Arena *arena, Names steps)
{
    for (size_t i = 0; i < COUNT_OF(SHORT_NAMES); i++) {
        if (!equals_in_any_case(steps.items[0], SHORT_NAMES[i][0]))
            continue;
        Names whole = split(arena, SHORT_NAMES[i][1], "."), rest = steps_from(steps, 1);
        FOR_EACH (step, rest)
            PUSH(arena, whole, *step);
        return whole;
    }
    return steps;
}

const char *short_list_name(const char *key)
{
    for (size_t i = 0; i < COUNT_OF(SHORT_NAMES); i++)
        if (equals(key, SHORT_NAMES[i][1]))
            return SHORT_NAMES[i][0];
    return key;
}

Names layout_words(Arena *arena)
{
    Names words = {0};
    const Names lists[] = {NAMES_OF(MACHINE_KEYS), NAMES_OF(GROUPING_KEYS), NAMES_OF(VIDEO_LABELS)};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        FOR_EACH (word, lists[i])
            PUSH(arena, words, *word);
    for (size_t i = 0; i < COUNT_OF(DEVICE_KEYS); i++)
        PUSH(arena, words, DEVICE_KEYS[i].key);
    for (size_t i = 0; i < COUNT_OF(SHORT_NAMES); i++)
        PUSH(arena, words, SHORT_NAMES[i][0]);
    PUSH(arena, words, "dataGraph");
    return words;
}
