// The memory that one call writes to: its outputs, their pNext chains and their inner arrays.
// The walker keeps its own record of it all, since a driver may overwrite any pointer.
#pragma once

#include "worker/ask.h"

enum { MOST_ELEMENTS = 16384 }; // a longer list is taken for garbage

typedef VECTOR(const StructInfo *) Structs;

typedef struct {
    MemberInfo element;
    uint8_t *bytes;
    uint32_t capacity;
    const void *chained_to; // the struct whose chain this is in, or NULL
    const void *held_by;    // the pointer member that leads here, or NULL
    bool is_unwritten;
    uint64_t unwritten_members; // a bit for each
} Region;

typedef struct {
    VkBaseOutStructure *from;
    void *to;
    const StructInfo *structure; // of `from`
} Link;

typedef struct {
    Session *session;
    VECTOR(Region) regions;
    VECTOR(Link) links;
} Buffers;

// What may be chained directly to `base` on this device, given the question. Either of those may be NULL.
Structs chainable_to(Session *session, const StructInfo *base, const Question *question);

// Zeroed elements with `chain` linked to each, and a guard zone after every part.
void *buffers_add(Buffers *buffers, MemberInfo element, uint32_t count, Structs chain);

typedef enum { ARRAYS_COMPLETE, ARRAYS_ADDED, ARRAYS_ABSURD } ArraysState;
// Allocates each inner array whose count the driver has given. It must then be called again.
ArraysState buffers_add_inner_arrays(Buffers *buffers);
const Region *buffers_array_at(const Buffers *buffers, const void *pointer_member);

// Each gives the name of the first struct that the driver abused in that way, or NULL.
const char *buffers_overrun(const Buffers *buffers);
const char *buffers_repair_links(Buffers *buffers);

uint32_t read_count(const StructInfo *structure, const uint8_t *bytes, const MemberInfo *array);
uint8_t *read_pointer(const uint8_t *member);
