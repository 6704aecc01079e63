"""A shortfall is a finding however common it is, and one freak value is not the standard."""

import json

import pytest

SM = "VkPhysicalDeviceShaderSMBuiltinsPropertiesNV"


def hosts(first, end):
    return [f"n{number}" for number in range(first, end)]


def of_model(reports, model):
    for report in reports:
        report["host"]["model"] = model
    return reports


def break_card(report, generator, code="card-driver-failed", severity="error"):
    """The last card stays on the bus, and loses its device."""
    report["devices"].pop()
    card = report["host"]["pciGpus"][-1]
    card["devices"] = []
    report["problems"] = [
        generator.error(code, "No device.") | {"where": card["address"], "severity": severity}
    ]
    return card["address"]


@pytest.mark.parametrize(("short", "total"), [(12, 40), (3, 8), (1, 2), (39, 40)])
def test_seven_of_eight(rack, short, total):
    rack.add(short, "H200", gpus=7)
    rack.add(total - short, "H200", gpus=8)
    assert rack.findings() == [("fewer-gpus", name, None, "devices", 7, 8) for name in hosts(0, short)]
    lines = rack.run(status=1).stdout.splitlines()
    assert lines[0].startswith(f"{total} hosts, {total * 8 - short} GPUs: FAIL, errors on {short} host")
    assert lines[4].endswith(
        f"{short} hosts have 7 of 8 GPUs: n[0-{short - 1}]" if short > 1 else "1 host has 7 of 8 GPUs: n0"
    )


def test_two_lost_cards_are_counted_from_the_full_eight(rack):
    for gpus in (6, 7, 8):
        rack.add(2, "H200", gpus=gpus)
    assert {finding[4:] for finding in rack.findings()} == {(6, 8), (7, 8)}


def test_the_machines_model_tells_a_small_server_from_a_broken_one(rack):
    small, large = rack.add(5, "H200", gpus=4), rack.add(5, "H200", gpus=8)
    assert rack.found() == [("uneven-gpus", name) for name in hosts(0, 5)]
    rack.run("--fail-on", "error", status=0)
    of_model(small, "R760xa"), of_model(large, "XE9680")
    assert rack.found() == []
    of_model(small[:4], "XE9680")
    assert rack.found() == [("fewer-gpus", name) for name in hosts(0, 4)]


def test_hosts_that_keep_only_their_integrated_gpu(rack):
    [integrated] = rack.add(1, "POLARIS10")[0]["devices"]
    integrated["summary"]["type"] = "integrated"
    rack.reports.clear()
    for number, report in enumerate(rack.add(20)):
        report["devices"] = [integrated | {"index": 1}, *report["devices"] * (number >= 3)]
    assert [host for _, host in rack.found()] == hosts(0, 3)


@pytest.mark.parametrize("others", [0, 5])
def test_one_card_of_another_model(rack, others):
    rack.add(1 + others, "H200", gpus=8)
    summary = rack.device("n0", 5)["summary"]
    summary["name"] = "NVIDIA A100"
    [finding] = rack.audit(status=1)["findings"]
    assert [finding[key] for key in ("kind", "host", "deviceIndex", "uuid", "pciAddress")] == [
        "odd-card",
        "n0",
        5,
        summary["uuid"],
        summary["pciAddress"],
    ]


def test_hosts_that_were_built_with_a_display_card(rack):
    for report in rack.add(3, "H200", gpus=5):
        report["devices"][4]["summary"]["name"] = "NVIDIA T400"
    assert rack.found() == []


@pytest.mark.parametrize(("hosts_count", "gpus"), [(1, 5), (6, 4)])
def test_a_display_card_is_known_by_its_little_memory(rack, hosts_count, gpus):
    for report in rack.add(hosts_count, "H200", gpus=gpus):
        report["devices"][-1]["summary"] |= {"name": "NVIDIA T400", "vramBytes": 4 << 30}
    assert rack.found() == []


