#include "summary.h"

#include <inttypes.h>

#include "base/strings.h"
#include "paragraph.h"
#include "report_renderers.h"

enum { MARGIN = 2, LABEL_WIDTH = 13 };

typedef VECTOR(Json *) AlikeDevices;

typedef struct {
    const char *likeness; // the same for devices that share an entry
    Facts facts;
    AlikeDevices devices;
} SummaryEntry;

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

// Such as "GPU 0" or "GPUs 0-3, 6".
static const char *device_numbers(Arena *arena, AlikeDevices devices)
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
    AlikeDevices devices;
} ProbeLine;

typedef VECTOR(ProbeLine) ProbeLines;

// Passes share a line even if their details, which hold measurements, differ.
static void add_probe_result(Arena *arena, ProbeLines *results, const char *name, Json *probe, Json *device)
{
    ProbeLine added = {name, value_text(arena, JSON_AT(probe, "status")),
                       OR_ELSE(JSON_STRING(probe, "detail"), "")};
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

static void print_probes(Printer *printer, AlikeDevices devices)
{
    ProbeLines results = {0};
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

static void print_entry(Printer *printer, Json *report, const SummaryEntry *entry)
{
    Arena *arena = printer->arena;
    Json *summary = JSON_AT(entry->devices.items[0], "summary");
    bool is_alone = entry->devices.count == 1;
    print_newline(printer);
    print(printer, STYLE_HEADING, "%s  %s%s", device_numbers(arena, entry->devices),
          is_alone ? "" : arena_printf(arena, "%zu x ", entry->devices.count),
          value_text(arena, JSON_AT(summary, "name")));
    if (JSON_STRING(summary, "type"))
        print(printer, STYLE_DIM, "  %s", JSON_STRING(summary, "type"));
    print_newline(printer);
    // Free memory differs between equal cards, so each of several has it on its own line.
    const char *free_alone = is_alone ? free_memory_text(arena, entry->devices.items[0]) : NULL;
    FOR_EACH (fact, entry->facts) {
        if (free_alone && equals(fact->label, "Memory"))
            PUSH(arena, fact->phrases, (Phrase){free_alone, STYLE_PLAIN});
        print_fact(printer, fact);
    }
    FOR_EACH (device, entry->devices) {
        Names location = device_location(arena, report, *device);
        const char *free_memory = is_alone ? NULL : free_memory_text(arena, *device);
        if (free_memory)
            PUSH(arena, location, free_memory);
        if (!location.count)
            continue;
        Fact line = {is_alone ? "PCI" : device_numbers(arena, (AlikeDevices){device, 1})};
        FOR_EACH (part, location)
            PUSH(arena, line.phrases, (Phrase){*part, STYLE_PLAIN});
        print_fact(printer, &line);
    }
    print_probes(printer, entry->devices);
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
    VECTOR(SummaryEntry) entries = {0};
    JSON_EACH (device, JSON_AT(report, "devices")) {
        Facts facts = device_facts(printer->arena, view_device(printer->arena, report, device));
        const char *likeness = likeness_of(printer->arena, device, facts);
        size_t at = 0;
        while (at < entries.count && !equals(entries.items[at].likeness, likeness))
            at++;
        if (at == entries.count)
            PUSH(printer->arena, entries, (SummaryEntry){likeness, facts});
        PUSH(printer->arena, entries.items[at].devices, device);
    }
    FOR_EACH (entry, entries)
        print_entry(printer, report, entry);
    if (!entries.count) {
        print_newline(printer);
        print_line(printer, STYLE_BAD, "No Vulkan device.");
    }
}

void render_summary(Printer *printer, Json *report)
{
    print_report_heading(printer, report, true);
    print_device_summaries(printer, report);
}
