#include "base/strings.h"
#include "model/capabilities.h"
#include "model/traits.h"
#include "model/video_profiles.h"

typedef struct {
    Arena *arena;
    DraftStore *drafts;
    const DeviceView *view;
    Precision precision;
    SourceSet sources; // what all the devices so far have
} Narrowing;

static Draft *common(const Narrowing *narrowing, Rule rule, Json *ground, Json *actual)
{
    return limit_common(narrowing->drafts, rule, narrowing->precision, ground, actual);
}

static Draft *common_extensions(Narrowing *narrowing, Json *ground)
{
    Draft *extensions = yyjson_mut_obj(narrowing->drafts);
    JSON_EACH_KEY (name, revision, ground) {
        Draft *lowest = common(narrowing, (Rule){.limit = LIMIT_MAX}, revision,
                               view_extension(narrowing->view, name).value);
        if (yyjson_mut_obj_add_val(narrowing->drafts, extensions, name, lowest))
            sources_add_extension(&narrowing->sources, name);
    }
    return extensions;
}

static Draft *common_struct(const Narrowing *narrowing, const StructInfo *structure, Json *ground)
{
    Draft *members = yyjson_mut_obj(narrowing->drafts);
    Json *offered = view_struct(narrowing->view, structure).value;
    yyjson_obj_iter own = yyjson_obj_iter_with(offered);
    JSON_EACH_KEY (key, value, ground) {
        Field field = {structure, struct_member(structure, key)};
        Rule rule = rule_of_member(rule_of_struct(structure), field.member);
        Json *actual = json_member_near(&own, key);
        if (!actual || yyjson_is_null(actual))
            actual = view_field(narrowing->view, field, promotion_twin(field)).value;
        int order = compare_outranking(rule, ground, offered);
        if (order)
            value = actual = order < 0 ? value : actual;
        bool is_false_feature = yyjson_is_false(value) && !field.member->limit;
        Draft *shared =
            is_false_feature || !key_is_capability(key) ? NULL : common(narrowing, rule, value, actual);
        if (field.member->limit || yyjson_mut_is_true(shared))
            yyjson_mut_obj_add_val(narrowing->drafts, members, key, shared);
    }
    return yyjson_mut_obj_size(members) ? members : NULL;
}

static Draft *common_structs(const Narrowing *narrowing, Json *ground)
{
    Draft *structs = yyjson_mut_obj(narrowing->drafts);
    JSON_EACH_KEY (name, members, ground) {
        const StructInfo *structure = registry_struct(name);
        if (is_provided(&narrowing->sources, structure->providers))
            yyjson_mut_obj_add_val(narrowing->drafts, structs, name,
                                   common_struct(narrowing, structure, members));
    }
    return structs;
}

static Draft *common_formats(const Narrowing *narrowing, Json *ground)
{
    Draft *formats = yyjson_mut_obj(narrowing->drafts);
    yyjson_obj_iter own = yyjson_obj_iter_with(JSON_AT(narrowing->view->device, "formats"));
    JSON_EACH_KEY (name, structs, ground)
        yyjson_mut_obj_add_val(narrowing->drafts, formats, name,
                               common(narrowing, (Rule){0}, structs, json_member_near(&own, name)));
    return formats;
}

static Json *family_sharing_most_flags(Json *families, Json *wanted)
{
    uint64_t wanted_flags = bits_of(JSON_AT(wanted, "VkQueueFamilyProperties", "queueFlags"));
    Json *best = NULL;
    int best_score = 0;
    JSON_EACH (family, families) {
        uint64_t flags = bits_of(JSON_AT(family, "VkQueueFamilyProperties", "queueFlags"));
        // Graphics and compute weigh most, and an exact match breaks a tie.
        uint64_t shared = flags & wanted_flags,
                 main = shared & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT);
        int score = 100 * (int)count_bits(main) + 2 * (int)count_bits(shared) + (flags == wanted_flags);
        if (score > best_score) {
            best = family;
            best_score = score;
        }
    }
    return best;
}

