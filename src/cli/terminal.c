// Messages, progress and colour.
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "cli/cli.h"

enum { LONGEST_MESSAGE = 8192 };

static void print_message(const char *text)
{
    char line[LONGEST_MESSAGE];
    snprintf(line, sizeof line, "capsdump: %.*s\n", (int)(sizeof line - sizeof "capsdump: \n"), text);
    os_write(OS_STANDARD_ERROR, line, strlen(line));
}

bool complain(const char *format, ...)
{
    char message[LONGEST_MESSAGE];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    char *safe = capsdump_printable(message);
    print_message(safe ? safe : "out of memory");
    capsdump_free(safe);
    return false;
}

static void show_message(MAYBE_UNUSED void *context, const char *message)
{
    print_message(message);
}

// One line that rewrites itself four times a second. A run of under half a second shows nothing.
static void show_progress(MAYBE_UNUSED void *context, const char *activity, size_t done, size_t total)
{
    static double next_time;
    static bool is_shown;
    double now = os_seconds();
    next_time = next_time ? next_time : now + 0.5;
    char line[OS_NAME_SIZE] = "\r\033[K";
    if (done == total ? !is_shown : now < next_time)
        return;
    if (total == SIZE_MAX)
        snprintf(line, sizeof line, "\r\033[K%s: %zu", activity, done);
    else if (done < total)
        snprintf(line, sizeof line, "\r\033[K%s: %zu of %zu", activity, done, total);
    os_write(OS_STANDARD_ERROR, line, strlen(line));
    is_shown = done < total;
    next_time = now + 0.25;
}

static bool wants_colour(void)
{
    const char *no_colour = os_variable("NO_COLOR"), *terminal = os_variable("TERM");
    return !(no_colour && *no_colour) && !(terminal && strcmp(terminal, "dumb") == 0);
}

void attach_terminal(capsdump_options *options, bool writes_to_standard_output)
{
    capsdump_options_on_message(options, show_message, NULL);
    if (os_is_terminal(OS_STANDARD_ERROR))
        capsdump_options_on_progress(options, show_progress, NULL);
    if (!writes_to_standard_output || !os_is_terminal(OS_STANDARD_OUTPUT))
        return;
    char width[sizeof "4294967295"];
    snprintf(width, sizeof width, "%u", os_terminal_width(OS_STANDARD_OUTPUT));
    capsdump_options_set(options, "width", width);
    if (wants_colour())
        capsdump_options_set(options, "colour", NULL);
}
