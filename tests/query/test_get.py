import pytest

from support.audit import GIB, LIMITS, WIDE_SAMPLED, WIDE_STORAGE, device, report, save


@pytest.fixture
def get(machine):
    def run(*arguments, saved=None, **options):
        source = save(machine, "report.json", saved or report(device()))
        return machine.run("get", *arguments, "--from", source, **options)

    return run


@pytest.mark.parametrize(
    ("name", "printed"),
    [
        ("activeComputeUnitCount", "96"),
        ("ACTIVECOMPUTEUNITCOUNT", "96"),
        ("sparseBinding", "false"),
        ("sparseAddressSpaceSize", str(2**64 - 2)),
        ("maxImageDimension2D", "16384"),
        ("limits.maximagedimension2d", "16384"),
        ("VkPhysicalDeviceLimits.maxImageDimension2D", "16384"),
        (f"{LIMITS}.maxImageDimension2D", "16384"),
        ("maxComputeWorkGroupSize", "1024, 1024, 64"),
        ("maxComputeWorkGroupSize[2]", "64"),
        ("timelineSemaphore", "true"),
        ("VkPhysicalDeviceTimelineSemaphoreFeaturesKHR.timelineSemaphore", "true"),
        (
            "VkPhysicalDevicePointClippingProperties.pointClippingBehavior",
            "VK_POINT_CLIPPING_BEHAVIOR_ALL_CLIP_PLANES",
        ),
        ("subgroupSupportedStages", "VK_SHADER_STAGE_COMPUTE_BIT"),
        ("meshShader", "true"),
        ("vkphysicaldevicemeshshaderfeaturesext", "meshShader = true\ntaskShader = false"),
        ("vk_khr_swapchain", "70"),
        ("extensions.VK_KHR_swapchain", "70"),
        ("VK_KHR_surface", "25"),
        ("VK_FORMAT_A4R4G4B4_UNORM_PACK16_EXT.bufferFeatures", "none"),
        ("r8_srgb", "VkFormatProperties.optimalTilingFeatures = none"),
        ("vramBytes", str(16 * GIB)),
        ("driverVersion", "535.104.05"),
        ("summary.name", "Test GPU"),
        ("queueFamilies.1.queueCount", "4"),
        ("memoryHeaps[0].size", str(16 * GIB)),
        ("probes.compute.status", "passed"),
        ("tosa", "PRO-INT"),
        ("host.name", "node1"),
        ("mesh-shader", "true"),
        ("sparse", "false"),
        ("gpus", "1"),
        ("heaps[0].size", str(16 * GIB)),
        ("videoProfiles[1].maxCodedExtent.width", "2048"),
        ("A4R4G4B4_UNORM_PACK16.optimalTilingFeatures", f"{WIDE_SAMPLED}, {WIDE_STORAGE}"),
    ],
)
def test_one_name_on_one_device_prints_just_the_value(get, name, printed):
    result = get(name, status=0)
    assert (result.stdout, result.stderr) == (printed + "\n", "")


@pytest.mark.parametrize(
    ("name", "state", "status"),
    [
        ("VK_NV_cuda_kernel_launch", "unsupported", 1),
        ("VK_ACME_time_travel", "unsupported", 1),
        ("deviceGeneratedComputePipelines", "unsupported", 1),
        ("VkPhysicalDeviceVulkan14Features", "unsupported", 1),
        ("VK_FORMAT_A8_UNORM", "unsupported", 1),
        ("vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR", "unsupported", 1),
        ("queueFamilies[2]", "unsupported", 1),
        ("rayQuery", "unknown", 3),  # the extension is listed, and its struct is not
        ("VK_FORMAT_R8_UNORM", "unknown", 3),
        ("uuid", "unknown", 3),
        ("probes.cu-launch", "unknown", 3),
    ],
)
def test_unsupported_and_unknown_differ_and_print_no_value(get, name, state, status):
    result = get(name, status=status)
    assert result.stdout == ""
    assert state in result.stderr
    [entry] = get(name, "--json", status=status).json["results"]
    assert (entry["state"], entry["value"]) == (state, None)


