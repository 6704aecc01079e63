#include "worker/plan.h"

#include "base/strings.h"
#include "worker/inputs.h"

// Names are the oldest that the registry has, so that they also hold in a build from an older one.
#define GET "vkGetPhysicalDevice"

#define DESCRIPTOR_TYPES                                                                                     \
    "VK_DESCRIPTOR_TYPE_SAMPLER VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE VK_DESCRIPTOR_TYPE_STORAGE_IMAGE "          \
    "VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER "                       \
    "VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER VK_DESCRIPTOR_TYPE_STORAGE_BUFFER "                                   \
    "VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR "                     \
    "VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_NV VK_DESCRIPTOR_TYPE_SAMPLE_WEIGHT_IMAGE_QCOM "              \
    "VK_DESCRIPTOR_TYPE_BLOCK_MATCH_IMAGE_QCOM VK_DESCRIPTOR_TYPE_TENSOR_ARM "                               \
    "VK_DESCRIPTOR_TYPE_PARTITIONED_ACCELERATION_STRUCTURE_NV"

const PlanRow PLAN[] = {
    {GET "MultisamplePropertiesEXT", DEPTH_DEFAULT, .axes = {{"samples", "*"}}},
    {GET "DescriptorSizeEXT", DEPTH_DEFAULT, .axes = {{"descriptorType", DESCRIPTOR_TYPES}}},
    {GET "CooperativeMatrixProperties2EXT", DEPTH_DEFAULT, matrix_scopes, {{"flags", "0 *"}}},
    {GET "OpticalFlowImageFormatsNV", DEPTH_DEFAULT, .axes = {{"usage", "*"}}},

    {GET "ExternalBufferProperties", DEPTH_DEFAULT,
     .axes = {{"handleType", "*"}, {"usage", "VK_BUFFER_USAGE_STORAGE_BUFFER_BIT"}}},
    {GET "ExternalFenceProperties", DEPTH_DEFAULT, .axes = {{"handleType", "*"}}},
    {GET "ExternalSemaphoreProperties", DEPTH_DEFAULT,
     .axes = {{"handleType", "*"}, {"VkSemaphoreTypeCreateInfo.semaphoreType", "*"}}},
    {GET "ExternalTensorPropertiesARM",
     DEPTH_DEFAULT,
     small_tensor,
     {{"handleType", "*"},
      {"tiling", "VK_TENSOR_TILING_OPTIMAL_ARM VK_TENSOR_TILING_LINEAR_ARM"},
      {"format", "VK_FORMAT_R8_SINT"},
      {"usage", "VK_TENSOR_USAGE_SHADER_BIT_ARM"}}},

    {QUERY_COUNTERS, DEPTH_DEFAULT, queue_families, .needs = QUERY_QUEUE_FAMILIES},
    {GET "QueueFamilyPerformanceQueryPassesKHR", DEPTH_DEFAULT, all_counters_of_each_family,
     .needs = QUERY_COUNTERS},
    {"vkEnumeratePhysicalDeviceQueueFamilyPerformanceCountersByRegionARM", DEPTH_DEFAULT, queue_families,
     .needs = QUERY_QUEUE_FAMILIES},
    {GET "QueueFamilyDataGraphProcessingEnginePropertiesARM", DEPTH_DEFAULT, data_graph_engines,
     .needs = QUERY_QUEUE_FAMILIES},
    {GET "QueueFamilyDataGraphOpticalFlowImageFormatsARM",
     DEPTH_DEFAULT,
     optical_flow_operations,
     {{"usage", "*"}},
     .needs = QUERY_QUEUE_FAMILIES},

    {QUERY_VIDEO_CAPABILITIES, DEPTH_DEFAULT, video_profiles, .chain = video_capability_structs,
     .needs = QUERY_QUEUE_FAMILIES},
    {GET "VideoFormatPropertiesKHR", DEPTH_DEFAULT, video_format_uses, .chain = video_format_structs,
     .needs = QUERY_VIDEO_CAPABILITIES},
    {GET "VideoEncodeQualityLevelPropertiesKHR", DEPTH_FULL, video_quality_levels,
     .chain = video_quality_structs, .needs = QUERY_VIDEO_CAPABILITIES},

    {"vkEnumerateDeviceExtensionProperties", DEPTH_FULL, layer_names},
    {QUERY_IMAGE_LIMITS, DEPTH_FULL, image_kinds, .groups_formats = true},
    {GET "SparseImageFormatProperties2", DEPTH_FULL, sparse_image_kinds, .groups_formats = true,
     .needs = QUERY_IMAGE_LIMITS},
    {GET "ExternalImageFormatPropertiesNV", DEPTH_FULL,
     .axes = {{"externalHandleType", "*"},
              {"format", "VK_FORMAT_R8G8B8A8_UNORM"},
              {"type", "VK_IMAGE_TYPE_2D"},
              {"tiling", "VK_IMAGE_TILING_OPTIMAL"},
              {"usage", "VK_IMAGE_USAGE_SAMPLED_BIT"}}},

    {QUERY_DISPLAYS, DEPTH_FULL},
    {QUERY_PLANES, DEPTH_FULL},
    {QUERY_PLANE_DISPLAYS, DEPTH_FULL, display_planes, .needs = QUERY_PLANES},
    {QUERY_DISPLAY_MODES, DEPTH_FULL, displays, .needs = QUERY_DISPLAYS},
    {"vkGetDisplayPlaneCapabilities2KHR", DEPTH_FULL, modes_on_planes, .needs = QUERY_DISPLAY_MODES},

    {GET "XcbPresentationSupportKHR", DEPTH_FULL, families_on_xcb, .needs = QUERY_QUEUE_FAMILIES},
    {GET "XlibPresentationSupportKHR", DEPTH_FULL, families_on_xlib, .needs = QUERY_QUEUE_FAMILIES},
    {GET "WaylandPresentationSupportKHR", DEPTH_FULL, families_on_wayland, .needs = QUERY_QUEUE_FAMILIES},
    {GET "Win32PresentationSupportKHR", DEPTH_FULL, families_on_win32, .needs = QUERY_QUEUE_FAMILIES},
    {QUERY_SURFACE_SUPPORT, DEPTH_FULL, families_on_surfaces, .needs = QUERY_QUEUE_FAMILIES},
    {QUERY_PRESENT_MODES, DEPTH_FULL, supported_surfaces, .needs = QUERY_SURFACE_SUPPORT},
    {GET "SurfaceCapabilities2KHR", DEPTH_FULL, surfaces_and_present_modes, .needs = QUERY_SURFACE_SUPPORT},
    {GET "SurfacePresentModes2EXT", DEPTH_FULL, exclusive_surfaces, .needs = QUERY_SURFACE_SUPPORT},
    {GET "SurfaceCapabilities2EXT", DEPTH_FULL, supported_surfaces, .needs = QUERY_SURFACE_SUPPORT},
    {GET "SurfaceFormats2KHR", DEPTH_FULL, supported_surfaces, .needs = QUERY_SURFACE_SUPPORT},
    {GET "PresentRectanglesKHR", DEPTH_FULL, supported_surfaces, .needs = QUERY_SURFACE_SUPPORT},
    {0},
};

