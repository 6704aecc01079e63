#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

#include "os/windows/win32.h"

enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, MOST_AT_ONCE = 1 << 30 };

const char os_folder_separators[] = "/\\", os_list_separator[] = ";";

bool os_is_absolute(const char *path)
{
    return *path == '/' || *path == '\\' || (*path && path[1] == ':');
}

// The flag lets folders be opened too.
static OsFile open_existing(const char *path, DWORD access)
{
    return file_of(CreateFileW(WIDE_PATH(path), access, SHARE_ALL, NULL, OPEN_EXISTING,
                               FILE_FLAG_BACKUP_SEMANTICS, NULL));
}

// A FILETIME counts steps of 100 ns from 1601.
static int64_t seconds_since_1970(FILETIME time)
{
    return (int64_t)(((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) / 10000000) - 11644473600;
}

bool os_open_file_info(OsFile file, OsFileInfo *info)
{
    BY_HANDLE_FILE_INFORMATION facts;
    *info = (OsFileInfo){OS_OTHER_FILE};
    if (GetFileType(handle_of(file)) != FILE_TYPE_DISK)
        return true;
    if (!checked(GetFileInformationByHandle(handle_of(file), &facts)))
        return false;
    *info = (OsFileInfo){facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? OS_FOLDER : OS_REGULAR_FILE,
                         (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow, facts.dwVolumeSerialNumber,
                         (uint64_t)facts.nFileIndexHigh << 32 | facts.nFileIndexLow,
                         seconds_since_1970(facts.ftLastWriteTime)};
    return true;
}

bool os_file_info(const char *path, OsFileInfo *info)
{
    // Opening a pipe to look at it would use up its server's one connection.
    if (_strnicmp(path, "\\\\.\\", 4) == 0) {
        *info = (OsFileInfo){OS_OTHER_FILE};
        return true;
    }
    OsFile file = open_existing(path, FILE_READ_ATTRIBUTES);
    if (file == OS_NO_FILE)
        return false;
    bool is_known = os_open_file_info(file, info);
    return os_close(file) && is_known;
}

bool os_can_access(const char *path, unsigned wanted)
{
    OsFile file = open_existing(path, (wanted & OS_READABLE ? GENERIC_READ : 0) |
                                          (wanted & OS_WRITABLE ? GENERIC_WRITE : 0));
    return file != OS_NO_FILE && os_close(file);
}

bool os_each_in_folder(const char *path, OsFolderVisitor visit, void *context)
{
    OsPath pattern;
    snprintf(pattern.text, sizeof pattern.text, "%s\\*", path);
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileExW(WIDE_PATH(pattern.text), FindExInfoBasic, &entry, FindExSearchNameMatch,
                                     NULL, FIND_FIRST_EX_LARGE_FETCH);
    if (!checked(search != INVALID_HANDLE_VALUE))
        return false;
    do {
        char name[3 * MAX_PATH];
        if (wcscmp(entry.cFileName, L".") != 0 && wcscmp(entry.cFileName, L"..") != 0)
            visit(context, to_utf8(entry.cFileName, name, sizeof name),
                  !(entry.dwFileAttributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT)));
    } while (FindNextFileW(search, &entry));
    return FindClose(search);
}

bool os_real_path(const char *path, OsPath *real)
{
    OsFile file = open_existing(path, 0);
    if (file == OS_NO_FILE)
        return false;
    WideText wide = {L""};
    bool is_found = checked(GetFinalPathNameByHandleW(handle_of(file), wide.text, OS_PATH_SIZE, 0));
    os_close(file);
    bool has_drive = wcsncmp(wide.text, L"\\\\?\\", 4) == 0 && wide.text[5] == L':';
    return is_found && *to_utf8(wide.text + (has_drive ? 4 : 0), real->text, sizeof real->text);
}

bool os_read_link(const char *path, OsPath *target)
{
    DWORD attributes = GetFileAttributesW(WIDE_PATH(path));
    errno = EINVAL;
    return attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_REPARSE_POINT &&
           os_real_path(path, target);
}

OsFile os_open_to_read(const char *path)
{
    return open_existing(path, GENERIC_READ);
}

ptrdiff_t os_read(OsFile file, void *buffer, size_t size)
{
    DWORD count = 0;
    if (checked(ReadFile(handle_of(file), buffer, size < MOST_AT_ONCE ? (DWORD)size : MOST_AT_ONCE, &count,
                         NULL)) ||
        errno == EPIPE)
        return count;
    OsFileInfo info;
    if (os_open_file_info(file, &info) && info.kind == OS_FOLDER)
        errno = EISDIR;
    return -1;
}

static bool is_console(OsFile file)
{
    return (file == OS_STANDARD_OUTPUT || file == OS_STANDARD_ERROR) &&
           GetConsoleMode(handle_of(file), &(DWORD){0});
}

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

// A console takes UTF-16 whatever its code page is. A character that the bytes cut in two waits for its rest.
static bool write_console(OsFile file, const char *bytes, size_t size)
{
    static _Thread_local struct {
        char bytes[OS_PATH_SIZE];
        size_t size;
    } pending;
    while (size) {
        size_t taken =
            size < sizeof pending.bytes - pending.size ? size : sizeof pending.bytes - pending.size;
        memcpy(pending.bytes + pending.size, bytes, taken);
        bytes += taken, size -= taken, pending.size += taken;
        size_t last = pending.size - 1;
        while (last && pending.size - last < 4 && continues_character(pending.bytes[last]))
            last--;
        unsigned char lead = (unsigned char)pending.bytes[last];
        size_t needed = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : lead >= 0xc0 ? 2 : 1;
        size_t whole = pending.size - last < needed ? last : pending.size;
        WideText wide;
        int count = MultiByteToWideChar(CP_UTF8, 0, pending.bytes, (int)whole, wide.text, OS_PATH_SIZE);
        memmove(pending.bytes, pending.bytes + whole, pending.size -= whole);
        if (!checked(WriteConsoleW(handle_of(file), wide.text, (DWORD)count, &(DWORD){0}, NULL)))
            return false;
    }
    return true;
}

bool os_write(OsFile file, const void *bytes, size_t size)
{
    if (is_console(file))
        return write_console(file, bytes, size);
    DWORD count = 0;
    for (const char *at = bytes, *end = at + size; at < end; at += count)
        if (!checked(WriteFile(handle_of(file), at,
                               end - at < MOST_AT_ONCE ? (DWORD)(end - at) : MOST_AT_ONCE, &count, NULL)))
            return false;
    return true;
}

bool os_close(OsFile file)
{
    return checked(CloseHandle(handle_of(file)));
}

// os_start_program has asked for the escapes. A console that is too old has refused.
bool os_is_terminal(OsFile file)
{
    DWORD mode = 0;
    return GetConsoleMode(handle_of(file), &mode) && mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING;
}

unsigned os_terminal_width(OsFile file)
{
    CONSOLE_SCREEN_BUFFER_INFO screen;
    return GetConsoleScreenBufferInfo(handle_of(file), &screen)
               ? (unsigned)(screen.srWindow.Right - screen.srWindow.Left + 1)
               : 0;
}
