#version 450
// The memory probe's timed copy. Each copy flips other bits, so the last result shows that all of them ran.
// It also rotates each word, or a bit that goes wrong in two copies would come out right.
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#include "hash.glsl"

layout(local_size_x = 128) in;

const uint QUADS_EACH = 8;

layout(push_constant) uniform CopyArguments {
    uint flip;
};

layout(binding = 0, std430) restrict readonly buffer Source {
    uvec4 source[];
};

layout(binding = 1, std430) restrict writeonly buffer Target {
    uvec4 target[];
};

void main()
{
    uint first = gl_WorkGroupID.x * gl_WorkGroupSize.x * QUADS_EACH + gl_LocalInvocationIndex;
    // All the reads are in flight before the first write.
    uvec4 quads[QUADS_EACH];
    [[unroll]] for (uint i = 0; i < QUADS_EACH; i++)
        quads[i] = source[first + i * gl_WorkGroupSize.x];
    [[unroll]] for (uint i = 0; i < QUADS_EACH; i++)
        target[first + i * gl_WorkGroupSize.x] = rotate_words(quads[i], 1) ^ flip;
}
