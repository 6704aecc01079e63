// generated-commands: a VK_EXT_device_generated_commands stream chooses pipelines and dispatches them.
#include "worker/probes/shader.h"

#ifdef VK_EXT_device_generated_commands

static bool can_choose_pipelines(Probe *probe)
{
    VkPhysicalDeviceDeviceGeneratedCommandsPropertiesEXT limits = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DEVICE_GENERATED_COMMANDS_PROPERTIES_EXT};
    VkPhysicalDeviceProperties2 properties = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &limits};
    ASK(probe, vkGetPhysicalDeviceProperties2, &properties);
    if (!(limits.supportedIndirectCommandsShaderStages & VK_SHADER_STAGE_COMPUTE_BIT))
        probe_unsupported(probe, "needs the compute stage in supportedIndirectCommandsShaderStages");
    return limits.supportedIndirectCommandsShaderStagesPipelineBinding & VK_SHADER_STAGE_COMPUTE_BIT;
}

static Pipeline *build_pipeline(Probe *probe, const Shader *shader, bool is_bindable)
{
    static const VkPipelineCreateFlags2CreateInfoKHR bindable = {
        VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR,
        .flags = VK_PIPELINE_CREATE_2_INDIRECT_BINDABLE_BIT_EXT};
    Pipeline *pipeline = shader_describe_pipeline(probe, shader);
    pipeline->info.pNext = is_bindable ? &bindable : NULL;
    return shader_build_pipeline(probe, pipeline);
}

static VkIndirectExecutionSetEXT create_set(Probe *probe, Pipeline *const pipelines[2])
{
    VkIndirectExecutionSetPipelineInfoEXT first = {VK_STRUCTURE_TYPE_INDIRECT_EXECUTION_SET_PIPELINE_INFO_EXT,
                                                   .initialPipeline = pipelines[0]->handle,
                                                   .maxPipelineCount = 2};
    VkIndirectExecutionSetCreateInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_INDIRECT_EXECUTION_SET_CREATE_INFO_EXT,
        .type = VK_INDIRECT_EXECUTION_SET_INFO_TYPE_PIPELINES_EXT,
        .info.pPipelineInfo = &first,
    };
    VkIndirectExecutionSetEXT set = CREATE(probe, IndirectExecutionSetEXT, &info);
    VkWriteIndirectExecutionSetPipelineEXT second = {
        VK_STRUCTURE_TYPE_WRITE_INDIRECT_EXECUTION_SET_PIPELINE_EXT, .index = 1,
        .pipeline = pipelines[1]->handle};
    CALL(probe, vkUpdateIndirectExecutionSetPipelineEXT, probe->device, set, 1, &second);
    return set;
}

static VkIndirectCommandsLayoutEXT create_layout(Probe *probe, const Shader *shader, bool chooses)
{
    const VkStructureType token = VK_STRUCTURE_TYPE_INDIRECT_COMMANDS_LAYOUT_TOKEN_EXT;
    VkIndirectCommandsExecutionSetTokenEXT set = {VK_INDIRECT_EXECUTION_SET_INFO_TYPE_PIPELINES_EXT,
                                                  VK_SHADER_STAGE_COMPUTE_BIT};
    VkIndirectCommandsPushConstantTokenEXT push = {shader_push_range};
    const VkIndirectCommandsLayoutTokenEXT tokens[] = {
        {token, .type = VK_INDIRECT_COMMANDS_TOKEN_TYPE_EXECUTION_SET_EXT, .data.pExecutionSet = &set,
         .offset = offsetof(Sequence, pipeline)},
        {token, .type = VK_INDIRECT_COMMANDS_TOKEN_TYPE_PUSH_CONSTANT_EXT, .data.pPushConstant = &push,
         .offset = offsetof(Sequence, first)},
        {token, .type = VK_INDIRECT_COMMANDS_TOKEN_TYPE_DISPATCH_EXT, .offset = offsetof(Sequence, groups)},
    };
    uint32_t skipped = chooses ? 0 : 1;
    VkIndirectCommandsLayoutCreateInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_INDIRECT_COMMANDS_LAYOUT_CREATE_INFO_EXT,
        .shaderStages = VK_SHADER_STAGE_COMPUTE_BIT,
        .indirectStride = sizeof(Sequence),
        .pipelineLayout = shader->program.layout,
        .tokenCount = COUNT_OF(tokens) - skipped,
        .pTokens = tokens + skipped,
    };
    return CREATE(probe, IndirectCommandsLayoutEXT, &info);
}

