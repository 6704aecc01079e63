#include <ctype.h>

#include "base/strings.h"
#include "model/probes.h"
#include "query/lookup_parts.h"

enum { MOST_SUGGESTIONS = 3, LONGEST_COMPARED = 127, SHORTEST_PART = 4 };

Names report_words(void)
{
    static const char *const WORDS[] = {
        "apiVersion", "capturedAt", "codec",       "driver",        "driverManifest", "driverVersion",
        "extensions", "features",   "fingerprint", "formats",       "index",          "input",
        "memory",     "name",       "notAsked",    "output",        "pciAddress",     "probes",
        "profile",    "properties", "queries",     "queueFamilies", "schemaVersion",  "summary",
        "tosa",       "type",       "uuid",        "vendor",        "vramBytes",
    };
    return NAMES_OF(WORDS);
}

size_t edit_distance(const char *left, const char *right)
{
    size_t length = bounded_length(right, LONGEST_COMPARED), row[LONGEST_COMPARED + 1];
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *left; left++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced =
                diagonal + (tolower((unsigned char)*left) != tolower((unsigned char)right[j - 1]));
            size_t shifted = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = replaced < shifted ? replaced : shifted;
        }
    }
    return row[length];
}

typedef struct {
    const char *name;
    size_t distance;
} Suggestion;

typedef struct {
    Arena *arena;
    const char *wanted;
    size_t length, farthest;
    VECTOR(Suggestion) found;
} Suggestions;

static void consider(Suggestions *suggestions, const char *name)
{
    size_t length = strlen(name);
    size_t gap = length > suggestions->length ? length - suggestions->length : suggestions->length - length;
    size_t distance = gap > suggestions->farthest ? gap : edit_distance(suggestions->wanted, name);
    bool is_part = suggestions->length >= SHORTEST_PART && contains_in_any_case(name, suggestions->wanted);
    if (distance && (distance <= suggestions->farthest || is_part))
        PUSH(suggestions->arena, suggestions->found, (Suggestion){name, distance});
}

static int compare_suggestions(const void *left, const void *right)
{
    const Suggestion *first = left, *second = right;
    return first->distance != second->distance ? (first->distance > second->distance ? 1 : -1)
                                               : strcmp(first->name, second->name);
}

static bool can_be_looked_up(const RegistryName *known)
{
    if (known->kind == NAME_ENUMERANT)
        return starts_with(known->name, "VK_FORMAT_") && !starts_with(known->name, "VK_FORMAT_FEATURE_");
    return known->kind != NAME_ENUM && !starts_with(known->name, "VK_VERSION_");
}

Names nearest_names(Arena *arena, const char *name)
{
    Suggestions suggestions = {arena, name, strlen(name), strlen(name) < 16 ? 2 : 4};
    for (size_t i = 0; i < registry_name_count; i++)
        if (can_be_looked_up(&registry_names[i]))
            consider(&suggestions, registry_names[i].name);
    for (size_t i = 0; i < registry_struct_count; i++)
        for (size_t j = 0; j < registry_structs[i].member_count; j++)
            if (!registry_structs[i].members[j].is_count)
                consider(&suggestions, registry_structs[i].members[j].name);
    Names words = report_words();
    FOR_EACH (word, words)
        consider(&suggestions, *word);
    for (size_t i = 0; probe_name(i); i++)
        consider(&suggestions, probe_name(i));
    SORT(suggestions.found, compare_suggestions);

    Names nearest = {0};
    FOR_EACH (found, suggestions.found)
        if (nearest.count < MOST_SUGGESTIONS && !names_contain(nearest, found->name))
            PUSH(arena, nearest, found->name);
    return nearest;
}
