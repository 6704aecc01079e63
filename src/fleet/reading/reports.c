#include "fleet/reading/reports.h"

#include <stdatomic.h>

#include "base/strings.h"
#include "fleet/reading/files.h"
#include "fleet/reading/repeats.h"
#include "fleet/reading/sections.h"
#include "formats/load.h"
#include "formats/unpack.h"

enum {
    MOST_SHARED_ARCHIVES = 8, // each holds a file open; with more, there is one for each thread anyway
};

// A file on disk that is being read.
typedef struct {
    FoundFile *file;
    Unpacker *unpacker;
    Arena *arena; // the unpacker's
} UnpackingFile;

typedef struct {
    Threads threads;
    ReportRequest request;
    ReportVisitor visit; // NULL to keep each report, and describe it
    ReportDescriber describe;
    void *context;
    const bool *kept_structs;
    unsigned touched;
    KnownTexts *known_texts;
    FoundFiles files;
    atomic_bool *is_input; // for each file
    struct {
        Arena *unpacking;
        FoundReports found;
    } * per_thread;
    // Files of many reports are put by, and then all threads read each together.
    UnpackingFile archives[MOST_SHARED_ARCHIVES], *shared_archive;
    atomic_size_t archive_count, member_count;
} ReportSearch;

// File names, and messages that quote them, need not be UTF-8.
static const char *kept_text(Pool *pool, const char *bytes)
{
    return arena_strdup(pool->kept, yyjson_mut_get_str(draft_text(draft_store_new(pool->scratch), bytes)));
}

static void keep(ReportSearch *search, Pool *pool, const FoundFile *file, FoundReport found)
{
    bool is_member = !equals(found.path, file->path);
    size_t place_at = (size_t)(file->place - file->path);
    if (file->is_named && is_member && found.path[strlen(file->path)] == '/')
        place_at = strlen(file->path) + 1;
    found.place = kept_text(pool, found.path + place_at);
    found.path = kept_text(pool, found.path);
    found.refusal = found.refusal ? kept_text(pool, found.refusal) : NULL;
    found.is_stray &= is_member || !file->is_named;
    found.description = found.report ? search->describe(pool, &found, search->context) : NULL;
    search->is_input[file - search->files.items] |= !found.is_stray;
    PUSH(pool->kept, search->per_thread[thread_number(search->threads, pool)].found, found);
}

static Json *read_sparingly(KnownTexts *known, SectionChoice *choice, FileBytes file, ReadFailure *failure)
{
    Arena *arena = choice->pool->scratch;
    SectionFilter filter = section_filter(choice);
    ShortenedFile shortened = cut_repeats(known, choice->pool, file);
    Json *report = report_read(arena, shortened.file, (ReadOptions){.filter = &filter}, failure);
    // Reading the whole file also gives an error its true line.
    if (shortened.cut.count && !markers_are_in_place(report, shortened))
        return report_read(arena, file, (ReadOptions){.filter = &filter}, failure);
    choice->cut = shortened.cut;
    return report;
}

static void read_one(ReportSearch *search, Pool *pool, const FoundFile *file, UnpackedFile unpacked)
{
    FileBytes bytes = unpacked.file;
    if (unpacked.refusal) {
        keep(search, pool, file, (FoundReport){bytes.path, .refusal = unpacked.refusal});
        return;
    }
    uint64_t file_hash = search->visit ? hash_bytes(bytes.bytes, bytes.size) : 0;
    SectionChoice choice = {pool, &search->request, search->kept_structs, search->touched, !search->visit};
    ReadFailure failure = {0};
    Json *report = read_sparingly(search->known_texts, &choice, bytes, &failure);
    if (!report) {
        keep(search, pool, file,
             (FoundReport){bytes.path, .refusal = failure.error.message, .is_stray = failure.is_no_report});
    } else if (search->visit) {
        search->is_input[file - search->files.items] = true;
        search->visit(pool, (PassingReport){report, bytes.size, file_hash}, search->context);
    } else {
        keep(search, pool, file, (FoundReport){bytes.path, .report = share_report(&choice, report)});
    }
}

