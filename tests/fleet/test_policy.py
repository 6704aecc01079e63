"""--policy, --fail-on, --format policy, and findings since a baseline."""

import json
from datetime import UTC, datetime, timedelta

import pytest

TODAY = datetime.now(UTC).date()


@pytest.fixture
def policy(tmp_path):
    def write(text=None, **rules):
        (tmp_path / "policy.json").write_text(text or json.dumps(rules, indent=2))
        return ["--policy", tmp_path / "policy.json"]

    return write


@pytest.fixture
def canary(rack):
    rack.add(9, "H200")
    rack.add(1, "H200", older_driver=True)[0]["host"]["name"] = "canary-1"
    return {"hosts": "canary-*", "kind": "rare-driver", "reason": "a trial"}


@pytest.mark.parametrize("until", [None, str(TODAY), "2999-01-01"])
def test_an_accepted_finding_is_listed_apart(rack, canary, policy, until):
    rack.run(status=1)
    arguments = policy(accept=[canary | ({"until": until} if until else {})])
    audit = rack.audit(*arguments, status=0)
    assert audit["findings"] == []
    assert [(each["host"], each["reason"], each["until"]) for each in audit["accepted"]] == [
        ("canary-1", "a trial", until)
    ]
    assert "PASS, 1 finding accepted" in rack.run(*arguments).stdout
    rack.reports["n9"]["devices"][0]["probes"]["compute"]["status"] = "failed"
    assert rack.found(*arguments) == [("probe-failed", "canary-1")]


def test_acceptances_that_have_expired_or_match_nothing(rack, canary, policy):
    arguments = policy(accept=[canary | {"until": str(TODAY - timedelta(days=1))}, canary | {"hosts": "n1"}])
    audit = rack.audit(*arguments, status=1)
    assert [(rule["line"], rule["state"]) for rule in audit["policy"]["accept"]] == [
        (4, "expired"),
        (10, "unused"),
    ]
    text = rack.run(*arguments).stdout
    assert "policy.json:4: the acceptance of rare-driver on canary-* (a trial) expired" in text
    assert "policy.json:10: the acceptance of rare-driver on n1 (a trial) matches nothing" in text


def test_an_acceptance_can_be_held_to_a_value_or_a_card(rack, policy):
    first, second = rack.add(1, gpus=3)[0]["host"]["pciGpus"][:2]
    first["link"]["width"] = 8
    rule = {"kind": "narrow-link", "reason": "a riser", "value": 8, "pciAddress": first["address"]}
    assert rack.found(*policy(accept=[rule])) == []
    first["link"]["width"], second["link"]["width"] = 4, 8
    assert len(rack.found(*policy(accept=[rule]))) == 2


def test_hosts_that_should_exist(rack, policy):
    rack.add(11)
    (rack.folder / "n12.json").touch()
    arguments = policy(
        expect=[{"hosts": ["n[0-12]", "login", "infer-*"]}, {"hosts": ["n1*", "n[0-9]", "login"]}]
    )
    assert rack.found(*arguments) == [("missing-host", name) for name in ("infer-*", "login", "n11", "n12")]
    assert rack.run(*arguments, "--format", "hosts", status=1).stdout.split() == ["login", "n11", "n12"]


def test_what_a_group_must_have(rack, policy):
    rack.add(2, "H200", gpus=8)
    rack.add(2, "H200", gpus=8, older_driver=True)
    rack.add(1)
    rule = {"hosts": "n[0-3]", "require": ["gpus=8", "name~H200", "driverVersion>=580"]}
    audit = rack.audit(*policy(expect=[rule]), status=1)
    assert [[each[key] for key in ("kind", "host", "path", "value")] for each in audit["findings"]] == [
        ["unmet-expectation", name, "summary.driverVersion", "579.178.04"] for name in ("n2", "n3")
    ]
    [outcome] = audit["policy"]["expect"]
    assert (outcome["met"], outcome["unmet"], audit["policy"]["unexpectedHosts"]) == (2, 2, ["n4"])


