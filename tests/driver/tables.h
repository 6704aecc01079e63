/* What generate.py tells the test driver about Vulkan's structs and queries. */
#pragma once

#define VK_ENABLE_BETA_EXTENSIONS
#define VK_NO_PROTOTYPES
#include <vulkan/vulkan.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define UNTYPED VK_STRUCTURE_TYPE_MAX_ENUM

typedef enum {
    KIND_INTEGER,
    KIND_ENUM,
    KIND_FLAGS,
    KIND_FLOAT,
    KIND_CHAR,
    KIND_STRUCT,
    KIND_DEVICE,
    KIND_OPAQUE
} Kind;

/* A struct's member or a command's parameter. A list of them ends with a NULL name. */
typedef struct Field {
    const char *name;
    const char *type_name;
    Kind kind;
    size_t offset; /* of a member; for a parameter, its position */
    size_t size;   /* of one element */
    size_t length; /* of a fixed array, or 0 */
    bool pointer;
    bool constant;
    const struct StructType *type;
    const struct Field *count; /* the sibling that holds the number of elements */
} Field;

typedef struct StructType {
    const char *name;
    VkStructureType stype;
    size_t size;
    const Field *members; /* without sType and pNext */
} StructType;

typedef struct {
    const char *name;
    const char *canonical_name;
    PFN_vkVoidFunction function;
    bool on_physical_device;
} EntryPoint;

extern const StructType struct_types[]; /* sorted by name */
extern const size_t struct_type_count;
extern const EntryPoint query_entry_points[]; /* ends with a NULL name */

const StructType *struct_with_stype(VkStructureType stype);

/* The body of every query. `arguments` holds the address of each parameter. */
int64_t answer_query(const char *name, const char *canonical_name, const Field *parameters, void **arguments);
