/* A x B + C in whatever types a cooperative-matrix module or a graph declares. */
#include "compute.h"

#include <math.h>
#include <stdio.h>

enum { MAX_IDS = 512, HEADER_WORDS = 5 };
enum { CAPABILITY = 17, TYPE_INT = 21, TYPE_FLOAT = 22, CONSTANT = 43 };
enum { TYPE_MATRIX = 4456, MATRIX_LOAD = 4457, MATRIX_MUL_ADD = 4459, SATURATING = 16 };

static void check_capability(VkDevice device, uint32_t capability)
{
    static const struct {
        uint32_t capability;
        const char *feature;
    } needs[] = {
        {9, "shaderFloat16"},
        {10, "shaderFloat64"},
        {11, "shaderInt64"},
        {22, "shaderInt16"},
        {39, "shaderInt8"},
        {4212, "shaderFloat8"},
        {4213, "shaderFloat8CooperativeMatrix"},
        {4433, "storageBuffer16BitAccess"},
        {4448, "storageBuffer8BitAccess"},
        {5116, "shaderBFloat16Type"},
        {5118, "shaderBFloat16CooperativeMatrix"},
        {5345, "vulkanMemoryModel"},
        {6022, "cooperativeMatrix"},
    };
    for (size_t i = 0; i < sizeof needs / sizeof *needs; i++)
        if (needs[i].capability == capability && !is_enabled(device, needs[i].feature))
            violation("08740: a module needs %s", needs[i].feature);
}

static Element element_of(const uint32_t *type, bool is_signed)
{
    uint32_t bits = type[2];
    if ((*type & 0xFFFF) == TYPE_INT)
        return (Element){bits, 0, is_signed};
    if (*type >> 16 == 4) /* with an encoding: bfloat16, E4M3 or E5M2 */
        return (Element){bits, bits == 16 ? 7 : type[3] == 4214 ? 3 : 2, true};
    return (Element){bits, bits == 16 ? 10 : bits == 32 ? 23 : 52, true};
}

static void save_module(VkDevice device, const uint32_t *code, size_t count)
{
    static int saved;
    const char *folder = yyjson_get_str(setting(device, "moduleFolder"));
    if (!folder)
        return;
    char path[4096];
    snprintf(path, sizeof path, "%s/%d.spv", folder, saved++);
    FILE *file = fopen(path, "wb");
    fwrite(code, sizeof *code, count, file);
    fclose(file);
}

Product read_product(VkDevice device, const uint32_t *code, size_t count)
{
    const uint32_t *defined[MAX_IDS] = {0}, *multiply = NULL;
    for (const uint32_t *at = code + HEADER_WORDS; at < code + count; at += *at >> 16) {
        uint32_t opcode = *at & 0xFFFF;
        if (opcode == CAPABILITY)
            check_capability(device, at[1]);
        if (code[3] > MAX_IDS)
            continue;
        if (opcode == TYPE_INT || opcode == TYPE_FLOAT || opcode == TYPE_MATRIX)
            defined[at[1]] = at;
        if (opcode == CONSTANT || opcode == MATRIX_LOAD || opcode == MATRIX_MUL_ADD)
            defined[at[2]] = at;
        multiply = opcode == MATRIX_MUL_ADD ? at : multiply;
    }
    if (!multiply || !defined[multiply[3]])
        return (Product){0};
    save_module(device, code, count);
    Product product = {.saturates = multiply[6] & SATURATING};
    for (int i = 0; i < MAX_BINDINGS; i++) {
        const uint32_t *matrix = defined[defined[multiply[i < 3 ? 3 + i : 2]][1]];
        product.types[i] = element_of(defined[matrix[2]], multiply[6] >> i & 1);
        *(i == 1 ? &product.k : &product.m) = defined[matrix[4]][3];
        product.n = defined[matrix[5]][3];
    }
    return product;
}

static double load(Element type, const char *bytes, size_t index)
{
    uint64_t bits = 0;
    memcpy(&bits, bytes + index * type.bits / 8, type.bits / 8);
    if (!type.mantissa_bits)
        return type.is_signed ? (double)((int64_t)(bits << (64 - type.bits)) >> (64 - type.bits))
                              : (double)bits;
    /* The same fields in a double differ only by the exponent's bias. */
    int exponent_bits = (int)(type.bits - type.mantissa_bits - 1);
    uint64_t wide = (bits & ~(1ULL << (type.bits - 1))) << (52 - type.mantissa_bits);
    double size;
    memcpy(&size, &wide, sizeof size);
    return ldexp(bits >> (type.bits - 1) ? -size : size, 1024 - (1 << (exponent_bits - 1)));
}

static void store(Element type, char *bytes, size_t index, double value)
{
    uint64_t bits = (uint64_t)(int64_t)value;
    if (type.mantissa_bits) {
        double size =
            ldexp(value < 0 ? -value : value + 0.0, (1 << (type.bits - type.mantissa_bits - 2)) - 1024);
        memcpy(&bits, &size, sizeof bits);
        bits = bits >> (52 - type.mantissa_bits) | (uint64_t)(value < 0) << (type.bits - 1);
    }
    memcpy(bytes + index * type.bits / 8, &bits, type.bits / 8);
}

/* One step of a sum, as the "matrixUnit" takes it. */
static double accumulate(const char *unit, const Element *types, double sum, double term)
{
    double exact = sum + term;
    if (!unit || !types[3].mantissa_bits || !exact)
        return exact;
    int exponent;
    frexp(exact, &exponent);
    if (strcmp(unit, "fp22") == 0 && types[0].bits == 8) {
        double step = ldexp(1, exponent - 14);
        return (double)(int64_t)(exact / step) * step;
    }
    if (strcmp(unit, "inexact") == 0 && (sum < 0 || term < 0))
        return exact - ldexp(1, exponent - 1 - (int)types[3].mantissa_bits);
    return exact;
}

void run_product(const Command *command, Effect effect)
{
    const Product *product = &command->bound.pipeline->product;
    const Range *ranges = command->bound.descriptors->ranges;
    const Element *types = product->types;
    size_t count = (size_t)product->m * product->n;
    REQUIRE(count && count * types[3].bits / 8 <= ranges[3].size, "in bounds");
    double largest = ldexp(1, (int)types[3].bits - types[3].is_signed) - 1;
    const char *unit = yyjson_get_str(setting(command->device, "matrixUnit"));
    for (size_t at = 0; at < count; at++) {
        double sum = load(types[2], ranges[2].bytes, at);
        for (size_t i = 0; i < product->k; i++)
            sum = accumulate(unit, types, sum,
                             load(types[0], ranges[0].bytes, at / product->n * product->k + i) *
                                 load(types[1], ranges[1].bytes, i * product->n + at % product->n));
        sum = product->saturates && effect != WRAP && sum > largest ? largest : sum;
        sum = product->is_absolute && sum < 0 ? -sum : sum;
        store(types[3], ranges[3].bytes, at, sum + (effect == WRONG && at == count - 1));
    }
}
