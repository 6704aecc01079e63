
#include <inttypes.h>

#include "base/dates.h"
#include "base/strings.h"
#include "model/headlines.h"
#include "report_renderers.h"

// One gauge. Its samples are written together, and its heading before the first of them.
typedef struct {
    Printer *printer;
    const char *name, *help;
    Names written; // label sets, since a repeated one would cost the whole file
} Metric;

#define LABELS(...) ((const char *[]){__VA_ARGS__, NULL})

// Backslashes and quotes are escaped, and control characters become spaces.
static const char *label_value(Arena *arena, const char *text)
{
    char *value = arena_zeroed(arena, 2 * strlen(text) + 1), *end = value;
    for (; *text; text++) {
        if (*text == '\\' || *text == '"')
            *end++ = '\\';
        size_t control = control_length(text);
        *end++ = (char)(control ? ' ' : *text);
        text += control ? control - 1 : 0;
    }
    return value;
}

// `labels` has names and values in turn. Labels with an unknown value are left out.
static void sample(Metric *metric, const char *const *labels, const char *value)
{
    Printer *printer = metric->printer;
    Names pairs = {0};
    for (; labels && *labels; labels += 2)
        if (labels[1])
            PUSH(
                printer->arena, pairs,
                arena_printf(printer->arena, "%s=\"%s\"", labels[0], label_value(printer->arena, labels[1])));
    const char *set =
        pairs.count ? arena_printf(printer->arena, "{%s}", join(printer->arena, pairs, ",")) : "";
    if (!value || names_contain(metric->written, set))
        return;
    if (!metric->written.count) {
        print_line(printer, STYLE_PLAIN, "# HELP capsdump_%s %s", metric->name, metric->help);
        print_line(printer, STYLE_PLAIN, "# TYPE capsdump_%s gauge", metric->name);
    }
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
    size_t gpus = 0;
    JSON_EACH (device, JSON_AT(report, "devices"))
        gpus += !is_software_renderer(view_device(metric->printer->arena, report, device));
    sample(metric, NULL, count(metric, gpus));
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

static void link_samples(Metric *metric, Json *report, const char *key)
{
    JSON_EACH (card, JSON_AT(report, "host", "pciGpus"))
        sample(metric, LABELS("pci_address", JSON_STRING(card, "address")),
               number(metric, JSON_AT(card, "link", key)));
}

static void link_widths(Metric *metric, Json *report)
{
    link_samples(metric, report, "width");
}

static void link_max_widths(Metric *metric, Json *report)
{
    link_samples(metric, report, "maxWidth");
}

static void device_info(Metric *metric, const DeviceView *view, const char *index)
{
    Json *summary = JSON_AT(view->device, "summary");
    sample(metric,
           LABELS("device", index, "name", JSON_STRING(summary, "name"), "vendor",
                  JSON_STRING(summary, "vendor"), "type", JSON_STRING(summary, "type"), "api_version",
                  JSON_STRING(summary, "apiVersion"), "driver", JSON_STRING(summary, "driver"),
                  "driver_version", JSON_STRING(summary, "driverVersion"), "pci_address",
                  JSON_STRING(summary, "pciAddress"), "uuid", JSON_STRING(summary, "uuid"), "fingerprint",
                  JSON_STRING(view->device, "fingerprint")),
           "1");
}

static void device_memory(Metric *metric, const DeviceView *view, const char *index)
{
    sample(metric, LABELS("device", index), number(metric, JSON_AT(view->device, "summary", "vramBytes")));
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
    JSON_EACH_KEY (name, probe, JSON_AT(view->device, "probes")) {
        const char *status = JSON_STRING(probe, "status");
        sample(metric, LABELS("device", index, "probe", name),
               equals(status, "passed")   ? "1"
               : equals(status, "failed") ? "0"
                                          : NULL);
    }
}

static void probe_bandwidths(Metric *metric, const DeviceView *view, const char *index)
{
    static const char *const COPIES[][2] = {{"upload", "uploadBytesPerSecond"},
                                            {"download", "downloadBytesPerSecond"},
                                            {"device", "deviceBytesPerSecond"}};
    for (size_t at = 0; at < COUNT_OF(COPIES); at++)
        sample(metric, LABELS("device", index, "copy", COPIES[at][0]),
               number(metric, JSON_AT(view->device, "probes", "memory", COPIES[at][1])));
}

static const struct {
    const char *name, *help;
    void (*of_report)(Metric *metric, Json *report);
    void (*of_device)(Metric *metric, const DeviceView *view, const char *index);
} METRICS[] = {
    {"info", "The version of capsdump that made the report.", tool_info},
    {"capture_timestamp_seconds", "When the report was made.", capture_time},
    {"gpus", "Vulkan devices, without software renderers.", gpu_count},
    {"problems", "Problems in the report.", problem_counts},
    {"problem_info", "Each kind of problem in the report.", problem_codes},
    {"pci_link_lanes", "The width of a card's PCIe link.", link_widths},
    {"pci_link_max_lanes", "The widest PCIe link that a card can have.", link_max_widths},
    {"device_info", "A Vulkan device and its driver.", .of_device = device_info},
    {"device_vram_bytes", "Device-local memory.", .of_device = device_memory},
    {"device_compute_units", "AMD's active compute units, or NVIDIA's SMs.",
     .of_device = device_compute_units},
    {"device_capability", "Whether a device has a capability.", .of_device = device_capabilities},
    {"probe_success", "Whether a probe that the device supports passed.", .of_device = probe_results},
    {"probe_bandwidth_bytes_per_second", "What the memory probe measured.", .of_device = probe_bandwidths},
};

void render_prometheus(Printer *printer, Json *report)
{
    for (size_t index = 0; index < COUNT_OF(METRICS); index++) {
        Metric metric = {printer, METRICS[index].name, METRICS[index].help};
        if (METRICS[index].of_report)
            METRICS[index].of_report(&metric, report);
        else
            JSON_EACH (device, JSON_AT(report, "devices"))
                METRICS[index].of_device(&metric, view_device(printer->arena, report, device),
                                         number(&metric, JSON_AT(device, "index")));
    }
}
