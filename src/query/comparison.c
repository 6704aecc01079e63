#include "query/comparison.h"

#include "base/strings.h"
#include "model/probes.h"

enum { MOST_PATHS_SHOWN = 4 };

static ProbeStatus status_of(Json *probe)
{
    return probe_status_named(JSON_STRING(probe, "status"));
}

// A probe stands for its status, and all probes together for the worst of theirs.
static Match as_probe_status(Arena *arena, Match match)
{
    static const int BADNESS[] = {[PROBE_UNSUPPORTED] = 0,
                                  [PROBE_PASSED] = 1,
                                  [PROBE_SKIPPED] = 2,
                                  [PROBE_STATUS_UNKNOWN] = 3,
                                  [PROBE_FAILED] = 4};
    Json *probe = match.reading.value;
    if (probe && equals(match.path, "probes")) {
        probe = NULL;
        JSON_EACH_KEY (name, each, match.reading.value)
            if (!probe || BADNESS[status_of(each)] > BADNESS[status_of(probe)]) {
                probe = each;
                match.path = arena_printf(arena, "probes.%s", name);
            }
        match.reading = (Reading){PRESENCE_UNKNOWN};
    }
    if (!yyjson_is_obj(probe) || !starts_with(match.path, "probes."))
        return match;
    match.path = arena_printf(arena, "%s.status", match.path);
    match.reading = JSON_STRING(probe, "status") ? (Reading){PRESENCE_PRESENT, JSON_AT(probe, "status")}
                                                 : (Reading){PRESENCE_UNKNOWN};
    return match;
}

static bool is_probe_status(const Match *match)
{
    return match->reading.value && starts_with(match->path, "probes.") && ends_with(match->path, ".status");
}

static bool was_skipped(const Match *match)
{
    return is_probe_status(match) &&
           probe_status_named(yyjson_get_str(match->reading.value)) == PROBE_SKIPPED;
}

// VkFormatProperties has no room for the upper bits, so its silence on one proves nothing.
static bool is_beyond_narrow_flags(const Criterion *criterion, const DeviceView *view, const Match *match)
{
    const StructInfo *wide = criterion->named.count ? registry_struct("VkFormatProperties3") : NULL;
    return wide && strstr(match->path, ".VkFormatProperties.") &&
           (uint64_t)criterion->named.items[0].enumerant->value > INT32_MAX &&
           is_provided(&view->possible, wide->providers);
}

static Verdict match_verdict(const Criterion *criterion, const DeviceView *view, const Match *match)
{
    if (is_beyond_narrow_flags(criterion, view, match) ||
        (was_skipped(match) && !equals_in_any_case(criterion->text, probe_status_name(PROBE_SKIPPED))))
        return VERDICT_UNKNOWN;
    if (is_probe_status(match) && !criterion->comparator)
        return probe_status_named(yyjson_get_str(match->reading.value)) == PROBE_PASSED ? VERDICT_PASS
                                                                                        : VERDICT_FAIL;
    if (match->is_lower_bound)
        return criterion_verdict_from(criterion, match->reading.value);
    return criterion_verdict(criterion, view->precision, match->reading);
}

static const char *reason_for_unknown(const Match *match, const DeviceView *view)
{
    if (was_skipped(match))
        return "the probe could not be tried";
    if (match->is_lower_bound)
        return "the file may not hold all of the machine's GPUs";
    if (!match->reading.value)
        return starts_with(match->path, "host.pciGpus") ? "not in the report, for this device's own card"
                                                        : "not in the report";
    return yyjson_is_num(match->reading.value) &&
                   (view->precision.big_integers || view->precision.float_digits)
               ? "the report's source rounds this value"
               : "the report does not say enough to compare the two";
}

static const char *reason_for_ambiguity(Arena *arena, const Match *first, const Match *end)
{
    Names paths = {0};
    for (; first < end && paths.count < MOST_PATHS_SHOWN; first++)
        PUSH(arena, paths, first->path);
    return arena_printf(arena, "the name is ambiguous; use a path such as %s", join(arena, paths, " or "));
}

