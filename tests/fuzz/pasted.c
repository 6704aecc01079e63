// Any bytes as a file of any format, packed or not. Whatever is read must come back unchanged once it is
// saved.
#include "formats/load.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_saved(Arena *arena, Json *report)
{
    const char *saved = json_compact(arena, report);
    Json *again = report_from_bytes(arena, (FileBytes){"saved", saved, strlen(saved)}, &(Error){0});
    if (!again || strcmp(json_compact(arena, again), saved) != 0)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Unpacker *unpacker = unpacker_of_bytes(&arena, (FileBytes){"fuzz", (const char *)data, size});
    for (UnpackedFile next; unpacker_next(unpacker, &arena, &next);) {
        Json *report =
            next.refusal ? NULL : report_read(&arena, next.file, (ReadOptions){true}, &(ReadFailure){0});
        if (report)
            check_saved(&arena, report);
    }
    arena_release(&arena);
    return 0;
}
