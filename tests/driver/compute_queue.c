/* Command buffers, and running them: at the wait for their fence, so that a probe that does not wait fails.
 */
#include "compute.h"

typedef struct {
    Object object;
    uint32_t family;
} CommandPool;

typedef struct {
    Object object;
    const CommandBuffer *pending;
    bool is_signalled;
} Fence;

static bool has_barriers(const CommandBuffer *commands)
{
    return commands->object.device->queues[commands->family].flags != VK_QUEUE_DATA_GRAPH_BIT_ARM;
}

CommandBuffer *recording(VkCommandBuffer handle, const char *command)
{
    CommandBuffer *commands = FIND(CommandBuffer, handle);
    enter(commands->object.device, command);
    REQUIRE(commands->is_recording, command);
    return commands;
}

Command *record(CommandBuffer *commands, const char *name, void (*run)(const Command *, Effect))
{
    REQUIRE(commands->count < MAX_COMMANDS, "the test driver's limit");
    REQUIRE(!commands->has_unfenced_writes || strcmp(name, "vkCmdUpdatePipelineIndirectBufferNV") == 0, name);
    commands->has_unfenced_writes = true;
    commands->commands[commands->count] =
        (Command){.name = name, .device = commands->object.device, .run = run, .bound = commands->bound};
    return &commands->commands[commands->count++];
}

void spoil(uint32_t *words, size_t count, Effect effect)
{
    if (effect == WRONG)
        words[count - 1] += 1;
    if (effect == STRAY)
        words[count] = 0;
}

static Effect effect_on(VkDevice device, const Command *command)
{
    static const char *const names[] = {
        [NOTHING] = "nothing",
        [WRONG] = "wrong",
        [STRAY] = "stray",
        [LOSE] = "lose",
        [SAME_PIPELINE] = "same_pipeline",
        [WRAP] = "wrap",
        [SWAP_DIMENSIONS] = "swap_dimensions",
    };
    static uint64_t seen;
    yyjson_val *sickness = setting(device, "sickness");
    yyjson_val *at = yyjson_obj_get(sickness, "at");
    if (!(yyjson_equals_str(at, command->name) || yyjson_equals_str(at, command->shader)) ||
        seen++ < yyjson_get_uint(yyjson_obj_get(sickness, "after")))
        return HEALTHY;
    for (Effect effect = NOTHING; effect <= SWAP_DIMENSIONS; effect++)
        if (yyjson_equals_str(yyjson_obj_get(sickness, "effect"), names[effect]))
            return effect;
    violation("the configuration has an unknown sickness");
}

static void run_commands(VkDevice device, const CommandBuffer *commands)
{
    for (size_t i = 0; i < commands->count && !device->is_lost; i++) {
        Effect effect = effect_on(device, &commands->commands[i]);
        if (effect == LOSE)
            lose_device(device);
        else if (effect != NOTHING)
            commands->commands[i].run(&commands->commands[i], effect);
    }
}

static VKAPI_ATTR VkResult VKAPI_CALL vkCreateCommandPool(VkDevice device,
                                                          const VkCommandPoolCreateInfo *info, ALLOCATOR,
                                                          VkCommandPool *result)
{
    ENTER(device);
    CommandPool *pool = MAKE(CommandPool, device);
    pool->family = info->queueFamilyIndex;
    *result = HANDLE(VkCommandPool, pool);
    return VK_SUCCESS;
}

DESTROYER(vkDestroyCommandPool, VkCommandPool, CommandPool)

