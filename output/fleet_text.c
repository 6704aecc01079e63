#include <inttypes.h>
#include <time.h>

#include "base/dates.h"
#include "base/strings.h"
#include "fleet_output.h"
#include "fleet_wording.h"

enum { SUMMARY_LINES = 15, SUMMARY_NAMES = 6, SUMMARY_FACTS = 3, SUMMARY_LIST_LENGTH = 200 };

typedef struct {
    Printer printer; // with an arena that is reset for each entry of a list
    Json *audit, **hosts, **devices;
    bool is_whole;
} FleetText;

typedef void (*EntryPrinter)(FleetText *text, Json *entry);

static const char *counted(FleetText *text, size_t count, const char *noun)
{
    return arena_printf(text->printer.arena, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

static void print_heading(FleetText *text, const char *heading)
{
    print_newline(&text->printer);
    print_line(&text->printer, STYLE_HEADING, "%s", heading);
}

static void print_entries(FleetText *text, Json *list, EntryPrinter print_entry)
{
    size_t shown = 0;
    JSON_EACH (entry, list) {
        if (!text->is_whole && shown++ == SUMMARY_LINES) {
            print_line(&text->printer, STYLE_DIM, "  and %zu more; --text shows all",
                       yyjson_arr_size(list) - SUMMARY_LINES);
            return;
        }
        arena_reset(text->printer.arena);
        print_entry(text, entry);
    }
}

static const char *member_text(FleetText *text, Json *object, const char *key)
{
    return value_text(text->printer.arena, JSON_AT(object, key));
}

static const char *spelled(FleetText *text, const char *path, Json *value)
{
    return fleet_value_text(text->printer.arena, path, value, text->is_whole);
}

static const char *host_name(FleetText *text, Json *number)
{
    return JSON_STRING(text->hosts[yyjson_get_uint(number)], "name");
}

static const char *device_name(FleetText *text, Json *number)
{
    Json *device = text->devices[yyjson_get_uint(number)];
    return arena_printf(text->printer.arena, "%s:%s", host_name(text, JSON_AT(device, "host")),
                        member_text(text, device, "index"));
}

static const char *plain_name(FleetText *text, Json *name)
{
    return value_text(text->printer.arena, name);
}

static const char *listed_device_name(FleetText *text, Json *device)
{
    return arena_printf(text->printer.arena, "%s:%s (%s)", member_text(text, device, "host"),
                        member_text(text, device, "deviceIndex"), member_text(text, device, "device"));
}

static void print_names(FleetText *text, const char *lead, Json *list,
                        const char *(*name_of)(FleetText *text, Json *item))
{
    size_t shown = 0, count = yyjson_arr_size(list);
    JSON_EACH (item, list)
        if (text->is_whole || shown < SUMMARY_NAMES)
            print(&text->printer, STYLE_PLAIN, "%s%s", shown++ ? ", " : lead, name_of(text, item));
    if (shown < count)
        print(&text->printer, STYLE_DIM, " and %zu more", count - shown);
    if (count)
        print_newline(&text->printer);
}

static Style style_of(const char *severity)
{
    return equals(severity, "error") ? STYLE_BAD : equals(severity, "warning") ? STYLE_WARNING : STYLE_DIM;
}

static void print_host_list(FleetText *text, const char *list)
{
    const char *cut = text->is_whole || strlen(list) < SUMMARY_LIST_LENGTH
                          ? NULL
                          : strchr(list + SUMMARY_LIST_LENGTH / 2, ',');
    print(&text->printer, STYLE_PLAIN, "%.*s", (int)(cut ? (size_t)(cut - list) : strlen(list)), list);
    print_line(&text->printer, STYLE_DIM, "%s", cut ? ",... (--text shows all)" : "");
}

// Such as "node20:3 (0000:c1:00.0)".
static const char *card_name(FleetText *text, Json *place)
{
    const char *address = JSON_STRING(place, "pciAddress"),
               *name = yyjson_get_str(place_host_name(text->hosts, place));
    if (JSON_AT(place, "deviceIndex"))
        name = arena_printf(text->printer.arena, "%s:%s", name, member_text(text, place, "deviceIndex"));
    return address ? arena_printf(text->printer.arena, "%s (%s)", name, address) : name;
}

static void print_cause(FleetText *text, Json *cause)
{
    Printer *printer = &text->printer;
    const char *severity = JSON_STRING(cause, "severity"), *state = JSON_STRING(cause, "state");
    bool is_open = !JSON_AT(cause, "reason") && !equals(state, "resolved");
    print(printer, is_open ? style_of(severity) : STYLE_DIM, "  %-8s", severity);
    print(printer, STYLE_HEADING, "%s: ", JSON_STRING(cause, "headline"));
    print_host_list(text, JSON_STRING(cause, "hostList"));
    print(printer, STYLE_DIM, "          %s", JSON_STRING(cause, "kind"));
    if (equals(state, "new") || equals(state, "still"))
        print(printer, equals(state, "new") ? STYLE_WARNING : STYLE_DIM, ", %s",
              equals(state, "new") ? "new" : "still there");
    if (JSON_AT(cause, "reason"))
        print(printer, STYLE_PLAIN, ", accepted%s%s: %s", JSON_STRING(cause, "until") ? " until " : "",
              OR_ELSE(JSON_STRING(cause, "until"), ""), JSON_STRING(cause, "reason"));
    size_t shown = 0, count = yyjson_arr_size(JSON_AT(cause, "facts"));
    JSON_EACH (fact, JSON_AT(cause, "facts")) {
        const char *words = fact_text(printer->arena, fact, NULL, text->is_whole);
        if (*words && (text->is_whole || shown < SUMMARY_FACTS))
            print(printer, STYLE_PLAIN, "%s%s", shown++ ? "          " : "; ", words);
        else if (shown)
            break;
        print_newline(printer);
    }
    if (shown && shown < count)
        print_line(printer, STYLE_DIM, "          and %zu more; --text shows all", count - shown);
    Json *places = JSON_AT(yyjson_arr_get_first(JSON_AT(cause, "facts")), "places"),
         *first = yyjson_arr_get_first(places);
    if (JSON_AT(first, "deviceIndex") || JSON_AT(first, "pciAddress"))
        print_names(text, "          at ", places, card_name);
}

static void print_stale_acceptance(FleetText *text, Json *policy, Json *rule)
{
    bool has_expired = equals(JSON_STRING(rule, "state"), "expired");
    if (!has_expired && !equals(JSON_STRING(rule, "state"), "unused"))
        return;
    print(&text->printer, STYLE_WARNING, "  %-8s", JSON_STRING(rule, "state"));
    print_line(&text->printer, STYLE_PLAIN, "%s", stale_acceptance_text(text->printer.arena, policy, rule));
}

static void print_expectation(FleetText *text, Json *rule)
{
    bool is_met = !JSON_UINT(rule, "unmet") && !JSON_UINT(rule, "missing");
    print(&text->printer, is_met ? STYLE_GOOD : STYLE_BAD, "  %-8s", is_met ? "met" : "unmet");
    print(
        &text->printer, STYLE_PLAIN, "%" PRIu64 " of %s on line %" PRIu64 ": ", JSON_UINT(rule, "met"),
        counted(text, JSON_UINT(rule, "met") + JSON_UINT(rule, "unmet") + JSON_UINT(rule, "missing"), "host"),
        JSON_UINT(rule, "line"));
    print_host_list(text, JSON_STRING(rule, "hosts"));
}

static void print_policy(FleetText *text, Json *policy)
{
    print_heading(text, arena_printf(text->printer.arena, "Policy %s", JSON_STRING(policy, "file")));
    print_entries(text, JSON_AT(policy, "expect"), print_expectation);
    JSON_EACH (rule, JSON_AT(policy, "accept"))
        print_stale_acceptance(text, policy, rule);
    print_names(text, "  In no rule: ", JSON_AT(policy, "unexpectedHosts"), plain_name);
}

static void print_split(FleetText *text, Json *split)
{
    const char *path = JSON_STRING(split, "path"), *separator = ":";
    print(&text->printer, STYLE_WARNING, "          split");
    print(&text->printer, STYLE_PLAIN, " on %s", path);
    JSON_EACH (choice, JSON_AT(split, "values")) {
        print(&text->printer, STYLE_PLAIN, "%s %s (%" PRIu64 ")", separator,
              spelled(text, path, JSON_AT(choice, "value")), JSON_UINT(choice, "devices"));
        separator = ",";
    }
    print_newline(&text->printer);
}

static void print_cohort(FleetText *text, Json *cohort)
{
    print(&text->printer, STYLE_PLAIN, "  %6" PRIu64 "  %s", JSON_UINT(cohort, "devices"),
          member_text(text, cohort, "name"));
    print_line(&text->printer, STYLE_DIM, "  %s %s, Vulkan %s, %s",
               OR_ELSE(JSON_STRING(cohort, "driver"), "driver"), member_text(text, cohort, "driverVersion"),
               member_text(text, cohort, "apiVersion"), counted(text, JSON_UINT(cohort, "hosts"), "host"));
    JSON_EACH (split, JSON_AT(cohort, "splitOn")) {
        print_split(text, split);
        if (!text->is_whole)
            break;
    }
}

// Such as "NVIDIA 580.178.04 (96)".
static const char *count_name(FleetText *text, Json *entry)
{
    Names words = {0};
    JSON_EACH_KEY (key, value, entry)
        if (yyjson_is_str(value))
            PUSH(text->printer.arena, words, yyjson_get_str(value));
    return arena_printf(text->printer.arena, "%s (%" PRIu64 ")",
                        words.count ? join(text->printer.arena, words, " ") : "unknown",
                        JSON_UINT(entry, "devices"));
}

static void print_inventory(FleetText *text)
{
    Json *inventory = JSON_AT(text->audit, "inventory");
    print_heading(text, "Inventory");
    print_names(text, "  Vendors  ", JSON_AT(inventory, "vendors"), count_name);
    print_names(text, "  Models   ", JSON_AT(inventory, "models"), count_name);
    print_names(text, "  Drivers  ", JSON_AT(inventory, "drivers"), count_name);
    print_names(text, "  Vulkan   ", JSON_AT(inventory, "apiVersions"), count_name);
    print_heading(text, "Cohorts");
    print_entries(text, JSON_AT(text->audit, "cohorts"), print_cohort);
}

static void print_blocker(FleetText *text, Json *blocker)
{
    const char *path = JSON_STRING(blocker, "path");
    print(&text->printer, STYLE_PLAIN, "  %6" PRIu64 " %6" PRIu64 "  %s", JSON_UINT(blocker, "hosts"),
          JSON_UINT(blocker, "alone"), member_text(text, blocker, "path"));
    if (!is_extension_path(path) && !yyjson_is_true(JSON_AT(blocker, "required")) &&
        !equals(JSON_STRING(blocker, "relation"), "to hold"))
        print(&text->printer, STYLE_DIM, "  %s %s", OR_ELSE(JSON_STRING(blocker, "relation"), "needs"),
              spelled(text, path, JSON_AT(blocker, "required")));
    if (JSON_UINT(blocker, "unknownHosts"))
        print(&text->printer, STYLE_WARNING, "  (unknown on %" PRIu64 ")",
              JSON_UINT(blocker, "unknownHosts"));
    print_newline(&text->printer);
}

static void print_hosts_with(FleetText *text, const char *verdict)
{
    DraftStore *drafts = draft_store_new(text->printer.arena);
    Draft *names = yyjson_mut_arr(drafts);
    JSON_EACH (host, JSON_AT(text->audit, "hosts"))
        if (equals(JSON_STRING(host, "verdict"), verdict))
            yyjson_mut_arr_add_str(drafts, names, JSON_STRING(host, "name"));
    print_names(text, arena_printf(text->printer.arena, "  %-8s ", verdict),
                json_from_draft(text->printer.arena, names), plain_name);
}

static void print_compliance(FleetText *text, Json *profiles)
{
    JSON_EACH (profile, profiles) {
        print_heading(text,
                      arena_printf(text->printer.arena,
                                   "%s: %" PRIu64 " of %s pass, %" PRIu64 " fail, %" PRIu64 " unknown",
                                   JSON_STRING(profile, "profile"), JSON_UINT(profile, "pass"),
                                   counted(text, yyjson_arr_size(JSON_AT(text->audit, "hosts")), "host"),
                                   JSON_UINT(profile, "fail"), JSON_UINT(profile, "unknown")));
        if (yyjson_arr_size(JSON_AT(profile, "blockers")))
            print_line(&text->printer, STYLE_DIM, "   hosts  alone  held back by");
        print_entries(text, JSON_AT(profile, "blockers"), print_blocker);
        if (JSON_UINT(profile, "withoutGpu"))
            print_line(&text->printer, STYLE_PLAIN, "  %6" PRIu64 "         no GPU in the report",
                       JSON_UINT(profile, "withoutGpu"));
    }
    print_heading(text, "Hosts by verdict");
    print_hosts_with(text, "fail");
    print_hosts_with(text, "unknown");
    print_hosts_with(text, "pass");
}

static void print_change(FleetText *text, Json *change)
{
    const char *effect = JSON_STRING(change, "effect"), *path = JSON_STRING(change, "path");
    bool is_loss = equals(effect, "loss"), is_gain = equals(effect, "gain");
    print(&text->printer,
          is_loss   ? STYLE_BAD
          : is_gain ? STYLE_GOOD
                    : STYLE_DIM,
          "    %-8s", is_loss || is_gain ? effect : "change");
    print_line(&text->printer, STYLE_PLAIN, "%s: %s -> %s", path,
               spelled(text, path, JSON_AT(change, "before")), spelled(text, path, JSON_AT(change, "after")));
}

static void print_drift_group(FleetText *text, Json *group)
{
    Json *devices = JSON_AT(group, "devices");
    print_names(
        text,
        arena_printf(text->printer.arena, "  On %s: ", counted(text, yyjson_arr_size(devices), "device")),
        devices, device_name);
    print_entries(text, JSON_AT(group, "changes"), print_change);
}

static void print_drift(FleetText *text, Json *drift)
{
    size_t count = 0;
    JSON_EACH_KEY (key, list, drift)
        count += yyjson_arr_size(list);
    print_heading(text, count ? "Since the baseline" : "Nothing has changed since the baseline");
    print_names(text, "  Hosts gone    ", JSON_AT(drift, "hostsRemoved"), plain_name);
    print_names(text, "  Hosts new     ", JSON_AT(drift, "hostsAdded"), plain_name);
    print_names(text, "  Devices gone  ", JSON_AT(drift, "devicesRemoved"), listed_device_name);
    print_names(text, "  Devices new   ", JSON_AT(drift, "devicesAdded"), listed_device_name);
    print_entries(text, JSON_AT(drift, "groups"), print_drift_group);
}

static void print_superseded(FleetText *text, Json *entry)
{
    print_line(&text->printer, STYLE_PLAIN, "  %s: %s counts, not %s", JSON_STRING(entry, "host"),
               JSON_STRING(entry, "by"), JSON_STRING(entry, "file"));
}

static void print_skipped(FleetText *text, Json *entry)
{
    print_line(&text->printer, STYLE_PLAIN, "  %s", JSON_STRING(entry, "reason"));
}

static void print_namesakes(FleetText *text, Json *entry)
{
    Json *hosts = JSON_AT(entry, "hosts");
    print_names(text,
                arena_printf(text->printer.arena, "  %s, %zu times: ", JSON_STRING(entry, "name"),
                             yyjson_arr_size(hosts)),
                hosts, plain_name);
}

// Such as "3 hours".
static const char *age_text(FleetText *text, const char *date)
{
    static const struct {
        const char *name;
        int64_t seconds;
    } UNITS[] = {
        {"year", 365 * 86400}, {"month", 30 * 86400}, {"day", 86400}, {"hour", 3600}, {"minute", 60}};
    int64_t seconds = 0;
    parse_time(date, &seconds);
    seconds = time(NULL) > seconds ? time(NULL) - seconds : 0;
    size_t unit = 0;
    while (unit + 1 < COUNT_OF(UNITS) && seconds < UNITS[unit].seconds * 2)
        unit++;
    return counted(text, (size_t)(seconds / UNITS[unit].seconds), UNITS[unit].name);
}

static void print_verdict(FleetText *text)
{
    Printer *printer = &text->printer;
    const char *verdict = JSON_STRING(text->audit, "verdict"),
               *newest = JSON_STRING(text->audit, "newestReport");
    size_t gpu_count = 0;
    JSON_EACH (host, JSON_AT(text->audit, "hosts"))
        gpu_count += JSON_UINT(host, "gpus");
    print(printer, STYLE_HEADING,
          "%s, %s: ", counted(text, yyjson_arr_size(JSON_AT(text->audit, "hosts")), "host"),
          counted(text, gpu_count, "GPU"));
    print_line(printer,
               equals(verdict, "pass")   ? STYLE_GOOD
               : equals(verdict, "fail") ? STYLE_BAD
                                         : STYLE_WARNING,
               "%s", fleet_verdict_text(printer->arena, text->audit));
    if (!newest) {
        print_line(printer, STYLE_DIM, "The reports' age is unknown");
        return;
    }
    const char *least = age_text(text, newest),
               *most = age_text(text, JSON_STRING(text->audit, "oldestReport"));
    bool is_stale = yyjson_is_true(JSON_AT(text->audit, "stale"));
    print_line(printer, is_stale ? STYLE_WARNING : STYLE_DIM, "%s %s%s%s old; the newest is from %s",
               is_stale ? "Out of date: the reports are" : "The reports are", least,
               equals(least, most) ? "" : " to ", equals(least, most) ? "" : most, newest);
}

static void print_section(FleetText *text, const char *heading, const char *key, EntryPrinter print_entry)
{
    if (yyjson_arr_size(JSON_AT(text->audit, key)))
        print_heading(text, heading);
    print_entries(text, JSON_AT(text->audit, key), print_entry);
}

static void print_audit(Printer *printer, Json *audit, bool is_whole)
{
    Json *hosts = JSON_AT(audit, "hosts"), *devices = JSON_AT(audit, "devices");
    FleetText text = {{printer->out, arena_child(printer->arena), printer->colour, printer->width},
                      audit,
                      index_items(printer->arena, hosts),
                      index_items(printer->arena, devices),
                      is_whole};
    print_verdict(&text);
    print_section(&text, "Findings", "findings", print_cause);
    print_section(&text, "Accepted", "accepted", print_cause);
    print_section(&text, "Resolved since the baseline", "resolved", print_cause);
    if (JSON_AT(audit, "policy"))
        print_policy(&text, JSON_AT(audit, "policy"));
    if (yyjson_arr_size(devices))
        print_inventory(&text);
    if (JSON_AT(audit, "compliance"))
        print_compliance(&text, JSON_AT(audit, "compliance"));
    if (JSON_AT(audit, "drift"))
        print_drift(&text, JSON_AT(audit, "drift"));
    print_section(&text, "Counted as different hosts, since nothing shows that they are one", "namesakes",
                  print_namesakes);
    print_section(&text, "Superseded by another report of the same host", "superseded", print_superseded);
    print_section(&text, "Skipped", "skipped", print_skipped);
    if (yyjson_arr_size(JSON_AT(audit, "passedOver")))
        print_newline(printer);
    print_names(&text, "No reports, and passed over: ", JSON_AT(audit, "passedOver"), plain_name);
}

void render_fleet_summary(Printer *printer, Json *audit)
{
    print_audit(printer, audit, false);
}

void render_fleet_text(Printer *printer, Json *audit)
{
    print_audit(printer, audit, true);
}
