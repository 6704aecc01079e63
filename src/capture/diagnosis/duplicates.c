// One GPU that Vulkan lists twice.
#include "capture/diagnosis/judges.h"

// Windows lists every GPU again through Direct3D, which is no fault.
void diagnose_duplicates(Evidence *evidence)
{
    VECTOR(DeviceIdentity) devices = {0};
    FOR_EACH (found, evidence->devices)
        PUSH(evidence->arena, devices, identity_of_found(found));
    const size_t *preferred = preferred_devices(evidence->arena, devices.items, devices.count);
    for (size_t i = 0; i < devices.count; i++) {
        const DeviceIdentity *first = &devices.items[preferred[i]], *again = &devices.items[i];
        if (first != again && first->manifest && again->manifest && !is_translated_device(again))
            add_problem(evidence, PROBLEM_DUPLICATE_DEVICE, again->manifest, NULL,
                        "Devices %zu and %zu are one GPU, seen through %s and through %s.", preferred[i], i,
                        first->manifest, again->manifest);
    }
}
