// cu-launch: VK_NVX_binary_import runs a kernel, with its arguments passed in either way.
#include "worker/probes/kernel.h"

// The tags of cuLaunchKernel's list of extras.
enum { EXTRA_END, EXTRA_BUFFER_POINTER, EXTRA_BUFFER_SIZE };

static void launch_kernel(Probe *probe, VkCuFunctionNVX function, bool with_extras)
{
    probe->phase = with_extras ? "launch with pExtras" : "launch with pParams";
    Launch *launch = kernel_prepare_launch(probe);
    size_t size = offsetof(KernelArguments, multiplier) + sizeof launch->arguments.multiplier;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const void *extras[] = {(void *)EXTRA_BUFFER_POINTER, &launch->arguments, (void *)EXTRA_BUFFER_SIZE,
                            &size, (void *)EXTRA_END};
    VkCuLaunchInfoNVX info = {VK_STRUCTURE_TYPE_CU_LAUNCH_INFO_NVX, .function = function, KERNEL_SHAPE};
    if (with_extras) {
        info.extraCount = 1; // the driver counts lists, not slots
        info.pExtras = extras;
    } else {
        info.paramCount = COUNT_OF(launch->pointers);
        info.pParams = launch->pointers;
    }
    VkCommandBuffer commands = probe_begin(probe);
    CALL(probe, vkCmdCuLaunchKernelNVX, commands, &info);
    probe_submit_and_compare(probe, &launch->words);
}

void prepare_cu_launch(Probe *probe)
{
    probe_need_extension(probe, "VK_NVX_binary_import");
    kernel_state_needs(probe);
}

void probe_cu_launch(Probe *probe)
{
    VkCuModuleCreateInfoNVX module = {VK_STRUCTURE_TYPE_CU_MODULE_CREATE_INFO_NVX,
                                      .dataSize = KERNEL_PTX_SIZE, .pData = KERNEL_PTX};
    VkCuFunctionCreateInfoNVX entry = {VK_STRUCTURE_TYPE_CU_FUNCTION_CREATE_INFO_NVX,
                                       .module = CREATE(probe, CuModuleNVX, &module), .pName = KERNEL_NAME};
    VkCuFunctionNVX function = CREATE(probe, CuFunctionNVX, &entry);
    launch_kernel(probe, function, false);
    launch_kernel(probe, function, true);
    probe_pass(probe, "a PTX kernel ran correctly with pParams and with pExtras");
}
