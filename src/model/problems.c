#include "model/problems.h"

#include "base/strings.h"

#include "model/report.h"

#define REPORT_TO_MAKER "Update the driver, or send this report to its maker."

// Without a hint here, the diagnosis gives one that fits the cause and the place.
static const struct {
    const char *severity, *code, *hint;
} KINDS[] = {
    [PROBLEM_NO_LOADER] = {"error", "no-loader"},
    [PROBLEM_NO_DEVICE] = {"warning", "no-device"},
    [PROBLEM_SOFTWARE_ONLY] = {"warning", "software-only"},
    [PROBLEM_DUPLICATE_DEVICE] = {"warning", "duplicate-device",
                                  "Remove one of the manifests, or choose one with VK_DRIVER_FILES."},
    [PROBLEM_WORKER_FAILED] =
        {"error", "worker-failed",
         "Check that the capsdump program is installed, and raise the limits on processes and open files."},
    [PROBLEM_DRIVER_CRASHED] = {"error", "driver-crashed", REPORT_TO_MAKER},
    [PROBLEM_DRIVER_TIMED_OUT] =
        {"error", "driver-timed-out",
         "Look for GPU errors in the system's log. If the driver is only slow, raise --timeout."},
    [PROBLEM_DRIVER_FAILED] = {"error", "driver-failed",
                               "Update the driver, or remove its manifest if its GPU is gone."},
    [PROBLEM_DRIVER_REFUSED] = {"warning", "driver-refused",
                                "Run with VK_LOADER_DEBUG=error,warn to see why, or remove the manifest."},
    [PROBLEM_DRIVER_ABANDONED] = {"error", "driver-abandoned", REPORT_TO_MAKER},
    [PROBLEM_DRIVERS_CONFLICT] = {"error", "drivers-conflict",
                                  "Programs may fail in the same way. Choose drivers with VK_DRIVER_FILES."},
    [PROBLEM_LIBRARY_MISSING] = {"warning", "library-missing",
                                 "Reinstall the driver, or remove the stale manifest."},
    [PROBLEM_DEPENDENCY_MISSING] = {"warning", "dependency-missing",
                                    "Install the package that holds the missing library."},
    [PROBLEM_MANIFEST_INVALID] = {"warning", "manifest-invalid",
                                  "Reinstall the driver, or correct the file or the variable that names it."},
    [PROBLEM_MANIFEST_STOPS_LOADER] = {"error", "manifest-stops-loader",
                                       "Correct or remove the manifest. This report was made without it."},
    [PROBLEM_UNLISTED_DRIVER] = {"warning", "unlisted-driver",
                                 "In an elevated process only a loader from 1.3.238 on can be kept to one "
                                 "driver. Update it, or run capsdump as an ordinary user."},
    [PROBLEM_LAYER_FAILED] = {"error", "layer-failed", NULL},
    [PROBLEM_LAYER_HIDES_DEVICE] = {"warning", "layer-hides-device", NULL},
    [PROBLEM_DEVICE_HIDDEN] = {"warning", "device-hidden",
                               "Choose all devices in Vulkan Configurator, or remove the file."},
    [PROBLEM_QUERY_FAILED] = {"error", "query-failed", REPORT_TO_MAKER},
    [PROBLEM_COMMAND_MISSING] = {"error", "command-missing", "Update the Vulkan loader and the driver."},
    [PROBLEM_BAD_COUNT] = {"error", "bad-count", REPORT_TO_MAKER},
    [PROBLEM_NOTHING_WRITTEN] = {"error", "nothing-written", REPORT_TO_MAKER},
    [PROBLEM_STRUCT_NOT_WRITTEN] = {"note", "struct-not-written",
                                    "Its values are unknown, though other tools show them as zero."},
    [PROBLEM_STRUCT_OVERRUN] = {"warning", "struct-overrun",
                                "It can corrupt programs' memory. " REPORT_TO_MAKER},
    [PROBLEM_CHAIN_CLOBBERED] = {"warning", "chain-clobbered",
                                 "Programs may miss capabilities. " REPORT_TO_MAKER},
    [PROBLEM_UNKNOWN_EXTENSION] =
        {"note", "unknown-extension",
         "If it is published, build capsdump from a newer registry to see its structs."},
    [PROBLEM_OLDER_REVISION] = {"note", "older-revision", "Members that the driver left unwritten are null."},
    [PROBLEM_QUERY_UNPLANNED] = {"note", "query-unplanned", "Give it a row in src/worker/plan.c."},
    [PROBLEM_NO_WINDOW_SYSTEM] = {"note", "no-window-system",
                                  "Run inside a desktop session to see its surfaces."},
    [PROBLEM_DISPLAYS_UNKNOWN] = {"note", "displays-unknown",
                                  "That is usual for a compute card, and in a container."},
    [PROBLEM_CARD_NO_KERNEL_DRIVER] = {"warning", "card-no-kernel-driver"},
    [PROBLEM_CARD_NO_DRIVER] = {"warning", "card-no-driver"},
    [PROBLEM_CARD_NOT_IN_CONTAINER] = {"note", "card-not-in-container"},
    [PROBLEM_CARD_NO_GRAPHICS_CAPABILITY] = {"warning", "card-no-graphics-capability"},
    [PROBLEM_CARD_FILTERED] = {"warning", "card-filtered"},
    [PROBLEM_CARD_NO_ACCESS] = {"error", "card-no-access"},
    [PROBLEM_CARD_DRIVER_FAILED] = {"error", "card-driver-failed"},
    [PROBLEM_CARD_UNSUPPORTED] = {"warning", "card-unsupported"},
    [PROBLEM_CARD_WRONG_KERNEL_DRIVER] = {"warning", "card-wrong-kernel-driver"},
    [PROBLEM_CARD_IN_MIG_MODE] = {"note", "card-in-mig-mode"},
    [PROBLEM_CARD_NO_VULKAN] = {"note", "card-no-vulkan"},
};

const char *problem_code(ProblemKind kind)
{
    return KINDS[kind].code;
}

const char *problem_severity(ProblemKind kind)
{
    return KINDS[kind].severity;
}

Draft *draft_problem(DraftStore *drafts, ProblemKind kind, const char *where, const char *message,
                     const char *hint)
{
    Problem problem = {KINDS[kind].severity, KINDS[kind].code, where, message,
                       hint ? hint : KINDS[kind].hint};
    return report_draft_problem(drafts, problem);
}

bool is_collectors_problem(const char *code)
{
    return equals(code, "host-unreachable") || equals(code, "collection-failed");
}
