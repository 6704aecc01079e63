#include "fleet/survey/shared_profile.h"

#include <stdatomic.h>

#include "base/strings.h"
#include "fleet/survey/weakest.h"
#include "formats/profile_export.h"

static Capabilities common_ground_of(const Population *population, SurveyedDevices devices)
{
    Arena *turns[] = {arena_child(population->arena), arena_child(population->arena)};
    Capabilities ground = capabilities_of(turns[1], whole_device_view(turns[1], devices.items[0]));
    for (size_t i = 0; i < devices.count; i++) {
        arena_reset(turns[i % 2]);
        ground = common_capabilities(turns[i % 2], ground, whole_device_view(turns[i % 2], devices.items[i]));
        tell_progress(population->request->progress, "Finding common ground", i + 1, devices.count);
    }
    return ground;
}

typedef struct {
    SurveyedDevices devices;
    Profiles profiles;
    atomic_size_t passed;
} Proof;

static void check_one(Pool *pool, size_t index, void *context)
{
    Proof *proof = context;
    const DeviceView *view = whole_device_view(pool->scratch, proof->devices.items[index]);
    if (check_device(pool->scratch, proof->profiles.items, view).verdict == VERDICT_PASS)
        atomic_fetch_add(&proof->passed, 1);
}

// Loads the file as `check` would.
static bool count_passes(const Population *population, Json *document, size_t *passed, Error *error)
{
    const char *text = json_compact(population->arena, document);
    FileBytes file = {"the new profile", text, strlen(text)};
    Proof proof = {population->counted};
    if (!load_requirements(population->arena, (RequirementSources){.documents = {&file, 1}}, &proof.profiles,
                           error))
        return false;
    threads_run(population->threads, "Checking the profile", proof.devices.count, check_one, &proof);
    *passed = proof.passed;
    return true;
}

static size_t least_count(size_t count, double percent)
{
    const double tolerance = 1e-9; // 99.9 is no exact double
    size_t needed = (size_t)((double)count * percent / 100);
    return needed + (!needed || (double)needed + tolerance < (double)count * percent / 100);
}

Json *shared_profile(const Population *population, double percent, const char **proof, Error *error)
{
    Arena *arena = population->arena;
    const SurveyRequest *request = population->request;
    size_t count = population->counted.count, needed = least_count(count, percent), passed;
    if (!count) {
        fail(error, "no device is counted, so there is no profile to make");
        return NULL;
    }
    SurveyedDevices kept = drop_weakest(population, count - needed);
    Capabilities ground = common_ground_of(population, kept);
    const char *label = arena_printf(arena, "Survey %g percent", percent);
    if (!count_passes(population, fleet_profile(arena, label, "", ground), &passed, error))
        return NULL;
    size_t per_mille = passed * 1000 / count; // rounded down, since it is a promise
    *proof = arena_printf(arena,
                          "%zu of %zu %s%s%s pass this profile (%.1f%%), as checked one by one. It is all "
                          "that is common to the %zu that "
                          "remain after leaving out, a few at a time, those that held back the most.",
                          passed, count, request->counts_reports ? "devices" : "models",
                          request->where.count ? " with " : "", join(arena, request->where, " and with "),
                          (double)per_mille / 10, kept.count);
    if (passed >= needed)
        return fleet_profile(arena, label, *proof, ground);
    fail(error, "only %zu of %zu devices pass the best profile that was found, and %g%% would be %zu", passed,
         count, percent, needed);
    return NULL;
}
