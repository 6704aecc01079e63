#include "formats/migration.h"

#include "base/splice.h"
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

static Draft *summary_of_version_2(DraftStore *drafts, Json *device)
{
    Draft *summary = draft_copy(drafts, JSON_AT(device, "summary"));
    uint64_t stored = DRAFT_UINT(summary, "vramBytes");
    LocalMemory memory = summary_local_memory(summary, draft_copy(drafts, JSON_AT(device, "memory")));
    if (!came_from_heaps(stored, JSON_AT(device, "memory", "memoryHeaps")))
        memory.total = stored;
    Field own = field_named("VkPhysicalDeviceDriverProperties", "driverInfo"), twin = promotion_twin(own);
    Json *properties = JSON_AT(device, "properties");
    summary_complete(drafts, summary, memory,
                     OR_ELSE(JSON_STRING(properties, own.structure->name, own.member->name),
                             JSON_STRING(properties, twin.structure->name, twin.member->name)));
    return summary;
}

Json *report_migrated(Arena *arena, Json *report)
{
    Json *version = JSON_AT(report, "schemaVersion");
    if (yyjson_get_uint(version) == REPORT_SCHEMA_VERSION)
        return report;
    DraftStore *drafts = draft_store_new(arena);
    Splices splices = {0};
    PUSH(arena, splices, {version, json_from_draft(arena, yyjson_mut_uint(drafts, REPORT_SCHEMA_VERSION))});
    if (yyjson_is_obj(JSON_AT(report, "host"))) {
        Draft *host = draft_copy(drafts, JSON_AT(report, "host"));
        report_complete_host(drafts, host);
        PUSH(arena, splices, {JSON_AT(report, "host"), json_from_draft(arena, host)});
    }
    JSON_EACH (device, JSON_AT(report, "devices"))
        if (yyjson_is_obj(JSON_AT(device, "summary")))
            PUSH(arena, splices,
                 {JSON_AT(device, "summary"), json_from_draft(arena, summary_of_version_2(drafts, device))});
    return json_spliced(arena, report, splices);
}