@pytest.mark.parametrize("side_gpu", [{"type": "integrated"}, {"vramBytes": 4 << 30}])
@pytest.mark.parametrize("model", [None, "Precision 3660"])
def test_one_host_with_a_side_gpu_does_not_make_the_others_short(rack, side_gpu, model):
    [extra] = of_model(rack.add(1, "H200", gpus=3), model)
    extra["devices"][2]["summary"] |= {"name": "Small"} | side_gpu
    of_model(rack.add(9, "H200", gpus=2), model)
    assert rack.found() == [("different", "n0")]
    assert "3 GPUs, where most have 2" in rack.run().stdout


@pytest.mark.parametrize("side_gpu", [{"type": "integrated"}, {"vramBytes": 4 << 30}])
def test_all_but_one_host_keep_only_their_side_gpu(rack, side_gpu):
    for number, report in enumerate(of_model(rack.add(10, "H200", gpus=2), "Precision 3660")):
        report["devices"][0]["summary"] |= {"name": "Small"} | side_gpu
        del report["devices"][1 + (number == 9) :]
    assert rack.found() == [("fewer-gpus", name) for name in hosts(0, 9)]


@pytest.mark.parametrize(("fewer", "more"), [(2, 3), (4, 6), (8, 10)])
def test_a_usual_count_of_an_unknown_model_is_only_uneven(rack, fewer, more):
    rack.add(3, "H200", gpus=fewer)
    rack.add(3, "H200", gpus=more)
    assert rack.found() == [("uneven-gpus", name) for name in hosts(0, 3)]


@pytest.mark.parametrize("odd_host", ["n0", "n1"])
def test_an_odd_card_does_not_hide_a_lost_one(rack, odd_host):
    rack.add(1, "H200", gpus=7)
    rack.add(1, "H200", gpus=8)
    rack.device(odd_host, 5)["summary"]["name"] = "NVIDIA A100"
    assert rack.found() == [("fewer-gpus", "n0"), ("odd-card", odd_host)]


def test_most_cards_run_at_x4(rack):
    for card in rack.add(1, gpus=3)[0]["host"]["pciGpus"][:2]:
        card["link"]["width"] = 4
    assert rack.findings() == [
        ("narrow-link", "n0", index, "host.pciGpus.link.width", 4, 16) for index in (0, 1)
    ]


def test_another_machine_may_have_narrower_slots(rack):
    of_model(rack.add(2), "tower")
    for report in of_model(rack.add(2), "mini"):
        report["host"]["pciGpus"][0]["link"]["width"] = 8
    assert rack.found() == []


def test_every_host_names_a_card_that_has_no_device(rack, generator):
    addresses = [break_card(report, generator) for report in rack.add(3, "H200", gpus=4)]
    findings = rack.audit(status=1)["findings"]
    assert [[each[key] for key in ("kind", "pciAddress", "value", "expected")] for each in findings] == [
        ["fewer-gpus", address, 3, 4] for address in addresses
    ]


@pytest.mark.parametrize(
    ("code", "kinds"), [("card-no-driver", ["unused-card"]), ("card-not-in-container", [])]
)
def test_a_card_that_is_not_broken(rack, generator, code, kinds):
    break_card(rack.add(1, gpus=2)[0], generator, code, "warning")
    assert [kind for kind, _ in rack.found()] == kinds


@pytest.mark.parametrize(("gpus", "kind"), [(8, "unused-card"), (7, "fewer-gpus")])
def test_a_card_in_mig_mode_is_not_lost(rack, generator, gpus, kind):
    break_card(rack.add(1, "H200", gpus=gpus)[0], generator, "card-in-mig-mode", "note")
    rack.add(2, "H200", gpus=8)
    assert rack.found() == [(kind, "n0")]


def test_a_gpu_under_two_drivers_counts_once(rack):
    report = rack.add(5, gpus=2)[0]
    twin = report["devices"][0] | {"index": 2, "driverManifest": "/other.json"}
    report["devices"].append(twin)
    audit = rack.audit(status=0)
    assert [machine["gpus"] for machine in audit["machines"]] == [2] * 5
    del report["devices"][1], report["host"]["pciGpus"][1]
    assert rack.found() == [("fewer-gpus", "n0")]


