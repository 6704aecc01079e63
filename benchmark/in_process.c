// in_process RUNS COMMAND [--NAME=VALUE | PATH]...: makes one call of capsdump.h again and again, from
// reading its input to its text, and prints the seconds that each took.
#include <capsdump.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static capsdump_status call(const char *command, const char *const *paths, size_t count,
                            const capsdump_options *options, capsdump_result **result)
{
    if (strcmp(command, "fleet") == 0)
        return capsdump_audit(paths, count, options, result);
    if (strcmp(command, "survey") == 0)
        return capsdump_survey(paths, count, options, result);
    capsdump_report *report, *after = NULL;
    capsdump_status status = count ? capsdump_load(paths[0], NULL, &report) : capsdump_capture(NULL, &report);
    if (count > 1)
        capsdump_load(paths[1], NULL, &after);
    if (report && strcmp(command, "capture") != 0)
        status = strcmp(command, "diff") == 0    ? capsdump_diff(report, after, options, result)
                 : strcmp(command, "check") == 0 ? capsdump_check(report, NULL, 0, options, result)
                 : strcmp(command, "pick") == 0  ? capsdump_pick(report, options, NULL, result)
                                                 : capsdump_show(report, options, result);
    capsdump_report_free(report);
    capsdump_report_free(after);
    return status;
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int main(int argc, char **argv)
{
    capsdump_options *options = capsdump_options_new();
    int first_path = 3;
    for (char *equals; first_path < argc && (equals = strchr(argv[first_path], '=')); first_path++) {
        *equals = '\0';
        capsdump_options_set(options, argv[first_path] + strlen("--"), equals + 1);
    }
    for (long runs = argc > 2 ? strtol(argv[1], NULL, 10) : 0; runs > 0; runs--) {
        double start = now();
        capsdump_result *result = NULL;
        char *text = NULL;
        if (call(argv[2], (const char *const *)argv + first_path, (size_t)(argc - first_path), options,
                 &result) == CAPSDUMP_ERROR)
            return fputs(capsdump_error(), stderr), EXIT_FAILURE;
        if (result)
            capsdump_render_text(result, &text);
        capsdump_free(text);
        capsdump_result_free(result);
        printf("%f\n", now() - start);
        // A worker that is still ending would slow the next one.
        nanosleep(&(struct timespec){.tv_nsec = first_path == argc ? 300000000 : 0}, NULL);
    }
    return EXIT_SUCCESS;
}
