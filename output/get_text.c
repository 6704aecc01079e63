#include "base/strings.h"
#include "model/path.h"
#include "query_renderers.h"

// A line for each value inside a struct or a list of structs.
static void print_lines(Printer *printer, const char *indent, const Path *path, Json *value)
{
    if (!yyjson_obj_size(value) && !yyjson_is_obj(yyjson_arr_get_first(value))) {
        print(printer, STYLE_DIM, "%s%s = ", indent, path_text(printer->arena, path));
        print_line(printer, STYLE_PLAIN, "%s", value_text(printer->arena, value));
        return;
    }
    size_t index = 0;
    JSON_EACH_KEY (key, member, value)
        print_lines(printer, indent, PATH_KEY(path, key), member);
    JSON_EACH (item, value)
        print_lines(printer, indent, PATH_ITEM(path, index++), item);
}

static void print_alone(Printer *printer, Json *result)
{
    Json *value = JSON_AT(result, "value");
    if (yyjson_obj_size(value) || yyjson_is_obj(yyjson_arr_get_first(value)))
        print_lines(printer, "", NULL, value);
    else if (!yyjson_is_null(value))
        print_line(printer, STYLE_PLAIN, "%s", value_text(printer->arena, value));
}

void render_get_text(Printer *printer, Json *document)
{
    Json *results = JSON_AT(document, "results"), *previous = NULL;
    if (yyjson_arr_size(results) == 1) {
        print_alone(printer, yyjson_arr_get_first(results));
        return;
    }
    bool has_several_devices = JSON_UINT(yyjson_arr_get_first(results), "deviceIndex") !=
                               JSON_UINT(yyjson_arr_get_last(results), "deviceIndex");
    const char *indent = has_several_devices ? "  " : "";
    JSON_EACH (result, results) {
        Json *index = JSON_AT(result, "deviceIndex");
        if (has_several_devices && !yyjson_equals(index, previous))
            print_line(printer, STYLE_HEADING, "GPU %s: %s", value_text(printer->arena, index),
                       value_text(printer->arena, JSON_AT(result, "device")));
        previous = index;
        const char *title =
            JSON_STRING(result, yyjson_is_true(JSON_AT(result, "ambiguous")) ? "path" : "name");
        Json *value = JSON_AT(result, "value");
        print_lines(printer, indent, PATH_KEY(NULL, title),
                    yyjson_is_null(value) ? JSON_AT(result, "state") : value);
    }
}
