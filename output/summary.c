#include "summary.h"

#include <inttypes.h>
#include <sys/ioctl.h>

#include "base/strings.h"
#include "report_renderers.h"

enum { MARGIN = 2, LABEL_WIDTH = 13, USUAL_WIDTH = 100, NARROWEST = 40, PROBLEMS_ON_ONE_SCREEN = 5 };

typedef VECTOR(Json *) Devices;

typedef struct {
    const char *likeness; // the same for devices that share an entry
    Facts facts;
    Devices devices;
} Group;

// Text that wraps between its pieces, and hangs under the first one.
typedef struct {
    Printer *printer;
    size_t indent, column, width;
} Paragraph;

static Paragraph begin_paragraph(Printer *printer, size_t margin, Style style, const char *label,
                                 size_t indent)
{
    struct winsize window;
    bool is_narrow = ioctl(fileno(printer->out), TIOCGWINSZ, &window) == 0 && window.ws_col >= NARROWEST &&
                     window.ws_col < USUAL_WIDTH;
    size_t used = margin + strlen(label);
    print_spaces(printer, margin);
    print_text(printer, style, label);
    print_spaces(printer, used < indent ? indent - used : 1);
    return (Paragraph){printer, indent, indent, is_narrow ? window.ws_col : USUAL_WIDTH};
}

static void add_piece(Paragraph *paragraph, Style style, const char *text, const char *ending)
{
    size_t length = strlen(text) + strlen(ending);
    if (paragraph->column > paragraph->indent && paragraph->column + 1 + length > paragraph->width) {
        print_newline(paragraph->printer);
        print_spaces(paragraph->printer, paragraph->indent);
        paragraph->column = paragraph->indent;
    } else if (paragraph->column > paragraph->indent) {
        print_spaces(paragraph->printer, 1);
        paragraph->column++;
    }
    print_text(paragraph->printer, style, text);
    print_text(paragraph->printer, STYLE_PLAIN, ending);
    paragraph->column += length;
}

static void add_words(Paragraph *paragraph, Style style, const char *text)
{
    Names words = split(paragraph->printer->arena, text ? text : "", " ");
    FOR_EACH (word, words)
        add_piece(paragraph, style, *word, "");
}

static Paragraph begin_fact(Printer *printer, const char *label)
{
    return begin_paragraph(printer, MARGIN, STYLE_DIM, label, MARGIN + LABEL_WIDTH);
}

static void print_fact(Printer *printer, const Fact *fact)
{
    Paragraph paragraph = begin_fact(printer, fact->label);
    for (size_t index = 0; index < fact->phrases.count; index++)
        add_piece(&paragraph, fact->phrases.items[index].style, fact->phrases.items[index].text,
                  index + 1 < fact->phrases.count ? "," : "");
    print_newline(printer);
}

static void print_problem(Printer *printer, Json *problem, Style style)
{
    const size_t indent = strlen("warning  ");
    const char *where = JSON_STRING(problem, "where"), *hint = JSON_STRING(problem, "hint");
    const char *message = value_text(printer->arena, JSON_AT(problem, "message"));
    Paragraph paragraph = begin_paragraph(printer, 0, style, JSON_STRING(problem, "severity"), indent);
    add_words(&paragraph, STYLE_PLAIN, message);
    add_piece(&paragraph, STYLE_DIM,
              arena_printf(printer->arena, "[%s]", value_text(printer->arena, JSON_AT(problem, "code"))), "");
    if (where && !strstr(message, where))
        add_words(&paragraph, STYLE_DIM, where);
    print_newline(printer);
    if (hint && *hint) {
        paragraph = begin_paragraph(printer, MARGIN, STYLE_DIM, "hint", indent);
        add_words(&paragraph, STYLE_PLAIN, hint);
        print_newline(printer);
    }
}

static void print_problems(Printer *printer, Json *problems, size_t most)
{
    static const struct {
        const char *name;
        Style style;
    } SEVERITIES[] = {{"error", STYLE_BAD}, {"warning", STYLE_WARNING}, {"note", STYLE_DIM}};
    Names left_out = {0};
    size_t shown = 0;
    if (yyjson_arr_size(problems))
        print_newline(printer);
    for (size_t rank = 0; rank < COUNT_OF(SEVERITIES); rank++) {
        size_t hidden = 0;
        JSON_EACH (problem, problems) {
            if (!equals(JSON_STRING(problem, "severity"), SEVERITIES[rank].name))
                continue;
            if (shown++ < (SEVERITIES[rank].style == STYLE_DIM ? most / 2 : most))
                print_problem(printer, problem, SEVERITIES[rank].style);
            else
                hidden++;
        }
        if (hidden)
            PUSH(printer->arena, left_out,
                 arena_printf(printer->arena, "%zu more %s%s", hidden, SEVERITIES[rank].name,
                              hidden > 1 ? "s" : ""));
    }
    if (left_out.count)
        print_line(printer, STYLE_DIM, "--text shows %s.", join(printer->arena, left_out, ", "));
}

void print_report_heading(Printer *printer, Json *report, size_t most_problems)
{
    const char *name = JSON_STRING(report, "host", "name") ?: "Unnamed host";
    Names facts = host_facts(printer->arena, report);
    print_text(printer, STYLE_HEADING, name);
    if (facts.count)
        print(printer, STYLE_DIM, "  %s", join(printer->arena, facts, ", "));
    print_newline(printer);
    print_problems(printer, JSON_AT(report, "problems"), most_problems);
}

