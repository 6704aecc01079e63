"""Features, properties, memory, queue families and formats, against the test driver's model."""

import pytest

from support.answers import OPTICAL_FLOW, TOSA
from support.device import GIB, PROPERTIES_2, every_extension, packed_version
from support.driver import Device, Driver
from support.pinned import PINNED_VERSION, registry
from support.reports import assert_whole, device_named, problems

VERSIONS = ["1.0", "1.1", "1.2", "1.3", "1.4"]
DATA_GRAPH = ["VK_ARM_data_graph", "VK_ARM_data_graph_instruction_set_tosa"]


def test_every_member_of_every_struct_comes_back_with_its_own_value(each_loader):
    device = Device.everything(features="mixed")
    Driver(each_loader, device)
    report = each_loader.report()
    assert_whole(report, device)
    for section, root, count in (("features", "Features2", 277), ("properties", "Properties2", 127)):
        structs = registry().extenders[f"VkPhysicalDevice{root}"]
        assert report["devices"][0][section].keys() >= set(structs)
        assert len(structs) == count or registry().version != PINNED_VERSION


def test_no_feature_is_read_from_another_ones_place(machine):
    """A feature has only two values, so its pattern across several devices is what tells it from the rest."""
    devices = [Device.everything(f"GPU {n}", features=False) for n in range(10)]
    members = [(struct, member) for struct, values in devices[0].features.items() for member in values]
    assert len(members) < 2 ** len(devices) - 1
    for bit, device in enumerate(devices):
        for number, (struct, member) in enumerate(members, 1):
            device.features[struct][member] = bool(number >> bit & 1)
    Driver(machine, *devices)
    report = machine.report()
    for device in devices:
        assert device_named(report, device.name)["features"] == device.features


@pytest.mark.parametrize("extensions", [[], [PROPERTIES_2]], ids=["bare", "properties2"])
@pytest.mark.parametrize("version", VERSIONS)
def test_each_version_gets_the_structs_it_has_and_no_others(each_loader, version, extensions):
    device = Device(version=version, extensions=[*extensions, "VK_KHR_driver_properties", "VK_KHR_multiview"])
    Driver(each_loader, device)
    assert_whole(each_loader.report(), device)


@pytest.mark.parametrize("version", VERSIONS)
def test_every_extension_on_each_version(machine, version):
    device = Device(version=version, extensions=every_extension())
    Driver(machine, device)
    assert_whole(machine.report(), device)


@pytest.mark.parametrize("together", [True, False], ids=["one driver", "a driver each"])
def test_devices_of_every_version_side_by_side(each_loader, together):
    devices = [Device(f"Vulkan {version}", version=version) for version in VERSIONS]
    for group in [devices] if together else [[device] for device in devices]:
        Driver(each_loader, *group)
    report = each_loader.report()
    for device in devices:
        assert_whole(report, device)


def test_the_instance_is_asked_for_a_version_that_limits_no_device(each_loader):
    driver = Driver(each_loader, Device(version="1.4"), log=True)
    each_loader.report()
    asked = [call["inputs"]["apiVersion"] for call in driver.calls("vkCreateInstance")]
    assert asked
    assert min(asked) >= packed_version("1.4")


@pytest.mark.parametrize("part", range(6))
def test_a_sixth_of_the_extensions_brings_its_own_structs_and_formats(machine, part):
    """Most structs that need two extensions then lack one, and the driver aborts if they are chained."""
    names = [name for name in every_extension() if registry().extensions[name].kind == "device"]
    device = Device(version="1.1", extensions=names[part::6])
    Driver(machine, device)
    assert_whole(machine.report("--full"), device)


def test_one_devices_extension_is_not_asked_of_its_neighbour(machine):
    rich, plain = Device.everything("rich"), Device("plain", version="1.1")
    Driver(machine, rich, plain)
    report = machine.report()
    assert_whole(report, rich)
    assert_whole(report, plain)
    assert "vkGetPhysicalDeviceFragmentShadingRatesKHR" in device_named(report, "rich")["queries"]
    assert "vkGetPhysicalDeviceFragmentShadingRatesKHR" not in device_named(report, "plain")["queries"]


