/* VK_NV_device_generated_commands, for compute. Numbers are those of the valid-usage rules. */
#include "compute.h"

static void require_pipelines(VkDevice device, const char *command, VkPipelineBindPoint point)
{
    REQUIRE(is_enabled(device, "VK_NV_device_generated_commands_compute"), command);
    REQUIRE(is_enabled(device, "deviceGeneratedComputePipelines"), "09078, 09082, 09021, 09090");
    REQUIRE(point == VK_PIPELINE_BIND_POINT_COMPUTE, "09079, 09018");
}

static VKAPI_ATTR void VKAPI_CALL vkGetPipelineIndirectMemoryRequirementsNV(
    VkDevice device, const VkComputePipelineCreateInfo *info, VkMemoryRequirements2 *needs)
{
    enter(device, __func__);
    require_pipelines(device, __func__, VK_PIPELINE_BIND_POINT_COMPUTE);
    REQUIRE(info->flags & VK_PIPELINE_CREATE_INDIRECT_BINDABLE_BIT_NV, "09083");
    needs->memoryRequirements = (VkMemoryRequirements){METADATA_SIZE, STREAM_ALIGNMENT, 1};
}

static VKAPI_ATTR VkDeviceAddress VKAPI_CALL
vkGetPipelineIndirectDeviceAddressNV(VkDevice device, const VkPipelineIndirectDeviceAddressInfoNV *info)
{
    /* An `error` fault's value stands for the address. */
    Call call = {.command = __func__, .responder = device->physical};
    enter_call(&call, __func__);
    require_pipelines(device, __func__, info->pipelineBindPoint);
    const Pipeline *pipeline = FIND(Pipeline, info->pipeline);
    REQUIRE(pipeline->metadata, "09080, 09081");
    return call.fault.kind == FAULT_ERROR ? (VkDeviceAddress)call.fault.value : (uintptr_t)pipeline->metadata;
}

static void run_update(const Command *command, Effect effect UNUSED)
{
    const Pipeline *pipeline = command->subject;
    uint64_t handle = (uintptr_t)pipeline;
    memcpy(pipeline->metadata, &handle, sizeof handle);
}

static VKAPI_ATTR void VKAPI_CALL vkCmdUpdatePipelineIndirectBufferNV(VkCommandBuffer handle,
                                                                      VkPipelineBindPoint point,
                                                                      VkPipeline pipeline)
{
    CommandBuffer *commands = recording(handle, __func__);
    require_pipelines(commands->object.device, __func__, point);
    REQUIRE(FIND(Pipeline, pipeline)->metadata, "09019, 09020");
    record(commands, __func__, run_update)->subject = FIND(Pipeline, pipeline);
}

static void read_token(StreamLayout *layout, const VkIndirectCommandsLayoutTokenNV *token)
{
    REQUIRE(token->sType == VK_STRUCTURE_TYPE_INDIRECT_COMMANDS_LAYOUT_TOKEN_NV && token->stream == 0,
            "02951");
    if (token->tokenType == VK_INDIRECT_COMMANDS_TOKEN_TYPE_PIPELINE_NV) {
        require_pipelines(layout->object.device, "a pipeline token", VK_PIPELINE_BIND_POINT_COMPUTE);
        add_token(layout, TOKEN_PIPELINE, token->offset, sizeof(VkBindPipelineIndirectCommandNV));
    } else if (token->tokenType == VK_INDIRECT_COMMANDS_TOKEN_TYPE_PUSH_CONSTANT_NV) {
        FIND(PipelineLayout, token->pushconstantPipelineLayout);
        REQUIRE(token->pushconstantShaderStageFlags == VK_SHADER_STAGE_COMPUTE_BIT &&
                    token->pushconstantOffset == 0 && token->pushconstantSize == sizeof(uint32_t),
                "02982, 02983");
        add_token(layout, TOKEN_PUSH, token->offset, token->pushconstantSize);
    } else {
        REQUIRE(token->tokenType == VK_INDIRECT_COMMANDS_TOKEN_TYPE_DISPATCH_NV, "09089");
        add_token(layout, TOKEN_DISPATCH, token->offset, sizeof(VkDispatchIndirectCommand));
    }
}

