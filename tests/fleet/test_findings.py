"""What is a finding, and what is not."""

import pytest

CORES = "VkPhysicalDeviceShaderCoreProperties2AMD"


def limits(device):
    return device["properties"]["VkPhysicalDeviceProperties"]["limits"]


def test_a_healthy_mixed_fleet_has_no_findings(fleet):
    fleet.add(6, "NAVI21", gpus=2)
    fleet.add(5, "NAVI21", gpus=2, older_driver=True)
    for report in fleet.add(4, "NAVI21", gpus=1):
        report["host"]["model"] = "small"
    for report in list(fleet.reports.values())[:11]:
        report["host"]["model"] = "large"
    fleet.add(7, "H200", gpus=4)
    fleet.add(1, "GFX1100")
    audit = fleet.audit(status=0)
    assert (audit["hosts"], audit["devices"], audit["findings"]) == (23, 55, [])
    assert [(cohort["devices"], cohort["hosts"], cohort["split"]) for cohort in audit["cohorts"]] == [
        (28, 7, False),
        (16, 10, False),
        (10, 5, False),
        (1, 1, False),
    ]
    inventory = {
        name: [entry["devices"] for entry in entries] for name, entries in audit["inventory"].items()
    }
    assert inventory == {
        "vendors": [28, 27],
        "models": [28, 26, 1],
        "drivers": [28, 17, 10],
        "apiVersions": [28, 27],
    }


def test_a_finding_has_both_values_and_ignores_the_files_fingerprint(fleet):
    fleet.add(4, gpus=2)
    fleet.device("n2", 1)["properties"][CORES]["activeComputeUnitCount"] = 60
    fleet.device("n3", 0)["fingerprint"] = "0123456789abcdef"
    assert fleet.findings() == [
        ("less-capable", "n2", 1, f"properties.{CORES}.activeComputeUnitCount", 60, 72)
    ]
    fleet.run(status=1)


def test_the_worst_come_first(fleet):
    fleet.add(9)
    limits(fleet.device("n0"))["maxViewports"] *= 2
    fleet.device("n1")["summary"]["vramBytes"] //= 2
    fleet.device("n2")["probes"]["compute"]["status"] = "failed"
    findings = fleet.audit()["findings"]
    assert [(finding["severity"], finding["kind"]) for finding in findings] == [
        ("error", "probe-failed"),
        ("warning", "less-memory"),
        ("note", "different"),
    ]


def test_a_promoted_feature_is_one_finding(fleet):
    fleet.add(5)
    features = fleet.device("n1")["features"]
    features["VkPhysicalDeviceVulkan12Features"]["timelineSemaphore"] = False
    features["VkPhysicalDeviceTimelineSemaphoreFeatures"]["timelineSemaphore"] = False
    path = "features.VkPhysicalDeviceTimelineSemaphoreFeatures.timelineSemaphore"
    assert fleet.findings() == [("less-capable", "n1", 0, path, False, True)]


def test_a_lost_format_feature_is_named(fleet):
    fleet.add(5)
    flags = fleet.device("n1")["formats"]["VK_FORMAT_R8G8B8A8_UNORM"]["VkFormatProperties"]
    flags["optimalTilingFeatures"].remove("VK_FORMAT_FEATURE_BLIT_SRC_BIT")
    [finding] = fleet.audit()["findings"]
    assert (finding["kind"], finding["detail"]) == ("less-capable", "lacks VK_FORMAT_FEATURE_BLIT_SRC_BIT")


def test_an_unknown_value_is_no_finding(fleet):
    fleet.add(5)
    fleet.device("n0")["properties"][CORES]["activeComputeUnitCount"] = None
    fleet.device("n1")["formats"] = None
    del fleet.device("n2")["probes"]
    fleet.reports["n3"]["host"]["pciGpus"] = None
    audit = fleet.audit(status=0)
    assert (audit["findings"], audit["cohorts"][0]["split"]) == ([], False)


@pytest.mark.parametrize(
    ("odd", "usual", "is_split"), [(1, 3, False), (1, 2, True), (4, 6, True), (5, 5, True)]
)
def test_without_a_clear_majority_the_cohort_is_split(fleet, odd, usual, is_split):
    for report in fleet.add(odd):
        limits(report["devices"][0])["maxViewports"] = 8
    fleet.add(usual)
    audit = fleet.audit(status=0 if is_split else 1)
    [cohort] = audit["cohorts"]
    assert (cohort["split"], len(audit["findings"])) == (is_split, 0 if is_split else 1)
    if is_split:
        assert [
            sorted((side["value"], side["devices"]) for side in split["values"])
            for split in cohort["splitOn"]
        ] == [
            [(8, odd), (16, usual)],
        ]
        [line] = [line for line in fleet.run().stdout.splitlines() if "split on" in line]
        assert "split on properties.VkPhysicalDeviceProperties.limits.maxViewports: " in line
        assert {f"8 ({odd})", f"16 ({usual})"} == set(line.partition(": ")[2].split(", "))


def test_an_odd_card_is_found_though_no_two_are_equal(fleet):
    for number, report in enumerate(fleet.add(10)):
        limits(report["devices"][0])["maxMemoryAllocationCount"] = 5000 + number
        if number % 2:
            del report["devices"][0]["extensions"]["VK_AMD_buffer_marker"]
    del fleet.device("n4")["extensions"]["VK_AMD_gcn_shader"]
    assert fleet.findings() == [("less-capable", "n4", 0, "extensions.VK_AMD_gcn_shader", None, 1)]


