#include "probe/probe.h"

const char *probe_name(size_t index)
{
    (void)index;
    return NULL;
}

void probe_prepare_environment(void)
{
}

Draft *probe_run(Arena *arena, Drafts *drafts, const ProbeTarget *target, const char *name)
{
    (void)arena, (void)target, (void)name;
    return yyjson_mut_null(drafts);
}
