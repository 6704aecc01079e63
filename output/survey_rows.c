// A survey as one table: a row for each group and capability, and for each group and requirement.
#include "base/strings.h"
#include "query/table.h"
#include "query_renderers.h"
#include "rows.h"
#include "survey_renderers.h"

static const char *const COLUMNS[] = {"group",     "population",  "kind",    "name",    "path",
                                      "supported", "unsupported", "unknown", "reach50", "reach90",
                                      "reach95",   "reach99",     "alone"};

// Under the columns' names. What it lacks stays empty.
static void add_row(DraftStore *drafts, Draft *rows, Json *group, Draft *cells)
{
    draft_set(drafts, cells, "group", draft_copy(drafts, JSON_AT(group, "key")));
    draft_set(drafts, cells, "population", draft_copy(drafts, JSON_AT(group, "population")));
    Draft *row = yyjson_mut_arr_add_arr(drafts, rows);
    for (size_t i = 0; i < COUNT_OF(COLUMNS); i++) {
        Draft *cell = DRAFT_AT(cells, COLUMNS[i]);
        draft_append(row, cell ? yyjson_mut_val_mut_copy(drafts, cell) : yyjson_mut_null(drafts));
    }
}

static Draft *capability_cells(DraftStore *drafts, Json *capability)
{
    Draft *cells = yyjson_mut_obj(drafts);
    JSON_EACH_KEY (key, value, capability)
        if (!yyjson_is_ctn(value))
            draft_set(drafts, cells, key, draft_copy(drafts, value));
    JSON_EACH_KEY (percent, value, JSON_AT(capability, "reach"))
        draft_set(drafts, cells, arena_printf(drafts->alc.ctx, "reach%s", percent),
                  draft_copy(drafts, value));
    return cells;
}

static Draft *verdict_cells(DraftStore *drafts, const char *kind, const char *name, Json *verdicts)
{
    Draft *cells = yyjson_mut_obj(drafts);
    yyjson_mut_obj_add_str(drafts, cells, "kind", kind);
    draft_set(drafts, cells, "name", draft_text(drafts, name));
    draft_set(drafts, cells, "supported", draft_copy(drafts, JSON_AT(verdicts, "pass")));
    draft_set(drafts, cells, "unsupported",
              draft_copy(drafts, OR_ELSE(JSON_AT(verdicts, "fail"), JSON_AT(verdicts, "blocks"))));
    static const char *const SAME[] = {"path", "unknown", "alone"};
    for (size_t i = 0; i < COUNT_OF(SAME); i++)
        draft_set(drafts, cells, SAME[i], draft_copy(drafts, JSON_AT(verdicts, SAME[i])));
    return cells;
}

static Json *survey_table(Arena *arena, Json *survey)
{
    DraftStore *drafts = draft_store_new(arena);
    Draft *rows = yyjson_mut_arr(drafts);
    JSON_EACH (group, JSON_AT(survey, "groups")) {
        JSON_EACH (capability, JSON_AT(group, "capabilities"))
            add_row(drafts, rows, group, capability_cells(drafts, capability));
        Json *requirements = JSON_AT(group, "requirements");
        if (yyjson_is_obj(requirements))
            add_row(drafts, rows, group, verdict_cells(drafts, "requirements", NULL, requirements));
        JSON_EACH (profile, yyjson_arr_size(JSON_AT(requirements, "profiles")) > 1
                                ? JSON_AT(requirements, "profiles")
                                : NULL)
            add_row(drafts, rows, group,
                    verdict_cells(drafts, "profile", JSON_STRING(profile, "name"), profile));
        JSON_EACH (blocker, JSON_AT(requirements, "blockers"))
            add_row(drafts, rows, group,
                    verdict_cells(drafts, "blocker", requirement_text(arena, blocker), blocker));
    }
    return table_of_rows(arena, drafts, NAMES_OF(COLUMNS), rows);
}

void render_survey_csv(Printer *printer, Json *survey)
{
    render_csv(printer, survey_table(printer->arena, survey));
}

void render_survey_ndjson(Printer *printer, Json *survey)
{
    render_ndjson(printer, survey_table(printer->arena, survey));
}
