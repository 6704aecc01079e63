#include "model/probes.h"

#include "base/strings.h"

static const char *const PROBES[] = {"compute",     "generated-compute", "generated-commands",
                                     "cuda-module", "cu-launch",         "memory"};

const char *probe_name(size_t index)
{
    return index < COUNT_OF(PROBES) ? PROBES[index] : NULL;
}

bool choose_probes(Arena *arena, const char *list, Names *chosen, Error *error)
{
    Names known = NAMES_OF(PROBES), wanted = list ? split(arena, list, ",") : known;
    if (!wanted.count)
        return fail(error, "--probe needs a name");
    FOR_EACH (name, wanted) {
        if (!names_contain(known, *name))
            return fail(error, "there is no probe `%s`; there are: %s", *name, join(arena, known, ", "));
        if (!names_contain(*chosen, *name))
            PUSH(arena, *chosen, *name);
    }
    return true;
}
