
#include "base/strings.h"
#include "grid.h"
#include "paragraph.h"
#include "query_renderers.h"
#include "survey_renderers.h"
#include "survey_wording.h"
#include "wording.h"

enum {
    USUAL_WIDTH = 110,
    MARGIN = 2,
    LABEL_WIDTH = 12,
    FEW_ROWS = 12,
    FEW_OF_EACH_GROUP = 3,
    FEW_COLUMNS = 6,
    SMALLEST_IN_UNITS = 1024
};

typedef struct {
    Printer *printer;
    Arena *arena;
    Json *survey;
    Json *whole;           // the group of all devices
    VECTOR(Json *) groups; // those of --by, and then `whole`
    size_t most_rows;
    Names byte_members;
} SurveyText;

static const char *count_text(const SurveyText *text, Json *holder, const char *key)
{
    return grouped_digits(text->arena, JSON_UINT(holder, key));
}

static const char *share_in(const SurveyText *text, Json *group, Json *holder, const char *key)
{
    return share_text(text->arena, JSON_UINT(holder, key), JSON_UINT(group, "population"));
}

static const char *group_name(const SurveyText *text, Json *group)
{
    Json *key = JSON_AT(group, "key");
    return group == text->whole         ? "all"
           : yyjson_is_bool(key)        ? (yyjson_is_true(key) ? "yes" : "no")
           : yyjson_equals_str(key, "") ? "(empty)"
                                        : brief_value_text(text->arena, JSON_STRING(text->survey, "by"), key);
}

static const char *unit_heading(const SurveyText *text)
{
    return equals(JSON_STRING(text->survey, "counted", "unit"), "models") ? "Models" : "Devices";
}

static const char *value_of(const SurveyText *text, Json *capability, Json *value)
{
    const char *path = JSON_STRING(capability, "path"), *dot = strrchr(path, '.');
    uint64_t number = yyjson_get_uint(value);
    if (number >= SMALLEST_IN_UNITS && number < INT64_MAX &&
        names_contain(text->byte_members, dot ? dot + 1 : path))
        return bytes_text(text->arena, number);
    return yyjson_is_null(value) ? "none" : value_text(text->arena, value);
}

static void print_rest(const SurveyText *text, size_t shown, size_t count, const char *noun)
{
    if (count > shown)
        print_line(text->printer, STYLE_DIM, "%*sand %zu more %s%s; --text lists them", MARGIN, "",
                   count - shown, noun, count - shown == 1 ? "" : "s");
}

// Whether a group has a row. The last, that of all devices, always has.
static bool is_listed(const SurveyText *text, Json *const *group)
{
    return *group == text->whole || (size_t)(group - text->groups.items) < text->most_rows;
}

static Json *nth_capability(Json *group, size_t index)
{
    return yyjson_arr_get(JSON_AT(group, "capabilities"), index);
}

static void print_shares(const SurveyText *text, size_t index)
{
    Json *overall = nth_capability(text->whole, index);
    Json *percents = JSON_AT(overall, "flags") ? NULL : JSON_AT(overall, "reach");
    Grid grid = {text->printer, "lr"};
    GRID_ROW(&grid, "", unit_heading(text), "Have it", "Lack it", "Unknown");
    JSON_EACH_KEY (percent, value, percents)
        grid_add(&grid, arena_printf(text->arena, "%s%% reach", percent));
    FOR_EACH (group, text->groups) {
        if (!is_listed(text, group))
            continue;
        Json *capability = nth_capability(*group, index);
        GRID_ROW(&grid, group_name(text, *group), count_text(text, *group, "population"),
                 share_in(text, *group, capability, "supported"),
                 share_in(text, *group, capability, "unsupported"),
                 share_in(text, *group, capability, "unknown"));
        JSON_EACH_KEY (percent, value, JSON_AT(capability, "reach"))
            grid_add(&grid, value_of(text, capability, value));
    }
    print_grid(&grid, MARGIN);
    print_rest(text, text->most_rows, text->groups.count - 1, "group");
}

typedef VECTOR(Json *) JsonList;

// The entries lie in one array, so their addresses are their order.
static int compare_places(const void *left, const void *right)
{
    Json *first = *(Json *const *)left, *second = *(Json *const *)right;
    return (first > second) - (first < second);
}

static int compare_counts(const void *left, const void *right)
{
    uint64_t first = JSON_UINT(*(Json *const *)left, "count"),
             second = JSON_UINT(*(Json *const *)right, "count");
    return first == second ? compare_places(left, right) : first > second ? -1 : 1;
}

static JsonList commonest(Arena *arena, Json *entries, size_t most)
{
    JsonList list = {0};
    JSON_EACH (entry, entries)
        PUSH(arena, list, entry);
    SORT(list, compare_counts);
    list.count = list.count < most ? list.count : most;
    return list;
}

