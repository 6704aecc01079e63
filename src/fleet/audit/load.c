// Reads all files, and keeps the report that counts of each machine.
#include "formats/load.h"
#include "base/dates.h"
#include "base/strings.h"
#include "fleet/audit/identity.h"
#include "fleet/audit/stand_ins.h"
#include "fleet/audit/variant.h"
#include "fleet/reading/reports.h"
#include "model/gpus.h"
#include "os/os.h"

enum {
    EXPECTED_NODE_COUNT = 1 << 18,
    EXPECTED_PART_COUNT = 1 << 14,
    // A machine without a working clock starts in 1970 or 2000. No report is older than Vulkan.
    START_OF_2016 = 1451606400,
    CLOCK_SLACK_SECONDS = HOUR_SECONDS,
};

typedef struct {
    Fleet *fleet;
    Memo *variant_parts; // NULL if only summaries are read
} FleetLoading;

static void copy_members(DraftStore *drafts, Draft *object, const Node *from, const char *const *keys)
{
    for (; *keys; keys++)
        if (NODE_AT(from, *keys))
            yyjson_mut_obj_add_val(drafts, object, *keys, node_to_draft(drafts, NODE_AT(from, *keys)));
}

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

// All of a report that gpu_inventory reads.
static Json *outline_of(Arena *arena, const Node *report)
{
    DraftStore *drafts = draft_store_new(arena);
    Draft *outline = yyjson_mut_obj(drafts), *devices = yyjson_mut_obj_add_arr(drafts, outline, "devices");
    copy_members(drafts, outline, report, KEYS("host", "problems"));
    NODE_EACH (device, NODE_AT(report, "devices")) {
        Draft *copy = yyjson_mut_arr_add_obj(drafts, devices);
        copy_members(drafts, copy, *device, KEYS("index", "summary", "driverManifest", "hiddenBy"));
        Draft *properties = yyjson_mut_obj_add_obj(drafts, copy, "properties");
        copy_members(drafts, yyjson_mut_obj_add_obj(drafts, properties, "VkPhysicalDeviceProperties"),
                     NODE_AT(*device, "properties", "VkPhysicalDeviceProperties"),
                     KEYS("vendorID", "deviceID"));
    }
    return json_from_draft(arena, outline);
}

static const char *kept_text(Pool *pool, Json *object, const char *key)
{
    return node_text(node_string(pool, JSON_STRING(object, key)));
}

static void find_gpus(Pool *pool, Host *host)
{
    GpuInventory inventory = gpu_inventory(pool->scratch, outline_of(pool->scratch, host->report));
    for (size_t i = 0; i < inventory.devices.count; i++) {
        const PlacedDevice *placed = &inventory.devices.items[i];
        HostDevice *device = &host->devices.items[i];
        device->is_software = placed->is_software;
        device->is_hidden = placed->hidden_by;
        device->preferred = (size_t)(placed_device(&inventory, placed->preferred) - inventory.devices.items);
        device->link =
            JSON_AT(placed->card, "link") ? node_from_json(pool, JSON_AT(placed->card, "link")) : NULL;
        FOR_EACH (working, inventory.working)
            device->is_gpu |= *working == placed->device;
    }
    host->gpu_count = inventory.working.count;
    FOR_EACH (missing, inventory.missing_cards)
        PUSH(pool->kept, host->deviceless_cards,
             {kept_text(pool, missing->card, "address"), kept_text(pool, missing->problem, "code"),
              kept_text(pool, missing->problem, "message"), missing->state == CARD_BROKEN});
}

static void find_variants(Pool *pool, const FleetLoading *loading, Host *host)
{
    FOR_EACH (device, host->devices)
        if (loading->variant_parts)
            device->variant = variant_of(pool, loading->variant_parts, host->report, device->node);
}

static void *describe_host(Pool *pool, const FoundReport *found, void *context)
{
    const FleetLoading *loading = context;
    Host *host = ARENA_NEW(pool->kept, Host);
    *host = (Host){.file = found->path, .place = found->place, .report = found->report};
    host->is_dated = parse_time(NODE_TEXT(host->report, "capturedAt"), &host->captured_at);
    host->has_wrong_clock =
        host->is_dated && (host->captured_at < START_OF_2016 ||
                           host->captured_at > loading->fleet->request.now + CLOCK_SLACK_SECONDS);
    const Node *model = NODE_AT(host->report, "host", "model"), *devices = NODE_AT(host->report, "devices");
    host->machine_model = node_text(model) ? model : NULL;
    host->devices.items = ARENA_ARRAY(pool->kept, HostDevice, node_count(devices));
    NODE_EACH (node, devices) {
        const Node *summary = NODE_AT(*node, "summary");
        host->devices.items[host->devices.count++] =
            (HostDevice){.node = *node,
                         .summary = summary,
                         .name = NODE_AT(summary, "name"),
                         .device_id = NODE_AT(*node, "properties", "VkPhysicalDeviceProperties", "deviceID")};
    }
    if (!loading->fleet->request.is_anonymous) // else they are found in the anonymous report
        find_variants(pool, loading, host);
    find_gpus(pool, host);
    host->evidence = host_evidence(pool, host);
    return host;
}

