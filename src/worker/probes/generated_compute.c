// generated-compute: a VK_NV_device_generated_commands_compute stream chooses pipelines and dispatches them.
#include "worker/probes/shader.h"

#ifdef VK_NV_device_generated_commands_compute

static Buffer indirect_buffer(Probe *probe, VkMemoryRequirements needs)
{
    VkBufferUsageFlags usage = VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                               VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    // A buffer must be passed even if the driver needs no room in it.
    VkDeviceSize size = needs.size ? needs.size : 1;
    return probe_buffer(probe, (BufferRequest){ON_DEVICE, size, usage, .memory_types = needs.memoryTypeBits});
}

static PipelineName build_bindable(Probe *probe, Pipeline *pipeline)
{
    VkMemoryRequirements2 needs = {VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2};
    pipeline->info.flags = VK_PIPELINE_CREATE_INDIRECT_BINDABLE_BIT_NV;
    CALL(probe, vkGetPipelineIndirectMemoryRequirementsNV, probe->device, &pipeline->info, &needs);
    Buffer metadata = indirect_buffer(probe, needs.memoryRequirements);
    VkComputePipelineIndirectBufferInfoNV place = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_INDIRECT_BUFFER_INFO_NV,
                                                   .deviceAddress = metadata.address, .size = metadata.size};
    pipeline->info.pNext = &place;
    shader_build_pipeline(probe, pipeline);
    pipeline->info.pNext = NULL;

    VkPipelineIndirectDeviceAddressInfoNV info = {VK_STRUCTURE_TYPE_PIPELINE_INDIRECT_DEVICE_ADDRESS_INFO_NV,
                                                  NULL, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline->handle};
    VkDeviceAddress address = CALL(probe, vkGetPipelineIndirectDeviceAddressNV, probe->device, &info);
    if (!address)
        probe_fail(probe, "vkGetPipelineIndirectDeviceAddressNV returned 0");
    return (PipelineName){.address = address};
}

static VkIndirectCommandsLayoutNV create_layout(Probe *probe, const Shader *shader, bool chooses)
{
    const VkStructureType token = VK_STRUCTURE_TYPE_INDIRECT_COMMANDS_LAYOUT_TOKEN_NV;
    const VkIndirectCommandsLayoutTokenNV tokens[] = {
        {token, .tokenType = VK_INDIRECT_COMMANDS_TOKEN_TYPE_PIPELINE_NV,
         .offset = offsetof(Sequence, pipeline)},
        {token, .tokenType = VK_INDIRECT_COMMANDS_TOKEN_TYPE_PUSH_CONSTANT_NV,
         .offset = offsetof(Sequence, first), .pushconstantPipelineLayout = shader->program.layout,
         .pushconstantShaderStageFlags = shader_push_range.stageFlags,
         .pushconstantSize = shader_push_range.size},
        {token, .tokenType = VK_INDIRECT_COMMANDS_TOKEN_TYPE_DISPATCH_NV,
         .offset = offsetof(Sequence, groups)},
    };
    uint32_t skipped = chooses ? 0 : 1, stride = sizeof(Sequence);
    VkIndirectCommandsLayoutCreateInfoNV info = {
        .sType = VK_STRUCTURE_TYPE_INDIRECT_COMMANDS_LAYOUT_CREATE_INFO_NV,
        .pipelineBindPoint = VK_PIPELINE_BIND_POINT_COMPUTE,
        .tokenCount = COUNT_OF(tokens) - skipped,
        .pTokens = tokens + skipped,
        .streamCount = 1,
        .pStreamStrides = &stride,
    };
    return CREATE(probe, IndirectCommandsLayoutNV, &info);
}

