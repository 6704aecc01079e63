#include "worker/probes/timing.h"

#include <math.h>

#include "base/strings.h"
#include "os/os.h"

enum { MOST_ROUNDS = 6 };
static const double MOST_SECONDS = 0.1; // after the first round
static const double ROUNDS_AGREE_WITHIN = 0.02, LAPS_AGREE_WITHIN = 0.15;
// A barrier and a timestamp take some microseconds, which would show in a shorter lap.
static const double SHORTEST_LAP = 80e-6;
// Programs take turns of about a millisecond on a GPU.
static const double SHORTEST_TURN = 500e-6, LAP_WITHIN_A_TURN = 150e-6;

static uint32_t timestamp_bits(const Probe *probe)
{
    return probe->target->families[probe->family].timestampValidBits;
}

Stopwatch stopwatch_new(Probe *probe)
{
    VkQueryPoolCreateInfo info = {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                  .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = MAX_LAPS + 1};
    return (Stopwatch){timestamp_bits(probe) ? CREATE(probe, QueryPool, &info) : VK_NULL_HANDLE};
}

static void write_timestamp(Probe *probe, const Stopwatch *watch)
{
    probe_barrier(probe);
    if (watch->timestamps)
        CALL(probe, vkCmdWriteTimestamp, probe->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
             watch->timestamps, watch->count);
}

void stopwatch_begin(Probe *probe, Stopwatch *watch)
{
    VkCommandBuffer commands = probe_begin(probe);
    if (watch->timestamps)
        CALL(probe, vkCmdResetQueryPool, commands, watch->timestamps, 0, MAX_LAPS + 1);
    watch->count = 0;
    write_timestamp(probe, watch);
    // Or the work could start before the clock is read.
    probe_barrier(probe);
}

void stopwatch_lap(Probe *probe, Stopwatch *watch)
{
    watch->count++;
    write_timestamp(probe, watch);
}

void stopwatch_submit(Probe *probe, Stopwatch *watch)
{
    double on_host = probe_submit(probe), total = 0;
    uint64_t ticks[MAX_LAPS + 1] = {0};
    if (watch->timestamps)
        MUST(probe, vkGetQueryPoolResults, probe->device, watch->timestamps, 0, watch->count + 1,
             sizeof ticks, ticks, sizeof *ticks, VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    uint64_t mask = timestamp_bits(probe) < 64 ? ((uint64_t)1 << timestamp_bits(probe)) - 1 : UINT64_MAX;
    double tick = probe->target->properties.limits.timestampPeriod * 1e-9;
    watch->quickest = on_host;
    for (uint32_t i = 0; i < watch->count; i++) {
        total += watch->laps[i] = (double)((ticks[i + 1] - ticks[i]) & mask) * tick;
        watch->quickest = watch->laps[i] < watch->quickest ? watch->laps[i] : watch->quickest;
    }
    watch->total = watch->on_host = on_host;
    // The work cannot have taken no time, or longer than the host waited for it.
    if (watch->quickest > 0 && total < on_host * 1.05) {
        watch->total = total;
    } else {
        memset(watch->laps, 0, sizeof watch->laps);
        watch->quickest = on_host / watch->count;
    }
}

bool timing_add_round(Timing *timing, const double *laps, uint32_t count)
{
    double quickest = laps[0], total = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += laps[i];
        quickest = laps[i] < quickest ? laps[i] : quickest;
    }
    double lost = total - count * quickest;
    timing->is_disturbed = lost > total * LAPS_AGREE_WITHIN && lost > SHORTEST_TURN;
    // Rising clocks make a round quicker than the best so far, and a burst of work on the host slower.
    bool is_steady = fabs(quickest - timing->seconds) < timing->seconds * ROUNDS_AGREE_WITHIN;
    if (!timing->rounds || quickest < timing->seconds)
        timing->seconds = quickest;
    if (!timing->rounds++)
        timing->start = os_seconds();
    return quickest > 0 && (timing->is_disturbed || !is_steady) && timing->rounds < MOST_ROUNDS &&
           os_seconds() - timing->start < MOST_SECONDS;
}

bool probe_meets_other_work(Probe *probe, const Stopwatch *watch,
                            void (*run_laps)(Probe *probe, void *work, double share), void *work)
{
    if (probe->target->has_slow_clock)
        return false;
    double share = watch->quickest > LAP_WITHIN_A_TURN ? LAP_WITHIN_A_TURN / watch->quickest : 1;
    Timing timing = {0};
    do
        run_laps(probe, work, share);
    while (timing_add_round(&timing, watch->laps, watch->count) && timing.is_disturbed);
    return timing.is_disturbed;
}

void probe_record_method(Probe *probe, const char *method, bool is_disturbed)
{
    probe_record(probe, PROBE_METHOD_KEY, draft_text(probe->drafts, method));
    probe_record(probe, PROBE_BUSY_KEY,
                 yyjson_mut_bool(probe->drafts, is_disturbed || probe_card_is_in_use(probe)));
}

const char *probe_record_speed(Probe *probe, SpeedKind kind, double amount, const Timing *timing)
{
    const ProbeSpeed *speed = &probe_speeds[kind];
    if (timing->seconds < SHORTEST_LAP || probe->target->has_slow_clock)
        return NULL;
    double rate = amount / timing->seconds;
    probe_record(probe, speed->key, yyjson_mut_uint(probe->drafts, (uint64_t)rate));
    bool is_tera = !speed->is_bytes && rate >= 1e12;
    return arena_printf(probe->arena, "%s %.1f %s%s/s", speed->label, rate / (is_tera ? 1e12 : 1e9),
                        is_tera ? "T" : "G", speed->is_bytes ? "B" : "FLOP");
}

void probe_pass_with_speeds(Probe *probe, const char *proven, const char *const *speeds, size_t count)
{
    Names measured = {0};
    for (size_t i = 0; i < count; i++)
        if (speeds[i])
            PUSH(probe->arena, measured, speeds[i]);
    if (!measured.count)
        probe_pass(probe, "%s", proven);
    probe_pass(probe, "%s; %s%s", proven, join(probe->arena, measured, ", "),
               yyjson_mut_is_true(DRAFT_AT(probe->entry, PROBE_BUSY_KEY)) ? ", beside other work" : "");
}