// One row is enough, but within a row, or outside any, all that the name stands for must agree.
static ComparisonResult best_match(Arena *arena, const Criterion *criterion, const DeviceView *view,
                                   Matches matches)
{
    ComparisonResult best = {0};
    for (const Match *first = matches.items, *end; first < matches.items + matches.count; first = end) {
        Verdict verdict = match_verdict(criterion, view, first);
        bool is_ambiguous = false;
        for (end = first + 1; end < matches.items + matches.count && end->row == first->row; end++)
            is_ambiguous |= match_verdict(criterion, view, end) != verdict;
        verdict = is_ambiguous ? VERDICT_UNKNOWN : verdict;
        if (!best.match.path || verdict < best.unmet.verdict)
            best =
                (ComparisonResult){{first->path, criterion->value, first->reading, verdict,
                                    .reason = is_ambiguous ? reason_for_ambiguity(arena, first, end) : NULL},
                                   *first};
    }
    return best;
}

static const char *relation_of(const Criterion *criterion, Json *actual, bool is_negated)
{
    if (!criterion->comparator)
        return is_negated ? "other than" : "exactly";
    const Operator *asked = is_negated ? opposite_operator(criterion->comparator) : criterion->comparator;
    return yyjson_is_arr(actual) && equals(asked->relation, "exactly") ? "with" : asked->relation;
}

void withhold_unless_probe_passed(Arena *arena, const DeviceView *view, Unmet *unmet)
{
    if (unmet->verdict != VERDICT_PASS || !starts_with(unmet->path, "probes."))
        return;
    Names steps = split(arena, unmet->path, ".[");
    ProbeStatus status =
        steps.count > 2 && !equals(steps.items[2], "status") && !equals(steps.items[2], "detail")
            ? status_of(JSON_AT(view->device, "probes", steps.items[1]))
            : PROBE_PASSED;
    if (status == PROBE_PASSED)
        return;
    unmet->verdict = status == PROBE_FAILED ? VERDICT_FAIL : VERDICT_UNKNOWN;
    unmet->reason = "the probe itself did not pass";
}

// `problems.severity!=error` means that no problem is an error, not that some problem is none.
static bool is_asked_of_every_row(const Lookup *lookup, const Criterion *criterion)
{
    FOR_EACH (step, lookup->location.steps)
        if (is_index(*step))
            return false;
    return lookup->kind == LOOKUP_SEARCH && lookup->location.is_machines &&
           asks_for_difference(criterion->comparator);
}

ComparisonResult judge_comparison(Arena *arena, const Lookup *lookup, const Criterion *criterion,
                                  const LookupScope *scope, bool is_negated)
{
    if (is_asked_of_every_row(lookup, criterion)) {
        Criterion equality = *criterion;
        equality.comparator = opposite_operator(criterion->comparator);
        return judge_comparison(arena, lookup, &equality, scope, !is_negated);
    }
    Matches matches = lookup_in_scope(arena, lookup, scope);
    for (size_t i = 0; lookup->location.reads & READS_PROBES && i < matches.count; i++)
        matches.items[i] = as_probe_status(arena, matches.items[i]);
    ComparisonResult result = best_match(arena, criterion, scope->view, matches);
    Unmet *unmet = &result.unmet;
    unmet->verdict = is_negated ? opposite_verdict(unmet->verdict) : unmet->verdict;
    unmet->relation = relation_of(criterion, unmet->actual.value, is_negated);
    if (!unmet->reason && is_only_part_of(criterion, unmet->actual.value)) {
        unmet->verdict = worse_verdict(unmet->verdict, VERDICT_UNKNOWN);
        unmet->reason = "= and != compare the whole text; ~ and !~ look for a part of it";
    }
    if (!scope->row)
        withhold_unless_probe_passed(arena, scope->view, unmet);
    if (unmet->verdict != VERDICT_PASS && !unmet->reason &&
        (!unmet->actual.value || yyjson_is_false(unmet->actual.value)))
        unmet->reason = lookup_remark(arena, lookup, scope->view);
    if (unmet->verdict == VERDICT_UNKNOWN && !unmet->reason)
        unmet->reason = reason_for_unknown(&result.match, scope->view);
    return result;
}
