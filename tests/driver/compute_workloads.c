/* The shaders of src/worker/probes/shaders, in C. Long chains are summed without being run. */
#include "compute.h"

enum { GROUP_SIZE = 64, WORD_COUNT = 8192 };

static uint32_t hash(uint32_t counter)
{
    counter *= 0x9E3779B1U;
    return counter ^ counter >> 16;
}

static uint32_t *words_at(Bindings bound, int binding, uint64_t count)
{
    Range range = bound.descriptors->ranges[binding];
    REQUIRE(count * sizeof(uint32_t) <= range.size, "in bounds");
    return (uint32_t *)range.bytes;
}

void run_shader(Bindings bound, uint32_t group_count, Effect effect)
{
    REQUIRE(bound.pipeline && bound.descriptors, "08606, 08600");
    uint32_t count = group_count * GROUP_SIZE;
    REQUIRE(bound.first + count <= WORD_COUNT, "in bounds");
    uint32_t *inputs = words_at(bound, 0, (uint64_t)2 * WORD_COUNT), *outputs = inputs + WORD_COUNT;
    for (uint32_t i = bound.first; i < bound.first + count; i++)
        outputs[i] = (inputs[i] ^ (inputs[i] >> 15)) * bound.pipeline->constants[0] + i;
    spoil(outputs + bound.first, count, effect);
}

static void scramble(const Command *command, Effect effect)
{
    run_shader(command->bound, command->value, effect);
}

/* A sick device leaves out the last workgroup's last round. */
static void write_sums(const Command *command, uint32_t base, uint32_t per_group, uint32_t per_round,
                       Effect effect)
{
    uint32_t rounds = command->bound.pushed[1], first = command->bound.pushed[2];
    uint32_t *sums = words_at(command->bound, 0, first + command->value) + first;
    for (uint32_t group = 0; group < command->value; group++)
        sums[group] = base + group * per_group + rounds * per_round;
    sums[command->value - 1] -= effect == WRONG ? per_round : 0;
}

static void fma_chains(const Command *command, Effect effect)
{
    const uint32_t *pushed = command->bound.pushed;
    uint32_t base = 0, per_round = 0;
    for (uint32_t chain = 0; chain < 128 * 16; chain++) {
        uint32_t word = hash(pushed[0] + chain / 16);
        base += word >> chain % 16 & 0xFFFF;
        per_round += 8 * (1 + (word >> 29));
    }
    write_sums(command, base, 128 * 16, per_round, effect);
    spend(command->device, "fp32", 2.0 * 16 * 128 * 16 * command->value * pushed[1]);
}

static void matrix_chains(const Command *command, Effect effect)
{
    const uint32_t *sizes = command->bound.pipeline->constants, m = sizes[1], n = sizes[2], k = sizes[3];
    uint32_t seed = command->bound.pushed[0], per_round = 0;
    for (uint32_t at = 0; at < 2 * m * k; at++)
        for (uint32_t column = 0; column < 4 * n; column++)
            per_round += (hash(seed + at) >> 30) *
                         (hash(seed + 2 * m * k + column / n * k * n + at % k * n + column % n) >> 30);
    write_sums(command, 0, m * n, per_round, effect);
    spend(command->device, "fp16", 2.0 * 8 * m * n * k * command->value * command->bound.pushed[1]);
}

static uint32_t rotated(uint32_t word, uint32_t bits)
{
    return (uint32_t)(((uint64_t)word << 32 | word) << bits >> 32);
}

/* Of write_pattern and check_pattern, which are pushed a seed, a mask, a flip, a rotation and a span. */
static uint32_t pattern_word(const uint32_t *pushed, uint32_t index)
{
    return rotated(hash(pushed[0] + index) & pushed[1], pushed[3]) ^ pushed[2];
}

/* A sick device inverts the same bit in every copy. */
static void copy_words(const Command *command, Effect effect)
{
    size_t count = (size_t)command->value * 128 * 8 * 4;
    const uint32_t *from = words_at(command->bound, 0, count), flip = command->bound.pushed[0];
    uint32_t *to = words_at(command->bound, 1, count);
    for (size_t i = 0; i < count; i++)
        to[i] = rotated(from[i], 1) ^ flip;
    to[count - 1] ^= effect == WRONG;
    bool is_cached = 2 * count * 4 <= yyjson_get_uint(setting(command->device, "cacheBytes"));
    spend(command->device, "memory", (double)count * (is_cached ? 0.4 : 4));
}

static void write_pattern(const Command *command, Effect effect)
{
    const uint32_t *pushed = command->bound.pushed;
    uint32_t count = command->value * pushed[4] * 4, *words = words_at(command->bound, 0, count);
    for (uint32_t i = 0; i < count; i++)
        words[i] = pattern_word(pushed, i);
    words[count - 1] += effect == WRONG;
    yyjson_val *stuck = setting(command->device, "stuckBits");
    uint64_t at =
        (yyjson_get_uint(yyjson_obj_get(stuck, "address")) - command->bound.descriptors->ranges->base) / 4;
    if (stuck && at < count)
        words[at] |= yyjson_get_uint(yyjson_obj_get(stuck, "bits"));
}

static void check_pattern(const Command *command, Effect effect UNUSED)
{
    const uint32_t *pushed = command->bound.pushed;
    uint32_t span = pushed[4] * 4;
    const uint32_t *words = words_at(command->bound, 0, (uint64_t)command->value * span);
    struct Report {
        uint32_t checked, wrong, bits, first, actual;
    } *reports = (void *)words_at(command->bound, 1, (uint64_t)command->value * 5);
    for (uint32_t group = 0; group < command->value; group++) {
        struct Report report = {span, 0, 0, UINT32_MAX, 0};
        for (uint32_t i = group * span; i < (group + 1) * span; i++) {
            uint32_t difference = words[i] ^ pattern_word(pushed, i);
            report.bits |= difference;
            if (difference && !report.wrong++) {
                report.first = i;
                report.actual = words[i];
            }
        }
        reports[group] = report;
    }
}

void run_dispatch(const Command *command, Effect effect)
{
    static const struct {
        const char *name;
        void (*run)(const Command *command, Effect effect);
    } shaders[] = {
        {"scramble", scramble},     {"fma_chains", fma_chains},       {"matrix_chains", matrix_chains},
        {"copy_words", copy_words}, {"write_pattern", write_pattern}, {"check_pattern", check_pattern},
        {"multiply", run_product},
    };
    for (size_t i = 0; i < sizeof shaders / sizeof *shaders; i++)
        if (strcmp(shaders[i].name, command->shader) == 0)
            return shaders[i].run(command, effect);
    violation("the test driver knows no shader %s", command->shader);
}
