/* capsdump: what a machine's GPUs can do in Vulkan, asked so that no driver can harm the caller.
 *
 * Drivers run in worker processes. The library prints nothing, installs no signal handler, and changes
 * neither the environment nor the locale. Any thread may call it. Threads may share a report, and options
 * that none of them still changes. All text is UTF-8. Each handle is the caller's to free, in any order, and
 * freeing NULL does nothing. docs/library.md has examples.
 */
#ifndef CAPSDUMP_H
#define CAPSDUMP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define CAPSDUMP_API __attribute__((visibility("default")))
#else
#define CAPSDUMP_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The command's exit statuses. A call gives its report or result with any status but CAPSDUMP_ERROR. */
typedef enum capsdump_status {
    CAPSDUMP_OK = 0,
    CAPSDUMP_NO = 1,         /* unsupported, unmet or different; a probe failed; a fleet has findings */
    CAPSDUMP_ERROR = 2,      /* nothing was done, and capsdump_error says why */
    CAPSDUMP_INCOMPLETE = 3, /* the answer is unknown, or a driver failed */
    CAPSDUMP_NO_DEVICE = 4
} capsdump_status;

typedef struct capsdump_options capsdump_options;
typedef struct capsdump_report capsdump_report;
typedef struct capsdump_result capsdump_result;

CAPSDUMP_API const char *capsdump_version(void);
CAPSDUMP_API const char *capsdump_registry_version(void);

/* Why this thread's last call gave CAPSDUMP_ERROR, fit to print. It holds until the thread's next call. */
CAPSDUMP_API const char *capsdump_error(void);

/* A worker is the `capsdump` program that was installed with the library. A program that calls this first in
 * main() is its own worker instead, and needs no other file. In a worker the call does not return. */
CAPSDUMP_API void capsdump_serve_as_worker(int argc, char **argv);

/* Options. Wherever a call takes them, NULL gives the defaults. */

/* NULL if memory has run out. */
CAPSDUMP_API capsdump_options *capsdump_options_new(void);
/* `name` is a long option of the command line without its dashes, and `value` is copied, or NULL for an
 * option that takes none. As there, some can be given again: ("require", "fp16"), ("require",
 * "vramBytes>=8GiB"). Two more shape text: ("colour", NULL) and ("width", "80"). */
CAPSDUMP_API capsdump_status capsdump_options_set(capsdump_options *options, const char *name,
                                                  const char *value);
/* For what the command would put on standard error, such as a driver's own output. Each message is one line,
 * fit to print, and comes on the calling thread. */
CAPSDUMP_API void capsdump_options_on_message(capsdump_options *options,
                                              void (*listener)(void *context, const char *message),
                                              void *context);
/* Called during long work, from one thread at a time, and last with `done` equal to `total`. */
CAPSDUMP_API void capsdump_options_on_progress(capsdump_options *options,
                                               void (*listener)(void *context, const char *activity,
                                                                size_t done, size_t total),
                                               void *context);
CAPSDUMP_API void capsdump_options_free(capsdump_options *options);

/* Reports */

CAPSDUMP_API capsdump_status capsdump_capture(const capsdump_options *options, capsdump_report **report);
/* Any file that the command reads; "-" is standard input. */
CAPSDUMP_API capsdump_status capsdump_load(const char *path, const capsdump_options *options,
                                           capsdump_report **report);
CAPSDUMP_API capsdump_status capsdump_parse(const void *bytes, size_t size, const capsdump_options *options,
                                            capsdump_report **report);
CAPSDUMP_API size_t capsdump_device_count(const capsdump_report *report);
CAPSDUMP_API void capsdump_report_free(capsdump_report *report);

/* One value of the report's `device`th device, by any name that `capsdump get` takes. CAPSDUMP_NO means that
 * the device lacks it, and CAPSDUMP_INCOMPLETE that the report does not say; the value is then false, 0 or
 * NULL. A name that is misspelt or ambiguous, or a value of another type, is an error.
 * The place for the value must not be NULL. */

/* An extension is true. */
CAPSDUMP_API capsdump_status capsdump_read_bool(const capsdump_report *report, size_t device,
                                                const char *name, bool *value);
CAPSDUMP_API capsdump_status capsdump_read_uint(const capsdump_report *report, size_t device,
                                                const char *name, uint64_t *value);
CAPSDUMP_API capsdump_status capsdump_read_double(const capsdump_report *report, size_t device,
                                                  const char *name, double *value);
/* Any value, on one line for people or as JSON. Give the text to capsdump_free. */
CAPSDUMP_API capsdump_status capsdump_read_text(const capsdump_report *report, size_t device,
                                                const char *name, char **text);
CAPSDUMP_API capsdump_status capsdump_read_json(const capsdump_report *report, size_t device,
                                                const char *name, char **text);

/* The commands. Each gives its status, and a result in the format that the option "format" names; `result`
 * may be NULL if the status is enough. A NULL `report` is the file of the option "from", or else this
 * machine, whose drivers are then asked only what the answer needs. */

CAPSDUMP_API capsdump_status capsdump_show(const capsdump_report *report, const capsdump_options *options,
                                           capsdump_result **result);
/* An ambiguous name is an error, but gives a result too, which lists the paths that it could mean. */
CAPSDUMP_API capsdump_status capsdump_get(const capsdump_report *report, const char *const *names,
                                          size_t name_count, const capsdump_options *options,
                                          capsdump_result **result);
/* Against Vulkan Profiles files, and each option "require". */
CAPSDUMP_API capsdump_status capsdump_check(const capsdump_report *report, const char *const *files,
                                            size_t file_count, const capsdump_options *options,
                                            capsdump_result **result);
/* Sets `device`, which may be NULL, to the best GPU's place in the report, or to SIZE_MAX if none will do. */
CAPSDUMP_API capsdump_status capsdump_pick(const capsdump_report *report, const capsdump_options *options,
                                           size_t *device, capsdump_result **result);
CAPSDUMP_API capsdump_status capsdump_diff(const capsdump_report *before, const capsdump_report *after,
                                           const capsdump_options *options, capsdump_result **result);
/* `capsdump fleet` and `capsdump survey`, of files, folders and archives. */
CAPSDUMP_API capsdump_status capsdump_audit(const char *const *paths, size_t path_count,
                                            const capsdump_options *options, capsdump_result **result);
CAPSDUMP_API capsdump_status capsdump_survey(const char *const *paths, size_t path_count,
                                             const capsdump_options *options, capsdump_result **result);

/* Results */

/* Gives the result to `write` piece by piece, and stops when that returns false. */
CAPSDUMP_API capsdump_status capsdump_render(const capsdump_result *result,
                                             bool (*write)(void *context, const char *bytes, size_t size),
                                             void *context);
/* All of it at once. Give the text to capsdump_free. */
CAPSDUMP_API capsdump_status capsdump_render_text(const capsdump_result *result, char **text);
/* As the command's -o: whole or not at all, and never over a file that the result was made from. */
CAPSDUMP_API capsdump_status capsdump_save(const capsdump_result *result, const char *path);
/* The format that a file's name asks for, such as "html", or NULL. */
CAPSDUMP_API const char *capsdump_format_of(const char *path);
CAPSDUMP_API void capsdump_result_free(capsdump_result *result);

/* A copy that is safe on a terminal, whatever a driver or a user put in the text. NULL if memory has run out.
 */
CAPSDUMP_API char *capsdump_printable(const char *text);
CAPSDUMP_API void capsdump_free(char *text);

#ifdef __cplusplus
}
#endif

#endif
