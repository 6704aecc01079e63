"""VulkanCapsViewer's reports."""

import pytest

from support.foreign import SAMPLED, capsviewer, imported, imported_device, notes

LOCATIONS = ("VK_EXT_sample_locations", "SampleLocationsPropertiesEXT")
DRIVER = ("VK_KHR_driver_properties", "DriverProperties")
MAINTENANCE3 = ("VK_KHR_maintenance3", "Maintenance3Properties")
ROWS = [
    (LOCATIONS, "variableSampleLocations", "false", False),
    (LOCATIONS, "variableSampleLocations", "true", True),
    (LOCATIONS, "variableSampleLocations", 1, True),
    (LOCATIONS, "sampleLocationSubPixelBits", "4", 4),
    (LOCATIONS, "sampleLocationSampleCounts", "130", ["VK_SAMPLE_COUNT_2_BIT", "0x80"]),
    (LOCATIONS, "maxSampleLocationGridSize", [2, 4], {"width": 2, "height": 4}),
    (LOCATIONS, "sampleLocationCoordinateRange", ["0.25", 0.9375], [0.25, 0.9375]),
    (DRIVER, "driverID", "INTEL_OPEN_SOURCE_MESA", "VK_DRIVER_ID_INTEL_OPEN_SOURCE_MESA"),
    (DRIVER, "driverID", "3", "VK_DRIVER_ID_MESA_RADV"),
    (DRIVER, "conformanceVersion", "1.2.7.1", {"major": 1, "minor": 2, "subminor": 7, "patch": 1}),
    (MAINTENANCE3, "maxMemoryAllocationSize", "18446744073709486080", 18446744073709486080),
    (MAINTENANCE3, "maxPerSetDescriptors", -1, 2**32 - 1),
]


def list_extension(document, name):
    document["extensions"].append({"extensionName": name, "specVersion": 1})


@pytest.mark.parametrize(("place", "name", "given", "expected"), ROWS, ids=str)
def test_a_property_row_finds_its_struct_and_type(machine, place, name, given, expected):
    document, (extension, structure) = capsviewer(), place
    list_extension(document, extension)
    # Some releases write a row twice.
    document["extended"]["deviceproperties2"] = [{"extension": extension, "name": name, "value": given}] * 2
    value = imported_device(machine, document)["properties"]["VkPhysicalDevice" + structure][name]
    assert (value, type(value)) == (expected, type(expected))


def test_feature_rows_go_by_extension_and_not_by_name_alone(machine):
    document = capsviewer()
    for extension, name, supported in [
        ("VK_KHR_buffer_device_address", "bufferDeviceAddress", True),
        ("VK_EXT_buffer_device_address", "bufferDeviceAddress", False),
        ("VK_KHR_shader_draw_parameters", "shaderDrawParameters", True),
        ("VK_KHR_multiview", "noSuchFeature", True),
        ("VK_XYZ_future", "future", True),
    ]:
        list_extension(document, extension)
        document["extended"]["devicefeatures2"].append(
            {"extension": extension, "name": name, "supported": supported}
        )
    report = imported(machine, document)
    features = report["devices"][0]["features"]
    assert features["VkPhysicalDeviceBufferDeviceAddressFeatures"]["bufferDeviceAddress"] is True
    assert features["VkPhysicalDeviceBufferDeviceAddressFeaturesEXT"]["bufferDeviceAddress"] is False
    assert features["VkPhysicalDeviceShaderDrawParametersFeatures"] == {"shaderDrawParameters": True}
    assert "VK_KHR_multiview.noSuchFeature, VK_XYZ_future" in notes(report)["import-unknown-names"]


def test_core_sections(machine):
    document = capsviewer()
    document["core11"] = {"features": {"multiview": 1}, "properties": {"deviceUUID": [*range(16)]}}
    document["core11"]["properties"]["deviceLUID"] = [*range(16)]
    document["core14"] = {"properties": {"copySrcLayoutCount": 1, "pCopySrcLayouts": [1, 0]}}
    document["propertiesCore12"] = {"driverName": "radv"}
    document["properties"]["subgroupProperties"] = {"subgroupSize": 64}
    device = imported_device(machine, document)
    properties = {
        name.removeprefix("VkPhysicalDevice"): value for name, value in device["properties"].items()
    }
    assert device["features"]["VkPhysicalDeviceVulkan11Features"]["multiview"] is True
    assert properties["Vulkan11Properties"]["deviceLUID"] == "0001020304050607"
    assert properties["Vulkan14Properties"]["pCopySrcLayouts"] == ["VK_IMAGE_LAYOUT_GENERAL"]
    assert properties["SubgroupProperties"]["subgroupSize"] == 64
    assert device["summary"]["uuid"] == "00010203-0405-0607-0809-0a0b0c0d0e0f"
    assert device["summary"]["driver"] == "radv"


