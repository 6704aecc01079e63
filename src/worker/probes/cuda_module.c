// cuda-module: VK_NV_cuda_kernel_launch runs a kernel from PTX, and again from that module's binary cache.
#include "worker/probes/kernel.h"

#ifdef VK_NV_cuda_kernel_launch

static VkCudaModuleNV load_and_launch(Probe *probe, const void *code, size_t size)
{
    VkCudaModuleCreateInfoNV module = {VK_STRUCTURE_TYPE_CUDA_MODULE_CREATE_INFO_NV, .dataSize = size,
                                       .pData = code};
    VkCudaFunctionCreateInfoNV entry = {VK_STRUCTURE_TYPE_CUDA_FUNCTION_CREATE_INFO_NV,
                                        .module = CREATE(probe, CudaModuleNV, &module), .pName = KERNEL_NAME};
    Launch *launch = kernel_prepare_launch(probe);
    VkCudaLaunchInfoNV info = {
        .sType = VK_STRUCTURE_TYPE_CUDA_LAUNCH_INFO_NV,
        .function = CREATE(probe, CudaFunctionNV, &entry),
        KERNEL_SHAPE,
        .paramCount = COUNT_OF(launch->pointers),
        .pParams = launch->pointers,
    };
    VkCommandBuffer commands = probe_begin(probe);
    CALL(probe, vkCmdCudaLaunchKernelNV, commands, &info);
    probe_submit_and_compare(probe, &launch->words);
    return entry.module;
}

static void *read_cache(Probe *probe, VkCudaModuleNV module, size_t *size)
{
    MUST(probe, vkGetCudaModuleCacheNV, probe->device, module, size, NULL);
    if (!*size || *size > PROBE_MEMORY_LIMIT)
        probe_fail(probe, "vkGetCudaModuleCacheNV gave a size of %zu bytes", *size);
    void *cache = arena_zeroed(probe->arena, *size);
    MUST(probe, vkGetCudaModuleCacheNV, probe->device, module, size, cache);
    return cache;
}

#endif

void prepare_cuda_module(Probe *probe)
{
    probe_need_extension(probe, "VK_NV_cuda_kernel_launch");
    probe_need_feature(probe, "VkPhysicalDeviceCudaKernelLaunchFeaturesNV", "cudaKernelLaunchFeatures");
    kernel_state_needs(probe);
}

void probe_cuda_module(Probe *probe MAYBE_UNUSED)
{
#ifdef VK_NV_cuda_kernel_launch
    probe->phase = "module from PTX";
    VkCudaModuleNV module = load_and_launch(probe, KERNEL_PTX, KERNEL_PTX_SIZE);
    size_t size = 0;
    const void *cache = read_cache(probe, module, &size);
    probe->phase = "module from the binary cache";
    load_and_launch(probe, cache, size);
    probe_record(probe, "cacheBytes", yyjson_mut_uint(probe->drafts, size));
    probe_pass(probe, "a kernel ran correctly from PTX and from its binary cache");
#endif
}
