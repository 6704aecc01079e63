// This program: its start, and where its files are.
#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "os/os.h"

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

const char os_program_suffix[] = "";

void os_start_program(MAYBE_UNUSED int *argc, MAYBE_UNUSED char ***argv)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    // Opened the wrong way round, so that using a closed stream still fails.
    for (int stream = OS_STANDARD_INPUT; stream <= OS_STANDARD_ERROR; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", stream == OS_STANDARD_INPUT ? O_WRONLY : O_RDONLY);
}

void os_expand_wildcards(const char *argument, void (*take)(void *context, const char *path), void *context)
{
    take(context, argument);
}

bool os_own_program(OsPath *path)
{
#ifdef __APPLE__
    return _NSGetExecutablePath(path->text, &(uint32_t){OS_PATH_SIZE}) == 0;
#else
    // The link works even after an upgrade has replaced the file. A chroot may have no /proc.
    snprintf(path->text, sizeof path->text, "/proc/self/exe");
    return os_can_access(path->text, OS_EXISTS) || os_own_module(path);
#endif
}

bool os_own_module(OsPath *path)
{
    Dl_info module;
    if (!dladdr(os_program_suffix, &module))
        return false;
    // For the program itself this is only its first argument, which has no folder if PATH found it.
    return os_real_path(strchr(module.dli_fname, '/') ? module.dli_fname : "/proc/self/exe", path);
}
