// queries.c: for each query, a function that calls it with its true signature, and its row.
#include "emit.h"

enum { MAX_QUERY_OUTPUTS = 2 }; // as in registry.h

static void emit_inputs(FILE *out, const Model *model, const Command *query)
{
    const char *name = arena_printf(&memory, "%s_inputs", query->entity.name);
    fputs("typedef struct {\n", out);
    FOR_EACH (input, query->inputs)
        fprintf(out, "    %s;\n", input->code);
    fprintf(out, "} %s;\n", name);
    size_t count = emit_members(out, model, name, query->inputs, false);
    fprintf(
        out,
        "static const StructInfo %s_info = {\"%s\", %s_members, .member_count = %zu, .size = sizeof(%s)};\n",
        name, name, name, count, name);
}

static const char *argument_for(const Command *query, const Declaration *parameter)
{
    if (parameter == query->handle)
        return "arguments->handle";
    if (parameter == query->count)
        return "arguments->count";
    FOR_EACH (output, query->outputs)
        if (output->node == parameter->node)
            return arena_printf(&memory, "arguments->outputs[%td]", output - query->outputs.items);
    return arena_printf(&memory, "inputs->%s", parameter->name);
}

static void emit_call(FILE *out, const Command *query)
{
    const char *name = query->entity.name, *result = query->result.type_name;
    Names arguments = {0};
    FOR_EACH (parameter, query->parameters)
        PUSH(&memory, arguments, argument_for(query, parameter));
    const char *call = arena_printf(&memory, "((PFN_%s)command)(%s)", name, join(&memory, arguments, ", "));

    fprintf(out, "static VkResult call_%s(PFN_vkVoidFunction command, const QueryArguments *arguments)\n{\n",
            name);
    if (query->inputs.count)
        fprintf(out, "    const %s_inputs *inputs = arguments->inputs;\n", name);
    if (equals(result, "VkResult"))
        fprintf(out, "    return %s;\n}\n", call);
    else if (returns_its_answer(query))
        fprintf(out, "    *(%s *)arguments->outputs[%zu] = %s;\n    return VK_SUCCESS;\n}\n", result,
                query->outputs.count - 1, call);
    else
        fprintf(out, "    %s;\n    return VK_SUCCESS;\n}\n", call);
}

static void check_outputs(const Command *query)
{
    const Entity *entity = &query->entity;
    if (!query->outputs.count || query->outputs.count > MAX_QUERY_OUTPUTS)
        die(entity->node, "%s: cannot handle a query with %zu outputs", entity->name, query->outputs.count);
    FOR_EACH (output, query->outputs)
        if (output->pointer_depth > 1 || (query->count && !xml_attribute(output->node, "len")))
            die(output->node, "%s: cannot handle the output `%s`", entity->name, output->code);
}

static const char *scope_of(const Command *query)
{
    if (!query->handle)
        return "QUERY_GLOBAL";
    return equals(query->handle->type_name, "VkInstance") ? "QUERY_INSTANCE" : "QUERY_DEVICE";
}

static void emit_row(FILE *out, const Model *model, const Command *query)
{
    const char *name = query->entity.name;
    fprintf(out, "    {\"%s\", .call = call_%s, .scope = %s", name, name, scope_of(query));
    emit_providers(out, &query->entity);
    if (query->inputs.count)
        fprintf(out, ", .inputs = &%s_inputs_info", name);
    if (query->count)
        fputs(", .enumerates = true", out);
    if (query->older_form)
        fprintf(out, ", .older_form = &registry_queries[AT_%s]", query->older_form->entity.name);
    if (query->has_newer_form)
        fputs(", .has_newer_form = true", out);
    fprintf(out, ", .output_count = %zu, .outputs = {\n", query->outputs.count);
    FOR_EACH (output, query->outputs) {
        fprintf(out, "        {\"%s\", ", output->name);
        emit_element(out, model, name, output);
        fputs("},\n", out);
    }
    fputs("    }},\n", out);
}

void emit_queries(FILE *out, const Model *model)
{
    fputs("#include \"indexes.h\"\n", out);
    FOR_EACH (query, model->queries) {
        check_outputs(*query);
        fputc('\n', out);
        if ((*query)->inputs.count)
            emit_inputs(out, model, *query);
        emit_call(out, *query);
    }
    fputs("\nconst QueryInfo registry_queries[] = {\n", out);
    FOR_EACH (query, model->queries)
        emit_row(out, model, *query);
    fprintf(out, "};\nconst size_t registry_query_count = %zu;\n", model->queries.count);
}
