// Chooses what is declared and what is described, and sorts each query's parameters by role.
#include "model.h"

static int compare_entities(const void *left, const void *right)
{
    return strcmp((*(const Entity *const *)left)->name, (*(const Entity *const *)right)->name);
}

static int compare_values(const void *left, const void *right)
{
    const Enumerant *first = *(const Enumerant *const *)left, *second = *(const Enumerant *const *)right;
    if (first->value == second->value)
        return compare_entities(left, right);
    return (uint64_t)first->value < (uint64_t)second->value ? -1 : 1;
}

// Whether some source provides it on Linux or Windows. Other platforms' declarations need their own headers.
static bool is_portable(const Model *model, const Entity *entity)
{
    FOR_EACH (provider, entity->providers) {
        const char *platform = model_source(model, provider->sources.items[0])->platform;
        if (!platform || xml_list_has("provisional,wayland,win32,xcb,xlib", platform))
            return true;
    }
    return false;
}

static void declare(Model *model, Type *type);

static void declare_used(Model *model, const char *owner, const Declaration *use)
{
    Type *type = model_type(model, use->node, use->type_name);
    if (type->category == TYPE_FOREIGN && !use->pointer_depth && !is_c_type(type) && !foreign_stand_in(type))
        die(use->node, "%s: the size of %s, the type of %s, is unknown", owner, use->type_name, use->name);
    declare(model, type);
}

static void declare(Model *model, Type *type)
{
    if (type->is_declared || type->category == TYPE_IGNORED)
        return;
    type->is_declared = true;
    const xmlNode *node = type->entity.node;
    if (type->category != TYPE_HANDLE)
        XML_EACH (used, node, "type")
            declare(model, model_type(model, node, xml_code(used)));
    Type *bits = bits_of(model, type);
    if (bits)
        declare(model, bits);
    FOR_EACH (member, type->members)
        declare_used(model, type->entity.name, member);
    if (type->is_64_bit)
        declare(model, model_type(model, node, "VkFlags64"));
    PUSH(&memory, model->declared, type);
}

static void describe_enum(Model *model, Type *type)
{
    if (type->is_described)
        return;
    type->is_described = true;
    SORT(type->values, compare_values);
    PUSH(&memory, model->enums, type);
}

static void describe(Model *model, Type *type, bool is_output)
{
    declare(model, type);
    Type *enumeration = type->category == TYPE_ENUM ? type : bits_of(model, type);
    if (enumeration)
        describe_enum(model, enumeration);
    if (type->category != TYPE_STRUCT || (type->is_described && type->is_output >= is_output))
        return;
    if (!type->is_described)
        PUSH(&memory, model->structs, type);
    type->is_described = true;
    type->is_output = is_output;
    FOR_EACH (member, type->members)
        if (!is_chain_link(member))
            describe(model, model_type(model, member->node, member->type_name), is_output);
    SORT(type->extenders, compare_entities);
    FOR_EACH (extender, type->extenders)
        describe(model, *extender, is_output);
}

static void link_extenders(const Model *model)
{
    FOR_EACH (type, model->all_types) {
        const Entity *entity = &(*type)->entity;
        Names bases = split(&memory, xml_attribute(entity->node, "structextends"), ",");
        if (!entity->providers.count)
            continue;
        if (bases.count && !structure_type_of(*type))
            die(entity->node, "%s: it extends another struct, but has no sType value", entity->name);
        FOR_EACH (name, bases) {
            Type *base = model_type(model, entity->node, *name);
            PUSH(&memory, base->extenders, *type);
        }
    }
}

static bool share_a_source(const Entity *left, const Entity *right)
{
    FOR_EACH (first, left->providers)
        FOR_EACH (second, right->providers)
            if (equals(first->sources.items[0], second->sources.items[0]))
                return true;
    return false;
}

// Nothing links a VkBaseOutStructure parameter to its structs but the extensions that bring both.
static void describe_unlinked_outputs(Model *model, const Command *query)
{
    FOR_EACH (type, model->all_types) {
        const xmlNode *node = (*type)->entity.node;
        if (xml_attribute(node, "returnedonly") && !xml_attribute(node, "structextends") &&
            share_a_source(&(*type)->entity, &query->entity))
            describe(model, *type, true);
    }
}

static bool is_query(const Command *command)
{
    const char *name = command->entity.name;
    bool of_device =
        command->parameters.count && equals(command->parameters.items->type_name, "VkPhysicalDevice");
    return starts_with(name, "vkEnumerate") || (of_device && starts_with(name, "vkGet"));
}

static bool counts_a_parameter(const Command *query, const Declaration *count)
{
    FOR_EACH (parameter, query->parameters)
        if (equals(xml_attribute(parameter->node, "len"), count->name))
            return true;
    return false;
}

static void sort_parameters(Model *model, Command *query)
{
    FOR_EACH (parameter, query->parameters) {
        Type *type = model_type(model, parameter->node, parameter->type_name);
        bool is_written = parameter->pointer_depth && !parameter->is_const &&
                          (type->category != TYPE_FOREIGN || is_c_type(type));
        if (parameter == query->parameters.items && type->category == TYPE_HANDLE)
            query->handle = parameter;
        else if (is_written && counts_a_parameter(query, parameter))
            query->count = parameter;
        else if (is_written)
            PUSH(&memory, query->outputs, *parameter);
        else
            PUSH(&memory, query->inputs, *parameter);
        describe(model, type, is_written);
        if (equals(parameter->type_name, "VkBaseOutStructure"))
            describe_unlinked_outputs(model, query);
    }
    if (returns_its_answer(query))
        PUSH(&memory, query->outputs, query->result);
}

// Whether `newer` is `older` with a 2 in its name, and its output merely wraps the older one's.
static bool is_newer_form(const Model *model, const Command *newer, const Command *older)
{
    const char *name = newer->entity.name, *two = strrchr(name, '2');
    if (!two ||
        !equals(arena_printf(&memory, "%.*s%s", (int)(two - name), name, two + 1), older->entity.name))
        return false;
    const Declaration *output = newer->outputs.items, *older_output = older->outputs.items;
    if (!output || !older_output)
        return false;
    Declarations wrapped = model_type(model, output->node, output->type_name)->members;
    return wrapped.count == 3 && equals(wrapped.items[2].type_name, older_output->type_name);
}

static void select_commands(Model *model)
{
    FOR_EACH (each, model->all_commands) {
        Command *command = *each;
        bool as_query = command->entity.providers.count && is_query(command);
        if (!as_query && !is_portable(model, &command->entity))
            continue;
        PUSH(&memory, model->declared_commands, command);
        declare_used(model, command->entity.name, &command->result);
        FOR_EACH (parameter, command->parameters)
            declare_used(model, command->entity.name, parameter);
        if (as_query) {
            sort_parameters(model, command);
            PUSH(&memory, model->queries, command);
        }
    }
    FOR_EACH (newer, model->queries)
        FOR_EACH (older, model->queries)
            if (is_newer_form(model, *newer, *older)) {
                (*newer)->older_form = *older;
                (*older)->has_newer_form = true;
            }
}

void select_output(Model *model)
{
    link_extenders(model);
    FOR_EACH (type, model->all_types)
        if (is_portable(model, &(*type)->entity))
            declare(model, *type);
    select_commands(model);
    describe(model, model_type(model, model->root, "VkResult"), true);
    SORT(model->structs, compare_entities);
    SORT(model->enums, compare_entities);
    SORT(model->queries, compare_entities);
}
