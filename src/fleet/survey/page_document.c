// The page's document. It holds counts and no reports, and every list in it has a limit, so no population
// makes it large. Beside the heading:
//   segments  [{by, key, isRest, population, requirements}]; the first is the whole population
//   drivers   [{platform, vendor, driver}], the most common
//   words     the text that `bins` and `since` refer to by number
//   topics    [{name, path, kind, and:
//     counts  for each segment, [supported, unsupported, unknown]
//     shape   "rising" or "falling" from the worst value to the best, "unordered" or "flags";
//             none for a yes or no
//     bins    words: a value; [the worst, the best] of several; null for all others;
//             or [a format's use, a flag]
//     inBins  for each segment, the devices in each bin
//     reach   for each segment, words for what 50, 90, 95 and 99 percent reach, or null
//     since   for each driver, [its number, word for its first version with it, 1 if an older one lacked it,
//             and if it differs from the first, word for the version that has it on all models]}]
#include "base/strings.h"
#include "fleet/survey/arrivals.h"
#include "fleet/survey/documents.h"
#include "fleet/survey/requirements.h"
#include "fleet/survey/segments.h"
#include "fleet/survey/values.h"

enum {
    MOST_SEGMENTS = 10, // of each dimension
    MOST_BINS = 32,
    MOST_DRIVERS = 32,
    MOST_BLOCKERS = 50,
    LONGEST_WORD = 80,
    LONGEST_LIST = 16,
    EXPECTED_WORD_COUNT = 1 << 12,
};

typedef struct {
    const Population *population;
    Pool *pool; // its scratch arena is reset for each topic
    DraftStore *drafts;
    Segments segments;
    SurveyedDevices drivers; // a device of each
    Numbering word_numbers;
    Draft *words;
} PageDraft;

static Draft *shortened(DraftStore *drafts, const Node *value)
{
    const char *text = node_count(value) ? json_compact(drafts->alc.ctx, node_to_json(drafts->alc.ctx, value))
                                         : node_text(value);
    bool is_long = text && strlen(text) > (node_count(value) ? LONGEST_WORD * LONGEST_LIST : LONGEST_WORD);
    return is_long ? draft_text(drafts, arena_printf(drafts->alc.ctx, "%.*s...", LONGEST_WORD, text))
                   : node_to_draft(drafts, value);
}

static Draft *word_for(PageDraft *page, const Node *value)
{
    size_t number = number_of(&page->word_numbers, KEY_OF(value));
    if (number == yyjson_mut_arr_size(page->words))
        draft_append(page->words, shortened(page->drafts, value));
    return yyjson_mut_uint(page->drafts, number);
}

static Draft *draft_pair(DraftStore *drafts, Draft *first, Draft *second)
{
    Draft *pair = yyjson_mut_arr(drafts);
    draft_append(pair, first);
    draft_append(pair, second);
    return pair;
}

// The values from `low` to `high`, or for a format the flag `low` under `use`.
typedef struct {
    const Node *low, *high;
    const char *use;
} Bin;

typedef VECTOR(Bin) Bins;

// Neighbours share a bin only while it stays small, so a common value keeps its own. Any two bins in a row
// hold more than the limit for one, which bounds their number.
static Bins ordered_bins(Arena *arena, Distribution whole)
{
    size_t limit = whole.values.count > MOST_BINS ? whole.counts[PRESENCE_PRESENT] / (MOST_BINS / 2) : 0,
           size = 0;
    Bins bins = {0};
    FOR_EACH (entry, whole.values) {
        if (!bins.count || size + entry->count > limit) {
            PUSH(arena, bins, (Bin){entry->value});
            size = 0;
        }
        bins.items[bins.count - 1].high = entry->value;
        size += entry->count;
    }
    return bins;
}

static void add_commonest(Arena *arena, Bins *bins, ValueCounts counts, const char *use)
{
    counts.items = counts.count ? arena_copy(arena, counts.items, counts.count * sizeof *counts.items) : NULL;
    sort_by_count(counts);
    for (size_t i = 0; i < counts.count && i < MOST_BINS; i++)
        PUSH(arena, *bins, (Bin){counts.items[i].value, counts.items[i].value, use});
}

