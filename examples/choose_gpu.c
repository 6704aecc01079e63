// Chooses a GPU for a program that needs half floats and 1 GiB of memory, or says why there is none.
//
//     cc choose_gpu.c $(pkg-config --cflags --libs capsdump)
#include <capsdump.h>
#include <inttypes.h>
#include <stdio.h>

static void print_device(const capsdump_report *report, size_t device)
{
    char *name;
    uint64_t bytes;
    capsdump_read_text(report, device, "name", &name);
    capsdump_read_uint(report, device, "memoryBytes", &bytes);
    printf("Using %s, with %" PRIu64 " MiB\n", name ? name : "a nameless GPU", bytes >> 20);
    capsdump_free(name);
}

static void explain(const capsdump_report *report, const capsdump_options *needs)
{
    capsdump_result *result;
    char *text = NULL;
    if (capsdump_check(report, NULL, 0, needs, &result) != CAPSDUMP_ERROR)
        capsdump_render_text(result, &text);
    fputs(text ? text : capsdump_error(), stderr);
    capsdump_free(text);
    capsdump_result_free(result);
}

int main(void)
{
    capsdump_report *report;
    if (capsdump_capture(NULL, &report) == CAPSDUMP_ERROR) {
        fprintf(stderr, "%s\n", capsdump_error());
        return CAPSDUMP_ERROR;
    }
    capsdump_options *needs = capsdump_options_new();
    capsdump_options_set(needs, "require", "fp16 and memoryBytes>=1GiB");
    size_t device;
    capsdump_status status = capsdump_pick(report, needs, &device, NULL);
    if (device != SIZE_MAX)
        print_device(report, device);
    else
        explain(report, needs);
    capsdump_options_free(needs);
    capsdump_report_free(report);
    return (int)status;
}
