// Writing a file so that a reader sees all of the old one or all of the new.
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "os/windows/win32.h"

static int folder_length(const char *path)
{
    int length = (int)strlen(path);
    while (length && !strchr("/\\:", path[length - 1]))
        length--;
    return length;
}

bool os_can_write_file(const char *path)
{
    OsFileInfo info;
    if (os_file_info(path, &info)) {
        errno = EISDIR;
        return info.kind == OS_OTHER_FILE ||
               (info.kind == OS_REGULAR_FILE && os_can_access(path, OS_WRITABLE));
    }
    OsPath folder;
    snprintf(folder.text, sizeof folder.text, "%.*s.", folder_length(path), path);
    return errno == ENOENT && os_can_access(folder.text, OS_EXISTS);
}

static bool fill_and_close(const char *path, DWORD disposition, bool (*fill)(void *context, OsFile file),
                           void *context)
{
    OsFile file =
        file_of(CreateFileW(WIDE_PATH(path), GENERIC_WRITE, FILE_SHARE_READ, NULL, disposition, 0, NULL));
    if (file == OS_NO_FILE)
        return false;
    bool is_filled = fill(context, file);
    int cause = errno;
    bool is_closed = os_close(file);
    errno = is_filled ? errno : cause;
    return is_filled && is_closed;
}

bool os_write_whole_file(const char *path, bool (*fill)(void *context, OsFile file), void *context)
{
    OsFileInfo info;
    bool exists = os_file_info(path, &info);
    if (exists && info.kind == OS_OTHER_FILE)
        return fill_and_close(path, OPEN_EXISTING, fill, context);

    OsPath target, temporary;
    if (os_read_link(path, &target))
        path = target.text;
    snprintf(temporary.text, sizeof temporary.text, "%.*s.capsdump-%lu-%lu", folder_length(path), path,
             GetCurrentProcessId(), GetCurrentThreadId());
    bool is_written = fill_and_close(temporary.text, CREATE_ALWAYS, fill, context);
    // ReplaceFile keeps the old file's permissions. Where it fails, it may have taken the old file away.
    if (is_written && !(exists && ReplaceFileW(WIDE_PATH(path), WIDE_PATH(temporary.text), NULL,
                                               REPLACEFILE_IGNORE_MERGE_ERRORS, NULL, NULL)))
        is_written =
            checked(MoveFileExW(WIDE_PATH(temporary.text), WIDE_PATH(path), MOVEFILE_REPLACE_EXISTING));
    int cause = errno;
    bool is_only_copy = exists && !os_can_access(path, OS_EXISTS);
    if (!is_written && !is_only_copy)
        DeleteFileW(WIDE_PATH(temporary.text));
    errno = cause;
    return is_written;
}
