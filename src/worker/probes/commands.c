// Recording commands, and running them.
#include "os/os.h"
#include "worker/probes/harness.h"

void probe_use_family(Probe *probe, uint32_t family)
{
    probe->family = family;
    VkCommandPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
        .queueFamilyIndex = family,
    };
    VkCommandBufferAllocateInfo commands = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = CREATE(probe, CommandPool, &pool),
        .commandBufferCount = 1,
    };
    MUST(probe, vkAllocateCommandBuffers, probe->device, &commands, &probe->commands);
    CALL(probe, vkGetDeviceQueue, probe->device, family, 0, &probe->queue);
}

VkCommandBuffer probe_begin(Probe *probe)
{
    VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    MUST(probe, vkBeginCommandBuffer, probe->commands, &info);
    return probe->commands;
}

void probe_barrier(Probe *probe)
{
    // Vulkan gives a queue that only runs data graphs no barrier command.
    if (!(probe->target->families[probe->family].queueFlags & (VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT)))
        return;
    VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT,
    };
    CALL(probe, vkCmdPipelineBarrier, probe->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL, 0, NULL);
}

double probe_submit(Probe *probe)
{
    VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                         .pCommandBuffers = &probe->commands};
    probe_barrier(probe);
    MUST(probe, vkEndCommandBuffer, probe->commands);
    MUST(probe, vkResetFences, probe->device, 1, &probe->fence);
    double start = os_seconds();
    MUST(probe, vkQueueSubmit, probe->queue, 1, &info, probe->fence);
    // The worker's deadline ends a wait that the device never answers.
    MUST(probe, vkWaitForFences, probe->device, 1, &probe->fence, true, UINT64_MAX);
    return os_seconds() - start;
}
