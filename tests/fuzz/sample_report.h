// A small report for the fuzzers of requirements, with something of every kind that can be required.
#pragma once

#include "query/check_document.h"

static const char SAMPLE_REPORT[] =
    "{'source': {'loses': {'floatDigits': 6, 'bigIntegers': true, 'flags': ['VK_QUEUE_PROTECTED_BIT']}},"
    " 'host': {'name': 'node', 'pciGpus': [{'link': {'width': 16}, 'devices': [0]}, null]},"
    " 'devices': [{'index': 0,"
    "  'summary': {'name': 'GPU', 'driverVersion': '535.104.05', 'vramBytes': 17179869184, 'uuid': null},"
    "  'extensions': {'VK_KHR_swapchain': 70, 'VK_KHR_video_queue': 8, 'VK_ARM_data_graph': 1},"
    "  'features': {'VkPhysicalDeviceFeatures': {'wideLines': true, 'sparseBinding': false}},"
    "  'properties': {'VkPhysicalDeviceDriverProperties': {'driverID': 'VK_DRIVER_ID_MESA_RADV'},"
    "   'VkPhysicalDeviceProperties': {'apiVersion': 4206592, 'pipelineCacheUUID': '00ff', 'limits':"
    "    {'pointSizeRange': [0.5, 2047.94], 'lineWidthGranularity': 0.125, 'minMemoryMapAlignment': 64,"
    "     'sparseAddressSpaceSize': 1099510000000, 'framebufferColorSampleCounts': ['0x100']}}},"
    "  'queueFamilies': [{'VkQueueFamilyProperties': {'queueFlags': ['VK_QUEUE_COMPUTE_BIT'],"
    "    'minImageTransferGranularity': {'width': 4}}, 'dataGraph': "
    "[{'VkQueueFamilyDataGraphTOSAPropertiesARM':"
    "    {'pProfiles': [{'name': 'PRO-INT'}], 'pExtensions': []}}]}],"
    "  'formats': {'VK_FORMAT_R8_UNORM': {'VkFormatProperties': {'optimalTilingFeatures': []}}},"
    "  'queries': {'vkGetPhysicalDeviceVideoCapabilitiesKHR': [{'input': {}, 'output': {'maxDpbSlots': "
    "17}}, {'input': {'codec': 'AV1'}, 'output': null}],"
    "   'vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR': [{'AType': 'VK_COMPONENT_TYPE_FLOAT16_KHR'},"
    "    {'MSize': 16, 'ResultType': 'VK_COMPONENT_TYPE_SINT32_KHR'}]},"
    "  'memory': {'memoryHeaps': [{'size': 4, 'flags': []}, {'flags': ['VK_MEMORY_HEAP_DEVICE_LOCAL_BIT']}]},"
    "  'probes': {'compute': {'status': 'passed'}}}]}";

// Loads the requirements, and if they load, checks the report. Its document must be valid JSON.
static inline void check_sample_report(Arena *arena, RequirementSources sources)
{
    char *text = arena_strdup(arena, SAMPLE_REPORT);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    sources.report = json_parse(arena, text, strlen(text));
    if (!sources.report)
        abort();
    Profiles profiles;
    Error error;
    if (!load_requirements(arena, sources, &profiles, &error))
        return;
    const char *written = json_compact(
        arena, check_document(arena, (MachineCheck){sources.report, "node", profiles}, &(Verdict){0}));
    if (!written || !json_parse(arena, written, strlen(written)))
        abort();
}
