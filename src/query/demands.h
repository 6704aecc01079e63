// Requirements as they are held between loading and checking.
#pragma once

#include "formats/json_file.h"
#include "query/check.h"
#include "query/expression.h"

typedef enum {
    CONDITION_EXTENSION,      // `name`, at the revision `required`
    CONDITION_FIELD,          // `field`, or the member `name` inside it
    CONDITION_FALSE_FEATURE,  // `field` is false or absent
    CONDITION_FORMAT,         // `field` of the format `name`
    CONDITION_QUEUE_FAMILY,   // some family meets `required`
    CONDITION_VIDEO_PROFILE,  // `required` is an entry of `videoProfiles`
    CONDITION_EXPRESSION,     // `expression`
    CONDITION_NOT_UNDERSTOOD, // so never passed; `name` says what is not
} ConditionKind;

typedef struct {
    ConditionKind kind;
    const char *path, *name;
    Json *required;
    Field field, twin;
    Rule rule;
    const Expression *expression;
} Condition;

typedef struct {
    const char *name;
    VECTOR(Condition) conditions;
} Block;

// Any one of these blocks will do.
typedef VECTOR(const Block *) Choice;
typedef VECTOR(Choice) Choices;

// A profile, with all that it inherits.
struct Demands {
    uint32_t api_version; // packed; 0 for any
    Json *api_text;
    Choices required, optional;
};

// A Vulkan Profiles file that is being loaded.
typedef struct {
    Arena *arena;
    FileBytes bytes;
    Json *root;
    Error *error;
} RequirementFile;

// Fails with the file, the line of `place`, which is a key or a string in the file, and the cause.
bool fail_in_file(const RequirementFile *file, const char *place, const char *format, ...) PRINTF_LIKE(3, 4);
// Reads the entry of `capabilities` whose key is `name`.
bool load_block(const RequirementFile *file, const char *name, Json *contents, Block *block);

// Fails if the value under `key` does not have its member's type. If it holds a name that the registry
// lacks, `strange` is set to that. Numbers in quotes become numbers.
bool validate_value(const RequirementFile *file, const char *key, Rule rule, Json *value,
                    const char **strange);
// Reports have no counts, so a required one is understood only beside a list that is at least as long.
bool count_is_implied(const StructInfo *structure, const MemberInfo *count, Json *members);
// Turns "1", as profiles merged from gpuinfo.org's exports have it, and 1.0 into 1.
void tidy_number(Arena *arena, Json *value);
