#include "worker/queries.h"

#define XXH_INLINE_ALL
#include <xxhash.h>
// Keys are whole rows, on which uthash's own hash takes longer than the driver does.
#define HASH_FUNCTION(key, size, hash) ((hash) = (unsigned)XXH3_64bits(key, size))
#include <uthash.h>

#include "base/strings.h"
#include "os/os.h"
#include "worker/inputs.h"

// Formats whose other inputs and whose answer are the same share a row.
typedef struct {
    Draft *formats;
    UT_hash_handle hh;
} SharedRow;

static bool join_earlier_row(Session *session, SharedRow **groups, Draft *row)
{
    Draft *input = DRAFT_AT(row, "input");
    const char *format = DRAFT_STRING(input, "format");
    set_named(session, input, "format", NULL, true);
    const char *key = draft_compact(&session->scratch, row);
    SharedRow *group;
    HASH_FIND_STR(*groups, key, group);
    bool existed = group;
    if (!existed) {
        group = ARENA_NEW(session->arena, SharedRow);
        group->formats = DRAFT_AT(input, "format");
        key = arena_strdup(session->arena, key);
        HASH_ADD_KEYPTR(hh, *groups, key, strlen(key), group);
    }
    yyjson_mut_arr_add_str(session->drafts, group->formats, format);
    return existed;
}

static Draft *ask_each_input(Session *session, const QueryInfo *query, const PlanRow *plan)
{
    DraftStore *drafts = session->drafts;
    Draft *rows = yyjson_mut_arr(drafts), *inputs = inputs_of(session, plan);
    SharedRow *groups = NULL;
    unsigned number = 0;
    for (Draft *input; (input = yyjson_mut_arr_remove_first(inputs));) {
        Names chain = plan->chain ? plan->chain(session, input) : (Names){0};
        // Input 0 is that of the same command asked without any.
        Question question = {query, input, ++number, .chain = plan->chain ? &chain : NULL};
        Draft *output = ask(session, &question);
        if (!output)
            continue;
        Draft *row = yyjson_mut_obj(drafts);
        yyjson_mut_obj_add_val(drafts, row, "input", input);
        yyjson_mut_obj_add_val(drafts, row, "output", output);
        if (!plan->groups_formats || !join_earlier_row(session, &groups, row))
            draft_append(rows, row);
    }
    HASH_CLEAR(hh, groups);
    return rows;
}

// An answer that failed, in whole or on every input, leaves those that build on it unknown.
static bool has_failed(Draft *answer)
{
    bool failed_throughout = yyjson_mut_arr_size(answer) > 0;
    DRAFT_EACH (row, answer)
        failed_throughout &= yyjson_mut_is_null(DRAFT_AT(row, "output"));
    return failed_throughout || yyjson_mut_is_null(answer);
}

static void capture_query(Session *session, const QueryInfo *query, const PlanRow *plan)
{
    Draft *answers = DRAFT_AT(session->device, "queries");
    if (!query || !DRAFT_AT(answers, query->name) ||
        (plan && plan->needs && has_failed(earlier_answer(session, plan->needs))))
        return;
    if (query->inputs && !plan) {
        complain_of(session, PROBLEM_QUERY_UNPLANNED, query->name,
                    "%s takes inputs that capsdump does not know.", query->name);
        return;
    }
    double start = os_seconds();
    Draft *answer = query->inputs ? ask_each_input(session, query, plan) : ask(session, &(Question){query});
    send_record(session, "queries", query->name, draft_set(session->drafts, answers, query->name, answer));
    if (os_variable("CAPSDUMP_TRACE"))
        fprintf(stderr, "device %d: %8.3f ms in %s\n", session->device_index, (os_seconds() - start) * 1e3,
                query->name);
}

void capture_queries(Session *session)
{
    DraftStore *drafts = session->drafts;
    const PlanRow **plans = ARENA_ARRAY(session->arena, const PlanRow *, registry_query_count);
    for (const PlanRow *row = PLAN; row->query; row++)
        if (registry_query(row->query))
            plans[registry_query(row->query) - registry_queries] = row;

    // All are first sent as unknown, which is what they stay if this worker dies.
    Draft *answers = draft_set(drafts, session->device, "queries", yyjson_mut_obj(drafts));
    Draft *not_asked = yyjson_mut_arr(drafts);
    for (size_t i = 0; i < registry_query_count; i++) {
        const QueryInfo *query = &registry_queries[i];
        if (is_outside_plan(query) || !can_ask(&session->offered, query))
            continue;
        if (can_ask(&session->sources, query) && (!plans[i] || plans[i]->depth <= session->assignment->depth))
            yyjson_mut_obj_add_null(drafts, answers, query->name);
        else
            yyjson_mut_arr_add_str(drafts, not_asked, query->name);
    }
    send_record(session, "queries", NULL, answers);
    send_record(session, "notAsked", NULL, not_asked);

    for (size_t i = 0; i < registry_query_count; i++)
        if (!plans[i])
            capture_query(session, &registry_queries[i], NULL);
    for (const PlanRow *row = PLAN; row->query; row++)
        capture_query(session, registry_query(row->query), row);
}
