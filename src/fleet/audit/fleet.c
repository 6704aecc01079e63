#include "fleet/audit/fleet.h"

#include "base/dates.h"
#include "fleet/audit/catalogue.h"
#include "fleet/audit/cohorts.h"
#include "fleet/audit/compliance.h"
#include "fleet/audit/drift.h"
#include "fleet/audit/findings.h"
#include "fleet/audit/identity.h"

// A superseded report with fewer GPUs could be a namesake's, or today's by a slow clock, so its host is
// named.
static void draft_superseded(const Fleet *fleet, Draft *document)
{
    DraftStore *drafts = fleet->drafts;
    Draft *list = yyjson_mut_obj_add_arr(drafts, document, "superseded");
    Draft *repaired = yyjson_mut_obj_add_arr(drafts, document, "presumedRepaired");
    FOR_EACH (host, fleet->now.hosts) {
        bool had_fewer_gpus = false;
        FOR_EACH (older, host->superseded) {
            Draft *entry = yyjson_mut_arr_add_obj(drafts, list);
            yyjson_mut_obj_add_str(drafts, entry, "host", host->name);
            yyjson_mut_obj_add_str(drafts, entry, "file", older->file);
            yyjson_mut_obj_add_str(drafts, entry, "by", host->file);
            had_fewer_gpus |= older->shows_fewer_gpus;
        }
        if (had_fewer_gpus)
            yyjson_mut_arr_add_str(drafts, repaired, host->name);
    }
}

static void draft_omissions(const Fleet *fleet, Draft *document)
{
    DraftStore *drafts = fleet->drafts;
    Draft *skipped = yyjson_mut_obj_add_arr(drafts, document, "skipped");
    FOR_EACH (bad, fleet->skipped) {
        Draft *entry = yyjson_mut_arr_add_obj(drafts, skipped);
        yyjson_mut_obj_add_str(drafts, entry, "file", bad->file);
        yyjson_mut_obj_add_str(drafts, entry, "reason", bad->reason);
    }
    draft_superseded(fleet, document);
    Draft *passed_over = yyjson_mut_obj_add_arr(drafts, document, "passedOver");
    FOR_EACH (path, fleet->passed_over)
        yyjson_mut_arr_add_str(drafts, passed_over, *path);
}

static void draft_namesakes(Fleet *fleet, Draft *document)
{
    DraftStore *drafts = fleet->drafts;
    Draft *list = yyjson_mut_obj_add_arr(drafts, document, "namesakes");
    FOR_EACH (namesakes, fleet->now.namesakes) {
        Draft *entry = yyjson_mut_arr_add_obj(drafts, list);
        yyjson_mut_obj_add_str(drafts, entry, "name", namesakes->name);
        Draft *hosts = yyjson_mut_obj_add_arr(drafts, entry, "hosts");
        FOR_EACH (host, namesakes->hosts)
            yyjson_mut_arr_add_str(drafts, hosts, (*host)->name);
    }
}

static void draft_dates(Fleet *fleet, Draft *document)
{
    DraftStore *drafts = fleet->drafts;
    int64_t newest = newest_date(fleet->now.hosts), oldest = newest;
    FOR_EACH (host, fleet->now.hosts)
        if (is_well_dated(host) && host->captured_at < oldest)
            oldest = host->captured_at;
    draft_set(drafts, document, "newestReport",
              draft_text(drafts, newest ? time_text(fleet->arena, newest) : NULL));
    draft_set(drafts, document, "oldestReport",
              draft_text(drafts, newest ? time_text(fleet->arena, oldest) : NULL));
    yyjson_mut_obj_add_bool(drafts, document, "stale",
                            newest && fleet->request.now - newest > OLD_REPORT_SECONDS);
}

Names fleet_omissions(const Fleet *fleet)
{
    Names sentences = {0};
    FOR_EACH (bad, fleet->skipped)
        PUSH(fleet->arena, sentences, arena_printf(fleet->arena, "skipped %s", bad->reason));
    FOR_EACH (host, fleet->now.hosts)
        FOR_EACH (older, host->superseded)
            PUSH(fleet->arena, sentences,
                 arena_printf(fleet->arena, "%s is superseded by %s, another report of host %s", older->file,
                              host->file, host->name));
    return sentences;
}

Verdict fleet_verdict(const Fleet *fleet)
{
    return fleet->verdict;
}

Names fleet_files(const Fleet *fleet)
{
    return fleet->files;
}

static void weigh_findings(Fleet *fleet)
{
    FOR_EACH (finding, fleet->now.findings) {
        FindingSeverity severity = finding_kinds[finding->kind].severity;
        if (finding->acceptance || finding->is_repeat || finding->state == FINDING_IS_RESOLVED)
            continue;
        weigh_severity(fleet, severity);
        if (finding->host && severity > finding->host->severity)
            finding->host->severity = severity;
    }
}

Json *fleet_audit(Fleet *fleet, bool with_catalogue)
{
    const FleetRequest *request = &fleet->request;
    Draft *document = yyjson_mut_obj(fleet->drafts);
    inspect_snapshot(fleet, &fleet->now);
    if (request->baselines.count) {
        pair_hosts(fleet->arena, fleet->baseline.hosts, fleet->now.hosts);
        inspect_snapshot(fleet, &fleet->baseline);
        compare_findings(fleet);
        draft_drift(fleet, document);
    }
    weigh_findings(fleet);
    if (request->profiles.count)
        check_fleet(fleet);
    draft_inventory(fleet, document);
    draft_causes(fleet, document);
    if (request->profiles.count)
        draft_compliance(fleet, document);
    if (request->policy.file)
        draft_policy_outcome(fleet, document);
    if (with_catalogue)
        draft_catalogue(fleet, document);
    draft_omissions(fleet, document);
    draft_namesakes(fleet, document);
    draft_dates(fleet, document);
    yyjson_mut_obj_add_str(fleet->drafts, document, "verdict", verdict_name(fleet->verdict));
    yyjson_mut_obj_add_str(fleet->drafts, document, "failOn", finding_severity_name(request->fail_on));
    return json_view_of_draft(fleet->arena, document);
}