def test_a_policy_finds_what_every_host_has_lost(rack, policy):
    rack.add(3, "H200", gpus=7)
    rack.run(status=0)
    arguments = policy(expect=[{"hosts": "*", "require": "gpus=8", "everyDevice": True}])
    assert rack.found(*arguments) == [("unmet-expectation", name) for name in rack.reports]
    assert "gpus: 7; needs exactly 8" in rack.run(*arguments).stdout


def test_what_a_report_does_not_say_is_not_met(rack, policy):
    del rack.add(2)[1]["devices"][0]["probes"]
    assert rack.found(*policy(expect=[{"hosts": "*", "require": "probes.compute=passed"}])) == [
        ("unknown-expectation", "n1")
    ]


def test_a_collection_that_has_stopped(rack, policy):
    rack.add(2)
    assert rack.found(*policy(maxAgeDays=0.5)) == [("old-report", "n0"), ("old-report", "n1")]
    rack.run(*policy(maxAgeDays=100_000), status=0)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ('"except": []', "`except` is no key here; there are: expect, accept"),
        ('"accept": []', "`accept` is given twice"),
        ('"expect": {}', "`expect` takes a list of rules"),
        ('"expect": [{}]', "`expect` takes a list of rules"),
        ('"expect": [{"require": "gpus=8"}]', "needs `hosts`"),
        ('"expect": [{"hosts": []}]', "`hosts` takes a name"),
        ('"expect": [{"hosts": "n[12-01]"}]', "no range"),
        ('"expect": [{"hosts": "n[0-999][0-999]"}]', "up to 100000 hosts"),
        ('"expect": [{"hosts": "a", "require": ["rayQeury"]}]', "rayQuery"),
        ('"expect": [{"hosts": "a" "require": []}]', "not valid JSON"),
    ],
)
def test_a_mistake_gives_its_line(rack, policy, rule, message):
    rack.add(1)
    result = rack.run(*policy(f'// "accept" is below\n{{\n  "accept": [],\n  {rule}\n}}\n'), status=2)
    assert "policy.json:4: " in result.stderr and message in result.stderr and not result.stdout


@pytest.mark.parametrize(
    ("change", "line", "message"),
    [
        ({"kind": "rare-drivr"}, 5, "rare-driver"),
        ({"until": "2027-02-30"}, 7, "a date"),
        ({"reason": ""}, 6, "takes text"),
    ],
)
def test_a_mistake_in_an_acceptance(rack, canary, policy, change, line, message):
    error = rack.run(*policy(accept=[canary | change]), status=2).stderr
    assert f"policy.json:{line}: " in error and message in error


def test_the_policy_is_never_replaced(rack, policy):
    rack.add(1)
    arguments = policy(accept=[])
    assert "one of the inputs" in rack.run(*arguments, "-o", arguments[1], status=2).stderr


def test_the_starting_policy_passes_today_and_guards_tomorrow(rack, policy):
    rack.add(12, "H200", gpus=8)
    rack.add(5, "H200", gpus=4)
    for name, report in zip(["a*", "a[1-20]", 'say "a", b', "b1", "b2", "b3"], rack.add(6), strict=True):
        report["host"]["name"] = name
    text = rack.run("--format", "policy", status=0).stdout
    assert json.loads(text)["expect"][-2]["hosts"] == ["n[0-11]"]
    audit = rack.audit(*policy(text), status=0)
    assert [rule["met"] for rule in audit["policy"]["expect"]] == [6, 12, 5]
    for name in ("n3", "n17", "n21"):
        del rack.reports[name]
        (rack.folder / f"{name}.json").unlink()
    assert [host for _, host in rack.found(*policy(text))] == ["a[*]", "b2", "n3"]


def test_the_starting_policy_does_not_bless_a_fault(rack):
    rack.add(3, "H200", gpus=7)
    rack.add(1, "H200", gpus=8)[0]["devices"][0]["summary"]["uuid"] = None
    written = rack.run("--format", "policy").json
    [rule] = written["expect"]
    assert (rule["require"], written["accept"]) == (
        ["gpus=8", 'name="NVIDIA H200"', "driverVersion>=580.178.04"],
        [],
    )


