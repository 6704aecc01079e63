// The kinds of image whose limits --full asks for. docs/commands.md states the set.
#include "base/strings.h"
#include "worker/inputs.h"

static const char *const TYPES[][2] = {{"VK_IMAGE_TYPE_1D", "VK_IMAGE_VIEW_TYPE_1D"},
                                       {"VK_IMAGE_TYPE_2D", "VK_IMAGE_VIEW_TYPE_2D"},
                                       {"VK_IMAGE_TYPE_3D", "VK_IMAGE_VIEW_TYPE_3D"}};
enum { TYPE_2D = 1 };

static const char *const TILINGS[][2] = {{"VK_IMAGE_TILING_OPTIMAL", "optimalTilingFeatures"},
                                         {"VK_IMAGE_TILING_LINEAR", "linearTilingFeatures"}};
enum { TILING_OPTIMAL = 0 };

// A usage is asked about only for formats that have its feature.
static const struct {
    const char *usage, *feature_struct, *feature;
} USAGES[] = {
    {"VK_IMAGE_USAGE_SAMPLED_BIT", "VkFormatProperties", "VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT"},
    {"VK_IMAGE_USAGE_STORAGE_BIT", "VkFormatProperties", "VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT"},
    {"VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT", "VkFormatProperties", "VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT"},
    {"VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT", "VkFormatProperties",
     "VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT"},
    {"VK_IMAGE_USAGE_HOST_TRANSFER_BIT_EXT", "VkFormatProperties3",
     "VK_FORMAT_FEATURE_2_HOST_IMAGE_TRANSFER_BIT_EXT"},
};
enum { USAGE_SAMPLED = 0 };

typedef struct {
    const char *format;
    size_t type, tiling, usage;
} ImageKind;

static Draft *add_image(Session *session, Draft *inputs, ImageKind kind, const char *flag)
{
    Draft *input = add_input(session, inputs, NULL);
    set_named(session, input, "format", kind.format, false);
    set_named(session, input, "type", TYPES[kind.type][0], false);
    set_named(session, input, "tiling", TILINGS[kind.tiling][0], false);
    set_named(session, input, "usage", registry_enumerant(USAGES[kind.usage].usage)->name, true);
    set_named(session, input, "flags", flag, true);
    Draft *view = kind.usage == USAGE_SAMPLED
                      ? add_chained(session, input, "VkPhysicalDeviceImageViewImageFormatInfoEXT")
                      : NULL;
    if (view)
        set_named(session, view, "imageViewType", TYPES[kind.type][1], false);
    return input;
}

// The plainest texture is also asked about as a cube map, and with each external handle type.
static void add_texture_variants(Session *session, Draft *inputs, ImageKind kind, Names handle_types)
{
    add_image(session, inputs, kind, "VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT");
    FOR_EACH (type, handle_types)
        set_named(session,
                  add_chained(session, add_image(session, inputs, kind, NULL),
                              "VkPhysicalDeviceExternalImageFormatInfo"),
                  "handleType", *type, false);
}

static bool has_usage(const Session *session, Draft *format, ImageKind kind)
{
    const Enumerant *feature = registry_enumerant(USAGES[kind.usage].feature);
    return feature && provided_value(session, USAGES[kind.usage].usage) &&
           draft_has_string(DRAFT_AT(format, USAGES[kind.usage].feature_struct, TILINGS[kind.tiling][1]),
                            feature->name);
}

static bool exists_on_this_system(const char *handle_type)
{
    return os_platform == OS_WINDOWS ? !strstr(handle_type, "_FD_") && !strstr(handle_type, "_DMA_BUF_")
                                     : !strstr(handle_type, "_WIN32") && !strstr(handle_type, "_D3D");
}

static Names external_handle_types(Session *session)
{
    const StructInfo *info = registry_struct("VkPhysicalDeviceExternalImageFormatInfo");
    Names all = provided_values(session, info->members->enumeration), here = {0};
    FOR_EACH (type, all)
        if (is_provided(&session->sources, info->providers) && exists_on_this_system(*type))
            PUSH(session->arena, here, *type);
    return here;
}

void image_kinds(Session *session, Draft *inputs)
{
    Names handle_types = external_handle_types(session);
    for (ImageKind kind = {0}; kind.tiling < COUNT_OF(TILINGS); kind.tiling++)
        for (kind.usage = 0; kind.usage < COUNT_OF(USAGES); kind.usage++)
            DRAFT_EACH_KEY (name, format, DRAFT_AT(session->device, "formats")) {
                if (!has_usage(session, format, kind))
                    continue;
                kind.format = name;
                for (kind.type = 0; kind.type < COUNT_OF(TYPES); kind.type++)
                    add_image(session, inputs, kind, NULL);
                kind.type = TYPE_2D;
                if (kind.tiling == TILING_OPTIMAL && kind.usage == USAGE_SAMPLED)
                    add_texture_variants(session, inputs, kind, handle_types);
            }
}

static bool is_plain_texture(Draft *image)
{
    return equals(DRAFT_STRING(image, "tiling"), TILINGS[TILING_OPTIMAL][0]) &&
           !equals(DRAFT_STRING(image, "type"), TYPES[0][0]) &&
           !yyjson_mut_arr_size(DRAFT_AT(image, "flags")) &&
           draft_has_string(DRAFT_AT(image, "usage"), USAGES[USAGE_SAMPLED].usage) &&
           !DRAFT_AT(image, "VkPhysicalDeviceExternalImageFormatInfo");
}

// Each 2D and 3D texture, at each sample count that it has.
void sparse_image_kinds(Session *session, Draft *inputs)
{
    static const char *const KEPT[] = {"type", "tiling", "usage"};
    if (!yyjson_mut_is_true(device_member(session, "features", "sparseBinding")))
        return;
    DRAFT_EACH (row, earlier_answer(session, QUERY_IMAGE_LIMITS)) {
        Draft *image = DRAFT_AT(row, "input");
        if (!is_plain_texture(image))
            continue;
        DRAFT_EACH (format, DRAFT_AT(image, "format"))
            DRAFT_EACH (samples, DRAFT_AT(row, "output", "imageFormatProperties", "sampleCounts")) {
                if (!registry_enumerant(yyjson_mut_get_str(samples)))
                    continue;
                Draft *input = add_input(session, inputs, NULL);
                copy_into(session, input, "format", format);
                for (size_t i = 0; i < COUNT_OF(KEPT); i++)
                    copy_into(session, input, KEPT[i], DRAFT_AT(image, KEPT[i]));
                copy_into(session, input, "samples", samples);
            }
    }
}
