#include "worker/probes/shader.h"

extern const char asset_scramble_spv[];
extern const size_t asset_scramble_spv_size;

static VkDescriptorSet describe_buffer(Probe *probe, VkDescriptorSetLayout layout, Buffer buffer)
{
    VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1};
    VkDescriptorPoolCreateInfo pool = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
                                       .poolSizeCount = 1, .pPoolSizes = &size};
    VkDescriptorSetAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = CREATE(probe, DescriptorPool, &pool),
        .descriptorSetCount = 1,
        .pSetLayouts = &layout,
    };
    VkDescriptorSet set = VK_NULL_HANDLE;
    MUST(probe, vkAllocateDescriptorSets, probe->device, &info, &set);
    VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = set,
        .descriptorCount = 1,
        .descriptorType = size.type,
        .pBufferInfo = &(VkDescriptorBufferInfo){buffer.handle, 0, buffer.size},
    };
    CALL(probe, vkUpdateDescriptorSets, probe->device, 1, &write, 0, NULL);
    return set;
}

Shader shader_new(Probe *probe, VkDescriptorSetLayoutCreateFlags flags)
{
    VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                            VK_SHADER_STAGE_COMPUTE_BIT};
    VkDescriptorSetLayoutCreateInfo bindings = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                .flags = flags, .bindingCount = 1, .pBindings = &binding};
    VkDescriptorSetLayout set_layout = CREATE(probe, DescriptorSetLayout, &bindings);
    VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &shader_push_range,
    };
    VkShaderModuleCreateInfo module = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = asset_scramble_spv_size,
        .pCode = (const void *)asset_scramble_spv,
    };
    Shader shader = {probe_words(probe, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT)};
    shader.module = CREATE(probe, ShaderModule, &module);
    shader.layout = CREATE(probe, PipelineLayout, &layout);
    shader.descriptors = describe_buffer(probe, set_layout, shader.words.buffer);
    return shader;
}

Pipeline *shader_describe_pipeline(Probe *probe, const Shader *shader)
{
    static const VkSpecializationMapEntry multiplier = {.size = sizeof(uint32_t)};
    Pipeline *pipeline = ARENA_NEW(probe->arena, Pipeline);
    pipeline->multiplier = probe_random(probe) | 1;
    pipeline->constants = (VkSpecializationInfo){1, &multiplier, multiplier.size, &pipeline->multiplier};
    pipeline->info = (VkComputePipelineCreateInfo){
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage.stage = VK_SHADER_STAGE_COMPUTE_BIT,
        .stage.module = shader->module,
        .stage.pName = "main",
        .stage.pSpecializationInfo = &pipeline->constants,
        .layout = shader->layout,
    };
    return pipeline;
}

Pipeline *shader_build_pipeline(Probe *probe, Pipeline *pipeline)
{
    MUST(probe, vkCreateComputePipelines, probe->device, VK_NULL_HANDLE, 1, &pipeline->info, NULL,
         &pipeline->handle);
    probe_own(probe, "vkDestroyPipeline", (AnyObject)pipeline->handle);
    return pipeline;
}

VkCommandBuffer shader_begin(Probe *probe, const Shader *shader, const Pipeline *pipeline)
{
    VkCommandBuffer commands = probe_begin(probe);
    if (pipeline)
        CALL(probe, vkCmdBindPipeline, commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline->handle);
    CALL(probe, vkCmdBindDescriptorSets, commands, VK_PIPELINE_BIND_POINT_COMPUTE, shader->layout, 0, 1,
         &shader->descriptors, 0, NULL);
    return commands;
}

void shader_expect(const Shader *shader, const Pipeline *pipeline, uint32_t first, uint32_t group_count)
{
    for (uint32_t i = first; i < first + group_count * GROUP_SIZE; i++) {
        uint32_t word = shader->words.inputs[i];
        shader->words.expected[i] = (word ^ word >> 15) * pipeline->multiplier + i;
    }
}

Buffer shader_stream(Probe *probe, const Shader *shader, Pipeline *const *pipelines,
                     const PipelineName *names, bool chooses)
{
    enum { WORDS_EACH = WORD_COUNT / SEQUENCE_COUNT };
    VkBufferUsageFlags usage =
        VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    Buffer stream = probe_buffer(probe, (BufferRequest){ON_HOST, sizeof(Sequence[SEQUENCE_COUNT]), usage});
    Sequence *sequences = stream.mapped;
    for (uint32_t i = 0; i < SEQUENCE_COUNT; i++) {
        uint32_t chosen = chooses ? (i < 2 ? i : probe_random(probe) % 2) : 0; // each at least once
        // Never the whole share, so that a dispatch that is too large shows.
        uint32_t group_count = 1 + probe_random(probe) % (WORDS_EACH / GROUP_SIZE - 1);
        sequences[i] = (Sequence){names[chosen], i * WORDS_EACH, {group_count, 1, 1}};
        shader_expect(shader, pipelines[chosen], i * WORDS_EACH, group_count);
    }
    return stream;
}
