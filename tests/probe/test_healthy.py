"""What the probes do and report on a test device that works. It aborts on any broken valid-usage rule."""

import pytest

from support.driver import Fault
from support.paths import ROOT
from support.probes import EXTENSIONS, GIB, PROBES, capable_device, install, probe, statuses

PRESENT = "vkGetDeviceGroupPresentCapabilitiesKHR"


def without(*names):
    return [name for name in EXTENSIONS if name not in names]


@pytest.mark.parametrize(
    ("version", "more"),
    [("1.2", ["VK_KHR_dynamic_rendering"]), ("1.3", []), ("1.4", []), ("1.3", ["VK_KHR_portability_subset"])],
)
def test_every_probe_passes(each_loader, version, more):
    install(each_loader, capable_device(version=version, extensions=EXTENSIONS + more))
    expected = dict.fromkeys(PROBES, "passed")
    if version == "1.2":
        expected |= {"tosa": "unsupported", "matrices": "unsupported"}
    assert list(statuses(probe(each_loader)).items()) == list(expected.items())


def test_vulkan_1_0_runs_compute_arithmetic_and_memory(machine):
    install(machine, capable_device(version="1.0", extensions=[]))
    passed = [name for name, status in statuses(probe(machine)).items() if status == "passed"]
    assert passed == ["compute", "arithmetic", "memory"]


def test_vulkan_1_1_takes_addresses_from_the_extension(machine):
    extensions = ["VK_NVX_binary_import", "VK_KHR_buffer_device_address"]
    install(machine, capable_device(version="1.1", extensions=extensions))
    assert statuses(probe(machine, "cu-launch")) == {"cu-launch": "passed"}


def test_nothing_runs_unless_asked(machine):
    driver = install(machine, log=True)
    assert "probes" not in machine.report()["devices"][0]
    assert driver.calls("vkCreateDevice") == []


def test_names_pick_probes(machine):
    driver = install(machine, log=True)
    assert statuses(probe(machine, "memory", "cu-launch")) == {"memory": "passed", "cu-launch": "passed"}
    assert {call["command"] for call in driver.calls()}.isdisjoint({"scramble", "vkCmdCudaLaunchKernelNV"})


@pytest.mark.parametrize(("free", "count"), [(GIB, 1), (3 * GIB, 2)])
def test_probes_share_a_device_but_for_slow_compiles_on_a_roomy_card(machine, free, count):
    heaps = ((80 * GIB, True), (GIB, False))
    driver = install(machine, capable_device(heaps=heaps, free=free), log=True)
    results = probe(machine, "compute", "generated-compute", "generated-commands", "tosa", "matrices")
    assert set(statuses(results).values()) == {"passed"}
    assert len(driver.calls("vkCreateDevice")) == len(driver.calls("vkDestroyDevice")) == count


def test_an_unknown_name_is_refused(machine):
    assert "cu-launch" in machine.run("--probe=cuda", status=2).stderr


def test_only_the_chosen_device_is_probed(machine):
    driver = install(machine, capable_device("first"), capable_device("second"), log=True)
    machine.report("--probe=compute", "--device", "second")
    assert [call["device"] for call in driver.calls("vkCreateDevice")] == [1]


def test_compute_runs_on_each_compute_family(machine):
    driver = install(machine, log=True)
    assert probe(machine, "compute")["compute"]["queueFamilies"] == [0, 1]
    assert len(driver.calls("vkCmdDispatch")) == 2


def test_compute_records_present_capabilities(machine):
    install(machine)
    assert probe(machine, "compute")["compute"][PRESENT] == {
        "presentMask": [1],
        "modes": ["VK_DEVICE_GROUP_PRESENT_MODE_LOCAL_BIT_KHR", "VK_DEVICE_GROUP_PRESENT_MODE_SUM_BIT_KHR"],
    }


def test_present_capabilities_need_a_swapchain(machine):
    install(machine, capable_device(extensions=without("VK_KHR_swapchain")))
    assert PRESENT not in probe(machine, "compute")["compute"]


def test_refused_present_capabilities_are_unknown(machine):
    install(machine, faults=[Fault(PRESENT, "error", "VK_ERROR_OUT_OF_HOST_MEMORY")])
    result = probe(machine, "compute")["compute"]
    assert (result["status"], result[PRESENT]) == ("passed", None)


