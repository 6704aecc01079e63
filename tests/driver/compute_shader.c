/* Pipelines and descriptors. A shader is known by its entry point (compute_workloads.c). */
#include "compute.h"

#include <stdio.h>

enum { SPIRV_MAGIC = 0x07230203 };

typedef Object DescriptorPool;

static VKAPI_ATTR VkResult VKAPI_CALL vkCreateShaderModule(VkDevice device,
                                                           const VkShaderModuleCreateInfo *info, ALLOCATOR,
                                                           VkShaderModule *result)
{
    ENTER(device);
    REQUIRE(info->codeSize % 4 == 0 && info->pCode[0] == SPIRV_MAGIC, "07912");
    ShaderModule *module = MAKE(ShaderModule, device);
    module->product = read_product(device, info->pCode, info->codeSize / 4);
    *result = HANDLE(VkShaderModule, module);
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
    REQUIRE(write->dstBinding + write->descriptorCount <= MAX_BINDINGS, "the test driver's limit");
    Range *ranges = FIND(DescriptorSet, write->dstSet)->ranges + write->dstBinding;
    if (write->descriptorType == VK_DESCRIPTOR_TYPE_TENSOR_ARM) {
        *ranges = tensor_in(write);
        return;
    }
    for (uint32_t i = 0; i < write->descriptorCount; i++) {
        VkDescriptorBufferInfo part = write->pBufferInfo[i];
        const Buffer *buffer = FIND(Buffer, part.buffer);
        REQUIRE(buffer->bytes && buffer->usage & VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, "00329, 00331");
        REQUIRE(part.offset % STREAM_ALIGNMENT == 0 && part.offset + part.range <= buffer->size,
                "00328, 00342");
        ranges[i] = (Range){buffer->bytes + part.offset, part.range, buffer->base + part.offset};
    }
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
    const VkPipelineCreateFlags2CreateInfo *wide =
        find_chained(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO);
    Pipeline *pipeline = MAKE(Pipeline, device);
    pipeline->product = FIND(ShaderModule, info->stage.module)->product;
    snprintf(pipeline->shader, sizeof pipeline->shader, "%s", info->stage.pName);
    const VkSpecializationInfo *constants = info->stage.pSpecializationInfo;
    if (constants)
        memcpy(pipeline->constants, constants->pData, constants->dataSize);
    REQUIRE(!pipeline->product.m ||
                (info->stage.flags & VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT &&
                 is_enabled(device, "computeFullSubgroups")),
            "10770, 02785");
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
    REQUIRE(point == VK_PIPELINE_BIND_POINT_COMPUTE || point == VK_PIPELINE_BIND_POINT_DATA_GRAPH_ARM,
            "00779");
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
    REQUIRE(offset == 0 && size <= sizeof(uint32_t[5]), "01795");
    memcpy(recording(handle, __func__)->bound.pushed, values, size);
}

static VKAPI_ATTR void VKAPI_CALL vkCmdDispatch(VkCommandBuffer handle, uint32_t x, uint32_t y UNUSED,
                                                uint32_t z UNUSED)
{
    Command *command = record(recording(handle, __func__), __func__, run_dispatch);
    REQUIRE(command->bound.pipeline && command->bound.descriptors && x <= 65535, "08606, 08600, 00386");
    command->value = x;
    command->shader = command->bound.pipeline->shader;
    enter(command->device, command->shader); /* so that a fault can name one shader */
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
