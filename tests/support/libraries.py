"""Small shared libraries, compiled on the spot."""

import subprocess

from support.real_drivers import require_native_build

# The dynamic linker lets an auditor veto each path that it would try (see rtld-audit(7)).
HIDER = """
    #include <stdint.h>
    unsigned la_version(unsigned version) { return version; }
    char *la_objsearch(const char *path, uintptr_t *cookie, unsigned stage) {
        const char *slash = __builtin_strrchr(path, '/');
        return slash && !__builtin_strcmp(slash + 1, HIDDEN) ? "/nonexistent" : (char *)path;
    }"""


def compile_library(path, source, *options):
    require_native_build()
    command = ["cc", "-shared", "-fPIC", "-o", path, *options, "-xc", "-"]
    subprocess.run(command, input=source, text=True, check=True)
    return path


def without_library(machine, name):
    """Variables under which a library is not found, whether or not it is installed."""
    return {"LD_AUDIT": compile_library(machine.folder / "libhider.so", HIDER, f'-DHIDDEN="{name}"')}
