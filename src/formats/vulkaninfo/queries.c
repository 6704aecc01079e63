#include "formats/vulkaninfo/queries.h"

#include "formats/vulkaninfo/values.h"

static Draft *queries_of_gpu(Printout *printout, size_t number)
{
    if (number >= MAX_PRINTED_GPUS)
        return yyjson_mut_obj(printout->drafts);
    return printout->queries[number] = OR_ELSE(printout->queries[number], yyjson_mut_obj(printout->drafts));
}

void add_query_row(Printout *printout, size_t gpu_number, const char *command, Draft *input, Draft *output)
{
    DraftStore *drafts = printout->drafts;
    printout->lines.line_count += LINES_IN_A_ROW;
    Draft *queries = queries_of_gpu(printout, gpu_number), *rows = DRAFT_AT(queries, command);
    Draft *row =
        yyjson_mut_arr_add_obj(drafts, rows ? rows : yyjson_mut_obj_add_arr(drafts, queries, command));
    draft_set(drafts, row, "input", input);
    draft_set(drafts, row, "output", output ? output : yyjson_mut_null(drafts));
}

// These lists have no count, so one that ends where the paste breaks off is unknown.
static void set_list(Printout *printout, const QueryInfo *query, Draft *items)
{
    if (list_is_whole(&printout->lines, NO_COUNT, 0))
        draft_set(printout->drafts, queries_of_gpu(printout, printout->gpu.number), query->name, items);
}

void read_printed_tools(Printout *printout)
{
    PrintedLines *lines = &printout->lines;
    const QueryInfo *query = registry_query("vkGetPhysicalDeviceToolPropertiesEXT");
    const StructInfo *tool = query->outputs[0].structure;
    Draft *tools = yyjson_mut_arr(printout->drafts);
    for (lines_take(lines); lines_in_section(lines);)
        if (equals(lines->line.name, tool->members[0].name))
            draft_append(tools, finished_struct(printout, tool, read_printed_members(printout, tool)));
        else
            lines_take(lines);
    set_list(printout, query, tools);
}

// The specification has `sampleCounts` be ~0 for the shading rate of 1 by 1. vulkaninfo prints the bits with
// names.
static void restore_all_sample_counts(DraftStore *drafts, Draft *rate)
{
    if (DRAFT_AT(rate, "fragmentSize") && DRAFT_UINT(rate, "sampleCounts") == 2 * VK_SAMPLE_COUNT_64_BIT - 1)
        draft_set(drafts, rate, "sampleCounts", yyjson_mut_uint(drafts, UINT32_MAX));
}

// NULL unless the line in hand begins one.
static Draft *read_output(Printout *printout, const MemberInfo *output)
{
    PrintedLines *lines = &printout->lines;
    if (!output->structure)
        return equals(lines->line.name, output->name)
                   ? finished_scalar(printout, output, read_printed_value(printout, output))
                   : NULL;
    if (lines->line.value || registry_struct(lines->line.name) != output->structure)
        return NULL;
    lines_take(lines);
    Draft *members = read_printed_members(printout, output->structure);
    restore_all_sample_counts(printout->drafts, members);
    return finished_struct(printout, output->structure, members);
}

void read_printed_query(Printout *printout)
{
    PrintedLines *lines = &printout->lines;
    PrintedLine heading = lines_take(lines);
    const QueryInfo *query = registry_query(heading.name);
    if (!query && !heading.may_be_cut)
        import_remember(printout->import, &printout->import->unknown, heading.name);
    if (!query || query->output_count != 1 || query->scope != QUERY_DEVICE ||
        (!query->inputs && !query->enumerates))
        return;
    Draft *items = yyjson_mut_arr(printout->drafts);
    bool has_gap = false;
    for (const char *before = NULL; before != lines->line.name;) {
        before = lines->line.name;
        Draft *input = read_printed_members(printout, query->inputs),
              *output = read_output(printout, &query->outputs[0]);
        if (output && query->inputs && !query->enumerates)
            add_query_row(printout, printout->gpu.number, query->name,
                          finished_struct(printout, query->inputs, input), output);
        else if (output)
            draft_append(items, output);
        else if (lines_in_section(lines))
            has_gap |= lines_take(lines).value != NULL;
        has_gap |= lines->follows_break;
    }
    lines->is_cut_off |= lines->follows_break;
    if (!query->inputs && !has_gap)
        set_list(printout, query, items);
}

// vulkaninfo asks with some inputs only, so a last row without an answer stands for the others.
static void mark_other_inputs_unknown(DraftStore *drafts, Draft *rows)
{
    Draft *row = yyjson_mut_arr_add_obj(drafts, rows);
    yyjson_mut_obj_add_obj(drafts, row, "input");
    yyjson_mut_obj_add_null(drafts, row, "output");
}

void finish_printed_queries(Printout *printout)
{
    Import *import = printout->import;
    DraftStore *drafts = printout->drafts;
    Draft *queries = DRAFT_AT(import->device, "queries"),
          *printed = queries_of_gpu(printout, printout->gpu.number);
    if (printout->gpu.lacks_video_profiles)
        DRAFT_EACH_KEY (command, rows, queries)
            mark_other_inputs_unknown(drafts, rows);
    if (printout->gpu.lacks_video_formats)
        yyjson_mut_obj_remove_key(queries, "vkGetPhysicalDeviceVideoFormatPropertiesKHR");
    if (!yyjson_mut_is_obj(queries) && yyjson_mut_obj_size(printed))
        queries = draft_set(drafts, import->device, "queries", yyjson_mut_obj(drafts));
    DRAFT_EACH_KEY (command, answer, printed) {
        const QueryInfo *query = registry_query(command);
        // It also asks devices that do not have the command.
        if (!is_provided(&import->sources, (query->older_form ? query->older_form : query)->providers))
            continue;
        Draft *copy = draft_set(drafts, queries, command, yyjson_mut_val_mut_copy(drafts, answer));
        if (query->inputs)
            mark_other_inputs_unknown(drafts, copy);
    }
}
