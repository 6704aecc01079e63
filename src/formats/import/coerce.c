#include "formats/import/coerce.h"

#include <ctype.h>
#include <errno.h>

#include "base/strings.h"
#include "model/values.h"

typedef struct {
    uint64_t magnitude;
    bool is_negative;
} Integer;

static bool integer_from_real(double real, Integer *integer)
{
    const double above_uint64 = 0x1p64; // what UINT64_MAX becomes on its way through a double
    double size = real < 0 ? -real : real;
    if (!(size <= above_uint64))
        return false;
    *integer = (Integer){size == above_uint64 ? UINT64_MAX : (uint64_t)size, real < 0};
    return (double)integer->magnitude == size;
}

static bool integer_from_text(const char *text, Integer *integer)
{
    const char *digits = text + (*text == '-');
    if (!isdigit((unsigned char)*digits))
        return false;
    char *end;
    errno = 0;
    *integer = (Integer){strtoull(digits, &end, starts_with(digits, "0x") ? 16 : 10), *text == '-'};
    if (!*end && !errno)
        return true;
    double real = strtod(text, &end);
    return !*end && integer_from_real(real, integer);
}

static bool read_integer(Json *value, Integer *integer)
{
    if (yyjson_is_int(value)) {
        bool is_negative = yyjson_is_sint(value) && yyjson_get_sint(value) < 0;
        *integer = (Integer){is_negative ? -yyjson_get_uint(value) : yyjson_get_uint(value), is_negative};
        return true;
    }
    if (yyjson_is_real(value))
        return integer_from_real(yyjson_get_real(value), integer);
    return yyjson_is_str(value) && integer_from_text(yyjson_get_str(value), integer);
}

static uint64_t all_bits(size_t size)
{
    return size < sizeof(uint64_t) ? (UINT64_C(1) << size * 8) - 1 : UINT64_MAX;
}

bool coerce_unsigned(Json *value, size_t size, uint64_t *number)
{
    Integer integer;
    uint64_t most = all_bits(size);
    if (!read_integer(value, &integer) || integer.magnitude > (integer.is_negative ? most / 2 + 1 : most))
        return false;
    *number = (integer.is_negative ? -integer.magnitude : integer.magnitude) & most;
    return true;
}

static bool coerce_signed(Json *value, size_t size, int64_t *number)
{
    uint64_t bits, most = all_bits(size);
    if (!coerce_unsigned(value, size, &bits))
        return false;
    *number = (int64_t)(bits > most / 2 ? bits | ~most : bits);
    return true;
}

static Draft *coerce_bool(DraftStore *drafts, Json *value)
{
    uint64_t number;
    if (yyjson_is_true(value) || yyjson_equals_str(value, "true"))
        return yyjson_mut_true(drafts);
    if (yyjson_is_false(value) || yyjson_equals_str(value, "false"))
        return yyjson_mut_false(drafts);
    return coerce_unsigned(value, 1, &number) && number <= 1 ? yyjson_mut_bool(drafts, number) : NULL;
}

static Draft *coerce_float(DraftStore *drafts, Json *value)
{
    if (yyjson_is_num(value))
        return draft_float(drafts, (float)yyjson_get_num(value));
    const char *text = yyjson_get_str(value);
    char *end = NULL;
    float number = text && *text ? strtof(text, &end) : 0;
    return end && !*end ? draft_float(drafts, number) : NULL;
}

// gpuinfo.org adds _KHR to names that never had it, and early CapsViewer leaves off the type's prefix.
static const Enumerant *loosely_named(Import *import, const EnumInfo *enumeration, const char *name)
{
    if (ends_with(name, "_KHR"))
        return enum_value_named(enumeration,
                                arena_strndup(import->arena, name, strlen(name) - strlen("_KHR")));
    const char *ending = arena_printf(import->arena, "_%s", name);
    const Enumerant *shortest = NULL;
    for (size_t i = 0; enumeration && i < enumeration->count; i++) {
        const Enumerant *candidate = &enumeration->values[i];
        if (ends_with(candidate->name, ending) &&
            (!shortest || strlen(candidate->name) < strlen(shortest->name)))
            shortest = candidate;
    }
    return shortest;
}

