#include <inttypes.h>

#include "base/strings.h"
#include "fleet_output.h"

enum { SUMMARY_LINES = 15, SUMMARY_NAMES = 6, SUMMARY_VALUE_LENGTH = 70 };

typedef struct {
    Printer printer; // with an arena that is reset for each entry of a list
    Json *audit, **hosts, **gpus;
    bool is_whole;
} Text;

typedef void (*EntryPrinter)(Text *text, Json *entry);

static const char *counted(Text *text, size_t count, const char *noun)
{
    return arena_printf(text->printer.arena, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

static void print_heading(Text *text, const char *heading)
{
    print_newline(&text->printer);
    print_line(&text->printer, STYLE_HEADING, "%s", heading);
}

static void print_entries(Text *text, Json *list, EntryPrinter print_entry)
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

static const char *member_text(Text *text, Json *object, const char *key)
{
    return value_text(text->printer.arena, JSON_AT(object, key));
}

static bool is_extension(const char *path)
{
    return starts_with(path, "extensions.") || starts_with(path, "instance.extensions.");
}

// A value at `path`, where null stands for one that is absent.
static const char *spelled(Text *text, const char *path, Json *value)
{
    Arena *arena = text->printer.arena;
    if (!value || yyjson_is_null(value))
        return "absent";
    if (yyjson_is_num(value) && (ends_with(path, "Bytes") || ends_with(path, "BytesPerSecond")))
        return arena_printf(arena, "%s%s", bytes_text(arena, (uint64_t)yyjson_get_num(value)),
                            ends_with(path, "Bytes") ? "" : "/s");
    if (is_extension(path) && yyjson_is_uint(value))
        return arena_printf(arena, "revision %s", value_text(arena, value));
    const char *whole = value_text(arena, value), *comma;
    bool is_long = !text->is_whole && strlen(whole) > SUMMARY_VALUE_LENGTH;
    if (is_long && (comma = strchr(whole + SUMMARY_VALUE_LENGTH / 2, ',')))
        return arena_printf(arena, "%.*s, ...", (int)(comma - whole), whole);
    return whole;
}

static const char *host_name(Text *text, Json *number)
{
    return JSON_STRING(text->hosts[yyjson_get_uint(number)], "name");
}

static const char *gpu_name(Text *text, Json *number)
{
    Json *gpu = text->gpus[yyjson_get_uint(number)];
    return arena_printf(text->printer.arena, "%s:%s", host_name(text, JSON_AT(gpu, "host")),
                        member_text(text, gpu, "index"));
}

static const char *plain_name(Text *text, Json *name)
{
    return value_text(text->printer.arena, name);
}

static const char *listed_gpu_name(Text *text, Json *gpu)
{
    return arena_printf(text->printer.arena, "%s:%s (%s)", member_text(text, gpu, "host"),
                        member_text(text, gpu, "deviceIndex"), member_text(text, gpu, "device"));
}

static void print_names(Text *text, const char *lead, Json *list,
                        const char *(*name_of)(Text *text, Json *item))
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

static void print_finding(Text *text, Json *finding)
{
    Printer *printer = &text->printer;
    const char *severity = JSON_STRING(finding, "severity"), *path = JSON_STRING(finding, "path");
    Json *gpus = JSON_AT(finding, "gpus"), *expected = JSON_AT(finding, "expected");
    print(printer,
          equals(severity, "error")     ? STYLE_BAD
          : equals(severity, "warning") ? STYLE_WARNING
                                        : STYLE_DIM,
          "  %-8s", severity);
    print(printer, STYLE_PLAIN, "%s", JSON_STRING(finding, "message"));
    print_line(printer, STYLE_PLAIN, "%s%s", gpus ? ": " : "",
               gpus ? member_text(text, finding, "model") : "");
    print(printer, STYLE_PLAIN, "          %s: %s", path, spelled(text, path, JSON_AT(finding, "value")));
    if (!yyjson_is_null(expected) || strchr(path, '.'))
        print(printer, STYLE_PLAIN, "; peers: %s", spelled(text, path, expected));
    if (JSON_STRING(finding, "detail"))
        print(printer, STYLE_DIM, " (%s)", JSON_STRING(finding, "detail"));
    print_newline(printer);
    print_names(text, "          on ", OR_ELSE(gpus, JSON_AT(finding, "hosts")), gpus ? gpu_name : host_name);
}

static void print_split(Text *text, Json *split)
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

static void print_cohort(Text *text, Json *cohort)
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
static const char *count_name(Text *text, Json *entry)
{
    Names words = {0};
    JSON_EACH_KEY (key, value, entry)
        if (yyjson_is_str(value))
            PUSH(text->printer.arena, words, yyjson_get_str(value));
    return arena_printf(text->printer.arena, "%s (%" PRIu64 ")",
                        words.count ? join(text->printer.arena, words, " ") : "unknown",
                        JSON_UINT(entry, "devices"));
}

static void print_inventory(Text *text)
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

static void print_blocker(Text *text, Json *blocker)
{
    const char *path = JSON_STRING(blocker, "path");
    print(&text->printer, STYLE_PLAIN, "  %6" PRIu64 "  %s", JSON_UINT(blocker, "hosts"),
          member_text(text, blocker, "path"));
    if (!is_extension(path) && !yyjson_is_true(JSON_AT(blocker, "required")))
        print(&text->printer, STYLE_DIM, "  %s %s", OR_ELSE(JSON_STRING(blocker, "relation"), "needs"),
              spelled(text, path, JSON_AT(blocker, "required")));
    if (JSON_UINT(blocker, "unknownHosts"))
        print(&text->printer, STYLE_WARNING, "  (unknown on %" PRIu64 ")",
              JSON_UINT(blocker, "unknownHosts"));
    print_newline(&text->printer);
}

static void print_hosts_with(Text *text, const char *verdict)
{
    DraftStore *drafts = draft_store_new(text->printer.arena);
    Draft *names = yyjson_mut_arr(drafts);
    JSON_EACH (host, JSON_AT(text->audit, "hosts"))
        if (equals(JSON_STRING(host, "verdict"), verdict))
            yyjson_mut_arr_add_str(drafts, names, JSON_STRING(host, "name"));
    print_names(text, arena_printf(text->printer.arena, "  %-8s ", verdict),
                json_from_draft(text->printer.arena, names), plain_name);
}

static void print_compliance(Text *text, Json *profiles)
{
    JSON_EACH (profile, profiles) {
        print_heading(text,
                      arena_printf(text->printer.arena,
                                   "%s: %" PRIu64 " of %s pass, %" PRIu64 " fail, %" PRIu64 " unknown",
                                   JSON_STRING(profile, "profile"), JSON_UINT(profile, "pass"),
                                   counted(text, yyjson_arr_size(JSON_AT(text->audit, "hosts")), "host"),
                                   JSON_UINT(profile, "fail"), JSON_UINT(profile, "unknown")));
        if (yyjson_arr_size(JSON_AT(profile, "blockers")))
            print_line(&text->printer, STYLE_DIM, "   hosts  held back by");
        print_entries(text, JSON_AT(profile, "blockers"), print_blocker);
        if (JSON_UINT(profile, "withoutGpu"))
            print_line(&text->printer, STYLE_PLAIN, "  %6" PRIu64 "  no GPU in the report",
                       JSON_UINT(profile, "withoutGpu"));
    }
    print_heading(text, "Hosts by verdict");
    print_hosts_with(text, "fail");
    print_hosts_with(text, "unknown");
    print_hosts_with(text, "pass");
}

static void print_change(Text *text, Json *change)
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

static void print_drift_group(Text *text, Json *group)
{
    Json *gpus = JSON_AT(group, "gpus");
    print_names(
        text, arena_printf(text->printer.arena, "  On %s: ", counted(text, yyjson_arr_size(gpus), "device")),
        gpus, gpu_name);
    print_entries(text, JSON_AT(group, "changes"), print_change);
}

static void print_drift(Text *text, Json *drift)
{
    size_t count = 0;
    JSON_EACH_KEY (key, list, drift)
        count += yyjson_arr_size(list);
    print_heading(text, count ? "Since the baseline" : "Nothing has changed since the baseline");
    print_names(text, "  Hosts gone    ", JSON_AT(drift, "hostsRemoved"), plain_name);
    print_names(text, "  Hosts new     ", JSON_AT(drift, "hostsAdded"), plain_name);
    print_names(text, "  Devices gone  ", JSON_AT(drift, "devicesRemoved"), listed_gpu_name);
    print_names(text, "  Devices new   ", JSON_AT(drift, "devicesAdded"), listed_gpu_name);
    print_entries(text, JSON_AT(drift, "groups"), print_drift_group);
}

static void print_superseded(Text *text, Json *entry)
{
    print_line(&text->printer, STYLE_PLAIN, "  %s: %s counts, not %s", JSON_STRING(entry, "host"),
               JSON_STRING(entry, "by"), JSON_STRING(entry, "file"));
}

static void print_skipped(Text *text, Json *entry)
{
    print_line(&text->printer, STYLE_PLAIN, "  %s", JSON_STRING(entry, "reason"));
}

static void print_section(Text *text, const char *heading, const char *key, EntryPrinter print_entry)
{
    if (yyjson_arr_size(JSON_AT(text->audit, key)))
        print_heading(text, heading);
    print_entries(text, JSON_AT(text->audit, key), print_entry);
}

static void print_audit(Printer *printer, Json *audit, bool is_whole)
{
    Arena scratch = {0};
    Json *hosts = JSON_AT(audit, "hosts"), *gpus = JSON_AT(audit, "gpus");
    Text text = {{printer->out, &scratch, printer->colour, printer->width},
                 audit,
                 index_items(printer->arena, hosts),
                 index_items(printer->arena, gpus),
                 is_whole};
    size_t findings = 0;
    JSON_EACH (finding, JSON_AT(audit, "findings"))
        findings += yyjson_arr_size(OR_ELSE(JSON_AT(finding, "gpus"), JSON_AT(finding, "hosts")));
    print(printer, STYLE_HEADING, "%s, %s, ", counted(&text, yyjson_arr_size(hosts), "host"),
          counted(&text, yyjson_arr_size(gpus), "device"));
    print_line(printer, findings ? STYLE_BAD : STYLE_GOOD, "%s",
               findings ? counted(&text, findings, "finding") : "no findings");
    print_section(&text, "Findings", "findings", print_finding);
    if (yyjson_arr_size(gpus))
        print_inventory(&text);
    if (JSON_AT(audit, "compliance"))
        print_compliance(&text, JSON_AT(audit, "compliance"));
    if (JSON_AT(audit, "drift"))
        print_drift(&text, JSON_AT(audit, "drift"));
    print_section(&text, "Superseded by another report of the same host", "superseded", print_superseded);
    print_section(&text, "Skipped", "skipped", print_skipped);
    arena_release(&scratch);
}

void render_fleet_summary(Printer *printer, Json *audit)
{
    print_audit(printer, audit, false);
}

void render_fleet_text(Printer *printer, Json *audit)
{
    print_audit(printer, audit, true);
}
