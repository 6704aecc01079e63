#include "fleet/survey/arrivals.h"
#include "fleet/survey/documents.h"
#include "fleet/survey/requirements.h"
#include "fleet/survey/segments.h"
#include "fleet/survey/values.h"

const char *const FORMAT_USES[3] = {"optimalTilingFeatures", "linearTilingFeatures", "bufferFeatures"};

static void add_texts(DraftStore *drafts, Draft *list, Names texts)
{
    FOR_EACH (text, texts)
        draft_append(list, draft_text(drafts, *text));
}

Draft *draft_survey_heading(DraftStore *drafts, const Population *population)
{
    const SurveyRequest *request = population->request;
    Draft *document = yyjson_mut_obj(drafts), *counted = yyjson_mut_obj_add_obj(drafts, document, "counted");
    yyjson_mut_obj_add_str(drafts, counted, "unit", request->counts_reports ? "reports" : "models");
    const struct {
        const char *key;
        size_t count;
    } totals[] = {
        {"population", population->counted.count},     {"reports", population->totals.reports},
        {"devices", population->totals.devices},       {"software", population->totals.software},
        {"superseded", population->totals.superseded}, {"excluded", population->totals.excluded},
        {"undecided", population->totals.undecided},   {"skipped", population->skipped.count},
    };
    for (size_t i = 0; i < COUNT_OF(totals); i++)
        yyjson_mut_obj_add_uint(drafts, counted, totals[i].key, totals[i].count);
    add_texts(drafts, yyjson_mut_obj_add_arr(drafts, document, "where"), request->where);
    add_texts(drafts, yyjson_mut_obj_add_arr(drafts, document, "require"), request->required);
    draft_set(drafts, document, "by", draft_text(drafts, request->by));
    return document;
}

void draft_driver(DraftStore *drafts, Draft *object, const SurveyedDevice *device)
{
    draft_set(drafts, object, "platform", node_to_draft(drafts, device->platform));
    draft_set(drafts, object, "vendor", node_to_draft(drafts, device->vendor));
    draft_set(drafts, object, "driver", node_to_draft(drafts, device->driver));
}

void draft_topic(DraftStore *drafts, Draft *object, const Topic *topic)
{
    draft_set(drafts, object, "name", draft_text(drafts, topic->name));
    draft_set(drafts, object, "path", draft_text(drafts, topic->path));
    yyjson_mut_obj_add_str(drafts, object, "kind", topic_kind_name(topic->kind));
}

static void add_counts(DraftStore *drafts, Draft *list, ValueCounts counts, const char *use)
{
    FOR_EACH (entry, counts) {
        Draft *object = yyjson_mut_arr_add_obj(drafts, list);
        if (use)
            yyjson_mut_obj_add_str(drafts, object, "use", use);
        draft_set(drafts, object, "value", node_to_draft(drafts, entry->value));
        yyjson_mut_obj_add_uint(drafts, object, "count", entry->count);
    }
}

static void draft_values(DraftStore *drafts, Draft *object, const Topic *topic, Distribution distribution)
{
    Arena *arena = drafts->alc.ctx;
    Draft *values = yyjson_mut_obj_add_arr(drafts, object, "values");
    if (topic->kind == TOPIC_FORMAT) {
        Draft *flags = yyjson_mut_obj_add_arr(drafts, object, "flags");
        for (size_t i = 0; i < COUNT_OF(FORMAT_USES); i++)
            add_counts(drafts, flags, count_items(arena, distribution.values, FORMAT_USES[i]),
                       FORMAT_USES[i]);
        return;
    }
    add_counts(drafts, values, distribution.values, NULL);
    if (are_sets(topic->rule, distribution.values))
        add_counts(drafts, yyjson_mut_obj_add_arr(drafts, object, "flags"),
                   count_items(arena, distribution.values, NULL), NULL);
    Draft *reach =
        topic_is_ordered(topic, distribution.values) ? yyjson_mut_obj_add_obj(drafts, object, "reach") : NULL;
    for (size_t i = 0; reach && i < REACH_COUNT; i++)
        draft_set(drafts, reach, arena_printf(arena, "%u", REACH_PERCENTS[i]),
                  value_reached(drafts, topic->rule, distribution, REACH_PERCENTS[i]));
}

