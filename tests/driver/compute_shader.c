/* Pipelines and descriptors. Every shader is taken to be src/worker/probes/shaders/scramble.comp. */
#include "compute.h"

enum { SPIRV_MAGIC = 0x07230203, GROUP_SIZE = 64, WORD_COUNT = 8192 };

typedef Object ShaderModule, DescriptorPool;

void run_shader(Bindings bound, uint32_t group_count, Effect effect)
{
    REQUIRE(bound.pipeline && bound.descriptors, "08606, 08600");
    const Buffer *buffer = bound.descriptors->buffer;
    uint32_t count = group_count * GROUP_SIZE;
    REQUIRE(buffer->size >= sizeof(uint32_t[2][WORD_COUNT]) && bound.first + count <= WORD_COUNT,
            "in bounds");
    uint32_t *inputs = (uint32_t *)buffer->bytes, *outputs = inputs + WORD_COUNT;
    for (uint32_t i = bound.first; i < bound.first + count; i++)
        outputs[i] = (inputs[i] ^ (inputs[i] >> 15)) * bound.pipeline->multiplier + i;
    spoil(outputs + bound.first, count, effect);
}

static VKAPI_ATTR VkResult VKAPI_CALL vkCreateShaderModule(VkDevice device,
                                                           const VkShaderModuleCreateInfo *info, ALLOCATOR,
                                                           VkShaderModule *result)
{
    ENTER(device);
    REQUIRE(info->codeSize % 4 == 0 && info->pCode[0] == SPIRV_MAGIC, "07912");
    *result = HANDLE(VkShaderModule, MAKE(ShaderModule, device));
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL vkCreateDescriptorSetLayout(VkDevice device,
                                                                  const VkDescriptorSetLayoutCreateInfo *info,
                                                                  ALLOCATOR, VkDescriptorSetLayout *result)
{
    ENTER(device);
    SetLayout *layout = MAKE(SetLayout, device);
    layout->flags = info->flags;
    *result = HANDLE(VkDescriptorSetLayout, layout);
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL vkCreatePipelineLayout(VkDevice device,
                                                             const VkPipelineLayoutCreateInfo *info,
                                                             ALLOCATOR, VkPipelineLayout *result)
{
    ENTER(device);
    PipelineLayout *layout = MAKE(PipelineLayout, device);
    layout->flags = FIND(SetLayout, info->pSetLayouts[0])->flags;
    *result = HANDLE(VkPipelineLayout, layout);
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL vkCreateDescriptorPool(VkDevice device,
                                                             const VkDescriptorPoolCreateInfo *info UNUSED,
                                                             ALLOCATOR, VkDescriptorPool *result)
{
    ENTER(device);
    *result = HANDLE(VkDescriptorPool, MAKE(DescriptorPool, device));
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL vkAllocateDescriptorSets(VkDevice device,
                                                               const VkDescriptorSetAllocateInfo *info,
                                                               VkDescriptorSet *result)
{
    ENTER(device);
    DescriptorSet *set = MAKE(DescriptorSet, device);
    set->object.parent = FIND(DescriptorPool, info->descriptorPool);
    set->object.is_pooled = true;
    *result = HANDLE(VkDescriptorSet, set);
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL vkUpdateDescriptorSets(VkDevice device, uint32_t count UNUSED,
                                                         const VkWriteDescriptorSet *write,
                                                         uint32_t copy_count UNUSED,
                                                         const VkCopyDescriptorSet *copies UNUSED)
{
    enter(device, __func__);
    Buffer *buffer = FIND(Buffer, write->pBufferInfo->buffer);
    REQUIRE(buffer->bytes && buffer->usage & VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, "00329, 00331");
    FIND(DescriptorSet, write->dstSet)->buffer = buffer;
}

static char *check_metadata(VkDevice device, const VkComputePipelineCreateInfo *info)
{
    const VkBufferUsageFlags usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT;
    const VkComputePipelineIndirectBufferInfoNV *place =
        find_chained(info->pNext, VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_INDIRECT_BUFFER_INFO_NV);
    REQUIRE(is_enabled(device, "deviceGeneratedComputePipelines"), "09007");
    REQUIRE(place, "09008");
    REQUIRE(place->deviceAddress % STREAM_ALIGNMENT == 0 && place->size >= METADATA_SIZE, "09011, 09013");
    REQUIRE(!place->pipelineDeviceAddressCaptureReplay, "09014");
    const Buffer *buffer = buffer_at(place->deviceAddress, place->size);
    REQUIRE((buffer->usage & usage) == usage, "09012");
    REQUIRE(FIND(PipelineLayout, info->layout)->flags &
                VK_DESCRIPTOR_SET_LAYOUT_CREATE_INDIRECT_BINDABLE_BIT_NV,
            "descriptors of an indirect-bindable pipeline");
    return bytes_at(place->deviceAddress, place->size);
}

static VKAPI_ATTR VkResult VKAPI_CALL vkCreateComputePipelines(VkDevice device, VkPipelineCache cache UNUSED,
                                                               uint32_t count UNUSED,
                                                               const VkComputePipelineCreateInfo *info,
                                                               ALLOCATOR, VkPipeline *result)
{
    ENTER(device);
    FIND(ShaderModule, info->stage.module);
    const VkPipelineCreateFlags2CreateInfo *wide =
        find_chained(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO);
    Pipeline *pipeline = MAKE(Pipeline, device);
    memcpy(&pipeline->multiplier, info->stage.pSpecializationInfo->pData, sizeof pipeline->multiplier);
    pipeline->is_bindable = wide && wide->flags & VK_PIPELINE_CREATE_2_INDIRECT_BINDABLE_BIT_EXT;
    if (info->flags & VK_PIPELINE_CREATE_INDIRECT_BINDABLE_BIT_NV)
        pipeline->metadata = check_metadata(device, info);
    *result = HANDLE(VkPipeline, pipeline);
    return VK_SUCCESS;
}

DESTROYER(vkDestroyShaderModule, VkShaderModule, ShaderModule)
DESTROYER(vkDestroyDescriptorSetLayout, VkDescriptorSetLayout, SetLayout)
DESTROYER(vkDestroyPipelineLayout, VkPipelineLayout, PipelineLayout)
DESTROYER(vkDestroyDescriptorPool, VkDescriptorPool, DescriptorPool)
DESTROYER(vkDestroyPipeline, VkPipeline, Pipeline)

static VKAPI_ATTR void VKAPI_CALL vkCmdBindPipeline(VkCommandBuffer handle, VkPipelineBindPoint point,
                                                    VkPipeline pipeline)
{
    REQUIRE(point == VK_PIPELINE_BIND_POINT_COMPUTE, "00779");
    recording(handle, __func__)->bound.pipeline = FIND(Pipeline, pipeline);
}

static VKAPI_ATTR void VKAPI_CALL vkCmdBindDescriptorSets(
    VkCommandBuffer handle, VkPipelineBindPoint point UNUSED, VkPipelineLayout layout UNUSED,
    uint32_t first UNUSED, uint32_t count UNUSED, const VkDescriptorSet *set, uint32_t offset_count UNUSED,
    const uint32_t *offsets UNUSED)
{
    recording(handle, __func__)->bound.descriptors = FIND(DescriptorSet, *set);
}

static VKAPI_ATTR void VKAPI_CALL vkCmdPushConstants(VkCommandBuffer handle, VkPipelineLayout layout UNUSED,
                                                     VkShaderStageFlags stages UNUSED, uint32_t offset,
                                                     uint32_t size, const void *values)
{
    REQUIRE(offset == 0 && size == sizeof(uint32_t), "01795");
    memcpy(&recording(handle, __func__)->bound.first, values, size);
}

static void run_dispatch(const Command *command, Effect effect)
{
    run_shader(command->bound, command->value, effect);
}

static VKAPI_ATTR void VKAPI_CALL vkCmdDispatch(VkCommandBuffer handle, uint32_t x, uint32_t y UNUSED,
                                                uint32_t z UNUSED)
{
    record(recording(handle, __func__), __func__, run_dispatch)->value = x;
}

const DeviceCommand shader_commands[] = {
    COMMAND(vkCreateShaderModule),
    COMMAND(vkDestroyShaderModule),
    COMMAND(vkCreateDescriptorSetLayout),
    COMMAND(vkDestroyDescriptorSetLayout),
    COMMAND(vkCreatePipelineLayout),
    COMMAND(vkDestroyPipelineLayout),
    COMMAND(vkCreateDescriptorPool),
    COMMAND(vkDestroyDescriptorPool),
    COMMAND(vkAllocateDescriptorSets),
    COMMAND(vkUpdateDescriptorSets),
    COMMAND(vkCreateComputePipelines),
    COMMAND(vkDestroyPipeline),
    COMMAND(vkCmdBindPipeline),
    COMMAND(vkCmdBindDescriptorSets),
    COMMAND(vkCmdPushConstants),
    COMMAND(vkCmdDispatch),
    {0},
};
