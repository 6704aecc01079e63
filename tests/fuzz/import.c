// Any bytes as a saved report. Whatever is accepted must come back unchanged once it is saved again.
#include "formats/load.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static Json *load(Arena *arena, const char *bytes, size_t size)
{
    return report_read(arena, (FileBytes){"fuzz.json", bytes, size}, (ReadOptions){true}, &(ReadFailure){0});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Json *report = load(&arena, (const char *)data, size);
    if (report) {
        const char *saved = json_compact(&arena, report);
        if (strcmp(json_compact(&arena, load(&arena, saved, strlen(saved))), saved) != 0)
            abort();
    }
    arena_release(&arena);
    return 0;
}