static Draft *count_in_bins(PageDraft *page, Bins bins, ValueCounts values, bool are_flags)
{
    Draft *counts = yyjson_mut_arr(page->drafts);
    ValueCounts counted = values;
    FOR_EACH (bin, bins) {
        if (are_flags && (bin == bins.items || bin->use != bin[-1].use))
            counted = count_items(page->pool->scratch, values, bin->use);
        size_t count = 0;
        FOR_EACH (entry, counted)
            if (are_flags ? entry->value == bin->low
                          : compare_nodes(entry->value, bin->low) >= 0 &&
                                compare_nodes(entry->value, bin->high) <= 0)
                count += entry->count;
        yyjson_mut_arr_add_uint(page->drafts, counts, count);
    }
    return counts;
}

static Draft *draft_reach(PageDraft *page, const Topic *topic, Distribution distribution)
{
    Draft *words = yyjson_mut_arr(page->drafts);
    DraftStore *scratch = draft_store_new(page->pool->scratch);
    for (size_t i = 0; i < REACH_COUNT; i++)
        draft_append(words, word_for(page, node_from_draft(page->pool,
                                                           value_reached(scratch, topic->rule, distribution,
                                                                         REACH_PERCENTS[i]))));
    return words;
}

static void draft_histogram(PageDraft *page, Draft *object, const Topic *topic,
                            const Distribution *distributions)
{
    Arena *arena = page->pool->scratch;
    DraftStore *drafts = page->drafts;
    ValueCounts all = distributions[0].values;
    bool are_flags = topic->kind == TOPIC_FORMAT || are_sets(topic->rule, all);
    bool is_ordered = !are_flags && topic_is_ordered(topic, all);
    Bins bins = is_ordered ? ordered_bins(arena, distributions[0]) : (Bins){0};
    for (size_t i = 0; topic->kind == TOPIC_FORMAT && i < COUNT_OF(FORMAT_USES); i++)
        add_commonest(arena, &bins, count_items(arena, all, FORMAT_USES[i]), FORMAT_USES[i]);
    if (!is_ordered && topic->kind != TOPIC_FORMAT)
        add_commonest(arena, &bins, are_flags ? count_items(arena, all, NULL) : all, NULL);
    const char *order = topic->rule.limit & LIMIT_MIN ? "falling" : "rising";
    yyjson_mut_obj_add_str(drafts, object, "shape", are_flags ? "flags" : is_ordered ? order : "unordered");
    Draft *labels = yyjson_mut_obj_add_arr(drafts, object, "bins");
    FOR_EACH (bin, bins)
        draft_append(labels, bin->use ? draft_pair(drafts, word_for(page, node_string(page->pool, bin->use)),
                                                   word_for(page, bin->low))
                             : bin->low != bin->high
                                 ? draft_pair(drafts, word_for(page, bin->low), word_for(page, bin->high))
                                 : word_for(page, bin->low));
    Draft *in_bins = yyjson_mut_obj_add_arr(drafts, object, "inBins");
    Draft *reach = is_ordered ? yyjson_mut_obj_add_arr(drafts, object, "reach") : NULL;
    for (size_t i = 0; i < page->segments.count; i++) {
        draft_append(in_bins, count_in_bins(page, bins, distributions[i].values, are_flags));
        if (reach)
            draft_append(reach, draft_reach(page, topic, distributions[i]));
    }
}

static Draft *draft_arrival(PageDraft *page, size_t driver, const Arrival *arrival)
{
    const Node *first = arrival->first_with->version;
    Draft *entry = draft_pair(page->drafts, yyjson_mut_uint(page->drafts, driver), word_for(page, first));
    yyjson_mut_arr_add_uint(page->drafts, entry, arrival->oldest->version != first);
    if (arrival->on_all_models != first)
        draft_append(entry, word_for(page, arrival->on_all_models));
    return entry;
}

static void draft_since(PageDraft *page, Draft *list, const Topic *topic)
{
    Arrivals arrivals =
        find_arrivals(page->pool->scratch, page->population, topic, page->population->history);
    FOR_EACH (driver, page->drivers)
        FOR_EACH (arrival, arrivals)
            if (have_same_driver(*driver, arrival->first_with))
                draft_append(list, draft_arrival(page, (size_t)(driver - page->drivers.items), arrival));
}

