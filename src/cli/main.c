#include <signal.h>
#include <unistd.h>

#include "base/strings.h"
#include "cli/command.h"
#include "cli/destination.h"
#include "registry.h"

extern const char asset_usage_txt[];

static bool wants_colour(FILE *stream)
{
    const char *no_colour = getenv("NO_COLOR");
    return !(no_colour && *no_colour) && !equals(getenv("TERM"), "dumb") && isatty(fileno(stream));
}

static bool write_answer(Printer *printer, const Options *options, Status *status, Error *error)
{
    Outcome outcome = {0};
    if (options->help)
        fputs(asset_usage_txt, printer->out);
    else if (options->version)
        print_line(printer, STYLE_PLAIN, "capsdump %s (Vulkan registry %s)", CAPSDUMP_VERSION,
                   registry_version);
    else if (options->command->run(printer->arena, options, &outcome, error))
        options->command->renderers[options->format](printer, outcome.document);
    else
        return false;
    *status = outcome.status;
    return true;
}

static bool run(Arena *arena, int argc, char **argv, Status *status, Error *error)
{
    Options options;
    Destination destination;
    if (!parse_options(arena, argc, argv, &options, error) ||
        !destination_open(arena, options.output, &destination, error))
        return false;
    Printer printer = {destination.stream, arena, wants_colour(destination.stream)};
    bool answered = write_answer(&printer, &options, status, error);
    return destination_close(arena, &destination, answered, error) && answered;
}

int main(int argc, char **argv)
{
    // A closed pipe or a file-size limit is then a write error, which gives a message and a status.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    static Arena arena; // the system releases it
    Status status = STATUS_OK;
    Error error;
    if (run(&arena, argc, argv, &status, &error))
        return (int)status;
    complain(&arena, error.message);
    return STATUS_BAD_INPUT;
}
