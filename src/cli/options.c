#include "cli/options.h"

#include <getopt.h>

#include "base/strings.h"
#include "cli/command.h"
#include "worker/probes/probe.h"

enum { DEFAULT_TIMEOUT_SECONDS = 10, LONGEST_TIMEOUT_SECONDS = 86400, FIRST_OPTION_CODE = 256 };

static const Command *const COMMANDS[] = {&GET_COMMAND, &DIFF_COMMAND, &CHECK_COMMAND, &FLEET_COMMAND};

static const struct {
    const char *name, *extensions;
} FORMATS[FORMAT_COUNT] = {
    [FORMAT_SUMMARY] = {"summary", ""},
    [FORMAT_TEXT] = {"text", ".txt"},
    [FORMAT_JSON] = {"json", ".json"},
    [FORMAT_HTML] = {"html", ".html .htm"},
    [FORMAT_PROFILE] = {"profile", ""},
    [FORMAT_CSV] = {"csv", ".csv"},
    [FORMAT_NDJSON] = {"ndjson", ".ndjson .jsonl"},
    [FORMAT_PROMETHEUS] = {"prometheus", ".prom"},
    [FORMAT_LABELS] = {"labels", ".labels"},
};

typedef struct {
    Arena *arena;
    Options *options;
    Error *error;
    const char *format_name;
    Names given;
} Parser;

typedef struct Option {
    const char *name;
    bool (*apply)(Parser *parser, const struct Option *option, const char *value);
    int takes;      // as getopt_long has it
    uint16_t field; // its offset in Options
    char letter;
} Option;

static void *field_of(Parser *parser, const Option *option)
{
    return (char *)parser->options + option->field;
}

static bool set_flag(Parser *parser, const Option *option, const char *value)
{
    (void)value;
    return *(bool *)field_of(parser, option) = true;
}

static bool set_text(Parser *parser, const Option *option, const char *value)
{
    const char **text = field_of(parser, option);
    if (*text)
        return fail(parser->error, "--%s is given twice", option->name);
    *text = value;
    return true;
}

static bool add_text(Parser *parser, const Option *option, const char *value)
{
    Names *list = field_of(parser, option);
    return PUSH(parser->arena, *list, value);
}

static bool set_format(Parser *parser, const Option *option, const char *value)
{
    const char *name = value ? value : option->name;
    if (parser->format_name && !equals(parser->format_name, name))
        return fail(parser->error, "two formats are named, %s and %s; choose one", parser->format_name, name);
    parser->format_name = name;
    return true;
}

static bool set_timeout(Parser *parser, const Option *option, const char *value)
{
    char *end;
    double seconds = parser->options->timeout_seconds = strtod(value, &end);
    return (!*end && seconds > 0 && seconds <= LONGEST_TIMEOUT_SECONDS) ||
           fail(parser->error, "--%s takes seconds, above 0 and up to %d, not `%s`", option->name,
                LONGEST_TIMEOUT_SECONDS, value);
}

static bool add_probes(Parser *parser, const Option *option, const char *value)
{
    Names known = {0};
    while (probe_name(known.count))
        PUSH(parser->arena, known, probe_name(known.count));
    Names wanted = value ? split(parser->arena, value, ",") : known;
    if (!wanted.count)
        return fail(parser->error, "--%s needs a name", option->name);
    FOR_EACH (name, wanted) {
        if (!names_contain(known, *name))
            return fail(parser->error, "there is no probe `%s`; there are: %s", *name,
                        join(parser->arena, known, ", "));
        if (!names_contain(parser->options->probes, *name))
            PUSH(parser->arena, parser->options->probes, *name);
    }
    return true;
}

enum { COMMON_OPTION_COUNT = 7 }; // every command accepts the first ones

static const Option OPTIONS[] = {
    {"text", set_format, no_argument},
    {"json", set_format, no_argument},
    {"html", set_format, no_argument},
    {"format", set_format, required_argument},
    {"output", set_text, required_argument, offsetof(Options, output), 'o'},
    {"help", set_flag, no_argument, offsetof(Options, help), 'h'},
    {"version", set_flag, no_argument, offsetof(Options, version)},
    {"device", set_text, required_argument, offsetof(Options, device)},
    {"from", set_text, required_argument, offsetof(Options, from)},
    {"full", set_flag, no_argument, offsetof(Options, full)},
    {"probe", add_probes, optional_argument},
    {"anonymous", set_flag, no_argument, offsetof(Options, anonymous)},
    {"timeout", set_timeout, required_argument},
    {"all", set_flag, no_argument, offsetof(Options, all)},
    {"profile", add_text, required_argument, offsetof(Options, profiles)},
    {"require", add_text, required_argument, offsetof(Options, requirements)},
    {"every-device", set_flag, no_argument, offsetof(Options, every_device)},
    {"against", add_text, required_argument, offsetof(Options, against)},
    {"baseline", add_text, required_argument, offsetof(Options, baselines)},
    {"column", add_text, required_argument, offsetof(Options, columns)},
};

