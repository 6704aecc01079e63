#include <inttypes.h>

#include "base/strings.h"
#include "fleet_findings_text.h"
#include "fleet_output.h"
#include "fleet_wording.h"

static const char *spelled(FleetListing *text, const char *path, Json *value)
{
    return fleet_value_text(text->printer.arena, path, value, text->is_whole);
}

static const char *host_name(FleetListing *text, Json *number)
{
    return JSON_STRING(text->hosts[yyjson_get_uint(number)], "name");
}

static const char *device_name(FleetListing *text, Json *number)
{
    Json *device = text->devices[yyjson_get_uint(number)];
    return arena_printf(text->printer.arena, "%s:%s", host_name(text, JSON_AT(device, "host")),
                        listed_member(text, device, "index"));
}

static const char *listed_device_name(FleetListing *text, Json *device)
{
    return arena_printf(text->printer.arena, "%s:%s (%s)", listed_member(text, device, "host"),
                        listed_member(text, device, "deviceIndex"), listed_member(text, device, "device"));
}

static void print_split(FleetListing *text, Json *split)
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

static void print_cohort(FleetListing *text, Json *cohort)
{
    print(&text->printer, STYLE_PLAIN, "  %6" PRIu64 "  %s", JSON_UINT(cohort, "devices"),
          listed_member(text, cohort, "name"));
    const char *release = JSON_STRING(cohort, "driverRelease");
    print_line(&text->printer, STYLE_DIM, "  %s %s%s, Vulkan %s, %s",
               OR_ELSE(JSON_STRING(cohort, "driver"), "driver"), listed_member(text, cohort, "driverVersion"),
               release ? arena_printf(text->printer.arena, " (%s)", release) : "",
               listed_member(text, cohort, "apiVersion"), count_of(text, JSON_UINT(cohort, "hosts"), "host"));
    JSON_EACH (split, JSON_AT(cohort, "splitOn")) {
        print_split(text, split);
        if (!text->is_whole)
            break;
    }
}

// Such as "NVIDIA 580.178.04 (96)".
static const char *count_name(FleetListing *text, Json *entry)
{
    Names words = {0};
    JSON_EACH_KEY (key, value, entry)
        if (yyjson_is_str(value))
            PUSH(text->printer.arena, words, yyjson_get_str(value));
    return arena_printf(text->printer.arena, "%s (%" PRIu64 ")",
                        words.count ? join(text->printer.arena, words, " ") : "unknown",
                        JSON_UINT(entry, "devices"));
}

static void print_inventory(FleetListing *text)
{
    Json *inventory = JSON_AT(text->audit, "inventory");
    begin_listing(text, "Inventory");
    list_names(text, "  Vendors  ", JSON_AT(inventory, "vendors"), count_name);
    list_names(text, "  Models   ", JSON_AT(inventory, "models"), count_name);
    list_names(text, "  Drivers  ", JSON_AT(inventory, "drivers"), count_name);
    list_names(text, "  Vulkan   ", JSON_AT(inventory, "apiVersions"), count_name);
    begin_listing(text, "Cohorts");
    list_entries(text, JSON_AT(text->audit, "cohorts"), print_cohort);
}

static void print_blocker(FleetListing *text, Json *blocker)
{
    const char *path = JSON_STRING(blocker, "path");
    print(&text->printer, STYLE_PLAIN, "  %6" PRIu64 " %6" PRIu64 "  %s", JSON_UINT(blocker, "hosts"),
          JSON_UINT(blocker, "alone"), listed_member(text, blocker, "path"));
    if (!is_extension_path(path) && !yyjson_is_true(JSON_AT(blocker, "required")) &&
        !equals(JSON_STRING(blocker, "relation"), "to hold"))
        print(&text->printer, STYLE_DIM, "  %s %s", OR_ELSE(JSON_STRING(blocker, "relation"), "needs"),
              spelled(text, path, JSON_AT(blocker, "required")));
    if (JSON_UINT(blocker, "unknownHosts"))
        print(&text->printer, STYLE_WARNING, "  (unknown on %" PRIu64 ")",
              JSON_UINT(blocker, "unknownHosts"));
    print_newline(&text->printer);
}

static void print_hosts_with(FleetListing *text, const char *verdict)
{
    DraftStore *drafts = draft_store_new(text->printer.arena);
    Draft *names = yyjson_mut_arr(drafts);
    JSON_EACH (host, JSON_AT(text->audit, "hosts"))
        if (equals(JSON_STRING(host, "verdict"), verdict))
            yyjson_mut_arr_add_str(drafts, names, JSON_STRING(host, "name"));
    list_names(text, arena_printf(text->printer.arena, "  %-8s ", verdict),
               json_from_draft(text->printer.arena, names), listed_text);
}

