#include "survey_wording.h"

#include <inttypes.h>

#include "base/strings.h"
#include "printer.h"

const char *grouped_digits(Arena *arena, uint64_t count)
{
    return count < 1000
               ? arena_printf(arena, "%" PRIu64, count)
               : arena_printf(arena, "%s,%03" PRIu64, grouped_digits(arena, count / 1000), count % 1000);
}

const char *share_text(Arena *arena, uint64_t count, uint64_t total)
{
    if (!count || count == total)
        return !total ? "-" : count ? "100%" : "0%";
    double percent = 100.0 * (double)count / (double)total;
    return percent < 0.05 ? "<0.1%" : percent >= 99.95 ? ">99.9%" : arena_printf(arena, "%.1f%%", percent);
}

static const char *amount(Arena *arena, Json *counted, const char *key, const char *one, const char *several)
{
    uint64_t count = JSON_UINT(counted, key);
    return arena_printf(arena, "%s %s", grouped_digits(arena, count), count == 1 ? one : several);
}

Names counting_sentences(Arena *arena, Json *survey)
{
    static const char *const LEFT_OUT[][3] = {
        {"superseded", "other report of a model", "other reports of the same models"},
        {"software", "software renderer", "software renderers"},
        {"excluded", "that does not meet --where", "that do not meet --where"},
        {"undecided", "for which --where is unknown", "for which --where is unknown"},
        {"skipped", "file that could not be read", "files that could not be read"},
    };
    Json *counted = JSON_AT(survey, "counted");
    bool by_model = equals(JSON_STRING(counted, "unit"), "models");
    Names sentences = {0}, conditions = {0}, left_out = {0};
    JSON_EACH (condition, JSON_AT(survey, "where"))
        PUSH(arena, conditions, yyjson_get_str(condition));
    PUSH(arena, sentences,
         arena_printf(arena, "%s%s%s, from %s%s.",
                      amount(arena, counted, "population", by_model ? "model" : "device",
                             by_model ? "models" : "devices"),
                      conditions.count ? " with " : "", join(arena, conditions, " and with "),
                      amount(arena, counted, "reports", "report", "reports"),
                      by_model ? ": each once on each platform and driver, at its newest version" : ""));
    for (size_t i = 0; i < COUNT_OF(LEFT_OUT); i++)
        if (JSON_UINT(counted, LEFT_OUT[i][0]))
            PUSH(arena, left_out, amount(arena, counted, LEFT_OUT[i][0], LEFT_OUT[i][1], LEFT_OUT[i][2]));
    if (left_out.count)
        PUSH(arena, sentences, arena_printf(arena, "Left out: %s.", join(arena, left_out, ", ")));
    return sentences;
}