def test_limits_and_heaps(machine):
    document = capsviewer()
    given = {"sparseAddressSpaceSize": "0xffffffffff", "timestampPeriod": None, "minTexelOffset": -8}
    document["properties"]["limits"] = given | {"maxSamplerLodBias": 15.99609375, "maxViewports": "010"}
    device = imported_device(machine, document)
    limits = device["properties"]["VkPhysicalDeviceProperties"]["limits"]
    assert [limits[name] for name in document["properties"]["limits"]] == [2**40 - 1, None, -8, 15.996094, 10]
    assert device["memory"]["memoryHeaps"] == [
        {"size": 8 << 30, "flags": ["VK_MEMORY_HEAP_DEVICE_LOCAL_BIT"]}
    ]
    assert (device["summary"]["vramBytes"], device["summary"]["type"]) == (8 << 30, "discrete")


@pytest.mark.parametrize("flags", [2**31 + 1, str(2**31 + 1), -(2**31) + 1, str(-(2**31) + 1)])
def test_format_flags_in_every_spelling(machine, flags):
    document = capsviewer()
    document["formats"][0][1]["bufferFeatures"] = flags
    found = imported_device(machine, document)["formats"]["VK_FORMAT_R8_UNORM"]["VkFormatProperties"]
    assert found["bufferFeatures"] == [SAMPLED, "0x80000000"]


def test_blanks_are_unknown(machine):
    document = capsviewer()
    document["properties"] |= {"deviceName": "", "vendorID": 0}
    document["core11"] = {"properties": {"deviceUUID": [0] * 16}}
    document["memory"] = {"memoryHeapCount": 0, "memoryHeaps": [], "memoryTypeCount": 0, "memoryTypes": []}
    list_extension(document, "")
    list_extension(document, "VK_KHR_swapchain")
    device = imported_device(machine, document)
    assert [device["summary"][key] for key in ("name", "vendor", "uuid", "vramBytes")] == [None] * 4
    assert list(device["extensions"]) == ["VK_KHR_swapchain"]


def test_host_and_instance(machine):
    document = capsviewer()
    document["environment"] |= {"name": "win\x01dows\x00junk", "version": "11", "ostype": -5}
    document["properties"]["displayName"] = "Phone"
    layer = {"layerName": "VK_LAYER_x", "specVersion": 1, "implementationVersion": 2, "description": "x"}
    surface = [{"extensionName": "VK_KHR_surface", "specVersion": 25}]
    document["instance"] = {"extensions": surface, "layers": [layer | {"extensions": []}]}
    report = imported(machine, document)
    assert [report["host"][key] for key in ("os", "arch", "model")] == ["win\x01dows 11", "x86_64", "Phone"]
    assert report["devices"][0]["summary"]["name"] == "Small GPU"
    assert report["instance"]["extensions"] == {"VK_KHR_surface": 25}
    assert report["instance"]["layers"] == [layer | {"extensions": {}}]
    assert report["source"]["version"] == "3.11"
    assert "VP_KHR_roadmap_2022" not in str(report)


@pytest.mark.parametrize("key", ["surfacecapabilites", "surfaceCapabilities"])
def test_the_surface_under_either_spelling(machine, key):
    surface = {"validSurface": True, "surfaceExtension": "VK_KHR_win32_surface", "minImageCount": 2}
    surface |= {"presentmodes": [2], "surfaceformats": [{"colorSpace": 0, "format": 9}]}
    queries = imported_device(machine, capsviewer() | {key: surface})["queries"]
    assert [row["input"] for (row,) in queries.values()] == [{"surface": "win32"}] * 3
    limits, formats, modes = (row["output"] for (row,) in queries.values())
    assert (
        limits["surfaceCapabilities"]["minImageCount"],
        limits["surfaceCapabilities"]["currentExtent"],
    ) == (2, None)
    assert [found["surfaceFormat"]["format"] for found in formats] == ["VK_FORMAT_R8_UNORM"]
    assert modes == ["VK_PRESENT_MODE_FIFO_KHR"]
    for nothing in (None, {"validSurface": False}):
        assert imported_device(machine, capsviewer() | {key: nothing})["queries"] is None
