#include "worker/session.h"

#include "base/strings.h"

// After this many, a query is taken to fail on every later input.
enum { FAULTS_TO_GIVE_UP_ON_QUERY = 3 };

void begin_step(Session *session, StepKind kind, const char *name, unsigned input, const char *structure,
                const char *detail)
{
    Step *step = &session->current->step;
    step->kind = kind;
    step->device = session->device_index;
    step->input = input;
    set_step_text(step->name, name);
    set_step_text(step->structure, structure);
    set_step_text(step->detail, detail);
    session->current->steps_begun++;
}

static bool write_records(void *file, const char *bytes, size_t size)
{
    return os_write(*(OsFile *)file, bytes, size);
}

// A small record goes in one write, since each write wakes the main process.
void send_record(Session *session, const char *key, const char *subkey, Draft *value)
{
    Arena *arena = &session->outbox;
    arena_reset(arena);
    Sink *line = sink_new(arena, write_records, &session->records);
    sink_printf(line, "[%d,\"%s\",%s]\t", session->device_index, key,
                draft_compact(arena, yyjson_mut_str(session->drafts, subkey)));
    sink_text(line, draft_compact(arena, value));
    sink_char(line, '\n');
    if (!sink_flush(line))
        os_end_child(EXIT_FAILURE);
}

void complain_of(Session *session, ProblemKind kind, const char *where, const char *format, ...)
{
    // A query may fail on hundreds of inputs in the same way; the first stands for them all.
    const char *key = arena_printf(&session->scratch, "%d %d %s", session->device_index, kind, where);
    if (names_contain(session->complaints, key))
        return;
    PUSH(session->arena, session->complaints, arena_strdup(session->arena, key));
    va_list values;
    va_start(values, format);
    const char *message = arena_vprintf(session->arena, format, values);
    va_end(values);
    send_record(session, RECORD_PROBLEM, NULL, draft_problem(session->drafts, kind, where, message, NULL));
}

const Fault *fault_ruling_out(const Session *session, StepKind kind, const char *name, unsigned input,
                              const char *structure)
{
    int count = 0;
    FOR_EACH (fault, session->assignment->faults) {
        const Step *step = &fault->step;
        if (step->kind != kind || step->device != session->device_index || !equals(step->name, name) ||
            !equals(step->structure, structure ? structure : ""))
            continue;
        // A hang costs too much to try again on the next input.
        bool is_last_straw = fault->is_hang || ++count >= FAULTS_TO_GIVE_UP_ON_QUERY;
        if (input == step->input || kind == STEP_CHAIN || (is_last_straw && input > step->input))
            return fault;
    }
    return NULL;
}

void name_handle(Session *session, const char *type_name, uint64_t bits, const char *name)
{
    PUSH(session->arena, session->handles, {type_name, bits, yyjson_mut_str(session->drafts, name)});
}

Draft *handle_label(Session *session, const char *type_name, uint64_t bits)
{
    if (!bits)
        return yyjson_mut_str(session->drafts, "none");
    size_t of_this_type = 0;
    FOR_EACH (handle, session->handles) {
        if (!equals(handle->type_name, type_name))
            continue;
        if (handle->bits == bits)
            return yyjson_mut_val_mut_copy(session->drafts, handle->label);
        of_this_type++;
    }
    PUSH(session->arena, session->handles, {type_name, bits, yyjson_mut_uint(session->drafts, of_this_type)});
    return yyjson_mut_uint(session->drafts, of_this_type);
}

uint64_t handle_bits(const Session *session, const char *type_name, Draft *label)
{
    FOR_EACH (handle, session->handles)
        if (equals(handle->type_name, type_name) && yyjson_mut_equals(handle->label, label))
            return handle->bits;
    return 0;
}

Draft *device_member(const Session *session, const char *section, const char *member)
{
    DRAFT_EACH_KEY (name, structure, DRAFT_AT(session->device, section))
        if (DRAFT_AT(structure, member))
            return DRAFT_AT(structure, member);
    return NULL;
}
