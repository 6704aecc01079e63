#include "formats/load.h"

#include "base/files.h"
#include "base/strings.h"
#include "formats/embedded_json.h"
#include "formats/migration.h"
#include "formats/shape.h"

// A small value in another tool's file can become a whole struct, so the size limit alone is too loose.
enum { MAX_IMPORTED_VALUES = 1000000 };

// `root` is NULL for a format of text.
static Json *import_report(Arena *arena, FileKind kind, FileBytes file, Json *root, ReadOptions options,
                           Error *error)
{
    const FormatReader *reader = format_reader(kind);
    if (root && unsafe_yyjson_get_next(root) - root > MAX_IMPORTED_VALUES) {
        fail(error, "%s, but past the limit of %d keys and values", reader->description, MAX_IMPORTED_VALUES);
        return NULL;
    }
    bool has_name = !equals(file.path, "-");
    Import import = import_begin(arena, reader->format, has_name ? file_name(file.path) : NULL,
                                 has_name ? report_host_name(arena, NULL, file.path) : NULL);
    import.filter = options.filter;
    import.with_fingerprint = options.with_fingerprint;
    if (root ? reader->import_json(&import, root, error)
             : reader->import_text(&import, file.bytes, file.size, error))
        return import_finish(&import);
    fail(error, "%s, but damaged: %s", reader->description, error->message);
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

static Json *read_kind(Arena *arena, FileKind kind, FileBytes file, Json *root, ReadOptions options,
                       Error *error)
{
    Json *report = NULL;
    if (kind == FILE_CAPSDUMP)
        report =
            report_check_shape(arena, root, error) ? with_indexes(arena, report_migrated(arena, root)) : NULL;
    else if (kind == FILE_REQUIREMENTS)
        fail(error, "this is a requirements file, not a report of a device; give it to `capsdump check`");
    else if (kind == FILE_OTHER)
        fail(error, "this JSON is not a report from capsdump, vulkaninfo, gpuinfo.org or VulkanCapsViewer");
    else
        report = import_report(arena, kind, file, root, options, error);
    if (!report)
        fail(error, "%s: %s", file_label(file.path), error->message);
    return report;
}

static Json *read_json(Arena *arena, FileBytes file, Json *root, ReadOptions options, ReadFailure *failure)
{
    FileKind kind = file_kind(root);
    bool is_blank = yyjson_is_null(root) || (yyjson_is_ctn(root) && !yyjson_get_len(root));
    failure->is_no_report = root && !is_blank && (kind == FILE_OTHER || kind == FILE_REQUIREMENTS);
    return root ? read_kind(arena, kind, file, root, options, &failure->error) : NULL;
}

// Past any spaces, and the zeroes that a crash leaves.
static FileBytes content_of(FileBytes file)
{
    while (file.size && strchr(" \t\r\n", *file.bytes))
        file = (FileBytes){file.path, file.bytes + 1, file.size - 1};
    return file;
}

// What vulkaninfo, a shell or ssh writes when it cannot give a report.
static bool is_failure_message(FileBytes file)
{
    static const char *const SIGNS[] = {
        "\nCannot create Vulkan instance", " failed with ERROR_", " failed with VK_ERROR_",
        ": command not found\n",           ": not found\n",       "ssh: connect to host "};
    enum { LONGEST_MESSAGE = 4096 };
    for (size_t i = 0; file.size <= LONGEST_MESSAGE && i < COUNT_OF(SIGNS); i++)
        if (find_in_bytes(file.bytes, file.size, SIGNS[i]))
            return true;
    return false;
}

Json *report_read(Arena *arena, FileBytes file, ReadOptions options, ReadFailure *failure)
{
    FileBytes content = content_of(file);
    bool begins_as_json = !content.size || *content.bytes == '{';
    Json *root = begins_as_json ? json_file_parse(arena, file, &failure->error) : NULL;
    if (root)
        return read_json(arena, file, root, options, failure);

    failure->is_no_report = false;
    FileBytes embedded = content.size && *content.bytes == '<' ? json_in_page(arena, file) : (FileBytes){0};
    FileKind kind = embedded.bytes ? FILE_OTHER : text_file_kind(file.bytes, file.size);
    if (kind != FILE_OTHER)
        return read_kind(arena, kind, file, NULL, options, &failure->error);
    if (!embedded.bytes)
        embedded = json_in_text(arena, file);

    // A comment may come first. Failing that, this says what the file is.
    root = json_file_parse(arena, embedded.bytes ? embedded : file, &failure->error);
    if (root)
        return read_json(arena, file, root, options, failure);
    // A command that fails leaves its message under the report's name.
    failure->is_no_report = !embedded.bytes && !begins_as_json && !is_named_as_json(arena, file.path) &&
                            !unread_wrapping(file) && !is_failure_message(file);
    return NULL;
}

// What is plainly no report may lie beside it.
static Json *find_only_report(Arena *arena, Unpacker *unpacker, const char *path, Error *error)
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

static Json *read_only_report(Arena *arena, Unpacker *unpacker, const char *path, Error *error)
{
    Json *report = find_only_report(arena, unpacker, path, error);
    unpacker_close(unpacker);
    return report;
}

Json *report_from_bytes(Arena *arena, FileBytes file, Error *error)
{
    return read_only_report(arena, unpacker_of_bytes(arena, file), file.path, error);
}

Json *report_load(Arena *arena, const char *path, Error *error)
{
    return read_only_report(arena, unpacker_of_path(arena, path), path, error);
}
