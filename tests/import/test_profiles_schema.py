"""vulkaninfo's files and gpuinfo.org's exports."""

import json

import pytest

from support.foreign import SAMPLED, block, gpuinfo, imported, imported_device, notes, vulkaninfo

UINT64_MAX = 2**64 - 1
LAYOUTS = ("HostImageCopyProperties", "pCopyDstLayouts")
STAGES = ("SubgroupProperties", "supportedStages")
TIMELINE = ("TimelineSemaphoreProperties", "maxTimelineSemaphoreValueDifference")
DRIVER_ID = ("DriverProperties", "driverID")
SPELLINGS = [
    (("DrmPropertiesEXT", "primaryMajor"), "226", 226),
    (("DriverProperties", "driverInfo"), "101.8826", "101.8826"),
    (("DriverProperties", "driverInfo"), 101.5, "101.5"),
    (("ConservativeRasterizationPropertiesEXT", "primitiveOverestimationSize"), 2, 2.0),
    (TIMELINE, UINT64_MAX, UINT64_MAX),
    (TIMELINE, UINT64_MAX - 1, UINT64_MAX - 1),
    (TIMELINE, str(UINT64_MAX - 1), UINT64_MAX - 1),
    (TIMELINE, -1, UINT64_MAX),
    (TIMELINE, 18446744073709552000, UINT64_MAX),
    (TIMELINE, "18446744073709552000", UINT64_MAX),
    (STAGES, [], []),
    (STAGES, "33", ["VK_SHADER_STAGE_VERTEX_BIT", "VK_SHADER_STAGE_COMPUTE_BIT"]),
    (STAGES, ["VK_SHADER_STAGE_VERTEX_BIT", "VK_SHADER_STAGE_ALL"], ["VK_SHADER_STAGE_VERTEX_BIT"]),
    (
        STAGES,
        ["VK_SHADER_STAGE_MESH_BIT_NV", "VK_SHADER_STAGE_VERTEX_BIT"],
        ["VK_SHADER_STAGE_VERTEX_BIT", "VK_SHADER_STAGE_MESH_BIT_EXT"],
    ),
    (
        LAYOUTS,
        ["VK_IMAGE_LAYOUT_GENERAL", 0, 77],
        ["VK_IMAGE_LAYOUT_GENERAL", "VK_IMAGE_LAYOUT_UNDEFINED", 77],
    ),
    (LAYOUTS, ["VK_UNKNOWN_VkImageLayout_value1000232000"], ["VK_IMAGE_LAYOUT_RENDERING_LOCAL_READ"]),
    (LAYOUTS, "NULL", None),
    (DRIVER_ID, "VK_DRIVER_ID_AMD_PROPRIETARY_KHR", "VK_DRIVER_ID_AMD_PROPRIETARY"),
    (DRIVER_ID, "VK_DRIVER_ID_MOLTENVK_KHR", "VK_DRIVER_ID_MOLTENVK"),
    (DRIVER_ID, None, None),
]
NONSENSE = [
    (DRIVER_ID, "_KHR"),
    (DRIVER_ID, "VK_FORMAT_R8_UNORM"),
    (TIMELINE, "many"),
    (TIMELINE, 1.5),
    (TIMELINE, 1e30),
    (("SubgroupProperties", "subgroupSize"), 2**32),
    (("SubgroupProperties", "quadOperationsInAllStages"), "maybe"),
    (STAGES, [{}]),
    (("IDProperties", "deviceUUID"), [1, 2, 3]),
    (("MeshShaderPropertiesEXT", "maxMeshWorkGroupSize"), [1, 2]),
]


def with_property(machine, place, value):
    """The report of a file with this one property, and what became of it."""
    structure, member = "VkPhysicalDevice" + place[0], place[1]
    document = vulkaninfo()
    block(document)["properties"][structure] = {member: value}
    block(document)["extensions"] |= {"VK_EXT_host_image_copy": 1, "VK_EXT_mesh_shader": 1}
    report = imported(machine, document)
    return report, report["devices"][0]["properties"][structure][member]


@pytest.mark.parametrize(("place", "given", "expected"), SPELLINGS, ids=str)
def test_the_registrys_type_decides_what_a_value_means(machine, place, given, expected):
    report, value = with_property(machine, place, given)
    assert (value, type(value)) == (expected, type(expected))
    assert list(notes(report)) == ["import-partial"]


