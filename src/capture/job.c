// Watching workers, and deciding what follows when one dies or falls silent.
#include "capture/job.h"

#include <errno.h>

#include "base/strings.h"
#include "os/os.h"
#include "worker/worker.h"

enum {
    MOST_FAULTS = 96,
    MOST_FAULTS_ON_DEVICE = 24,
    MOST_HANGS_ON_DEVICE = 4,
    MOST_LINES_PASSED_ON = 500,
    READ_SIZE = 1 << 16
};

static const double TICK = 0.02, LEAST_PATIENCE = 0.1;
// With the time to stop a worker, this keeps a run within twice the timeout plus a second.
static const double DEADLINE_MARGIN = 0.4;

const char *describe_fault(Arena *arena, const Fault *fault)
{
    const Step *step = &fault->step;
    return arena_printf(arena, "%s in %s%s%s%s%s", fault->cause, step->name, *step->structure ? " with " : "",
                        step->structure, *step->detail ? " for " : "", step->detail);
}

const Fault *driver_fault(const Job *job)
{
    FOR_EACH (fault, job->assignment.faults)
        if (fault->step.kind != STEP_WINDOW_SYSTEM)
            return fault;
    return NULL;
}

bool has_hung(const Job *job)
{
    FOR_EACH (fault, job->assignment.faults)
        if (fault->is_hang)
            return true;
    return false;
}

bool faults_are_alike(const Fault *first, const Fault *second)
{
    return first && second ? first->is_hang == second->is_hang && equals(first->step.name, second->step.name)
                           : first == second;
}

bool gave_up_on(const Job *job, int device)
{
    return count_faults(&job->assignment, device, false) >= MOST_FAULTS_ON_DEVICE ||
           count_faults(&job->assignment, device, true) >= MOST_HANGS_ON_DEVICE;
}

static double at_least(double least, double seconds)
{
    return seconds > least ? seconds : least;
}

static double at_most(double most, double seconds)
{
    return seconds < most ? seconds : most;
}

static const CurrentStep *current_step(const Job *job)
{
    return os_child_shared(job->worker);
}

static Step step_of(const Job *job)
{
    return current_step(job)->steps_begun ? current_step(job)->step
                                          : (Step){STEP_START, NO_DEVICE, .name = "its start"};
}

// Queries take microseconds, so once one has hung each further hang gets half as long.
static double patience(const Supervisor *supervisor, const Job *job)
{
    double timeout = supervisor->request->timeout_seconds, seconds = timeout;
    if (job->assignment.probes.count)
        return timeout / (1 << job->earlier_hangs);
    bool is_starting = step_of(job).device == NO_DEVICE;
    if (!supervisor->deadline || (is_starting && job->others_wait))
        return timeout;
    if (!is_starting) {
        seconds /= 2;
        FOR_EACH (fault, job->assignment.faults)
            seconds /= fault->is_hang ? 2 : 1;
    }
    double time_left = supervisor->deadline - (os_seconds() - job->silence);
    return at_most(timeout, at_least(LEAST_PATIENCE, at_most(time_left, seconds)));
}

static void close_worker(Supervisor *supervisor, Job *job)
{
    Arena *arena = supervisor->arena;
    size_t size = os_child_printed_size(job->worker);
    char *printed = arena_zeroed(arena, size + 1);
    os_child_printed(job->worker, printed, size);
    os_child_release(job->worker);
    job->worker = NULL;
    Names lines = split(arena, printed, "\n");
    if (job->keeps_output) {
        job->output = lines;
        return;
    }
    FOR_EACH (line, lines) {
        if (supervisor->lines_passed_on.count >= MOST_LINES_PASSED_ON ||
            names_contain(supervisor->lines_passed_on, *line))
            continue;
        PUSH(arena, supervisor->lines_passed_on, *line);
        supervisor->request->on_driver_output(arena, supervisor->request->listener, *line);
    }
}

static void start_worker(Supervisor *supervisor, Job *job)
{
    job->unread.count = job->steps_seen = 0;
    job->silence = 0;
    job->has_spoken = false;
    job->assignment.drivers.count = 0;
    FOR_EACH (manifest, job->manifests)
        PUSH(supervisor->arena, job->assignment.drivers, {(*manifest)->path, (*manifest)->library});
    job->worker = os_child_start(supervisor->request->worker_program, WORKER_OPTION CAPSDUMP_VERSION,
                                 assignment_to_text(supervisor->arena, &job->assignment));
    if (!job->worker)
        job->start_failure =
            arena_printf(supervisor->arena, "%s: %s", supervisor->request->worker_program, strerror(errno));
}

// Changes the assignment to carry on after the fault. False if there is nothing to carry on with.
static bool plan_next_worker(const Supervisor *supervisor, Job *job, const Fault *fault)
{
    Assignment *assignment = &job->assignment;
    const Step *step = &fault->step;
    if (step->kind == STEP_START || assignment->faults.count >= MOST_FAULTS || gave_up_on(job, NO_DEVICE))
        return false;
    if (step->kind == STEP_PROBE) // the probes that are left get a job of their own
        return false;
    if (assignment->probes.count)
        return !fault->is_hang && !gave_up_on(job, step->device);
    if (job->stops_at_fault && step->kind != STEP_WINDOW_SYSTEM)
        return false;
    if (gave_up_on(job, step->device))
        PUSH(supervisor->arena, assignment->finished, step->device);
    job->others_wait = false;
    for (int device = 0; (size_t)device < job->devices.count; device++)
        job->others_wait |= !is_finished(assignment, device) && !count_faults(assignment, device, true);
    // Past the deadline only those devices get a worker, and only one.
    bool was_overdue = job->is_overdue;
    job->is_overdue = fault->is_hang && os_seconds() >= supervisor->deadline;
    return !job->is_overdue || (job->others_wait && !was_overdue);
}

