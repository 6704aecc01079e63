// The machine, the user, the environment, the clock, memory and text conversion.
#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/windows/win32.h"

const OsPlatform os_platform = OS_WINDOWS;

void os_identify(OsIdentity *identity)
{
    enum { FIRST_BUILD_OF_WINDOWS_11 = 22000 };
    *identity = (OsIdentity){0};
    wchar_t name[OS_NAME_SIZE];
    if (GetComputerNameExW(ComputerNameDnsHostname, name, &(DWORD){OS_NAME_SIZE}))
        to_utf8(name, identity->host, sizeof identity->host);
    // GetVersionEx would answer with the newest version that the program's manifest names.
    OSVERSIONINFOEXW version = {.dwOSVersionInfoSize = sizeof version};
    ((LONG(WINAPI *)(void *))os_function(os_loaded_library("ntdll.dll"), "RtlGetVersion"))(&version);
    if (version.wProductType == VER_NT_WORKSTATION)
        snprintf(identity->system, sizeof identity->system, "Windows %lu",
                 version.dwBuildNumber >= FIRST_BUILD_OF_WINDOWS_11 ? 11 : version.dwMajorVersion);
    else
        snprintf(identity->system, sizeof identity->system, "Windows Server");
    snprintf(identity->kernel, sizeof identity->kernel, "%lu.%lu.%lu", version.dwMajorVersion,
             version.dwMinorVersion, version.dwBuildNumber);
    USHORT emulated, native = IMAGE_FILE_MACHINE_AMD64;
    BOOL(WINAPI * ask_machine)
    (HANDLE, USHORT *, USHORT *) =
        (TYPE_OF(ask_machine))os_function(os_loaded_library("kernel32.dll"), "IsWow64Process2");
    if (ask_machine)
        ask_machine(GetCurrentProcess(), &emulated, &native);
    snprintf(identity->processor, sizeof identity->processor,
             native == IMAGE_FILE_MACHINE_ARM64 ? "aarch64" : "x86_64");
}

bool os_account(OsAccount *account)
{
    wchar_t name[OS_NAME_SIZE] = L"";
    bool is_known = checked(GetUserNameW(name, &(DWORD){OS_NAME_SIZE}));
    to_utf8(name, account->name, sizeof account->name);
    const char *home = os_variable("USERPROFILE");
    snprintf(account->home.text, sizeof account->home.text, "%s", home ? home : "");
    return is_known;
}

bool os_is_elevated(void)
{
    union {
        TOKEN_MANDATORY_LABEL label;
        char room[sizeof(TOKEN_MANDATORY_LABEL) + SECURITY_MAX_SID_SIZE];
    } level;
    HANDLE token;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token))
        return false;
    bool is_known = GetTokenInformation(token, TokenIntegrityLevel, &level, sizeof level, &(DWORD){0});
    CloseHandle(token);
    return is_known && *GetSidSubAuthority(level.label.Label.Sid, 0) >= SECURITY_MANDATORY_HIGH_RID;
}

// Callers keep what os_variable gives, so each distinct value is converted once and then stays.
static const char *kept_value(char *value)
{
    static OsLock lock;
    static struct KeptValue {
        struct KeptValue *older;
        char *text;
    } * newest;
    os_lock(&lock);
    struct KeptValue *kept = newest;
    while (kept && strcmp(kept->text, value) != 0)
        kept = kept->older;
    if (!kept && (kept = malloc(sizeof *kept))) {
        *kept = (struct KeptValue){newest, value};
        newest = kept;
    } else {
        free(value);
    }
    os_unlock(&lock);
    return kept ? kept->text : NULL;
}

const char *os_variable(const char *name)
{
    WideText wide_name;
    DWORD size = GetEnvironmentVariableW(to_wide(name, &wide_name), NULL, 0);
    wchar_t *wide = size ? calloc(size, sizeof *wide) : NULL;
    char *value = wide && GetEnvironmentVariableW(wide_name.text, wide, size) < size ? utf8_copy(wide) : NULL;
    free(wide);
    return value ? kept_value(value) : NULL;
}

// The C runtime's call also sets the process's variable, so libraries see it whichever way they ask.
void os_set_variable(const char *name, const char *value)
{
    _wputenv_s(WIDE(name), WIDE(value ? value : ""));
}

double os_seconds(void)
{
    LARGE_INTEGER now, frequency;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&frequency);
    return (double)now.QuadPart / (double)frequency.QuadPart;
}

void os_in_plain_locale(void (*work)(void *context), void *context)
{
    int hosts_mode = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    wchar_t *hosts_locale = _wcsdup(_wsetlocale(LC_ALL, NULL));
    _wsetlocale(LC_ALL, L"C");
    work(context);
    if (hosts_locale)
        _wsetlocale(LC_ALL, hosts_locale);
    free(hosts_locale);
    _configthreadlocale(hosts_mode);
}

ptrdiff_t os_utf16_to_utf8(const void *bytes, size_t size, bool is_big_endian, char *out)
{
    errno = EILSEQ;
    wchar_t *units = size % 2 == 0 && size < INT_MAX / 2 ? malloc(size + 1) : NULL;
    if (!units)
        return -1;
    if (is_big_endian)
        _swab((char *)bytes, (char *)units, (int)size);
    else
        memcpy(units, bytes, size);
    int count = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, units, (int)(size / 2), out,
                                    (int)(size / 2 * 3), NULL, NULL);
    free(units);
    return count || !size ? count : -1;
}

void *os_map(size_t size)
{
    return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void *os_remap(void *memory, size_t old_size, size_t size)
{
    void *moved = os_map(size);
    if (moved) {
        memcpy(moved, memory, old_size < size ? old_size : size);
        os_unmap(memory, old_size);
    }
    return moved;
}

void os_unmap(void *memory, MAYBE_UNUSED size_t size)
{
    VirtualFree(memory, 0, MEM_RELEASE);
}
