"""--format junit, prometheus and hosts, read by the programs that they are for."""

import json
import re
import subprocess

import junitparser
import pytest

from support.paths import ROOT, installed
from support.servers import SERVERS

AWKWARD = [
    'a"b\\c',
    "two\nlines",
    "<a>&]]>",
    "bell\x07",
    "bell\x08",
    "--all",
    "all",
    "*",
    "a b,c",
    "ünï",
    "\uffff",
]


@pytest.fixture
def sick(rack, tmp_path):
    """Arguments for a healthy host, a warning, an accepted error, a missing host, and dead ones."""
    reports = rack.add(3 + len(AWKWARD))
    reports[1]["devices"][0]["summary"]["vramBytes"] //= 2
    reports[2]["devices"] = []
    for name, report in zip(AWKWARD, reports[3:], strict=True):
        report["host"]["name"], report["devices"] = name, []
    (rack.folder / "cut.json").write_text('{"schemaVersion": 2, "tool"')
    accept = [{"hosts": host, "kind": "no-device", "reason": "in repair"} for host in ("n2", "n0")]
    (tmp_path / "policy.json").write_text(json.dumps({"expect": [{"hosts": "gone"}], "accept": accept}))
    return ["--policy", tmp_path / "policy.json", "--fail-on", "error"]


def promtool(*arguments, text=None):
    program = installed(SERVERS / "bin/promtool", "promtool")
    result = subprocess.run([program, *arguments], input=text, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def test_junit(rack, sick, tmp_path):
    rack.run(*sick, "-o", tmp_path / "audit.xml", status=1)
    [suite] = junitparser.JUnitXml.fromfile(str(tmp_path / "audit.xml"))
    claimed = (suite.tests, suite.failures, suite.errors, suite.skipped)
    suite.update_statistics()
    assert claimed == (suite.tests, suite.failures, suite.errors, suite.skipped) == (17, 12, 1, 1)
    cases = {case.name: case for case in suite}
    assert {'a"b\\c', "<a>&]]>", "two\\x0alines", "bell\\x07", "ünï"} < set(cases)
    assert [name for name, case in cases.items() if case.is_passed] == ["n0", "n1", "n2"]
    assert "less-memory" in cases["n1"].system_out
    assert [cases[name].result[0].type for name in ("*", "gone")] == ["no-device", "missing-host"]


def test_junit_fails_when_the_status_does(rack, new_fleet):
    before = new_fleet("before", "bare")
    before.add(3)
    rack.add(2)
    for arguments, failures in (
        ([], 0),
        (["--baseline", before.write()], 1),
        (["--require", "vramBytes>1TB"], 2),
    ):
        result = rack.run("--format", "junit", *arguments, status=min(failures, 1))
        assert junitparser.JUnitXml.fromstring(result.output).failures == failures
    assert "summary.vramBytes: needs more than" in result.stdout


def test_prometheus(rack, sick):
    text = rack.run(*sick, "--format", "prometheus", "--require", "rayQuery", status=1).stdout
    promtool("check", "metrics", text=text)
    lines = [line for line in text.split("\n")[:-1] if not line.startswith("#")]
    samples = dict(line.removeprefix("capsdump_fleet_").rsplit(" ", 1) for line in lines)
    assert len(samples) == len(lines)
    assert (
        samples.items()
        >= {
            "pass": "0",
            "hosts": "14",
            "gpus": "2",
            "skipped_files": "1",
            'findings{kind="no-device",severity="error"}': "11",
            'findings{kind="fewer-gpus",severity="error"}': "0",
            'accepted_findings{severity="error"}': "1",
            'acceptances{state="unused"}': "1",
            'requirement_hosts{verdict="pass"}': "2",
            'host_findings{host="gone",kind="missing-host",severity="error"}': "1",
            'host_gpus{host="a\\"b\\\\c"}': "0",
            'host_gpus{host="two\\nlines"}': "0",
        }.items()
    )


def test_the_example_alerts_fire_on_the_metrics(rack, tmp_path):
    rack.add(2)[1]["devices"] = []
    lines = [
        line.rsplit(" ", 1)
        for line in rack.run("--format", "prometheus").stdout.splitlines()
        if line[0] != "#"
    ]
    fired = {
        "exp_labels": {"host": "n1", "kind": "no-device", "severity": "critical"},
        "exp_annotations": {"summary": "n1 has the finding no-device"},
    }
    test = {
        "interval": "1m",
        "input_series": [{"series": series, "values": f"{value}x60"} for series, value in lines],
        "alert_rule_test": [{"eval_time": "30m", "alertname": "FleetHostBroken", "exp_alerts": [fired]}],
    }
    rules = ROOT / "packaging/prometheus/fleet-alerts.yml"
    (tmp_path / "test.yml").write_text(json.dumps({"rule_files": [str(rules)], "tests": [test]}))
    promtool("test", "rules", tmp_path / "test.yml")


def test_hosts(rack, sick):
    result = rack.run(*sick, "--format", "hosts", status=1)
    names = result.stdout.split("\n")[:-1]
    assert len(set(names)) == len(names) == len(AWKWARD) + 1
    assert {"gone", "%2D-all", "%61%6C%6C", "%2A", "a%20b%2Cc", "ünï"} < set(names)
    assert not re.search(r"[\x00-\x09\x0b-\x24&-,/:-@\[-^`{-~]", result.stdout)
    assert "cut.json" in result.stderr
    assert "n1" in rack.run("--format", "hosts").stdout.split()
