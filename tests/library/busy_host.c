// A host that gives the library every chance to disturb it: threads, a SIGCHLD handler that reaps whatever it
// can, the user's locale, and output that it has not flushed. It prints what it finds as JSON.
// Usage: busy_host ROUNDS FLEET_FOLDER
#include <capsdump.h>
#include <dirent.h>
#include <errno.h>
#include <locale.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREAD_COUNT = 4, WARM_UP_SHARE = 5 };

static const char *fleet;
static capsdump_options *options; // all threads share these
static capsdump_report *first_report;
static atomic_int rounds_left, captures, crashes_named, audits, passes, messages;
static atomic_bool reaps_children = true; // until the library is left to do it alone

static void on_child(int number)
{
    (void)number;
    int saved = errno;
    while (reaps_children && waitpid(-1, NULL, WNOHANG) > 0) // NOLINT(bugprone-signal-handler,cert-sig30-c)
        continue;
    errno = saved;
}

static void count_message(void *context, const char *message)
{
    (void)context, (void)message;
    messages++;
}

static bool result_has(capsdump_result *result, const char *part)
{
    char *text = NULL;
    capsdump_render_text(result, &text);
    bool has = text && strstr(text, part);
    capsdump_free(text);
    capsdump_result_free(result);
    return has;
}

static void *work(void *nothing)
{
    while (rounds_left-- > 0) {
        capsdump_report *report;
        capsdump_result *result;
        captures +=
            capsdump_capture(options, &report) == CAPSDUMP_INCOMPLETE && capsdump_device_count(report) == 1;
        capsdump_show(report, options, &result);
        capsdump_report_free(report);
        crashes_named += result_has(result, "crashed (SIGSEGV)");
        passes += capsdump_check(first_report, NULL, 0, options, NULL) == CAPSDUMP_OK;
        capsdump_audit(&fleet, 1, options, &result);
        audits += result_has(result, "\"hosts\": 3");
    }
    return nothing;
}

static void run_rounds(int count)
{
    rounds_left = count;
    pthread_t threads[THREAD_COUNT];
    for (int i = 0; i < THREAD_COUNT; i++)
        pthread_create(&threads[i], NULL, work, NULL);
    for (int i = 0; i < THREAD_COUNT; i++)
        pthread_join(threads[i], NULL);
}

static int count_entries(const char *path)
{
    int count = 0;
    DIR *folder = opendir(path);
    while (folder && readdir(folder))
        count++;
    if (folder)
        closedir(folder);
    return count;
}

static int count_lines_with(const char *path, const char *part, long *last_number)
{
    int count = 0;
    char line[4096];
    FILE *file = fopen(path, "r");
    while (file && fgets(line, sizeof line, file))
        if (strstr(line, part) && ++count && last_number)
            *last_number = strtol(line + strlen(part), NULL, 10);
    if (file)
        fclose(file);
    return count;
}

// A zombie stays a child for ever. A worker that is still ending does not.
static bool has_children_for_long(void)
{
    siginfo_t child;
    for (int tries = 0; tries < 3000; tries++, usleep(10000))
        if (waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) != 0 && errno == ECHILD)
            return false;
    return true;
}

// Exists only under a sanitizer.
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl*)
__attribute__((weak)) size_t __sanitizer_get_current_allocated_bytes(void);

static size_t heap_bytes(void)
{
    return __sanitizer_get_current_allocated_bytes ? __sanitizer_get_current_allocated_bytes()
                                                   : mallinfo2().uordblks;
}

static void print_state(const char *name)
{
    long kilobytes = 0;
    bool has_children = has_children_for_long();
    count_lines_with("/proc/self/status", "VmRSS:", &kilobytes);
    struct sigaction on_child_now, on_pipe;
    sigaction(SIGCHLD, NULL, &on_child_now);
    sigaction(SIGPIPE, NULL, &on_pipe);
    size_t environment_size = 0;
    for (char **variable = environ; *variable; variable++)
        environment_size += strlen(*variable);
    printf("\"%s\": {\"heapBytes\": %zu, ", name, heap_bytes());
    printf("\"kilobytes\": %ld, \"files\": %d, \"children\": %d, \"handlersKept\": %d, \"half\": "
           "\"%.1f\", \"environment\": %zu, \"vulkanLibraries\": %d},\n",
           kilobytes, count_entries("/proc/self/fd"), has_children,
           on_child_now.sa_handler == on_child && on_pipe.sa_handler == SIG_DFL, 0.5, environment_size,
           count_lines_with("/proc/self/maps", "libvulkan", NULL));
}

int main(int argc, char **argv)
{
    if (argc != 3 || !setlocale(LC_ALL, ""))
        return EXIT_FAILURE;
    int rounds = (int)strtol(argv[1], NULL, 10), early_rounds = rounds / WARM_UP_SHARE;
    fleet = argv[2];
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = on_child}, NULL);
    signal(SIGPIPE, SIG_DFL);
    printf("{");
    print_state("before");

    options = capsdump_options_new();
    capsdump_options_on_message(options, count_message, NULL);
    if (capsdump_options_set(options, "format", "json") || capsdump_options_set(options, "timeout", "60.5") ||
        capsdump_options_set(options, "require", "lineWidthGranularity=0.5") ||
        capsdump_capture(options, &first_report) == CAPSDUMP_ERROR)
        return EXIT_FAILURE;
    run_rounds(early_rounds);
    print_state("early");
    reaps_children = false;
    run_rounds(rounds - early_rounds);
    print_state("after");
    printf("\"captures\": %d, \"crashesNamed\": %d, \"audits\": %d, \"passes\": %d, \"messages\": %d}\n",
           captures, crashes_named, audits, passes, messages);
    capsdump_report_free(first_report);
    capsdump_options_free(options);
    return EXIT_SUCCESS;
}