static const Option *option_for(int code)
{
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++)
        if (code == FIRST_OPTION_CODE + (int)i || (code && code == OPTIONS[i].letter))
            return &OPTIONS[i];
    return NULL;
}

static bool read_arguments(Parser *parser, int argc, char **argv)
{
    struct option table[COUNT_OF(OPTIONS) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++)
        table[i] = (struct option){OPTIONS[i].name, OPTIONS[i].takes, NULL, FIRST_OPTION_CODE + (int)i};
    for (int code; (code = getopt_long(argc, argv, ":o:h", table, NULL)) != -1;) {
        const Option *option = option_for(code == ':' ? optopt : code);
        if (!option && optopt > 0 && optopt < FIRST_OPTION_CODE)
            return fail(parser->error, "unknown option -%c; see capsdump --help", optopt);
        if (!option)
            return fail(parser->error, "unknown option %s; see capsdump --help", argv[optind - 1]);
        if (code == ':' || (optarg && !*optarg))
            return fail(parser->error, "--%s needs a value", option->name);
        if (!option->apply(parser, option, optarg))
            return false;
        if (option >= OPTIONS + COMMON_OPTION_COUNT)
            PUSH(parser->arena, parser->given, option->name);
    }
    for (int i = optind; i < argc; i++) {
        for (size_t j = 0; i == optind && j < COUNT_OF(COMMANDS); j++)
            if (equals(argv[i], COMMANDS[j]->name))
                parser->options->command = COMMANDS[j];
        if (i > optind || !parser->options->command->name)
            PUSH(parser->arena, parser->options->arguments, argv[i]);
    }
    return true;
}

static const char *command_title(Parser *parser)
{
    const char *name = parser->options->command->name;
    return name ? arena_printf(parser->arena, "capsdump %s", name) : "capsdump";
}

static bool choose_format(Parser *parser)
{
    Options *options = parser->options;
    const char *dot = options->output ? strrchr(options->output, '.') : NULL;
    const char *name = parser->format_name;
    Names offered = {0};
    for (Format format = 0; format < FORMAT_COUNT; format++) {
        Names extensions = split(parser->arena, FORMATS[format].extensions, " ");
        FOR_EACH (extension, extensions)
            if (!name && dot && strcasecmp(dot, *extension) == 0)
                name = FORMATS[format].name;
        if (equals(name, FORMATS[format].name))
            options->format = format;
        if (options->command->renderers[format])
            PUSH(parser->arena, offered, FORMATS[format].name);
    }
    return !name || names_contain(offered, name) ||
           fail(parser->error, "%s has no format `%s`; it has: %s", command_title(parser), name,
                join(parser->arena, offered, ", "));
}

static bool check_combination(Parser *parser)
{
    const Options *options = parser->options;
    const Command *command = options->command;
    if (options->arguments.count > command->most_arguments)
        return fail(parser->error,
                    command->name ? "one argument too many: `%s`"
                                  : "unknown command `%s`; see capsdump --help",
                    options->arguments.items[command->most_arguments]);
    if (options->arguments.count < command->fewest_arguments)
        return fail(parser->error, "%s needs more arguments; see capsdump --help", command_title(parser));
    Names accepted = split(parser->arena, command->accepts, " ");
    FOR_EACH (name, parser->given)
        if (!names_contain(accepted, *name))
            return fail(parser->error, "%s does not take --%s", command_title(parser), *name);
    if (options->from && options->probes.count)
        return fail(parser->error, "--probe needs this machine's devices, so it cannot go with --from");
    return true;
}

bool parse_options(Arena *arena, int argc, char **argv, Options *options, Error *error)
{
    *options = (Options){.command = &REPORT_COMMAND, .timeout_seconds = DEFAULT_TIMEOUT_SECONDS};
    Parser parser = {arena, options, error};
    if (!read_arguments(&parser, argc, argv))
        return false;
    if (options->help || options->version)
        return true;
    return check_combination(&parser) && choose_format(&parser) &&
           (!options->columns.count || wants_rows(options) ||
            fail(error, "--column goes with --format csv or ndjson"));
}
