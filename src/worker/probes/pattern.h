// Writing a pattern over device memory and checking it there, at the memory's own speed.
#pragma once

#include "worker/probes/program.h"

// pattern_word gives each of its words.
typedef struct {
    uint32_t seed, mask, flip, rotation;
} WordPattern;

// A range's size is a multiple of PATTERN_UNIT.
enum { PATTERN_SPANS = 2048, PATTERN_UNIT = PATTERN_SPANS * 16 };

// As in shaders/check_pattern.comp.
typedef struct {
    uint32_t checked, wrong, bits; // counts of words, and every bit that differed in any
    uint32_t first, actual;        // the first wrong word's index in the range, and its value
} SpanReport;

typedef struct {
    Program write, check;
    Buffer reports;
} PatternPrograms;

typedef struct {
    VkDeviceSize size;
    VkDescriptorSet to_write, to_check;
} PatternRange;

// To the left, by fewer than 32 bits.
static inline uint32_t rotate_word(uint32_t word, uint32_t bits)
{
    return word << bits | word >> (32 - bits) % 32;
}

static inline uint32_t pattern_word(WordPattern pattern, uint32_t index)
{
    return rotate_word(hash_word(pattern.seed + index) & pattern.mask, pattern.rotation) ^ pattern.flip;
}

PatternPrograms pattern_programs(Probe *probe);
// The largest range that one shader may see, up to `size`.
VkDeviceSize pattern_fitting_size(const Probe *probe, VkDeviceSize size);
PatternRange pattern_range(Probe *probe, const PatternPrograms *programs, VkDescriptorBufferInfo range);
void pattern_write(Probe *probe, const PatternPrograms *programs, PatternRange range, WordPattern pattern);
// Gives PATTERN_SPANS reports, which last until the next check. Fails the probe if any word went unchecked.
const SpanReport *pattern_check(Probe *probe, const PatternPrograms *programs, PatternRange range,
                                WordPattern pattern);
// The same, but fails the probe at the first wrong word.
void pattern_expect(Probe *probe, const PatternPrograms *programs, PatternRange range, WordPattern pattern);
