/* What the NV and the EXT generated commands share: layouts, and running a stream. */
#include "compute.h"

StreamLayout *make_stream_layout(VkDevice device, uint32_t stride)
{
    REQUIRE(is_enabled(device, "deviceGeneratedCommands"), "02929, 11089");
    REQUIRE(stride > 0, "02937");
    StreamLayout *layout = MAKE(StreamLayout, device);
    layout->stride = stride;
    layout->pipeline_at = layout->push_at = layout->dispatch_at = NO_TOKEN;
    return layout;
}

void add_token(StreamLayout *layout, TokenKind kind, uint32_t offset, uint32_t size)
{
    uint32_t alignment = size == sizeof(VkDeviceAddress) ? size : sizeof(uint32_t);
    REQUIRE(offset % alignment == 0 && layout->stride % alignment == 0 && offset + size <= layout->stride,
            "06888, 02937");
    REQUIRE(layout->dispatch_at == NO_TOKEN, "02934, 11100: the one action comes last");
    if (kind == TOKEN_PIPELINE)
        REQUIRE(layout->pipeline_at == NO_TOKEN && layout->push_at == NO_TOKEN,
                "09585, 11139: first and once");
    uint32_t *places[] = {&layout->pipeline_at, &layout->push_at, &layout->dispatch_at};
    *places[kind] = offset;
}

VkDeviceSize preprocess_size(VkDevice device)
{
    yyjson_val *size = setting(device, "preprocessBytes");
    return size ? yyjson_get_uint(size) : 3000;
}

/* Only the last memory type will do, which a probe that ignores memoryTypeBits would not choose. */
void plan_stream(StreamLayout *layout, uint32_t count, VkMemoryRequirements2 *needs)
{
    VkDevice device = layout->object.device;
    layout->planned_count = count;
    needs->memoryRequirements = (VkMemoryRequirements){preprocess_size(device), STREAM_ALIGNMENT,
                                                       1U << (device->memory.memoryTypeCount - 1)};
}

void check_preprocess(const Buffer *buffer, VkDeviceSize size)
{
    VkDevice device = buffer->object.device;
    REQUIRE(size >= preprocess_size(device) && size <= buffer->size, "02920, 11071");
    REQUIRE(buffer->bytes && buffer->memory_type == device->memory.memoryTypeCount - 1,
            "02971, and its memory type");
}

/* NULL for a pipeline whose metadata never reached its buffer. */
static const Pipeline *named_pipeline(const ExecutionSet *set, const char *name)
{
    if (!set) {
        uint64_t saved =
            load_integer(bytes_at(load_integer(name, sizeof(VkDeviceAddress)), METADATA_SIZE), sizeof saved);
        return saved ? FIND(Pipeline, saved) : NULL;
    }
    uint64_t index = load_integer(name, sizeof(uint32_t));
    REQUIRE(index < set->count && set->pipelines[index], "a stream names a pipeline of its set");
    return set->pipelines[index];
}

static void run_stream(const Command *command, Effect effect)
{
    const StreamLayout *layout = command->subject;
    Bindings bound = command->bound;
    for (size_t i = 0; i < command->value; i++) {
        const char *sequence = command->from + i * layout->stride;
        if (layout->pipeline_at != NO_TOKEN && (effect != SAME_PIPELINE || i == 0))
            bound.pipeline = named_pipeline(command->set, sequence + layout->pipeline_at);
        if (layout->push_at != NO_TOKEN)
            memcpy(&bound.first, sequence + layout->push_at, sizeof bound.first);
        VkDispatchIndirectCommand groups;
        memcpy(&groups, sequence + layout->dispatch_at, sizeof groups);
        if (bound.pipeline && groups.y && groups.z)
            run_shader(bound, groups.x, effect);
    }
}

void record_stream(CommandBuffer *commands, const char *name, const StreamLayout *layout,
                   const ExecutionSet *set, VkDeviceAddress stream, uint32_t count)
{
    VkDeviceSize size = (VkDeviceSize)count * layout->stride;
    REQUIRE(layout->dispatch_at != NO_TOKEN, "02935, 11100");
    REQUIRE(count && count <= layout->planned_count, "02917, 11067");
    REQUIRE(buffer_at(stream, size)->usage & VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT, "02942, 12407");
    Command *command = record(commands, name, run_stream);
    command->subject = layout;
    command->set = set;
    command->from = bytes_at(stream, size);
    command->value = count;
}
