#include "query/spelling.h"

#include <ctype.h>

#include "base/strings.h"
#include "model/headlines.h"
#include "model/probes.h"
#include "model/summary.h"
#include "query/layout.h"

enum { MOST_SUGGESTIONS = 4, LONGEST_COMPARED = 127, SHORTEST_PART = 4, LONG_NAME = 16, MOST_SLIPS = 2 };

static bool can_be_looked_up(const RegistryName *known)
{
    if (known->kind == NAME_ENUMERANT)
        return starts_with(NAME_OF(known), "VK_FORMAT_") &&
               !starts_with(NAME_OF(known), "VK_FORMAT_FEATURE_");
    return known->kind != NAME_ENUM && !starts_with(NAME_OF(known), "VK_VERSION_");
}

Names known_words(Arena *arena)
{
    Names words = layout_words(arena);
    for (size_t i = 0; i < registry_name_count; i++)
        if (can_be_looked_up(&registry_names[i]))
            PUSH(arena, words, NAME_OF(&registry_names[i]));
    for (size_t i = 0; i < registry_struct_count; i++)
        for (size_t j = 0; j < registry_structs[i].member_count; j++)
            if (!registry_structs[i].members[j].is_count)
                PUSH(arena, words, registry_structs[i].members[j].name);
    FOR_EACH (field, SUMMARY_FIELDS)
        PUSH(arena, words, *field);
    for (const Headline *headline = HEADLINES; headline->name; headline++)
        PUSH(arena, words, headline->name);
    for (size_t i = 0; probe_name(i); i++)
        PUSH(arena, words, probe_name(i));
    PUSH(arena, words, "gpus");
    return words;
}

// How many letters must be added, dropped or replaced, whatever their case.
static size_t edit_distance(const char *left, const char *right)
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

static bool is_within(size_t edits, const char *name, const char *word)
{
    size_t first = strlen(name), second = strlen(word);
    return (first > second ? first - second : second - first) <= edits && edit_distance(name, word) <= edits;
}

bool is_typo_of(const char *name, const char *word)
{
    return is_within(strlen(name) <= SHORTEST_PART ? 1 : MOST_SLIPS, name, word);
}

// "_mesh_shader" of VK_EXT_mesh_shader or EXT_mesh_shader; NULL without a vendor's tag.
static const char *after_vendor_tag(const char *name)
{
    return strchr(name + (starts_with_in_any_case(name, "VK_") ? strlen("VK_") : 0), '_');
}

// As BC7 is of VK_FORMAT_BC7_UNORM_BLOCK.
static bool is_word_of(const char *name, const char *word)
{
    for (const char *at = word; (at = strchr(at, '_'));)
        if (starts_with_in_any_case(++at, name) && (at[strlen(name)] == '_' || !at[strlen(name)]))
            return true;
    return false;
}

// The likeliest first.
typedef enum { OTHER_VENDORS, A_TYPO, A_WORD_OF_IT, SIMILAR, UNRELATED } Kinship;

static Kinship kinship(const char *name, const char *word)
{
    const char *words = after_vendor_tag(name);
    if (words && equals_in_any_case(words, after_vendor_tag(word)) && registry_source(word))
        return OTHER_VENDORS;
    if (is_typo_of(name, word))
        return A_TYPO;
    if (is_word_of(name, word))
        return A_WORD_OF_IT;
    bool is_part = strlen(name) >= SHORTEST_PART && contains_in_any_case(word, name);
    return is_part || (strlen(name) >= LONG_NAME && is_within((size_t)2 * MOST_SLIPS, name, word))
               ? SIMILAR
               : UNRELATED;
}

typedef struct {
    const char *word;
    Kinship kinship;
    size_t distance;
} Suggestion;

static int compare_suggestions(const void *left, const void *right)
{
    const Suggestion *first = left, *second = right;
    if (first->kinship != second->kinship)
        return (int)first->kinship - (int)second->kinship;
    if (first->distance != second->distance)
        return first->distance > second->distance ? 1 : -1;
    return strcmp(first->word, second->word);
}

Names nearest_words(Arena *arena, const char *name, Names words)
{
    VECTOR(Suggestion) suggestions = {0};
    FOR_EACH (word, words) {
        Kinship kin = kinship(name, *word);
        if (kin != UNRELATED && !equals_in_any_case(name, *word))
            PUSH(arena, suggestions, {*word, kin, kin == OTHER_VENDORS ? 0 : edit_distance(name, *word)});
    }
    SORT(suggestions, compare_suggestions);
    Names nearest = {0};
    FOR_EACH (found, suggestions)
        if (nearest.count < MOST_SUGGESTIONS && !names_contain(nearest, found->word) &&
            (found->kinship != SIMILAR || suggestions.items[0].kinship == SIMILAR))
            PUSH(arena, nearest, found->word);
    return nearest;
}

const char *did_you_mean(Arena *arena, Names nearest)
{
    return nearest.count ? arena_printf(arena, "; did you mean %s?", join(arena, nearest, " or ")) : "";
}
