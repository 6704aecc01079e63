#version 450
// The arithmetic probe's workload. Every value is a whole number under 2^24, so the result is exact whether
// or not the device fuses its multiply-adds. arithmetic.c foresees it.
#extension GL_GOOGLE_include_directive : require
#include "chains.glsl"

layout(local_size_x = 128) in;

const uint CHAIN_COUNT = 16, PAIRS_IN_ROUND = 8;

void main()
{
    uint word = hash_word(seed + gl_LocalInvocationIndex);
    float low = float(word & 0xFF), high = low + float(1 + (word >> 29));
    float chains[CHAIN_COUNT];
    [[unroll]] for (uint i = 0; i < CHAIN_COUNT; i++)
        chains[i] = float((word >> i & 0xFFFF) + gl_WorkGroupID.x);

    // Each pair adds high - low.
    for (uint done = 0; done < rounds; done++) {
        [[unroll]] for (uint pair = 0; pair < PAIRS_IN_ROUND; pair++) {
            [[unroll]] for (uint i = 0; i < CHAIN_COUNT; i++)
                chains[i] = fma(chains[i], minus_one, low);
            [[unroll]] for (uint i = 0; i < CHAIN_COUNT; i++)
                chains[i] = fma(chains[i], minus_one, high);
        }
    }

    uint part = 0;
    [[unroll]] for (uint i = 0; i < CHAIN_COUNT; i++)
        part += uint(chains[i]);
    write_sum(part);
}
