#include "formats/boundaries.h"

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

static size_t find_second_banner(BoundarySearch *search, const char *bytes, size_t size)
{
    static const char BANNER[] = "VULKANINFO";
    for (const char *at; (at = find_in_bytes(bytes + search->searched, size - search->searched, BANNER));) {
        size_t rule = (size_t)(at - bytes);
        search->searched = rule + strlen(BANNER);
        while (rule && is_filler(bytes[rule - 1]))
            rule--;
        if (!rule || bytes[rule - 1] != '=' || at[-1] != '\n')
            continue;
        while (rule && bytes[rule - 1] == '=')
            rule--;
        if (search->has_banner)
            return rule;
        search->has_banner = true;
    }
    if (search->searched + strlen(BANNER) < size)
        search->searched = size - strlen(BANNER);
    return 0;
}

size_t find_boundary(BoundarySearch *search, const char *bytes, size_t size)
{
    while (!search->first && search->searched < size && is_filler(bytes[search->searched]))
        search->searched++;
    if (!search->first && search->searched < size)
        search->first = OR_ELSE(bytes[search->searched], '?');
    return search->first == '{' ? find_second_json(search, bytes, size)
                                : find_second_banner(search, bytes, size);
}
