"""The real reports in ../shared."""

import json
import re

import pytest

from support.foreign import notes
from support.paths import SHARED
from support.schema import schema_errors

REPORTS = sorted(path.relative_to(SHARED) for path in SHARED.glob("reports/*/*.json"))
TWINS = {
    "10978": "intel_r__hd_graphics_515",
    "11395": "apple_m1_0_2_1911",
    "11494": "intel_r__hd_graphics_520__skl",
    "13320": "amd_radeon__tm__r7_370",
    "14466": "nvidia_geforce_gtx_650_ti_472_98",
    "18243": "nvidia_geforce_gtx_650_ti_474_4",
    "18667": "amd_radeon_pro_560",
    "24010": "amd_radeon_rx_580_series__radv",
}


@pytest.fixture
def read(machine, shared):
    def read_one(pattern):
        (path,) = shared.glob(f"reports/*/{pattern}*")
        return machine.report("--from", path)

    return read_one


def leaves(value, path=""):
    if isinstance(value, list) and any(not isinstance(item, str) for item in value):
        value = dict(enumerate(value))
    if not isinstance(value, dict):
        return {path: value}
    return {
        place: leaf for key, item in value.items() for place, leaf in leaves(item, f"{path}.{key}").items()
    }


def test_all_are_there(shared):
    assert len(REPORTS) >= 134


@pytest.mark.parametrize("path", REPORTS, ids=lambda path: path.stem)
def test_each_imports_whole_and_validates(machine, shared, path):
    report = machine.report("--from", shared / path)
    assert schema_errors(report) == []
    (device,) = report["devices"]
    assert None not in (device["summary"]["apiVersion"], device["summary"]["driverVersion"])
    assert len(device["formats"]) >= 184
    assert None not in device["features"]["VkPhysicalDeviceFeatures"].values()
    # All that is lost: gpuinfo.org's "_KHR" for a driver, and rows that early CapsViewer misfiled.
    assert notes(report).get("import-unreadable-values", ": driverID.").endswith(": driverID.")
    unknown = notes(report).get("import-unknown-names", "").partition(": ")[2]
    assert re.fullmatch(r"(VK_KHR_sampler_ycbcr_conversion\.\w+[,.] ?)*", unknown)


def could_be_equal(exact, rough, loses):
    if isinstance(exact, list):
        return set(rough) <= set(exact) <= set(rough + loses["flags"])
    if isinstance(exact, float) or (isinstance(exact, int) and exact >= 2**32):
        return rough in (pytest.approx(exact, rel=5.1e-6), min(exact, 2**63 - 1))
    return exact == rough


@pytest.mark.parametrize("number", TWINS)
def test_twins_differ_only_as_their_losses_say(read, number):
    (exact,) = read(number)["devices"]
    export = read("vp_gpuinfo_" + TWINS[number])
    (rough,), loses = export["devices"], export["source"]["loses"]
    assert exact["formats"].keys() == rough["formats"].keys()
    unregistered = {"VK_AMD_wave_limits", "VK_AMD_calibrated_timestamps"}
    assert exact["extensions"].keys() ^ rough["extensions"].keys() <= {*loses["extensions"], *unregistered}

    first, second = leaves(exact), leaves(rough)
    both = [path for path in first if None not in (first[path], second.get(path)) and path != ".fingerprint"]
    assert len(both) > 900
    different = [path.split(".")[-1] for path in both if not could_be_equal(first[path], second[path], loses)]
    # LunarG changed that one value by hand.
    assert different == (["lineWidthGranularity"] if number == "13320" else [])


def test_no_export_has_an_extension_that_is_said_to_be_newer_than_its_schema(machine, shared):
    checked = 0
    for path in shared.glob("reports/profiles/vp_gpuinfo_*"):
        document = json.loads(path.read_text())
        if "latest" in document["$schema"]:
            continue
        listed = document["capabilities"]["device"].pop("extensions")
        loses = machine.report("--from", "-", input=json.dumps(document))["source"]["loses"]
        assert listed.keys() & set(loses["extensions"]) == set(), path.name
        checked += 1
    assert checked > 20


@pytest.mark.parametrize(
    ("pattern", "name", "version"),
    [
        ("38853", "Intel(R) UHD Graphics", "101.6793"),
        ("37370", "NVIDIA GeForce RTX 3060 (NVK GA106)", "25.0.1"),
        ("38509", "NVIDIA GeForce RTX 3090 Ti", "576.02"),
        ("36224", "Mali-G715", "50.0.0"),
        ("15680", None, "22.1.99"),
        ("vp_gpuinfo_*reexport-2026", "NVIDIA GeForce RTX 2060", "610.47"),
        ("vp_gpuinfo_nvidia_geforce_gtx_680mx", "NVIDIA GeForce GTX 680MX", "1.2.0"),
        ("VP_VULKANINFO_NVIDIA_H200", "NVIDIA H200", "580.178.04"),
        ("VP_VULKANINFO_llvmpipe", "llvmpipe (LLVM 15.0.6, 256 bits)", "22.3.6"),
    ],
)
def test_names_and_driver_versions(read, pattern, name, version):
    summary = read(pattern)["devices"][0]["summary"]
    assert (summary["name"], summary["driverVersion"]) == (name, version)


@pytest.mark.parametrize("pattern", ["VP_VULKANINFO_*8060S", "24010", "24713", "10096"])
def test_the_spellings_of_the_largest_integer(read, pattern):
    properties = read(pattern)["devices"][0]["properties"]["VkPhysicalDeviceVulkan12Properties"]
    assert properties["maxTimelineSemaphoreValueDifference"] == 2**64 - 1


def test_every_video_profile_has_its_row_and_name(read, shared):
    (path,) = shared.glob("reports/*/VP_VULKANINFO_*8060S*")
    given = json.loads(path.read_text())["capabilities"]["device"]["videoProfiles"]
    rows = read("VP_VULKANINFO_*8060S")["devices"][0]["queries"]["vkGetPhysicalDeviceVideoCapabilitiesKHR"]
    assert len(rows) == len(given)
    assert all(row["input"]["profile"] and row["output"]["maxCodedExtent"]["width"] for row in rows)
