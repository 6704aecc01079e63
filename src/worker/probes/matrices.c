// matrices: each combination of types that VK_KHR_cooperative_matrix lists multiplies correctly.
#include "base/strings.h"
#include "worker/ask.h"
#include "worker/probes/product.h"
#include "worker/probes/timing.h"

static const char *const TYPE_KEYS[OPERAND_COUNT] = {"AType", "BType", "CType", "ResultType"};
static const char *const SIZE_KEYS[] = {"MSize", "NSize", "KSize"};

enum {
    LARGEST_SIDE = 256,
    LARGEST_TIMED_SIDE = 32, // the timed shader keeps fourteen matrices in registers
    RANGE_ALIGNMENT = 256,   // the most that a device may ask of a storage buffer's offset
};

static bool same_combination(Draft *left, Draft *right)
{
    DRAFT_EACH_KEY (key, value, left)
        if (!names_contain(NAMES_OF(SIZE_KEYS), key) && !yyjson_mut_equals(value, DRAFT_AT(right, key)))
            return false;
    return true;
}

static MatrixProduct product_of(Draft *row)
{
    MatrixProduct product = {(uint32_t)DRAFT_UINT(row, "MSize"), (uint32_t)DRAFT_UINT(row, "NSize"),
                             (uint32_t)DRAFT_UINT(row, "KSize"),
                             .saturates = yyjson_mut_is_true(DRAFT_AT(row, "saturatingAccumulation"))};
    for (size_t i = 0; i < OPERAND_COUNT; i++)
        product.types[i] = element_type(DRAFT_STRING(row, TYPE_KEYS[i]));
    return product;
}

// Such as "fp16 x fp16 + fp32 -> fp32 at 16x8x16".
static const char *describe_combination(Probe *probe, Draft *row)
{
    MatrixProduct product = product_of(row);
    const char *names[OPERAND_COUNT];
    for (size_t i = 0; i < OPERAND_COUNT; i++) {
        Draft *listed = DRAFT_AT(row, TYPE_KEYS[i]);
        names[i] = product.types[i]
                       ? product.types[i]->name
                       : OR_ELSE(yyjson_mut_get_str(listed), draft_compact(probe->arena, listed));
    }
    return arena_printf(probe->arena, "%s x %s + %s -> %s%s at %ux%ux%u", names[0], names[1], names[2],
                        names[3], product.saturates ? " saturating" : "", product.m, product.n, product.k);
}

// Has all that a shader needs for the type enabled, and gives the name of what the device lacks, or NULL.
static const char *want_type(Probe *probe, const ElementType *type)
{
    if (type->extension && !probe_want_extension(probe, type->extension))
        return type->extension;
    for (size_t i = 0; i < COUNT_OF(type->features) && type->features[i]; i++)
        if (!probe_want_feature(probe, type->feature_struct, type->features[i]))
            return type->features[i];
    if (type->bits >= 32)
        return NULL;
    const char *storage = arena_printf(probe->arena, "storageBuffer%uBitAccess", type->bits);
    const char *holder = arena_printf(probe->arena, "VkPhysicalDevice%uBitStorageFeatures", type->bits);
    return probe_want_feature(probe, holder, storage) ? NULL : storage;
}

static bool sides_are_within(const MatrixProduct *product, uint32_t largest)
{
    return product->m - 1 < largest && product->n - 1 < largest && product->k - 1 < largest;
}

// Has what the row needs enabled. Gives why it cannot be tried, or NULL.
static const char *want_combination(Probe *probe, Draft *row)
{
    MatrixProduct product = product_of(row);
    if (!equals(DRAFT_STRING(row, "scope"), "VK_SCOPE_SUBGROUP_KHR"))
        return "its scope is not the subgroup";
    if (!sides_are_within(&product, LARGEST_SIDE))
        return arena_printf(probe->arena, "its sides are not from 1 to %d", LARGEST_SIDE);
    for (size_t i = 0; i < OPERAND_COUNT; i++) {
        if (!product.types[i])
            return arena_printf(probe->arena, "capsdump has no shader for its %s", TYPE_KEYS[i]);
        const char *missing = want_type(probe, product.types[i]);
        if (missing)
            return arena_printf(probe->arena, "needs %s", missing);
    }
    return NULL;
}

static double volume_of(Draft *row)
{
    MatrixProduct product = product_of(row);
    return (double)product.m * product.n * product.k;
}

// Of shapes with the same types the largest stands for all, and the first of equals.
static bool stands_for_its_types(Draft *rows, Draft *row)
{
    Draft *largest = NULL;
    DRAFT_EACH (other, rows)
        if (same_combination(row, other) && (!largest || volume_of(other) > volume_of(largest)))
            largest = other;
    return largest == row;
}

static void need_compute_stage(Probe *probe MAYBE_UNUSED)
{
#ifdef VK_KHR_cooperative_matrix
    VkPhysicalDeviceCooperativeMatrixPropertiesKHR stages = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_PROPERTIES_KHR};
    ASK(probe, vkGetPhysicalDeviceProperties2,
        &(VkPhysicalDeviceProperties2){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &stages});
    if (!(stages.cooperativeMatrixSupportedStages & VK_SHADER_STAGE_COMPUTE_BIT))
        probe_unsupported(probe, "needs the compute stage in cooperativeMatrixSupportedStages");
