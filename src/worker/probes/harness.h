// What every probe stands on. A probe is two functions of straight-line code: one states its needs, and the
// other does the work on a logical device that meets them. A step that goes wrong ends the probe there, and
// the harness then destroys all that it made.
#pragma once

#include <setjmp.h>

#include "base/vector.h"
#include "model/probes.h"
#include "worker/session.h"

VK_DEFINE_NON_DISPATCHABLE_HANDLE(AnyObject);

enum { MIB = 1 << 20, PROBE_MEMORY_LIMIT = 256 * MIB, MAX_FAMILIES = 64 };

static inline VkDeviceSize smaller(VkDeviceSize left, VkDeviceSize right)
{
    return left < right ? left : right;
}

// The physical device.
typedef struct {
    uint32_t api_version; // the lower of the instance's and the device's
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    VkQueueFamilyProperties families[MAX_FAMILIES];
    uint32_t family_count;
    ProbedMemory known_memory;
    bool has_slow_clock; // a probe saw its timestamps fall behind the host's clock
} ProbeTarget;

typedef struct {
    const StructInfo *structure;
    const MemberInfo *member;
} NeededFeature;

// What a logical device is to be created with.
typedef struct {
    Names extensions;
    VECTOR(NeededFeature) features;
    VECTOR(uint32_t) families; // the work starts on the first
} DeviceNeeds;

typedef struct {
    const char *destroyer; // the command's name
    AnyObject handle;
} OwnedObject;

typedef struct {
    ProbeKind kind;
    Session *session;
    ProbeTarget *target;
    Arena *arena;
    DraftStore *drafts;

    Draft *entry;
    ProbeStatus status; // PROBE_STATUS_UNKNOWN until the verdict
    jmp_buf end;
    const char *phase; // names this part of the probe in steps and failures; may be NULL
    uint32_t random_state;

    DeviceNeeds needs;
    Draft *claims; // what the device said it can do, kept from the first function for the second

    VkDevice device;
    PFN_vkGetDeviceProcAddr get_device_command;
    AnyObject created; // for CREATE
    VECTOR(OwnedObject) owned;
    bool has_budget;                               // else free_memory is a guess
    VkDeviceSize free_memory[VK_MAX_MEMORY_HEAPS]; // before the work began
    VkDeviceSize allowance[VK_MAX_MEMORY_HEAPS];   // what it may still take

    uint32_t family; // the one in use, to which the rest belong
    VkQueue queue;
    VkCommandBuffer commands;
    VkFence fence;
} Probe;

// harness.c: verdicts, steps and ownership

_Noreturn void probe_end(Probe *probe, ProbeStatus status, const char *format, ...) PRINTF_LIKE(3, 4);
#define probe_pass(probe, ...) probe_end(probe, PROBE_PASSED, __VA_ARGS__)
#define probe_fail(probe, ...) probe_end(probe, PROBE_FAILED, __VA_ARGS__)
#define probe_unsupported(probe, ...) probe_end(probe, PROBE_UNSUPPORTED, __VA_ARGS__)
#define probe_skip(probe, ...) probe_end(probe, PROBE_SKIPPED, __VA_ARGS__)
// Adds a measurement to the probe's entry.
Draft *probe_record(Probe *probe, const char *key, Draft *value);
// Sets "status" in an entry or in one of its rows, and "detail" unless that is NULL.
void probe_set_status(Probe *probe, Draft *object, ProbeStatus status, const char *detail);

// Each announces the step and gives the command, or fails the probe if the driver lacks it.
PFN_vkVoidFunction probe_instance_step(Probe *probe, const char *command);
PFN_vkVoidFunction probe_device_step(Probe *probe, const char *command);
// Ends the probe on an error: as skipped where that comes of a full card, and else as failed.
void probe_check(Probe *probe, const char *command, VkResult result);
_Noreturn void probe_skip_for_memory(Probe *probe, const char *command, VkResult result);
void probe_own(Probe *probe, const char *destroyer, AnyObject handle);
// Destroys what the probe made, and with `is_last` the device too.
void probe_clean_up(Probe *probe, bool is_last);

