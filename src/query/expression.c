// Judges an expression by three-valued logic. A `not` is carried down to the comparisons, so that each of
// them can say what it needed and what it found.
#include "query/expression.h"

#include "query/comparison.h"
#include "query/steps.h"

// Seeking rows of several lists at once can take as many tries as the product of their lengths.
enum { MOST_ROWS_TRIED = 4096 };

// A comparison that was true of some row of a list, though it did not ask for one row.
typedef struct {
    Json *list;
    const char *list_key;
    const Expression *comparison;
} LooseRow;

typedef VECTOR(LooseRow) LooseRows;

typedef struct {
    Arena *arena;
    UnmetParts unmet; // the comparisons at fault so far
    LooseRows loose;
    size_t rows_tried;
} Evaluation;

static Verdict judge(Evaluation *evaluation, const Expression *expression, const LookupScope *scope,
                     bool is_negated);

static Verdict record(Evaluation *evaluation, Unmet unmet)
{
    if (unmet.verdict != VERDICT_PASS)
        PUSH(evaluation->arena, evaluation->unmet, arena_copy(evaluation->arena, &unmet, sizeof unmet));
    return unmet.verdict;
}

// Those from `first` on that share a list with another; all of one list.
static LooseRows sharing_a_list(const Evaluation *evaluation, size_t first)
{
    LooseRows all = evaluation->loose, sharing = {0};
    for (size_t i = first; i + 1 < all.count && sharing.count < 2; i++) {
        sharing.count = 0;
        for (size_t j = i; j < all.count; j++)
            if (all.items[j].list == all.items[i].list)
                PUSH(evaluation->arena, sharing, all.items[j]);
    }
    return sharing.count < 2 ? (LooseRows){0} : sharing;
}

// `size>=6GiB` for `memoryHeaps.size>=6GiB`: the steps below the list, then the rest as it was written.
static const char *inside_row(Arena *arena, const LooseRow *loose)
{
    Names steps = loose->comparison->lookup->location.steps;
    for (size_t i = steps.count - 1; i-- > 0;)
        if (equals_in_any_case(steps.items[i], loose->list_key)) {
            steps = steps_from(steps, i + 1);
            break;
        }
    const char *text = loose->comparison->text;
    return arena_printf(arena, "%s%s", join(arena, steps, "."), text + strcspn(text, " <>=!~"));
}

static Unmet on_different_rows(Arena *arena, LooseRows sharing)
{
    Names written = {0}, inside = {0};
    FOR_EACH (loose, sharing) {
        PUSH(arena, written, loose->comparison->text);
        PUSH(arena, inside, inside_row(arena, loose));
    }
    const char *list = short_list_name(sharing.items[0].list_key);
    return (Unmet){join(arena, written, " and "),
                   json_truth(true),
                   {PRESENCE_UNKNOWN},
                   VERDICT_UNKNOWN,
                   "to hold",
                   arena_printf(arena,
                                "each is true of a different row; to ask for one row, write %s[%s], or give "
                                "each its own %s[...]",
                                list, join(arena, inside, " and "), list)};
}

// As judge. But where comparisons are true only thanks to different rows of a list, the truth is in doubt.
static Verdict judge_on_one_row(Evaluation *evaluation, const Expression *expression,
                                const LookupScope *scope, bool is_negated)
{
    size_t first_loose = evaluation->loose.count, first_unmet = evaluation->unmet.count;
    Verdict when_true = is_negated ? VERDICT_FAIL : VERDICT_PASS;
    Verdict verdict = judge(evaluation, expression, scope, is_negated);
    LooseRows sharing = verdict == when_true ? sharing_a_list(evaluation, first_loose) : (LooseRows){0};
    evaluation->loose.count = first_loose;
    if (!sharing.count)
        return verdict;
    JSON_EACH (row, sharing.items[0].list) {
        LookupScope narrower = *scope;
        narrower.pinned = &(PinnedRow){sharing.items[0].list, row, scope->pinned};
        evaluation->unmet.count = first_unmet;
        if (evaluation->rows_tried++ < MOST_ROWS_TRIED &&
            judge_on_one_row(evaluation, expression, &narrower, is_negated) == when_true)
            return verdict;
    }
    evaluation->unmet.count = first_unmet;
    return record(evaluation, on_different_rows(evaluation->arena, sharing));
}

