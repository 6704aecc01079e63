#include "model/fingerprint.h"

#include <inttypes.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/strings.h"
#include "model/traits.h"

static const char *const COVERED[] = {"extensions", "features",      "properties",
                                      "memory",     "queueFamilies", "formats"};
// Left out, so that --full does not change the fingerprint.
static const char *const ASKED_ONLY_IN_FULL[] = {"vkGetPhysicalDeviceImageFormatProperties2",
                                                 "vkGetPhysicalDeviceExternalImageFormatPropertiesNV",
                                                 "vkGetPhysicalDeviceSparseImageFormatProperties2",
                                                 "vkGetPhysicalDeviceVideoEncodeQualityLevelPropertiesKHR"};

static uint64_t mix(uint64_t seed, uint64_t value)
{
    return XXH3_64bits_withSeed(&value, sizeof value, seed);
}

// A heap's `size` follows the host's memory, and what the driver has set aside.
static bool is_covered(const char *key)
{
    return !equals(key, "size") && trait_of(key) == TRAIT_CAPABILITY;
}

static uint64_t hash_value(Draft *value, bool has_traits)
{
    uint64_t hash = yyjson_mut_get_type(value);
    if (yyjson_mut_is_str(value) || yyjson_mut_is_raw(value))
        return XXH3_64bits(OR_ELSE(yyjson_mut_get_str(value), yyjson_mut_get_raw(value)),
                           yyjson_mut_get_len(value));
    if (yyjson_mut_is_real(value)) {
        double number = yyjson_mut_get_real(value);
        return XXH3_64bits(&number, sizeof number);
    }
    DRAFT_EACH (item, value)
        hash = mix(hash, hash_value(item, has_traits));
    // A sum, since the order of keys means nothing.
    DRAFT_EACH_KEY (key, member, value)
        if (!has_traits || is_covered(key))
            hash += XXH3_64bits_withSeed(key, strlen(key), hash_value(member, has_traits));
    return mix(hash, yyjson_mut_get_uint(value) + yyjson_mut_get_bool(value));
}

const char *fingerprint_device(Arena *arena, Draft *device)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(COVERED); i++) {
        bool has_traits = equals(COVERED[i], "properties") || equals(COVERED[i], "memory");
        hash = mix(hash, hash_value(DRAFT_AT(device, COVERED[i]), has_traits));
    }
    DRAFT_EACH_KEY (query, answer, DRAFT_AT(device, "queries"))
        if (is_covered(query) && !names_contain(NAMES_OF(ASKED_ONLY_IN_FULL), query))
            hash += XXH3_64bits_withSeed(query, strlen(query), hash_value(answer, false));
    return arena_printf(arena, "%016" PRIx64, hash);
}
