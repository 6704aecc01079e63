#include "worker/libraries.h"

#include "base/strings.h"
#include "model/known_drivers.h"

static void *open_or_report(Session *session, const DriverFiles *driver, const char *library)
{
    begin_step(session, STEP_START, "dlopen", 0, NULL, library);
    void *handle = os_open_library(library);
    if (!handle)
        send_record(session, RECORD_LOAD_ERROR, driver->manifest,
                    yyjson_mut_strcpy(session->drafts, os_library_error()));
    return handle;
}

void check_hidden_dependencies(Session *session)
{
    FOR_EACH (driver, session->assignment->drivers) {
        const KnownDriver *known = known_driver(driver->library);
        if (known && known->opens && os_loaded_library(driver->library))
            open_or_report(session, driver, known->opens);
    }
}

typedef struct {
    Arena *arena;
    Names paths;
} Loaded;

static void note_library(void *context, const char *path)
{
    Loaded *loaded = context;
    PUSH(loaded->arena, loaded->paths, arena_strdup(loaded->arena, path));
}

static Names loaded_libraries(Session *session)
{
    Loaded loaded = {session->arena};
    os_each_library(note_library, &loaded);
    return loaded.paths;
}

size_t open_driver_libraries(Session *session)
{
    FOR_EACH (driver, session->assignment->drivers)
        open_or_report(session, driver, driver->library);
    return loaded_libraries(session).count;
}

static OsFunction entry_point(const char *library)
{
    void *handle = os_loaded_library(library);
    return handle ? os_function(handle, "vk_icdGetInstanceProcAddr") : NULL;
}

// One driver may have several libraries that could each serve the loader, as NVIDIA's does.
static bool belongs_to(const DriverFiles *driver, const char *library)
{
    const KnownDriver *known = known_driver(library), *listed = known_driver(driver->library);
    return (known && listed && equals(known->driver_id, listed->driver_id)) ||
           entry_point(driver->library) == entry_point(library);
}

void check_for_unlisted_drivers(Session *session, size_t already_open)
{
    // The listed drivers and all that they need were opened first, so any other comes after them.
    Names loaded = loaded_libraries(session);
    for (size_t i = already_open; i < loaded.count; i++) {
        bool is_unlisted = entry_point(loaded.items[i]);
        FOR_EACH (driver, session->assignment->drivers)
            is_unlisted = is_unlisted && !belongs_to(driver, loaded.items[i]);
        if (is_unlisted)
            send_record(session, RECORD_UNLISTED, NULL, yyjson_mut_str(session->drafts, loaded.items[i]));
    }
}
