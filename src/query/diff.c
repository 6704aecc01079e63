// Which parts of two devices are compared, and under which paths.
#include "base/strings.h"
#include "model/probes.h"
#include "query/value_diff.h"

static Readings section_readings(const Differ *differ, const char *section)
{
    return (Readings){view_reading(differ->before, JSON_AT(differ->before->device, section), NULL),
                      view_reading(differ->after, JSON_AT(differ->after->device, section), NULL)};
}

static Reading extension_reading(const DeviceView *view, Json *revision, const char *name)
{
    if (revision)
        return (Reading){PRESENCE_PRESENT, revision};
    return (Reading){extension_is_unknown(view->precision, name) ? PRESENCE_UNKNOWN : PRESENCE_UNSUPPORTED};
}

static void compare_extensions(Differ *differ, const Path *path, Readings lists)
{
    if (are_equal(lists) || !are_known(differ, path, lists))
        return;
    KeyPairs pairs = pair_keys(differ->arena, lists);
    FOR_EACH (pair, pairs) {
        Readings sides = {extension_reading(differ->before, pair->before, pair->key),
                          extension_reading(differ->after, pair->after, pair->key)};
        compare_values(differ, PATH_KEY(path, pair->key), (Rule){.limit = LIMIT_MAX}, sides);
    }
}

static bool is_imported(Json *report)
{
    return !equals(OR_ELSE(JSON_STRING(report, "source", "format"), "capsdump"), "capsdump");
}

// Packed versions are unreadable, so their changes go by the summary's spelling.
static bool compare_spelled_version(Differ *differ, const char *key)
{
    bool is_api = equals(key, "apiVersion");
    if (!is_api && !equals(key, "driverVersion"))
        return false;
    Readings spelled = readings_under(differ, section_readings(differ, "summary"), key, NULL);
    const char *before = yyjson_get_str(spelled.before.value), *after = yyjson_get_str(spelled.after.value);
    if (!before || !after || equals(before, after))
        return false;
    add_change(differ, PATH_KEY(PATH_KEY(NULL, "summary"), key), spelled,
               !is_api                                ? EFFECT_NEUTRAL
               : compare_naturally(after, before) > 0 ? EFFECT_GAIN
                                                      : EFFECT_LOSS);
    return true;
}

// The summary follows from the rest, so it speaks only where the rest is missing or silent. Importers spell
// a version as well as their sources allow, so theirs may differ for equal numbers.
static void compare_summaries(Differ *differ)
{
    if (is_imported(differ->before->report) || is_imported(differ->after->report))
        return;
    compare_spelled_version(differ, "apiVersion");
    compare_spelled_version(differ, "driverVersion");
    Readings memory = section_readings(differ, "memory");
    if (memory.before.value && memory.after.value && !are_equal(memory))
        return;
    // The second tells of an integrated GPU, where the first is 0.
    static const char *const SIZES[] = {"vramBytes", "memoryBytes"};
    for (size_t i = 0, found = differ->found.changes.count; i < COUNT_OF(SIZES); i++) {
        Readings sizes = readings_under(differ, section_readings(differ, "summary"), SIZES[i], NULL);
        if (sizes.before.value && sizes.after.value && found == differ->found.changes.count)
            compare_values(differ, PATH_KEY(PATH_KEY(NULL, "summary"), SIZES[i]), (Rule){.limit = LIMIT_MAX},
                           sizes);
    }
}

// A promoted member comes here for both its structs, under one path; finish() drops the repeat.
static void compare_field(Differ *differ, const Path *section, Field field)
{
    Field twin = promotion_twin(field);
    Field named = twin.member && is_aggregate(field.structure) ? twin : field;
    Readings sides = {view_field(differ->before, field, twin), view_field(differ->after, field, twin)};
    if (!are_equal(sides) && !compare_spelled_version(differ, field.member->name))
        compare_values(differ, PATH_KEY(PATH_KEY(section, named.structure->name), named.member->name),
                       rule_of_member(rule_of_struct(named.structure), named.member), sides);
}

