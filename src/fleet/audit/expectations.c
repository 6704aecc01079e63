// Holds a snapshot against the policy: the hosts that it expects, and the findings that it accepts.
#include "base/strings.h"
#include "fleet/audit/compliance.h"
#include "fleet/audit/findings.h"
#include "fleet/audit/stand_ins.h"

static bool is_among(const HostPatterns *patterns, const Host *host)
{
    for (size_t i = 0; i < HOST_NAME_COUNT; i++)
        if (host->policy_names[i] && host_patterns_match(patterns, host->policy_names[i]))
            return true;
    return false;
}

static void report_missing(Inspection inspection, Numbering *reported, const char *name,
                           const Expectation *rule)
{
    Fleet *fleet = inspection.fleet;
    size_t count = reported->count;
    if (number_of(reported, KEY_OF(node_string(&fleet->pool, name))) == count)
        add_finding(inspection,
                    (Finding){FINDING_MISSING_HOST, "host.name", .host_name = shown_host_name(fleet, name),
                              .policy_name = name, .expectation = rule,
                              .detail = arena_printf(
                                  fleet->pool.scratch, "line %zu of the policy%s", rule->line,
                                  was_skipped(inspection.snapshot, name) ? "; its file was skipped" : "")},
                    NULL, NULL);
}

// A glob that matches no host is a whole group that is missing.
static void find_missing_hosts(Inspection inspection)
{
    Arena *scratch = inspection.fleet->pool.scratch;
    Names present = {0};
    FOR_EACH (host, inspection.snapshot->hosts)
        for (size_t i = 0; i < HOST_NAME_COUNT; i++)
            if (host->policy_names[i])
                PUSH(scratch, present, host->policy_names[i]);
    SORT(present, compare_names);
    Numbering reported = numbering_new(scratch, present.count + 1024);
    FOR_EACH (rule, inspection.fleet->request.policy.expectations) {
        FOR_EACH (name, rule->hosts.names)
            if (!host_patterns_match(&(HostPatterns){present}, *name))
                report_missing(inspection, &reported, *name, rule);
        FOR_EACH (glob, rule->hosts.globs) {
            size_t at = 0;
            while (at < present.count &&
                   !host_patterns_match(&(HostPatterns){.globs = {glob, 1}}, present.items[at]))
                at++;
            if (at == present.count)
                report_missing(inspection, &reported, *glob, rule);
        }
    }
}

typedef struct {
    HostCheck check;
    HostSet hosts;
    const DeviceResult ***results; // for each of them
} RuleCheck;

static void check_rule_on_host(Pool *pool, size_t index, void *context)
{
    RuleCheck *job = context;
    job->results[index] = check_host(pool, &job->check, job->hosts.items[index]);
}

static const Node *known_value(const Node *value)
{
    return yyjson_is_null(node_head(value)) ? NULL : value;
}

// Whether the host would have so many GPUs, but for those that it is already found to have lost.
static bool asks_for_lost_gpus(const Host *host, const Node *required)
{
    uint64_t count = yyjson_get_uint(node_head(required));
    return count > host->gpu_count && count <= host->due_gpu_count;
}

static void report_unmet(Inspection inspection, const Expectation *rule, Host *host,
                         const DeviceResult **results)
{
    Fleet *fleet = inspection.fleet;
    const char *line = arena_printf(fleet->pool.scratch, "line %zu of the policy", rule->line);
    HostJudgement judgement =
        judge_host(fleet->pool.scratch, host, results, rule->every_device || fleet->request.every_device);
    if (!host->gpu_count)
        add_finding(inspection,
                    (Finding){FINDING_UNMET_EXPECTATION, "gpus", node_uint(&fleet->pool, 0),
                              node_uint(&fleet->pool, 0), line, "more than", .expectation = rule,
                              .is_repeat = true},
                    host, NULL);
    FOR_EACH (place, judgement.at_fault)
        NODE_EACH (unmet, results[*place]->unmet) {
            const char *path = NODE_TEXT(*unmet, "path");
            bool is_of_host = equals(path, "gpus");
            bool fails = equals(NODE_TEXT(*unmet, "verdict"), verdict_name(VERDICT_FAIL));
            Finding finding = {fails ? FINDING_UNMET_EXPECTATION : FINDING_UNKNOWN_EXPECTATION,
                               path,
                               known_value(NODE_AT(*unmet, "actual")),
                               known_value(NODE_AT(*unmet, "required")),
                               line,
                               NODE_TEXT(*unmet, "relation"),
                               .expectation = rule};
            finding.is_repeat = is_of_host && asks_for_lost_gpus(host, finding.expected);
            if (!is_of_host || place == judgement.at_fault.items)
                add_finding(inspection, finding, host, is_of_host ? NULL : &host->devices.items[*place]);
        }
}

