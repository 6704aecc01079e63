#include "facts.h"

#include <inttypes.h>

#include "base/strings.h"
#include "model/gpus.h"
#include "model/headlines.h"
#include "views.h"

typedef struct {
    Arena *arena;
    const DeviceView *view;
    Json *device;
    Facts facts;
} FactList;

// Adds a phrase to the last fact, or to a new one if the label differs.
PRINTF_LIKE(4, 5) static void say(FactList *list, const char *label, Style style, const char *format, ...)
{
    Facts *facts = &list->facts;
    if (!facts->count || !equals(facts->items[facts->count - 1].label, label))
        PUSH(list->arena, *facts, (Fact){.label = label});
    va_list values;
    va_start(values, format);
    Phrase phrase = {arena_vprintf(list->arena, format, values), style};
    va_end(values);
    PUSH(list->arena, facts->items[facts->count - 1].phrases, phrase);
}

static const char *summary_text(FactList *list, const char *key)
{
    return value_text(list->arena, JSON_AT(list->device, "summary", key));
}

static Json *property(FactList *list, const char *structure, const char *member)
{
    return read_named_member(list->view, structure, member).value;
}

static void say_driver(FactList *list)
{
    const char *driver = JSON_STRING(list->device, "summary", "driver");
    say(list, "Driver", STYLE_PLAIN, "%s %s", driver ? driver : "version",
        summary_text(list, "driverVersion"));
    if (JSON_STRING(list->device, "summary", "driverRelease"))
        say(list, "Driver", STYLE_PLAIN, "release %s", summary_text(list, "driverRelease"));
    say(list, "Driver", STYLE_PLAIN, "Vulkan %s", summary_text(list, "apiVersion"));
    Json *extensions = JSON_AT(list->device, "extensions");
    if (yyjson_is_obj(extensions))
        say(list, "Driver", STYLE_PLAIN, "%zu extension%s", yyjson_obj_size(extensions),
            yyjson_obj_size(extensions) == 1 ? "" : "s");
}

static void say_memory(FactList *list)
{
    Json *bytes = JSON_AT(list->device, "summary", "memoryBytes"),
         *own = JSON_AT(list->device, "summary", "vramBytes");
    if (yyjson_is_uint(bytes))
        say(list, "Memory", STYLE_PLAIN, "%s %s", bytes_text(list->arena, yyjson_get_uint(bytes)),
            yyjson_is_uint(own) && !yyjson_get_uint(own) ? "shared with the system" : "device-local");
    else
        say(list, "Memory", STYLE_WARNING, "unknown");
}

static void say_compute(FactList *list)
{
    Json *cores = property(list, "VkPhysicalDeviceShaderSMBuiltinsPropertiesNV", "shaderSMCount");
    Json *subgroup = property(list, "VkPhysicalDeviceSubgroupProperties", "subgroupSize");
    Json *shared =
        JSON_AT(property(list, "VkPhysicalDeviceProperties", "limits"), "maxComputeSharedMemorySize");
    if (yyjson_is_uint(cores))
        say(list, "Compute", STYLE_PLAIN, "%" PRIu64 " SMs", yyjson_get_uint(cores));
    if (yyjson_is_uint(subgroup))
        say(list, "Compute", STYLE_PLAIN, "subgroups of %" PRIu64, yyjson_get_uint(subgroup));
    if (yyjson_is_uint(shared))
        say(list, "Compute", STYLE_PLAIN, "%s shared memory",
            bytes_text(list->arena, yyjson_get_uint(shared)));
}