// Without a `bound` pipeline, the stream chooses.
static void execute(Probe *probe, const Shader *shader, Buffer stream, VkPipeline bound)
{
    VkGeneratedCommandsMemoryRequirementsInfoNV plan = {
        .sType = VK_STRUCTURE_TYPE_GENERATED_COMMANDS_MEMORY_REQUIREMENTS_INFO_NV,
        .pipelineBindPoint = VK_PIPELINE_BIND_POINT_COMPUTE,
        .pipeline = bound,
        .indirectCommandsLayout = create_layout(probe, shader, !bound),
        .maxSequencesCount = SEQUENCE_COUNT,
    };
    VkMemoryRequirements2 needs = {VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2};
    CALL(probe, vkGetGeneratedCommandsMemoryRequirementsNV, probe->device, &plan, &needs);
    Buffer scratch = indirect_buffer(probe, needs.memoryRequirements);
    VkGeneratedCommandsInfoNV info = {
        .sType = VK_STRUCTURE_TYPE_GENERATED_COMMANDS_INFO_NV,
        .pipelineBindPoint = VK_PIPELINE_BIND_POINT_COMPUTE,
        .pipeline = bound,
        .indirectCommandsLayout = plan.indirectCommandsLayout,
        .streamCount = 1,
        .pStreams = &(VkIndirectCommandsStreamNV){stream.handle},
        .sequencesCount = SEQUENCE_COUNT,
        .preprocessBuffer = scratch.handle,
        .preprocessSize = scratch.size,
    };
    CALL(probe, vkCmdExecuteGeneratedCommandsNV, probe->commands, false, &info);
    probe_submit_and_compare(probe, &shader->words);
}

static void prove_dispatch(Probe *probe)
{
    Shader shader = shader_new(probe, 0);
    Pipeline *pipeline = shader_build_pipeline(probe, shader_describe_pipeline(probe, &shader));
    Buffer stream = shader_stream(probe, &shader, &pipeline, &(PipelineName){0}, false);
    shader_begin(probe, &shader, pipeline);
    execute(probe, &shader, stream, pipeline->handle);
    probe_pass(probe,
               "dispatch alone: a generated stream ran the bound pipeline; choosing one needs the feature "
               "deviceGeneratedComputePipelines");
}

static void prove_choice(Probe *probe)
{
    Shader shader = shader_new(probe, VK_DESCRIPTOR_SET_LAYOUT_CREATE_INDIRECT_BINDABLE_BIT_NV);
    Pipeline *pipelines[] = {shader_describe_pipeline(probe, &shader),
                             shader_describe_pipeline(probe, &shader)};
    PipelineName names[] = {build_bindable(probe, pipelines[0]), build_bindable(probe, pipelines[1])};
    if (names[0].address == names[1].address)
        probe_fail(probe, "vkGetPipelineIndirectDeviceAddressNV returned one address for two pipelines");
    Buffer stream = shader_stream(probe, &shader, pipelines, names, true);
    VkCommandBuffer commands = shader_begin(probe, &shader, NULL);
    for (size_t i = 0; i < COUNT_OF(pipelines); i++)
        CALL(probe, vkCmdUpdatePipelineIndirectBufferNV, commands, VK_PIPELINE_BIND_POINT_COMPUTE,
             pipelines[i]->handle);
    probe_barrier(probe);
    execute(probe, &shader, stream, VK_NULL_HANDLE);
    probe_pass(probe, "a generated stream chose between two pipelines by address and dispatched them");
}

#endif

void prepare_generated_compute(Probe *probe)
{
    static const char features[] = "VkPhysicalDeviceDeviceGeneratedCommandsComputeFeaturesNV";
    probe_need_extension(probe, "VK_NV_device_generated_commands_compute");
    probe_need_extension(probe, "VK_NV_device_generated_commands");
    probe_need_feature(probe, features, "deviceGeneratedCompute");
    probe_need_feature(probe, "VkPhysicalDeviceDeviceGeneratedCommandsFeaturesNV", "deviceGeneratedCommands");
    probe_need_device_addresses(probe);
    probe_want_feature(probe, features, "deviceGeneratedComputePipelines");
    probe_need_compute_queue(probe);
}

void probe_generated_compute(Probe *probe MAYBE_UNUSED)
{
#ifdef VK_NV_device_generated_commands_compute
    bool chooses = probe_has_feature(probe, "deviceGeneratedComputePipelines");
    probe_record(probe, "choosesPipelines", yyjson_mut_bool(probe->drafts, chooses));
    (chooses ? prove_choice : prove_dispatch)(probe);
#endif
}
