// What the two shaders that chains.c times have in common.
#extension GL_EXT_control_flow_attributes : require
#include "atomics.glsl"
#include "hash.glsl"

layout(push_constant) uniform ChainArguments {
    uint seed, rounds, first;
    float minus_one;
};

layout(binding = 0, std430) writeonly buffer Sums {
    uint sums[];
};

shared uint group_sum;

// Adds up every invocation's part into the workgroup's word.
void write_sum(uint part)
{
    if (gl_LocalInvocationIndex == 0)
        group_sum = 0;
    barrier();
    atomicAdd(group_sum, part, IN_WORKGROUP);
    barrier();
    if (gl_LocalInvocationIndex == 0)
        sums[first + gl_WorkGroupID.x] = group_sum;
}
