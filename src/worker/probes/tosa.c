// tosa: each queue family that lists TOSA runs a small graph correctly for each profile that it claims.
#include "base/strings.h"
#include "worker/device.h"
#include "worker/probes/graph.h"

DECLARE_SPIRV(integer_graph);
DECLARE_SPIRV(float_graph);
enum { GRAPH_M = 5, GRAPH_N = 3, GRAPH_K = 7 }; // as in both

typedef struct {
    const char *profile;
    const char *input_type, *sum_type;
    VkFormat input_format, sum_format;
} ProfileGraph;

static const ProfileGraph GRAPHS[] = {
    {"PRO-INT", "VK_COMPONENT_TYPE_SINT8_KHR", "VK_COMPONENT_TYPE_SINT32_KHR", VK_FORMAT_R8_SINT,
     VK_FORMAT_R32_SINT},
    {"PRO-FP", "VK_COMPONENT_TYPE_FLOAT32_KHR", "VK_COMPONENT_TYPE_FLOAT32_KHR", VK_FORMAT_R32_SFLOAT,
     VK_FORMAT_R32_SFLOAT},
};

// Arm's layer runs both profiles, and lists them as one of this name:
// https://github.com/arm/ai-ml-emulation-layer-for-vulkan
static const char EMULATED_PROFILE[] = "Emulation Layer";

// Why a graph cannot be sent to this operation, or NULL.
static const char *obstacle_to(Draft *operation)
{
    if (!equals(DRAFT_STRING(operation, "operation", "name"), "TOSA.001000.1"))
        return "capsdump's graphs are for TOSA.001000.1";
    if (yyjson_mut_is_true(DRAFT_AT(operation, "engine", "isForeign")) ||
        !ends_with(OR_ELSE(DRAFT_STRING(operation, "engine", "type"), ""), "_DEFAULT_ARM"))
        return "it is not on the device's default engine";
    return NULL;
}

static void add_row(Probe *probe, uint32_t family, Draft *operation, const char *profile,
                    const ProfileGraph *graph)
{
    DraftStore *drafts = probe->drafts;
    Draft *row = draft_append(probe->claims, yyjson_mut_obj(drafts));
    draft_set(drafts, row, "queueFamily", yyjson_mut_uint(drafts, family));
    draft_set(drafts, row, "operation", draft_text(drafts, DRAFT_STRING(operation, "operation", "name")));
    draft_set(drafts, row, "profile", draft_text(drafts, profile));
    draft_set(drafts, row, "graph", draft_text(drafts, graph ? graph->profile : NULL));
    const char *obstacle = graph ? obstacle_to(operation) : "capsdump has no graph for it";
    if (!obstacle && graph == GRAPHS &&
        !probe_want_feature(probe, "VkPhysicalDeviceShaderFloat16Int8Features", "shaderInt8"))
        obstacle = "needs shaderInt8";
    probe_set_status(probe, row, PROBE_SKIPPED, obstacle); // until it has run
    if (!obstacle)
        PUSH(probe->arena, probe->needs.families, family);
}

static void add_profile(Probe *probe, uint32_t family, Draft *operation, const char *profile)
{
    size_t before = yyjson_mut_arr_size(probe->claims);
    for (size_t i = 0; profile && i < COUNT_OF(GRAPHS); i++)
        if (contains_in_any_case(profile, GRAPHS[i].profile) || equals(profile, EMULATED_PROFILE))
            add_row(probe, family, operation, profile, &GRAPHS[i]);
    if (yyjson_mut_arr_size(probe->claims) == before)
        add_row(probe, family, operation, profile, NULL);
}

// Arm's layer lists TOSA for every family, and runs it on the compute ones without always flagging them.
static bool can_run_graphs(Draft *family)
{
    Draft *flags = DRAFT_AT(family, "VkQueueFamilyProperties", "queueFlags");
    return draft_has_string(flags, "VK_QUEUE_DATA_GRAPH_BIT_ARM") ||
           draft_has_string(flags, "VK_QUEUE_COMPUTE_BIT");
}

static void add_family(Probe *probe, uint32_t index, Draft *family)
{
    if (yyjson_mut_is_null(DRAFT_AT(family, "dataGraph")))
        probe_fail(probe, "queue family %u gave no list of data-graph operations", index);
    DRAFT_EACH (operation, DRAFT_AT(family, "dataGraph")) {
        Draft *tosa = DRAFT_AT(operation, "VkQueueFamilyDataGraphTOSAPropertiesARM");
        if (tosa && !yyjson_mut_is_arr(DRAFT_AT(tosa, "pProfiles")))
            probe_fail(probe, "queue family %u gave no list of TOSA profiles", index);
        DRAFT_EACH (profile, DRAFT_AT(tosa, "pProfiles"))
            add_profile(probe, index, operation, DRAFT_STRING(profile, "name"));
    }
}

