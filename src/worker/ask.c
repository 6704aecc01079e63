#include "worker/ask.h"

#include "base/strings.h"
#include "worker/call.h"

static const QueryInfo *available_form(const SourceSet *sources, const QueryInfo *query)
{
    return !query || find_provider(sources, query->providers) ? query
                                                              : available_form(sources, query->older_form);
}

bool can_ask(const SourceSet *sources, const QueryInfo *query)
{
    return available_form(sources, query);
}

static Draft *call_unless_ruled_out(Call *call)
{
    if (fault_ruling_out(call->session, call->kind, call->form->name, call->question->input_number,
                         call->alone))
        return yyjson_mut_null(call->session->drafts);
    return make_call(call);
}

// Takes from `narrow` the structs that `whole` lacks. `name` is null if `narrow` failed.
static void merge_struct(DraftStore *drafts, Draft *whole, Draft *narrow, const char *name)
{
    size_t index = 0;
    DRAFT_EACH (element, whole)
        merge_struct(drafts, element, yyjson_mut_arr_get(narrow, index++), name);
    if (!yyjson_mut_is_obj(whole))
        return;
    DRAFT_EACH_KEY (key, value, narrow)
        if (!DRAFT_AT(whole, key))
            draft_set(drafts, whole, key, yyjson_mut_val_mut_copy(drafts, value));
    if (!DRAFT_AT(whole, name))
        draft_set(drafts, whole, name, yyjson_mut_null(drafts));
}

// The root alone, then the root with each struct, so that one bad struct costs only itself.
static Draft *call_struct_by_struct(Call call)
{
    Structs chain = call.chain;
    call.kind = STEP_QUERY;
    call.chain.count = 0;
    Draft *answer = call_unless_ruled_out(&call);
    for (size_t i = 0; i < chain.count && yyjson_mut_is_ctn(answer); i++) {
        call.chain = (Structs){&chain.items[i], 1, 1};
        call.alone = chain.items[i]->name;
        merge_struct(call.session->drafts, answer, call_unless_ruled_out(&call), call.alone);
    }
    return answer;
}

// Some queries need a struct in their chain; a narrowed call that lacks it is not valid.
static bool can_be_narrowed(const Call *call)
{
    return call->chain.count && !call->question->chain;
}

Draft *ask(Session *session, Question *question)
{
    arena_reset(&session->scratch);
    arena_reset(&session->lent);
    Call call = {session, question, available_form(&session->sources, question->query)};
    if (!call.form)
        return yyjson_mut_null(session->drafts);
    const Provider *provider = find_provider(&session->sources, call.form->providers);
    const char *name = NAME_OF(provider);
    if (provider != session->last_provider)
        session->last_command =
            session->get_command(call.form->scope == QUERY_GLOBAL ? NULL : session->instance, name);
    session->last_provider = provider;
    call.command = session->last_command;
    if (!call.command) {
        complain_of(session, PROBLEM_COMMAND_MISSING, name, "%s is advertised, but the command is NULL.",
                    name);
        return yyjson_mut_null(session->drafts);
    }
    call.chain =
        chainable_to(session, question->root ? question->root : call.form->outputs->structure, question);
    call.kind = question->is_essential ? STEP_START : can_be_narrowed(&call) ? STEP_CHAIN : STEP_QUERY;
    if (call.kind == STEP_CHAIN && fault_ruling_out(session, STEP_CHAIN, call.form->name, 0, NULL))
        return call_struct_by_struct(call);
    Draft *answer = call_unless_ruled_out(&call);
    return call.needs_narrowing ? call_struct_by_struct(call) : answer;
}

Draft *ask_plainly(Session *session, const char *name)
{
    return ask(session, &(Question){registry_query(name)});
}

Draft *ask_extensions(Session *session, const char *query_name, const char *layer)
{
    DraftStore *drafts = session->drafts;
    Question question = {registry_query(query_name)};
    if (layer) {
        question.input = yyjson_mut_obj(drafts);
        question.input_number = UINT32_MAX; // apart from the plain list, and from the plan's inputs
        yyjson_mut_obj_add_str(drafts, question.input, "pLayerName", layer);
    }
    Draft *list = ask(session, &question);
    if (!yyjson_mut_is_arr(list))
        return yyjson_mut_null(drafts);
    // Sorted for the reader. Layers can list an extension twice, which the object folds.
    typedef struct {
        const char *name;
        uint64_t revision;
    } Extension;
    VECTOR(Extension) sorted = {0};
    DRAFT_EACH (extension, list) {
        const char *name = yyjson_mut_get_str(draft_text(drafts, DRAFT_STRING(extension, "extensionName")));
        PUSH(session->arena, sorted, {name, DRAFT_UINT(extension, "specVersion")});
    }
    SORT(sorted, compare_names);
    Draft *revisions = yyjson_mut_obj(drafts);
    FOR_EACH (extension, sorted)
        if (extension == sorted.items || !equals(extension->name, extension[-1].name))
            yyjson_mut_obj_add_uint(drafts, revisions, extension->name, extension->revision);
    return revisions;
}
