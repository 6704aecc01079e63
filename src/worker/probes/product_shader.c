// The SPIR-V for one cooperative-matrix product. A specialization constant cannot choose a type, and devices
// may list any four of fourteen, so this module is put together at run time. In GLSL it would be:
//
//     coopMatLoad(a, A, 0, K, rows); coopMatLoad(b, B, 0, N, rows); coopMatLoad(c, C, 0, N, rows);
//     coopMatStore(coopMatMulAdd(a, b, c), Result, 0, N, rows);
#include "worker/probes/product.h"

// From SPIR-V's grammar.
enum {
    OP_EXTENSION = 10,
    OP_MEMORY_MODEL = 14,
    OP_ENTRY_POINT = 15,
    OP_EXECUTION_MODE = 16,
    OP_CAPABILITY = 17,
    OP_TYPE_VOID = 19,
    OP_TYPE_INT = 21,
    OP_TYPE_FLOAT = 22,
    OP_TYPE_VECTOR = 23,
    OP_TYPE_RUNTIME_ARRAY = 29,
    OP_TYPE_STRUCT = 30,
    OP_TYPE_POINTER = 32,
    OP_TYPE_FUNCTION = 33,
    OP_CONSTANT = 43,
    OP_SPEC_CONSTANT = 50,
    OP_SPEC_CONSTANT_COMPOSITE = 51,
    OP_FUNCTION = 54,
    OP_FUNCTION_END = 56,
    OP_VARIABLE = 59,
    OP_ACCESS_CHAIN = 65,
    OP_DECORATE = 71,
    OP_MEMBER_DECORATE = 72,
    OP_LABEL = 248,
    OP_RETURN = 253,
    OP_TYPE_MATRIX = 4456,
    OP_MATRIX_LOAD = 4457,
    OP_MATRIX_STORE = 4458,
    OP_MATRIX_MUL_ADD = 4459,
};
enum { CAN_SHADER = 1, CAN_STORE_16 = 4433, CAN_STORE_8 = 4448, CAN_MEMORY_MODEL = 5345, CAN_MATRIX = 6022 };
enum {
    SPEC_ID = 1,
    BLOCK = 2,
    ARRAY_STRIDE = 6,
    BUILT_IN = 11,
    BINDING = 33,
    DESCRIPTOR_SET = 34,
    OFFSET = 35
};
enum { SPIRV_MAGIC = 0x07230203, SPIRV_1_5 = 0x10500, LOGICAL = 0, VULKAN_MODEL = 3, GL_COMPUTE = 5 };
enum {
    LOCAL_SIZE = 17,
    WORKGROUP_SIZE = 25,
    STORAGE_BUFFER = 12,
    SUBGROUP = 3,
    ROW_MAJOR = 0,
    SATURATING = 16
};

static const char ENTRY_POINT[] = "multiply";

typedef VECTOR(uint32_t) SpirvWords;

// The parts of a module, in the order that SPIR-V demands.
typedef enum { CAPABILITIES, EXTENSIONS, MODES, DECORATIONS, DECLARATIONS, CODE, PART_COUNT } ModulePart;

typedef struct {
    Arena *arena;
    SpirvWords parts[PART_COUNT];
    uint32_t next_id;
} SpirvModule;

// An instruction: its opcode, then its operands.
#define WORDS(...) (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)

static void append_words(Arena *arena, SpirvWords *target, const uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        PUSH(arena, *target, words[i]);
}

static void emit(SpirvModule *module, ModulePart part, const uint32_t *words, size_t count)
{
    PUSH(module->arena, module->parts[part], (uint32_t)count << 16 | words[0]);
    append_words(module->arena, &module->parts[part], words + 1, count - 1);
}

static void append_string(Arena *arena, SpirvWords *target, const char *text)
{
    size_t length = strlen(text);
    for (size_t first = 0; first <= length; first += sizeof(uint32_t)) {
        uint32_t word = 0;
        for (size_t i = 0; i < sizeof word && first + i < length; i++)
            word |= (uint32_t)text[first + i] << 8 * i;
        PUSH(arena, *target, word);
    }
}

static void emit_extension(SpirvModule *module, const char *name)
{
    SpirvWords words = {0};
    PUSH(module->arena, words, OP_EXTENSION);
    append_string(module->arena, &words, name);
    emit(module, EXTENSIONS, words.items, words.count);
}