// Of equally new reports, the last file by name.
static Host *later_of(Host *first, Host *second)
{
    return first && first->captured_at > second->captured_at ? first : second;
}

// A report with a wrong clock may be today's. It gives way only to one that is: made since yesterday, or else
// as new as the rest of the fleet's and no better than the one that it would hide.
static Host *report_that_counts(HostSet reports, int64_t newest_in_fleet, int64_t now)
{
    Host *newest[2] = {0};
    FOR_EACH (report, reports)
        newest[(*report)->has_wrong_clock] = later_of(newest[(*report)->has_wrong_clock], *report);
    Host *dated = newest[false], *misdated = newest[true];
    if (!dated || !misdated)
        return OR_ELSE(dated, misdated);
    bool is_current =
        now - dated->captured_at < DAY_SECONDS / 2 ||
        (newest_in_fleet - dated->captured_at < DAY_SECONDS / 2 && dated->gpu_count <= misdated->gpu_count);
    return is_current ? dated : misdated;
}

// A clock that is some days slow gives a date that could be true. Only the files' times tell of it, and a
// copy changes those, so they are believed only where a loss would otherwise be hidden.
static Host *allow_for_a_slow_clock(HostSet reports, Host *latest)
{
    OsFileInfo its_file, other_file;
    FOR_EACH (report, reports)
        if (shows_fewer_gpus(*report, latest) && os_file_info(latest->file, &its_file) &&
            os_file_info((*report)->file, &other_file) &&
            other_file.written_at - its_file.written_at > CLOCK_SLACK_SECONDS) {
            (*report)->has_wrong_clock = true;
            return *report;
        }
    return latest;
}

// Neither of two reports from one moment is the later, so both count, unless one is a copy of a named host's.
static bool is_superseded(const Host *report, const Host *chosen)
{
    return report != chosen && (report->captured_at != chosen->captured_at ||
                                (report->report == chosen->report && report->evidence.is_name_distinct));
}

static Hosts choose_reports(Fleet *fleet, Arena *scratch, Hosts reports, Snapshot *snapshot)
{
    Hosts chosen = {ARENA_ARRAY(fleet->arena, Host, reports.count), 0, reports.count};
    int64_t newest = newest_date(reports);
    HostSets machines = group_by_machine(scratch, reports);
    FOR_EACH (machine, machines) {
        Host *best =
            report_that_counts(*machine, newest, snapshot == &fleet->now ? fleet->request.now : INT64_MAX);
        if (!best)
            continue;
        best = allow_for_a_slow_clock(*machine, best);
        FOR_EACH (report, *machine) {
            if ((*report)->has_wrong_clock && !best->misdated)
                best->misdated = arena_copy(fleet->arena, *report, sizeof(Host));
            if (is_superseded(*report, best))
                PUSH(fleet->arena, best->superseded, {(*report)->file, shows_fewer_gpus(*report, best)});
        }
        FOR_EACH (report, *machine)
            if (!is_superseded(*report, best))
                PUSH(fleet->arena, chosen, **report);
    }
    return chosen;
}

// The hosts no longer move after this, so their devices can point at them.
static void gather_devices(Arena *arena, Snapshot *snapshot)
{
    FOR_EACH (host, snapshot->hosts)
        snapshot->devices.capacity += host->devices.count;
    snapshot->devices.items = ARENA_ARRAY(arena, HostDevice, snapshot->devices.capacity);
    FOR_EACH (host, snapshot->hosts) {
        HostDevice *first = snapshot->devices.items + snapshot->devices.count;
        FOR_EACH (device, host->devices) {
            device->host = host;
            PUSH(arena, snapshot->devices, *device);
        }
        host->devices.items = first;
    }
}

// `capsdump fleet reports > reports/audit.txt` finds its own output there, still empty.
static bool is_standard_output(const char *path)
{
    OsFileInfo file, output;
    return os_file_info(path, &file) && os_open_file_info(OS_STANDARD_OUTPUT, &output) &&
           file.kind == OS_REGULAR_FILE && file.volume == output.volume && file.number == output.number;
}

