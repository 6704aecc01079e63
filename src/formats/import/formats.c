#include "formats/import/formats.h"

// An extension's enumerants differ only in their last three digits.
enum { VALUES_PER_EXTENSION = 1000 };

Formats formats_begin(Import *import)
{
    const EnumInfo *enumeration = registry_enum("VkFormat");
    Formats formats = {enumeration, ARENA_ARRAY(import->arena, Chain, enumeration->count)};
    Chain empty = chain_begin(registry_struct("VkFormatProperties2"));
    for (size_t i = 0; i < enumeration->count; i++)
        formats.chains[i] = empty;
    return formats;
}

Chain *formats_chain(Formats formats, const Enumerant *format)
{
    return &formats.chains[format - formats.enumeration->values];
}

static bool lists_any(Formats formats, int64_t lowest, int64_t highest)
{
    for (size_t i = 0; i < formats.enumeration->count; i++) {
        int64_t value = formats.enumeration->values[i].value;
        if (formats.chains[i].structs.count && value >= lowest && value <= highest)
            return true;
    }
    return false;
}

static Draft *unsupported_format(Import *import, const StructInfo *properties)
{
    Draft *structs = yyjson_mut_obj(import->drafts);
    Draft *members = yyjson_mut_obj_add_obj(import->drafts, structs, properties->name);
    for (size_t i = 0; i < properties->member_count; i++)
        yyjson_mut_obj_add_arr(import->drafts, members, properties->members[i].name);
    return structs;
}

void formats_finish(Import *import, Formats formats, WasAsked *was_asked)
{
    if (!lists_any(formats, 0, INT64_MAX))
        return;
    Draft *all = draft_set(import->drafts, import->device, "formats", yyjson_mut_obj(import->drafts));
    int64_t block = -1;
    bool lists_sibling = false;
    for (size_t i = 0; i < formats.enumeration->count; i++) {
        const Enumerant *format = &formats.enumeration->values[i];
        Chain *chain = &formats.chains[i];
        if (format->value == VK_FORMAT_UNDEFINED)
            continue;
        if (block != format->value - format->value % VALUES_PER_EXTENSION) {
            block = format->value - format->value % VALUES_PER_EXTENSION;
            lists_sibling = lists_any(formats, block, block + VALUES_PER_EXTENSION - 1);
        }
        if (chain->structs.count)
            yyjson_mut_obj_add_val(import->drafts, all, format->name, chain_finish(import, chain));
        else if (was_asked && was_asked(format->value, lists_sibling) &&
                 is_provided(&import->sources, format->providers))
            yyjson_mut_obj_add_val(import->drafts, all, format->name,
                                   unsupported_format(import, chain->base));
    }
}
