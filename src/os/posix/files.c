#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/os.h"

const char os_folder_separators[] = "/", os_list_separator[] = ":";

bool os_is_absolute(const char *path)
{
    return *path == '/';
}

static bool describe(const struct stat *status, OsFileInfo *info)
{
    OsFileKind kind = S_ISREG(status->st_mode)   ? OS_REGULAR_FILE
                      : S_ISDIR(status->st_mode) ? OS_FOLDER
                                                 : OS_OTHER_FILE;
    *info = (OsFileInfo){kind, (uint64_t)status->st_size, (uint64_t)status->st_dev, status->st_ino,
                         status->st_mtime};
    return true;
}

bool os_file_info(const char *path, OsFileInfo *info)
{
    struct stat status;
    return stat(path, &status) == 0 && describe(&status, info);
}

bool os_open_file_info(OsFile file, OsFileInfo *info)
{
    struct stat status;
    return fstat(file, &status) == 0 && describe(&status, info);
}

bool os_can_access(const char *path, unsigned wanted)
{
    return access(path, F_OK | (wanted & OS_READABLE ? R_OK : 0) | (wanted & OS_WRITABLE ? W_OK : 0)) == 0;
}

bool os_each_in_folder(const char *path, OsFolderVisitor visit, void *context)
{
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            visit(context, entry->d_name, entry->d_type == DT_REG);
    closedir(folder);
    return true;
}

bool os_read_link(const char *path, OsPath *target)
{
    ssize_t length = readlink(path, target->text, sizeof target->text - 1);
    target->text[length > 0 ? length : 0] = '\0';
    return length > 0;
}

bool os_real_path(const char *path, OsPath *real)
{
    _Static_assert(OS_PATH_SIZE >= PATH_MAX, "realpath may write PATH_MAX bytes");
    return realpath(path, real->text);
}

OsFile os_open_to_read(const char *path)
{
    return open(path, O_RDONLY | O_CLOEXEC);
}

ptrdiff_t os_read(OsFile file, void *buffer, size_t size)
{
    ssize_t count;
    while ((count = read(file, buffer, size)) < 0 && errno == EINTR)
        continue;
    return count;
}

bool os_write(OsFile file, const void *bytes, size_t size)
{
    for (const char *at = bytes, *end = at + size; at < end;) {
        ssize_t count = write(file, at, (size_t)(end - at));
        if (count < 0 && errno != EINTR)
            return false;
        at += count > 0 ? count : 0;
    }
    return true;
}

bool os_close(OsFile file)
{
    return close(file) == 0;
}

bool os_is_terminal(OsFile file)
{
    return isatty(file);
}

unsigned os_terminal_width(OsFile file)
{
    struct winsize window;
    return ioctl(file, TIOCGWINSZ, &window) == 0 ? window.ws_col : 0;
}
