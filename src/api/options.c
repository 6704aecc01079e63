#include "api/options.h"

#include "api/call.h"
#include "base/strings.h"
#include "formats/compression.h"
#include "model/probes.h"

enum { LONGEST_TIMEOUT_SECONDS = 86400 };
static const Options DEFAULTS = {.holders = 1, .timeout_seconds = 10};

static const struct {
    const char *name, *extensions[2];
} FORMATS[FORMAT_COUNT] = {
    [FORMAT_SUMMARY] = {"summary"},
    [FORMAT_TEXT] = {"text", {".txt"}},
    [FORMAT_JSON] = {"json", {".json"}},
    [FORMAT_HTML] = {"html", {".html", ".htm"}},
    [FORMAT_PROFILE] = {"profile"},
    [FORMAT_CSV] = {"csv", {".csv"}},
    [FORMAT_NDJSON] = {"ndjson", {".ndjson", ".jsonl"}},
    [FORMAT_PROMETHEUS] = {"prometheus", {".prom"}},
    [FORMAT_LABELS] = {"labels", {".labels"}},
    [FORMAT_ENV] = {"env", {".env"}},
    [FORMAT_POLICY] = {"policy"},
    [FORMAT_JUNIT] = {"junit", {".xml"}},
    [FORMAT_HOSTS] = {"hosts"},
};

const char *format_name(Format format)
{
    return FORMATS[format].name;
}

const char *capsdump_format_of(const char *path)
{
    size_t length = path ? length_without_compression(path) : 0;
    for (Format format = 0; format < FORMAT_COUNT; format++)
        for (size_t i = 0; i < COUNT_OF(FORMATS->extensions) && FORMATS[format].extensions[i]; i++) {
            const char *extension = FORMATS[format].extensions[i];
            if (length >= strlen(extension) &&
                starts_with_in_any_case(path + length - strlen(extension), extension))
                return FORMATS[format].name;
        }
    return NULL;
}

typedef struct {
    Options *options;
    const char *name, *value;
    void *member; // of `options`
} Setting;

static bool set_flag(Setting setting, Error *error)
{
    return setting.value ? fail(error, "--%s takes no value", setting.name)
                         : (*(bool *)setting.member = true);
}

static bool set_text(Setting setting, Error *error)
{
    const char **text = setting.member;
    if (*text)
        return fail(error, "--%s is given twice", setting.name);
    *text = setting.value;
    return true;
}

static bool add_text(Setting setting, MAYBE_UNUSED Error *error)
{
    Names *list = setting.member;
    return PUSH(&setting.options->arena, *list, setting.value);
}

// A name that no format has is refused by the command, which can say what it has instead.
static bool set_format(Setting setting, Error *error)
{
    Options *options = setting.options;
    if (options->format_name && !equals(options->format_name, setting.value))
        return fail(error, "two formats are named, %s and %s; choose one", options->format_name,
                    setting.value);
    options->format_name = setting.value;
    for (options->format = 0;
         options->format < FORMAT_COUNT && !equals(format_name(options->format), setting.value);)
        options->format++;
    return true;
}

static bool set_timeout(Setting setting, Error *error)
{
    char *end;
    double seconds = strtod(setting.value, &end);
    if (*end || !(seconds > 0 && seconds <= LONGEST_TIMEOUT_SECONDS))
        return fail(error, "--%s takes seconds, above 0 and up to %d, not `%s`", setting.name,
                    LONGEST_TIMEOUT_SECONDS, setting.value);
    setting.options->timeout_seconds = seconds;
    return true;
}

static bool set_width(Setting setting, Error *error)
{
    char *end;
    setting.options->width = (unsigned)strtoul(setting.value, &end, 10);
    return !*end || fail(error, "--%s takes a number of columns, not `%s`", setting.name, setting.value);
}

static bool add_probes(Setting setting, Error *error)
{
    return choose_probes(&setting.options->arena, setting.value, setting.member, error);
}

static const struct {
    const char *name;
    bool (*set)(Setting setting, Error *error);
    size_t offset;
} OPTIONS[] = {
    {"against", add_text, offsetof(Options, against)},
    {"all", set_flag, offsetof(Options, all)},
    {"anonymous", set_flag, offsetof(Options, anonymous)},
    {"baseline", add_text, offsetof(Options, baselines)},
    {"by", set_text, offsetof(Options, by)},
    {"colour", set_flag, offsetof(Options, colour)},
    {"column", add_text, offsetof(Options, columns)},
    {"count", set_text, offsetof(Options, count)},
    {"device", set_text, offsetof(Options, device)},
    {"every-device", set_flag, offsetof(Options, every_device)},
    {"fail-on", set_text, offsetof(Options, fail_on)},
    {"format", set_format},
    {"from", set_text, offsetof(Options, from)},
    {"full", set_flag, offsetof(Options, full)},
    {"policy", set_text, offsetof(Options, policy)},
    {"probe", add_probes, offsetof(Options, probes)},
    {"profile", add_text, offsetof(Options, profiles)},
    {"require", add_text, offsetof(Options, requirements)},
    {"share", set_text, offsetof(Options, share)},
    {"show", add_text, offsetof(Options, shown)},
    {"timeout", set_timeout},
    {"where", add_text, offsetof(Options, where)},
    {"width", set_width},
};

static capsdump_status apply(MAYBE_UNUSED Arena *scratch, void *context, Error *error)
{
    Setting setting = *(Setting *)context;
    if (!setting.options || !setting.name)
        return REFUSE(error, "the options and the option's name must not be NULL");
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++) {
        if (!equals(OPTIONS[i].name, setting.name))
            continue;
        bool needs_value = OPTIONS[i].set != set_flag && OPTIONS[i].set != add_probes;
        if (setting.value ? !*setting.value : needs_value)
            return REFUSE(error, "--%s needs a value", setting.name);
        setting.value = setting.value ? arena_strdup(&setting.options->arena, setting.value) : NULL;
        setting.member = (char *)setting.options + OPTIONS[i].offset;
        return OPTIONS[i].set(setting, error) ? CAPSDUMP_OK : CAPSDUMP_ERROR;
    }
    return REFUSE(error, "unknown option --%s", setting.name);
}

capsdump_status capsdump_options_set(capsdump_options *options, const char *name, const char *value)
{
    return call_guarded(apply, &(Setting){options, name, value});
}

capsdump_options *capsdump_options_new(void)
{
    Options *options = malloc(sizeof *options);
    if (options)
        *options = DEFAULTS;
    return options;
}

void capsdump_options_free(capsdump_options *options)
{
    if (!options || atomic_fetch_sub(&options->holders, 1) > 1)
        return;
    arena_release(&options->arena);
    free(options);
}

Options *hold_options(const Options *options)
{
    Options *held = (Options *)options;
    if (held)
        atomic_fetch_add(&held->holders, 1);
    return held;
}

const Options *options_or_defaults(const Options *options)
{
    return OR_ELSE(options, &DEFAULTS);
}

void capsdump_options_on_message(capsdump_options *options,
                                 void (*listener)(void *context, const char *message), void *context)
{
    options->on_message = listener;
    options->message_context = context;
}

void capsdump_options_on_progress(capsdump_options *options,
                                  void (*listener)(void *context, const char *activity, size_t done,
                                                   size_t total),
                                  void *context)
{
    options->progress = (Progress){listener, context};
}

void tell_user(Arena *arena, const Options *options, const char *message)
{
    if (options->on_message)
        options->on_message(options->message_context, printable(arena, message));
}
