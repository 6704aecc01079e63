#include "formats/load.h"

#include "base/files.h"
#include "base/strings.h"
#include "formats/import/import.h"
#include "formats/json_file.h"
#include "formats/shape.h"

// A small value in another tool's file can become a whole struct, so the size limit alone is too loose.
enum { MAX_IMPORTED_VALUES = 1000000 };

static const struct {
    const char *text;
    const char *format; // for `source.format`
    bool (*import)(Import *import, Json *root, Error *error);
} KINDS[] = {
    [FILE_OTHER] = {"JSON of a kind that capsdump does not know"},
    [FILE_CAPSDUMP] = {"a capsdump report"},
    [FILE_CAPSVIEWER] = {"a VulkanCapsViewer report", "capsviewer", import_capsviewer},
    [FILE_VULKANINFO] = {"a vulkaninfo report", "vulkaninfo", import_vulkaninfo},
    [FILE_GPUINFO] = {"a gpuinfo.org export", "gpuinfo", import_gpuinfo},
    [FILE_EXPORTED_PROFILE] = {"a profile exported by capsdump", "profile", import_exported_profile},
    [FILE_REQUIREMENTS] = {"a requirements file"},
};

static FileKind profiles_kind(Json *profiles)
{
    JSON_EACH_KEY (name, profile, profiles) {
        if (starts_with(name, "VP_VULKANINFO_"))
            return FILE_VULKANINFO;
        if (starts_with(name, "VP_GPUINFO_"))
            return FILE_GPUINFO;
        if (starts_with(name, "VP_CAPSDUMP_"))
            return FILE_EXPORTED_PROFILE;
    }
    return FILE_REQUIREMENTS;
}

FileKind file_kind(Json *root)
{
    if (JSON_AT(root, "schemaVersion"))
        return FILE_CAPSDUMP;
    // CapsViewer has `profiles` too, as an array.
    if (yyjson_is_obj(JSON_AT(root, "profiles")))
        return profiles_kind(JSON_AT(root, "profiles"));
    if (yyjson_is_obj(JSON_AT(root, "environment")) && JSON_AT(root, "properties"))
        return FILE_CAPSVIEWER;
    return FILE_OTHER;
}

const char *file_kind_text(FileKind kind)
{
    return KINDS[kind].text;
}

static const char *base_name(const char *path)
{
    return file_name(file_label(path));
}

static Json *import_report(Arena *arena, Json *root, FileKind kind, const char *path, bool with_fingerprint,
                           Error *error)
{
    if (unsafe_yyjson_get_next(root) - root > MAX_IMPORTED_VALUES) {
        fail(error, "%s, but past the limit of %d keys and values", file_kind_text(kind),
             MAX_IMPORTED_VALUES);
        return NULL;
    }
    bool has_name = !equals(path, "-");
    Import import = import_begin(arena, KINDS[kind].format, has_name ? base_name(path) : NULL,
                                 has_name ? report_host_name(arena, NULL, path) : NULL);
    if (KINDS[kind].import(&import, root, error))
        return import_finish(&import, with_fingerprint);
    fail(error, "%s, but damaged: %s", file_kind_text(kind), error->message);
    return NULL;
}

// A report that another program wrote may leave them out.
static Json *with_indexes(Arena *arena, Json *report)
{
    bool has_all = true;
    JSON_EACH (device, JSON_AT(report, "devices"))
        has_all &= yyjson_is_uint(JSON_AT(device, "index"));
    if (has_all)
        return report;
    DraftStore *drafts = draft_store_new(arena);
    Draft *copy = draft_copy(drafts, report);
    size_t index = 0;
    DRAFT_EACH (device, DRAFT_AT(copy, "devices"))
        draft_set(drafts, device, "index", yyjson_mut_uint(drafts, index++));
    return json_from_draft(arena, copy);
}

static const char *why_not_a_report(Json *root, FileKind kind)
{
    const char *schema = JSON_STRING(root, "$schema");
    if (kind == FILE_REQUIREMENTS)
        return "this is a requirements file, not a report of a device; give it to `capsdump check`";
    if (schema && strstr(schema, "devsim"))
        return "this is the DevSim format of early vulkaninfo releases; use a newer vulkaninfo";
    return "this JSON is not a report from capsdump, vulkaninfo, gpuinfo.org or VulkanCapsViewer";
}

Json *report_from_json(Arena *arena, Json *root, const char *path, bool with_fingerprint, Error *error)
{
    FileKind kind = file_kind(root);
    Json *report = NULL;
    if (kind == FILE_CAPSDUMP)
        report = report_check_shape(arena, root, error) ? with_indexes(arena, root) : NULL;
    else if (KINDS[kind].import)
        report = import_report(arena, root, kind, path, with_fingerprint, error);
    else
        fail(error, "%s", why_not_a_report(root, kind));
    if (!report)
        fail(error, "%s: %s", file_label(path), error->message);
    return report;
}

Json *report_from_bytes(Arena *arena, FileBytes file, Error *error)
{
    Json *root = json_file_parse(arena, file, error);
    return root ? report_from_json(arena, root, file.path, true, error) : NULL;
}

Json *report_load(Arena *arena, const char *path, Error *error)
{
    FileBytes file;
    return json_file_read(arena, path, &file, error) ? report_from_bytes(arena, file, error) : NULL;
}

const char *report_host_name(Arena *arena, Json *report, const char *path)
{
    const char *name = JSON_STRING(report, "host", "name");
    if (name && *name)
        return name;
    if (!path)
        return "this machine";
    name = base_name(path);
    const char *dot = strrchr(name, '.');
    name = dot && dot != name ? arena_strndup(arena, name, (size_t)(dot - name)) : name;
    return yyjson_mut_get_str(draft_text(draft_store_new(arena), name));
}
