// The default text of diff: the overview, and as many of the other changes as fit on about a screen.
#include "base/strings.h"
#include "diff_output.h"
#include "query_renderers.h"

enum { SCREEN_LINES = 16, FEWEST_LINES = 3, MARK_WIDTH = 4, FEWEST_FEATURES_ON_ONE_LINE = 4 };

// The member alone, with its vendor's tag where it has one, or a query without its common beginning.
static const char *short_path(Arena *arena, const char *path)
{
    if (starts_with(path, "queries.vkGetPhysicalDevice"))
        return path + strlen("queries.vkGetPhysicalDevice");
    Names steps = split(arena, path, ".");
    if (steps.count < 3 || (!starts_with(path, "features.") && !starts_with(path, "properties.")))
        return path;
    size_t first = steps.count > 3 && equals(steps.items[2], "limits") ? 3 : 2;
    const char *member = join(arena, (Names){steps.items + first, steps.count - first}, ".");
    const char *tag = steps.items[1] + strlen(steps.items[1]);
    while (tag > steps.items[1] && tag[-1] >= 'A' && tag[-1] <= 'Z')
        tag--;
    return !*tag || equals(tag, "KHR") || equals(tag, "EXT") ? member
                                                             : arena_printf(arena, "%s (%s)", member, tag);
}

static const char *format_group_text(Arena *arena, Json *group, const EffectLook *look, size_t width)
{
    static const char *const MEMBERS[][2] = {{"bufferFeatures", "buffers"},
                                             {"linearTilingFeatures", "linear"},
                                             {"optimalTilingFeatures", "optimal"},
                                             {"pDrmFormatModifierProperties", "DRM"}};
    Names formats = names_in(arena, JSON_AT(group, "formats")),
          members = names_in(arena, JSON_AT(group, "members"));
    FOR_EACH (member, members)
        for (size_t i = 0; i < COUNT_OF(MEMBERS); i++)
            *member = equals(*member, MEMBERS[i][0]) ? MEMBERS[i][1] : *member;
    const char *flags = names_within(arena, names_in(arena, JSON_AT(group, "flags")), width / 2);
    const char *what = arena_printf(arena, "%s %s (%s)", look->verb, flags, join(arena, members, ", "));
    if (formats.count == 1)
        return arena_printf(arena, "%s %s", formats.items[0], what);
    const char *counted = arena_printf(arena, "%zu formats %s", formats.count, what);
    size_t room = width > strlen(counted) + strlen(": ") ? width - strlen(counted) - strlen(": ") : 0;
    const char *which = names_within(arena, formats, room);
    return strlen(which) <= room ? arena_printf(arena, "%s: %s", counted, which) : counted;
}

// What one device, or the machine, has under one heading. A value that changed says more than one that came
// or went, which most often did so with its extension.
typedef struct {
    const EffectLook *look;
    Json *pair; // NULL for the machine
    Names features, changed, formats, came_or_went;
} ChangeLines;

static size_t line_count(const ChangeLines *lines)
{
    return lines->features.count + lines->changed.count + lines->formats.count + lines->came_or_went.count;
}

// The name as a line of its own, or all names on one.
static Names feature_lines(Arena *arena, Names names, const EffectLook *look, size_t width)
{
    if (names.count < FEWEST_FEATURES_ON_ONE_LINE)
        return names;
    const char *start = arena_printf(arena, "%zu features %s: ", names.count, look->verb);
    names.items[0] = arena_printf(arena, "%s%s", start, names_within(arena, names, width - strlen(start)));
    names.count = 1;
    return names;
}

static ChangeLines gather_lines(Printer *printer, Json *document, const EffectLook *look, Json *pair,
                                size_t number)
{
    Arena *arena = printer->arena;
    size_t width = diff_width(printer) - MARK_WIDTH;
    ChangeLines lines = {look, pair};
    JSON_EACH (change, JSON_AT(document, "changes")) {
        const char *topic = JSON_STRING(change, "topic");
        Json *own = JSON_AT(change, "pair");
        if (!equals(JSON_STRING(change, "effect"), look->effect) || yyjson_is_null(own) != !pair ||
            yyjson_get_uint(own) != number || (!equals(topic, "feature") && !equals(topic, "detail")))
            continue;
        const char *path = short_path(arena, JSON_STRING(change, "path"));
        Names *list = equals(topic, "feature")                         ? &lines.features
                      : equals(JSON_STRING(change, "kind"), "changed") ? &lines.changed
                                                                       : &lines.came_or_went;
        PUSH(arena, *list,
             list == &lines.features ? path
                                     : arena_printf(arena, "%s: %s", path, change_text(arena, change)));
    }
    lines.features = feature_lines(arena, lines.features, look, width);
    JSON_EACH (group, JSON_AT(pair, "formats"))
        if (equals(JSON_STRING(group, "effect"), look->effect))
            PUSH(arena, lines.formats, format_group_text(arena, group, look, width));
    return lines;
}

