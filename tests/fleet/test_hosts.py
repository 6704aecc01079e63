"""Which reports are one host, and what a host is called."""

import copy
import json
import os
from datetime import UTC, datetime, timedelta

import pytest


def ago(**time):
    return (datetime.now(UTC) - timedelta(**time)).strftime("%Y-%m-%dT%H:%M:%SZ")


def names(audit):
    return [machine["name"] for machine in audit["machines"]]


def again(fleet, name, place, time):
    """Another report of the same machine."""
    fleet.reports[place] = copy.deepcopy(fleet.reports[name]) | {"capturedAt": time}
    return fleet.reports[place]


def without_serial_numbers(report):
    """As Mesa's drivers have them, which is the same on equal machines."""
    for device in report["devices"]:
        device["summary"]["uuid"] = "00000000-0300-0000-0000-000000000000"


@pytest.mark.parametrize("name", ["ubuntu", "(none)", "gpu-node"])
@pytest.mark.parametrize("has_serial_numbers", [True, False])
def test_ten_namesakes_of_which_one_is_dead(rack, name, has_serial_numbers):
    for report in rack.add(10):
        report["host"]["name"] = name
        if not has_serial_numbers:
            without_serial_numbers(report)
    rack.reports["n3"]["devices"] = []
    audit = rack.audit(status=1)
    assert (names(audit), audit["superseded"]) == (list(rack.reports), [])
    assert audit["namesakes"] == [{"name": name, "hosts": list(rack.reports)}]
    assert rack.found() == [("no-device", "n3")]
    assert f"{name}, 10 times: n0, n1" in rack.run().stdout


@pytest.mark.parametrize("name", [None, "localhost"])
@pytest.mark.parametrize("pattern", ["node{}/report.json", "10.0.0.{}", "node{}/vulkan-1.3.json"])
def test_nameless_reports_are_a_host_each(rack, capsdump, name, pattern):
    for number, report in enumerate(rack.add(3)):
        report["host"]["name"], report["capturedAt"] = name, ago(days=number)
        report["devices"][0]["summary"]["uuid"] = None
        report["devices"] *= number != 1
        path = rack.folder / pattern.format(number)
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(report))
    assert names(capsdump("fleet", rack.folder, "--json", status=1).json) == [
        pattern.format(n) for n in range(3)
    ]
    assert (
        capsdump("fleet", rack.folder, "--format", "hosts").stdout == pattern.format(1).split("/")[0] + "\n"
    )


@pytest.mark.parametrize("name", ["node7", "ubuntu", None])
def test_several_days_of_one_machine(rack, name):
    for number, report in enumerate(rack.add(2, "H200", gpus=2)):
        report["host"]["name"] = name if number == 0 or name != "node7" else "node8"
        for day in (1, 2):
            again(rack, f"n{number}", f"{'ab'[number]}{'xy'[day - 1]}", ago(minutes=3 - day))
    rack.device("ay", 1)["summary"]["uuid"] = "a-new-card"
    audit = rack.audit(status=0)
    assert (audit["hosts"], len(audit["superseded"])) == (2, 4)
    assert [machine["file"][-7:] for machine in audit["machines"]] == ["ay.json", "by.json"]


def test_the_only_card_was_swapped(rack):
    rack.add(1, "H200")[0]["capturedAt"] = ago(days=1)
    again(rack, "n0", "today", ago())["devices"][0]["summary"]["uuid"] = "a-new-card"
    assert rack.audit(status=0)["hosts"] == 1
    rack.reports["n0"]["capturedAt"] = ago(seconds=30)  # nobody is that quick
    assert rack.audit(status=0)["namesakes"] == [{"name": "n0", "hosts": ["n0", "today"]}]


def test_namesakes_with_other_cards_stay_apart_whatever_their_dates(rack):
    for day, report in enumerate(rack.add(2, "H200", gpus=4)):
        report["host"]["name"], report["capturedAt"] = "worker", ago(days=day)
    assert rack.audit()["hosts"] == 2


def test_a_card_that_moved_does_not_join_two_hosts(rack):
    first, second = rack.add(2, "H200")
    second["devices"], second["capturedAt"] = first["devices"], ago()
    assert rack.audit()["hosts"] == 2


def test_an_identity_outlasts_a_name_and_parts_namesakes(rack):
    [report] = rack.add(1)
    without_serial_numbers(report)
    report["host"]["id"], report["capturedAt"] = "0123456789abcdef", ago(days=1)
    again(rack, "n0", "later", ago())["host"]["name"] = "renamed"
    assert names(rack.audit()) == ["renamed"]
    rack.reports["later"]["host"] |= {"name": "n0", "id": "fedcba9876543210"}
    assert names(rack.audit()) == ["later", "n0"]