// vulkaninfo records some structs of extensions that the device lacks.
static bool is_stray(const Differ *differ, const StructInfo *structure, Readings sides)
{
    const DeviceView *holder = sides.before.value ? differ->before : differ->after;
    return structure && (!sides.before.value || !sides.after.value) && is_imported(holder->report) &&
           !is_provided(&holder->possible, structure->providers);
}

static void compare_struct(Differ *differ, const Path *section, const KeyPair *pair, Readings sections)
{
    const char *name = pair->key;
    const StructInfo *structure = registry_struct(name);
    const Path *path = PATH_KEY(section, name);
    Readings sides = readings_of_pair(differ, sections, pair, structure ? structure->providers : NULL);
    if (are_equal(sides) || is_left_out(differ, name) || is_stray(differ, structure, sides))
        return;
    bool has_twins = structure && (is_aggregate(structure) || aggregate_of(structure));
    if (!has_twins && !equals(name, "VkPhysicalDeviceProperties")) {
        compare_values(differ, path, rule_of_struct(structure), sides);
        return;
    }
    KeyPairs members = pair_keys(differ->arena, sides);
    FOR_EACH (member, members) {
        Readings values = readings_of_pair(differ, sides, member, NULL);
        Field field = {structure, struct_member(structure, member->key)};
        if (are_equal(values) || is_left_out(differ, member->key))
            continue;
        if (structure && field.member)
            compare_field(differ, section, field);
        else
            compare_values(differ, PATH_KEY(path, member->key), (Rule){0}, values);
    }
}

static void compare_format(Differ *differ, const Path *section, const KeyPair *pair, Readings sections)
{
    const char *name = pair->key;
    const Enumerant *format = registry_enumerant(name);
    compare_values(differ, PATH_KEY(section, name), (Rule){0},
                   readings_of_pair(differ, sections, pair, format ? format->providers : NULL));
}

static void compare_query(Differ *differ, const Path *section, const KeyPair *pair, Readings sections)
{
    const char *name = pair->key;
    (void)sections;
    const QueryInfo *query = registry_query(name);
    Rule rule = rule_of_struct(query && query->output_count == 1 ? query->outputs[0].structure : NULL);
    if (!is_left_out(differ, name))
        compare_values(differ, PATH_KEY(section, name), rule,
                       (Readings){view_query(differ->before, name), view_query(differ->after, name)});
}

// A probe that could not be tried says nothing of the device.
static Reading unless_skipped(Reading probe)
{
    bool is_skipped = probe_status_named(JSON_STRING(probe.value, "status")) == PROBE_SKIPPED;
    return is_skipped ? (Reading){PRESENCE_UNKNOWN} : probe;
}

// Timings vary, so by default only the status counts.
static void compare_probe(Differ *differ, const Path *section, const KeyPair *pair, Readings sections)
{
    const char *name = pair->key;
    const Path *path = PATH_KEY(section, name);
    Readings given = readings_of_pair(differ, sections, pair, NULL);
    Readings sides = {unless_skipped(given.before), unless_skipped(given.after)};
    if (!are_known(differ, path, sides))
        return;
    KeyPairs members = pair_keys(differ->arena, sides);
    FOR_EACH (member, members) {
        Readings values = readings_of_pair(differ, sides, member, NULL);
        if (equals(member->key, "status") && !are_equal(values) && are_known(differ, path, values))
            add_change(differ, PATH_KEY(path, member->key), values,
                       yyjson_equals_str(values.after.value, "passed") ? EFFECT_GAIN : EFFECT_LOSS);
        else if (differ->all)
            compare_values(differ, PATH_KEY(path, member->key), (Rule){0}, values);
    }
}

static const struct {
    const char *name;
    void (*compare_key)(Differ *differ, const Path *section, const KeyPair *pair, Readings sections);
} KEYED_SECTIONS[] = {
    {"features", compare_struct}, {"properties", compare_struct}, {"formats", compare_format},
    {"queries", compare_query},   {"probes", compare_probe},
};

static int compare_changes(const void *left, const void *right)
{
    const Change *first = left, *second = right;
    if (first->effect != second->effect)
        return (int)first->effect - (int)second->effect;
    return OR_ELSE(compare_naturally(first->path, second->path), (int)first->kind - (int)second->kind);
}

static bool is_same_value(Json *first, Json *second)
{
    return first == second || yyjson_equals(first, second);
}