static VKAPI_ATTR VkResult VKAPI_CALL
vkCreateIndirectCommandsLayoutNV(VkDevice device, const VkIndirectCommandsLayoutCreateInfoNV *info, ALLOCATOR,
                                 VkIndirectCommandsLayoutNV *result)
{
    ENTER(device);
    REQUIRE(info->pipelineBindPoint == VK_PIPELINE_BIND_POINT_COMPUTE &&
                is_enabled(device, "deviceGeneratedCompute"),
            "09088");
    REQUIRE(info->streamCount == 1, "the test driver's limit");
    StreamLayout *layout = make_stream_layout(device, info->pStreamStrides[0]);
    for (uint32_t i = 0; i < info->tokenCount; i++)
        read_token(layout, &info->pTokens[i]);
    *result = HANDLE(VkIndirectCommandsLayoutNV, layout);
    return VK_SUCCESS;
}

DESTROYER(vkDestroyIndirectCommandsLayoutNV, VkIndirectCommandsLayoutNV, StreamLayout)

static VKAPI_ATTR void VKAPI_CALL vkGetGeneratedCommandsMemoryRequirementsNV(
    VkDevice device, const VkGeneratedCommandsMemoryRequirementsInfoNV *info, VkMemoryRequirements2 *needs)
{
    enter(device, __func__);
    StreamLayout *layout = FIND(StreamLayout, info->indirectCommandsLayout);
    REQUIRE((layout->pipeline_at == NO_TOKEN) == (info->pipeline != VK_NULL_HANDLE), "09076, 09077");
    plan_stream(layout, info->maxSequencesCount, needs);
}

static VKAPI_ATTR void VKAPI_CALL vkCmdExecuteGeneratedCommandsNV(VkCommandBuffer handle,
                                                                  VkBool32 is_preprocessed,
                                                                  const VkGeneratedCommandsInfoNV *info)
{
    CommandBuffer *commands = recording(handle, __func__);
    const StreamLayout *layout = FIND(StreamLayout, info->indirectCommandsLayout);
    const Buffer *scratch = FIND(Buffer, info->preprocessBuffer);
    REQUIRE(!is_preprocessed && info->streamCount == 1, "02908, 02916");
    if (layout->pipeline_at == NO_TOKEN)
        REQUIRE(FIND(Pipeline, info->pipeline) == commands->bound.pipeline, "02912");
    else
        REQUIRE(info->pipeline == VK_NULL_HANDLE, "09087");
    REQUIRE(scratch->usage & VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT, "02918");
    REQUIRE(info->preprocessOffset % STREAM_ALIGNMENT == 0 && info->pStreams->offset % STREAM_ALIGNMENT == 0,
            "02919, 02943");
    check_preprocess(scratch, info->preprocessSize);
    VkDeviceAddress stream = (uintptr_t)FIND(Buffer, info->pStreams->buffer)->bytes + info->pStreams->offset;
    record_stream(commands, __func__, layout, NULL, stream, info->sequencesCount);
}

const DeviceCommand generated_nv_commands[] = {
    COMMAND(vkGetPipelineIndirectMemoryRequirementsNV), COMMAND(vkGetPipelineIndirectDeviceAddressNV),
    COMMAND(vkCmdUpdatePipelineIndirectBufferNV),       COMMAND(vkCreateIndirectCommandsLayoutNV),
    COMMAND(vkDestroyIndirectCommandsLayoutNV),         COMMAND(vkGetGeneratedCommandsMemoryRequirementsNV),
    COMMAND(vkCmdExecuteGeneratedCommandsNV),           {0},
};
