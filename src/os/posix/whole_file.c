// Writing a file so that a reader sees all of the old one or all of the new.
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/os.h"

enum {
    MOST_LINKS = 40,
    MOST_NAMES_TRIED = 100,
    COPY_SIZE = 64 << 10,
    ANYONE_MAY_WRITE = 0666,
    PERMISSIONS = 0777
};

typedef struct {
    bool (*fill)(void *context, OsFile file);
    void *context;
} Contents;

static bool beside(const char *path, const char *name, OsPath *neighbour)
{
    const char *slash = strrchr(path, '/');
    int folder_length = slash && *name != '/' ? (int)(slash + 1 - path) : 0;
    bool fits = snprintf(neighbour->text, OS_PATH_SIZE, "%.*s%s", folder_length, path, name) < OS_PATH_SIZE;
    errno = fits ? errno : ENAMETOOLONG;
    return fits;
}

// The file behind any symbolic links, which need not exist yet, so that the links stay.
static bool follow_links(const char *path, OsPath *target)
{
    OsPath link, next;
    if (!beside("", path, target))
        return false;
    for (int links = 0; links < MOST_LINKS && os_read_link(target->text, &link); links++) {
        if (!beside(target->text, link.text, &next))
            return false;
        *target = next;
    }
    return true;
}

// The names under /dev may lead to a regular file, but one that the shell has opened, perhaps for appending.
static bool is_stream(const char *path)
{
    static const char *const OPEN_STREAMS[] = {"/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/"};
    for (size_t i = 0; i < sizeof OPEN_STREAMS / sizeof *OPEN_STREAMS; i++)
        if (strncmp(path, OPEN_STREAMS[i], strlen(OPEN_STREAMS[i])) == 0)
            return true;
    OsFileInfo info;
    return os_file_info(path, &info) && info.kind == OS_OTHER_FILE;
}

bool os_can_write_file(const char *path)
{
    OsFileInfo info;
    if (os_file_info(path, &info)) {
        errno = EISDIR;
        return info.kind != OS_FOLDER && access(path, W_OK) == 0;
    }
    OsPath target, folder;
    return errno == ENOENT && follow_links(path, &target) && beside(target.text, ".", &folder) &&
           access(folder.text, W_OK) == 0;
}

// Keeps the first failure's errno.
static bool close_after(int file, bool went_well)
{
    int cause = errno;
    bool is_closed = close(file) == 0;
    errno = went_well ? errno : cause;
    return went_well && is_closed;
}

// Not mkstemp, whose private mode could be widened only by reading the umask, which changes it for a moment.
static int create_beside(const char *path, mode_t mode, OsPath *temporary)
{
    int file = -1;
    errno = EEXIST;
    for (int tries = 0; file < 0 && errno == EEXIST && tries < MOST_NAMES_TRIED; tries++) {
        char name[OS_NAME_SIZE];
        snprintf(name, sizeof name, ".capsdump-%d-%.0f", (int)getpid(), os_seconds() * 1e9);
        if (beside(path, name, temporary))
            file = open(temporary->text, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    }
    return file;
}

// Only root can give a file away, but any member can give it to the group. False if the group is lost.
static bool inherit_permissions(int file, const struct stat *old)
{
    bool has_group = fchown(file, old->st_uid, old->st_gid) == 0 || fchown(file, (uid_t)-1, old->st_gid) == 0;
    return has_group && (fchmod(file, old->st_mode & PERMISSIONS) == 0 || errno == EPERM);
}

// For a file that cannot be replaced, such as one that is bind-mounted into a container. The new contents
// are whole by now, so only a failing disk can cut this short.
static bool copy_over(int from, const char *path)
{
    int to = open(path, O_WRONLY | O_CLOEXEC);
    if (to < 0)
        return false;
    char buffer[COPY_SIZE];
    off_t size = 0;
    ssize_t count;
    while ((count = pread(from, buffer, sizeof buffer, size)) > 0 && os_write(to, buffer, (size_t)count))
        size += count;
    return close_after(to, count == 0 && ftruncate(to, size) == 0);
}

static bool replace(const char *path, Contents contents)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    OsPath temporary;
    int file = create_beside(path, exists ? S_IRUSR | S_IWUSR : ANYONE_MAY_WRITE, &temporary);
    bool is_beside = file >= 0;
    if (!is_beside && exists && (errno == EACCES || errno == EROFS))
        file = create_beside(P_tmpdir "/", S_IRUSR | S_IWUSR, &temporary);
    if (file < 0)
        return false;
    bool can_rename = is_beside && (!exists || inherit_permissions(file, &old));
    // Closing a second descriptor brings out the errors that a network file system has kept back.
    bool is_whole = contents.fill(contents.context, file) && close(fcntl(file, F_DUPFD_CLOEXEC, 0)) == 0;
    bool is_renamed = is_whole && can_rename && rename(temporary.text, path) == 0;
    bool is_written = is_renamed || (is_whole && exists && copy_over(file, path));
    int cause = errno;
    if (!is_renamed)
        unlink(temporary.text);
    close(file);
    errno = cause;
    return is_written;
}

bool os_write_whole_file(const char *path, bool (*fill)(void *context, OsFile file), void *context)
{
    if (is_stream(path)) {
        int file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
        return file >= 0 && close_after(file, fill(context, file));
    }
    // Signals wait, so that none leaves the temporary file behind.
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    OsPath target;
    bool is_written = follow_links(path, &target) && replace(target.text, (Contents){fill, context});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return is_written;
}