@pytest.mark.parametrize("name", [None, "ubuntu"])
def test_clones_that_share_an_identity(rack, name):
    for number, report in enumerate(rack.add(3)):
        without_serial_numbers(report)
        report["host"] |= {"id": "0123456789abcdef", "name": name or f"n{number}"}
        report["capturedAt"] = ago(seconds=number)
    assert rack.audit()["hosts"] == 3


@pytest.mark.parametrize(
    "wrong",
    [ago(days=-3650), ago(hours=-9), "1970-01-01T00:02:00Z"],
    ids=["years ahead", "hours ahead", "unset"],
)
def test_a_wrong_clock_does_not_hide_todays_report(rack, wrong):
    rack.add(1)[0]["capturedAt"] = wrong
    rack.reports["n0"]["host"]["id"] = "0123456789abcdef"
    again(rack, "n0", "today", ago())["devices"] = []
    assert rack.found() == [("no-device", "n0"), ("wrong-clock", "n0")]
    assert rack.audit()["findings"][1]["value"] == wrong


def test_todays_report_has_the_wrong_clock(rack):
    rack.add(1)[0]["capturedAt"] = ago(days=1)
    again(rack, "n0", "today", "2000-01-01T00:01:00Z")["devices"] = []
    assert rack.found() == [("no-device", "n0"), ("wrong-clock", "n0")]


@pytest.mark.parametrize(
    ("written_yesterday", "found"),
    [("n0", [("no-device", "n0"), ("wrong-clock", "n0")]), ("broken", [])],
    ids=["a slow clock", "a repair"],
)
def test_the_files_times_tell_a_slow_clock_from_a_repair(rack, written_yesterday, found):
    rack.add(1)[0]["capturedAt"] = ago(days=1)
    rack.reports["n0"]["host"]["id"] = "0123456789abcdef"
    again(rack, "n0", "broken", ago(days=3))["devices"] = []
    os.utime(rack.write() / f"{written_yesterday}.json", (datetime.now().timestamp() - 86400,) * 2)
    findings = rack.capsdump("fleet", rack.folder, "--json").json["findings"]
    assert [(finding["kind"], finding["host"]) for finding in findings] == found


def test_a_fleet_that_is_two_years_old_says_so_on_top(rack):
    for report in rack.add(3):
        report["capturedAt"] = ago(days=740)
    assert rack.run().stdout.splitlines()[1].startswith("Out of date: the reports are 2 years old")
    assert rack.audit()["stale"]


def test_the_baseline_pairs_namesakes_by_their_cards(rack, new_fleet):
    before = new_fleet("before", "bare")
    for report in [*before.add(3, "H200", gpus=2), *rack.add(3, "H200", gpus=2)]:
        report["host"]["name"] = "ubuntu"
    rack.reports = dict(zip(["n1", "n2", "n0"], rack.reports.values(), strict=True))
    assert not any(rack.audit("--baseline", before.write(), status=0)["drift"].values())
    lost = rack.reports["n0"]["devices"].pop()["summary"]["uuid"]
    drift = rack.audit("--baseline", before.folder, status=1)["drift"]
    assert ([device["uuid"] for device in drift["devicesRemoved"]], drift["hostsRemoved"]) == ([lost], [])


def test_the_baseline_follows_a_renamed_host(rack, new_fleet):
    before = new_fleet("before", "bare")
    for report in [*before.add(1), *rack.add(1)]:
        report["host"]["id"] = "0123456789abcdef"
    rack.move("n0", "train1")["host"]["name"] = "train1"
    assert not any(rack.audit("--baseline", before.write(), status=0)["drift"].values())


def test_a_name_that_is_another_hosts_file(rack):
    first, second, third = rack.add(3)
    first["host"]["name"] = second["host"]["name"] = "ubuntu"
    third["host"]["name"] = "n0"
    assert names(rack.audit()) == ["n0", "n0.json", "n1"]


def test_what_is_no_report_is_passed_over_and_may_be_replaced(rack):
    rack.add(2)[1]["devices"][0]["summary"]["vramBytes"] //= 2
    (rack.folder / "README.md").write_text("# Reports\n\nCollected each night.\n")
    outputs = {
        "a.txt": [],
        "a.json": [],
        "a.html": [],
        "a.csv": [],
        "a.ndjson": [],
        "a.xml": [],
        "a.prom": [],
    }
    outputs |= {f"{name}.json": ["--format", name] for name in ("policy",)} | {"drain": ["--format", "hosts"]}
    for name, arguments in [*outputs.items()] * 2:
        assert rack.run("-o", rack.folder / name, *arguments).returncode in (0, 1), name
    del rack.reports["n1"]
    (rack.folder / "n1.json").unlink()
    audit = rack.audit(status=0)
    assert (audit["hosts"], len(audit["passedOver"])) == (1, len(outputs) + 1)


