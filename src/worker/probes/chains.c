#include "worker/probes/chains.h"

#include "worker/probes/timing.h"

// Enough workgroups to fill the largest GPU several times, and few enough rounds for exact sums in fp32.
enum { FEWEST_GROUPS = 32, MOST_GROUPS = 8192, MOST_ROUNDS = 8192, LAP_COUNT = 8 };
// Long enough for the start and the tail of a dispatch to vanish in it.
static const double SHORTEST_LAP = 0.0007;

typedef struct {
    const Chains *chains;
    Buffer sums; // MOST_GROUPS for each lap
    VkDescriptorSet set;
    Stopwatch watch;
    uint32_t groups, rounds;
} ChainRun;

static void check_sums(Probe *probe, const ChainRun *run, uint32_t lap)
{
    const Chains *chains = run->chains;
    const uint32_t *sums = (const uint32_t *)run->sums.mapped + (size_t)lap * MOST_GROUPS;
    for (uint32_t group = 0; group < run->groups; group++) {
        uint64_t expected = chains->base + group * chains->per_group + run->rounds * chains->per_round;
        uint32_t actual = sums[group], above = actual - (uint32_t)expected, below = 0 - above;
        if ((above < below ? above : below) > (double)expected * chains->tolerance)
            probe_fail_at_word(probe, group, actual, (uint32_t)expected);
    }
}

static void run_laps(Probe *probe, ChainRun *run, uint32_t count)
{
    poison_words(run->sums.mapped, (size_t)count * MOST_GROUPS);
    stopwatch_begin(probe, &run->watch);
    for (uint32_t lap = 0; lap < count; lap++) {
        ChainArguments arguments = {run->chains->seed, run->rounds, lap * MOST_GROUPS, -1};
        program_dispatch(probe, &run->chains->program, run->set, &arguments, run->groups);
        stopwatch_lap(probe, &run->watch);
    }
    stopwatch_submit(probe, &run->watch);
    for (uint32_t lap = 0; lap < count; lap++)
        check_sums(probe, run, lap);
}

static void run_short_laps(Probe *probe, void *work, double share)
{
    ChainRun *run = work;
    uint32_t rounds = run->rounds;
    run->rounds = 1 + (uint32_t)(share * (rounds - 1));
    run_laps(probe, run, MAX_LAPS);
    run->rounds = rounds;
}

// False if the timestamps fall far behind the host's clock, and more often than a busy host would explain.
// They would make the laps grow until a watchdog reset the GPU. Drivers do get timestampPeriod wrong:
// https://github.com/KhronosGroup/MoltenVK/issues/2040
static bool run_laps_on_time(Probe *probe, ChainRun *run, uint32_t lap_count)
{
    enum { ATTEMPTS = 4 };
    const double long_wait = 0.02, least_share = 0.25;
    for (int i = 0; i < ATTEMPTS; i++) {
        run_laps(probe, run, lap_count);
        if (run->watch.on_host < long_wait || run->watch.total > run->watch.on_host * least_share)
            return true;
    }
    probe->target->has_slow_clock = true;
    return false;
}

// Only by doubling, so that equal cards nearly always do equal work. False if it is large enough.
static bool enlarge(ChainRun *run)
{
    int doublings = 0;
    while (doublings < 4 && run->watch.quickest * (1 << doublings) < SHORTEST_LAP &&
           run->rounds < MOST_ROUNDS) {
        *(run->groups < MOST_GROUPS ? &run->groups : &run->rounds) *= 2;
        doublings++;
    }
    return doublings > 0;
}

const char *probe_time_chains(Probe *probe, const Chains *chains, SpeedKind kind, const char *method)
{
    BufferRequest sums = {ON_HOST, sizeof(uint32_t[MAX_LAPS][MOST_GROUPS]),
                          VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    // With fewer rounds, a workgroup would spend its time in starting and ending.
    ChainRun run = {chains, probe_buffer(probe, sums), .groups = FEWEST_GROUPS, .rounds = 16};
    run.set = program_bind_buffer(probe, &chains->program, &run.sums);
    run.watch = stopwatch_new(probe);
    while (run_laps_on_time(probe, &run, 2) && enlarge(&run))
        continue;
    Timing timing = {0};
    while (!probe->target->has_slow_clock && run_laps_on_time(probe, &run, LAP_COUNT) &&
           timing_add_round(&timing, run.watch.laps, LAP_COUNT))
        continue;
    probe_record_method(probe, method,
                        timing.is_disturbed ||
                            probe_meets_other_work(probe, &run.watch, run_short_laps, &run));
    return probe_record_speed(probe, kind, chains->operations * run.groups * run.rounds, &timing);
}
