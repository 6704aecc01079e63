"""fleet and survey with --anonymous: no marker reaches any output, and the judgement stays the same."""

import copy
import functools
import json
import random
import re
import tarfile
from types import SimpleNamespace

import pytest

from support import audit
from support.foreign import capsviewer

MARKER = "quokka"
UUID = r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"
WITH_FINDINGS = ["summary", "text", "json", "html", "junit", "prometheus", "hosts"]
COLUMNS = ["uuid", "host", "driverManifest", "drivers", "problems", "instance", "pipelineCacheUUID"]


def mark(report, dice):
    name = f"{MARKER}{report['host']['name'][-2:]}"
    manifest = dice.choice(["/home/{}/icd.json", "/opt/{}/{}.json", "C:\\Users\\{}\\x.json"]).format(
        name, name
    )
    report["host"] |= {"name": name, "id": name, "environment": {"VK_DRIVER_FILES": manifest}}
    report["drivers"] = [{"manifest": manifest, "library": f"lib{name}.so", "status": "working"}]
    for problem in report.get("problems", []):
        problem["message"] += f" See {manifest} on {name}."
        if problem["code"] == "host-unreachable":
            problem["message"] = f"ssh: no route to {MARKER}gate from 10.7.7.7"
    for device in report["devices"]:
        device["driverManifest"] = manifest
        for result in device.get("probes", {}).values():
            result["detail"] = f"cannot open {manifest}"
    return name


def save(path, document):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document))
    return path


def marked_folder(made, folder, dice):
    for path in sorted(made.iterdir()):
        report = json.loads(path.read_text())
        save(folder / f"{mark(report, dice)}.json", report)
    return folder


@pytest.fixture(scope="module")
def marked(generator, real_reports, tmp_path_factory):
    """Every kind of fault, namesakes, a superseded report, an archive, and files that are no reports."""
    root, dice = tmp_path_factory.mktemp(MARKER), random.Random(1)
    plan = generator.Plan(hosts=90, size="light")
    generator.make_fleet(real_reports, root / "made", plan)
    generator.make_baseline(real_reports, root / "made before", plan)
    today = marked_folder(root / "made", root / f"{MARKER} today", dice)
    before = marked_folder(root / "made before", root / f"{MARKER} before", dice)
    reports = [json.loads(path.read_text()) for path in sorted(today.iterdir())]
    save(today / f"old {MARKER}" / "a.json", reports[1] | {"capturedAt": "2020-01-01T00:00:00Z"})
    for number in (2, 3):
        namesake = copy.deepcopy(reports[number])
        namesake["host"] |= {"name": MARKER, "id": f"{MARKER}-{number}"}
        save(today / f"{MARKER} rack {number}" / "report.json", namesake)
    with tarfile.open(today / f"{MARKER}.tar", "w") as archive:
        archive.add(save(root / "import.json", capsviewer()), f"{MARKER}/{MARKER} phone.json")
        archive.add(save(root / "cut.json", {"schemaVersion": 2, "devices": MARKER}), f"{MARKER} cut")
    (today / f"{MARKER}98.json").write_text(f'{{"schemaVersion": 2, "{MARKER}')
    (today / f"{MARKER}.md").write_text(f"Ask {MARKER}.")
    policy = {
        "expect": [{"hosts": [f"{MARKER}[00-98]", f"{MARKER}-gone*"], "require": ["gpus>=2"]}],
        "accept": [
            {"hosts": f"{MARKER}[00-09]", "kind": "unmet-expectation", "reason": f"{MARKER} knows"},
            {"hosts": f"{MARKER}9[0-4]", "kind": "missing-host", "reason": f"with {MARKER} for repair"},
        ],
    }
    needs = save(
        root / f"{MARKER} needs.json", audit.requirements({"extensions": {"VK_NV_cuda_kernel_launch": 1}})
    )
    judged_by = ["--baseline", before, "--policy", save(root / f"{MARKER} policy.json", policy)]
    return SimpleNamespace(root=root, today=today, needs=needs, judged_by=[*judged_by, "--against", needs])


def assert_hides(capsdump, *arguments):
    plain, anonymous = capsdump(*arguments), capsdump(*arguments, "--anonymous")
    assert MARKER in plain.stdout + plain.stderr
    assert anonymous.returncode == plain.returncode
    assert bool(anonymous.stdout) == bool(plain.stdout)
    leak = re.search(rf".{{0,60}}({MARKER}|{UUID}|10\.7\.7\.7).{{0,30}}", anonymous.stdout + anonymous.stderr)
    assert not leak, leak[0]
    return anonymous


@pytest.mark.parametrize("form", WITH_FINDINGS)
def test_an_audit(capsdump, marked, form):
    arguments = ["fleet", marked.today, *marked.judged_by, "--format", form]
    if form == "prometheus":  # which may name no host in the first place
        assert MARKER not in capsdump(*arguments, "--anonymous", status=1).stdout
    else:
        assert assert_hides(capsdump, *arguments).returncode == 1


@pytest.mark.parametrize("form", ["policy", "profile", "csv", "ndjson"])
def test_a_description_of_the_fleet(capsdump, marked, form):
    columns = [f"--column={name}" for name in COLUMNS if form in ("csv", "ndjson")]
    assert assert_hides(capsdump, "fleet", marked.today, "--format", form, *columns).stdout


@pytest.mark.parametrize("form", ["summary", "text", "json", "html", "csv", "ndjson", "profile"])
def test_a_survey(capsdump, marked, form):
    question = ["--by=driverManifest", "--show=uuid", "--show=host.name", "--against", marked.needs]
    asked = [] if form == "profile" else question
    assert assert_hides(capsdump, "survey", marked.today, "--format", form, *asked).stdout


