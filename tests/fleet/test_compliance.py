"""--against, --require, and the common ground."""

import json

import pytest


def write_profile(path, block):
    profile = {"version": 1, "api-version": "1.1.0", "capabilities": ["needs"]}
    path.write_text(json.dumps({"capabilities": {"needs": block}, "profiles": {"VP_TEST_next": profile}}))
    return path


def verdicts(audit):
    return [machine["verdict"] for machine in audit["machines"]]


def essentials(results):
    return sorted(
        (
            [each[key] for key in ("host", "device", "deviceIndex", "profile", "verdict", "unmet")]
            for each in results
        ),
        key=str,
    )


def test_requirements_are_ranked_by_the_machines_that_they_block(fleet, tmp_path):
    fleet.add(2, "NAVI21")
    fleet.add(3, "H200", gpus=4)
    fleet.add(4, "POLARIS10")
    features = {"VkPhysicalDeviceVulkan12Features": {"shaderFloat16": True}}
    profile = write_profile(
        tmp_path / "next.json", {"extensions": {"VK_KHR_ray_query": 1}, "features": features}
    )
    audit = fleet.audit("--against", profile, status=1)
    [summary] = audit["compliance"]
    assert [summary[key] for key in ("profile", "pass", "fail", "unknown")] == ["VP_TEST_next", 2, 7, 0]
    assert [(each["path"].split(".")[-1], each["hosts"]) for each in summary["blockers"]] == [
        ("VK_KHR_ray_query", 7),
        ("shaderFloat16", 4),
    ]
    assert verdicts(audit) == ["pass"] * 2 + ["fail"] * 7
    assert len(audit["results"]) == 18
    assert "VP_TEST_next: 2 of 9 hosts pass, 7 fail, 0 unknown" in fleet.run("--against", profile).stdout


def test_requirements_say_how_many_hosts_they_hold_back_alone(fleet):
    reports = fleet.add(6, gpus=2)
    for number, report in enumerate(reports):
        for device in report["devices"][: 1 if number == 5 else 2]:
            device["features"]["VkPhysicalDeviceFeatures"] |= {"wideLines": False, "largePoints": number >= 3}
    for arguments, counts in (([], [(5, 2), (3, 0)]), (["--every-device"], [(6, 3), (3, 0)])):
        [summary] = fleet.audit("--require", "wideLines", "--require", "largePoints", *arguments)[
            "compliance"
        ]
        assert [(blocker["hosts"], blocker["alone"]) for blocker in summary["blockers"]] == counts


def test_a_requirement_of_real_reports_that_is_blamed_for_much_and_holds_back_little(capsdump, population):
    paths = sorted(population.glob("*.json"))[::8]
    audit = capsdump(
        "fleet", *paths, "--require", "dynamicRendering", "--require", "apiVersion>=1.3", "--json"
    ).json
    [both] = audit["compliance"]
    [without] = capsdump("fleet", *paths, "--require", "apiVersion>=1.3", "--json").json["compliance"]
    [blocker] = [each for each in both["blockers"] if each["path"].endswith("dynamicRendering")]
    assert blocker["alone"] < blocker["hosts"] / 100
    assert without["pass"] - both["pass"] <= blocker["alone"] + blocker["unknownHosts"]


def test_what_a_cut_off_paste_lacks_is_unknown(capsdump, shared, tmp_path):
    text = (shared / "pasted/h100-show-all-1.4.360.txt").read_text()
    (tmp_path / "whole.txt").write_text(text)
    (tmp_path / "cut.txt").write_text(
        text[: text.index("VK_KHR_16bit_storage", text.index("Device Extensions"))]
    )
    paths = [tmp_path / "cut.txt", tmp_path / "whole.txt", shared / "pasted/h100-summary-1.4.360.txt"]
    audit = capsdump("fleet", *paths, "--require", "VK_KHR_16bit_storage", "--json", status=1).json
    assert verdicts(audit) == ["unknown", "unknown", "pass"]
    assert [(each["host"], each["value"]) for each in audit["findings"]] == [("cut", "import-cut-off")]
    assert not any(cohort["split"] for cohort in audit["cohorts"])