// Gives the id of a type, whose instruction has 0 in that place. SPIR-V forbids declaring one twice.
static uint32_t declare_type(SpirvModule *module, const uint32_t *words, size_t count)
{
    SpirvWords *all = &module->parts[DECLARATIONS];
    for (size_t at = 0; at < all->count; at += all->items[at] >> 16)
        if (all->items[at] == ((uint32_t)count << 16 | words[0]) &&
            memcmp(all->items + at + 2, words + 2, (count - 2) * sizeof *words) == 0)
            return all->items[at + 1];
    emit(module, DECLARATIONS, words, count);
    return all->items[all->count - count + 1] = module->next_id++;
}

static uint32_t declare_uint(SpirvModule *module)
{
    return declare_type(module, WORDS(OP_TYPE_INT, 0, 32, 0));
}

static uint32_t declare_constant(SpirvModule *module, uint32_t value)
{
    uint32_t type = declare_uint(module);
    const SpirvWords *all = &module->parts[DECLARATIONS];
    for (size_t at = 0; at < all->count; at += all->items[at] >> 16)
        if ((all->items[at] & 0xFFFF) == OP_CONSTANT && all->items[at + 3] == value)
            return all->items[at + 2];
    emit(module, DECLARATIONS, WORDS(OP_CONSTANT, type, module->next_id, value));
    return module->next_id++;
}

static uint32_t declare_element(SpirvModule *module, const ElementType *type)
{
    for (size_t i = 0; i < COUNT_OF(type->spirv_capabilities) && type->spirv_capabilities[i]; i++)
        emit(module, CAPABILITIES, WORDS(OP_CAPABILITY, type->spirv_capabilities[i]));
    if (type->bits < 32)
        emit(module, CAPABILITIES, WORDS(OP_CAPABILITY, type->bits == 8 ? CAN_STORE_8 : CAN_STORE_16));
    if (type->kind != ELEMENT_FLOAT)
        return declare_type(module, WORDS(OP_TYPE_INT, 0, type->bits, type->kind == ELEMENT_SIGNED));
    if (!type->spirv_extension)
        return declare_type(module, WORDS(OP_TYPE_FLOAT, 0, type->bits));
    emit_extension(module, type->spirv_extension);
    return declare_type(module, WORDS(OP_TYPE_FLOAT, 0, type->bits, type->spirv_encoding));
}

typedef struct {
    uint32_t matrix_type, variable, first_element, stride;
} OperandIds;

static OperandIds declare_operand(SpirvModule *module, const MatrixProduct *product, ProductOperand operand)
{
    uint32_t element = declare_element(module, product->types[operand]);
    uint32_t array = module->next_id++, block = module->next_id++;
    emit(module, DECLARATIONS, WORDS(OP_TYPE_RUNTIME_ARRAY, array, element));
    emit(module, DECLARATIONS, WORDS(OP_TYPE_STRUCT, block, array));
    emit(module, DECORATIONS, WORDS(OP_DECORATE, array, ARRAY_STRIDE, product->types[operand]->bits / 8));
    emit(module, DECORATIONS, WORDS(OP_DECORATE, block, BLOCK));
    emit(module, DECORATIONS, WORDS(OP_MEMBER_DECORATE, block, 0, OFFSET, 0));

    OperandIds ids = {.stride = declare_constant(module, product_columns(product, operand))};
    uint32_t to_block = declare_type(module, WORDS(OP_TYPE_POINTER, 0, STORAGE_BUFFER, block));
    ids.variable = module->next_id++;
    emit(module, DECLARATIONS, WORDS(OP_VARIABLE, to_block, ids.variable, STORAGE_BUFFER));
    emit(module, DECORATIONS, WORDS(OP_DECORATE, ids.variable, DESCRIPTOR_SET, 0));
    emit(module, DECORATIONS, WORDS(OP_DECORATE, ids.variable, BINDING, operand));

    uint32_t scope = declare_constant(module, SUBGROUP), zero = declare_constant(module, 0);
    uint32_t rows = declare_constant(module, product_rows(product, operand));
    uint32_t use = declare_constant(module, operand < OPERAND_C ? operand : OPERAND_C);
    ids.matrix_type = declare_type(module, WORDS(OP_TYPE_MATRIX, 0, element, scope, rows, ids.stride, use));
    uint32_t to_element = declare_type(module, WORDS(OP_TYPE_POINTER, 0, STORAGE_BUFFER, element));
    ids.first_element = module->next_id++;
    emit(module, CODE, WORDS(OP_ACCESS_CHAIN, to_element, ids.first_element, ids.variable, zero, zero));
    return ids;
}

