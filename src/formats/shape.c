#include "formats/shape.h"

#include <inttypes.h>

#include "base/strings.h"
#include "model/report.h"

// A list of shapes ends with a NULL key.
typedef struct Shape {
    const char *key; // "*" is every item of an array, or every member of an object
    yyjson_type type;
    bool is_required; // else it may be null or absent
    const struct Shape *children;
} Shape;

#define OBJECT YYJSON_TYPE_OBJ
#define ARRAY YYJSON_TYPE_ARR
#define STRING YYJSON_TYPE_STR
#define NUMBER YYJSON_TYPE_NUM

static const Shape OBJECTS[] = {{"*", OBJECT}, {0}};
static const Shape SUMMARY[] = {{"name", STRING},
                                {"vendor", STRING},
                                {"type", STRING},
                                {"apiVersion", STRING},
                                {"driver", STRING},
                                {"driverVersion", STRING},
                                {"vramBytes", NUMBER},
                                {"pciAddress", STRING},
                                {"uuid", STRING},
                                {"memoryBytes", NUMBER},
                                {"freeBytes", NUMBER},
                                {"driverRelease", STRING},
                                {0}};
static const Shape MEMORY[] = {
    {"memoryHeaps", ARRAY, .children = OBJECTS}, {"memoryTypes", ARRAY, .children = OBJECTS}, {0}};
static const Shape DEVICE[] = {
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
    {"hiddenBy", STRING},
    {"probes", OBJECT, .children = OBJECTS},
    {0},
};
static const Shape DEVICES[] = {{"*", OBJECT, true, DEVICE}, {0}};
static const Shape HOST[] = {{"name", STRING},
                             {"id", STRING},
                             {"model", STRING},
                             {"platform", STRING},
                             {"environment", OBJECT},
                             {"runsIn", ARRAY},
                             {"otherGpus", ARRAY, .children = OBJECTS},
                             {"pciGpus", ARRAY, .children = OBJECTS},
                             {0}};
static const Shape INSTANCE[] = {{"extensions", OBJECT},
                                 {"layers", ARRAY, .children = OBJECTS},
                                 {"deviceGroups", ARRAY, .children = OBJECTS},
                                 {0}};
static const Shape REPORT[] = {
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
    const Shape *broken;
    const char *path; // built on the way back up, so that a sound report costs no text
} Breach;

static bool follows(const Shape *shape, Json *value, Breach *breach);

static bool breached_under(Breach *breach, const char *key)
{
    breach->path = arena_printf(breach->arena, "%s%s%s", key, *breach->path ? "." : "", breach->path);
    return false;
}

static bool children_follow(const Shape *shape, Json *parent, Breach *breach)
{
    if (!equals(shape->key, "*"))
        return follows(shape, JSON_AT(parent, shape->key), breach) || breached_under(breach, shape->key);
    JSON_EACH (item, parent)
        if (!follows(shape, item, breach))
            return breached_under(breach, arena_printf(breach->arena, "%zu", item_at.idx - 1));
    JSON_EACH_KEY (key, member, parent)
        if (!follows(shape, member, breach))
            return breached_under(breach, key);
    return true;
}

static bool follows(const Shape *shape, Json *value, Breach *breach)
{
    if (!shape->is_required && (!value || yyjson_is_null(value)))
        return true;
    breach->broken = shape;
    if (yyjson_get_type(value) != shape->type)
        return false;
    for (const Shape *child = shape->children; child && child->key; child++)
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
                    ", and this capsdump reads only 1 to %d; use a newer capsdump",
                    yyjson_get_uint(version), REPORT_SCHEMA_VERSION);
    Breach breach = {arena, .path = ""};
    return follows(&(Shape){"", OBJECT, true, REPORT}, report, &breach) ||
           fail(error, "a damaged report: `%s` must be %s", breach.path, TYPES[breach.broken->type]);
}
