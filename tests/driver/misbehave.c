#include "misbehave.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Far longer than any test waits, yet a process that a failing test leaves behind does end. */
#define HANG_SECONDS 100

static void crash(int64_t value)
{
    (void)value;
    raise(SIGSEGV);
}

static void call_abort(int64_t value)
{
    (void)value;
    abort();
}

static void call_exit(int64_t status)
{
    exit((int)status);
}

static void hang(int64_t value)
{
    (void)value;
    for (unsigned left = HANG_SECONDS; left;)
        left = sleep(left);
    _exit(EXIT_FAILURE);
}

static void hang_ignoring_term(int64_t value)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    hang(value);
}

static void delay(int64_t milliseconds)
{
    usleep((useconds_t)(milliseconds * 1000));
}

static void print(int64_t lines)
{
    do {
        puts("noise on standard output");
        fputs("noise on standard error\n", stderr);
    } while (--lines > 0);
    fflush(stdout);
    fputs("noise left in the buffer", stdout);
}

/* The child keeps every pipe of its parent open. */
static void leave_child(int64_t value)
{
    if (fork() == 0)
        hang(value);
}

bool misbehave(const char *action, int64_t value)
{
    static const struct {
        const char *name;
        void (*carry_out)(int64_t value);
    } actions[] = {
        {"segv", crash},  {"abort", call_abort}, {"exit", call_exit},
        {"hang", hang},   {"sleep", delay},      {"hang_ignoring_term", hang_ignoring_term},
        {"print", print}, {"fork", leave_child},
    };
    for (size_t i = 0; i < sizeof actions / sizeof actions[0]; i++) {
        if (strcmp(actions[i].name, action) == 0) {
            actions[i].carry_out(value);
            return true;
        }
    }
    return false;
}
