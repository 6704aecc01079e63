#include "formats/vulkaninfo/paste.h"

// Mail wraps at 72 columns, before the word that does not fit.
enum { SEQUEL_REACH = 400, SHORTEST_WRAPPED_LINE = 45 };

// Text copied from a web page has these.
static const char NO_BREAK_SPACE[] = "\xc2\xa0";

ByteRange range_trimmed(ByteRange range)
{
    const char *start = range.start, *end = range.end;
    while (start < end && (is_blank(*start) || range_starts_with((ByteRange){start, end}, NO_BREAK_SPACE)))
        start += is_blank(*start) ? 1 : 2;
    while (start < end && (is_blank(end[-1]) || (end - start > 1 && memcmp(end - 2, NO_BREAK_SPACE, 2) == 0)))
        end -= is_blank(end[-1]) ? 1 : 2;
    return (ByteRange){start, end};
}

static bool range_has(ByteRange range, char byte)
{
    return memchr(range.start, byte, (size_t)(range.end - range.start));
}

char *range_copy_plainly(ByteRange range, char *copy)
{
    size_t length = (size_t)(range.end - range.start);
    if (!range_has(range, *NO_BREAK_SPACE))
        return (char *)memcpy(copy, range.start, length) + length;
    while (range.start < range.end) {
        bool is_space = range_starts_with(range, NO_BREAK_SPACE);
        *copy++ = *(is_space ? " " : range.start);
        range.start += is_space ? 2 : 1;
    }
    return copy;
}

// The first place where `mark` stands at the start of a word, with `sequel` soon after.
static const char *find_mark(const char *bytes, size_t size, const char *mark, const char *sequel)
{
    const char *end = bytes + size;
    for (const char *at = bytes; (at = find_in_bytes(at, (size_t)(end - at), mark)); at++) {
        size_t reach = end - at < SEQUEL_REACH ? (size_t)(end - at) : SEQUEL_REACH;
        if ((at == bytes || is_blank(at[-1]) || strchr("\n`>", at[-1])) && find_in_bytes(at, reach, sequel))
            return at;
    }
    return NULL;
}

const char *find_vulkaninfo_text(const char *bytes, size_t size)
{
    static const char *const MARKS[][2] = {
        {"VULKANINFO", "====="},  {"Vulkan Instance Version:", "Instance Extensions"},
        {"VULKAN INFO", "====="}, {"GPU0:", "apiVersion"},
        {"GPU1:", "apiVersion"},  {"GPU2:", "apiVersion"},
        {"GPU3:", "apiVersion"},  {"VkPhysicalDeviceProperties:", "apiVersion"},
    };
    for (size_t i = 0; i < COUNT_OF(MARKS); i++) {
        const char *found = find_mark(bytes, size, MARKS[i][0], MARKS[i][1]);
        if (found)
            return found;
    }
    return NULL;
}

static ByteRange take_without_prefix(Paste *paste)
{
    const char *start = paste->at, *found = memchr(start, '\n', (size_t)(paste->end - start));
    const char *end = found ? found : paste->end;
    paste->at = found ? found + 1 : end;
    for (size_t i = 0; i < paste->prefix_words; i++) {
        start = range_trimmed((ByteRange){start, end}).start;
        while (start < end && !is_blank(*start))
            start++;
        start += start < end;
    }
    while (start < end && *start == '>')
        start += 1 + range_starts_with((ByteRange){start, end}, "> >");
    return (ByteRange){start, end};
}

static bool is_ellipsis(ByteRange text)
{
    static const char *const WORDS[] = {"...", "\xe2\x80\xa6", "snip", "SNIP", "truncated", "omitted"};
    while (text.start < text.end && strchr("[<({*- ", *text.start))
        text.start++;
    for (size_t i = 0; i < COUNT_OF(WORDS); i++)
        if (text.start < text.end && *text.start == *WORDS[i] && range_starts_with(text, WORDS[i]))
            return true;
    return false;
}

static PastedLine find_line(Paste *paste)
{
    PastedLine line = {PASTED_END};
    while (paste->at < paste->end) {
        ByteRange whole = take_without_prefix(paste), text = range_trimmed(whole);
        bool is_underline =
            (range_starts_with(text, "---") || range_starts_with(text, "===")) && !is_ellipsis(text);
        line.empty_count += text.start == text.end;
        if (text.start == text.end || is_underline)
            continue;
        line.kind = range_starts_with(text, "```") ? PASTED_FENCE
                    : is_ellipsis(text)            ? PASTED_ELLIPSIS
                                                   : PASTED_TEXT;
        line.text = text;
        line.is_indented = text.start > whole.start;
        line.is_unfinished = whole.end == paste->end && whole.end[-1] != '\r';
        break;
    }
    return line;
}

Paste paste_begin(const char *bytes, size_t size)
{
    const char *start = find_vulkaninfo_text(bytes, size);
    size_t prefix_words = 0;
    bool follows_tag = start > bytes && start[-1] == '>'; // or a quotation mark, which any line may have
    for (; !follows_tag && start > bytes && start[-1] != '\n' && start[-1] != '`'; start--)
        prefix_words += is_blank(*start) && !is_blank(start[-1]);
    Paste paste = {start, bytes + size, prefix_words};
    paste.next = find_line(&paste);
    return paste;
}

PastedLine paste_take(Paste *paste)
{
    PastedLine line = paste->next;
    paste->next = find_line(paste);
    const PastedLine *next = &paste->next;
    line.is_last = next->kind == PASTED_END || next->kind == PASTED_FENCE;
    line.is_wrapped = line.text.end - line.text.start >= SHORTEST_WRAPPED_LINE && next->kind == PASTED_TEXT &&
                      !next->empty_count && !(next->is_unfinished && next->is_indented) &&
                      !range_has(next->text, '=') && !range_has(next->text, ':');
    // A closing fence may share the last line.
    while (line.kind == PASTED_TEXT && line.text.end - line.text.start > 1 && line.text.end[-1] == '`')
        line.text.end--;
    return line;
}
