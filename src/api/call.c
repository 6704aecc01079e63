#include "api/call.h"

#include "os/os.h"
#include "printer.h"
#include "registry.h"

static _Thread_local Error last_error;

typedef struct {
    ApiWork work;
    void *context;
    Arena scratch;
    capsdump_status status;
} GuardedWork;

const char *printable(Arena *arena, const char *text)
{
    const char *valid = yyjson_mut_get_str(draft_text(draft_store_new(arena), text));
    SinkText escaped;
    Printer printer = {sink_to_text(arena, &escaped), arena};
    print_text(&printer, STYLE_PLAIN, valid);
    sink_flush(printer.out);
    return escaped.bytes;
}

static void do_work(void *argument)
{
    GuardedWork *call = argument;
    Error error = {""};
    capsdump_status status = call->work(&call->scratch, call->context, &error);
    if (status == CAPSDUMP_ERROR)
        fail(&last_error, "%s", printable(&call->scratch, error.message));
    call->status = status;
}

static void do_guarded_work(void *call)
{
    if (!guard_memory(do_work, call))
        fail(&last_error, "out of memory");
}

capsdump_status call_guarded(ApiWork work, void *context)
{
    GuardedWork call = {work, context, .status = CAPSDUMP_ERROR};
    os_in_plain_locale(do_guarded_work, &call);
    arena_release(&call.scratch);
    return call.status;
}

const char *capsdump_error(void)
{
    return last_error.message;
}

const char *capsdump_version(void)
{
    return CAPSDUMP_VERSION;
}

const char *capsdump_registry_version(void)
{
    return registry_version;
}

char *copy_for_host(const char *text)
{
    char *copy = malloc(strlen(text) + 1);
    if (!copy)
        out_of_memory();
    return memcpy(copy, text, strlen(text) + 1);
}

static capsdump_status make_printable(Arena *scratch, void *context, MAYBE_UNUSED Error *error)
{
    char **text = context;
    *text = copy_for_host(printable(scratch, OR_ELSE(*text, "")));
    return CAPSDUMP_OK;
}

char *capsdump_printable(const char *text)
{
    char *copy = (char *)text;
    return call_guarded(make_printable, &copy) == CAPSDUMP_OK ? copy : NULL;
}

void capsdump_free(char *text)
{
    free(text);
}