// The run gets twice the timeout; and if it was slow before this first hang, some time after it.
static void set_deadline(Supervisor *supervisor)
{
    double timeout = supervisor->request->timeout_seconds;
    supervisor->deadline =
        at_least(supervisor->start_time + 2 * timeout, os_seconds() + timeout / 2) + DEADLINE_MARGIN;
}

static void recover(Supervisor *supervisor, Job *job, const char *cause, bool is_hang)
{
    Fault fault = {step_of(job), is_hang, cause};
    // The driver could write to this memory too.
    fault.step.name[STEP_TEXT_SIZE - 1] = fault.step.structure[STEP_TEXT_SIZE - 1] =
        fault.step.detail[STEP_TEXT_SIZE - 1] = '\0';
    if (is_hang && !supervisor->deadline)
        set_deadline(supervisor);
    os_child_stop(job->worker);
    close_worker(supervisor, job);
    // A driver that has started before was only cut short by the deadline.
    if (is_hang && fault.step.kind == STEP_START && job->devices.count && !job->assignment.probes.count &&
        job->assignment.faults.count)
        return;
    PUSH(supervisor->arena, job->assignment.faults, fault);
    if (plan_next_worker(supervisor, job, &fault))
        start_worker(supervisor, job);
}

static bool read_records(Supervisor *supervisor, Job *job)
{
    for (bool heard = false;; heard = true) {
        if (job->unread.capacity - job->unread.count < READ_SIZE) {
            job->unread.capacity = job->unread.capacity * 2 + READ_SIZE;
            job->unread.items =
                arena_grow(supervisor->arena, job->unread.items, job->unread.count, job->unread.capacity);
        }
        size_t got = os_child_read(job->worker, job->unread.items + job->unread.count,
                                   job->unread.capacity - job->unread.count);
        if (!got)
            return heard;
        job->unread.count += got;
        take_records(supervisor, job, got);
    }
}

// It never reached a driver, so no driver is to blame.
static void give_up_on_worker(Supervisor *supervisor, Job *job, const char *ending)
{
    job->start_failure =
        arena_printf(supervisor->arena, "%s %s", supervisor->request->worker_program, ending);
    close_worker(supervisor, job);
}

static void attend_to(Supervisor *supervisor, Job *job, double elapsed)
{
    // In this order, so that all that a worker wrote before it ended is read.
    const char *ending = os_child_ending(job->worker);
    bool heard = read_records(supervisor, job);
    unsigned steps = current_step(job)->steps_begun;
    job->silence = heard || steps != job->steps_seen ? 0 : job->silence + elapsed;
    job->steps_seen = steps;
    job->has_spoken |= heard;
    if (job->is_complete)
        close_worker(supervisor, job);
    else if (ending && current_step(job)->steps_begun == 0 && !job->has_spoken)
        give_up_on_worker(supervisor, job, ending);
    else if (ending)
        recover(supervisor, job, arena_strdup(supervisor->arena, ending), false);
    else if (job->silence >= patience(supervisor, job))
        recover(supervisor, job, "stopped answering", true);
}

// For a capture that ran out of memory.
static void end_abandoned_worker(void *context)
{
    const Job *job = context;
    if (job->worker) {
        os_child_stop(job->worker);
        os_child_release(job->worker);
    }
}

void start_job(Supervisor *supervisor, Job *job)
{
    arena_on_release(supervisor->arena, end_abandoned_worker, job);
    job->instance = yyjson_mut_obj(supervisor->drafts);
    start_worker(supervisor, job);
}

static void finish_jobs(Supervisor *supervisor, Jobs jobs)
{
    OsChild **running = ARENA_ARRAY(supervisor->arena, OsChild *, jobs.count);
    for (double before = os_seconds();;) {
        size_t count = 0;
        FOR_EACH (job, jobs)
            if ((*job)->worker)
                running[count++] = (*job)->worker;
        if (!count)
            return;
        os_children_wait(running, count, TICK);
        // A long gap means that capsdump was suspended, and its workers with it.
        double now = os_seconds(), elapsed = now - before < 1 ? now - before : TICK;
        before = now;
        FOR_EACH (job, jobs)
            if ((*job)->worker)
                attend_to(supervisor, *job, elapsed);
    }
}

// A driver takes milliseconds to load, in which this process can prepare what its records will need.
static void prepare_for_records(const Supervisor *supervisor)
{
    registry_source("VK_VERSION_1_0"); // the first look-up builds the registry's index
    Arena *arenas[] = {supervisor->arena, supervisor->scratch};
    for (size_t i = 0; supervisor->request->depth >= DEPTH_DEFAULT && i < COUNT_OF(arenas); i++)
        arena_reserve(arenas[i]);
}

void finish_started_jobs(Supervisor *supervisor, Jobs jobs)
{
    prepare_for_records(supervisor);
    finish_jobs(supervisor, jobs);
}

void resume_job(Supervisor *supervisor, Job *job)
{
    job->stops_at_fault = false;
    size_t faults = job->assignment.faults.count;
    if (faults && plan_next_worker(supervisor, job, &job->assignment.faults.items[faults - 1]))
        start_worker(supervisor, job);
    finish_jobs(supervisor, (Jobs){&job, 1, 1});
}

void run_jobs(Supervisor *supervisor, Jobs jobs)
{
    FOR_EACH (job, jobs)
        start_job(supervisor, *job);
    finish_jobs(supervisor, jobs);
}

void run_job(Supervisor *supervisor, Job *job)
{
    run_jobs(supervisor, (Jobs){&job, 1, 1});
}
