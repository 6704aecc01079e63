#include "fleet/reading/reader.h"

#include "base/strings.h"
#include "fleet/reading/reduce.h"
#include "formats/load.h"

enum { EXPECTED_PART_COUNT = 1 << 15 };

struct ReportReader {
    bool summaries_only;
    SeenSections *seen;
    Memo *reports;  // by the text of a reduced file
    Memo *sections; // by their parts, and what else they depend on
    Memo *narrowed;
};

ReportReader *reader_new(Arena *arena, bool summaries_only)
{
    ReportReader *reader = ARENA_NEW(arena, ReportReader);
    *reader = (ReportReader){summaries_only, seen_sections_new(arena), memo_new(arena, EXPECTED_PART_COUNT),
                             memo_new(arena, EXPECTED_PART_COUNT), memo_new(arena, EXPECTED_PART_COUNT)};
    return reader;
}

void reader_release(ReportReader *reader)
{
    seen_sections_release(reader->seen);
}

// What has no name is alike for all files with the same contents.
static const char NO_NAME[] = "-";

static Json *parse_report(Arena *arena, FileBytes file, Error *error)
{
    Json *root = json_file_parse(arena, file, error);
    return root ? report_from_json(arena, root, file.path, false, error) : NULL;
}

static const Node *only_keys(Pool *pool, Json *object, Names keys)
{
    Members members = {0};
    FOR_EACH (key, keys)
        members_add(pool, &members, node_string(pool, *key), node_from_json(pool, JSON_AT(object, *key)));
    return node_object(pool, members);
}

static const Node *summaries_of(Pool *pool, Json *report)
{
    static const char *const REPORT_KEYS[] = {"capturedAt", "host"}, *const DEVICE_KEYS[] = {"index",
                                                                                             "summary"};
    Nodes devices = {0};
    JSON_EACH (device, JSON_AT(report, "devices"))
        PUSH(pool->scratch, devices, only_keys(pool, device, NAMES_OF(DEVICE_KEYS)));
    return node_with(pool, only_keys(pool, report, NAMES_OF(REPORT_KEYS)), "devices",
                     node_array(pool, devices));
}

static const Node *keep_report(const ReportReader *reader, Pool *pool, Json *report)
{
    if (!report)
        return NULL;
    return reader->summaries_only ? summaries_of(pool, report) : node_from_json(pool, report);
}

static const Node *read_reduced(ReportReader *reader, Pool *pool, const Part *root)
{
    FileBytes file = outline_text(pool->scratch, root, NO_NAME);
    Digest digest = digest_bytes(EMPTY_DIGEST, file.bytes, file.size);
    const Node *report = memo_get(reader->reports, digest);
    if (report)
        return report;
    report = keep_report(reader, pool, parse_report(pool->scratch, file, &(Error){0}));
    return report ? memo_put(reader->reports, pool->kept, digest, report) : NULL;
}

// One separable section of one device.
typedef struct {
    size_t device, index;
    Parts parts;
    Digest key;
    const Node *value;
} Section;

typedef VECTOR(Section) Sections;

static Sections set_sections_aside(Arena *arena, Part *root)
{
    Sections sections = {0};
    Parts devices = device_parts(arena, root);
    for (size_t device = 0; device < devices.count; device++)
        for (size_t index = 0; index < SEPARABLE_SECTION_COUNT; index++) {
            Parts parts = section_parts(arena, root, devices.items[device], index);
            FOR_EACH (part, parts)
                part_empty(*part);
            if (parts.count)
                PUSH(arena, sections, (Section){device, index, parts});
        }
    return sections;
}

static Digest section_key(const Section *section, const Node *report)
{
    const Node *device = NODE_AT(report, "devices")->items[section->device];
    Digest key = KEY_OF(separable_section(section->index), NODE_AT(report, "source", "format"),
                        NODE_AT(device, "extensions"),
                        NODE_AT(device, "properties", "VkPhysicalDeviceProperties", "apiVersion"));
    FOR_EACH (part, section->parts) {
        key = DIGEST_OF(key, (*part)->digest);
        for (const Part *holder = *part; holder; holder = holder->parent)
            key = holder->key ? digest_bytes(key, holder->key, strlen(holder->key)) : key;
    }
    return key;
}

// Those that no earlier file had are read together.
static bool read_sections(ReportReader *reader, Pool *pool, const Part *root, const Node *report,
                          Sections sections)
{
    bool has_new = false;
    FOR_EACH (section, sections) {
        section->key = section_key(section, report);
        section->value = memo_get(reader->sections, section->key);
        has_new |= !section->value;
        FOR_EACH (part, section->parts)
            (*part)->replacement = section->value ? (*part)->replacement : NULL;
    }
    if (!has_new)
        return true;
    Json *fuller = parse_report(pool->scratch, outline_text(pool->scratch, root, NO_NAME), &(Error){0});
    FOR_EACH (section, sections) {
        Json *device = yyjson_arr_get(JSON_AT(fuller, "devices"), section->device);
        Json *value = JSON_AT(device, separable_section(section->index));
        if (!section->value && !value)
            return false;
        if (!section->value)
            section->value =
                memo_put(reader->sections, pool->kept, section->key, node_from_json(pool, value));
    }
    return true;
}

// NULL if anything is wrong with the file.
static const Node *read_in_sections(ReportReader *reader, Pool *pool, Part *root)
{
    Sections sections = set_sections_aside(pool->scratch, root);
    const Node *report = read_reduced(reader, pool, root);
    if (!report || !read_sections(reader, pool, root, report, sections))
        return NULL;
    Nodes devices = {0};
    const Section *section = sections.items;
    NODE_EACH (device, NODE_AT(report, "devices")) {
        Members members = members_of(pool, *device);
        for (; section && section < sections.items + sections.count && section->device == devices.count;
             section++)
            members_set(pool, &members, separable_section(section->index), section->value);
        PUSH(pool->scratch, devices, node_object(pool, members));
    }
    return node_with(pool, report, "devices", node_array(pool, devices));
}

const Node *reader_read(ReportReader *reader, Worker *worker, const char *path, Error *error)
{
    Pool *pool = &worker->pool;
    FileBytes file;
    if (!json_file_read(pool->scratch, path, &file, error))
        return NULL;
    Part *root = outline_read(reader->seen, pool->scratch, worker->parsing, file);
    if (root && reader->summaries_only)
        reduce_to_summaries(pool, reader->narrowed, root);
    const Node *report = !root                    ? NULL
                         : reader->summaries_only ? read_reduced(reader, pool, root)
                                                  : read_in_sections(reader, pool, root);
    // The whole file then shows whether it is only irregular, or what is wrong and on which line.
    return OR_ELSE(report, keep_report(reader, pool, parse_report(pool->scratch, file, error)));
}