static bool read_next(ReportSearch *search, Pool *pool, UnpackingFile open)
{
    UnpackedFile unpacked;
    arena_reset(pool->scratch);
    if (!unpacker_next(open.unpacker, pool->scratch, &unpacked))
        return false;
    read_one(search, pool, open.file, unpacked);
    return true;
}

static void read_file(Pool *pool, size_t index, void *context)
{
    ReportSearch *search = context;
    FoundFile *file = &search->files.items[index];
    if (file->refusal) {
        keep(search, pool, file, (FoundReport){file->path, .refusal = file->refusal});
        return;
    }
    Arena **arena = &search->per_thread[thread_number(search->threads, pool)].unpacking;
    *arena = *arena ? *arena : arena_child(pool->kept);
    arena_reset(*arena);
    UnpackingFile open = {file, unpacker_of_path(*arena, file->path), *arena};
    read_next(search, pool, open);
    size_t slot =
        unpacker_may_have_more(open.unpacker) ? atomic_fetch_add(&search->archive_count, 1) : SIZE_MAX;
    if (slot < MOST_SHARED_ARCHIVES) {
        search->archives[slot] = open;
        *arena = NULL;
        return;
    }
    while (read_next(search, pool, open))
        continue;
}

// How many reports an archive holds is known only at its end.
static void read_shared_archive(Pool *pool, size_t index, void *context)
{
    ReportSearch *search = context;
    while (read_next(search, pool, *search->shared_archive)) {
        size_t done = atomic_fetch_add(&search->member_count, 1);
        if (index == 0)
            tell_progress(search->threads.progress, search->request.activity, done, UNKNOWN_TOTAL);
    }
}

static void read_all(ReportSearch *search)
{
    Threads threads = search->threads;
    threads_run(threads, search->request.activity, search->files.count, read_file, search);
    for (size_t i = 0; i < search->archive_count && i < MOST_SHARED_ARCHIVES; i++) {
        search->shared_archive = &search->archives[i];
        threads_run(threads, NULL, threads.count, read_shared_archive, search);
        arena_release(search->archives[i].arena);
    }
    if (search->archive_count)
        tell_progress(threads.progress, search->request.activity, search->member_count, search->member_count);
}

const char *paths_text(Arena *arena, const ReportRequest *request)
{
    return request->is_anonymous ? "the paths given" : join(arena, request->paths, ", ");
}

static bool search_reports(Arena *arena, ReportSearch search, FoundReports *others, Names *files,
                           Error *error)
{
    const Threads threads = search.threads;
    const ReportRequest request = search.request;
    search.kept_structs = structs_to_keep(arena, &request);
    search.touched = sections_touched(&request);
    search.known_texts = known_texts_new(arena, search.touched, !search.visit);
    if (!find_files(arena, request.paths, &search.files, error))
        return false;
    if (!search.files.count)
        return fail(error, "there are no files in %s", paths_text(arena, &request));
    search.is_input = ARENA_ARRAY(arena, atomic_bool, search.files.count);
    search.per_thread = arena_zeroed(arena, threads.count * sizeof *search.per_thread);
    read_all(&search);
    *others = (FoundReports){0};
    for (size_t i = 0; i < threads.count; i++)
        FOR_EACH (found, search.per_thread[i].found)
            PUSH(arena, *others, *found);
    SORT(*others, compare_names);
    FOR_EACH (file, search.files)
        if (search.is_input[file - search.files.items])
            PUSH(arena, *files, file->path);
    return true;
}

bool visit_reports(Arena *arena, Threads threads, ReportRequest request, ReportVisitor visit, void *context,
                   FoundReports *others, Names *files, Error *error)
{
    return search_reports(arena, (ReportSearch){threads, request, visit, .context = context}, others, files,
                          error);
}

bool read_reports(Arena *arena, Threads threads, ReportRequest request, ReportDescriber describe,
                  void *context, FoundReports *reports, Names *files, Error *error)
{
    return search_reports(arena, (ReportSearch){threads, request, .describe = describe, context}, reports,
                          files, error);
}
