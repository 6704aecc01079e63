#include "model/report.h"

#include "base/strings.h"
#include "model/fingerprint.h"
#include "model/summary.h"
#include "registry.h"

static void add_unknown(DraftStore *drafts, Draft *object, const char *const *keys)
{
    for (; *keys; keys++)
        if (!DRAFT_AT(object, *keys))
            yyjson_mut_obj_add_null(drafts, object, *keys);
}

void report_complete_host(DraftStore *drafts, Draft *host)
{
    add_unknown(drafts, host,
                (const char *[]){"name", "id", "model", "platform", "os", "kernel", "arch", "environment",
                                 "pciGpus", NULL});
}

Draft *report_draft(DraftStore *drafts)
{
    Draft *report = yyjson_mut_obj(drafts);
    yyjson_mut_obj_add_uint(drafts, report, "schemaVersion", REPORT_SCHEMA_VERSION);
    Draft *tool = yyjson_mut_obj_add_obj(drafts, report, "tool");
    yyjson_mut_obj_add_str(drafts, tool, "name", "capsdump");
    yyjson_mut_obj_add_str(drafts, tool, "version", CAPSDUMP_VERSION);
    yyjson_mut_obj_add_str(drafts, tool, "registry", registry_version);
    add_unknown(drafts, report,
                (const char *[]){"capturedAt", "source", "host", "instance", "drivers", NULL});
    report_complete_host(drafts, draft_set(drafts, report, "host", yyjson_mut_obj(drafts)));
    add_unknown(drafts, draft_set(drafts, report, "instance", yyjson_mut_obj(drafts)),
                (const char *[]){"apiVersion", "extensions", "layers", "deviceGroups", NULL});
    yyjson_mut_obj_add_arr(drafts, report, "devices");
    yyjson_mut_obj_add_arr(drafts, report, "problems");
    return report;
}

Draft *report_draft_device(DraftStore *drafts)
{
    Draft *device = yyjson_mut_obj(drafts);
    add_unknown(drafts, device,
                (const char *[]){"index", "summary", "fingerprint", "extensions", "features", "properties",
                                 "memory", "queueFamilies", "formats", "queries", NULL});
    return device;
}

void note_impossible_heap(DraftStore *drafts, Draft *problems, uint64_t device_index)
{
    Draft *note = report_draft_problem(
        drafts, (Problem){"note", "impossible-heap", "memory",
                          "The driver gives a heap a size that no machine has, so the memory is unknown.",
                          "Update the driver."});
    yyjson_mut_obj_add_uint(drafts, note, "device", device_index);
    draft_append_once(problems, note);
}

void report_describe_devices(Arena *arena, DraftStore *drafts, Draft *report)
{
    size_t index = 0;
    DRAFT_EACH (device, DRAFT_AT(report, "devices")) {
        draft_set(drafts, device, "index", yyjson_mut_uint(drafts, index));
        Draft *summary = draft_set(drafts, device, "summary", summarise_device(arena, drafts, device));
        if (!DRAFT_UINT(summary, "memoryBytes") &&
            local_memory_of(DRAFT_AT(device, "memory"), summary).is_impossible)
            note_impossible_heap(drafts, DRAFT_AT(report, "problems"), index);
        index++;
    }
}

void report_fingerprint_devices(Arena *arena, DraftStore *drafts, Draft *report)
{
    DRAFT_EACH (device, DRAFT_AT(report, "devices"))
        draft_set(drafts, device, "fingerprint", yyjson_mut_str(drafts, fingerprint_device(arena, device)));
}

Draft *report_draft_problem(DraftStore *drafts, Problem problem)
{
    Draft *object = yyjson_mut_obj(drafts);
    yyjson_mut_obj_add_str(drafts, object, "severity", problem.severity);
    yyjson_mut_obj_add_str(drafts, object, "code", problem.code);
    draft_set(drafts, object, "where", draft_text(drafts, problem.where));
    draft_set(drafts, object, "message", draft_text(drafts, problem.message));
    draft_set(drafts, object, "hint", draft_text(drafts, problem.hint));
    return object;
}

bool report_has_errors(Json *report)
{
    JSON_EACH (problem, JSON_AT(report, "problems"))
        if (equals(JSON_STRING(problem, "severity"), "error"))
            return true;
    return false;
}
