/* The device's clock. It moves only by the time that work should take, so that speeds come out exact. */
#include "compute.h"

#include <unistd.h>

enum { MAX_QUERIES = 64, MAX_TOUCHED = 256 };
static const double OWN_TURN = 0.001, OTHER_TURN = 0.0025;

typedef struct {
    Object object;
    uint32_t count;
    bool is_reset[MAX_QUERIES];
    uint64_t nanoseconds[MAX_QUERIES];
} QueryPool;

static double now = 4.2;   /* soon past what 32 bits hold in nanoseconds */
static size_t long_rounds; /* submissions of eight laps that have been read */

void spend(VkDevice device, const char *speed, double amount)
{
    static double in_turn;
    double rate = yyjson_get_num(yyjson_obj_get(setting(device, "speeds"), speed));
    double share = yyjson_get_num(yyjson_arr_get(setting(device, "roundShares"), long_rounds));
    double seconds = rate ? amount / rate / (share ? share : 1) : 0;
    if (yyjson_is_true(setting(device, "otherWork"))) {
        int turns = (int)((in_turn + seconds) / OWN_TURN);
        in_turn += seconds - turns * OWN_TURN;
        seconds += turns * OTHER_TURN;
    }
    now += seconds;
    if (seconds)
        usleep((useconds_t)(seconds * 1e6) + 1);
}

double cache_factor(VkDevice device, const char *bytes, uint64_t size)
{
    static const char *touched[MAX_TOUCHED];
    static size_t count;
    uint64_t room = yyjson_get_uint(setting(device, "cacheBytes"));
    bool is_cached = false;
    for (size_t age = 1; age <= count && age <= MAX_TOUCHED && age * size <= room; age++)
        is_cached |= touched[(count - age) % MAX_TOUCHED] == bytes;
    touched[count++ % MAX_TOUCHED] = bytes;
    return is_cached ? 0.1 : 1;
}

static VKAPI_ATTR VkResult VKAPI_CALL vkCreateQueryPool(VkDevice device, const VkQueryPoolCreateInfo *info,
                                                        ALLOCATOR, VkQueryPool *result)
{
    ENTER(device);
    REQUIRE(info->queryCount <= MAX_QUERIES, "the test driver's limit");
    QueryPool *pool = MAKE(QueryPool, device);
    pool->count = info->queryCount;
    *result = HANDLE(VkQueryPool, pool);
    return VK_SUCCESS;
}

DESTROYER(vkDestroyQueryPool, VkQueryPool, QueryPool)

static VKAPI_ATTR void VKAPI_CALL vkCmdResetQueryPool(VkCommandBuffer handle, VkQueryPool queries,
                                                      uint32_t first, uint32_t count)
{
    recording(handle, __func__);
    QueryPool *pool = FIND(QueryPool, queries);
    REQUIRE(first + count <= pool->count, "09437");
    memset(pool->is_reset + first, true, count);
}

static void run_timestamp(const Command *command, Effect effect UNUSED)
{
    yyjson_val *rate = setting(command->device, "clockRate");
    uint64_t nanoseconds = (uint64_t)(now * 1e9 * (rate ? yyjson_get_num(rate) : 1));
    /* As support/probes.py describes the device: 32 valid bits, of a nanosecond each. */
    ((QueryPool *)command->subject)->nanoseconds[command->value] = nanoseconds & UINT32_MAX;
}

static VKAPI_ATTR void VKAPI_CALL vkCmdWriteTimestamp(VkCommandBuffer handle,
                                                      VkPipelineStageFlagBits stage UNUSED,
                                                      VkQueryPool queries, uint32_t query)
{
    QueryPool *pool = FIND(QueryPool, queries);
    REQUIRE(query < pool->count && pool->is_reset[query], "04904, 00830");
    pool->is_reset[query] = false;
    CommandBuffer *commands = recording(handle, __func__);
    Command *command = record(commands, __func__, run_timestamp);
    commands->has_unfenced_writes = false;
    command->subject = pool;
    command->value = query;
}

static VKAPI_ATTR VkResult VKAPI_CALL vkGetQueryPoolResults(VkDevice device, VkQueryPool queries,
                                                            uint32_t first, uint32_t count, size_t size,
                                                            void *results, VkDeviceSize stride,
                                                            VkQueryResultFlags flags)
{
    ENTER(device);
    const QueryPool *pool = FIND(QueryPool, queries);
    REQUIRE(flags & VK_QUERY_RESULT_64_BIT && stride == sizeof(uint64_t) && count * stride <= size, "00817");
    REQUIRE(!memchr(pool->is_reset + first, true, count),
            "a wait for a query that was never written never ends");
    long_rounds += count == 8 + 1;
    memcpy(results, pool->nanoseconds + first, count * stride);
    return VK_SUCCESS;
}

const DeviceCommand clock_commands[] = {
    COMMAND(vkCreateQueryPool),   COMMAND(vkDestroyQueryPool),    COMMAND(vkCmdResetQueryPool),
    COMMAND(vkCmdWriteTimestamp), COMMAND(vkGetQueryPoolResults), {0},
};
