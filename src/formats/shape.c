#include "formats/shape.h"

#include <inttypes.h>

#include "base/strings.h"
#include "model/report.h"

// A list of rules ends with a NULL key.
typedef struct Rule {
    const char *key; // "*" is every item of an array, or every member of an object
    yyjson_type type;
    bool is_required; // else it may be null or absent
    const struct Rule *children;
} Rule;

#define OBJECT YYJSON_TYPE_OBJ
#define ARRAY YYJSON_TYPE_ARR
#define STRING YYJSON_TYPE_STR
#define NUMBER YYJSON_TYPE_NUM

static const Rule OBJECTS[] = {{"*", OBJECT}, {0}};
static const Rule SUMMARY[] = {{"name", STRING},      {"vendor", STRING},
                               {"type", STRING},      {"apiVersion", STRING},
                               {"driver", STRING},    {"driverVersion", STRING},
                               {"vramBytes", NUMBER}, {"pciAddress", STRING},
                               {"uuid", STRING},      {0}};
static const Rule MEMORY[] = {
    {"memoryHeaps", ARRAY, .children = OBJECTS}, {"memoryTypes", ARRAY, .children = OBJECTS}, {0}};
static const Rule DEVICE[] = {
    {"index", NUMBER},
    {"summary", OBJECT, .children = SUMMARY},
    {"fingerprint", STRING},
    {"extensions", OBJECT},
    {"features", OBJECT, .children = OBJECTS},
    {"properties", OBJECT, .children = OBJECTS},
    {"memory", OBJECT, .children = MEMORY},
    {"queueFamilies", ARRAY, .children = OBJECTS},
    {"formats", OBJECT, .children = OBJECTS},
    {"queries", OBJECT},
    {"notAsked", ARRAY},
    {"probes", OBJECT, .children = OBJECTS},
    {0},
};
static const Rule DEVICES[] = {{"*", OBJECT, true, DEVICE}, {0}};
static const Rule HOST[] = {
    {"name", STRING}, {"environment", OBJECT}, {"pciGpus", ARRAY, .children = OBJECTS}, {0}};
static const Rule INSTANCE[] = {{"extensions", OBJECT},
                                {"layers", ARRAY, .children = OBJECTS},
                                {"deviceGroups", ARRAY, .children = OBJECTS},
                                {0}};
static const Rule REPORT[] = {
    {"tool", OBJECT},
    {"source", OBJECT},
    {"host", OBJECT, .children = HOST},
    {"instance", OBJECT, .children = INSTANCE},
    {"drivers", ARRAY, .children = OBJECTS},
    {"devices", ARRAY, true, DEVICES},
    {"problems", ARRAY, .children = OBJECTS},
    {0},
};

typedef struct {
    Arena *arena;
    const Rule *broken;
    const char *path; // built on the way back up, so that a sound report costs no text
} Breach;

static bool follows(const Rule *rule, Json *value, Breach *breach);

static bool breached_under(Breach *breach, const char *key)
{
    breach->path = arena_printf(breach->arena, "%s%s%s", key, *breach->path ? "." : "", breach->path);
    return false;
}

static bool children_follow(const Rule *rule, Json *parent, Breach *breach)
{
    if (!equals(rule->key, "*"))
        return follows(rule, JSON_AT(parent, rule->key), breach) || breached_under(breach, rule->key);
    JSON_EACH (item, parent)
        if (!follows(rule, item, breach))
            return breached_under(breach, arena_printf(breach->arena, "%zu", item_at.idx - 1));
    JSON_EACH_KEY (key, member, parent)
        if (!follows(rule, member, breach))
            return breached_under(breach, key);
    return true;
}

static bool follows(const Rule *rule, Json *value, Breach *breach)
{
    if (!rule->is_required && (!value || yyjson_is_null(value)))
        return true;
    breach->broken = rule;
    if (yyjson_get_type(value) != rule->type)
        return false;
    for (const Rule *child = rule->children; child && child->key; child++)
        if (!children_follow(child, value, breach))
            return false;
    return true;
}

bool report_check_shape(Arena *arena, Json *report, Error *error)
{
    static const char *const TYPES[] = {
        [OBJECT] = "an object", [ARRAY] = "an array", [STRING] = "a string", [NUMBER] = "a number"};
    Json *version = JSON_AT(report, "schemaVersion");
    if (!yyjson_is_uint(version) || !yyjson_get_uint(version))
        return fail(error, "a damaged report: `schemaVersion` must be a whole number from 1 up");
    if (yyjson_get_uint(version) > REPORT_SCHEMA_VERSION)
        return fail(error,
                    "this report has schemaVersion %" PRIu64
                    ", and this capsdump reads only %d; use a newer capsdump",
                    yyjson_get_uint(version), REPORT_SCHEMA_VERSION);
    Breach breach = {arena, .path = ""};
    return follows(&(Rule){"", OBJECT, true, REPORT}, report, &breach) ||
           fail(error, "a damaged report: `%s` must be %s", breach.path, TYPES[breach.broken->type]);
}
