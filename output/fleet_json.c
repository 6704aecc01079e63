// The public JSON can be far larger than memory should be, so it is written piece by piece: an item a line.
#include "fleet_output.h"

#include "base/strings.h"
#include "fleet_wording.h"

typedef struct {
    Sink *out;
    Arena *arena, *scratch;
    Json *audit, **hosts, **devices, **cohorts;
    bool has_items; // in the list being written
} FleetJsonWriter;

static void begin_list(FleetJsonWriter *writer, const char *key)
{
    sink_printf(writer->out, ",\n  \"%s\": [", key);
    writer->has_items = false;
}

static void begin_item(FleetJsonWriter *writer)
{
    arena_reset(writer->scratch);
    sink_text(writer->out, writer->has_items ? ",\n    " : "\n    ");
    writer->has_items = true;
}

static void end_list(FleetJsonWriter *writer)
{
    sink_text(writer->out, writer->has_items ? "\n  ]" : "]");
}

static void write_value(FleetJsonWriter *writer, const char *before, Json *value)
{
    sink_text(writer->out, before);
    sink_text(writer->out, json_compact(writer->scratch, value));
}

static void write_list(FleetJsonWriter *writer, const char *key, Json *list)
{
    begin_list(writer, key);
    JSON_EACH (item, list) {
        begin_item(writer);
        write_value(writer, "", item);
    }
    end_list(writer);
}

// Opens an object.
static void write_place(FleetJsonWriter *writer, Json *host, Json *device)
{
    write_value(writer, "{\"host\":", JSON_AT(host, "name"));
    write_value(writer, ",\"device\":", JSON_AT(writer->cohorts[JSON_UINT(device, "cohort")], "name"));
    write_value(writer, ",\"deviceIndex\":", JSON_AT(device, "index"));
}

static Json *host_of(const FleetJsonWriter *writer, Json *device)
{
    return writer->hosts[JSON_UINT(device, "host")];
}

// Those of the keys that `object` has, each after a comma.
static const char *members_text(Arena *arena, Json *object, const char *const *keys)
{
    Names members = {0};
    for (; *keys; keys++)
        if (JSON_AT(object, *keys))
            PUSH(arena, members,
                 arena_printf(arena, ",\"%s\":%s", *keys, json_compact(arena, JSON_AT(object, *keys))));
    return join(arena, members, "");
}

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

static void write_finding(FleetJsonWriter *writer, Json *cause, Json *fact, Json *place, const char *shared)
{
    begin_item(writer);
    write_value(writer, "{\"host\":", place_host_name(writer->hosts, place));
    write_value(writer, ",\"device\":", JSON_AT(cause, "model"));
    write_value(writer, ",\"deviceIndex\":", JSON_AT(place, "deviceIndex"));
    write_value(writer, ",\"uuid\":", JSON_AT(place, "uuid"));
    write_value(writer, ",\"pciAddress\":", JSON_AT(place, "pciAddress"));
    sink_text(writer->out, shared);
    write_value(writer, ",\"path\":", JSON_AT(fact, "path"));
    write_value(writer, ",\"value\":", OR_ELSE(JSON_AT(place, "value"), JSON_AT(fact, "value")));
    write_value(writer, ",\"expected\":", OR_ELSE(JSON_AT(place, "expected"), JSON_AT(fact, "expected")));
    write_value(writer, ",\"detail\":", OR_ELSE(JSON_AT(place, "detail"), JSON_AT(fact, "detail")));
    if (JSON_STRING(fact, "relation"))
        write_value(writer, ",\"relation\":", JSON_AT(fact, "relation"));
    sink_char(writer->out, '}');
}

static void write_findings(FleetJsonWriter *writer, const char *key)
{
    Arena *arena = arena_child(writer->arena);
    begin_list(writer, key);
    JSON_EACH (cause, JSON_AT(writer->audit, key)) {
        arena_reset(arena);
        const char *shared = members_text(
            arena, cause, KEYS("kind", "severity", "message", "model", "state", "reason", "until"));
        JSON_EACH (fact, JSON_AT(cause, "facts"))
            JSON_EACH (place, JSON_AT(fact, "places"))
                write_finding(writer, cause, fact, place, shared);
    }
    end_list(writer);
}

