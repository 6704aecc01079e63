"""Exported profiles: what Khronos's generator takes, what a better device passes, and what reads back."""

import copy
import json

import pytest

from support.audit import check, device, diff, report, save
from support.device import set_everywhere
from support.driver import Device, Driver
from support.foreign import imported_device
from support.paths import ROOT
from support.profile_schema import assert_valid_profiles
from support.profiles_library import required_block, unmet_by_khronos

H200 = ROOT / "tests/fixtures/nvidia-h200.json"
VIDEO_CAPABILITIES = "vkGetPhysicalDeviceVideoCapabilitiesKHR"
VIDEO_FORMATS = "vkGetPhysicalDeviceVideoFormatPropertiesKHR"
SUCCESSOR = {
    "deviceName": "NVIDIA B200",
    "deviceID": 0x2901,
    "driverVersion": 600 << 22,
    "driverInfo": "600.1",
    "maxImageDimension2D": 65536,
    "samplerDescriptorSize": 2,
    "descriptorBufferOffsetAlignment": 16,
    "shaderGroupBaseAlignment": 32,
    "timestampPeriod": 0.75,
    "protectedNoFault": True,
    "prefersCompactPrimitiveOutput": False,
    "denormBehaviorIndependence": "VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY",
}


def export(machine, source):
    return machine.run("--format", "profile", "--from", source).json


def test_a_better_device_passes_here_and_in_khronoss_library(machine):
    exported, own = export(machine, H200), json.loads(H200.read_text())
    assert_valid_profiles(exported)
    better = copy.deepcopy(own)
    [card] = better["devices"]
    for struct in card["features"].values():
        struct.update(dict.fromkeys(struct, True))
    for name, value in SUCCESSOR.items():
        assert set_everywhere(card["properties"], name, value), name
    for each in (own, better):
        assert unmet_by_khronos(exported, each["devices"][0]) == []
        check(machine, exported, each, status=0)

    set_everywhere(card["properties"], "maxImageDimension2D", 4096)
    assert unmet_by_khronos(exported, card) == [
        ("VkPhysicalDeviceProperties", "limits", "maxImageDimension2D")
    ]
    check(machine, exported, better, status=1)


def test_the_generator_takes_every_struct_of_the_registry(machine):
    Driver(machine, Device.everything(features="mixed"))
    machine.run("-o", "all.json", status=0)
    for document in (export(machine, "all.json"), machine.run("fleet", "all.json", "--format=profile").json):
        assert_valid_profiles(document)
        assert len(required_block(document)["properties"]) > 80
        # vk.xml lists this struct under no codec, so the generator calls it unexpected.
        assert "VkVideoEncodeAV1QuantizationMapCapabilitiesKHR" in str(document["capsdump"]["requires"])
        assert "VkVideoFormatAV1QuantizationMapPropertiesKHR" in str(required_block(document))
    save(machine, "own.json", export(machine, "all.json"))
    assert machine.run("diff", "all.json", "own.json", "--json").json["changes"] == []


def test_a_struct_has_the_name_that_the_profiles_own_extensions_give_it(machine):
    for command in (["--from"], ["fleet"], ["survey"]):
        exported = machine.run(*command, H200, "--format=profile").json
        features = required_block(exported)["features"]
        assert features["VkPhysicalDeviceRobustness2FeaturesEXT"]["nullDescriptor"]
        assert features["VkPhysicalDeviceHostImageCopyFeatures"]["hostImageCopy"]
        check(machine, exported, json.loads(H200.read_text()), status=0)


def test_the_limits_of_a_missing_feature_ask_nothing(machine):
    without = device(wideLines=False, lineWidthGranularity=0.0)
    exported = export(machine, save(machine, "own.json", report(without)))
    assert unmet_by_khronos(exported, device()) == []
    check(machine, exported, report(device()), status=0)


def test_a_report_does_not_differ_from_its_profile(machine):
    own = json.loads(H200.read_text())
    own["devices"][0]["extensions"]["VK_ACME_time_travel"] = 1
    own["devices"][0]["queueFamilies"] *= 2
    exported = export(machine, save(machine, "own.json", own))
    assert diff(machine, own, exported, "--json", status=0).json["changes"] == []
    described = imported_device(machine, exported)
    for section in ("extensions", "features"):
        assert described[section] == own["devices"][0][section]
    assert described["summary"]["name"] == "NVIDIA H200"


def test_nor_from_a_profile_that_has_only_its_block(machine):
    """Release 0.1.0 wrote such files."""
    own = json.loads(H200.read_text())
    exported = export(machine, H200)
    described = exported.pop("capsdump")["describes"]
    exported["capabilities"]["device"] |= described | {"extensions": required_block(exported)["extensions"]}
    del exported["capabilities"]["device"]["videoProfiles"]
    assert len(exported["capabilities"]["device"]["extensions"]) < len(own["devices"][0]["extensions"])
    assert diff(machine, own, exported, "--json", status=0).json["changes"] == []


@pytest.mark.parametrize("start", range(3))
def test_real_reports_pass_their_profiles_and_do_not_differ_from_them(machine, population, start):
    for path in sorted(population.iterdir())[start::450]:
        exported = export(machine, path)
        assert unmet_by_khronos(exported, imported_device(machine, exported)) == [], path.name
        name = save(machine, "own.json", exported)
        assert machine.run("diff", path, name, "--json").json["changes"] == [], path.name
        assert machine.run("check", name, "--from", path, "--json").json["results"][0]["unmet"] == [], (
            path.name
        )


def with_limits(**limits):
    made = device()
    made["properties"]["VkPhysicalDeviceProperties"]["limits"] |= limits
    return made


