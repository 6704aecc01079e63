#include "formats/import/capsviewer_rows.h"

#include "base/strings.h"
#include "os/os.h"

typedef struct StructList {
    const StructInfo *structure;
    struct StructList *next;
} StructList;

enum { MOST_LISTED_STRUCTS = 2048 };
static const char *const HEADS[] = {"VkPhysicalDeviceFeatures2", "VkPhysicalDeviceProperties2"};

// For each of those chains and each version or extension, the structs that it adds. Written once.
static StructList *added_structs[COUNT_OF(HEADS)][REGISTRY_SOURCE_COUNT];

static void list_added_structs(void)
{
    static StructList entries[MOST_LISTED_STRUCTS];
    StructList *unused = entries;
    for (size_t i = 0; i < COUNT_OF(HEADS); i++)
        for (const StructInfo *const *extender = registry_struct(HEADS[i])->extenders; *extender; extender++)
            for (const Provider *provider = (*extender)->providers; provider && provider->name_at;
                 provider++) {
                StructList **end = &added_structs[i][provider->sources[0]];
                while (*end)
                    end = &(*end)->next;
                if (unused == entries + MOST_LISTED_STRUCTS)
                    abort();
                *unused = (StructList){*extender};
                *end = unused++;
            }
}

// VK_KHR_shader_draw_parameters has rows, though only the version that took it in has a struct.
static const StructList *structs_of(const Chain *chain, const Source *source)
{
    static OsOnce once;
    os_once(&once, list_added_structs);
    StructList **by_source = added_structs[!equals(chain->head->name, HEADS[0])];
    const Source *successor =
        by_source[source - registry_sources] ? NULL : registry_source(source->promoted_to);
    return by_source[OR_ELSE(successor, source) - registry_sources];
}

// The rows of one extension come together, and mostly in the order of its struct's members.
typedef struct {
    Json *extension;
    bool is_known, is_wanted;
    const StructList *candidates;
    GatheredStruct latest;
    size_t next_member;
} RowRun;

static RowRun begin_run(Import *import, const Chain *chain, Json *extension)
{
    const Source *source = registry_source(yyjson_get_str(extension));
    RowRun run = {extension, source, !chain->kept_structs, source ? structs_of(chain, source) : NULL};
    if (!source)
        import_remember(import, &import->unknown, yyjson_get_str(extension));
    for (const StructList *each = run.candidates; each && !run.is_wanted; each = each->next)
        run.is_wanted = chain_wants(chain, each->structure);
    return run;
}

// Where the row's value goes, or NULL.
static Json **find_slot(Import *import, Chain *chain, RowRun *run, const char *name)
{
    const StructInfo *latest = run->latest.structure;
    if (latest && run->next_member < latest->member_count &&
        equals(latest->members[run->next_member].name, name))
        return &run->latest.values[run->next_member++];
    for (const StructList *each = run->candidates; each; each = each->next) {
        const MemberInfo *member = struct_member(each->structure, name);
        if (member) {
            run->latest = chain_entry(import, chain, each->structure);
            run->next_member = (size_t)(member - each->structure->members);
            return &run->latest.values[run->next_member++];
        }
    }
    return NULL;
}

static bool wants_an_extender(const Chain *chain)
{
    const StructInfo *const *extender = chain->head->extenders;
    while (*extender && !chain_wants(chain, *extender))
        extender++;
    return *extender;
}

void chain_add_rows(Import *import, Chain *chain, Json *rows, const char *value_key)
{
    if (!wants_an_extender(chain))
        return;
    RowRun run = {0};
    size_t key_length = strlen(value_key);
    JSON_EACH (row, rows) {
        Json *extension = yyjson_obj_get(row, "extension");
        const char *name = yyjson_get_str(yyjson_obj_get(row, "name"));
        if (!yyjson_is_str(extension) || !name) {
            import_remember(import, &import->unreadable, "extended");
            continue;
        }
        if (!yyjson_equals_strn(run.extension, yyjson_get_str(extension), yyjson_get_len(extension)))
            run = begin_run(import, chain, extension);
        if (!run.is_known || !run.is_wanted)
            continue;
        Json **slot = find_slot(import, chain, &run, name);
        if (slot)
            gather_value(slot, yyjson_obj_getn(row, value_key, key_length));
        else if (!import->filter)
            import_remember(import, &import->unknown,
                            arena_printf(import->arena, "%s.%s", yyjson_get_str(extension), name));
    }
}
