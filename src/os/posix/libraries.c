#include <dlfcn.h>
#include <string.h>

#include "os/os.h"

void *os_open_library(const char *name)
{
    return dlopen(name, RTLD_LAZY | RTLD_LOCAL);
}

void *os_loaded_library(const char *name)
{
    return dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
}

void *os_library_data(void *library, const char *name)
{
    return dlsym(library, name);
}

OsFunction os_function(void *library, const char *name)
{
    return (OsFunction)dlsym(library, name);
}

const char *os_library_error(void)
{
    return dlerror();
}

#ifdef __APPLE__
#include <mach-o/dyld.h>

void os_each_library(void (*visit)(void *context, const char *path), void *context)
{
    for (uint32_t i = 1; i < _dyld_image_count(); i++)
        visit(context, _dyld_get_image_name(i));
}
#else
#include <link.h>

typedef struct {
    void (*visit)(void *context, const char *path);
    void *context;
} LibraryVisitor;

static int visit_library(struct dl_phdr_info *library, MAYBE_UNUSED size_t size, void *argument)
{
    const LibraryVisitor *visitor = argument;
    if (strchr(library->dlpi_name, '/'))
        visitor->visit(visitor->context, library->dlpi_name);
    return 0;
}

void os_each_library(void (*visit)(void *context, const char *path), void *context)
{
    dl_iterate_phdr(visit_library, &(LibraryVisitor){visit, context});
}
#endif
