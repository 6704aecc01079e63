// Reads all files, and keeps the newest report of each host.
#include "formats/load.h"
#include "base/dates.h"
#include "base/strings.h"
#include "fleet/audit/model.h"
#include "fleet/audit/variant.h"
#include "fleet/reading/files.h"
#include "fleet/reading/reader.h"

enum { EXPECTED_NODE_COUNT = 1 << 18 };

typedef struct {
    ReportReader *reader;
    Memo *variant_parts; // NULL if only summaries are read
    Hosts hosts;         // one for each file
} Loading;

// File names, and messages that quote them, need not be UTF-8.
static const char *as_text(Pool *pool, const char *bytes)
{
    return arena_strdup(pool->kept, yyjson_mut_get_str(draft_text(draft_store_new(pool->scratch), bytes)));
}

static void describe_host(Pool *pool, const Loading *loading, Host *host)
{
    // An importer names a host after its file, and many machines are called localhost.
    const char *name = NODE_TEXT(host->report, "host", "name");
    bool is_local = equals(name, "localhost") || starts_with(name, "localhost.");
    host->names_itself = name && *name && !is_local && !NODE_TEXT(host->report, "source", "file");
    host->name =
        name && *name && !is_local ? name : as_text(pool, report_host_name(pool->scratch, NULL, host->file));
    if (!parse_time(NODE_TEXT(host->report, "capturedAt"), &host->captured_at))
        host->captured_at = 0;
    const Node *devices = NODE_AT(host->report, "devices");
    host->gpus.items = ARENA_ARRAY(pool->kept, Gpu, node_count(devices));
    NODE_EACH (device, devices) {
        Gpu *gpu = &host->gpus.items[host->gpus.count++];
        *gpu = (Gpu){.device = *device, .summary = NODE_AT(*device, "summary")};
        if (loading->variant_parts) {
            gpu->variant = variant_of(pool, loading->variant_parts, host->report, *device);
            gpu->is_software = variant_is_software(pool, loading->variant_parts, gpu->variant);
        }
    }
}

static void load_host(Worker *worker, size_t index, void *context)
{
    Loading *loading = context;
    Host *host = &loading->hosts.items[index];
    Error error;
    if (!host->refusal)
        host->report = reader_read(loading->reader, worker, host->file, &error);
    if (host->report)
        describe_host(&worker->pool, loading, host);
    else
        host->refusal = as_text(&worker->pool, host->refusal ? host->refusal : error.message);
    host->file = as_text(&worker->pool, host->file);
    host->place = as_text(&worker->pool, host->place);
}

// Of one host's reports the newest comes first, and of equally new ones the last file by name.
static int compare_hosts(const void *left, const void *right)
{
    const Host *first = left, *second = right;
    int order = compare_naturally(first->name, second->name);
    if (!order && first->captured_at != second->captured_at)
        order = first->captured_at > second->captured_at ? -1 : 1;
    return order ? order : compare_naturally(second->file, first->file);
}

// Files of one name in a folder for each host: where no time says that they are one host's, they are not.
static void rename_namesakes(Hosts sorted)
{
    for (size_t first = 0, end; first < sorted.count; first = end) {
        Host *hosts = sorted.items;
        bool are_strangers = true;
        for (end = first; end < sorted.count && equals(hosts[end].name, hosts[first].name); end++)
            are_strangers &= !hosts[end].names_itself && hosts[end].captured_at == hosts[first].captured_at;
        for (size_t i = first; are_strangers && end - first > 1 && i < end; i++)
            hosts[i].name = hosts[i].place;
    }
}

static Hosts newest_reports(Fleet *fleet, Hosts files)
{
    Hosts readable = {0}, newest = {0};
    FOR_EACH (host, files)
        if (host->report)
            PUSH(fleet->arena, readable, *host);
        else
            PUSH(fleet->arena, fleet->skipped, *host);
    SORT(readable, compare_hosts);
    rename_namesakes(readable);
    SORT(readable, compare_hosts);
    const Host *kept = NULL;
    FOR_EACH (host, readable)
        if (!kept || !equals(kept->name, host->name))
            kept = PUSH(fleet->arena, newest, *host);
        else if (host->captured_at != kept->captured_at || host->report == kept->report)
            PUSH(fleet->arena, fleet->superseded, (Superseded){host->name, host->file, kept->file});
        else
            ((Host *)PUSH(fleet->arena, fleet->skipped, *host))->refusal = arena_printf(
                fleet->arena, "%s: it and %s are different reports of host %s, and neither is newer",
                host->file, kept->file, host->name);
    return newest;
}

static Snapshot snapshot_of(Arena *arena, Hosts hosts)
{
    Snapshot snapshot = {hosts};
    FOR_EACH (host, hosts)
        FOR_EACH (gpu, host->gpus) {
            gpu->host = host;
            PUSH(arena, snapshot.gpus, *gpu);
        }
    size_t first = 0;
    FOR_EACH (host, hosts) {
        host->gpus.items = host->gpus.count ? &snapshot.gpus.items[first] : NULL;
        first += host->gpus.count;
    }
    return snapshot;
}

static bool load_snapshot(Fleet *fleet, Loading loading, Names paths, Snapshot *snapshot, Error *error)
{
    FoundFiles files = {0};
    if (!find_files(fleet->arena, paths, &files, error))
        return false;
    if (!files.count)
        return fail(error, "there are no files in %s", join(fleet->arena, paths, ", "));
    FOR_EACH (file, files)
        PUSH(fleet->arena, loading.hosts,
             (Host){.file = file->path, .place = file->place, .refusal = file->refusal});
    const char *activity = snapshot == &fleet->now ? "Reading reports" : "Reading the baseline";
    workers_run(fleet->workers, activity, files.count, load_host, &loading);
    *snapshot = snapshot_of(fleet->arena, newest_reports(fleet, loading.hosts));
    FOR_EACH (host, loading.hosts)
        if (!host->report)
            PUSH(fleet->arena, snapshot->skipped, report_host_name(fleet->arena, NULL, host->file));
    SORT(snapshot->skipped, compare_names);
    return true;
}

Fleet *fleet_load(Arena *arena, const FleetRequest *request, bool summaries_only, Error *error)
{
    Fleet *fleet = ARENA_NEW(arena, Fleet);
    Memo *nodes = memo_new(arena, EXPECTED_NODE_COUNT);
    *fleet = (Fleet){
        .request = *request,
        .arena = arena,
        .drafts = draft_store_new(arena),
        .pool = {nodes, arena, arena_child(arena)},
        .workers = workers_new(arena, nodes, request->progress),
    };
    Loading loading = {reader_new(arena, summaries_only),
                       summaries_only ? NULL : memo_new(arena, EXPECTED_NODE_COUNT)};
    bool is_loaded = load_snapshot(fleet, loading, request->paths, &fleet->now, error) &&
                     (!request->baselines.count ||
                      load_snapshot(fleet, loading, request->baselines, &fleet->baseline, error));
    reader_release(loading.reader);
    fleet->verdict = fleet->skipped.count ? VERDICT_UNKNOWN : VERDICT_PASS;
    return is_loaded ? fleet : NULL;
}
