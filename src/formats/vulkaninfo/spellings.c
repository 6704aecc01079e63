#include "formats/vulkaninfo/spellings.h"

#include "formats/import/profiles.h"

enum { MAX_NAME_SIZE = 160 };

const Enumerant *printed_enumerant(const EnumInfo *type, const char *name)
{
    char full[MAX_NAME_SIZE] = "VK_";
    size_t length = strlen(name);
    if (length + sizeof "VK_" > sizeof full)
        return NULL;
    memcpy(full + strlen("VK_"), name, length + 1);
    const Enumerant *found = enum_value_named(type, full);
    return found ? found : enum_value_named(type, name);
}

// The flags of a queue have been QUEUE_GRAPHICS and GRAPHICS too, and QUEUE_VIDEO_DECODE_KHR.
static const Enumerant *printed_bit(Arena *arena, const EnumInfo *type, const char *name)
{
    const Enumerant *found = printed_enumerant(type, name);
    if (found || !type || !equals(type->name, "VkQueueFlagBits"))
        return found;
    size_t length = strlen(name) - (ends_with(name, "_KHR") ? strlen("_KHR") : 0);
    const char *part = arena_printf(arena, "_%.*s_B", (int)length, name);
    for (size_t i = 0; i < type->count; i++)
        if (strstr(type->values[i].name, part))
            return &type->values[i];
    return NULL;
}

// A number may have another spelling after it in brackets: "1.3.236 (4206828)", "4198526 (1.1.126)".
static Draft *printed_integer(Printout *printout, const MemberInfo *member, char *text)
{
    DraftStore *drafts = printout->drafts;
    char *end = text + strcspn(text, " .:");
    uint32_t packed;
    if (*end == '.' && strchr(end, '(')) {
        text = strchr(end, '(') + 1;
        end = text + strcspn(text, ")");
    } else if (*end == '.') {
        bool is_version =
            ends_with(member->name, "Version") && pack_dotted_version(printout->import->arena, text, &packed);
        return is_version ? yyjson_mut_uint(drafts, packed) : yyjson_mut_str(drafts, text);
    }
    *end = '\0';
    return yyjson_mut_str(drafts, text);
}

// 1.1.126 leaves out each byte's leading zero, so its shorter ones cannot be read.
static Draft *printed_bytes(DraftStore *drafts, const MemberInfo *member, const char *text)
{
    Draft *bytes = yyjson_mut_arr(drafts);
    for (const char *at = text;
         strspn(at, "0123456789abcdef") >= 2 && yyjson_mut_arr_size(bytes) < member->size;) {
        yyjson_mut_arr_add_uint(drafts, bytes, strtoul((char[]){at[0], at[1], '\0'}, NULL, 16));
        at += at[2] == '-' ? 3 : 2;
    }
    return bytes;
}

void record_printed_bits(Printout *printout, const EnumInfo *type, uint64_t bits)
{
    FOR_EACH (known, printout->bits)
        if (known->type == type) {
            known->bits |= bits;
            return;
        }
    if (type)
        PUSH(printout->import->arena, printout->bits, {type, bits});
}

uint64_t bits_of_printed_name(Printout *printout, const EnumInfo *type, const Enumerant *known,
                              const char *name)
{
    if (!known && !equals(name, "None"))
        import_remember(printout->import, &printout->import->unknown, name);
    // A mask such as SHADER_STAGE_ALL is listed when any one of its bits is set.
    uint64_t bits = known ? (uint64_t)known->value : 0;
    bits = bits & (bits - 1) ? 0 : bits;
    record_printed_bits(printout, type, bits);
    return bits;
}

// "QUEUE_GRAPHICS_BIT | QUEUE_COMPUTE_BIT". A name that makes no sense may be one that a terminal clipped.
static Draft *printed_flags(Printout *printout, const MemberInfo *member, const char *text)
{
    if (ends_with(text, "|"))
        return yyjson_mut_null(printout->drafts);
    uint64_t bits = 0;
    Names names = split(printout->import->arena, text, "| ");
    FOR_EACH (name, names) {
        const Enumerant *known = printed_bit(printout->import->arena, member->enumeration, *name);
        if (!known && !(starts_with(*name, "QUEUE_") && strstr(*name, "_BIT_") && !ends_with(*name, "_")))
            return yyjson_mut_str(printout->drafts, text);
        bits |= bits_of_printed_name(printout, member->enumeration, known, *name);
    }
    return yyjson_mut_uint(printout->drafts, bits);
}

// "(1, 1, 1)" or "1.4.1.3".
static Draft *printed_tuple(Printout *printout, const char *text)
{
    Names parts = split(printout->import->arena, text, "(), .");
    return yyjson_mut_arr_with_str(printout->drafts, parts.items, parts.count);
}

Draft *printed_scalar(Printout *printout, const MemberInfo *member, char *text)
{
    DraftStore *drafts = printout->drafts;
    const Enumerant *known =
        member->kind == MEMBER_ENUM ? printed_enumerant(member->enumeration, text) : NULL;
    if (known)
        return yyjson_mut_sint(drafts, known->value);
    switch (member->kind) {
    case MEMBER_FLAGS:
        return *text >= '0' && *text <= '9' ? printed_integer(printout, member, text)
                                            : printed_flags(printout, member, text);
    case MEMBER_UNSIGNED:
        return printed_integer(printout, member, text);
    case MEMBER_BYTES:
        return printed_bytes(drafts, member, text);
    case MEMBER_STRUCT:
        return printed_tuple(printout, text);
    case MEMBER_CHARS:
    case MEMBER_STRING:
        return draft_text(drafts, text);
    default:
        return yyjson_mut_str(drafts, text);
    }
}
