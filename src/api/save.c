// capsdump_save, which is the command's -o.
#include <errno.h>

#include "api/call.h"
#include "api/options.h"
#include "api/result.h"
#include "base/files.h"
#include "base/strings.h"
#include "formats/compression.h"
#include "formats/unpack.h"
#include "os/os.h"

typedef struct {
    const capsdump_result *result;
    const char *path;
    Arena *scratch;
    OsFile file;
    int cause; // an errno, once a write has failed
} Saving;

static bool is_an_input(const Saving *saving)
{
    OsFileInfo output, input;
    if (!os_file_info(saving->path, &output) || output.kind != OS_REGULAR_FILE)
        return false;
    FOR_EACH (path, saving->result->input_files) {
        bool exists =
            equals(*path, "-")
                ? os_open_file_info(OS_STANDARD_INPUT, &input)
                : os_file_info(file_on_disk(saving->scratch,
                                            path_from(saving->scratch, saving->result->input_folder, *path)),
                               &input);
        if (exists && input.volume == output.volume && input.number == output.number)
            return true;
    }
    return false;
}

static bool write_to_file(void *context, const char *bytes, size_t size)
{
    Saving *saving = context;
    saving->cause = os_write(saving->file, bytes, size) ? 0 : errno;
    return !saving->cause;
}

static void render_to_sink(void *context, Sink *sink)
{
    Saving *saving = context;
    render_result(saving->scratch, saving->result, sink);
}

static void render_to_file(void *context)
{
    Saving *saving = context;
    Sink *file = sink_new(saving->scratch, write_to_file, saving);
    write_compressed(saving->scratch, saving->path, file, render_to_sink, saving);
}

// A guard of its own lets os_write_whole_file clean up if memory runs out.
static bool fill_file(void *context, OsFile file)
{
    Saving *saving = context;
    saving->file = file;
    errno = guard_memory(render_to_file, saving) ? saving->cause : ENOMEM;
    return !errno;
}

static capsdump_status save(Arena *scratch, void *context, Error *error)
{
    Saving *saving = context;
    saving->scratch = scratch;
    if (!saving->result || !saving->path)
        return REFUSE(error, "the result and the path must not be NULL");
    const char *name = options_or_defaults(saving->result->options)->anonymous ? "the output" : saving->path;
    if (is_an_input(saving))
        return REFUSE(error, "cannot write %s: it is one of the inputs", name);
    if (length_without_any_compression(saving->path) != length_without_compression(saving->path))
        return REFUSE(error, "cannot write %s: the name of a compressed file must end in .gz or .zst", name);
    return os_can_write_file(saving->path) && os_write_whole_file(saving->path, fill_file, saving)
               ? CAPSDUMP_OK
               : REFUSE(error, "cannot write %s: %s", name, strerror(errno));
}

capsdump_status capsdump_save(const capsdump_result *result, const char *path)
{
    return call_guarded(save, &(Saving){result, path});
}
