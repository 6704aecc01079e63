#include "fleet/survey/survey.h"

#include "base/strings.h"
#include "fleet/survey/documents.h"
#include "fleet/survey/shared_profile.h"
#include "fleet/survey/values.h"

enum { EXPECTED_NODE_COUNT = 1 << 17, MOST_UNREGISTERED = 300, LONGEST_EXTENSION_NAME = 100 };

bool asks_for_overview(const SurveyRequest *request)
{
    return request->scope == SURVEY_AS_ASKED && !request->shown.count && !request->profiles.count;
}

static bool choose_topics(Population *population, Error *error)
{
    static const char *const OVERVIEW[] = {"platform", "vendor", "type", "memoryBytes", "vramBytes"};
    Arena *arena = population->arena;
    const SurveyRequest *request = population->request;
    FOR_EACH (name, request->shown)
        if (!add_shown_topic(arena, &population->topics, *name, error))
            return fail(error, "--show: %s", error->message);
    if (asks_for_overview(request) || request->scope != SURVEY_AS_ASKED) {
        for (size_t i = 0; i < COUNT_OF(OVERVIEW); i++)
            add_named_topic(arena, &population->topics, OVERVIEW[i], error);
        add_version_topics(arena, &population->topics);
        add_headline_topics(arena, &population->topics);
    }
    population->first_of_registry = population->topics.count;
    if (request->scope != SURVEY_AS_ASKED)
        add_registry_topics(arena, &population->topics);
    return true;
}

// Drivers also list extensions that are newer than the registry, or in none.
static void add_unregistered_topics(Population *population)
{
    ValueCounts lists = {0};
    FOR_EACH (device, population->counted)
        PUSH(population->arena, lists, (ValueCount){(*device)->unregistered, 1});
    ValueCounts names = count_items(population->arena, lists, NULL);
    sort_by_count(names);
    for (size_t i = 0; i < names.count && i < MOST_UNREGISTERED; i++)
        if (strlen(node_text(names.items[i].value)) <= LONGEST_EXTENSION_NAME)
            PUSH(population->arena, population->topics,
                 extension_topic(population->arena, node_text(names.items[i].value)));
}

static Population new_population(Arena *arena, const SurveyRequest *request)
{
    return (Population){arena, request,
                        threads_new(arena, memo_new(arena, EXPECTED_NODE_COUNT), request->progress)};
}

static SurveyResult result_of(const Population *population, Json *document)
{
    Arena *arena = population->arena;
    SurveyResult result = {document, population->files, .has_skipped = population->skipped.count};
    FOR_EACH (file, population->skipped)
        PUSH(arena, result.remarks, arena_printf(arena, "skipped %s", file->refusal));
    return result;
}

// Of the extensions that the registry lacks, and that no device has either.
static bool voice_doubts(const Population *population, Names *remarks, Error *error)
{
    Arena *arena = population->arena;
    FOR_EACH (topic, population->topics) {
        if (!topic->doubt || distribution_of(arena, population, topic, population->history).values.count)
            continue;
        if (topic->is_likely_mistyped)
            return fail(error, "--show: %s", topic->doubt);
        PUSH(arena, *remarks, arena_printf(arena, "%s: %s", topic->name, topic->doubt));
    }
    return true;
}

bool survey_devices(Arena *arena, const SurveyRequest *request, SurveyResult *result, Error *error)
{
    Population population = new_population(arena, request);
    if (!choose_topics(&population, error) || !read_population(&population, error))
        return false;
    if (request->scope != SURVEY_AS_ASKED)
        add_unregistered_topics(&population);
    *result = result_of(
        &population, (request->scope == SURVEY_PAGE ? survey_page_document : survey_document)(&population));
    return voice_doubts(&population, &result->remarks, error);
}

bool survey_profile(Arena *arena, const SurveyRequest *request, double percent, SurveyResult *result,
                    Error *error)
{
    Population population = new_population(arena, request);
    population.keeps_whole_devices = true;
    add_version_topics(arena, &population.topics);
    add_registry_topics(arena, &population.topics);
    if (!read_population(&population, error))
        return false;
    const char *proof = NULL;
    *result = result_of(&population, shared_profile(&population, percent, &proof, error));
    PUSH(arena, result->remarks, proof);
    return result->document;
}
