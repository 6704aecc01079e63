// The speed of arithmetic: long chains of it in registers, with a result that the CPU can foresee.
#pragma once

#include "worker/probes/program.h"

// The push constants of shaders/chains.glsl.
typedef struct {
    uint32_t seed, rounds, first;
    float minus_one; // which the compiler must not know
} ChainArguments;

// Each workgroup writes one word: base + its index * per_group + rounds * per_round.
typedef struct {
    Program program;
    uint32_t seed;
    uint64_t base, per_group, per_round;
    double tolerance;  // relative
    double operations; // of one workgroup in one round
} Chains;

// Runs and checks them, and records the speed. Gives that in words, or NULL.
const char *probe_time_chains(Probe *probe, const Chains *chains, SpeedKind kind, const char *method);
