/* A compute device for the probes. It runs their workloads in C, and aborts on any broken rule.
 *
 * A physical device's settings may hold:
 *   "sickness": {"at": a vkCmd name or a shader's, "effect": one of Effect, "after": how many run properly
 * first} "lossLasts": after a loss, the process can create no other device, as Vulkan allows
 *   "refusedExtension": vkCreateDevice fails if this one is enabled
 *   "preprocessBytes": what generated commands ask for
 *   "largestAllocation": more than this is out of memory
 *   "stuckBits": {"address": in all device-local allocations end to end, "bits": those that stay set}
 *   "usableBytes": what would take the device-local allocations past this is out of memory
 *   "matrixUnit": "fp22" keeps 13 bits of a sum of fp8 products; "inexact" loses a last bit for each negative
 *   "moduleFolder": where to save each cooperative-matrix module that was put together at run time
 * and for its clock, which otherwise stands still:
 *   "speeds": {"link", "memory", "fp32", "fp16"}, in bytes or operations each second
 *   "cacheBytes": what has been touched within this many bytes moves ten times as fast
 *   "otherWork": another program takes turns with this one
 *   "roundShares": the share of its speed that it has in each of the first submissions of eight laps
 *   "clockRate": timestamps count this many times too fast
 */
#pragma once

#include "driver.h"

#define REQUIRE(condition, rule) ((condition) ? (void)0 : violation("%s: %s is false", rule, #condition))
#define FIND(Type, handle) ((Type *)find_object((uintptr_t)(handle), #Type))
#define MAKE(Type, device) ((Type *)make_object(device, #Type, sizeof(Type)))
#if VK_USE_64_BIT_PTR_DEFINES
#define HANDLE(VkType, object) ((VkType)(object))
#else
#define HANDLE(VkType, object) ((VkType)(uintptr_t)(object))
#endif
#define UNUSED __attribute__((unused))
#define ALLOCATOR const VkAllocationCallbacks *allocator UNUSED
/* Starts a command that returns a VkResult, and returns the error that a fault injects. */
#define ENTER(device)                                                                                        \
    do {                                                                                                     \
        VkResult injected = enter(device, __func__);                                                         \
        if (injected != VK_SUCCESS)                                                                          \
            return injected;                                                                                 \
    } while (0)
#define COMMAND(name)                                                                                        \
    {                                                                                                        \
        .text = #name, .function = (PFN_vkVoidFunction)(name)                                                \
    }

enum {
    MAX_BINDINGS = 4,
    MAX_ENABLED = 64,
    MAX_COMMANDS = 1024,
    MAX_FAMILIES = 8,
    STREAM_ALIGNMENT = 256,
    METADATA_SIZE = 512
};

typedef struct {
    const char *text;
    PFN_vkVoidFunction function;
} DeviceCommand;

typedef struct Object {
    VK_LOADER_DATA loader_data;
    const char *type;
    VkDevice device;
    struct Object *next;
    struct Object *parent; /* must outlive it */
    bool is_pooled;        /* goes with its parent */
} Object;

struct VkQueue_T {
    VK_LOADER_DATA loader_data;
    VkDevice device; /* NULL if the family has no queue */
    uint32_t family;
    VkQueueFlags flags;
};

struct VkDevice_T {
    VK_LOADER_DATA loader_data;
    Responder *physical;
    bool is_lost;
    char *enabled[MAX_ENABLED]; /* extensions and features, by name */
    size_t enabled_count;
    struct VkQueue_T queues[MAX_FAMILIES];
    VkPhysicalDeviceMemoryProperties memory;
};

typedef struct {
    Object object;
    VkDeviceSize size;
    uint32_t type;
    bool is_addressed;
    VkDeviceSize base; /* the size of the device-local allocations before it */
    char *bytes;
} Memory;

typedef struct {
    Object object;
    VkDeviceSize size;
    uint64_t usage;
    uint32_t memory_type;
    VkDeviceSize base;
    char *bytes; /* once bound; also its device address */
} Buffer;

typedef struct {
    Object object;
    uint32_t flags;
} SetLayout, PipelineLayout; /* the flags of the one set layout */

typedef struct {
    char *bytes;
    VkDeviceSize size, base;
} Range;

typedef struct {
    Object object;
    Range ranges[MAX_BINDINGS];
} DescriptorSet;

typedef struct {
    uint32_t bits, mantissa_bits; /* the second is 0 for an integer */
    bool is_signed;
} Element;

/* A x B + C, with those and the result at the four bindings. */
typedef struct {
    uint32_t m, n, k;
    Element types[MAX_BINDINGS];
    bool saturates, is_absolute;
} Product;

