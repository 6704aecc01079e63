#include "formats/boundaries.h"

#include <stdint.h>

#include "base/strings.h"

// A byte-order mark counts as space, since each of the joined files may have one.
static bool is_filler(char byte)
{
    return byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t' || byte == '\xef' || byte == '\xbb' ||
           byte == '\xbf';
}

static bool is_in_string(BoundarySearch *search, const char *bytes, size_t offset)
{
    for (; search->quotes_counted < offset; search->quotes_counted++) {
        char byte = bytes[search->quotes_counted];
        search->quotes_counted += search->is_in_string && byte == '\\';
        search->is_in_string = byte == '"' ? !search->is_in_string : search->is_in_string && byte != '\n';
    }
    return search->is_in_string;
}

// Within JSON, an object follows only one of "[,:" or a comment. Nothing is parsed here, so that a report
// that is cut off does not take those after it along.
static bool begins_json(BoundarySearch *search, const char *bytes, size_t brace)
{
    size_t end = brace;
    while (end && is_filler(bytes[end - 1]))
        end--;
    if (!end || bytes[end - 1] == ':' || bytes[end - 1] == ',' || bytes[end - 1] == '[')
        return false;
    if (bytes[brace - 1] == '\n')
        return bytes[end - 1] != '/';
    return bytes[end - 1] == '}' && !is_in_string(search, bytes, brace);
}

static size_t find_second_json(BoundarySearch *search, const char *bytes, size_t size)
{
    for (const char *at = bytes + search->searched; (at = memchr(at, '{', size - (size_t)(at - bytes))); at++)
        if (begins_json(search, bytes, (size_t)(at - bytes)))
            return (size_t)(at - bytes);
    search->searched = size;
    return 0;
}

// The start of the line before `mark`, if that line has only `lead`s. Else SIZE_MAX.
static size_t start_of_lead(const char *bytes, size_t mark, char lead)
{
    size_t end = mark;
    while (end && is_filler(bytes[end - 1]))
        end--;
    size_t start = end;
    while (start && bytes[start - 1] == lead)
        start--;
    return start < end && (!start || is_filler(bytes[start - 1])) ? start : SIZE_MAX;
}

static size_t find_second_mark(MarkSearch *search, const char *bytes, size_t size, char lead,
                               const char *mark)
{
    for (const char *at; (at = find_in_bytes(bytes + search->searched, size - search->searched, mark));) {
        size_t start = start_of_lead(bytes, (size_t)(at - bytes), lead);
        search->searched = (size_t)(at - bytes) + strlen(mark);
        if (start != SIZE_MAX && search->count++)
            return start;
    }
    if (search->searched + strlen(mark) < size)
        search->searched = size - strlen(mark);
    return 0;
}

// Text has vulkaninfo's banners, or capsdump's reports after a login's greeting.
static size_t find_second_in_text(BoundarySearch *search, const char *bytes, size_t size)
{
    size_t banner = find_second_mark(&search->banners, bytes, size, '=', "VULKANINFO");
    size_t report = find_second_mark(&search->versions, bytes, size, '{', "\"schemaVersion\"");
    return banner && (!report || banner < report) ? banner : report;
}

size_t find_boundary(BoundarySearch *search, const char *bytes, size_t size)
{
    while (!search->first && search->searched < size && is_filler(bytes[search->searched]))
        search->searched++;
    if (!search->first && search->searched < size)
        search->first = OR_ELSE(bytes[search->searched], '?');
    return search->first == '{' ? find_second_json(search, bytes, size)
                                : find_second_in_text(search, bytes, size);
}
