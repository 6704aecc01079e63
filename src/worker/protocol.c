#include "worker/protocol.h"

bool is_finished(const Assignment *assignment, int device)
{
    FOR_EACH (finished, assignment->finished)
        if (*finished == device)
            return true;
    return false;
}

int count_faults(const Assignment *assignment, int device, bool only_hangs)
{
    int count = 0;
    FOR_EACH (fault, assignment->faults)
        count +=
            fault->step.device == device && fault->step.kind != STEP_PROBE && (fault->is_hang || !only_hangs);
    return count;
}