@pytest.mark.parametrize(("place", "given"), NONSENSE, ids=str)
def test_nonsense_is_unknown_and_noted(machine, place, given):
    report, value = with_property(machine, place, given)
    assert value is None
    assert place[1] in notes(report)["import-unreadable-values"]


def test_a_null_pointer_with_no_count_is_an_empty_list(machine):
    document, name = vulkaninfo(), "VkPhysicalDeviceLayeredApiPropertiesListKHR"
    block(document)["extensions"]["VK_KHR_maintenance7"] = 1
    block(document)["properties"][name] = {"layeredApiCount": 0, "pLayeredApis": "NULL"}
    assert imported_device(machine, document)["properties"][name] == {"pLayeredApis": []}


def test_aliases_merge_but_equal_member_names_do_not(machine):
    document, replay = vulkaninfo(), "bufferDeviceAddressCaptureReplay"
    block(document)["extensions"]["VK_EXT_buffer_device_address"] = 2
    block(document)["features"] = {
        "VkPhysicalDeviceVariablePointerFeaturesKHR": {"variablePointers": True},
        "VkPhysicalDeviceVariablePointersFeatures": {"variablePointersStorageBuffer": False},
        "VkPhysicalDeviceVulkan12Features": {replay: True},
        "VkPhysicalDeviceBufferAddressFeaturesEXT": {replay: False},
    }
    features = imported_device(machine, document)["features"]
    assert features.pop("VkPhysicalDeviceVariablePointersFeatures") == {
        "variablePointersStorageBuffer": False,
        "variablePointers": True,
    }
    assert {name: members[replay] for name, members in features.items()} == {
        "VkPhysicalDeviceVulkan12Features": True,
        "VkPhysicalDeviceBufferDeviceAddressFeaturesEXT": False,
    }


def test_a_blank_struct_that_the_device_cannot_have_is_left_out(machine):
    document = vulkaninfo()
    block(document)["features"] = {
        "VkPhysicalDeviceRayQueryFeaturesKHR": {"rayQuery": False},
        "VkPhysicalDeviceMaintenance4Features": {"maintenance4": False},
    }
    assert list(imported_device(machine, document)["features"]) == ["VkPhysicalDeviceMaintenance4Features"]


def test_names_that_the_registry_lacks(machine):
    document = vulkaninfo()
    block(document)["extensions"]["VK_EXT_video_encode_h264"] = 9
    block(document)["features"]["VkPhysicalDeviceFromTheFuture"] = {"x": True}
    block(document)["formats"]["VK_FORMAT_FROM_THE_FUTURE"] = {}
    report = imported(machine, document)
    assert report["devices"][0]["extensions"]["VK_EXT_video_encode_h264"] == 9
    assert "VkPhysicalDeviceFromTheFuture, VK_FORMAT_FROM_THE_FUTURE" in notes(report)["import-unknown-names"]


def test_chained_structs_of_formats_and_queue_families(machine):
    document = vulkaninfo()
    wide = ["VK_FORMAT_FEATURE_2_STORAGE_READ_WITHOUT_FORMAT_BIT"]
    block(document)["formats"]["VK_FORMAT_A4B4G4R4_UNORM_PACK16_EXT"] = {
        "VkFormatProperties": {"bufferFeatures": [SAMPLED]},
        "VkFormatProperties3KHR": {"bufferFeatures": wide},
    }
    status = {"VkQueueFamilyQueryResultStatusPropertiesKHR": {"queryResultStatusSupport": True}}
    block(document)["queueFamiliesProperties"][0] |= status
    device = imported_device(machine, document)
    assert (
        device["formats"]["VK_FORMAT_A4B4G4R4_UNORM_PACK16"]["VkFormatProperties3"]["bufferFeatures"] == wide
    )
    assert device["queueFamilies"][0].items() > status.items()
    # The tool knew that extension, so its other format was asked about.
    assert device["formats"]["VK_FORMAT_A4R4G4B4_UNORM_PACK16"]["VkFormatProperties"]["bufferFeatures"] == []


def test_a_file_with_no_formats_or_extensions_says_nothing_of_them(machine):
    document = vulkaninfo()
    block(document)["formats"] = {}
    del block(document)["extensions"]
    device = imported_device(machine, document)
    assert [device[section] for section in ("formats", "extensions", "memory", "queries")] == [None] * 4


