// The default text of diff: the overview, and as many of the other changes as fit on about a screen.
#include "base/strings.h"
#include "diff_output.h"
#include "query_renderers.h"

enum { SCREEN_LINES = 16, FEWEST_LINES = 3, MARK_WIDTH = 4, FEWEST_ON_ONE_LINE = 4 };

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

// In the order printed. All but the last share the room in turns, and the last gets what they leave.
typedef enum {
    LINES_FEATURES,
    LINES_LIMITS, // those of Vulkan 1.0, which concern every program
    LINES_PROPERTIES,
    LINES_FORMATS,
    LINES_OTHER,
    LINES_MINOR, // revisions, renumbered memory types, and values that came or went, most often with their
                 // extension
    LINES_KIND_COUNT
} LinesKind;

// What one device, or the machine, has under one heading.
typedef struct {
    const EffectLook *look;
    const char *owner;
    Names kinds[LINES_KIND_COUNT];
} ChangeLines;

static size_t line_count(const ChangeLines *lines)
{
    size_t count = 0;
    for (LinesKind kind = 0; kind < LINES_KIND_COUNT; kind++)
        count += lines->kinds[kind].count;
    return count;
}

static LinesKind kind_of_detail(Json *change)
{
    const char *path = JSON_STRING(change, "path");
    if (starts_with(path, "queries.") || starts_with(path, "probes."))
        return LINES_OTHER;
    if (!equals(JSON_STRING(change, "kind"), "changed") || strstr(path, "extensions.") ||
        starts_with(path, "memory.memoryTypes"))
        return LINES_MINOR;
    if (starts_with(path, "properties.VkPhysicalDeviceProperties.limits."))
        return LINES_LIMITS;
    return starts_with(path, "properties.") ? LINES_PROPERTIES : LINES_OTHER;
}

// Each name as a line of its own, or all on one.
static Names feature_lines(Arena *arena, Names names, const EffectLook *look, size_t width)
{
    if (names.count < FEWEST_ON_ONE_LINE)
        return names;
    const char *start = arena_printf(arena, "%zu features %s: ", names.count, look->verb);
    names.items[0] = arena_printf(arena, "%s%s", start, names_within(arena, names, width - strlen(start)));
    names.count = 1;
    return names;
}

// Many lines about the rows of one list become one that counts them: a row's label alone can fill a line.
static Names with_rows_counted(Arena *arena, Names lines)
{
    Names fewer = {0};
    for (size_t first = 0, end; first < lines.count; first = end) {
        const char *line = lines.items[first];
        size_t length = strcspn(line, "[:");
        for (end = first + 1;
             line[length] == '[' && end < lines.count && strncmp(line, lines.items[end], length + 1) == 0;)
            end++;
        if (end - first >= FEWEST_ON_ONE_LINE)
            PUSH(arena, fewer, arena_printf(arena, "%.*s: %zu changes", (int)length, line, end - first));
        else
            for (size_t i = first; i < end; i++)
                PUSH(arena, fewer, lines.items[i]);
    }
    return fewer;
}

