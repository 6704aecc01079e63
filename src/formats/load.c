#include "formats/load.h"

#include "base/files.h"
#include "base/strings.h"
#include "formats/compression.h"
#include "formats/import/import.h"
#include "formats/json_file.h"
#include "formats/migration.h"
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

static Json *import_report(Arena *arena, Json *root, FileKind kind, const char *path, ReadOptions options,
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
    import.filter = options.filter;
    if (KINDS[kind].import(&import, root, error))
        return import_finish(&import, options.with_fingerprint);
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

static Json *read_json(Arena *arena, Json *root, const char *path, ReadOptions options, Error *error)
{
    FileKind kind = file_kind(root);
    Json *report = NULL;
    if (kind == FILE_CAPSDUMP)
        report =
            report_check_shape(arena, root, error) ? with_indexes(arena, report_migrated(arena, root)) : NULL;
    else if (KINDS[kind].import)
        report = import_report(arena, root, kind, path, options, error);
    else
        fail(error, "%s", why_not_a_report(root, kind));
    if (!report)
        fail(error, "%s: %s", file_label(path), error->message);
    return report;
}

Json *report_from_json(Arena *arena, Json *root, const char *path, bool with_fingerprint, Error *error)
{
    return read_json(arena, root, path, (ReadOptions){with_fingerprint}, error);
}

// Less its folder, its compression and its number among several.
static const char *plain_name(Arena *arena, const char *path, const char **number)
{
    const char *name = base_name(path), *mark = strrchr(name, '#');
    *number = mark && mark[1] && !mark[1 + strspn(mark + 1, "0123456789")] ? mark : name + strlen(name);
    name = arena_strndup(arena, name, (size_t)(*number - name));
    return arena_strndup(arena, name, length_without_compression(name));
}

// Of a file that cannot be parsed. A crash leaves one empty or full of zeroes, and a failed command leaves
// its message under the report's name.
static bool was_meant_as_report(Arena *arena, FileBytes file)
{
    static const char *const MARKS[] = {"{",
                                        "\xfd"
                                        "7zXZ",
                                        "BZh", "7z\xbc\xaf"};
    size_t start = 0;
    while (start < file.size && strchr(" \t\r\n", file.bytes[start]))
        start++;
    for (size_t i = 0; start < file.size && i < COUNT_OF(MARKS); i++)
        if (starts_with(file.bytes + start, MARKS[i]))
            return true;
    const char *number;
    return start == file.size || ends_with(plain_name(arena, file.path, &number), ".json");
}

Json *report_read(Arena *arena, FileBytes file, ReadOptions options, ReadFailure *failure)
{
    Json *root = json_file_parse(arena, file, &failure->error);
    FileKind kind = file_kind(root);
    bool is_blank = yyjson_is_null(root) || (yyjson_is_ctn(root) && !yyjson_get_len(root));
    failure->is_no_report = root ? !is_blank && (kind == FILE_OTHER || kind == FILE_REQUIREMENTS)
                                 : !was_meant_as_report(arena, file);
    return root ? read_json(arena, root, file.path, options, &failure->error) : NULL;
}

// What is plainly no report may lie beside it.
static Json *read_only_report(Arena *arena, Unpacker *unpacker, const char *path, Error *error)
{
    Json *report = NULL;
    const char *found = NULL;
    size_t other_count = 0;
    for (UnpackedFile next; unpacker_next(unpacker, arena, &next);) {
        ReadFailure failure = {0};
        Json *read = next.refusal ? NULL : report_read(arena, next.file, (ReadOptions){true}, &failure);
        if (read && !report) {
            report = read;
            found = next.file.path;
        } else if (read) {
            fail(error,
                 "%s: holds several reports; name one, such as %s, or give them all to `capsdump fleet`",
                 file_label(path), found);
            return NULL;
        } else if (!failure.is_no_report) {
            fail(error, "%s", OR_ELSE(next.refusal, failure.error.message));
            return NULL;
        } else if (other_count++) {
            fail(error, "%s: none of the files in it is a report", file_label(path));
        } else {
            *error = failure.error;
        }
    }
    return report;
}

static Json *load_from(Arena *arena, Unpacker *unpacker, const char *path, Error *error)
{
    Json *report = read_only_report(arena, unpacker, path, error);
    unpacker_close(unpacker);
    return report;
}

Json *report_from_bytes(Arena *arena, FileBytes file, Error *error)
{
    return load_from(arena, unpacker_of_bytes(arena, file), file.path, error);
}

Json *report_load(Arena *arena, const char *path, Error *error)
{
    return load_from(arena, unpacker_of_path(arena, path), path, error);
}

const char *report_host_name(Arena *arena, Json *report, const char *path)
{
    const char *name = JSON_STRING(report, "host", "name");
    if (name && *name)
        return name;
    if (!path)
        return "this machine";
    const char *number;
    name = plain_name(arena, path, &number);
    const char *dot = strrchr(name, '.');
    name = arena_printf(arena, "%.*s%s", (int)(dot && dot != name ? (size_t)(dot - name) : strlen(name)),
                        name, number);
    return yyjson_mut_get_str(draft_text(draft_store_new(arena), name));
}
