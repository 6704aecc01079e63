// memory: data survives a round trip through device-local memory, and how fast each leg of it is.
#include <inttypes.h>

#include "worker/probes/harness.h"

// Three buffers of the largest size stay within PROBE_MEMORY_LIMIT, and two outgrow most GPUs' caches.
enum { LARGEST = 64 * MIB, SMALLEST = MIB, SHARE_OF_SPARE = 8 };
enum { SAMPLE_COUNT = 5, MAX_REPEATS = 256 };
// Long enough for the cost of submitting and waking to vanish in it.
static const double sample_seconds = 0.005;

typedef struct {
    const char *name, *key;
    const Buffer *from, *to;
} Leg;

static VkDeviceSize choose_size(Probe *probe)
{
    VkDeviceSize on_device = probe_spare_memory(probe, ON_DEVICE),
                 on_host = probe_spare_memory(probe, ON_HOST);
    VkDeviceSize spare = on_device < on_host ? on_device : on_host, size = LARGEST;
    while (size > spare / SHARE_OF_SPARE)
        size /= 2;
    if (size < SMALLEST)
        probe_unsupported(probe, "needs %d MiB of free memory, and the budget leaves %" PRIu64 " bytes",
                          SHARE_OF_SPARE * SMALLEST / MIB, spare);
    return size;
}

static double copy(Probe *probe, const Leg *leg, unsigned repeats)
{
    VkBufferCopy whole = {.size = leg->from->size};
    VkCommandBuffer commands = probe_begin(probe);
    for (unsigned i = 0; i < repeats; i++) {
        if (i)
            probe_barrier(probe);
        CALL(probe, vkCmdCopyBuffer, commands, leg->from->handle, leg->to->handle, 1, &whole);
    }
    return probe_submit(probe);
}

// The best of several samples: other work, and a link or clock still waking up, only ever slow one down.
static uint64_t bytes_per_second(Probe *probe, const Leg *leg)
{
    double best = copy(probe, leg, 1);
    for (unsigned sample = 0; sample < SAMPLE_COUNT; sample++) {
        unsigned repeats =
            best * MAX_REPEATS > sample_seconds ? 1 + (unsigned)(sample_seconds / best) : MAX_REPEATS;
        double each = copy(probe, leg, repeats) / repeats;
        best = each < best ? each : best;
    }
    return (uint64_t)((double)leg->from->size / best);
}

static void write_pattern(uint32_t *words, size_t first, uint32_t seed)
{
    for (uint32_t i = 0; i < WORD_COUNT; i++)
        words[i] = hash_word(seed + (uint32_t)first + i);
}

static void poison(Probe *probe, const Buffer *buffer)
{
    VkCommandBuffer commands = probe_begin(probe);
    CALL(probe, vkCmdFillBuffer, commands, buffer->handle, 0, buffer->size, POISON);
    probe_submit(probe);
}

// The host poisons its own buffer: a driver that ignores every command would leave the pattern in it.
static void poison_mapped(const Buffer *buffer)
{
    uint32_t *words = buffer->mapped;
    for (size_t i = 0; i < buffer->size / sizeof *words; i++)
        words[i] = POISON;
}

static void round_trip(Probe *probe, const Leg legs[3], uint64_t speeds[3])
{
    uint32_t *words = legs[0].from->mapped, seed = probe_random(probe), expected[WORD_COUNT];
    size_t count = legs[0].from->size / sizeof *words;
    for (size_t first = 0; first < count; first += WORD_COUNT)
        write_pattern(words + first, first, seed);
    for (size_t i = 0; i < 3; i++) {
        probe->phase = legs[i].name;
        if (legs[i].to->mapped)
            poison_mapped(legs[i].to);
        else
            poison(probe, legs[i].to);
        speeds[i] = bytes_per_second(probe, &legs[i]);
    }
    probe->phase = "after the round trip";
    for (size_t first = 0; first < count; first += WORD_COUNT) {
        write_pattern(expected, first, seed);
        probe_compare(probe, words + first, expected, first);
    }
    probe->phase = NULL;
}

void probe_memory(Probe *probe)
{
    VkPhysicalDeviceFeatures offered = {0};
    ASK(probe, vkGetPhysicalDeviceFeatures, &offered);
    probe->core_features.sparseBinding = offered.sparseBinding; // for the memory types of sparse images
    probe_open_device(probe);

    VkDeviceSize size = choose_size(probe);
    VkBufferUsageFlags usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    Buffer host = probe_buffer(probe, (BufferRequest){ON_HOST, size, usage});
    Buffer first = probe_buffer(probe, (BufferRequest){ON_DEVICE, size, usage});
    Buffer second = probe_buffer(probe, (BufferRequest){ON_DEVICE, size, usage});
    const Leg legs[] = {
        {"upload", "uploadBytesPerSecond", &host, &first},
        {"copy on the device", "deviceBytesPerSecond", &first, &second},
        {"download", "downloadBytesPerSecond", &second, &host},
    };
    uint64_t speeds[COUNT_OF(legs)];
    round_trip(probe, legs, speeds);

    // Only now: the speed of copies that lost the data means nothing.
    for (size_t i = 0; i < COUNT_OF(legs); i++)
        probe_record(probe, legs[i].key, yyjson_mut_uint(probe->drafts, speeds[i]));
    probe_record(probe, "bufferBytes", yyjson_mut_uint(probe->drafts, size));
    probe_record_memory_types(probe);
    probe_pass(probe, "%" PRIu64 " MiB came back intact; upload %.1f, download %.1f, on the device %.1f GB/s",
               size / MIB, (double)speeds[0] / 1e9, (double)speeds[2] / 1e9, (double)speeds[1] / 1e9);
}
