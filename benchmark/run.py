#!/usr/bin/env python3
"""Times capsdump beside its peers, as Markdown tables. scripts/benchmark builds it all and runs this."""

import argparse
import importlib
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
CONDA = ROOT / ".deps/conda"

Command = Sequence[str | Path]
Environment = dict[str, str]

# capsdump's arguments, and those that ask vulkaninfo for the nearest thing.
LIVE_CASES = [
    ("", "--summary"),
    ("--json", "--json"),
    ("--html", "--html"),
    ("--text", "--text"),
    ("--full --text", "--show-all"),
    ("--format profile", "--json"),
    ("--format csv", "--summary"),
    ("--format ndjson", "--summary"),
    ("--format prometheus", "--summary"),
    ("--format labels", "--summary"),
    ("get vramBytes", "--summary"),
    ("check --require samplerAnisotropy", "--json"),
    ("pick --require samplerAnisotropy --device 0", "--summary"),
]


# What vulkaninfo has nothing like. saved.json is a report of the same machine.
PEERLESS_CASES = [
    "--probe",
    "get vramBytes --json",
    "diff saved.json live",
    "diff saved.json live --json",
    "diff saved.json live --html",
    "check --require samplerAnisotropy --json",
    "check --require samplerAnisotropy --html",
    "fleet saved.json",
    *(f"fleet saved.json --format {name}" for name in ("text", "json", "html", "csv", "ndjson", "profile")),
]


class Cost(NamedTuple):
    wall: float
    cpu: float
    peak: float
    status: float

    def __str__(self) -> str:
        crashed = ", crashes" if self.status < 0 else ""
        return f"{self.wall * 1e3:.1f} / {self.cpu * 1e3:.1f} / {self.peak / 1e6:.0f}{crashed}"


@dataclass
class Bench:
    build: Path
    vulkaninfos: list[Path]
    previous: Path | None
    runs: int
    folder: Path

    @property
    def capsdump(self) -> Path:
        return self.build / "capsdump"

    def measure(self, kind: str, command: Command, environment: Environment) -> list[float]:
        """All output goes to files, since that is where vulkaninfo puts its JSON and HTML."""
        wrapper = 'exec "$@" 3>&1 >output 2>errors'
        line = ["sh", "-c", wrapper, "sh", self.build / "benchmark/measure", kind, *command]
        result = subprocess.run(line, cwd=self.folder, env=environment, capture_output=True, check=True)
        return [float(word) for word in result.stdout.split()]

    def race(self, commands: Sequence[Command], environment: Environment) -> list[Cost]:
        """Medians. One round warms up. The commands take turns, so that a slow moment hits them alike,
        and in a new order each round, so that none always follows the same one."""
        dice = random.Random(1)
        samples: list[list[list[float]]] = [[] for _ in commands]
        for _ in range(self.runs + 1):
            for index in dice.sample(range(len(commands)), len(commands)):
                samples[index].append(self.measure("time", commands[index], environment))
        costs = [Cost(*map(statistics.median, zip(*runs[1:], strict=True))) for runs in samples]
        if not 0 <= costs[0].status <= 3 or costs[0].status == 2:
            raise RuntimeError(f"{commands[0]} ended with status {costs[0].status:.0f}")
        return costs

    def main_memory(self, command: Command, environment: Environment) -> str:
        return "".join(f"{peak / 1e6:.0f}" for peak in self.measure("memory", command, environment))


