// memory: data survives copies within device-local memory and a round trip to it, and how fast each is.
#include "worker/probes/pattern.h"
#include "worker/probes/timing.h"

DECLARE_SPIRV(copy_words);
enum { BYTES_FOR_GROUP = 128 * 8 * 16 }; // as in that shader

enum {
    // A GPU's caches hold up to 128 MiB, and up to about a 128th of its memory. Each buffer of a copy on the
    // device is four times that, and what crosses the link before any of it crosses again is twice.
    HEAP_OVER_COPY = 32,
    LARGEST_COPY = 512 * MIB,
    SMALLEST_COPY = 64 * MIB,
    // Each transfer is one slice of that, so that a nearly full card has room for it.
    LARGEST_SLICE = 32 * MIB,
    SMALLEST_SLICE = 4 * PATTERN_UNIT,
    // In one submission. Both are even, so that the data ends where it began.
    FEWEST_COPIES = 2,
    MOST_COPIES = 8,
};

// In seconds. A screen stands still meanwhile, and a watchdog may reset a GPU that takes several times this.
static const double LONGEST_SUBMISSION = 0.1;

typedef struct {
    Buffer host, device;
    VkDeviceSize slice;
    bool copy_outgrows_caches, transfers_outgrow_caches;
    PatternPrograms patterns;
    Stopwatch watch;
} MemoryTest;

static VkDeviceSize size_past_caches(const Probe *probe, uint32_t heap)
{
    VkDeviceSize size = probe->target->memory.memoryHeaps[heap].size / HEAP_OVER_COPY;
    if (size < SMALLEST_COPY || probe->target->known_memory.is_software)
        return SMALLEST_COPY;
    return smaller(size, LARGEST_COPY) / PATTERN_UNIT * PATTERN_UNIT;
}

// With too little room the buffers are smaller. The data is still checked, but a speed would be a cache's.
static void allocate_buffers(Probe *probe, MemoryTest *test)
{
    const VkBufferUsageFlags copied = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    uint32_t heap = probe_heap_for(probe, ON_DEVICE);
    const VkDeviceSize *on_device = &probe->allowance[heap];
    const VkDeviceSize *on_host = &probe->allowance[probe_heap_for(probe, ON_HOST)];
    VkDeviceSize wanted = size_past_caches(probe, heap), crossing = wanted / 2;
    VkDeviceSize room = smaller(*on_device, *on_host / 3) / 8 * 7; // allocations are rounded up
    test->slice = smaller(smaller(room, crossing / 4), LARGEST_SLICE) / SMALLEST_SLICE * SMALLEST_SLICE;
    test->slice = OR_ELSE(test->slice, SMALLEST_SLICE);

    VkDeviceSize slice_count = (crossing + test->slice - 1) / test->slice;
    test->transfers_outgrow_caches = slice_count <= MAX_LAPS && (slice_count + 2) * test->slice <= *on_host;
    slice_count = test->transfers_outgrow_caches ? slice_count : 2;
    test->host = probe_buffer(probe, (BufferRequest){ON_HOST, slice_count * test->slice, copied});

    // A shader may see as little as 128 MiB of a buffer. That outgrows a phone's caches, but not a large
    // card's.
    VkDeviceSize copy = pattern_fitting_size(probe, wanted);
    test->copy_outgrows_caches =
        (copy == wanted || probe->target->known_memory.is_shared) && 2 * copy + LARGEST_SLICE <= *on_device;
    test->device =
        probe_buffer(probe, (BufferRequest){ON_DEVICE, test->copy_outgrows_caches ? 2 * copy : test->slice,
                                            copied | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT});
}

// Copies back and forth between the halves of a buffer.
typedef struct {
    Stopwatch *watch;
    uint32_t group_count;
    Program program;
    VkDescriptorSet from[2];
    WordPattern pattern; // what the first half holds
} HalfCopies;

static void copy_halves(Probe *probe, HalfCopies *copies, uint32_t count, uint32_t group_count)
{
    stopwatch_begin(probe, copies->watch);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t flip = probe_random(probe);
        program_dispatch(probe, &copies->program, copies->from[i % 2], &flip, group_count);
        stopwatch_lap(probe, copies->watch);
        copies->pattern.flip = rotate_word(copies->pattern.flip, 1) ^ flip;
        copies->pattern.rotation = (copies->pattern.rotation + 1) % 32;
    }
    stopwatch_submit(probe, copies->watch);
}

static void copy_part(Probe *probe, void *work, double share)
{
    HalfCopies *copies = work;
    copy_halves(probe, copies, MAX_LAPS, 1 + (uint32_t)(share * (copies->group_count - 1)));
}