// `pair` is item `number` of the document's `devices`, or NULL for the machine.
static ChangeLines gather_lines(Printer *printer, Json *document, const EffectLook *look, Json *pair,
                                size_t number)
{
    Arena *arena = printer->arena;
    size_t width = diff_width(printer) - MARK_WIDTH;
    ChangeLines lines = {look, "Instance"};
    if (pair)
        lines.owner = arena_printf(
            arena, "%s: %s",
            gpu_indexes_text(arena, indexes_changed_alike(arena, JSON_AT(document, "devices"), pair, number)),
            value_text(arena, JSON_AT(pair, "after", "name")));
    JSON_EACH (change, JSON_AT(document, "changes")) {
        const char *topic = JSON_STRING(change, "topic"), *path = JSON_STRING(change, "path");
        Json *own = JSON_AT(change, "pair");
        if (!equals(JSON_STRING(change, "effect"), look->effect) || yyjson_is_null(own) != !pair ||
            yyjson_get_uint(own) != number)
            continue;
        if (equals(topic, "feature")) {
            PUSH(arena, lines.kinds[LINES_FEATURES], short_path(arena, path));
        } else if (equals(topic, "detail")) {
            Names *kind = &lines.kinds[kind_of_detail(change)];
            PUSH(arena, *kind,
                 arena_printf(arena, "%s: %s", short_path(arena, path), change_text(arena, change)));
        }
    }
    lines.kinds[LINES_FEATURES] = feature_lines(arena, lines.kinds[LINES_FEATURES], look, width);
    lines.kinds[LINES_OTHER] = with_rows_counted(arena, lines.kinds[LINES_OTHER]);
    JSON_EACH (group, JSON_AT(pair, "formats"))
        if (equals(JSON_STRING(group, "effect"), look->effect))
            PUSH(arena, lines.kinds[LINES_FORMATS], format_group_text(arena, group, look, width));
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
    const Names *kinds = lines->kinds;
    size_t shown[LINES_KIND_COUNT] = {0}, total = line_count(lines), taken = 0;
    room = total <= room + 1 ? total : room; // "and 1 more" would take a line too
    for (size_t turn = 0; turn < room; turn++)
        for (LinesKind kind = 0; kind < LINES_MINOR; kind++)
            if (taken < room && shown[kind] < kinds[kind].count) {
                shown[kind]++;
                taken++;
            }
    shown[LINES_MINOR] = room - taken;
    bool is_cut = room < total;
    for (LinesKind kind = 0; kind < LINES_KIND_COUNT; kind++)
        for (size_t i = 0; i < shown[kind]; i++)
            is_cut |= print_marked(printer, lines->look, kinds[kind].items[i]);
    if (room < total)
        print_line(printer, STYLE_DIM, "    and %zu more", total - room);
    return is_cut;
}

typedef VECTOR(ChangeLines) ChangeLinesList;

static void add_lines(Arena *arena, ChangeLinesList *all, ChangeLines lines)
{
    if (line_count(&lines))
        PUSH(arena, *all, lines);
}

static ChangeLinesList gather_all(Printer *printer, Json *document)
{
    ChangeLinesList all = {0};
    for (const EffectLook *look = EFFECT_LOOKS; look < EFFECT_LOOKS + EFFECT_LOOK_COUNT; look++) {
        size_t number = 0;
        JSON_EACH (pair, JSON_AT(document, "devices")) {
            if (!yyjson_is_uint(JSON_AT(pair, "sameAs")))
                add_lines(printer->arena, &all, gather_lines(printer, document, look, pair, number));
            number++;
        }
        add_lines(printer->arena, &all, gather_lines(printer, document, look, NULL, 0));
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
    print_diff_overview(printer, document, false);
    ChangeLinesList all = gather_all(printer, document);
    size_t share = largest_share(all), distinct = 0;
    bool is_one_gone = false, is_one_new = false;
    JSON_EACH (pair, JSON_AT(document, "devices")) {
        distinct += !yyjson_is_uint(JSON_AT(pair, "sameAs"));
        is_one_gone |= yyjson_is_null(JSON_AT(pair, "after"));
        is_one_new |= yyjson_is_null(JSON_AT(pair, "before"));
    }
    bool is_cut = yyjson_arr_size(JSON_AT(document, "changes")) > FEWEST_LINES;
    FOR_EACH (lines, all) {
        bool is_first = lines == all.items || lines[-1].look != lines->look;
        if (is_first) {
            print_newline(printer);
            print_line(printer, STYLE_HEADING, "%s", lines->look->heading);
        }
        if (distinct > 1 || !is_first)
            print_line(printer, STYLE_DIM, " %s", lines->owner);
        is_cut |= print_lines(printer, lines, room_for(lines, share));
    }
    print_diff_totals(printer, document);
    if (is_cut)
        print_line(printer, STYLE_DIM, "--text lists every change under its whole path.");
    if (is_one_gone && is_one_new)
        print_line(printer, STYLE_DIM,
                   "--device best compares the best GPU of each report, however unlike they are.");
}
