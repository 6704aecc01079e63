#include "fleet/audit/findings.h"

#include "base/strings.h"

static const struct {
    const char *name, *severity, *title;
} KINDS[] = {
    [FINDING_UNREACHABLE] = {"host-unreachable", "error", "Unreachable"},
    [FINDING_NO_DEVICE] = {"no-device", "error", "No Vulkan device"},
    [FINDING_SOFTWARE_ONLY] = {"software-only", "error", "Only a software renderer"},
    [FINDING_FEWER_GPUS] = {"fewer-gpus", "error", "Fewer GPUs than hosts like it"},
    [FINDING_FAILED_PROBE] = {"probe-failed", "error", "A probe failed"},
    [FINDING_REPORT_ERROR] = {"report-error", "error", "An error in the report"},
    [FINDING_LESS_MEMORY] = {"less-memory", "warning", "Less memory than its peers"},
    [FINDING_LESS_CAPABLE] = {"less-capable", "warning", "Less capable than its peers"},
    [FINDING_NARROW_LINK] = {"narrow-link", "warning", "A narrower PCIe link than its peers"},
    [FINDING_LOW_BANDWIDTH] = {"low-bandwidth", "warning", "Much less bandwidth than its peers"},
    [FINDING_RARE_DRIVER] = {"rare-driver", "warning", "A driver that few of this model run"},
    [FINDING_OLD_REPORT] = {"old-report", "note", "A report much older than the others"},
    [FINDING_DIFFERENT] = {"different", "note", "Unlike its peers"},
};

typedef struct {
    FindingKind kind;
    const Node *path, *value, *expected, *detail, *model;
    VECTOR(size_t) places; // numbers of GPUs if there is a model, else of hosts
    size_t number;
} Group;

struct Findings {
    Fleet *fleet;
    Numbering keys;
    Memo *losses; // by GPU and path
    VECTOR(Group) groups;
};

Findings *findings_new(Fleet *fleet)
{
    Findings *findings = ARENA_NEW(fleet->arena, Findings);
    *findings = (Findings){fleet, numbering_new(fleet->arena, fleet->now.gpus.count + fleet->now.hosts.count),
                           memo_new(fleet->arena, fleet->now.gpus.count)};
    return findings;
}

void findings_add(Findings *findings, Finding finding, const Host *host, const Gpu *gpu)
{
    Fleet *fleet = findings->fleet;
    Group group = {finding.kind,
                   node_string(&fleet->pool, finding.path),
                   finding.value,
                   finding.expected,
                   node_string(&fleet->pool, finding.detail),
                   gpu ? node_string(&fleet->pool, NODE_TEXT(gpu->summary, "name")) : NULL};
    // Compute units are compared both within a cohort and across a model.
    Digest loss = KEY_OF(gpu, group.path);
    if (finding.kind == FINDING_LESS_CAPABLE && ends_with(finding.path, "Count")) {
        if (memo_get(findings->losses, loss))
            return;
        memo_put(findings->losses, fleet->arena, loss, gpu);
    }
    group.number = number_of(&findings->keys, KEY_OF(&KINDS[group.kind], group.path, group.value,
                                                     group.expected, group.detail, group.model));
    if (group.number == findings->groups.count)
        PUSH(fleet->arena, findings->groups, group);
    PUSH(fleet->arena, findings->groups.items[group.number].places,
         gpu ? gpu_number(fleet, gpu) : host_number(fleet, host));
    fleet->verdict = VERDICT_FAIL;
}

static int compare_sizes(size_t first, size_t second)
{
    return (first > second) - (first < second);
}

static int compare_places(const void *left, const void *right)
{
    return compare_sizes(*(const size_t *)left, *(const size_t *)right);
}

static int compare_groups(const void *left, const void *right)
{
    const Group *first = left, *second = right;
    int order = compare_sizes(first->kind, second->kind);
    order = order ? order : compare_sizes(second->places.count, first->places.count);
    return order ? order : compare_sizes(first->number, second->number);
}

static Draft *draft_group(DraftStore *drafts, Group *group)
{
    Draft *entry = yyjson_mut_obj(drafts);
    yyjson_mut_obj_add_str(drafts, entry, "kind", KINDS[group->kind].name);
    yyjson_mut_obj_add_str(drafts, entry, "severity", KINDS[group->kind].severity);
    yyjson_mut_obj_add_str(drafts, entry, "message", KINDS[group->kind].title);
    draft_set(drafts, entry, "model", node_to_draft(drafts, group->model));
    draft_set(drafts, entry, "path", node_to_draft(drafts, group->path));
    draft_set(drafts, entry, "value", node_to_draft(drafts, group->value));
    draft_set(drafts, entry, "expected", node_to_draft(drafts, group->expected));
    draft_set(drafts, entry, "detail", node_to_draft(drafts, group->detail));
    Draft *places = yyjson_mut_obj_add_arr(drafts, entry, group->model ? "gpus" : "hosts");
    SORT(group->places, compare_places);
    FOR_EACH (place, group->places)
        yyjson_mut_arr_add_uint(drafts, places, *place);
    return entry;
}

void draft_findings(Findings *findings, Draft *document)
{
    DraftStore *drafts = findings->fleet->drafts;
    Draft *list = yyjson_mut_obj_add_arr(drafts, document, "findings");
    SORT(findings->groups, compare_groups);
    FOR_EACH (group, findings->groups)
        draft_append(list, draft_group(drafts, group));
}
