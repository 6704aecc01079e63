#include "views.h"

#include "base/strings.h"
#include "printer.h"
#include "wording.h"

// Real drivers give a few hundred, and merging takes quadratic time.
enum { MOST_ENTRIES = 2000 };

#define CELLS(...) ((const char *[]){__VA_ARGS__})

static ViewTable new_view(Arena *arena, const char *id, const char *title, const char *columns)
{
    return (ViewTable){.id = id, .title = title, .columns = split(arena, columns, "|")};
}

// Rows that differ only in their last cell become one, whose last cell lists them all.
static void add_row(Arena *arena, ViewTable *view, const char *const *cells)
{
    if (++view->entry_count > MOST_ENTRIES)
        return;
    size_t last = view->columns.count - 1;
    FOR_EACH (row, view->rows) {
        size_t column = 0;
        while (column < last && equals(row->items[column], cells[column]))
            column++;
        if (column < last)
            continue;
        if (!strstr(arena_printf(arena, ", %s,", row->items[last]),
                    arena_printf(arena, ", %s,", cells[last])))
            row->items[last] = arena_printf(arena, "%s, %s", row->items[last], cells[last]);
        return;
    }
    Names row = {0};
    for (size_t column = 0; column <= last; column++)
        PUSH(arena, row, cells[column]);
    PUSH(arena, view->rows, row);
}

static Json *answers(ViewTable *view, const DeviceView *device, const char *command)
{
    Reading reading = view_query(device, command);
    view->is_incomplete |= reading.presence == PRESENCE_UNKNOWN;
    return reading.value;
}

static const char *component(Arena *arena, Json *entry, const char *member)
{
    return plain_words(arena, JSON_AT(entry, member), "VK_COMPONENT_TYPE_");
}

static const char *matrix_shape(Arena *arena, Json *entry)
{
    bool is_fixed = JSON_AT(entry, "MSize");
    return arena_printf(arena, "%sx%sx%s",
                        value_text(arena, JSON_AT(entry, is_fixed ? "MSize" : "MGranularity")),
                        value_text(arena, JSON_AT(entry, is_fixed ? "NSize" : "NGranularity")),
                        value_text(arena, JSON_AT(entry, is_fixed ? "KSize" : "KGranularity")));
}

// `conditions` holds the scope: it is the entry itself, or the input that it answers.
static void add_matrix(Arena *arena, ViewTable *view, const char *kind, Json *entry, Json *conditions)
{
    const char *result = component(arena, entry, JSON_AT(entry, "DType") ? "DType" : "ResultType");
    if (yyjson_is_true(JSON_AT(entry, "saturatingAccumulation")) ||
        json_has_string(JSON_AT(conditions, "flags"),
                        "VK_COOPERATIVE_MATRIX_SATURATING_ACCUMULATION_BIT_EXT"))
        result = arena_printf(arena, "%s saturating", result);
    add_row(arena, view,
            CELLS(kind, component(arena, entry, "AType"), component(arena, entry, "BType"),
                  component(arena, entry, "CType"), result,
                  plain_words(arena, JSON_AT(conditions, "scope"), "VK_SCOPE_"), matrix_shape(arena, entry)));
}

static ViewTable matrix_view(Arena *arena, const DeviceView *device)
{
    static const char *const QUERIES[][2] = {
        {"vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR", "KHR"},
        {"vkGetPhysicalDeviceCooperativeMatrixProperties2EXT", "EXT, any multiple"},
        {"vkGetPhysicalDeviceCooperativeMatrixPropertiesNV", "NV"},
        {"vkGetPhysicalDeviceCooperativeMatrixFlexibleDimensionsPropertiesNV", "NV, any multiple"},
    };
    ViewTable view =
        new_view(arena, "matrices", "Cooperative matrices", "Through|A|B|C|Result|Scope|Shapes (MxNxK)");
    for (size_t index = 0; index < COUNT_OF(QUERIES); index++)
        JSON_EACH (answer, answers(&view, device, QUERIES[index][0])) {
            Json *input = JSON_AT(answer, "input"), *output = JSON_AT(answer, "output");
            JSON_EACH (entry, output)
                add_matrix(arena, &view, QUERIES[index][1], entry, input);
            if (!input && yyjson_is_obj(answer))
                add_matrix(arena, &view, QUERIES[index][1], answer, answer);
            else
                view.is_incomplete |= !yyjson_is_arr(output);
        }
    return view;
}

static ViewTable vector_view(Arena *arena, const DeviceView *device)
{
    ViewTable view =
        new_view(arena, "vectors", "Cooperative vectors", "Input|Read as|Matrix|Bias|Result|Transposes");
    JSON_EACH (entry, answers(&view, device, "vkGetPhysicalDeviceCooperativeVectorPropertiesNV"))
        add_row(arena, &view,
                CELLS(component(arena, entry, "inputType"), component(arena, entry, "inputInterpretation"),
                      component(arena, entry, "matrixInterpretation"),
                      component(arena, entry, "biasInterpretation"), component(arena, entry, "resultType"),
                      value_text(arena, JSON_AT(entry, "transpose"))));
    return view;
}

