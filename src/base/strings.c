#include "base/strings.h"

#include <ctype.h>

static int lower_case(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool starts_with_in_any_case(const char *text, const char *prefix)
{
    while (text && *prefix && lower_case(*text) == lower_case(*prefix))
        text++, prefix++;
    return text && !*prefix;
}

bool equals_in_any_case(const char *left, const char *right)
{
    return right && starts_with_in_any_case(left, right) && !left[strlen(right)];
}

bool contains_in_any_case(const char *text, const char *part)
{
    while (text && *text && !starts_with_in_any_case(text, part))
        text++;
    return starts_with_in_any_case(text, part);
}

int compare_naturally(const char *left, const char *right)
{
    static const char DIGITS[] = "0123456789";
    for (const char *first = left, *second = right; *first || *second;) {
        if (!isdigit((unsigned char)*first) || !isdigit((unsigned char)*second)) {
            if (*first != *second)
                return (unsigned char)*first - (unsigned char)*second;
            first++, second++;
            continue;
        }
        first += strspn(first, "0"), second += strspn(second, "0");
        size_t length = strspn(first, DIGITS), other_length = strspn(second, DIGITS);
        int order = length == other_length ? memcmp(first, second, length) : length < other_length ? -1 : 1;
        if (order)
            return order;
        first += length, second += length;
    }
    return strcmp(left, right);
}

// The pattern after its first element if that matches the character, else NULL.
static const char *match_character(const char *pattern, char character)
{
    bool is_negated = *pattern == '[' && pattern[1] == '!';
    const char *first = pattern + 1 + is_negated;
    const char *end = *pattern == '[' && *first ? strchr(first + 1, ']') : NULL;
    if (!end)
        return *pattern == '?' || *pattern == character ? pattern + 1 : NULL;
    bool is_among = false;
    for (const char *low = first, *high; low < end; low = high + 1) {
        high = low[1] == '-' && low + 2 < end ? low + 2 : low;
        is_among |= character >= *low && character <= *high;
    }
    return is_among != is_negated ? end + 1 : NULL;
}

bool matches_glob(const char *text, const char *pattern)
{
    // Only the last star ever needs to take more, which keeps this from growing exponentially.
    const char *after_star = NULL, *star_end = NULL;
    while (text && *text) {
        const char *next = *pattern && *pattern != '*' ? match_character(pattern, *text) : NULL;
        if (*pattern == '*')
            after_star = ++pattern, star_end = text;
        else if (next)
            pattern = next, text++;
        else if (after_star)
            pattern = after_star, text = ++star_end;
        else
            return false;
    }
    return text && !pattern[strspn(pattern, "*")];
}

const char *find_in_bytes(const char *bytes, size_t size, const char *part)
{
    size_t length = strlen(part);
    for (const char *at = bytes, *end = bytes + size; (at = memchr(at, *part, (size_t)(end - at))); at++)
        if ((size_t)(end - at) >= length && memcmp(at, part, length) == 0)
            return at;
    return NULL;
}

bool ends_with(const char *text, const char *suffix)
{
    return text && strlen(text) >= strlen(suffix) && equals(text + strlen(text) - strlen(suffix), suffix);
}

bool names_contain(Names names, const char *name)
{
    FOR_EACH (known, names)
        if (equals(*known, name))
            return true;
    return false;
}

Names split(Arena *arena, const char *text, const char *separators)
{
    Names pieces = {0};
    while (text && *(text += strspn(text, separators))) {
        size_t length = strcspn(text, separators);
        PUSH(arena, pieces, arena_strndup(arena, text, length));
        text += length;
    }
    return pieces;
}

char *join(Arena *arena, Names names, const char *separator)
{
    size_t size = 1;
    FOR_EACH (name, names)
        size += strlen(*name) + strlen(separator);
    char *joined = arena_zeroed(arena, size), *end = joined;
    FOR_EACH (name, names)
        end = append_text(name == names.items ? end : append_text(end, separator), *name);
    return joined;
}

int compare_names(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}
