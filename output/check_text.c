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

// The results of one device, and the indexes of all that fared just as it did.
typedef struct {
    VECTOR(Json *) results;
    Names indexes;
} DeviceResults;

typedef VECTOR(DeviceResults) DeviceResultsList;

static bool read_alike(const DeviceResults *first, const DeviceResults *second)
{
    static const char *const PRINTED[] = {"device", "notCounted", "verdict", "unmet", "optional"};
    for (size_t i = 0; i < first->results.count; i++)
        for (size_t key = 0; key < COUNT_OF(PRINTED); key++)
            if (!yyjson_equals(JSON_AT(first->results.items[i], PRINTED[key]),
                               JSON_AT(second->results.items[i], PRINTED[key])))
                return false;
    return true;
}

// Every device has a result for each profile, in the same order.
static DeviceResultsList by_device(Arena *arena, Json *results)
{
    DeviceResultsList devices = {0}, distinct = {0};
    Json *previous = NULL;
    JSON_EACH (result, results) {
        Json *index = JSON_AT(result, "deviceIndex");
        if (!yyjson_equals(index, previous))
            PUSH(arena, devices, {.results = {0}});
        PUSH(arena, devices.items[devices.count - 1].results, result);
        previous = index;
    }
    FOR_EACH (device, devices) {
        size_t alike = 0;
        while (alike < distinct.count && !read_alike(&distinct.items[alike], device))
            alike++;
        if (alike == distinct.count)
            PUSH(arena, distinct, *device);
        PUSH(arena, distinct.items[alike].indexes,
             value_text(arena, JSON_AT(device->results.items[0], "deviceIndex")));
    }
    return distinct;
}

void render_check_text(Printer *printer, Json *document)
{
    bool names_file = has_several_files(JSON_AT(document, "results"));
    DeviceResultsList devices = by_device(printer->arena, JSON_AT(document, "results"));
    FOR_EACH (device, devices) {
        Json *first = device->results.items[0];
        print(printer, STYLE_HEADING, "%s: %s", gpu_indexes_text(printer->arena, device->indexes),
              value_text(printer->arena, JSON_AT(first, "device")));
        if (JSON_STRING(first, "notCounted"))
            print(printer, STYLE_DIM, " (%s: not counted)", JSON_STRING(first, "notCounted"));
        print_newline(printer);
        FOR_EACH (result, device->results)
            print_result(printer, *result, names_file);
        print_newline(printer);
    }
    print_report_errors(printer, JSON_AT(document, "problems"));
    print_verdict(printer, "", document);
    print_line(printer, STYLE_PLAIN, "%s: %s", JSON_STRING(document, "host"),
               JSON_STRING(document, "explanation"));
}
