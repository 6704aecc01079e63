"""Which way is better, where vk.xml contradicts the specification."""

import re
import xml.etree.ElementTree as ET

import pytest

from support.audit import check, device, diff, report, requirements, save
from support.paths import ROOT
from support.profiles_library import unmet_by_khronos

HEAP, CUDA = "DescriptorHeapPropertiesEXT", "CudaKernelLaunchPropertiesNV"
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
    assert len(rows) > 80
    stale = [
        name
        for was, name in rows
        if (name, frozenset(was.replace("LIMIT_", "").split(" | "))) not in limit_types
    ]
    assert stale == []
