// src/os/ holds every call to the operating system, with one implementation in posix/ and one in windows/.
// All text is UTF-8. A function that returns false, NULL or -1 has set errno.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "os/compiler.h"

// The system

typedef enum { OS_LINUX, OS_WINDOWS, OS_MACOS, OS_PLATFORM_COUNT } OsPlatform;
extern const OsPlatform os_platform;

enum { OS_PATH_SIZE = 4096, OS_NAME_SIZE = 256 };

typedef struct {
    char text[OS_PATH_SIZE];
} OsPath;

// What is not known is empty.
typedef struct {
    char host[OS_NAME_SIZE], system[OS_NAME_SIZE], kernel[OS_NAME_SIZE], processor[OS_NAME_SIZE];
} OsIdentity;
void os_identify(OsIdentity *identity);

typedef struct {
    char name[OS_NAME_SIZE];
    OsPath home;
} OsAccount;
bool os_account(OsAccount *account);

// Whether the process has more rights than its user usually has: setuid, or Windows's "as administrator".
bool os_is_elevated(void);

// NULL if it is not set.
const char *os_variable(const char *name);
// NULL unsets it. Only for a worker, whose environment is its own.
void os_set_variable(const char *name, const char *value);

// From some fixed moment, and never going back.
double os_seconds(void);

// Runs `work` with the "C" locale on this thread alone, so that 0.5 is a number whatever the host has set.
void os_in_plain_locale(void (*work)(void *context), void *context);

// `out` needs room for size / 2 * 3 bytes. Gives how many it wrote, or -1 for what is not UTF-16.
ptrdiff_t os_utf16_to_utf8(const void *bytes, size_t size, bool is_big_endian, char *out);

// Memory, zeroed and in whole pages

void *os_map(size_t size);
// Keeps the contents, perhaps at another address.
void *os_remap(void *memory, size_t old_size, size_t size);
void os_unmap(void *memory, size_t size);

// Threads

// Those that this process may use.
size_t os_core_count(void);
// Runs `work` on up to `count` threads, the caller's among them, each in the "C" locale, and waits for them.
void os_run_threads(size_t count, void (*work)(void *context), void *context);

// Zeroed, it is unlocked. Several readers may hold it at once.
typedef struct {
    _Atomic int readers; // -1 for a writer
} OsLock;
void os_lock(OsLock *lock);
void os_unlock(OsLock *lock);
void os_lock_to_read(OsLock *lock);
void os_unlock_after_reading(OsLock *lock);
void os_yield(void);

// Zeroed, it has not run.
typedef struct {
    OsLock lock;
    _Atomic bool has_run;
} OsOnce;
void os_once(OsOnce *once, void (*work)(void));

// Shared libraries, which are never closed

void *os_open_library(const char *name);
// NULL unless it is loaded already.
void *os_loaded_library(const char *name);
typedef void (*OsFunction)(void);
OsFunction os_function(void *library, const char *name);
void *os_library_data(void *library, const char *name);
// Why the last of those failed, in the system's words.
const char *os_library_error(void);
// In the order of loading.
void os_each_library(void (*visit)(void *context, const char *path), void *context);

// Files

// What stands between folders in a path, and between paths in a variable such as PATH.
extern const char os_folder_separators[], os_list_separator[];
bool os_is_absolute(const char *path);

typedef enum { OS_REGULAR_FILE, OS_FOLDER, OS_OTHER_FILE } OsFileKind;

typedef struct {
    OsFileKind kind;
    uint64_t size;
    uint64_t volume, number; // equal for two names of one file
    int64_t written_at;      // in seconds since 1970
} OsFileInfo;

// Follows links.
bool os_file_info(const char *path, OsFileInfo *info);

typedef enum { OS_EXISTS = 0, OS_READABLE = 1 << 0, OS_WRITABLE = 1 << 1 } OsAccess;
bool os_can_access(const char *path, unsigned access);

// Each name but "." and "..", in no order. `is_file` if the folder itself shows that it is a regular file's.
typedef void (*OsFolderVisitor)(void *context, const char *name, bool is_file);
bool os_each_in_folder(const char *path, OsFolderVisitor visit, void *context);
// What a symbolic link says, and the absolute path without any links.
bool os_read_link(const char *path, OsPath *target);
bool os_real_path(const char *path, OsPath *real);

typedef int OsFile;
enum { OS_NO_FILE = -1, OS_STANDARD_INPUT, OS_STANDARD_OUTPUT, OS_STANDARD_ERROR };

OsFile os_open_to_read(const char *path);
bool os_open_file_info(OsFile file, OsFileInfo *info);
// 0 at the end.
ptrdiff_t os_read(OsFile file, void *buffer, size_t size);
// All of it, or false.
bool os_write(OsFile file, const void *bytes, size_t size);
bool os_close(OsFile file);

