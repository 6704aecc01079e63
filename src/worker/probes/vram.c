// vram: patterns written over nearly all free device memory read back as they were written.
#include <inttypes.h>

#include "worker/probes/pattern.h"

enum {
    LARGEST_CHUNK = 1024 * MIB,       // which every device can allocate at once
    LARGEST_SHARED_CHUNK = 256 * MIB, // each is one dispatch, and a phone's driver ends any that takes long
    SMALLEST_CHUNK = MIB,
    MOST_LEFT_FREE = 256 * MIB,
    MOST_OF_SOFTWARE = 64 * MIB,
    MOST_ERRORS_LISTED = 32,
};

// Each bit takes both values in each pair. The random ones differ at every address, so they also show a
// write that lands in the wrong place.
static const struct {
    const char *name;
    uint32_t mask, flip;
} PATTERNS[] = {
    {"random", UINT32_MAX, 0},
    {"random, inverted", UINT32_MAX, UINT32_MAX},
    {"zeros", 0, 0},
    {"ones", 0, UINT32_MAX},
    {"0x55555555", 0, 0x55555555U},
    {"0xaaaaaaaa", 0, 0xAAAAAAAAU},
};

typedef struct {
    PatternRange range;
    VkDeviceSize start; // within all that is tested
    uint32_t seed;
} Chunk;

typedef struct {
    PatternPrograms programs;
    VECTOR(Chunk) chunks;
    VkDeviceSize size;
    size_t steps_done;
    uint64_t wrong_words; // counted again for each pattern
    uint32_t wrong_bits;
    Draft *errors;
} VramTest;

// Memory that is shared with the system must leave that room to work.
static VkDeviceSize bytes_to_test(const Probe *probe, VkDeviceSize spare)
{
    if (probe->target->known_memory.is_software)
        return smaller(spare / 2, MOST_OF_SOFTWARE);
    if (probe->target->known_memory.is_shared)
        return spare / 2;
    // Without a budget what is free is a guess, and a driver may serve too large a guess from the host.
    return spare - (probe->has_budget ? smaller(spare / 4, MOST_LEFT_FREE) : spare / 4);
}

static void send_progress(Probe *probe, const char *activity, uint64_t done, uint64_t total)
{
    const uint64_t counts[] = {done, total};
    send_record(probe->session, RECORD_PROGRESS, activity,
                yyjson_mut_arr_with_uint64(probe->drafts, counts, COUNT_OF(counts)));
}

static void allocate_chunks(Probe *probe, VramTest *test)
{
    uint32_t heap = probe_heap_for(probe, ON_DEVICE);
    VkDeviceSize wanted = bytes_to_test(probe, probe->free_memory[heap]);
    VkDeviceSize largest = probe->target->known_memory.is_shared ? LARGEST_SHARED_CHUNK : LARGEST_CHUNK;
    probe->allowance[heap] = probe->free_memory[heap];
    for (;;) {
        VkDeviceSize size = pattern_fitting_size(probe, smaller(wanted - test->size, largest));
        send_progress(probe, "Taking memory, in MiB", (size < SMALLEST_CHUNK ? wanted : test->size) / MIB,
                      wanted / MIB);
        if (size < SMALLEST_CHUNK)
            return;
        Buffer buffer = probe_buffer(
            probe, (BufferRequest){ON_DEVICE, size, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, .is_optional = true});
        if (!buffer.handle) {
            // The first may be too large for the driver. After that the memory has run out, and smaller
            // pieces would take the last of it from the desktop.
            largest = test->size ? 0 : size / 2;
            continue;
        }
        Chunk chunk = {
            pattern_range(probe, &test->programs, (VkDescriptorBufferInfo){buffer.handle, 0, size}),
            test->size, probe_random(probe)};
        PUSH(probe->arena, test->chunks, chunk);
        test->size += size;
    }
}

static Draft *draft_hex(Probe *probe, uint64_t value)
{
    return draft_text(probe->drafts, arena_printf(probe->arena, "0x%08" PRIx64, value));
}

static void note_errors(Probe *probe, VramTest *test, const Chunk *chunk, WordPattern pattern,
                        SpanReport span)
{
    test->wrong_words += span.wrong;
    test->wrong_bits |= span.bits;
    if (yyjson_mut_arr_size(test->errors) >= MOST_ERRORS_LISTED)
        return;
    uint32_t expected = pattern_word(pattern, span.first);
    DraftStore *drafts = probe->drafts;
    Draft *error = draft_append(test->errors, yyjson_mut_obj(drafts));
    draft_set(drafts, error, "address", draft_hex(probe, chunk->start + span.first * sizeof(uint32_t)));
    draft_set(drafts, error, "expected", draft_hex(probe, expected));
    draft_set(drafts, error, "actual", draft_hex(probe, span.actual));
    draft_set(drafts, error, "bits", draft_hex(probe, expected ^ span.actual));
}

static void finish_step(Probe *probe, VramTest *test)
{
    send_progress(probe, "Testing memory", ++test->steps_done, 2 * COUNT_OF(PATTERNS) * test->chunks.count);
}

// All is written before any is read, so that the reads come from the memory and not from a cache.
static void try_pattern(Probe *probe, VramTest *test, uint32_t mask, uint32_t flip)
{
    FOR_EACH (chunk, test->chunks) {
        pattern_write(probe, &test->programs, chunk->range, (WordPattern){chunk->seed, mask, flip});
        finish_step(probe, test);
    }
    FOR_EACH (chunk, test->chunks) {
        WordPattern pattern = {chunk->seed, mask, flip};
        const SpanReport *reports = pattern_check(probe, &test->programs, chunk->range, pattern);
        for (size_t i = 0; i < PATTERN_SPANS; i++)
            if (reports[i].wrong)
                note_errors(probe, test, chunk, pattern, reports[i]);
        finish_step(probe, test);
    }
}

void probe_vram(Probe *probe)
{
    VramTest test = {pattern_programs(probe)};
    allocate_chunks(probe, &test);
    if (!test.size)
        probe_skip(probe, "too little memory is free to test any");
    probe_record(probe, "testedBytes", yyjson_mut_uint(probe->drafts, test.size));
    test.errors = probe_record(probe, "errors", yyjson_mut_arr(probe->drafts));
    for (size_t i = 0; i < COUNT_OF(PATTERNS); i++) {
        probe->phase = arena_printf(probe->arena, "pattern: %s", PATTERNS[i].name);
        try_pattern(probe, &test, PATTERNS[i].mask, PATTERNS[i].flip);
    }
    probe->phase = NULL;
    probe_record(probe, "wrongWords", yyjson_mut_uint(probe->drafts, test.wrong_words));
    probe_record(probe, "wrongBits", draft_hex(probe, test.wrong_bits));
    VkDeviceSize all = probe->target->memory.memoryHeaps[probe_heap_for(probe, ON_DEVICE)].size;
    if (test.wrong_words)
        probe_fail(probe,
                   "wrong words: %" PRIu64 " in %" PRIu64 " MiB, in the bits 0x%08x; the first is at %s",
                   test.wrong_words, test.size / MIB, test.wrong_bits,
                   DRAFT_STRING(yyjson_mut_arr_get_first(test.errors), "address"));
    probe_pass(probe, "%zu patterns read back intact from %" PRIu64 " of the %" PRIu64 " MiB",
               COUNT_OF(PATTERNS), test.size / MIB, all / MIB);
}
