#include "formats/requirements/blocks.h"

#include "base/hash.h"
#include "base/strings.h"
#include "formats/requirements/values.h"
#include "model/path.h"

typedef struct {
    const RequirementFile *file;
    CapabilityBlock *block;
} BlockReader;

static bool add(const BlockReader *reader, const Path *path, Condition condition)
{
    condition.path = path_text(reader->file->arena, path);
    condition.path_hash = hash_bytes(condition.path, strlen(condition.path));
    return PUSH(reader->file->arena, reader->block->conditions, condition);
}

static bool add_not_understood(const BlockReader *reader, const Path *path, const char *name, Json *required)
{
    return add(reader, path, (Condition){CONDITION_NOT_UNDERSTOOD, .name = name, .required = required});
}

static bool expect_object(const BlockReader *reader, const char *key, Json *value)
{
    return yyjson_is_obj(value) || fail_in_file(reader->file, key, "`%s` takes an object", key);
}

static bool load_extensions(const BlockReader *reader, const Path *section, Json *extensions)
{
    const Path *of_instance = PATH_KEY(PATH_KEY(NULL, "instance"), "extensions");
    JSON_EACH_KEY (name, revision, extensions) {
        tidy_number(reader->file->arena, revision);
        if (!yyjson_is_uint(revision))
            return fail_in_file(reader->file, name, "`%s` takes a revision number, such as 1", name);
        const Source *source = registry_source(name);
        add(reader,
            PATH_KEY(source && source->kind == SOURCE_INSTANCE_EXTENSION ? of_instance : section, name),
            (Condition){CONDITION_EXTENSION, .name = name, .required = revision, .rule.limit = LIMIT_MAX});
    }
    return true;
}

// `like` has the kind, and whatever else the members share.
static bool load_members(const BlockReader *reader, const Path *path, Rule holder, Json *members,
                         Condition like)
{
    JSON_EACH_KEY (key, value, members) {
        Condition condition = like;
        const MemberInfo *member = struct_member(holder.structure, key);
        const char *strange = member ? NULL : key;
        condition.required = value;
        condition.required_struct = members;
        condition.rule = rule_of_key(holder, key);
        if (member && like.field.member)
            condition.name = member->name;
        else if (member)
            condition.field = (Field){holder.structure, member};
        // Each of the limits is a requirement of its own.
        if (member && member->limit & LIMIT_STRUCT && !member->is_pointer) {
            if (!expect_object(reader, key, value) ||
                !load_members(reader, PATH_KEY(path, key), condition.rule, value, condition))
                return false;
            continue;
        }
        if (member && !validate_value(reader->file, key, condition.rule, value, &strange))
            return false;
        bool adds_count =
            !strange && member->is_count && !count_is_implied(holder.structure, member, members);
        // Reports have no counts, so one is judged by the length of its list.
        if (adds_count && like.kind == CONDITION_FIELD && counted_list(holder.structure, member)) {
            condition.kind = CONDITION_COUNT;
            condition.field.member = counted_list(holder.structure, member);
            condition.rule = (Rule){.limit = LIMIT_MAX};
        } else if (strange || adds_count) {
            add_not_understood(reader, PATH_KEY(path, key), OR_ELSE(strange, key), value);
            continue;
        } else if (like.kind == CONDITION_FIELD && yyjson_is_false(value) && !member->limit) {
            condition.kind = CONDITION_FALSE_FEATURE;
        } else if (member->is_count || limit_asks_nothing(condition.rule, value)) {
            continue;
        }
        if (like.kind == CONDITION_FIELD)
            condition.twin = promotion_twin(condition.field);
        add(reader, PATH_KEY(path, key), condition);
    }
    return true;
}

// The struct that `name` means in a chain under `head`, or NULL. A head such as VkPhysicalDeviceFeatures2
// only wraps one struct, so `members` is then changed to that one's.
static const StructInfo *struct_in_chain(const StructInfo *head, const char *name, Json **members)
{
    const StructInfo *named = registry_struct(name), *wrapped = head->members[0].structure;
    Json *inner = JSON_AT(*members, head->members[0].name);
    if (named == head && yyjson_obj_size(*members) == 1 && yyjson_is_obj(inner)) {
        *members = inner;
        return wrapped;
    }
    return named && (named == wrapped || struct_extends(named, head)) ? named : NULL;
}

static bool load_chain(const BlockReader *reader, const Path *path, const char *head, Json *structs,
                       Condition like)
{
    JSON_EACH_KEY (name, members, structs) {
        if (!expect_object(reader, name, members))
            return false;
        const StructInfo *structure = struct_in_chain(registry_struct(head), name, &members);
        if (!structure)
            add_not_understood(reader, PATH_KEY(path, name), name, members);
        else if (!load_members(reader, PATH_KEY(path, structure->name), rule_of_struct(structure), members,
                               like))
            return false;
    }
    return true;
}

static bool load_features(const BlockReader *reader, const Path *section, Json *structs)
{
    return load_chain(reader, section, "VkPhysicalDeviceFeatures2", structs, (Condition){CONDITION_FIELD});
}

static bool load_properties(const BlockReader *reader, const Path *section, Json *structs)
{
    return load_chain(reader, section, "VkPhysicalDeviceProperties2", structs, (Condition){CONDITION_FIELD});
}