static VKAPI_ATTR VkResult VKAPI_CALL vkAllocateCommandBuffers(VkDevice device,
                                                               const VkCommandBufferAllocateInfo *info,
                                                               VkCommandBuffer *result)
{
    ENTER(device);
    CommandPool *pool = FIND(CommandPool, info->commandPool);
    CommandBuffer *commands = MAKE(CommandBuffer, device);
    commands->object.parent = &pool->object;
    commands->object.is_pooled = true;
    commands->family = pool->family;
    *result = (VkCommandBuffer)commands;
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL vkBeginCommandBuffer(VkCommandBuffer handle,
                                                           const VkCommandBufferBeginInfo *info UNUSED)
{
    CommandBuffer *commands = FIND(CommandBuffer, handle);
    ENTER(commands->object.device);
    REQUIRE(!commands->is_recording, "00049");
    commands->is_recording = true;
    commands->count = 0;
    commands->bound = (Bindings){0};
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL vkEndCommandBuffer(VkCommandBuffer handle)
{
    CommandBuffer *commands = FIND(CommandBuffer, handle);
    ENTER(commands->object.device);
    REQUIRE(commands->is_recording, "00059");
    REQUIRE(!commands->has_unfenced_writes || !has_barriers(commands),
            "results are made visible to the host");
    commands->has_unfenced_writes = false;
    commands->is_recording = false;
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL
vkCmdPipelineBarrier(VkCommandBuffer handle, VkPipelineStageFlags before, VkPipelineStageFlags after,
                     VkDependencyFlags flags UNUSED, uint32_t count, const VkMemoryBarrier *barrier,
                     uint32_t buffer_count UNUSED, const VkBufferMemoryBarrier *buffers UNUSED,
                     uint32_t image_count UNUSED, const VkImageMemoryBarrier *images UNUSED)
{
    CommandBuffer *commands = recording(handle, __func__);
    REQUIRE(has_barriers(commands), "commandBuffer-cmdpool");
    if (count && before & after & VK_PIPELINE_STAGE_ALL_COMMANDS_BIT && after & VK_PIPELINE_STAGE_HOST_BIT &&
        barrier->srcAccessMask & VK_ACCESS_MEMORY_WRITE_BIT &&
        barrier->dstAccessMask & VK_ACCESS_MEMORY_READ_BIT)
        commands->has_unfenced_writes = false;
}

static VKAPI_ATTR void VKAPI_CALL vkGetDeviceQueue(VkDevice device, uint32_t family, uint32_t index,
                                                   VkQueue *queue)
{
    enter(device, __func__);
    REQUIRE(family < MAX_FAMILIES && device->queues[family].device && index == 0, "00384, 00385");
    *queue = &device->queues[family];
}

static VKAPI_ATTR VkResult VKAPI_CALL vkCreateFence(VkDevice device, const VkFenceCreateInfo *info UNUSED,
                                                    ALLOCATOR, VkFence *result)
{
    ENTER(device);
    *result = HANDLE(VkFence, MAKE(Fence, device));
    return VK_SUCCESS;
}

DESTROYER(vkDestroyFence, VkFence, Fence)

static VKAPI_ATTR VkResult VKAPI_CALL vkResetFences(VkDevice device, uint32_t count UNUSED,
                                                    const VkFence *handle)
{
    ENTER(device);
    Fence *fence = FIND(Fence, *handle);
    REQUIRE(!fence->pending, "01123");
    fence->is_signalled = false;
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL vkQueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *info,
                                                    VkFence handle)
{
    ENTER(queue->device);
    Fence *fence = FIND(Fence, handle);
    REQUIRE(count == 1 && info->commandBufferCount == 1, "the test driver's limit");
    REQUIRE(!fence->pending && !fence->is_signalled, "00063, 00064");
    fence->pending = FIND(CommandBuffer, info->pCommandBuffers[0]);
    REQUIRE(!fence->pending->is_recording && fence->pending->family == queue->family, "00070, 00074");
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL vkWaitForFences(VkDevice device, uint32_t count UNUSED,
                                                      const VkFence *handle, VkBool32 all UNUSED,
                                                      uint64_t timeout UNUSED)
{
    ENTER(device);
    Fence *fence = FIND(Fence, *handle);
    REQUIRE(fence->pending, "a wait has something to wait for");
    run_commands(device, fence->pending);
    fence->pending = NULL;
    fence->is_signalled = true;
    return device->is_lost ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL vkDeviceWaitIdle(VkDevice device)
{
    ENTER(device);
    return device->is_lost ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
}

const DeviceCommand queue_commands[] = {
    COMMAND(vkCreateCommandPool),
    COMMAND(vkDestroyCommandPool),
    COMMAND(vkAllocateCommandBuffers),
    COMMAND(vkBeginCommandBuffer),
    COMMAND(vkEndCommandBuffer),
    COMMAND(vkCmdPipelineBarrier),
    COMMAND(vkGetDeviceQueue),
    COMMAND(vkCreateFence),
    COMMAND(vkDestroyFence),
    COMMAND(vkResetFences),
    COMMAND(vkQueueSubmit),
    COMMAND(vkWaitForFences),
    COMMAND(vkDeviceWaitIdle),
    {0},
};
