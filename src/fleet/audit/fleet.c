#include "fleet/audit/fleet.h"

#include "fleet/audit/findings.h"
#include "fleet/audit/variant.h"
#include "formats/profile_export.h"
#include "query/table.h"

static void draft_omissions(const Fleet *fleet, Draft *document)
{
    DraftStore *drafts = fleet->drafts;
    Draft *skipped = yyjson_mut_obj_add_arr(drafts, document, "skipped");
    FOR_EACH (host, fleet->skipped) {
        Draft *entry = yyjson_mut_arr_add_obj(drafts, skipped);
        yyjson_mut_obj_add_str(drafts, entry, "file", host->file);
        yyjson_mut_obj_add_str(drafts, entry, "reason", host->refusal);
    }
    Draft *superseded = yyjson_mut_obj_add_arr(drafts, document, "superseded");
    FOR_EACH (older, fleet->superseded) {
        Draft *entry = yyjson_mut_arr_add_obj(drafts, superseded);
        yyjson_mut_obj_add_str(drafts, entry, "host", older->host);
        yyjson_mut_obj_add_str(drafts, entry, "file", older->file);
        yyjson_mut_obj_add_str(drafts, entry, "by", older->newer_file);
    }
}

Names fleet_omissions(const Fleet *fleet)
{
    Names sentences = {0};
    FOR_EACH (host, fleet->skipped)
        PUSH(fleet->arena, sentences, arena_printf(fleet->arena, "skipped %s", host->refusal));
    FOR_EACH (older, fleet->superseded)
        PUSH(fleet->arena, sentences,
             arena_printf(fleet->arena, "%s is superseded by %s, another report of host %s", older->file,
                          older->newer_file, older->host));
    return sentences;
}

Verdict fleet_verdict(const Fleet *fleet)
{
    return fleet->verdict;
}

Json *fleet_audit(Fleet *fleet, bool with_catalogue)
{
    Draft *document = yyjson_mut_obj(fleet->drafts);
    Findings *findings = findings_new(fleet);
    find_cohorts(fleet);
    find_odd_hosts(fleet, findings);
    find_odd_cards(fleet, findings);
    draft_inventory(fleet, document);
    draft_findings(findings, document);
    if (fleet->request.profiles.count) {
        check_fleet(fleet);
        draft_compliance(fleet, document);
    }
    if (fleet->request.baselines.count)
        draft_drift(fleet, document);
    if (with_catalogue)
        draft_catalogue(fleet, document);
    draft_omissions(fleet, document);
    return json_from_draft(fleet->arena, document);
}

typedef struct {
    const Fleet *fleet;
    Columns columns;
    Json **rows; // for each GPU
} Tabulating;

static void tabulate_host(Worker *worker, size_t index, void *context)
{
    Tabulating *job = context;
    const Host *host = &job->fleet->now.hosts.items[index];
    DraftStore *drafts = draft_store_new(worker->pool.scratch);
    Json *report = node_to_json(worker->pool.scratch, host->report);
    const Gpu *gpu = host->gpus.items;
    JSON_EACH (device, JSON_AT(report, "devices")) {
        Draft *row = draft_row(drafts, &job->columns, host->name, report, device);
        if (gpu->results)
            yyjson_mut_arr_add_str(drafts, row, gpu->is_software ? "ignored" : verdict_name(gpu->verdict));
        job->rows[gpu_number(job->fleet, gpu++)] = json_from_draft(worker->pool.kept, row);
    }
}

Json *fleet_rows(Fleet *fleet, Names added_columns, Error *error)
{
    Tabulating job = {fleet, .rows = ARENA_ARRAY(fleet->arena, Json *, fleet->now.gpus.count)};
    if (!columns_resolve(fleet->arena, added_columns, NULL, &job.columns, error))
        return NULL;
    if (fleet->request.profiles.count) {
        check_fleet(fleet);
        PUSH(fleet->arena, job.columns.names, "verdict");
    }
    workers_run(fleet->workers, "Making rows", fleet->now.hosts.count, tabulate_host, &job);
    Draft *rows = yyjson_mut_arr(fleet->drafts);
    for (size_t i = 0; i < fleet->now.gpus.count; i++)
        draft_append(rows, yyjson_val_mut_copy(fleet->drafts, job.rows[i]));
    return table_of_rows(fleet->arena, fleet->drafts, job.columns.names, rows);
}

static Capabilities intersect_variants(Fleet *fleet, PeerGroups variants)
{
    Arena turns[2] = {0};
    Capabilities ground =
        capabilities_of(&turns[1], variant_view(&turns[1], variants.items[0].items[0]->variant));
    for (size_t i = 0; i < variants.count; i++) {
        Arena *arena = i + 1 == variants.count ? fleet->arena : &turns[i % 2];
        arena_reset(&turns[i % 2]);
        ground = common_capabilities(arena, ground, variant_view(arena, variants.items[i].items[0]->variant));
        tell_progress(fleet->request.progress, "Finding common ground", i + 1, variants.count);
    }
    arena_release(&turns[0]);
    arena_release(&turns[1]);
    return ground;
}

Json *fleet_common_ground(Fleet *fleet, Error *error)
{
    Peers gpus = {0};
    FOR_EACH (gpu, fleet->now.gpus)
        if (!gpu->is_software)
            PUSH(fleet->arena, gpus, gpu);
    if (!gpus.count)
        gpus = all_gpus(fleet);
    if (!gpus.count) {
        fail(error, "the reports hold no device, so there is no common ground");
        return NULL;
    }
    Capabilities ground = intersect_variants(fleet, group_gpus(fleet->arena, gpus, by_variant));
    const char *description =
        arena_printf(fleet->arena, "What all %zu devices of a fleet support", gpus.count);
    return fleet_profile(fleet->arena, "Fleet", description, ground);
}