static bool load_formats(const BlockReader *reader, const Path *section, Json *formats)
{
    JSON_EACH_KEY (name, structs, formats) {
        const Enumerant *format = registry_enumerant(name);
        if (!expect_object(reader, name, structs))
            return false;
        if (!format || enum_value(registry_enum("VkFormat"), format->value) != format)
            add_not_understood(reader, PATH_KEY(section, name), name, structs);
        else if (!load_chain(reader, PATH_KEY(section, format->name), "VkFormatProperties2", structs,
                             (Condition){CONDITION_FORMAT, .name = format->name}))
            return false;
    }
    return true;
}

// Validates an object of structs by name, and gives it back with canonical names and nothing wrapped.
static Draft *whole_chain(const BlockReader *reader, DraftStore *drafts, const char *key,
                          const char *head_name, Json *structs, const char **strange)
{
    if (!yyjson_is_obj(structs)) {
        fail_in_file(reader->file, key, "`%s` must hold structs by name", key);
        return NULL;
    }
    const StructInfo *head = registry_struct(head_name);
    bool wraps = ends_with(head_name, "2");
    Draft *chain = yyjson_mut_obj(drafts);
    JSON_EACH_KEY (name, members, structs) {
        const StructInfo *structure =
            !wraps && registry_struct(name) == head ? head : struct_in_chain(head, name, &members);
        if (!structure)
            *strange = name;
        else if (!validate_value(reader->file, name, rule_of_struct(structure), members, strange))
            return NULL;
        else
            yyjson_mut_obj_add_val(drafts, chain, structure->name, yyjson_val_mut_copy(drafts, members));
    }
    return chain;
}

static bool load_queue_families(const BlockReader *reader, const Path *section, Json *families)
{
    DraftStore *drafts = draft_store_new(reader->file->arena);
    size_t index = 0;
    JSON_EACH (family, families) {
        const char *strange = NULL;
        Draft *chain =
            whole_chain(reader, drafts, section->key, "VkQueueFamilyProperties2", family, &strange);
        if (!chain)
            return false;
        const Path *path = PATH_ITEM(section, index++);
        add(reader, path,
            (Condition){CONDITION_QUEUE_FAMILY, .required = json_from_draft(reader->file->arena, chain)});
        if (strange)
            add_not_understood(reader, path, strange, family);
    }
    return true;
}

static bool validate_video_part(const BlockReader *reader, const char *key, Json *part, const char **strange)
{
    DraftStore *drafts = draft_store_new(reader->file->arena);
    if (equals(key, "profile") || equals(key, "capabilities"))
        return whole_chain(reader, drafts, key,
                           equals(key, "profile") ? "VkVideoProfileInfoKHR" : "VkVideoCapabilitiesKHR", part,
                           strange);
    if (!equals(key, "formats"))
        return (*strange = key);
    JSON_EACH (format, part)
        if (!whole_chain(reader, drafts, key, "VkVideoFormatPropertiesKHR", format, strange))
            return false;
    return yyjson_is_arr(part) || fail_in_file(reader->file, key, "`%s` takes a list", key);
}

static bool load_video_profiles(const BlockReader *reader, const Path *section, Json *profiles)
{
    size_t index = 0;
    JSON_EACH (profile, profiles) {
        const char *strange = NULL;
        if (!yyjson_is_obj(profile))
            return fail_in_file(reader->file, section->key, "`%s` takes a list of objects", section->key);
        JSON_EACH_KEY (key, part, profile)
            if (!validate_video_part(reader, key, part, &strange))
                return false;
        add(reader, PATH_ITEM(section, index++),
            (Condition){strange ? CONDITION_NOT_UNDERSTOOD : CONDITION_VIDEO_PROFILE, .name = strange,
                        .required = profile});
    }
    return true;
}

static const struct {
    const char *key;
    bool is_list;
    bool (*load)(const BlockReader *reader, const Path *section, Json *contents);
} SECTIONS[] = {
    {"extensions", false, load_extensions},
    {"features", false, load_features},
    {"properties", false, load_properties},
    {"formats", false, load_formats},
    {"queueFamiliesProperties", true, load_queue_families},
    {"videoProfiles", true, load_video_profiles},
};

static bool load_section(const BlockReader *reader, const char *key, Json *contents)
{
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++) {
        if (!equals(key, SECTIONS[i].key))
            continue;
        if (SECTIONS[i].is_list ? !yyjson_is_arr(contents) : !yyjson_is_obj(contents))
            return fail_in_file(reader->file, key, "`%s` takes %s", key,
                                SECTIONS[i].is_list ? "a list" : "an object");
        return SECTIONS[i].load(reader, PATH_KEY(NULL, key), contents);
    }
    return add_not_understood(reader, PATH_KEY(NULL, key), key, contents);
}

bool load_block(const RequirementFile *file, const char *name, Json *contents, CapabilityBlock *block)
{
    BlockReader reader = {file, block};
    block->name = name;
    if (!expect_object(&reader, name, contents))
        return false;
    JSON_EACH_KEY (key, section, contents)
        if (!load_section(&reader, key, section))
            return false;
    return true;
}
