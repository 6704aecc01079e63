#!/usr/bin/env python3
"""Times `capsdump survey` and `capsdump fleet` beside DuckDB and Python, on two cores.

By default it reads the real reports of ../shared/population.tar.xz. With --made-up it reads fleets that are
made from a few reports, in each format; those repeat themselves, and so are quicker to audit.
Run it after scripts/benchmark has built its tools.
"""

import argparse
import csv
import json
import os
import random
import re
import runpy
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
FIXTURES = ROOT / "tests/fixtures"
CORES = 2
MOST_RUNS = 7
ENOUGH_SECONDS = 5

Command = Sequence[str | Path]

HEADINGS = [
    "Fleet",
    "Size",
    "CSV",
    "DuckDB",
    "Ratio",
    "Audit",
    "Python parses",
    "Ratio",
    "Memory",
    "10x hosts",
]

REAL_HEADINGS = ["Command", "Time", "Memory", "Peer", "Its time", "Ratio"]

PYTHON_PARSES = """
import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).iterdir():
    json.loads(path.read_bytes())
"""
DUCKDB_RUNS = f"import duckdb, sys; duckdb.connect(config={{'threads': {CORES}}}).execute(sys.argv[1])"

# For each format, the columns that DuckDB reads and what it selects. It is told the schema, which is its
# fastest way, and is spared decoding versions and adding up heaps.
SUMMARY = (
    "name TEXT, vendor TEXT, type TEXT, apiVersion TEXT, driver TEXT, driverVersion TEXT, vramBytes UBIGINT, "
    "pciAddress TEXT, uuid TEXT"
)
CORE = "deviceName TEXT, vendorID TEXT, deviceType TEXT, apiVersion TEXT, driverVersion TEXT"
PROPERTIES = f"STRUCT(VkPhysicalDeviceProperties STRUCT({CORE}))"
PROFILE_QUERY = (
    {
        "profiles": "JSON",
        "capabilities": f"STRUCT(device STRUCT(properties {PROPERTIES}))",
    },
    "filename, profiles->>'$.*.label', unnest(capabilities.device.properties.VkPhysicalDeviceProperties)",
)
QUERIES = {
    "capsdump": (
        {
            "host": "STRUCT(name TEXT)",
            "capturedAt": "TEXT",
            "devices": f"STRUCT(index INT, summary STRUCT({SUMMARY}))[]",
        },
        "host.name, capturedAt, unnest(devices, recursive := true)",
    ),
    "vulkaninfo": PROFILE_QUERY,
    "gpuinfo": PROFILE_QUERY,
    "CapsViewer": ({"properties": f"STRUCT({CORE})"}, "filename, unnest(properties)"),
}
SURVEY = ["--show=shaderFloat64", "--show=maxImageDimension2D", "--by=platform", "--count=reports"]
# The same answers. Counting reports is DuckDB's easier case, since it need not look for drivers' IDs.
SURVEY_COLUMNS = {
    "environment": "STRUCT(name TEXT)",
    "features": "STRUCT(shaderFloat64 INT)",
    "properties": "STRUCT(deviceName TEXT, deviceType INT, limits STRUCT(maxImageDimension2D BIGINT))",
}
SURVEY_QUERY = """
SELECT CASE WHEN system IN ('windows', 'android', 'ios') THEN system
            WHEN system IN ('osx', 'macos') THEN 'macos'
            WHEN system IN ('freebsd', 'unknown') THEN NULL
            WHEN system < ' ' THEN 'windows' ELSE 'linux' END AS platform,
       count(*) AS population, sum(features.shaderFloat64) AS supported,
       histogram(size) AS sizes, quantile_disc(size, [0.5, 0.1, 0.05, 0.01]) AS reach
FROM (SELECT *, lower(environment.name) AS system, properties.limits.maxImageDimension2D AS size
      FROM {source})
WHERE properties.deviceType != 4
      AND NOT regexp_matches(properties.deviceName, 'llvmpipe|SwiftShader|Basic Render')
GROUP BY platform
"""
FOREIGN_REPORTS = {
    "vulkaninfo": "profiles/VP_VULKANINFO_*",
    "gpuinfo": "profiles/vp_gpuinfo_*",
    "CapsViewer": "capsviewer/*",
}


class Cost(NamedTuple):
    seconds: float
    peak_bytes: float


@dataclass
class Stopwatch:
    capsdump: Path  # benchmark/measure is in the same build folder
    by_cpu: bool

    def run_once(self, command: Command, statuses: Sequence[int]) -> Cost:
        cores = ",".join(map(str, sorted(os.sched_getaffinity(0))[:CORES]))
        measure: Command = [self.capsdump.parent / "benchmark/measure", "time", "taskset", "-c", cores]
        run = subprocess.run(
            ["sh", "-c", 'exec "$@" 3>&1 >/dev/null', "sh", *measure, *command],
            capture_output=True,
            check=True,
        )
        wall, cpu, peak, status = map(float, run.stdout.split())
        if status not in statuses:
            raise RuntimeError(f"{command[0]} ended with status {status:.0f}: {run.stderr[-2000:]!r}")
        return Cost(cpu if self.by_cpu else wall, peak)

    def best(self, command: Command, statuses: Sequence[int] = (0,)) -> Cost:
        """At least two runs, so that the files are cached."""
        costs = [self.run_once(command, statuses) for _ in range(2)]
        while len(costs) < MOST_RUNS and sum(cost.seconds for cost in costs) < ENOUGH_SECONDS:
            costs.append(self.run_once(command, statuses))
        return Cost(min(cost.seconds for cost in costs), max(cost.peak_bytes for cost in costs))


