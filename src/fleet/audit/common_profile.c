// What every GPU of a fleet supports, as a Vulkan Profile.
#include "fleet/audit/model.h"
#include "fleet/audit/variant.h"
#include "formats/profile_export.h"

static Capabilities intersect_variants(Fleet *fleet, PeerGroups variants)
{
    Arena turns[2] = {0};
    Capabilities ground =
        capabilities_of(&turns[1], variant_view(&turns[1], variants.items[0].items[0]->variant));
    for (size_t i = 0; i < variants.count; i++) {
        Arena *arena = i + 1 == variants.count ? fleet->arena : &turns[i % 2];
        arena_reset(&turns[i % 2]);
        ground = common_capabilities(arena, ground, variant_view(arena, variants.items[i].items[0]->variant));
        tell_progress(fleet->request.progress, "Finding common ground", i + 1, variants.count);
    }
    arena_release(&turns[0]);
    arena_release(&turns[1]);
    return ground;
}

Json *fleet_common_ground(Fleet *fleet, Error *error)
{
    Peers devices = {0};
    FOR_EACH (device, fleet->now.devices)
        if (!device->is_software)
            PUSH(fleet->arena, devices, device);
    if (!devices.count)
        devices = all_devices(fleet->arena, &fleet->now);
    if (!devices.count) {
        fail(error, "the reports hold no device, so there is no common ground");
        return NULL;
    }
    Capabilities ground = intersect_variants(fleet, group_devices(fleet->arena, devices, by_variant));
    const char *description =
        arena_printf(fleet->arena, "What all %zu devices of a fleet support", devices.count);
    return fleet_profile(fleet->arena, "Fleet", description, ground);
}
