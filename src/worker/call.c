#include "worker/call.h"

#include "base/strings.h"
#include "worker/decode.h"
#include "worker/encode.h"
#include "worker/plan.h"
#include "worker/unwritten.h"

enum {
    MOST_ROUNDS = 6, // of counting and filling again
    LIKELY_MOST_FROM_LOADER = 64
};

typedef enum { FILLED, UNSUPPORTED, FAILED, COUNT_CHANGED } Outcome;

typedef struct {
    Call *call;
    Buffers buffers;
    QueryArguments arguments;
    uint32_t count, capacity;
    const char *clobbered;
} Attempt;

// The first name in an input, such as its format, says enough of it.
static const char *input_text(const Question *question)
{
    DRAFT_EACH_KEY (key, value, question->input)
        if (yyjson_mut_is_str(value))
            return yyjson_mut_get_str(value);
    return NULL;
}

static Outcome failure(const Call *call, ProblemKind kind, const char *what)
{
    const char *input = input_text(call->question), *name = call->form->name;
    Arena *scratch = &call->session->scratch;
    if (call->question->is_essential && kind == PROBLEM_QUERY_FAILED)
        return FAILED;
    const char *where = call->alone ? arena_printf(scratch, "%s with %s", name, call->alone) : name;
    complain_of(call->session, kind, where, "%s %s%s%s.", where, what, input ? " for " : "",
                input ? input : "");
    return FAILED;
}

// What is wrong with a whole chain is found out, and reported, struct by struct.
static Outcome chain_failure(Call *call, ProblemKind kind, const char *what)
{
    call->needs_narrowing = call->kind == STEP_CHAIN;
    return call->needs_narrowing ? FAILED : failure(call, kind, what);
}

static bool means_unsupported(VkResult result)
{
    return result == VK_ERROR_FORMAT_NOT_SUPPORTED || ends_with(result_name(result), "_NOT_SUPPORTED_KHR");
}

static Outcome invoke(Attempt *attempt)
{
    Call *call = attempt->call;
    Question *question = call->question;
    begin_step(call->session, call->kind, call->form->name, question->input_number, call->alone,
               input_text(question));
    VkResult result = question->result = call->form->call(call->command, &attempt->arguments);
    const char *clobbered = buffers_repair_links(&attempt->buffers);
    attempt->clobbered = attempt->clobbered ? attempt->clobbered : clobbered;
    if (result == VK_SUCCESS || result == VK_INCOMPLETE)
        return result == VK_SUCCESS ? FILLED : COUNT_CHANGED;
    if (question->input && means_unsupported(result))
        return UNSUPPORTED;
    return failure(call, kind_of_failure(question->query, result),
                   arena_printf(&call->session->scratch, "returned %s (%d)", result_name(result), result));
}

static Outcome count_elements(Attempt *attempt)
{
    const uint32_t poison = POISON_BYTE * 0x01010101U;
    attempt->count = 0;
    Outcome outcome = invoke(attempt);
    if (outcome == FILLED && attempt->count == 0) {
        attempt->count = poison;
        outcome = invoke(attempt);
    }
    if (outcome == FILLED && attempt->count == poison)
        return failure(attempt->call, PROBLEM_NOTHING_WRITTEN, "succeeded and wrote no count");
    if (outcome == FILLED && attempt->count > MOST_ELEMENTS)
        return failure(attempt->call, PROBLEM_BAD_COUNT, "gave an absurd count");
    attempt->capacity = attempt->count;
    return outcome;
}

static MemberInfo output_element(const Call *call, size_t index)
{
    const StructInfo *root = call->question->root;
    return root ? (MemberInfo){.type_name = root->name,
                               .kind = MEMBER_STRUCT,
                               .size = root->size,
                               .structure = root}
                : call->form->outputs[index];
}

static Outcome fill(Attempt *attempt)
{
    attempt->count = attempt->capacity;
    Outcome outcome = invoke(attempt);
    return outcome == FILLED && attempt->count > attempt->capacity ? COUNT_CHANGED : outcome;
}

static Outcome fill_with_inner_arrays(Attempt *attempt)
{
    for (int round = 0; round < MOST_ROUNDS; round++) {
        Outcome outcome = fill(attempt);
        if (outcome != FILLED)
            return outcome;
        ArraysState arrays = buffers_add_inner_arrays(&attempt->buffers);
        if (arrays == ARRAYS_COMPLETE)
            return FILLED;
        if (arrays == ARRAYS_ABSURD)
            return chain_failure(attempt->call, PROBLEM_BAD_COUNT, "gave an absurd count");
    }
    return chain_failure(attempt->call, PROBLEM_BAD_COUNT, "kept changing a count");
}

