#include "worker/device.h"

#include "base/strings.h"
#include "worker/inputs.h"
#include "worker/queries.h"

static void send_section(Session *session, const char *key, Draft *value)
{
    send_record(session, key, NULL, draft_set(session->drafts, session->device, key, value));
}

// The report has the struct that a `2` struct wraps under its type's name, like those chained to it.
static Draft *name_by_type(Session *session, const char *query, Draft *answer)
{
    const MemberInfo *wrapped = registry_query(query)->outputs->structure->members;
    DRAFT_EACH (element, answer)
        name_by_type(session, query, element);
    yyjson_mut_obj_rename_key(session->drafts, answer, wrapped->name, wrapped->type_name);
    return answer;
}

static Draft *ask_section(Session *session, const char *query)
{
    return name_by_type(session, query, ask_plainly(session, query));
}

static Draft *ask_memory(Session *session)
{
    Draft *answer = ask_plainly(session, "vkGetPhysicalDeviceMemoryProperties2");
    Draft *memory = yyjson_mut_obj_remove_key(answer, "memoryProperties");
    DRAFT_EACH_KEY (key, chained, answer)
        copy_into(session, memory, key, chained);
    return memory ? memory : answer;
}

// The TOSA properties are in no chain: each engine and operation pair of a family is asked about in turn.
static void add_operation_properties(Session *session, Draft *family, Draft *pair, unsigned number)
{
    const StructInfo *root = operation_struct(DRAFT_STRING(pair, "operation", "name"));
    Question question = {
        registry_query("vkGetPhysicalDeviceQueueFamilyDataGraphEngineOperationPropertiesARM"),
        yyjson_mut_val_mut_copy(session->drafts, pair), number, root};
    if (!root || !is_provided(&session->sources, root->providers) ||
        !can_ask(&session->sources, question.query))
        return;
    copy_into(session, question.input, "queueFamilyIndex", DRAFT_AT(family, "queueFamilyIndex"));
    draft_set(session->drafts, pair, root->name, ask(session, &question));
}

Draft *ask_queue_families(Session *session)
{
    Draft *families = ask_section(session, QUERY_QUEUE_FAMILIES);
    Question question = {registry_query("vkGetPhysicalDeviceQueueFamilyDataGraphPropertiesARM")};
    if (!can_ask(&session->sources, question.query))
        return families;
    unsigned pair_count = 0;
    DRAFT_EACH (family, families) {
        question.input = yyjson_mut_obj(session->drafts);
        yyjson_mut_obj_add_uint(session->drafts, question.input, "queueFamilyIndex", question.input_number);
        DRAFT_EACH (pair, draft_set(session->drafts, family, "dataGraph", ask(session, &question)))
            add_operation_properties(session, question.input, pair, pair_count++);
        question.input_number++;
    }
    return families;
}

// Before Vulkan 1.3, listing their extension is not enough to ask about these.
static bool is_forbidden_format(const Session *session, const char *name)
{
    return strstr(name, "_2PLANE_444_") && !sources_have(&session->sources, "VK_VERSION_1_3") &&
           !yyjson_mut_is_true(device_member(session, "features", "ycbcr2plane444Formats")) &&
           !yyjson_mut_is_true(device_member(session, "features", "maintenance5"));
}

static Draft *ask_formats(Session *session)
{
    DraftStore *drafts = session->drafts;
    Draft *formats = yyjson_mut_obj(drafts);
    Question question = {registry_query("vkGetPhysicalDeviceFormatProperties2"), yyjson_mut_obj(drafts)};
    Names names = provided_values(session, registry_enum("VkFormat"));
    FOR_EACH (name, names) {
        if (equals(*name, "VK_FORMAT_UNDEFINED") || is_forbidden_format(session, *name))
            continue;
        set_named(session, question.input, "format", *name, false);
        question.input_number++;
        yyjson_mut_obj_add_val(drafts, formats, *name,
                               name_by_type(session, question.query->name, ask(session, &question)));
    }
    return formats;
}

void learn_extensions(Session *session, SourceSet *set, Draft *revisions)
{
    DRAFT_EACH_KEY (name, revision, revisions) {
        const Source *source = registry_source(name);
        if (sources_add_extension(set, name))
            session->outdated.has[source - registry_sources] =
                yyjson_mut_get_uint(revision) < source->version;
        else
            complain_of(session, PROBLEM_UNKNOWN_EXTENSION, name, "%s is listed, but is not in registry %s.",
                        name, registry_version);
    }
}

uint32_t open_device(Session *session, int index, const SourceSet *enabled, const SourceSet *offered)
{
    DraftStore *drafts = session->drafts;
    uint64_t handle = handle_bits(session, "VkPhysicalDevice", yyjson_mut_uint(drafts, (uint64_t)index));
    session->physical_device = (VkPhysicalDevice)(uintptr_t)handle; // NOLINT(performance-no-int-to-ptr)
    session->device_index = index;
    session->device = yyjson_mut_obj(drafts);
    session->sources = *enabled;
    sources_add_core(&session->sources, API_VERSION(1, 0, 0));

    Draft *core = ask_plainly(session, "vkGetPhysicalDeviceProperties");
    Draft *properties = yyjson_mut_obj(drafts);
    draft_set(drafts, properties, "VkPhysicalDeviceProperties", core);
    send_section(session, "properties", properties);
    uint32_t version = (uint32_t)DRAFT_UINT(core, "apiVersion");
    version = version < session->api_version ? version : session->api_version;
    sources_add_core(&session->sources, version);

    Draft *extensions = ask_extensions(session, "vkEnumerateDeviceExtensionProperties", NULL);
    send_section(session, "extensions", extensions);
    learn_extensions(session, &session->sources, extensions);
    for (size_t i = 0; i < registry_source_count; i++)
        session->offered.has[i] = session->sources.has[i] || offered->has[i];
    return yyjson_mut_is_obj(extensions) ? version : 0;
}

void capture_device(Session *session)
{
    Depth depth = session->assignment->depth;
    Draft *properties = ask_section(session, "vkGetPhysicalDeviceProperties2");
    if (yyjson_mut_is_obj(properties))
        send_section(session, "properties", properties);
    if (depth < DEPTH_SUMMARY)
        return;
    send_section(session, "features", ask_section(session, "vkGetPhysicalDeviceFeatures2"));
    send_section(session, "memory", ask_memory(session));
    send_section(session, "queueFamilies", ask_queue_families(session));
    if (depth < DEPTH_DEFAULT)
        return;
    send_section(session, "formats", ask_formats(session));
    capture_queries(session);
}