// A query of the physical device, which is passed for the caller.
#define ASK(probe, command, ...)                                                                             \
    ((PFN_##command)probe_instance_step(probe, #command))((probe)->session->physical_device, __VA_ARGS__)
// A device-level command, and one that must return VK_SUCCESS.
#define CALL(probe, command, ...) ((PFN_##command)probe_device_step(probe, #command))(__VA_ARGS__)
#define MUST(probe, command, ...) probe_check(probe, #command, CALL(probe, command, __VA_ARGS__))
// CREATE(probe, Fence, &info) gives a VkFence that lasts until the probe ends.
#define CREATE(probe, Type, info)                                                                            \
    (MUST(probe, vkCreate##Type, (probe)->device, info, NULL, (Vk##Type *)&(probe)->created),                \
     probe_own(probe, "vkDestroy" #Type, (probe)->created), (Vk##Type)(probe)->created)

// device.c: what a probe needs, and the logical device

// Each ends the probe as unsupported if the device lacks the thing, and else has it enabled.
void probe_need_version(Probe *probe, uint32_t minor);
void probe_need_extension(Probe *probe, const char *name);
void probe_need_feature(Probe *probe, const char *struct_name, const char *member_name);
void probe_need_device_addresses(Probe *probe);
void probe_need_compute_queue(Probe *probe);
// Each has the thing enabled if the device has it, and says whether it does.
bool probe_want_extension(Probe *probe, const char *name);
bool probe_want_feature(Probe *probe, const char *struct_name, const char *member_name);
void probe_want_maintenance5(Probe *probe);
// Whether this probe had it enabled.
bool probe_has_feature(const Probe *probe, const char *member_name);

void probe_read_target(Probe *probe);
// Adds another probe's needs to this one's.
void probe_add_needs(Probe *probe, const DeviceNeeds *needs);
void probe_open_device(Probe *probe);

// commands.c

void probe_use_family(Probe *probe, uint32_t family);
VkCommandBuffer probe_begin(Probe *probe);
// Everything recorded so far is finished and visible before what follows, on the device and the host.
void probe_barrier(Probe *probe);
// Runs what was recorded since probe_begin, and gives the seconds from submission to completion.
double probe_submit(Probe *probe);

// budget.c: how much memory there is to take

// Reads the free memory, and allows the probe an eighth of it, or `limit` if that is less.
void probe_allow_memory(Probe *probe, VkDeviceSize limit);
// Whether other programs hold much of a card's own memory.
bool probe_card_is_in_use(Probe *probe);
// Skips the probe if the card is nearly full and has less than this free.
void probe_need_room(Probe *probe, VkDeviceSize bytes, const char *purpose);

// buffer.c

typedef enum { ON_HOST, ON_DEVICE } Placement;

typedef struct {
    Placement placement;
    VkDeviceSize size;
    VkBufferUsageFlags usage;
    const void *chain;     // for VkBufferCreateInfo
    uint32_t memory_types; // those allowed, or 0 for any
    bool is_optional;      // if the memory has run out, the buffer's handle is null and the probe goes on
} BufferRequest;

typedef struct {
    VkBuffer handle;
    VkDeviceSize size;
    VkDeviceAddress address; // if its usage allows one
    void *mapped;            // if ON_HOST
} Buffer;

typedef struct {
    VkDeviceMemory handle;
    void *mapped; // if ON_HOST
} Allocation;

// Each skips the probe rather than pass its allowance.
Buffer probe_buffer(Probe *probe, BufferRequest request);
Allocation probe_allocate(Probe *probe, Placement placement, VkMemoryRequirements needs);
// The heap that such buffers come from.
uint32_t probe_heap_for(Probe *probe, Placement placement);
// The heap that buffers ON_DEVICE would best come from. This needs no logical device.
uint32_t probe_main_heap(Probe *probe);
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

// A word that differs for every `counter` and looks random, as in shaders/hash.glsl.
static inline uint32_t hash_word(uint32_t counter)
{
    uint32_t word = counter * 0x9E3779B1U;
    return word ^ word >> 16;
}

uint32_t probe_random(Probe *probe);
void poison_words(uint32_t *words, size_t count);
Words probe_words(Probe *probe, VkBufferUsageFlags usage);
_Noreturn void probe_fail_at_word(Probe *probe, size_t index, uint32_t actual, uint32_t expected);
// Fails the probe at the first wrong one of WORD_COUNT words, which are numbered from `first`.
void probe_compare(Probe *probe, const uint32_t *actual, const uint32_t *expected, size_t first);
// Submits what was recorded and compares the outputs with the expected ones.
void probe_submit_and_compare(Probe *probe, const Words *words);

// The probes, each in its own file. No probe_NAME returns: it ends with a verdict.

void prepare_compute(Probe *probe), probe_compute(Probe *probe);
void prepare_generated_compute(Probe *probe), probe_generated_compute(Probe *probe);
void prepare_generated_commands(Probe *probe), probe_generated_commands(Probe *probe);
void prepare_cuda_module(Probe *probe), probe_cuda_module(Probe *probe);
void prepare_cu_launch(Probe *probe), probe_cu_launch(Probe *probe);
void prepare_tosa(Probe *probe), probe_tosa(Probe *probe);
void prepare_matrices(Probe *probe), probe_matrices(Probe *probe);
void probe_arithmetic(Probe *probe);
void prepare_memory(Probe *probe), probe_memory(Probe *probe);
void probe_vram(Probe *probe);
// Part of `memory`: records which memory types suit buffers and images.
void probe_record_memory_types(Probe *probe);
