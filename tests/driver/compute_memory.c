/* Memory, buffers, images and transfers. All memory is the process's own, and an address is a pointer. */
#include "compute.h"

#include <sys/mman.h>

typedef struct {
    Object object;
    uint32_t memory_types;
} Image;

static uint32_t every_type(VkDevice device)
{
    return (1U << device->memory.memoryTypeCount) - 1;
}

static VKAPI_ATTR VkResult VKAPI_CALL vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info,
                                                       ALLOCATOR, VkDeviceMemory *result)
{
    Call call = {.command = __func__, .responder = device->physical};
    add_input(&call, (Input){.name = "allocationSize", .number = info->allocationSize});
    add_input(&call, (Input){.name = "memoryTypeIndex", .number = info->memoryTypeIndex});
    enter_call(&call, __func__);
    if (call.fault.kind == FAULT_ERROR)
        return (VkResult)call.fault.value;
    REQUIRE(info->allocationSize && info->memoryTypeIndex < device->memory.memoryTypeCount, "07897, 01714");
    const VkMemoryAllocateFlagsInfo *flags =
        find_chained(info->pNext, VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO);
    uint64_t largest = yyjson_get_uint(setting(device, "largestAllocation"));
    if (largest && info->allocationSize > largest)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    static VkDeviceSize on_device;
    bool is_local =
        device->memory.memoryTypes[info->memoryTypeIndex].propertyFlags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    uint64_t usable = yyjson_get_uint(setting(device, "usableBytes"));
    if (usable && is_local && on_device + info->allocationSize > usable)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    Memory *memory = MAKE(Memory, device);
    memory->size = info->allocationSize;
    memory->type = info->memoryTypeIndex;
    memory->is_addressed = flags && flags->flags & VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT;
    REQUIRE(!memory->is_addressed || is_enabled(device, "bufferDeviceAddress"), "03331");
    memory->bytes = mmap(NULL, memory->size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memory->base = on_device;
    if (is_local)
        on_device += memory->size;
    *result = HANDLE(VkDeviceMemory, memory);
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL vkFreeMemory(VkDevice device, VkDeviceMemory handle, ALLOCATOR)
{
    Memory *memory = FIND(Memory, handle);
    munmap(memory->bytes, memory->size);
    destroy_object(device, __func__, memory);
}

static VKAPI_ATTR VkResult VKAPI_CALL vkMapMemory(VkDevice device, VkDeviceMemory handle, VkDeviceSize offset,
                                                  VkDeviceSize size, VkMemoryMapFlags flags UNUSED,
                                                  void **mapped)
{
    ENTER(device);
    const Memory *memory = FIND(Memory, handle);
    REQUIRE(device->memory.memoryTypes[memory->type].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
            "00682, and nothing is flushed");
    REQUIRE(offset + size <= memory->size, "00681");
    *mapped = memory->bytes + offset;
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL vkCreateBuffer(VkDevice device, const VkBufferCreateInfo *info,
                                                     ALLOCATOR, VkBuffer *result)
{
    ENTER(device);
    const VkBufferUsageFlags2CreateInfo *wide =
        find_chained(info->pNext, VK_STRUCTURE_TYPE_BUFFER_USAGE_FLAGS_2_CREATE_INFO);
    Buffer *buffer = MAKE(Buffer, device);
    buffer->size = info->size;
    buffer->usage = wide ? wide->usage : info->usage;
    REQUIRE(buffer->size && buffer->usage, "00912, 09500");
    *result = HANDLE(VkBuffer, buffer);
    return VK_SUCCESS;
}

DESTROYER(vkDestroyBuffer, VkBuffer, Buffer)

static VKAPI_ATTR void VKAPI_CALL vkGetBufferMemoryRequirements(VkDevice device, VkBuffer handle,
                                                                VkMemoryRequirements *needs)
{
    enter(device, __func__);
    VkDeviceSize size =
        (FIND(Buffer, handle)->size + STREAM_ALIGNMENT - 1) / STREAM_ALIGNMENT * STREAM_ALIGNMENT;
    *needs = (VkMemoryRequirements){size, STREAM_ALIGNMENT, every_type(device)};
}

static VKAPI_ATTR VkResult VKAPI_CALL vkBindBufferMemory(VkDevice device, VkBuffer handle,
                                                         VkDeviceMemory memory_handle, VkDeviceSize offset)
{
    ENTER(device);
    Buffer *buffer = FIND(Buffer, handle);
    const Memory *memory = FIND(Memory, memory_handle);
    REQUIRE(!buffer->bytes && offset + buffer->size <= memory->size, "07459, and it fits");
    REQUIRE(memory->is_addressed || !(buffer->usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT), "03339");
    buffer->bytes = memory->bytes + offset;
    buffer->memory_type = memory->type;
    buffer->base = memory->base + offset;
    return VK_SUCCESS;
}

static VKAPI_ATTR VkDeviceAddress VKAPI_CALL vkGetBufferDeviceAddress(VkDevice device,
                                                                      const VkBufferDeviceAddressInfo *info)
{
    enter(device, __func__);
    const Buffer *buffer = FIND(Buffer, info->buffer);
    REQUIRE(buffer->bytes && buffer->usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
            "02601, and it is bound");
    return (uintptr_t)buffer->bytes;
}

static VKAPI_ATTR VkDeviceAddress VKAPI_CALL
vkGetBufferDeviceAddressKHR(VkDevice device, const VkBufferDeviceAddressInfo *info)
{
    REQUIRE(is_enabled(device, "VK_KHR_buffer_device_address"), __func__);
    return vkGetBufferDeviceAddress(device, info);
}

/* Sparse images fit the first type, linear ones the second, and others both. */
static VKAPI_ATTR VkResult VKAPI_CALL vkCreateImage(VkDevice device, const VkImageCreateInfo *info, ALLOCATOR,
                                                    VkImage *result)
{
    ENTER(device);
    bool is_sparse = info->flags & VK_IMAGE_CREATE_SPARSE_BINDING_BIT;
    REQUIRE(!is_sparse || is_enabled(device, "sparseBinding"), "00969");
    Image *image = MAKE(Image, device);
    image->memory_types = is_sparse ? 1 : info->tiling == VK_IMAGE_TILING_LINEAR ? 2 : 3;
    *result = HANDLE(VkImage, image);
    return VK_SUCCESS;
}

DESTROYER(vkDestroyImage, VkImage, Image)

static VKAPI_ATTR void VKAPI_CALL vkGetImageMemoryRequirements(VkDevice device, VkImage handle,
                                                               VkMemoryRequirements *needs)
{
    enter(device, __func__);
    *needs = (VkMemoryRequirements){STREAM_ALIGNMENT, STREAM_ALIGNMENT, FIND(Image, handle)->memory_types};
}

static void run_copy(const Command *command, Effect effect)
{
    memcpy(command->to, command->from, command->size);
    spoil((uint32_t *)command->to, command->size / sizeof(uint32_t), effect);
    spend(command->device, "link",
          (double)command->size * cache_factor(command->device, command->subject, command->size));
}

static VKAPI_ATTR void VKAPI_CALL vkCmdCopyBuffer(VkCommandBuffer handle, VkBuffer source, VkBuffer target,
                                                  uint32_t count, const VkBufferCopy *region)
{
    Command *command = record(recording(handle, __func__), __func__, run_copy);
    const Buffer *from = FIND(Buffer, source), *to = FIND(Buffer, target);
    REQUIRE(from->usage & VK_BUFFER_USAGE_TRANSFER_SRC_BIT && to->usage & VK_BUFFER_USAGE_TRANSFER_DST_BIT,
            "00118, 00120");
    REQUIRE(count == 1 && region->srcOffset + region->size <= from->size &&
                region->dstOffset + region->size <= to->size,
            "00115, 00116");
    command->from = from->bytes + region->srcOffset;
    command->to = to->bytes + region->dstOffset;
    command->size = region->size;
    /* The side on the host, which a card may cache. */
    command->subject = from->memory_type > to->memory_type ? command->from : command->to;
}

const DeviceCommand memory_commands[] = {
    COMMAND(vkAllocateMemory),
    COMMAND(vkFreeMemory),
    COMMAND(vkMapMemory),
    COMMAND(vkCreateBuffer),
    COMMAND(vkDestroyBuffer),
    COMMAND(vkGetBufferMemoryRequirements),
    COMMAND(vkBindBufferMemory),
    COMMAND(vkGetBufferDeviceAddress),
    COMMAND(vkGetBufferDeviceAddressKHR),
    COMMAND(vkCreateImage),
    COMMAND(vkDestroyImage),
    COMMAND(vkGetImageMemoryRequirements),
    COMMAND(vkCmdCopyBuffer),
    {0},
};
