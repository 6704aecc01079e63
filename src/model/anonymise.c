#include "model/anonymise.h"

#include "base/files.h"
#include "base/strings.h"
#include "model/problems.h"
#include "model/traits.h"
#include "registry.h"

typedef struct {
    Pseudonyms names;
    DraftList sentences; // they come last, as they quote the other fields
} Anonymiser;

// Variables that hold a driver's own options. Any other may hold names and paths.
static const char *const OPTION_VARIABLES[] = {
    "AMD_VULKAN_ICD",          "DISABLE_*", "DRI_PRIME", "MESA_VK_*",
    "NODEVICE_SELECT",         "NVIDIA_*",  "RADV_*",    "VK_LOADER_*_ID_FILTER",
    "VK_LOADER_DEVICE_SELECT", "__NV_*",    "__VK_*"};

static bool holds_options(const char *variable)
{
    for (size_t i = 0; i < COUNT_OF(OPTION_VARIABLES); i++)
        if (matches_glob(variable, OPTION_VARIABLES[i]))
            return true;
    return false;
}

static const char *quotable(Pseudonyms *names, const char *text)
{
    return *(const char **)PUSH(names->arena, names->quoted, text);
}

static const char *anonymous_list(Pseudonyms *names, const char *list)
{
    Names pieces = {0};
    while (*list) {
        size_t length = strcspn(list, ":;,");
        if (matches_glob(list, "[A-Z]:\\*"))
            length += 1 + strcspn(list + length + 1, ";,");
        const char *piece = arena_strndup(names->arena, list, OR_ELSE(length, 1));
        PUSH(names->arena, pieces, length ? anonymous_path(names, quotable(names, piece)) : piece);
        list += strlen(piece);
    }
    return join(names->arena, pieces, "");
}

// An X display is HOST:NUMBER, where the host may be left out.
static const char *anonymous_display(Arena *arena, const char *display)
{
    const char *number = strrchr(display, ':');
    if (!number || number[strspn(number, ":0123456789.")])
        return *display ? "HOST" : "";
    return number == display ? number : arena_printf(arena, "HOST%s", number);
}

static void anonymise_environment(Anonymiser *anonymiser, Draft *environment)
{
    Pseudonyms *names = &anonymiser->names;
    DRAFT_EACH_KEY (variable, value, environment) {
        const char *text = yyjson_mut_get_str(value);
        if (!text)
            yyjson_mut_set_null(value);
        else if (holds_options(variable))
            PUSH(names->arena, anonymiser->sentences, value);
        else
            yyjson_mut_set_str(value, equals(variable, "DISPLAY") ? anonymous_display(names->arena, text)
                                                                  : anonymous_list(names, text));
    }
}

static void anonymise_text(Anonymiser *anonymiser, Draft *value, unsigned traits)
{
    const char *text = yyjson_mut_get_str(value);
    Pseudonyms *names = &anonymiser->names;
    if (traits & TRAIT_PATH) {
        quotable(names, file_name(text));
        yyjson_mut_set_str(value, anonymous_path(names, quotable(names, text)));
    } else if (traits & TRAIT_LAYER_NAME) {
        yyjson_mut_set_str(value, anonymous_layer(names, quotable(names, text)));
    } else if (traits & TRAIT_SENTENCE) {
        PUSH(names->arena, anonymiser->sentences, value);
    } else if (traits & TRAIT_FREE_TEXT && !(traits & TRAIT_PUBLIC) && !registry_enumerant(text)) {
        yyjson_mut_set_null(value);
    }
}

bool key_is_private(const char *key)
{
    return traits_of(key) & TRAIT_PRIVATE || ends_with(key, "UUID");
}

bool holds_stand_in(const char *text)
{
    return (starts_with(text, UUID_STAND_IN) && matches_glob(text + strlen(UUID_STAND_IN), "[0-9]*")) ||
           equals(text, LEFT_OUT) || (text && holds_pseudonym(text));
}

bool key_is_sensitive(const char *key)
{
    return key_is_private(key) || equals(key, "environment") ||
           traits_of(key) & (TRAIT_PATH | TRAIT_LAYER_NAME | TRAIT_SENTENCE | TRAIT_FREE_TEXT);
}

