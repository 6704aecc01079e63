#include <process.h>

#include "os/windows/win32.h"

// The default is an eighth of this, and reports are read by recursion.
enum { STACK_SIZE = 8 << 20 };

size_t os_core_count(void)
{
    DWORD_PTR allowed = 0, all;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    return allowed ? (size_t)__builtin_popcountll(allowed) : MAXIMUM_WAIT_OBJECTS;
}

void os_yield(void)
{
    SwitchToThread();
}

typedef struct {
    void (*work)(void *context);
    void *context;
} ThreadWork;

static unsigned WINAPI run_thread(void *argument)
{
    const ThreadWork *thread = argument;
    os_in_plain_locale(thread->work, thread->context);
    return 0;
}

void os_run_threads(size_t count, void (*work)(void *context), void *context)
{
    ThreadWork shared = {work, context};
    HANDLE threads[MAXIMUM_WAIT_OBJECTS];
    DWORD started = 0;
    while (started + 1 < count && started < ARRAYSIZE(threads) &&
           // NOLINTNEXTLINE(performance-no-int-to-ptr): the C runtime gives the handle as an integer
           (threads[started] = (HANDLE)_beginthreadex(NULL, STACK_SIZE, run_thread, &shared,
                                                      STACK_SIZE_PARAM_IS_A_RESERVATION, NULL)))
        started++;
    run_thread(&shared);
    if (started)
        WaitForMultipleObjects(started, threads, TRUE, INFINITE);
    while (started)
        CloseHandle(threads[--started]);
}
