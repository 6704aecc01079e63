#include "worker/probes/pattern.h"

DECLARE_SPIRV(write_pattern);
DECLARE_SPIRV(check_pattern);

// The push constants of shaders/pattern.glsl.
typedef struct {
    WordPattern pattern;
    uint32_t span; // in units of four words
} PatternArguments;

PatternPrograms pattern_programs(Probe *probe)
{
    PatternPrograms programs;
    programs.write =
        program_build(probe, (ProgramRequest){SPIRV(write_pattern), 1, sizeof(PatternArguments)});
    programs.check =
        program_build(probe, (ProgramRequest){SPIRV(check_pattern), 2, sizeof(PatternArguments)});
    programs.reports = probe_buffer(probe, (BufferRequest){ON_HOST, sizeof(SpanReport[PATTERN_SPANS]),
                                                           VK_BUFFER_USAGE_STORAGE_BUFFER_BIT});
    return programs;
}

VkDeviceSize pattern_fitting_size(const Probe *probe, VkDeviceSize size)
{
    enum { RANGE_OF_EVERY_DEVICE = 128 * MIB };
    VkDeviceSize limit = probe->target->properties.limits.maxStorageBufferRange;
    limit = limit > RANGE_OF_EVERY_DEVICE ? limit : RANGE_OF_EVERY_DEVICE;
    return (size < limit ? size : limit) / PATTERN_UNIT * PATTERN_UNIT;
}

PatternRange pattern_range(Probe *probe, const PatternPrograms *programs, VkDescriptorBufferInfo range)
{
    const VkDescriptorBufferInfo ranges[] = {range, {programs->reports.handle, 0, programs->reports.size}};
    PatternRange made = {range.range, program_bind(probe, &programs->write, ranges)};
    made.to_check = program_bind(probe, &programs->check, ranges);
    return made;
}

static void run_over(Probe *probe, const Program *program, VkDescriptorSet set, PatternArguments arguments)
{
    probe_begin(probe);
    program_dispatch(probe, program, set, &arguments, PATTERN_SPANS);
    probe_submit(probe);
}

void pattern_write(Probe *probe, const PatternPrograms *programs, PatternRange range, WordPattern pattern)
{
    run_over(probe, &programs->write, range.to_write,
             (PatternArguments){pattern, (uint32_t)(range.size / PATTERN_UNIT)});
}

const SpanReport *pattern_check(Probe *probe, const PatternPrograms *programs, PatternRange range,
                                WordPattern pattern)
{
    uint32_t span = (uint32_t)(range.size / PATTERN_UNIT);
    poison_words(programs->reports.mapped, programs->reports.size / sizeof(uint32_t));
    run_over(probe, &programs->check, range.to_check, (PatternArguments){pattern, span});
    const SpanReport *reports = programs->reports.mapped;
    for (uint32_t i = 0; i < PATTERN_SPANS; i++)
        if (reports[i].checked != span * 4)
            probe_fail(probe, "the shader that checks memory did not read all of its part %u", i);
    return reports;
}

void pattern_expect(Probe *probe, const PatternPrograms *programs, PatternRange range, WordPattern pattern)
{
    const SpanReport *reports = pattern_check(probe, programs, range, pattern);
    for (const SpanReport *span = reports; span < reports + PATTERN_SPANS; span++)
        if (span->wrong)
            probe_fail_at_word(probe, span->first, span->actual, pattern_word(pattern, span->first));
}