static const char *const OUTSIDE_PLAN[] = {
    // They have sections of their own.
    GET "Features2",
    GET "Properties2",
    GET "MemoryProperties2",
    GET "FormatProperties2",
    QUERY_QUEUE_FAMILIES,
    GET "QueueFamilyDataGraphPropertiesARM",
    GET "QueueFamilyDataGraphEngineOperationPropertiesARM",
    // Other platforms' window systems.
    GET "DirectFBPresentationSupportEXT",
    GET "ScreenPresentationSupportQNX",
    GET "UbmPresentationSupportSEC",
    // They only turn another API's name for a display into a handle; the displays are listed anyway.
    "vkGetDrmDisplayEXT",
    "vkGetRandROutputDisplayEXT",
    "vkGetWinrtDisplayNV",
};

static const char *const ONLY_ON_WINDOWS[] = {GET "Win32PresentationSupportKHR",
                                              GET "SurfacePresentModes2EXT"};

// `needs` is an extension that the device must have, or a struct or value that the input must hold.
static const struct {
    const char *base, *extender, *needs;
} CHAIN_RULES[] = {
    {"VkImageFormatProperties2", "VkExternalImageFormatProperties",
     "VkPhysicalDeviceExternalImageFormatInfo"},
    {"VkImageFormatProperties2", "VkFilterCubicImageViewImageFormatPropertiesEXT",
     "VkPhysicalDeviceImageViewImageFormatInfoEXT"},
    {"VkImageFormatProperties2", "VkHostImageCopyDevicePerformanceQueryEXT",
     "VK_IMAGE_USAGE_HOST_TRANSFER_BIT_EXT"},
    {"VkImageFormatProperties2", "VkAndroidHardwareBufferUsageANDROID",
     "VK_EXTERNAL_MEMORY_HANDLE_TYPE_ANDROID_HARDWARE_BUFFER_BIT_ANDROID"},
    {"VkImageFormatProperties2", "VkNativeBufferUsageOHOS",
     "VK_EXTERNAL_MEMORY_HANDLE_TYPE_OH_NATIVE_BUFFER_BIT_OHOS"},
    {"VkSurfaceCapabilities2KHR", "VkSurfacePresentModeCompatibilityEXT", "VkSurfacePresentModeEXT"},
    {"VkSurfaceCapabilities2KHR", "VkSurfacePresentScalingCapabilitiesEXT", "VkSurfacePresentModeEXT"},
    {"VkSurfaceCapabilities2KHR", "VkSurfaceCapabilitiesFullScreenExclusiveEXT",
     "VkSurfaceFullScreenExclusiveWin32InfoEXT"},
    {"VkSurfaceFormat2KHR", "VkImageCompressionPropertiesEXT", "VK_EXT_image_compression_control_swapchain"},
};

