// Timing work by the GPU's own clock, and deciding whether a figure can be trusted.
#pragma once

#include "worker/probes/harness.h"

enum { MAX_LAPS = 32 };

// Times each piece of work in one submission.
typedef struct {
    VkQueryPool timestamps; // null if the queue has none
    uint32_t count;
    double laps[MAX_LAPS]; // in seconds; zero where the timestamps cannot be right
    double quickest;       // of the laps, or without timestamps their mean by the host's clock
    double total, on_host; // of all the laps; and how long the host waited for them
} Stopwatch;

Stopwatch stopwatch_new(Probe *probe);
// In place of probe_begin, after each piece of work, and in place of probe_submit.
void stopwatch_begin(Probe *probe, Stopwatch *watch);
void stopwatch_lap(Probe *probe, Stopwatch *watch);
void stopwatch_submit(Probe *probe, Stopwatch *watch);

// Equal pieces of work are timed in rounds, until one agrees with the best before it. Starts zeroed.
typedef struct {
    double seconds;    // of the quickest lap: other work, on the card or the host, only ever slows one down
    bool is_disturbed; // the last round was uneven, as when the GPU takes turns with other work
    unsigned rounds;
    double start;
} Timing;

// Takes one round's laps, and says whether another is wanted.
bool timing_add_round(Timing *timing, const double *laps, uint32_t count);

// Laps longer than a turn on the GPU are all slowed alike by other work, so they look even. This runs
// MAX_LAPS shorter ones, each the given share of a usual lap, and says whether they were disturbed.
bool probe_meets_other_work(Probe *probe, const Stopwatch *watch,
                            void (*run_laps)(Probe *probe, void *work, double share), void *work);

// Records how the probe's speeds were measured, and whether beside other work. Call it before the next.
void probe_record_method(Probe *probe, const char *method, bool is_disturbed);
// Records `amount` each lap as a speed, and gives it in words; or NULL if it could not be measured well.
const char *probe_record_speed(Probe *probe, SpeedKind kind, double amount, const Timing *timing);
// Passes with what was proven, then those of the speeds that are not NULL.
_Noreturn void probe_pass_with_speeds(Probe *probe, const char *proven, const char *const *speeds,
                                      size_t count);
