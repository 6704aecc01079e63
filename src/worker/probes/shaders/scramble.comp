#version 450
// The workload of the compute and generated-commands probes. shader.c computes the same on the CPU.

layout(local_size_x = 64) in;

// Each pipeline has its own, so the results show which one ran.
layout(constant_id = 0) const uint multiplier = 1;

layout(push_constant) uniform Range {
    uint first;
};

layout(binding = 0, std430) buffer Words {
    uint inputs[8192];
    uint outputs[8192];
};

void main()
{
    uint index = first + gl_GlobalInvocationID.x;
    uint word = inputs[index];
    outputs[index] = (word ^ (word >> 15)) * multiplier + index;
}
