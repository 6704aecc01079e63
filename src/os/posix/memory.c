#include <string.h>
#include <sys/mman.h>

#include "os/os.h"

// Touching fresh memory costs more than all else that capsdump does. A huge page takes one fault where small
// ones take 512.
static void *prefer_huge_pages(void *memory, MAYBE_UNUSED size_t size)
{
    if (memory == MAP_FAILED)
        return NULL;
#ifdef MADV_HUGEPAGE
    enum { HUGE_PAGE = 2 << 20 };
    if (size >= HUGE_PAGE)
        madvise(memory, size, MADV_HUGEPAGE);
#endif
    return memory;
}

void *os_map(size_t size)
{
    return prefer_huge_pages(mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
                             size);
}

// ThreadSanitizer does not follow mremap, and would see the pages' next owner race with their last.
#if defined(__has_feature)
#if __has_feature(thread_sanitizer)
#undef MREMAP_MAYMOVE
#endif
#endif

void *os_remap(void *memory, size_t old_size, size_t size)
{
#if defined(MREMAP_MAYMOVE) && !defined(__SANITIZE_THREAD__)
    return prefer_huge_pages(mremap(memory, old_size, size, MREMAP_MAYMOVE), size);
#else
    void *moved = os_map(size);
    if (moved) {
        memcpy(moved, memory, old_size < size ? old_size : size);
        os_unmap(memory, old_size);
    }
    return moved;
#endif
}

void os_unmap(void *memory, size_t size)
{
    munmap(memory, size);
}
