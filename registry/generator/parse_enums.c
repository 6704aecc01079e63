// Enumerants and constants, wherever the registry defines them.
#include "model.h"

enum { FIRST_EXTENSION_VALUE = 1000000000, VALUES_PER_EXTENSION = 1000, HIGHEST_BIT = 63 };

static int64_t parse_number(const xmlNode *node, const char *text)
{
    char *end = NULL;
    int64_t number = text ? (int64_t)strtoull(text, &end, 0) : 0;
    if (!text || end == text || end[strspn(end, "UL")])
        die(node, "%s: `%s` is not a number", xml_attribute(node, "name"), text ? text : "");
    return number;
}

static int64_t parse_value(const xmlNode *node, const char *extension_number)
{
    const char *bit = xml_attribute(node, "bitpos"), *offset = xml_attribute(node, "offset");
    if (bit) {
        uint64_t position = (uint64_t)parse_number(node, bit);
        if (position > HIGHEST_BIT)
            die(node, "%s: there is no bit %s", xml_attribute(node, "name"), bit);
        return (int64_t)(UINT64_C(1) << position);
    }
    if (!offset)
        return parse_number(node, xml_attribute(node, "value"));
    const char *named_extension = xml_attribute(node, "extnumber");
    int64_t extension = parse_number(node, named_extension ? named_extension : extension_number);
    int64_t value =
        FIRST_EXTENSION_VALUE + VALUES_PER_EXTENSION * (extension - 1) + parse_number(node, offset);
    return xml_attribute(node, "dir") ? -value : value;
}

// NULL for an alias, and for a name that another source has already defined.
static Enumerant *define_enumerant(Model *model, const xmlNode *node, Type *owner,
                                   const char *extension_number)
{
    Enumerant *enumerant = ARENA_NEW(&memory, Enumerant);
    enumerant->entity = (Entity){
        .name = xml_needed_attribute(node, "name"), .node = node, .alias_of = xml_attribute(node, "alias")};
    enumerant->owner = owner;
    if (!model_define(model->enumerants, &enumerant->entity) || enumerant->entity.alias_of)
        return NULL;
    enumerant->value = parse_value(node, extension_number);
    PUSH(&memory, owner->values, enumerant);
    return enumerant;
}

void parse_added_enumerant(Model *model, const xmlNode *node, const char *extension_number)
{
    // Reserved values of disabled extensions extend types that nothing defines.
    const char *extended = xml_attribute(node, "extends");
    if (xmlHashLookup(model->types, (const xmlChar *)extended))
        define_enumerant(model, node, model_type(model, node, extended), extension_number);
}

static void parse_constants(Model *model, const xmlNode *group)
{
    XML_EACH (node, group, "enum") {
        const char *alias = xml_attribute(node, "alias");
        PUSH(&memory, model->constants,
             {xml_needed_attribute(node, "name"), alias ? alias : xml_needed_attribute(node, "value")});
    }
}

static void parse_group(Model *model, const xmlNode *group, Type *type)
{
    type->category = TYPE_ENUM; // vk.xml knows video.xml's enums only as foreign names
    type->holds_bits = equals(xml_attribute(group, "type"), "bitmask");
    type->is_64_bit = equals(xml_attribute(group, "bitwidth"), "64");
    XML_EACH (node, group, "enum") {
        Enumerant *enumerant = define_enumerant(model, node, type, NULL);
        if (enumerant)
            enumerant->is_built_in = true;
    }
    XML_EACH (node, group, "enum") {
        const char *alias = xml_attribute(node, "alias");
        Entity *target = alias ? xmlHashLookup(model->enumerants, (const xmlChar *)alias) : NULL;
        if (target)
            PUSH(&memory, model_enumerant(model, node, alias)->entity.aliases, xml_attribute(node, "name"));
    }
}

void parse_enums(Model *model, const xmlNode *root)
{
    XML_EACH (group, root, "enums") {
        const char *name = xml_needed_attribute(group, "name");
        if (equals(name, "API Constants"))
            parse_constants(model, group);
        else if (xmlHashLookup(model->types, (const xmlChar *)name))
            parse_group(model, group, model_type(model, group, name));
    }
}
