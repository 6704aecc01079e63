// A policy written from today's fleet. It does not take today's faults for the standard: a host that has lost
// GPUs is expected to have them.
#include "base/dates.h"
#include "base/strings.h"
#include "fleet/audit/findings.h"
#include "fleet/audit/hostlist.h"
#include "fleet/audit/stand_ins.h"

// An uneven group may be a fault, so its acceptance lapses unless somebody confirms it.
enum { DAYS_TO_REVIEW = 30 };

// Hosts that should have the same GPUs.
typedef struct {
    Names hosts, uneven_hosts;
    size_t gpu_count;
    const char *gpu_name;      // NULL unless all of a host's GPUs are of one model
    const char *lowest_driver; // or NULL
    bool has_odd_driver;       // whose version is unknown, or more than numbers
} ExpectedGroup;

// A name that could be taken for a pattern gets one that matches it alone.
static const char *as_pattern(Arena *arena, const char *name)
{
    char *pattern = arena_zeroed(arena, strlen(name) * 3 + 1), *end = pattern;
    for (; *name; name++)
        if (strchr("*?[", *name))
            end = append_text(end, (char[]){'[', *name, ']', '\0'});
        else
            *end++ = *name;
    return pattern;
}

// node[0-9] would be read as a glob, which expects only one of the ten.
static Draft *draft_hosts(Fleet *fleet, Names names)
{
    Arena *arena = fleet->arena;
    Draft *list = yyjson_mut_arr(fleet->drafts);
    Names plain = {0};
    FOR_EACH (name, names)
        if (strpbrk(*name, "*?["))
            yyjson_mut_arr_add_str(fleet->drafts, list, as_pattern(arena, *name));
        else
            PUSH(arena, plain, *name);
    Names items = fold_host_names(arena, plain);
    FOR_EACH (item, items)
        if (has_host_range(*item) || !strchr(*item, '['))
            yyjson_mut_arr_add_str(fleet->drafts, list, *item);
        else
            FOR_EACH (name, plain)
                if (matches_glob(*name, *item))
                    yyjson_mut_arr_add_str(fleet->drafts, list, *name);
    return list;
}

// The name of the host's GPUs, but for an odd card. NULL if they are mixed.
static const char *common_name(const Fleet *fleet, const Host *host, const bool *is_odd)
{
    const char *name = NULL;
    FOR_EACH (device, host->devices) {
        if (!device->is_gpu || is_odd[device_number(fleet, device)])
            continue;
        if (!node_text(device->name) || (name && name != node_text(device->name)))
            return NULL;
        name = node_text(device->name);
    }
    return name;
}

static void note_driver(ExpectedGroup *group, const Host *host)
{
    FOR_EACH (device, host->devices) {
        const char *version = NODE_TEXT(device->summary, "driverVersion");
        bool is_plain = version && *version && !version[strspn(version, "0123456789.")];
        if (!device->is_gpu || !equals(group->gpu_name, node_text(device->name)))
            continue;
        group->has_odd_driver |= !is_plain;
        if (is_plain && (!group->lowest_driver || compare_naturally(version, group->lowest_driver) < 0))
            group->lowest_driver = version;
    }
}

static void draft_rules(Fleet *fleet, Draft *policy, const ExpectedGroup *group)
{
    Arena *arena = fleet->arena;
    DraftStore *drafts = fleet->drafts;
    Draft *rule = yyjson_mut_arr_add_obj(drafts, DRAFT_AT(policy, "expect"));
    draft_set(drafts, rule, "hosts", draft_hosts(fleet, group->hosts));
    Draft *require = yyjson_mut_obj_add_arr(drafts, rule, "require");
    if (group->gpu_count)
        yyjson_mut_arr_add_str(drafts, require, arena_printf(arena, "gpus=%zu", group->gpu_count));
    if (group->gpu_name) {
        yyjson_mut_arr_add_str(drafts, require,
                               arena_printf(arena, "name=%s", quoted_value(arena, group->gpu_name)));
        yyjson_mut_obj_add_true(drafts, rule, "everyDevice");
    }
    if (group->lowest_driver && !group->has_odd_driver)
        yyjson_mut_arr_add_str(drafts, require,
                               arena_printf(arena, "driverVersion>=%s", group->lowest_driver));
    if (!group->uneven_hosts.count)
        return;
    Draft *acceptance = yyjson_mut_arr_add_obj(drafts, DRAFT_AT(policy, "accept"));
    const char *until = time_text(arena, fleet->request.now + (int64_t)DAYS_TO_REVIEW * DAY_SECONDS);
    draft_set(drafts, acceptance, "hosts", draft_hosts(fleet, group->uneven_hosts));
    yyjson_mut_obj_add_str(drafts, acceptance, "kind", finding_kinds[FINDING_UNEVEN_GPUS].name);
    yyjson_mut_obj_add_uint(drafts, acceptance, "value", group->gpu_count);
    yyjson_mut_obj_add_str(drafts, acceptance, "reason",
                           "not yet confirmed: were these built with fewer GPUs?");
    yyjson_mut_obj_add_strn(drafts, acceptance, "until", until, strcspn(until, "T"));
}

Json *fleet_starting_policy(Fleet *fleet)
{
    Arena *arena = fleet->arena;
    find_gpu_faults((Inspection){fleet, &fleet->now});
    bool *is_uneven = ARENA_ARRAY(arena, bool, fleet->now.hosts.count);
    bool *is_odd = ARENA_ARRAY(arena, bool, fleet->now.devices.count);
    FOR_EACH (finding, fleet->now.findings) {
        is_uneven[host_number(fleet, finding->host)] |= finding->kind == FINDING_UNEVEN_GPUS;
        if (finding->kind == FINDING_ODD_CARD)
            is_odd[device_number(fleet, finding->device)] = true;
    }
    VECTOR(ExpectedGroup) groups = {0};
    Numbering keys = numbering_new(arena, fleet->now.hosts.count);
    FOR_EACH (host, fleet->now.hosts) {
        ExpectedGroup wanted = {.gpu_count = host->standard->gpu_count + count_broken_cards(host->standard),
                                .gpu_name = common_name(fleet, host->standard, is_odd)};
        size_t number = number_of(&keys, HASH_OF(KEY_OF(wanted.gpu_name), wanted.gpu_count));
        if (number >= groups.count)
            PUSH(arena, groups, wanted);
        ExpectedGroup *group = &groups.items[number];
        PUSH(arena, group->hosts, host->name);
        if (is_uneven[host_number(fleet, host)])
            PUSH(arena, group->uneven_hosts, host->name);
        note_driver(group, host);
    }
    Draft *policy = yyjson_mut_obj(fleet->drafts);
    yyjson_mut_obj_add_arr(fleet->drafts, policy, "expect");
    yyjson_mut_obj_add_arr(fleet->drafts, policy, "accept");
    FOR_EACH (group, groups)
        draft_rules(fleet, policy, group);
    // A host whose file is empty today should still exist.
    ExpectedGroup silent = {0};
    FOR_EACH (name, fleet->now.skipped)
        PUSH(arena, silent.hosts, shown_host_name(fleet, *name));
    if (silent.hosts.count)
        draft_rules(fleet, policy, &silent);
    return json_from_draft(arena, policy);
}
