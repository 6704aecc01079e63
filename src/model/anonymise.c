// --anonymous.
#include <ctype.h>

#include "base/strings.h"
#include "model/report.h"
#include "os/os.h"

typedef struct {
    const char *secret, *stand_in;
} Replacement;

typedef struct {
    Arena *arena;
    VECTOR(Replacement) replacements;
} Scrubber;

// These hold only capsdump's own words, which a user called "driver" must not change.
static const char *const OWN_WORDS[] = {"severity", "code", "hint", "status"};

static bool is_unique_id(const char *key)
{
    return ends_with(key, "UUID") || equals(key, "uuid") || equals(key, "deviceLUID");
}

static bool is_word_character(char character)
{
    return isalnum((unsigned char)character);
}

// Whole words only.
static const char *replace(Arena *arena, const char *text, Replacement replacement)
{
    size_t length = replacement.secret ? strlen(replacement.secret) : 0;
    for (const char *found = text; length && (found = strstr(found, replacement.secret)); found++) {
        bool starts_word = found == text || !is_word_character(found[-1]) || !is_word_character(*found);
        if (starts_word && !is_word_character(found[length]))
            return arena_printf(arena, "%.*s%s%s", (int)(found - text), text, replacement.stand_in,
                                replace(arena, found + length, replacement));
    }
    return text;
}

// Such as NVIDIA_VISIBLE_DEVICES=GPU-5392debe-374f-451f-3bb3-24491bd55b82.
static void learn_uuids(Scrubber *scrubber, const char *text)
{
    static const char SHAPE[] = "00000000-0000-0000-0000-000000000000";
    for (; *text; text++) {
        size_t length = 0;
        while (SHAPE[length] &&
               (SHAPE[length] == '-' ? text[length] == '-' : isxdigit((unsigned char)text[length])))
            length++;
        if (!SHAPE[length])
            PUSH(scrubber->arena, scrubber->replacements,
                 {arena_strndup(scrubber->arena, text, length), "UUID"});
    }
}

// A saved report may come from another user, whose name shows only in paths.
static void learn_users(Scrubber *scrubber, const char *text)
{
    for (const char *found = text; (found = strstr(found, "/home/")); found++) {
        const char *name = found + strlen("/home/");
        const char *user = arena_strndup(scrubber->arena, name, strcspn(name, "/:, "));
        PUSH(scrubber->arena, scrubber->replacements, {arena_printf(scrubber->arena, "/home/%s", user), "~"});
        PUSH(scrubber->arena, scrubber->replacements, {user, "USER"});
    }
}

static void scrub(Scrubber *scrubber, Draft *value, bool is_local_text)
{
    if (is_local_text && yyjson_mut_is_str(value)) {
        const char *text = yyjson_mut_get_str(value);
        FOR_EACH (replacement, scrubber->replacements)
            text = replace(scrubber->arena, text, *replacement);
        yyjson_mut_set_str(value, text);
    }
    DRAFT_EACH (item, value)
        scrub(scrubber, item, is_local_text);
    DRAFT_EACH_KEY (key, member, value) {
        if (is_unique_id(key))
            yyjson_mut_set_null(member);
        else if (!names_contain(NAMES_OF(OWN_WORDS), key))
            scrub(scrubber, member, is_local_text || equals(key, "driverManifest"));
    }
}

static void survey(Scrubber *scrubber, Draft *value)
{
    if (yyjson_mut_is_str(value)) {
        learn_uuids(scrubber, yyjson_mut_get_str(value));
        learn_users(scrubber, yyjson_mut_get_str(value));
    }
    DRAFT_EACH (item, value)
        survey(scrubber, item);
    DRAFT_EACH_KEY (key, member, value)
        survey(scrubber, member);
}

void report_anonymise(Arena *arena, DraftStore *drafts, Draft *report)
{
    // Paths and names stand only here. Elsewhere a host called "nvidia" must not change a driver's name.
    Draft *local_texts[] = {DRAFT_AT(report, "host", "environment"), DRAFT_AT(report, "drivers"),
                            DRAFT_AT(report, "problems"), DRAFT_AT(report, "source", "file")};
    Scrubber scrubber = {.arena = arena};
    OsAccount *account = ARENA_NEW(arena, OsAccount);
    os_account(account);
    const char *homes[] = {os_variable("HOME"), account->home.text};
    for (size_t i = 0; i < COUNT_OF(homes); i++)
        if (!equals(homes[i], "/"))
            PUSH(arena, scrubber.replacements, {homes[i], "~"});
    for (size_t i = 0; i < COUNT_OF(local_texts); i++)
        survey(&scrubber, local_texts[i]);
    const char *display = OR_ELSE(DRAFT_STRING(local_texts[0], "DISPLAY"), "");
    PUSH(arena, scrubber.replacements, {arena_strndup(arena, display, strcspn(display, ":/")), "HOST"});
    const char *host = DRAFT_STRING(report, "host", "name");
    PUSH(arena, scrubber.replacements, {host, "HOST"});
    PUSH(arena, scrubber.replacements,
         {host ? arena_strndup(arena, host, strcspn(host, ".")) : NULL, "HOST"});
    PUSH(arena, scrubber.replacements, {account->name, "USER"});
    static const char *const USER_VARIABLES[] = {"USER", "LOGNAME", "SUDO_USER"};
    for (size_t i = 0; i < COUNT_OF(USER_VARIABLES); i++)
        PUSH(arena, scrubber.replacements, {os_variable(USER_VARIABLES[i]), "USER"});

    for (size_t i = 0; i < COUNT_OF(local_texts); i++)
        scrub(&scrubber, local_texts[i], true);
    scrub(&scrubber, DRAFT_AT(report, "devices"), false);
    draft_set(drafts, DRAFT_AT(report, "host"), "name", yyjson_mut_null(drafts));
    draft_set(drafts, DRAFT_AT(report, "host"), "id", yyjson_mut_null(drafts));
}