def test_output_that_the_shell_sends_into_the_folder(rack, machine):
    rack.add(2)
    with (rack.write() / "audit.json").open("w") as output:
        assert machine.start("fleet", rack.folder, "--json", stdout=output).wait() == 0


@pytest.mark.parametrize("victim", ["n0.json", "empty.json"])
def test_a_report_in_the_folder_is_never_replaced(rack, victim):
    rack.add(1)
    (rack.write() / "empty.json").touch()
    before = (rack.folder / victim).read_bytes()
    assert "one of the inputs" in rack.run("-o", rack.folder / victim, status=2).stderr
    assert (rack.folder / victim).read_bytes() == before


def test_a_folder_with_no_report_is_no_healthy_fleet(rack):
    (rack.folder / "README.md").write_text("Nothing yet.\n")
    assert "there are no reports" in rack.run(status=2).stderr


@pytest.mark.parametrize(("name", "pattern"), [("worker", "rack{}/gpu"), (None, "node{}/report-v2")])
@pytest.mark.parametrize("gpus_left", [0, 1])
def test_a_broken_namesake_from_yesterday_still_counts(rack, name, pattern, gpus_left):
    for number, report in enumerate(rack.add(2, "H200", gpus=2)):
        for device in report["devices"]:
            device["summary"]["uuid"] = None
        report["host"]["name"], report["capturedAt"] = name, ago(days=1 - number)
        rack.move(f"n{number}", pattern.format(number))
    del rack.reports[pattern.format(0)]["devices"][gpus_left:]
    rack.add(1)
    audit = rack.audit(status=1)
    assert (audit["hosts"], audit["superseded"], len(audit["namesakes"])) == (3, [], 1)
    assert {finding["host"] for finding in audit["findings"]} == {pattern.format(0) + ".json"}


def test_a_fault_between_two_reports_of_the_same_cards_was_repaired(rack):
    [report] = rack.add(1, "H200")
    report["host"]["name"], report["capturedAt"] = "worker", ago(days=2)
    again(rack, "n0", "today", ago())
    again(rack, "n0", "yesterday", ago(days=1))["devices"] = []
    assert rack.audit(status=0)["presumedRepaired"] == ["worker"]


def test_a_superseded_fault_is_mentioned_on_top(rack):
    rack.add(1)[0]["capturedAt"] = ago()
    again(rack, "n0", "earlier", ago(days=3))["devices"] = []
    text = rack.run(status=0).stdout
    assert text.splitlines()[0].endswith("1 host presumed repaired")
    assert "a superseded report shows fewer GPUs: n0" in text


def test_namesakes_of_two_models_are_two_machines(rack):
    for day, report in enumerate(rack.add(2)):
        without_serial_numbers(report)
        report["host"] |= {"name": "node1", "model": f"Server {day}"}
        report["capturedAt"] = ago(days=day)
    assert rack.audit()["hosts"] == 2


@pytest.mark.parametrize("pattern", ["10.0.0.{}", "node{}.txt", "node{}/vulkan"])
def test_an_error_message_in_place_of_a_report_is_not_passed_over(rack, capsdump, pattern):
    texts = [*map(json.dumps, rack.add(2)), "Segmentation fault\n"]
    for number, text in enumerate(texts, 8):
        path = rack.folder / pattern.format(number)
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
    (rack.folder / "notes2.txt").write_text("Collected each night.\n")
    audit = capsdump("fleet", rack.folder, "--json", status=3).json
    assert ([entry["file"] for entry in audit["skipped"]], len(audit["passedOver"])) == ([str(path)], 1)
    assert "one of the inputs" in capsdump("fleet", rack.folder, "-o", path, status=2).stderr


@pytest.mark.parametrize(
    "message",
    [
        "ERROR at ./vulkaninfo/vulkaninfo.h:674:vkCreateInstance failed with ERROR_INCOMPATIBLE_DRIVER\n",
        "bash: vulkaninfo: command not found\n",
        "ssh: connect to host ann port 22: Connection refused\n",
    ],
)
def test_a_failed_command_is_not_passed_over_under_any_name(rack, message):
    rack.add(2)
    (rack.folder / "ann.txt").write_text(message)
    assert len(rack.audit(status=3)["skipped"]) == 1
