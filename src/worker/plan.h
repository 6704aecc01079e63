// What vk.xml cannot say: which inputs a query ranges over, and when a struct may be chained.
#pragma once

#include "worker/ask.h"

// One input to vary. `values` has names with spaces between, or * for every value of the member's
// type; either way only those that the device has. `member` is `Struct.member` for a chained struct.
typedef struct {
    const char *member, *values;
} Axis;

enum { MOST_AXES = 5 };

// Appends inputs to an array, mostly from answers that the device has already given.
typedef void InputSource(Session *session, Draft *inputs);

typedef struct {
    const char *query;
    Depth depth;
    InputSource *source; // each of its inputs is crossed with the axes
    Axis axes[MOST_AXES];
    Names (*chain)(Session *session, Draft *input); // where the input decides what to chain
    bool groups_formats;
    const char *needs; // an earlier query, without whose answer this one's is unknown
} PlanRow;

// In the order of asking, since later rows use earlier answers. Ends with a NULL query.
// A query without inputs needs no row, unless it is to wait for --full.
extern const PlanRow PLAN[];

// Queries that stand elsewhere in the report, or that are never asked.
bool is_outside_plan(const QueryInfo *query);
bool chain_rules_allow(const Session *session, const StructInfo *base, const StructInfo *extender,
                       Draft *input);
// The struct that describes a data-graph operation, or NULL.
const StructInfo *operation_struct(const char *operation_name);
// Whether the members of an answer say that this struct, chained to it, was left alone and means nothing.
bool is_ignored_in(Draft *answer, const char *structure);
bool may_write_nothing(const QueryInfo *query);
ProblemKind kind_of_failure(const QueryInfo *query, VkResult result);
// All that may be chained to a struct that is itself a member of another.
extern const Names EMBEDDED_CHAIN;
