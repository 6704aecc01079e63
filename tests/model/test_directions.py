"""Which way is better, where vk.xml contradicts the specification."""

import re
import xml.etree.ElementTree as ET

import pytest

from support.audit import check, device, diff, limits, report, requirements, save
from support.paths import ROOT
from support.profiles_library import unmet_by_khronos

HEAP, CUDA, INTEL = "DescriptorHeapPropertiesEXT", "CudaKernelLaunchPropertiesNV", "InfoPropertiesINTEL"
EXTENSIONS = {
    HEAP: "VK_EXT_descriptor_heap",
    CUDA: "VK_NV_cuda_kernel_launch",
    "RayTracingInvocationReorderPropertiesEXT": "VK_EXT_ray_tracing_invocation_reorder",
    "DescriptorBufferPropertiesEXT": "VK_EXT_descriptor_buffer",
    "RayTracingPipelinePropertiesKHR": "VK_KHR_ray_tracing_pipeline",
    "CooperativeMatrix2PropertiesNV": "VK_NV_cooperative_matrix2",
    "OpticalFlowPropertiesNV": "VK_NV_optical_flow",
    "MeshShaderPropertiesEXT": "VK_EXT_mesh_shader",
    "TileShadingPropertiesQCOM": "VK_QCOM_tile_shading",
    "PipelineBinaryPropertiesKHR": "VK_KHR_pipeline_binary",
    "FragmentDensityMapPropertiesEXT": "VK_EXT_fragment_density_map",
    INTEL: "VK_INTEL_device_info",
    "ShaderCorePropertiesARM": "VK_ARM_shader_core_properties",
    "ShaderCoreBuiltinsPropertiesARM": "VK_ARM_shader_core_builtins",
    "ExternalComputeQueuePropertiesNV": "VK_NV_external_compute_queue",
    "ExternalFormatResolvePropertiesANDROID": "VK_ANDROID_external_format_resolve",
    "Maintenance5Properties": "VK_KHR_maintenance5",
    "Maintenance6Properties": "VK_KHR_maintenance6",
    "Maintenance7PropertiesKHR": "VK_KHR_maintenance7",
    "Maintenance10PropertiesKHR": "VK_KHR_maintenance10",
    "FloatControlsProperties": "VK_KHR_shader_float_controls",
    "FragmentShadingRatePropertiesKHR": "VK_KHR_fragment_shading_rate",
    "FragmentShaderBarycentricPropertiesKHR": "VK_KHR_fragment_shader_barycentric",
}


def having(struct, members, host="node1"):
    made = device()
    made["extensions"][EXTENSIONS[struct]] = 1
    made["properties"][f"VkPhysicalDevice{struct}"] = members
    return report(made, host={"name": host})


def asking(struct, members):
    return requirements({"properties": {f"VkPhysicalDevice{struct}": members}})


def effects(machine, before, after):
    return [change["effect"] for change in diff(machine, before, after, "--json").json["changes"]]


def fleet_profile(machine, *reports):
    names = [save(machine, f"host{index}.json", each) for index, each in enumerate(reports)]
    return machine.run("fleet", *names, "--format", "profile").json


def promised(document, struct):
    blocks = document["capabilities"]["device"], document["capsdump"]["requires"]
    return {
        name: value
        for block in blocks
        for name, value in block.get("properties", {}).get(f"VkPhysicalDevice{struct}", {}).items()
    }


@pytest.mark.parametrize(
    ("struct", "member", "worse", "better"),
    [
        (HEAP, "maxPushDataSize", 256, 4096),
        (HEAP, "maxResourceHeapSize", 1 << 25, 1 << 31),
        (HEAP, "maxSamplerHeapSize", 1 << 17, 1 << 31),
        (HEAP, "maxDescriptorHeapEmbeddedSamplers", 2032, 2048),
        (
            "RayTracingInvocationReorderPropertiesEXT",
            "maxShaderBindingTableRecordIndex",
            2**28 - 1,
            2**32 - 1,
        ),
        (HEAP, "imageDescriptorSize", 64, 32),
        (HEAP, "resourceHeapAlignment", 64, 32),
        (HEAP, "minResourceHeapReservedRange", 96768, 1024),
        (HEAP, "sparseDescriptorHeaps", False, True),
        ("DescriptorBufferPropertiesEXT", "samplerDescriptorSize", 32, 4),
        ("DescriptorBufferPropertiesEXT", "descriptorBufferOffsetAlignment", 64, 4),
        ("RayTracingPipelinePropertiesKHR", "shaderGroupBaseAlignment", 64, 32),
        ("CooperativeMatrix2PropertiesNV", "cooperativeMatrixWorkgroupScopeReservedSharedMemory", 8192, 512),
        ("OpticalFlowPropertiesNV", "maxWidth", 4096, 8192),
        (CUDA, "computeCapabilityMajor", 7, 12),
        (INTEL, "deviceIpVersionArch", 12, 20),
        ("ShaderCorePropertiesARM", "pixelRate", 2, 4),
        ("ShaderCorePropertiesARM", "texelRate", 4, 8),
        ("ShaderCorePropertiesARM", "fmaRate", 64, 128),
        ("ExternalComputeQueuePropertiesNV", "externalDataSize", 128, 64),
        ("ExternalComputeQueuePropertiesNV", "maxExternalQueues", 1, 4),
        ("Maintenance10PropertiesKHR", "rgba4OpaqueBlackSwizzled", False, True),
        (
            "TileShadingPropertiesQCOM",
            "tileGranularity",
            {"width": 16, "height": 16},
            {"width": 32, "height": 16},
        ),
    ],
)
def test_check_diff_fleet_and_profiles_agree(machine, struct, member, worse, better):
    low, high = having(struct, {member: worse}, "low"), having(struct, {member: better}, "high")
    check(machine, asking(struct, {member: worse}), high, status=0)
    check(machine, asking(struct, {member: better}), low, status=1)
    assert effects(machine, high, low) == ["loss"]
    common = fleet_profile(machine, high, low)
    assert promised(common, struct).get(member, False) == worse
    assert unmet_by_khronos(common, high["devices"][0]) == []
    for own, other, status in ((low, high, 0), (high, low, 1)):
        exported = machine.run("--format", "profile", "--from", save(machine, "own.json", own)).json
        check(machine, exported, other, status=status)