// Each family counts as the first of these that it can do.
static void say_queues(FactList *list)
{
    static const char *const KINDS[][2] = {
        {"VK_QUEUE_GRAPHICS_BIT", "graphics"},
        {"VK_QUEUE_COMPUTE_BIT", "compute"},
        {"VK_QUEUE_VIDEO_DECODE_BIT_KHR", "decode"},
        {"VK_QUEUE_VIDEO_ENCODE_BIT_KHR", "encode"},
        {"VK_QUEUE_OPTICAL_FLOW_BIT_NV", "optical flow"},
        {"VK_QUEUE_DATA_GRAPH_BIT_ARM", "data graph"},
        {"VK_QUEUE_TRANSFER_BIT", "transfer"},
        {NULL, "other"},
    };
    uint64_t counts[COUNT_OF(KINDS)] = {0};
    Json *families = JSON_AT(list->device, "queueFamilies");
    bool is_known = yyjson_is_arr(families);
    JSON_EACH (family, families) {
        Json *core = JSON_AT(family, "VkQueueFamilyProperties");
        size_t kind = 0;
        while (KINDS[kind][0] && !json_has_string(JSON_AT(core, "queueFlags"), KINDS[kind][0]))
            kind++;
        counts[kind] += JSON_UINT(core, "queueCount");
        is_known &= yyjson_is_uint(JSON_AT(core, "queueCount"));
    }
    for (size_t kind = 0; kind < COUNT_OF(KINDS); kind++)
        if (counts[kind])
            say(list, "Queues", STYLE_PLAIN, "%" PRIu64 " %s", counts[kind], KINDS[kind][1]);
    if (!is_known)
        say(list, "Queues", STYLE_WARNING, "unknown");
}

static void say_headlines(FactList *list, Support support, const char *label, Style style)
{
    for (const Headline *headline = HEADLINES; headline->name; headline++)
        if (headline_support(list->view, headline) == support)
            say(list, label, style, "%s", headline->name);
}

static bool lists_extension(FactList *list, const char *name)
{
    return view_extension(list->view, name).value;
}

static void say_vendor_structs(FactList *list)
{
    static const struct {
        const char *label, *extension, *name;
    } STRUCTS[] = {
        {"AMD cores", "VK_AMD_shader_core_properties2", "VkPhysicalDeviceShaderCoreProperties2AMD"},
        {"DGC compute", "VK_NV_device_generated_commands_compute",
         "VkPhysicalDeviceDeviceGeneratedCommandsComputeFeaturesNV"},
        {"DGC NV", "VK_NV_device_generated_commands", "VkPhysicalDeviceDeviceGeneratedCommandsFeaturesNV"},
        {"DGC EXT", "VK_EXT_device_generated_commands", "VkPhysicalDeviceDeviceGeneratedCommandsFeaturesEXT"},
    };
    for (size_t index = 0; index < COUNT_OF(STRUCTS); index++) {
        Json *members = read_named_struct(list->view, STRUCTS[index].name).value;
        JSON_EACH_KEY (member, value, members)
            say(list, STRUCTS[index].label, yyjson_is_false(value) ? STYLE_DIM : STYLE_PLAIN, "%s %s", member,
                value_text(list->arena, value));
        if (!members && lists_extension(list, STRUCTS[index].extension))
            say(list, STRUCTS[index].label, STYLE_WARNING, "unknown");
    }
}

// The TOSA view has a row for each profile and extension; here each operation set takes one line.
static void say_tosa(FactList *list)
{
    ViewTable view = tosa_view(list->arena, list->view);
    const char *previous = NULL;
    FOR_EACH (row, view.rows) {
        const char **cells = row->items;
        const char *heading = arena_printf(list->arena, "%s level %s on queue family %s",
                                           cells[TOSA_OPERATION], cells[TOSA_LEVEL], cells[TOSA_FAMILIES]);
        if (!equals(heading, previous)) {
            PUSH(list->arena, list->facts, (Fact){.label = "TOSA"});
            say(list, "TOSA", STYLE_PLAIN, "%s", heading);
        }
        previous = heading;
        say(list, "TOSA", STYLE_PLAIN, "%s %s (%s)", cells[TOSA_KIND], cells[TOSA_NAME], cells[TOSA_QUALITY]);
    }
    if (view.is_incomplete && lists_extension(list, "VK_ARM_data_graph_instruction_set_tosa"))
        say(list, "TOSA", STYLE_WARNING, view.rows.count ? "the rest unknown" : "unknown");
}

