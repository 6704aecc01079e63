#include <ctype.h>
#include <inttypes.h>

#include "base/strings.h"
#include "model/headlines.h"
#include "model/report.h"
#include "report_renderers.h"

enum { LONGEST_VALUE = 63, GIBIBYTE = 1 << 30 };

typedef VECTOR(const DeviceView *) Devices;

// Kubernetes allows letters, digits, "-", "_" and ".", with a letter or digit at each end.
static const char *legal_value(Arena *arena, const char *text)
{
    char *value = arena_zeroed(arena, LONGEST_VALUE + 1);
    size_t length = 0;
    for (const unsigned char *at = (const unsigned char *)text; *at && length < LONGEST_VALUE; at++)
        if (isalnum(*at))
            value[length++] = (char)*at;
        else if (length && isalnum((unsigned char)value[length - 1]))
            value[length++] = *at == '.' ? '.' : '-';
    if (length && !isalnum((unsigned char)value[length - 1]))
        value[length - 1] = '\0';
    return value;
}

// An unknown value, NULL, gives no label.
static void print_label(Printer *printer, const char *name, const char *value)
{
    if (value)
        print_line(printer, STYLE_PLAIN, "capsdump.feature.node.kubernetes.io/%s=%s", name,
                   legal_value(printer->arena, value));
}

static const char *shared_summary(Devices gpus, const char *key)
{
    const char *shared = NULL;
    FOR_EACH (gpu, gpus) {
        const char *value = JSON_STRING((*gpu)->device, "summary", key);
        if (!value)
            return NULL;
        shared = !shared || equals(shared, value) ? value : "mixed";
    }
    return shared;
}

// The least of a number over the GPUs, or 0 if one of them does not give it.
static uint64_t least(Devices gpus, const char *const *path)
{
    uint64_t lowest = UINT64_MAX;
    FOR_EACH (gpu, gpus) {
        uint64_t value = yyjson_get_uint(json_follow((*gpu)->device, path));
        lowest = value < lowest ? value : lowest;
    }
    return lowest;
}

static const char *shared_support(Devices gpus, const Headline *headline)
{
    size_t counts[SUPPORT_UNKNOWN + 1] = {0};
    FOR_EACH (gpu, gpus)
        counts[headline_support(*gpu, headline)]++;
    if (counts[SUPPORT_YES] && counts[SUPPORT_NO])
        return "mixed";
    return counts[SUPPORT_UNKNOWN] ? NULL : counts[SUPPORT_YES] ? "true" : "false";
}

static void print_gpu_labels(Printer *printer, Devices gpus)
{
    static const char *const SUMMARY_LABELS[][2] = {{"vendor", "vendor"},
                                                    {"model", "name"},
                                                    {"type", "type"},
                                                    {"driver", "driver"},
                                                    {"driver-version", "driverVersion"}};
    Arena *arena = printer->arena;
    for (size_t index = 0; index < COUNT_OF(SUMMARY_LABELS); index++)
        print_label(printer, SUMMARY_LABELS[index][0], shared_summary(gpus, SUMMARY_LABELS[index][1]));
    uint64_t api =
        least(gpus, (const char *[]){"properties", "VkPhysicalDeviceProperties", "apiVersion", NULL});
    if (api) {
        print_label(printer, "api-major", arena_printf(arena, "%u", API_MAJOR(api)));
        print_label(printer, "api-minor", arena_printf(arena, "%u", API_MINOR(api)));
    }
    // To the nearest, since what the driver keeps for itself changes a heap's size by a little.
    uint64_t bytes = least(gpus, (const char *[]){"summary", "vramBytes", NULL});
    if (bytes)
        print_label(printer, "vram-gib", arena_printf(arena, "%" PRIu64, (bytes / (GIBIBYTE / 2) + 1) / 2));
    for (const Headline *headline = HEADLINES; headline->name; headline++)
        print_label(printer, headline->name, shared_support(gpus, headline));
}

static const char *probes_outcome(Devices gpus)
{
    const char *outcome = NULL;
    FOR_EACH (gpu, gpus)
        JSON_EACH_KEY (name, probe, JSON_AT((*gpu)->device, "probes")) {
            const char *status = JSON_STRING(probe, "status");
            if (equals(status, "failed") || (equals(status, "passed") && !outcome))
                outcome = status;
        }
    return outcome;
}

void render_labels(Printer *printer, Json *report)
{
    Devices gpus = {0};
    JSON_EACH (device, JSON_AT(report, "devices")) {
        const DeviceView *view = view_device(printer->arena, report, device);
        if (!is_software_renderer(view))
            PUSH(printer->arena, gpus, view);
    }
    print_label(printer, "gpus", arena_printf(printer->arena, "%zu", gpus.count));
    print_label(printer, "errors", report_has_errors(report) ? "true" : "false");
    print_label(printer, "probes", probes_outcome(gpus));
    if (gpus.count)
        print_gpu_labels(printer, gpus);
}
