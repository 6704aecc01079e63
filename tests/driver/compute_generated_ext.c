/* VK_EXT_device_generated_commands, for compute. The validation layer checks this path in full on lavapipe.
 */
#include "compute.h"

static void put_in_set(ExecutionSet *set, uint32_t index, VkPipeline handle)
{
    REQUIRE(index < set->count && FIND(Pipeline, handle)->is_bindable, "11026, 11153, 11027");
    set->pipelines[index] = FIND(Pipeline, handle);
}

static VKAPI_ATTR VkResult VKAPI_CALL
vkCreateIndirectExecutionSetEXT(VkDevice device, const VkIndirectExecutionSetCreateInfoEXT *info, ALLOCATOR,
                                VkIndirectExecutionSetEXT *result)
{
    ENTER(device);
    ExecutionSet *set = MAKE(ExecutionSet, device);
    set->count = info->info.pPipelineInfo->maxPipelineCount;
    REQUIRE(set->count <= sizeof set->pipelines / sizeof(void *), "the test driver's limit");
    put_in_set(set, 0, info->info.pPipelineInfo->initialPipeline);
    *result = HANDLE(VkIndirectExecutionSetEXT, set);
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL
vkUpdateIndirectExecutionSetPipelineEXT(VkDevice device, VkIndirectExecutionSetEXT handle, uint32_t count,
                                        const VkWriteIndirectExecutionSetPipelineEXT *writes)
{
    enter(device, __func__);
    for (uint32_t i = 0; i < count; i++)
        put_in_set(FIND(ExecutionSet, handle), writes[i].index, writes[i].pipeline);
}

static void read_token(StreamLayout *layout, const VkIndirectCommandsLayoutTokenEXT *token)
{
    if (token->type == VK_INDIRECT_COMMANDS_TOKEN_TYPE_EXECUTION_SET_EXT) {
        add_token(layout, TOKEN_PIPELINE, token->offset, sizeof(uint32_t));
    } else if (token->type == VK_INDIRECT_COMMANDS_TOKEN_TYPE_PUSH_CONSTANT_EXT) {
        add_token(layout, TOKEN_PUSH, token->offset, token->data.pPushConstant->updateRange.size);
    } else {
        REQUIRE(token->type == VK_INDIRECT_COMMANDS_TOKEN_TYPE_DISPATCH_EXT, "a token for compute");
        add_token(layout, TOKEN_DISPATCH, token->offset, sizeof(VkDispatchIndirectCommand));
    }
}

static VKAPI_ATTR VkResult VKAPI_CALL
vkCreateIndirectCommandsLayoutEXT(VkDevice device, const VkIndirectCommandsLayoutCreateInfoEXT *info,
                                  ALLOCATOR, VkIndirectCommandsLayoutEXT *result)
{
    ENTER(device);
    REQUIRE(is_enabled(device, "VK_EXT_device_generated_commands"), __func__);
    StreamLayout *layout = make_stream_layout(device, info->indirectStride);
    for (uint32_t i = 0; i < info->tokenCount; i++)
        read_token(layout, &info->pTokens[i]);
    *result = HANDLE(VkIndirectCommandsLayoutEXT, layout);
    return VK_SUCCESS;
}

DESTROYER(vkDestroyIndirectExecutionSetEXT, VkIndirectExecutionSetEXT, ExecutionSet)
DESTROYER(vkDestroyIndirectCommandsLayoutEXT, VkIndirectCommandsLayoutEXT, StreamLayout)

static VKAPI_ATTR void VKAPI_CALL vkGetGeneratedCommandsMemoryRequirementsEXT(
    VkDevice device, const VkGeneratedCommandsMemoryRequirementsInfoEXT *info, VkMemoryRequirements2 *needs)
{
    enter(device, __func__);
    plan_stream(FIND(StreamLayout, info->indirectCommandsLayout), info->maxSequenceCount, needs);
}

static VKAPI_ATTR void VKAPI_CALL vkCmdExecuteGeneratedCommandsEXT(VkCommandBuffer handle,
                                                                   VkBool32 is_preprocessed UNUSED,
                                                                   const VkGeneratedCommandsInfoEXT *info)
{
    CommandBuffer *commands = recording(handle, __func__);
    const StreamLayout *layout = FIND(StreamLayout, info->indirectCommandsLayout);
    const ExecutionSet *set =
        layout->pipeline_at == NO_TOKEN ? NULL : FIND(ExecutionSet, info->indirectExecutionSet);
    if (set)
        REQUIRE(commands->bound.pipeline == set->pipelines[0], "11053");
    else
        REQUIRE(find_chained(info->pNext, VK_STRUCTURE_TYPE_GENERATED_COMMANDS_PIPELINE_INFO_EXT), "11080");
    if (preprocess_size(commands->object.device)) {
        const Buffer *scratch = buffer_at(info->preprocessAddress, info->preprocessSize);
        REQUIRE(scratch->usage & VK_BUFFER_USAGE_2_PREPROCESS_BUFFER_BIT_EXT, "11069");
        check_preprocess(scratch, info->preprocessSize);
    }
    record_stream(commands, __func__, layout, set, info->indirectAddress, info->maxSequenceCount);
}

const DeviceCommand generated_ext_commands[] = {
    COMMAND(vkCreateIndirectExecutionSetEXT),    COMMAND(vkUpdateIndirectExecutionSetPipelineEXT),
    COMMAND(vkDestroyIndirectExecutionSetEXT),   COMMAND(vkCreateIndirectCommandsLayoutEXT),
    COMMAND(vkDestroyIndirectCommandsLayoutEXT), COMMAND(vkGetGeneratedCommandsMemoryRequirementsEXT),
    COMMAND(vkCmdExecuteGeneratedCommandsEXT),   {0},
};
