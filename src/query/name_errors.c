#include "query/name_errors.h"

#include <ctype.h>

#include "query/spelling.h"

enum { LONGEST_NAME = 512, MOST_PLACES_SHOWN = 3 };

bool check_name_syntax(Arena *arena, const char *name, Error *error)
{
    if (strlen(name) > LONGEST_NAME || !name[strspn(name, ".[]")])
        return fail(error, "a name has from 1 to %d characters, which `%.40s` does not", LONGEST_NAME, name);
    const char *odd = name;
    while (isalnum((unsigned char)*odd) || (*odd && strchr("_-.[]", *odd)))
        odd++;
    if (*odd == '*' || *odd == '?') {
        const char *stem = arena_strndup(arena, name, (size_t)(odd - name));
        return fail(error, "`%s` cannot be a name: there are no patterns%s", name,
                    did_you_mean(arena, nearest_words(arena, stem, known_words(arena))));
    }
    return !*odd ||
           fail(error, "`%s` cannot be a name: %s", name,
                *odd == ',' ? "give each name by itself" : "names have letters, digits, _, -, . and [0]");
}

bool fail_as_unknown_name(Arena *arena, const char *name, Names words, const char *where, Error *error)
{
    // Words of Vulkan's that people try as names, but that are values here.
    static const char *const ADVICE[][2] = {
        {"VK_VERSION_*", "apiVersion>=1.3"},
        {"[Vv]ulkan", "apiVersion>=1.3"},
        {"VK_LAYER_*", "layers[layerName=VK_LAYER_KHRONOS_validation]"},
        {"discrete", "type=discrete"},
        {"integrated", "type=integrated"},
    };
    for (size_t i = 0; i < COUNT_OF(ADVICE); i++)
        if (matches_glob(name, ADVICE[i][0]))
            return fail(error, "nothing%s is called `%s`; ask for it as in %s", where, name, ADVICE[i][1]);
    Names steps = steps_of(arena, name);
    size_t wrong = 0;
    while (wrong + 1 < steps.count &&
           (is_index(steps.items[wrong]) || find_in_any_case(words, steps.items[wrong])))
        wrong++;
    return fail(error, "nothing%s is called `%s`%s", where, name,
                did_you_mean(arena, nearest_words(arena, steps.items[wrong], words)));
}

bool fail_as_ambiguous_name(Arena *arena, const char *name, Locations ties, Error *error)
{
    Names paths = {0};
    // Places with a short name first: they are the ones that people ask about.
    for (int is_long = 0; is_long < 2; is_long++)
        FOR_EACH (tie, ties) {
            const char *place = short_list_name(tie->anchor.items[tie->anchor.count - 1]);
            if (paths.count < MOST_PLACES_SHOWN && starts_with(place, "vk") == is_long)
                PUSH(arena, paths, arena_printf(arena, "%s.%s", place, name));
        }
    return fail(error, "`%s` is ambiguous; name its place too, as in %s", name, join(arena, paths, " or "));
}

static void add_keys(Arena *arena, Names *keys, Json *node)
{
    JSON_EACH (item, node)
        add_keys(arena, keys, item);
    JSON_EACH_KEY (key, member, node) {
        PUSH(arena, *keys, key);
        add_keys(arena, keys, member);
    }
}

bool check_machine_keys(Arena *arena, const Lookup *lookup, Json *report, Error *error)
{
    const Location *location = &lookup->location;
    if (!location->is_machines || names_contain(location->steps, "environment"))
        return true;
    Names keys = {0};
    add_keys(arena, &keys, JSON_AT(report, location->anchor.items[0]));
    FOR_EACH (step, location->steps) {
        if (is_index(*step) || find_in_any_case(keys, *step) || starts_with(*step, "VK_"))
            continue;
        Names nearest = nearest_words(arena, *step, keys);
        if (nearest.count && is_typo_of(*step, nearest.items[0]))
            return fail(error, "nothing is called `%s`%s", lookup->path, did_you_mean(arena, nearest));
    }
    return true;
}
