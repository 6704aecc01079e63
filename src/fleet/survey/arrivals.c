#include "fleet/survey/arrivals.h"

// What the history says of one topic.
typedef struct {
    SurveyedDevices history;
    Presence *presences;    // for each device; unknown if its version is
    size_t *first_of_model; // by `model_number`: one past the place of its first report with it, or 0
} Timeline;

// Whether the device's model got it in a later version. One that lacks it again is no such case: that is
// mostly a 32-bit process or a private build, and one such report would move the answer by years.
static bool is_still_waiting(const Timeline *timeline, size_t place)
{
    const SurveyedDevice *const *devices = timeline->history.items;
    size_t got_it = timeline->first_of_model[devices[place]->model_number];
    return timeline->presences[place] == PRESENCE_UNSUPPORTED && got_it > place &&
           devices[got_it - 1]->version != devices[place]->version;
}

// Among the devices from `first` up to `end`, which have one driver.
static Arrival arrival_among(const Timeline *timeline, size_t first, size_t end)
{
    Arrival arrival = {.report_count = end - first};
    const Node *too_old = NULL;
    for (size_t i = first; i < end; i++) {
        const SurveyedDevice *device = timeline->history.items[i];
        if (timeline->presences[i] != PRESENCE_UNKNOWN)
            arrival.oldest = OR_ELSE(arrival.oldest, device);
        if (is_still_waiting(timeline, i)) {
            too_old = device->version;
            arrival.on_all_models = NULL;
        } else if (timeline->presences[i] == PRESENCE_PRESENT) {
            arrival.first_with = OR_ELSE(arrival.first_with, device);
            if (!arrival.on_all_models && device->version != too_old)
                arrival.on_all_models = device->version;
        }
    }
    return arrival;
}

static Timeline timeline_of(Arena *arena, const Population *population, const Topic *topic,
                            SurveyedDevices history)
{
    Timeline timeline = {history, ARENA_ARRAY(arena, Presence, history.count),
                         ARENA_ARRAY(arena, size_t, population->model_count)};
    for (size_t i = 0; i < history.count; i++) {
        const SurveyedDevice *device = history.items[i];
        timeline.presences[i] = answer_presence(device->version) == PRESENCE_UNKNOWN
                                    ? PRESENCE_UNKNOWN
                                    : answer_presence(device_answer(population, device, topic));
        if (timeline.presences[i] == PRESENCE_PRESENT && !timeline.first_of_model[device->model_number])
            timeline.first_of_model[device->model_number] = i + 1;
    }
    return timeline;
}

Arrivals find_arrivals(Arena *arena, const Population *population, const Topic *topic,
                       SurveyedDevices history)
{
    Timeline timeline = timeline_of(arena, population, topic, history);
    Arrivals arrivals = {0};
    for (size_t first = 0, end = 0; first < history.count; first = end) {
        while (end < history.count && have_same_driver(history.items[first], history.items[end]))
            end++;
        Arrival arrival = arrival_among(&timeline, first, end);
        if (arrival.first_with)
            PUSH(arena, arrivals, arrival);
    }
    return arrivals;
}