// The lines of an NDJSON file come as rows.ndjson#1, rows.ndjson#2 and so on, and are listed once.
static void pass_over(Fleet *fleet, const char *path)
{
    const char *mark = strrchr(path, '#');
    if (mark && mark[1] && !mark[1 + strspn(mark + 1, "0123456789")])
        path = arena_strndup(fleet->arena, path, (size_t)(mark - path));
    if (!fleet->passed_over.count || !equals(path, fleet->passed_over.items[fleet->passed_over.count - 1]))
        PUSH(fleet->arena, fleet->passed_over, path);
}

// The same for node3.txt and node12.txt, or for 10.0.0.7/gpu and 10.0.1.9/gpu.
static Hash128 series_of(const char *place)
{
    static const char DIGITS[] = "0123456789";
    Hash128 key = EMPTY_HASH;
    for (size_t length; *place; place += length + strspn(place + length, DIGITS)) {
        length = strcspn(place, DIGITS);
        key = hash128_bytes(key, place, length + !place[length]);
    }
    return key;
}

// A command that fails leaves its message in place of the report. So a file that is numbered like the reports
// is a host's, whatever it holds.
static Hosts separate_reports(Fleet *fleet, Arena *scratch, FoundReports found, Snapshot *snapshot)
{
    Hosts reports = {0};
    Memo *series = memo_new(scratch, found.count);
    FOR_EACH (each, found)
        if (each->report) {
            PUSH(scratch, reports, *(Host *)each->description);
            memo_put(series, scratch, series_of(each->place), each);
        }
    FOR_EACH (each, found) {
        if (each->report)
            continue;
        if ((each->is_stray && !memo_get(series, series_of(each->place))) || is_standard_output(each->path)) {
            pass_over(fleet, each->path);
        } else {
            if (each->is_stray)
                PUSH(fleet->arena, fleet->files, each->path);
            PUSH(fleet->arena, fleet->skipped, {each->path, each->refusal});
            PUSH(fleet->arena, snapshot->skipped, report_host_name(fleet->arena, NULL, each->path));
        }
    }
    SORT(snapshot->skipped, compare_names);
    return reports;
}

static bool load_snapshot(FleetLoading loading, ReportRequest request, Snapshot *snapshot, Error *error)
{
    Fleet *fleet = loading.fleet;
    FoundReports found = {0};
    request.is_anonymous = fleet->request.is_anonymous;
    if (!read_reports(fleet->arena, fleet->threads, request, describe_host, &loading, &found, &fleet->files,
                      error))
        return false;
    Arena *scratch = arena_child(fleet->arena);
    Hosts reports = separate_reports(fleet, scratch, found, snapshot);
    if (!reports.count && !snapshot->skipped.count)
        return fail(error, "there are no reports in %s", paths_text(fleet->arena, &request));
    find_distinct_files(reports);
    snapshot->hosts = choose_reports(fleet, scratch, reports, snapshot);
    arena_release(scratch);
    name_hosts(fleet->arena, snapshot);
    gather_devices(fleet->arena, snapshot);
    if (!fleet->request.is_anonymous)
        return true;
    anonymise_snapshot(fleet, snapshot);
    FOR_EACH (host, snapshot->hosts) {
        arena_reset(fleet->pool.scratch);
        find_variants(&fleet->pool, &loading, host);
    }
    return true;
}

Fleet *fleet_load(Arena *arena, const FleetRequest *request, unsigned reads, Error *error)
{
    Fleet *fleet = ARENA_NEW(arena, Fleet);
    Memo *nodes = memo_new(arena, EXPECTED_NODE_COUNT);
    *fleet = (Fleet){
        .request = *request,
        .arena = arena,
        .drafts = draft_store_new(arena),
        .pool = {nodes, arena, arena_child(arena)},
        .threads = threads_new(arena, nodes, request->progress),
    };
    bool needs_variants = reads == READS_ALL || request->profiles.count;
    FleetLoading loading = {fleet, needs_variants ? memo_new(arena, EXPECTED_PART_COUNT) : NULL};
    bool is_loaded =
        load_snapshot(loading,
                      (ReportRequest){request->paths, reads, "Reading reports", reads == READS_SUMMARY},
                      &fleet->now, error) &&
        (!request->baselines.count ||
         load_snapshot(loading, (ReportRequest){request->baselines, reads, "Reading the baseline"},
                       &fleet->baseline, error));
    if (is_loaded && request->is_anonymous)
        anonymise_inputs(fleet);
    fleet->verdict = fleet->skipped.count ? VERDICT_UNKNOWN : VERDICT_PASS;
    return is_loaded ? fleet : NULL;
}
