"""On saved files, capsdump.exe writes the bytes that the Linux program writes."""

import gzip
import json
import os
import pty
import re
import shutil
import subprocess

import pytest

from support.builds import output
from support.machine import Machine
from support.paths import ROOT
from support.wine import BUILD, windows_path

COMMANDS = [
    *(
        f"h200.json --format {name}"
        for name in ("summary", "text", "json", "html", "profile", "csv", "ndjson", "prometheus", "labels")
    ),
    "h200.json --anonymous --json",
    "h200.json.gz --text",
    "utf16.json --json",
    "get --from h200.json vramBytes pointSizeRange VK_KHR_swapchain maxMemoryAllocationSize",
    "get --from h200.json vramBites",
    *(
        f"check --from h200.json --require vramBytes>=1.5TiB --require fp16 --{name}"
        for name in ("text", "json", "html")
    ),
    "check profile.json --from fleet/radv-navi21.json",
    *(f"pick --from h200.json --require fp16 --format {name}" for name in ("summary", "json", "env")),
    *(
        f"diff fleet/radv-navi21.json h200.json --format {name}"
        for name in ("summary", "text", "json", "html")
    ),
    *(
        f"fleet fleet h200.json --format {name}"
        for name in ("summary", "text", "csv", "ndjson", "profile", "policy", "junit")
    ),
    "fleet fleet h200.json --require bf16 --format hosts",
    "fleet fleet.tar.gz --format csv",
    *(
        f"survey fleet h200.json --show fp16 --show maxImageDimension2D --by vendor --format {name}"
        for name in ("summary", "json", "csv", "html")
    ),
    "survey fleet --format profile --share 60",
    "nowhere.json",
    "fleet nowhere",
    "--from fleet",
    "--nonsense",
    "check --help",
    "--version",
]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    report = shutil.copy(ROOT / "tests/fixtures/nvidia-h200.json", folder / "h200.json")
    shutil.copytree(ROOT / "tests/fleet/reports", folder / "fleet")
    (folder / "h200.json.gz").write_bytes(gzip.compress(report.read_bytes()))
    (folder / "utf16.json").write_text(report.read_text(), "utf-16")
    output("tar", "-czf", "fleet.tar.gz", "fleet", cwd=folder)
    Machine(tmp_path_factory.mktemp("linux")).run(
        report, "--format", "profile", "-o", folder / "profile.json", status=0
    )
    return folder


@pytest.mark.parametrize("command", COMMANDS)
def test_the_output_is_linuxs(windows, new_machine, files, command):
    ours, theirs = (machine.run(*command.split(), cwd=files) for machine in (windows, new_machine()))
    assert ours.output or ours.stderr
    assert (ours.returncode, ours.stderr) == (theirs.returncode, theirs.stderr)
    assert ours.output == theirs.output


@pytest.mark.parametrize(
    "name", ["linux-nvidia-geforce-rtx-3090-1.3.285.html", "windows-nvidia-geforce-rtx-2050-1.4.328.txt"]
)
def test_what_people_paste_reads_as_on_linux(windows, new_machine, shared, name):
    ours, theirs = (
        machine.run(name, "--json", cwd=shared / "pasted", status=0) for machine in (windows, new_machine())
    )
    assert ours.output == theirs.output


def test_standard_input_is_read_as_bytes(windows, files):
    assert (
        windows.run(
            "get", "--from", "-", "name", input=(files / "h200.json.gz").read_bytes(), status=0
        ).stdout
        == "NVIDIA H200\n"
    )


def test_paths_and_arguments_are_unicode_and_may_be_long(windows, files):
    folder = windows.home / "Grüße 显卡 🙂" / ("long" * 40) / ("path" * 40)
    folder.mkdir(parents=True)
    report = json.loads((files / "h200.json").read_text())
    report["devices"][0]["summary"]["name"] = "显卡 🙂"
    (folder / "отчёт.json").write_text(json.dumps(report))
    windows.run(
        windows_path(folder / "отчёт.json"),
        "--device",
        "显卡",
        "-o",
        windows_path(folder / "é.csv"),
        status=0,
    )
    assert "显卡 🙂" in (folder / "é.csv").read_text()


def test_wildcards_are_filled_in_but_not_in_options(windows, files):
    rows = windows.run("fleet", "fl*t\\radv-?avi*.json", "h200.js?n", "--format", "csv", cwd=files).stdout
    assert sorted(re.findall(r"NAVI21|H200|GFX1100", rows)) == ["H200", "NAVI21"]
    assert "h200.js?n" in windows.run("fleet", "h200.json", "--format", "h200.js?n", cwd=files).stderr
    assert "none*.json: cannot read" in windows.run("fleet", "none*.json", cwd=files, status=2).stderr


def test_a_file_is_replaced_in_one_step_and_an_input_never(windows, files):
    report, old = shutil.copy(files / "h200.json", windows.home), windows.home / "old.json"
    old.write_text("old")
    with open(old) as reader:
        windows.run("h200.json", "-o", "old.json", status=0)
        assert reader.read() == "old"
    assert json.loads(old.read_text())["devices"]
    assert "one of the inputs" in windows.run("h200.json", "-o", "H200.JSON", status=2).stderr
    assert "No such file" in windows.run("h200.json", "-o", "nowhere\\a.json", status=2).stderr
    assert sorted(os.listdir(windows.home)) == ["h200.json", "old.json"]
    assert open(report, "rb").read() == (files / "h200.json").read_bytes()  # noqa: SIM115


def test_a_console_gets_its_text_whole(windows, files):
    report = json.loads((files / "h200.json").read_text())
    report["devices"][0]["summary"]["name"] = "Grüße"
    (windows.home / "a.json").write_text(json.dumps(report))
    main, console = pty.openpty()
    with windows.start(
        "get", "--from", "a.json", "name", stdin=console, stdout=console, stderr=subprocess.DEVNULL
    ) as process:
        process.wait(60)
    shown = os.read(main, 1 << 16).decode()
    os.close(main), os.close(console)
    assert "Grüße" in shown


def test_the_program_and_the_dll_need_only_what_windows_has():
    for name in ("capsdump.exe", "capsdump.dll"):
        needed = re.findall(r"DLL Name: (\S+)", output("x86_64-w64-mingw32-objdump", "-p", BUILD / name))
        assert {name for name in needed if not name.startswith("api-ms-win-crt-")} == {
            "KERNEL32.dll",
            "ADVAPI32.dll",
        }
