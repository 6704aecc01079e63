/* Reads LIBRARY.json from beside this copy of the library, and writes the logs that it names. */
#include "driver.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

yyjson_val *configuration;
Responder instance_responder;

static yyjson_doc *document;
static Responder *devices;
static size_t device_count;
static FILE *call_log;

static int compare_struct_name(const void *name, const void *type)
{
    return strcmp(name, ((const StructType *)type)->name);
}

static void set_up_responder(Responder *responder, int index, yyjson_val *settings)
{
    *responder = (Responder){.index = index, .settings = settings};
    responder->has_struct = calloc(struct_type_count, sizeof(bool));
    set_loader_magic_value(responder);
    yyjson_arr_iter names = yyjson_arr_iter_with(yyjson_obj_get(settings, "structs"));
    for (yyjson_val *name; (name = yyjson_arr_iter_next(&names));) {
        const StructType *type =
            bsearch(yyjson_get_str(name), struct_types, struct_type_count, sizeof *type, compare_struct_name);
        if (type)
            responder->has_struct[type - struct_types] = true;
    }
}

static FILE *open_log(const char *key)
{
    const char *path = yyjson_get_str(yyjson_obj_get(configuration, key));
    return path ? fopen(path, "ae") : NULL;
}

__attribute__((constructor)) static void load(void)
{
    Dl_info library;
    char path[PATH_MAX];
    dladdr(&configuration, &library);
    snprintf(path, sizeof path, "%s.json", library.dli_fname);
    document = yyjson_read_file(path, 0, NULL, NULL);
    if (!document)
        violation("cannot read %s", path);
    configuration = yyjson_doc_get_root(document);
    call_log = open_log("callLog");

    set_up_responder(&instance_responder, -1, yyjson_obj_get(configuration, "instance"));
    yyjson_val *list = yyjson_obj_get(configuration, "devices");
    device_count = yyjson_arr_size(list);
    devices = calloc(device_count + 1, sizeof *devices);
    for (size_t i = 0; i < device_count; i++)
        set_up_responder(&devices[i], (int)i, yyjson_arr_get(list, i));
    enter_command("load", &instance_responder);
}

__attribute__((destructor)) static void unload(void)
{
    enter_command("unload", &instance_responder);
    for (size_t i = 0; i < device_count; i++)
        free(devices[i].has_struct);
    free(devices);
    free(instance_responder.has_struct);
    yyjson_doc_free(document);
    if (call_log)
        fclose(call_log);
}

Responder *device_at(size_t index)
{
    return &devices[index];
}

bool list_has(yyjson_val *list, const char *text)
{
    yyjson_arr_iter items = yyjson_arr_iter_with(list);
    for (yyjson_val *item; (item = yyjson_arr_iter_next(&items));)
        if (yyjson_equals_str(item, text))
            return true;
    return false;
}

void violation(const char *format, ...)
{
    FILE *log = open_log("violationLog");
    if (!log)
        log = stderr;
    va_list arguments;
    va_start(arguments, format);
    vfprintf(log, format, arguments);
    va_end(arguments);
    fputc('\n', log);
    fflush(log);
    abort();
}

static void log_input(const Input *input)
{
    fprintf(call_log, "\"%s%s%s\":", input->owner ? input->owner : "", input->owner ? "." : "", input->name);
    if (input->text)
        fprintf(call_log, "\"%s\"", input->text);
    else
        fprintf(call_log, "%" PRIu64, input->number);
}

void log_call(const Call *call, const char *name)
{
    if (!call_log)
        return;
    fprintf(call_log, "{\"command\":\"%s\",\"name\":\"%s\",\"device\":%d,\"inputs\":{", call->command, name,
            call->responder->index);
    for (size_t i = 0; i < call->input_count; i++) {
        fputs(i ? "," : "", call_log);
        log_input(&call->inputs[i]);
    }
    fputs("},\"structs\":[", call_log);
    for (size_t i = 0; i < call->struct_count; i++)
        fprintf(call_log, "%s\"%s\"", i ? "," : "", call->structs[i]);
    fputs("]}\n", call_log);
    fflush(call_log);
}
