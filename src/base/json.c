#include "base/json.h"

#include <float.h>
#include <math.h>

// Together these make yyjson write U+FFFD for bytes that are not UTF-8.
#define ASCII_ONLY (YYJSON_WRITE_ESCAPE_UNICODE | YYJSON_WRITE_ALLOW_INVALID_UNICODE)

static void *allocate(void *arena, size_t size)
{
    return arena_uninitialised(arena, size);
}

static void *reallocate(void *arena, void *memory, size_t old_size, size_t size)
{
    return arena_grow(arena, memory, old_size, size);
}

static void leave_to_arena(void *arena, void *memory)
{
    (void)arena;
    (void)memory;
}

yyjson_alc json_allocator(Arena *arena)
{
    return (yyjson_alc){allocate, reallocate, leave_to_arena, arena};
}

DraftStore *draft_store_new(Arena *arena)
{
    yyjson_alc allocator = json_allocator(arena);
    return yyjson_mut_doc_new(&allocator);
}

Json *json_from_draft(Arena *arena, Draft *draft)
{
    yyjson_alc allocator = json_allocator(arena);
    return yyjson_doc_get_root(yyjson_mut_val_imut_copy(draft, &allocator));
}

typedef VECTOR(Json) FlatValues;

// Its items, or its keys and values.
static size_t part_count(Draft *value)
{
    return unsafe_yyjson_is_ctn(value) ? unsafe_yyjson_get_len(value) * (unsafe_yyjson_is_obj(value) ? 2 : 1)
                                       : 0;
}

// In a finished document a container is followed by its contents, and its `ofs` is the size of all that.
// A draft holds its contents as a ring, by the last item or the last key.
static void lay_out(Arena *arena, FlatValues *values, Draft *draft)
{
    Json *frozen = is_frozen(draft) ? frozen_part(draft).value : NULL;
    size_t first = values->count, size = frozen ? json_span(frozen) : 1;
    if (first + size > values->capacity) {
        size_t capacity = 2 * first + size + 64;
        values->items =
            arena_grow(arena, values->items, values->capacity * sizeof(Json), capacity * sizeof(Json));
        values->capacity = capacity;
    }
    values->count += size;
    if (frozen) {
        memcpy(values->items + first, frozen, size * sizeof *frozen);
        return;
    }
    values->items[first] = (Json){draft->tag, draft->uni};
    if (!unsafe_yyjson_is_ctn(draft))
        return;
    size_t count = part_count(draft);
    Draft *part = count && unsafe_yyjson_is_obj(draft) ? ((Draft *)draft->uni.ptr)->next : draft->uni.ptr;
    while (count--)
        lay_out(arena, values, part = part->next);
    values->items[first].uni.ofs = (values->count - first) * sizeof(Json);
}

Json *json_view_of_draft(Arena *arena, Draft *draft)
{
    FlatValues values = {0};
    if (!draft)
        return NULL;
    lay_out(arena, &values, draft);
    return arena_grow(arena, values.items, values.capacity * sizeof(Json), values.count * sizeof(Json));
}

Draft *draft_frozen(DraftStore *drafts, FrozenPart part)
{
    Draft *draft = yyjson_mut_null(drafts);
    draft->tag = YYJSON_TYPE_NONE;
    draft->uni.ptr = arena_copy(drafts->alc.ctx, &part, sizeof part);
    return draft;
}

Json *json_parse_compactly(Arena *arena, Arena *scratch, const char *text, size_t size)
{
    char *strings = memcpy(arena_uninitialised(arena, size + YYJSON_PADDING_SIZE), text, size);
    memset(strings + size, 0, YYJSON_PADDING_SIZE);
    yyjson_alc allocator = json_allocator(scratch);
    Json *root = yyjson_doc_get_root(yyjson_read_opts(strings, size, YYJSON_READ_INSITU, &allocator, NULL));
    return root ? arena_copy(arena, root, json_span(root) * sizeof *root) : NULL;
}

Json *json_parse(Arena *arena, const char *text, size_t size)
{
    yyjson_alc allocator = json_allocator(arena);
    return yyjson_doc_get_root(yyjson_read_opts((char *)text, size, 0, &allocator, NULL));
}

void json_write(Sink *out, Json *value)
{
    Arena scratch = {0};
    yyjson_alc allocator = json_allocator(&scratch);
    size_t size = 0;
    const char *text = yyjson_val_write_opts(
        value, ASCII_ONLY | YYJSON_WRITE_PRETTY_TWO_SPACES | YYJSON_WRITE_NEWLINE_AT_END, &allocator, &size,
        NULL);
    if (text)
        sink_bytes(out, text, size);
    arena_release(&scratch);
}