@pytest.mark.parametrize(
    ("fail_on", "statuses"), [("note", [1, 1, 1]), ("warning", [0, 1, 1]), ("error", [0, 0, 1])]
)
def test_fail_on(rack, fail_on, statuses):
    report = rack.add(3)[0]
    report["capturedAt"] = "2026-01-01T00:00:00Z"
    found = [rack.run("--fail-on", fail_on).returncode]
    report["devices"][0]["summary"]["vramBytes"] //= 2
    found.append(rack.run("--fail-on", fail_on).returncode)
    report["devices"] = []
    assert [*found, rack.run("--fail-on", fail_on).returncode] == statuses


@pytest.mark.parametrize(
    "arguments",
    [["--fail-on", "fatal"], ["--fail-on", "error", "--format", "csv"], ["--policy", "absent.json"]],
)
def test_bad_arguments(rack, arguments):
    rack.add(1)
    assert arguments[0] in rack.run(*arguments, status=2).stderr.replace("absent.json", "--policy")


def test_a_rollout_is_drift_but_no_warning(rack, new_fleet):
    before = new_fleet("before", "bare")
    before.add(2, gpus=2, older_driver=True)
    rack.add(2, gpus=2)
    rack.run("--baseline", before.write(), status=1)
    rack.run("--baseline", before.folder, "--fail-on", "warning", status=0)
    for report in rack.reports.values():
        report["devices"].pop()
    rack.run("--baseline", before.folder, "--fail-on", "error", status=1)


def test_findings_are_new_still_there_or_resolved(rack, new_fleet, generator):
    before = new_fleet("before", "bare")
    for fleet, counts in ((before, [8, 7, 7, 7, 7, 7, 8, 8, 8]), (rack, [7, 7, 8, 6, 8, 8, 8, 8, 8])):
        for count in counts:
            fleet.add(1, "H200", gpus=count)
    rack.reports["n4"] |= {"devices": [], "problems": [generator.error("host-unreachable", "")]}
    del rack.reports["n5"]
    for name in ("n6", "n7"):
        before.device(name)["probes"]["compute"]["status"] = "failed"
    rack.device("n7")["probes"]["compute"]["status"] = "skipped"
    audit = rack.audit("--baseline", before.write(), status=1)
    assert {each["host"]: each["state"] for each in audit["findings"]} == {
        "n0": "new",
        "n1": "still",
        "n3": "new",
        "n4": "new",
    }
    assert [(each["kind"], each["host"]) for each in audit["resolved"]] == [
        ("fewer-gpus", "n2"),
        ("probe-failed", "n6"),
    ]
    assert "fewer-gpus, still there" in rack.run("--baseline", before.folder).stdout


@pytest.mark.parametrize(
    ("hosts", "missing"), [("n[0-4]", ["n3", "n4"]), ("n[0-9]", []), ("n[0-4]*", []), ("n[012]", [])]
)
def test_a_short_range_expects_each_of_its_hosts(rack, tmp_path, hosts, missing):
    rack.add(3)
    (tmp_path / "policy.json").write_text(json.dumps({"expect": [{"hosts": hosts}]}))
    assert rack.found("--policy", tmp_path / "policy.json") == [("missing-host", name) for name in missing]


@pytest.mark.parametrize(("gpus", "kind"), [(7, "fewer-gpus"), (0, "no-device")])
def test_a_lost_gpu_is_one_finding_though_the_policy_counts_gpus(rack, tmp_path, gpus, kind):
    del rack.add(3, "H200", gpus=8)[0]["devices"][gpus:]
    path, policy = tmp_path / "policy.json", {"expect": [{"hosts": "n*", "require": "gpus=8"}]}
    path.write_text(json.dumps(policy))
    assert rack.found("--policy", path) == [(kind, "n0")]
    path.write_text(json.dumps(policy | {"accept": [{"hosts": "n0", "kind": kind, "reason": "on order"}]}))
    [rule] = rack.audit("--policy", path, status=0)["policy"]["expect"]
    assert (rule["met"], rule["unmet"]) == (2, 1)
    assert "unmet   by 1 of 3 hosts on line 1" in rack.run("--policy", path).stdout
