// How fast a device multiplies fp16 matrices into fp32 sums.
#include "worker/probes/chains.h"
#include "worker/probes/product.h"

DECLARE_SPIRV(matrix_chains);
enum { A_COUNT = 2, B_COUNT = 4 }; // as in that shader

// The sum of every element of every product.
static uint64_t sum_of_products(const MatrixProduct *shape, uint32_t seed)
{
    uint32_t first_b = A_COUNT * shape->m * shape->k;
    uint64_t sum = 0;
    for (uint32_t inner = 0; inner < shape->k; inner++) {
        uint64_t of_a = 0, of_b = 0;
        for (uint32_t row = 0; row < A_COUNT * shape->m; row++)
            of_a += hash_word(seed + row * shape->k + inner) >> 30;
        for (uint32_t b = 0; b < B_COUNT; b++)
            for (uint32_t column = 0; column < shape->n; column++)
                of_b += hash_word(seed + first_b + (b * shape->k + inner) * shape->n + column) >> 30;
        sum += of_a * of_b;
    }
    return sum;
}

const char *probe_time_matrices(Probe *probe, const MatrixProduct *shape)
{
    const uint32_t sizes[] = {shape->m, shape->n, shape->k};
    ProgramRequest request = {SPIRV(matrix_chains), 1, sizeof(ChainArguments)};
    Chains chains = {
        program_build_for_subgroup(probe, request, sizes, COUNT_OF(sizes)),
        probe_random(probe),
        .per_group = (uint64_t)shape->m * shape->n,
        // Matrix units need not round as IEEE 754 does. This is less than one round's part of any sum.
        .tolerance = 1e-4,
        .operations = 2.0 * A_COUNT * B_COUNT * shape->m * shape->n * shape->k,
    };
    chains.per_round = sum_of_products(shape, chains.seed);
    return probe_time_chains(probe, &chains, SPEED_FP16_MATRICES, "matrix-chains");
}
