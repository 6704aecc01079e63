#include "query/search.h"

#include "model/gpus.h"
#include "query/steps.h"

Json *json_truth(bool truth)
{
    static const Json TRUTHS[] = {{YYJSON_TYPE_BOOL | YYJSON_SUBTYPE_FALSE},
                                  {YYJSON_TYPE_BOOL | YYJSON_SUBTYPE_TRUE}};
    return (Json *)&TRUTHS[truth];
}

Presence row_presence(Json *row)
{
    Json *answer = JSON_AT(row, "output");
    if (yyjson_is_null(row) || yyjson_is_null(answer))
        return PRESENCE_UNKNOWN;
    return yyjson_is_arr(answer) && !yyjson_arr_size(answer) ? PRESENCE_UNSUPPORTED : PRESENCE_PRESENT;
}

bool row_concerns_device(Arena *arena, const char *list_key, Json *row, const DeviceView *view)
{
    if (equals(list_key, "pciGpus")) {
        GpuInventory inventory = gpu_inventory(arena, view->report);
        const PlacedDevice *placed = placed_device(&inventory, view->device);
        return placed && placed->card == row;
    }
    Json *index = JSON_AT(view->device, "index");
    Json *several = OR_ELSE(JSON_AT(row, "devices"), JSON_AT(row, "physicalDevices"));
    Json *one = JSON_AT(row, equals(list_key, "devices") ? "index" : "device");
    return several ? list_holds(several, index) : !one || yyjson_equals(one, index);
}

bool is_only_a_gap(const Match *match)
{
    return !match->reading.value && match->row && ends_with(match->path, "]");
}

static void search_below(StepSearch *search, Json *node, const Path *path, size_t step);

static void add_match(StepSearch *search, Json *node, const Path *path)
{
    Reading reading =
        node && !yyjson_is_null(node) ? (Reading){PRESENCE_PRESENT, node} : (Reading){PRESENCE_UNKNOWN};
    PUSH(search->arena, search->matches, (Match){path_text(search->arena, path), reading});
}

static void search_row(StepSearch *search, Json *row, const Path *path, size_t step)
{
    size_t first = search->matches.count, nulls = search->nulls;
    search_below(search, row, path, step);
    if (search->matches.count == first && search->nulls > nulls)
        add_match(search, NULL, path);
    for (; first < search->matches.count; first++) {
        Match *match = &search->matches.items[first];
        match->row = OR_ELSE(match->row, row);
        if (row_presence(row) == PRESENCE_UNKNOWN)
            match->reading = (Reading){PRESENCE_UNKNOWN};
    }
}

static void search_rows(StepSearch *search, Json *list, const Path *path, size_t step)
{
    const PinnedRow *pinned = search->pinned;
    while (pinned && pinned->list != list)
        pinned = pinned->next;
    const char *key = path && path->key ? path->key : "";
    size_t first = search->matches.count, count = 0;
    JSON_EACH (row, list) {
        const Path *place = PATH_ITEM(path, count++);
        bool is_row = (yyjson_is_ctn(row) || yyjson_is_null(row)) && (!pinned || pinned->row == row);
        if (is_row && row_presence(row) != PRESENCE_UNSUPPORTED &&
            (!search->owner || row_concerns_device(search->arena, key, row, search->owner)))
            search_row(search, row, place, step);
    }
    for (; !pinned && first < search->matches.count; first++) {
        search->matches.items[first].list = list;
        search->matches.items[first].list_key = key;
    }
}

static void search_below(StepSearch *search, Json *node, const Path *path, size_t step)
{
    if (step == search->steps.count) {
        add_match(search, node, path);
        return;
    }
    search->nulls += yyjson_is_null(node);
    const char *wanted = search->steps.items[step];
    if (is_index(wanted)) {
        size_t index = strtoul(wanted, NULL, 10);
        Json *item = yyjson_arr_get(node, index);
        search->passed_end |= !item && yyjson_is_arr(node);
        if (item)
            search_below(search, item, PATH_ITEM(path, index), step + 1);
        return;
    }
    JSON_EACH_KEY (key, member, node)
        if (equals_in_any_case(key, wanted)) {
            search_below(search, member, PATH_KEY(path, key), step + 1);
            return;
        }
    JSON_EACH_KEY (key, member, node)
        if (yyjson_is_ctn(member) || yyjson_is_null(member))
            search_below(search, member, PATH_KEY(path, key), step);
    if (yyjson_is_arr(node))
        search_rows(search, node, path, step);
}

void search_steps(StepSearch *search, Json *node, const Path *path)
{
    search_below(search, node, path, 0);
}
