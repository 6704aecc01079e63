"""Generated fleets: the audit finds every planted fault, and nothing else."""

import os
import shutil
import subprocess

import pytest

from support.machine import EMULATOR
from support.paths import CAPSDUMP, ROOT


def assert_finds_exactly(audit, planted):
    found = {(each["kind"], each["host"], each["deviceIndex"]): each["path"] for each in audit["findings"]}
    assert len(found) == len(audit["findings"])
    assert set(found) == {fault[:3] for fault in planted}
    assert [fault for fault in planted if not found[fault[:3]].startswith(fault.path)] == []
    assert (audit["skipped"], [cohort for cohort in audit["cohorts"] if cohort["split"]]) == ([], [])


def test_ten_thousand_hosts(generator, real_reports, capsdump, tmp_path, page):
    plan = generator.Plan(hosts=10_000, faults=5, gpus=(1, 2, 1, 1), size="bare", indent=None)
    planted = generator.make_fleet(real_reports, tmp_path / "fleet", plan)
    assert len({fault.host for fault in planted}) == 5 * len(generator.FAULTS)
    audit = capsdump("fleet", tmp_path / "fleet", "--json", status=1).json
    capsdump(
        "fleet", tmp_path / "fleet", "--require", "shaderFloat64", "-o", tmp_path / "fleet.html", status=1
    )
    shutil.rmtree(tmp_path / "fleet")
    assert audit["hosts"] == 10_000
    assert_finds_exactly(audit, planted)

    assert (tmp_path / "fleet.html").stat().st_size < 20e6
    page.goto((tmp_path / "fleet.html").as_uri())
    assert page.inner_text(".host-count") == "10,000 of 10,000 hosts"
    assert page.evaluate("document.querySelectorAll('*').length") < 3000  # so it is quick to draw
    page.fill("#search input", "shaderFloat64")
    assert "5 do not" in page.inner_text("#search .tally >> nth=0")


@pytest.mark.parametrize("indent", [2, None])
def test_whole_reports(generator, real_reports, capsdump, tmp_path, indent):
    planted = generator.make_fleet(
        real_reports, tmp_path, generator.Plan(hosts=100, gpus=(1, 2), indent=indent)
    )
    assert len({fault.host for fault in planted}) == len(generator.FAULTS)
    assert_finds_exactly(capsdump("fleet", tmp_path, "--json", status=1).json, planted)


def test_hosts_from_the_publics_reports(generator, capsdump, shared, tmp_path):
    paths = [
        *sorted(shared.glob("reports/capsviewer/38*")),
        *sorted(shared.glob("reports/profiles/VP_VULKANINFO*")),
    ]
    reports = [capsdump("--from", path, "--json").json for path in paths]
    planted = generator.make_fleet(
        reports, tmp_path, generator.Plan(hosts=500, faults=2, gpus=(2, 1), size="light", indent=None)
    )
    assert len({fault.host for fault in planted}) == 2 * len(generator.FAULTS)
    assert_finds_exactly(capsdump("fleet", tmp_path, "--json", status=1).json, planted)


def test_results_depend_on_neither_order_nor_cores(generator, real_reports, capsdump, tmp_path):
    plan = generator.Plan(hosts=80, size="light", all_differ=True)
    generator.make_fleet(real_reports, tmp_path / "now", plan)
    generator.make_baseline(real_reports, tmp_path / "before", plan)
    files = sorted((tmp_path / "now").iterdir())
    one_core = {"preexec_fn": lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])}
    whole = ["--baseline", tmp_path / "before", "--require", "rayQuery"]
    for arguments in (["--json", *whole], ["--html", *whole], ["--format", "csv"], ["--format", "profile"]):
        usual = capsdump("fleet", tmp_path / "now", *arguments).output
        assert len(usual) > 10_000
        assert capsdump("fleet", *reversed(files), *arguments).output == usual
        assert capsdump("fleet", *files[1::2], *files[::2], *arguments, **one_core).output == usual


@pytest.mark.skipif(bool(EMULATOR), reason="the script starts capsdump itself")
def test_the_sample_fleet(tmp_path):
    environment = os.environ | {"CAPSDUMP": str(CAPSDUMP)}
    output = subprocess.check_output([ROOT / "scripts/sample-fleet", tmp_path], env=environment, text=True)
    assert output.startswith("120 hosts") and "Since the baseline" in output
    assert "<title>GPU fleet</title>" in (tmp_path / "fleet.html").read_text()