@pytest.mark.parametrize("unlocked", [False, True])
def test_the_two_plane_444_formats_are_asked_only_with_their_feature(machine, unlocked):
    device = Device(
        version="1.2", extensions=["VK_EXT_ycbcr_2plane_444_formats"], ycbcr2plane444Formats=unlocked
    )
    Driver(machine, device)
    formats = machine.report()["devices"][0]["formats"]
    assert ("VK_FORMAT_G8_B8R8_2PLANE_444_UNORM" in formats) == unlocked


def test_a_portability_driver_is_seen(each_loader):
    device = Device(extensions=["VK_KHR_portability_subset"])
    Driver(each_loader, device, portability=True)
    assert_whole(each_loader.report(), device)


@pytest.mark.parametrize("own_arrays", [False, True], ids=["caller's arrays", "driver's arrays"])
def test_tosa_for_each_family_and_operation(each_loader, own_arrays):
    device = Device(extensions=[*DATA_GRAPH, "VK_ARM_data_graph_optical_flow"])
    device.settings["ownArrays"] = own_arrays
    Driver(each_loader, device)
    families = each_loader.report()["devices"][0]["queueFamilies"]
    assert families[0]["dataGraph"] == []
    for index in (1, 2):
        pairs = device.answer("vkGetPhysicalDeviceQueueFamilyDataGraphPropertiesARM", queueFamilyIndex=index)
        expected = [dict(pair["VkQueueFamilyDataGraphPropertiesARM"]) for pair in pairs]
        for entry in expected[:3]:  # the fourth has a name that selects no struct
            command = "vkGetPhysicalDeviceQueueFamilyDataGraphEngineOperationPropertiesARM"
            entry |= device.answer(command, queueFamilyIndex=index, **entry["operation"])
        assert [list(entry)[2:] for entry in expected] == [[TOSA], [OPTICAL_FLOW], [TOSA], []]
        assert families[index]["dataGraph"] == expected


def test_a_data_graph_without_tosa_has_its_operations_and_is_asked_no_more(machine):
    device = Device(extensions=["VK_ARM_data_graph"])
    pairs = device.answer("vkGetPhysicalDeviceQueueFamilyDataGraphPropertiesARM", queueFamilyIndex=1)
    pairs[0]["VkQueueFamilyDataGraphPropertiesARM"]["operation"]["name"] = "TOSA.001000.1"
    Driver(machine, device)
    (entry,) = machine.report()["devices"][0]["queueFamilies"][1]["dataGraph"]
    assert entry == pairs[0]["VkQueueFamilyDataGraphPropertiesARM"]


def test_the_instance_section(each_loader):
    Driver(each_loader, Device("first"), Device("second"))
    instance = each_loader.report()["instance"]
    assert instance["apiVersion"].startswith("1.4.341" if "LD_LIBRARY_PATH" in each_loader.env else "1.")
    assert instance["extensions"][PROPERTIES_2] == registry().extensions[PROPERTIES_2].revision
    assert instance["layers"] == []
    assert sorted(instance["deviceGroups"], key=str) == [
        {"physicalDevices": [index], "subsetAllocation": False} for index in (0, 1)
    ]


def test_an_extension_that_the_registry_lacks_is_named(machine):
    Driver(machine, Device(extensions={"VK_EXT_from_the_future": 3, "VK_KHR_swapchain": 70}))
    report = machine.report()
    assert report["devices"][0]["extensions"]["VK_EXT_from_the_future"] == 3
    assert problems(report, "note", "VK_EXT_from_the_future")
    assert not problems(report, mentioning="VK_KHR_swapchain")


@pytest.mark.parametrize(("revision", "named"), [(1, True), (2, False)])
def test_a_struct_newer_than_the_drivers_revision_is_named(machine, revision, named):
    Driver(machine, Device(extensions={"VK_ARM_shader_core_builtins": revision}))
    assert (
        bool(problems(machine.report(), "note", "VkPhysicalDeviceShaderCoreBuiltinsPropertiesARM")) == named
    )


