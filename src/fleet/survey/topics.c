#include "fleet/survey/topics.h"

#include "base/strings.h"
#include "model/anonymise.h"
#include "model/headlines.h"
#include "model/traits.h"

enum { ANSWERS_PER_CHUNK = 32 };

static Rule rule_of_path(const MemberPath *path)
{
    Rule rule = rule_of_member(rule_of_struct(path->field.structure), path->field.member);
    FOR_EACH (step, path->steps)
        rule = rule.structure && !rule.member->length ? rule_of_key(rule, *step)
                                                      : rule_of_component(rule, strtoul(*step, NULL, 10));
    return rule;
}

static Topic member_topic(const char *name, MemberPath path)
{
    TopicKind kind = starts_with(path.path, "features.") ? TOPIC_FEATURE : TOPIC_LIMIT;
    return (Topic){name, path.path, kind, rule_of_path(&path), .member = path};
}

static Topic lookup_topic(Arena *arena, const char *name, const Lookup *lookup)
{
    if (lookup->kind == LOOKUP_MEMBER)
        return member_topic(name, lookup->members.items[0]);
    if (lookup->kind == LOOKUP_EXTENSION)
        return (Topic){name, lookup->path, TOPIC_EXTENSION, .key = lookup->extension, .doubt = lookup->doubt};
    Names keys = split(arena, lookup->path, ".");
    if (keys.count == 2 && equals(keys.items[0], "formats"))
        return (Topic){name, lookup->path, TOPIC_FORMAT, .key = keys.items[1]};
    ValueType type = lookup_type(lookup).type;
    bool more_is_better = type == TYPE_NUMBER || type == TYPE_VERSION;
    return (Topic){name,
                   lookup->path,
                   TOPIC_VALUE,
                   {.limit = more_is_better ? LIMIT_MAX : LIMIT_NONE},
                   .lookup = lookup};
}

bool add_named_topic(Arena *arena, Topics *topics, const char *name, Error *error)
{
    bool is_condition = strpbrk(name, "<>=~ (");
    const Expression *expression = is_condition ? parse_expression(arena, name, NULL, error) : NULL;
    const Lookup *lookup = is_condition ? NULL : lookup_resolve(arena, name, NULL, error);
    if (expression)
        PUSH(arena, *topics, (Topic){name, name, TOPIC_CONDITION, .expression = expression});
    else if (lookup)
        PUSH(arena, *topics, lookup_topic(arena, name, lookup));
    return expression || lookup;
}

bool add_shown_topic(Arena *arena, Topics *topics, const char *name, Error *error)
{
    if (add_named_topic(arena, topics, name, error))
        return true;
    const char *key = name + (starts_with(name, "extensions.") ? strlen("extensions.") : 0);
    if (!matches_glob(key, "VK_[A-Z]*_[a-z]*") || matches_glob(key, "*[!0-9A-Za-z_]*"))
        return false;
    PUSH(arena, *topics,
         (Topic){name, extension_topic(arena, key).path, TOPIC_EXTENSION, .key = key,
                 .doubt = arena_strdup(arena, error->message), .is_likely_mistyped = true});
    return true;
}

void add_version_topics(Arena *arena, Topics *topics)
{
    for (const Source *core = registry_sources + 1; core->kind == SOURCE_CORE; core++)
        add_named_topic(
            arena, topics,
            arena_printf(arena, "apiVersion>=%u.%u", API_MAJOR(core->version), API_MINOR(core->version)),
            &(Error){0});
}

void add_headline_topics(Arena *arena, Topics *topics)
{
    for (const Headline *headline = HEADLINES; headline->name; headline++) {
        // As a name, `tosa` stands for a list, and here only a yes or no is wanted.
        if (headline->extension)
            ((Topic *)PUSH(arena, *topics, extension_topic(arena, headline->extension)))->name =
                headline->name;
        else
            add_named_topic(arena, topics, headline->name, &(Error){0});
    }
}

