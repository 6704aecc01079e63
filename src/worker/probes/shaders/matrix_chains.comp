#version 450
// The matrices probe's timed workload: each of two A matrices times each of four B, added up in fp32 again
// and again. The elements are 0 to 3, so the sums are whole. matrix_speed.c foresees them. Target: vulkan1.2
#pragma use_vulkan_memory_model
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_GOOGLE_include_directive : require
#include "chains.glsl"

layout(local_size_x_id = 0) in; // one subgroup
layout(constant_id = 1) const uint M = 16;
layout(constant_id = 2) const uint N = 16;
layout(constant_id = 3) const uint K = 16;

const uint A_COUNT = 2, B_COUNT = 4, FIRST_B = A_COUNT * M * K, ELEMENT_COUNT = FIRST_B + B_COUNT * K * N;
const int BY_ROWS = gl_CooperativeMatrixLayoutRowMajor;
#define Accumulator coopmat<float, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator>

shared float16_t elements[ELEMENT_COUNT];
shared float totals[M * N];

void main()
{
    for (uint i = gl_LocalInvocationIndex; i < ELEMENT_COUNT; i += gl_WorkGroupSize.x)
        elements[i] = float16_t(hash_word(seed + i) >> 30);
    barrier();

    coopmat<float16_t, gl_ScopeSubgroup, M, K, gl_MatrixUseA> a[A_COUNT];
    coopmat<float16_t, gl_ScopeSubgroup, K, N, gl_MatrixUseB> b[B_COUNT];
    Accumulator chains[A_COUNT * B_COUNT];
    [[unroll]] for (uint i = 0; i < A_COUNT; i++)
        coopMatLoad(a[i], elements, i * M * K, K, BY_ROWS);
    [[unroll]] for (uint i = 0; i < B_COUNT; i++)
        coopMatLoad(b[i], elements, FIRST_B + i * K * N, N, BY_ROWS);
    [[unroll]] for (uint i = 0; i < A_COUNT * B_COUNT; i++)
        chains[i] = Accumulator(0.0);

    for (uint done = 0; done < rounds; done++) {
        [[unroll]] for (uint i = 0; i < A_COUNT * B_COUNT; i++)
            chains[i] = coopMatMulAdd(a[i / B_COUNT], b[i % B_COUNT], chains[i]);
    }

    Accumulator total = Accumulator(float(gl_WorkGroupID.x));
    [[unroll]] for (uint i = 0; i < A_COUNT * B_COUNT; i++)
        total += chains[i];
    coopMatStore(total, totals, 0, N, BY_ROWS);
    barrier();
    uint part = 0;
    for (uint i = gl_LocalInvocationIndex; i < M * N; i += gl_WorkGroupSize.x)
        part += uint(totals[i] + 0.5);
    write_sum(part);
}
