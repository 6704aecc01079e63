#include <ctype.h>
#include <inttypes.h>

#include "base/strings.h"
#include "model/gpus.h"
#include "model/headlines.h"
#include "model/probes.h"
#include "model/report.h"
#include "report_renderers.h"

enum { LONGEST_VALUE = 63, GIBIBYTE = 1 << 30 };

typedef VECTOR(const DeviceView *) GpuViews;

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

static const char *shared_summary(GpuViews gpus, const char *key)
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

// 0 if one of the GPUs does not give its version.
static uint64_t lowest_api_version(GpuViews gpus)
{
    uint64_t lowest = UINT64_MAX;
    FOR_EACH (gpu, gpus)
        lowest = (*gpu)->api_version < lowest ? (*gpu)->api_version : lowest;
    return lowest;
}

// Of the smallest card, since an integrated GPU beside it takes nothing away; 0 with no card.
static const char *least_vram_gib(Arena *arena, GpuViews gpus)
{
    uint64_t least = 0;
    FOR_EACH (gpu, gpus) {
        Json *bytes = JSON_AT((*gpu)->device, "summary", "vramBytes");
        if (!yyjson_is_uint(bytes))
            return NULL;
        if (yyjson_get_uint(bytes) && (!least || yyjson_get_uint(bytes) < least))
            least = yyjson_get_uint(bytes);
    }
    // To the nearest, since what the driver keeps for itself changes a heap's size by a little.
    return arena_printf(arena, "%" PRIu64, (least / (GIBIBYTE / 2) + 1) / 2);
}

static const char *shared_support(GpuViews gpus, const Headline *headline)
{
    size_t counts[SUPPORT_UNKNOWN + 1] = {0};
    FOR_EACH (gpu, gpus)
        counts[headline_support(*gpu, headline)]++;
    if (counts[SUPPORT_YES] && counts[SUPPORT_NO])
        return "mixed";
    return counts[SUPPORT_UNKNOWN] ? NULL : counts[SUPPORT_YES] ? "true" : "false";
}

static void print_gpu_labels(Printer *printer, GpuViews gpus)
{
    static const char *const SUMMARY_LABELS[][2] = {{"vendor", "vendor"},
                                                    {"model", "name"},
                                                    {"type", "type"},
                                                    {"driver", "driver"},
                                                    {"driver-version", "driverVersion"},
                                                    {"driver-release", "driverRelease"}};
    Arena *arena = printer->arena;
    for (size_t index = 0; index < COUNT_OF(SUMMARY_LABELS); index++)
        print_label(printer, SUMMARY_LABELS[index][0], shared_summary(gpus, SUMMARY_LABELS[index][1]));
    uint64_t api = lowest_api_version(gpus);
    if (api) {
        print_label(printer, "api-major", arena_printf(arena, "%u", API_MAJOR(api)));
        print_label(printer, "api-minor", arena_printf(arena, "%u", API_MINOR(api)));
    }
    print_label(printer, "vram-gib", least_vram_gib(arena, gpus));
    for (const Headline *headline = HEADLINES; headline->name; headline++)
        print_label(printer, headline->name, shared_support(gpus, headline));
}

// The worst of any device, also of one that repeats a GPU. A skipped probe keeps the rest from "passed".
static const char *probes_outcome(const GpuInventory *inventory)
{
    static const ProbeStatus WORST_FIRST[] = {PROBE_FAILED, PROBE_SKIPPED, PROBE_PASSED};
    bool seen[PROBE_STATUS_UNKNOWN + 1] = {0};
    FOR_EACH (place, inventory->devices)
        JSON_EACH_KEY (name, probe, JSON_AT(place->device, "probes"))
            seen[probe_status_named(JSON_STRING(probe, "status"))] |= !place->is_software;
    for (size_t i = 0; i < COUNT_OF(WORST_FIRST); i++)
        if (seen[WORST_FIRST[i]])
            return probe_status_name(WORST_FIRST[i]);
    return NULL;
}

void render_labels(Printer *printer, Json *report)
{
    GpuInventory inventory = gpu_inventory(printer->arena, report);
    GpuViews gpus = {0};
    FOR_EACH (device, inventory.working)
        PUSH(printer->arena, gpus, view_device(printer->arena, report, *device));
    print_label(printer, "gpus", arena_printf(printer->arena, "%zu", gpus.count));
    print_label(printer, "errors", report_has_errors(report) || inventory.broken_count ? "true" : "false");
    print_label(printer, "probes", probes_outcome(&inventory));
    if (gpus.count)
        print_gpu_labels(printer, gpus);
}
