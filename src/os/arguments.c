// The command line, through getopt_long, which the C libraries of all three systems have.
#include <getopt.h>
#include <string.h>

#include "os/os.h"

enum { MOST_OPTIONS = 64, PLAIN_ARGUMENT = 1, FIRST_OPTION_CODE = 256 };

static const OsOption *option_for(const OsOption *options, size_t count, int code)
{
    for (size_t i = 0; i < count; i++)
        if (code == FIRST_OPTION_CODE + (int)i || (code && code == options[i].letter))
            return &options[i];
    return NULL;
}

bool os_each_argument(int argc, char **argv, const OsOption *options, size_t option_count,
                      bool (*take)(void *context, OsArgument argument), void *context)
{
    static const int HAS_ARG[] = {[OS_NO_VALUE] = no_argument,
                                  [OS_NEEDS_VALUE] = required_argument,
                                  [OS_OPTIONAL_VALUE] = optional_argument};
    struct option table[MOST_OPTIONS + 1] = {0};
    // "-" keeps plain arguments in their order, and ":" leaves the messages to the caller.
    char letters[(size_t)2 * MOST_OPTIONS + sizeof "-:"] = "-:", *next_letter = letters + strlen(letters);
    for (size_t i = 0; i < option_count && i < MOST_OPTIONS; i++) {
        table[i] =
            (struct option){options[i].name, HAS_ARG[options[i].value], NULL, FIRST_OPTION_CODE + (int)i};
        if (options[i].letter)
            *next_letter++ = options[i].letter;
        if (options[i].letter && options[i].value == OS_NEEDS_VALUE)
            *next_letter++ = ':';
    }
    for (int code; (code = getopt_long(argc, argv, letters, table, NULL)) != -1;) {
        const char letter[] = {'-', (char)optopt, '\0'};
        OsArgument argument = {option_for(options, option_count, code == ':' ? optopt : code),
                               code == ':' ? "" : optarg};
        if (!argument.option && code != PLAIN_ARGUMENT)
            argument = (OsArgument){
                NULL, optopt > 0 && optopt < FIRST_OPTION_CODE ? letter : argv[optind - 1], true};
        if (!take(context, argument))
            return false;
    }
    for (int i = optind; i < argc; i++)
        if (!take(context, (OsArgument){NULL, argv[i]}))
            return false;
    return true;
}
