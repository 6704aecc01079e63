#include "worker/probes/program.h"

static VkDescriptorSetLayoutBinding binding_of(ProgramRequest request)
{
    static const VkDescriptorSetLayoutBinding buffer = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                                        VK_SHADER_STAGE_COMPUTE_BIT};
    return *OR_ELSE(request.binding, &buffer);
}

Program program_load(Probe *probe, ProgramRequest request)
{
    VkDescriptorSetLayoutBinding bindings[MAX_BINDINGS];
    for (uint32_t i = 0; i < MAX_BINDINGS; i++) {
        bindings[i] = binding_of(request);
        bindings[i].binding = i;
    }
    VkDescriptorSetLayoutCreateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                           .flags = request.flags, request.binding_count, bindings};
    Program program = {request, .set_layout = CREATE(probe, DescriptorSetLayout, &set)};
    VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &program.set_layout,
        .pushConstantRangeCount = request.push_size > 0,
        .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_COMPUTE_BIT, 0, request.push_size},
    };
    VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                       .codeSize = request.spirv.size, .pCode = request.spirv.code};
    program.module = CREATE(probe, ShaderModule, &module);
    program.layout = CREATE(probe, PipelineLayout, &layout);
    return program;
}

VkComputePipelineCreateInfo program_describe(const Program *program, const VkSpecializationInfo *constants)
{
    return (VkComputePipelineCreateInfo){
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage.stage = VK_SHADER_STAGE_COMPUTE_BIT,
        .stage.module = program->module,
        .stage.pName = program->request.spirv.entry_point,
        .stage.pSpecializationInfo = constants,
        .layout = program->layout,
    };
}

VkPipeline probe_pipeline(Probe *probe, const VkComputePipelineCreateInfo *info)
{
    VkPipeline pipeline = VK_NULL_HANDLE;
    MUST(probe, vkCreateComputePipelines, probe->device, VK_NULL_HANDLE, 1, info, NULL, &pipeline);
    probe_own(probe, "vkDestroyPipeline", (AnyObject)pipeline);
    return pipeline;
}

Program program_build(Probe *probe, ProgramRequest request)
{
    Program program = program_load(probe, request);
    VkComputePipelineCreateInfo info = program_describe(&program, NULL);
    program.pipeline = probe_pipeline(probe, &info);
    return program;
}

Program program_build_for_subgroup(Probe *probe, ProgramRequest request, const uint32_t *constants,
                                   uint32_t count)
{
    VkPhysicalDeviceSubgroupProperties subgroup = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    ASK(probe, vkGetPhysicalDeviceProperties2,
        &(VkPhysicalDeviceProperties2){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &subgroup});
    uint32_t *values = ARENA_ARRAY(probe->arena, uint32_t, count + 1);
    VkSpecializationMapEntry *entries = ARENA_ARRAY(probe->arena, VkSpecializationMapEntry, count + 1);
    for (uint32_t i = 0; i <= count; i++) {
        values[i] = i ? constants[i - 1] : subgroup.subgroupSize;
        entries[i] = (VkSpecializationMapEntry){i, i * (uint32_t)sizeof *values, sizeof *values};
    }
    VkSpecializationInfo specialization = {count + 1, entries, (count + 1) * sizeof *values, values};
    Program program = program_load(probe, request);
    VkComputePipelineCreateInfo info = program_describe(&program, &specialization);
    info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
    program.pipeline = probe_pipeline(probe, &info);
    return program;
}

VkDescriptorSet program_new_set(Probe *probe, const Program *program)
{
    VkDescriptorPoolSize size = {binding_of(program->request).descriptorType, program->request.binding_count};
    VkDescriptorPoolCreateInfo pool = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
                                       .poolSizeCount = 1, .pPoolSizes = &size};
    VkDescriptorSetAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = CREATE(probe, DescriptorPool, &pool),
        .descriptorSetCount = 1,
        .pSetLayouts = &program->set_layout,
    };
    VkDescriptorSet set = VK_NULL_HANDLE;
    MUST(probe, vkAllocateDescriptorSets, probe->device, &info, &set);
    return set;
}

VkDescriptorSet program_bind(Probe *probe, const Program *program, const VkDescriptorBufferInfo *ranges)
{
    VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = program_new_set(probe, program),
        .descriptorCount = program->request.binding_count, // they run on into the next bindings
        .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
        .pBufferInfo = ranges,
    };
    CALL(probe, vkUpdateDescriptorSets, probe->device, 1, &write, 0, NULL);
    return write.dstSet;
}

VkDescriptorSet program_bind_buffer(Probe *probe, const Program *program, const Buffer *buffer)
{
    return program_bind(probe, program, &(VkDescriptorBufferInfo){buffer->handle, 0, buffer->size});
}

void program_dispatch(Probe *probe, const Program *program, VkDescriptorSet set, const void *push,
                      uint32_t group_count)
{
    VkCommandBuffer commands = probe->commands;
    CALL(probe, vkCmdBindPipeline, commands, VK_PIPELINE_BIND_POINT_COMPUTE, program->pipeline);
    CALL(probe, vkCmdBindDescriptorSets, commands, VK_PIPELINE_BIND_POINT_COMPUTE, program->layout, 0, 1,
         &set, 0, NULL);
    if (push)
        CALL(probe, vkCmdPushConstants, commands, program->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
             program->request.push_size, push);
    CALL(probe, vkCmdDispatch, commands, group_count, 1, 1);
}
