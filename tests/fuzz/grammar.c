// Any sequence of an expression's words. With raw bytes, most time goes into suggestions for misspelt names.
#include "sample_report.h"

static const char WORDS[] = "and,or,not,(,),[,],wideLines,fp16,tosa,gpus,probes,probes.compute,name,"
                            "driverVersion,vramBytes,matrices,heaps,"
                            "queueFamilies,dataGraph,tosaProfiles,videoProfiles,host.pciGpus,host.link.width,"
                            "link.width,AType,ResultType,"
                            "MSize,size,heaps.flags,queueFlags,maxDpbSlots,VK_KHR_swapchain,R8_UNORM,=,!=,~,>"
                            "=,<,',\",=FLOAT16,=SINT32,"
                            "=DEVICE_LOCAL,=COMPUTE,=passed,=false,>=16,<1GiB,~G,!=PU,=535.104";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Names words = split(&arena, WORDS, ","), chosen = {0};
    for (size_t i = 0; i < size; i++)
        PUSH(&arena, chosen, words.items[data[i] % words.count]);
    const char *expression = join(&arena, chosen, " ");
    check_sample_report(&arena, (RequirementSources){.expressions = {&expression, 1, 0}});
    arena_release(&arena);
    return 0;
}
