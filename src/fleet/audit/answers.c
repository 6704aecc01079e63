#include "fleet/audit/answers.h"

#include "fleet/audit/variant.h"

typedef enum {
    OF_EXTENSIONS,
    OF_FEATURES,
    OF_PROPERTIES,
    OF_FORMATS,
    ANSWERED_SECTION_COUNT
} AnsweredSection;

static const char *const SECTION_NAMES[] = {"extensions", "features", "properties", "formats"};

// A key that some device of the fleet has in a section.
typedef struct {
    const Node *key;
    const StructInfo *structure; // if it names one
} AnsweredKey;

typedef struct {
    PeerGroups variants;
    VECTOR(AnsweredKey) keys[ANSWERED_SECTION_COUNT];
    Memo *sections;       // by all that a section's answers depend on
    const Node **answers; // for each variant
} FleetAnswers;

static void add_key(Fleet *fleet, FleetAnswers *job, Numbering *seen, AnsweredSection section,
                    const Node *key)
{
    size_t count = seen->count;
    if (number_of(seen, KEY_OF(key, &SECTION_NAMES[section])) < count)
        return;
    bool has_structs = section == OF_FEATURES || section == OF_PROPERTIES;
    const StructInfo *structure = has_structs ? registry_struct(node_text(key)) : NULL;
    PUSH(fleet->arena, job->keys[section], {key, structure});
    // A report may hold a promoted member only in the struct of its Vulkan version.
    for (size_t i = 0; structure && is_aggregate(structure) && i < structure->member_count; i++) {
        Field twin = promotion_twin((Field){structure, &structure->members[i]});
        if (twin.member)
            add_key(fleet, job, seen, section, node_string(&fleet->pool, twin.structure->name));
    }
}

static void gather_keys(Fleet *fleet, FleetAnswers *job)
{
    Numbering seen = numbering_new(fleet->pool.scratch, job->variants.count + 4096);
    FOR_EACH (peers, job->variants)
        for (AnsweredSection section = 0; section < ANSWERED_SECTION_COUNT; section++) {
            const Node *values = NODE_AT(peers->items[0]->variant, "device", SECTION_NAMES[section]);
            size_t count = seen.count;
            if (node_key_count(values) &&
                number_of(&seen, KEY_OF(values->keys, &SECTION_NAMES[section])) == count)
                NODE_EACH (key, values->keys)
                    add_key(fleet, job, &seen, section, *key);
        }
}

static const Node *answer_of(Pool *pool, Reading reading)
{
    return reading.value                          ? node_from_json(pool, reading.value)
           : reading.presence == PRESENCE_UNKNOWN ? node_string(pool, NULL)
                                                  : NULL;
}

// A single struct has its members from wherever the report holds them, and a version's struct keeps the rest.
static const Node *answer_struct(Pool *pool, const DeviceView *view, const StructInfo *structure,
                                 const Node *own)
{
    bool is_single = aggregate_of(structure);
    if (!is_single && !(is_aggregate(structure) && node_key_count(own)))
        return own ? own : answer_of(pool, view_struct(view, structure));
    Members members = {0};
    for (size_t i = 0; i < structure->member_count; i++) {
        Field field = {structure, &structure->members[i]}, twin = promotion_twin(field);
        if (is_single)
            members_add(pool, &members, node_string(pool, field.member->name),
                        answer_of(pool, view_field(view, field, twin)));
        else if (!twin.member)
            members_add(pool, &members, node_string(pool, field.member->name),
                        NODE_AT(own, field.member->name));
    }
    return members.values.count ? node_object(pool, members) : NULL;
}

static const Node *answer_section(Pool *pool, const FleetAnswers *job, const DeviceView *view,
                                  AnsweredSection section, const Node *values)
{
    Members members = {0};
    FOR_EACH (each, job->keys[section]) {
        const Node *answer = node_member(values, each->key, members.values.count);
        if (each->structure)
            answer = answer_struct(pool, view, each->structure, answer);
        else if (!answer && section == OF_EXTENSIONS)
            answer = answer_of(pool, view_extension(view, node_text(each->key)));
        else if (!answer && section == OF_FORMATS)
            answer = answer_of(pool, view_format(view, node_text(each->key)));
        members_add(pool, &members, each->key, answer);
    }
    return node_object(pool, members);
}

