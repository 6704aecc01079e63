#include "formats/migration.h"

#include "base/splice.h"
#include "base/strings.h"
#include "formats/rounding.h"
#include "model/promotion.h"
#include "model/report.h"
#include "model/summary.h"

// Version 1's vramBytes was the largest device-local heap, or their sum. Any other figure did not come from
// the heaps, so they cannot correct it.
static bool came_from_heaps(uint64_t bytes, Json *heaps)
{
    uint64_t sum = 0;
    JSON_EACH (heap, heaps)
        if (json_has_string(JSON_AT(heap, "flags"), "VK_MEMORY_HEAP_DEVICE_LOCAL_BIT")) {
            sum += JSON_UINT(heap, "size");
            if (bytes == JSON_UINT(heap, "size"))
                return true;
        }
    return bytes && bytes == sum;
}

static const char *stored_driver_property(Json *device, const char *member)
{
    Field own = field_named("VkPhysicalDeviceDriverProperties", member);
    const char *text = JSON_STRING(device, "properties", own.structure->name, member);
    return text ? text : JSON_STRING(device, "properties", aggregate_of(own.structure)->name, member);
}

static Draft *summary_of_version_2(DraftStore *drafts, Json *device, Draft *notes)
{
    Draft *summary = draft_copy(drafts, JSON_AT(device, "summary"));
    uint64_t stored = DRAFT_UINT(summary, "vramBytes");
    LocalMemory memory = local_memory_of(draft_copy(drafts, JSON_AT(device, "memory")), summary);
    if (memory.is_impossible)
        note_impossible_heap(drafts, notes, JSON_UINT(device, "index"));
    else if (!came_from_heaps(stored, JSON_AT(device, "memory", "memoryHeaps")))
        memory.total = stored;
    summary_complete(drafts, summary, memory,
                     (DriverVersion){.driver_id = stored_driver_property(device, "driverID"),
                                     .driver_info = stored_driver_property(device, "driverInfo")});
    return summary;
}

static void add_splice(Arena *arena, Splices *splices, Json *old, Draft *new)
{
    PUSH(arena, *splices, {old, json_from_draft(arena, new)});
}

static Json *report_of_version_2(Arena *arena, Json *report)
{
    DraftStore *drafts = draft_store_new(arena);
    Splices splices = {0};
    add_splice(arena, &splices, JSON_AT(report, "schemaVersion"), yyjson_mut_uint(drafts, 2));
    if (yyjson_is_obj(JSON_AT(report, "host"))) {
        Draft *host = draft_copy(drafts, JSON_AT(report, "host"));
        report_complete_host(drafts, host);
        // Version 1 was captured on Linux alone.
        if (equals(JSON_STRING(report, "source", "format"), "capsdump") && DRAFT_STRING(host, "kernel"))
            draft_set(drafts, host, "platform", yyjson_mut_str(drafts, "linux"));
        add_splice(arena, &splices, JSON_AT(report, "host"), host);
    }
    Json *old_problems = JSON_AT(report, "problems");
    Draft *problems = draft_copy(drafts, old_problems);
    JSON_EACH (device, JSON_AT(report, "devices"))
        if (yyjson_is_obj(JSON_AT(device, "summary")))
            add_splice(arena, &splices, JSON_AT(device, "summary"),
                       summary_of_version_2(drafts, device, problems));
    if (yyjson_mut_arr_size(problems) > yyjson_arr_size(old_problems))
        add_splice(arena, &splices, old_problems, problems);
    return json_spliced(arena, report, splices);
}

Json *report_migrated(Arena *arena, Json *report)
{
    report = with_rounding_recorded(arena, report);
    return JSON_UINT(report, "schemaVersion") == 1 ? report_of_version_2(arena, report) : report;
}