def test_one_gpu_is_enough_unless_every_device_must_pass(fleet):
    fleet.add(1, gpus=2)
    fleet.device("n0", 1)["features"]["VkPhysicalDeviceFeatures"]["shaderFloat64"] = False
    lenient = fleet.audit("--require", "shaderFloat64", status=0)
    strict = fleet.audit("--require", "shaderFloat64", "--every-device", status=1)
    assert (verdicts(lenient), lenient["compliance"][0]["blockers"]) == (["pass"], [])
    assert (verdicts(strict), strict["compliance"][0]["blockers"][0]["hosts"]) == (["fail"], 1)


def test_hosts_without_a_gpu_do_not_pass(fleet, generator):
    software, unreachable = fleet.add(2)
    software["devices"][0]["summary"]["type"] = "cpu"
    unreachable |= {"devices": [], "problems": [generator.error("host-unreachable", "")]}
    audit = fleet.audit("--require", "rayQuery", status=1)
    assert (verdicts(audit), audit["compliance"][0]["withoutGpu"]) == (["fail", "unknown"], 2)


def test_an_unknown_verdict_makes_the_answer_incomplete(fleet):
    del fleet.add(2)[1]["devices"][0]["probes"]
    assert verdicts(fleet.audit("--require", "probes.compute=passed", status=3)) == ["pass", "unknown"]


def test_equal_cards_get_their_own_verdicts_on_what_differs_between_them(fleet, tmp_path):
    bus_info = "VkPhysicalDevicePCIBusInfoPropertiesEXT"
    for bus, report in enumerate(fleet.add(2)):
        report["devices"][0]["properties"][bus_info]["pciBus"] = bus + 1
        report["devices"][0]["summary"]["vramBytes"] = (bus + 1) << 33
    profile = write_profile(tmp_path / "slot.json", {"properties": {bus_info: {"pciBus": 2}}})
    assert verdicts(fleet.audit("--against", profile)) == ["fail", "pass"]
    assert verdicts(fleet.audit("--require", "vramBytes>=16GiB")) == ["fail", "pass"]


@pytest.mark.parametrize("requirements", ["VP_KHR_roadmap.json", "VP_D3D12_VKD3D_PROTON_profile.json"])
def test_results_are_those_of_check(capsdump, shared, requirements):
    profiles, paths = shared / "requirements" / requirements, sorted(shared.glob("reports/*/*.json"))[::3]
    alone = [
        result
        for path in paths
        for result in capsdump("check", profiles, "--from", path, "--json").json["results"]
    ]
    together = capsdump("fleet", *paths, "--against", profiles, "--json", status=1).json["results"]
    assert essentials(together) == essentials(alone)


def test_common_ground_is_the_most_that_all_have(fleet, generator, tmp_path):
    fleet.add(2, "NAVI21")
    fleet.add(1, "H200")[0]["devices"].append({"index": 1} | generator.SOFTWARE_RENDERER)
    fleet.device("n1")["properties"]["VkPhysicalDeviceProperties"]["limits"]["maxViewports"] = 7
    ground = tmp_path / "ground.json"
    fleet.run("--format", "profile", "-o", ground, status=0)
    [block] = json.loads(ground.read_text())["capabilities"].values()
    assert set(block["extensions"]) == set(fleet.device("n0")["extensions"]) & set(
        fleet.device("n2")["extensions"]
    )
    assert block["properties"]["VkPhysicalDeviceProperties"]["limits"]["maxViewports"] == 7
    assert verdicts(fleet.audit("--against", ground, "--every-device")) == ["pass"] * 3


def test_all_the_publics_gpus_pass_their_common_ground(capsdump, shared, tmp_path):
    ground = tmp_path / "ground.json"
    capsdump("fleet", shared / "reports", "--format", "profile", "-o", ground, status=0)
    audit = capsdump("fleet", shared / "reports", "--against", ground, "--json").json
    software = {finding["host"] for finding in audit["findings"] if finding["kind"] == "software-only"}
    assert {machine["name"] for machine in audit["machines"] if machine["verdict"] != "pass"} == software
    assert "maxImageDimension2D" in ground.read_text()
