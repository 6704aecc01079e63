// A child process, from its own side.
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/posix/child_setup.h"

#ifdef __linux__
#include <sys/prctl.h>
#include <sys/syscall.h>
#else
#include <sys/event.h>

#include "os/posix/threads.h"
#endif

static SharedPage unshared_page, *page = &unshared_page;

static void note_signal(int number)
{
    page->signal_number = number;
    raise(number);
}

static void note_crashes(void)
{
    static const int CRASHES[] = {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE, SIGTRAP, SIGSYS};
    static char spare_stack[64 << 10]; // for a crash that is a stack overflow
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESETHAND | SA_ONSTACK};
    for (size_t i = 0; i < sizeof CRASHES / sizeof *CRASHES; i++)
        sigaction(CRASHES[i], &action, NULL);
}

// The host may have files open that it did not mark to be closed, and a reader of those must not wait for us.
static void close_inherited_files(void)
{
    enum { CLOSE_RANGE = 436, USUAL_FILE_LIMIT = 1024 }; // glibc names the call only from 2.34 on
#ifdef __linux__
    if (syscall(CLOSE_RANGE, CHILD_DESCRIPTOR_COUNT, ~0U, 0) == 0)
        return;
#endif
    for (int file = CHILD_DESCRIPTOR_COUNT; file < USUAL_FILE_LIMIT; file++)
        close(file);
}

#ifdef __linux__
// When a library calls exit, another's destructor may wait for ever for a lock that it still holds.
static void end_before_destructors(int status, MAYBE_UNUSED void *nothing)
{
    os_end_child(status);
}

static void end_with_parent(void)
{
    on_exit(end_before_destructors, NULL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, "capsdump"); // or else `top` shows "exe"
}
#else
static void *wait_for_parent(MAYBE_UNUSED void *nothing)
{
    struct kevent watch = {(uintptr_t)getppid(), EVFILT_PROC, EV_ADD, NOTE_EXIT};
    kevent(kqueue(), &watch, 1, &watch, 1, NULL);
    _exit(EXIT_FAILURE);
}

static void end_with_parent(void)
{
    start_thread_without_signals(&(pthread_t){0}, wait_for_parent, NULL);
}
#endif

bool os_become_child(OsParent *parent, bool allows_core_file)
{
    struct stat shared;
    if (fstat(SHARED_DESCRIPTOR, &shared) != 0 || fcntl(TO_PARENT_DESCRIPTOR, F_SETFD, FD_CLOEXEC) != 0)
        return false;
    if (shared.st_size && (page = mmap(NULL, sizeof *page, PROT_READ | PROT_WRITE, MAP_SHARED,
                                       SHARED_DESCRIPTOR, 0)) == MAP_FAILED)
        return false;
    close(SHARED_DESCRIPTOR);
    close_inherited_files();
    end_with_parent();
    if (page->parent && kill(page->parent, 0) != 0)
        _exit(EXIT_FAILURE);
    if (!allows_core_file)
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    note_crashes();
    *parent = (OsParent){TO_PARENT_DESCRIPTOR, page->bytes};
    return true;
}

// The kernel tends to wake a pipe's reader on the writer's core, and a process that ends holds its core for
// milliseconds. The parent needs about one to finish, and whoever waits for the parent a moment more.
void os_retire_child(void)
{
    enum { MILLISECONDS_FOR_PARENT = 4 };
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, 0);
#endif
    poll(NULL, 0, MILLISECONDS_FOR_PARENT);
    os_end_child(EXIT_SUCCESS);
}

void os_end_child(int status)
{
    page->exit_status = status;
    page->has_exited = true;
    _exit(status);
}
