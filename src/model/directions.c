// "The table" is the specification's table of required limits, in
// https://github.com/KhronosGroup/Vulkan-Docs/blob/main/chapters/limits.adoc. It names the bound that a
// driver must keep, and the registry names the kind of limit, so the table's "min" is the registry's "max".
// Where the registry has the table's own word, it has the limit backwards. The other reasons come from each
// member's description, in that chapter, devsandqueues.adoc and the chapters on video.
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
    {MIN, MAX, "computeCapabilityMajor"},
    {MAX, MAX | LIMIT_MINOR, "computeCapabilityMinor"},
    // So is Intel's IP version: a later design must compare greater, and programs may rely on it.
    {NOAUTO, MAX, "deviceIpVersionArch"},
    {NOAUTO, MAX | LIMIT_MINOR, "deviceIpVersionRelease"},
    {NOAUTO, MAX | LIMIT_MINOR, "deviceIpVersionRevision"},

    // The most that a core does in a clock.
    {EXACT, MAX, "pixelRate"},
    {EXACT, MAX, "texelRate"},
    {EXACT, MAX, "fmaRate"},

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
    {NOAUTO, MIN, "externalDataSize"},
    {NOAUTO, MIN | LIMIT_MUL, "fieldOffsetGranularity"},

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
    // True promises the right border colour, and false promises nothing.
    {EXACT, MAX, "rgba4OpaqueBlackSwizzled"},

    // True forbids a colour attachment and false demands one, so neither stands in for the other.
    {MIN, EXACT, "nullColorAttachmentWithExternalFormatResolve"},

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
    {MIN, MIN | LIMIT_PREFERENCE, "prefersGopRemainingFrames"},
    {MIN, MIN | LIMIT_PREFERENCE, "expectDyadicTemporalLayerPattern"},
    {MIN, MIN | LIMIT_PREFERENCE, "expectDyadicTemporalSubLayerPattern"},

    // Each tells which of two permitted behaviours the device has.
    {MAX, MAX | LIMIT_PREFERENCE, "earlyFragmentMultisampleCoverageAfterSampleCounting"},
    {MAX, MAX | LIMIT_PREFERENCE, "earlyFragmentSampleMaskTestBeforeSampleCounting"},
    {MAX, MAX | LIMIT_PREFERENCE, "nonStrictSinglePixelWideLinesUseParallelogram"},
    {MAX, MAX | LIMIT_PREFERENCE, "nonStrictWideLinesUseParallelogram"},
    {MAX, MAX | LIMIT_PREFERENCE, "fragmentShadingRateClampCombinerInputs"},
    {MAX, MAX | LIMIT_PREFERENCE, "triStripVertexOrderIndependentOfProvokingVertex"},

    // The bits are this device's own numbers for its cores and queue families. A better one has others.
    {LIMIT_BITMASK, LIMIT_BITMASK | LIMIT_PREFERENCE, "shaderCoreMask"},
    {LIMIT_BITMASK, LIMIT_BITMASK | LIMIT_PREFERENCE, "optimalImageTransferToQueueFamilies"},

    // A dynamic buffer cannot share a layout with a binding that is updated after binding, so the
    // specification says that these change nothing and may be 0.
    {MAX, MAX | LIMIT_PREFERENCE, "maxDescriptorSetUpdateAfterBindUniformBuffersDynamic"},
    {MAX, MAX | LIMIT_PREFERENCE, "maxDescriptorSetUpdateAfterBindStorageBuffersDynamic"},
    {MAX, MAX | LIMIT_PREFERENCE, "maxDescriptorSetUpdateAfterBindTotalUniformBuffersDynamic"},
    {MAX, MAX | LIMIT_PREFERENCE, "maxDescriptorSetUpdateAfterBindTotalStorageBuffersDynamic"},
    {MAX, MAX | LIMIT_PREFERENCE, "maxDescriptorSetUpdateAfterBindTotalBuffersDynamic"},
};

// Less is better for these, but 0 is what a device gives when it lacks the thing measured. Line and point
// granularities are left out: Khronos's and Android's profiles ask for them even of a device with one size.
static const char *const ZERO_IS_ABSENT[] = {
    "timestampPeriod",
    "minFragmentShadingRateAttachmentTexelSize",
    "minFragmentDensityTexelSize",
    "minWidth",
    "minHeight",
    "accelerationStructureDescriptorSize",
    "shaderGroupHandleCaptureReplaySize",
    "minAccelerationStructureScratchOffsetAlignment",
};

// The numbers of each version, the most significant first.
static const char *const VERSIONS[][4] = {
    {"computeCapabilityMajor", "computeCapabilityMinor"},
    {"deviceIpVersionArch", "deviceIpVersionRelease", "deviceIpVersionRevision"},
};

// The first allows all that the second does, though their numbers are in no such order.
static const char *const COVERS[][2] = {
    {"VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL", "VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY"},
    {"VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL", "VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE"},
    {"VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY", "VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE"},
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

bool zero_is_worst(const MemberInfo *member, unsigned limit)
{
    if (!(limit & MIN))
        return false;
    // 0 is no power of two, and as a granularity of integers it allows whole images only.
    if (limit & POT || (limit & LIMIT_MUL && member->kind != MEMBER_FLOAT))
        return true;
    for (size_t i = 0; i < COUNT_OF(ZERO_IS_ABSENT); i++)
        if (equals(ZERO_IS_ABSENT[i], member->name))
            return true;
    return false;
}

const char *const *numbers_of_version(const MemberInfo *member)
{
    for (size_t i = 0; i < COUNT_OF(VERSIONS); i++)
        for (const char *const *name = VERSIONS[i]; *name; name++)
            if (equals(*name, member->name))
                return VERSIONS[i];
    return NULL;
}

bool enumerant_covers(const Enumerant *actual, const Enumerant *required)
{
    for (size_t i = 0; actual && required && i < COUNT_OF(COVERS); i++)
        if (starts_with(actual->name, COVERS[i][0]) && starts_with(required->name, COVERS[i][1]))
            return true;
    return false;
}
