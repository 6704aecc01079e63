// Any bytes as a requirements file.
#include <sys/mman.h>
#include <unistd.h>

#include "sample_report.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    int descriptor = memfd_create("requirements", 0);
    if (write(descriptor, data, size) != (ssize_t)size)
        abort();
    const char *path = arena_printf(&arena, "/proc/self/fd/%d", descriptor);
    check_sample_report(&arena, (RequirementSources){.files = {&path, 1, 0}});
    close(descriptor);
    arena_release(&arena);
    return 0;
}