static Draft *common_families(const Narrowing *narrowing, Json *ground)
{
    Draft *families = yyjson_mut_arr(narrowing->drafts);
    Json *own = JSON_AT(narrowing->view->device, "queueFamilies");
    JSON_EACH (family, ground)
        draft_append_once(families,
                          common(narrowing, (Rule){0}, family, family_sharing_most_flags(own, family)));
    return families;
}

static Draft *common_video_formats(const Narrowing *narrowing, Json *ground, Json *offered)
{
    static const char *const NAMING[] = {"format", "imageType", "imageTiling"};
    Draft *formats = yyjson_mut_arr(narrowing->drafts);
    JSON_EACH (wanted, ground) {
        Json *partner = NULL;
        JSON_EACH (format, offered) {
            bool is_alike = true;
            for (size_t i = 0; i < COUNT_OF(NAMING); i++)
                is_alike &= yyjson_equals(JSON_AT(wanted, "VkVideoFormatPropertiesKHR", NAMING[i]),
                                          JSON_AT(format, "VkVideoFormatPropertiesKHR", NAMING[i]));
            if (is_alike && (!partner || yyjson_equals(wanted, format)))
                partner = format;
        }
        draft_append_once(formats, common(narrowing, (Rule){0}, wanted, partner));
    }
    return formats;
}

static Draft *common_video_profiles(const Narrowing *narrowing, Json *ground)
{
    DraftStore *drafts = narrowing->drafts;
    Draft *profiles = yyjson_mut_arr(drafts);
    Json *offered =
        yyjson_arr_size(ground) ? video_profiles_of(narrowing->arena, narrowing->view).value : NULL;
    JSON_EACH (wanted, ground)
        JSON_EACH (entry, offered) {
            if (!yyjson_equals(JSON_AT(wanted, "profile"), JSON_AT(entry, "profile")) ||
                !yyjson_is_obj(JSON_AT(entry, "capabilities")))
                continue;
            Draft *shared = yyjson_mut_arr_add_obj(drafts, profiles);
            draft_set(drafts, shared, "profile", yyjson_val_mut_copy(drafts, JSON_AT(wanted, "profile")));
            yyjson_mut_obj_add_val(drafts, shared, "capabilities",
                                   common(narrowing, (Rule){0}, JSON_AT(wanted, "capabilities"),
                                          JSON_AT(entry, "capabilities")));
            draft_set(drafts, shared, "formats",
                      common_video_formats(narrowing, JSON_AT(wanted, "formats"), JSON_AT(entry, "formats")));
            break;
        }
    return profiles;
}

static Precision rougher(Precision first, Precision second)
{
    bool first_keeps_fewer =
        first.float_digits && (!second.float_digits || first.float_digits < second.float_digits);
    return (Precision){first_keeps_fewer ? first.float_digits : second.float_digits,
                       first.big_integers || second.big_integers};
}

Capabilities common_capabilities(Arena *arena, Capabilities ground, const DeviceView *view)
{
    DraftStore *drafts = draft_store_new(arena);
    Narrowing narrowing = {arena, drafts, view, rougher(ground.precision, view->precision)};
    uint32_t api_version = view->api_version < ground.api_version ? view->api_version : ground.api_version;
    sources_add_core(&narrowing.sources, api_version);
    Json *old = ground.block;
    Draft *block = yyjson_mut_obj(drafts);
    draft_set(drafts, block, "extensions", common_extensions(&narrowing, JSON_AT(old, "extensions")));
    draft_set(drafts, block, "features", common_structs(&narrowing, JSON_AT(old, "features")));
    draft_set(drafts, block, "properties", common_structs(&narrowing, JSON_AT(old, "properties")));
    draft_set(drafts, block, "formats", common_formats(&narrowing, JSON_AT(old, "formats")));
    draft_set(drafts, block, "queueFamiliesProperties",
              common_families(&narrowing, JSON_AT(old, "queueFamiliesProperties")));
    draft_set(drafts, block, "videoProfiles",
              common_video_profiles(&narrowing, JSON_AT(old, "videoProfiles")));
    return (Capabilities){json_from_draft(arena, block), api_version, narrowing.precision};
}