def test_compute_capability_is_one_version(machine):
    def version(major, minor):
        return {"computeCapabilityMajor": major, "computeCapabilityMinor": minor}

    ada, hopper = having(CUDA, version(8, 9), "ada"), having(CUDA, version(9, 0), "hopper")
    check(machine, asking(CUDA, version(8, 9)), hopper, status=0)
    check(machine, asking(CUDA, version(8, 9)), having(CUDA, version(8, 6)), status=1)
    check(machine, asking(CUDA, version(9, 0)), ada, status=1)
    assert "loss" not in effects(machine, ada, hopper)
    for pair in ((ada, hopper), (hopper, ada)):
        assert promised(fleet_profile(machine, *pair), CUDA) == version(8, 9)


@pytest.mark.parametrize(
    ("older", "newer"), [((12, 74, 4), (20, 1, 0)), ((12, 55, 8), (12, 70, 4)), ((12, 55, 4), (12, 55, 8))]
)
def test_intels_ip_is_one_version(machine, older, newer):
    names = [f"deviceIpVersion{part}" for part in ("Arch", "Release", "Revision")]
    older, newer = (dict(zip(names, numbers, strict=True)) for numbers in (older, newer))
    old, new = having(INTEL, older, "old"), having(INTEL, newer, "new")
    check(machine, asking(INTEL, older), new, status=0)
    check(machine, asking(INTEL, newer), old, status=1)
    assert "loss" not in effects(machine, old, new)
    for pair in ((old, new), (new, old)):
        assert promised(fleet_profile(machine, *pair), INTEL) == older


def test_no_timestamps_are_worse_than_coarse_ones(machine):
    def ticking(period):
        made = device()
        made["properties"]["VkPhysicalDeviceProperties"]["limits"]["timestampPeriod"] = period
        return report(made, host={"name": f"tick{period}"})

    none, coarse = ticking(0.0), ticking(52.0)
    check(machine, requirements(limits(timestampPeriod=100)), none, status=1)
    check(machine, requirements(limits(timestampPeriod=100)), coarse, status=0)
    check(machine, requirements(limits(timestampPeriod=0)), coarse, status=0)
    assert (effects(machine, coarse, none), effects(machine, none, coarse)) == (["loss"], ["gain"])
    for pair in ((none, coarse), (coarse, none)):
        assert "timestampPeriod" not in promised(fleet_profile(machine, *pair), "Properties")["limits"]


@pytest.mark.parametrize(
    ("struct", "member", "absent", "present"),
    [
        (
            "FragmentShadingRatePropertiesKHR",
            "minFragmentShadingRateAttachmentTexelSize",
            {"width": 0, "height": 0},
            {"width": 16, "height": 16},
        ),
        ("OpticalFlowPropertiesNV", "minWidth", 0, 32),
        ("DescriptorBufferPropertiesEXT", "accelerationStructureDescriptorSize", 0, 16),
        ("RayTracingPipelinePropertiesKHR", "shaderGroupHandleCaptureReplaySize", 0, 32),
        ("RayTracingPipelinePropertiesKHR", "shaderGroupHandleAlignment", 0, 32),
    ],
)
def test_a_zero_that_means_absent_is_the_worst(machine, struct, member, absent, present):
    low, high = having(struct, {member: absent}, "low"), having(struct, {member: present}, "high")
    check(machine, asking(struct, {member: present}), low, status=1)
    check(machine, asking(struct, {member: absent}), high, status=0)
    assert set(effects(machine, high, low)) == {"loss"}
    check(machine, fleet_profile(machine, high, low), low, status=0)


def test_a_zero_that_is_a_real_value_is_the_best(machine):
    struct, member = "DescriptorBufferPropertiesEXT", "bufferCaptureReplayDescriptorDataSize"
    check(machine, asking(struct, {member: 4}), having(struct, {member: 0}), status=0)
    # Roadmap 2022 asks for this, and not for wide lines.
    thin = report(device(wideLines=False, lineWidthGranularity=0.0))
    check(machine, requirements(limits(lineWidthGranularity=0.5)), thin, status=0)