def test_the_findings_are_the_same(capsdump, marked):
    plain, anonymous = (
        capsdump("fleet", marked.today, *marked.judged_by, "--json", *option).json
        for option in ([], ["--anonymous"])
    )
    real_names = {
        shown["name"]: real["name"]
        for shown, real in zip(anonymous["machines"], plain["machines"], strict=True)
    }
    assert list(real_names) == [f"HOST{number + 1}" for number in range(plain["hosts"])]

    def outline(findings, names):
        return sorted(
            (each["kind"], names.get(each["host"], ""), each["path"], str(each["deviceIndex"]), each["state"])
            for each in findings
        )

    assert len({finding["kind"] for finding in plain["findings"]}) > 12
    assert {finding["kind"] for finding in plain["accepted"]} == {"unmet-expectation", "missing-host"}
    for key in ("findings", "accepted"):
        assert outline(anonymous[key], real_names) == outline(
            plain[key], {name: name for name in real_names.values()}
        )
    for key in ("skipped", "superseded", "passedOver", "namesakes"):
        assert len(anonymous[key]) == len(plain[key]) > 0
    assert anonymous["inventory"] == plain["inventory"]
    assert anonymous["skipped"][0]["reason"].startswith(anonymous["skipped"][0]["file"] + ":")


def test_the_shares_are_the_same(capsdump, marked):
    plain, anonymous = (
        capsdump("survey", marked.today, "--format=csv", "--by=vendor", *option).stdout
        for option in ([], ["--anonymous"])
    )
    assert anonymous == plain != ""


@pytest.mark.parametrize("command", ["fleet", "survey"])
def test_an_error(capsdump, marked, tmp_path, command):
    (tmp_path / MARKER).mkdir()
    (tmp_path / f"{MARKER} notes").mkdir()
    (tmp_path / f"{MARKER} notes/README").write_text("Nothing here.")
    broken = marked.today / f"{MARKER}98.json"
    mistakes = [[tmp_path / name] for name in (MARKER, f"{MARKER} notes", f"no {MARKER}")]
    mistakes.append([marked.today, "--against", broken])
    if command == "fleet":
        policy = save(tmp_path / f"{MARKER}.json", {"expect": [{"hosts": f"{MARKER}[9-1]"}]})
        mistakes += [[marked.today, "--policy", broken], [marked.today, "--baseline", tmp_path / MARKER]]
        mistakes.append([marked.today, "--policy", policy])
    for arguments in mistakes:
        assert assert_hides(capsdump, command, *arguments).returncode == 2


@pytest.mark.parametrize("operator", ["=", "!="])
def test_a_stand_in_does_not_answer_for_its_uuid(capsdump, tmp_path, operator):
    saved = audit.report(audit.device() | {"probes": {}})
    uuid = saved["devices"][0]["summary"]["uuid"] = "12345678-1234-1234-1234-123456789abc"
    arguments = ["fleet", save(tmp_path / "node1.json", saved), "--require", f"uuid{operator}{uuid}"]
    capsdump(*arguments, status=0 if operator == "=" else 1)
    capsdump(*arguments, "--anonymous", status=3)


@pytest.mark.parametrize("folder", ["opt/acme", "home/acme"])
def test_a_stand_in_does_not_answer_for_its_path(capsdump, tmp_path, folder):
    saved = audit.report(audit.device() | {"probes": {}, "driverManifest": f"/{folder}/nvidia_icd.json"})
    path, barred = save(tmp_path / "node1.json", saved), ["--require", "not driverManifest~acme"]
    for command in (["fleet", path], ["check", "--from", path]):
        capsdump(*command, *barred, status=1)
        capsdump(*command, *barred, "--anonymous", status=3)
    groups = capsdump("survey", path, "--by=driverManifest", "--json", "--anonymous").json["groups"]
    assert [group["key"] for group in groups] == [None]


@pytest.mark.parametrize("output", [f"{MARKER}/none/audit.txt", f"{MARKER}.json", f"{MARKER}.txt.xz"])
def test_an_output_that_cannot_be_written(capsdump, tmp_path, output):
    path = save(tmp_path / f"{MARKER}.json", audit.report(audit.device()))
    assert assert_hides(capsdump, "fleet", path, "-o", tmp_path / output).returncode == 2


def test_a_host_that_is_named_like_a_bus(capsdump, tmp_path):
    address = "0000:c1:00.0"
    saved = audit.report(audit.device() | {"probes": {}})
    saved["host"] |= {"name": "c1", "pciGpus": [{"address": address, "vendorID": 4318, "devices": []}]}
    message = f"The card at {address} has no driver."
    saved["problems"] = [
        {"severity": "error", "code": "card-no-driver", "where": address, "message": message}
    ]
    path = save(tmp_path / "c1.json", saved)
    plain, anonymous = (
        [
            (each["kind"], each["detail"])
            for each in capsdump("fleet", path, "--json", *option).json["findings"]
        ]
        for option in ([], ["--anonymous"])
    )
    assert anonymous == plain != []


def test_an_error_about_an_oddly_named_file(capsdump, tmp_path):
    deep = "/".join([MARKER * 40] * 5)  # longer than any message
    save(tmp_path / deep / "cut.json", {"schemaVersion": 2})
    save(tmp_path / f"{MARKER}`.json", [])
    for arguments in ([f"{MARKER}."], [deep], [f"{deep}/none"], [deep, "--policy", f"{MARKER}`.json"]):
        assert_hides(functools.partial(capsdump, cwd=tmp_path), "fleet", *arguments)
