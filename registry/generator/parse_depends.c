// `depends` expressions: + is AND and a comma is OR, of equal precedence, from left to right.
#include "model.h"

typedef struct {
    const Model *model;
    const xmlNode *where;
    const char *whole, *rest;
} Reader;

static _Noreturn void reject(const Reader *reader, const char *reason)
{
    const char *owner = xml_attribute(reader->where->parent, "name");
    die(reader->where, "%s: %s in the condition `%s`", owner, reason, reader->whole);
}

static Alternatives both(Alternatives left, Alternatives right)
{
    Alternatives product = {0};
    FOR_EACH (first, left)
        FOR_EACH (second, right) {
            Names *all = PUSH(&memory, product, {0});
            FOR_EACH (name, *first)
                PUSH(&memory, *all, *name);
            FOR_EACH (name, *second)
                if (!names_contain(*all, *name))
                    PUSH(&memory, *all, *name);
        }
    return product;
}

static Alternatives either(Alternatives left, Alternatives right)
{
    FOR_EACH (alternative, right)
        PUSH(&memory, left, *alternative);
    return left;
}

static Alternatives read_expression(Reader *reader);

static Alternatives read_term(Reader *reader)
{
    if (*reader->rest == '(') {
        reader->rest++;
        Alternatives inner = read_expression(reader);
        if (*reader->rest++ != ')')
            reject(reader, "an unclosed parenthesis");
        return inner;
    }
    size_t length = strcspn(reader->rest, "+,()");
    const char *name = public_source_name(arena_strndup(&memory, reader->rest, length));
    reader->rest += length;
    if (!starts_with(name, "VK"))
        reject(reader, "a term that is neither a version nor an extension");
    // A disabled or Vulkan SC source is never present: it leaves no alternative.
    Alternatives term = {0};
    if (model_source(reader->model, name)) {
        Names *only = PUSH(&memory, term, {0});
        PUSH(&memory, *only, name);
    }
    return term;
}

static Alternatives read_expression(Reader *reader)
{
    Alternatives result = read_term(reader);
    while (*reader->rest == '+' || *reader->rest == ',') {
        bool is_and = *reader->rest++ == '+';
        result = (is_and ? both : either)(result, read_term(reader));
    }
    return result;
}

Alternatives parse_depends(const Model *model, const xmlNode *where, const char *expression)
{
    Reader reader = {model, where, expression, expression};
    Alternatives result = read_expression(&reader);
    if (*reader.rest)
        reject(&reader, "a stray parenthesis");
    return result;
}
