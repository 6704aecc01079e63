// Every problem that capture can report. docs/problems.md gives each one's cause and cure.
#pragma once

#include "base/json.h"

typedef enum {
    PROBLEM_NO_LOADER,
    PROBLEM_NO_DEVICE,
    PROBLEM_SOFTWARE_ONLY,
    PROBLEM_DUPLICATE_DEVICE,
    PROBLEM_WORKER_FAILED,
    PROBLEM_DRIVER_CRASHED,
    PROBLEM_DRIVER_TIMED_OUT,
    PROBLEM_DRIVER_FAILED,
    PROBLEM_DRIVER_REFUSED,
    PROBLEM_DRIVER_ABANDONED,
    PROBLEM_DRIVERS_CONFLICT,
    PROBLEM_LIBRARY_MISSING,
    PROBLEM_DEPENDENCY_MISSING,
    PROBLEM_MANIFEST_INVALID,
    PROBLEM_MANIFEST_STOPS_LOADER,
    PROBLEM_UNLISTED_DRIVER,
    PROBLEM_LAYER_FAILED,
    PROBLEM_LAYER_HIDES_DEVICE,
    PROBLEM_DEVICE_HIDDEN,
    PROBLEM_QUERY_FAILED,
    PROBLEM_COMMAND_MISSING,
    PROBLEM_BAD_COUNT,
    PROBLEM_NOTHING_WRITTEN,
    PROBLEM_STRUCT_NOT_WRITTEN,
    PROBLEM_STRUCT_OVERRUN,
    PROBLEM_CHAIN_CLOBBERED,
    PROBLEM_UNKNOWN_EXTENSION,
    PROBLEM_OLDER_REVISION,
    PROBLEM_QUERY_UNPLANNED,
    PROBLEM_NO_WINDOW_SYSTEM,
    PROBLEM_DISPLAYS_UNKNOWN,
    PROBLEM_CARD_NO_KERNEL_DRIVER,
    PROBLEM_CARD_NO_DRIVER,
    PROBLEM_CARD_NOT_IN_CONTAINER,
    PROBLEM_CARD_NO_GRAPHICS_CAPABILITY,
    PROBLEM_CARD_FILTERED,
    PROBLEM_CARD_NO_ACCESS,
    PROBLEM_CARD_DRIVER_FAILED,
    PROBLEM_CARD_UNSUPPORTED,
    PROBLEM_CARD_WRONG_KERNEL_DRIVER,
    PROBLEM_CARD_IN_MIG_MODE,
    PROBLEM_CARD_NO_VULKAN,
} ProblemKind;

const char *problem_code(ProblemKind kind);
const char *problem_severity(ProblemKind kind);
// Whether a report with this code was written by a collector, in place of one that the host did not give.
bool is_collectors_problem(const char *code);
// `hint` may be NULL for the kind's usual one.
Draft *draft_problem(DraftStore *drafts, ProblemKind kind, const char *where, const char *message,
                     const char *hint);
