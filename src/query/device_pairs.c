#include "base/strings.h"
#include "query/diff.h"

static bool same_field(Json *before, Json *after, const char *key)
{
    return equals(JSON_STRING(before, "summary", key), JSON_STRING(after, "summary", key));
}

// Some drivers, and scrubbed reports, give every card a UUID of zeros.
static bool same_uuid(Json *before, Json *after)
{
    const char *uuid = JSON_STRING(before, "summary", "uuid");
    return same_field(before, after, "uuid") && uuid[strspn(uuid, "0-")];
}

static bool same_address(Json *before, Json *after)
{
    return same_field(before, after, "pciAddress");
}

static bool same_name(Json *before, Json *after)
{
    return same_field(before, after, "name");
}

// Mesa ends names with what changes between its releases: "llvmpipe (LLVM 15.0.6, 256 bits)".
static size_t model_length(const char *name)
{
    const char *note = strstr(name, " (");
    return note ? (size_t)(note - name) : strlen(name);
}

static bool same_model(Json *before, Json *after)
{
    const char *first = JSON_STRING(before, "summary", "name"),
               *second = JSON_STRING(after, "summary", "name");
    return first && second && model_length(first) == model_length(second) &&
           strncmp(first, second, model_length(first)) == 0;
}

// A paste may end inside a device, before its name.
static bool nameless_at_same_index(Json *before, Json *after)
{
    return (!JSON_STRING(before, "summary", "name") || !JSON_STRING(after, "summary", "name")) &&
           yyjson_equals(JSON_AT(before, "index"), JSON_AT(after, "index"));
}

typedef bool (*Likeness)(Json *before, Json *after);
typedef VECTOR(Json *) Devices;

// Takes the partners that it finds out of `unpaired`.
static void pair_by(DevicePairs pairs, Devices unpaired, Likeness are_alike, bool needs_same_driver)
{
    FOR_EACH (pair, pairs)
        FOR_EACH (after, unpaired)
            if (!pair->after && *after && are_alike(pair->before, *after) &&
                (!needs_same_driver || same_field(pair->before, *after, "driver"))) {
                pair->after = *after;
                *after = NULL;
            }
}

DevicePairs pair_devices(Arena *arena, Json *before, Json *after)
{
    static const Likeness LIKENESSES[] = {same_uuid, same_address, same_name, same_model,
                                          nameless_at_same_index};
    DevicePairs pairs = {0};
    Devices unpaired = {0};
    JSON_EACH (device, before)
        PUSH(arena, pairs, (DevicePair){device});
    JSON_EACH (device, after)
        PUSH(arena, unpaired, device);
    if (pairs.count == 1 && unpaired.count == 1) {
        pairs.items[0].after = unpaired.items[0];
        return pairs;
    }
    // Two drivers may both offer one card.
    for (size_t i = 0; i < COUNT_OF(LIKENESSES); i++) {
        pair_by(pairs, unpaired, LIKENESSES[i], true);
        pair_by(pairs, unpaired, LIKENESSES[i], false);
    }
    FOR_EACH (device, unpaired)
        if (*device)
            PUSH(arena, pairs, (DevicePair){NULL, *device});
    return pairs;
}
