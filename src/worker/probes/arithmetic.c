// arithmetic: fp32 multiply-adds give the right sums, and how fast.
#include "worker/probes/chains.h"
#include "worker/probes/timing.h"

DECLARE_SPIRV(fma_chains);
enum { INVOCATIONS = 128, CHAIN_COUNT = 16, PAIRS_IN_ROUND = 8 }; // as in that shader

void probe_arithmetic(Probe *probe)
{
    Chains chains = {
        program_build(probe, (ProgramRequest){SPIRV(fma_chains), 1, sizeof(ChainArguments)}),
        probe_random(probe),
        .per_group = (uint64_t)INVOCATIONS * CHAIN_COUNT,
        .operations = INVOCATIONS * CHAIN_COUNT * PAIRS_IN_ROUND * 4,
    };
    for (uint32_t invocation = 0; invocation < INVOCATIONS; invocation++) {
        uint32_t word = hash_word(chains.seed + invocation);
        for (uint32_t chain = 0; chain < CHAIN_COUNT; chain++)
            chains.base += word >> chain & 0xFFFF;
        chains.per_round += (uint64_t)CHAIN_COUNT * PAIRS_IN_ROUND * (1 + (word >> 29));
    }
    const char *speed = probe_time_chains(probe, &chains, SPEED_FP32, "fma-chains");
    probe_pass_with_speeds(probe, "chains of multiply-adds gave exact sums", &speed, 1);
}