static const char *describe_graph(Probe *probe, Draft *row)
{
    const char *name =
        OR_ELSE(DRAFT_STRING(row, "graph"), OR_ELSE(DRAFT_STRING(row, "profile"), "a profile"));
    return arena_printf(probe->arena, "%s on queue family %u", name,
                        (unsigned)DRAFT_UINT(row, "queueFamily"));
}

// Of the rows with this status, each with its detail if it has one.
static const char *list_graphs(Probe *probe, ProbeStatus status)
{
    Names names = {0};
    DRAFT_EACH (row, probe->claims) {
        const char *name = describe_graph(probe, row), *detail = DRAFT_STRING(row, "detail");
        if (probe_status_named(DRAFT_STRING(row, "status")) == status)
            PUSH(probe->arena, names, detail ? arena_printf(probe->arena, "%s (%s)", name, detail) : name);
    }
    return join(probe->arena, names, ", ");
}

void prepare_tosa(Probe *probe)
{
    probe_need_extension(probe, "VK_ARM_data_graph_instruction_set_tosa");
    probe_need_extension(probe, "VK_ARM_data_graph");
    probe_need_extension(probe, "VK_ARM_tensors");
    probe_need_version(probe, 3);
    probe_want_extension(probe, "VK_KHR_deferred_host_operations");
    probe_want_maintenance5(probe);
    probe_need_feature(probe, "VkPhysicalDeviceDataGraphFeaturesARM", "dataGraph");
    probe_need_feature(probe, "VkPhysicalDeviceDataGraphFeaturesARM", "dataGraphShaderModule");
    probe_need_feature(probe, "VkPhysicalDeviceTensorFeaturesARM", "tensors");
    probe_want_feature(probe, "VkPhysicalDeviceTensorFeaturesARM", "shaderTensorAccess");
    probe_need_feature(probe, "VkPhysicalDeviceVulkanMemoryModelFeatures", "vulkanMemoryModel");
    probe_want_feature(probe, "VkPhysicalDeviceSynchronization2Features", "synchronization2");

    probe->claims = probe_record(probe, "graphs", yyjson_mut_arr(probe->drafts));
    Draft *families = ask_queue_families(probe->session);
    for (uint32_t i = 0; i < probe->target->family_count; i++)
        if (can_run_graphs(yyjson_mut_arr_get(families, i)))
            add_family(probe, i, yyjson_mut_arr_get(families, i));
    if (!yyjson_mut_arr_size(probe->claims))
        probe_unsupported(probe, "needs a queue family that lists a TOSA profile");
    if (!probe->needs.families.count)
        probe_skip(probe, "not tried: %s", list_graphs(probe, PROBE_SKIPPED));
}

static void run_row(Probe *probe, Draft *row)
{
    bool is_integer = equals(DRAFT_STRING(row, "graph"), GRAPHS[0].profile);
    const ProfileGraph *graph = &GRAPHS[!is_integer];
    const ElementType *input = element_type(graph->input_type), *sum = element_type(graph->sum_type);
    MatrixProduct product = {GRAPH_M, GRAPH_N, GRAPH_K, {input, input, sum, sum}, .is_absolute = true};
    const VkFormat formats[] = {graph->input_format, graph->input_format, graph->sum_format,
                                graph->sum_format};
    probe->phase = describe_graph(probe, row);
    probe_use_family(probe, (uint32_t)DRAFT_UINT(row, "queueFamily"));
    const char *mistake =
        probe_run_graph(probe, is_integer ? SPIRV(integer_graph) : SPIRV(float_graph), product, formats);
    probe_set_status(probe, row, mistake ? PROBE_FAILED : PROBE_PASSED, mistake);
    probe->phase = NULL;
}

void probe_tosa(Probe *probe)
{
    DRAFT_EACH (row, probe->claims)
        if (!DRAFT_AT(row, "detail"))
            run_row(probe, row);
    const char *wrong = list_graphs(probe, PROBE_FAILED), *untried = list_graphs(probe, PROBE_SKIPPED);
    const char *rest = *untried ? arena_printf(probe->arena, "; not tried: %s", untried) : "";
    if (*wrong)
        probe_fail(probe, "a graph gave a wrong result for %s%s", wrong, rest);
    probe_pass(probe, "a graph ran correctly for %s%s", list_graphs(probe, PROBE_PASSED), rest);
}
