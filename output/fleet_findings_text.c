#include "fleet_findings_text.h"

#include <inttypes.h>
#include <time.h>

#include "base/dates.h"
#include "base/strings.h"
#include "fleet_wording.h"

enum { SUMMARY_FACTS = 3, SUMMARY_CARDS = 4, SUMMARY_LIST_LENGTH = 200 };

static Style style_of(const char *severity)
{
    return equals(severity, "error") ? STYLE_BAD : equals(severity, "warning") ? STYLE_WARNING : STYLE_DIM;
}

static void print_host_list(FleetListing *text, const char *list)
{
    const char *cut = text->is_whole || strlen(list) < SUMMARY_LIST_LENGTH
                          ? NULL
                          : strchr(list + SUMMARY_LIST_LENGTH / 2, ',');
    print(&text->printer, STYLE_PLAIN, "%.*s", (int)(cut ? (size_t)(cut - list) : strlen(list)), list);
    print_line(&text->printer, STYLE_DIM, "%s", cut ? ",... (--text shows all)" : "");
}

// Such as "node20:3 (0000:c1:00.0)".
static const char *card_name(FleetListing *text, Json *place)
{
    const char *address = JSON_STRING(place, "pciAddress"),
               *name = yyjson_get_str(place_host_name(text->hosts, place));
    if (JSON_AT(place, "deviceIndex"))
        name = arena_printf(text->printer.arena, "%s:%s", name, listed_member(text, place, "deviceIndex"));
    return address ? arena_printf(text->printer.arena, "%s (%s)", name, address) : name;
}

static void print_cause(FleetListing *text, Json *cause)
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
    bool is_of_cards = JSON_AT(first, "deviceIndex") || JSON_AT(first, "pciAddress");
    // Many cards are the hosts' list over again, and a driver is the host's.
    if (is_of_cards && (text->is_whole || (yyjson_arr_size(places) <= SUMMARY_CARDS &&
                                           !equals(JSON_STRING(cause, "kind"), "rare-driver"))))
        list_names(text, "          at ", places, card_name);
}

static void print_stale_acceptance(FleetListing *text, Json *policy, Json *rule)
{
    bool has_expired = equals(JSON_STRING(rule, "state"), "expired");
    if (!has_expired && !equals(JSON_STRING(rule, "state"), "unused"))
        return;
    print(&text->printer, STYLE_WARNING, "  %-8s", JSON_STRING(rule, "state"));
    print_line(&text->printer, STYLE_PLAIN, "%s", stale_acceptance_text(text->printer.arena, policy, rule));
}

static void print_expectation(FleetListing *text, Json *rule)
{
    uint64_t met = JSON_UINT(rule, "met"), unmet = JSON_UINT(rule, "unmet") + JSON_UINT(rule, "missing");
    print(&text->printer, unmet ? STYLE_BAD : STYLE_GOOD, "  %-8s", unmet ? "unmet" : "met");
    print(&text->printer, STYLE_PLAIN, "by %" PRIu64 " of %s on line %" PRIu64 ": ", OR_ELSE(unmet, met),
          count_of(text, met + unmet, "host"), JSON_UINT(rule, "line"));
    print_host_list(text, JSON_STRING(rule, "hosts"));
}

static void print_policy(FleetListing *text, Json *policy)
{
    begin_listing(text, arena_printf(text->printer.arena, "Policy %s", JSON_STRING(policy, "file")));
    list_entries(text, JSON_AT(policy, "expect"), print_expectation);
    JSON_EACH (rule, JSON_AT(policy, "accept"))
        print_stale_acceptance(text, policy, rule);
    list_names(text, "  In no rule: ", JSON_AT(policy, "unexpectedHosts"), listed_text);
}

// Such as "3 hours".
static const char *age_text(FleetListing *text, const char *date)
{
    static const struct {
        const char *name;
        int seconds;
    } UNITS[] = {
        {"year", 365 * 86400}, {"month", 30 * 86400}, {"day", 86400}, {"hour", 3600}, {"minute", 60}};
    int64_t seconds = 0;
    parse_time(date, &seconds);
    seconds = time(NULL) > seconds ? time(NULL) - seconds : 0;
    size_t unit = 0;
    while (unit + 1 < COUNT_OF(UNITS) && seconds / 2 < UNITS[unit].seconds)
        unit++;
    return count_of(text, (size_t)(seconds / UNITS[unit].seconds), UNITS[unit].name);
}

static void print_verdict(FleetListing *text)
{
    Printer *printer = &text->printer;
    const char *verdict = JSON_STRING(text->audit, "verdict"),
               *newest = JSON_STRING(text->audit, "newestReport");
    size_t gpu_count = 0;
    JSON_EACH (host, JSON_AT(text->audit, "hosts"))
        gpu_count += JSON_UINT(host, "gpus");
    print(printer, STYLE_HEADING,
          "%s, %s: ", count_of(text, yyjson_arr_size(JSON_AT(text->audit, "hosts")), "host"),
          count_of(text, gpu_count, "GPU"));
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

void print_fleet_findings(FleetListing *text)
{
    print_verdict(text);
    list_section(text, "Findings", "findings", print_cause);
    list_section(text, "Accepted", "accepted", print_cause);
    list_section(text, "Resolved since the baseline", "resolved", print_cause);
    if (JSON_AT(text->audit, "policy"))
        print_policy(text, JSON_AT(text->audit, "policy"));
}
