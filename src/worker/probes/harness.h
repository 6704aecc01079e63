// What every probe stands on. A probe is straight-line code: a step that goes wrong ends it there, and the
// harness then destroys all that it made. Each probe has a device of its own, so losing one harms no other.
#pragma once

#include <setjmp.h>

#include "base/vector.h"
#include "worker/probes/probe.h"

VK_DEFINE_NON_DISPATCHABLE_HANDLE(AnyObject);

typedef struct {
    const char *destroyer; // the command's name
    AnyObject handle;
} OwnedObject;

typedef struct {
    const ProbeTarget *target;
    Arena *arena;
    DraftStore *drafts;
    Draft *entry;
    jmp_buf end;
    AnyObject created; // for CREATE
    const char *phase; // names this part of the probe in steps and failures; may be NULL
    uint32_t random_state;

    // What the device is to be created with.
    Names extensions;
    VkPhysicalDeviceFeatures core_features;
    VkBaseOutStructure *features;
    bool on_every_family;

    VkDevice device;
    PFN_vkGetDeviceProcAddr get_device_command;
    VECTOR(uint32_t) families; // the compute families that have a queue
    VkPhysicalDeviceMemoryProperties memory;
    VkDeviceSize allocated;
    VECTOR(OwnedObject) owned;

    // Of the family in use.
    VkQueue queue;
    VkCommandBuffer commands;
    VkFence fence;
} Probe;

// harness.c: verdicts, steps and ownership

_Noreturn void probe_pass(Probe *probe, const char *format, ...) PRINTF_LIKE(2, 3);
_Noreturn void probe_fail(Probe *probe, const char *format, ...) PRINTF_LIKE(2, 3);
_Noreturn void probe_unsupported(Probe *probe, const char *format, ...) PRINTF_LIKE(2, 3);
// Adds a measurement to the probe's entry.
Draft *probe_record(Probe *probe, const char *key, Draft *value);

// Each announces the step and gives the command, or fails the probe if the driver lacks it.
PFN_vkVoidFunction probe_instance_step(Probe *probe, const char *command);
PFN_vkVoidFunction probe_device_step(Probe *probe, const char *command);
void probe_check(Probe *probe, const char *command, VkResult result);
void probe_own(Probe *probe, const char *destroyer, AnyObject handle);
void probe_destroy_all(Probe *probe);

// A query of the physical device, which is passed for the caller.
#define ASK(probe, command, ...)                                                                             \
    ((PFN_##command)probe_instance_step(probe, #command))((probe)->target->physical_device, __VA_ARGS__)
// A device-level command, and one that must return VK_SUCCESS.
#define CALL(probe, command, ...) ((PFN_##command)probe_device_step(probe, #command))(__VA_ARGS__)
#define MUST(probe, command, ...) probe_check(probe, #command, CALL(probe, command, __VA_ARGS__))
// CREATE(probe, Fence, &info) gives a VkFence that lasts until the probe ends.
#define CREATE(probe, Type, info)                                                                            \
    (MUST(probe, vkCreate##Type, (probe)->device, info, NULL, (Vk##Type *)&(probe)->created),                \
     probe_own(probe, "vkDestroy" #Type, (probe)->created), (Vk##Type)(probe)->created)

// device.c: what a probe needs, then its device and queue

// Each ends the probe as unsupported if the device lacks the thing, and else has it enabled.
void probe_need_version(Probe *probe, uint32_t minor);
void probe_need_extension(Probe *probe, const char *name);
void probe_need_feature(Probe *probe, const char *struct_name, const char *member_name);
void probe_need_device_addresses(Probe *probe);
// Each has the thing enabled if the device has it, and says whether it does.
bool probe_want_extension(Probe *probe, const char *name);
bool probe_want_feature(Probe *probe, const char *struct_name, const char *member_name);

// Creates the device, and uses its first compute family.
void probe_open_device(Probe *probe);
void probe_use_family(Probe *probe, uint32_t family);
VkCommandBuffer probe_begin(Probe *probe);
// Everything recorded so far is finished and visible before what follows, on the device and the host.
void probe_barrier(Probe *probe);
// Runs what was recorded since probe_begin, and gives the seconds from submission to completion.
double probe_submit(Probe *probe);

// buffer.c

enum { MIB = 1 << 20, PROBE_MEMORY_LIMIT = 256 * MIB };

typedef enum { ON_HOST, ON_DEVICE } Placement;

typedef struct {
    Placement placement;
    VkDeviceSize size;
    VkBufferUsageFlags usage;
    const void *chain;     // for VkBufferCreateInfo
    uint32_t memory_types; // those allowed, or 0 for any
} BufferRequest;

typedef struct {
    VkBuffer handle;
    VkDeviceSize size;
    VkDeviceAddress address; // if its usage allows one
    void *mapped;            // if ON_HOST
} Buffer;

// Ends the probe as unsupported rather than pass the heap's budget or PROBE_MEMORY_LIMIT.
Buffer probe_buffer(Probe *probe, BufferRequest request);
// The bytes that the heap for such buffers can still give.
VkDeviceSize probe_spare_memory(Probe *probe, Placement placement);
// The memory types that a buffer with this usage can live in, as bits.
uint32_t probe_buffer_memory_types(Probe *probe, VkBufferUsageFlags usage);

// words.c: inputs and the check of results

#define POISON 0xDEADBEEFU
enum { WORD_COUNT = 8192 }; // as in scramble.comp

// Random inputs, then poisoned outputs, in one buffer that the host can see.
typedef struct {
    Buffer buffer;
    const uint32_t *inputs, *outputs;
    uint32_t *expected; // POISON until the probe says otherwise, so that a stray write fails it too
} Words;

// A word that differs for every `counter` and looks random.
static inline uint32_t hash_word(uint32_t counter)
{
    uint32_t word = counter * 0x9E3779B1U;
    return word ^ word >> 16;
}

uint32_t probe_random(Probe *probe);
Words probe_words(Probe *probe, VkBufferUsageFlags usage);
// Fails the probe at the first wrong one of WORD_COUNT words, which are numbered from `first`.
void probe_compare(Probe *probe, const uint32_t *actual, const uint32_t *expected, size_t first);
// Submits what was recorded and compares the outputs with the expected ones.
void probe_submit_and_compare(Probe *probe, const Words *words);

// The probes, each in its own file. None returns: it ends with a verdict.

void probe_compute(Probe *probe);
void probe_generated_compute(Probe *probe);
void probe_generated_commands(Probe *probe);
void probe_cuda_module(Probe *probe);
void probe_cu_launch(Probe *probe);
void probe_memory(Probe *probe);
// Part of the last: records which memory types suit buffers and images.
void probe_record_memory_types(Probe *probe);
