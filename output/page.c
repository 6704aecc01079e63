#include "page.h"

#include <inttypes.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

extern const char asset_base_css[], asset_base_js[];

enum { DIGITS_EXACT_IN_A_DOUBLE = 15 };

static void write_html_text(FILE *out, const char *text)
{
    for (; *text; text++)
        if (strchr("<>&", *text))
            fprintf(out, "&#%d;", *text);
        else
            putc(*text, out);
}

// With no "<" in it, a string can neither end the script element nor open a comment. JSON.parse would
// round a long integer, so readDocument() gets its digits instead.
static void write_embedded_json(FILE *out, const char *json)
{
    const char *unwritten = json;
    bool in_string = false;
    for (const char *at = json; *(at += strcspn(at, in_string ? "\"\\<" : "\"-0123456789"));) {
        size_t length = in_string || *at == '"' ? 1 + (*at == '\\') : strcspn(at, ",]}");
        bool is_long_integer = length > DIGITS_EXACT_IN_A_DOUBLE && strspn(at, "-0123456789") == length;
        if (is_long_integer || *at == '<') {
            fwrite(unwritten, 1, (size_t)(at - unwritten), out);
            if (is_long_integer)
                fprintf(out, "{\"$integer\":\"%.*s\"}", (int)length, at);
            else
                fputs("\\u003c", out);
            unwritten = at + length;
        }
        in_string ^= *at == '"';
        at += length;
    }
    fputs(unwritten, out);
}

void write_page(Printer *printer, Page page, Json *document)
{
    FILE *out = printer->out;
    const char *json = json_compact(printer->arena, document),
               *notes = json_compact(printer->arena, page.notes);
    // A hash, not a random number, so that the same document gives the same page.
    const char *nonce = arena_printf(printer->arena, "%016" PRIx64, XXH3_64bits(json, strlen(json)));
    fprintf(out,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
            "script-src 'nonce-%s'; style-src 'nonce-%s'; base-uri 'none'; form-action 'none'; "
            "require-trusted-types-for 'script'\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<meta name=\"referrer\" content=\"no-referrer\">\n<link rel=\"icon\" href=\"data:,\">\n<title>",
            nonce, nonce);
    write_html_text(out, page.title);
    fprintf(out,
            "</title>\n<style nonce=\"%s\">\n%s%s</style>\n</head>\n<body>\n"
            "<noscript>This page needs JavaScript. capsdump gives the same as text or JSON.</noscript>\n"
            "<script id=\"document\" type=\"application/json\">",
            nonce, asset_base_css, page.style);
    write_embedded_json(out, json);
    fputs("</script>\n<script id=\"notes\" type=\"application/json\">", out);
    write_embedded_json(out, notes);
    fprintf(out, "</script>\n<script nonce=\"%s\">\n%s", nonce, asset_base_js);
    for (size_t index = 0; index < MOST_PAGE_SCRIPTS && page.scripts[index]; index++)
        fputs(page.scripts[index], out);
    fputs("</script>\n</body>\n</html>\n", out);
}
