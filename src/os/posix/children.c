// Child processes, from the parent's side.
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/posix/child_setup.h"
#include "os/posix/threads.h"

// Without this, glibc before 2.24 copies the whole host to start a child.
#ifndef POSIX_SPAWN_USEVFORK
#define POSIX_SPAWN_USEVFORK 0
#endif

extern char **environ; // NOLINT(readability-redundant-declaration): macOS does not declare it

enum {
    PIPE_SIZE = 1 << 20,
    MOST_PRINTED = 1 << 18,
    MOST_WATCHED = 64,
    GRACE_MILLISECONDS = 80,
    NO_STATUS = -1
};

struct OsChild {
    pid_t id;       // 0 once it has ended
    int status;     // from waitpid, or NO_STATUS if the host took it
    int from_child; // -1 once it has closed
    int printed;
    SharedPage *page, unshared_page;
    char ending[64];
};

#ifdef __linux__
#include <sys/syscall.h>

static bool open_pipe(int ends[2], size_t size)
{
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    fcntl(ends[0], F_SETPIPE_SZ, (int)size);
    return true;
}

static void forbid_growth(int file)
{
    enum { ADD_SEALS = 1033, SEAL_GROW = 4 };
    fcntl(file, ADD_SEALS, SEAL_GROW);
}
#else
static bool open_pipe(int ends[2], MAYBE_UNUSED size_t size)
{
    return pipe(ends) == 0 && fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 &&
           fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
}

static void forbid_growth(MAYBE_UNUSED int file)
{
}
#endif

// In memory where the kernel can, which old ones and some sandboxes cannot.
static int open_nameless_file(void)
{
#ifdef SYS_memfd_create
    enum { CLOSE_ON_EXEC = 1, ALLOW_SEALING = 2 }; // glibc names these, and the call, only from 2.27 on
    int in_memory = (int)syscall(SYS_memfd_create, "capsdump", CLOSE_ON_EXEC | ALLOW_SEALING);
    if (in_memory >= 0)
        return in_memory;
#endif
    FILE *stream = tmpfile();
    int file = stream ? fcntl(fileno(stream), F_DUPFD_CLOEXEC, 0) : -1;
    if (stream)
        fclose(stream);
    return file;
}

// Going past `ulimit -f` would send the host a signal.
static bool set_size(int file, size_t size)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && size <= limit.rlim_cur &&
           ftruncate(file, (off_t)size) == 0;
}

