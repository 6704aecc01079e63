#include "os/posix/threads.h"

#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "os/os.h"

// On macOS the default is a sixteenth of this, and reports are read by recursion.
enum { STACK_SIZE = 8 << 20 };

size_t os_core_count(void)
{
#ifdef CPU_COUNT
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0)
        return (size_t)CPU_COUNT(&cores);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
}

void os_yield(void)
{
    sched_yield();
}

bool start_thread_without_signals(pthread_t *thread, void *(*work)(void *), void *context)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    bool has_started = pthread_create(thread, &attributes, work, context) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return has_started;
}

typedef struct {
    void (*work)(void *context);
    void *context;
} ThreadWork;

static void *run_thread(void *argument)
{
    const ThreadWork *thread = argument;
    os_in_plain_locale(thread->work, thread->context);
    return NULL;
}

void os_run_threads(size_t count, void (*work)(void *context), void *context)
{
    ThreadWork shared = {work, context};
    pthread_t *threads = count > 1 ? calloc(count - 1, sizeof(pthread_t)) : NULL;
    size_t started = 0;
    while (threads && started + 1 < count &&
           start_thread_without_signals(&threads[started], run_thread, &shared))
        started++;
    run_thread(&shared);
    while (started)
        pthread_join(threads[--started], NULL);
    free(threads);
}
