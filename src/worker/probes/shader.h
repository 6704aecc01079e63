// The workload in shaders/scramble.comp, dispatched directly or from a stream of generated commands.
#pragma once

#include "worker/probes/program.h"

enum { GROUP_SIZE = 64, SEQUENCE_COUNT = 8 };

typedef struct {
    Words words;
    Program program;
    VkDescriptorSet descriptors;
} Shader;

// The index of the first word to compute.
static const VkPushConstantRange shader_push_range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(uint32_t)};

// Pipelines give different results, since each has a random multiplier. `info` points into the struct.
typedef struct {
    uint32_t multiplier;
    VkSpecializationInfo constants;
    VkComputePipelineCreateInfo info;
    VkPipeline handle;
} Pipeline;

// How a stream names a pipeline.
typedef union {
    VkDeviceAddress address;
    uint32_t index;
} PipelineName;

// One step of a stream, in the layout that the NV and the EXT tokens share.
typedef struct {
    _Alignas(8) PipelineName pipeline;
    uint32_t first;
    VkDispatchIndirectCommand groups;
} Sequence;

Shader shader_new(Probe *probe, VkDescriptorSetLayoutCreateFlags flags);
// The caller may add flags and a chain to `info` before it builds the pipeline.
Pipeline *shader_describe_pipeline(Probe *probe, const Shader *shader);
Pipeline *shader_build_pipeline(Probe *probe, Pipeline *pipeline);
// Begins the commands, with the descriptors bound, and `pipeline` too unless it is NULL.
VkCommandBuffer shader_begin(Probe *probe, const Shader *shader, const Pipeline *pipeline);
void shader_expect(const Shader *shader, const Pipeline *pipeline, uint32_t first, uint32_t group_count);
// SEQUENCE_COUNT dispatches of random sizes, and their expected results. A stream that `chooses` picks
// between two pipelines at random; another uses the first.
Buffer shader_stream(Probe *probe, const Shader *shader, Pipeline *const *pipelines,
                     const PipelineName *names, bool chooses);
