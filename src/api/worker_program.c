#include "api/worker_program.h"

#include <stdatomic.h>

#include "base/files.h"
#include "base/strings.h"
#include "capsdump.h"
#include "os/os.h"
#include "worker/worker.h"

static atomic_bool is_own_worker;

void capsdump_serve_as_worker(int argc, char **argv)
{
    if (argc == 2 && starts_with(argv[1], WORKER_OPTION))
        run_worker(argv[1]);
    is_own_worker = true;
}

const char *find_worker_program(Arena *arena)
{
    const char *chosen = os_is_elevated() ? NULL : os_variable("CAPSDUMP_WORKER");
    if (chosen && *chosen)
        return chosen;
    OsPath own;
    if (is_own_worker && os_own_program(&own))
        return arena_strdup(arena, own.text);

    // Beside the library, as in a build folder, a wheel or a zip; then as an installed tree has it, moved or
    // not.
    static const char *const FOLDERS[] = {"", CAPSDUMP_LIBRARY_TO_PROGRAM "/"};
    bool has_module = os_own_module(&own);
    for (size_t i = 0; has_module && i < COUNT_OF(FOLDERS); i++) {
        const char *path = arena_printf(arena, "%.*s%scapsdump%s", (int)(file_name(own.text) - own.text),
                                        own.text, FOLDERS[i], os_program_suffix);
        OsFileInfo info;
        // A host that is itself called capsdump would only start again, and again.
        if (os_file_info(path, &info) && info.kind == OS_REGULAR_FILE && !equals(path, own.text))
            return path;
    }
    return arena_printf(arena, "%s/capsdump%s", CAPSDUMP_PROGRAM_FOLDER, os_program_suffix);
}
