"""get, diff and check on the real reports and requirement files."""

import json

import pytest

from support.audit import LIMITS, save
from support.paths import ROOT, SHARED
from support.profile_schema import assert_valid_profiles

REPORTS = sorted(SHARED.glob("reports/*/*.json"))
TWINS = {
    10978: "intel_r__hd_graphics_515",
    11395: "apple_m1_0_2_1911",
    11494: "intel_r__hd_graphics_520__skl",
    13320: "amd_radeon__tm__r7_370",
    14466: "nvidia_geforce_gtx_650_ti_472",
    18243: "nvidia_geforce_gtx_650_ti_474",
    18667: "amd_radeon_pro_560",
    24010: "amd_radeon_rx_580_series__radv",
}


def only(shared, pattern):
    [path] = shared.glob(pattern)
    return path


def test_every_profile_of_every_file_can_be_checked(capsdump, shared):
    files = sorted(shared.glob("requirements/*.json"))
    source = only(shared, "reports/capsviewer/38509_*")
    results = capsdump("check", *files, "--from", source, "--json", status=1).json["results"]
    assert (len(files), len({result["file"] for result in results}), len(results)) == (20, 20, 76)
    assert {"pass", "fail"} <= {result["verdict"] for result in results}
    not_understood = {
        (result["file"].split("/")[-1], unmet["path"].split(".", 1)[1])
        for result in results
        for unmet in result["unmet"] + result["optional"]
        if "understand" in unmet.get("reason", "")
    }
    # That release puts two members into structs that do not have them.
    assert not_understood == {
        ("VP_DXVK_requirements_v2.7.1.json", "VkPhysicalDeviceVulkan11Features.shaderInt16"),
        ("VP_DXVK_requirements_v2.7.1.json", "VkPhysicalDeviceProperties.maxPushConstantsSize"),
    }


@pytest.mark.parametrize("file", ["VP_KHR_roadmap_2022.json", "VP_KHR_roadmap.json"])
def test_roadmap_2022_verdicts_are_those_of_khronos(capsdump, shared, file):
    name, recorded, found = "VP_KHR_roadmap_2022", {}, {}
    for path in shared.glob("reports/capsviewer/*.json"):
        for entry in json.loads(path.read_text(), strict=False).get("profiles", []):
            if entry["profileName"] == name:
                recorded[path.name] = "pass" if entry["supported"] else "fail"
                result = capsdump(
                    "check", shared / "requirements" / file, "--profile", name, "--from", path, "--json"
                )
                found[path.name] = result.json["results"][0]["verdict"]
    assert len(recorded) == 48 and set(recorded.values()) == {"pass", "fail"}
    assert found == recorded


@pytest.mark.parametrize("number", TWINS)
def test_twins_show_only_real_differences(capsdump, shared, number):
    pair = (
        only(shared, f"reports/capsviewer/{number}_*"),
        only(shared, f"reports/profiles/vp_gpuinfo_{TWINS[number]}*"),
    )
    changes = capsdump("diff", *pair, "--json").json["changes"]
    # LunarG edited this value in the export.
    expected = [(f"{LIMITS}.lineWidthGranularity", 0.125, 1.0)] if number == 13320 else []
    assert [(change["path"], change["before"], change["after"]) for change in changes] == expected


@pytest.mark.usefixtures("shared")
@pytest.mark.parametrize("path", REPORTS, ids=lambda path: path.stem[:50])
def test_a_real_report_equals_itself_and_passes_its_profile(machine, path):
    assert machine.run("diff", path, path, "--all", "--json", status=0).json["changes"] == []
    exported = machine.run("--format", "profile", "--from", path, status=0).json
    assert_valid_profiles(exported)
    machine.run("check", save(machine, "own.json", exported), "--from", path, "--device", "0", status=0)


@pytest.mark.parametrize(
    "pattern", ["*/*.json", "*/*nvidia*.json", "*/*radv*.json", "profiles/VP_VULKANINFO*"]
)
def test_real_devices_pass_their_common_ground(machine, shared, pattern):
    paths = sorted((shared / "reports").glob(pattern))
    common = machine.run("fleet", *paths, "--format", "profile").json
    assert_valid_profiles(common)
    assert common["capabilities"]["device"]["properties"]["VkPhysicalDeviceProperties"]["limits"]
    save(machine, "common.json", common)
    for path in paths:
        result = machine.run("check", "common.json", "--from", path, "--json").json["results"][0]
        assert result["unmet"] == [] or not result["counts"], path.name


def test_vulkaninfos_file_and_a_capture_of_the_same_card_agree(capsdump, shared):
    [theirs] = shared.glob("reports/profiles/VP*H200*")
    changes = capsdump("diff", theirs, ROOT / "tests/fixtures/nvidia-h200.json", "--json").json["changes"]
    # The two come from different machines, and only one lists VP9.
    assert [change["path"] for change in changes if "vp9" not in str(change).lower()] == []


def test_a_profile_from_a_rounded_export_is_met_by_the_exact_twin(capsdump, shared, tmp_path):
    [rounded], [exact] = (
        shared.glob("reports/profiles/*gtx_650_ti_472_98*"),
        shared.glob("reports/capsviewer/14466*"),
    )
    capsdump("--from", rounded, "--format=profile", "-o", tmp_path / "profile", status=0)
    assert (
        capsdump("check", tmp_path / "profile", "--from", exact, "--json").json["results"][0]["unmet"] == []
    )
