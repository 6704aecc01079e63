// The number types of matrices and tensors: how each is stored, and what a device and SPIR-V need for it.
#pragma once

#include "worker/probes/harness.h"

typedef enum { ELEMENT_UNSIGNED, ELEMENT_SIGNED, ELEMENT_FLOAT } ElementKind;

typedef struct {
    const char *component_type; // the VkComponentTypeKHR
    const char *name;           // for people
    ElementKind kind;
    uint32_t bits, mantissa_bits;

    uint32_t spirv_capabilities[2], spirv_encoding;
    const char *spirv_extension; // which brings the encoding; or NULL

    const char *extension; // or NULL
    const char *feature_struct, *features[2];
} ElementType;

// NULL for a type that the probes cannot use.
const ElementType *element_type(const char *component_type);
// It holds every whole number up to this exactly, with room to spare for a device's rounding.
uint32_t element_range(const ElementType *type);
// `value` is within that range, or is an integer type's largest.
void element_store(const ElementType *type, void *elements, size_t index, int64_t value);
double element_load(const ElementType *type, const void *elements, size_t index);
