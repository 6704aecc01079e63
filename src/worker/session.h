// A worker's state: its instance, the device in hand, and its line to the main process.
#pragma once

#include "model/problems.h"
#include "registry.h"
#include "worker/protocol.h"

// Handles change from run to run, so the report has a number or a name for each.
typedef struct {
    const char *type_name;
    uint64_t bits;
    Draft *label;
} Handle;

typedef struct {
    const Assignment *assignment;
    OsFile records;
    CurrentStep *current;

    Arena *arena;
    DraftStore *drafts;
    Arena scratch;    // for one question
    Arena lent;       // for one question, and all that the driver can write to
    Arena outbox;     // for one record
    Names complaints; // those already sent
    VECTOR(Handle) handles;

    PFN_vkGetInstanceProcAddr get_command;
    const Provider *last_provider; // with its command, since the loader is slow to look one up
    PFN_vkVoidFunction last_command;
    VkInstance instance;
    uint32_t api_version; // as requested of the instance
    Draft *layers;
    Draft *surfaces; // for each window system, the inputs that its queries need

    int device_index;
    VkPhysicalDevice physical_device;
    Draft *device;      // what is known of it so far
    SourceSet sources;  // what may be used now
    SourceSet offered;  // also the instance extensions that are not enabled
    SourceSet outdated; // extensions listed at an older revision than the registry's
} Session;

// Any of the texts but `name` may be NULL.
void begin_step(Session *session, StepKind kind, const char *name, unsigned input, const char *structure,
                const char *detail);
void send_record(Session *session, const char *key, const char *subkey, Draft *value);
// Sends a problem, unless it was sent before for this device.
void complain_of(Session *session, ProblemKind kind, const char *where, const char *format, ...)
    PRINTF_LIKE(4, 5);

// The fault that rules this step out, or NULL.
const Fault *fault_ruling_out(const Session *session, StepKind kind, const char *name, unsigned input,
                              const char *structure);

void name_handle(Session *session, const char *type_name, uint64_t bits, const char *name);
// A handle without a name gets the next number of its type.
Draft *handle_label(Session *session, const char *type_name, uint64_t bits);
uint64_t handle_bits(const Session *session, const char *type_name, Draft *label);

// A member of any feature or property struct of the device, where its name is unique or its values agree.
Draft *device_member(const Session *session, const char *section, const char *member);
