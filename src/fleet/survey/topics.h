// A topic is one thing that a survey asks of every device. The answer is a node: its value, or true where
// there is only a yes; false if the device lacks it; null if the report does not say.
#pragma once

#include "base/error.h"
#include "fleet/reading/reports.h"
#include "query/expression.h"
#include "query/lookup.h"

typedef enum {
    TOPIC_CONDITION, // an expression, such as apiVersion>=1.3
    TOPIC_EXTENSION,
    TOPIC_FEATURE,
    TOPIC_FORMAT, // its value is its flags, for each tiling and for buffers
    TOPIC_LIMIT,  // any property
    TOPIC_VALUE,  // anything else that has a name, such as the vendor
} TopicKind;

typedef struct {
    const char *name; // as it was asked for
    const char *path; // where it stands in a report
    TopicKind kind;
    Rule rule; // which way its values are better
    // One of these four says how to read it.
    const char *key; // an extension's or a format's own name
    const Expression *expression;
    const Lookup *lookup;
    MemberPath member;
    bool is_unregistered;    // an extension that was found in the reports, and has no place among the answers
    const char *doubt;       // for an extension that was asked for, and that the registry lacks
    bool is_likely_mistyped; // then the doubt is an error, unless some device has it
} Topic;

typedef VECTOR(Topic) Topics;

// For a name as `get` takes it, or else an expression.
bool add_named_topic(Arena *arena, Topics *topics, const char *name, Error *error);
// The same, but a name such as VK_KHX_multiview, which is near a known one, is left for the reports to
// settle.
bool add_shown_topic(Arena *arena, Topics *topics, const char *name, Error *error);
// apiVersion>=1.1 and so on.
void add_version_topics(Arena *arena, Topics *topics);
void add_headline_topics(Arena *arena, Topics *topics);
Topic extension_topic(Arena *arena, const char *name);
// Every extension, feature, property and format of the registry, but those that are no capability.
void add_registry_topics(Arena *arena, Topics *topics);

// Adds what has to be read of a report to answer it.
void request_topic(Arena *arena, const Topic *topic, ReportRequest *request);
const char *topic_kind_name(TopicKind kind);

const Node *answer_of_presence(Presence presence);
const Node *answer_topic(Pool *pool, const Topic *topic, const DeviceView *view);
// The answers to all the topics. Devices that agree in many share the memory for those.
const Node *answer_topics(Pool *pool, Topics topics, const DeviceView *view);
const Node *answer_at(const Node *answers, size_t topic);

static inline Presence answer_presence(const Node *answer)
{
    return yyjson_is_null(node_head(answer))    ? PRESENCE_UNKNOWN
           : yyjson_is_false(node_head(answer)) ? PRESENCE_UNSUPPORTED
                                                : PRESENCE_PRESENT;
}
