// Which memory types suit buffers, and colour and depth images. Only a logical device can tell.
#include "model/values.h"
#include "worker/probes/harness.h"

// Colour formats all share their memory types; each depth or stencil format may have its own.
static const VkFormat formats[] = {
    VK_FORMAT_R8G8B8A8_UNORM,
    VK_FORMAT_D16_UNORM,
    VK_FORMAT_X8_D24_UNORM_PACK32,
    VK_FORMAT_D32_SFLOAT,
    VK_FORMAT_S8_UINT,
    VK_FORMAT_D16_UNORM_S8_UINT,
    VK_FORMAT_D24_UNORM_S8_UINT,
    VK_FORMAT_D32_SFLOAT_S8_UINT,
};

static Draft *draft_indexes(DraftStore *drafts, uint32_t bits)
{
    Draft *indexes = yyjson_mut_arr(drafts);
    for (uint32_t i = 0; i < VK_MAX_MEMORY_TYPES; i++)
        if (bits >> i & 1)
            yyjson_mut_arr_add_uint(drafts, indexes, i);
    return indexes;
}

// Empty if the device has no such image; null if it says so and then cannot create one.
static Draft *types_for_image(Probe *probe, VkImageCreateInfo info, VkImageUsageFlags usage,
                              VkImageCreateFlags flags)
{
    VkImageFormatProperties limits;
    VkResult result = ASK(probe, vkGetPhysicalDeviceImageFormatProperties, info.format, info.imageType,
                          info.tiling, usage, flags, &limits);
    if (result == VK_ERROR_FORMAT_NOT_SUPPORTED)
        return yyjson_mut_arr(probe->drafts);
    info.usage = usage;
    info.flags = flags;
    VkImage image = VK_NULL_HANDLE;
    if (result != VK_SUCCESS || CALL(probe, vkCreateImage, probe->device, &info, NULL, &image) != VK_SUCCESS)
        return yyjson_mut_null(probe->drafts);
    probe_own(probe, "vkDestroyImage", (AnyObject)image);
    VkMemoryRequirements needs = {0};
    CALL(probe, vkGetImageMemoryRequirements, probe->device, image, &needs);
    return draft_indexes(probe->drafts, needs.memoryTypeBits);
}

static VkImageUsageFlags attachment_usage(VkFormatFeatureFlags features)
{
    if (features & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT)
        return VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    return features & VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT
               ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
               : 0;
}

static void add_row(Probe *probe, Draft *rows, VkFormat format, VkImageTiling tiling,
                    VkFormatFeatureFlags features)
{
    if (!features)
        return;
    DraftStore *drafts = probe->drafts;
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = format,
        .extent = {8, 8, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .tiling = tiling,
    };
    VkImageUsageFlags attachment = attachment_usage(features);
    VkImageUsageFlags usage = attachment ? attachment : VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    VkImageUsageFlags transient = attachment | VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT;
    bool can_be_sparse = probe_has_feature(probe, "sparseBinding") && tiling == VK_IMAGE_TILING_OPTIMAL;
    Draft *row = draft_append(rows, yyjson_mut_obj(drafts));
    draft_set(drafts, row, "format", draft_enum(drafts, registry_enum("VkFormat"), format));
    draft_set(drafts, row, "tiling", draft_enum(drafts, registry_enum("VkImageTiling"), tiling));
    draft_set(drafts, row, "regular", types_for_image(probe, info, usage, 0));
    draft_set(drafts, row, "transient",
              attachment ? types_for_image(probe, info, transient, 0) : yyjson_mut_arr(drafts));
    draft_set(drafts, row, "sparse",
              can_be_sparse ? types_for_image(probe, info, usage, VK_IMAGE_CREATE_SPARSE_BINDING_BIT)
                            : yyjson_mut_arr(drafts));
}

void probe_record_memory_types(Probe *probe)
{
    probe->phase = "memory types";
    VkBufferUsageFlags usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                               VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
    probe_record(probe, "bufferMemoryTypes",
                 draft_indexes(probe->drafts, probe_buffer_memory_types(probe, usage)));
    Draft *rows = probe_record(probe, "imageMemoryTypes", yyjson_mut_arr(probe->drafts));
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        VkFormatProperties offered = {0};
        ASK(probe, vkGetPhysicalDeviceFormatProperties, formats[i], &offered);
        add_row(probe, rows, formats[i], VK_IMAGE_TILING_OPTIMAL, offered.optimalTilingFeatures);
        add_row(probe, rows, formats[i], VK_IMAGE_TILING_LINEAR, offered.linearTilingFeatures);
    }
}
