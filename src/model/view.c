#include "model/view.h"

#include "base/strings.h"
#include "model/summary.h"
#include "model/versions.h"

static void index_structs(DeviceView *view, const char *section)
{
    JSON_EACH_KEY (name, members, JSON_AT(view->device, section)) {
        const StructInfo *structure = registry_struct(name);
        if (structure)
            view->structs[structure - registry_structs] = members;
    }
}

static void index_extensions(DeviceView *view, Json *listed, SourceKind kind)
{
    bool is_partial =
        !yyjson_is_obj(listed) || (kind == SOURCE_DEVICE_EXTENSION && view->precision.all_extensions);
    for (size_t i = 0; is_partial && i < registry_source_count; i++)
        view->possible.has[i] |= registry_sources[i].kind == kind;
    JSON_EACH_KEY (name, revision, listed) {
        const Source *source = sources_add_extension(&view->possible, name);
        if (source)
            view->extensions[source - registry_sources] = revision;
    }
}

// 0 for what is not a version.
static uint32_t packed_api_version(const char *text)
{
    uint64_t parts[MOST_VERSION_PARTS];
    return parse_version(text, parts) > 1 && parts[0] ? API_VERSION(parts[0], parts[1], 0) : 0;
}

DeviceView *view_device(Arena *arena, Json *report, Json *device)
{
    DeviceView *view = ARENA_NEW(arena, DeviceView);
    view->report = report;
    view->device = device;
    view->precision = precision_of_device(report, device);
    view->api_version = (uint32_t)JSON_UINT(device, "properties", "VkPhysicalDeviceProperties", "apiVersion");
    view->api_version =
        OR_ELSE(view->api_version, packed_api_version(JSON_STRING(device, "summary", "apiVersion")));
    view->structs = ARENA_ARRAY(arena, Json *, registry_struct_count);
    view->extensions = ARENA_ARRAY(arena, Json *, registry_source_count);
    index_structs(view, "features");
    index_structs(view, "properties");
    index_extensions(view, JSON_AT(report, "instance", "extensions"), SOURCE_INSTANCE_EXTENSION);
    index_extensions(view, JSON_AT(device, "extensions"), SOURCE_DEVICE_EXTENSION);
    JSON_EACH (name, view->precision.extensions)
        sources_add_extension(&view->possible, yyjson_get_str(name));
    sources_add_core(&view->possible, view->api_version ? view->api_version : UINT32_MAX);
    return view;
}

Reading view_reading(const DeviceView *view, Json *value, const Provider *providers)
{
    if (value && !yyjson_is_null(value))
        return (Reading){PRESENCE_PRESENT, value};
    return (Reading){value || is_provided(&view->possible, providers) ? PRESENCE_UNKNOWN
                                                                      : PRESENCE_UNSUPPORTED};
}

Reading view_struct(const DeviceView *view, const StructInfo *structure)
{
    return view_reading(view, view->structs[structure - registry_structs], structure->providers);
}

static Reading read_member(const DeviceView *view, Field field)
{
    Reading whole = view_struct(view, field.structure);
    return whole.value ? view_reading(view, yyjson_obj_get(whole.value, field.member->name), NULL) : whole;
}

Reading view_field(const DeviceView *view, Field field, Field twin)
{
    Reading own = read_member(view, field);
    Reading other = own.value || !twin.member ? own : read_member(view, twin);
    return other.presence > own.presence ? other : own;
}

Reading view_members(Arena *arena, const DeviceView *view, const StructInfo *structure)
{
    Reading own = view_struct(view, structure);
    if (own.presence != PRESENCE_UNKNOWN || !aggregate_of(structure))
        return own;
    DraftStore *drafts = draft_store_new(arena);
    Draft *members = yyjson_mut_obj(drafts);
    for (size_t i = 0; i < structure->member_count; i++) {
        Field field = {structure, &structure->members[i]};
        Json *value = view_field(view, field, promotion_twin(field)).value;
        if (value)
            draft_set(drafts, members, field.member->name, yyjson_val_mut_copy(drafts, value));
    }
    return yyjson_mut_obj_size(members) ? (Reading){PRESENCE_PRESENT, json_from_draft(arena, members)} : own;
}

Reading view_extension(const DeviceView *view, const char *name)
{
    const Source *source = registry_source(name);
    if (source) {
        Json *revision = view->extensions[source - registry_sources];
        bool may_have = view->possible.has[source - registry_sources];
        return (Reading){revision   ? PRESENCE_PRESENT
                         : may_have ? PRESENCE_UNKNOWN
                                    : PRESENCE_UNSUPPORTED,
                         revision};
    }
    Json *of_device = JSON_AT(view->device, "extensions");
    Json *of_instance = JSON_AT(view->report, "instance", "extensions");
    Json *revision = OR_ELSE(JSON_AT(of_device, name), JSON_AT(of_instance, name));
    if (revision)
        return (Reading){PRESENCE_PRESENT, revision};
    bool is_sure = yyjson_is_obj(of_device) && yyjson_is_obj(of_instance) &&
                   !extension_is_unknown(view->precision, name);
    return (Reading){is_sure ? PRESENCE_UNSUPPORTED : PRESENCE_UNKNOWN};
}

Reading view_format(const DeviceView *view, const char *name)
{
    Json *structs = JSON_AT(view->device, "formats", name);
    const Enumerant *format = structs ? NULL : registry_enumerant(name);
    return view_reading(view, structs, format ? format->providers : NULL);
}

Reading view_query(const DeviceView *view, const char *name)
{
    const QueryInfo *query = registry_query(name);
    bool has_older_form = query && query->older_form;
    return view_reading(view, JSON_AT(view->device, "queries", name),
                        !query           ? NULL
                        : has_older_form ? query->older_form->providers
                                         : query->providers);
}

const char *section_of(const StructInfo *structure)
{
    const StructInfo *features = registry_struct("VkPhysicalDeviceFeatures2");
    const StructInfo *properties = registry_struct("VkPhysicalDeviceProperties2");
    if (structure == features->members[0].structure || struct_extends(structure, features))
        return "features";
    if (structure == properties->members[0].structure || struct_extends(structure, properties))
        return "properties";
    return NULL;
}

const char *presence_name(Presence presence)
{
    static const char *const NAMES[] = {"unsupported", "unknown", "present"};
    return NAMES[presence];
}

bool is_software_renderer(const DeviceView *view)
{
    return is_software_type(JSON_STRING(view->device, "summary", "type"));
}