def test_more_independent_float_controls_meet_less(machine):
    def controls(level):
        return {"denormBehaviorIndependence": f"VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_{level}"}

    struct, rising = "FloatControlsProperties", ("NONE", "32_BIT_ONLY", "ALL")
    for have, own in enumerate(rising):
        for want, needed in enumerate(rising):
            check(
                machine,
                asking(struct, controls(needed)),
                having(struct, controls(own)),
                status=int(have < want),
            )


@pytest.mark.parametrize("value", [True, False])
def test_neither_way_of_resolving_stands_in_for_the_other(machine, value):
    struct, member = "ExternalFormatResolvePropertiesANDROID", "nullColorAttachmentWithExternalFormatResolve"
    check(machine, asking(struct, {member: value}), having(struct, {member: value}), status=0)
    check(machine, asking(struct, {member: value}), having(struct, {member: not value}), status=1)


@pytest.mark.parametrize(
    ("struct", "member", "values", "effect"),
    [
        ("DecodeH264", "fieldOffsetGranularity", ({"x": 0, "y": 16}, {"x": 0, "y": 8}), "gain"),
        ("DecodeH264", "fieldOffsetGranularity", ({"x": 0, "y": 16}, {"x": 0, "y": 0}), "loss"),
        ("EncodeH264", "prefersGopRemainingFrames", (False, True), "neutral"),
        ("EncodeH264", "expectDyadicTemporalLayerPattern", (False, True), "neutral"),
        ("EncodeH265", "expectDyadicTemporalSubLayerPattern", (False, True), "neutral"),
        ("EncodeH264", "requiresGopRemainingFrames", (False, True), "loss"),
    ],
)
def test_video_capabilities(machine, struct, member, values, effect):
    def coding(value):
        made = device()
        row = made["queries"]["vkGetPhysicalDeviceVideoCapabilitiesKHR"][0]
        row["output"][f"VkVideo{struct}CapabilitiesKHR"] = {member: value}
        return report(made)

    assert effects(machine, *map(coding, values)) == [effect]


@pytest.mark.parametrize(
    ("struct", "member", "own", "other"),
    [
        ("ShaderCoreBuiltinsPropertiesARM", "shaderCoreMask", 0x50005, 0x3FF),
        ("Maintenance7PropertiesKHR", "maxDescriptorSetUpdateAfterBindTotalBuffersDynamic", 16, 0),
    ],
)
def test_an_exported_profile_leaves_out_what_is_no_capability(machine, struct, member, own, other):
    own, other = having(struct, {member: own}), having(struct, {member: other})
    exported = machine.run("--format", "profile", "--from", save(machine, "own.json", own)).json
    check(machine, exported, other, status=0)
    assert effects(machine, own, other) == ["neutral"]


@pytest.mark.parametrize(("number", "status"), [(37991, 1), (37746, 0)])
def test_real_cards_against_compute_capability_9(machine, population, number, status):
    needs = save(machine, "needs.json", asking(CUDA, {"computeCapabilityMajor": 9}))
    machine.run("check", needs, "--from", population / f"{number}.json", status=status)


@pytest.mark.parametrize(
    ("struct", "member"),
    [
        ("MeshShaderPropertiesEXT", "prefersCompactVertexOutput"),
        ("PipelineBinaryPropertiesKHR", "pipelineBinaryCompressedData"),
        ("FragmentDensityMapPropertiesEXT", "fragmentDensityInvocations"),
        ("Maintenance5Properties", "earlyFragmentMultisampleCoverageAfterSampleCounting"),
        ("Maintenance5Properties", "earlyFragmentSampleMaskTestBeforeSampleCounting"),
        ("Maintenance5Properties", "nonStrictSinglePixelWideLinesUseParallelogram"),
        ("Maintenance5Properties", "nonStrictWideLinesUseParallelogram"),
        ("Maintenance6Properties", "fragmentShadingRateClampCombinerInputs"),
        ("FragmentShaderBarycentricPropertiesKHR", "triStripVertexOrderIndependentOfProvokingVertex"),
    ],
)
def test_a_preference_is_neither_gain_nor_loss(machine, struct, member):
    sides = (having(struct, {member: value}) for value in (True, False))
    assert effects(machine, *sides) == ["neutral"]


def test_every_correction_names_a_member_that_the_registry_still_has_wrong(shared):
    limit_types = {
        (member.findtext("name"), frozenset(member.get("limittype").upper().split(",")))
        for member in ET.parse(shared / "registry/vk.xml").iter("member")
        if member.get("limittype")
    }
    table = (ROOT / "src/model/directions.c").read_text()
    rows = re.findall(r'\{([A-Z_| ]+), [A-Z_| ]+, "(\w+)"', table)
    assert len(rows) > 110
    stale = [
        name
        for was, name in rows
        if (name, frozenset(was.replace("LIMIT_", "").split(" | "))) not in limit_types
    ]
    assert stale == []
