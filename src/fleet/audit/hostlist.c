#include "fleet/audit/hostlist.h"

#include "base/strings.h"

#define DIGITS "0123456789"

enum { MOST_DIGITS = 9 };

// A name, cut around its last number.
typedef struct {
    const char *name, *prefix, *suffix; // `prefix` is NULL for a name that is not folded
    int number, width;
} NumberedName;

static NumberedName cut_name(Arena *arena, const char *name)
{
    const char *end = name + strlen(name), *start;
    while (end > name && !strchr(DIGITS, end[-1]))
        end--;
    for (start = end; start > name && strchr(DIGITS, start[-1]);)
        start--;
    if (start == end || end - start > MOST_DIGITS || strpbrk(name, "[],*? "))
        return (NumberedName){name};
    return (NumberedName){name, arena_strndup(arena, name, (size_t)(start - name)), end,
                          (int)strtol(start, NULL, 10), (int)(end - start)};
}

static bool are_of_one_series(const NumberedName *first, const NumberedName *second)
{
    return equals(first->prefix, second->prefix) && equals(first->suffix, second->suffix);
}

static int compare_numbered_names(const void *left, const void *right)
{
    const NumberedName *first = left, *second = right;
    if (are_of_one_series(first, second))
        return OR_ELSE(first->width - second->width, first->number - second->number);
    int order = compare_naturally(OR_ELSE(first->prefix, first->name), OR_ELSE(second->prefix, second->name));
    return order ? order : strcmp(OR_ELSE(first->suffix, "\x01"), OR_ELSE(second->suffix, "\x01"));
}

// Such as "01-12,15". A range is as wide as its first number: 8-11, or 08-11.
static const char *ranges_text(Arena *arena, const NumberedName *first, const NumberedName *end)
{
    Names ranges = {0};
    for (const NumberedName *last; first < end; first = last + 1) {
        for (last = first; last + 1 < end && last[1].number == last->number + 1 &&
                           (last[1].width == first->width || last[1].name[strlen(first->prefix)] != '0');)
            last++;
        PUSH(arena, ranges,
             last == first
                 ? arena_printf(arena, "%0*d", first->width, first->number)
                 : arena_printf(arena, "%0*d-%0*d", first->width, first->number, last->width, last->number));
    }
    return join(arena, ranges, ",");
}

Names fold_host_names(Arena *arena, Names names)
{
    VECTOR(NumberedName) cut = {0};
    FOR_EACH (name, names)
        PUSH(arena, cut, cut_name(arena, *name));
    SORT(cut, compare_numbered_names);
    Names items = {0};
    for (size_t at = 0, end; at < cut.count; at = end) {
        const NumberedName *first = &cut.items[at];
        for (end = at + 1; end < cut.count && are_of_one_series(first, &cut.items[end]);)
            end++;
        PUSH(arena, items,
             end == at + 1 ? first->name
                           : arena_printf(arena, "%s[%s]%s", first->prefix,
                                          ranges_text(arena, first, cut.items + end), first->suffix));
    }
    return items;
}

bool has_host_range(const char *item)
{
    const char *open = strchr(item, '[');
    if (!open || open[1 + strspn(open + 1, DIGITS ",-")] != ']')
        return false;
    const char *mark = open + 1 + strspn(open + 1, DIGITS), *close = strchr(open, ']');
    bool could_be_a_glob = close - open == (int)strlen("[1-4") && *mark == '-';
    return *mark != ']' && !(could_be_a_glob && (starts_with(open, "[0-9]") || strpbrk(item, "*?")));
}

// Passes a number. -1 if there is none.
static long take_number(const char **text)
{
    const char *start = *text;
    *text += strspn(start, DIGITS);
    return *text == start || *text - start > MOST_DIGITS ? -1 : strtol(start, NULL, 10);
}

bool expand_host_ranges(Arena *arena, const char *item, Names *names)
{
    if (!has_host_range(item))
        return PUSH(arena, *names, item) && names->count <= MOST_HOSTS_IN_A_RANGE;
    const char *open = strchr(item, '['), *close = strchr(open, ']');
    for (const char *at = open; at < close;) {
        int width = (int)strspn(++at, DIGITS);
        long first = take_number(&at), last = first;
        if (*at == '-') {
            at++;
            last = take_number(&at);
        }
        if (first < 0 || last < first || *at == '-')
            return false;
        for (long number = first; number <= last; number++)
            if (!expand_host_ranges(
                    arena,
                    arena_printf(arena, "%.*s%0*ld%s", (int)(open - item), item, width, number, close + 1),
                    names))
                return false;
    }
    return true;
}
