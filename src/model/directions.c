// "The table" is the specification's table of required limits, in
// https://github.com/KhronosGroup/Vulkan-Docs/blob/main/chapters/limits.adoc. It names the bound that a
// driver must keep, and the registry names the kind of limit, so the table's "min" is the registry's "max".
// Where the registry has the table's own word, it has the limit backwards.
#include "model/directions.h"

#include "base/strings.h"

enum { MIN = LIMIT_MIN, MAX = LIMIT_MAX, POT = LIMIT_POT, EXACT = LIMIT_EXACT, NOAUTO = LIMIT_NOAUTO };

// A row applies only while the registry says `was`, so it retires when Khronos corrects the entry.
static const struct {
    unsigned was, is;
    const char *member;
    const char *structure; // NULL for every struct that has such a member
} CORRECTIONS[] = {
    // Capacities. The table gives the least that a driver may offer.
    {MIN, MAX, "maxSamplerHeapSize"},
    {MIN, MAX, "maxResourceHeapSize"},
    {MIN, MAX, "maxPushDataSize"},
    {MIN, MAX, "maxDescriptorHeapEmbeddedSamplers"},
    {MIN, MAX, "maxShaderBindingTableRecordIndex"},
    {MIN, MAX, "numMetrics"},

    // CUDA's compute capability is a version: 9.0 is above 8.9.
    {MIN, MAX, MAJOR_OF_MINOR},
    {MAX, MAX | LIMIT_MINOR, "computeCapabilityMinor"},

    // What a descriptor costs. The table gives the most that a driver may take.
    {MAX, MIN, "samplerDescriptorSize"},
    {MAX, MIN, "combinedImageSamplerDescriptorSize"},
    {MAX, MIN, "combinedImageSamplerDensityMapDescriptorSize"},
    {MAX, MIN, "sampledImageDescriptorSize"},
    {MAX, MIN, "storageImageDescriptorSize"},
    {MAX, MIN, "uniformTexelBufferDescriptorSize"},
    {MAX, MIN, "robustUniformTexelBufferDescriptorSize"},
    {MAX, MIN, "storageTexelBufferDescriptorSize"},
    {MAX, MIN, "robustStorageTexelBufferDescriptorSize"},
    {MAX, MIN, "uniformBufferDescriptorSize"},
    {MAX, MIN, "robustUniformBufferDescriptorSize"},
    {MAX, MIN, "storageBufferDescriptorSize"},
    {MAX, MIN, "robustStorageBufferDescriptorSize"},
    {MAX, MIN, "inputAttachmentDescriptorSize"},
    {MAX, MIN, "accelerationStructureDescriptorSize"},
    {MAX, MIN, "imageDescriptorSize"},
    {MAX, MIN, "bufferDescriptorSize"},
    {MAX, MIN, "samplerYcbcrConversionCount"},
    {NOAUTO, MIN, "bufferCaptureReplayDescriptorDataSize"},
    {NOAUTO, MIN, "imageCaptureReplayDescriptorDataSize"},
    {NOAUTO, MIN, "imageViewCaptureReplayDescriptorDataSize"},
    {NOAUTO, MIN, "samplerCaptureReplayDescriptorDataSize"},
    {NOAUTO, MIN, "accelerationStructureCaptureReplayDescriptorDataSize"},
    {EXACT, MIN, "shaderGroupHandleCaptureReplaySize"},

    // Room that the driver keeps for itself. The table gives the most that it may keep.
    {MAX, MIN, "minSamplerHeapReservedRange"},
    {MAX, MIN, "minSamplerHeapReservedRangeWithEmbedded"},
    {MAX, MIN, "minResourceHeapReservedRange"},
    {MAX, MIN, "cooperativeMatrixWorkgroupScopeReservedSharedMemory"},
    {MAX, MIN, "splitBarrierReservedSharedMemory"},

    // Alignments and granularities that a program must keep to. The table gives the coarsest allowed.
    {MAX, MIN | POT, "samplerHeapAlignment"},
    {MAX, MIN | POT, "resourceHeapAlignment"},
    {MAX, MIN | POT, "samplerDescriptorAlignment"},
    {MAX, MIN | POT, "imageDescriptorAlignment"},
    {MAX, MIN | POT, "bufferDescriptorAlignment"},
    {NOAUTO, MIN | POT, "descriptorBufferOffsetAlignment"},
    {NOAUTO, MIN | POT, "executionGraphDispatchAddressAlignment"},
    {EXACT, MIN | POT, "shaderGroupBaseAlignment"},
    {NOAUTO, MIN, "meshOutputPerVertexGranularity"},
    {NOAUTO, MIN, "meshOutputPerPrimitiveGranularity"},

    // A promise that tiles are multiples of it. The table gives the least that a driver may promise.
    {EXACT, MAX | POT, "tileGranularity"},

    // The table gives no bound for these, but they are costs and alignments like those above.
    {MAX, MIN, "maxCombinedImageSamplerDescriptorCount"},
    {MAX, MIN, "tensorDescriptorSize"},
    {NOAUTO, MIN, "tensorCaptureReplayDescriptorDataSize"},
    {NOAUTO, MIN, "tensorViewCaptureReplayDescriptorDataSize"},
    {NOAUTO, MIN, "tensorCaptureReplayOpaqueDataSize"},
    {NOAUTO, MIN, "imageCaptureReplayOpaqueDataSize"},
    {MAX | POT, MIN | POT, "tensorDescriptorAlignment"},
    {EXACT, MIN | POT, "indirectBufferOffsetAlignment"},
    {EXACT, MIN | POT, "regionAlignment"},

    // Bounds that the registry leaves without a direction.
    {NOAUTO, MIN, "minWidth"},
    {NOAUTO, MIN, "minHeight"},
    {NOAUTO, MAX, "maxWidth"},
    {NOAUTO, MAX, "maxHeight"},
    {NOAUTO, MAX, "maxNumRegionsOfInterest"},
    {NOAUTO, MAX, "maxExternalQueues"},

    // True allows all that false does, and more.
    {EXACT, MAX, "storageTexelBufferOffsetSingleTexelAlignment"},
    {EXACT, MAX, "uniformTexelBufferOffsetSingleTexelAlignment"},
    {EXACT, MAX, "protectedNoFault"},
    {EXACT, MAX, "sparseDescriptorHeaps"},
    {EXACT, MAX, "protectedDescriptorHeaps"},
    {EXACT, MAX, "cooperativeVectorTrainingFloat16Accumulation"},
    {EXACT, MAX, "cooperativeVectorTrainingFloat32Accumulation"},
    {EXACT, MAX, "hintSupported"},
    {EXACT, MAX, "costSupported"},

    // Each bit is a restriction, so more of them is no gain.
    {LIMIT_BITMASK, EXACT, "flags", "VkSparseImageFormatProperties"},

    // The table calls it a duration: a shorter tick is finer, whether or not it divides the longer.
    {MIN | LIMIT_MUL, MIN, "timestampPeriod"},
    // The table gives plain minimums, with no word of powers of two.
    {MAX | POT, MAX, "maxWorkGroupCount"},
    {MAX | POT, MAX, "maxWorkGroupSize"},

    // Advice on what runs fastest on this device, and ways of working that a program gains nothing by.
    {MIN | POT, MIN | POT | LIMIT_PREFERENCE, "optimalBufferCopyOffsetAlignment"},
    {MIN | POT, MIN | POT | LIMIT_PREFERENCE, "optimalBufferCopyRowPitchAlignment"},
    {MIN | LIMIT_MUL, MIN | LIMIT_MUL | LIMIT_PREFERENCE, "optimalImageTransferGranularity"},
    {MAX, MAX | LIMIT_PREFERENCE, "maxPreferredTaskWorkGroupInvocations"},
    {MAX, MAX | LIMIT_PREFERENCE, "maxPreferredMeshWorkGroupInvocations"},
    {MAX, MAX | LIMIT_PREFERENCE, "prefersLocalInvocationVertexOutput"},
    {MAX, MAX | LIMIT_PREFERENCE, "prefersLocalInvocationPrimitiveOutput"},
    {MAX, MAX | LIMIT_PREFERENCE, "prefersCompactVertexOutput"},
    {MAX, MAX | LIMIT_PREFERENCE, "prefersCompactPrimitiveOutput"},
    {MAX, MAX | LIMIT_PREFERENCE, "pipelineBinaryPrefersInternalCache"},
    {MAX, MAX | LIMIT_PREFERENCE, "pipelineBinaryCompressedData"},
    {MAX, MAX | LIMIT_PREFERENCE, "preferNonCoherent"},
    {MAX, MAX | LIMIT_PREFERENCE, "fragmentDensityInvocations"},
};

unsigned corrected_limit(const StructInfo *structure, const MemberInfo *member)
{
    // Every comparison comes here, so the cheap tests go first.
    for (const TYPE_OF(*CORRECTIONS) *row = CORRECTIONS; row < CORRECTIONS + COUNT_OF(CORRECTIONS); row++)
        if (row->was == member->limit && row->member[0] == member->name[0] &&
            equals(row->member, member->name) &&
            (!row->structure || (structure && equals(row->structure, structure->name))))
            return row->is;
    return member->limit;
}
