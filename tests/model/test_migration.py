"""Reports of schemaVersion 1, as release 0.1.0 wrote them, and reports that other programs have rounded."""

import json
import lzma

import pytest

from support.audit import diff, save
from support.driver import Driver
from support.foreign import imported, notes
from support.migration import GIB, devices_of_version_1
from support.paths import ROOT
from support.schema import schema_errors

FIXTURES = ROOT / "tests/fixtures"
H200 = FIXTURES / "nvidia-h200.json"


@pytest.fixture(scope="module")
def stored():
    return json.loads(lzma.decompress((FIXTURES / "version-1.json.xz").read_bytes()))


def column(report, key):
    """By name: Garbage, Shared, Twice, llvmpipe."""
    summaries = [device["summary"] for device in report["devices"]]
    return [summary[key] for summary in sorted(summaries, key=lambda summary: summary.get("name", ""))]


def test_version_1_gets_todays_summary(machine, stored):
    assert (stored["schemaVersion"], column(stored, "vramBytes")[1:]) == (1, [22 * GIB, 48 * GIB, 2 * GIB])
    report = imported(machine, stored)
    assert schema_errors(report) == []
    assert column(report, "vramBytes") == [None, 0, 24 * GIB, 0]
    assert column(report, "memoryBytes") == [None, 22 * GIB, 24 * GIB, 2 * GIB]
    assert column(report, "freeBytes")[2] == 15 * GIB
    assert column(report, "type") == ["discrete", "integrated", "discrete", "cpu"]
    assert column(report, "driverRelease") == [None, None, "22.12.1", None]
    assert (report["host"]["platform"], report["host"]["id"]) == ("linux", None)
    assert "impossible-heap" in notes(report)
    assert imported(machine, report) == report


def test_version_1_equals_a_new_capture_and_shares_its_fingerprints(machine, stored):
    Driver(machine, *devices_of_version_1())
    live, migrated = machine.report("--anonymous", status=None), imported(machine, stored)
    for key in ("summary", "fingerprint"):
        assert [each[key] for each in migrated["devices"]] == [each[key] for each in live["devices"]]
    assert diff(machine, stored, live, "--json").json["changes"] == []


def assert_only_gains_keys(old, new):
    assert (old["schemaVersion"], new["schemaVersion"]) == (1, 2)
    assert new["host"].items() >= old["host"].items()
    for before, after in zip(old["devices"], new["devices"], strict=True):
        assert after["summary"].items() > before["summary"].items()
        assert after | {"summary": None} == before | {"summary": None}
    rest = dict.fromkeys(("schemaVersion", "host", "devices"))
    assert new | rest == old | rest


@pytest.mark.parametrize("name", ["nvidia-h200.json", "nvidia-probes.json"])
def test_a_real_card_opens_whole(machine, name):
    new = machine.report("--from", FIXTURES / name)
    assert_only_gains_keys(json.loads((FIXTURES / name).read_text()), new)


def test_a_stored_h100_opens_whole(machine, shared):
    old = json.loads(lzma.decompress((shared / "pasted/h100-capsdump-0.1.0.json.xz").read_bytes()))
    new = imported(machine, old)
    assert_only_gains_keys(old, new)
    assert 78 * GIB < column(new, "freeBytes")[0] < column(new, "vramBytes")[0] < 80 * GIB


def test_a_figure_without_heaps_is_kept(machine):
    summaries = [{"type": kind, "vramBytes": GIB} for kind in ("discrete", "integrated")]
    report = imported(machine, {"schemaVersion": 1, "devices": [{"summary": each} for each in summaries]})
    assert (column(report, "vramBytes"), column(report, "memoryBytes")) == ([GIB, 0], [GIB, GIB])


def through_doubles(text, with_exponents):
    """As Node writes numbers, or with exponents as jq 1.6 may."""

    def spell(digits):
        number = float(digits)
        if abs(number) < 2**53:
            return int(number) if number.is_integer() else number
        mantissa, exponent = (
            f"{number:.16e}".split("e") if "e" not in repr(number) else repr(number).split("e")
        )
        return number if with_exponents else int(mantissa.replace(".", "").ljust(int(exponent) + 1, "0"))

    return json.loads(text, parse_int=spell, parse_float=spell)


@pytest.mark.parametrize("with_exponents", [False, True])
def test_a_report_that_was_rounded_has_a_note_and_no_differences(machine, with_exponents):
    exact = json.loads(H200.read_text())
    rounded = through_doubles(H200.read_text(), with_exponents)
    assert rounded != exact
    report = imported(machine, rounded)
    assert "rounded-integers" in notes(report)
    assert schema_errors(report) == []
    assert imported(machine, report) == report
    limits = report["devices"][0]["properties"]["VkPhysicalDeviceTimelineSemaphoreProperties"]
    assert limits["maxTimelineSemaphoreValueDifference"] == 2**64 - 1
    assert diff(machine, exact, rounded, "--json").json["changes"] == []
    assert diff(machine, rounded, exact, "--json").json["changes"] == []

    rounded["devices"][0]["properties"]["VkPhysicalDeviceProperties"]["limits"]["maxViewports"] -= 1
    assert len(diff(machine, exact, rounded, "--json", status=1).json["changes"]) == 1


def test_an_exact_report_has_no_such_note(machine):
    assert "rounded-integers" not in notes(machine.report("--from", H200))


@pytest.mark.parametrize("options", [[], ["--column", "geometryShader"]], ids=["summaries alone", "whole"])
def test_a_fleet_migrates_too(machine, stored, options):
    lines = machine.run("fleet", save(machine, "old.json", stored), "--format=ndjson", *options).stdout
    expected = [device["summary"] for device in imported(machine, stored)["devices"]]
    assert [{key: row[key] for key in expected[0]} for row in map(json.loads, lines.splitlines())] == expected


def test_a_fleet_finds_nothing_between_versions_or_after_rounding(machine):
    old = json.loads(H200.read_text())
    new = imported(machine, old)
    reports = [old, new, new, through_doubles(json.dumps(new), False)]
    names = [save(machine, f"node{index}.json", report) for index, report in enumerate(reports)]
    findings = machine.run("fleet", *names, "--json").json["findings"]
    assert [finding for finding in findings if finding.get("path")] == []


def test_a_fleet_finds_no_change_from_a_baseline_of_version_1(machine, stored):
    Driver(machine, *devices_of_version_1())
    live = machine.report("--anonymous", status=None)
    for day, report in (("yesterday", stored), ("today", live)):
        (machine.home / day).mkdir()
        save(machine, f"{day}/node1.json", report)
    assert "Nothing has changed" in machine.run("fleet", "today", "--baseline", "yesterday").stdout
