#include "model/values.h"

#include <ctype.h>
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
    static const char DIGITS[] = "0123456789abcdef";
    char *text = arena_zeroed(drafts->alc.ctx, count * 3 + 1), *end = text;
    for (size_t i = 0; i < count; i++) {
        if (count == VK_UUID_SIZE && (i == 4 || i == 6 || i == 8 || i == 10))
            *end++ = '-';
        *end++ = DIGITS[bytes[i] / 16];
        *end++ = DIGITS[bytes[i] % 16];
    }
    return yyjson_mut_str(drafts, text);
}

bool take_hex_byte(const char **hex, uint8_t *byte)
{
    const char *digits = *hex + (**hex == '-');
    if (!isxdigit((unsigned char)digits[0]) || !isxdigit((unsigned char)digits[1]))
        return false;
    *byte = (uint8_t)strtoul((char[]){digits[0], digits[1], 0}, NULL, 16);
    *hex = digits + 2;
    return true;
}

static uint64_t bits_of_scalar(const char *name, uint64_t number)
{
    const Enumerant *known = registry_enumerant(name);
    return known ? (uint64_t)known->value : name ? strtoull(name, NULL, 0) : number;
}

uint64_t bits_of(Json *value)
{
    uint64_t bits = bits_of_scalar(yyjson_get_str(value), yyjson_get_uint(value) | yyjson_get_bool(value));
    JSON_EACH (item, value)
        bits |= bits_of(item);
    return bits;
}

uint64_t draft_bits(Draft *value)
{
    uint64_t bits =
        bits_of_scalar(yyjson_mut_get_str(value), yyjson_mut_get_uint(value) | yyjson_mut_get_bool(value));
    DRAFT_EACH (item, value)
        bits |= draft_bits(item);
    return bits;
}
