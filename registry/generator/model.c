#include "model.h"

enum { LONGEST_ALIAS_CHAIN = 8 };

static Entity *resolve(xmlHashTable *table, const xmlNode *where, const char *name)
{
    for (int step = 0; step < LONGEST_ALIAS_CHAIN; step++) {
        Entity *entity = xmlHashLookup(table, (const xmlChar *)name);
        if (!entity) {
            const char *owner = where && where->parent ? xml_attribute(where->parent, "name") : NULL;
            die(where, "%s: %s is not defined", owner ? owner : "registry", name);
        }
        if (!entity->alias_of)
            return entity;
        name = entity->alias_of;
    }
    die(where, "the aliases of %s form a loop", name);
}

Type *model_type(const Model *model, const xmlNode *where, const char *name)
{
    return (Type *)resolve(model->types, where, name);
}

Enumerant *model_enumerant(const Model *model, const xmlNode *where, const char *name)
{
    return (Enumerant *)resolve(model->enumerants, where, name);
}

Command *model_command(const Model *model, const xmlNode *where, const char *name)
{
    return (Command *)resolve(model->commands, where, name);
}

bool model_define(xmlHashTable *table, Entity *entity)
{
    return xmlHashAddEntry(table, (const xmlChar *)entity->name, entity) == 0;
}

const Source *model_source(const Model *model, const char *name)
{
    FOR_EACH (source, model->sources)
        if (equals(source->name, name))
            return source;
    return NULL;
}

const char *public_source_name(const char *name)
{
    const char *version = strstr(name, "_VERSION_");
    return version && starts_with(name, "VK_") ? arena_printf(&memory, "VK%s", version) : name;
}

bool is_live(const Enumerant *enumerant)
{
    return enumerant->is_built_in || enumerant->entity.providers.count;
}

const char *foreign_stand_in(const Type *type)
{
    static const Constant STAND_INS[] = {
        {"DWORD", "uint32_t"},
        {"HANDLE", "void *"},
        {"HINSTANCE", "void *"},
        {"HMONITOR", "void *"},
        {"HWND", "void *"},
        {"LPCWSTR", "const uint16_t *"},
        {"RROutput", "unsigned long"},
        {"VisualID", "unsigned long"},
        {"Window", "unsigned long"},
        {"xcb_visualid_t", "uint32_t"},
        {"xcb_window_t", "uint32_t"},
    };
    for (size_t i = 0; i < COUNT_OF(STAND_INS); i++)
        if (equals(STAND_INS[i].name, type->entity.name))
            return STAND_INS[i].value;
    return NULL;
}

bool is_c_type(const Type *type)
{
    const char *header = xml_attribute(type->entity.node, "requires");
    return type->category == TYPE_FOREIGN && (!header || equals(header, "vk_platform"));
}

Type *bits_of(const Model *model, const Type *type)
{
    const xmlNode *node = type->entity.node;
    const char *name = xml_attribute(node, xml_attribute(node, "bitvalues") ? "bitvalues" : "requires");
    return type->category == TYPE_BITMASK && name ? model_type(model, node, name) : NULL;
}

const char *structure_type_of(const Type *type)
{
    const Declaration *first = type->members.items;
    return first && equals(first->name, "sType") ? xml_attribute(first->node, "values") : NULL;
}

bool is_chain_link(const Declaration *member)
{
    return equals(member->name, "sType") || equals(member->name, "pNext");
}

bool returns_its_answer(const Command *query)
{
    return !xml_list_has("void,VkResult", query->result.type_name);
}