static void print_values(const SurveyText *text, Json *capability)
{
    Json *flags = JSON_AT(capability, "flags"), *entries = flags ? flags : JSON_AT(capability, "values");
    if (!yyjson_arr_size(entries) || yyjson_is_bool(JSON_AT(yyjson_arr_get_first(entries), "value")))
        return;
    JsonList list = commonest(text->arena, entries, flags ? SIZE_MAX : text->most_rows);
    if (flags || JSON_AT(capability, "reach"))
        SORT(list, compare_places);
    Grid grid = {text->printer, "rrl"};
    GRID_ROW(&grid, unit_heading(text), "Share", flags ? "Flag" : "Value");
    FOR_EACH (entry, list) {
        const char *use = JSON_STRING(*entry, "use"),
                   *value = value_of(text, capability, JSON_AT(*entry, "value"));
        GRID_ROW(&grid, count_text(text, *entry, "count"), share_in(text, text->whole, *entry, "count"),
                 use ? arena_printf(text->arena, "%s: %s", use, value) : value);
    }
    print_newline(text->printer);
    print_grid(&grid, MARGIN);
    print_rest(text, list.count, yyjson_arr_size(entries), "value");
}

static void print_arrivals(const SurveyText *text, Json *capability)
{
    Json *since = JSON_AT(capability, "since");
    bool is_universal = !JSON_UINT(capability, "unsupported");
    Grid grid = {text->printer, "l"};
    GRID_ROW(&grid, "Platform", "Vendor", "Driver", "First version with it", "On all models");
    JsonList drivers = commonest(text->arena, since, text->most_rows);
    SORT(drivers, compare_places);
    FOR_EACH (entry, drivers) {
        Json *arrival = *entry;
        bool is_oldest = yyjson_equals(JSON_AT(arrival, "version"), JSON_AT(arrival, "oldestSeen"));
        const char *driver = JSON_STRING(arrival, "driver"),
                   *version = value_text(text->arena, JSON_AT(arrival, "version"));
        is_universal &= is_oldest;
        GRID_ROW(&grid, value_text(text->arena, JSON_AT(arrival, "platform")),
                 value_text(text->arena, JSON_AT(arrival, "vendor")),
                 driver ? plain_words(text->arena, JSON_AT(arrival, "driver"), "VK_DRIVER_ID_") : "not named",
                 is_oldest ? arena_printf(text->arena, "%s or earlier", version) : version,
                 value_text(text->arena, JSON_AT(arrival, "onAllModels")));
    }
    if (!yyjson_arr_size(since) || is_universal)
        return;
    print_newline(text->printer);
    print_grid(&grid, MARGIN);
    print_rest(text, drivers.count, yyjson_arr_size(since), "driver");
}

static void print_capability(const SurveyText *text, size_t index)
{
    Json *capability = nth_capability(text->whole, index);
    const char *name = JSON_STRING(capability, "name"), *path = JSON_STRING(capability, "path");
    print_newline(text->printer);
    print_text(text->printer, STYLE_HEADING, name);
    print_line(text->printer, STYLE_DIM, "%s%s", equals(name, path) ? "" : "  ",
               equals(name, path) ? "" : path);
    print_shares(text, index);
    print_values(text, capability);
    print_arrivals(text, capability);
}

static void add_verdicts(const SurveyText *text, Grid *grid, const char *name, Json *group, Json *verdicts)
{
    GRID_ROW(grid, name, count_text(text, group, "population"), share_in(text, group, verdicts, "pass"),
             share_in(text, group, verdicts, "fail"), share_in(text, group, verdicts, "unknown"));
}

static void print_blockers(const SurveyText *text, Json *group, size_t most)
{
    Json *blockers = JSON_AT(group, "requirements", "blockers");
    if (!yyjson_arr_size(blockers))
        return;
    Grid grid = {text->printer, "rrrl"};
    GRID_ROW(&grid, "Dropping gains", "Fail it", "Unknown",
             group == text->whole
                 ? "Requirement"
                 : arena_printf(text->arena, "Requirement, for %s", group_name(text, group)));
    JSON_EACH (blocker, blockers)
        if (grid.rows.count <= most)
            GRID_ROW(&grid, share_in(text, group, blocker, "alone"), share_in(text, group, blocker, "blocks"),
                     share_in(text, group, blocker, "unknown"), requirement_text(text->arena, blocker));
    print_newline(text->printer);
    print_grid(&grid, MARGIN);
    if (group == text->whole)
        print_rest(text, most, yyjson_arr_size(blockers), "requirement");
}

