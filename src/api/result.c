#include "api/result.h"

#include "api/call.h"

bool render_result(Arena *scratch, const capsdump_result *result, Sink *sink)
{
    result->render(&(Printer){sink, scratch, result->colour, result->width}, result->document);
    return sink_flush(sink);
}

typedef struct {
    const capsdump_result *result;
    bool (*write)(void *context, const char *bytes, size_t size);
    void *context;
    char *text;
} Rendering;

static capsdump_status render_to_host(Arena *scratch, void *context, Error *error)
{
    const Rendering *rendering = context;
    if (!rendering->result || !rendering->write)
        return REFUSE(error, "the result and the function that writes it must not be NULL");
    return render_result(scratch, rendering->result, sink_new(scratch, rendering->write, rendering->context))
               ? CAPSDUMP_OK
               : REFUSE(error, "the result could not be written");
}

capsdump_status capsdump_render(const capsdump_result *result,
                                bool (*write)(void *context, const char *bytes, size_t size), void *context)
{
    return call_guarded(render_to_host, &(Rendering){result, write, context});
}

static capsdump_status render_to_text(Arena *scratch, void *context, Error *error)
{
    Rendering *rendering = context;
    if (!rendering->result)
        return REFUSE(error, "the result must not be NULL");
    SinkText text;
    render_result(scratch, rendering->result, sink_to_text(arena_child(scratch), &text));
    rendering->text = copy_for_host(text.bytes);
    return CAPSDUMP_OK;
}

capsdump_status capsdump_render_text(const capsdump_result *result, char **text)
{
    Rendering rendering = {result};
    capsdump_status status = call_guarded(render_to_text, &rendering);
    *text = rendering.text;
    return status;
}

void capsdump_result_free(capsdump_result *result)
{
    if (!result)
        return;
    arena_release(&result->arena);
    for (size_t i = 0; i < COUNT_OF(result->held); i++)
        capsdump_report_free(result->held[i]);
    capsdump_options_free(result->options);
    free(result);
}
