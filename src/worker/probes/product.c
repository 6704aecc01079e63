#include "worker/probes/product.h"

// Large in every type, and beyond any expected value in those of 16 bits or more.
enum { POISON_BYTE = 0x7B };

uint32_t product_rows(const MatrixProduct *product, ProductOperand operand)
{
    return operand == OPERAND_B ? product->k : product->m;
}

uint32_t product_columns(const MatrixProduct *product, ProductOperand operand)
{
    return operand == OPERAND_A ? product->k : product->n;
}

static size_t element_count(const MatrixProduct *product, ProductOperand operand)
{
    return (size_t)product_rows(product, operand) * product_columns(product, operand);
}

size_t product_bytes(const MatrixProduct *product, ProductOperand operand)
{
    return element_count(product, operand) * product->types[operand]->bits / 8;
}

// The largest size of an element of A, B and C. The product and C each get half of what a sum can hold.
static void choose_ranges(const MatrixProduct *product, uint32_t ranges[OPERAND_COUNT])
{
    for (size_t i = 0; i < OPERAND_COUNT; i++)
        ranges[i] = element_range(product->types[i]);
    uint32_t *a = &ranges[OPERAND_A], *b = &ranges[OPERAND_B], *c = &ranges[OPERAND_C];
    *c = (*c < ranges[OPERAND_RESULT] ? *c : ranges[OPERAND_RESULT]) / 2;
    while ((double)product->k * *a * *b > *c && (*a > 1 || *b > 1))
        *(*a > *b ? a : b) /= 2;
}

// With a negative term, AMD's RDNA 3 misses even a sum of small whole numbers in its last bits, which a
// narrow float cannot spare: https://github.com/ROCm/rocm-systems/issues/12056
static bool can_sum_negatives(const ElementType *type)
{
    return type->kind == ELEMENT_SIGNED || (type->kind == ELEMENT_FLOAT && type->bits >= 32);
}

static int64_t *random_values(Probe *probe, const MatrixProduct *product, ProductOperand operand,
                              uint32_t range)
{
    bool has_sign = product->types[operand]->kind != ELEMENT_UNSIGNED &&
                    can_sum_negatives(product->types[OPERAND_C]) &&
                    can_sum_negatives(product->types[OPERAND_RESULT]);
    int64_t *values = ARENA_ARRAY(probe->arena, int64_t, element_count(product, operand));
    for (size_t i = 0; i < element_count(product, operand); i++) {
        values[i] = probe_random(probe) % (range + 1);
        values[i] *= has_sign && probe_random(probe) >> 31 ? -1 : 1;
    }
    return values;
}

// Makes the first element overflow, and gives where it must stop. Its terms are all positive, since a device
// may saturate after each of them.
static int64_t plant_overflow(const MatrixProduct *product, int64_t *const values[])
{
    const ElementType *type = product->types[OPERAND_RESULT];
    if (!product->saturates || type != product->types[OPERAND_C] || type->kind == ELEMENT_FLOAT ||
        type->bits > 32)
        return INT64_MAX;
    for (size_t i = 0; i < product->k; i++)
        values[OPERAND_A][i] = values[OPERAND_B][i * product->n] = 1;
    int64_t largest = ((int64_t)1 << (type->bits - (type->kind == ELEMENT_SIGNED))) - 1;
    values[OPERAND_C][0] = largest - 1;
    return largest;
}

void product_fill(Probe *probe, MatrixProduct *product)
{
    uint32_t ranges[OPERAND_COUNT];
    choose_ranges(product, ranges);
    int64_t *values[OPERAND_RESULT];
    for (ProductOperand operand = 0; operand < OPERAND_RESULT; operand++)
        values[operand] = random_values(probe, product, operand, ranges[operand]);
    int64_t largest = plant_overflow(product, values);
    for (ProductOperand operand = 0; operand < OPERAND_RESULT; operand++)
        for (size_t i = 0; i < element_count(product, operand); i++)
            element_store(product->types[operand], product->elements[operand], i, values[operand][i]);
    memset(product->elements[OPERAND_RESULT], POISON_BYTE, product_bytes(product, OPERAND_RESULT));

    product->expected = ARENA_ARRAY(probe->arena, double, element_count(product, OPERAND_RESULT));
    for (size_t at = 0; at < element_count(product, OPERAND_RESULT); at++) {
        size_t row = at / product->n, column = at % product->n;
        int64_t sum = values[OPERAND_C][at];
        for (size_t i = 0; i < product->k; i++)
            sum += values[OPERAND_A][row * product->k + i] * values[OPERAND_B][i * product->n + column];
        sum = sum < largest ? sum : largest;
        product->expected[at] = (double)(product->is_absolute && sum < 0 ? -sum : sum);
    }
}

const char *product_mistake(Probe *probe, const MatrixProduct *product)
{
    const ElementType *type = product->types[OPERAND_RESULT];
    uint8_t poison[sizeof(uint64_t)];
    memset(poison, POISON_BYTE, sizeof poison);
    for (size_t at = 0; at < element_count(product, OPERAND_RESULT); at++) {
        double actual = element_load(type, product->elements[OPERAND_RESULT], at),
               expected = product->expected[at];
        // Vulkan leaves the precision of a matrix's sums to the device, so they need only round to the
        // answer.
        if (actual > expected - 0.5 && actual < expected + 0.5)
            continue;
        const char *place =
            arena_printf(probe->arena, "row %zu, column %zu", at / product->n, at % product->n);
        if (actual == element_load(type, poison, 0))
            return arena_printf(probe->arena, "%s was never written: expected %.0f", place, expected);
        return arena_printf(probe->arena, "%s is %.10g, expected %.0f", place, actual, expected);
    }
    return NULL;
}
