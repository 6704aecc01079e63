// A × B + C on random whole numbers, and its check on the CPU. The matrices and tosa probes share it.
#pragma once

#include "worker/probes/elements.h"
#include "worker/probes/program.h"

typedef enum { OPERAND_A, OPERAND_B, OPERAND_C, OPERAND_RESULT, OPERAND_COUNT } ProductOperand;

typedef struct {
    uint32_t m, n, k;
    const ElementType *types[OPERAND_COUNT];
    bool saturates;                // the sum stops at the result type's largest value
    bool is_absolute;              // the result loses its sign
    void *elements[OPERAND_COUNT]; // row by row, in memory that the device sees
    double *expected;
} MatrixProduct;

uint32_t product_rows(const MatrixProduct *product, ProductOperand operand);
uint32_t product_columns(const MatrixProduct *product, ProductOperand operand);
size_t product_bytes(const MatrixProduct *product, ProductOperand operand);

// Writes the inputs, so small that every sum is exact in any order, and poisons the result.
void product_fill(Probe *probe, MatrixProduct *product);
// The first wrong element, in words; or NULL.
const char *product_mistake(Probe *probe, const MatrixProduct *product);

// product_shader.c: a shader that computes it in one subgroup, with each operand at its own binding.
Spirv product_shader(Arena *arena, const MatrixProduct *product);
// matrix_speed.c: times fp16 matrices of this shape. Gives the speed in words, or NULL.
const char *probe_time_matrices(Probe *probe, const MatrixProduct *shape);
