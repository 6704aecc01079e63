#include "page.h"

#include <inttypes.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

extern const char asset_base_css[], asset_base_js[];

enum { DIGITS_EXACT_IN_A_DOUBLE = 15 };

static void write_html_text(Sink *out, const char *text)
{
    for (; *text; text++)
        if (strchr("<>&", *text))
            sink_printf(out, "&#%d;", *text);
        else
            sink_char(out, *text);
}

// With no "<" in it, a string can neither end the script element nor open a comment. JSON.parse would
// round a long integer, so readDocument() gets its digits instead.
static void write_embedded_json(Sink *out, const char *json)
{
    const char *unwritten = json;
    bool in_string = false;
    for (const char *at = json; *(at += strcspn(at, in_string ? "\"\\<" : "\"-0123456789"));) {
        size_t length = in_string || *at == '"' ? 1 + (*at == '\\') : strcspn(at, ",]}");
        bool is_long_integer = length > DIGITS_EXACT_IN_A_DOUBLE && strspn(at, "-0123456789") == length;
        if (is_long_integer || *at == '<') {
            sink_bytes(out, unwritten, (size_t)(at - unwritten));
            if (is_long_integer)
                sink_printf(out, "{\"$integer\":\"%.*s\"}", (int)length, at);
            else
                sink_text(out, "\\u003c");
            unwritten = at + length;
        }
        in_string ^= *at == '"';
        at += length;
    }
    sink_text(out, unwritten);
}

void write_page(Printer *printer, Page page, Json *document)
{
    Sink *out = printer->out;
    const char *json = json_compact(printer->arena, document),
               *notes = json_compact(printer->arena, page.notes);
    // A hash, not a random number, so that the same document gives the same page.
    const char *nonce = arena_printf(printer->arena, "%016" PRIx64, XXH3_64bits(json, strlen(json)));
    sink_printf(
        out,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
        "script-src 'nonce-%s'; style-src 'nonce-%s'; base-uri 'none'; form-action 'none'; "
        "require-trusted-types-for 'script'\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<meta name=\"referrer\" content=\"no-referrer\">\n<link rel=\"icon\" href=\"data:,\">\n<title>",
        nonce, nonce);
    write_html_text(out, page.title);
    sink_printf(out,
                "</title>\n<style nonce=\"%s\">\n%s%s</style>\n</head>\n<body>\n"
                "<noscript>This page needs JavaScript. capsdump gives the same as text or JSON.</noscript>\n"
                "<script id=\"document\" type=\"application/json\">",
                nonce, asset_base_css, page.style);
    write_embedded_json(out, json);
    sink_text(out, "</script>\n<script id=\"notes\" type=\"application/json\">");
    write_embedded_json(out, notes);
    sink_printf(out, "</script>\n<script nonce=\"%s\">\n%s", nonce, asset_base_js);
    for (size_t index = 0; index < MOST_PAGE_SCRIPTS && page.scripts[index]; index++)
        sink_text(out, page.scripts[index]);
    sink_text(out, "</script>\n</body>\n</html>\n");
}