typedef struct {
    Object object;
    Product product; /* if it has one cooperative-matrix product and nothing else */
} ShaderModule;

typedef struct {
    Object object;
    char shader[32]; /* its entry point */
    uint32_t constants[4];
    Product product;
    bool is_bindable;
    char *metadata; /* where an NV stream finds it */
} Pipeline;

typedef enum { HEALTHY, NOTHING, WRONG, STRAY, LOSE, SAME_PIPELINE, WRAP, SWAP_DIMENSIONS } Effect;

typedef struct {
    const Pipeline *pipeline;
    const DescriptorSet *descriptors;
    union {
        uint32_t first; /* all that scramble.comp is pushed */
        uint32_t pushed[5];
    };
} Bindings;

typedef struct Command {
    const char *name, *shader;
    VkDevice device;
    void (*run)(const struct Command *command, Effect effect);
    Bindings bound;
    const void *subject;
    const struct ExecutionSet *set;
    char *from, *to;
    uint64_t size;
    uint32_t value, grid[3], block[3];
} Command;

typedef struct {
    Object object;
    uint32_t family;
    bool is_recording, has_unfenced_writes;
    Bindings bound;
    Command commands[MAX_COMMANDS];
    size_t count;
} CommandBuffer;

/* compute_device.c */
VkResult enter(VkDevice device, const char *command);
void *make_object(VkDevice device, const char *type, size_t size);
void *find_object(uintptr_t handle, const char *type);
void destroy_object(VkDevice device, const char *command, void *doomed);
bool is_enabled(VkDevice device, const char *extension_or_feature);
const void *find_chained(const void *chain, VkStructureType type);
yyjson_val *setting(VkDevice device, const char *key);
void lose_device(VkDevice device);
/* The buffer that holds all these bytes. */
Buffer *buffer_at(VkDeviceAddress address, VkDeviceSize size);
char *bytes_at(VkDeviceAddress address, VkDeviceSize size);

#define DESTROYER(name, VkType, Type)                                                                        \
    static VKAPI_ATTR void VKAPI_CALL name(VkDevice device, VkType handle, ALLOCATOR)                        \
    {                                                                                                        \
        destroy_object(device, #name, find_object((uintptr_t)handle, #Type));                                \
    }

/* compute_queue.c */
CommandBuffer *recording(VkCommandBuffer handle, const char *command);
/* Adds a command that writes memory. The probes have no two that may overlap, so it needs a barrier first. */
Command *record(CommandBuffer *commands, const char *name, void (*run)(const Command *, Effect));
/* Applies WRONG or STRAY to results that have just been written. */
void spoil(uint32_t *words, size_t count, Effect effect);

/* compute_clock.c */
/* Lets the time pass that this much work takes at one of the "speeds". */
void spend(VkDevice device, const char *speed, double amount);
/* The share of its usual time that moving these bytes takes, given the cache. */
double cache_factor(VkDevice device, const char *bytes, uint64_t size);

/* compute_products.c */
Product read_product(VkDevice device, const uint32_t *code, size_t count);
void run_product(const Command *command, Effect effect);

/* compute_workloads.c */
void run_dispatch(const Command *command, Effect effect);
void run_shader(Bindings bound, uint32_t group_count, Effect effect);

/* compute_graph.c */
Range tensor_in(const VkWriteDescriptorSet *write);

extern const DeviceCommand memory_commands[], queue_commands[], shader_commands[], generated_nv_commands[],
    generated_ext_commands[], cuda_commands[], clock_commands[], graph_commands[];

/* compute_streams.c: what the two kinds of generated commands share */
#define NO_TOKEN UINT32_MAX

typedef struct {
    Object object;
    uint32_t stride, pipeline_at, push_at, dispatch_at;
    uint32_t planned_count; /* the sequences that memory requirements were asked for */
} StreamLayout;

typedef struct ExecutionSet {
    Object object;
    uint32_t count;
    const Pipeline *pipelines[2];
} ExecutionSet;

typedef enum { TOKEN_PIPELINE, TOKEN_PUSH, TOKEN_DISPATCH } TokenKind;

StreamLayout *make_stream_layout(VkDevice device, uint32_t stride);
void add_token(StreamLayout *layout, TokenKind kind, uint32_t offset, uint32_t size);
VkDeviceSize preprocess_size(VkDevice device);
void plan_stream(StreamLayout *layout, uint32_t count, VkMemoryRequirements2 *needs);
void check_preprocess(const Buffer *buffer, VkDeviceSize size);
/* Pipelines are named by index into `set`, or without one by address. */
void record_stream(CommandBuffer *commands, const char *name, const StreamLayout *layout,
                   const ExecutionSet *set, VkDeviceAddress stream, uint32_t count);
