// vulkan_types.h: C declarations that stand in for Khronos's header.
#include <inttypes.h>

#include "emit.h"

static void emit_enumerant(FILE *out, const Type *type, const char *name, int64_t value)
{
    if (type->is_64_bit)
        fprintf(out, "#define %s UINT64_C(0x%" PRIx64 ")\n", name, (uint64_t)value);
    else if (type->holds_bits)
        fprintf(out, "    %s = 0x%" PRIx64 ",\n", name, (uint64_t)value);
    else
        fprintf(out, "    %s = %" PRId64 ",\n", name, value);
}

static void emit_enum(FILE *out, const Type *type)
{
    const char *name = type->entity.name;
    fprintf(out, type->is_64_bit ? "typedef VkFlags64 %s;\n" : "typedef enum %s {\n", name);
    FOR_EACH (value, type->values) {
        if (!is_live(*value))
            continue;
        emit_enumerant(out, type, (*value)->entity.name, (*value)->value);
        FOR_EACH (alias, (*value)->entity.aliases)
            emit_enumerant(out, type, *alias, (*value)->value);
    }
    if (!type->is_64_bit)
        fprintf(out, "    %s_FORCE_32_BITS = 0x7fffffff\n} %s;\n", name, name);
}

static void emit_function_pointer(FILE *out, const char *name, const xmlNode *prototype,
                                  Declarations parameters)
{
    const char *code = xml_code(prototype);
    int result_length = (int)(strlen(code) - strlen(xml_child_text(prototype, "name")));
    fprintf(out, "typedef %.*s(VKAPI_PTR *%s)(", result_length, code, name);
    FOR_EACH (parameter, parameters)
        fprintf(out, "%s%s", parameter == parameters.items ? "" : ", ", parameter->code);
    fputs(parameters.count ? ");\n" : "void);\n", out);
}

static const char *keyword_of(const Type *type)
{
    return type->category == TYPE_UNION ? "union" : "struct";
}

static void emit_definition(FILE *out, const Type *type)
{
    const char *name = type->entity.name;
    const xmlNode *node = type->entity.node, *prototype = xml_child(node, "proto");
    if (type->category == TYPE_ENUM) {
        emit_enum(out, type);
    } else if (type->category == TYPE_STRUCT || type->category == TYPE_UNION) {
        fprintf(out, "%s %s {\n", keyword_of(type), name);
        FOR_EACH (member, type->members)
            fprintf(out, "    %s;\n", member->code);
        fputs("};\n", out);
    } else if (type->category == TYPE_FOREIGN) {
        if (foreign_stand_in(type))
            fprintf(out, "typedef %s %s;\n", foreign_stand_in(type), name);
        else if (!is_c_type(type))
            fprintf(out, "typedef struct %s %s;\n", name, name);
    } else if (prototype) {
        emit_function_pointer(out, name, prototype, type->members);
    } else {
        fprintf(out, "%s%s\n", xml_code(node), type->category == TYPE_HANDLE ? ";" : "");
    }
}

void emit_types(FILE *out, const Model *model)
{
    fprintf(out, "#pragma once\n\n#include \"vulkan_base.h\"\n\n#define REGISTRY_SOURCE_COUNT %zu\n",
            model->sources.count);
    FOR_EACH (source, model->sources)
        fprintf(out, "#define %s 1\n", source->name);
    FOR_EACH (constant, model->constants)
        fprintf(out, "#define %s %s\n", constant->name, constant->value);
    FOR_EACH (type, model->declared)
        if ((*type)->category == TYPE_STRUCT || (*type)->category == TYPE_UNION)
            fprintf(out, "typedef %s %s %s;\n", keyword_of(*type), (*type)->entity.name,
                    (*type)->entity.name);
    FOR_EACH (type, model->declared) {
        emit_definition(out, *type);
        FOR_EACH (alias, (*type)->entity.aliases)
            fprintf(out, "typedef %s %s;\n", (*type)->entity.name, *alias);
    }
    FOR_EACH (each, model->declared_commands) {
        const Command *command = *each;
        emit_function_pointer(out, arena_printf(&memory, "PFN_%s", command->entity.name),
                              command->result.node, command->parameters);
        FOR_EACH (alias, command->entity.aliases)
            fprintf(out, "typedef PFN_%s PFN_%s;\n", command->entity.name, *alias);
    }
}
