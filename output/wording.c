#include "wording.h"

#include <ctype.h>

#include "base/strings.h"
#include "printer.h"
#include "registry.h"

const char *plain_words(Arena *arena, Json *value, const char *prefix)
{
    static const char *const ENDINGS[] = {"_KHR", "_EXT", "_NV", "_ARM", "_AMD", "_BIT"};
    if (yyjson_arr_size(value)) {
        Names each = {0};
        JSON_EACH (item, value)
            PUSH(arena, each, plain_words(arena, item, prefix));
        return join(arena, each, ", ");
    }
    if (!starts_with(yyjson_get_str(value), prefix))
        return value_text(arena, value);
    char *words = arena_strdup(arena, yyjson_get_str(value) + strlen(prefix));
    for (size_t index = 0; index < COUNT_OF(ENDINGS); index++)
        if (ends_with(words, ENDINGS[index]))
            words[strlen(words) - strlen(ENDINGS[index])] = '\0';
    for (char *at = words; *at; at++)
        *at = (char)(*at == '_' ? ' ' : tolower((unsigned char)*at));
    return words;
}

static bool counts_bytes(const MemberInfo *member)
{
    // The registry has no units, and declares these sizes as plain uint32_t.
    static const char *const ENDINGS[] = {"BufferRange",   "MemorySize",       "PayloadSize",
                                          "ConstantsSize", "UniformBlockSize", "UniformTotalSize"};
    if (member->kind != MEMBER_UNSIGNED)
        return false;
    if (equals(member->type_name, "VkDeviceSize") || equals(member->type_name, "size_t"))
        return true;
    for (size_t index = 0; index < COUNT_OF(ENDINGS); index++)
        if (ends_with(member->name, ENDINGS[index]))
            return true;
    return false;
}

Names byte_members(Arena *arena)
{
    Names names = {0};
    PUSH(arena, names, "vramBytes");
    PUSH(arena, names, "memoryBytes");
    PUSH(arena, names, "freeBytes");
    for (const StructInfo *info = registry_structs; info < registry_structs + registry_struct_count; info++)
        for (size_t index = 0; index < info->member_count; index++)
            if (counts_bytes(&info->members[index]))
                PUSH(arena, names, info->members[index].name);
    return names;
}
