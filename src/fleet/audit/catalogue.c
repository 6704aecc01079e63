#include "fleet/audit/catalogue.h"

#include "fleet/audit/answers.h"
#include "query/criterion.h"

enum { EXPECTED_ENTRY_COUNT = 1 << 16 };

typedef struct {
    const Node *node;
    size_t number;
} CatalogueEntry;

typedef struct {
    Arena *arena;
    DraftStore *drafts;
    Draft *entries;
    Numbering numbers;
    Memo *latest; // the last CatalogueEntry of each list of keys
} Catalogue;

static size_t enter(Catalogue *catalogue, const Node *node);

static size_t count_differences(const Node *first, const Node *second)
{
    size_t count = 0;
    for (size_t i = 0; i < node_count(first); i++)
        count += first->items[i] != second->items[i];
    return count;
}

static Draft *draft_container(Catalogue *catalogue, const Node *node, const CatalogueEntry *like)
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

static CatalogueEntry *latest_like(Catalogue *catalogue, const Node *object)
{
    CatalogueEntry *latest = memo_get(catalogue->latest, KEY_OF(object->keys));
    return latest ? latest
                  : memo_put(catalogue->latest, catalogue->arena, KEY_OF(object->keys),
                             ARENA_NEW(catalogue->arena, CatalogueEntry));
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
    CatalogueEntry *like = node->keys ? latest_like(catalogue, node) : NULL;
    draft_append(catalogue->entries, yyjson_is_ctn(node_head(node)) ? draft_container(catalogue, node, like)
                                                                    : node_to_draft(catalogue->drafts, node));
    size_t number = number_of(&catalogue->numbers, KEY_OF(node));
    if (like)
        *like = (CatalogueEntry){node, number};
    return number;
}

void draft_catalogue(Fleet *fleet, Draft *document)
{
    DraftStore *drafts = fleet->drafts;
    Draft *units = yyjson_mut_obj_add_obj(drafts, document, "units");
    for (const SizeUnit *unit = SIZE_UNITS; unit->name; unit++)
        yyjson_mut_obj_add_uint(drafts, units, unit->name, unit->bytes);

    const Node **answers = answer_for_devices(fleet);
    Arena *scratch = fleet->pool.scratch;
    arena_reset(scratch);
    Catalogue catalogue = {scratch, drafts, yyjson_mut_obj_add_arr(drafts, document, "catalogue"),
                           numbering_new(scratch, EXPECTED_ENTRY_COUNT),
                           memo_new(scratch, EXPECTED_ENTRY_COUNT)};
    // Cohort by cohort, so that a value follows one that is like it.
    FOR_EACH (cohort, fleet->now.cohorts)
        FOR_EACH (device, cohort->devices)
            enter(&catalogue, answers[device_number(fleet, *device)]);
    DRAFT_EACH (entry, DRAFT_AT(document, "devices"))
        yyjson_mut_obj_add_uint(drafts, entry, "capabilities", enter(&catalogue, *answers++));
}
