#include "capture/process.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"

enum { RECORDS_DESCRIPTOR = 3, PIPE_SIZE = 1 << 20, CHATTER_LIMIT = 1 << 18, GRACE_MILLISECONDS = 80 };

// When a driver calls exit, the loader's destructor would wait for a lock that the loader still holds.
static void exit_at_once(int status, void *unused)
{
    (void)unused;
    _exit(status);
}

static _Noreturn void become_worker(const Process *process, const Assignment *assignment, int records,
                                    pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(EXIT_FAILURE);
    if (!getenv("CAPSDUMP_CORE_FILES"))
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    // It keeps none of the caller's streams, so a reader of those never waits for a driver.
    int wanted[] = {open("/dev/null", O_RDONLY), process->chatter, process->chatter, records};
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        wanted[i] = fcntl(wanted[i], F_DUPFD, (int)COUNT_OF(wanted));
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        dup2(wanted[i], (int)i);
    fcntl(RECORDS_DESCRIPTOR, F_SETFD, FD_CLOEXEC);
    closefrom(RECORDS_DESCRIPTOR + 1);
    on_exit(exit_at_once, NULL);
    run_worker(assignment, RECORDS_DESCRIPTOR, process->progress);
    _exit(EXIT_SUCCESS);
}

// A file of fixed size in memory: printing never blocks the worker, and never fills the machine.
static int open_chatter(void)
{
    int file = memfd_create("driver output", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (file >= 0 && ftruncate(file, CHATTER_LIMIT) == 0)
        fcntl(file, F_ADD_SEALS, F_SEAL_GROW);
    return file;
}

bool process_start(Process *process, const Assignment *assignment)
{
    signal(SIGCHLD, SIG_DFL); // if it were ignored, there would be no exit status to read
    int ends[2] = {-1, -1};
    void *shared = mmap(NULL, sizeof(Progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    *process = (Process){.chatter = open_chatter(), .progress = shared == MAP_FAILED ? NULL : shared};
    bool is_ready = process->progress && pipe2(ends, O_CLOEXEC) == 0;
    process->records = ends[0];
    if (!is_ready)
        return false;
    fcntl(ends[0], F_SETPIPE_SZ, PIPE_SIZE);
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    process->progress->step = (Step){STEP_START, NO_DEVICE, .name = "its start"};
    pid_t parent = getpid(), child = fork();
    if (child == 0)
        become_worker(process, assignment, ends[1], parent);
    process->id = child > 0 ? child : 0;
    close(ends[1]);
    return child > 0;
}

void processes_wait(Arena *arena, Process *const *processes, size_t count, double seconds)
{
    struct pollfd *waits = ARENA_ARRAY(arena, struct pollfd, count);
    int milliseconds = (int)(seconds * 1000);
    for (size_t i = 0; i < count; i++) {
        waits[i] = (struct pollfd){processes[i]->records, POLLIN};
        if (processes[i]->records < 0) // it is about to end
            milliseconds = 1;
    }
    poll(waits, count, milliseconds);
}

size_t process_read(Process *process, char *buffer, size_t size)
{
    ssize_t got = process->records < 0 ? -1 : read(process->records, buffer, size);
    if (got == 0) {
        close(process->records);
        process->records = -1;
    }
    return got > 0 ? (size_t)got : 0;
}

static bool collect(Process *process, int *status)
{
    if (process->id && waitpid(process->id, status, WNOHANG) != 0)
        process->id = 0;
    return !process->id;
}

const char *process_ending(Arena *arena, Process *process)
{
    int status = 0;
    if (!collect(process, &status))
        return NULL;
    if (!WIFSIGNALED(status))
        return arena_printf(arena, "ended the process (exit status %d)", WEXITSTATUS(status));
    const char *name = sigabbrev_np(WTERMSIG(status));
    return name ? arena_printf(arena, "crashed (SIG%s)", name)
                : arena_printf(arena, "crashed (signal %d)", WTERMSIG(status));
}

void process_stop(Process *process)
{
    static const int SIGNALS[] = {SIGTERM, SIGKILL};
    for (size_t i = 0; i < COUNT_OF(SIGNALS) && process->id; i++) {
        kill(process->id, SIGNALS[i]);
        double limit = monotonic_seconds() + GRACE_MILLISECONDS / 1000.0;
        while (!collect(process, NULL) && monotonic_seconds() < limit)
            poll(NULL, 0, 1);
    }
}

const char *process_close(Arena *arena, Process *process)
{
    collect(process, NULL);
    off_t size = lseek(process->chatter, 0, SEEK_CUR);
    size = size < 0 ? 0 : size > CHATTER_LIMIT ? CHATTER_LIMIT : size;
    char *printed = arena_zeroed(arena, (size_t)size + 1);
    if (pread(process->chatter, printed, (size_t)size, 0) < 0)
        *printed = '\0';
    close(process->chatter);
    close(process->records);
    if (process->progress)
        munmap(process->progress, sizeof(Progress));
    return printed;
}
