#include "capture/diagnosis/diagnosis.h"

#include "capture/diagnosis/judges.h"

static void put_worst_first(Arena *arena, Draft *list)
{
    static const char *const SEVERITIES[] = {"error", "warning", "note"};
    DraftList problems = draft_take_items(arena, list);
    for (size_t i = 0; i < COUNT_OF(SEVERITIES); i++)
        FOR_EACH (problem, problems)
            if (equals(DRAFT_STRING(*problem, "severity"), SEVERITIES[i]))
                draft_append(list, *problem);
}

void diagnose(Evidence *evidence)
{
    diagnose_workers(evidence);
    diagnose_layers_and_settings(evidence);
    CardVerdicts cards = evidence->has_loader ? diagnose_cards(evidence) : (CardVerdicts){0};
    diagnose_drivers(evidence, cards.blamed);
    diagnose_duplicates(evidence);
    if (evidence->has_loader)
        diagnose_lack_of_gpus(evidence, &cards);
    put_worst_first(evidence->arena, DRAFT_AT(evidence->report, "problems"));
}