def test_a_name_in_several_rows_lists_its_paths(get):
    result = get("queueCount", status=2)
    assert result.stdout.splitlines() == [
        "queueFamilies[0].VkQueueFamilyProperties.queueCount = 1",
        "queueFamilies[1].VkQueueFamilyProperties.queueCount = 4",
    ]
    assert "ambiguous" in result.stderr


@pytest.mark.parametrize(
    ("name", "namesake"),
    [("meshShader", "MeshShaderFeaturesNV"), ("bufferDeviceAddress", "BufferDeviceAddressFeaturesEXT")],
)
def test_a_namesake_has_no_say(get, name, namesake):
    both = device()
    both["features"][f"VkPhysicalDevice{namesake}"] = {name: False}
    assert get(name, saved=report(both), status=0).stdout == "true\n"
    assert get(f"VkPhysicalDevice{namesake}.{name}", saved=report(both), status=0).stdout == "false\n"


@pytest.mark.parametrize(
    ("misspelt", "meant"),
    [
        ("activeComputUnitCount", "activeComputeUnitCount"),
        ("VK_KHR_swapchian", "VK_KHR_swapchain"),
        ("limits.maxViewport", "maxViewports"),
        ("vram", "vramBytes"),
        ("BC7", "VK_FORMAT_BC7_SRGB_BLOCK or VK_FORMAT_BC7_UNORM_BLOCK"),
        ("ray-tracin", "ray-tracing"),
        ("KHR_mesh_shader", "VK_EXT_mesh_shader"),
        ("host.nme", "name"),
        ("VK_KHR_ray*", "VK_KHR_ray_query"),
        ("probes.comptue", "compute"),
        ("VkPhysicalDeviceFeatures.geometryShadr", "geometryShader"),
    ],
)
def test_a_misspelt_name_suggests_the_nearest(get, misspelt, meant):
    result = get(misspelt, status=2)
    assert f"did you mean {meant}" in result.stderr
    assert result.stdout == ""


@pytest.mark.parametrize(
    "name", ["", "...", "7", "x" * 5000, "VK_QUEUE_COMPUTE_BIT", "VK_KHR_a,VK_KHR_b", "flags"]
)
def test_what_is_no_name_is_refused(get, name):
    assert "capsdump: " in get(name, status=2).stderr


def test_keys_of_a_later_release_can_be_asked_for(get):
    newer = device()
    newer["features"]["VkPhysicalDeviceTimeTravelFeaturesACME"] = {"timeTravel": True}
    assert get("timetravel", saved=report(newer), status=0).stdout == "true\n"


def test_several_names_and_devices_are_labelled(get):
    saved = report(device("One"), device("Two\x1b[2J", activeComputeUnitCount=60))
    assert get("activeComputeUnitCount", "shaderCoreCount", saved=saved, status=1).stdout.splitlines() == [
        "GPU 0: One",
        "  activeComputeUnitCount = 96",
        "  shaderCoreCount = unsupported",
        "GPU 1: Two\\x1b[2J",
        "  activeComputeUnitCount = 60",
        "  shaderCoreCount = unsupported",
    ]
    assert get("activeComputeUnitCount", "--device", "two", saved=saved, status=0).stdout == "60\n"


def test_no_device(get):
    assert get("vramBytes", "--json", saved=report(), status=4).json["results"] == []


@pytest.mark.parametrize("command", ["get", "check", "pick", "diff"])
def test_each_command_has_its_own_help(capsdump, command):
    text = capsdump(command, "--help", status=0).stdout
    assert text.startswith(f"Usage: capsdump {command} ")
    assert f"\n  capsdump {command} " in text


def test_the_number_of_gpus_is_one_value_on_any_machine(machine):
    source = save(machine, "report.json", report(device("A"), device("B"), device("llvmpipe", type="cpu")))
    assert machine.run("get", "gpus", "--from", source, status=0).stdout == "2\n"
