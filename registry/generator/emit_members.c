// MemberInfo rows. Whatever the walker could not read or fill stops the generator here.
#include <ctype.h>

#include "emit.h"

static _Noreturn void unsupported(const char *owner, const Declaration *member, const char *what)
{
    die(member->node, "%s: cannot handle %s (`%s`)", owner, what, member->code);
}

static const char *number_kind(const char *type_name)
{
    static const Constant KINDS[] = {
        {"VkBool32", "MEMBER_BOOL"},
        {"float", "MEMBER_FLOAT"},
        {"int,int8_t,int16_t,int32_t,int64_t", "MEMBER_SIGNED"},
        {"uint8_t,uint16_t,uint32_t,uint64_t,size_t,VkFlags,VkFlags64", "MEMBER_UNSIGNED"},
    };
    for (size_t i = 0; i < COUNT_OF(KINDS); i++)
        if (xml_list_has(KINDS[i].name, type_name))
            return KINDS[i].value;
    return NULL;
}

static const char *kind_of(const Type *type)
{
    static const char *const BY_CATEGORY[TYPE_IGNORED + 1] = {[TYPE_HANDLE] = "MEMBER_HANDLE",
                                                              [TYPE_ENUM] = "MEMBER_ENUM",
                                                              [TYPE_BITMASK] = "MEMBER_FLAGS",
                                                              [TYPE_STRUCT] = "MEMBER_STRUCT"};
    const char *kind = number_kind(type->entity.name);
    if (!kind && type->category == TYPE_BASE && !strchr(xml_code(type->entity.node), '*'))
        kind = number_kind(xml_child_text(type->entity.node, "type"));
    if (!kind && foreign_stand_in(type))
        kind = "MEMBER_UNSIGNED";
    return kind ? kind : BY_CATEGORY[type->category];
}

void emit_element(FILE *out, const Model *model, const char *owner, const Declaration *element)
{
    const Type *type = model_type(model, element->node, element->type_name);
    const char *name = type->entity.name, *kind = kind_of(type);
    if (!kind)
        unsupported(owner, element, type->category == TYPE_UNION ? "a union" : "this type");
    fprintf(out, "\"%s\", .kind = %s, .size = sizeof(%s)", name, kind, name);
    const Type *enumeration = type->category == TYPE_ENUM ? type : bits_of(model, type);
    if (enumeration)
        fprintf(out, ", .enumeration = ENUM(%s)", enumeration->entity.name);
    if (type->category == TYPE_STRUCT)
        fprintf(out, ", .structure = STRUCT(%s)", name);
}

// Strings, UUIDs and window-system pointers are single values, though C has them as arrays or pointers.
static bool emit_whole_value(FILE *out, const Model *model, const Declaration *member, bool is_output)
{
    const Type *type = model_type(model, member->node, member->type_name);
    bool is_char = equals(member->type_name, "char");
    const char *kind = NULL, *size = "sizeof(void *)";
    if (member->length && (is_char || equals(member->type_name, "uint8_t"))) {
        kind = is_char ? "MEMBER_CHARS" : "MEMBER_BYTES";
        size = member->length;
    } else if (member->pointer_depth && is_char) {
        kind = "MEMBER_STRING";
    } else if (!is_output && type->category == TYPE_FOREIGN && !is_c_type(type) &&
               (member->pointer_depth || equals(foreign_stand_in(type), "void *"))) {
        kind = "MEMBER_HANDLE";
    }
    if (kind)
        fprintf(out, "\"%s\", .kind = %s, .size = %s", member->type_name, kind, size);
    return kind;
}

static const Declaration *count_of(Declarations members, const Declaration *array)
{
    const char *len = xml_attribute(array->node, "len");
    FOR_EACH (member, members)
        if (equals(member->name, len))
            return member;
    // Older registries do not name the count of a fixed array, which stands just before it.
    bool may_be_counted =
        starts_with(array->length, "VK_MAX_") && !xml_list_has("char,uint8_t", array->type_name);
    return may_be_counted && array != members.items && ends_with(array[-1].name, "Count") ? array - 1 : NULL;
}

static bool is_count(Declarations members, const Declaration *candidate)
{
    FOR_EACH (member, members)
        if (count_of(members, member) == candidate)
            return true;
    return false;
}

static void emit_shape(FILE *out, const char *owner, Declarations members, const Declaration *member,
                       bool is_output)
{
    const Declaration *count = count_of(members, member);
    if (!count && xml_attribute(member->node, "len"))
        unsupported(owner, member, "an array whose length is not a member");
    if (!count && member->pointer_depth && is_output)
        unsupported(owner, member, "a pointer without a length");
    if (count && (count->pointer_depth || !equals(count->type_name, "uint32_t")))
        unsupported(owner, count, "a count that is not a uint32_t");
    if (member->length)
        fprintf(out, ", .length = %s", member->length);
    if (member->pointer_depth)
        fputs(", .is_pointer = true", out);
    if (count)
        fprintf(out, ", .counted_by = %td", count - members.items + 1);
    if (is_count(members, member))
        fputs(", .is_count = true", out);
}

static void emit_limit(FILE *out, const char *owner, const Declaration *member)
{
    Names words = split(&memory, xml_attribute(member->node, "limittype"), ",");
    FOR_EACH (word, words) {
        if (!xml_list_has("min,max,pot,mul,bits,bitmask,range,exact,struct,noauto,not", *word))
            unsupported(owner, member, arena_printf(&memory, "the limittype `%s`", *word));
        fputs(word == words.items ? ", .limit = LIMIT_" : " | LIMIT_", out);
        for (const char *letter = *word; *letter; letter++)
            fputc(toupper((unsigned char)*letter), out);
    }
}

static bool is_known_length(const Model *model, const char *length)
{
    FOR_EACH (constant, model->constants)
        if (equals(constant->name, length))
            return true;
    return isdigit((unsigned char)*length);
}

static void check_declarator(const Model *model, const char *owner, const Declaration *member)
{
    if (member->length && !is_known_length(model, member->length))
        unsupported(owner, member, "an array of unknown length");
    if (strchr(member->code, ':'))
        unsupported(owner, member, "a bit field");
    if (strstr(member->code, "]["))
        unsupported(owner, member, "an array of arrays");
    if (member->pointer_depth + (member->length != NULL) > 1)
        unsupported(owner, member, "an array of pointers");
}

size_t emit_members(FILE *out, const Model *model, const char *owner, Declarations members, bool is_output)
{
    while (members.count && is_chain_link(members.items)) {
        members.items++;
        members.count--;
    }
    if (!members.count)
        return 0;
    fprintf(out, "static const MemberInfo %s_members[] = {\n", owner);
    FOR_EACH (member, members) {
        check_declarator(model, owner, member);
        fprintf(out, "    {\"%s\", ", member->name);
        if (!emit_whole_value(out, model, member, is_output)) {
            emit_element(out, model, owner, member);
            emit_shape(out, owner, members, member, is_output);
        }
        emit_limit(out, owner, member);
        fprintf(out, ", .offset = offsetof(%s, %s)},\n", owner, member->name);
    }
    fputs("};\n", out);
    return members.count;
}