static Differences finish(Differ *differ)
{
    Differences found = differ->found, once = {0};
    SORT(found.changes, compare_changes);
    FOR_EACH (change, found.changes)
        if (change == found.changes.items || !equals(change->path, change[-1].path) ||
            !is_same_value(change->before, change[-1].before) ||
            !is_same_value(change->after, change[-1].after))
            PUSH(differ->arena, once.changes, *change);
    SORT(found.unknown, compare_names);
    FOR_EACH (path, found.unknown)
        if (path == found.unknown.items || !equals(*path, path[-1]))
            PUSH(differ->arena, once.unknown, *path);
    return once;
}

Differences diff_devices(Arena *arena, const DeviceView *before, const DeviceView *after, bool all)
{
    Differ differ = {arena, before, after, all};
    compare_summaries(&differ);
    compare_extensions(&differ, PATH_KEY(NULL, "extensions"), section_readings(&differ, "extensions"));
    for (size_t i = 0; i < COUNT_OF(KEYED_SECTIONS); i++) {
        const Path *path = PATH_KEY(NULL, KEYED_SECTIONS[i].name);
        Readings sections = section_readings(&differ, path->key);
        if (are_equal(sections) || !are_known(&differ, path, sections))
            continue;
        KeyPairs members = pair_keys(arena, sections);
        FOR_EACH (member, members)
            KEYED_SECTIONS[i].compare_key(&differ, path, member, sections);
    }
    compare_values(&differ, PATH_KEY(NULL, "memory"),
                   rule_of_struct(registry_struct("VkPhysicalDeviceMemoryProperties")),
                   section_readings(&differ, "memory"));
    compare_lists(&differ, PATH_KEY(NULL, "queueFamilies"), (Rule){0},
                  section_readings(&differ, "queueFamilies"));
    if (all)
        compare_values(&differ, PATH_KEY(NULL, "driverManifest"), (Rule){0},
                       section_readings(&differ, "driverManifest"));
    return finish(&differ);
}

Differences diff_machines(Arena *arena, Json *before_report, Json *after_report, bool all)
{
    Differ differ = {arena, view_device(arena, before_report, NULL), view_device(arena, after_report, NULL),
                     all};
    Readings reports = {{PRESENCE_PRESENT, before_report}, {PRESENCE_PRESENT, after_report}};
    Readings instances = readings_under(&differ, reports, "instance", NULL);
    const Path *instance = PATH_KEY(NULL, "instance");
    compare_extensions(&differ, PATH_KEY(instance, "extensions"),
                       readings_under(&differ, instances, "extensions", NULL));
    KeyPairs members = pair_keys(arena, instances);
    FOR_EACH (member, members)
        if (equals(member->key, "apiVersion") || (all && !equals(member->key, "extensions")))
            compare_values(&differ, PATH_KEY(instance, member->key), (Rule){0},
                           readings_under(&differ, instances, member->key, NULL));
    static const char *const IDENTITY[] = {"host", "drivers"};
    for (size_t i = 0; all && i < COUNT_OF(IDENTITY); i++)
        compare_values(&differ, PATH_KEY(NULL, IDENTITY[i]), (Rule){0},
                       readings_under(&differ, reports, IDENTITY[i], NULL));
    return finish(&differ);
}

const char *effect_name(Effect effect)
{
    static const char *const NAMES[] = {"loss", "gain", "neutral"};
    return NAMES[effect];
}

void draft_change(DraftStore *drafts, Draft *object, const Change *change)
{
    static const char *const KINDS[] = {"added", "removed", "changed"};
    yyjson_mut_obj_add_str(drafts, object, "path", change->path);
    yyjson_mut_obj_add_str(drafts, object, "kind", KINDS[change->kind]);
    yyjson_mut_obj_add_str(drafts, object, "effect", effect_name(change->effect));
    draft_set(drafts, object, "before", draft_copy(drafts, change->before));
    draft_set(drafts, object, "after", draft_copy(drafts, change->after));
    if (change->lost) {
        draft_set(drafts, object, "lost", yyjson_val_mut_copy(drafts, change->lost));
        draft_set(drafts, object, "gained", yyjson_val_mut_copy(drafts, change->gained));
    }
}
