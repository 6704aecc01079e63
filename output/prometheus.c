#include <inttypes.h>

#include "base/dates.h"
#include "base/strings.h"
#include "gauge.h"
#include "model/gpus.h"
#include "model/headlines.h"
#include "model/probes.h"
#include "report_renderers.h"

// One gauge. Its samples are written together, and its heading before the first of them.
typedef struct {
    Printer *printer;
    const char *name, *help;
    const char *key; // of the value, where one function serves several metrics
    Names written;   // label sets, since a repeated one would cost the whole file
} Metric;

static const char *with_spaces_for_controls(Arena *arena, const char *text)
{
    char *plain = arena_zeroed(arena, strlen(text) + 1);
    for (char *end = plain; *text; text += OR_ELSE(control_length(text), 1))
        *end++ = (char)(control_length(text) ? ' ' : *text);
    return plain;
}

// A NULL value is unknown, and gives no sample.
static void sample(Metric *metric, const char *const *labels, const char *value)
{
    Printer *printer = metric->printer;
    Names plain = {0};
    for (; labels && *labels; labels += 2) {
        PUSH(printer->arena, plain, labels[0]);
        PUSH(printer->arena, plain, labels[1] ? with_spaces_for_controls(printer->arena, labels[1]) : NULL);
    }
    PUSH(printer->arena, plain, NULL);
    const char *set = gauge_labels(printer->arena, plain.items);
    if (!value || names_contain(metric->written, set))
        return;
    if (!metric->written.count)
        print_gauge_heading(printer, metric->name, metric->help);
    PUSH(printer->arena, metric->written, set);
    print_line(printer, STYLE_PLAIN, "capsdump_%s%s %s", metric->name, set, value);
}

// NULL for an unknown number, which gives no sample.
static const char *number(Metric *metric, Json *value)
{
    return yyjson_is_num(value) ? value_text(metric->printer->arena, value) : NULL;
}

static const char *count(Metric *metric, size_t value)
{
    return arena_printf(metric->printer->arena, "%zu", value);
}

static void tool_info(Metric *metric, Json *report)
{
    sample(metric,
           LABELS("version", JSON_STRING(report, "tool", "version"), "registry",
                  JSON_STRING(report, "tool", "registry")),
           "1");
}

static void capture_time(Metric *metric, Json *report)
{
    int64_t seconds;
    if (parse_time(JSON_STRING(report, "capturedAt"), &seconds))
        sample(metric, NULL, arena_printf(metric->printer->arena, "%" PRId64, seconds));
}

static void gpu_count(Metric *metric, Json *report)
{
    sample(metric, NULL, count(metric, gpu_inventory(metric->printer->arena, report).working.count));
}

static void broken_gpu_count(Metric *metric, Json *report)
{
    if (yyjson_is_arr(JSON_AT(report, "host", "pciGpus")))
        sample(metric, NULL, count(metric, gpu_inventory(metric->printer->arena, report).broken_count));
}

static void problem_counts(Metric *metric, Json *report)
{
    static const char *const SEVERITIES[] = {"error", "warning", "note"};
    for (size_t index = 0; index < COUNT_OF(SEVERITIES); index++) {
        size_t problems = 0;
        JSON_EACH (problem, JSON_AT(report, "problems"))
            problems += equals(JSON_STRING(problem, "severity"), SEVERITIES[index]);
        sample(metric, LABELS("severity", SEVERITIES[index]), count(metric, problems));
    }
}

static void problem_codes(Metric *metric, Json *report)
{
    JSON_EACH (problem, JSON_AT(report, "problems"))
        sample(metric,
               LABELS("severity", JSON_STRING(problem, "severity"), "code", JSON_STRING(problem, "code")),
               "1");
}

static void link_lanes(Metric *metric, Json *report)
{
    JSON_EACH (card, JSON_AT(report, "host", "pciGpus"))
        sample(metric, LABELS("pci_address", JSON_STRING(card, "address")),
               number(metric, JSON_AT(card, "link", metric->key)));
}

static void device_info(Metric *metric, const DeviceView *view, const char *index)
{
    Json *summary = JSON_AT(view->device, "summary");
    sample(metric,
           LABELS("device", index, "name", JSON_STRING(summary, "name"), "vendor",
                  JSON_STRING(summary, "vendor"), "type", JSON_STRING(summary, "type"), "api_version",
                  JSON_STRING(summary, "apiVersion"), "driver", JSON_STRING(summary, "driver"),
                  "driver_version", JSON_STRING(summary, "driverVersion"), "driver_release",
                  JSON_STRING(summary, "driverRelease"), "pci_address", JSON_STRING(summary, "pciAddress"),
                  "uuid", JSON_STRING(summary, "uuid"), "fingerprint",
                  JSON_STRING(view->device, "fingerprint")),
           "1");
}

static void device_memory(Metric *metric, const DeviceView *view, const char *index)
{
    sample(metric, LABELS("device", index), number(metric, JSON_AT(view->device, "summary", metric->key)));
}

static void device_compute_units(Metric *metric, const DeviceView *view, const char *index)
{
    Json *properties = JSON_AT(view->device, "properties");
    Json *units =
        OR_ELSE(JSON_AT(properties, "VkPhysicalDeviceShaderCoreProperties2AMD", "activeComputeUnitCount"),
                JSON_AT(properties, "VkPhysicalDeviceShaderSMBuiltinsPropertiesNV", "shaderSMCount"));
    sample(metric, LABELS("device", index), number(metric, units));
}