def test_a_portability_devices_second_block(machine):
    document, subset = vulkaninfo(), "VkPhysicalDevicePortabilitySubsetFeaturesKHR"
    document["capabilities"]["macos-specific"] = {
        "extensions": {"VK_KHR_portability_subset": 1},
        "features": {subset: {"triangleFans": False, "events": True}},
    }
    document["profiles"]["VP_VULKANINFO_Small_portability_subset"] = {
        "capabilities": ["device", "macos-specific"]
    }
    device = imported_device(machine, document)
    assert list(device["extensions"]) == ["VK_KHR_portability_subset", "VK_KHR_swapchain"]
    assert (device["features"][subset]["triangleFans"], device["features"][subset]["events"]) == (False, True)


def test_an_unpadded_date(machine):
    assert imported(machine, vulkaninfo())["source"]["date"] == "2026-07-09"


def test_a_listed_codec_that_the_file_has_no_profile_of_is_unknown(machine):
    def info(codec):
        return {
            "VkVideoProfileInfoKHR": {
                "videoCodecOperation": f"VK_VIDEO_CODEC_OPERATION_DECODE_{codec}_BIT_KHR",
                "chromaSubsampling": ["VK_VIDEO_CHROMA_SUBSAMPLING_420_BIT_KHR"],
            }
        }

    def entry(codec):
        picture = {
            "format": "VK_FORMAT_R8_UNORM",
            "imageUsageFlags": ["VK_IMAGE_USAGE_VIDEO_DECODE_DPB_BIT_KHR"],
        }
        return {
            "profile": info(codec),
            "capabilities": {"VkVideoCapabilitiesKHR": {"maxDpbSlots": 9}},
            "formats": [{"VkVideoFormatPropertiesKHR": picture}],
        }

    def save(name, *codecs):
        document = vulkaninfo()
        block(document)["extensions"] |= {
            f"VK_KHR_video_{part}": 1 for part in ("queue", "decode_queue", "decode_av1", "decode_vp9")
        }
        block(document)["videoProfiles"] = [entry(codec) for codec in codecs]
        (machine.home / name).write_text(json.dumps(document))

    def status_of_check(codec, report):
        profile = {"version": 1, "api-version": "1.0.0", "capabilities": ["video"]}
        needs = {
            "capabilities": {"video": {"videoProfiles": [entry(codec)]}},
            "profiles": {"VP_TEST": profile},
        }
        (machine.home / "needs.json").write_text(json.dumps(needs))
        return machine.run("check", "needs.json", "--from", report).returncode

    save("old.json", "AV1")
    save("new.json", "AV1", "VP9")
    assert [status_of_check(codec, "old.json") for codec in ("AV1", "VP9", "H264")] == [0, 3, 1]
    assert status_of_check("VP9", "new.json") == 0
    assert machine.run("diff", "new.json", "old.json", "--json").json["changes"] == []


def test_video_profiles_become_rows(machine):
    depth = ["VK_VIDEO_COMPONENT_BIT_DEPTH_8_BIT_KHR"]
    info = {
        "videoCodecOperation": "VK_VIDEO_CODEC_OPERATION_DECODE_AV1_BIT_KHR",
        "chromaSubsampling": ["VK_VIDEO_CHROMA_SUBSAMPLING_420_BIT_KHR"],
        "lumaBitDepth": depth,
        "chromaBitDepth": depth,
    }
    av1 = {
        "VkVideoDecodeAV1ProfileInfoKHR": {
            "stdProfile": "STD_VIDEO_AV1_PROFILE_MAIN",
            "filmGrainSupport": False,
        }
    }
    level = {"VkVideoDecodeAV1CapabilitiesKHR": {"maxLevel": "STD_VIDEO_AV1_LEVEL_6_1"}}
    usage = ["VK_IMAGE_USAGE_VIDEO_DECODE_DPB_BIT_KHR"]
    document = vulkaninfo()
    block(document)["videoProfiles"] = [
        {
            "profile": {"VkVideoProfileInfoKHR": info, **av1},
            "capabilities": {"VkVideoCapabilitiesKHR": {"maxDpbSlots": 9}, **level},
            "formats": [
                {"VkVideoFormatPropertiesKHR": {"format": "VK_FORMAT_R8_UNORM", "imageUsageFlags": usage}}
            ],
        }
    ]
    queries = imported_device(machine, document)["queries"]
    labels = {"codec": "AV1 Decode", "profile": "Main without film grain support"}
    (row,) = queries["vkGetPhysicalDeviceVideoCapabilitiesKHR"]
    assert row["input"] == labels | info | av1
    assert row["output"].items() > ({"maxDpbSlots": 9} | level).items()
    (row,) = queries["vkGetPhysicalDeviceVideoFormatPropertiesKHR"]
    profiles = {"VkVideoProfileListInfoKHR": {"pProfiles": [info | av1]}}
    assert row["input"] == labels | {"use": "DPB", "imageUsage": usage} | profiles
    assert [found["format"] for found in row["output"]] == ["VK_FORMAT_R8_UNORM"]


