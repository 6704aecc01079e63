// Child processes, from the parent's side. Each is in a job object, so it and all that it starts end when the
// parent lets go of it, or dies.
#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/windows/child_setup.h"

enum { PIPE_SIZE = 1 << 20, READ_SIZE = 1 << 16, MOST_PRINTED = 1 << 18, GRACE_MILLISECONDS = 160 };

// A pipe from the child. A read is always under way, because only a read can be waited for.
typedef struct {
    HANDLE pipe; // NULL once it has closed
    OVERLAPPED read;
    char bytes[READ_SIZE];
    DWORD size, taken;
    bool is_reading;
} Inflow;

struct OsChild {
    HANDLE job, process;
    Inflow sent, printing;
    SharedPage *page;
    char printed[MOST_PRINTED];
    size_t printed_size;
    char ending[64];
};

static SECURITY_ATTRIBUTES inheritable = {sizeof inheritable, NULL, TRUE};

static void close_if_open(HANDLE handle)
{
    if (handle && handle != INVALID_HANDLE_VALUE)
        CloseHandle(handle);
}

// Gives the child's end, or NULL.
static HANDLE open_inflow(Inflow *inflow)
{
    static atomic_uint count;
    char name[OS_NAME_SIZE];
    snprintf(name, sizeof name, "\\\\.\\pipe\\capsdump-%lu-%u-%.0f", GetCurrentProcessId(), count++,
             os_seconds() * 1e7);
    HANDLE pipe =
        CreateNamedPipeA(name, PIPE_ACCESS_INBOUND | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                         PIPE_REJECT_REMOTE_CLIENTS, 1, 0, PIPE_SIZE, 0, NULL);
    if (pipe == INVALID_HANDLE_VALUE)
        return NULL;
    inflow->pipe = pipe;
    inflow->read.hEvent = CreateEventW(NULL, TRUE, TRUE, NULL);
    HANDLE end = inflow->read.hEvent ? CreateFileA(name, GENERIC_WRITE | FILE_READ_ATTRIBUTES, 0,
                                                   &inheritable, OPEN_EXISTING, 0, NULL)
                                     : NULL;
    return end == INVALID_HANDLE_VALUE ? NULL : end;
}

static void close_inflow(Inflow *inflow)
{
    if (inflow->is_reading && CancelIoEx(inflow->pipe, &inflow->read))
        GetOverlappedResult(inflow->pipe, &inflow->read, &inflow->size, TRUE);
    close_if_open(inflow->pipe);
    close_if_open(inflow->read.hEvent);
    inflow->pipe = inflow->read.hEvent = NULL;
    inflow->is_reading = false;
    inflow->size = inflow->taken = 0;
}

static size_t read_inflow(Inflow *inflow, char *buffer, size_t size)
{
    while (inflow->pipe && inflow->taken == inflow->size) {
        if (!inflow->is_reading)
            inflow->is_reading = ReadFile(inflow->pipe, inflow->bytes, READ_SIZE, NULL, &inflow->read) ||
                                 GetLastError() == ERROR_IO_PENDING;
        DWORD count;
        if (inflow->is_reading && GetOverlappedResult(inflow->pipe, &inflow->read, &count, FALSE))
            inflow->size = count, inflow->taken = 0, inflow->is_reading = false;
        else if (inflow->is_reading && GetLastError() == ERROR_IO_INCOMPLETE)
            return 0;
        else
            close_inflow(inflow);
    }
    size = size < inflow->size - inflow->taken ? size : inflow->size - inflow->taken;
    memcpy(buffer, inflow->bytes + inflow->taken, size);
    inflow->taken += (DWORD)size;
    return size;
}

// It is all written before the child starts, so neither side ever waits for the other.
static HANDLE open_input(ChildHandles handles, const char *input)
{
    HANDLE for_child, for_parent;
    if (!CreatePipe(&for_child, &for_parent, NULL, (DWORD)(2 * (sizeof handles + strlen(input)) + READ_SIZE)))
        return NULL;
    bool is_written = os_write(file_of(for_parent), &handles, sizeof handles) &&
                      os_write(file_of(for_parent), input, strlen(input)) &&
                      SetHandleInformation(for_child, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    CloseHandle(for_parent);
    if (!is_written)
        CloseHandle(for_child);
    return is_written ? for_child : NULL;
}

static HANDLE open_job(void)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                                       JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION};
    HANDLE job = CreateJobObjectW(NULL, NULL);
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    return job;
}

enum { GIVEN_INPUT, GIVEN_PRINTING, GIVEN_TO_PARENT, GIVEN_SHARED, GIVEN_COUNT };

// The child inherits these handles, and none of the host's.
static bool spawn(OsChild *child, const char *program, const char *argument, HANDLE given[GIVEN_COUNT])
{
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    STARTUPINFOEXW start = {{.cb = sizeof start,
                             .dwFlags = STARTF_USESTDHANDLES | STARTF_FORCEOFFFEEDBACK,
                             .hStdInput = given[GIVEN_INPUT],
                             .hStdOutput = given[GIVEN_PRINTING],
                             .hStdError = given[GIVEN_PRINTING]},
                            malloc(size)};
    if (!start.lpAttributeList || !InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size)) {
        free(start.lpAttributeList);
        return false;
    }
    char line[OS_NAME_SIZE];
    snprintf(line, sizeof line, "capsdump %s", argument);
    PROCESS_INFORMATION made = {0};
    bool has_started = UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                                 given, GIVEN_COUNT * sizeof *given, NULL, NULL) &&
                       CreateProcessW(WIDE(program), (wchar_t *)WIDE(line), NULL, NULL, TRUE,
                                      EXTENDED_STARTUPINFO_PRESENT | CREATE_SUSPENDED | DETACHED_PROCESS,
                                      NULL, NULL, &start.StartupInfo, &made) &&
                       AssignProcessToJobObject(child->job, made.hProcess) &&
                       ResumeThread(made.hThread) != (DWORD)-1;
    DWORD cause = GetLastError();
    child->process = made.hProcess;
    if (!has_started && made.hProcess)
        TerminateProcess(made.hProcess, EXIT_FAILURE);
    close_if_open(made.hThread);
    DeleteProcThreadAttributeList(start.lpAttributeList);
    free(start.lpAttributeList);
    SetLastError(cause);
    return has_started;
}

