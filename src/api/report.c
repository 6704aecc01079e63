#include "api/report.h"

#include "api/call.h"
#include "api/worker_program.h"
#include "base/files.h"
#include "base/strings.h"
#include "capture/capture.h"
#include "formats/load.h"
#include "model/anonymise.h"
#include "model/report.h"

// `path` is that of the file that could not be read, or NULL.
static Json *anonymous_failure(Arena *arena, bool is_anonymous, const char *path, Error *error)
{
    if (is_anonymous)
        anonymise_error(arena, error, (Names){&path, path != NULL});
    return NULL;
}

static Json *narrow(Arena *arena, Json *report, const char *selector, bool is_anonymous, Error *error)
{
    if (!selector && !is_anonymous)
        return report;
    DraftStore *drafts = draft_store_new(arena);
    Draft *edited = yyjson_val_mut_copy(drafts, report);
    if (selector && !report_select_devices(arena, edited, selector, error))
        return anonymous_failure(arena, is_anonymous, NULL, error);
    if (is_anonymous)
        report_anonymise(arena, edited);
    return json_from_draft(arena, edited);
}

static Json *narrow_as_asked(Arena *arena, const Options *options, Json *report, const char *path,
                             Error *error)
{
    return report ? narrow(arena, report, options->device, options->anonymous, error)
                  : anonymous_failure(arena, options->anonymous, path, error);
}

Json *narrow_held_report(Arena *arena, const Options *options, const capsdump_report *report, Error *error)
{
    return narrow(arena, report->json, equals(options->device, report->selector) ? NULL : options->device,
                  options->anonymous && !report->is_anonymous, error);
}

typedef struct {
    const Options *options;
    size_t *withheld_lines;
} OutputListener;

// Loaders, layers and drivers may print anything, so none of it is safe for --anonymous.
static void pass_on_driver_output(Arena *arena, const void *context, const char *line)
{
    const OutputListener *listener = context;
    if (!listener->options->anonymous)
        tell_user(arena, listener->options, arena_printf(arena, "from Vulkan: %s", line));
    else if (!(*listener->withheld_lines)++)
        tell_user(arena, listener->options, "Vulkan printed messages, which --anonymous leaves out");
}

Json *capture_as_asked(Arena *arena, const Options *options, bool is_basic, Error *error)
{
    CaptureRequest request = {
        .worker_program = find_worker_program(arena),
        .depth = options->full ? DEPTH_FULL
                 : is_basic    ? DEPTH_SUMMARY
                               : DEPTH_DEFAULT,
        .timeout_seconds = options->timeout_seconds,
        .device_selector = options->device,
        .probes = options->probes,
        .progress = options->progress,
        .on_driver_output = pass_on_driver_output,
        .listener = &(OutputListener){options, &(size_t){0}},
    };
    Json *report = capture_report(arena, &request, error);
    return report ? narrow(arena, report, NULL, options->anonymous, error)
                  : anonymous_failure(arena, options->anonymous, NULL, error);
}

Json *load_as_asked(Arena *arena, const Options *options, const char *path, Error *error)
{
    return narrow_as_asked(arena, options, report_load(arena, path, error), path, error);
}

capsdump_status report_status(Json *report)
{
    if (!yyjson_arr_size(JSON_AT(report, "devices")))
        return CAPSDUMP_NO_DEVICE;
    JSON_EACH (device, JSON_AT(report, "devices"))
        JSON_EACH_KEY (name, probe, JSON_AT(device, "probes"))
            if (equals(JSON_STRING(probe, "status"), "failed"))
                return CAPSDUMP_NO;
    return report_has_errors(report) ? CAPSDUMP_INCOMPLETE : CAPSDUMP_OK;
}

typedef struct ReportOrder {
    Json *(*obtain)(const struct ReportOrder *order, Error *error);
    const Options *options;
    FileBytes file;
    capsdump_report *made;
} ReportOrder;

static capsdump_status fill_report(MAYBE_UNUSED Arena *scratch, void *context, Error *error)
{
    ReportOrder *order = context;
    if (!(order->made = calloc(1, sizeof *order->made)))
        out_of_memory();
    atomic_init(&order->made->holders, 1);
    const char *selector = order->options->device;
    order->made->selector = selector ? arena_strdup(&order->made->arena, selector) : NULL;
    order->made->is_anonymous = order->options->anonymous;
    order->made->json = order->obtain(order, error);
    return order->made->json ? report_status(order->made->json) : CAPSDUMP_ERROR;
}

static capsdump_status make_report(ReportOrder order, capsdump_report **report)
{
    order.options = options_or_defaults(order.options);
    capsdump_status status = call_guarded(fill_report, &order);
    bool is_wanted = report && status != CAPSDUMP_ERROR;
    if (report)
        *report = is_wanted ? order.made : NULL;
    if (!is_wanted)
        capsdump_report_free(order.made);
    return status;
}

static Json *from_machine(const ReportOrder *order, Error *error)
{
    order->made->is_live = true;
    return capture_as_asked(&order->made->arena, order->options, false, error);
}

static Json *from_file(const ReportOrder *order, Error *error)
{
    if (!order->file.path) {
        fail(error, "the path must not be NULL");
        return NULL;
    }
    Arena *arena = &order->made->arena;
    order->made->path = arena_strdup(arena, order->file.path);
    order->made->full_path = path_from(arena, real_path(arena, "."), order->made->path);
    return load_as_asked(arena, order->options, order->made->path, error);
}

static Json *from_bytes(const ReportOrder *order, Error *error)
{
    Arena *arena = &order->made->arena;
    return narrow_as_asked(arena, order->options, report_from_bytes(arena, order->file, error), NULL, error);
}

capsdump_status capsdump_capture(const capsdump_options *options, capsdump_report **report)
{
    return make_report((ReportOrder){from_machine, options}, report);
}

capsdump_status capsdump_load(const char *path, const capsdump_options *options, capsdump_report **report)
{
    return make_report((ReportOrder){from_file, options, {path}}, report);
}

capsdump_status capsdump_parse(const void *bytes, size_t size, const capsdump_options *options,
                               capsdump_report **report)
{
    return make_report((ReportOrder){from_bytes, options, {"-", bytes ? bytes : "", bytes ? size : 0}},
                       report);
}

size_t capsdump_device_count(const capsdump_report *report)
{
    return report ? yyjson_arr_size(JSON_AT(report->json, "devices")) : 0;
}

capsdump_report *hold_report(const capsdump_report *report)
{
    capsdump_report *held = (capsdump_report *)report;
    if (held)
        atomic_fetch_add(&held->holders, 1);
    return held;
}

void capsdump_report_free(capsdump_report *report)
{
    if (!report || atomic_fetch_sub(&report->holders, 1) > 1)
        return;
    arena_release(&report->arena);
    free(report);
}