static bool share_page(OsChild *child, int file)
{
    if (!set_size(file, sizeof(SharedPage)))
        return true;
    SharedPage *page = mmap(NULL, sizeof *page, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (page == MAP_FAILED)
        return false;
    page->parent = getpid();
    child->page = page;
    return true;
}

// It is all written before the child starts, so neither side ever waits for the other.
static int open_input(const char *input)
{
    int ends[2];
    if (!open_pipe(ends, strlen(input)))
        return -1;
    bool is_written = fcntl(ends[1], F_SETFL, O_NONBLOCK) == 0 && os_write(ends[1], input, strlen(input));
    close(ends[1]);
    if (!is_written)
        close(ends[0]);
    return is_written ? ends[0] : -1;
}

// Moves a descriptor out of the way of those that the child is given.
static int above_childs_own(int file)
{
    if (file < 0 || file >= CHILD_DESCRIPTOR_COUNT)
        return file;
    int moved = fcntl(file, F_DUPFD_CLOEXEC, CHILD_DESCRIPTOR_COUNT);
    close(file);
    return moved;
}

static int spawn(pid_t *id, const char *program, const char *argument,
                 const int files[CHILD_DESCRIPTOR_COUNT])
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < CHILD_DESCRIPTOR_COUNT; i++)
        posix_spawn_file_actions_adddup2(&actions, files[i], i);

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    // The terminal sends these to the whole group. If the host lives on, so must its child, or that would
    // look like a crash.
    sigset_t for_host_alone, wanted_by_child;
    sigemptyset(&for_host_alone);
    sigaddset(&for_host_alone, SIGINT);
    sigaddset(&for_host_alone, SIGQUIT);
    sigaddset(&for_host_alone, SIGHUP);
    sigemptyset(&wanted_by_child);
    sigaddset(&wanted_by_child, SIGTERM);
    sigaddset(&wanted_by_child, SIGCHLD);
    posix_spawnattr_setsigmask(&attributes, &for_host_alone);
    posix_spawnattr_setsigdefault(&attributes, &wanted_by_child);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_USEVFORK);

    int failure = posix_spawn(id, program, &actions, &attributes,
                              (char *[]){"capsdump", (char *)argument, NULL}, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

OsChild *os_child_start(const char *program, const char *argument, const char *input)
{
    OsChild *child = calloc(1, sizeof *child);
    if (!child)
        return NULL;
    child->page = &child->unshared_page;
    int to_child = above_childs_own(open_input(input)), shared = above_childs_own(open_nameless_file());
    int ends[2] = {-1, -1};
    // A file of fixed size: printing never blocks the child, and never fills the machine.
    child->printed = above_childs_own(open_nameless_file());
    if (child->printed >= 0 && set_size(child->printed, MOST_PRINTED))
        forbid_growth(child->printed);
    bool is_ready = to_child >= 0 && shared >= 0 && child->printed >= 0 && share_page(child, shared) &&
                    open_pipe(ends, PIPE_SIZE) && (ends[1] = above_childs_own(ends[1])) >= 0;
    child->from_child = ends[0];
    int failure = is_ready ? spawn(&child->id, program, argument,
                                   (int[]){to_child, child->printed, child->printed, ends[1], shared})
                           : errno;
    close(to_child);
    close(shared);
    close(ends[1]);
    if (failure) {
        child->id = 0;
        os_child_release(child);
        errno = failure;
        return NULL;
    }
    fcntl(child->from_child, F_SETFL, O_NONBLOCK);
    return child;
}

void *os_child_shared(OsChild *child)
{
    return child->page->bytes;
}

void os_children_wait(OsChild *const *children, size_t count, double seconds)
{
    struct pollfd waits[MOST_WATCHED];
    int milliseconds = (int)(seconds * 1000);
    count = count < MOST_WATCHED ? count : MOST_WATCHED;
    for (size_t i = 0; i < count; i++) {
        waits[i] = (struct pollfd){children[i]->from_child, POLLIN};
        if (children[i]->from_child < 0) // it is about to end
            milliseconds = 1;
    }
    poll(waits, (nfds_t)count, milliseconds);
}

size_t os_child_read(OsChild *child, char *buffer, size_t size)
{
    ptrdiff_t count = child->from_child < 0 ? -1 : os_read(child->from_child, buffer, size);
    if (count == 0) {
        close(child->from_child);
        child->from_child = -1;
    }
    return count > 0 ? (size_t)count : 0;
}

static bool has_ended(OsChild *child)
{
    pid_t collected = child->id ? waitpid(child->id, &child->status, WNOHANG) : 0;
    if (collected < 0)
        child->status = NO_STATUS;
    if (collected)
        child->id = 0;
    return !child->id;
}

static const char *signal_name(int number)
{
#define NAMED(signal) [signal] = #signal
    static const char *const NAMES[] = {NAMED(SIGABRT), NAMED(SIGALRM), NAMED(SIGBUS), NAMED(SIGFPE),
                                        NAMED(SIGHUP),  NAMED(SIGILL),  NAMED(SIGINT), NAMED(SIGKILL),
                                        NAMED(SIGQUIT), NAMED(SIGSEGV), NAMED(SIGSYS), NAMED(SIGTERM),
                                        NAMED(SIGTRAP), NAMED(SIGXCPU)};
    return number > 0 && (size_t)number < sizeof NAMES / sizeof *NAMES ? NAMES[number] : NULL;
}

const char *os_child_ending(OsChild *child)
{
    if (!has_ended(child))
        return NULL;
    const SharedPage *page = child->page;
    bool has_status = child->status != NO_STATUS;
    int number = !has_status ? page->signal_number : WIFSIGNALED(child->status) ? WTERMSIG(child->status) : 0;
    if (signal_name(number))
        snprintf(child->ending, sizeof child->ending, "crashed (%s)", signal_name(number));
    else if (number)
        snprintf(child->ending, sizeof child->ending, "crashed (signal %d)", number);
    else if (has_status || page->has_exited)
        snprintf(child->ending, sizeof child->ending, "ended the process (exit status %d)",
                 has_status ? WEXITSTATUS(child->status) : page->exit_status);
    else
        return "ended the process";
    return child->ending;
}

void os_child_stop(OsChild *child)
{
    static const int SIGNALS[] = {SIGTERM, SIGKILL};
    for (size_t i = 0; i < sizeof SIGNALS / sizeof *SIGNALS && !has_ended(child); i++) {
        kill(child->id, SIGNALS[i]);
        double limit = os_seconds() + GRACE_MILLISECONDS / 1000.0;
        while (!has_ended(child) && os_seconds() < limit)
            poll(NULL, 0, 1);
    }
}

size_t os_child_printed_size(OsChild *child)
{
    off_t size = lseek(child->printed, 0, SEEK_CUR);
    return size < 0 ? 0 : size > MOST_PRINTED ? MOST_PRINTED : (size_t)size;
}

size_t os_child_printed(OsChild *child, char *buffer, size_t size)
{
    ssize_t count = pread(child->printed, buffer, size, 0);
    return count > 0 ? (size_t)count : 0;
}

static void *collect(void *id)
{
    waitpid((pid_t)(intptr_t)id, NULL, 0);
    return NULL;
}

// The kernel can take longer to tear down a child's use of a GPU than the child took for all its work. A
// thread waits for that, so the caller need not.
static void collect_later(pid_t id)
{
    pthread_t thread;
    void *argument = (void *)(intptr_t)id; // NOLINT(performance-no-int-to-ptr)
    if (start_thread_without_signals(&thread, collect, argument))
        pthread_detach(thread);
    else
        collect(argument);
}

void os_child_release(OsChild *child)
{
    if (!has_ended(child))
        collect_later(child->id);
    close(child->printed);
    close(child->from_child);
    if (child->page != &child->unshared_page)
        munmap(child->page, sizeof *child->page);
    free(child);
}