def write_own_fleet(capsdump: Path, indent: int | None, folder: Path, hosts: int, all_differ: bool) -> None:
    """One GPU a host: the fixtures', and those of vulkaninfo's real files in capsdump's format."""
    sources = [
        *sorted(FIXTURES.glob("*.json")),
        *sorted((SHARED / "reports").glob(FOREIGN_REPORTS["vulkaninfo"])),
    ]
    reports = [
        json.loads(
            subprocess.run([capsdump, "--from", source, "--json"], capture_output=True, check=True).stdout
        )
        for source in sources
    ]
    generator = runpy.run_path(str(ROOT / "scripts/make_fleet.py"))
    generator["make_fleet"](
        reports, folder, generator["Plan"](hosts=hosts, gpus=(1,), indent=indent, all_differ=all_differ)
    )


def write_foreign_fleet(pattern: str, folder: Path, hosts: int, all_differ: bool) -> None:
    """The real files in turn, as they were saved, but that each host has a UUID of its own."""
    texts = [path.read_bytes() for path in sorted((SHARED / "reports").glob(pattern))]
    uuid, limit = (
        re.compile(rb'("deviceUUID": ?\[\s*)\d+(,\s*)\d+(,\s*)\d+'),
        re.compile(rb'("maxMemoryAllocationCount": ?)\d+'),
    )
    dice = random.Random(1)
    folder.mkdir()
    for number in range(hosts):
        text = uuid.sub(rb"\g<1>%d\g<2>%d\g<3>%d" % tuple(dice.randbytes(3)), texts[number % len(texts)])
        if all_differ:
            text = limit.sub(rb"\g<1>%d" % (5000 + number), text)
        (folder / f"node-{number:05}.json").write_bytes(text)


def fleets(capsdump: Path) -> Iterator[tuple[str, str, Callable[[Path, int, bool], None]]]:
    yield "capsdump", "capsdump", partial(write_own_fleet, capsdump, 2)
    yield "capsdump, compact", "capsdump", partial(write_own_fleet, capsdump, None)
    for name, pattern in FOREIGN_REPORTS.items() if (SHARED / "reports").is_dir() else []:
        yield name, name, partial(write_foreign_fleet, pattern)


def duckdb_copy(query: str, columns: dict[str, str], folder: Path, table: Path) -> list[str]:
    source = f"read_json('{folder}/*.json', columns={columns!r}, filename=true, records=true)"
    return [sys.executable, "-c", DUCKDB_RUNS, f"COPY ({query.format(source=source)}) TO '{table}' (HEADER)"]


def duckdb_command(kind: str, folder: Path, table: Path) -> list[str]:
    columns, selected = QUERIES[kind]
    return duckdb_copy(f"SELECT {selected} FROM {{source}}", columns, folder, table)


def requirements(capsdump: Path, work: Path) -> list[str | Path]:
    """Khronos's roadmap, or without ../shared all that the first fixture supports, which is more to check."""
    roadmap = SHARED / "requirements/VP_KHR_roadmap.json"
    if roadmap.exists():
        return ["--against", roadmap, "--profile", "VP_KHR_roadmap_2024"]
    fixture = min(FIXTURES.glob("*.json"))
    subprocess.run([capsdump, "fleet", fixture, "--format", "profile", "-o", work / "profile"], check=True)
    return ["--against", work / "profile"]