def test_a_rare_driver_is_one_finding_and_hides_no_lack_of_memory(fleet):
    fleet.add(9)
    fleet.add(1, older_driver=True)
    assert fleet.findings() == [("rare-driver", "n9", 0, "summary.driverVersion", "21.3.6", "22.3.6")]
    fleet.device("n9")["summary"]["vramBytes"] //= 2
    assert [finding[0] for finding in fleet.findings()] == ["less-memory", "rare-driver"]


def test_cards_of_one_name_but_other_hardware_are_not_peers(fleet):
    fleet.add(9)
    device = fleet.device("n0")
    device["properties"]["VkPhysicalDeviceProperties"]["deviceID"] += 1
    device["properties"][CORES]["activeComputeUnitCount"] = 60
    device["summary"]["vramBytes"] //= 2
    assert fleet.findings() == []


def test_memory_shared_with_the_host_is_not_compared(fleet):
    for report in fleet.add(9):
        report["devices"][0]["summary"]["type"] = "integrated"
    fleet.device("n0")["summary"]["vramBytes"] //= 2
    assert fleet.findings() == []


def test_a_host_that_lost_its_only_card_of_a_model(fleet):
    [other] = fleet.add(1, "GFX1100")
    for report in fleet.add(6):
        report["devices"].append(other["devices"][0] | {"index": 1})
    assert fleet.findings() == [("fewer-gpus", "n0", None, "devices", 1, 2)]


def test_a_software_renderer_beside_the_gpus_does_not_count(fleet, generator):
    fleet.add(6, gpus=2)
    for name in ("n0", "n1", "n2", "n3", "n4"):
        fleet.reports[name]["devices"].append({"index": 2} | generator.SOFTWARE_RENDERER)
    assert fleet.findings() == []


def test_warnings_in_a_report_are_no_findings_but_errors_are(fleet, generator):
    fleet.add(3, gpus=2)
    fleet.reports["n0"]["problems"] = [generator.error("slow", "") | {"severity": "warning"}]
    fleet.reports["n1"]["problems"] = [generator.error("query-failed", "It failed.") | {"device": 1}]
    assert fleet.findings() == [("report-error", "n1", 1, "problems", "query-failed", None)]


@pytest.mark.parametrize(
    ("time", "count"), [("2026-12-28T00:00:00Z", 0), ("2026-12-01T00:00:00Z", 1), (None, 0)]
)
def test_old_reports(fleet, time, count):
    fleet.add(5)[0]["capturedAt"] = time
    assert [finding[:2] for finding in fleet.findings()] == [("old-report", "n0")] * count


def test_text_shows_all_that_the_summary_cuts_short(fleet):
    for report in fleet.add(8):
        report["devices"] = []
        report["host"]["name"] = (
            "a-long-name-for-a-machine-called-" + report["host"]["name"].replace("n", "x") * 2
        )
    assert "(--text shows all)" in fleet.run(status=1).stdout and "x7x7" not in fleet.run().stdout
    assert "x6x6,a-long-name-for-a-machine-called-x7x7\n" in fleet.run("--text", status=1).stdout


def test_text_from_a_report_cannot_steer_the_terminal(fleet):
    report = fleet.add(1)[0]
    report["host"]["name"] = report["devices"][0]["summary"]["name"] = "a\x1b[2Jb"
    report["devices"][0]["probes"]["compute"] = {"status": "failed", "detail": "\x1b[2J"}
    for arguments in (["--text", "--require", "rayQuery"], ["--format", "csv"]):
        output = fleet.run(*arguments).stdout
        assert "\x1b" not in output and "a\\x1b[2Jb" in output


@pytest.mark.parametrize("peers_on_its_driver", [0, 2])
def test_fewer_compute_units_are_found_whatever_the_driver(fleet, peers_on_its_driver):
    fleet.add(1 + peers_on_its_driver, older_driver=True)
    fleet.add(17)
    fleet.device("n0")["properties"][CORES]["activeComputeUnitCount"] = 36
    losses = [finding for finding in fleet.findings() if finding[0] != "rare-driver"]
    assert losses == [("less-capable", "n0", 0, f"properties.{CORES}.activeComputeUnitCount", 36, 72)]


@pytest.mark.parametrize("full_count", [1, 4])
def test_reports_with_and_without_full_are_peers(fleet, full_count):
    command = "vkGetPhysicalDeviceImageFormatProperties2"
    for number, report in enumerate(fleet.add(8)):
        is_full = number < full_count
        report["source"]["depth"] = "full" if is_full else "default"
        report["devices"][0]["notAsked"] = [] if is_full else [command]
        report["devices"][0]["queries"] = {"vkGetPhysicalDeviceFragmentShadingRatesKHR": []} | (
            {command: []} if is_full else {}
        )
    fleet.device("n0")["features"]["VkPhysicalDeviceFeatures"]["wideLines"] = False
    assert [finding[:2] for finding in fleet.findings()] == [("less-capable", "n0")]
    assert not fleet.audit()["cohorts"][0]["split"]


def test_seven_of_eight_is_a_lost_gpu_though_several_hosts_have_it(fleet):
    fleet.add(3, gpus=7)
    fleet.add(21, gpus=8)
    fleet.add(5, gpus=4)
    assert [finding[:2] for finding in fleet.findings()] == [
        *(("fewer-gpus", f"n{number}") for number in range(3)),
        *(("uneven-gpus", f"n{number}") for number in range(24, 29)),
    ]


def test_one_large_host_on_an_old_driver_is_few(fleet):
    fleet.add(1, gpus=8, older_driver=True)
    fleet.add(8, gpus=8)
    assert {finding[:2] for finding in fleet.findings()} == {("rare-driver", "n0")}
