#include "formats/vulkaninfo/printout.h"

#include "formats/import/profiles.h"
#include "formats/vulkaninfo/device.h"
#include "formats/vulkaninfo/format_groups.h"
#include "formats/vulkaninfo/instance.h"
#include "formats/vulkaninfo/queries.h"
#include "formats/vulkaninfo/surfaces.h"
#include "formats/vulkaninfo/video_profiles.h"
#include "model/report.h"

static const struct {
    void (*read)(Printout *printout);
    bool is_of_gpu;
} SECTION_READERS[HEADING_END] = {
    [HEADING_INSTANCE_VERSION] = {read_printed_instance_version},
    [HEADING_INSTANCE_EXTENSIONS] = {read_printed_instance_extensions},
    [HEADING_LAYERS] = {read_printed_layers},
    [HEADING_SURFACES] = {read_printed_surfaces},
    [HEADING_GROUPS] = {read_printed_groups},
    [HEADING_DEVICE_STRUCT] = {read_printed_device_struct, true},
    [HEADING_DEVICE_EXTENSIONS] = {read_printed_device_extensions, true},
    [HEADING_QUEUE_FAMILIES] = {read_printed_queue_families, true},
    [HEADING_MEMORY] = {read_printed_memory, true},
    [HEADING_TOOLS] = {read_printed_tools, true},
    [HEADING_QUERY] = {read_printed_query, true},
    [HEADING_FORMATS] = {read_printed_formats, true},
    [HEADING_VIDEO] = {read_printed_video_profiles, true},
};

typedef struct {
    Printout printout;
    SourceSet sources; // of all the devices
    size_t gpu_count;
    bool is_summary;
} PrintoutImport;

static void finish_gpu(PrintoutImport *work)
{
    Printout *printout = &work->printout;
    Import *import = printout->import;
    PrintedGpu *gpu = &printout->gpu;
    if (!gpu->block)
        return;
    Json *block = json_view_of_draft(import->arena, gpu->block);
    import_profile_block(import, block);
    if (JSON_AT(block, "extensions") && !gpu->has_all_extensions) {
        Draft *losses = import_losses(import), *partial = DRAFT_AT(losses, "partialExtensions");
        yyjson_mut_arr_add_uint(import->drafts,
                                partial ? partial
                                        : yyjson_mut_obj_add_arr(import->drafts, losses, "partialExtensions"),
                                work->gpu_count - 1);
    }
    for (size_t i = 0; i < registry_source_count; i++) {
        import->sources.has[i] |=
            !gpu->has_all_extensions && registry_sources[i].kind == SOURCE_DEVICE_EXTENSION;
        work->sources.has[i] |= import->sources.has[i];
    }
    finish_printed_formats(printout);
    finish_printed_queries(printout);
    work->is_summary |= gpu->is_summary;
    printout->lines.is_cut_off |=
        !DRAFT_AT(gpu->core, "deviceName") ||
        (!gpu->is_summary && !JSON_AT(block, "features", "VkPhysicalDeviceFeatures"));
}

static bool begin_gpu(PrintoutImport *work, size_t number, Error *error)
{
    Printout *printout = &work->printout;
    DraftStore *drafts = printout->drafts;
    if (number >= MAX_PRINTED_GPUS)
        return fail(error, "it has more than the limit of %d GPUs", MAX_PRINTED_GPUS);
    if (work->gpu_count && number <= printout->gpu.number)
        return fail(error, "GPU%zu comes twice; keep the output of one run", number);
    finish_gpu(work);
    printout->lines.has_gap = false;
    if (work->gpu_count++)
        import_next_device(printout->import);
    Draft *block = yyjson_mut_obj(drafts), *properties = yyjson_mut_obj_add_obj(drafts, block, "properties");
    printout->gpu = (PrintedGpu){
        block, yyjson_mut_obj_add_obj(drafts, properties, "VkPhysicalDeviceProperties"), .number = number};
    return true;
}

static size_t number_of_gpu(PrintedLine heading)
{
    return strtoul(heading.name + strlen("GPU"), NULL, 10);
}

// What follows a gap is another GPU's if that one's heading was lost in it.
static bool may_be_another_gpus(Printout *printout)
{
    PrintedGpu *gpu = &printout->gpu;
    if (!printout->lines.has_gap || gpu->is_gap_judged)
        return gpu->may_have_ended;
    PrintedLines ahead = printout->lines;
    while (ahead.line.heading != HEADING_GPU && ahead.line.heading != HEADING_END)
        lines_take(&ahead);
    size_t next = ahead.line.heading == HEADING_GPU ? number_of_gpu(ahead.line) : printout->stated_gpu_count;
    gpu->is_gap_judged = true;
    gpu->may_have_ended = next != gpu->number + 1;
    printout->lines.is_cut_off |= gpu->may_have_ended;
    return gpu->may_have_ended;
}

