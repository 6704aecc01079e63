#include "worker/probes/elements.h"

#include <math.h>

#include "base/strings.h"

// From SPIR-V's grammar.
enum {
    CAN_FLOAT16 = 9,
    CAN_FLOAT64 = 10,
    CAN_INT64 = 11,
    CAN_INT16 = 22,
    CAN_INT8 = 39,
    CAN_FLOAT8 = 4212,
    CAN_FLOAT8_MATRIX = 4213,
    CAN_BFLOAT16 = 5116,
    CAN_BFLOAT16_MATRIX = 5118,
    ENCODING_BFLOAT16 = 0,
    ENCODING_E4M3 = 4214,
    ENCODING_E5M2 = 4215,
};

#define CORE(feature, capability)                                                                            \
    {capability}, .feature_struct = "VkPhysicalDeviceFeatures",                                              \
    {                                                                                                        \
        feature                                                                                              \
    }
#define NARROW(feature, capability)                                                                          \
    {capability}, .feature_struct = "VkPhysicalDeviceShaderFloat16Int8Features",                             \
    {                                                                                                        \
        feature                                                                                              \
    }
#define FLOAT8(encoding)                                                                                     \
    {CAN_FLOAT8, CAN_FLOAT8_MATRIX}, encoding, "SPV_EXT_float8", "VK_EXT_shader_float8",                     \
        "VkPhysicalDeviceShaderFloat8FeaturesEXT",                                                           \
        .features = {"shaderFloat8", "shaderFloat8CooperativeMatrix"}
#define BFLOAT16                                                                                             \
    {CAN_BFLOAT16, CAN_BFLOAT16_MATRIX}, ENCODING_BFLOAT16, "SPV_KHR_bfloat16", "VK_KHR_shader_bfloat16",    \
        "VkPhysicalDeviceShaderBfloat16FeaturesKHR",                                                         \
        .features = {"shaderBFloat16Type", "shaderBFloat16CooperativeMatrix"}

static const ElementType TYPES[] = {
    {"VK_COMPONENT_TYPE_FLOAT16_KHR", "fp16", ELEMENT_FLOAT, 16, 10, NARROW("shaderFloat16", CAN_FLOAT16)},
    {"VK_COMPONENT_TYPE_FLOAT32_KHR", "fp32", ELEMENT_FLOAT, 32, 23},
    {"VK_COMPONENT_TYPE_FLOAT64_KHR", "fp64", ELEMENT_FLOAT, 64, 52, CORE("shaderFloat64", CAN_FLOAT64)},
    {"VK_COMPONENT_TYPE_BFLOAT16_KHR", "bf16", ELEMENT_FLOAT, 16, 7, BFLOAT16},
    {"VK_COMPONENT_TYPE_FLOAT8_E4M3_EXT", "e4m3", ELEMENT_FLOAT, 8, 3, FLOAT8(ENCODING_E4M3)},
    {"VK_COMPONENT_TYPE_FLOAT8_E5M2_EXT", "e5m2", ELEMENT_FLOAT, 8, 2, FLOAT8(ENCODING_E5M2)},
    {"VK_COMPONENT_TYPE_SINT8_KHR", "int8", ELEMENT_SIGNED, 8, 0, NARROW("shaderInt8", CAN_INT8)},
    {"VK_COMPONENT_TYPE_SINT16_KHR", "int16", ELEMENT_SIGNED, 16, 0, CORE("shaderInt16", CAN_INT16)},
    {"VK_COMPONENT_TYPE_SINT32_KHR", "int32", ELEMENT_SIGNED, 32},
    {"VK_COMPONENT_TYPE_SINT64_KHR", "int64", ELEMENT_SIGNED, 64, 0, CORE("shaderInt64", CAN_INT64)},
    {"VK_COMPONENT_TYPE_UINT8_KHR", "uint8", ELEMENT_UNSIGNED, 8, 0, NARROW("shaderInt8", CAN_INT8)},
    {"VK_COMPONENT_TYPE_UINT16_KHR", "uint16", ELEMENT_UNSIGNED, 16, 0, CORE("shaderInt16", CAN_INT16)},
    {"VK_COMPONENT_TYPE_UINT32_KHR", "uint32", ELEMENT_UNSIGNED, 32},
    {"VK_COMPONENT_TYPE_UINT64_KHR", "uint64", ELEMENT_UNSIGNED, 64, 0, CORE("shaderInt64", CAN_INT64)},
};

const ElementType *element_type(const char *component_type)
{
    for (size_t i = 0; i < COUNT_OF(TYPES); i++)
        if (equals(TYPES[i].component_type, component_type))
            return &TYPES[i];
    return NULL;
}

uint32_t element_range(const ElementType *type)
{
    // NVIDIA's Ada and Hopper keep only this much of an fp32 sum of fp8 products:
    // https://github.com/thu-ml/SageAttention/issues/287
    const uint32_t kept = 13;
    if (type->kind == ELEMENT_FLOAT)
        return 1U << ((type->mantissa_bits < kept ? type->mantissa_bits : kept) - 1);
    return (1U << (type->bits < 32 ? type->bits - (type->kind == ELEMENT_SIGNED) : 30)) - 1;
}

static int exponent_bias(const ElementType *type)
{
    return (1 << (type->bits - type->mantissa_bits - 2)) - 1;
}

static uint64_t float_bits(const ElementType *type, int64_t value)
{
    if (!value)
        return 0;
    uint64_t size = (uint64_t)(value < 0 ? -value : value), one = (uint64_t)1 << type->mantissa_bits;
    int exponent = exponent_bias(type) + (int)type->mantissa_bits;
    for (; size < one; size *= 2)
        exponent--;
    return (uint64_t)(value < 0) << (type->bits - 1) | (uint64_t)exponent << type->mantissa_bits |
           (size - one);
}

// Infinity and NaN read as large numbers, which are just as wrong.
static double float_value(const ElementType *type, uint64_t bits)
{
    uint64_t sign = (uint64_t)1 << (type->bits - 1), one = (uint64_t)1 << type->mantissa_bits;
    int exponent = (int)((bits & (sign - 1)) >> type->mantissa_bits);
    double size = ldexp((double)(bits % one + (exponent ? one : 0)),
                        OR_ELSE(exponent, 1) - exponent_bias(type) - (int)type->mantissa_bits);
    return bits & sign ? -size : size;
}

void element_store(const ElementType *type, void *elements, size_t index, int64_t value)
{
    uint64_t bits = type->kind == ELEMENT_FLOAT ? float_bits(type, value) : (uint64_t)value;
    uint8_t *bytes = (uint8_t *)elements + index * type->bits / 8;
    for (uint32_t i = 0; i < type->bits / 8; i++)
        bytes[i] = (uint8_t)(bits >> 8 * i);
}

double element_load(const ElementType *type, const void *elements, size_t index)
{
    const uint8_t *bytes = (const uint8_t *)elements + index * type->bits / 8;
    uint64_t bits = 0, sign = (uint64_t)1 << (type->bits - 1);
    for (uint32_t i = 0; i < type->bits / 8; i++)
        bits |= (uint64_t)bytes[i] << 8 * i;
    if (type->kind == ELEMENT_FLOAT)
        return float_value(type, bits);
    return type->kind == ELEMENT_SIGNED ? (double)(int64_t)((bits ^ sign) - sign) : (double)bits;
}