static Draft *draft_bound(DraftStore *drafts, Number bound)
{
    uint64_t whole;
    return number_as_uint(bound, &whole) ? yyjson_mut_uint(drafts, whole)
                                         : yyjson_mut_real(drafts, bound.nearest);
}

static void list_rounded_numbers(DraftStore *drafts, Draft *list, Precision precision, const Node *value)
{
    NODE_EACH (item, value)
        list_rounded_numbers(drafts, list, precision, *item);
    if (!yyjson_is_num(node_head(value)))
        return;
    NumberRange range = number_range(precision, node_head(value));
    if (numbers_equal(range.low, range.high))
        return;
    Draft *entry = yyjson_mut_arr_add_arr(drafts, list);
    draft_append(entry, node_to_draft(drafts, value));
    draft_append(entry, draft_bound(drafts, range.low));
    draft_append(entry, draft_bound(drafts, range.high));
}

static const Node *rounded_numbers(Pool *pool, const Node *variant)
{
    DraftStore *drafts = draft_store_new(pool->scratch);
    Draft *list = yyjson_mut_arr(drafts);
    Members report = {0};
    members_set(pool, &report, "source", NODE_AT(variant, "source"));
    list_rounded_numbers(drafts, list, precision_of(node_to_json(pool->scratch, node_object(pool, report))),
                         NODE_AT(variant, "device", "properties"));
    return node_from_draft(pool, list);
}

static void answer_variant(Pool *pool, size_t index, void *context)
{
    FleetAnswers *job = context;
    const Node *variant = job->variants.items[index].items[0]->variant, *device = NODE_AT(variant, "device");
    const DeviceView *view = NULL;
    Members members = {0};
    for (AnsweredSection section = 0; section < ANSWERED_SECTION_COUNT; section++) {
        const Node *values = NODE_AT(device, SECTION_NAMES[section]);
        Hash128 key = KEY_OF(values, &SECTION_NAMES[section], NODE_AT(device, "extensions"),
                             NODE_AT(variant, "source"), NODE_AT(variant, "instance"),
                             NODE_AT(device, "index"), NODE_AT(device, "summary", "apiVersion"));
        const Node *answers = memo_get(job->sections, key);
        if (!answers) {
            view = view ? view : variant_view(pool->scratch, variant_cut_to(pool, variant, READS_FEATURES));
            answers =
                memo_put(job->sections, pool->kept, key, answer_section(pool, job, view, section, values));
        }
        members_set(pool, &members, SECTION_NAMES[section], answers);
    }
    const Node *families = NODE_AT(device, "queueFamilies");
    members_set(pool, &members, "queueFamilies", families ? families : node_string(pool, NULL));
    members_set(pool, &members, "rounded", rounded_numbers(pool, variant));
    job->answers[index] = node_object(pool, members);
}

const Node **answer_for_devices(Fleet *fleet)
{
    Arena *scratch = fleet->pool.scratch;
    arena_reset(scratch);
    FleetAnswers job = {group_devices(scratch, all_devices(scratch, &fleet->now), by_variant)};
    job.sections = memo_new(scratch, job.variants.count * ANSWERED_SECTION_COUNT);
    job.answers = ARENA_ARRAY(scratch, const Node *, job.variants.count);
    gather_keys(fleet, &job);
    threads_run(fleet->threads, "Listing capabilities", job.variants.count, answer_variant, &job);
    const Node **answers = ARENA_ARRAY(fleet->arena, const Node *, fleet->now.devices.count);
    for (size_t i = 0; i < job.variants.count; i++)
        FOR_EACH (device, job.variants.items[i])
            answers[device_number(fleet, *device)] = job.answers[i];
    return answers;
}
