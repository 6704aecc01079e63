// The registry as the generator understands it. Parsers fill it, `select` marks it, emitters read it.
#pragma once

#include <libxml/hash.h>
#include <stdint.h>

#include "base/strings.h"
#include "xml.h"

// A core version or an extension.
typedef struct {
    const char *name;
    const char *kind; // the name of a SourceKind
    const char *version;
    const char *promoted_to, *platform;
} Source;

// An OR of ANDs of source names.
typedef VECTOR(Names) Alternatives;

typedef struct {
    const char *name;
    Names sources;
} Provider;

// What types, enumerants and commands have in common.
typedef struct Entity {
    const char *name;
    const xmlNode *node;
    const char *alias_of;
    Names aliases; // those that some source requires
    VECTOR(Provider) providers;
} Entity;

typedef struct Type Type;

typedef struct {
    Entity entity;
    Type *owner;
    int64_t value;
    bool is_built_in; // listed in its type, and so provided with it
} Enumerant;

// A struct's member, or a command's parameter or result.
typedef struct {
    const xmlNode *node;
    const char *name, *type_name;
    const char *code;   // the C declaration
    const char *length; // inside the brackets of a fixed array
    int pointer_depth;
    bool is_const;
} Declaration;

typedef VECTOR(Declaration) Declarations;
typedef VECTOR(Type *) Types;

typedef enum {
    TYPE_FOREIGN, // from C or from another library's header
    TYPE_BASE,
    TYPE_HANDLE,
    TYPE_ENUM,
    TYPE_BITMASK,
    TYPE_FUNCTION_POINTER,
    TYPE_STRUCT,
    TYPE_UNION,
    TYPE_IGNORED, // includes and macros
} TypeCategory;

struct Type {
    Entity entity;
    TypeCategory category;
    Declarations members;
    VECTOR(Enumerant *) values;
    bool is_64_bit, holds_bits;
    Types extenders;
    bool is_declared;  // goes in the header
    bool is_described; // goes in the tables
    bool is_output;
};

typedef struct Command {
    Entity entity;
    Declaration result;
    Declarations parameters;
    // The rest is for queries alone.
    Declarations inputs, outputs;
    const Declaration *handle, *count;
    const struct Command *older_form;
    bool has_newer_form;
} Command;

typedef VECTOR(Command *) Commands;

typedef struct {
    const char *name, *value;
} Constant;

typedef struct {
    xmlNode *root;
    const char *version;
    xmlHashTable *types, *enumerants, *commands;
    Types all_types;
    Commands all_commands;
    VECTOR(Constant) constants;
    VECTOR(Source) sources;
    // Chosen by select_output:
    Types declared; // each after those it needs
    Types structs, enums;
    Commands declared_commands, queries;
} Model;

void parse_types(Model *model);
void parse_commands(Model *model);
// Adds the <enums> of vk.xml or of video.xml to the types that vk.xml names.
void parse_enums(Model *model, const xmlNode *root);
// Defines the enumerant that a <require> adds to a type.
void parse_added_enumerant(Model *model, const xmlNode *node, const char *extension_number);
void parse_sources(Model *model);
Alternatives parse_depends(const Model *model, const xmlNode *where, const char *expression);
void select_output(Model *model);

// Look-ups follow aliases, and stop the generator on a name that the registry does not define.
Type *model_type(const Model *model, const xmlNode *where, const char *name);
Enumerant *model_enumerant(const Model *model, const xmlNode *where, const char *name);
Command *model_command(const Model *model, const xmlNode *where, const char *name);
// False if the name is taken.
bool model_define(xmlHashTable *table, Entity *entity);
const Source *model_source(const Model *model, const char *name);
// VK_GRAPHICS_VERSION_1_2 and its like are parts of VK_VERSION_1_2.
const char *public_source_name(const char *name);
bool is_live(const Enumerant *enumerant);
// The C type that stands for a window system's, or NULL where there is none.
const char *foreign_stand_in(const Type *type);
bool is_c_type(const Type *type);
// The enum that names a bitmask's bits, or NULL.
Type *bits_of(const Model *model, const Type *type);
// The value of a struct's sType, or NULL.
const char *structure_type_of(const Type *type);
bool is_chain_link(const Declaration *member);
bool returns_its_answer(const Command *query);
