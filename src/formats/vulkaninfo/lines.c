#include "formats/vulkaninfo/lines.h"

enum { UUID_LENGTH = 36, SEQUEL_REACH = 400 };

static bool is_space(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\r';
}

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

typedef struct {
    const char *start, *end;
} ByteRange;

// Text copied from a web page has no-break spaces.
static ByteRange trimmed(const char *start, const char *end)
{
    while (start < end && (is_space(*start) || (end - start > 1 && memcmp(start, "\xc2\xa0", 2) == 0)))
        start += is_space(*start) ? 1 : 2;
    while (start < end && (is_space(end[-1]) || (end - start > 1 && memcmp(end - 2, "\xc2\xa0", 2) == 0)))
        end -= is_space(end[-1]) ? 1 : 2;
    return (ByteRange){start, end};
}

static bool begins_with(const char *at, const char *end, const char *prefix)
{
    return (size_t)(end - at) >= strlen(prefix) && memcmp(at, prefix, strlen(prefix)) == 0;
}

static const char *line_end(const char *at, const char *end)
{
    const char *found = memchr(at, '\n', (size_t)(end - at));
    return found ? found : end;
}

// The first place where `mark` stands after a space or a line break, with `sequel` soon after.
static const char *find_mark(const char *bytes, size_t size, const char *mark, const char *sequel)
{
    const char *end = bytes + size;
    for (const char *at = bytes; (at = find_in_bytes(at, (size_t)(end - at), mark)); at++) {
        size_t reach = end - at < SEQUEL_REACH ? (size_t)(end - at) : SEQUEL_REACH;
        if ((at == bytes || is_space(at[-1]) || strchr("\n`", at[-1])) && find_in_bytes(at, reach, sequel))
            return at;
    }
    return NULL;
}

const char *find_vulkaninfo_text(const char *bytes, size_t size)
{
    static const char *const MARKS[][2] = {
        {"VULKANINFO", "====="},  {"Vulkan Instance Version:", "Instance Extensions"},
        {"VULKAN INFO", "====="}, {"GPU0:", "apiVersion"},
        {"GPU1:", "apiVersion"},  {"VkPhysicalDeviceProperties:", "apiVersion"},
    };
    for (size_t i = 0; i < COUNT_OF(MARKS); i++) {
        const char *found = find_mark(bytes, size, MARKS[i][0], MARKS[i][1]);
        if (found)
            return found;
    }
    return NULL;
}

const char *find_vulkaninfo_html(const char *bytes, size_t size)
{
    return find_in_bytes(bytes, size, "<title>vulkaninfo</title>");
}

static PrintedHeading heading_of(const PrintedLine *line)
{
    // A name that ends with a star may go on.
    static const struct {
        const char *name;
        PrintedHeading heading;
    } HEADINGS[] = {
        {"VkPhysicalDeviceMemoryProperties", HEADING_MEMORY},
        {"VkPhysicalDevice*", HEADING_DEVICE_STRUCT},
        {"VkQueueFamilyProperties*", HEADING_QUEUE_FAMILIES},
        {"vkGet*", HEADING_QUERY},
        {"Instance Extensions", HEADING_INSTANCE_EXTENSIONS},
        {"Instance Layers", HEADING_LAYERS},
        {"Layers", HEADING_LAYERS},
        {"Presentable Surfaces", HEADING_SURFACES},
        {"Device Groups", HEADING_GROUPS},
        {"Groups", HEADING_GROUPS},
        {"Device Extensions", HEADING_DEVICE_EXTENSIONS},
        {"Tooling Info", HEADING_TOOLS},
        {"Format Properties", HEADING_FORMATS},
        {"Video Profiles", HEADING_VIDEO},
        {"Display Properties", HEADING_UNREAD},
        {"Display Plane Properties", HEADING_UNREAD},
        {"Device Properties and Extensions", HEADING_UNREAD},
    };
    const char *name = line->name;
    if (line->value)
        return *name == 'V' && equals(name, "Vulkan Instance Version") ? HEADING_INSTANCE_VERSION
                                                                       : HEADING_NONE;
    if (starts_with(name, "GPU") && is_digit(name[3]) && !name[3 + strspn(name + 3, "0123456789")])
        return HEADING_GPU;
    // Most lines without a value are names in capitals.
    for (size_t i = 0; *name && name[1] >= 'a' && i < COUNT_OF(HEADINGS); i++) {
        const char *pattern = HEADINGS[i].name, *at = name;
        while (*pattern && *pattern == *at)
            pattern++, at++;
        if (*pattern == '*' || *pattern == *at)
            return HEADINGS[i].heading;
    }
    return HEADING_NONE;
}

static char *cut_out(char *start, char *end)
{
    ByteRange range = trimmed(start, end);
    start[range.end - start] = '\0';
    return start + (range.start - start);
}

// Takes ": count = 3" off the end of a line. Before 1.1.126 it has a tab for the colon.
static char *split_off_count(char *text, char *end, long *count)
{
    static const char MARK[] = "count = ";
    char *digits = end;
    while (digits > text && is_digit(digits[-1]))
        digits--;
    if (digits == end || (size_t)(digits - text) <= strlen(MARK))
        return end;
    char *mark = digits - strlen(MARK);
    if (!is_space(mark[-1]) || memcmp(mark, MARK, strlen(MARK)) != 0)
        return end;
    *count = strtol(digits, NULL, 10);
    return text + (trimmed(text, mark).end - text);
}