// vulkaninfo writes a value that its header lacks as VK_UNKNOWN_VkImageLayout_value1000232000.
static bool unnamed_value(const char *name, int64_t *number)
{
    const char *mark = strstr(name, "UNKNOWN_") ? strstr(name, "_value") : NULL;
    Integer integer;
    if (!mark || !integer_from_text(mark + strlen("_value"), &integer) || integer.magnitude > INT32_MAX)
        return false;
    *number = integer.is_negative ? -(int64_t)integer.magnitude : (int64_t)integer.magnitude;
    return true;
}

static Draft *coerce_enum(Import *import, const MemberInfo *member, Json *value)
{
    if (yyjson_arr_size(value) == 1) // a single bit, written as flags
        value = yyjson_arr_get_first(value);
    const char *name = yyjson_get_str(value);
    int64_t number;
    if (coerce_signed(value, member->size, &number) || (name && unnamed_value(name, &number)))
        return draft_enum(import->drafts, member->enumeration, number);
    const Enumerant *known = enum_value_named(member->enumeration, name);
    if (!known && name)
        known = loosely_named(import, member->enumeration, name);
    return known ? yyjson_mut_str(import->drafts, known->name) : NULL;
}

static Draft *coerce_flags(Import *import, const MemberInfo *member, Json *value)
{
    uint64_t bits = 0, more;
    if (!yyjson_is_arr(value) && !coerce_unsigned(value, member->size, &bits))
        return NULL;
    JSON_EACH (item, value) {
        const char *name = yyjson_get_str(item);
        if (enum_value_named(member->enumeration, name)) {
            // vulkaninfo lists a mask such as VK_SHADER_STAGE_ALL when any one of its bits is set.
            more = bits_of(item);
            bits |= more & (more - 1) ? 0 : more;
        } else if (coerce_unsigned(item, member->size, &more)) {
            bits |= more;
        } else if (starts_with(name, "VK_")) {
            import_remember(import, &import->unknown, name);
        } else {
            return NULL;
        }
    }
    return draft_flags(import->drafts, member->enumeration, bits);
}

// A LUID may come padded to the size of a UUID.
static Draft *coerce_bytes(Import *import, const MemberInfo *member, Json *value)
{
    if (yyjson_arr_size(value) < member->size)
        return NULL;
    uint8_t *bytes = arena_uninitialised(import->arena, member->size);
    for (size_t i = 0; i < member->size; i++) {
        uint64_t byte;
        if (!coerce_unsigned(yyjson_arr_get(value, i), 1, &byte))
            return NULL;
        bytes[i] = (uint8_t)byte;
    }
    return draft_bytes(import->drafts, bytes, member->size);
}

// Text ends at its first NUL, as it did in the driver.
static Draft *coerce_text(Import *import, Json *value)
{
    return yyjson_mut_str(import->drafts,
                          yyjson_is_num(value) ? json_compact(import->arena, value) : yyjson_get_str(value));
}

Draft *coerce_scalar(Import *import, const MemberInfo *member, Json *value)
{
    DraftStore *drafts = import->drafts;
    uint64_t number;
    int64_t signed_number;
    switch (member->kind) {
    case MEMBER_BOOL:
        return coerce_bool(drafts, value);
    case MEMBER_UNSIGNED: {
        // The file's size_t may be wider than this machine's.
        size_t size = equals(member->type_name, "size_t") ? sizeof(uint64_t) : member->size;
        return coerce_unsigned(value, size, &number) ? yyjson_mut_uint(drafts, number) : NULL;
    }
    case MEMBER_SIGNED:
        if (!coerce_signed(value, member->size, &signed_number))
            return NULL;
        return signed_number < 0 ? yyjson_mut_sint(drafts, signed_number)
                                 : yyjson_mut_uint(drafts, (uint64_t)signed_number);
    case MEMBER_FLOAT:
        return coerce_float(drafts, value);
    case MEMBER_ENUM:
        return coerce_enum(import, member, value);
    case MEMBER_FLAGS:
        return coerce_flags(import, member, value);
    case MEMBER_CHARS:
    case MEMBER_STRING:
        return coerce_text(import, value);
    case MEMBER_BYTES:
        return coerce_bytes(import, member, value);
    default:
        return NULL;
    }
}
