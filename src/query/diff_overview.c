#include "query/diff_overview.h"

#include "base/strings.h"
#include "model/headlines.h"

// NULL unless an extension came or went.
static const char *extension_of(const Change *change)
{
    const char *path = change->path + (starts_with(change->path, "instance.") ? strlen("instance.") : 0);
    return change->kind != CHANGE_CHANGED && starts_with(path, "extensions.") ? path + strlen("extensions.")
                                                                              : NULL;
}

const char *change_topic(const Change *change)
{
    static const char *const TOPICS[][2] = {{"summary.*Version", "version"},
                                            {"instance.apiVersion", "version"},
                                            {"formats.*", "format"},
                                            {"features.*", "feature"},
                                            {"device", "device"}};
    for (size_t i = 0; i < COUNT_OF(TOPICS); i++)
        if (matches_glob(change->path, TOPICS[i][0]))
            return TOPICS[i][1];
    return extension_of(change) ? "extension" : "detail";
}

static Draft *draft_lost_and_gained(DraftStore *drafts, Draft *lists[2])
{
    Draft *object = yyjson_mut_obj(drafts);
    lists[EFFECT_LOSS] = yyjson_mut_obj_add_arr(drafts, object, "lost");
    lists[EFFECT_GAIN] = yyjson_mut_obj_add_arr(drafts, object, "gained");
    return object;
}

Draft *draft_headline_changes(DraftStore *drafts, const DeviceView *before, const DeviceView *after)
{
    Draft *lists[2], *object = draft_lost_and_gained(drafts, lists);
    for (const Headline *headline = HEADLINES; headline->name; headline++) {
        Support had = headline_support(before, headline), has = headline_support(after, headline);
        if (had != has && had != SUPPORT_UNKNOWN && has != SUPPORT_UNKNOWN)
            yyjson_mut_arr_add_str(drafts, lists[has == SUPPORT_YES ? EFFECT_GAIN : EFFECT_LOSS],
                                   headline->name);
    }
    return object;
}

Draft *draft_extension_changes(DraftStore *drafts, Differences found)
{
    Draft *lists[2], *object = draft_lost_and_gained(drafts, lists);
    // Khronos's own come first, since a short list should begin with those that most programs use.
    static const char *const FIRST[] = {"VK_KHR_", "VK_EXT_"};
    for (size_t turn = 0; turn <= COUNT_OF(FIRST); turn++)
        FOR_EACH (change, found.changes) {
            const char *name = extension_of(change);
            size_t own = starts_with(name, FIRST[0]) ? 0 : starts_with(name, FIRST[1]) ? 1 : 2;
            if (name && own == turn)
                yyjson_mut_arr_add_str(drafts, lists[change->after ? EFFECT_GAIN : EFFECT_LOSS], name);
        }
    return object;
}

typedef enum { AXIS_FORMATS, AXIS_FLAGS, AXIS_MEMBERS, AXIS_COUNT } Axis;

typedef struct {
    Effect effect;
    const char *names[AXIS_COUNT]; // each with commas between
    Axis merged;                   // the one that is being merged, for the sake of qsort
    size_t format_count;
} FormatChange;

typedef VECTOR(FormatChange) FormatChanges;

// BLIT_SRC, for either of the two types of flags.
static const char *short_flag(Arena *arena, const char *flag)
{
    if (!starts_with(flag, "VK_FORMAT_FEATURE_"))
        return flag;
    flag += strlen("VK_FORMAT_FEATURE_");
    flag += starts_with(flag, "2_") ? strlen("2_") : 0;
    const char *end = strstr(flag, "_BIT");
    return end ? arena_strndup(arena, flag, (size_t)(end - flag)) : flag;
}

static void add_flags(Arena *arena, FormatChanges *changes, FormatChange like, Json *flags)
{
    JSON_EACH (flag, flags) {
        like.names[AXIS_FLAGS] = short_flag(arena, OR_ELSE(yyjson_get_str(flag), "?"));
        PUSH(arena, *changes, like);
    }
}