static PrintedLine split_line(char *text, char *end)
{
    PrintedLine line = {text, .count = NO_COUNT};
    *end = '\0';
    end = split_off_count(text, end, &line.count);
    // A layer's description may hold anything.
    char *separator = *text == 'V' && starts_with(text, "VK_LAYER_") ? end : text + strcspn(text, "=:");
    if (separator < end && (*separator == '=' || separator + 1 < end))
        line.value = cut_out(separator + 1, end);
    line.name = cut_out(text, separator < end ? separator : end);
    line.heading = heading_of(&line);
    return line;
}

// A number or a text at the very end of a file may have lost its last characters, unseen.
static bool may_be_kept(const PrintedLine *line)
{
    if (!line->value)
        return line->count == NO_COUNT && *line->name && !is_digit(line->name[strlen(line->name) - 1]);
    return equals(line->value, "true") || equals(line->value, "false") || equals(line->name, "placeholder") ||
           (ends_with(line->name, "UUID") && strlen(line->value) == UUID_LENGTH);
}

static ByteRange without_prefix(const PrintedLines *lines, const char *start, const char *end)
{
    for (size_t i = 0; i < lines->prefix_words; i++) {
        start = trimmed(start, end).start;
        while (start < end && !is_space(*start))
            start++;
        start += start < end;
    }
    return (ByteRange){start, end};
}

static bool is_underline(ByteRange text)
{
    return begins_with(text.start, text.end, "---") || begins_with(text.start, text.end, "===");
}

static bool take_text_line(PrintedLines *lines)
{
    // vulkaninfo ends with two empty lines, and has no more than one between the items of a list.
    size_t empty_count = 0;
    while (lines->at < lines->end) {
        const char *end = line_end(lines->at, lines->end);
        ByteRange whole = without_prefix(lines, lines->at, end), text = trimmed(whole.start, whole.end);
        lines->at = end + (end < lines->end);
        empty_count += text.start == text.end;
        bool is_break = begins_with(text.start, text.end, "```") ||
                        begins_with(text.start, text.end, "...") || begins_with(text.start, text.end, "[...");
        lines->follows_break |= is_break && empty_count < 2;
        if (text.start == text.end || is_break || is_underline(text))
            continue;
        size_t length = (size_t)(text.end - text.start);
        lines->line = split_line(memcpy(lines->copies, text.start, length), lines->copies + length);
        lines->copies += length + 1;
        lines->line.is_indented = text.start > whole.start;
        lines->line.may_be_cut = end == lines->end && end[-1] != '\r';
        if (!lines->line.may_be_cut || may_be_kept(&lines->line))
            return true;
        lines->is_cut_off |= lines->line.value && memchr(text.start, '=', length);
    }
    lines->follows_break |= empty_count < 2;
    return false;
}

// The page has an element <details><summary>…</summary> for each line of the text, and escapes nothing.
static bool take_html_line(PrintedLines *lines)
{
    char *copy = NULL;
    for (const char *at = lines->at, *tag, *end = lines->end; (tag = memchr(at, '<', (size_t)(end - at)));) {
        if (copy)
            copy = (char *)memcpy(copy, at, (size_t)(tag - at)) + (tag - at);
        at = tag + 1;
        if (!copy) {
            lines->open_elements += begins_with(at, end, "details") - begins_with(at, end, "/details");
            copy = begins_with(at, end, "summary>") ? lines->copies : NULL;
            at += copy ? strlen("summary>") : 0;
        } else if (begins_with(at, end, "span ") || begins_with(at, end, "/span")) {
            while (at < end && *at++ != '>')
                continue;
        } else if (begins_with(at, end, "/summary>")) {
            lines->line = split_line(lines->copies, copy);
            lines->line.is_indented = true;
            lines->copies = copy + 1;
            lines->at = at;
            return true;
        } else {
            *copy++ = '<';
        }
    }
    lines->at = lines->end;
    lines->is_cut_off |= lines->follows_break = lines->open_elements > 0;
    return false;
}

PrintedLine lines_take(PrintedLines *lines)
{
    PrintedLine taken = lines->line;
    if (taken.heading == HEADING_END)
        return taken;
    lines->follows_break = false;
    if (++lines->line_count > MAX_PRINTED_LINES ||
        !(lines->is_html ? take_html_line(lines) : take_text_line(lines)))
        lines->line = (PrintedLine){"", NULL, NO_COUNT, HEADING_END};
    return taken;
}

static PrintedLines begin_lines(Arena *arena, PrintedLines lines)
{
    lines.copies = arena_uninitialised(arena, (size_t)(lines.end - lines.at) + 1);
    lines_take(&lines);
    return lines;
}

PrintedLines lines_of_text(Arena *arena, const char *bytes, size_t size)
{
    const char *mark = find_vulkaninfo_text(bytes, size), *start = mark;
    size_t prefix_words = 0;
    for (; start > bytes && start[-1] != '\n' && start[-1] != '`'; start--)
        prefix_words += is_space(*start) && !is_space(start[-1]);
    return begin_lines(arena, (PrintedLines){.at = start, .end = bytes + size, .prefix_words = prefix_words});
}

PrintedLines lines_of_html(Arena *arena, const char *bytes, size_t size)
{
    return begin_lines(
        arena, (PrintedLines){.at = find_vulkaninfo_html(bytes, size), .end = bytes + size, .is_html = true});
}

bool list_is_whole(PrintedLines *lines, long stated_count, size_t found)
{
    bool is_whole = stated_count == NO_COUNT ? !lines->follows_break : found >= (size_t)stated_count;
    lines->is_cut_off |= !is_whole;
    return is_whole;
}
