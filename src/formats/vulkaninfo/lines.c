#include "formats/vulkaninfo/lines.h"

enum { UUID_LENGTH = 36 };

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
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
    ByteRange range = range_trimmed((ByteRange){start, end});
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
    if (!is_blank(mark[-1]) || memcmp(mark, MARK, strlen(MARK)) != 0)
        return end;
    *count = strtol(digits, NULL, 10);
    return text + (range_trimmed((ByteRange){text, mark}).end - text);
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

// Whether it shows that it has lost none of its last characters.
static bool is_complete(const PrintedLine *line)
{
    if (!line->value)
        return line->count == NO_COUNT && *line->name && !is_digit(line->name[strlen(line->name) - 1]);
    if (is_digit(*line->value) && ends_with(line->value, ")")) // "1.4.334 (4211022)"
        return true;
    return equals(line->value, "true") || equals(line->value, "false") || equals(line->name, "placeholder") ||
           (ends_with(line->name, "UUID") && strlen(line->value) == UUID_LENGTH);
}

// A paste may be cut in the middle of a line, and then get a line break from an editor. A text is trusted
// there all the same, since summaries end with a name or a dotted version.
static bool may_have_lost_its_end(const PrintedLine *line, PastedLine pasted)
{
    const char *value = OR_ELSE(line->value, line->name);
    bool is_last_number = pasted.is_last && (is_digit(*value) || *value == '-' || !*value) &&
                          !equals(line->name, "conformanceVersion") && !equals(line->name, "driverInfo");
    return (pasted.is_unfinished || is_last_number || (pasted.is_wrapped && line->value)) &&
           !is_complete(line);
}

// Such as "WARNING: …" or "MESA-INTEL: …", from the loader or a driver.
static bool is_driver_message(const PrintedLine *line)
{
    return line->value && *line->name >= 'A' && *line->name <= 'Z' &&
           !line->name[strspn(line->name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ-")];
}

static bool take_text_line(PrintedLines *lines)
{
    // After a gap, nothing tells which section a line is of, until the next heading.
    for (bool is_after_gap = false;;) {
        PastedLine pasted = paste_take(&lines->paste);
        if (pasted.kind != PASTED_TEXT) {
            // vulkaninfo ends with two empty lines, and has no more than one between the items of a list.
            lines->follows_break |= !is_after_gap && pasted.empty_count < 2;
            lines->is_cut_off |= pasted.kind == PASTED_ELLIPSIS && lines->follows_break;
            if (pasted.kind == PASTED_END)
                return false;
            lines->has_gap = is_after_gap = true;
            continue;
        }
        char *end = range_copy_plainly(pasted.text, lines->copies);
        PrintedLine *line = &lines->line;
        *line = split_line(lines->copies, end);
        line->is_indented = pasted.is_indented;
        line->may_be_cut = pasted.is_unfinished;
        if (is_driver_message(line) || (is_after_gap && line->heading == HEADING_NONE))
            continue;
        lines->follows_break |= is_after_gap;
        if (!may_have_lost_its_end(line, pasted)) {
            lines->copies = end + 1;
            return true;
        }
        lines->is_cut_off |=
            line->value && memchr(pasted.text.start, '=', (size_t)(pasted.text.end - pasted.text.start));
    }
}

// The page has an element <details><summary>…</summary> for each line of the text, and escapes nothing.
static bool take_html_line(PrintedLines *lines)
{
    char *copy = NULL;
    for (const char *at = lines->html.start, *tag, *end = lines->html.end;
         (tag = memchr(at, '<', (size_t)(end - at)));) {
        if (copy)
            copy = (char *)memcpy(copy, at, (size_t)(tag - at)) + (tag - at);
        at = tag + 1;
        if (!copy) {
            lines->open_elements += range_starts_with((ByteRange){at, end}, "details") -
                                    range_starts_with((ByteRange){at, end}, "/details");
            copy = range_starts_with((ByteRange){at, end}, "summary>") ? lines->copies : NULL;
            at += copy ? strlen("summary>") : 0;
        } else if (range_starts_with((ByteRange){at, end}, "span ") ||
                   range_starts_with((ByteRange){at, end}, "/span")) {
            while (at < end && *at++ != '>')
                continue;
        } else if (range_starts_with((ByteRange){at, end}, "/summary>")) {
            lines->line = split_line(lines->copies, copy);
            lines->line.is_indented = true;
            lines->copies = copy + 1;
            lines->html.start = at;
            return true;
        } else {
            *copy++ = '<';
        }
    }
    lines->html.start = lines->html.end;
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
        !(lines->html.start ? take_html_line(lines) : take_text_line(lines)))
        lines->line = (PrintedLine){"", NULL, NO_COUNT, HEADING_END};
    return taken;
}

static PrintedLines begin_lines(Arena *arena, size_t size, PrintedLines lines)
{
    lines.copies = arena_uninitialised(arena, size + 1);
    lines_take(&lines);
    return lines;
}

PrintedLines lines_of_text(Arena *arena, const char *bytes, size_t size)
{
    return begin_lines(arena, size, (PrintedLines){.paste = paste_begin(bytes, size)});
}

PrintedLines lines_of_html(Arena *arena, const char *bytes, size_t size)
{
    return begin_lines(arena, size,
                       (PrintedLines){.html = {find_vulkaninfo_html(bytes, size), bytes + size}});
}

bool lines_at_own_line(const PrintedLines *lines)
{
    static const char *const STARTS[] = {
        "Vk",           "FORMAT_",         "PRESENT_MODE_", "Common Format Group", "Unsupported ",
        "usable for",   "present support", "GPU id",        "Present Modes",       "Video ",
        "linearTiling", "optimalTiling",   "bufferFeatures"};
    const PrintedLine *line = &lines->line;
    if (line->may_be_cut || line->heading == HEADING_END)
        return false;
    if (lines->html.start || !lines_in_section(lines))
        return true;
    for (size_t i = 0; i < COUNT_OF(STARTS); i++)
        if (starts_with(line->name, STARTS[i]))
            return true;
    return (*line->name >= 'a' && *line->name <= 'z' && !strpbrk(line->name, " @")) ||
           line->count != NO_COUNT || strstr(line->name, " Format #");
}

bool list_is_whole(PrintedLines *lines, long stated_count, size_t found)
{
    bool is_whole = stated_count == NO_COUNT ? !lines->follows_break : found >= (size_t)stated_count;
    lines->is_cut_off |= !is_whole;
    return is_whole;
}
