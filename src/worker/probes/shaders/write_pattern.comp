#version 450
#extension GL_GOOGLE_include_directive : require
#include "pattern.glsl"

void main()
{
    uint start = gl_WorkGroupID.x * span;
    for (uint quad = start + gl_LocalInvocationIndex; quad < start + span; quad += gl_WorkGroupSize.x)
        quads[quad] = pattern_at(quad);
}
