#include "fleet/audit/policy.h"

#include "base/dates.h"
#include "base/strings.h"
#include "fleet/audit/hostlist.h"
#include "fleet/audit/model.h"
#include "formats/requirements/file.h"
#include "query/expression.h"

static bool is_text(Json *value)
{
    return yyjson_is_str(value) && yyjson_get_len(value);
}

static bool is_text_or_texts(Json *value)
{
    JSON_EACH (item, value)
        if (!is_text(item))
            return false;
    return is_text(value) || yyjson_is_arr(value);
}

static bool is_hosts(Json *value)
{
    return is_text_or_texts(value) && yyjson_get_len(value);
}

static bool is_text_or_number(Json *value)
{
    return is_text(value) || yyjson_is_uint(value);
}

static bool is_flag(Json *value)
{
    return yyjson_is_bool(value);
}

static bool is_positive(Json *value)
{
    return yyjson_get_num(value) > 0;
}

static bool is_date(Json *value)
{
    return parse_time(yyjson_get_str(value), &(int64_t){0});
}

static bool is_list_of_rules(Json *value)
{
    JSON_EACH (item, value)
        if (!yyjson_obj_size(item))
            return false;
    return yyjson_is_arr(value);
}

typedef struct {
    const char *name, *takes;
    bool (*suits)(Json *value);
    bool is_needed;
} PolicyKey;

#define HOSTS_KEY "hosts", "a name, a glob or a list of them", is_hosts

static const PolicyKey TOP_KEYS[] = {
    {"expect", "a list of rules such as {\"hosts\": \"train-*\"}", is_list_of_rules},
    {"accept", "a list of rules such as {\"kind\": \"rare-driver\", \"reason\": \"a trial\"}",
     is_list_of_rules},
    {"maxAgeDays", "a number above 0", is_positive},
    {0},
};
static const PolicyKey EXPECT_KEYS[] = {
    {HOSTS_KEY, true},
    {"require", "an expression or a list of them", is_text_or_texts},
    {"everyDevice", "true or false", is_flag},
    {0},
};
static const PolicyKey ACCEPT_KEYS[] = {
    {HOSTS_KEY},
    {"kind", "a kind of finding", is_text, true},
    {"reason", "text", is_text, true},
    {"until", "a date such as \"2027-02-01\"", is_date},
    {"path", "text", is_text},
    {"value", "text or a whole number", is_text_or_number},
    {"pciAddress", "text", is_text},
    {0},
};

static const char *first_key(Json *object)
{
    yyjson_obj_iter keys = yyjson_obj_iter_with(object);
    return yyjson_get_str(yyjson_obj_iter_next(&keys));
}

// A misspelt or repeated key would drop a rule in silence.
static bool check_keys(const RequirementFile *file, Json *object, const PolicyKey *keys)
{
    Names names = {0};
    for (const PolicyKey *key = keys; key->name; key++)
        PUSH(file->arena, names, key->name);
    JSON_EACH_KEY (name, value, object) {
        const PolicyKey *key = keys;
        while (key->name && !equals(key->name, name))
            key++;
        if (!key->name)
            return fail_in_file(file, name, "`%s` is no key here; there are: %s", name,
                                join(file->arena, names, ", "));
        if (JSON_AT(object, name) != value)
            return fail_in_file(file, name, "`%s` is given twice", name);
        if (!key->suits(value))
            return fail_in_file(file, name, "`%s` takes %s, not %.60s", name, key->takes,
                                json_compact(file->arena, value));
    }
    for (const PolicyKey *key = keys; key->name; key++)
        if (key->is_needed && !JSON_AT(object, key->name))
            return fail_in_file(file, first_key(object), "this rule needs `%s`, which takes %s", key->name,
                                key->takes);
    return true;
}

static Names texts_of(Arena *arena, Json *value)
{
    Names texts = {0};
    if (yyjson_is_str(value))
        PUSH(arena, texts, yyjson_get_str(value));
    JSON_EACH (item, value)
        PUSH(arena, texts, yyjson_get_str(item));
    return texts;
}

