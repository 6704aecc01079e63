// measure time|memory COMMAND...: runs a command once, and writes what it cost to descriptor 3.
//   time     wall seconds, CPU seconds of it and every process it left, their largest peak, its status
//   memory   the peak bytes of the first process alone, read just before it ends
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { RESULTS = 3, KIB = 1024 };

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double seconds(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static pid_t start(char **command, int is_traced)
{
    pid_t child = fork();
    if (child != 0)
        return child;
    close(RESULTS);
    if (is_traced)
        ptrace(PTRACE_TRACEME, 0, NULL, NULL);
    execvp(command[0], command);
    _exit(127);
}

static void measure_time(char **command)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1); // so that a worker that outlives the command is counted
    double before = now();
    int status = 0;
    waitpid(start(command, 0), &status, 0);
    double wall = now() - before;
    while (wait(NULL) > 0)
        continue;
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    dprintf(RESULTS, "%f %f %ld %d\n", wall, seconds(usage.ru_utime) + seconds(usage.ru_stime),
            usage.ru_maxrss * KIB, WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status));
}

static void write_peak(pid_t process)
{
    char text[256];
    snprintf(text, sizeof text, "/proc/%d/status", process);
    FILE *status = fopen(text, "r");
    while (status && fgets(text, sizeof text, status))
        if (strncmp(text, "VmHWM:", strlen("VmHWM:")) == 0)
            dprintf(RESULTS, "%ld\n", strtol(text + strlen("VmHWM:"), NULL, 10) * KIB);
    if (status)
        fclose(status);
}

static void measure_memory(char **command)
{
    pid_t child = start(command, 1);
    int status = 0;
    while (waitpid(child, &status, 0) == child && WIFSTOPPED(status)) {
        ptrace(PTRACE_SETOPTIONS, child, NULL, PTRACE_O_TRACEEXIT);
        if (status >> 16 == PTRACE_EVENT_EXIT)
            write_peak(child);
        ptrace(PTRACE_CONT, child, NULL, WSTOPSIG(status) == SIGTRAP ? 0 : WSTOPSIG(status));
    }
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return EXIT_FAILURE;
    (strcmp(argv[1], "memory") == 0 ? measure_memory : measure_time)(argv + 2);
    return EXIT_SUCCESS;
}
