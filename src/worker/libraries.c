#include "worker/libraries.h"

#include "base/files.h"
#include "base/strings.h"
#include "model/known_drivers.h"

// How dynamic linkers name a file that they did not find: what stands before and after the name.
static const char *const NOT_FOUND_WORDINGS[][2] = {
    {"", ": cannot open shared object file: No such file"}, // glibc
    {"Error loading shared library ", ": No such file"},    // musl
    {"Library not loaded: ", "\n"},                         // macOS
};
static const char *const OTHER_ARCHITECTURE_WORDINGS[] = {"wrong ELF class", "Exec format error",
                                                          "incompatible architecture", "error 193"};

static const char *file_not_found(Arena *arena, const char *message)
{
    if (ends_with(message, "error 126")) // Windows does not say which
        return "a library";
    for (size_t i = 0; i < COUNT_OF(NOT_FOUND_WORDINGS); i++) {
        const char *before = strstr(message, NOT_FOUND_WORDINGS[i][0]);
        const char *name = before ? before + strlen(NOT_FOUND_WORDINGS[i][0]) : NULL;
        const char *after = name ? strstr(name, NOT_FOUND_WORDINGS[i][1]) : NULL;
        if (after)
            return arena_strndup(arena, name, (size_t)(after - name));
    }
    return NULL;
}

static void send_load(Session *session, const DriverFiles *driver, LoadOutcome outcome, const char *detail)
{
    Draft *record = yyjson_mut_obj(session->drafts);
    yyjson_mut_obj_add_uint(session->drafts, record, "outcome", outcome);
    draft_set(session->drafts, record, "detail", draft_text(session->drafts, detail));
    send_record(session, RECORD_LOAD, driver->manifest, record);
}

static void send_load_failure(Session *session, const DriverFiles *driver, const char *message)
{
    const char *missing = file_not_found(session->arena, message);
    bool is_path = file_name(driver->library) != driver->library;
    bool is_itself = equals(missing, driver->library);
    // glibc calls a file for another processor missing.
    bool is_foreign = is_path && is_itself;
    for (size_t i = 0; i < COUNT_OF(OTHER_ARCHITECTURE_WORDINGS); i++)
        is_foreign |= strstr(message, OTHER_ARCHITECTURE_WORDINGS[i]) != NULL;
    if (is_path ? !os_can_access(driver->library, OS_EXISTS) : is_itself)
        send_load(session, driver, LOAD_LIBRARY_MISSING, driver->library);
    else if (is_foreign)
        send_load(session, driver, LOAD_OTHER_ARCHITECTURE, message);
    else
        send_load(session, driver, missing ? LOAD_DEPENDENCY_MISSING : LOAD_FAILED,
                  OR_ELSE(missing, message));
}

static void open_or_report(Session *session, const DriverFiles *driver, const char *library)
{
    begin_step(session, STEP_START, "dlopen", 0, NULL, library);
    if (!os_open_library(library))
        send_load_failure(session, driver, arena_strdup(session->arena, os_library_error()));
}

static Names loaded_libraries(Session *session)
{
    NameCollector loaded = {session->arena};
    os_each_library(collect_name, &loaded);
    return loaded.names;
}

void examine_idle_drivers(Session *session)
{
    Names loaded = loaded_libraries(session);
    FOR_EACH (driver, session->assignment->drivers) {
        FOR_EACH (path, loaded)
            if (equals(file_name(*path), file_name(driver->library)))
                send_load(session, driver, LOAD_SUCCEEDED, real_path(session->arena, *path));
        const KnownDriver *known = known_driver(driver->library);
        if (known && known->opens && os_loaded_library(driver->library))
            open_or_report(session, driver, known->opens);
    }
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
