// The options of all commands, as the host has set them.
#pragma once

#include <stdatomic.h>

#include "base/progress.h"
#include "base/vector.h"
#include "capsdump.h"

typedef enum {
    FORMAT_SUMMARY, // when none is named
    FORMAT_TEXT,
    FORMAT_JSON,
    FORMAT_HTML,
    FORMAT_PROFILE,
    FORMAT_CSV,
    FORMAT_NDJSON,
    FORMAT_PROMETHEUS,
    FORMAT_LABELS,
    FORMAT_ENV,
    FORMAT_POLICY,
    FORMAT_JUNIT,
    FORMAT_HOSTS,
    FORMAT_COUNT,
} Format;

const char *format_name(Format format);

// Text that was not given is NULL.
typedef struct capsdump_options {
    Arena arena;
    atomic_size_t holders; // the host, and each result, whose document may point at the text here
    const char *format_name;
    Format format; // FORMAT_COUNT if there is none of that name
    const char *device, *from, *policy, *fail_on, *by, *count, *share;
    double timeout_seconds;
    Names probes, profiles, requirements, against, baselines, columns, shown, where;
    bool full, anonymous, all, every_device, colour;
    unsigned width; // of the terminal, or 0
    Progress progress;
    void (*on_message)(void *context, const char *message);
    void *message_context;
} Options;

const Options *options_or_defaults(const Options *options);
// One more holder, who calls capsdump_options_free. Accepts NULL.
Options *hold_options(const Options *options);

static inline bool wants_rows(const Options *options)
{
    return options->format == FORMAT_CSV || options->format == FORMAT_NDJSON;
}

// A remark beside the result, which the command line puts on standard error.
void tell_user(Arena *arena, const Options *options, const char *message);