static Timing time_device_copy(Probe *probe, MemoryTest *test)
{
    probe->phase = "copy on the device";
    VkBuffer buffer = test->device.handle;
    VkDeviceSize size = test->device.size / 2;
    const VkDescriptorBufferInfo halves[] = {{buffer, 0, size}, {buffer, size, size}, {buffer, 0, size}};
    HalfCopies copies = {&test->watch, (uint32_t)(size / BYTES_FOR_GROUP),
                         program_build(probe, (ProgramRequest){SPIRV(copy_words), 2, sizeof(uint32_t)}),
                         .pattern = {probe_random(probe), UINT32_MAX}};
    for (size_t i = 0; i < COUNT_OF(copies.from); i++)
        copies.from[i] = program_bind(probe, &copies.program, halves + i);
    PatternRange first_half = pattern_range(probe, &test->patterns, halves[0]);
    pattern_write(probe, &test->patterns, first_half, copies.pattern);
    copy_halves(probe, &copies, FEWEST_COPIES, copies.group_count);
    uint32_t count = test->watch.quickest * MOST_COPIES < LONGEST_SUBMISSION ? MOST_COPIES : FEWEST_COPIES;
    Timing timing = {0};
    do
        copy_halves(probe, &copies, count, copies.group_count);
    while (timing_add_round(&timing, test->watch.laps, count));
    pattern_expect(probe, &test->patterns, first_half, copies.pattern);
    timing.is_disturbed =
        timing.is_disturbed || probe_meets_other_work(probe, &test->watch, copy_part, &copies);
    return timing;
}

static double transfer(Probe *probe, MemoryTest *test, const Buffer *from, const Buffer *to,
                       VkBufferCopy region)
{
    stopwatch_begin(probe, &test->watch);
    CALL(probe, vkCmdCopyBuffer, probe->commands, from->handle, to->handle, 1, &region);
    stopwatch_lap(probe, &test->watch);
    stopwatch_submit(probe, &test->watch);
    return test->watch.laps[0];
}

// The host looks only at the start of the slice: an upload of what is in the CPU's caches can run at half
// speed.
static double download(Probe *probe, MemoryTest *test, VkDeviceSize offset, WordPattern pattern)
{
    uint32_t *words = (uint32_t *)test->host.mapped + offset / sizeof *words, expected[WORD_COUNT];
    poison_words(words, WORD_COUNT);
    double seconds =
        transfer(probe, test, &test->device, &test->host, (VkBufferCopy){0, offset, test->slice});
    for (uint32_t i = 0; i < WORD_COUNT; i++)
        expected[i] = pattern_word(pattern, i);
    probe_compare(probe, words, expected, 0);
    return seconds;
}

// Every slice goes down to the host with a pattern of its own. Then each comes back, and is checked whole.
static void time_transfers(Probe *probe, MemoryTest *test, Timing *up, Timing *down)
{
    PatternRange range =
        pattern_range(probe, &test->patterns, (VkDescriptorBufferInfo){test->device.handle, 0, test->slice});
    uint32_t count = (uint32_t)(test->host.size / test->slice);
    for (bool wants_more = true; wants_more;) {
        WordPattern patterns[MAX_LAPS];
        double laps[MAX_LAPS];
        probe->phase = "download";
        for (uint32_t i = 0; i < count; i++) {
            patterns[i] = (WordPattern){probe_random(probe), UINT32_MAX};
            pattern_write(probe, &test->patterns, range, patterns[i]);
            laps[i] = download(probe, test, i * test->slice, patterns[i]);
        }
        wants_more = timing_add_round(down, laps, count);
        probe->phase = "after the round trip";
        for (uint32_t i = 0; i < count; i++) {
            laps[i] = transfer(probe, test, &test->host, &test->device,
                               (VkBufferCopy){i * test->slice, 0, test->slice});
            pattern_expect(probe, &test->patterns, range, patterns[i]);
        }
        wants_more |= timing_add_round(up, laps, count);
    }
}

void prepare_memory(Probe *probe)
{
    probe_want_feature(probe, "VkPhysicalDeviceFeatures", "sparseBinding"); // for sparse images' memory types
    probe_need_compute_queue(probe);
}

void probe_memory(Probe *probe)
{
    probe_allow_memory(probe, (VkDeviceSize)3 * LARGEST_COPY);
    MemoryTest test = {.patterns = pattern_programs(probe)};
    test.watch = stopwatch_new(probe);
    allocate_buffers(probe, &test);
    Timing on_device = time_device_copy(probe, &test), up = {0}, down = {0};
    time_transfers(probe, &test, &up, &down);
    probe_record_memory_types(probe);

    // Only now: the speed of copies that lost the data means nothing.
    probe_record_method(probe, "past-caches", up.is_disturbed || down.is_disturbed || on_device.is_disturbed);
    const char *speeds[3] = {0};
    if (test.transfers_outgrow_caches) {
        speeds[0] = probe_record_speed(probe, SPEED_UPLOAD, (double)test.slice, &up);
        speeds[1] = probe_record_speed(probe, SPEED_DOWNLOAD, (double)test.slice, &down);
    }
    if (test.copy_outgrows_caches)
        speeds[2] = probe_record_speed(probe, SPEED_DEVICE_COPY, (double)test.device.size / 2, &on_device);
    probe_record(probe, "bufferBytes", yyjson_mut_uint(probe->drafts, test.slice));
    probe_record(probe, "deviceBufferBytes", yyjson_mut_uint(probe->drafts, test.device.size / 2));
    probe_pass_with_speeds(probe,
                           test.copy_outgrows_caches && test.transfers_outgrow_caches
                               ? "copies came back intact"
                               : "copies came back intact, with too little room to time them all",
                           speeds, COUNT_OF(speeds));
}