// Such as "GPU 0" or "GPUs 0-3, 6".
static const char *device_numbers(Arena *arena, Devices devices)
{
    Names runs = {0};
    for (size_t at = 0; at < devices.count; at++) {
        uint64_t first = JSON_UINT(devices.items[at], "index"), last = first;
        for (; at + 1 < devices.count && JSON_UINT(devices.items[at + 1], "index") == last + 1; at++)
            last++;
        PUSH(arena, runs,
             first == last ? arena_printf(arena, "%" PRIu64, first)
                           : arena_printf(arena, "%" PRIu64 "-%" PRIu64, first, last));
    }
    return arena_printf(arena, "GPU%s %s", devices.count > 1 ? "s" : "", join(arena, runs, ", "));
}

typedef struct {
    const char *name, *status, *detail;
    Devices devices;
} ProbeResult;

typedef VECTOR(ProbeResult) ProbeResults;

// Passes share a line even if their details, which hold measurements, differ.
static void add_probe_result(Arena *arena, ProbeResults *results, const char *name, Json *probe, Json *device)
{
    ProbeResult added = {name, value_text(arena, JSON_AT(probe, "status")),
                         JSON_STRING(probe, "detail") ?: ""};
    FOR_EACH (result, *results)
        if (equals(result->name, name) && equals(result->status, added.status) &&
            (equals(added.status, "passed") || equals(result->detail, added.detail))) {
            result->detail = equals(result->detail, added.detail) ? added.detail : "";
            PUSH(arena, result->devices, device);
            return;
        }
    PUSH(arena, added.devices, device);
    PUSH(arena, *results, added);
}

static void print_probes(Printer *printer, Devices devices)
{
    ProbeResults results = {0};
    FOR_EACH (device, devices)
        JSON_EACH_KEY (name, probe, JSON_AT(*device, "probes"))
            add_probe_result(printer->arena, &results, name, probe, *device);
    FOR_EACH (result, results) {
        Paragraph paragraph = begin_fact(printer, result == results.items ? "Probes" : "");
        Style style = equals(result->status, "passed")   ? STYLE_GOOD
                      : equals(result->status, "failed") ? STYLE_BAD
                                                         : STYLE_DIM;
        add_piece(&paragraph, STYLE_PLAIN, result->name, "");
        const char *outcome = result->devices.count == devices.count
                                  ? result->status
                                  : arena_printf(printer->arena, "%s on %s", result->status,
                                                 device_numbers(printer->arena, result->devices));
        add_piece(&paragraph, style, outcome, *result->detail ? ":" : "");
        add_words(&paragraph, style == STYLE_BAD ? STYLE_PLAIN : STYLE_DIM, result->detail);
        print_newline(printer);
    }
}

static void print_group(Printer *printer, Json *report, const Group *group)
{
    Arena *arena = printer->arena;
    Json *summary = JSON_AT(group->devices.items[0], "summary");
    bool is_alone = group->devices.count == 1;
    print_newline(printer);
    print(printer, STYLE_HEADING, "%s  %s%s", device_numbers(arena, group->devices),
          is_alone ? "" : arena_printf(arena, "%zu x ", group->devices.count),
          value_text(arena, JSON_AT(summary, "name")));
    if (JSON_STRING(summary, "type"))
        print(printer, STYLE_DIM, "  %s", JSON_STRING(summary, "type"));
    print_newline(printer);
    FOR_EACH (fact, group->facts)
        print_fact(printer, fact);
    FOR_EACH (device, group->devices) {
        Names location = device_location(arena, report, *device);
        if (!location.count)
            continue;
        begin_fact(printer, is_alone ? "PCI" : device_numbers(arena, (Devices){device, 1}));
        print_line(printer, STYLE_PLAIN, "%s", join(arena, location, ", "));
    }
    print_probes(printer, group->devices);
}

static const char *likeness_of(Arena *arena, Json *device, Facts facts)
{
    Names parts = {0};
    PUSH(arena, parts, value_text(arena, JSON_AT(device, "summary", "name")));
    PUSH(arena, parts, value_text(arena, JSON_AT(device, "fingerprint")));
    FOR_EACH (fact, facts) {
        PUSH(arena, parts, fact->label);
        FOR_EACH (phrase, fact->phrases)
            PUSH(arena, parts, phrase->text);
    }
    return join(arena, parts, "\n");
}

void print_device_summaries(Printer *printer, Json *report)
{
    VECTOR(Group) groups = {0};
    JSON_EACH (device, JSON_AT(report, "devices")) {
        Facts facts = device_facts(printer->arena, view_device(printer->arena, report, device));
        const char *likeness = likeness_of(printer->arena, device, facts);
        size_t at = 0;
        while (at < groups.count && !equals(groups.items[at].likeness, likeness))
            at++;
        if (at == groups.count)
            PUSH(printer->arena, groups, (Group){likeness, facts});
        PUSH(printer->arena, groups.items[at].devices, device);
    }
    FOR_EACH (group, groups)
        print_group(printer, report, group);
    if (!groups.count) {
        print_newline(printer);
        print_line(printer, STYLE_BAD, "No Vulkan device.");
    }
}

void render_summary(Printer *printer, Json *report)
{
    print_report_heading(printer, report, PROBLEMS_ON_ONE_SCREEN);
    print_device_summaries(printer, report);
}
