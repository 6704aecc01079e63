#include "model/values.h"

#include <inttypes.h>

Draft *draft_enum(DraftStore *drafts, const EnumInfo *enumeration, int64_t value)
{
    const Enumerant *known = enum_value(enumeration, value);
    return known ? yyjson_mut_str(drafts, known->name) : yyjson_mut_int(drafts, value);
}

Draft *draft_flags(DraftStore *drafts, const EnumInfo *enumeration, uint64_t bits)
{
    Draft *names = yyjson_mut_arr(drafts);
    uint64_t unknown = 0;
    for (; bits; bits &= bits - 1) {
        uint64_t lowest = bits & -bits;
        const Enumerant *known = enum_value(enumeration, (int64_t)lowest);
        if (known)
            yyjson_mut_arr_add_str(drafts, names, known->name);
        else
            unknown |= lowest;
    }
    if (unknown) {
        char text[sizeof "0x0123456789abcdef"];
        snprintf(text, sizeof text, "0x%" PRIx64, unknown);
        yyjson_mut_arr_add_strcpy(drafts, names, text);
    }
    return names;
}

Draft *draft_bytes(DraftStore *drafts, const uint8_t *bytes, size_t count)
{
    char *text = arena_zeroed(drafts->alc.ctx, count * 3 + 1), *end = text;
    for (size_t i = 0; i < count; i++) {
        bool starts_group = count == VK_UUID_SIZE && (i == 4 || i == 6 || i == 8 || i == 10);
        end += snprintf(end, sizeof "-00", starts_group ? "-%02x" : "%02x", bytes[i]);
    }
    return yyjson_mut_str(drafts, text);
}
