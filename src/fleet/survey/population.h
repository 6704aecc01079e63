// The devices that a survey has read, and which of them count.
#pragma once

#include "fleet/reading/reports.h"
#include "fleet/survey/survey.h"
#include "fleet/survey/topics.h"

// All that is kept of one device of one report.
typedef struct {
    // Nodes, so that equal values are equal pointers. What is unknown is a null node.
    const Node *platform, *vendor, *model, *driver, *version;
    const Node *group;        // its value for --by
    const Node *answers;      // of answer_topics
    const Node *unregistered; // the names of its extensions that the registry lacks
    Presence unlisted;        // of any other such extension
    const Node *outcome;      // of check_requirements
    const Node *whole;        // enough of its report for a DeviceView, where a profile is to be made
    int64_t captured_at;
    size_t model_number; // the same for all reports of one model on one platform and driver
    size_t file_size, index;
    uint64_t file_hash;
    Verdict where; // whether it meets --where
    bool is_unwanted_software;
    bool is_counted;
} SurveyedDevice;

typedef VECTOR(const SurveyedDevice *) SurveyedDevices;

typedef struct {
    Arena *arena;
    const SurveyRequest *request;
    Threads threads;
    Topics topics;
    size_t first_of_registry; // the topics before it are those of --show, and then the overview's
    bool keeps_whole_devices;

    // Set by read_population. Both are in an order that depends only on what the files hold.
    SurveyedDevices counted;
    SurveyedDevices history; // those, and the older reports of their models; by driver and rising version
    size_t model_count;      // above every `model_number`
    struct {
        size_t reports, devices;
        size_t software, superseded, excluded, undecided; // devices, by why they are not counted
    } totals;
    FoundReports skipped;
    Names files;
} Population;

// The caller has set the members above `counted`.
bool read_population(Population *population, Error *error);
// Marks the devices that count, and sets `counted`, `history` and the devices' totals.
void select_devices(Population *population, SurveyedDevice **devices, size_t count);

const Node *device_answer(const Population *population, const SurveyedDevice *device, const Topic *topic);
DeviceView *whole_device_view(Arena *arena, const SurveyedDevice *device);
// Whether their versions are those of one driver on one platform, and so can be compared.
bool have_same_driver(const SurveyedDevice *first, const SurveyedDevice *second);
