// tables.c and indexes.h: sources, enums, structs and the index of names.

#include "emit.h"

enum { MAX_PROVIDER_SOURCES = 4 }; // as in registry.h

typedef struct {
    const char *name, *kind, *index;
} NameRow;

typedef VECTOR(NameRow) NameRows;

void emit_providers(FILE *out, const Entity *entity)
{
    if (!entity->providers.count)
        return;
    fputs(", .providers = (const Provider[]){", out);
    FOR_EACH (provider, entity->providers) {
        if (provider->sources.count > MAX_PROVIDER_SOURCES)
            die(entity->node, "%s: cannot handle a condition on more than %d sources at once", entity->name,
                MAX_PROVIDER_SOURCES);
        fprintf(out, "{TEXT_AT(text_%s), %zu, {AT_%s}}, ", provider->name, provider->sources.count,
                join(&memory, provider->sources, ", AT_"));
    }
    fputs("{0}}", out);
}

static void emit_type_indexes(FILE *out, Types types)
{
    fputs("enum {\n", out);
    FOR_EACH (type, types)
        fprintf(out, "    AT_%s,\n", (*type)->entity.name);
    fputs("};\n", out);
}

static void add_names(NameRows *rows, const Entity *entity, const char *kind)
{
    PUSH(&memory, *rows, {entity->name, kind, entity->name});
    FOR_EACH (alias, entity->aliases)
        PUSH(&memory, *rows, {*alias, kind, entity->name});
}

// Each table that has a row for every name is made from this one list.
static void emit_name_list(FILE *out, const Model *model)
{
    NameRows rows = {0};
    FOR_EACH (source, model->sources)
        PUSH(&memory, rows, {source->name, "NAME_SOURCE", source->name});
    FOR_EACH (type, model->structs)
        add_names(&rows, &(*type)->entity, "NAME_STRUCT");
    FOR_EACH (query, model->queries)
        add_names(&rows, &(*query)->entity, "NAME_QUERY");
    FOR_EACH (type, model->enums) {
        add_names(&rows, &(*type)->entity, "NAME_ENUM");
        FOR_EACH (value, (*type)->values)
            if (is_live(*value))
                add_names(&rows, &(*value)->entity, "NAME_ENUMERANT");
    }
    SORT(rows, compare_names);
    fputs("#define EACH_NAME(X) \\\n", out);
    FOR_EACH (row, rows)
        fprintf(out, "    X(%s, %s, %s) \\\n", row->name, row->kind, row->index);
    fputs("\n#define TEXT_MEMBER(name, kind, index) char text_##name[sizeof #name];\n"
          "struct RegistryText {\n    char none;\n    EACH_NAME(TEXT_MEMBER)\n};\n"
          "#define TEXT_AT(member) offsetof(struct RegistryText, member)\n",
          out);
}

static void emit_names(FILE *out)
{
    fputs("#define TEXT_OF(name, kind, index) #name,\n"
          "static const struct RegistryText text = {0, EACH_NAME(TEXT_OF)};\n"
          "const char *const registry_name_text = (const char *)&text;\n"
          "#define NAME_ROW(name, kind, index) {TEXT_AT(text_##name), kind, AT_##index},\n"
          "const RegistryName registry_names[] = {EACH_NAME(NAME_ROW)};\n"
          "const size_t registry_name_count = sizeof registry_names / sizeof *registry_names;\n",
          out);
}

void emit_indexes(FILE *out, const Model *model)
{
    fputs("#pragma once\n\n#include \"registry.h\"\n\n"
          "#define STRUCT(name) &registry_structs[AT_##name]\n"
          "#define ENUM(name) &registry_enums[AT_##name]\n\nenum {\n",
          out);
    FOR_EACH (source, model->sources)
        fprintf(out, "    AT_%s,\n", source->name);
    fputs("};\nenum {\n", out);
    FOR_EACH (query, model->queries)
        fprintf(out, "    AT_%s,\n", (*query)->entity.name);
    fputs("};\nenum {\n", out);
    FOR_EACH (type, model->enums)
        FOR_EACH (value, (*type)->values)
            if (is_live(*value))
                fprintf(out, "    AT_%s,\n", (*value)->entity.name);
    fputs("};\n", out);
    emit_type_indexes(out, model->enums);
    emit_type_indexes(out, model->structs);
    emit_name_list(out, model);
}

static void emit_sources(FILE *out, const Model *model)
{
    fputs("const Source registry_sources[] = {\n", out);
    FOR_EACH (source, model->sources) {
        fprintf(out, "    {\"%s\", %s, .version = %s", source->name, source->kind, source->version);
        if (source->promoted_to)
            fprintf(out, ", .promoted_to = \"%s\"", source->promoted_to);
        fputs("},\n", out);
    }
    fputs("};\n", out);
}

static void emit_enums(FILE *out, const Model *model)
{
    fputs("const Enumerant registry_enumerants[] = {\n", out);
    FOR_EACH (type, model->enums)
        FOR_EACH (value, (*type)->values) {
            const Entity *entity = &(*value)->entity;
            if (!is_live(*value))
                continue;
            fprintf(out, "    {\"%s\", .value = (int64_t)%s", entity->name, entity->name);
            if (!(*value)->is_built_in)
                emit_providers(out, entity);
            fputs("},\n", out);
        }
    fputs("};\nconst EnumInfo registry_enums[] = {\n", out);
    FOR_EACH (type, model->enums) {
        Names live = {0};
        FOR_EACH (value, (*type)->values)
            if (is_live(*value))
                PUSH(&memory, live, (*value)->entity.name);
        fprintf(out, "    {\"%s\", %s, %zu, %s},\n", (*type)->entity.name,
                live.count ? arena_printf(&memory, "&registry_enumerants[AT_%s]", live.items[0]) : "NULL",
                live.count, (*type)->holds_bits ? "true" : "false");
    }
    fputs("};\n", out);
}

static void emit_struct(FILE *out, const Type *type, size_t member_count)
{
    const char *name = type->entity.name;
    fprintf(out, "    {\"%s\", .size = sizeof(%s)", name, name);
    if (member_count)
        fprintf(out, ", .members = %s_members, .member_count = %zu", name, member_count);
    if (structure_type_of(type))
        fprintf(out, ", .is_chainable = true, .type = %s", structure_type_of(type));
    emit_providers(out, &type->entity);
    if (type->extenders.count) {
        fputs(", .extenders = (const StructInfo *const[]){\n", out);
        FOR_EACH (extender, type->extenders)
            fprintf(out, "        STRUCT(%s),\n", (*extender)->entity.name);
        fputs("        NULL}", out);
    }
    fputs("},\n", out);
}

static void emit_structs(FILE *out, const Model *model)
{
    size_t *member_counts = ARENA_ARRAY(&memory, size_t, model->structs.count);
    for (size_t i = 0; i < model->structs.count; i++) {
        const Type *type = model->structs.items[i];
        member_counts[i] = emit_members(out, model, type->entity.name, type->members, type->is_output);
    }
    fputs("const StructInfo registry_structs[] = {\n", out);
    for (size_t i = 0; i < model->structs.count; i++)
        emit_struct(out, model->structs.items[i], member_counts[i]);
    fputs("};\n", out);
}

void emit_tables(FILE *out, const Model *model)
{
    fprintf(out,
            "#include \"indexes.h\"\n\nconst char registry_version[] = \"%s\";\n"
            "const size_t registry_source_count = %zu, registry_struct_count = %zu;\n",
            model->version, model->sources.count, model->structs.count);
    emit_sources(out, model);
    emit_enums(out, model);
    emit_structs(out, model);
    emit_names(out);
}