static Outcome try_once(Attempt *attempt, bool is_first)
{
    Call *call = attempt->call;
    attempt->buffers = (Buffers){call->session};
    // The loader reads every manifest again for each call, so its lists are first asked for uncounted.
    bool guesses = is_first && call->form->enumerates && call->form->scope == QUERY_GLOBAL;
    attempt->capacity = guesses ? LIKELY_MOST_FROM_LOADER : 1;
    memset(attempt->arguments.outputs, 0, sizeof attempt->arguments.outputs);
    Outcome outcome = call->form->enumerates && !guesses ? count_elements(attempt) : FILLED;
    if (outcome != FILLED || !attempt->capacity)
        return outcome;
    for (size_t i = 0; i < call->form->output_count; i++)
        attempt->arguments.outputs[i] = buffers_add(&attempt->buffers, output_element(call, i),
                                                    attempt->capacity, i ? (Structs){0} : call->chain);
    return fill_with_inner_arrays(attempt);
}

static Outcome check_abuse(Attempt *attempt)
{
    Call *call = attempt->call;
    const char *overrun = buffers_overrun(&attempt->buffers), *name = call->form->name;
    if (attempt->clobbered)
        complain_of(call->session, PROBLEM_CHAIN_CLOBBERED, name, "%s overwrote the pNext of %s.", name,
                    attempt->clobbered);
    // Either can spoil the structs beside it, which are safe when asked for alone.
    call->needs_narrowing = (overrun || attempt->clobbered) && call->kind == STEP_CHAIN;
    if (overrun && !call->needs_narrowing)
        complain_of(call->session, PROBLEM_STRUCT_OVERRUN, overrun, "%s wrote past the end of %s.", name,
                    overrun);
    return call->needs_narrowing ? FAILED : FILLED;
}

// Such as the structs of a layered API, which a driver fills only if that API is Vulkan.
static bool is_in_inner_chain(const Buffers *buffers, const Region *region)
{
    const Region *root = buffers->regions.items;
    uintptr_t offset = (uintptr_t)region->chained_to - (uintptr_t)root->bytes;
    return region->chained_to && offset >= (size_t)root->element.size * root->capacity;
}

static Outcome check_written(Attempt *attempt)
{
    Call *call = attempt->call;
    Session *session = call->session;
    uint32_t count = attempt->count;
    uint8_t **saved = count ? poison_doubtful(&attempt->buffers) : NULL;
    if (!saved)
        return FILLED;
    Outcome outcome = fill(attempt);
    attempt->count = count;
    if (outcome != FILLED)
        return outcome;
    mark_unwritten(&attempt->buffers, saved);
    FOR_EACH (region, attempt->buffers.regions) {
        const char *name = region->element.type_name;
        const Source *outdated = outdated_provider(session, region->element.structure);
        if (outdated)
            complain_of(session, PROBLEM_OLDER_REVISION, name,
                        "%s may have members newer than the driver's revision of %s; the registry's is %u.",
                        name, outdated->name, outdated->version);
        if (region->is_unwritten && !region->chained_to && !may_write_nothing(call->form))
            return failure(call, PROBLEM_NOTHING_WRITTEN, "succeeded and wrote nothing");
        if (region->is_unwritten && !is_in_inner_chain(&attempt->buffers, region))
            complain_of(session, PROBLEM_STRUCT_NOT_WRITTEN, name, "%s left %s unwritten.", call->form->name,
                        name);
    }
    return attempt->buffers.regions.items->is_unwritten ? FAILED : FILLED;
}

static Draft *decode_outputs(const Attempt *attempt, size_t index)
{
    const Call *call = attempt->call;
    DraftStore *drafts = call->session->drafts;
    const StructInfo *wrapper =
        call->form == call->question->query ? NULL : call->question->query->outputs->structure;
    Draft *object = wrapper || call->form->output_count > 1 ? yyjson_mut_obj(drafts) : NULL;
    for (size_t i = 0; i < call->form->output_count; i++) {
        MemberInfo element = output_element(call, i);
        const uint8_t *bytes = attempt->arguments.outputs[i];
        Draft *value = decode_element(&attempt->buffers, &element, bytes + index * element.size);
        if (!object)
            return value;
        draft_set(drafts, object, wrapper ? wrapper->members->name : element.name, value);
    }
    return object;
}

Draft *make_call(Call *call)
{
    Session *session = call->session;
    Attempt attempt = {call};
    attempt.arguments = (QueryArguments){
        .handle = call->form->scope == QUERY_DEVICE ? (void *)session->physical_device : session->instance,
        .inputs = encode_input(session, call->form->inputs, call->question->input),
        .count = &attempt.count};
    Outcome outcome = COUNT_CHANGED;
    for (int round = 0; outcome == COUNT_CHANGED && round < MOST_ROUNDS; round++) {
        outcome = try_once(&attempt, round == 0);
        outcome = outcome == FILLED ? check_abuse(&attempt) : outcome;
        outcome = outcome == FILLED ? check_written(&attempt) : outcome;
    }
    if (outcome == COUNT_CHANGED)
        outcome = failure(call, PROBLEM_BAD_COUNT, "kept returning VK_INCOMPLETE or a larger count");
    if (outcome != FILLED)
        return outcome == UNSUPPORTED ? NULL : yyjson_mut_null(session->drafts);
    if (!call->form->enumerates)
        return decode_outputs(&attempt, 0);
    Draft *list = yyjson_mut_arr(session->drafts);
    for (size_t i = 0; i < attempt.count; i++)
        draft_append(list, decode_outputs(&attempt, i));
    return list;
}