static void draft_arrivals(DraftStore *drafts, Draft *list, Arrivals arrivals)
{
    FOR_EACH (arrival, arrivals) {
        Draft *entry = yyjson_mut_arr_add_obj(drafts, list);
        draft_driver(drafts, entry, arrival->first_with);
        draft_set(drafts, entry, "version", node_to_draft(drafts, arrival->first_with->version));
        draft_set(drafts, entry, "onAllModels", node_to_draft(drafts, arrival->on_all_models));
        draft_set(drafts, entry, "oldestSeen", node_to_draft(drafts, arrival->oldest->version));
        yyjson_mut_obj_add_uint(drafts, entry, "count", arrival->report_count);
    }
}

static Draft *draft_capability(DraftStore *drafts, const Population *population, const Topic *topic,
                               Segment segment)
{
    Arena *arena = drafts->alc.ctx;
    Distribution distribution = distribution_of(arena, population, topic, segment.devices);
    Draft *object = yyjson_mut_obj(drafts);
    draft_topic(drafts, object, topic);
    yyjson_mut_obj_add_uint(drafts, object, "supported", distribution.counts[PRESENCE_PRESENT]);
    yyjson_mut_obj_add_uint(drafts, object, "unsupported", distribution.counts[PRESENCE_UNSUPPORTED]);
    yyjson_mut_obj_add_uint(drafts, object, "unknown", distribution.counts[PRESENCE_UNKNOWN]);
    draft_values(drafts, object, topic, distribution);
    if ((size_t)(topic - population->topics.items) < population->request->shown.count &&
        topic->kind != TOPIC_VALUE)
        draft_arrivals(drafts, yyjson_mut_obj_add_arr(drafts, object, "since"),
                       find_arrivals(arena, population, topic, segment.history));
    return object;
}

static Draft *draft_group(DraftStore *drafts, const Population *population, Segment segment)
{
    Profiles profiles = population->request->profiles;
    Draft *group = yyjson_mut_obj(drafts);
    draft_set(drafts, group, "key", node_to_draft(drafts, segment.key));
    yyjson_mut_obj_add_uint(drafts, group, "population", segment.devices.count);
    Draft *capabilities = yyjson_mut_obj_add_arr(drafts, group, "capabilities");
    FOR_EACH (topic, population->topics)
        draft_append(capabilities, draft_capability(drafts, population, topic, segment));
    draft_set(drafts, group, "requirements",
              profiles.count ? draft_requirements(drafts, profiles, segment.devices, SIZE_MAX)
                             : yyjson_mut_null(drafts));
    return group;
}

Json *survey_document(const Population *population)
{
    DraftStore *drafts = draft_store_new(population->arena);
    const SurveyRequest *request = population->request;
    Draft *document = draft_survey_heading(drafts, population);
    yyjson_mut_obj_add_bool(drafts, document, "overview", asks_for_overview(request));
    Segments segments = {0};
    if (request->by)
        add_segments(population, BY_REQUEST, SIZE_MAX, &segments);
    else
        PUSH(population->arena, segments, whole_population(population));
    Draft *groups = yyjson_mut_obj_add_arr(drafts, document, "groups");
    FOR_EACH (segment, segments)
        draft_append(groups, draft_group(drafts, population, *segment));
    if (request->by)
        draft_set(drafts, document, "total", draft_group(drafts, population, whole_population(population)));
    Draft *skipped = yyjson_mut_obj_add_arr(drafts, document, "skipped");
    FOR_EACH (file, population->skipped) {
        Draft *entry = yyjson_mut_arr_add_obj(drafts, skipped);
        yyjson_mut_obj_add_str(drafts, entry, "file", file->path);
        yyjson_mut_obj_add_str(drafts, entry, "reason", file->refusal);
    }
    return json_from_draft(population->arena, document);
}
