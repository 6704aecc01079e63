// The public JSON can be far larger than memory should be, so it is written piece by piece: an item a line.
#include "fleet_output.h"

#include "base/strings.h"

Json **index_items(Arena *arena, Json *array)
{
    Json **items = ARENA_ARRAY(arena, Json *, yyjson_arr_size(array)), **next = items;
    JSON_EACH (item, array)
        *next++ = item;
    return items;
}

typedef struct {
    Sink *out;
    Arena *arena, scratch;
    Json *audit, **hosts, **gpus, **cohorts;
    bool has_items; // in the list being written
} Writer;

static void begin_list(Writer *writer, const char *key)
{
    sink_printf(writer->out, ",\n  \"%s\": [", key);
    writer->has_items = false;
}

static void begin_item(Writer *writer)
{
    arena_reset(&writer->scratch);
    sink_text(writer->out, writer->has_items ? ",\n    " : "\n    ");
    writer->has_items = true;
}

static void end_list(Writer *writer)
{
    sink_text(writer->out, writer->has_items ? "\n  ]" : "]");
}

static void write_value(Writer *writer, const char *before, Json *value)
{
    sink_text(writer->out, before);
    sink_text(writer->out, json_compact(&writer->scratch, value));
}

static void write_list(Writer *writer, const char *key, Json *list)
{
    begin_list(writer, key);
    JSON_EACH (item, list) {
        begin_item(writer);
        write_value(writer, "", item);
    }
    end_list(writer);
}

// Opens an object. `gpu` is NULL for a whole host.
static void write_place(Writer *writer, Json *host, Json *gpu)
{
    write_value(writer, "{\"host\":", JSON_AT(host, "name"));
    write_value(writer,
                ",\"device\":", gpu ? JSON_AT(writer->cohorts[JSON_UINT(gpu, "cohort")], "name") : NULL);
    write_value(writer, ",\"deviceIndex\":", JSON_AT(gpu, "index"));
}

static Json *host_of(const Writer *writer, Json *gpu)
{
    return writer->hosts[JSON_UINT(gpu, "host")];
}

// An object's members but the `skipped` ones, and its closing brace.
static const char *rest_of_object(Arena *arena, Json *object, Names skipped)
{
    Names members = {0};
    JSON_EACH_KEY (key, value, object)
        if (!names_contain(skipped, key))
            PUSH(arena, members, arena_printf(arena, ",\"%s\":%s", key, json_compact(arena, value)));
    PUSH(arena, members, "}");
    return join(arena, members, "");
}

static void write_findings(Writer *writer)
{
    static const char *const PLACES[] = {"hosts", "gpus"};
    Arena arena = {0};
    begin_list(writer, "findings");
    JSON_EACH (finding, JSON_AT(writer->audit, "findings")) {
        arena_reset(&arena);
        const char *rest = rest_of_object(&arena, finding, NAMES_OF(PLACES));
        Json *gpus = JSON_AT(finding, "gpus");
        JSON_EACH (number, OR_ELSE(gpus, JSON_AT(finding, "hosts"))) {
            Json *gpu = gpus ? writer->gpus[yyjson_get_uint(number)] : NULL;
            begin_item(writer);
            write_place(writer, gpu ? host_of(writer, gpu) : writer->hosts[yyjson_get_uint(number)], gpu);
            sink_text(writer->out, rest);
        }
    }
    end_list(writer);
    arena_release(&arena);
}

static void write_results(Writer *writer)
{
    Json **results = index_items(writer->arena, JSON_AT(writer->audit, "results"));
    Names unmet = {0};
    JSON_EACH (entry, JSON_AT(writer->audit, "unmet")) {
        arena_reset(&writer->scratch);
        PUSH(writer->arena, unmet, arena_strdup(writer->arena, json_compact(&writer->scratch, entry)));
    }
    begin_list(writer, "results");
    JSON_EACH (gpu, JSON_AT(writer->audit, "gpus"))
        JSON_EACH (number, JSON_AT(gpu, "results")) {
            Json *result = results[yyjson_get_uint(number)];
            begin_item(writer);
            write_place(writer, host_of(writer, gpu), gpu);
            write_value(writer, ",\"profile\":", JSON_AT(result, "profile"));
            write_value(writer, ",\"verdict\":", JSON_AT(result, "verdict"));
            sink_text(writer->out, ",\"unmet\":[");
            JSON_EACH (entry, JSON_AT(result, "unmet")) {
                if (entry != yyjson_arr_get_first(JSON_AT(result, "unmet")))
                    sink_char(writer->out, ',');
                sink_text(writer->out, unmet.items ? unmet.items[yyjson_get_uint(entry)] : "");
            }
            sink_text(writer->out, "]}");
        }
    end_list(writer);
}

static void write_drift(Writer *writer, Json *drift)
{
    sink_text(writer->out, ",\n  \"drift\": {");
    JSON_EACH_KEY (key, list, drift)
        if (!equals(key, "groups"))
            sink_printf(writer->out, "\"%s\":%s,", key, json_compact(&writer->scratch, list));
    sink_text(writer->out, "\"groups\":[");
    writer->has_items = false;
    JSON_EACH (group, JSON_AT(drift, "groups")) {
        begin_item(writer);
        write_value(writer, "{\"changes\":", JSON_AT(group, "changes"));
        const char *separator = ",\"devices\":[";
        JSON_EACH (number, JSON_AT(group, "gpus")) {
            Json *gpu = writer->gpus[yyjson_get_uint(number)];
            sink_text(writer->out, separator);
            write_place(writer, host_of(writer, gpu), gpu);
            separator = "},";
        }
        sink_text(writer->out, "}]}");
    }
    end_list(writer);
    sink_char(writer->out, '}');
}

void render_fleet_json(Printer *printer, Json *audit)
{
    Json *hosts = JSON_AT(audit, "hosts"), *gpus = JSON_AT(audit, "gpus");
    Writer writer = {printer->out,
                     printer->arena,
                     .audit = audit,
                     .hosts = index_items(printer->arena, hosts),
                     .gpus = index_items(printer->arena, gpus),
                     .cohorts = index_items(printer->arena, JSON_AT(audit, "cohorts"))};
    sink_printf(writer.out, "{\n  \"hosts\": %zu,\n  \"devices\": %zu", yyjson_arr_size(hosts),
                yyjson_arr_size(gpus));
    write_value(&writer, ",\n  \"inventory\": ", JSON_AT(audit, "inventory"));
    write_list(&writer, "cohorts", JSON_AT(audit, "cohorts"));
    write_findings(&writer);
    write_list(&writer, "compliance", JSON_AT(audit, "compliance"));
    write_results(&writer);
    if (JSON_AT(audit, "drift"))
        write_drift(&writer, JSON_AT(audit, "drift"));
    write_list(&writer, "machines", hosts);
    write_list(&writer, "superseded", JSON_AT(audit, "superseded"));
    write_list(&writer, "skipped", JSON_AT(audit, "skipped"));
    sink_text(writer.out, "\n}\n");
    arena_release(&writer.scratch);
}
