#include "os/windows/win32.h"

#include <errno.h>
#include <stdlib.h>
#include <wchar.h>

const wchar_t *to_wide(const char *text, WideText *wide)
{
    if (!MultiByteToWideChar(CP_UTF8, 0, text, -1, wide->text, OS_PATH_SIZE))
        wide->text[0] = L'\0';
    return wide->text;
}

const char *to_utf8(const wchar_t *text, char *out, size_t size)
{
    if (!WideCharToMultiByte(CP_UTF8, 0, text, -1, out, (int)size, NULL, NULL))
        out[0] = '\0';
    return out;
}

char *utf8_copy(const wchar_t *text)
{
    size_t size = 3 * wcslen(text) + 1;
    char *copy = malloc(size);
    if (copy)
        to_utf8(text, copy, size);
    return copy;
}

const wchar_t *to_wide_path(const char *path, WideText *wide)
{
    WideText full;
    DWORD length = GetFullPathNameW(to_wide(path, wide), OS_PATH_SIZE, full.text, NULL);
    bool is_shared = wcsncmp(full.text, L"\\\\", 2) == 0;
    if (length < MAX_PATH || length >= OS_PATH_SIZE - sizeof "\\\\?\\UNC" ||
        wcsncmp(full.text, L"\\\\?\\", 4) == 0)
        return wide->text;
    wcscpy(wide->text, is_shared ? L"\\\\?\\UNC" : L"\\\\?\\");
    return wcscat(wide->text, full.text + is_shared);
}

bool checked(bool succeeded)
{
    static const struct {
        DWORD code;
        int number;
    } CAUSES[] = {
        {ERROR_FILE_NOT_FOUND, ENOENT},    {ERROR_PATH_NOT_FOUND, ENOENT},
        {ERROR_INVALID_NAME, ENOENT},      {ERROR_INVALID_DRIVE, ENOENT},
        {ERROR_BAD_NETPATH, ENOENT},       {ERROR_DIRECTORY, ENOTDIR},
        {ERROR_ACCESS_DENIED, EACCES},     {ERROR_SHARING_VIOLATION, EBUSY},
        {ERROR_LOCK_VIOLATION, EBUSY},     {ERROR_WRITE_PROTECT, EROFS},
        {ERROR_DISK_FULL, ENOSPC},         {ERROR_HANDLE_DISK_FULL, ENOSPC},
        {ERROR_BROKEN_PIPE, EPIPE},        {ERROR_NO_DATA, EPIPE},
        {ERROR_NOT_ENOUGH_MEMORY, ENOMEM}, {ERROR_COMMITMENT_LIMIT, ENOMEM},
        {ERROR_FILE_EXISTS, EEXIST},       {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
        {ERROR_INVALID_HANDLE, EBADF},     {ERROR_BAD_EXE_FORMAT, ENOEXEC},
    };
    if (succeeded)
        return true;
    errno = EIO;
    for (size_t i = 0; i < ARRAYSIZE(CAUSES); i++)
        if (CAUSES[i].code == GetLastError())
            errno = CAUSES[i].number;
    return false;
}

HANDLE handle_of(OsFile file)
{
    static const DWORD STREAMS[] = {STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
    return file >= OS_STANDARD_INPUT && file <= OS_STANDARD_ERROR ? GetStdHandle(STREAMS[file])
                                                                  : LongToHandle(file);
}

OsFile file_of(HANDLE handle)
{
    return checked(handle != INVALID_HANDLE_VALUE) ? HandleToLong(handle) : OS_NO_FILE;
}
