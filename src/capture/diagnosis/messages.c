#include "capture/diagnosis/messages.h"

#include "base/files.h"

Draft *add_problem(Evidence *evidence, ProblemKind kind, const char *where, const char *hint,
                   const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const char *message = arena_vprintf(evidence->arena, format, values);
    va_end(values);
    return draft_append(DRAFT_AT(evidence->report, "problems"),
                        draft_problem(evidence->drafts, kind, where, message, hint));
}

const char *describe_failure(Arena *arena, const Manifest *manifest)
{
    static const char *const WORDS[][2] = {
        [DRIVER_REFUSED] = {"refused to start: ", ""},
        [DRIVER_CRASHED] = {"", ""},
        [DRIVER_TIMED_OUT] = {"", ""},
        [DRIVER_INVALID_MANIFEST] = {"has a manifest that cannot be used: ", ""},
        [DRIVER_LIBRARY_MISSING] = {"cannot be loaded, because its library ", " is missing"},
        [DRIVER_DEPENDENCY_MISSING] = {"cannot be loaded, because it needs ", ", which is missing"},
    };
    const char *const *words = WORDS[manifest->status];
    return words[0] ? arena_printf(arena, "%s %s%s%s", file_name(manifest->path), words[0], manifest->detail,
                                   words[1])
                    : NULL;
}

const char *fill_blanks(Arena *arena, const char *pattern, const Blank *blanks)
{
    const char *filled = "";
    for (const char *brace; (brace = strchr(pattern, '{'));) {
        const Blank *blank = blanks;
        while (blank->name && !starts_with(brace, blank->name))
            blank++;
        filled = arena_printf(arena, "%s%.*s%s", filled, (int)(brace - pattern), pattern,
                              OR_ELSE(blank->text, "?"));
        pattern = brace + strlen(OR_ELSE(blank->name, "{"));
    }
    return arena_printf(arena, "%s%s", filled, pattern);
}
