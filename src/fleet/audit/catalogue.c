// Every GPU's capabilities for the page, each distinct value once. output/fleet_output.h describes the
// entries.
#include "fleet/audit/model.h"

enum { EXPECTED_ENTRY_COUNT = 1 << 16 };

typedef struct {
    const Node *node;
    size_t number;
} Entry;

typedef struct {
    Arena *arena;
    DraftStore *drafts;
    Draft *entries;
    Numbering numbers;
    Memo *latest; // the last Entry of each list of keys
} Catalogue;

static size_t enter(Catalogue *catalogue, const Node *node);

static size_t count_differences(const Node *first, const Node *second)
{
    size_t count = 0;
    for (size_t i = 0; i < node_count(first); i++)
        count += first->items[i] != second->items[i];
    return count;
}

static Draft *draft_container(Catalogue *catalogue, const Node *node, const Entry *like)
{
    DraftStore *drafts = catalogue->drafts;
    Draft *entry = yyjson_mut_arr(drafts);
    bool is_patch = like && like->node && count_differences(node, like->node) * 2 < node_count(node);
    yyjson_mut_arr_add_str(drafts, entry, is_patch ? "~" : node->keys ? "{" : "[");
    if (node->keys)
        yyjson_mut_arr_add_uint(drafts, entry, is_patch ? like->number : enter(catalogue, node->keys));
    for (size_t i = 0; i < node_count(node); i++) {
        if (is_patch && node->items[i] == like->node->items[i])
            continue;
        if (is_patch)
            yyjson_mut_arr_add_uint(drafts, entry, i);
        yyjson_mut_arr_add_uint(drafts, entry, enter(catalogue, node->items[i]));
    }
    return entry;
}

static Entry *latest_like(Catalogue *catalogue, const Node *object)
{
    Entry *latest = memo_get(catalogue->latest, KEY_OF(object->keys));
    return latest ? latest
                  : memo_put(catalogue->latest, catalogue->arena, KEY_OF(object->keys),
                             ARENA_NEW(catalogue->arena, Entry));
}

// An entry comes after all those that it refers to.
static size_t enter(Catalogue *catalogue, const Node *node)
{
    if (memo_get(catalogue->numbers.numbers, KEY_OF(node)))
        return number_of(&catalogue->numbers, KEY_OF(node));
    if (node->keys)
        enter(catalogue, node->keys);
    NODE_EACH (item, node)
        enter(catalogue, *item);
    Entry *like = node->keys ? latest_like(catalogue, node) : NULL;
    draft_append(catalogue->entries, yyjson_is_ctn(node_head(node)) ? draft_container(catalogue, node, like)
                                                                    : node_to_draft(catalogue->drafts, node));
    size_t number = number_of(&catalogue->numbers, KEY_OF(node));
    if (like)
        *like = (Entry){node, number};
    return number;
}

// What the page needs to tell a struct that a device lacks from one that its report does not hold.
static void draft_struct(DraftStore *drafts, Draft *entry, const StructInfo *structure)
{
    Draft *providers = yyjson_mut_obj_add_arr(drafts, entry, "providers");
    for (const Provider *provider = structure->providers; provider && provider->name; provider++)
        yyjson_mut_arr_add_str(drafts, providers, registry_sources[provider->sources[0]].name);
    Draft *twins = yyjson_mut_obj_add_obj(drafts, entry, "twins");
    for (size_t i = 0; i < structure->member_count; i++) {
        Field twin = promotion_twin((Field){structure, &structure->members[i]});
        if (twin.member)
            draft_set(drafts, twins, structure->members[i].name,
                      yyjson_mut_arr_with_str(drafts,
                                              (const char *[]){twin.structure->name, twin.member->name}, 2));
    }
}

void draft_catalogue(Fleet *fleet, Draft *document)
{
    Draft *structs = yyjson_mut_obj_add_obj(fleet->drafts, document, "structs");
    for (const StructInfo *structure = registry_structs; structure < registry_structs + registry_struct_count;
         structure++)
        if (section_of(structure))
            draft_struct(fleet->drafts, yyjson_mut_obj_add_obj(fleet->drafts, structs, structure->name),
                         structure);

    Arena *scratch = fleet->pool.scratch;
    arena_reset(scratch);
    Catalogue catalogue = {
        scratch, fleet->drafts, yyjson_mut_obj_add_arr(fleet->drafts, document, "catalogue"),
        numbering_new(scratch, EXPECTED_ENTRY_COUNT), memo_new(scratch, EXPECTED_ENTRY_COUNT)};
    size_t *numbers = ARENA_ARRAY(scratch, size_t, fleet->now.gpus.count);
    // Cohort by cohort, so that a value follows one that is like it.
    FOR_EACH (cohort, fleet->cohorts)
        FOR_EACH (gpu, cohort->gpus) {
            const Node *device = node_with(&fleet->pool, NODE_AT((*gpu)->variant, "device"), "queries", NULL);
            device = node_with(&fleet->pool, device, "source", NODE_AT((*gpu)->variant, "source"));
            numbers[gpu_number(fleet, *gpu)] = enter(&catalogue, device);
        }
    DRAFT_EACH (entry, DRAFT_AT(document, "gpus"))
        yyjson_mut_obj_add_uint(fleet->drafts, entry, "capabilities", *numbers++);
}