static PlacedDevice place_of(Arena *arena, Json *report, Json *device)
{
    GpuInventory inventory = gpu_inventory(arena, report);
    const PlacedDevice *place = placed_device(&inventory, device);
    return place ? *place : (PlacedDevice){device, device};
}

static void say_standing(FactList *list)
{
    PlacedDevice place = place_of(list->arena, list->view->report, list->device);
    if (place.preferred != place.device)
        say(list, "Hardware", STYLE_PLAIN, "the same as GPU %" PRIu64, JSON_UINT(place.preferred, "index"));
    if (place.hidden_by)
        say(list, "Hidden", STYLE_WARNING, "from programs, by %s", place.hidden_by);
}

Facts device_facts(Arena *arena, const DeviceView *device)
{
    FactList list = {arena, device, device->device};
    say_standing(&list);
    say_driver(&list);
    say_memory(&list);
    say_compute(&list);
    say_queues(&list);
    say_headlines(&list, SUPPORT_YES, "Has", STYLE_GOOD);
    say_headlines(&list, SUPPORT_NO, "Lacks", STYLE_DIM);
    say_headlines(&list, SUPPORT_UNKNOWN, "Unknown", STYLE_WARNING);
    say_vendor_structs(&list);
    say_tosa(&list);
    return list.facts;
}

const char *free_memory_text(Arena *arena, Json *device)
{
    Json *bytes = JSON_AT(device, "summary", "freeBytes");
    return yyjson_is_uint(bytes) ? arena_printf(arena, "%s free", bytes_text(arena, yyjson_get_uint(bytes)))
                                 : NULL;
}

Names device_location(Arena *arena, Json *report, Json *device)
{
    Names parts = {0};
    Json *card = place_of(arena, report, device).card;
    const char *address = card ? JSON_STRING(card, "address") : JSON_STRING(device, "summary", "pciAddress");
    uint64_t width = JSON_UINT(card, "link", "width"), most = JSON_UINT(card, "link", "maxWidth");
    double speed = yyjson_get_num(JSON_AT(card, "link", "maxSpeed"));
    if (address)
        PUSH(arena, parts, address);
    if (width && width < most)
        PUSH(arena, parts, arena_printf(arena, "PCIe x%" PRIu64 " of x%" PRIu64, width, most));
    else if (width)
        PUSH(arena, parts, arena_printf(arena, "PCIe x%" PRIu64, width));
    if (speed > 0)
        PUSH(arena, parts, arena_printf(arena, "up to %g GT/s", speed));
    if (yyjson_is_uint(JSON_AT(card, "numaNode")))
        PUSH(arena, parts, arena_printf(arena, "NUMA node %" PRIu64, JSON_UINT(card, "numaNode")));
    const DeviceView *view = view_device(arena, report, device);
    const char *luid =
        yyjson_get_str(read_named_member(view, "VkPhysicalDeviceIDProperties", "deviceLUID").value);
    if (luid &&
        yyjson_is_true(read_named_member(view, "VkPhysicalDeviceIDProperties", "deviceLUIDValid").value))
        PUSH(arena, parts, arena_printf(arena, "LUID %s", luid));
    return parts;
}

Names host_facts(Arena *arena, Json *report)
{
    static const char *const FACTS[][3] = {{"host", "os", ""},
                                           {"host", "kernel", "kernel "},
                                           {"host", "arch", ""},
                                           {"instance", "apiVersion", "loader "}};
    Names facts = {0};
    for (size_t index = 0; index < COUNT_OF(FACTS); index++) {
        const char *text = JSON_STRING(report, FACTS[index][0], FACTS[index][1]);
        if (text && *text)
            PUSH(arena, facts, arena_printf(arena, "%s%s", FACTS[index][2], text));
    }
    return facts;
}
