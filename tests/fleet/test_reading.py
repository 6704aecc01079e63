"""Finding and reading files. Passing over what is not needed, or came before, changes no answer."""

import json
import os
import pty
import random
import re
import time

import pytest

SECTIONS = [
    "summary",
    "extensions",
    "features",
    "properties",
    "memory",
    "queueFamilies",
    "formats",
    "queries",
]


def test_bad_files_are_skipped_and_stop_nothing(fleet):
    fleet.add(3)
    whole = (fleet.write() / "n0.json").read_bytes()
    bad = {
        "cut.json": (whole[: len(whole) // 2], "cut off"),
        "empty.json": (b"", "empty"),
        "later.json": (whole.replace(b'"schemaVersion": 1', b'"schemaVersion": 99'), "newer capsdump"),
        "notes.json": (b"hello", "not valid JSON"),
        "shape.json": (
            whole.replace(b'"queueFamilies": [', b'"queueFamilies": {}, "other": ['),
            "must be an array",
        ),
    }
    for name, (contents, _) in bad.items():
        (fleet.folder / name).write_bytes(contents)
    audit = fleet.audit(status=3)
    assert (audit["hosts"], audit["findings"]) == (3, [])
    assert [entry["file"] for entry in audit["skipped"]] == [str(fleet.folder / name) for name in bad]
    for entry, (_, cause) in zip(audit["skipped"], bad.values(), strict=True):
        assert cause in entry["reason"]
    table = fleet.run("--format", "csv", status=3)
    assert (table.stdout.count("\n"), table.stderr.count("capsdump: skipped ")) == (4, len(bad))


@pytest.mark.parametrize("indent", [None, 2])
def test_damage_anywhere_is_noticed_though_the_rest_repeats(fleet, capsdump, indent):
    whole = json.dumps(fleet.add(1)[0] | {"host": None}, indent=indent).encode()
    dice, broken = random.Random(7), set()
    marks = [match.start() for match in re.finditer(rb'[][{}:,"]', whole)]
    outer = [
        match.end() + step
        for match in re.finditer(rb'"(devices|summary|properties|formats)"', whole)
        for step in range(-1, 4)
    ]
    (fleet.folder / "a.json").write_bytes(whole)
    for number, at in enumerate([*dice.sample(marks, 150), *outer, len(whole) - 1]):
        text = (
            whole[:at] + dice.choice([b"", b"x", b"]", b"\0", b"\xff"]) + whole[at + 1 :]
            if number % 5
            else whole[:at]
        )
        path = fleet.folder / f"b{number}.json"
        path.write_bytes(text)
        try:
            json.loads(text)
        except ValueError:
            broken.add(str(path))
    lenient = {path for path in broken if capsdump("--from", path, "--format", "csv").returncode != 2}
    assert len(broken - lenient) > 120
    skipped = {entry["file"] for entry in capsdump("fleet", fleet.folder, "--json").json["skipped"]}
    assert skipped >= broken - lenient and not skipped & lenient
    rows = capsdump("fleet", fleet.folder, "--format", "csv")
    assert [path for path in broken - lenient if f"skipped {path}:" not in rows.stderr] == []


def test_files_as_people_save_them(fleet, capsdump):
    fleet.add(5)
    clean = fleet.audit()
    forms = [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "// ours\n" + text.replace('"formats": {', '"formats": { /* all */'),
        lambda text: text.rstrip("}\n") + ",}",
        lambda text: text.replace('"formats"', '"\\u0066ormats"').replace("  ", "\t"),
    ]
    for form, (name, report) in zip(forms, fleet.reports.items(), strict=True):
        (fleet.folder / f"{name}.json").write_text(form(json.dumps(report, indent=2)))
    assert capsdump("fleet", fleet.folder, "--json", status=0).json == clean


def test_own_reports_are_the_same_with_their_repeated_sections_cut_out(fleet, capsdump):
    reports = fleet.add(6, gpus=2) + fleet.add(2, "H200")
    reports[1]["devices"][1]["formats"].popitem()
    reports[2]["devices"][0]["formats"] = None
    reports[3]["devices"][1]["queries"] = {"formats": {"nested": {}}}
    reports[4]["host"]["environment"] = {"formats": {"early": {}}}
    folder = fleet.write()
    other = json.dumps(reports[6]["devices"][0]["formats"])
    (folder / "n5.json").write_text(
        json.dumps(reports[5]).replace('"devices":', f'/* "formats": {other} */ "devices":')
    )
    rows = capsdump(
        "fleet", folder, "--format=ndjson", "--column=formats", "--column=queries", status=0
    ).stdout
    assert [(row["formats"], row["queries"]) for row in map(json.loads, rows.splitlines())] == [
        (device["formats"], device["queries"]) for report in reports for device in report["devices"]
    ]
    reports[0]["devices"][0]["formats"]["VK_FORMAT_R8_UNORM"] = 7
    assert "must be an object" in fleet.run("--format=csv", status=3).stderr


def relatives(text):
    """A real file, and others that share most of its sections but differ in what those depend on."""
    yield text
    yield re.sub(rb'("apiVersion": ?)\d+', rb"\g<1>4194304", text)
    yield re.sub(
        rb'"VK_(KHR_sampler_ycbcr_conversion|EXT_pci_bus_info|EXT_4444_formats|EXT_mesh_shader)"',
        rb'"VK_NO_\1"',
        text,
    )
    yield re.sub(rb'("(?:pciBus|maxViewports)": ?)\d+', rb"\g<1>3", text).replace(b'"core12"', b'"core19"')


def test_short_cuts_give_what_single_files_give(capsdump, shared, tmp_path):
    for number, path in enumerate(sorted(shared.glob("reports/*/*.json"))):
        for kind, text in enumerate(relatives(path.read_bytes()) if number % 3 == 0 else [path.read_bytes()]):
            (tmp_path / f"{number}-{kind}.json").write_bytes(text)
    names = [*SECTIONS, "host.os", "instance.extensions", "VK_KHR_swapchain", "rayQuery"]

    def rows(*arguments, columns):
        lines = capsdump(
            *arguments, "--format=ndjson", *(f"--column={name}" for name in columns)
        ).stdout.splitlines()
        return {row["host"]: row for row in map(json.loads, lines)}

    whole = {
        host: row for path in tmp_path.iterdir() for host, row in rows("--from", path, columns=names).items()
    }
    assert len(whole) > 250
    for columns in ([], names, ["VK_KHR_swapchain"], ["rayQuery"], ["formats"]):
        found = rows("fleet", tmp_path, columns=columns)
        assert found.keys() == whole.keys()
        assert [
            (host, key) for host, row in found.items() for key in row if row[key] != whole[host][key]
        ] == []


def test_an_odd_card_among_other_tools_files(capsdump, shared, tmp_path):
    for pattern in (
        "capsviewer/38190_*",
        "profiles/VP_VULKANINFO*8060S*",
        "profiles/vp_gpuinfo_nvidia*5080*",
    ):
        text = next(shared.glob(f"reports/{pattern}")).read_text()
        for number in range(5):
            odd = re.sub(r'("maxViewports": ?)16', r"\g<1>1", text) if number == 3 else text
            (tmp_path / f"{pattern[:11].replace('/', '-')}{number}.json").write_text(odd)
    findings = capsdump("fleet", tmp_path, "--json", status=1).json["findings"]
    assert [(each["host"][-1], each["path"].split(".")[-1], each["value"]) for each in findings] == [
        ("3", "maxViewports", 1)
    ] * 3


def test_the_newer_report_of_a_host_counts(fleet):
    newer, older = fleet.add(2)
    older |= {"capturedAt": "2026-12-30T00:00:00Z", "host": newer["host"], "devices": []}
    audit = fleet.audit(status=0)
    assert (audit["hosts"], audit["devices"]) == (1, 1)
    files = {"file": str(fleet.folder / "n1.json"), "by": str(fleet.folder / "n0.json")}
    assert audit["superseded"] == [{"host": "n0"} | files]
    assert "n0.json counts, not" in fleet.run().stdout
    assert "n1.json is superseded" in fleet.run("--format", "csv").stderr


def test_two_reports_of_a_host_of_which_neither_is_newer(fleet):
    first, second = fleet.add(2)
    second |= {"capturedAt": first["capturedAt"], "host": first["host"]}
    assert fleet.audit(status=0)["namesakes"] == [{"name": "n0", "hosts": ["n0", "n1"]}]
    second.update(first)
    assert len(fleet.audit(status=0)["superseded"]) == 1


def test_hosts_called_localhost_go_by_their_files(fleet):
    for report in fleet.add(3):
        report["host"]["name"] = "localhost"
    assert [machine["name"] for machine in fleet.audit(status=0)["machines"]] == ["n0", "n1", "n2"]


def test_a_folder_for_each_host_with_files_of_one_name(fleet, capsdump):
    [report] = fleet.add(1)
    report["host"]["name"] = report["capturedAt"] = None
    for host in ("a", "b"):
        (fleet.folder / host).mkdir()
        (fleet.folder / host / "gpu.json").write_text(json.dumps(report))
    for spelling in (fleet.folder, f"{fleet.folder}/"):
        audit = capsdump("fleet", spelling, "--json", status=0).json
        assert [machine["name"] for machine in audit["machines"]] == ["a/gpu.json", "b/gpu.json"]


def test_folders_links_and_odd_entries(fleet, capsdump):
    fleet.add(2)[1]["host"]["name"] = None
    folder = fleet.write()
    (folder / "rack/.git").mkdir(parents=True)
    (folder / "n1.json").rename(folder / "rack" / os.fsdecode(b"caf\xe9.json"))
    (folder / "rack/.git/config").write_text("hidden")
    (folder / "rack/loop").symlink_to(folder)
    (folder / "dangling").symlink_to("nowhere")
    os.mkfifo(folder / "pipe")
    audit = capsdump("fleet", folder, folder / "n0.json", "--json", status=3).json
    assert [machine["name"] for machine in audit["machines"]] == ["caf\ufffd", "n0"]
    assert [os.path.basename(entry["file"]) for entry in audit["skipped"]] == ["dangling", "pipe"]
    assert audit["superseded"] == []


def test_standard_input(fleet, capsdump):
    assert capsdump("fleet", "-", "--json", input=json.dumps(fleet.add(1)[0]), status=0).json["devices"] == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing"], "missing: cannot read"),
        (["--baseline", "missing"], "missing: cannot read"),
        (["--against", "missing.json"], "missing.json"),
        (["--column", "rayQuery"], "--column goes with"),
        (["--format", "csv", "--column", "rayQeury"], "rayQuery"),
        (["--format", "csv", "--baseline", "."], "--baseline goes with"),
        (["--format", "profile", "--require", "rayQuery"], "cannot go with"),
        (["--profile", "VP_X"], "--against"),
    ],
)
def test_bad_arguments(fleet, arguments, message):
    fleet.add(1)
    result = fleet.run(*arguments, status=2)
    assert message in result.stderr and result.stdout == ""


def test_an_empty_folder_is_an_error(fleet):
    assert "no files" in fleet.run(status=2).stderr


@pytest.mark.parametrize("on_terminal", [True, False])
def test_progress_shows_on_a_terminal_only(fleet, machine, on_terminal):
    """Each report comes through a pipe, and slowly, which makes the run a long one."""
    reports = fleet.add(4)
    pipes = [fleet.folder / name for name in fleet.reports]
    for pipe in pipes:
        os.mkfifo(pipe)
    screen, errors = pty.openpty() if on_terminal else os.pipe()
    one_core = lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])  # noqa: E731
    with machine.start("fleet", *pipes, stderr=errors, preexec_fn=one_core) as process:
        for pipe, report in zip(pipes, reports, strict=True):
            with pipe.open("w") as writer:
                time.sleep(0.3)
                json.dump(report, writer)
        assert process.communicate()[0].startswith(b"4 hosts")
    os.write(errors, b"end")
    shown = b""
    while not shown.endswith(b"end"):
        shown += os.read(screen, 4096)
    assert (b"Reading reports: 3 of 4\r\x1b[K" in shown) if on_terminal else shown == b"end"
