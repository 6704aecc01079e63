#include "worker/probes/kernel.h"

enum { THREAD_COUNT = GRID_X * GRID_Y * GRID_Z * BLOCK_SIZE };
_Static_assert((int)THREAD_COUNT < (int)WORD_COUNT,
               "some words must stay poisoned, to show a launch that is too large");

// The three coordinates of a thread or a block, one hexadecimal digit each.
static uint32_t coordinates(uint32_t index, uint32_t width, uint32_t height)
{
    return index / width / height << 8 | index / width % height << 4 | index % width;
}

void kernel_state_needs(Probe *probe)
{
    // The driver takes about 175 MiB for an H100's first kernel, which must stay within an eighth.
    enum { ROOM_FOR_A_KERNEL = 1536 * MIB };
    probe_need_device_addresses(probe);
    probe_need_compute_queue(probe);
    probe_need_room(probe, ROOM_FOR_A_KERNEL, "for a CUDA kernel the driver would take too much of it");
}

Launch *kernel_prepare_launch(Probe *probe)
{
    Launch *launch = ARENA_NEW(probe->arena, Launch);
    Words words =
        probe_words(probe, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
    KernelArguments *arguments = &launch->arguments;
    *launch = (Launch){
        words,
        {words.buffer.address, words.buffer.address + sizeof(uint32_t[WORD_COUNT]), probe_random(probe) | 1},
        {&arguments->inputs, &arguments->outputs, &arguments->multiplier},
    };
    for (uint32_t i = 0; i < THREAD_COUNT; i++) {
        uint32_t block = i / BLOCK_SIZE, thread = i % BLOCK_SIZE;
        uint32_t place = coordinates(thread, BLOCK_X, BLOCK_Y) << 12 | coordinates(block, GRID_X, GRID_Y);
        words.expected[i] =
            words.inputs[(block + 1) * BLOCK_SIZE - 1 - thread] * arguments->multiplier + place;
    }
    return launch;
}
