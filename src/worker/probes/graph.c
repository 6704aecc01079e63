#include "worker/probes/graph.h"

#ifdef VK_ARM_data_graph

enum { RANK = 3, MOST_BIND_POINTS = 16, MOST_BOUND_OBJECTS = 64 };

static VkTensorViewARM create_tensor(Probe *probe, const VkTensorDescriptionARM *description, void **elements)
{
    VkTensorCreateInfoARM info = {VK_STRUCTURE_TYPE_TENSOR_CREATE_INFO_ARM, .pDescription = description};
    VkTensorMemoryRequirementsInfoARM asked = {VK_STRUCTURE_TYPE_TENSOR_MEMORY_REQUIREMENTS_INFO_ARM,
                                               .tensor = CREATE(probe, TensorARM, &info)};
    VkMemoryRequirements2 needs = {VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2};
    CALL(probe, vkGetTensorMemoryRequirementsARM, probe->device, &asked, &needs);
    Allocation memory = probe_allocate(probe, ON_HOST, needs.memoryRequirements);
    *elements = memory.mapped;
    VkBindTensorMemoryInfoARM binding = {VK_STRUCTURE_TYPE_BIND_TENSOR_MEMORY_INFO_ARM, NULL, asked.tensor,
                                         memory.handle};
    MUST(probe, vkBindTensorMemoryARM, probe->device, 1, &binding);
    VkTensorViewCreateInfoARM view = {VK_STRUCTURE_TYPE_TENSOR_VIEW_CREATE_INFO_ARM, .tensor = asked.tensor,
                                      .format = description->format};
    return CREATE(probe, TensorViewARM, &view);
}

static VkDescriptorSet bind_tensors(Probe *probe, const Program *program,
                                    const VkTensorDescriptionARM *tensors, MatrixProduct *product)
{
    VkDescriptorSet set = program_new_set(probe, program);
    for (uint32_t i = 0; i < OPERAND_COUNT; i++) {
        VkTensorViewARM view = create_tensor(probe, &tensors[i], &product->elements[i]);
        VkWriteDescriptorSetTensorARM views = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_TENSOR_ARM, NULL, 1,
                                               &view};
        VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                      &views,
                                      set,
                                      .dstBinding = i,
                                      .descriptorCount = 1,
                                      .descriptorType = VK_DESCRIPTOR_TYPE_TENSOR_ARM};
        CALL(probe, vkUpdateDescriptorSets, probe->device, 1, &write, 0, NULL);
    }
    return set;
}

static VkPipeline build_graph(Probe *probe, const Program *program, const VkTensorDescriptionARM *tensors)
{
    VkDataGraphPipelineResourceInfoARM resources[OPERAND_COUNT];
    for (uint32_t i = 0; i < OPERAND_COUNT; i++)
        resources[i] = (VkDataGraphPipelineResourceInfoARM){
            VK_STRUCTURE_TYPE_DATA_GRAPH_PIPELINE_RESOURCE_INFO_ARM, &tensors[i], .binding = i};
    VkDataGraphPipelineShaderModuleCreateInfoARM module = {
        VK_STRUCTURE_TYPE_DATA_GRAPH_PIPELINE_SHADER_MODULE_CREATE_INFO_ARM, .module = program->module,
        .pName = program->request.spirv.entry_point};
    VkDataGraphPipelineCreateInfoARM info = {VK_STRUCTURE_TYPE_DATA_GRAPH_PIPELINE_CREATE_INFO_ARM, &module,
                                             .layout = program->layout, OPERAND_COUNT, resources};
    VkPipeline pipeline = VK_NULL_HANDLE;
    MUST(probe, vkCreateDataGraphPipelinesARM, probe->device, VK_NULL_HANDLE, VK_NULL_HANDLE, 1, &info, NULL,
         &pipeline);
    probe_own(probe, "vkDestroyPipeline", (AnyObject)pipeline);
    return pipeline;
}

static void bind_session_memory(Probe *probe, VkDataGraphPipelineSessionARM session,
                                VkDataGraphPipelineSessionBindPointARM point, uint32_t object)
{
    VkDataGraphPipelineSessionMemoryRequirementsInfoARM asked = {
        VK_STRUCTURE_TYPE_DATA_GRAPH_PIPELINE_SESSION_MEMORY_REQUIREMENTS_INFO_ARM, NULL, session, point,
        object};
    VkMemoryRequirements2 needs = {VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2};
    CALL(probe, vkGetDataGraphPipelineSessionMemoryRequirementsARM, probe->device, &asked, &needs);
    if (!needs.memoryRequirements.size)
        return;
    VkBindDataGraphPipelineSessionMemoryInfoARM binding = {
        VK_STRUCTURE_TYPE_BIND_DATA_GRAPH_PIPELINE_SESSION_MEMORY_INFO_ARM, .session = session, point, object,
        probe_allocate(probe, ON_DEVICE, needs.memoryRequirements).handle};
    MUST(probe, vkBindDataGraphPipelineSessionMemoryARM, probe->device, 1, &binding);
}