static bool read_hosts(const RequirementFile *file, Json *rule, HostPatterns *patterns)
{
    static const char *const EVERY_HOST[] = {"*"};
    Names written =
        JSON_AT(rule, "hosts") ? texts_of(file->arena, JSON_AT(rule, "hosts")) : NAMES_OF(EVERY_HOST);
    Names expanded = {0};
    patterns->text = join(file->arena, written, ", ");
    FOR_EACH (item, written)
        if (!expand_host_ranges(file->arena, *item, &expanded))
            return fail_in_file(file, *item, "`%s` is no range such as node[01-12,15] of up to %d hosts",
                                *item, MOST_HOSTS_IN_A_RANGE);
    FOR_EACH (pattern, expanded)
        if (strpbrk(*pattern, "*?["))
            PUSH(file->arena, patterns->globs, *pattern);
        else
            PUSH(file->arena, patterns->names, *pattern);
    SORT(patterns->names, compare_names);
    return true;
}

static bool read_expectation(const RequirementFile *file, Json *rule, Expectation *expectation)
{
    if (!check_keys(file, rule, EXPECT_KEYS) || !read_hosts(file, rule, &expectation->hosts))
        return false;
    expectation->every_device = yyjson_is_true(JSON_AT(rule, "everyDevice"));
    expectation->line = json_file_line(file->arena, file->bytes, file->root, first_key(rule));
    Names expressions = expectation->expressions = texts_of(file->arena, JSON_AT(rule, "require"));
    Error cause;
    FOR_EACH (expression, expressions)
        if (!parse_expression(file->arena, *expression, NULL, &cause))
            return fail_in_file(file, *expression, "%s", cause.message);
    return !expressions.count ||
           load_requirements(file->arena, (RequirementSources){.expressions = expressions},
                             &expectation->requirements, &cause) ||
           fail_in_file(file, expressions.items[0], "%s", cause.message);
}

static bool check_kind(const RequirementFile *file, const char *pattern)
{
    Names names = {0};
    for (size_t kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        if (matches_glob(finding_kinds[kind].name, pattern))
            return true;
        PUSH(file->arena, names, finding_kinds[kind].name);
    }
    return fail_in_file(file, pattern, "`%s` is no kind of finding; there are: %s", pattern,
                        join(file->arena, names, ", "));
}

static bool read_acceptance(const RequirementFile *file, Json *rule, int64_t now, Acceptance *acceptance)
{
    if (!check_keys(file, rule, ACCEPT_KEYS))
        return false;
    Json *value = JSON_AT(rule, "value");
    *acceptance = (Acceptance){
        .kind = JSON_STRING(rule, "kind"),
        .path = JSON_STRING(rule, "path"),
        .value = yyjson_is_num(value) ? json_compact(file->arena, value) : yyjson_get_str(value),
        .pci_address = JSON_STRING(rule, "pciAddress"),
        .reason = JSON_STRING(rule, "reason"),
        .until = JSON_STRING(rule, "until"),
        .line = json_file_line(file->arena, file->bytes, file->root, first_key(rule)),
    };
    int64_t until;
    if (parse_time(acceptance->until, &until)) // a date alone holds to the end of that day
        acceptance->has_expired = now >= until + (strchr(acceptance->until, ':') ? 0 : DAY_SECONDS);
    return check_kind(file, acceptance->kind) && read_hosts(file, rule, &acceptance->hosts);
}

bool load_policy(Arena *arena, const char *path, int64_t now, Policy *policy, Error *error)
{
    RequirementFile file = {arena, .error = error};
    if (!json_file_read(arena, path, &file.bytes, error) ||
        !(file.root = json_file_parse(arena, file.bytes, error)))
        return false;
    if (!yyjson_is_obj(file.root))
        return fail_in_file(&file, NULL, "a policy is an object with `expect` and `accept`");
    if (!check_keys(&file, file.root, TOP_KEYS))
        return false;
    *policy = (Policy){path, .max_age_days = yyjson_get_num(JSON_AT(file.root, "maxAgeDays"))};
    JSON_EACH (rule, JSON_AT(file.root, "expect"))
        if (!read_expectation(&file, rule, PUSH(arena, policy->expectations, (Expectation){.line = 0})))
            return false;
    JSON_EACH (rule, JSON_AT(file.root, "accept"))
        if (!read_acceptance(&file, rule, now, PUSH(arena, policy->acceptances, (Acceptance){.line = 0})))
            return false;
    return true;
}

bool host_patterns_match(const HostPatterns *patterns, const char *name)
{
    Names names = patterns->names;
    FOR_EACH (glob, patterns->globs)
        if (equals(name, *glob) || matches_glob(name, *glob))
            return true;
    return name && names.count && bsearch(&name, names.items, names.count, sizeof name, compare_names);
}
