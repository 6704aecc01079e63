// <feature> and <extension>: the sources, and what each of them provides.
#include "model.h"

typedef VECTOR(const xmlNode *) Nodes;

static bool is_supported(const xmlNode *source)
{
    const char *supported = xml_attribute(source, "supported");
    return !supported || xml_list_has(supported, "vulkan");
}

static void add_core_version(Model *model, const xmlNode *node)
{
    const char *name = public_source_name(xml_needed_attribute(node, "name"));
    Names number = split(&memory, xml_needed_attribute(node, "number"), ".");
    if (number.count != 2)
        die(node, "%s: `number` is not major.minor", name);
    if (!model_source(model, name))
        PUSH(&memory, model->sources,
             {.name = name,
              .kind = "SOURCE_CORE",
              .version = arena_printf(&memory, "API_VERSION(%s, %s, 0)", number.items[0], number.items[1])});
}

static void add_extension(Model *model, const xmlNode *node)
{
    bool of_instance = equals(xml_attribute(node, "type"), "instance");
    Source source = {.name = xml_needed_attribute(node, "name"),
                     .kind = of_instance ? "SOURCE_INSTANCE_EXTENSION" : "SOURCE_DEVICE_EXTENSION",
                     .version = "1",
                     .promoted_to = xml_attribute(node, "promotedto"),
                     .platform = xml_attribute(node, "platform")};
    XML_EACH (require, node, "require")
        XML_EACH (constant, require, "enum")
            if (ends_with(xml_attribute(constant, "name"), "_SPEC_VERSION") &&
                xml_attribute(constant, "value"))
                source.version = xml_attribute(constant, "value");
    PUSH(&memory, model->sources, source);
}

static void define_enumerants(Model *model, const xmlNode *source)
{
    XML_EACH (require, source, "require")
        XML_EACH (node, require, "enum")
            if (xml_attribute(node, "extends"))
                parse_added_enumerant(model, node, xml_attribute(source, "number"));
}

// Older registries put the condition in `feature` and `extension`.
static const char *condition_of(const xmlNode *require)
{
    static const char *const ATTRIBUTES[] = {"depends", "feature", "extension"};
    const char *condition = xml_attribute(require->parent, "name");
    for (size_t i = 0; i < COUNT_OF(ATTRIBUTES); i++)
        if (xml_attribute(require, ATTRIBUTES[i]))
            condition = arena_printf(&memory, "%s+(%s)", condition, xml_attribute(require, ATTRIBUTES[i]));
    return condition;
}

static bool has_provider(const Entity *entity, Names sources)
{
    FOR_EACH (provider, entity->providers)
        if (equals(join(&memory, provider->sources, "+"), join(&memory, sources, "+")))
            return true;
    return false;
}

static void provide(const Model *model, Entity *entity, const xmlNode *mention)
{
    const char *name = xml_attribute(mention, "name");
    if (!equals(name, entity->name) && !names_contain(entity->aliases, name))
        PUSH(&memory, entity->aliases, name);
    Alternatives ways = parse_depends(model, mention->parent, condition_of(mention->parent));
    FOR_EACH (sources, ways)
        if (!has_provider(entity, *sources))
            PUSH(&memory, entity->providers, {name, *sources});
}

static void provide_all(const Model *model, const xmlNode *require)
{
    XML_EACH (node, require, "type")
        provide(model, &model_type(model, node, xml_needed_attribute(node, "name"))->entity, node);
    XML_EACH (node, require, "command")
        provide(model, &model_command(model, node, xml_needed_attribute(node, "name"))->entity, node);
    XML_EACH (node, require, "enum")
        if (xml_attribute(node, "extends"))
            provide(model, &model_enumerant(model, node, xml_needed_attribute(node, "name"))->entity, node);
}

void parse_sources(Model *model)
{
    Nodes nodes = {0};
    XML_EACH (node, model->root, "feature") {
        add_core_version(model, node);
        PUSH(&memory, nodes, node);
    }
    size_t core_count = model->sources.count;
    if (!core_count)
        die(model->root, "not a Vulkan registry: it defines no version of Vulkan");
    XML_EACH (node, xml_child(model->root, "extensions"), "extension") {
        if (is_supported(node))
            add_extension(model, node);
        PUSH(&memory, nodes, node);
    }
    qsort(model->sources.items + core_count, model->sources.count - core_count, sizeof(Source),
          compare_names);

    // An alias may come before its target, which may stand in a disabled extension.
    FOR_EACH (node, nodes)
        define_enumerants(model, *node);
    FOR_EACH (node, nodes)
        if (is_supported(*node))
            XML_EACH (require, *node, "require")
                provide_all(model, require);
}
