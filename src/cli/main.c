#include <signal.h>

#include "cli/command.h"
#include "cli/destination.h"
#include "registry.h"

extern const char asset_usage_txt[];

static void render_usage(Printer *printer, Json *nothing)
{
    (void)nothing;
    fputs(asset_usage_txt, printer->out);
}

static void render_version(Printer *printer, Json *nothing)
{
    (void)nothing;
    print_line(printer, STYLE_PLAIN, "capsdump %s (Vulkan registry %s)", CAPSDUMP_VERSION, registry_version);
}

static bool run(Arena *arena, int argc, char **argv, Outcome *outcome, Error *error)
{
    Options options;
    Destination destination;
    if (!parse_options(arena, argc, argv, &options, error) ||
        !destination_open(arena, options.output, &destination, error))
        return false;
    if (options.help || options.version)
        return destination_write(arena, &destination, options.help ? render_usage : render_version, NULL,
                                 error);
    return options.command->run(arena, &options, outcome, error) &&
           destination_write(arena, &destination, options.command->renderers[options.format],
                             outcome->document, error);
}

int main(int argc, char **argv)
{
    // A closed pipe or a file-size limit is then a write error, which gives a message and a status.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    static Arena arena; // the system releases it
    Outcome outcome = {0};
    Error error;
    if (run(&arena, argc, argv, &outcome, &error))
        return (int)outcome.status;
    complain(&arena, error.message);
    return STATUS_BAD_INPUT;
}
