// compute: a device can be created, and each compute queue family runs a shader correctly.
#include "base/strings.h"
#include "model/values.h"
#include "worker/probes/shader.h"

static void run_shader(Probe *probe)
{
    const uint32_t first = 0, group_count = WORD_COUNT / GROUP_SIZE;
    Shader shader = shader_new(probe, 0);
    Pipeline *pipeline = shader_build_pipeline(probe, shader_describe_pipeline(probe, &shader));
    shader_expect(&shader, pipeline, first, group_count);
    VkCommandBuffer commands = shader_begin(probe, &shader, pipeline);
    CALL(probe, vkCmdPushConstants, commands, shader.program.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
         sizeof first, &first);
    CALL(probe, vkCmdDispatch, commands, group_count, 1, 1);
    probe_submit_and_compare(probe, &shader.words);
}

// The registry's tables describe only what a physical device can answer.
#define MODE(value)                                                                                          \
    {                                                                                                        \
        .name = #value, value                                                                                \
    }
static const Enumerant modes[] = {
    MODE(VK_DEVICE_GROUP_PRESENT_MODE_LOCAL_BIT_KHR),
    MODE(VK_DEVICE_GROUP_PRESENT_MODE_REMOTE_BIT_KHR),
    MODE(VK_DEVICE_GROUP_PRESENT_MODE_SUM_BIT_KHR),
    MODE(VK_DEVICE_GROUP_PRESENT_MODE_LOCAL_MULTI_DEVICE_BIT_KHR),
};
static const EnumInfo present_modes = {"VkDeviceGroupPresentModeFlagBitsKHR", modes, COUNT_OF(modes), true};

static void want_present_capabilities(Probe *probe)
{
    // The loader gives this command only where the instance enabled VK_KHR_surface.
    if (probe->target->api_version >= API_VERSION(1, 1, 0) &&
        probe->session->get_command(probe->session->instance, "vkDestroySurfaceKHR"))
        probe_want_extension(probe, "VK_KHR_swapchain");
}

// The one query that needs a logical device. Its failure says nothing about compute, so it gives null.
static Draft *present_capabilities(Probe *probe)
{
    DraftStore *drafts = probe->drafts;
    VkDeviceGroupPresentCapabilitiesKHR found = {VK_STRUCTURE_TYPE_DEVICE_GROUP_PRESENT_CAPABILITIES_KHR};
    if (!probe->get_device_command(probe->device, "vkGetDeviceGroupPresentCapabilitiesKHR") ||
        CALL(probe, vkGetDeviceGroupPresentCapabilitiesKHR, probe->device, &found) != VK_SUCCESS)
        return yyjson_mut_null(drafts);
    Draft *answer = yyjson_mut_obj(drafts);
    draft_set(drafts, answer, "presentMask", yyjson_mut_arr_with_uint32(drafts, found.presentMask, 1));
    draft_set(drafts, answer, "modes", draft_flags(drafts, &present_modes, found.modes));
    return answer;
}

void prepare_compute(Probe *probe)
{
    probe_need_compute_queue(probe);
    for (uint32_t family = probe->needs.families.items[0] + 1; family < probe->target->family_count; family++)
        if (probe->target->families[family].queueFlags & VK_QUEUE_COMPUTE_BIT)
            PUSH(probe->arena, probe->needs.families, family);
    want_present_capabilities(probe);
}

void probe_compute(Probe *probe)
{
    if (names_contain(probe->needs.extensions, "VK_KHR_swapchain"))
        probe_record(probe, "vkGetDeviceGroupPresentCapabilitiesKHR", present_capabilities(probe));
    Draft *proven = probe_record(probe, "queueFamilies", yyjson_mut_arr(probe->drafts));
    FOR_EACH (family, probe->needs.families) {
        probe->phase = arena_printf(probe->arena, "queue family %u", *family);
        if (*family != probe->family)
            probe_use_family(probe, *family);
        run_shader(probe);
        yyjson_mut_arr_add_uint(probe->drafts, proven, *family);
    }
    if (probe->needs.families.count == 1)
        probe_pass(probe, "a shader ran correctly on the one compute queue family");
    probe_pass(probe, "a shader ran correctly on each of %zu compute queue families",
               probe->needs.families.count);
}