OsChild *os_child_start(const char *program, const char *argument, const char *input)
{
    OsChild *child = calloc(1, sizeof *child);
    if (!child)
        return NULL;
    HANDLE given[GIVEN_COUNT] = {0};
    bool has_started = checked(
        (child->job = open_job()) && (given[GIVEN_PRINTING] = open_inflow(&child->printing)) &&
        (given[GIVEN_TO_PARENT] = open_inflow(&child->sent)) &&
        (given[GIVEN_SHARED] = CreateFileMappingW(INVALID_HANDLE_VALUE, &inheritable, PAGE_READWRITE, 0,
                                                  sizeof(SharedPage), NULL)) &&
        (child->page = MapViewOfFile(given[GIVEN_SHARED], FILE_MAP_WRITE, 0, 0, sizeof(SharedPage))) &&
        (given[GIVEN_INPUT] =
             open_input((ChildHandles){given[GIVEN_TO_PARENT], given[GIVEN_SHARED]}, input)) &&
        spawn(child, program, argument, given));
    for (size_t i = 0; i < GIVEN_COUNT; i++)
        close_if_open(given[i]);
    if (has_started)
        return child;
    int cause = errno;
    os_child_release(child);
    errno = cause;
    return NULL;
}

void *os_child_shared(OsChild *child)
{
    return child->page->bytes;
}

void os_children_wait(OsChild *const *children, size_t count, double seconds)
{
    HANDLE waits[MAXIMUM_WAIT_OBJECTS];
    DWORD wait_count = 0;
    for (size_t i = 0; i < count && wait_count + 2 <= ARRAYSIZE(waits); i++) {
        waits[wait_count++] = children[i]->sent.pipe ? children[i]->sent.read.hEvent : children[i]->process;
        if (children[i]->printing.pipe)
            waits[wait_count++] = children[i]->printing.read.hEvent;
    }
    WaitForMultipleObjects(wait_count, waits, FALSE, (DWORD)(seconds * 1000));
}

// What is past the limit is dropped, so that printing never blocks the child. A round is bounded, so that a
// child that prints for ever is still found to be hung.
static void gather_printed(OsChild *child)
{
    char dropped[READ_SIZE];
    for (size_t count = 1, total = 0; count && total < PIPE_SIZE; total += count) {
        size_t room = MOST_PRINTED - child->printed_size;
        count = read_inflow(&child->printing, room ? child->printed + child->printed_size : dropped,
                            room ? room : sizeof dropped);
        child->printed_size += room ? count : 0;
    }
}

size_t os_child_read(OsChild *child, char *buffer, size_t size)
{
    gather_printed(child);
    return read_inflow(&child->sent, buffer, size);
}

const char *os_child_ending(OsChild *child)
{
    static const struct {
        DWORD code;
        const char *name;
    } EXCEPTIONS[] = {
        {STATUS_ACCESS_VIOLATION, "access violation"},
        {STATUS_STACK_OVERFLOW, "stack overflow"},
        {STATUS_ILLEGAL_INSTRUCTION, "illegal instruction"},
        {STATUS_INTEGER_DIVIDE_BY_ZERO, "division by zero"},
        {STATUS_BREAKPOINT, "breakpoint"},
        {STATUS_STACK_BUFFER_OVERRUN, "abort"},
    };
    const DWORD first_exception = 0x80000000;
    DWORD status;
    if (WaitForSingleObject(child->process, 0) != WAIT_OBJECT_0 ||
        !GetExitCodeProcess(child->process, &status))
        return NULL;
    if (child->page->has_aborted)
        return "crashed (abort)";
    snprintf(child->ending, sizeof child->ending,
             status >= first_exception ? "crashed (exception 0x%08lX)"
                                       : "ended the process (exit status %lu)",
             status);
    for (size_t i = 0; i < ARRAYSIZE(EXCEPTIONS); i++)
        if (EXCEPTIONS[i].code == status)
            snprintf(child->ending, sizeof child->ending, "crashed (%s)", EXCEPTIONS[i].name);
    return child->ending;
}

void os_child_stop(OsChild *child)
{
    TerminateJobObject(child->job, EXIT_FAILURE);
    WaitForSingleObject(child->process, GRACE_MILLISECONDS);
}

size_t os_child_printed_size(OsChild *child)
{
    gather_printed(child);
    return child->printed_size;
}

size_t os_child_printed(OsChild *child, char *buffer, size_t size)
{
    size_t count = 0;
    for (size_t i = 0; i < child->printed_size && count < size; i++)
        if (child->printed[i] != '\r')
            buffer[count++] = child->printed[i];
    return count;
}

void os_child_release(OsChild *child)
{
    close_if_open(child->job);
    close_if_open(child->process);
    close_inflow(&child->sent);
    close_inflow(&child->printing);
    if (child->page)
        UnmapViewOfFile(child->page);
    free(child);
}