static Buffer scratch_buffer(Probe *probe, const VkGeneratedCommandsMemoryRequirementsInfoEXT *plan)
{
    VkMemoryRequirements2 needs = {VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2};
    CALL(probe, vkGetGeneratedCommandsMemoryRequirementsEXT, probe->device, plan, &needs);
    if (!needs.memoryRequirements.size)
        return (Buffer){0};
    const VkBufferUsageFlags addressed = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    VkBufferUsageFlags2CreateInfoKHR usage = {VK_STRUCTURE_TYPE_BUFFER_USAGE_FLAGS_2_CREATE_INFO_KHR,
                                              .usage =
                                                  VK_BUFFER_USAGE_2_PREPROCESS_BUFFER_BIT_EXT | addressed};
    return probe_buffer(probe, (BufferRequest){ON_DEVICE, needs.memoryRequirements.size, addressed, &usage,
                                               needs.memoryRequirements.memoryTypeBits});
}

static void prove(Probe *probe, bool chooses)
{
    static const PipelineName names[] = {{.index = 0}, {.index = 1}};
    Shader shader = shader_new(probe, 0);
    Pipeline *pipelines[] = {build_pipeline(probe, &shader, chooses),
                             chooses ? build_pipeline(probe, &shader, true) : NULL};
    Buffer stream = shader_stream(probe, &shader, pipelines, names, chooses);
    VkGeneratedCommandsPipelineInfoEXT bound = {VK_STRUCTURE_TYPE_GENERATED_COMMANDS_PIPELINE_INFO_EXT,
                                                .pipeline = pipelines[0]->handle};
    VkGeneratedCommandsMemoryRequirementsInfoEXT plan = {
        .sType = VK_STRUCTURE_TYPE_GENERATED_COMMANDS_MEMORY_REQUIREMENTS_INFO_EXT,
        .pNext = chooses ? NULL : &bound,
        .indirectExecutionSet = chooses ? create_set(probe, pipelines) : VK_NULL_HANDLE,
        .indirectCommandsLayout = create_layout(probe, &shader, chooses),
        .maxSequenceCount = SEQUENCE_COUNT,
    };
    Buffer scratch = scratch_buffer(probe, &plan);
    VkGeneratedCommandsInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_GENERATED_COMMANDS_INFO_EXT,
        .pNext = plan.pNext,
        .shaderStages = VK_SHADER_STAGE_COMPUTE_BIT,
        .indirectExecutionSet = plan.indirectExecutionSet,
        .indirectCommandsLayout = plan.indirectCommandsLayout,
        .indirectAddress = stream.address,
        .indirectAddressSize = stream.size,
        .preprocessAddress = scratch.address,
        .preprocessSize = scratch.size,
        .maxSequenceCount = SEQUENCE_COUNT,
    };
    VkCommandBuffer commands = shader_begin(probe, &shader, pipelines[0]);
    CALL(probe, vkCmdExecuteGeneratedCommandsEXT, commands, false, &info);
    probe_submit_and_compare(probe, &shader.words);
}

#endif

void prepare_generated_commands(Probe *probe)
{
    probe_need_extension(probe, "VK_EXT_device_generated_commands");
#ifdef VK_EXT_device_generated_commands
    probe_need_feature(probe, "VkPhysicalDeviceDeviceGeneratedCommandsFeaturesEXT",
                       "deviceGeneratedCommands");
    probe_need_device_addresses(probe);
    probe_need_version(probe, 2);
    probe_want_maintenance5(probe);
    probe->claims = yyjson_mut_bool(probe->drafts, can_choose_pipelines(probe));
    probe_need_compute_queue(probe);
#endif
}

void probe_generated_commands(Probe *probe MAYBE_UNUSED)
{
#ifdef VK_EXT_device_generated_commands
    bool chooses = yyjson_mut_is_true(probe->claims);
    probe_record(probe, "choosesPipelines", yyjson_mut_bool(probe->drafts, chooses));
    prove(probe, chooses);
    if (chooses)
        probe_pass(probe, "a generated stream chose between two pipelines by index and dispatched them");
    probe_pass(probe,
               "dispatch alone: a generated stream ran the bound pipeline; choosing one needs the compute "
               "stage in supportedIndirectCommandsShaderStagesPipelineBinding");
#endif
}
