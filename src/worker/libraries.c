#include "worker/libraries.h"

#include <dlfcn.h>
#include <link.h>

#include "base/strings.h"

static void *open_or_report(Session *session, const Manifest *manifest, const char *library)
{
    begin_step(session, STEP_START, "dlopen", 0, NULL, library);
    void *handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
    if (!handle)
        send_record(session, RECORD_LOAD_ERROR, manifest->path,
                    yyjson_mut_strcpy(session->drafts, dlerror()));
    return handle;
}

void check_hidden_dependencies(Session *session)
{
    FOR_EACH (manifest, session->assignment->manifests) {
        const KnownDriver *known = (*manifest)->known;
        if (known && known->opens && dlopen((*manifest)->library, RTLD_LAZY | RTLD_NOLOAD))
            open_or_report(session, *manifest, known->opens);
    }
}

typedef struct {
    Arena *arena;
    Names paths;
} Loaded;

static int note_library(struct dl_phdr_info *library, size_t size, void *context)
{
    (void)size;
    Loaded *loaded = context;
    if (strchr(library->dlpi_name, '/'))
        PUSH(loaded->arena, loaded->paths, arena_strdup(loaded->arena, library->dlpi_name));
    return 0;
}

static Names loaded_libraries(Session *session)
{
    Loaded loaded = {session->arena};
    dl_iterate_phdr(note_library, &loaded);
    return loaded.paths;
}

size_t open_driver_libraries(Session *session)
{
    FOR_EACH (manifest, session->assignment->manifests)
        open_or_report(session, *manifest, (*manifest)->library);
    return loaded_libraries(session).count;
}

static void *entry_point(const char *library)
{
    void *handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    return handle ? dlsym(handle, "vk_icdGetInstanceProcAddr") : NULL;
}

// One driver may have several libraries that could each serve the loader, as NVIDIA's does.
static bool belongs_to(const Manifest *manifest, const char *library)
{
    const KnownDriver *known = known_driver(library);
    return (known && manifest->known && equals(known->driver_id, manifest->known->driver_id)) ||
           entry_point(manifest->library) == entry_point(library);
}

void check_for_unlisted_drivers(Session *session, size_t already_open)
{
    // The listed drivers and all that they need were opened first, so any other comes after them.
    Names loaded = loaded_libraries(session);
    for (size_t i = already_open; i < loaded.count; i++) {
        bool is_unlisted = entry_point(loaded.items[i]);
        FOR_EACH (manifest, session->assignment->manifests)
            is_unlisted = is_unlisted && !belongs_to(*manifest, loaded.items[i]);
        if (is_unlisted)
            send_record(session, RECORD_UNLISTED, NULL, yyjson_mut_str(session->drafts, loaded.items[i]));
    }
}
