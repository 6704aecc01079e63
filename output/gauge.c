#include "gauge.h"

#include "base/strings.h"

void print_gauge_heading(Printer *printer, const char *name, const char *help)
{
    print_line(printer, STYLE_PLAIN, "# HELP capsdump_%s %s", name, help);
    print_line(printer, STYLE_PLAIN, "# TYPE capsdump_%s gauge", name);
}

// The format has no escape for control characters but the line break, so they are spelled out, as \x1b.
static const char *label_value(Arena *arena, const char *text)
{
    char *value = arena_zeroed(arena, strlen("\\\\x00") * strlen(text) + 1), *end = value;
    while (*text) {
        size_t control = *text == '\n' ? 0 : control_length(text);
        if (strchr("\\\"\n", *text))
            *end++ = '\\';
        if (!control)
            *end++ = (char)(*text++ == '\n' ? 'n' : text[-1]);
        for (; control; control--)
            end = append_text(end, arena_printf(arena, "\\\\x%02x", (unsigned char)*text++));
    }
    return value;
}

const char *gauge_labels(Arena *arena, const char *const *labels)
{
    Names pairs = {0};
    for (; labels && *labels; labels += 2)
        if (labels[1])
            PUSH(arena, pairs, arena_printf(arena, "%s=\"%s\"", labels[0], label_value(arena, labels[1])));
    return pairs.count ? arena_printf(arena, "{%s}", join(arena, pairs, ",")) : "";
}
