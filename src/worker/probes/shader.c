#include "worker/probes/shader.h"

DECLARE_SPIRV(scramble);

Shader shader_new(Probe *probe, VkDescriptorSetLayoutCreateFlags flags)
{
    Shader shader = {probe_words(probe, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT)};
    shader.program = program_load(probe, (ProgramRequest){SPIRV(scramble), 1, shader_push_range.size, flags});
    shader.descriptors = program_bind_buffer(probe, &shader.program, &shader.words.buffer);
    return shader;
}

Pipeline *shader_describe_pipeline(Probe *probe, const Shader *shader)
{
    static const VkSpecializationMapEntry multiplier = {.size = sizeof(uint32_t)};
    Pipeline *pipeline = ARENA_NEW(probe->arena, Pipeline);
    pipeline->multiplier = probe_random(probe) | 1;
    pipeline->constants = (VkSpecializationInfo){1, &multiplier, multiplier.size, &pipeline->multiplier};
    pipeline->info = program_describe(&shader->program, &pipeline->constants);
    return pipeline;
}

Pipeline *shader_build_pipeline(Probe *probe, Pipeline *pipeline)
{
    pipeline->handle = probe_pipeline(probe, &pipeline->info);
    return pipeline;
}

VkCommandBuffer shader_begin(Probe *probe, const Shader *shader, const Pipeline *pipeline)
{
    VkCommandBuffer commands = probe_begin(probe);
    if (pipeline)
        CALL(probe, vkCmdBindPipeline, commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline->handle);
    CALL(probe, vkCmdBindDescriptorSets, commands, VK_PIPELINE_BIND_POINT_COMPUTE, shader->program.layout, 0,
         1, &shader->descriptors, 0, NULL);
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
