"""Times each command through the command line, C and Python. benchmark/run.py prints the table."""

import importlib
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
HEADINGS = ["Command", "Input", "Command line", "C", "Python"]
# A process that has used a GPU takes a while to end, and would slow the next one.
PAUSE_AFTER_DRIVERS = 0.3


class Case(NamedTuple):
    command: str
    label: str
    paths: list[Path]
    options: dict[str, str]


def cases() -> Iterator[Case]:
    h200, radeon = ROOT / "tests/fixtures/nvidia-h200.json", ROOT / "tests/fleet/reports/radv-navi21.json"
    needs = {"require": "(fp16 or bf16) and memoryHeaps[size>=6GiB and flags=DEVICE_LOCAL]"}
    yield Case("capture", "this machine", [], {})
    for label, path in [
        ("an H200's report", h200),
        ("an H100's `vulkaninfo --show-all`", SHARED / "pasted/h100-show-all-1.4.360.txt"),
    ]:
        yield Case("show", label, [path], {})
        yield Case("check", label, [path], needs)
        yield Case("pick", label, [path], needs)
        yield Case("diff", f"{label} and a Radeon's", [path, radeon], {})
    populations = [*ROOT.glob(".deps/population-*/population")][:1]
    for folder in [SHARED / "reports/capsviewer", *populations]:
        label = f"{len([*folder.glob('*')]):,} real reports"
        yield Case("fleet", label, [folder], {})
        yield Case("survey", label, [folder], {"show": "mesh-shader", "by": "platform"})


def import_package(build: Path, folder: Path) -> ModuleType:
    """Lays the package out as a wheel does."""
    package = shutil.copytree(ROOT / "python/capsdump", folder / "site/capsdump")
    for name in ("libcapsdump.so", "capsdump"):
        shutil.copy(build / name, package)
    sys.path.insert(0, str(folder / "site"))
    return importlib.import_module("capsdump")


def in_python(package: ModuleType, case: Case) -> object:
    if case.command == "capture":
        return package.capture()
    if case.command in ("fleet", "survey"):
        return (package.audit if case.command == "fleet" else package.survey)(case.paths, **case.options).text
    report, *others = map(package.load, case.paths)
    if case.command == "show":
        return report.render("json")
    answer = getattr(report, case.command)(*others, **case.options)
    return answer if case.command == "pick" else answer.text


def median_milliseconds(work: Callable[[], object], runs: int, pause: float) -> str:
    seconds = []
    for _ in range(runs + 1):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
        time.sleep(pause)
    return f"{statistics.median(seconds[1:]) * 1e3:.1f}"


def run(command: Sequence[str | Path]) -> int:
    return subprocess.run(command, capture_output=True).returncode


def command_line(build: Path, case: Case, options: list[str]) -> list[str | Path]:
    name = [] if case.command in ("capture", "show") else [case.command]
    source = ["--from"] if case.command in ("check", "pick") else []
    return [build / "capsdump", *name, *options, *source, *case.paths]


def table_rows(
    build: Path, folder: Path, runs: int, peers: Sequence[Sequence[str | Path]]
) -> Iterator[list[str]]:
    package = import_package(build, folder)
    for case in (case for case in cases() if all(path.exists() for path in case.paths)):
        count = min(runs, 3) if any(path.is_dir() for path in case.paths) else runs
        pause = 0 if case.paths else PAUSE_AFTER_DRIVERS
        options = [f"--{name}={value}" for name, value in {**case.options, "format": "json"}.items()]
        in_c = subprocess.check_output(
            [build / "benchmark/in_process", str(count + 1), case.command, *options, *case.paths]
        )
        yield [
            case.command,
            case.label,
            median_milliseconds(partial(run, command_line(build, case, options)), count, pause),
            f"{statistics.median(map(float, in_c.split()[1:])) * 1e3:.1f}",
            median_milliseconds(partial(in_python, package, case), count, pause),
        ]
        for peer in (peer for peer in peers if not case.paths and run(peer) == 0):
            yield [
                f"`{peer[0]} {peer[1]}`, run from Python",
                case.label,
                "",
                "",
                median_milliseconds(partial(run, peer), count, pause),
            ]