def test_cuda_module_has_exact_sizes_and_two_launches(machine):
    driver = install(machine, log=True)
    result = probe(machine, "cuda-module")["cuda-module"]
    ptx = (ROOT / "src/worker/probes/shaders/mirror.ptx").read_bytes()
    sizes = [call["inputs"]["dataSize"] for call in driver.calls("vkCreateCudaModuleNV")]
    assert sizes == [len(ptx) + 1, result["cacheBytes"]]
    assert len(driver.calls("vkCmdCudaLaunchKernelNV")) == 2


@pytest.mark.parametrize(
    ("name", "member", "value"),
    [
        ("generated-compute", "deviceGeneratedComputePipelines", False),
        ("generated-commands", "supportedIndirectCommandsShaderStagesPipelineBinding", []),
    ],
)
def test_without_pipeline_choice_the_dispatch_alone_is_proven(machine, name, member, value):
    install(machine, capable_device(**{member: value}))
    result = probe(machine, name)[name]
    assert (result["status"], result["choosesPipelines"]) == ("passed", False)
    assert result["detail"].startswith("dispatch alone")
    assert member in result["detail"]


def test_generated_commands_may_need_no_scratch_memory(machine):
    install(machine, capable_device(settings={"preprocessBytes": 0}))
    assert set(statuses(probe(machine, "generated-compute", "generated-commands")).values()) == {"passed"}


@pytest.mark.parametrize(
    ("name", "missing"),
    [
        ("generated-compute", "VK_NV_device_generated_commands_compute"),
        ("generated-compute", "deviceGeneratedCompute"),
        ("generated-commands", "VK_EXT_device_generated_commands"),
        ("generated-commands", "deviceGeneratedCommands"),
        ("generated-commands", "supportedIndirectCommandsShaderStages"),
        ("cuda-module", "VK_NV_cuda_kernel_launch"),
        ("cuda-module", "cudaKernelLaunchFeatures"),
        ("cu-launch", "VK_NVX_binary_import"),
        ("cu-launch", "bufferDeviceAddress"),
        ("tosa", "VK_ARM_data_graph_instruction_set_tosa"),
        ("tosa", "dataGraphShaderModule"),
        ("matrices", "VK_KHR_cooperative_matrix"),
        ("matrices", "cooperativeMatrix"),
        ("matrices", "cooperativeMatrixSupportedStages"),
    ],
)
def test_unsupported_names_what_is_missing(machine, name, missing):
    options = {"extensions": without(missing)} if missing.startswith("VK_") else {missing: 0}
    driver = install(machine, capable_device(**options), log=True)
    result = probe(machine, name)[name]
    assert result["status"] == "unsupported"
    assert result["detail"].endswith(missing)
    assert driver.calls("vkCreateDevice") == []


@pytest.mark.parametrize("sparse", [True, False])
def test_memory_types_of_buffers_and_images(machine, sparse):
    device = capable_device(sparseBinding=sparse)
    for name, answer in device.formats.items():
        depth = ["VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT"] * (name == "VK_FORMAT_D32_SFLOAT")
        colour = ["VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT"] * (name == "VK_FORMAT_R8G8B8A8_UNORM")
        answer["VkFormatProperties"] |= {"optimalTilingFeatures": depth, "linearTilingFeatures": colour}
    install(machine, device)
    result = probe(machine, "memory")["memory"]
    assert result["bufferMemoryTypes"] == [0, 1]
    assert [list(row.values()) for row in result["imageMemoryTypes"]] == [
        ["VK_FORMAT_R8G8B8A8_UNORM", "VK_IMAGE_TILING_LINEAR", [1], [], []],
        ["VK_FORMAT_D32_SFLOAT", "VK_IMAGE_TILING_OPTIMAL", [0, 1], [0, 1], [0] * sparse],
    ]


def test_an_image_that_cannot_be_created_has_unknown_types(machine):
    install(machine, faults=[Fault("vkCreateImage", "error", "VK_ERROR_OUT_OF_DEVICE_MEMORY")])
    assert probe(machine, "memory")["memory"]["imageMemoryTypes"][0]["regular"] is None