// The row that decides a condition on a list: the best, and of equals the one that lacks least.
typedef struct {
    Verdict verdict;
    UnmetParts unmet;
    bool is_set;
} DecidingRow;

static void offer_row(Evaluation *evaluation, DecidingRow *deciding, Verdict verdict, size_t first,
                      bool is_negated)
{
    size_t count = evaluation->unmet.count - first;
    bool decides = !deciding->is_set ||
                   (is_negated ? verdict > deciding->verdict : verdict < deciding->verdict) ||
                   (verdict == deciding->verdict && count < deciding->unmet.count);
    if (decides) {
        *deciding = (DecidingRow){verdict, .is_set = true};
        for (size_t i = 0; i < count; i++)
            PUSH(evaluation->arena, deciding->unmet, evaluation->unmet.items[first + i]);
    }
    evaluation->unmet.count = first;
}

static Unmet without_row(const Expression *expression, const char *path, Reading list, Verdict verdict)
{
    return (Unmet){path,         expression->criterion.value,
                   list,         verdict,
                   "a row with", verdict == VERDICT_UNKNOWN ? "not in the report" : NULL};
}

static void judge_row(Evaluation *evaluation, const Expression *expression, const LookupScope *scope,
                      bool is_negated, DecidingRow *deciding)
{
    size_t first = evaluation->unmet.count;
    Verdict verdict = judge_on_one_row(evaluation, expression->operands.items[0], scope, is_negated);
    // A row without an answer can rule itself out by its input, but not in.
    if (verdict == (is_negated ? VERDICT_FAIL : VERDICT_PASS) && row_presence(scope->row) == PRESENCE_UNKNOWN)
        verdict = record(evaluation, without_row(expression, path_text(evaluation->arena, scope->row_path),
                                                 (Reading){PRESENCE_UNKNOWN}, VERDICT_UNKNOWN));
    offer_row(evaluation, deciding, verdict, first, is_negated);
}

static void judge_list(Evaluation *evaluation, const Expression *expression, const DeviceView *view,
                       const Match *list, bool is_negated, DecidingRow *deciding)
{
    Arena *arena = evaluation->arena;
    Json *rows = list->reading.value;
    const Path *path = PATH_KEY(NULL, list->path);
    // Another card says nothing about this device.
    const char *cards = starts_with(list->path, "host.") && ends_with(list->path, "Gpus")
                            ? list->path + strlen("host.")
                            : NULL;
    size_t index = 0, judged = yyjson_is_obj(rows);
    if (yyjson_is_obj(rows))
        judge_row(evaluation, expression, &(LookupScope){view, NULL, NULL, rows, path}, is_negated, deciding);
    JSON_EACH (row, rows) {
        LookupScope scope = {view, NULL, rows, row, PATH_ITEM(path, index++)};
        if (row_presence(row) == PRESENCE_UNSUPPORTED ||
            (cards && !row_concerns_device(arena, cards, row, view)))
            continue;
        judged++;
        judge_row(evaluation, expression, &scope, is_negated, deciding);
    }
    bool is_unknown =
        list->reading.presence == PRESENCE_UNKNOWN || (cards && !judged) || (rows && !yyjson_is_ctn(rows));
    size_t first = evaluation->unmet.count;
    if (is_unknown)
        offer_row(evaluation, deciding,
                  record(evaluation,
                         without_row(expression, list->path, (Reading){PRESENCE_UNKNOWN}, VERDICT_UNKNOWN)),
                  first, is_negated);
}

static Verdict judge_rows(Evaluation *evaluation, const Expression *expression, const LookupScope *scope,
                          bool is_negated)
{
    LookupScope unpinned = {scope->view, NULL, scope->list, scope->row, scope->row_path};
    Matches lists = lookup_in_scope(evaluation->arena, expression->lookup, &unpinned);
    DecidingRow deciding = {0};
    FOR_EACH (list, lists)
        judge_list(evaluation, expression, scope->view, list, is_negated, &deciding);
    FOR_EACH (unmet, deciding.unmet)
        PUSH(evaluation->arena, evaluation->unmet, *unmet);
    if (deciding.is_set && deciding.verdict != VERDICT_PASS)
        return deciding.verdict;
    Unmet whole = without_row(expression, lists.items[0].path, lists.items[0].reading,
                              deciding.is_set || is_negated ? VERDICT_PASS : VERDICT_FAIL);
    if (!scope->row)
        withhold_unless_probe_passed(evaluation->arena, scope->view, &whole);
    return record(evaluation, whole);
}

