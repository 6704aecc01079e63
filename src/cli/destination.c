#include "cli/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/strings.h"

enum { MOST_LINKS = 40, BUFFER_SIZE = 32 << 10 };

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
    if (names_open_stream(name) || (exists && !S_ISREG(status.st_mode)))
        return (destination->stream = fopen(name, "ae")) || cannot_write(destination, error);
    destination->path = link_target(arena, name);
    return (access(folder_of(arena, destination->path), W_OK) == 0 && (!exists || access(name, W_OK) == 0)) ||
           cannot_write(destination, error);
}

static bool wants_colour(FILE *stream)
{
    const char *no_colour = getenv("NO_COLOR");
    return !(no_colour && *no_colour) && !equals(getenv("TERM"), "dumb") && isatty(fileno(stream));
}

static bool render_and_close(Arena *arena, FILE *stream, Renderer render, Json *document)
{
    setvbuf(stream, arena_uninitialised(arena, BUFFER_SIZE), _IOFBF, BUFFER_SIZE);
    render(&(Printer){stream, arena, wants_colour(stream)}, document);
    bool written = !ferror(stream);
    return fclose(stream) == 0 && written;
}

// mkstemp makes a private file. This gives it the old file's owner and mode, or those of any new file.
static bool inherit_permissions(const char *old_path, int descriptor)
{
    mode_t mask = umask(0);
    umask(mask);
    struct stat old = {.st_mode = DEFFILEMODE & ~mask, .st_uid = (uid_t)-1, .st_gid = (gid_t)-1};
    stat(old_path, &old);
    // Some file systems, and most users, cannot set these.
    return (fchown(descriptor, old.st_uid, old.st_gid) == 0 || errno == EPERM || errno == EINVAL) &&
           (fchmod(descriptor, old.st_mode & ACCESSPERMS) == 0 || errno == EPERM);
}

bool destination_write(Arena *arena, const Destination *destination, Renderer render, Json *document,
                       Error *error)
{
    if (!destination->path)
        return render_and_close(arena, destination->stream, render, document) ||
               cannot_write(destination, error);
    // Signals wait, so that none leaves the temporary file behind.
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    char *temporary = arena_printf(arena, "%s/.capsdump-XXXXXX", folder_of(arena, destination->path));
    int descriptor = mkstemp(temporary);
    FILE *file = descriptor >= 0 && inherit_permissions(destination->path, descriptor)
                     ? fdopen(descriptor, "w")
                     : NULL;
    bool replaced =
        file && render_and_close(arena, file, render, document) && rename(temporary, destination->path) == 0;
    if (!replaced) {
        cannot_write(destination, error);
        unlink(temporary);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    return replaced;
}
