// What a gpuinfo.org export may have left out, for `source.loses`.
#include <limits.h>

#include "base/strings.h"
#include "formats/import/extension_dates.h"
#include "formats/import/profiles.h"

// Khronos's pace: 204 in January 2022, and at most three more each month.
static long header_of_the_day(const char *date)
{
    enum { FIRST_YEAR = 2022, FIRST_HEADER = 204, HEADERS_PER_MONTH = 3, MONTHS = 12 };
    long year = strtol(date, NULL, 10), month = strtol(date + strlen("2022-"), NULL, 10);
    return FIRST_HEADER + HEADERS_PER_MONTH * ((year - FIRST_YEAR) * MONTHS + month);
}

// An export has only the extensions of its schema: that of the device's own header version if the site
// has it, as in "profiles-0.8.1-175.json", else the site's latest, which has lagged by up to half a year.
static void record_lost_extensions(Import *import, const char *schema)
{
    enum { GREATEST_LAG = 30 };
    const char *date = DRAFT_STRING(import->source, "date"), *dash = schema ? strrchr(schema, '-') : NULL;
    long newest = date ? header_of_the_day(date) : LONG_MAX;
    long known = dash ? strtol(dash + 1, NULL, 10) : 0;
    if (!known && date)
        known = newest - GREATEST_LAG;
    SourceSet may_be_lost;
    for (size_t i = 0; i < registry_source_count; i++)
        may_be_lost.has[i] =
            known < FIRST_DATED_HEADER && registry_sources[i].kind == SOURCE_DEVICE_EXTENSION;
    for (const ExtensionDates *dates = extension_dates; dates < extension_dates + extension_dates_count;
         dates++) {
        Names names = split(import->arena, dates->extensions, " ");
        FOR_EACH (name, names)
            if (registry_source(*name))
                may_be_lost.has[registry_source(*name) - registry_sources] =
                    dates->present_at > known && dates->absent_at < newest;
    }
    // AMD's drivers had this one for years before the registry did.
    sources_add_extension(&may_be_lost, "VK_AMD_gpa_interface");
    Draft *lost = yyjson_mut_obj_add_arr(import->drafts, import_losses(import), "extensions");
    for (size_t i = 0; i < registry_source_count; i++)
        if (may_be_lost.has[i] && !import->sources.has[i])
            yyjson_mut_arr_add_str(import->drafts, lost, registry_sources[i].name);
    yyjson_mut_obj_add_true(import->drafts, import_losses(import), "unregisteredExtensions");
}

// The site names flags from lists of its own, which stop early.
static void record_lost_flags(Import *import)
{
    static const struct {
        const char *type;
        uint64_t kept;
    } LISTS[] = {
        {"VkFormatFeatureFlagBits", 0xdfff}, {"VkFormatFeatureFlagBits2", 0xdfff}, {"VkQueueFlagBits", 0xf},
        {"VkShaderStageFlagBits", 0x3fff},   {"VkSubgroupFeatureFlagBits", 0x1ff},
    };
    Draft *lost = yyjson_mut_obj_add_arr(import->drafts, import_losses(import), "flags");
    for (size_t i = 0; i < COUNT_OF(LISTS); i++) {
        const EnumInfo *type = registry_enum(LISTS[i].type);
        for (size_t j = 0; type && j < type->count; j++) {
            uint64_t bit = (uint64_t)type->values[j].value;
            if (bit & ~LISTS[i].kept && !(bit & (bit - 1)))
                yyjson_mut_arr_add_str(import->drafts, lost, type->values[j].name);
        }
    }
}

void record_gpuinfo_losses(Import *import, const char *schema)
{
    yyjson_mut_obj_add_uint(import->drafts, import_losses(import), "floatDigits", PROFILE_FLOAT_DIGITS);
    yyjson_mut_obj_add_true(import->drafts, import_losses(import), "bigIntegers");
    record_lost_flags(import);
    record_lost_extensions(import, schema);
}