#endif
}

void prepare_matrices(Probe *probe)
{
    static const char query[] = "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR";
    probe_need_extension(probe, "VK_KHR_cooperative_matrix");
    probe_need_feature(probe, "VkPhysicalDeviceCooperativeMatrixFeaturesKHR", "cooperativeMatrix");
    probe_need_version(probe, 2);
    if (probe->target->api_version < API_VERSION(1, 3, 0))
        probe_need_extension(probe, "VK_EXT_subgroup_size_control");
    probe_need_feature(probe, "VkPhysicalDeviceSubgroupSizeControlFeatures", "computeFullSubgroups");
    probe_need_feature(probe, "VkPhysicalDeviceVulkanMemoryModelFeatures", "vulkanMemoryModel");
    need_compute_stage(probe);
    probe_need_compute_queue(probe);

    Draft *listed = ask_plainly(probe->session, query);
    if (!yyjson_mut_is_arr(listed))
        probe_fail(probe, "%s gave no list", query);
    if (!yyjson_mut_arr_size(listed))
        probe_unsupported(probe, "needs a combination in %s", query);
    probe->claims = yyjson_mut_arr(probe->drafts);
    DRAFT_EACH (row, listed) {
        if (!probe->session->assignment->probes_in_full && !stands_for_its_types(listed, row))
            continue;
        // Until it has run.
        probe_set_status(probe, draft_append(probe->claims, yyjson_mut_val_mut_copy(probe->drafts, row)),
                         PROBE_SKIPPED, want_combination(probe, row));
    }
}

// Gives the mistake, or NULL.
static const char *multiply(Probe *probe, MatrixProduct product)
{
    VkDescriptorBufferInfo ranges[OPERAND_COUNT];
    VkDeviceSize size = 0;
    for (ProductOperand i = 0; i < OPERAND_COUNT; i++) {
        ranges[i] = (VkDescriptorBufferInfo){.offset = size, .range = product_bytes(&product, i)};
        size += (ranges[i].range + RANGE_ALIGNMENT - 1) / RANGE_ALIGNMENT * RANGE_ALIGNMENT;
    }
    Buffer buffer = probe_buffer(probe, (BufferRequest){ON_HOST, size, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT});
    for (size_t i = 0; i < OPERAND_COUNT; i++) {
        ranges[i].buffer = buffer.handle;
        product.elements[i] = (char *)buffer.mapped + ranges[i].offset;
    }
    product_fill(probe, &product);
    ProgramRequest request = {product_shader(probe->arena, &product), OPERAND_COUNT};
    Program program = program_build_for_subgroup(probe, request, NULL, 0);
    VkDescriptorSet set = program_bind(probe, &program, ranges);
    probe_begin(probe);
    program_dispatch(probe, &program, set, NULL, 1);
    probe_submit(probe);
    return product_mistake(probe, &product);
}

static bool suits_timing(const MatrixProduct *product)
{
    static const char *const names[OPERAND_COUNT] = {"fp16", "fp16", "fp32", "fp32"};
    for (size_t i = 0; i < OPERAND_COUNT; i++)
        if (!equals(product->types[i]->name, names[i]))
            return false;
    return !product->saturates && sides_are_within(product, LARGEST_TIMED_SIDE);
}

void probe_matrices(Probe *probe)
{
    Names wrong = {0}, untried = {0};
    Draft *timed = NULL;
    DRAFT_EACH (row, probe_record(probe, "combinations", probe->claims)) {
        const char *name = probe->phase = describe_combination(probe, row),
                   *reason = DRAFT_STRING(row, "detail");
        if (reason) {
            PUSH(probe->arena, untried, arena_printf(probe->arena, "%s (%s)", name, reason));
            continue;
        }
        MatrixProduct product = product_of(row);
        const char *mistake = multiply(probe, product);
        probe_set_status(probe, row, mistake ? PROBE_FAILED : PROBE_PASSED, mistake);
        if (mistake)
            PUSH(probe->arena, wrong, arena_printf(probe->arena, "%s: %s", name, mistake));
        if (suits_timing(&product) && (!timed || volume_of(row) > volume_of(timed)))
            timed = row;
    }
    probe->phase = NULL;
    size_t tried = yyjson_mut_arr_size(probe->claims) - untried.count;
    const char *rest =
        untried.count ? arena_printf(probe->arena, "; not tried: %s", join(probe->arena, untried, ", ")) : "";
    if (wrong.count)
        probe_fail(probe, "%s%s", join(probe->arena, wrong, "; "), rest);
    if (!tried)
        probe_skip(probe, "no combination could be tried%s", rest);
    probe->phase = "timed fp16 products";
    MatrixProduct shape = product_of(timed);
    const char *speed = timed ? probe_time_matrices(probe, &shape) : NULL;
    probe_pass_with_speeds(
        probe,
        arena_printf(probe->arena, "%zu of %zu %s multiplied correctly%s", tried, tried + untried.count,
                     probe->session->assignment->probes_in_full ? "shapes" : "combinations of types", rest),
        &speed, 1);
}