static VkDataGraphPipelineSessionARM create_session(Probe *probe, VkPipeline pipeline)
{
    VkDataGraphPipelineSessionCreateInfoARM info = {
        VK_STRUCTURE_TYPE_DATA_GRAPH_PIPELINE_SESSION_CREATE_INFO_ARM, .dataGraphPipeline = pipeline};
    VkDataGraphPipelineSessionBindPointRequirementsInfoARM asked = {
        VK_STRUCTURE_TYPE_DATA_GRAPH_PIPELINE_SESSION_BIND_POINT_REQUIREMENTS_INFO_ARM,
        .session = CREATE(probe, DataGraphPipelineSessionARM, &info)};
    uint32_t count = 0;
    MUST(probe, vkGetDataGraphPipelineSessionBindPointRequirementsARM, probe->device, &asked, &count, NULL);
    VkDataGraphPipelineSessionBindPointRequirementARM points[MOST_BIND_POINTS] = {0};
    for (size_t i = 0; i < MOST_BIND_POINTS; i++)
        points[i].sType = VK_STRUCTURE_TYPE_DATA_GRAPH_PIPELINE_SESSION_BIND_POINT_REQUIREMENT_ARM;
    count = count < MOST_BIND_POINTS ? count : MOST_BIND_POINTS;
    MUST(probe, vkGetDataGraphPipelineSessionBindPointRequirementsARM, probe->device, &asked, &count, points);
    for (uint32_t i = 0; i < count && i < MOST_BIND_POINTS; i++)
        for (uint32_t object = 0; object < points[i].numObjects && object < MOST_BOUND_OBJECTS; object++)
            bind_session_memory(probe, asked.session, points[i].bindPoint, object);
    return asked.session;
}

const char *probe_run_graph(Probe *probe, Spirv graph, MatrixProduct product, const VkFormat *formats)
{
    static const VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_TENSOR_ARM, 1,
                                                         VK_SHADER_STAGE_ALL};
    int64_t dimensions[OPERAND_COUNT][RANK];
    VkTensorDescriptionARM tensors[OPERAND_COUNT];
    for (ProductOperand i = 0; i < OPERAND_COUNT; i++) {
        memcpy(dimensions[i], (int64_t[RANK]){1, product_rows(&product, i), product_columns(&product, i)},
               sizeof dimensions[i]);
        tensors[i] = (VkTensorDescriptionARM){VK_STRUCTURE_TYPE_TENSOR_DESCRIPTION_ARM,
                                              .tiling = VK_TENSOR_TILING_LINEAR_ARM,
                                              formats[i],
                                              RANK,
                                              dimensions[i],
                                              .usage = VK_TENSOR_USAGE_DATA_GRAPH_BIT_ARM};
    }
    Program program = program_load(probe, (ProgramRequest){graph, OPERAND_COUNT, .binding = &binding});
    VkDescriptorSet set = bind_tensors(probe, &program, tensors, &product);
    product_fill(probe, &product);
    VkPipeline pipeline = build_graph(probe, &program, tensors);
    VkDataGraphPipelineSessionARM session = create_session(probe, pipeline);

    VkCommandBuffer commands = probe_begin(probe);
    CALL(probe, vkCmdBindPipeline, commands, VK_PIPELINE_BIND_POINT_DATA_GRAPH_ARM, pipeline);
    CALL(probe, vkCmdBindDescriptorSets, commands, VK_PIPELINE_BIND_POINT_DATA_GRAPH_ARM, program.layout, 0,
         1, &set, 0, NULL);
    CALL(probe, vkCmdDispatchDataGraphARM, commands, session, NULL);
    probe_submit(probe);
    return product_mistake(probe, &product);
}

#else

const char *probe_run_graph(Probe *probe, Spirv graph MAYBE_UNUSED, MatrixProduct product MAYBE_UNUSED,
                            const VkFormat *formats MAYBE_UNUSED)
{
    probe_unsupported(probe, "this build lacks VK_ARM_data_graph");
}

#endif
