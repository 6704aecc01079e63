/* Tensors and data graphs. Every graph is taken to be ABS(ADD(MATMUL(a, b), c)) on its four tensors. */
#include "compute.h"

#include <stdio.h>

enum { SESSION_OBJECTS = 2, SESSION_BYTES = 1024 };

typedef struct {
    Object object;
    Range range;
} Tensor, TensorView;

typedef struct {
    Object object;
    const Pipeline *pipeline;
    bool is_bound[SESSION_OBJECTS];
} GraphSession;

static Element element_in(const VkTensorDescriptionARM *tensor)
{
    REQUIRE(tensor->dimensionCount == 3 && tensor->tiling == VK_TENSOR_TILING_LINEAR_ARM,
            "the test driver's limit");
    REQUIRE(tensor->usage & VK_TENSOR_USAGE_DATA_GRAPH_BIT_ARM, "09930");
    return (Element){tensor->format == VK_FORMAT_R8_SINT ? 8 : 32,
                     tensor->format == VK_FORMAT_R32_SFLOAT ? 23 : 0, true};
}

static VKAPI_ATTR VkResult VKAPI_CALL vkCreateTensorARM(VkDevice device, const VkTensorCreateInfoARM *info,
                                                        ALLOCATOR, VkTensorARM *result)
{
    ENTER(device);
    REQUIRE(is_enabled(device, "tensors"), "09832");
    const int64_t *sides = info->pDescription->pDimensions;
    Tensor *tensor = MAKE(Tensor, device);
    tensor->range.size =
        (VkDeviceSize)(sides[0] * sides[1] * sides[2]) * element_in(info->pDescription).bits / 8;
    *result = HANDLE(VkTensorARM, tensor);
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL vkGetTensorMemoryRequirementsARM(
    VkDevice device, const VkTensorMemoryRequirementsInfoARM *info, VkMemoryRequirements2 *needs)
{
    enter(device, __func__);
    needs->memoryRequirements = (VkMemoryRequirements){FIND(Tensor, info->tensor)->range.size, 4, 3};
}

static VKAPI_ATTR VkResult VKAPI_CALL vkBindTensorMemoryARM(VkDevice device, uint32_t count UNUSED,
                                                            const VkBindTensorMemoryInfoARM *info)
{
    ENTER(device);
    FIND(Tensor, info->tensor)->range.bytes = FIND(Memory, info->memory)->bytes + info->memoryOffset;
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL vkCreateTensorViewARM(VkDevice device,
                                                            const VkTensorViewCreateInfoARM *info, ALLOCATOR,
                                                            VkTensorViewARM *result)
{
    ENTER(device);
    Tensor *tensor = FIND(Tensor, info->tensor);
    REQUIRE(tensor->range.bytes, "09749");
    TensorView *view = MAKE(TensorView, device);
    view->object.parent = &tensor->object;
    view->range = tensor->range;
    *result = HANDLE(VkTensorViewARM, view);
    return VK_SUCCESS;
}

Range tensor_in(const VkWriteDescriptorSet *write)
{
    const VkWriteDescriptorSetTensorARM *views =
        find_chained(write->pNext, VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_TENSOR_ARM);
    REQUIRE(views && views->tensorViewCount == write->descriptorCount, "09945");
    return FIND(TensorView, *views->pTensorViews)->range;
}

static VKAPI_ATTR VkResult VKAPI_CALL vkCreateDataGraphPipelinesARM(
    VkDevice device, VkDeferredOperationKHR deferred UNUSED, VkPipelineCache cache UNUSED,
    uint32_t count UNUSED, const VkDataGraphPipelineCreateInfoARM *info, ALLOCATOR, VkPipeline *result)
{
    ENTER(device);
    REQUIRE(is_enabled(device, "dataGraph") && is_enabled(device, "dataGraphShaderModule"), "09760");
    const VkDataGraphPipelineShaderModuleCreateInfoARM *module =
        find_chained(info->pNext, VK_STRUCTURE_TYPE_DATA_GRAPH_PIPELINE_SHADER_MODULE_CREATE_INFO_ARM);
    REQUIRE(module && info->resourceInfoCount == MAX_BINDINGS, "the test driver's limit");
    Pipeline *pipeline = MAKE(Pipeline, device);
    snprintf(pipeline->shader, sizeof pipeline->shader, "%s", module->pName);
    Product *product = &pipeline->product;
    for (int i = 0; i < MAX_BINDINGS; i++) {
        const VkTensorDescriptionARM *tensor =
            find_chained(info->pResourceInfos[i].pNext, VK_STRUCTURE_TYPE_TENSOR_DESCRIPTION_ARM);
        REQUIRE(tensor, "each resource is described");
        product->types[i] = element_in(tensor);
        *(i == 1 ? &product->k : &product->m) = (uint32_t)tensor->pDimensions[1];
        product->n = (uint32_t)tensor->pDimensions[2];
    }
    product->is_absolute = true;
    *result = HANDLE(VkPipeline, pipeline);
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL
vkCreateDataGraphPipelineSessionARM(VkDevice device, const VkDataGraphPipelineSessionCreateInfoARM *info,
                                    ALLOCATOR, VkDataGraphPipelineSessionARM *result)
{
    ENTER(device);
    GraphSession *session = MAKE(GraphSession, device);
    session->pipeline = FIND(Pipeline, info->dataGraphPipeline);
    *result = HANDLE(VkDataGraphPipelineSessionARM, session);
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL vkGetDataGraphPipelineSessionBindPointRequirementsARM(
    VkDevice device, const VkDataGraphPipelineSessionBindPointRequirementsInfoARM *info UNUSED,
    uint32_t *count, VkDataGraphPipelineSessionBindPointRequirementARM *points)
{
    ENTER(device);
    *count = 1;
    if (points)
        points->numObjects = SESSION_OBJECTS;
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL vkGetDataGraphPipelineSessionMemoryRequirementsARM(
    VkDevice device, const VkDataGraphPipelineSessionMemoryRequirementsInfoARM *info UNUSED,
    VkMemoryRequirements2 *needs)
{
    enter(device, __func__);
    needs->memoryRequirements = (VkMemoryRequirements){SESSION_BYTES, 4, 1};
}

static VKAPI_ATTR VkResult VKAPI_CALL vkBindDataGraphPipelineSessionMemoryARM(
    VkDevice device, uint32_t count UNUSED, const VkBindDataGraphPipelineSessionMemoryInfoARM *info)
{
    ENTER(device);
    REQUIRE(info->objectIndex < SESSION_OBJECTS && FIND(Memory, info->memory)->size >= SESSION_BYTES,
            "09805, 09790");
    FIND(GraphSession, info->session)->is_bound[info->objectIndex] = true;
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL
vkCmdDispatchDataGraphARM(VkCommandBuffer handle, VkDataGraphPipelineSessionARM session_handle,
                          const VkDataGraphPipelineDispatchInfoARM *info UNUSED)
{
    const GraphSession *session = FIND(GraphSession, session_handle);
    Command *command = record(recording(handle, __func__), __func__, run_product);
    REQUIRE(!memchr(session->is_bound, false, SESSION_OBJECTS), "09796");
    REQUIRE(command->bound.pipeline == session->pipeline, "09951");
    command->shader = session->pipeline->shader;
}

DESTROYER(vkDestroyTensorARM, VkTensorARM, Tensor)
DESTROYER(vkDestroyTensorViewARM, VkTensorViewARM, TensorView)
DESTROYER(vkDestroyDataGraphPipelineSessionARM, VkDataGraphPipelineSessionARM, GraphSession)

const DeviceCommand graph_commands[] = {
    COMMAND(vkCreateTensorARM),
    COMMAND(vkDestroyTensorARM),
    COMMAND(vkGetTensorMemoryRequirementsARM),
    COMMAND(vkBindTensorMemoryARM),
    COMMAND(vkCreateTensorViewARM),
    COMMAND(vkDestroyTensorViewARM),
    COMMAND(vkCreateDataGraphPipelinesARM),
    COMMAND(vkCreateDataGraphPipelineSessionARM),
    COMMAND(vkDestroyDataGraphPipelineSessionARM),
    COMMAND(vkGetDataGraphPipelineSessionBindPointRequirementsARM),
    COMMAND(vkGetDataGraphPipelineSessionMemoryRequirementsARM),
    COMMAND(vkBindDataGraphPipelineSessionMemoryARM),
    COMMAND(vkCmdDispatchDataGraphARM),
    {0},
};
