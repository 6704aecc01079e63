/* The faults of ../misbehave.c, as Windows has them, and a stack overflow. */
#include "misbehave.h"

#include <stdlib.h>
#include <string.h>
#include <windows.h>

#define HANG_MILLISECONDS 100000

static int recurse(volatile const char *outer)
{
    volatile char frame[1024] = {*outer};
    return *frame ? recurse(frame) + frame[1] : 0;
}

/* Another process, which outlives its parent unless something ends it. */
static void leave_child(void)
{
    CreateProcessA(NULL, (char[]){"winver"}, NULL, NULL, TRUE, 0, NULL, NULL,
                   &(STARTUPINFOA){.cb = sizeof(STARTUPINFOA)}, &(PROCESS_INFORMATION){0});
}

bool misbehave(const char *action, int64_t value)
{
    if (strcmp(action, "segv") == 0)
        *(volatile int *)(intptr_t)value = 1; // NOLINT(performance-no-int-to-ptr): the test names the address
    else if (strcmp(action, "overflow") == 0)
        recurse("x");
    else if (strcmp(action, "abort") == 0)
        abort();
    else if (strcmp(action, "exit") == 0)
        exit((int)value);
    else if (strcmp(action, "hang") == 0)
        Sleep(HANG_MILLISECONDS);
    else if (strcmp(action, "fork") == 0)
        leave_child();
    else if (strcmp(action, "print") != 0)
        return false;
    for (int64_t line = 0; strcmp(action, "print") == 0 && line <= value; line++)
        fputs("noise on standard error\n", stderr);
    fflush(stderr);
    return true;
}