static MemberPath step_down(Arena *arena, MemberPath path, const MemberInfo *member, const char *step)
{
    Names steps = {0};
    FOR_EACH (earlier, path.steps)
        PUSH(arena, steps, *earlier);
    PUSH(arena, steps, step);
    return (MemberPath){path.field, path.twin, steps, member,
                        arena_printf(arena, member == path.member ? "%s[%s]" : "%s.%s", path.path, step)};
}

// A topic for each number, flag word or list below the path, so that each has an order of its own.
static void add_members(Arena *arena, Topics *topics, MemberPath path, size_t name_at)
{
    const MemberInfo *member = path.member;
    if (member->is_count || member->kind == MEMBER_BYTES || !key_is_capability(member->name))
        return;
    if (member->structure && (member->is_pointer || member->length))
        return;
    for (size_t i = 0; member->structure && i < member->structure->member_count; i++) {
        const MemberInfo *inner = &member->structure->members[i];
        add_members(arena, topics, step_down(arena, path, inner, inner->name),
                    member->limit & LIMIT_STRUCT ? strlen(path.path) + 1 : name_at);
    }
    for (size_t i = 0; !member->counted_by && i < member->length; i++) {
        MemberPath item = step_down(arena, path, member, arena_printf(arena, "%zu", i));
        PUSH(arena, *topics, member_topic(item.path + name_at, item));
    }
    if (!member->structure && (member->counted_by || !member->length))
        PUSH(arena, *topics, member_topic(path.path + name_at, path));
}

static void add_chain(Arena *arena, Topics *topics, const char *head_name)
{
    const StructInfo *head = registry_struct(head_name), *const *next = head->extenders;
    for (const StructInfo *structure = head->members[0].structure; structure; structure = *next++)
        for (size_t i = 0; key_is_capability(structure->name) && i < structure->member_count; i++) {
            Field field = {structure, &structure->members[i]}, twin = promotion_twin(field);
            const char *path =
                arena_printf(arena, "%s.%s.%s", section_of(structure), structure->name, field.member->name);
            if (!twin.member || !is_aggregate(structure))
                add_members(arena, topics, (MemberPath){field, twin, {0}, field.member, path},
                            strlen(path) - strlen(field.member->name));
        }
}

Topic extension_topic(Arena *arena, const char *name)
{
    const Source *source = registry_source(name);
    bool is_instances = source && source->kind == SOURCE_INSTANCE_EXTENSION;
    return (Topic){name, arena_printf(arena, "%sextensions.%s", is_instances ? "instance." : "", name),
                   TOPIC_EXTENSION, .key = name, .is_unregistered = !source};
}

void add_registry_topics(Arena *arena, Topics *topics)
{
    for (size_t i = 0; i < registry_source_count; i++)
        if (registry_sources[i].kind != SOURCE_CORE)
            PUSH(arena, *topics, extension_topic(arena, registry_sources[i].name));
    add_chain(arena, topics, "VkPhysicalDeviceFeatures2");
    add_chain(arena, topics, "VkPhysicalDeviceProperties2");
    const EnumInfo *formats = registry_enum("VkFormat");
    for (const Enumerant *format = formats->values; format < formats->values + formats->count; format++)
        if (format->value != VK_FORMAT_UNDEFINED)
            PUSH(arena, *topics,
                 (Topic){format->name, arena_printf(arena, "formats.%s", format->name), TOPIC_FORMAT,
                         .key = format->name});
}

static void add_struct(Arena *arena, ReportRequest *request, const StructInfo *structure)
{
    if (structure)
        PUSH(arena, request->structs, structure);
}