static bool read_section(PrintoutImport *work, Error *error)
{
    Printout *printout = &work->printout;
    const PrintedLine *line = &printout->lines.line;
    if (line->heading == HEADING_GPU) {
        if (!begin_gpu(work, number_of_gpu(lines_take(&printout->lines)), error))
            return false;
        read_printed_summary(printout);
        return true;
    }
    // A paste may have lost the line that numbers a GPU.
    bool begins_gpu = line->heading == HEADING_DEVICE_STRUCT &&
                      equals(line->name, "VkPhysicalDeviceProperties") &&
                      (!work->gpu_count || yyjson_mut_obj_size(printout->gpu.core));
    if (begins_gpu && !begin_gpu(work, work->gpu_count ? printout->gpu.number + 1 : 0, error))
        return false;
    if (SECTION_READERS[line->heading].read &&
        (!SECTION_READERS[line->heading].is_of_gpu || (work->gpu_count && !may_be_another_gpus(printout))))
        SECTION_READERS[line->heading].read(printout);
    else
        lines_take(&printout->lines);
    return true;
}

// vulkaninfo leaves out the bits that are newer than itself, and the file does not say how new it is. Those
// of Vulkan 1.0 and those that it names somewhere are sure.
static void record_lost_flags(PrintoutImport *work)
{
    Import *import = work->printout.import;
    SourceSet first_version = {0};
    sources_add_core(&first_version, API_VERSION(1, 0, 0));
    Draft *lost = yyjson_mut_obj_add_arr(import->drafts, import_losses(import), "flags");
    FOR_EACH (printed, work->printout.bits)
        for (const Enumerant *value = printed->type->values;
             value < printed->type->values + printed->type->count; value++) {
            uint64_t bit = (uint64_t)value->value;
            if (bit & ~printed->bits && !(bit & (bit - 1)) &&
                !is_provided(&first_version, value->providers) &&
                is_provided(&work->sources, value->providers))
                yyjson_mut_arr_add_str(import->drafts, lost, value->name);
        }
}

static void add_notes(PrintoutImport *work)
{
    Printout *printout = &work->printout;
    Import *import = printout->import;
    if (work->is_summary)
        import_note_file(import, "import-partial",
                         "vulkaninfo's summary has only each device's name, type and versions.",
                         "Run capsdump on that machine for the rest, or vulkaninfo without --summary.");
    else
        import_note_file(
            import, "import-partial",
            "vulkaninfo has few vendors' structs and few queries, and it rounds floats to 6 digits.",
            "Run capsdump on that machine for the rest.");
    bool lacks_gpus = work->gpu_count < printout->stated_gpu_count;
    bool skips_a_number = work->gpu_count <= printout->gpu.number;
    if (!lacks_gpus && !skips_a_number && !printout->lines.is_cut_off)
        return;
    if (work->gpu_count != printout->stated_gpu_count)
        yyjson_mut_obj_add_true(import->drafts, import_losses(import), "devices");
    const char *message =
        !lacks_gpus
            ? "The file is cut off, and what it lacks is unknown."
            : arena_printf(import->arena, "The file is cut off: it has %zu of the machine's %zu devices.",
                           work->gpu_count, printout->stated_gpu_count);
    draft_append(DRAFT_AT(import->report, "problems"),
                 report_draft_problem(import->drafts,
                                      (Problem){"warning", "import-cut-off", "import", message,
                                                "Ask for the whole of vulkaninfo's output, as a file."}));
}

static bool import_printout(Import *import, PrintedLines lines, Error *error)
{
    PrintoutImport *work = ARENA_NEW(import->arena, PrintoutImport);
    Printout *printout = &work->printout;
    *printout = (Printout){import, import->drafts, lines};
    while (printout->lines.line.heading != HEADING_END)
        if (!read_section(work, error))
            return false;
    if (printout->lines.line_count > MAX_PRINTED_LINES)
        return fail(error, "it has more than the limit of %d lines and values", MAX_PRINTED_LINES);
    if (!work->gpu_count)
        return fail(error, "it is cut off before its first GPU, or vulkaninfo found none");
    finish_gpu(work);
    finish_printed_groups(printout);
    yyjson_mut_obj_add_uint(import->drafts, import_losses(import), "floatDigits", PROFILE_FLOAT_DIGITS);
    yyjson_mut_obj_add_true(import->drafts, import_losses(import), "unregisteredFlags");
    record_lost_flags(work);
    add_notes(work);
    return true;
}

bool import_vulkaninfo_text(Import *import, const char *bytes, size_t size, Error *error)
{
    if (!memchr(bytes, '\n', size))
        return fail(error, "its lines were joined into one, or end with CR alone");
    return import_printout(import, lines_of_text(import->arena, bytes, size), error);
}

bool import_vulkaninfo_html(Import *import, const char *bytes, size_t size, Error *error)
{
    return import_printout(import, lines_of_html(import->arena, bytes, size), error);
}
