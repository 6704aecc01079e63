// A child process, from its own side.
#include <signal.h>
#include <stdlib.h>

#include "os/windows/child_setup.h"

static SharedPage *page;

// Left alone, a crash would start Windows Error Reporting or a debugger.
static LONG WINAPI end_with_exception(EXCEPTION_POINTERS *exception)
{
    os_end_child((int)exception->ExceptionRecord->ExceptionCode);
}

// This comes before any search for a handler, for which little stack may be left.
static LONG WINAPI end_on_stack_overflow(EXCEPTION_POINTERS *exception)
{
    return exception->ExceptionRecord->ExceptionCode == EXCEPTION_STACK_OVERFLOW
               ? end_with_exception(exception)
               : EXCEPTION_CONTINUE_SEARCH;
}

static void note_abort(int number)
{
    page->has_aborted = true;
    os_end_child(number);
}

bool os_become_child(OsParent *parent, bool allows_core_file)
{
    ChildHandles handles;
    if (os_read(OS_STANDARD_INPUT, &handles, sizeof handles) != sizeof handles ||
        !(page = MapViewOfFile(handles.shared, FILE_MAP_WRITE, 0, 0, sizeof *page)))
        return false;
    SetHandleInformation(handles.to_parent, HANDLE_FLAG_INHERIT, 0);
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOOPENFILEERRORBOX |
                 (allows_core_file ? 0 : SEM_NOGPFAULTERRORBOX));
    if (!allows_core_file)
        SetUnhandledExceptionFilter(end_with_exception);
    AddVectoredExceptionHandler(TRUE, end_on_stack_overflow);
    _set_error_mode(_OUT_TO_STDERR);
    signal(SIGABRT, note_abort);
    // This takes the current folder out of the search for DLLs.
    SetDllDirectoryW(L"");
    *parent = (OsParent){file_of(handles.to_parent), page->bytes};
    return true;
}

void os_retire_child(void)
{
    os_end_child(EXIT_SUCCESS);
}

void os_end_child(int status)
{
    for (;;)
        // NOLINTNEXTLINE(bugprone-signal-handler,cert-sig30-c): abort() calls its handler as a plain function
        TerminateProcess(GetCurrentProcess(), (UINT)status);
}
