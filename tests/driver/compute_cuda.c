/* VK_NV_cuda_kernel_launch and VK_NVX_binary_import. Every kernel is taken to be
 * src/worker/probes/shaders/mirror.ptx. */
#include "compute.h"

typedef Object KernelModule, KernelFunction;

typedef struct {
    VkDeviceAddress inputs, outputs;
    uint32_t multiplier;
} Arguments;

enum { ARGUMENT_COUNT = 3, ARGUMENT_BYTES = 20, MAX_BLOCK_SIZE = 1024, MAX_GRID = 65535 };

/* NULs inside and at its end catch a caller that takes it for a string. */
static const char binary_cache[] = "\177ELF\0\0a compiled kernel\0";

static KernelModule *load_module(VkDevice device, const char *data, size_t size)
{
    if (size && data[0] == binary_cache[0]) {
        REQUIRE(size == sizeof binary_cache && memcmp(data, binary_cache, size) == 0, "09413, for a cache");
    } else {
        REQUIRE(size && strnlen(data, size) == size - 1, "09413: PTX and one NUL");
        REQUIRE(strstr(data, ".entry mirror(") && strcmp(data + size - 3, "}\n") == 0, "the PTX is whole");
    }
    return MAKE(KernelModule, device);
}

static KernelFunction *load_function(VkDevice device, KernelModule *module, const char *name)
{
    REQUIRE(strcmp(name, "mirror") == 0, "the module has the function");
    KernelFunction *function = MAKE(KernelFunction, device);
    function->parent = module;
    return function;
}

static void run_block(const Command *launch, const uint32_t *inputs, uint32_t *outputs, uint32_t block_place)
{
    uint32_t thread = 0, last = launch->block[0] * launch->block[1] * launch->block[2] - 1;
    for (uint32_t z = 0; z < launch->block[2]; z++)
        for (uint32_t y = 0; y < launch->block[1]; y++)
            for (uint32_t x = 0; x < launch->block[0]; x++, thread++)
                outputs[thread] =
                    inputs[last - thread] * launch->value + (z << 20 | y << 16 | x << 12 | block_place);
}

static void run_kernel(const Command *command, Effect effect)
{
    Command launch = *command;
    if (effect == SWAP_DIMENSIONS) {
        launch.grid[1] = command->grid[2];
        launch.grid[2] = command->grid[1];
    }
    uint32_t done = 0, block_size = launch.block[0] * launch.block[1] * launch.block[2];
    for (uint32_t z = 0; z < launch.grid[2]; z++)
        for (uint32_t y = 0; y < launch.grid[1]; y++)
            for (uint32_t x = 0; x < launch.grid[0]; x++, done += block_size)
                run_block(&launch, (uint32_t *)launch.from + done, (uint32_t *)launch.to + done,
                          z << 8 | y << 4 | x);
    spoil((uint32_t *)launch.to, done, effect);
}

static Arguments read_arguments(const VkCuLaunchInfoNVX *info)
{
    Arguments arguments = {0};
    if (info->extraCount) {
        const void *const *extras = info->pExtras;
        REQUIRE(!info->paramCount && !info->pParams, "arguments are passed one way only");
        REQUIRE(info->extraCount == 1 && (uintptr_t)extras[0] == 1 && (uintptr_t)extras[2] == 2 && !extras[4],
                "the list of extras");
        REQUIRE(*(const size_t *)extras[3] == ARGUMENT_BYTES, "the size of the arguments");
        memcpy(&arguments, extras[1], ARGUMENT_BYTES);
    } else {
        REQUIRE(info->paramCount == ARGUMENT_COUNT && info->pParams, "09409, 09410");
        memcpy(&arguments.inputs, info->pParams[0], sizeof arguments.inputs);
        memcpy(&arguments.outputs, info->pParams[1], sizeof arguments.outputs);
        memcpy(&arguments.multiplier, info->pParams[2], sizeof arguments.multiplier);
    }
    return arguments;
}

static void record_launch(VkCommandBuffer handle, const char *name, const VkCuLaunchInfoNVX *info)
{
    Command *command = record(recording(handle, name), name, run_kernel);
    FIND(KernelFunction, info->function);
    uint32_t grid[] = {info->gridDimX, info->gridDimY, info->gridDimZ};
    uint32_t block[] = {info->blockDimX, info->blockDimY, info->blockDimZ};
    VkDeviceSize block_bytes = sizeof(uint32_t) * block[0] * block[1] * block[2];
    for (size_t i = 0; i < 3; i++) {
        REQUIRE(grid[i] <= MAX_GRID, "09406 to 09408");
        REQUIRE(grid[i] > 1 && block[i] > 1, "a probe uses every dimension");
    }
    REQUIRE(block_bytes <= sizeof(uint32_t) * MAX_BLOCK_SIZE && info->sharedMemBytes >= block_bytes,
            "a block and its tile fit");
    Arguments arguments = read_arguments(info);
    VkDeviceSize bytes = block_bytes * grid[0] * grid[1] * grid[2];
    command->from = bytes_at(arguments.inputs, bytes);
    command->to = bytes_at(arguments.outputs, bytes);
    command->value = arguments.multiplier;
    memcpy(command->grid, grid, sizeof grid);
    memcpy(command->block, block, sizeof block);
}