// Its width is the first specialization constant.
static void declare_workgroup(SpirvModule *module)
{
    uint32_t number = declare_uint(module), one = declare_constant(module, 1);
    uint32_t vector = declare_type(module, WORDS(OP_TYPE_VECTOR, 0, number, 3));
    uint32_t width = module->next_id++, size = module->next_id++;
    emit(module, DECLARATIONS, WORDS(OP_SPEC_CONSTANT, number, width, 1));
    emit(module, DECLARATIONS, WORDS(OP_SPEC_CONSTANT_COMPOSITE, vector, size, width, one, one));
    emit(module, DECORATIONS, WORDS(OP_DECORATE, width, SPEC_ID, 0));
    emit(module, DECORATIONS, WORDS(OP_DECORATE, size, BUILT_IN, WORKGROUP_SIZE));
}

static void emit_product(SpirvModule *module, const MatrixProduct *product, const OperandIds ids[])
{
    uint32_t layout = declare_constant(module, ROW_MAJOR), flags = product->saturates ? SATURATING : 0;
    uint32_t values[OPERAND_COUNT];
    for (size_t i = 0; i < OPERAND_COUNT; i++) {
        values[i] = module->next_id++;
        flags |= (uint32_t)(product->types[i]->kind == ELEMENT_SIGNED) << i;
        if (i != OPERAND_RESULT)
            emit(module, CODE,
                 WORDS(OP_MATRIX_LOAD, ids[i].matrix_type, values[i], ids[i].first_element, layout,
                       ids[i].stride));
    }
    OperandIds result = ids[OPERAND_RESULT];
    emit(module, CODE,
         WORDS(OP_MATRIX_MUL_ADD, result.matrix_type, values[OPERAND_RESULT], values[OPERAND_A],
               values[OPERAND_B], values[OPERAND_C], flags));
    emit(module, CODE,
         WORDS(OP_MATRIX_STORE, result.first_element, values[OPERAND_RESULT], layout, result.stride));
}

static void emit_function(SpirvModule *module, const MatrixProduct *product)
{
    uint32_t nothing = declare_type(module, WORDS(OP_TYPE_VOID, 0));
    uint32_t signature = declare_type(module, WORDS(OP_TYPE_FUNCTION, 0, nothing));
    uint32_t function = module->next_id++, label = module->next_id++;
    SpirvWords entry = {0};
    append_words(module->arena, &entry, WORDS(OP_ENTRY_POINT, GL_COMPUTE, function));
    append_string(module->arena, &entry, ENTRY_POINT);
    emit(module, CODE, WORDS(OP_FUNCTION, nothing, function, 0, signature));
    emit(module, CODE, WORDS(OP_LABEL, label));
    OperandIds ids[OPERAND_COUNT];
    for (ProductOperand operand = 0; operand < OPERAND_COUNT; operand++) {
        ids[operand] = declare_operand(module, product, operand);
        PUSH(module->arena, entry, ids[operand].variable);
    }
    emit_product(module, product, ids);
    emit(module, CODE, WORDS(OP_RETURN));
    emit(module, CODE, WORDS(OP_FUNCTION_END));
    emit(module, MODES, entry.items, entry.count);
    emit(module, MODES, WORDS(OP_EXECUTION_MODE, function, LOCAL_SIZE, 1, 1, 1));
}

Spirv product_shader(Arena *arena, const MatrixProduct *product)
{
    SpirvModule module = {arena, .next_id = 1};
    emit(&module, CAPABILITIES, WORDS(OP_CAPABILITY, CAN_SHADER));
    emit(&module, CAPABILITIES, WORDS(OP_CAPABILITY, CAN_MEMORY_MODEL));
    emit(&module, CAPABILITIES, WORDS(OP_CAPABILITY, CAN_MATRIX));
    emit_extension(&module, "SPV_KHR_cooperative_matrix");
    emit(&module, MODES, WORDS(OP_MEMORY_MODEL, LOGICAL, VULKAN_MODEL));
    declare_workgroup(&module);
    emit_function(&module, product);

    SpirvWords whole = {0};
    append_words(arena, &whole, WORDS(SPIRV_MAGIC, SPIRV_1_5, 0, module.next_id, 0));
    for (size_t i = 0; i < PART_COUNT; i++)
        append_words(arena, &whole, module.parts[i].items, module.parts[i].count);
    return (Spirv){ENTRY_POINT, whole.items, whole.count * sizeof *whole.items};
}