void request_topic(Arena *arena, const Topic *topic, ReportRequest *request)
{
    if (topic->expression)
        request->reads |= expression_footprint(topic->expression).reads;
    else if (topic->lookup)
        request->reads |= lookup_footprint(topic->lookup).reads;
    else if (topic->kind == TOPIC_FORMAT)
        request->reads |= READS_FORMATS;
    else if (topic->kind != TOPIC_EXTENSION) {
        add_struct(arena, request, topic->member.field.structure);
        add_struct(arena, request, topic->member.twin.structure);
        add_struct(arena, request, topic->member.field.member->structure);
    }
}

const char *topic_kind_name(TopicKind kind)
{
    static const char *const NAMES[] = {"condition", "extension", "feature", "format", "limit", "value"};
    return NAMES[kind];
}

// A format without any flag is unsupported. Only the narrow flags count, which every tool reports.
static Reading read_format(const DeviceView *view, const char *name)
{
    Reading format = view_format(view, name);
    Json *flags = JSON_AT(format.value, "VkFormatProperties");
    Presence presence = flags ? PRESENCE_UNSUPPORTED : format.value ? PRESENCE_UNKNOWN : format.presence;
    JSON_EACH_KEY (use, list, flags)
        if (yyjson_arr_size(list))
            return (Reading){PRESENCE_PRESENT, flags};
        else if (!yyjson_is_arr(list))
            presence = PRESENCE_UNKNOWN;
    return (Reading){presence};
}

static Reading read_topic(Arena *arena, const Topic *topic, const DeviceView *view)
{
    static const Presence PRESENCES[] = {[VERDICT_PASS] = PRESENCE_PRESENT,
                                         [VERDICT_UNKNOWN] = PRESENCE_UNKNOWN,
                                         [VERDICT_FAIL] = PRESENCE_UNSUPPORTED};
    if (topic->expression)
        return (Reading){PRESENCES[expression_verdict(arena, topic->expression, view)]};
    Reading reading = topic->lookup                    ? lookup_reading(arena, topic->lookup, view)
                      : topic->kind == TOPIC_EXTENSION ? view_extension(view, topic->key)
                      : topic->kind == TOPIC_FORMAT    ? read_format(view, topic->key)
                                                       : read_member_path(&topic->member, view);
    // Each report numbers its own stand-ins, so equal ones may stand for different names.
    if (holds_stand_in(yyjson_get_str(reading.value)))
        return (Reading){PRESENCE_UNKNOWN};
    if (limit_is_absent(topic->rule, reading.value))
        return (Reading){PRESENCE_UNSUPPORTED};
    return topic->kind == TOPIC_EXTENSION ? (Reading){reading.presence} : reading;
}

const Node *answer_of_presence(Presence presence)
{
    return presence == PRESENCE_PRESENT   ? &TRUE_NODE
           : presence == PRESENCE_UNKNOWN ? &NULL_NODE
                                          : &FALSE_NODE;
}

const Node *answer_topic(Pool *pool, const Topic *topic, const DeviceView *view)
{
    Reading reading = read_topic(pool->scratch, topic, view);
    if (reading.value && !yyjson_is_bool(reading.value))
        return node_from_json(pool, reading.value);
    return answer_of_presence(yyjson_is_false(reading.value) ? PRESENCE_UNSUPPORTED : reading.presence);
}

const Node *answer_topics(Pool *pool, Topics topics, const DeviceView *view)
{
    Nodes chunks = {0};
    for (size_t first = 0; first < topics.count; first += ANSWERS_PER_CHUNK) {
        const Node *answers[ANSWERS_PER_CHUNK];
        Nodes chunk = {answers};
        for (; chunk.count < ANSWERS_PER_CHUNK && first + chunk.count < topics.count; chunk.count++)
            answers[chunk.count] = answer_topic(pool, &topics.items[first + chunk.count], view);
        PUSH(pool->scratch, chunks, node_array(pool, chunk));
    }
    return node_array(pool, chunks);
}

const Node *answer_at(const Node *answers, size_t topic)
{
    return answers->items[topic / ANSWERS_PER_CHUNK]->items[topic % ANSWERS_PER_CHUNK];
}