def compare(capsdump: Path, kind: str, work: Path, by_cpu: bool) -> list[str]:
    folder, table = work / "fleet", work / "table.csv"
    files = sorted(folder.iterdir())
    (work / "tenth").mkdir()
    for file in files[: len(files) // 10]:
        (work / "tenth" / file.name).hardlink_to(file)
    os.sync()
    against = [*requirements(capsdump, work), "--json"]
    measure = Stopwatch(capsdump, by_cpu).best
    rows = measure([capsdump, "fleet", folder, "-o", table])
    duckdb = measure(duckdb_command(kind, folder, table))
    audit = measure([capsdump, "fleet", folder, *against], (0, 1, 3))
    tenth = measure([capsdump, "fleet", work / "tenth", *against], (0, 1, 3))
    python = measure([sys.executable, "-c", PYTHON_PARSES, folder])
    times = [cost.seconds for cost in (rows, duckdb, audit, python, tenth)]
    return [
        f"{sum(file.stat().st_size for file in files) / 1e9:.1f} GB",
        *(f"{times[0]:.2f} s", f"{times[1]:.2f} s", f"{times[1] / times[0]:.1f}x"),
        *(f"{times[2]:.2f} s", f"{times[3]:.2f} s", f"{times[3] / times[2]:.1f}x"),
        f"{max(rows.peak_bytes, audit.peak_bytes) / 1e6:.0f} MB",
        f"{times[2] / times[4]:.1f}x",
    ]


def table_rows(capsdump: Path, hosts: int = 10_000, only: str = "", by_cpu: bool = False) -> list[list[str]]:
    """The rows under HEADINGS. Only one fleet is on the disk at a time."""
    rows = []
    for name, kind, write in fleets(capsdump):
        for all_differ, title in ((False, name), (True, f"{name}, all differ")):
            if re.search(only, title):
                with tempfile.TemporaryDirectory(prefix="capsdump-fleet-") as work:
                    write(Path(work, "fleet"), hosts, all_differ)
                    rows.append([title, *compare(capsdump, kind, Path(work), by_cpu)])
    return rows


def check_agreement(survey: Command, table: Path) -> None:
    """A ratio means something only if both gave the same answer."""
    groups = json.loads(subprocess.run([*survey, "--json"], capture_output=True, check=True).stdout)["groups"]
    ours = {
        group["key"] or "": (group["population"], group["capabilities"][0]["supported"]) for group in groups
    }
    with table.open() as file:
        theirs = {
            row["platform"]: (int(row["population"]), int(row["supported"])) for row in csv.DictReader(file)
        }
    if ours != theirs:
        raise RuntimeError(f"capsdump counts {ours}, and DuckDB {theirs}")


def compare_on_real(stopwatch: Stopwatch, folder: Path, work: Path) -> list[list[str]]:
    capsdump, measure, table = stopwatch.capsdump, stopwatch.best, work / "table.csv"

    def row(name: str, ours: Cost, peer: str, theirs: Cost | None) -> list[str]:
        beside = (
            [peer, f"{theirs.seconds:.2f} s", f"{theirs.seconds / ours.seconds:.1f}x"]
            if theirs
            else ["", "", ""]
        )
        return [name, f"{ours.seconds:.2f} s", f"{ours.peak_bytes / 1e6:.0f} MB", *beside]

    survey = measure([capsdump, "survey", folder, *SURVEY])
    rows = [
        row(
            "`survey`, two names by platform",
            survey,
            "DuckDB",
            measure(duckdb_copy(SURVEY_QUERY, SURVEY_COLUMNS, folder, table)),
        )
    ]
    check_agreement([capsdump, "survey", folder, *SURVEY], table)
    rows_cost = measure([capsdump, "fleet", folder, "-o", table])
    rows.append(
        row("`fleet --format csv`", rows_cost, "DuckDB", measure(duckdb_command("CapsViewer", folder, table)))
    )
    python = measure([sys.executable, "-c", PYTHON_PARSES, folder])
    against = requirements(capsdump, work)
    for name, arguments in (
        ("`fleet --against`", ["fleet", *against]),
        ("`fleet --against --json`", ["fleet", *against, "--json"]),
        ("`survey --against`", ["survey", *against]),
    ):
        rows.append(row(name, measure([capsdump, *arguments, folder], (0, 1, 3)), "Python parses", python))
    rows.append(
        row("`survey --html`", stopwatch.run_once([capsdump, "survey", folder, "--html"], [0]), "", None)
    )
    # Links, so that ten times the files take no more of the disk or its cache.
    for copy in range(10):
        (work / "tenfold" / str(copy)).mkdir(parents=True)
        for file in folder.iterdir():
            (work / "tenfold" / str(copy) / file.name).hardlink_to(file)
    tenfold = stopwatch.run_once([capsdump, "survey", work / "tenfold", *SURVEY], [0])
    rows.append(
        row(
            f"The first, on each file ten times ({tenfold.seconds / survey.seconds:.1f} times as long)",
            tenfold,
            "",
            None,
        )
    )
    return rows


def real_rows(capsdump: Path, by_cpu: bool = False) -> list[list[str]]:
    """The rows under REAL_HEADINGS, or none without ../shared."""
    archive = SHARED / "population.tar.xz"
    if not archive.exists():
        return []
    with tempfile.TemporaryDirectory(prefix="capsdump-population-") as work:
        subprocess.run(["tar", "-xf", archive, "-C", work], check=True)
        os.sync()
        return compare_on_real(Stopwatch(capsdump, by_cpu), Path(work, "population"), Path(work))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--capsdump", type=Path, default=ROOT / "build/capsdump")
    parser.add_argument(
        "--made-up", nargs="?", const=".", metavar="NAME", help="a regular expression for the fleets' names"
    )
    parser.add_argument("--hosts", type=int, default=10_000, help="in each made-up fleet")
    parser.add_argument("--cpu", action="store_true", help="CPU time in place of wall time")
    arguments = parser.parse_args()
    if arguments.made_up:
        headings, rows = (
            HEADINGS,
            table_rows(arguments.capsdump, arguments.hosts, arguments.made_up, arguments.cpu),
        )
    else:
        headings, rows = REAL_HEADINGS, real_rows(arguments.capsdump, arguments.cpu)
    for row in [headings, ["---"] * len(headings), *rows]:
        print(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main()
