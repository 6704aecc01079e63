#include "query/tally.h"

bool tally_device(MachineTally *tally, Verdict verdict, bool is_software)
{
    bool counts = !is_software || tally->counts_software;
    tally->counts[verdict] += counts;
    return counts;
}

Verdict machine_verdict(const MachineTally *tally)
{
    const size_t *counts = tally->counts;
    if (!counts[VERDICT_PASS] && !counts[VERDICT_UNKNOWN])
        return VERDICT_FAIL;
    if (!tally->every_device)
        return counts[VERDICT_PASS] ? VERDICT_PASS : VERDICT_UNKNOWN;
    if (counts[VERDICT_FAIL])
        return VERDICT_FAIL;
    return counts[VERDICT_UNKNOWN] || tally->is_incomplete ? VERDICT_UNKNOWN : VERDICT_PASS;
}
