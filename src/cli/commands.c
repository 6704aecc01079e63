#include <string.h>

#include "cli/cli.h"

extern const char asset_capsdump_txt[], asset_get_txt[], asset_check_txt[], asset_pick_txt[],
    asset_diff_txt[], asset_fleet_txt[], asset_survey_txt[];

static capsdump_status show(const Invocation *given, capsdump_result **result)
{
    if (given->argument_count &&
        capsdump_options_set(given->options, "from", given->arguments[0]) != CAPSDUMP_OK)
        return CAPSDUMP_ERROR;
    return capsdump_show(NULL, given->options, result);
}

static capsdump_status get(const Invocation *given, capsdump_result **result)
{
    return capsdump_get(NULL, given->arguments, given->argument_count, given->options, result);
}

static capsdump_status check(const Invocation *given, capsdump_result **result)
{
    return capsdump_check(NULL, given->arguments, given->argument_count, given->options, result);
}

static capsdump_status pick(const Invocation *given, capsdump_result **result)
{
    return capsdump_pick(NULL, given->options, NULL, result);
}

static capsdump_status diff(const Invocation *given, capsdump_result **result)
{
    capsdump_report *sides[2] = {NULL, NULL};
    for (size_t i = 0; i < 2 && (i == 0 || sides[0]); i++)
        if (strcmp(given->arguments[i], "live") == 0)
            capsdump_capture(given->options, &sides[i]);
        else
            capsdump_load(given->arguments[i], given->options, &sides[i]);
    capsdump_status status =
        sides[1] ? capsdump_diff(sides[0], sides[1], given->options, result) : CAPSDUMP_ERROR;
    capsdump_report_free(sides[0]);
    capsdump_report_free(sides[1]);
    return status;
}

static capsdump_status fleet(const Invocation *given, capsdump_result **result)
{
    return capsdump_audit(given->arguments, given->argument_count, given->options, result);
}

static capsdump_status survey(const Invocation *given, capsdump_result **result)
{
    return capsdump_survey(given->arguments, given->argument_count, given->options, result);
}

#define OF_A_MACHINE " device full probe anonymous timeout "

static const CliCommand COMMANDS[] = {
    {NULL, OF_A_MACHINE "from column ", 0, 1, show, asset_capsdump_txt},
    {"get", OF_A_MACHINE "from ", 1, SIZE_MAX, get, asset_get_txt},
    {"check", OF_A_MACHINE "from profile require every-device ", 0, SIZE_MAX, check, asset_check_txt},
    {"pick", OF_A_MACHINE "from against profile require ", 0, 0, pick, asset_pick_txt},
    {"diff", OF_A_MACHINE "all ", 2, 2, diff, asset_diff_txt},
    {"fleet", " against profile require every-device baseline column policy fail-on anonymous ", 1, SIZE_MAX,
     fleet, asset_fleet_txt},
    {"survey", " against profile require show where by count share anonymous ", 1, SIZE_MAX, survey,
     asset_survey_txt},
};

const CliCommand *command_named(const char *name)
{
    for (size_t i = 1; name && i < sizeof COMMANDS / sizeof *COMMANDS; i++)
        if (strcmp(COMMANDS[i].name, name) == 0)
            return &COMMANDS[i];
    return &COMMANDS[0];
}
