// Which devices count. Enthusiasts submit one card hundreds of times, so by default each model counts once on
// each platform and driver, at its newest version.
#include "fleet/survey/population.h"
#include "fleet/survey/values.h"

#define ORDER_OF(first, second) (((first) > (second)) - ((first) < (second)))

static int compare_makers(const SurveyedDevice *first, const SurveyedDevice *second)
{
    int order = compare_nodes(first->platform, second->platform);
    return order ? order : compare_nodes(first->vendor, second->vendor);
}

// The older first. Of two reports of one version, the larger file is likely to leave less unknown. The hash
// settles the rest, so that the files' names and order never do.
static int compare_ages(const SurveyedDevice *first, const SurveyedDevice *second)
{
    int order = compare_nodes(first->version, second->version);
    order = order ? order : ORDER_OF(first->captured_at, second->captured_at);
    order = order ? order : ORDER_OF(first->file_size, second->file_size);
    order = order ? order : ORDER_OF(first->file_hash, second->file_hash);
    return order ? order : ORDER_OF(second->index, first->index);
}

static int compare_by_model(const void *left, const void *right)
{
    const SurveyedDevice *first = *(SurveyedDevice *const *)left, *second = *(SurveyedDevice *const *)right;
    int order = compare_makers(first, second);
    order = order ? order : compare_nodes(first->model, second->model);
    order = order ? order : compare_nodes(first->driver, second->driver);
    return order ? order : compare_ages(first, second);
}

static int compare_by_driver(const void *left, const void *right)
{
    const SurveyedDevice *first = *(SurveyedDevice *const *)left, *second = *(SurveyedDevice *const *)right;
    int order = compare_makers(first, second);
    order = order ? order : compare_nodes(first->driver, second->driver);
    return order ? order : compare_ages(first, second);
}

bool have_same_driver(const SurveyedDevice *first, const SurveyedDevice *second)
{
    return first->platform == second->platform && first->vendor == second->vendor &&
           first->driver == second->driver;
}

// Drivers began to give their ID in 2018, so a report without one is older than any with one. It sorts first.
static bool is_superseded_by(const SurveyedDevice *device, const SurveyedDevice *next)
{
    return device->platform == next->platform && device->vendor == next->vendor &&
           device->model == next->model &&
           (device->driver == next->driver || answer_presence(device->driver) == PRESENCE_UNKNOWN);
}

void select_devices(Population *population, SurveyedDevice **devices, size_t count)
{
    VECTOR(SurveyedDevice *) wanted = {0};
    for (size_t i = 0; i < count; i++)
        if (!devices[i]->is_unwanted_software)
            PUSH(population->arena, wanted, devices[i]);
    population->totals.devices = count;
    population->totals.software = count - wanted.count;
    SORT(wanted, compare_by_model);
    for (size_t i = 0; i < wanted.count; i++) {
        SurveyedDevice *device = wanted.items[i];
        const SurveyedDevice *previous = i ? wanted.items[i - 1] : NULL;
        population->model_count +=
            !previous || !have_same_driver(previous, device) || previous->model != device->model;
        device->model_number = population->model_count - 1;
        bool is_superseded = !population->request->counts_reports && i + 1 < wanted.count &&
                             is_superseded_by(device, wanted.items[i + 1]);
        population->totals.superseded += is_superseded;
        population->totals.excluded += !is_superseded && device->where == VERDICT_FAIL;
        population->totals.undecided += !is_superseded && device->where == VERDICT_UNKNOWN;
        device->is_counted = !is_superseded && device->where == VERDICT_PASS;
        if (device->is_counted)
            PUSH(population->arena, population->counted, device);
        if (device->where == VERDICT_PASS)
            PUSH(population->arena, population->history, device);
    }
    SORT(population->history, compare_by_driver);
}
