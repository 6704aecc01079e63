#include "formats/file_names.h"

#include "base/files.h"
#include "base/strings.h"
#include "formats/compression.h"
#include "formats/unpack.h"

static bool is_number(const char *text)
{
    return *text && !text[strspn(text, "0123456789")];
}

// Less its folder, its compression and its `number` among several, such as "#3".
static char *plain_name(Arena *arena, const char *path, const char **number)
{
    const char *name = file_name(file_label(path)), *mark = strrchr(name, '#');
    *number = mark && is_number(mark + 1) ? mark : name + strlen(name);
    char *plain = arena_strndup(arena, name, (size_t)(*number - name));
    plain[length_without_any_compression(plain)] = '\0';
    return plain;
}

const char *report_host_name(Arena *arena, Json *report, const char *path)
{
    const char *stated = JSON_STRING(report, "host", "name"), *number;
    if (stated && *stated)
        return stated;
    if (!path)
        return "this machine";
    char *name = plain_name(arena, path, &number), *dot = strrchr(name, '.');
    if (dot && dot != name && !is_number(dot + 1)) // 10.0.0.7 has no extension
        *dot = '\0';
    return yyjson_mut_get_str(draft_text(draft_store_new(arena), arena_printf(arena, "%s%s", name, number)));
}

bool is_named_as_json(Arena *arena, const char *path)
{
    const char *number;
    return ends_with(plain_name(arena, path, &number), ".json");
}
