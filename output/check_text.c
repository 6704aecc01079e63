#include <inttypes.h>

#include "base/strings.h"
#include "query_renderers.h"

static void print_verdict(Printer *printer, const char *indent, Json *holder)
{
    const char *verdict = JSON_STRING(holder, "verdict");
    Style style = equals(verdict, "pass") ? STYLE_GOOD : equals(verdict, "fail") ? STYLE_BAD : STYLE_WARNING;
    print(printer, style, "%s%-8s", indent, verdict);
}

static void print_unmet(Printer *printer, const char *indent, Json *unmet)
{
    const char *alternative = JSON_STRING(unmet, "alternative");
    print_verdict(printer, indent, unmet);
    print(printer, STYLE_PLAIN, "%s", unmet_text(printer->arena, unmet));
    if (alternative)
        print(printer, STYLE_DIM, " [alternative %s]", alternative);
    print_newline(printer);
    JSON_EACH (part, JSON_AT(unmet, "parts"))
        print_unmet(printer, "      ", part);
}

static void print_result(Printer *printer, Json *result, bool names_file)
{
    print_verdict(printer, "  ", result);
    print(printer, STYLE_HEADING, "%s", JSON_STRING(result, "profile"));
    if (names_file && JSON_STRING(result, "file"))
        print(printer, STYLE_DIM, " (%s)", JSON_STRING(result, "file"));
    print_newline(printer);
    JSON_EACH (unmet, JSON_AT(result, "unmet"))
        print_unmet(printer, "    ", unmet);
    Names blocks = {0};
    JSON_EACH (unmet, JSON_AT(result, "optional"))
        if (!names_contain(blocks, JSON_STRING(unmet, "block")))
            PUSH(printer->arena, blocks, JSON_STRING(unmet, "block"));
    if (blocks.count)
        print_line(printer, STYLE_DIM, "    optional, and not met: %s", join(printer->arena, blocks, ", "));
}

static bool has_several_files(Json *results)
{
    const char *first = JSON_STRING(yyjson_arr_get_first(results), "file");
    JSON_EACH (result, results)
        if (JSON_STRING(result, "file") && !equals(JSON_STRING(result, "file"), first))
            return true;
    return false;
}

void render_check_text(Printer *printer, Json *document)
{
    Json *results = JSON_AT(document, "results"), *previous = NULL;
    bool names_file = has_several_files(results);
    JSON_EACH (result, results) {
        Json *index = JSON_AT(result, "deviceIndex");
        if (!yyjson_equals(index, previous)) {
            if (previous)
                print_newline(printer);
            print(printer, STYLE_HEADING, "GPU %" PRIu64 ": %s", yyjson_get_uint(index),
                  value_text(printer->arena, JSON_AT(result, "device")));
            if (JSON_STRING(result, "notCounted"))
                print(printer, STYLE_DIM, " (%s: not counted)", JSON_STRING(result, "notCounted"));
            print_newline(printer);
        }
        previous = index;
        print_result(printer, result, names_file);
    }
    if (previous)
        print_newline(printer);
    print_report_errors(printer, JSON_AT(document, "problems"));
    print_verdict(printer, "", document);
    print_line(printer, STYLE_PLAIN, "%s: %s", JSON_STRING(document, "host"),
               JSON_STRING(document, "explanation"));
}
