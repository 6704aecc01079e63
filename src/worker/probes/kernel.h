// The workload in shaders/mirror.ptx, which cuda-module and cu-launch share.
#pragma once

#include "worker/probes/harness.h"

extern const char asset_mirror_ptx[];
extern const size_t asset_mirror_ptx_size;

// PTX is a C string, so its size counts the NUL.
#define KERNEL_PTX asset_mirror_ptx
#define KERNEL_PTX_SIZE (asset_mirror_ptx_size + 1)
#define KERNEL_NAME "mirror"

// All six differ, so a driver that swaps two gives wrong results.
enum { GRID_X = 5, GRID_Y = 3, GRID_Z = 2, BLOCK_X = 7, BLOCK_Y = 4, BLOCK_Z = 6 };
enum { BLOCK_SIZE = BLOCK_X * BLOCK_Y * BLOCK_Z };

// Those members of VkCuLaunchInfoNVX and VkCudaLaunchInfoNV that give the launch its shape.
#define KERNEL_SHAPE                                                                                         \
    .gridDimX = GRID_X, .gridDimY = GRID_Y, .gridDimZ = GRID_Z, .blockDimX = BLOCK_X, .blockDimY = BLOCK_Y,  \
    .blockDimZ = BLOCK_Z, .sharedMemBytes = sizeof(uint32_t[BLOCK_SIZE])

// As the kernel's parameters lie in memory.
typedef struct {
    VkDeviceAddress inputs, outputs;
    uint32_t multiplier;
} KernelArguments;

typedef struct {
    Words words;
    KernelArguments arguments;
    const void *pointers[3]; // to each argument
} Launch;

void kernel_state_needs(Probe *probe);
// Fresh inputs and arguments, with their expected results.
Launch *kernel_prepare_launch(Probe *probe);
