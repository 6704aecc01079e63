#include <inttypes.h>

#include "base/strings.h"
#include "paragraph.h"
#include "summary.h"

enum { MARGIN = 2, TEXT_COLUMN = 9, PROBLEMS_ON_ONE_SCREEN = 4 };

static void print_problem(Printer *printer, Json *problem, Style style)
{
    const char *hint = JSON_STRING(problem, "hint");
    const char *message = value_text(printer->arena, JSON_AT(problem, "message"));
    Paragraph paragraph = begin_paragraph(printer, 0, style, JSON_STRING(problem, "severity"), TEXT_COLUMN);
    if (yyjson_is_uint(JSON_AT(problem, "device")))
        add_words(&paragraph, STYLE_PLAIN,
                  arena_printf(printer->arena, "GPU %" PRIu64 ":", JSON_UINT(problem, "device")));
    add_words(&paragraph, STYLE_PLAIN, message);
    add_piece(&paragraph, STYLE_DIM,
              arena_printf(printer->arena, "[%s]", value_text(printer->arena, JSON_AT(problem, "code"))), "");
    print_newline(printer);
    if (hint && *hint) {
        paragraph = begin_paragraph(printer, MARGIN, STYLE_DIM, "hint", TEXT_COLUMN);
        add_words(&paragraph, STYLE_PLAIN, hint);
        print_newline(printer);
    }
}

// The notes that say why a GPU is missing from the list. A container's neighbours' cards are no news.
static bool explains_a_missing_gpu(const char *code)
{
    return equals(code, "card-in-mig-mode") || equals(code, "card-no-vulkan") ||
           equals(code, "software-only");
}

// Prints problems of one severity while there is `room`, and names the codes of the others. The first note of
// each code that explains a missing GPU is printed in any case.
static void print_problems(Printer *printer, Json *problems, const char *severity, Style style, size_t *room)
{
    Names codes = {0}, printed = {0};
    Json *previous = NULL;
    size_t left_out = 0;
    JSON_EACH (problem, problems) {
        if (!equals(JSON_STRING(problem, "severity"), severity) || yyjson_equals(problem, previous))
            continue;
        previous = problem;
        const char *code = value_text(printer->arena, JSON_AT(problem, "code"));
        bool is_wanted =
            equals(severity, "note") && explains_a_missing_gpu(code) && !names_contain(printed, code);
        if (*room || is_wanted) {
            *room -= *room > 0;
            PUSH(printer->arena, printed, code);
            print_problem(printer, problem, style);
            continue;
        }
        left_out++;
        if (!names_contain(codes, code))
            PUSH(printer->arena, codes, code);
    }
    if (!left_out)
        return;
    Paragraph paragraph = begin_paragraph(printer, 0, style, severity, TEXT_COLUMN);
    add_words(&paragraph, STYLE_DIM,
              arena_printf(printer->arena, "--text explains %zu%s: %s", left_out,
                           printed.count ? " more" : "", join(printer->arena, codes, ", ")));
    print_newline(printer);
}

void print_report_heading(Printer *printer, Json *report, bool is_brief)
{
    const char *name = OR_ELSE(JSON_STRING(report, "host", "name"), "Unnamed host");
    Names facts = host_facts(printer->arena, report);
    print_text(printer, STYLE_HEADING, name);
    if (facts.count)
        print(printer, STYLE_DIM, "  %s", join(printer->arena, facts, ", "));
    print_newline(printer);

    Json *problems = JSON_AT(report, "problems");
    size_t room = is_brief ? PROBLEMS_ON_ONE_SCREEN : SIZE_MAX;
    if (yyjson_arr_size(problems))
        print_newline(printer);
    print_problems(printer, problems, "error", STYLE_BAD, &room);
    print_problems(printer, problems, "warning", STYLE_WARNING, &room);
    if (is_brief && yyjson_arr_size(JSON_AT(report, "devices")))
        room = 0;
    print_problems(printer, problems, "note", STYLE_DIM, &room);
}
