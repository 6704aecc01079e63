// This program: its start, and where its files are.
#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "os/os.h"

#ifdef __APPLE__
#include <mach-o/dyld.h>
#else
#include <sys/auxv.h>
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

// The dynamic linker's name for this module. It may be relative, and the host may change its folder later.
static OsPath linkers_path;

__attribute__((constructor)) static void note_linkers_path(void)
{
    Dl_info module;
    if (!dladdr(os_program_suffix, &module) || !strchr(module.dli_fname, '/'))
        return;
    if (os_is_absolute(module.dli_fname))
        snprintf(linkers_path.text, sizeof linkers_path.text, "%s", module.dli_fname);
    else if (!os_real_path(module.dli_fname, &linkers_path))
        linkers_path.text[0] = '\0';
}

#ifdef __APPLE__
bool os_own_program(OsPath *path)
{
    return _NSGetExecutablePath(path->text, &(uint32_t){OS_PATH_SIZE}) == 0;
}

bool os_own_module(OsPath *path)
{
    return os_real_path(linkers_path.text, path);
}
#else
static bool is_part_of_program(void)
{
    Dl_info module, program;
    void *programs_headers = (void *)getauxval(AT_PHDR); // NOLINT(performance-no-int-to-ptr)
    return dladdr(os_program_suffix, &module) && dladdr(programs_headers, &program) &&
           module.dli_fbase == program.dli_fbase;
}

bool os_own_program(OsPath *path)
{
    static const char LINK[] = "/proc/self/exe";
    // Where ld.so was run to run the program, the link leads to ld.so. A chroot may have no /proc.
    bool has_link = getauxval(AT_BASE) && os_read_link(LINK, path);
    // After an upgrade has replaced the file, the link itself still works.
    if (has_link && !os_can_access(path->text, OS_EXISTS))
        snprintf(path->text, sizeof path->text, "%s", LINK);
    // The linker's name for a program is only its first argument, which its caller chose.
    return has_link || (!os_is_elevated() && is_part_of_program() && os_real_path(linkers_path.text, path));
}

bool os_own_module(OsPath *path)
{
    return is_part_of_program() ? os_own_program(path) : os_real_path(linkers_path.text, path);
}
#endif
