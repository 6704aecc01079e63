#include "report/load.h"

#include <inttypes.h>

#include "base/strings.h"
#include "report/json_file.h"
#include "report/report.h"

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
    static const char *const TEXTS[] = {
        [FILE_OTHER] = "JSON of a kind that capsdump does not know",
        [FILE_CAPSDUMP] = "a capsdump report",
        [FILE_CAPSVIEWER] = "a VulkanCapsViewer report",
        [FILE_VULKANINFO] = "a vulkaninfo report",
        [FILE_GPUINFO] = "a gpuinfo.org export",
        [FILE_EXPORTED_PROFILE] = "a profile exported by capsdump",
        [FILE_REQUIREMENTS] = "a requirements file",
    };
    return TEXTS[kind];
}

Json *report_from_json(Arena *arena, Json *root, const char *path, Error *error)
{
    (void)arena;
    if (file_kind(root) == FILE_CAPSDUMP)
        return root;
    fail(error, "%s: this is %s", file_label(path), file_kind_text(file_kind(root)));
    return NULL;
}

Json *report_load(Arena *arena, const char *path, Error *error)
{
    Json *root = json_file_load(arena, path, error);
    return root ? report_from_json(arena, root, path, error) : NULL;
}

const char *report_host_name(Arena *arena, Json *report, const char *path)
{
    const char *name = JSON_STRING(report, "host", "name");
    if (name && *name)
        return name;
    if (!path)
        return "this machine";
    const char *slash = strrchr(path, '/');
    name = slash ? slash + 1 : file_label(path);
    const char *dot = strrchr(name, '.');
    name = dot && dot != name ? arena_strndup(arena, name, (size_t)(dot - name)) : name;
    return yyjson_mut_get_str(draft_text(drafts_new(arena), name));
}
