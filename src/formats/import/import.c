#include "formats/import/import.h"

#include "base/strings.h"
#include "formats/import/coerce.h"
#include "formats/import/reuse.h"
#include "model/fingerprint.h"
#include "model/report.h"

enum { MAX_NAMES_IN_NOTE = 12, MAX_NAME_LENGTH = 100 };

Import import_begin(Arena *arena, const char *format, const char *file, const char *host)
{
    DraftStore *drafts = draft_store_new(arena);
    Import import = {arena, drafts, report_draft(drafts)};
    import.source = draft_set(drafts, import.report, "source", yyjson_mut_obj(drafts));
    import.host = DRAFT_AT(import.report, "host");
    import.device = draft_append(DRAFT_AT(import.report, "devices"), report_draft_device(drafts));
    import_set_text(&import, import.source, "format", format);
    draft_set(drafts, import.source, "file", draft_text(drafts, file));
    import_set_text(&import, import.host, "name", host);
    return import;
}

static void fingerprint(Import *import)
{
    if (import->with_fingerprint)
        import_set_text(import, import->device, "fingerprint",
                        fingerprint_device(import->arena, import->device));
}

void import_next_device(Import *import)
{
    // These are most of a device, and it is still in the processor's cache.
    static const char *const LARGE[] = {"formats", "queries"};
    fingerprint(import);
    for (size_t i = 0; i < COUNT_OF(LARGE); i++) {
        FrozenPart part = {json_view_of_draft(import->arena, DRAFT_AT(import->device, LARGE[i]))};
        draft_set(import->drafts, import->device, LARGE[i], draft_frozen(import->drafts, part));
    }
    import->device = draft_append(DRAFT_AT(import->report, "devices"), report_draft_device(import->drafts));
    import->sources = (SourceSet){0};
}

static size_t device_count(const Import *import)
{
    return yyjson_mut_arr_size(DRAFT_AT(import->report, "devices"));
}

static void note_names(Import *import, Names names, const char *code, const char *lead, const char *hint)
{
    if (!names.count || import->filter)
        return;
    bool has_more = names.count > MAX_NAMES_IN_NOTE;
    names.count -= has_more;
    (device_count(import) == 1 ? import_note : import_note_file)(
        import, code,
        arena_printf(import->arena, "%s: %s%s.", lead, join(import->arena, names, ", "),
                     has_more ? " and more" : ""),
        hint);
}

Json *import_finish(Import *import)
{
    note_names(import, import->unreadable, "import-unreadable-values",
               "The file's values for these make no sense, so they are unknown", NULL);
    note_names(import, import->unknown, "import-unknown-names",
               arena_printf(import->arena, "Left out, since Vulkan %s has no such name", registry_version),
               "If the file is newer than this capsdump, a later release will read them.");
    report_describe_devices(import->arena, import->drafts, import->report);
    fingerprint(import);
    // A source may name a device that it has no `deviceName` for.
    Draft *summary = DRAFT_AT(import->device, "summary");
    if (!DRAFT_STRING(summary, "name"))
        import_set_text(import, summary, "name", DRAFT_STRING(import->host, "model"));
    return json_view_of_draft(import->arena, import->report);
}

bool import_wants(const Import *import, SectionOffer offer)
{
    return !import->filter || import->filter->wants(import->filter->context, offer);
}

static Draft *add_note(Import *import, const char *code, const char *message, const char *hint)
{
    return draft_append(
        DRAFT_AT(import->report, "problems"),
        report_draft_problem(import->drafts, (Problem){"note", code, "import", message, hint}));
}

void import_note(Import *import, const char *code, const char *message, const char *hint)
{
    yyjson_mut_obj_add_uint(import->drafts, add_note(import, code, message, hint), "device",
                            device_count(import) - 1);
}

void import_note_file(Import *import, const char *code, const char *message, const char *hint)
{
    add_note(import, code, message, hint);
}

void import_remember(Import *import, Names *names, const char *name)
{
    if (names->count > MAX_NAMES_IN_NOTE)
        return;
    name = arena_strndup(import->arena, name, MAX_NAME_LENGTH);
    if (!names_contain(*names, name))
        PUSH(import->arena, *names, name);
}

void import_set_text(Import *import, Draft *object, const char *key, const char *text)
{
    DraftStore *drafts = import->drafts;
    draft_set(drafts, object, key, text && *text ? yyjson_mut_str(drafts, text) : yyjson_mut_null(drafts));
}

