#include "cli/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/strings.h"

enum { MOST_LINKS = 40 };

static bool cannot_write(const Destination *destination, Error *error)
{
    return fail(error, "cannot write %s: %s", destination->name, strerror(errno));
}

static const char *folder_of(Arena *arena, const char *path)
{
    return dirname(arena_strdup(arena, path));
}

// The file behind any symbolic links, which need not exist yet, so that the links stay.
static const char *link_target(Arena *arena, const char *path)
{
    char target[PATH_MAX];
    ssize_t length;
    for (int links = 0; links < MOST_LINKS && (length = readlink(path, target, sizeof target)) > 0; links++)
        path = arena_printf(arena, "%s%s%.*s", *target == '/' ? "" : folder_of(arena, path),
                            *target == '/' ? "" : "/", (int)length, target);
    return path;
}

// These may lead to a regular file, but one that the shell has opened, perhaps for appending.
static bool names_open_stream(const char *name)
{
    return equals(name, "/dev/stderr") || starts_with(name, "/dev/fd/") ||
           starts_with(name, "/proc/self/fd/");
}

bool destination_open(Arena *arena, const char *name, Destination *destination, Error *error)
{
    *destination = (Destination){.name = "standard output", .stream = stdout};
    if (!name || equals(name, "-") || equals(name, "/dev/stdout"))
        return true;
    destination->name = name;
    struct stat status;
    bool exists = stat(name, &status) == 0;
    if (!exists && errno != ENOENT)
        return cannot_write(destination, error);
    if (names_open_stream(name) || (exists && !S_ISREG(status.st_mode))) {
        destination->stream = fopen(name, "ae");
    } else {
        destination->path = link_target(arena, name);
        if (access(folder_of(arena, destination->path), W_OK) != 0 || (exists && access(name, W_OK) != 0))
            return cannot_write(destination, error);
        destination->stream = open_memstream(&destination->bytes, &destination->size);
    }
    return destination->stream || cannot_write(destination, error);
}

static bool write_new_file(const Destination *destination, int descriptor)
{
    // mkstemp makes a private file; it gets the old file's owner and mode, or those of any new file.
    mode_t mask = umask(0);
    umask(mask);
    struct stat old = {.st_mode = DEFFILEMODE & ~mask, .st_uid = (uid_t)-1, .st_gid = (gid_t)-1};
    stat(destination->path, &old);
    FILE *file = fdopen(descriptor, "w");
    if (!file)
        return false;
    bool written = (fchown(descriptor, old.st_uid, old.st_gid) == 0 || errno == EPERM || errno == EINVAL) &&
                   fchmod(descriptor, old.st_mode & ACCESSPERMS) == 0 &&
                   fwrite(destination->bytes, 1, destination->size, file) == destination->size;
    return fclose(file) == 0 && written;
}

static bool replace_file(Arena *arena, const Destination *destination, Error *error)
{
    // Signals wait, so that none leaves the temporary file behind.
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    char *temporary = arena_printf(arena, "%s/.capsdump-XXXXXX", folder_of(arena, destination->path));
    int descriptor = mkstemp(temporary);
    bool replaced = descriptor >= 0 && write_new_file(destination, descriptor) &&
                    rename(temporary, destination->path) == 0;
    if (!replaced) {
        cannot_write(destination, error);
        unlink(temporary);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    return replaced;
}

bool destination_close(Arena *arena, Destination *destination, bool keep, Error *error)
{
    bool flushed = !ferror(destination->stream);
    flushed &= fclose(destination->stream) == 0;
    bool done = !keep || (flushed ? !destination->path || replace_file(arena, destination, error)
                                  : cannot_write(destination, error));
    free(destination->bytes);
    return done;
}