// Gives whether it had to cut the text.
static bool print_marked(Printer *printer, const EffectLook *look, const char *text)
{
    size_t width = diff_width(printer) - MARK_WIDTH, length = strlen(text);
    bool is_cut = length > width;
    for (length = is_cut ? width - strlen("...") : length; is_cut && length && (text[length] & 0xc0) == 0x80;)
        length--;
    print(printer, look->style, "  %s ", look->mark);
    print_line(printer, STYLE_PLAIN, "%.*s%s", (int)length, text, is_cut ? "..." : "");
    return is_cut;
}

// Shares `room` lines among the kinds. Gives whether anything is left out.
static bool print_lines(Printer *printer, const ChangeLines *lines, size_t room)
{
    const Names kinds[] = {lines->features, lines->changed, lines->formats, lines->came_or_went};
    size_t shown[COUNT_OF(kinds)] = {lines->features.count}, total = line_count(lines), taken = shown[0];
    room = total <= room + 1 ? total : room;
    while (taken < room) {
        size_t kind = shown[1] < kinds[1].count && (shown[1] <= shown[2] || shown[2] == kinds[2].count) ? 1
                      : shown[2] < kinds[2].count                                                       ? 2
                                                                                                        : 3;
        shown[kind]++;
        taken++;
    }
    bool is_cut = taken < total;
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
        for (size_t i = 0; i < shown[kind]; i++)
            is_cut |= print_marked(printer, lines->look, kinds[kind].items[i]);
    if (taken < total)
        print_line(printer, STYLE_DIM, "    and %zu more", total - taken);
    return is_cut;
}

typedef VECTOR(ChangeLines) ChangeLinesList;

static ChangeLinesList gather_all(Printer *printer, Json *document)
{
    ChangeLinesList all = {0};
    for (const EffectLook *look = EFFECT_LOOKS; look < EFFECT_LOOKS + EFFECT_LOOK_COUNT; look++) {
        size_t number = 0;
        PUSH(printer->arena, all, gather_lines(printer, document, look, NULL, 0));
        all.count -= !line_count(&all.items[all.count - 1]);
        JSON_EACH (pair, JSON_AT(document, "devices")) {
            if (!yyjson_is_uint(JSON_AT(pair, "sameAs"))) {
                PUSH(printer->arena, all, gather_lines(printer, document, look, pair, number));
                all.count -= !line_count(&all.items[all.count - 1]);
            }
            number++;
        }
    }
    return all;
}

// Losses get twice the room of the rest.
static size_t room_for(const ChangeLines *lines, size_t share)
{
    return lines->look == EFFECT_LOOKS ? 2 * share : share;
}

// The most lines for each list with which they all fit.
static size_t largest_share(ChangeLinesList all)
{
    for (size_t share = SCREEN_LINES; share > FEWEST_LINES; share--) {
        size_t used = 0;
        FOR_EACH (lines, all)
            used += line_count(lines) < room_for(lines, share) ? line_count(lines) : room_for(lines, share);
        if (used <= SCREEN_LINES)
            return share;
    }
    return FEWEST_LINES;
}

void render_diff_summary(Printer *printer, Json *document)
{
    Arena *arena = printer->arena;
    print_diff_overview(printer, document, false);
    ChangeLinesList all = gather_all(printer, document);
    size_t share = largest_share(all), distinct = 0;
    JSON_EACH (pair, JSON_AT(document, "devices"))
        distinct += !yyjson_is_uint(JSON_AT(pair, "sameAs"));
    bool is_cut = yyjson_arr_size(JSON_AT(document, "changes")) > FEWEST_LINES;
    FOR_EACH (lines, all) {
        if (lines == all.items || lines[-1].look != lines->look) {
            print_newline(printer);
            print_line(printer, STYLE_HEADING, "%s", lines->look->heading);
        }
        if (lines->pair && distinct > 1)
            print_line(printer, STYLE_DIM, " GPU %s: %s",
                       value_text(arena, JSON_AT(lines->pair, "deviceIndex")),
                       value_text(arena, JSON_AT(lines->pair, "after", "name")));
        is_cut |= print_lines(printer, lines, room_for(lines, share));
    }
    print_diff_totals(printer, document);
    if (is_cut)
        print_line(printer, STYLE_DIM, "--text lists every change under its whole path.");
}