@pytest.mark.parametrize(
    ("label", "vendor", "name", "version", "os"),
    [
        ("RTX driver 535.86.5.0 on Ubuntu 22.04", 0x10DE, "RTX", "535.86.05", "Ubuntu 22.04"),
        ("Arc driver 0.405.2697 on Windows 11", 0x8086, "Arc", "101.6793", "Windows 11"),
        ("Arc driver 101.6793 on Windows 11", 0x8086, "Arc", "101.6793", "Windows 11"),
        ("NVK driver 25.0.0.1 on Arch unknown", 0x10DE, "NVK", "25.0.1", "Arch"),
        ("My driver on a chip driver 1.2.3 on Osx 12", 1, "My driver on a chip", "1.2.3", "Osx 12"),
        ("GPU driver 9999.0.0 on Osx 12", 1, "GPU", None, "Osx 12"),
        ("edited by hand", 1, None, None, None),
    ],
)
def test_an_exports_label_names_the_device(machine, label, vendor, name, version, os):
    document = gpuinfo(label)
    block(document)["properties"]["VkPhysicalDeviceProperties"]["vendorID"] = vendor
    report = imported(machine, document)
    summary = report["devices"][0]["summary"]
    assert (summary["name"], summary["driverVersion"], report["host"]["os"]) == (name, version, os)
    assert (summary["type"], summary["vramBytes"]) == (None, None)


def test_an_android_label_names_the_phone(machine):
    report = imported(machine, gpuinfo("Pixel 8 driver 54.3.0 on Android 17.0"))
    (device,) = report["devices"]
    assert report["host"]["model"] == device["summary"]["name"] == "Pixel 8"
    assert device["properties"]["VkPhysicalDeviceProperties"]["deviceName"] is None


@pytest.mark.parametrize(
    ("date", "expected"),
    [("2024-02-26", [False, True, None, False]), ("2026-06-22", [True, True, True, False])],
)
def test_true_in_an_old_export_is_repaired_or_unknown(machine, date, expected):
    names = [f"integerDotProduct{bits}BitSignedAccelerated" for bits in (8, 16, 32, 64)]
    document, single = gpuinfo(date=date), "VkPhysicalDeviceShaderIntegerDotProductProperties"
    block(document)["properties"] |= {
        single + "KHR": dict(zip(names, [True, True, True, False], strict=True)),
        "VkPhysicalDeviceVulkan13Properties": {names[0]: False, names[1]: True},
    }
    report = imported(machine, document)
    assert [report["devices"][0]["properties"][single][name] for name in names] == expected
    assert ("import-untrusted-booleans" in notes(report)) == (None in expected)


def test_an_exports_conformance_version_is_put_right(machine):
    document, driver = gpuinfo(), "VkPhysicalDeviceDriverProperties"
    block(document)["properties"][driver] = {
        "conformanceVersion": {"major": 1, "minor": 2, "patch": 7, "subminor": 1}
    }
    version = imported_device(machine, document)["properties"][driver]["conformanceVersion"]
    assert version == {"major": 1, "minor": 2, "subminor": 7, "patch": 1}


def test_an_export_records_what_it_loses(machine):
    loses = imported(machine, gpuinfo(date="2022-06-02", schema="0.8.0-175"))["source"]["loses"]
    assert (loses["floatDigits"], loses["bigIntegers"], loses["unregisteredExtensions"]) == (6, True, True)
    assert "VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_MINMAX_BIT" in loses["flags"]
    assert SAMPLED not in loses["flags"]
    assert "VK_EXT_provoking_vertex" in loses["extensions"]
    older_than_its_schema, newer_than_the_export = "VK_KHR_ray_query", "VK_KHR_maintenance5"
    assert not {older_than_its_schema, newer_than_the_export} & set(loses["extensions"])