static void write_causes(FleetJsonWriter *writer)
{
    begin_list(writer, "causes");
    JSON_EACH (cause, JSON_AT(writer->audit, "findings")) {
        begin_item(writer);
        write_value(writer, "{\"kind\":", JSON_AT(cause, "kind"));
        sink_text(writer->out, members_text(writer->scratch, cause,
                                            KEYS("severity", "state", "headline", "hostList", "hostCount")));
        sink_char(writer->out, '}');
    }
    end_list(writer);
}

static void write_results(FleetJsonWriter *writer)
{
    Json **results = index_items(writer->arena, JSON_AT(writer->audit, "results"));
    Names unmet = {0};
    JSON_EACH (entry, JSON_AT(writer->audit, "unmet")) {
        arena_reset(writer->scratch);
        PUSH(writer->arena, unmet, arena_strdup(writer->arena, json_compact(writer->scratch, entry)));
    }
    begin_list(writer, "results");
    JSON_EACH (device, JSON_AT(writer->audit, "devices"))
        JSON_EACH (number, JSON_AT(device, "results")) {
            Json *result = results[yyjson_get_uint(number)];
            begin_item(writer);
            write_place(writer, host_of(writer, device), device);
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

static void write_drift(FleetJsonWriter *writer, Json *drift)
{
    sink_text(writer->out, ",\n  \"drift\": {");
    JSON_EACH_KEY (key, list, drift)
        if (!equals(key, "groups"))
            sink_printf(writer->out, "\"%s\":%s,", key, json_compact(writer->scratch, list));
    sink_text(writer->out, "\"groups\":[");
    writer->has_items = false;
    JSON_EACH (group, JSON_AT(drift, "groups")) {
        begin_item(writer);
        write_value(writer, "{\"changes\":", JSON_AT(group, "changes"));
        const char *separator = ",\"devices\":[";
        JSON_EACH (number, JSON_AT(group, "devices")) {
            Json *device = writer->devices[yyjson_get_uint(number)];
            sink_text(writer->out, separator);
            write_place(writer, host_of(writer, device), device);
            separator = "},";
        }
        sink_text(writer->out, "}]}");
    }
    end_list(writer);
    sink_char(writer->out, '}');
}

void render_fleet_json(Printer *printer, Json *audit)
{
    Json *hosts = JSON_AT(audit, "hosts"), *devices = JSON_AT(audit, "devices");
    FleetJsonWriter writer = {printer->out,
                              printer->arena,
                              arena_child(printer->arena),
                              .audit = audit,
                              .hosts = index_items(printer->arena, hosts),
                              .devices = index_items(printer->arena, devices),
                              .cohorts = index_items(printer->arena, JSON_AT(audit, "cohorts"))};
    sink_printf(writer.out, "{\n  \"hosts\": %zu,\n  \"devices\": %zu", yyjson_arr_size(hosts),
                yyjson_arr_size(devices));
    for (const char *const *key = KEYS("verdict", "failOn", "newestReport", "oldestReport", "stale"); *key;
         key++)
        write_value(&writer, arena_printf(writer.arena, ",\n  \"%s\": ", *key), JSON_AT(audit, *key));
    write_value(&writer, ",\n  \"inventory\": ", JSON_AT(audit, "inventory"));
    write_list(&writer, "cohorts", JSON_AT(audit, "cohorts"));
    write_causes(&writer);
    write_findings(&writer, "findings");
    write_findings(&writer, "accepted");
    if (JSON_AT(audit, "drift"))
        write_findings(&writer, "resolved");
    if (JSON_AT(audit, "policy"))
        write_value(&writer, ",\n  \"policy\": ", JSON_AT(audit, "policy"));
    write_list(&writer, "compliance", JSON_AT(audit, "compliance"));
    write_results(&writer);
    if (JSON_AT(audit, "drift"))
        write_drift(&writer, JSON_AT(audit, "drift"));
    write_list(&writer, "machines", hosts);
    for (const char *const *key =
             KEYS("namesakes", "superseded", "presumedRepaired", "skipped", "passedOver");
         *key; key++)
        write_list(&writer, *key, JSON_AT(audit, *key));
    sink_text(writer.out, "\n}\n");
}