static const struct {
    const char *name_pattern, *structure;
} OPERATIONS[] = {
    {"TOSA.[0-9][0-9][0-9][0-9][0-9][0-9].[0-9]", "VkQueueFamilyDataGraphTOSAPropertiesARM"},
    {"OpticalFlow", "VkQueueFamilyDataGraphOpticalFlowPropertiesARM"},
};

static const char *const LAYERED_API_STRUCTS[] = {"VkPhysicalDeviceDriverProperties",
                                                  "VkPhysicalDeviceIDProperties"};
const Names EMBEDDED_CHAIN = {(const char **)LAYERED_API_STRUCTS, COUNT_OF(LAYERED_API_STRUCTS)};

bool is_outside_plan(const QueryInfo *query)
{
    return query->scope != QUERY_DEVICE || query->has_newer_form ||
           names_contain(NAMES_OF(OUTSIDE_PLAN), query->name) ||
           (os_platform != OS_WINDOWS && names_contain(NAMES_OF(ONLY_ON_WINDOWS), query->name));
}

static bool mentions(Draft *input, const char *name)
{
    DRAFT_EACH (item, input)
        if (mentions(item, name))
            return true;
    DRAFT_EACH_KEY (key, value, input)
        if (equals(key, name) || mentions(value, name))
            return true;
    return yyjson_mut_equals_str(input, name);
}

typedef struct {
    const StructInfo *base, *extender;
    const char *needs; // as inputs spell it
} ChainRule;

// Looked up once, since --full asks thousands of questions.
static const ChainRule *chain_rule(size_t index)
{
    static ChainRule rules[COUNT_OF(CHAIN_RULES)];
    if (!rules[index].needs) {
        const char *needs = CHAIN_RULES[index].needs;
        const StructInfo *structure = registry_struct(needs);
        const Enumerant *value = registry_enumerant(needs);
        rules[index] = (ChainRule){registry_struct(CHAIN_RULES[index].base),
                                   registry_struct(CHAIN_RULES[index].extender),
                                   structure ? structure->name
                                   : value   ? value->name
                                             : needs};
    }
    return &rules[index];
}

bool chain_rules_allow(const Session *session, const StructInfo *base, const StructInfo *extender,
                       Draft *input)
{
    for (size_t i = 0; i < COUNT_OF(CHAIN_RULES); i++) {
        const ChainRule *rule = chain_rule(i);
        if (rule->base == base && rule->extender == extender)
            return sources_have(&session->sources, rule->needs) || mentions(input, rule->needs);
    }
    return true;
}

const StructInfo *operation_struct(const char *operation_name)
{
    for (size_t i = 0; operation_name && i < COUNT_OF(OPERATIONS); i++)
        if (matches_glob(operation_name, OPERATIONS[i].name_pattern))
            return registry_struct(OPERATIONS[i].structure);
    return NULL;
}

bool is_ignored_in(Draft *answer, const char *structure)
{
    return equals(structure, "VkPhysicalDeviceLayeredApiVulkanPropertiesKHR") &&
           !equals(DRAFT_STRING(answer, "layeredAPI"), "VK_PHYSICAL_DEVICE_LAYERED_API_VULKAN_KHR");
}

// It describes foreign engines alone, and Arm's layer leaves it untouched for its own.
bool may_write_nothing(const QueryInfo *query)
{
    return equals(query->name, GET "QueueFamilyDataGraphProcessingEnginePropertiesARM");
}

// NVIDIA's driver answers so on a healthy card that has no access to mode setting.
ProblemKind kind_of_failure(const QueryInfo *query, VkResult result)
{
    bool lists_displays = equals(query->name, QUERY_DISPLAYS) || equals(query->name, QUERY_PLANES);
    return lists_displays && result == VK_ERROR_UNKNOWN ? PROBLEM_DISPLAYS_UNKNOWN : PROBLEM_QUERY_FAILED;
}