def test_the_same_machine_gives_the_same_bytes(machine):
    Driver(machine, Device.everything())
    Driver(machine, Device("other"))
    first, second = (
        [
            line
            for line in machine.run("--full", "--json", status=0).stdout.splitlines()
            if "capturedAt" not in line
        ]
        for _ in range(2)
    )
    assert first == second


def test_the_fingerprint_follows_capabilities_and_not_identity(machine):
    def card(pci, budget, *extensions):
        device = Device("card", pci=pci, extensions=["VK_EXT_memory_budget", *extensions])
        device.memory["VkPhysicalDeviceMemoryBudgetPropertiesEXT"]["heapBudget"][0] = budget
        return device.set(deviceUUID=[int(pci[5:7])] * 16)

    Driver(machine, card("0000:01:00.0", GIB), card("0000:02:00.0", 2 * GIB))
    Driver(machine, card("0000:03:00.0", GIB, "VK_KHR_swapchain"))
    devices = sorted(machine.report()["devices"], key=lambda device: device["summary"]["pciAddress"])
    first, twin, other = (device["fingerprint"] for device in devices)
    assert first == twin != other


@pytest.mark.parametrize(
    ("vendor", "driver_id", "packed", "info", "spelled"),
    [
        (0x10DE, "NVIDIA_PROPRIETARY", 0x85C80040, "535.288.01", "535.288.01"),
        (0x10DE, "MESA_NVK", packed_version("25.0.1"), "Mesa 25.0.1", "25.0.1"),
        (0x8086, "INTEL_PROPRIETARY_WINDOWS", 101 << 14 | 6793, "", "101.6793"),
        (0x8086, "INTEL_OPEN_SOURCE_MESA", 101 << 14 | 6793, "", "0.405.2697"),
    ],
)
def test_a_driver_version_reads_as_its_maker_writes_it(machine, vendor, driver_id, packed, info, spelled):
    members = {"driverID": f"VK_DRIVER_ID_{driver_id}", "driverVersion": packed, "driverInfo": info}
    Driver(machine, Device(vendorID=vendor, **members))
    (device,) = machine.report()["devices"]
    assert device["summary"]["driverVersion"] == spelled
    assert device["properties"]["VkPhysicalDeviceProperties"]["driverVersion"] == packed


@pytest.mark.parametrize(
    ("members", "heaps", "vram"),
    [
        ({}, [(16 * GIB - 2**28, True), (32 * GIB, False), (2**28, True)], 16 * GIB),
        (
            {"vendorID": 0x10DE, "driverID": "VK_DRIVER_ID_NVIDIA_PROPRIETARY"},
            [(24 * GIB, True), (32 * GIB, False), (246 << 20, True)],
            24 * GIB,
        ),
        (
            {"vendorID": 0x8086, "deviceType": "VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU"},
            [(6 * GIB, True)],
            0,
        ),
    ],
    ids=["a heap split in two", "a window onto a heap", "integrated"],
)
def test_vram(machine, members, heaps, vram):
    Driver(machine, Device(heaps=heaps, **members))
    assert machine.report()["devices"][0]["summary"]["vramBytes"] == vram


@pytest.mark.parametrize(
    ("selector", "indexes"),
    [*((str(index), [index]) for index in range(6)), ("odd", [1, 3, 5]), ("GPU", [*range(6)])],
)
def test_device_keeps_just_those_that_match_and_their_problems(machine, selector, indexes):
    names = [f"GPU {'odd' if index % 2 else 'even'}" for index in range(6)]
    Driver(machine, *(Device(name, extensions=["VK_EXT_not_in_any_registry"]) for name in names))
    report = machine.report("--device", selector)
    assert [device["index"] for device in report["devices"]] == indexes
    assert [problem["device"] for problem in problems(report, mentioning="not_in_any")] == indexes