static void print_requirements(const SurveyText *text)
{
    Json *profiles = JSON_AT(text->whole, "requirements", "profiles");
    const char *first = JSON_STRING(yyjson_arr_get_first(profiles), "name");
    print_newline(text->printer);
    print_line(text->printer, STYLE_HEADING, "%s",
               yyjson_arr_size(profiles) > 1 || *first == '-' ? "Requirements" : first);
    Grid grid = {text->printer, "lr"};
    GRID_ROW(&grid, "", unit_heading(text), "Pass", "Fail", "Unknown");
    FOR_EACH (group, text->groups)
        if (is_listed(text, group))
            add_verdicts(text, &grid, group_name(text, *group), *group, JSON_AT(*group, "requirements"));
    JSON_EACH (profile, yyjson_arr_size(profiles) > 1 ? profiles : NULL)
        add_verdicts(text, &grid, arena_printf(text->arena, "all, %s alone", JSON_STRING(profile, "name")),
                     text->whole, profile);
    print_grid(&grid, MARGIN);
    print_rest(text, text->most_rows, text->groups.count - 1, "group");
    print_blockers(text, text->whole, text->most_rows);
    FOR_EACH (group, text->groups)
        if (*group != text->whole && is_listed(text, group))
            print_blockers(text, *group, text->most_rows == SIZE_MAX ? SIZE_MAX : FEW_OF_EACH_GROUP);
}

static void print_make_up(const SurveyText *text, Json *capability)
{
    Paragraph line =
        begin_paragraph(text->printer, 0, STYLE_HEADING, JSON_STRING(capability, "name"), LABEL_WIDTH);
    Names pieces = {0};
    JSON_EACH_KEY (percent, value, JSON_AT(capability, "reach"))
        PUSH(text->arena, pieces,
             arena_printf(text->arena, "%s%% reach %s", percent, value_of(text, capability, value)));
    JsonList values =
        commonest(text->arena, pieces.count ? NULL : JSON_AT(capability, "values"), text->most_rows);
    FOR_EACH (entry, values)
        PUSH(text->arena, pieces,
             arena_printf(text->arena, "%s %s", value_of(text, capability, JSON_AT(*entry, "value")),
                          share_in(text, text->whole, *entry, "count")));
    if (JSON_UINT(capability, "unknown"))
        PUSH(text->arena, pieces,
             arena_printf(text->arena, "unknown %s", share_in(text, text->whole, capability, "unknown")));
    FOR_EACH (piece, pieces)
        add_piece(&line, STYLE_PLAIN, *piece, piece + 1 < pieces.items + pieces.count ? "," : "");
    print_newline(text->printer);
}

// What the population is made of, and then a row for each version and headline, with a column for each group.
static void print_overview(const SurveyText *text)
{
    size_t columns = text->groups.count - 1;
    columns = text->most_rows == SIZE_MAX || columns < FEW_COLUMNS ? columns : FEW_COLUMNS;
    Grid grid = {text->printer, "lr"};
    GRID_ROW(&grid, "", "Have it", "Lack it", "Unknown");
    for (size_t i = 0; i < columns; i++)
        grid_add(&grid, group_name(text, text->groups.items[i]));
    print_newline(text->printer);
    size_t index = 0;
    JSON_EACH (capability, JSON_AT(text->whole, "capabilities")) {
        if (equals(JSON_STRING(capability, "kind"), "value")) {
            print_make_up(text, capability);
        } else {
            GRID_ROW(&grid, JSON_STRING(capability, "name"),
                     share_in(text, text->whole, capability, "supported"),
                     share_in(text, text->whole, capability, "unsupported"),
                     share_in(text, text->whole, capability, "unknown"));
            for (size_t i = 0; i < columns; i++)
                grid_add(&grid, share_in(text, text->groups.items[i],
                                         nth_capability(text->groups.items[i], index), "supported"));
        }
        index++;
    }
    print_newline(text->printer);
    print_grid(&grid, 0);
    print_rest(text, columns, text->groups.count - 1, "group");
}

static void render(Printer *printer, Json *survey, size_t most_rows)
{
    SurveyText text = {printer, printer->arena, survey, .most_rows = most_rows,
                       .byte_members = byte_members(printer->arena)};
    JSON_EACH (group, JSON_AT(survey, "groups"))
        PUSH(text.arena, text.groups, group);
    if (JSON_AT(survey, "total"))
        PUSH(text.arena, text.groups, JSON_AT(survey, "total"));
    text.whole = text.groups.items[text.groups.count - 1];
    Names sentences = counting_sentences(text.arena, survey);
    FOR_EACH (sentence, sentences) {
        Paragraph lines = {printer, .width = OR_ELSE(printer->width, USUAL_WIDTH)};
        add_words(&lines, sentence == sentences.items ? STYLE_PLAIN : STYLE_DIM, *sentence);
        print_newline(printer);
    }
    if (!JSON_UINT(text.whole, "population"))
        return;
    if (yyjson_is_true(JSON_AT(survey, "overview")))
        print_overview(&text);
    else
        for (size_t i = 0; i < yyjson_arr_size(JSON_AT(text.whole, "capabilities")); i++)
            print_capability(&text, i);
    if (yyjson_is_obj(JSON_AT(text.whole, "requirements")))
        print_requirements(&text);
}

void render_survey_summary(Printer *printer, Json *survey)
{
    render(printer, survey, FEW_ROWS);
}

void render_survey_text(Printer *printer, Json *survey)
{
    render(printer, survey, SIZE_MAX);
}
