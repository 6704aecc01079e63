/* The test driver plays back the answers in its configuration, which tests/support/driver.py writes. */
#pragma once

#include "tables.h"

#include <vulkan/vk_icd.h>
#include <yyjson.h>

#define EXPORTED __attribute__((visibility("default")))
#define MAX_INPUTS 64
#define MAX_CALL_STRUCTS 512

/* The instance or a physical device: whatever a query is put to. */
typedef struct {
    VK_LOADER_DATA loader_data;
    int index; /* -1 for the instance */
    yyjson_val *settings;
    bool *has_struct; /* by position in struct_types */
} Responder;

typedef struct {
    const char *owner; /* the struct that holds it, or NULL for a parameter */
    const char *name;
    uint64_t number;
    const char *text; /* instead of the number, for a string */
} Input;

typedef enum {
    FAULT_NONE,
    FAULT_ERROR,
    FAULT_WRITE_NOTHING,
    FAULT_INCOMPLETE,
    FAULT_COUNT_BEFORE,
    FAULT_COUNT_AFTER,
    FAULT_TRUNCATE,
    FAULT_IGNORE_CAPACITY,
    FAULT_OVERRUN,
    FAULT_CLOBBER_NEXT,
} FaultKind;

/* A fault that changes an answer. Those that crash, hang or print are over before one is returned. */
typedef struct {
    FaultKind kind;
    int64_t value;
    const char *struct_name; /* NULL for the last struct of the call */
} Fault;

typedef struct {
    const char *command; /* the canonical name */
    const Responder *responder;
    Input inputs[MAX_INPUTS];
    size_t input_count;
    const char *structs[MAX_CALL_STRUCTS]; /* the names of all in its chains */
    size_t struct_count;
    Fault fault;
} Call;

/* configuration.c */
extern yyjson_val *configuration;
extern Responder instance_responder;
Responder *device_at(size_t index);
bool list_has(yyjson_val *list, const char *text);
/* Records that the caller broke a rule of Vulkan, and aborts. */
__attribute__((noreturn, format(printf, 1, 2))) void violation(const char *format, ...);
void log_call(const Call *call, const char *name);

/* inputs.c */
uint64_t load_integer(const void *address, size_t size);
void add_input(Call *call, Input input);
/* Adds a field to the call's inputs, and aborts on any value or struct that was not advertised. */
void read_input(Call *call, const char *owner, const Field *field, const void *address);
void read_output_chain(Call *call, const StructType *root, const void *address);
bool inputs_match(const Call *call, yyjson_val *conditions);
bool call_has_struct(const Call *call, const char *name);

/* outputs.c: a record is an object with a value for each type that one element of an answer may hold. */
void write_output(const Call *call, const Field *parameter, void *address, yyjson_val *record);

/* faults.c */
/* Logs the call and carries out the faults that apply to it. One that changes the answer goes in call->fault.
 */
void enter_call(Call *call, const char *name);
/* The same for a command with no inputs of note. Returns the injected error, or VK_SUCCESS. */
VkResult enter_command(const char *name, const Responder *responder);
bool command_is_null(const char *canonical_name);

/* Device-level commands and vkCreateDevice, by name, or NULL. The compute device defines it. */
__attribute__((weak)) PFN_vkVoidFunction find_device_command(const char *name);