def test_a_float_is_met_by_the_device_that_it_is_from(machine):
    """As a float, 15.99 is a little less than the literal, and 0.1 a little more."""
    own = with_limits(maxSamplerLodBias=15.99, lineWidthGranularity=0.1, pointSizeRange=[0.1, 2047.9])
    name = save(machine, "own.json", report(own))
    for command in (["--from"], ["fleet"], ["survey"]):
        exported = machine.run(*command, name, "--format=profile").json
        limits = required_block(exported)["properties"]["VkPhysicalDeviceProperties"]["limits"]
        assert limits["maxSamplerLodBias"] == pytest.approx(15.99)
        assert unmet_by_khronos(exported, own) == []
        check(machine, exported, report(own), status=0)
    assert diff(machine, report(own), export(machine, name), "--json", status=0).json["changes"] == []


def test_an_alignment_that_is_no_power_of_two_is_left_to_capsdump(machine):
    own = with_limits(nonCoherentAtomSize=48)
    exported = export(machine, save(machine, "own.json", report(own)))
    assert unmet_by_khronos(exported, own) == []
    check(machine, exported, report(own), status=0)
    check(machine, exported, report(with_limits(nonCoherentAtomSize=64)), status=1)


def test_a_long_name_fits_khronoss_library(machine):
    own = device()
    own["summary"]["name"] = "x" * 255
    exported = export(machine, save(machine, "own.json", report(own)))
    assert required_block(exported)
    assert "x" * 255 in next(iter(exported["profiles"].values()))["label"]


def with_one_video_profile():
    """The H200's report, the row of that profile's capabilities, and the rows of its formats."""
    own = json.loads(H200.read_text())
    queries = own["devices"][0]["queries"]
    row = queries[VIDEO_CAPABILITIES][0]
    queries[VIDEO_CAPABILITIES], queries[VIDEO_FORMATS] = [row], queries[VIDEO_FORMATS][:2]
    assert all(each["output"] for each in queries[VIDEO_FORMATS])
    # A corrected limit, which is always left to capsdump.
    del row["output"]["VkVideoDecodeH264CapabilitiesKHR"]["fieldOffsetGranularity"]
    return own, row, queries[VIDEO_FORMATS]


def video_entries(machine, own):
    """Those for Khronos's tools and those for capsdump alone, of a profile that its own device passes."""
    exported = export(machine, save(machine, "own.json", own))
    assert_valid_profiles(exported)
    check(machine, exported, own, status=0)
    blocks = required_block(exported), exported["capsdump"]["requires"]
    return [block.get("videoProfiles", []) for block in blocks]


@pytest.mark.parametrize(
    "change",
    [
        {"chromaSubsampling": [f"VK_VIDEO_CHROMA_SUBSAMPLING_{each}_BIT_KHR" for each in (420, 444)]},
        {"lumaBitDepth": []},
        {"chromaBitDepth": []},
        {"videoCodecOperation": "VK_VIDEO_CODEC_OPERATION_NONE_KHR"},
        {"VkVideoDecodeH264ProfileInfoKHR": {"stdProfileIdc": "STD_VIDEO_H264_PROFILE_IDC_INVALID"}},
        {"VkVideoDecodeUsageInfoKHR": {"videoUsageHints": ["VK_VIDEO_DECODE_USAGE_OFFLINE_BIT_KHR"]}},
    ],
    ids=lambda change: next(iter(change)),
)
def test_a_video_profile_that_the_generator_cannot_name_is_left_to_capsdump(machine, change):
    own, row, _ = with_one_video_profile()
    assert [len(entries) for entries in video_entries(machine, own)] == [1, 0]
    row["input"] |= change
    assert [len(entries) for entries in video_entries(machine, own)] == [0, 1]


def test_monochrome_needs_no_chroma_depth(machine):
    own, row, _ = with_one_video_profile()
    row["input"] |= {
        "chromaSubsampling": ["VK_VIDEO_CHROMA_SUBSAMPLING_MONOCHROME_BIT_KHR"],
        "chromaBitDepth": [],
    }
    assert [len(entries) for entries in video_entries(machine, own)] == [1, 0]


@pytest.mark.parametrize("usage", [[], ["VK_IMAGE_USAGE_SAMPLED_BIT"]], ids=["none", "sampled"])
def test_a_video_format_without_a_use_is_left_to_capsdump(machine, usage):
    own, _, format_rows = with_one_video_profile()
    for row in format_rows:
        row["output"][0]["imageUsageFlags"] = usage
    [portable], [rest] = video_entries(machine, own)
    assert "formats" not in portable
    assert rest["formats"][0]["VkVideoFormatPropertiesKHR"]["format"] == format_rows[0]["output"][0]["format"]


def test_cards_that_decode_in_different_ways_keep_the_struct_that_the_query_needs(machine):
    reports = []
    for way in ("COINCIDE", "DISTINCT"):
        own, row, _ = with_one_video_profile()
        flag = f"VK_VIDEO_DECODE_CAPABILITY_DPB_AND_OUTPUT_{way}_BIT_KHR"
        row["output"]["VkVideoDecodeCapabilitiesKHR"]["flags"] = [flag]
        own["host"]["name"] = way
        reports.append(own)
    names = [save(machine, f"{index}.json", own) for index, own in enumerate(reports)]
    exported = machine.run("fleet", *names, "--format=profile").json
    [entry] = required_block(exported)["videoProfiles"]
    assert entry["capabilities"]["VkVideoDecodeCapabilitiesKHR"] == {}
    for own in reports:
        check(machine, exported, own, status=0)
