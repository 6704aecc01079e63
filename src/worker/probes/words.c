// Inputs chosen at run time, and the comparison of results with the CPU's.
#include <string.h>

#include "worker/probes/harness.h"

uint32_t probe_random(Probe *probe)
{
    return hash_word(hash_word(++probe->random_state));
}

void poison_words(uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        words[i] = POISON;
}

Words probe_words(Probe *probe, VkBufferUsageFlags usage)
{
    Buffer buffer = probe_buffer(probe, (BufferRequest){ON_HOST, sizeof(uint32_t[2][WORD_COUNT]), usage});
    uint32_t *inputs = buffer.mapped, *outputs = inputs + WORD_COUNT;
    uint32_t *expected = ARENA_ARRAY(probe->arena, uint32_t, WORD_COUNT);
    for (size_t i = 0; i < WORD_COUNT; i++) {
        inputs[i] = probe_random(probe);
        outputs[i] = expected[i] = POISON;
    }
    return (Words){buffer, inputs, outputs, expected};
}

void probe_fail_at_word(Probe *probe, size_t index, uint32_t actual, uint32_t expected)
{
    if (actual == POISON)
        probe_fail(probe, "word %zu was never written: expected 0x%08x", index, expected);
    if (expected == POISON)
        probe_fail(probe, "word %zu is 0x%08x, but nothing should have written it", index, actual);
    probe_fail(probe, "word %zu is 0x%08x, expected 0x%08x", index, actual, expected);
}

void probe_compare(Probe *probe, const uint32_t *actual, const uint32_t *expected, size_t first)
{
    // Read only once: sick memory may give another value the second time.
    uint32_t seen[WORD_COUNT];
    memcpy(seen, actual, sizeof seen);
    if (memcmp(seen, expected, sizeof seen) == 0)
        return;
    size_t i = 0;
    while (i < WORD_COUNT - 1 && seen[i] == expected[i])
        i++;
    probe_fail_at_word(probe, first + i, seen[i], expected[i]);
}

void probe_submit_and_compare(Probe *probe, const Words *words)
{
    probe_submit(probe);
    probe_compare(probe, words->outputs, words->expected, 0);
}
