// A SPIR-V module with its layouts, and running it as a compute shader.
#pragma once

#include "worker/probes/harness.h"

typedef struct {
    const char *entry_point;
    const void *code;
    size_t size;
} Spirv;

// shaders/NAME.spv, whose entry point is NAME.
#define DECLARE_SPIRV(name)                                                                                  \
    extern const char asset_##name##_spv[];                                                                  \
    extern const size_t asset_##name##_spv_size
#define SPIRV(name) ((Spirv){#name, asset_##name##_spv, asset_##name##_spv_size})

enum { MAX_BINDINGS = 4 };

typedef struct {
    Spirv spirv;
    uint32_t binding_count, push_size;
    VkDescriptorSetLayoutCreateFlags flags;
    const VkDescriptorSetLayoutBinding *binding; // what each is like; NULL for a shader's storage buffers
} ProgramRequest;

typedef struct {
    ProgramRequest request;
    VkShaderModule module;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline pipeline; // what program_dispatch runs
} Program;

// Without a pipeline.
Program program_load(Probe *probe, ProgramRequest request);
// `constants` may be NULL.
VkComputePipelineCreateInfo program_describe(const Program *program, const VkSpecializationInfo *constants);
VkPipeline probe_pipeline(Probe *probe, const VkComputePipelineCreateInfo *info);
// With a plain pipeline.
Program program_build(Probe *probe, ProgramRequest request);
// With a pipeline whose workgroup is one whole subgroup, as cooperative matrices need. The shader takes that
// size as its first specialization constant, and the `constants` after it.
Program program_build_for_subgroup(Probe *probe, ProgramRequest request, const uint32_t *constants,
                                   uint32_t count);

VkDescriptorSet program_new_set(Probe *probe, const Program *program);
// A range for each binding, or a whole buffer for the only one.
VkDescriptorSet program_bind(Probe *probe, const Program *program, const VkDescriptorBufferInfo *ranges);
VkDescriptorSet program_bind_buffer(Probe *probe, const Program *program, const Buffer *buffer);
void program_dispatch(Probe *probe, const Program *program, VkDescriptorSet set, const void *push,
                      uint32_t group_count);