static Draft *draft_page_topic(PageDraft *page, const Topic *topic)
{
    Arena *arena = page->pool->scratch;
    DraftStore *drafts = page->drafts;
    arena_reset(arena);
    Draft *object = yyjson_mut_obj(drafts);
    draft_topic(drafts, object, topic);
    Distribution *distributions = ARENA_ARRAY(arena, Distribution, page->segments.count);
    Draft *counts = yyjson_mut_obj_add_arr(drafts, object, "counts");
    for (size_t i = 0; i < page->segments.count; i++) {
        distributions[i] = distribution_of(arena, page->population, topic, page->segments.items[i].devices);
        const size_t *of = distributions[i].counts;
        draft_append(counts,
                     yyjson_mut_arr_with_uint64(
                         drafts,
                         (uint64_t[]){of[PRESENCE_PRESENT], of[PRESENCE_UNSUPPORTED], of[PRESENCE_UNKNOWN]},
                         3));
    }
    ValueCounts all = distributions[0].values;
    bool has_values = all.count && !yyjson_is_bool(node_head(all.items[0].value));
    if (has_values)
        draft_histogram(page, object, topic, distributions);
    if (!has_values || topic->kind == TOPIC_FORMAT)
        draft_since(page, yyjson_mut_obj_add_arr(drafts, object, "since"), topic);
    return object;
}

typedef struct {
    const SurveyedDevice *device;
    size_t first, count;
} DriverRun;

static int compare_runs(const void *left, const void *right)
{
    const DriverRun *first = left, *second = right;
    if (first->count != second->count)
        return first->count > second->count ? -1 : 1;
    return first->first < second->first ? -1 : 1;
}

static SurveyedDevices commonest_drivers(const Population *population)
{
    VECTOR(DriverRun) runs = {0};
    FOR_EACH (device, population->history) {
        if (!runs.count || !have_same_driver(runs.items[runs.count - 1].device, *device))
            PUSH(population->arena, runs, (DriverRun){*device, runs.count});
        runs.items[runs.count - 1].count++;
    }
    SORT(runs, compare_runs);
    SurveyedDevices drivers = {0};
    for (size_t i = 0; i < runs.count && i < MOST_DRIVERS; i++)
        PUSH(population->arena, drivers, runs.items[i].device);
    return drivers;
}

static Draft *draft_segment(const PageDraft *page, const Segment *segment)
{
    DraftStore *drafts = page->drafts;
    const SurveyRequest *request = page->population->request;
    const char *const dimensions[] = {NULL, "platform", "vendor", request->by};
    Draft *object = yyjson_mut_obj(drafts);
    draft_set(drafts, object, "by", draft_text(drafts, dimensions[segment->dimension]));
    draft_set(drafts, object, "key", shortened(drafts, segment->key));
    yyjson_mut_obj_add_bool(drafts, object, "isRest", segment->dimension != BY_NOTHING && !segment->key);
    yyjson_mut_obj_add_uint(drafts, object, "population", segment->devices.count);
    if (request->profiles.count)
        draft_set(drafts, object, "requirements",
                  draft_requirements(drafts, request->profiles, segment->devices, MOST_BLOCKERS));
    return object;
}

Json *survey_page_document(const Population *population)
{
    Arena *arena = population->arena;
    const char *by = population->request->by;
    PageDraft page = {population, population->threads.items, draft_store_new(arena),
                      .drivers = commonest_drivers(population),
                      .word_numbers = numbering_new(arena, EXPECTED_WORD_COUNT)};
    PUSH(arena, page.segments, whole_population(population));
    add_segments(population, BY_PLATFORM, MOST_SEGMENTS, &page.segments);
    add_segments(population, BY_VENDOR, MOST_SEGMENTS, &page.segments);
    if (by && !equals_in_any_case(by, "platform") && !equals_in_any_case(by, "vendor"))
        add_segments(population, BY_REQUEST, MOST_SEGMENTS, &page.segments);
    Draft *document = draft_survey_heading(page.drafts, population);
    yyjson_mut_obj_add_uint(page.drafts, document, "shown", population->request->shown.count);
    yyjson_mut_obj_add_uint(page.drafts, document, "firstOfRegistry", population->first_of_registry);
    Draft *segments = yyjson_mut_obj_add_arr(page.drafts, document, "segments");
    FOR_EACH (segment, page.segments)
        draft_append(segments, draft_segment(&page, segment));
    Draft *drivers = yyjson_mut_obj_add_arr(page.drafts, document, "drivers");
    FOR_EACH (driver, page.drivers)
        draft_driver(page.drafts, yyjson_mut_arr_add_obj(page.drafts, drivers), *driver);
    page.words = yyjson_mut_obj_add_arr(page.drafts, document, "words");
    Draft *topics = yyjson_mut_obj_add_arr(page.drafts, document, "topics");
    for (size_t i = 0; i < population->topics.count; i++) {
        draft_append(topics, draft_page_topic(&page, &population->topics.items[i]));
        tell_progress(population->request->progress, "Counting", i + 1, population->topics.count);
    }
    return json_from_draft(arena, document);
}