static VKAPI_ATTR VkResult VKAPI_CALL vkCreateCuModuleNVX(VkDevice device,
                                                          const VkCuModuleCreateInfoNVX *info, ALLOCATOR,
                                                          VkCuModuleNVX *result)
{
    ENTER(device);
    REQUIRE(is_enabled(device, "VK_NVX_binary_import") &&
                info->sType == VK_STRUCTURE_TYPE_CU_MODULE_CREATE_INFO_NVX,
            __func__);
    *result = HANDLE(VkCuModuleNVX, load_module(device, info->pData, info->dataSize));
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL vkCreateCuFunctionNVX(VkDevice device,
                                                            const VkCuFunctionCreateInfoNVX *info, ALLOCATOR,
                                                            VkCuFunctionNVX *result)
{
    ENTER(device);
    REQUIRE(info->sType == VK_STRUCTURE_TYPE_CU_FUNCTION_CREATE_INFO_NVX, __func__);
    *result = HANDLE(VkCuFunctionNVX, load_function(device, FIND(KernelModule, info->module), info->pName));
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL vkCmdCuLaunchKernelNVX(VkCommandBuffer handle,
                                                         const VkCuLaunchInfoNVX *info)
{
    REQUIRE(info->sType == VK_STRUCTURE_TYPE_CU_LAUNCH_INFO_NVX && !info->pNext, __func__);
    record_launch(handle, __func__, info);
}

static VKAPI_ATTR VkResult VKAPI_CALL vkCreateCudaModuleNV(VkDevice device,
                                                           const VkCudaModuleCreateInfoNV *info, ALLOCATOR,
                                                           VkCudaModuleNV *result)
{
    Call call = {.command = __func__, .responder = device->physical};
    add_input(&call, (Input){.name = "dataSize", .number = info->dataSize});
    enter_call(&call, __func__);
    if (call.fault.kind == FAULT_ERROR)
        return (VkResult)call.fault.value;
    REQUIRE(is_enabled(device, "VK_NV_cuda_kernel_launch") && is_enabled(device, "cudaKernelLaunchFeatures"),
            __func__);
    REQUIRE(info->sType == VK_STRUCTURE_TYPE_CUDA_MODULE_CREATE_INFO_NV && !info->pNext, __func__);
    *result = HANDLE(VkCudaModuleNV, load_module(device, info->pData, info->dataSize));
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL vkGetCudaModuleCacheNV(VkDevice device, VkCudaModuleNV module,
                                                             size_t *size, void *data)
{
    Call call = {.command = __func__, .responder = device->physical};
    enter_call(&call, __func__);
    FIND(KernelModule, module);
    if (call.fault.kind != FAULT_NONE)
        return (VkResult)call.fault.value;
    if (data && *size < sizeof binary_cache)
        return VK_INCOMPLETE;
    /* The first answer is only an upper bound. */
    *size = data ? sizeof binary_cache : 2 * sizeof binary_cache;
    if (data)
        memcpy(data, binary_cache, *size);
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL vkCreateCudaFunctionNV(VkDevice device,
                                                             const VkCudaFunctionCreateInfoNV *info,
                                                             ALLOCATOR, VkCudaFunctionNV *result)
{
    ENTER(device);
    REQUIRE(info->sType == VK_STRUCTURE_TYPE_CUDA_FUNCTION_CREATE_INFO_NV && !info->pNext, __func__);
    *result = HANDLE(VkCudaFunctionNV, load_function(device, FIND(KernelModule, info->module), info->pName));
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL vkCmdCudaLaunchKernelNV(VkCommandBuffer handle,
                                                          const VkCudaLaunchInfoNV *info)
{
    REQUIRE(info->sType == VK_STRUCTURE_TYPE_CUDA_LAUNCH_INFO_NV && !info->pNext, __func__);
    REQUIRE(!info->extraCount && !info->pExtras, "09411, 09412");
    VkCuLaunchInfoNVX twin;
    _Static_assert(sizeof twin == sizeof *info, "the two launches have one layout");
    memcpy(&twin, info, sizeof twin);
    record_launch(handle, __func__, &twin);
}

DESTROYER(vkDestroyCuModuleNVX, VkCuModuleNVX, KernelModule)
DESTROYER(vkDestroyCuFunctionNVX, VkCuFunctionNVX, KernelFunction)
DESTROYER(vkDestroyCudaModuleNV, VkCudaModuleNV, KernelModule)
DESTROYER(vkDestroyCudaFunctionNV, VkCudaFunctionNV, KernelFunction)

const DeviceCommand cuda_commands[] = {
    COMMAND(vkCreateCuModuleNVX),    COMMAND(vkCreateCuFunctionNVX),   COMMAND(vkCmdCuLaunchKernelNVX),
    COMMAND(vkDestroyCuModuleNVX),   COMMAND(vkDestroyCuFunctionNVX),  COMMAND(vkCreateCudaModuleNV),
    COMMAND(vkGetCudaModuleCacheNV), COMMAND(vkCreateCudaFunctionNV),  COMMAND(vkCmdCudaLaunchKernelNV),
    COMMAND(vkDestroyCudaModuleNV),  COMMAND(vkDestroyCudaFunctionNV), {0},
};