static void device_capabilities(Metric *metric, const DeviceView *view, const char *index)
{
    static const char *const VALUES[] = {[SUPPORT_NO] = "0", [SUPPORT_YES] = "1", [SUPPORT_UNKNOWN] = NULL};
    for (const Headline *headline = HEADLINES; headline->name; headline++)
        sample(metric, LABELS("device", index, "capability", headline->name),
               VALUES[headline_support(view, headline)]);
}

static void probe_results(Metric *metric, const DeviceView *view, const char *index)
{
    static const char *const VALUES[PROBE_STATUS_UNKNOWN + 1] = {[PROBE_PASSED] = "1", [PROBE_FAILED] = "0"};
    JSON_EACH_KEY (name, probe, JSON_AT(view->device, "probes"))
        sample(metric, LABELS("device", index, "probe", name),
               VALUES[probe_status_named(JSON_STRING(probe, "status"))]);
}

static void skipped_probes(Metric *metric, const DeviceView *view, const char *index)
{
    JSON_EACH_KEY (name, probe, JSON_AT(view->device, "probes"))
        if (probe_status_named(JSON_STRING(probe, "status")) == PROBE_SKIPPED)
            sample(metric, LABELS("device", index, "probe", name), "1");
}

static void busy_probes(Metric *metric, const DeviceView *view, const char *index)
{
    JSON_EACH_KEY (name, probe, JSON_AT(view->device, "probes"))
        if (yyjson_is_bool(JSON_AT(probe, PROBE_BUSY_KEY)))
            sample(metric, LABELS("device", index, "probe", name),
                   yyjson_is_true(JSON_AT(probe, PROBE_BUSY_KEY)) ? "1" : "0");
}

static void probe_methods(Metric *metric, const DeviceView *view, const char *index)
{
    JSON_EACH_KEY (name, probe, JSON_AT(view->device, "probes"))
        if (JSON_STRING(probe, PROBE_METHOD_KEY))
            sample(metric,
                   LABELS("device", index, "probe", name, "method", JSON_STRING(probe, PROBE_METHOD_KEY)),
                   "1");
}

// The metric's key is the name of its label: a copy is measured in bytes, and a type in operations.
static void measured_speeds(Metric *metric, const DeviceView *view, const char *index)
{
    for (const ProbeSpeed *speed = probe_speeds; speed < probe_speeds + SPEED_COUNT; speed++)
        if (speed->is_bytes == equals(metric->key, "copy"))
            sample(metric, LABELS("device", index, metric->key, speed->label),
                   number(metric, JSON_AT(view->device, "probes", probe_name(speed->probe), speed->key)));
}

static const struct {
    const char *name, *help;
    void (*of_report)(Metric *metric, Json *report);
    void (*of_device)(Metric *metric, const DeviceView *view, const char *index);
    const char *key;
} METRICS[] = {
    {"info", "The version of capsdump that made the report.", tool_info},
    {"capture_timestamp_seconds", "When the report was made.", capture_time},
    {"gpus", "GPUs that programs can use, each counted once.", gpu_count},
    {"broken_gpus", "Cards that should have a Vulkan device and have none.", broken_gpu_count},
    {"problems", "Problems in the report.", problem_counts},
    {"problem_info", "Each kind of problem in the report.", problem_codes},
    {"pci_link_lanes", "The width of a card's PCIe link.", link_lanes, .key = "width"},
    {"pci_link_max_lanes", "The widest PCIe link that a card can have.", link_lanes, .key = "maxWidth"},
    {"device_info", "A Vulkan device and its driver.", .of_device = device_info},
    {"device_vram_bytes", "Memory on the card itself.", .of_device = device_memory, "vramBytes"},
    {"device_memory_bytes", "Device-local memory, on the card or shared with the system.",
     .of_device = device_memory, "memoryBytes"},
    {"device_free_bytes", "Device-local memory that a program could still have.", .of_device = device_memory,
     "freeBytes"},
    {"device_compute_units", "AMD's active compute units, or NVIDIA's SMs.",
     .of_device = device_compute_units},
    {"device_capability", "Whether a device has a capability.", .of_device = device_capabilities},
    {"probe_success", "Whether a probe that the device supports passed.", .of_device = probe_results},
    {"probe_bandwidth_bytes_per_second", "What the memory probe measured.", .of_device = measured_speeds,
     "copy"},
    {"probe_operations_per_second", "Floating-point speed, as a probe measured it.",
     .of_device = measured_speeds, "type"},
    {"probe_skipped", "A probe that could not be tried, as on a full card.", .of_device = skipped_probes},
    {"probe_busy", "Whether a probe measured beside other work.", .of_device = busy_probes},
    {"probe_method_info", "How a probe measured. Compare speeds of one method only.",
     .of_device = probe_methods},
};

void render_prometheus(Printer *printer, Json *report)
{
    VECTOR(const DeviceView *) views = {0};
    JSON_EACH (device, JSON_AT(report, "devices"))
        PUSH(printer->arena, views, view_device(printer->arena, report, device));
    for (size_t index = 0; index < COUNT_OF(METRICS); index++) {
        Metric metric = {printer, METRICS[index].name, METRICS[index].help, METRICS[index].key};
        if (METRICS[index].of_report)
            METRICS[index].of_report(&metric, report);
        else
            FOR_EACH (view, views)
                METRICS[index].of_device(&metric, *view, number(&metric, JSON_AT((*view)->device, "index")));
    }
}