// A path is formats.FORMAT.STRUCT.member, and goes on with [modifier] in a list of DRM modifiers.
static void add_format_change(Arena *arena, FormatChanges *changes, const Change *change)
{
    enum { FORMAT = 1, MEMBER = 3, MODIFIER };
    Names steps = split(arena, change->path, ".[]");
    const char *format = steps.count > FORMAT ? steps.items[FORMAT] : "?";
    format += starts_with(format, "VK_FORMAT_") ? strlen("VK_FORMAT_") : 0;
    const char *member = steps.items[steps.count > MEMBER ? MEMBER : steps.count - 1];
    Json *lost = OR_ELSE(change->lost, change->before), *gained = OR_ELSE(change->gained, change->after);
    if (steps.count == MEMBER + 1 && (yyjson_is_arr(lost) || yyjson_is_arr(gained))) {
        add_flags(arena, changes, (FormatChange){EFFECT_LOSS, {format, NULL, member}}, lost);
        add_flags(arena, changes, (FormatChange){EFFECT_GAIN, {format, NULL, member}}, gained);
        return;
    }
    const char *what = steps.count > MODIFIER ? arena_printf(arena, "%smodifier %s",
                                                             change->kind == CHANGE_CHANGED ? "part of " : "",
                                                             steps.items[MODIFIER])
                                              : "a value";
    PUSH(arena, *changes, {change->effect, {format, what, member}});
}

static int compare_but_for_merged(const FormatChange *first, const FormatChange *second)
{
    int order = (int)first->effect - (int)second->effect;
    for (Axis axis = 0; !order && axis < AXIS_COUNT; axis++)
        order = axis == first->merged ? 0 : strcmp(first->names[axis], second->names[axis]);
    return order;
}

static int compare_for_merging(const void *left, const void *right)
{
    const FormatChange *first = left, *second = right;
    int order = compare_but_for_merged(first, second);
    return order ? order : compare_naturally(first->names[first->merged], second->names[first->merged]);
}

// Makes one of those that differ only along this axis.
static FormatChanges merge_along(Arena *arena, FormatChanges changes, Axis axis)
{
    FOR_EACH (change, changes)
        change->merged = axis;
    SORT(changes, compare_for_merging);
    FormatChanges merged = {0};
    Names names = {0};
    FOR_EACH (change, changes) {
        if (!names.count || !equals(change->names[axis], names.items[names.count - 1]))
            PUSH(arena, names, change->names[axis]);
        if (change + 1 < changes.items + changes.count && compare_but_for_merged(change, change + 1) == 0)
            continue;
        FormatChange *whole = PUSH(arena, merged, *change);
        whole->names[axis] = join(arena, names, ",");
        whole->format_count = axis == AXIS_FORMATS ? names.count : whole->format_count;
        names.count = 0;
    }
    return merged;
}

static int compare_by_size(const void *left, const void *right)
{
    const FormatChange *first = left, *second = right;
    if (first->effect == second->effect && first->format_count != second->format_count)
        return first->format_count > second->format_count ? -1 : 1;
    return compare_for_merging(left, right);
}

Draft *draft_format_changes(Arena *arena, DraftStore *drafts, Differences found)
{
    static const char *const KEYS[AXIS_COUNT] = {"formats", "flags", "members"};
    FormatChanges changes = {0};
    FOR_EACH (change, found.changes)
        if (equals(change_topic(change), "format"))
            add_format_change(arena, &changes, change);
    for (Axis axis = 0; axis < AXIS_COUNT; axis++)
        changes = merge_along(arena, changes, axis);
    SORT(changes, compare_by_size);
    Draft *groups = yyjson_mut_arr(drafts);
    FOR_EACH (change, changes) {
        Draft *group = yyjson_mut_arr_add_obj(drafts, groups);
        yyjson_mut_obj_add_str(drafts, group, "effect", effect_name(change->effect));
        for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
            Names names = split(arena, change->names[axis], ",");
            draft_set(drafts, group, KEYS[axis], yyjson_mut_arr_with_str(drafts, names.items, names.count));
        }
    }
    return groups;
}
