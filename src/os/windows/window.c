#include "os/windows/win32.h"

// Only --full needs this library, and loading it ties a process to a desktop.
#define USER32(function) ((TYPE_OF(&(function)))os_function(library, #function))

bool os_open_window(int side, OsWindow *window)
{
    void *library = os_open_library("user32.dll");
    HINSTANCE program = GetModuleHandleW(NULL);
    HWND made = library ? USER32(CreateWindowExW)(0, L"STATIC", L"", WS_POPUP, 0, 0, side, side, NULL, NULL,
                                                  program, NULL)
                        : NULL;
    *window =
        (OsWindow){program, made, made ? USER32(MonitorFromWindow)(made, MONITOR_DEFAULTTOPRIMARY) : NULL};
    return checked(made);
}
