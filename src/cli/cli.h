// src/cli/ is the `capsdump` program: arguments in, one call of capsdump.h, and a status out.
#pragma once

#include "capsdump.h"
#include "os/os.h"

typedef struct Invocation Invocation;

typedef struct {
    const char *name;    // NULL for the report itself
    const char *accepts; // its options beyond the formats, -o, --help and --version, each between spaces
    size_t fewest_arguments, most_arguments;
    capsdump_status (*run)(const Invocation *invocation, capsdump_result **result);
    const char *help;
} CliCommand;

// The command line, parsed.
struct Invocation {
    const CliCommand *command;
    const char **arguments; // those after the command's name
    size_t argument_count;
    capsdump_options *options;
    const char *output; // NULL for standard output
    bool wants_help, wants_version, is_anonymous;
};

// For NULL or a word that names none, the report itself.
const CliCommand *command_named(const char *name);

// On failure it has told the user. Either way, free_invocation frees what it made.
bool parse_arguments(int argc, char **argv, Invocation *invocation);
void free_invocation(Invocation *invocation);

// One line on standard error. Returns false, for `return complain(...)`.
bool complain(const char *format, ...) PRINTF_LIKE(1, 2);
// Sends the library's messages to standard error, and fits the options to the terminals that there are.
void attach_terminal(capsdump_options *options, bool writes_to_standard_output);
