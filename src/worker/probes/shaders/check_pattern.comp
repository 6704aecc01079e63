#version 450
// Compares memory with a pattern. Each workgroup reports on its own span, so that one that never ran shows.
#extension GL_GOOGLE_include_directive : require
#include "atomics.glsl"
#include "pattern.glsl"

struct SpanReport {
    uint checked, wrong, bits; // counts of words, and every bit that differed in any
    uint first, actual;        // the first wrong word's index and value
};

layout(binding = 1, std430) writeonly buffer Reports {
    SpanReport reports[];
};

const uint NONE = 0xFFFFFFFFu;
shared SpanReport group;

void main()
{
    SpanReport own = SpanReport(0, 0, 0, NONE, 0);
    if (gl_LocalInvocationIndex == 0)
        group = own;
    barrier();

    uint start = gl_WorkGroupID.x * span;
    for (uint quad = start + gl_LocalInvocationIndex; quad < start + span; quad += gl_WorkGroupSize.x) {
        // Read only once: sick memory may give another value the second time.
        uvec4 actual = quads[quad], difference = actual ^ pattern_at(quad);
        own.checked += 4;
        if (difference == uvec4(0))
            continue;
        for (uint i = 0; i < 4; i++) {
            own.wrong += uint(difference[i] != 0);
            own.bits |= difference[i];
            if (difference[i] != 0 && own.first == NONE) {
                own.first = quad * 4 + i;
                own.actual = actual[i];
            }
        }
    }

    atomicAdd(group.checked, own.checked, IN_WORKGROUP);
    atomicAdd(group.wrong, own.wrong, IN_WORKGROUP);
    atomicOr(group.bits, own.bits, IN_WORKGROUP);
    atomicMin(group.first, own.first, IN_WORKGROUP);
    barrier();
    if (own.wrong != 0 && own.first == group.first)
        group.actual = own.actual;
    barrier();
    if (gl_LocalInvocationIndex == 0)
        reports[gl_WorkGroupID.x] = group;
}