const char *json_compact(Arena *arena, Json *value)
{
    yyjson_alc allocator = json_allocator(arena);
    return value ? yyjson_val_write_opts(value, ASCII_ONLY, &allocator, NULL, NULL) : "null";
}

const char *draft_compact(Arena *arena, Draft *value)
{
    yyjson_alc allocator = json_allocator(arena);
    return value ? yyjson_mut_val_write_opts(value, ASCII_ONLY, &allocator, NULL, NULL) : "null";
}

static bool is_ascii(const char *bytes, size_t size)
{
    uint64_t bits = 0, word;
    for (; size >= sizeof word; bytes += sizeof word, size -= sizeof word) {
        memcpy(&word, bytes, sizeof word);
        bits |= word;
    }
    while (size--)
        bits |= (unsigned char)*bytes++;
    return !(bits & UINT64_C(0x8080808080808080));
}

Draft *draft_text(DraftStore *drafts, const char *bytes)
{
    size_t size = bytes ? strlen(bytes) : 0;
    if (bytes && is_ascii(bytes, size))
        return yyjson_mut_strncpy(drafts, bytes, size);
    Arena *arena = drafts->alc.ctx;
    const char *escaped = draft_compact(arena, yyjson_mut_str(drafts, bytes));
    return yyjson_val_mut_copy(drafts, json_parse(arena, escaped, strlen(escaped)));
}

void draft_settle(DraftStore *drafts, Draft *value)
{
    if (yyjson_mut_is_str(value)) {
        size_t size = yyjson_mut_get_len(value);
        const char *own = arena_strndup(drafts->alc.ctx, yyjson_mut_get_str(value), size);
        yyjson_mut_set_str(value,
                           is_ascii(own, strlen(own)) ? own : yyjson_mut_get_str(draft_text(drafts, own)));
    } else if (yyjson_mut_is_sint(value) && yyjson_mut_get_sint(value) >= 0) {
        yyjson_mut_set_uint(value, yyjson_mut_get_uint(value));
    }
    size_t count = part_count(value);
    for (Draft *part = value->uni.ptr; count--; part = part->next)
        draft_settle(drafts, part);
}

Draft *draft_float(DraftStore *drafts, float value)
{
    if (!isfinite(value))
        return yyjson_mut_str(drafts, isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity");
    // Most are whole numbers or sixteenths, which need no search for their digits.
    if (value > -1e5F && value < 1e5F && value * 16 == (float)(int32_t)(value * 16))
        return yyjson_mut_real(drafts, value);
    // A float of few digits, such as 2047.9375, is kept exact.
    char text[32];
    snprintf(text, sizeof text, "%.*g", FLT_DECIMAL_DIG, value);
    bool is_exact = strtod(text, NULL) == value;
    for (int digits = FLT_DIG; !is_exact && digits <= FLT_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        is_exact = strtof(text, NULL) == value;
    }
    return yyjson_mut_real(drafts, strtod(text, NULL));
}

Draft *draft_set(DraftStore *drafts, Draft *object, const char *key, Draft *value)
{
    yyjson_mut_obj_put(object, yyjson_mut_str(drafts, key), value);
    return value;
}

Draft *draft_append(Draft *array, Draft *value)
{
    yyjson_mut_arr_append(array, value);
    return value;
}

DraftList draft_take_items(Arena *arena, Draft *array)
{
    DraftList items = {0};
    DRAFT_EACH (item, array)
        PUSH(arena, items, item);
    yyjson_mut_arr_clear(array);
    return items;
}

Json *json_follow(Json *value, const char *const *keys)
{
    return *keys ? json_follow(yyjson_obj_get(value, *keys), keys + 1) : value;
}

Draft *draft_follow(Draft *value, const char *const *keys)
{
    return *keys ? draft_follow(yyjson_mut_obj_get(value, *keys), keys + 1) : value;
}

bool json_has_string(Json *array, const char *text)
{
    JSON_EACH (item, array)
        if (yyjson_equals_str(item, text))
            return true;
    return false;
}

bool draft_has_string(Draft *array, const char *text)
{
    DRAFT_EACH (item, array)
        if (yyjson_mut_equals_str(item, text))
            return true;
    return false;
}

bool list_holds(Json *list, Json *item)
{
    JSON_EACH (candidate, list)
        if (yyjson_equals(candidate, item))
            return true;
    return false;
}

void draft_append_once(Draft *list, Draft *item)
{
    DRAFT_EACH (other, list)
        if (yyjson_mut_equals(other, item))
            return;
    draft_append(list, item);
}

Draft *draft_copy(DraftStore *drafts, Json *value)
{
    return value ? yyjson_val_mut_copy(drafts, value) : yyjson_mut_null(drafts);
}