// Whether a person reads it on a terminal that knows ANSI's escapes.
bool os_is_terminal(OsFile file);
// In columns; 0 if it is no terminal.
unsigned os_terminal_width(OsFile file);

// Fails where os_write_whole_file is sure to, without touching the file.
bool os_can_write_file(const char *path);
// Lets `fill` write a file. A regular one is replaced whole or not at all, and keeps its owner, group and
// mode. A pipe or a device is written directly.
bool os_write_whole_file(const char *path, bool (*fill)(void *context, OsFile file), void *context);

// Programs

// For main(): makes a closed pipe or a file-size limit a write error and not a signal, fills any closed
// standard stream so that no file takes its place, and gives the arguments in UTF-8.
void os_start_program(int *argc, char ***argv);

typedef enum { OS_NO_VALUE, OS_NEEDS_VALUE, OS_OPTIONAL_VALUE } OsValueRule;

typedef struct {
    const char *name;
    OsValueRule value;
    char letter; // or 0
} OsOption;

// An option with its value, if any. Without `option`, `value` is a plain argument or an unknown option.
typedef struct {
    const OsOption *option;
    const char *value;
    bool is_unknown;
} OsArgument;

// Gives each argument in turn, until `take` returns false. An option that lacks its value has "". For main().
bool os_each_argument(int argc, char **argv, const OsOption *options, size_t option_count,
                      bool (*take)(void *context, OsArgument argument), void *context);

// Gives the files that an argument such as *.json stands for, where no shell has done so, or else the
// argument.
void os_expand_wildcards(const char *argument, void (*take)(void *context, const char *path), void *context);

// A path that starts this program again.
bool os_own_program(OsPath *path);
// The file that holds this code: the shared library, or the program that it is linked into.
bool os_own_module(OsPath *path);
// What a program's file name ends with.
extern const char os_program_suffix[];

// Child processes. The parent's signal handlers stay as they are, and no child is left a zombie.

typedef struct OsChild OsChild;

enum { OS_SHARED_SIZE = 448 };

// Starts `program` with one argument. It gets `input`, and none of the caller's streams.
OsChild *os_child_start(const char *program, const char *argument, const char *input);
// OS_SHARED_SIZE bytes that both can read and write, zeroed at first.
void *os_child_shared(OsChild *child);
// Waits until one of them has sent something, for at most `seconds`.
void os_children_wait(OsChild *const *children, size_t count, double seconds);
// Whatever it has sent, without waiting.
size_t os_child_read(OsChild *child, char *buffer, size_t size);
// How it ended, such as "crashed (SIGSEGV)"; NULL while it runs. The text is the child's.
const char *os_child_ending(OsChild *child);
// Ends it, politely first. Gives up on one that is stuck in the kernel.
void os_child_stop(OsChild *child);
// How much of its standard output and error is kept, and that much of it.
size_t os_child_printed_size(OsChild *child);
size_t os_child_printed(OsChild *child, char *buffer, size_t size);
// Frees it without waiting for it to end.
void os_child_release(OsChild *child);

// The child's side. It reads its input from OS_STANDARD_INPUT, and ends when its parent does.
typedef struct {
    OsFile to_parent;
    void *shared;
} OsParent;
bool os_become_child(OsParent *parent, bool allows_core_file);
// For a child whose work is done. It stays out of the parent's way for a moment, and then ends.
_Noreturn void os_retire_child(void);
// At once: no library gets to clean up.
_Noreturn void os_end_child(int status);

// A window that is never shown, for a surface. It fails where the system has no windows of its own.
typedef struct {
    void *program, *window, *monitor;
} OsWindow;
bool os_open_window(int side, OsWindow *window);

// Windows alone has the rest.

typedef struct {
    const char *name;
    const char *text; // NULL for a number. Each of a list of texts comes as a value of its own
    uint32_t number;
} OsRegistryValue;

// `path` begins with HKLM\ or HKCU\.
void os_each_registry_value(const char *path, void (*visit)(void *context, OsRegistryValue value),
                            void *context);

typedef enum { OS_PCI_DEVICES, OS_DISPLAY_ADAPTERS, OS_SOFTWARE_COMPONENTS } OsDeviceKind;

// What is not known is empty, or -1.
typedef struct {
    char id[OS_NAME_SIZE], parent_id[OS_NAME_SIZE]; // such as PCI\VEN_10DE&DEV_2482&…
    char service[OS_NAME_SIZE];                     // its kernel driver
    char driver_key[OS_NAME_SIZE];                  // below the registry's Control\Class
    int64_t bus;                                    // with the PCI segment above the low 8 bits
    int64_t address; // the device's number above the low 16 bits, then the function's
    int64_t problem; // Device Manager's code; 0 for none
    int64_t numa_node, base_class, subclass;
    int64_t generation, max_generation, width, max_width; // of its PCIe link
} OsDevice;

// Those that are present.
bool os_each_device(OsDeviceKind kind, void (*visit)(void *context, const OsDevice *device), void *context);