static void print_compliance(FleetListing *text, Json *profiles)
{
    JSON_EACH (profile, profiles) {
        begin_listing(text,
                      arena_printf(text->printer.arena,
                                   "%s: %" PRIu64 " of %s pass, %" PRIu64 " fail, %" PRIu64 " unknown",
                                   JSON_STRING(profile, "profile"), JSON_UINT(profile, "pass"),
                                   count_of(text, yyjson_arr_size(JSON_AT(text->audit, "hosts")), "host"),
                                   JSON_UINT(profile, "fail"), JSON_UINT(profile, "unknown")));
        if (yyjson_arr_size(JSON_AT(profile, "blockers")))
            print_line(&text->printer, STYLE_DIM, "   hosts  alone  held back by");
        list_entries(text, JSON_AT(profile, "blockers"), print_blocker);
        if (JSON_UINT(profile, "withoutGpu"))
            print_line(&text->printer, STYLE_PLAIN, "  %6" PRIu64 "         no GPU in the report",
                       JSON_UINT(profile, "withoutGpu"));
    }
    begin_listing(text, "Hosts by verdict");
    print_hosts_with(text, "fail");
    print_hosts_with(text, "unknown");
    print_hosts_with(text, "pass");
}

static void print_change(FleetListing *text, Json *change)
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

static void print_drift_group(FleetListing *text, Json *group)
{
    Json *devices = JSON_AT(group, "devices");
    list_names(
        text,
        arena_printf(text->printer.arena, "  On %s: ", count_of(text, yyjson_arr_size(devices), "device")),
        devices, device_name);
    list_entries(text, JSON_AT(group, "changes"), print_change);
}

static void print_drift(FleetListing *text, Json *drift)
{
    size_t count = 0;
    JSON_EACH_KEY (key, list, drift)
        count += yyjson_arr_size(list);
    begin_listing(text, count ? "Since the baseline" : "Nothing has changed since the baseline");
    list_names(text, "  Hosts gone    ", JSON_AT(drift, "hostsRemoved"), listed_text);
    list_names(text, "  Hosts new     ", JSON_AT(drift, "hostsAdded"), listed_text);
    list_names(text, "  Devices gone  ", JSON_AT(drift, "devicesRemoved"), listed_device_name);
    list_names(text, "  Devices new   ", JSON_AT(drift, "devicesAdded"), listed_device_name);
    list_entries(text, JSON_AT(drift, "groups"), print_drift_group);
}

static void print_superseded(FleetListing *text, Json *entry)
{
    print_line(&text->printer, STYLE_PLAIN, "  %s: %s counts, not %s", JSON_STRING(entry, "host"),
               JSON_STRING(entry, "by"), JSON_STRING(entry, "file"));
}

static void print_skipped(FleetListing *text, Json *entry)
{
    print_line(&text->printer, STYLE_PLAIN, "  %s", JSON_STRING(entry, "reason"));
}

static void print_namesakes(FleetListing *text, Json *entry)
{
    Json *hosts = JSON_AT(entry, "hosts");
    list_names(text,
               arena_printf(text->printer.arena, "  %s, %zu times: ", JSON_STRING(entry, "name"),
                            yyjson_arr_size(hosts)),
               hosts, listed_text);
}

static void print_audit(Printer *printer, Json *audit, bool is_whole)
{
    Json *hosts = JSON_AT(audit, "hosts"), *devices = JSON_AT(audit, "devices");
    FleetListing text = {{printer->out, arena_child(printer->arena), printer->colour, printer->width},
                         audit,
                         index_items(printer->arena, hosts),
                         index_items(printer->arena, devices),
                         is_whole};
    print_fleet_findings(&text);
    if (yyjson_arr_size(devices))
        print_inventory(&text);
    if (JSON_AT(audit, "compliance"))
        print_compliance(&text, JSON_AT(audit, "compliance"));
    if (JSON_AT(audit, "drift"))
        print_drift(&text, JSON_AT(audit, "drift"));
    list_section(&text, "Counted as different hosts, since nothing shows that they are one", "namesakes",
                 print_namesakes);
    list_section(&text, "Superseded by another report of the same host", "superseded", print_superseded);
    list_names(&text, "  Presumed repaired, since a superseded report shows fewer GPUs: ",
               JSON_AT(audit, "presumedRepaired"), listed_text);
    list_section(&text, "Skipped", "skipped", print_skipped);
    if (yyjson_arr_size(JSON_AT(audit, "passedOver")))
        print_newline(printer);
    list_names(&text, "Passed over, since they are no reports: ", JSON_AT(audit, "passedOver"), listed_text);
}

void render_fleet_summary(Printer *printer, Json *audit)
{
    print_audit(printer, audit, false);
}

void render_fleet_text(Printer *printer, Json *audit)
{
    print_audit(printer, audit, true);
}
