#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "cli/cli.h"

static bool cannot_write(const char *output, int cause)
{
    return complain("cannot write %s: %s", output ? output : "standard output", strerror(cause));
}

static bool write_text(void *text, OsFile file)
{
    return os_write(file, text, strlen(text));
}

static bool print_about(const Invocation *invocation)
{
    char version[OS_NAME_SIZE];
    snprintf(version, sizeof version, "capsdump %s (Vulkan registry %s)\n", capsdump_version(),
             capsdump_registry_version());
    char *text = invocation->wants_help ? (char *)invocation->command->help : version;
    return (invocation->output ? os_write_whole_file(invocation->output, write_text, text)
                               : write_text(text, OS_STANDARD_OUTPUT)) ||
           cannot_write(invocation->output, errno);
}

static bool write_standard_output(void *cause, const char *bytes, size_t size)
{
    return os_write(OS_STANDARD_OUTPUT, bytes, size) || !(*(int *)cause = errno);
}

static bool print_result(const capsdump_result *result, const char *output)
{
    int cause = 0;
    capsdump_status status =
        output ? capsdump_save(result, output) : capsdump_render(result, write_standard_output, &cause);
    return status == CAPSDUMP_OK || (cause ? cannot_write(NULL, cause) : complain("%s", capsdump_error()));
}

static capsdump_status run(const Invocation *invocation)
{
    // Before any work, which may be long.
    if (invocation->output && !os_can_write_file(invocation->output)) {
        cannot_write(invocation->is_anonymous ? "the output" : invocation->output, errno);
        return CAPSDUMP_ERROR;
    }
    if (invocation->wants_help || invocation->wants_version)
        return print_about(invocation) ? CAPSDUMP_OK : CAPSDUMP_ERROR;

    attach_terminal(invocation->options, !invocation->output);
    capsdump_result *result = NULL;
    capsdump_status status = invocation->command->run(invocation, &result);
    bool is_printed = result ? print_result(result, invocation->output) : complain("%s", capsdump_error());
    capsdump_result_free(result);
    return is_printed ? status : CAPSDUMP_ERROR;
}

int main(int argc, char **argv)
{
    capsdump_serve_as_worker(argc, argv);
    os_start_program(&argc, &argv);
    Invocation invocation;
    capsdump_status status = parse_arguments(argc, argv, &invocation) ? run(&invocation) : CAPSDUMP_ERROR;
    free_invocation(&invocation);
    return (int)status;
}
