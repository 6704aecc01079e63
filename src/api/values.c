// capsdump_read_…: one value of one device.
#include "api/call.h"
#include "api/command.h"
#include "api/report.h"
#include "base/numbers.h"
#include "query/lookup.h"

typedef struct ValueOrder {
    // False if the value is not of the type.
    bool (*convert)(Arena *scratch, const Lookup *lookup, Json *value, void *out);
    const char *type;
    const capsdump_report *report;
    size_t device;
    const char *name;
    void *out;
} ValueOrder;

static capsdump_status read_value(Arena *scratch, void *context, Error *error)
{
    const ValueOrder *order = context;
    if (!order->report || !order->name)
        return REFUSE(error, "the report and the name must not be NULL");
    Json *report = order->report->json, *device = yyjson_arr_get(JSON_AT(report, "devices"), order->device);
    if (!device)
        return REFUSE(error, "there is no device %zu among the report's %zu", order->device,
                      capsdump_device_count(order->report));
    const Lookup *lookup = lookup_resolve(scratch, order->name, report, error);
    if (!lookup)
        return CAPSDUMP_ERROR;
    Matches matches = lookup_matches(scratch, lookup, view_device(scratch, report, device));
    if (matches.count > 1)
        return REFUSE(error, "`%s` is ambiguous; name a path, such as %s or %s", order->name,
                      matches.items[0].path, matches.items[1].path);
    Reading reading = matches.items[0].reading;
    if (reading.value && !order->convert(scratch, lookup, reading.value, order->out))
        return REFUSE(error, "`%s` is not %s", order->name, order->type);
    return presence_status(reading.presence);
}

static bool to_bool(MAYBE_UNUSED Arena *scratch, const Lookup *lookup, Json *value, void *out)
{
    bool is_extension = lookup_type(lookup).type == TYPE_EXTENSION;
    *(bool *)out = is_extension || yyjson_is_true(value);
    return is_extension || yyjson_is_bool(value);
}

static bool to_uint(MAYBE_UNUSED Arena *scratch, MAYBE_UNUSED const Lookup *lookup, Json *value, void *out)
{
    uint64_t number;
    bool is_whole = number_as_uint(number_of_json(value), &number);
    *(uint64_t *)out = is_whole ? number : 0;
    return is_whole;
}

static bool to_double(MAYBE_UNUSED Arena *scratch, MAYBE_UNUSED const Lookup *lookup, Json *value, void *out)
{
    *(double *)out = yyjson_get_num(value);
    return yyjson_is_num(value);
}

static bool to_text(Arena *scratch, MAYBE_UNUSED const Lookup *lookup, Json *value, void *out)
{
    return (*(char **)out = copy_for_host(value_text(scratch, value)));
}

static bool to_json(Arena *scratch, MAYBE_UNUSED const Lookup *lookup, Json *value, void *out)
{
    return (*(char **)out = copy_for_host(json_compact(scratch, value)));
}

capsdump_status capsdump_read_bool(const capsdump_report *report, size_t device, const char *name,
                                   bool *value)
{
    *value = false;
    return call_guarded(read_value, &(ValueOrder){to_bool, "true or false", report, device, name, value});
}

capsdump_status capsdump_read_uint(const capsdump_report *report, size_t device, const char *name,
                                   uint64_t *value)
{
    *value = 0;
    return call_guarded(read_value,
                        &(ValueOrder){to_uint, "a whole number from 0 up", report, device, name, value});
}

capsdump_status capsdump_read_double(const capsdump_report *report, size_t device, const char *name,
                                     double *value)
{
    *value = 0;
    return call_guarded(read_value, &(ValueOrder){to_double, "a number", report, device, name, value});
}

capsdump_status capsdump_read_text(const capsdump_report *report, size_t device, const char *name,
                                   char **text)
{
    *text = NULL;
    return call_guarded(read_value, &(ValueOrder){to_text, "text", report, device, name, text});
}

capsdump_status capsdump_read_json(const capsdump_report *report, size_t device, const char *name,
                                   char **text)
{
    *text = NULL;
    return call_guarded(read_value, &(ValueOrder){to_json, "JSON", report, device, name, text});
}
