#include "fleet/audit/kinds.h"

#include "base/strings.h"

static const char *const SEVERITY_NAMES[] = {
    [FINDING_NOTE] = "note", [FINDING_WARNING] = "warning", [FINDING_ERROR] = "error"};

const char *finding_severity_name(FindingSeverity severity)
{
    return SEVERITY_NAMES[severity];
}

FindingSeverity finding_severity_named(const char *name)
{
    for (FindingSeverity severity = FINDING_NOTE; severity <= FINDING_ERROR; severity++)
        if (equals(SEVERITY_NAMES[severity], name))
            return severity;
    return FINDING_NONE;
}

const FindingKindInfo finding_kinds[FINDING_KIND_COUNT] = {
    [FINDING_MISSING_HOST] = {"missing-host", FINDING_ERROR, "Expected, but there is no report",
                              "that the policy expects {have} no report"},
    [FINDING_UNREACHABLE] = {"host-unreachable", FINDING_ERROR, "Unreachable", "could not be reached"},
    [FINDING_NO_DEVICE] = {"no-device", FINDING_ERROR, "No Vulkan device", "{have} no Vulkan device"},
    [FINDING_SOFTWARE_ONLY] = {"software-only", FINDING_ERROR, "Only a software renderer",
                               "{have} only a software renderer", true},
    [FINDING_FEWER_GPUS] = {"fewer-gpus", FINDING_ERROR, "Fewer GPUs than it should have",
                            "{have} {value} of {expected} GPUs"},
    [FINDING_FAILED_PROBE] = {"probe-failed", FINDING_ERROR, "A probe failed",
                              "{have} {cards} that failed a probe"},
    [FINDING_REPORT_ERROR] = {"report-error", FINDING_ERROR, "An error in the report",
                              "{have} the error {value}"},
    [FINDING_UNMET_EXPECTATION] = {"unmet-expectation", FINDING_ERROR, "Not what the policy expects",
                                   "{do} not meet the policy", true},
    [FINDING_UNKNOWN_EXPECTATION] = {"unknown-expectation", FINDING_WARNING,
                                     "The report does not say what the policy asks",
                                     "cannot be shown to meet the policy", true},
    [FINDING_UNEVEN_GPUS] =
        {"uneven-gpus", FINDING_WARNING, "An uneven group: a smaller machine, or one that has lost GPUs",
         "{have} {value} of the {expected} GPUs that others have, so the group is uneven"},
    [FINDING_UNUSED_CARD] = {"unused-card", FINDING_WARNING, "A card that has no Vulkan device",
                             "{have} a card without a Vulkan device ({value})"},
    [FINDING_ODD_CARD] = {"odd-card", FINDING_WARNING, "Another model than its host's other cards",
                          "{have} {cards} in place of {expected}"},
    [FINDING_LESS_MEMORY] = {"less-memory", FINDING_WARNING, "Less memory than its peers",
                             "{have} {cards} with too little memory", true},
    [FINDING_LESS_CAPABLE] = {"less-capable", FINDING_WARNING, "Less capable than its peers",
                              "{have} {cards} less capable than the rest"},
    [FINDING_NARROW_LINK] = {"narrow-link", FINDING_WARNING, "A narrower PCIe link than its peers",
                             "{have} {cards} at x{value} of x{expected}"},
    [FINDING_LOW_BANDWIDTH] = {"low-bandwidth", FINDING_WARNING, "Less bandwidth than its peers",
                               "{have} {cards} with low bandwidth", true},
    [FINDING_SLOW_ARITHMETIC] = {"slow-arithmetic", FINDING_WARNING, "Slower arithmetic than its peers",
                                 "{have} {cards} with slow arithmetic", true},
    [FINDING_RARE_DRIVER] = {"rare-driver", FINDING_WARNING, "A driver that few of this model run",
                             "{have} {cards} on driver {value}, not {expected}"},
    [FINDING_WRONG_CLOCK] = {"wrong-clock", FINDING_WARNING, "A report with an impossible date",
                             "{have} a wrong clock", true},
    [FINDING_OLD_REPORT] = {"old-report", FINDING_NOTE, "A report much older than the others",
                            "{have} an old report", true},
    [FINDING_DIFFERENT] = {"different", FINDING_NOTE, "Unlike its peers", "{have} {cards} unlike the rest"},
};
