#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"

// These come first in OPTIONS, and every command takes them.
enum {
    OPTION_TEXT,
    OPTION_JSON,
    OPTION_HTML,
    OPTION_FORMAT,
    OPTION_OUTPUT,
    OPTION_HELP,
    OPTION_VERSION,
    COMMON_OPTION_COUNT
};

static const OsOption OPTIONS[] = {
    {"text"},
    {"json"},
    {"html"},
    {"format", OS_NEEDS_VALUE},
    {"output", OS_NEEDS_VALUE, 'o'},
    {"help", OS_NO_VALUE, 'h'},
    {"version"},
    {"against", OS_NEEDS_VALUE},
    {"all"},
    {"anonymous"},
    {"baseline", OS_NEEDS_VALUE},
    {"by", OS_NEEDS_VALUE},
    {"column", OS_NEEDS_VALUE},
    {"count", OS_NEEDS_VALUE},
    {"device", OS_NEEDS_VALUE},
    {"every-device"},
    {"fail-on", OS_NEEDS_VALUE},
    {"from", OS_NEEDS_VALUE},
    {"full"},
    {"policy", OS_NEEDS_VALUE},
    {"probe", OS_OPTIONAL_VALUE},
    {"profile", OS_NEEDS_VALUE},
    {"require", OS_NEEDS_VALUE},
    {"share", OS_NEEDS_VALUE},
    {"show", OS_NEEDS_VALUE},
    {"timeout", OS_NEEDS_VALUE},
    {"where", OS_NEEDS_VALUE},
};
enum { OPTION_COUNT = sizeof OPTIONS / sizeof *OPTIONS, LONGEST_TITLE = 32 };

typedef struct {
    Invocation *invocation;
    bool is_given[OPTION_COUNT], is_out_of_memory;
} ArgumentParser;

static bool set_option(const Invocation *invocation, const char *name, const char *value)
{
    return capsdump_options_set(invocation->options, name, value) == CAPSDUMP_OK ||
           complain("%s", capsdump_error());
}

static void add_argument(void *context, const char *text)
{
    ArgumentParser *parser = context;
    Invocation *invocation = parser->invocation;
    const char **arguments =
        realloc((void *)invocation->arguments, (invocation->argument_count + 1) * sizeof(char *));
    char *copy = arguments ? malloc(strlen(text) + 1) : NULL;
    invocation->arguments = arguments ? arguments : invocation->arguments;
    if (copy)
        arguments[invocation->argument_count++] = memcpy(copy, text, strlen(text) + 1);
    parser->is_out_of_memory |= !copy;
}

static bool take_word(ArgumentParser *parser, const char *word)
{
    Invocation *invocation = parser->invocation;
    if (!invocation->command->name && !invocation->argument_count && command_named(word)->name)
        invocation->command = command_named(word);
    else if (invocation->command == command_named("get")) // its arguments are no files
        add_argument(parser, word);
    else
        os_expand_wildcards(word, add_argument, parser);
    return !parser->is_out_of_memory || complain("out of memory");
}

static bool take_argument(void *context, OsArgument argument)
{
    ArgumentParser *parser = context;
    Invocation *invocation = parser->invocation;
    if (argument.is_unknown)
        return complain("unknown option %s; see capsdump --help", argument.value);
    if (!argument.option)
        return take_word(parser, argument.value);
    size_t number = (size_t)(argument.option - OPTIONS);
    bool is_repeated = parser->is_given[number];
    parser->is_given[number] = true;
    switch (number) {
    case OPTION_TEXT:
    case OPTION_JSON:
    case OPTION_HTML:
        parser->is_given[OPTION_FORMAT] = true;
        return set_option(invocation, "format", argument.option->name);
    case OPTION_OUTPUT:
        invocation->output = argument.value;
        return (*argument.value || complain("--output needs a value")) &&
               (!is_repeated || complain("--output is given twice"));
    case OPTION_HELP:
        return (invocation->wants_help = true);
    case OPTION_VERSION:
        return (invocation->wants_version = true);
    default:
        invocation->is_anonymous |= strcmp(argument.option->name, "anonymous") == 0;
        return set_option(invocation, argument.option->name, argument.value);
    }
}

// `capsdump report.json` shows that file, but `capsdump chek` is a mistake.
static bool may_be_a_file(const char *word)
{
    return strcmp(word, "-") == 0 || strchr(word, '.') || strpbrk(word, os_folder_separators) ||
           os_can_access(word, OS_EXISTS);
}

static bool check_arguments(const Invocation *invocation, const char *title)
{
    const CliCommand *command = invocation->command;
    const char *const *arguments = invocation->arguments;
    size_t count = invocation->argument_count;
    if (!command->name && count && !may_be_a_file(arguments[0]))
        return complain("unknown command `%s`; see capsdump --help", arguments[0]);
    if (count > command->most_arguments)
        return complain("one argument too many: `%s`", arguments[command->most_arguments]);
    if (count < command->fewest_arguments)
        return complain("%s needs more arguments; see %s --help", title, title);
    bool is_piped_twice =
        command == command_named("diff") && strcmp(arguments[0], "-") == 0 && strcmp(arguments[1], "-") == 0;
    return !is_piped_twice || complain("only one of the two reports can come from standard input");
}

static bool check_options(const ArgumentParser *parser, const char *title)
{
    for (size_t i = COMMON_OPTION_COUNT; i < OPTION_COUNT; i++) {
        char word[LONGEST_TITLE];
        snprintf(word, sizeof word, " %s ", OPTIONS[i].name);
        if (parser->is_given[i] && !strstr(parser->invocation->command->accepts, word))
            return complain("%s does not take --%s", title, OPTIONS[i].name);
    }
    return true;
}

bool parse_arguments(int argc, char **argv, Invocation *invocation)
{
    *invocation = (Invocation){command_named(NULL), .options = capsdump_options_new()};
    if (!invocation->options)
        return complain("out of memory");
    ArgumentParser parser = {invocation};
    if (!os_each_argument(argc, argv, OPTIONS, OPTION_COUNT, take_argument, &parser))
        return false;
    const char *output = invocation->output, *name = invocation->command->name;
    if (output && (strcmp(output, "-") == 0 || strcmp(output, "/dev/stdout") == 0))
        invocation->output = NULL;
    if (invocation->wants_help || invocation->wants_version)
        return true;

    char title[LONGEST_TITLE];
    snprintf(title, sizeof title, "capsdump%s%s", name ? " " : "", name ? name : "");
    const char *implied_format = parser.is_given[OPTION_FORMAT] ? NULL : capsdump_format_of(output);
    return check_arguments(invocation, title) && check_options(&parser, title) &&
           (!implied_format || set_option(invocation, "format", implied_format));
}

void free_invocation(Invocation *invocation)
{
    while (invocation->argument_count)
        free((void *)invocation->arguments[--invocation->argument_count]);
    free((void *)invocation->arguments);
    capsdump_options_free(invocation->options);
}
