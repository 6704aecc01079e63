// Inputs that range over a device's queue families, subgroup sizes and layers.
#include "base/strings.h"
#include "worker/inputs.h"

enum { LARGEST_GROUP = 1 << 16, SMALLEST_WORKGROUP = 32, TENSOR_SIDE = 16 };

static Draft *add_family(Session *session, Draft *inputs, size_t family)
{
    Draft *input = add_input(session, inputs, NULL);
    yyjson_mut_obj_add_uint(session->drafts, input, "queueFamilyIndex", family);
    return input;
}

void queue_families(Session *session, Draft *inputs)
{
    for (size_t i = 0; i < yyjson_mut_arr_size(earlier_answer(session, QUERY_QUEUE_FAMILIES)); i++)
        add_family(session, inputs, i);
}

void all_counters_of_each_family(Session *session, Draft *inputs)
{
    DRAFT_EACH (row, earlier_answer(session, QUERY_COUNTERS)) {
        size_t count = yyjson_mut_arr_size(DRAFT_AT(row, "output"));
        if (!count)
            continue;
        Draft *input = add_input(session, inputs, DRAFT_AT(row, "input"));
        Draft *indexes = yyjson_mut_obj_add_arr(session->drafts, input, "pCounterIndices");
        for (size_t i = 0; i < count; i++)
            yyjson_mut_arr_add_uint(session->drafts, indexes, i);
    }
}

void data_graph_engines(Session *session, Draft *inputs)
{
    size_t index = 0;
    DRAFT_EACH (family, earlier_answer(session, QUERY_QUEUE_FAMILIES)) {
        Names seen = {0};
        DRAFT_EACH (pair, DRAFT_AT(family, "dataGraph")) {
            Draft *type = DRAFT_AT(pair, "engine", "type");
            const char *text = draft_compact(session->arena, type);
            if (names_contain(seen, text))
                continue;
            PUSH(session->arena, seen, text);
            copy_into(session, add_family(session, inputs, index), "engineType", type);
        }
        index++;
    }
}

void optical_flow_operations(Session *session, Draft *inputs)
{
    size_t index = 0;
    DRAFT_EACH (family, earlier_answer(session, QUERY_QUEUE_FAMILIES)) {
        DRAFT_EACH (pair, DRAFT_AT(family, "dataGraph")) {
            if (!equals(DRAFT_STRING(pair, "operation", "name"), "OpticalFlow"))
                continue;
            Draft *input = add_family(session, inputs, index);
            copy_into(session, input, "engine", DRAFT_AT(pair, "engine"));
            copy_into(session, input, "operation", DRAFT_AT(pair, "operation"));
        }
        index++;
    }
}

static void add_matrix_scope(Session *session, Draft *inputs, const char *scope, uint64_t invocations,
                             uint64_t subgroup_size)
{
    Draft *input = add_input(session, inputs, NULL);
    set_named(session, input, "scope", scope, false);
    yyjson_mut_obj_add_uint(session->drafts, input, "invocations", invocations);
    yyjson_mut_obj_add_uint(session->drafts, input, "subgroupSize", subgroup_size);
}

static bool has_feature(const Session *session, const char *name)
{
    return yyjson_mut_is_true(device_member(session, "features", name));
}

static uint64_t limit(const Session *session, const char *name)
{
    return yyjson_mut_get_uint(device_member(session, "properties", name));
}

// Subgroups of the default size and of each that can be chosen, and workgroups of each power of two.
void matrix_scopes(Session *session, Draft *inputs)
{
    if (!has_feature(session, "cooperativeMatrixProperties2"))
        return;
    add_matrix_scope(session, inputs, "VK_SCOPE_SUBGROUP_KHR", 0, 0);
    for (uint64_t size = 1; size <= LARGEST_GROUP; size *= 2)
        if (has_feature(session, "subgroupSizeControl") && size >= limit(session, "minSubgroupSize") &&
            size <= limit(session, "maxSubgroupSize"))
            add_matrix_scope(session, inputs, "VK_SCOPE_SUBGROUP_KHR", 0, size);
    for (uint64_t size = SMALLEST_WORKGROUP; size <= LARGEST_GROUP; size *= 2)
        if (has_feature(session, "cooperativeMatrixWorkgroupScope") &&
            size <= limit(session, "cooperativeMatrixWorkgroupScopeMaxWorkgroupSize"))
            add_matrix_scope(session, inputs, "VK_SCOPE_WORKGROUP_KHR", size, 0);
}

void small_tensor(Session *session, Draft *inputs)
{
    static const uint32_t DIMENSIONS[] = {TENSOR_SIDE, TENSOR_SIDE};
    draft_set(session->drafts, add_input(session, inputs, NULL), "pDimensions",
              yyjson_mut_arr_with_uint32(session->drafts, DIMENSIONS, COUNT_OF(DIMENSIONS)));
}

void layer_names(Session *session, Draft *inputs)
{
    DRAFT_EACH (layer, session->layers)
        copy_into(session, add_input(session, inputs, NULL), "pLayerName", DRAFT_AT(layer, "layerName"));
}
