// <types> and <commands>.
#include "model.h"

static TypeCategory parse_category(const xmlNode *node, const char *name)
{
    static const struct {
        const char *name;
        TypeCategory category;
    } CATEGORIES[] = {
        {"basetype", TYPE_BASE},   {"handle", TYPE_HANDLE},  {"enum", TYPE_ENUM},
        {"bitmask", TYPE_BITMASK}, {"struct", TYPE_STRUCT},  {"union", TYPE_UNION},
        {"include", TYPE_IGNORED}, {"define", TYPE_IGNORED}, {"funcpointer", TYPE_FUNCTION_POINTER},
    };
    const char *category = xml_attribute(node, "category");
    for (size_t i = 0; i < COUNT_OF(CATEGORIES); i++)
        if (equals(CATEGORIES[i].name, category))
            return CATEGORIES[i].category;
    if (category)
        die(node, "%s: unknown category `%s`", name, category);
    return TYPE_FOREIGN;
}

static Declaration parse_declaration(const xmlNode *node, const char *owner)
{
    Declaration parsed = {.node = node,
                          .name = xml_child_text(node, "name"),
                          .type_name = xml_child_text(node, "type"),
                          .code = xml_code(node)};
    if (!parsed.name || !parsed.type_name)
        die(node, "%s: <%s> needs a <type> and a <name>", owner, node->name);
    parsed.is_const = starts_with(parsed.code, "const ");
    for (const char *star = parsed.code; (star = strchr(star, '*')); star++)
        parsed.pointer_depth++;
    const char *bracket = strchr(parsed.code, '[');
    if (bracket)
        parsed.length = arena_strndup(&memory, bracket + 1, strcspn(bracket + 1, "]"));
    return parsed;
}

static Declarations parse_declarations(const xmlNode *parent, const char *tag, const char *owner)
{
    Declarations all = {0};
    XML_EACH (node, parent, tag)
        PUSH(&memory, all, parse_declaration(node, owner));
    return all;
}

static void define(xmlHashTable *table, Entity *entity, const xmlNode *node)
{
    const xmlNode *prototype = xml_child(node, "proto");
    const char *name = xml_attribute(node, "name");
    *entity = (Entity){.name = name ? name : xml_child_text(prototype ? prototype : node, "name"),
                       .node = node,
                       .alias_of = xml_attribute(node, "alias")};
    if (!entity->name)
        die(node, "<%s> has no name", node->name);
    if (!model_define(table, entity))
        die(node, "%s is defined twice", entity->name);
}

void parse_types(Model *model)
{
    XML_EACH (node, xml_child(model->root, "types"), "type") {
        Type *type = ARENA_NEW(&memory, Type);
        define(model->types, &type->entity, node);
        const char *name = type->entity.name;
        type->category = parse_category(node, name);
        type->members =
            parse_declarations(node, type->category == TYPE_FUNCTION_POINTER ? "param" : "member", name);
        if (!type->entity.alias_of)
            PUSH(&memory, model->all_types, type);
    }
}

void parse_commands(Model *model)
{
    XML_EACH (node, xml_child(model->root, "commands"), "command") {
        Command *command = ARENA_NEW(&memory, Command);
        define(model->commands, &command->entity, node);
        if (command->entity.alias_of)
            continue;
        const xmlNode *prototype = xml_child(node, "proto");
        if (!prototype)
            die(node, "%s has no <proto>", command->entity.name);
        command->result = parse_declaration(prototype, command->entity.name);
        command->parameters = parse_declarations(node, "param", command->entity.name);
        PUSH(&memory, model->all_commands, command);
    }
}