FREAKS = {
    "memory": lambda report: report["devices"][0]["summary"].update(vramBytes=1 << 40),
    "units": lambda report: report["devices"][0]["properties"][SM].update(shaderSMCount=65535),
    "lanes": lambda report: report["host"]["pciGpus"][0]["link"].update(width=63),
    "speed": lambda report: report["devices"][0]["probes"]["memory"].update(uploadBytesPerSecond=336 * 10**9),
}


@pytest.mark.parametrize("freak", FREAKS)
@pytest.mark.parametrize("total", [3, 12])
def test_a_freak_value_does_not_make_the_others_short(rack, freak, total):
    FREAKS[freak](rack.add(total, "H200")[0])
    assert rack.found() == [("different", "n0")] * (freak != "lanes")


@pytest.mark.parametrize("gpus", [9, 16])
def test_a_freak_count_does_not_either(rack, gpus):
    rack.add(1, "H200", gpus=gpus)
    rack.add(4, "H200", gpus=8)
    assert rack.found() == [("different", "n0")]


def test_speeds_are_compared_like_with_like(rack):
    results = [report["devices"][0]["probes"] for report in rack.add(6, "H200")]
    for number, probes in enumerate(results[:4]):
        probes["memory"] |= {
            "method": "shader",
            "busy": False,
            "deviceBytesPerSecond": (3000 - number * 20) * 10**9,
        }
        probes["arithmetic"] = {"status": "passed", "method": "fma", "fp32OperationsPerSecond": 50 * 10**12}
    assert rack.found() == []
    results[0]["memory"]["deviceBytesPerSecond"] = 2200 * 10**9
    results[1]["arithmetic"]["fp32OperationsPerSecond"] = 36 * 10**12
    results[2]["memory"] |= {"busy": True, "deviceBytesPerSecond": 10**9}
    results[3]["memory"] = {"status": "skipped", "detail": "Only 19 MiB are free."}
    assert rack.found() == [("low-bandwidth", "n0"), ("slow-arithmetic", "n1")]
    assert "36.0 TFLOP/s; peers: 50.0 TFLOP/s" in rack.run().stdout


def test_one_card_that_is_a_little_ahead_sets_no_standard(rack):
    for number, report in enumerate(rack.add(5, "H200")):
        device, share = report["devices"][0], 1 if number else 1.15
        device["probes"]["arithmetic"] = {
            "status": "passed",
            "method": "fma",
            "fp32OperationsPerSecond": int(5e13 * share),
        }
        device["summary"]["vramBytes"] = (80 if number else 85) << 30
    assert rack.found() == []


def test_releases_of_one_driver_version_are_cohorts_of_their_own(fleet, capsdump):
    fleet.add(10)
    for name in fleet.reports:
        fleet.reports[name] = capsdump("--from", "-", "--json", input=json.dumps(fleet.reports[name])).json
        fleet.device(name)["summary"]["driverRelease"] = "24.1.1" if name == "n0" else "25.3.1"
    fleet.device("n0")["features"]["VkPhysicalDeviceFeatures"]["wideLines"] = False
    assert fleet.findings() == [("rare-driver", "n0", 0, "summary.driverRelease", "24.1.1", "25.3.1")]


def test_one_cause_is_one_entry(fleet):
    for report in fleet.add(8)[:2]:
        report["devices"][0]["features"]["VkPhysicalDeviceFeatures"] |= {
            "wideLines": False,
            "largePoints": False,
        }
    audit = fleet.audit(status=1)
    assert (len(audit["findings"]), [cause["hostList"] for cause in audit["causes"]]) == (4, ["n[0-1]"])


@pytest.mark.parametrize(
    ("names", "folded"),
    [
        (["node01", "node02", "node03", "node05", "login"], "login,node[01-03,05]"),
        (["n8", "n9", "n10", "n011", "n012"], "n[8-10,011-012]"),
        (["r1n1.lab", "r1n2.lab", "r2n1.lab", "a,1", "a,2"], "a,1,a,2,r1n[1-2].lab,r2n1.lab"),
    ],
)
def test_host_lists_are_folded(rack, names, folded):
    for name, report in zip(names, rack.add(len(names)), strict=True):
        report["host"]["name"], report["devices"] = name, []
    assert [cause["hostList"] for cause in rack.audit()["causes"]] == [folded]