def print_table(title: str, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def live_row(bench: Bench, ours: str, theirs: str, environment: Environment) -> list[object]:
    command: Command = [bench.capsdump, *ours.split()]
    peers: list[Command] = [[vulkaninfo, theirs] for vulkaninfo in bench.vulkaninfos]
    earlier: Command = [bench.previous, *ours.split()] if bench.previous else ["false"]
    cost, floor, before, *peer_costs = bench.race(
        [command, [bench.build / "benchmark/floor"], earlier, *peers], environment
    )
    best = min([peer for peer in peer_costs if peer.status == 0] or peer_costs)
    return [
        f"`{ours}`" if ours else "summary",
        cost,
        bench.main_memory(command, environment),
        f"`{theirs}` {best}" if best.status <= 0 else f"`{theirs}` fails",
        f"{best.wall / cost.wall:.2f}x" if best.status == 0 else "",
        f"{cost.wall / floor.wall:.2f}x of {floor.wall * 1e3:.1f}",
        f"{(cost.wall - before.wall) * 1e3:+.1f}" if before.status == 0 else "",
    ]


def live_table(bench: Bench, title: str, environment: Environment) -> None:
    headings = ["Command", "capsdump", "Main MB", "vulkaninfo", "Speed-up", "Floor", "ms over --previous"]
    print_table(title, headings, (live_row(bench, *case, environment) for case in LIVE_CASES))


def this_machine(bench: Bench) -> None:
    live_table(bench, "This machine's drivers", dict(os.environ))


def lavapipe(bench: Bench) -> None:
    chosen = {"VK_DRIVER_FILES": str(CONDA / "share/vulkan/icd.d"), "LD_LIBRARY_PATH": str(CONDA / "lib")}
    if CONDA.is_dir():
        live_table(bench, "lavapipe 26.2", os.environ | chosen)


def eight_devices(bench: Bench) -> None:
    """The test driver, with a real H200's extensions and formats on each device."""
    os.environ["CAPSDUMP_BUILD"] = str(bench.build)
    sys.path.append(str(ROOT / "tests"))
    support = importlib.import_module("support.driver")
    machine = importlib.import_module("support.machine").Machine(bench.folder / "machine")
    real = json.loads((ROOT / "tests/fixtures/nvidia-h200.json").read_text())["devices"][0]
    known = importlib.import_module("support.pinned").registry().extensions
    extensions = [name for name in real["extensions"] if name in known]
    devices = [support.Device(f"GPU {index}", version="1.4", extensions=extensions) for index in range(8)]
    for device in devices:
        for name, structs in device.formats.items():
            structs.update(real["formats"].get(name, {}))
    support.Driver(machine, *devices)
    environment = machine.environment()
    subprocess.run([bench.capsdump, "-o", bench.folder / "saved.json"], env=environment, check=True)
    cases = [ours for ours, _ in LIVE_CASES] + PEERLESS_CASES
    commands: list[Command] = [[bench.capsdump, *case.split()] for case in cases]
    rows = (
        [
            f"`{' '.join(map(str, each[1:])) or 'capsdump'}`",
            *bench.race([each], environment),
            bench.main_memory(each, environment),
        ]
        for each in commands
    )
    print_table("Eight devices of the test driver", ["Command", "capsdump", "Main MB"], rows)


def saved_reports(bench: Bench) -> None:
    """The peer is Python doing no more than parsing the same files."""
    fixtures = sorted((ROOT / "tests/fixtures").glob("nvidia*.json"))
    pairs = {"capsdump": (fixtures[0], fixtures[-1])}
    for source, pattern in [
        ("CapsViewer", "capsviewer/*"),
        ("vulkaninfo", "profiles/VP_*"),
        ("gpuinfo", "profiles/vp_*"),
    ]:
        by_size = sorted((SHARED / "reports").glob(pattern), key=lambda path: path.stat().st_size)
        if by_size:
            pairs[f"{source}, largest"] = (by_size[-1], by_size[-2])
    roadmap = SHARED / "requirements/VP_KHR_roadmap.json"
    demands: Command = [roadmap] if roadmap.exists() else ["--require", "samplerAnisotropy"]
    parse = "import json, sys; json.load(open(sys.argv[1]))"
    rows = []
    for source, (report, other) in pairs.items():
        cases: list[Command] = [
            ["get", "vramBytes", "deviceName", "--from", report],
            ["diff", report, other],
            ["check", *demands, "--from", report],
        ]
        for name in ["summary", "text", "json", "html", "profile"]:
            cases.append(["--from", report, "--format", name])
        commands: list[Command] = [[bench.capsdump, *case] for case in cases]
        costs = bench.race([*commands, [sys.executable, "-c", parse, report]], dict(os.environ))
        rows.append(
            [source, f"{report.stat().st_size / 1e6:.2f}", *(f"{cost.wall * 1e3:.1f}" for cost in costs)]
        )
    headings = [
        "Report",
        "MB",
        "get",
        "diff",
        "check",
        "summary",
        "text",
        "json",
        "html",
        "profile",
        "Python parses",
    ]
    print_table("Saved reports, wall ms", headings, rows)


def fleets(bench: Bench) -> None:
    fleet = importlib.import_module("fleet")
    print_table("The real population on two cores", fleet.REAL_HEADINGS, fleet.real_rows(bench.capsdump))
    print_table("10,000 hosts on two cores", fleet.HEADINGS, fleet.table_rows(bench.capsdump))


def interfaces(bench: Bench) -> None:
    timing = importlib.import_module("interfaces")
    peers: list[Command] = [[vulkaninfo, "--summary"] for vulkaninfo in bench.vulkaninfos]
    print_table(
        "Each interface, wall ms",
        timing.HEADINGS,
        timing.table_rows(bench.build, bench.folder, bench.runs, peers),
    )


def formats(bench: Bench) -> None:
    readers = importlib.import_module("formats")
    if readers.PASTED.is_dir():
        print_table("Each reader on one core", readers.HEADINGS, readers.table_rows(bench.capsdump))


SUITES: dict[str, Callable[[Bench], None]] = {
    "machine": this_machine,
    "lavapipe": lavapipe,
    "eight": eight_devices,
    "saved": saved_reports,
    "formats": formats,
    "interfaces": interfaces,
    "fleet": fleets,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"of {', '.join(SUITES)}; all by default")
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument(
        "--vulkaninfo", type=Path, action="append", help="repeat it; the fastest that works counts"
    )
    parser.add_argument("--previous", type=lambda name: Path(name).resolve(), help="an earlier capsdump")
    parser.add_argument("--runs", type=int, default=21)
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(SUITES):
        parser.error(f"no such suite: {', '.join(sorted(unknown))}")
    installed = [path for path in (Path("/usr/bin/vulkaninfo"), CONDA / "bin/vulkaninfo") if path.exists()]
    peers = [path.absolute() for path in arguments.vulkaninfo or installed]
    print("Costs are wall ms / CPU ms with workers / peak MB of the largest process.")
    with tempfile.TemporaryDirectory(prefix="capsdump-benchmark-") as folder:
        for name in arguments.suites or SUITES:
            SUITES[name](
                Bench(arguments.build.resolve(), peers, arguments.previous, arguments.runs, Path(folder))
            )


if __name__ == "__main__":
    main()
