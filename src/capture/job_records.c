// The main process's side of protocol.h.
#include <errno.h>

#include "base/hash.h"
#include "base/strings.h"
#include "capture/job.h"
#include "model/report.h"

typedef struct {
    int device;
    const char *key, *subkey;
    bool is_bulk;
    Json *value;      // gone after this record, unless it is bulk
    const char *text; // of the value
    size_t text_size;
} Record;

static void take_problem(Supervisor *supervisor, Job *job, Record record)
{
    // A worker that takes over repeats what the last one said.
    Draft *problem = yyjson_val_mut_copy(supervisor->drafts, record.value);
    FOR_EACH (earlier, job->problems)
        if (earlier->device == record.device && yyjson_mut_equals(earlier->problem, problem))
            return;
    PUSH(supervisor->arena, job->problems, {record.device, problem});
}

static void take_section(Supervisor *supervisor, Job *job, Record record)
{
    DraftStore *drafts = supervisor->drafts;
    Draft *owner = job->instance;
    if (record.device >= 0 && (size_t)record.device < job->devices.count) {
        owner = job->devices.items[record.device];
        owner = record.subkey ? DRAFT_AT(owner, record.key) : owner;
    }
    draft_set(drafts, owner, record.subkey ? record.subkey : record.key,
              record.is_bulk ? draft_frozen(drafts, (FrozenPart){record.value,
                                                                 hash_bytes(record.text, record.text_size)})
                             : yyjson_val_mut_copy(drafts, record.value));
}

// Then a library that does not load is not at fault.
static bool is_out_of_files(const char *message)
{
    return message && strstr(message, strerror(EMFILE));
}

static void take_load(Arena *arena, Job *job, Record record)
{
    const char *detail = arena_strdup(arena, OR_ELSE(JSON_STRING(record.value, "detail"), ""));
    if (is_out_of_files(detail))
        job->start_failure = detail;
    else
        PUSH(arena, job->loads, {record.subkey, (LoadOutcome)JSON_UINT(record.value, "outcome"), detail});
}

static void take_record(Supervisor *supervisor, Job *job, Record record)
{
    Arena *arena = supervisor->arena;
    const char *text = yyjson_is_str(record.value) ? arena_strdup(arena, yyjson_get_str(record.value)) : NULL;
    if (equals(record.key, RECORD_DONE)) {
        job->is_complete = true;
    } else if (equals(record.key, RECORD_DEVICE_DONE)) {
        PUSH(arena, job->assignment.finished, record.device);
    } else if (equals(record.key, RECORD_PROBLEM)) {
        take_problem(supervisor, job, record);
    } else if (equals(record.key, RECORD_LOAD)) {
        take_load(arena, job, record);
    } else if (equals(record.key, RECORD_UNLISTED)) {
        if (!names_contain(job->unlisted_drivers, text))
            PUSH(arena, job->unlisted_drivers, text);
    } else if (equals(record.key, RECORD_NO_LOADER) && is_out_of_files(text)) {
        job->start_failure = text;
    } else if (equals(record.key, RECORD_NO_LOADER)) {
        job->no_loader = text;
        job->loader_name = record.subkey;
    } else if (equals(record.key, RECORD_START_FAILED)) {
        job->failed_command = record.subkey;
        job->failed_result = yyjson_get_int(record.value);
    } else if (equals(record.key, RECORD_PROGRESS)) {
        tell_progress(supervisor->request->progress, record.subkey,
                      yyjson_get_uint(yyjson_arr_get(record.value, 0)),
                      yyjson_get_uint(yyjson_arr_get(record.value, 1)));
    } else if (equals(record.key, RECORD_DEVICE_COUNT)) {
        while (job->devices.count < yyjson_get_uint(record.value))
            PUSH(arena, job->devices, report_draft_device(supervisor->drafts));
    } else {
        take_section(supervisor, job, record);
    }
}

static void take_line(Supervisor *supervisor, Job *job, const char *line, const char *end)
{
    const char *tab = memchr(line, '\t', (size_t)(end - line));
    if (!tab)
        return;
    arena_reset(supervisor->scratch);
    Json *place = json_parse(supervisor->arena, line, (size_t)(tab - line));
    Record record = {yyjson_get_int(yyjson_arr_get(place, 0)), yyjson_get_str(yyjson_arr_get(place, 1)),
                     yyjson_get_str(yyjson_arr_get(place, 2)), .text = tab + 1,
                     .text_size = (size_t)(end - tab - 1)};
    // Nothing reads these until the report is finished, and they are most of it, so they never become drafts.
    record.is_bulk = equals(record.key, "formats") || (equals(record.key, "queries") && record.subkey);
    record.value = json_parse_compactly(record.is_bulk ? supervisor->arena : supervisor->scratch,
                                        supervisor->scratch, record.text, record.text_size);
    if (record.key && record.value)
        take_record(supervisor, job, record);
}

void take_records(Supervisor *supervisor, Job *job, size_t fresh)
{
    char *line = job->unread.items, *end = line + job->unread.count;
    for (char *from = end - fresh, *newline; (newline = memchr(from, '\n', (size_t)(end - from)));
         from = line = newline + 1)
        take_line(supervisor, job, line, newline);
    job->unread.count = (size_t)(end - line);
    if (line != job->unread.items)
        memmove(job->unread.items, line, job->unread.count);
}
