#include "formats/vulkaninfo/device.h"

#include "formats/vulkaninfo/values.h"

static Draft *part_of_block(Printout *printout, const char *key)
{
    Draft *part = DRAFT_AT(printout->gpu.block, key);
    return part ? part : yyjson_mut_obj_add_obj(printout->drafts, printout->gpu.block, key);
}

void read_printed_summary(Printout *printout)
{
    static const char *const NAMES[] = {"VkPhysicalDeviceProperties", "VkPhysicalDeviceDriverProperties",
                                        "VkPhysicalDeviceIDProperties"};
    Draft *structs[COUNT_OF(NAMES)] = {printout->gpu.core, yyjson_mut_obj(printout->drafts),
                                       yyjson_mut_obj(printout->drafts)};
    while (lines_in_section(&printout->lines)) {
        size_t i = 0;
        while (i < COUNT_OF(NAMES) && !read_printed_member(printout, registry_struct(NAMES[i]), structs[i]))
            i++;
        if (i == COUNT_OF(NAMES))
            lines_take(&printout->lines);
    }
    printout->gpu.is_summary = yyjson_mut_obj_size(printout->gpu.core);
    for (size_t i = 1; printout->gpu.is_summary && i < COUNT_OF(NAMES); i++)
        draft_set(printout->drafts, part_of_block(printout, "properties"), NAMES[i], structs[i]);
}

// VkPhysicalDeviceProperties is printed in three parts.
static bool read_core_part(Printout *printout, const StructInfo *structure)
{
    const StructInfo *core = registry_struct("VkPhysicalDeviceProperties");
    if (structure == core) {
        Draft *members = read_printed_struct(printout, core);
        DRAFT_EACH_KEY (name, value, members)
            draft_set(printout->drafts, printout->gpu.core, name,
                      yyjson_mut_val_mut_copy(printout->drafts, value));
        return true;
    }
    for (size_t i = 0; structure && i < core->member_count; i++)
        if (core->members[i].structure == structure)
            return draft_set(printout->drafts, printout->gpu.core, core->members[i].name,
                             read_printed_struct(printout, structure));
    return false;
}

void read_printed_device_struct(Printout *printout)
{
    const char *name = printout->lines.line.name;
    if (!read_core_part(printout, registry_struct(name)))
        add_printed_struct(printout,
                           part_of_block(printout, strstr(name, "Features") ? "features" : "properties"));
}

void read_printed_device_extensions(Printout *printout)
{
    draft_set(printout->drafts, printout->gpu.block, "extensions",
              read_printed_extensions(printout, &printout->gpu.has_all_extensions));
}

// Each family begins at "queueProperties[0]", or in older releases at "VkQueueFamilyProperties[0]".
void read_printed_queue_families(Printout *printout)
{
    PrintedLines *lines = &printout->lines;
    const StructInfo *structure = registry_struct("VkQueueFamilyProperties");
    Draft *families = yyjson_mut_arr(printout->drafts), *family = NULL;
    bool is_whole = true;
    while (lines_in_section(lines) || lines->line.heading == HEADING_QUEUE_FAMILIES) {
        is_whole &= !family || !lines->follows_break;
        const char *index = strchr(lines->line.name, '[');
        if (index && !lines->line.value &&
            (starts_with(lines->line.name, "queueProperties") || !lines_in_section(lines))) {
            is_whole &= strtoul(index + 1, NULL, 10) == yyjson_mut_arr_size(families);
            family = yyjson_mut_arr_add_obj(printout->drafts, families);
            draft_set(printout->drafts, family, structure->name, read_printed_struct(printout, structure));
        } else if (family && lines_at_struct(lines)) {
            add_printed_struct(printout, family);
        } else {
            lines_take(lines);
        }
    }
    // The list has no count, so only the section after it shows that it is whole.
    is_whole &= lines->line.heading == HEADING_MEMORY && !lines->follows_break;
    lines->is_cut_off |= !is_whole;
    if (is_whole)
        draft_set(printout->drafts, printout->gpu.block, "queueFamiliesProperties", families);
}

typedef struct {
    const char *name, *count_name, *structure;
    long count;
    Draft *items;
} PrintedMemoryList;

static bool read_memory_line(Printout *printout, PrintedMemoryList *list)
{
    PrintedLines *lines = &printout->lines;
    const PrintedLine *line = &lines->line;
    if (equals(line->name, list->count_name) && line->value)
        list->count = strtol(lines_take(lines).value, NULL, 10);
    else if (equals(line->name, list->name))
        list->count = lines_take(lines).count;
    else if (starts_with(line->name, list->name) && lines_take(lines).name)
        draft_append(list->items, yyjson_mut_obj(printout->drafts));
    else
        return yyjson_mut_arr_size(list->items) &&
               read_printed_member(printout, registry_struct(list->structure),
                                   yyjson_mut_arr_get_last(list->items));
    return true;
}

// Without VK_EXT_memory_budget, vulkaninfo prints zeroes or nothing.
static void add_budgets(Printout *printout, Draft *memory, Draft *const lists[2])
{
    const StructInfo *structure = registry_struct("VkPhysicalDeviceMemoryBudgetPropertiesEXT");
    size_t heap_count = yyjson_mut_arr_size(DRAFT_AT(memory, "memoryHeaps"));
    if (!yyjson_mut_get_uint(yyjson_mut_arr_get_first(lists[0])) ||
        yyjson_mut_arr_size(lists[0]) != heap_count || yyjson_mut_arr_size(lists[1]) != heap_count)
        return;
    Draft *budgets = yyjson_mut_obj_add_obj(printout->drafts, memory, structure->name);
    for (size_t i = 0; i < 2; i++)
        draft_set(printout->drafts, budgets, structure->members[i].name, lists[i]);
}

void read_printed_memory(Printout *printout)
{
    PrintedLines *lines = &printout->lines;
    DraftStore *drafts = printout->drafts;
    PrintedMemoryList lists[] = {
        {"memoryHeaps", "memoryHeapCount", "VkMemoryHeap", NO_COUNT, yyjson_mut_arr(drafts)},
        {"memoryTypes", "memoryTypeCount", "VkMemoryType", NO_COUNT, yyjson_mut_arr(drafts)}};
    Draft *budgets[] = {yyjson_mut_arr(drafts), yyjson_mut_arr(drafts)};
    for (lines_take(lines); lines_in_section(lines);) {
        if (read_memory_line(printout, &lists[0]) || read_memory_line(printout, &lists[1]))
            continue;
        PrintedLine line = lines_take(lines);
        if (line.value && (equals(line.name, "budget") || equals(line.name, "usage")))
            yyjson_mut_arr_add_uint(drafts, budgets[equals(line.name, "usage")],
                                    strtoull(line.value, NULL, 10));
    }
    Draft *printed = yyjson_mut_obj(drafts);
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        size_t whole_count = 0;
        DRAFT_EACH (item, lists[i].items)
            whole_count += yyjson_mut_obj_size(item) == registry_struct(lists[i].structure)->member_count &&
                           !yyjson_mut_is_null(DRAFT_AT(item, "flags")) &&
                           !yyjson_mut_is_null(DRAFT_AT(item, "propertyFlags"));
        if (list_is_whole(lines, lists[i].count, whole_count) && whole_count)
            draft_set(drafts, printed, lists[i].name, lists[i].items);
    }
    Draft *memory = finished_struct(printout, registry_struct("VkPhysicalDeviceMemoryProperties"), printed);
    add_budgets(printout, draft_set(drafts, printout->import->device, "memory", memory), budgets);
}