// A driver's answers are public but for the keys that the table names. Around them it is the other way
// round, so that a key from a later release or another tool gives nothing away.
static void anonymise(Anonymiser *anonymiser, Draft *value, unsigned traits)
{
    if (yyjson_mut_is_str(value))
        anonymise_text(anonymiser, value, traits);
    DRAFT_EACH (item, value)
        anonymise(anonymiser, item, traits);
    DRAFT_EACH_KEY (key, member, value) {
        unsigned own = traits_of(key);
        if (key_is_private(key))
            yyjson_mut_set_null(member);
        else if (equals(key, "environment") && yyjson_mut_is_obj(member))
            anonymise_environment(anonymiser, member);
        else if (!equals(key, "formats"))
            anonymise(anonymiser, member,
                      equals(key, "devices") ? 0 : own | (traits & (TRAIT_FREE_TEXT | TRAIT_PUBLIC)));
    }
}

// capsdump's own messages never name the host, but one that was edited or added to a saved report may.
static void watch_for_host(Pseudonyms *names, const char *host)
{
    bool is_no_word = strpbrk(host, "0123456789.-_") && host[strspn(host, "0123456789")];
    if (is_no_word)
        quotable(names, host);
    else
        PUSH(names->arena, names->people, host);
}

// A report that stands in for a host's own quotes ssh or a shell, which name addresses and logins in any way.
static void remove_collectors_words(Draft *report)
{
    DRAFT_EACH (problem, DRAFT_AT(report, "problems"))
        if (is_collectors_problem(DRAFT_STRING(problem, "code")))
            yyjson_mut_set_str(DRAFT_AT(problem, "message"), LEFT_OUT);
}

void report_anonymise_among(Arena *arena, Pseudonyms *all, Draft *report)
{
    Anonymiser anonymiser = {{arena, {all->hidden.items, all->hidden.count, all->hidden.count}}};
    remove_collectors_words(report);
    const char *host = OR_ELSE(DRAFT_STRING(report, "host", "name"), "");
    watch_for_host(&anonymiser.names, host);
    watch_for_host(&anonymiser.names, arena_strndup(arena, host, strcspn(host, ".")));
    anonymise(&anonymiser, report, TRAIT_FREE_TEXT);
    FOR_EACH (sentence, anonymiser.sentences)
        yyjson_mut_set_str(*sentence, anonymous_sentence(&anonymiser.names, yyjson_mut_get_str(*sentence)));
    Names hidden = anonymiser.names.hidden;
    for (size_t i = all->hidden.count; i < hidden.count; i++)
        PUSH(all->arena, all->hidden, arena_strdup(all->arena, hidden.items[i]));
}

void report_anonymise(Arena *arena, Draft *report)
{
    report_anonymise_among(arena, &(Pseudonyms){arena}, report);
}

const char *anonymous_refusal(Arena *arena, const char *refusal, const char *path, const char *stand_in)
{
    if (starts_with(path, refusal)) // a very long path leaves no room for the rest
        return arena_printf(arena, "%s: " LEFT_OUT, stand_in);
    const char *reason = refusal + (starts_with(refusal, path) ? strlen(path) : 0);
    return arena_printf(arena, "%s%s", stand_in, anonymous_sentence(&(Pseudonyms){arena}, reason));
}

void anonymise_error(Arena *arena, Error *error, Names files)
{
    Pseudonyms names = {arena};
    FOR_EACH (file, files)
        for (const char *at = error->message; **file && (at = strstr(at, *file)); at++) {
            // An archive's member, or one report of several, is named after its file: all.tar/node7,
            // all.json#2.
            const char *rest = at + strlen(*file);
            if (*rest && strchr(":`/#", *rest))
                quotable(&names, arena_strndup(arena, at, strlen(*file) + strcspn(rest, ":`,")));
        }
    FOR_EACH (file, files)
        if (starts_with(*file, error->message)) // cut off within the path
            quotable(&names, error->message);
    fail(error, "%s", anonymous_sentence(&names, error->message));
}
