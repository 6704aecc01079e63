#include "fleet/reading/sections.h"

#include "base/strings.h"
#include "fleet/reading/repeats.h"
#include "model/summary.h"
#include "model/view.h"
#include "query/footprint.h"

unsigned sections_touched(const ReportRequest *request)
{
    unsigned reads = request->reads;
    FOR_EACH (structure, request->structs)
        reads |= equals(section_of(*structure), "features") ? READS_FEATURES : READS_PROPERTIES;
    return reads;
}

static bool is_among(const SectionChoice *choice, const char *key, unsigned reads)
{
    static const struct {
        const char *key;
        unsigned readers;
    } SECTIONS[] = {
        {"features", READS_FEATURES},
        {"formats", READS_FORMATS},
        {"instance.layers", READS_THE_REST},
        {"memory", READS_MEMORY},
        {"probes", READS_PROBES},
        {"properties", READS_PROPERTIES},
        {"queries", READS_QUERIES},
        {"queueFamilies", READS_QUEUE_FAMILIES},
    };
    if (choice->request->summaries_only && (equals(key, "extensions") || equals(key, "instance")))
        return false;
    const TYPE_OF(*SECTIONS) *found =
        bsearch(&key, SECTIONS, COUNT_OF(SECTIONS), sizeof *SECTIONS, compare_names);
    return !found || found->readers & reads;
}

static bool is_read(const SectionChoice *choice, const char *key)
{
    return is_among(choice, key, choice->request->reads);
}

static Hash128 hash_of_offer(Arena *arena, SectionOffer offer)
{
    Hash128 hash = hash128_bytes(EMPTY_HASH, offer.key, strlen(offer.key));
    if (offer.sources)
        hash = HASH_OF(hash, *offer.sources);
    return json_exact_hash(hash, offer.origin, json_atoms(arena, offer.origin));
}

static bool wants_section(void *context, SectionOffer offer)
{
    SectionChoice *choice = context;
    if (!is_among(choice, offer.key, offer.is_divisible ? choice->request->reads : choice->touched))
        return false;
    if (!choice->makes_nodes || !offer.origin)
        return true;
    Hash128 origin = hash_of_offer(choice->pool->scratch, offer);
    const Node *earlier = pool_find(choice->pool, origin);
    PUSH(choice->pool->scratch, choice->offered, {offer.key, origin, earlier});
    return !earlier;
}

const bool *structs_to_keep(Arena *arena, const ReportRequest *request)
{
    bool *kept = ARENA_ARRAY(arena, bool, registry_struct_count);
    for (const char *const *name = SUMMARY_STRUCTS; *name; name++)
        kept[registry_struct(*name) - registry_structs] = true;
    FOR_EACH (structure, request->structs)
        kept[*structure - registry_structs] = true;
    return kept;
}

static Draft *find_piece(void *context, DraftStore *drafts, Hash128 origin)
{
    const Node *known = pool_find(((SectionChoice *)context)->pool, origin);
    return known ? draft_stand_in(drafts, known) : NULL;
}

static Draft *keep_piece(void *context, DraftStore *drafts, Hash128 origin, Draft *piece)
{
    Pool *pool = ((SectionChoice *)context)->pool;
    return draft_stand_in(drafts, memo_put(pool->nodes, pool->kept, origin, node_from_draft(pool, piece)));
}

SectionFilter section_filter(SectionChoice *choice)
{
    SectionFilter filter = {wants_section, choice, choice->kept_structs};
    if (choice->makes_nodes) {
        filter.find_piece = find_piece;
        filter.keep_piece = keep_piece;
    }
    return filter;
}

static const Node *share_section(SectionChoice *choice, const char *key, Json *section)
{
    Pool *pool = choice->pool;
    FOR_EACH (offer, choice->offered)
        if (equals(offer->key, key))
            return offer->earlier
                       ? offer->earlier
                       : memo_put(pool->nodes, pool->kept, offer->origin, node_from_json(pool, section));
    return is_read(choice, key) ? OR_ELSE(cut_section(choice->cut, section), node_from_json(pool, section))
                                : NULL;
}

static const Node *share_devices(SectionChoice *choice, Json *devices)
{
    Pool *pool = choice->pool;
    Nodes shared = {0};
    JSON_EACH (device, devices) {
        Members members = {0};
        JSON_EACH_KEY (key, section, device)
            members_add(pool, &members, node_string(pool, key), share_section(choice, key, section));
        PUSH(pool->scratch, shared, node_object(pool, members));
    }
    return node_array(pool, shared);
}

const Node *share_report(SectionChoice *choice, Json *report)
{
    Pool *pool = choice->pool;
    Members members = {0};
    JSON_EACH_KEY (key, value, report)
        if (is_read(choice, key))
            members_add(pool, &members, node_string(pool, key),
                        equals(key, "devices") ? share_devices(choice, value) : node_from_json(pool, value));
    return node_object(pool, members);
}