// STD_VIDEO_H264_LEVEL_IDC_5_1, in whichever chained struct has it, gives "5.1".
static const char *video_level(Arena *arena, Json *capabilities)
{
    Json *level = NULL;
    JSON_EACH_KEY (name, members, capabilities)
        JSON_EACH_KEY (member, value, members)
            if (starts_with(member, "maxLevel"))
                level = value;
    const char *text = value_text(arena, level), *tail = strstr(text, "_LEVEL_");
    return tail ? join(arena, split(arena, OR_ELSE(strpbrk(tail, "0123456789"), tail), "_"), ".") : text;
}

// Without the words that only say what is usual, or that the picture's kind says.
static const char *video_profile(Arena *arena, Json *input)
{
    static const char *const TAILS[] = {" progressive", " interlaced", " without ", " support"};
    char *name = arena_strdup(arena, value_text(arena, JSON_AT(input, "profile")));
    for (size_t index = 0; index < COUNT_OF(TAILS); index++) {
        char *tail = strstr(name, TAILS[index]);
        if (tail)
            *tail = '\0';
    }
    return name;
}

// Such as "4:2:0", "4:2:2 interlaced" or "monochrome".
static const char *picture_kind(Arena *arena, Json *input)
{
    const char *chroma =
        plain_words(arena, JSON_AT(input, "chromaSubsampling"), "VK_VIDEO_CHROMA_SUBSAMPLING_");
    if (strlen(chroma) == strlen("420"))
        chroma = arena_printf(arena, "%c:%c:%c", chroma[0], chroma[1], chroma[2]);
    bool is_interlaced = strstr(OR_ELSE(JSON_STRING(input, "profile"), ""), " interlaced");
    return is_interlaced ? arena_printf(arena, "%s interlaced", chroma) : chroma;
}

// Such as "10", or "10/8" where the chroma's depth differs.
static const char *bit_depth(Arena *arena, Json *input)
{
    const char *luma = plain_words(arena, JSON_AT(input, "lumaBitDepth"), "VK_VIDEO_COMPONENT_BIT_DEPTH_");
    const char *chroma =
        plain_words(arena, JSON_AT(input, "chromaBitDepth"), "VK_VIDEO_COMPONENT_BIT_DEPTH_");
    return equals(luma, chroma) || equals(chroma, "none") ? luma : arena_printf(arena, "%s/%s", luma, chroma);
}

static void swap_last_columns(ViewTable *view)
{
    FOR_EACH (row, view->rows) {
        const char *last = row->items[row->count - 1];
        row->items[row->count - 1] = row->items[row->count - 2];
        row->items[row->count - 2] = last;
    }
}

// Merges by the last column but one, which the rows then list too.
static void merge_again(Arena *arena, ViewTable *view)
{
    ViewTable merged = {.columns = view->columns};
    swap_last_columns(view);
    FOR_EACH (row, view->rows)
        add_row(arena, &merged, row->items);
    view->rows = merged.rows;
    swap_last_columns(view);
}

static int compare_rows(const void *left, const void *right)
{
    const Names *first = left, *second = right;
    int order = 0;
    for (size_t column = 0; !order && column < first->count; column++)
        order = compare_naturally(first->items[column], second->items[column]);
    return order;
}

static ViewTable video_view(Arena *arena, const DeviceView *device)
{
    ViewTable view =
        new_view(arena, "video", "Video codecs", "Codec|Picture|Up to|Level|Bits (luma/chroma)|Profiles");
    JSON_EACH (answer, answers(&view, device, "vkGetPhysicalDeviceVideoCapabilitiesKHR")) {
        Json *input = JSON_AT(answer, "input"), *output = JSON_AT(answer, "output");
        if (!yyjson_is_obj(output)) {
            view.is_incomplete = true;
            continue;
        }
        const char *size =
            arena_printf(arena, "%sx%s", value_text(arena, JSON_AT(output, "maxCodedExtent", "width")),
                         value_text(arena, JSON_AT(output, "maxCodedExtent", "height")));
        add_row(arena, &view,
                CELLS(value_text(arena, JSON_AT(input, "codec")), picture_kind(arena, input), size,
                      video_level(arena, output), bit_depth(arena, input), video_profile(arena, input)));
    }
    SORT(view.rows, compare_rows);
    merge_again(arena, &view);
    return view;
}

