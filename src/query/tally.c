#include "query/tally.h"

Verdict machine_verdict(const MachineTally *tally)
{
    const size_t *counts = tally->counts;
    bool has_doubt = counts[VERDICT_UNKNOWN] || tally->lacks_devices;
    if (!counts[VERDICT_PASS] && !has_doubt)
        return VERDICT_FAIL;
    if (!tally->every_device)
        return counts[VERDICT_PASS] ? VERDICT_PASS : VERDICT_UNKNOWN;
    if (counts[VERDICT_FAIL])
        return VERDICT_FAIL;
    return has_doubt || tally->is_incomplete ? VERDICT_UNKNOWN : VERDICT_PASS;
}
