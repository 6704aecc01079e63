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