void find_unmet_expectations(Inspection inspection)
{
    Fleet *fleet = inspection.fleet;
    if (fleet->request.policy.expectations.count)
        find_missing_hosts(inspection);
    FOR_EACH (rule, fleet->request.policy.expectations) {
        Arena *scratch = fleet->pool.scratch;
        arena_reset(scratch);
        RuleCheck job = {0};
        FOR_EACH (host, inspection.snapshot->hosts)
            if (rule->requirements.count && is_among(&rule->hosts, host) && !host_gave_no_report(host))
                PUSH(scratch, job.hosts, host);
        job.check = start_host_check(scratch, rule->requirements, job.hosts.count);
        job.results = ARENA_ARRAY(scratch, const DeviceResult **, job.hosts.count);
        threads_run(fleet->threads, NULL, job.hosts.count, check_rule_on_host, &job);
        for (size_t i = 0; i < job.hosts.count; i++)
            report_unmet(inspection, rule, job.hosts.items[i], job.results[i]);
    }
}

static bool fits(const char *pattern, const char *text)
{
    return !pattern || equals(text, pattern) || matches_glob(text, pattern);
}

static bool covers(Arena *scratch, const Acceptance *rule, const Finding *finding)
{
    return fits(rule->kind, finding_kinds[finding->kind].name) && fits(rule->path, finding->path) &&
           fits(rule->pci_address, finding_address(finding)) &&
           (finding->host ? is_among(&rule->hosts, finding->host)
                          : host_patterns_match(&rule->hosts, finding->policy_name)) &&
           (!rule->value || fits(rule->value, finding_value_text(scratch, finding->value)));
}

void accept_findings(Inspection inspection)
{
    Fleet *fleet = inspection.fleet;
    FOR_EACH (rule, fleet->request.policy.acceptances)
        FOR_EACH (finding, inspection.snapshot->findings)
            if (!rule->has_expired && !finding->acceptance && covers(fleet->pool.scratch, rule, finding))
                finding->acceptance = rule;
}

static Draft *draft_expectation(Fleet *fleet, const Expectation *rule)
{
    DraftStore *drafts = fleet->drafts;
    Draft *entry = yyjson_mut_obj(drafts);
    yyjson_mut_obj_add_uint(drafts, entry, "line", rule->line);
    yyjson_mut_obj_add_str(drafts, entry, "hosts", rule->hosts.text);
    Draft *required = yyjson_mut_obj_add_arr(drafts, entry, "require");
    FOR_EACH (expression, rule->expressions)
        yyjson_mut_arr_add_str(drafts, required, *expression);
    size_t matched = 0, missing = 0, unmet = 0;
    const Host *last = NULL;
    FOR_EACH (host, fleet->now.hosts) {
        matched += is_among(&rule->hosts, host) && !host_gave_no_report(host);
        missing += host_gave_no_report(host) && is_among(&rule->hosts, host);
    }
    FOR_EACH (finding, fleet->now.findings)
        if (finding->expectation == rule && finding->state != FINDING_IS_RESOLVED) {
            missing += !finding->host;
            unmet += finding->host && finding->host != last;
            last = finding->host;
        }
    yyjson_mut_obj_add_uint(drafts, entry, "met", matched - unmet);
    yyjson_mut_obj_add_uint(drafts, entry, "unmet", unmet);
    yyjson_mut_obj_add_uint(drafts, entry, "missing", missing);
    return entry;
}

static Draft *draft_acceptance(Fleet *fleet, const Acceptance *rule)
{
    DraftStore *drafts = fleet->drafts;
    size_t count = 0;
    FOR_EACH (finding, fleet->now.findings)
        count += finding->state != FINDING_IS_RESOLVED && covers(fleet->pool.scratch, rule, finding);
    Draft *entry = yyjson_mut_obj(drafts);
    yyjson_mut_obj_add_uint(drafts, entry, "line", rule->line);
    yyjson_mut_obj_add_str(drafts, entry, "hosts", rule->hosts.text);
    yyjson_mut_obj_add_str(drafts, entry, "kind", rule->kind);
    yyjson_mut_obj_add_str(drafts, entry, "reason", rule->reason);
    draft_set(drafts, entry, "until", draft_text(drafts, rule->until));
    yyjson_mut_obj_add_str(drafts, entry, "state",
                           rule->has_expired ? "expired"
                           : count           ? "active"
                                             : "unused");
    yyjson_mut_obj_add_uint(drafts, entry, "findings", count);
    return entry;
}

void draft_policy_outcome(Fleet *fleet, Draft *document)
{
    DraftStore *drafts = fleet->drafts;
    const Policy *policy = &fleet->request.policy;
    Draft *outcome = yyjson_mut_obj_add_obj(drafts, document, "policy");
    draft_set(drafts, outcome, "file", draft_text(drafts, policy->file));
    Draft *expectations = yyjson_mut_obj_add_arr(drafts, outcome, "expect");
    FOR_EACH (rule, policy->expectations)
        draft_append(expectations, draft_expectation(fleet, rule));
    Draft *acceptances = yyjson_mut_obj_add_arr(drafts, outcome, "accept");
    FOR_EACH (rule, policy->acceptances)
        draft_append(acceptances, draft_acceptance(fleet, rule));
    Draft *unexpected = yyjson_mut_obj_add_arr(drafts, outcome, "unexpectedHosts");
    FOR_EACH (host, fleet->now.hosts) {
        bool is_expected = !policy->expectations.count;
        FOR_EACH (rule, policy->expectations)
            is_expected = is_expected || is_among(&rule->hosts, host);
        if (!is_expected)
            yyjson_mut_arr_add_str(drafts, unexpected, host->name);
    }
}