static void add_tosa_operation(Arena *arena, ViewTable *view, Json *pair, Json *tosa, size_t family)
{
    static const char *const LISTS[][2] = {{"pProfiles", "profile"}, {"pExtensions", "extension"}};
    const char *cells[] = {
        [TOSA_OPERATION] = value_text(arena, JSON_AT(pair, "operation", "name")),
        [TOSA_ENGINE] = plain_words(arena, JSON_AT(pair, "engine", "type"),
                                    "VK_PHYSICAL_DEVICE_DATA_GRAPH_PROCESSING_ENGINE_TYPE_"),
        [TOSA_LEVEL] = plain_words(arena, JSON_AT(tosa, "level"), "VK_DATA_GRAPH_TOSA_LEVEL_"),
        [TOSA_FAMILIES] = arena_printf(arena, "%zu", family),
    };
    for (size_t index = 0; index < COUNT_OF(LISTS); index++) {
        view->is_incomplete |= !yyjson_is_arr(JSON_AT(tosa, LISTS[index][0]));
        JSON_EACH (entry, JSON_AT(tosa, LISTS[index][0])) {
            cells[TOSA_KIND] = LISTS[index][1];
            cells[TOSA_NAME] = value_text(arena, JSON_AT(entry, "name"));
            cells[TOSA_QUALITY] =
                plain_words(arena, JSON_AT(entry, "qualityFlags"), "VK_DATA_GRAPH_TOSA_QUALITY_");
            add_row(arena, view, cells);
        }
    }
}

ViewTable tosa_view(Arena *arena, const DeviceView *device)
{
    static const char TOSA[] = "VkQueueFamilyDataGraphTOSAPropertiesARM";
    ViewTable view =
        new_view(arena, "tosa", "TOSA", "Operation set|Engine|Level|Kind|Name|Quality|Queue families");
    Json *families = JSON_AT(device->device, "queueFamilies");
    bool is_recorded = yyjson_is_arr(families);
    size_t index = 0;
    JSON_EACH (family, families) {
        is_recorded &= yyjson_is_arr(JSON_AT(family, "dataGraph"));
        JSON_EACH (pair, JSON_AT(family, "dataGraph"))
            if (JSON_AT(pair, TOSA))
                add_tosa_operation(arena, &view, pair, JSON_AT(pair, TOSA), index);
        index++;
    }
    view.is_incomplete |=
        !is_recorded &&
        view_extension(device, "VK_ARM_data_graph_instruction_set_tosa").presence != PRESENCE_UNSUPPORTED;
    return view;
}

static const char *format_uses(Arena *arena, Json *features)
{
    static const char *const USES[][2] = {
        {"SAMPLED_IMAGE_BIT", "sample"},           {"SAMPLED_IMAGE_FILTER_LINEAR_BIT", "filter"},
        {"COLOR_ATTACHMENT_BIT", "render"},        {"COLOR_ATTACHMENT_BLEND_BIT", "blend"},
        {"DEPTH_STENCIL_ATTACHMENT_BIT", "depth"}, {"STORAGE_IMAGE_BIT", "store"},
        {"STORAGE_IMAGE_ATOMIC_BIT", "atomics"},
    };
    Names uses = {0};
    JSON_EACH (flag, features) {
        const char *name = yyjson_get_str(flag);
        if (!starts_with(name, "VK_FORMAT_FEATURE_"))
            continue;
        name +=
            strlen(starts_with(name, "VK_FORMAT_FEATURE_2_") ? "VK_FORMAT_FEATURE_2_" : "VK_FORMAT_FEATURE_");
        for (size_t index = 0; index < COUNT_OF(USES); index++)
            if (*name == *USES[index][0] && equals(name, USES[index][0]))
                PUSH(arena, uses, USES[index][1]);
    }
    return uses.count ? join(arena, uses, ", ") : NULL;
}

static ViewTable format_view(Arena *arena, const DeviceView *device)
{
    ViewTable view = new_view(arena, "uses", "Uses of formats, with optimal tiling", "Format|Uses");
    // Other tools leave out the formats of most extensions.
    view.is_incomplete = !yyjson_is_obj(JSON_AT(device->device, "formats")) ||
                         !equals(JSON_STRING(device->report, "source", "format"), "capsdump");
    JSON_EACH_KEY (format, structs, JSON_AT(device->device, "formats")) {
        Json *features = JSON_AT(structs, "VkFormatProperties", "optimalTilingFeatures");
        if (!yyjson_is_arr(features))
            features = JSON_AT(structs, "VkFormatProperties3", "optimalTilingFeatures");
        const char *uses = yyjson_is_arr(features) ? format_uses(arena, features) : "unknown";
        if (!uses)
            continue;
        Names *row = PUSH(arena, view.rows, (Names){0});
        PUSH(arena, *row, format);
        PUSH(arena, *row, uses);
    }
    return view;
}

ViewTables device_views(Arena *arena, const DeviceView *device)
{
    static ViewTable (*const MAKERS[])(Arena *, const DeviceView *) = {matrix_view, vector_view, video_view,
                                                                       tosa_view, format_view};
    ViewTables views = {0};
    for (size_t index = 0; index < COUNT_OF(MAKERS); index++)
        PUSH(arena, views, MAKERS[index](arena, device));
    return views;
}

const char *view_note(const ViewTable *view)
{
    if (view->entry_count > MOST_ENTRIES)
        return "There are too many to list here; the raw answers have them all.";
    if (!view->is_incomplete)
        return view->rows.count ? NULL : "None.";
    return view->rows.count ? "There may be more: a query failed, or is not in this report."
                            : "Unknown: the query failed, or is not in this report.";
}
