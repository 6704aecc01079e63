// compute: a device can be created, and each compute queue family runs a shader correctly.
#include "model/values.h"
#include "worker/probes/shader.h"

static void run_shader(Probe *probe)
{
    const uint32_t first = 0, group_count = WORD_COUNT / GROUP_SIZE;
    Shader shader = shader_new(probe, 0);
    Pipeline *pipeline = shader_build_pipeline(probe, shader_describe_pipeline(probe, &shader));
    shader_expect(&shader, pipeline, first, group_count);
    VkCommandBuffer commands = shader_begin(probe, &shader, pipeline);
    CALL(probe, vkCmdPushConstants, commands, shader.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof first,
         &first);
    CALL(probe, vkCmdDispatch, commands, group_count, 1, 1);
    probe_submit_and_compare(probe, &shader.words);
}

// The registry's tables describe only what a physical device can answer.
#define MODE(name)                                                                                           \
    {                                                                                                        \
#name, name                                                                                          \
    }
static const Enumerant modes[] = {
    MODE(VK_DEVICE_GROUP_PRESENT_MODE_LOCAL_BIT_KHR),
    MODE(VK_DEVICE_GROUP_PRESENT_MODE_REMOTE_BIT_KHR),
    MODE(VK_DEVICE_GROUP_PRESENT_MODE_SUM_BIT_KHR),
    MODE(VK_DEVICE_GROUP_PRESENT_MODE_LOCAL_MULTI_DEVICE_BIT_KHR),
};
static const EnumInfo present_modes = {"VkDeviceGroupPresentModeFlagBitsKHR", modes, COUNT_OF(modes), true};

static bool want_present_capabilities(Probe *probe)
{
    // The loader gives this command only where the instance enabled VK_KHR_surface.
    const ProbeTarget *target = probe->target;
    return target->api_version >= API_VERSION(1, 1, 0) &&
           target->get_instance_command(target->instance, "vkDestroySurfaceKHR") &&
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

void probe_compute(Probe *probe)
{
    bool can_present = want_present_capabilities(probe);
    probe->on_every_family = true;
    probe_open_device(probe);
    if (can_present)
        probe_record(probe, "vkGetDeviceGroupPresentCapabilitiesKHR", present_capabilities(probe));
    Draft *proven = probe_record(probe, "queueFamilies", yyjson_mut_arr(probe->drafts));
    FOR_EACH (family, probe->families) {
        probe->phase = arena_printf(probe->arena, "queue family %u", *family);
        if (family != probe->families.items)
            probe_use_family(probe, *family);
        run_shader(probe);
        yyjson_mut_arr_add_uint(probe->drafts, proven, *family);
    }
    if (probe->families.count == 1)
        probe_pass(probe, "a shader ran correctly on the one compute queue family");
    probe_pass(probe, "a shader ran correctly on each of %zu compute queue families", probe->families.count);
}
