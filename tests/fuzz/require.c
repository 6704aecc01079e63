// Any bytes as a --require expression.
#include "sample_report.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    const char *expression = arena_strndup(&arena, (const char *)data, size);
    check_sample_report(&arena, (RequirementSources){.expressions = {&expression, 1, 0}});
    arena_release(&arena);
    return 0;
}