// Qt names Linux by its distribution, so any name that is not another system's means Linux.
static const char *platform_of(const char *system)
{
    static const char *const PLATFORMS[][2] = {
        {"windows", "windows"}, {"android", "android"}, {"osx", "macos"},  {"macos", "macos"},
        {"ios", "ios"},         {"tvos", NULL},         {"freebsd", NULL}, {"netbsd", NULL},
        {"openbsd", NULL},      {"haiku", NULL},        {"qnx", NULL},     {"unknown", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(PLATFORMS); i++)
        if (equals_in_any_case(system, PLATFORMS[i][0]))
            return PLATFORMS[i][1];
    return system && *system ? "linux" : NULL;
}

void import_set_os(Import *import, const char *name, const char *version)
{
    import_set_text(import, import->host, "platform", platform_of(name));
    bool has_version = name && *name && version && *version && !equals(version, "unknown");
    import_set_text(import, import->host, "os",
                    has_version ? arena_printf(import->arena, "%s %s", name, version) : name);
}

Draft *import_losses(Import *import)
{
    Draft *losses = DRAFT_AT(import->source, "loses");
    return losses ? losses : yyjson_mut_obj_add_obj(import->drafts, import->source, "loses");
}

typedef struct {
    const char *name;
    Json *revision;
    const Source *source; // NULL if the registry lacks it
} ListedExtension;

typedef VECTOR(ListedExtension) ListedExtensions;

static ListedExtensions list_extensions(Arena *arena, Json *extensions)
{
    size_t most = yyjson_get_len(extensions);
    ListedExtensions listed = {ARENA_ARRAY(arena, ListedExtension, most), 0, most};
    JSON_EACH_KEY (name, revision, extensions)
        PUSH(arena, listed, {name, revision, registry_source(name)});
    JSON_EACH (extension, extensions) {
        const char *name = yyjson_get_str(yyjson_obj_get(extension, "extensionName"));
        if (name)
            PUSH(arena, listed, {name, yyjson_obj_get(extension, "specVersion"), registry_source(name)});
    }
    return listed;
}

static void add_revision(Import *import, Draft *revisions, const ListedExtension *extension)
{
    uint64_t revision;
    bool is_readable = coerce_unsigned(extension->revision, sizeof(uint32_t), &revision);
    if (!is_readable)
        import_remember(import, &import->unreadable, extension->name);
    yyjson_mut_obj_add_val(import->drafts, revisions, extension->name,
                           is_readable ? yyjson_mut_uint(import->drafts, revision)
                                       : yyjson_mut_null(import->drafts));
}

// The registry's table is in order of name, so only the few that it lacks need sorting.
static Draft *draft_revisions(Import *import, ListedExtensions listed)
{
    const ListedExtension *known[REGISTRY_SOURCE_COUNT] = {0};
    ListedExtensions others = {0};
    FOR_EACH (extension, listed)
        if (extension->source && extension->source->kind != SOURCE_CORE)
            known[extension->source - registry_sources] =
                OR_ELSE(known[extension->source - registry_sources], extension);
        else if (*extension->name)
            PUSH(import->arena, others, *extension);
    SORT(others, compare_names);
    Draft *revisions = yyjson_mut_obj(import->drafts);
    for (size_t i = 0, other = 0; i < REGISTRY_SOURCE_COUNT || other < others.count;)
        if (i < REGISTRY_SOURCE_COUNT && !known[i])
            i++;
        else if (i < REGISTRY_SOURCE_COUNT &&
                 (other == others.count || strcmp(known[i]->name, others.items[other].name) < 0))
            add_revision(import, revisions, known[i++]);
        else if (other++ == 0 || !equals(others.items[other - 1].name, others.items[other - 2].name))
            add_revision(import, revisions, &others.items[other - 1]);
    return revisions;
}

Draft *import_extensions(Import *import, Json *extensions)
{
    if (!yyjson_is_ctn(extensions))
        return yyjson_mut_null(import->drafts);
    ReusedPiece piece = find_reused_piece(import, registry_sources, &extensions, 1);
    return OR_ELSE(piece.stand_in,
                   keep_reused_piece(import, piece,
                                     draft_revisions(import, list_extensions(import->arena, extensions))));
}

void import_device_extensions(Import *import, Json *extensions, Json *api_version)
{
    uint64_t packed;
    sources_add_core(&import->sources,
                     coerce_unsigned(api_version, sizeof(uint32_t), &packed) ? (uint32_t)packed : 0);
    for (size_t i = 0; i < registry_source_count; i++)
        import->sources.has[i] |= registry_sources[i].kind == SOURCE_INSTANCE_EXTENSION;
    if (!yyjson_is_ctn(extensions))
        return;
    ListedExtensions listed = list_extensions(import->arena, extensions);
    FOR_EACH (extension, listed)
        if (extension->source && extension->source->kind != SOURCE_CORE)
            import->sources.has[extension->source - registry_sources] = true;
    if (import_wants(import, (SectionOffer){"extensions"}))
        draft_set(import->drafts, import->device, "extensions", draft_revisions(import, listed));
}