static Verdict judge_series(Evaluation *evaluation, const Expression *series, const LookupScope *scope,
                            bool is_negated)
{
    bool needs_all = (series->kind == EXPRESSION_AND) != is_negated;
    size_t first = evaluation->unmet.count;
    Verdict verdict = needs_all ? VERDICT_PASS : VERDICT_FAIL;
    FOR_EACH (operand, series->operands)
        verdict = (needs_all ? worse_verdict
                             : better_verdict)(verdict, judge(evaluation, *operand, scope, is_negated));
    evaluation->unmet.count = verdict == VERDICT_PASS ? first : evaluation->unmet.count;
    return verdict;
}

static Verdict judge(Evaluation *evaluation, const Expression *expression, const LookupScope *scope,
                     bool is_negated)
{
    if (expression->kind == EXPRESSION_ROW)
        return judge_rows(evaluation, expression, scope, is_negated);
    if (expression->kind == EXPRESSION_NOT) {
        LookupScope unpinned = {scope->view, NULL, scope->list, scope->row, scope->row_path};
        return judge_on_one_row(evaluation, expression->operands.items[0], &unpinned, !is_negated);
    }
    if (expression->kind != EXPRESSION_COMPARISON)
        return judge_series(evaluation, expression, scope, is_negated);
    ComparisonResult result =
        judge_comparison(evaluation->arena, expression->lookup, &expression->criterion, scope, is_negated);
    if (result.match.list && result.unmet.verdict == (is_negated ? VERDICT_FAIL : VERDICT_PASS))
        PUSH(evaluation->arena, evaluation->loose, {result.match.list, result.match.list_key, expression});
    return record(evaluation, result.unmet);
}

Verdict expression_verdict(Arena *arena, const Expression *expression, const DeviceView *view)
{
    return judge_on_one_row(&(Evaluation){arena}, expression, &(LookupScope){view}, false);
}

static Unmet explanation_of(const Expression *operand, Verdict verdict, UnmetParts parts)
{
    if (operand->kind == EXPRESSION_COMPARISON)
        return *parts.items[0];
    Reading actual = {PRESENCE_UNKNOWN};
    if (verdict == VERDICT_FAIL)
        actual = (Reading){PRESENCE_PRESENT, json_truth(false)};
    return (Unmet){operand->text, json_truth(true), actual, verdict, "to hold", .parts = parts};
}

Verdict explain_expression(Arena *arena, const Expression *expression, const DeviceView *view,
                           UnmetList *unmet)
{
    Evaluation evaluation = {arena};
    const LookupScope scope = {view};
    bool is_series = expression->kind == EXPRESSION_AND;
    Verdict worst = VERDICT_PASS;
    UnmetList unknown = {0};
    for (size_t i = 0; i < (is_series ? expression->operands.count : 1); i++) {
        const Expression *operand = is_series ? expression->operands.items[i] : expression;
        Verdict verdict = judge(&evaluation, operand, &scope, false);
        worst = worse_verdict(worst, verdict);
        if (verdict == VERDICT_PASS)
            continue;
        UnmetList *list = verdict == VERDICT_FAIL ? unmet : &unknown;
        PUSH(arena, *list, explanation_of(operand, verdict, evaluation.unmet));
        evaluation.unmet = (UnmetParts){0};
    }
    if (worst == VERDICT_PASS && evaluation.loose.count > 1) {
        evaluation = (Evaluation){arena};
        worst = judge_on_one_row(&evaluation, expression, &scope, false);
        FOR_EACH (part, evaluation.unmet)
            PUSH(arena, unknown, **part);
    }
    FOR_EACH (each, unknown)
        PUSH(arena, *unmet, *each);
    return worst;
}

Footprint expression_footprint(const Expression *expression)
{
    if (expression->lookup)
        return lookup_footprint(expression->lookup);
    Footprint footprint = {0};
    FOR_EACH (operand, expression->operands)
        footprint = join_footprints(footprint, expression_footprint(*operand));
    return footprint;
}
