#!/usr/bin/env python3
"""Compares the probes' speeds with CUDA's on the first NVIDIA card, idle and beside other work.

Prints Markdown tables. It takes the whole card for about a minute, so run it on one that is free.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
# The probe, its key, the row's name and the unit.
SPEEDS = [
    ("memory", "deviceBytesPerSecond", "Copy on the device, GB/s", 1e9),
    ("memory", "uploadBytesPerSecond", "Upload, GB/s", 1e9),
    ("memory", "downloadBytesPerSecond", "Download, GB/s", 1e9),
    ("arithmetic", "fp32OperationsPerSecond", "fp32, TFLOP/s", 1e12),
    ("matrices", "fp16OperationsPerSecond", "fp16 matrices, TFLOP/s", 1e12),
]
NEIGHBOURS = {
    "300 MiB left free": ["hold", "300"],
    "20 MiB left free": ["hold", "20"],
    "Beside cuBLAS": ["work"],
}

Results = dict[str, dict[str, Any]]


def probe(capsdump: Path, *options: str) -> tuple[Results, float]:
    """The probes' results, and the seconds that the whole command took."""
    start = time.perf_counter()
    command = [str(capsdump), "--device", "NVIDIA", "--json", *options]
    output = subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout
    seconds = time.perf_counter() - start
    return json.loads(output)["devices"][0]["probes"], seconds


@contextmanager
def neighbour(cuda: Path, arguments: list[str]) -> Iterator[None]:
    with subprocess.Popen([cuda, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        if not process.stdout or not process.stdout.readline():
            raise SystemExit(f"{cuda} {' '.join(arguments)} did not start")
        yield


def print_table(heading: list[str], rows: list[list[str]]) -> None:
    for row in [heading, ["---"] * len(heading), *rows]:
        print("|", " | ".join(row), "|")
    print(flush=True)


def compare_idle(capsdump: Path, cuda: Path, count: int) -> None:
    runs = [probe(capsdump, "--probe") for _ in range(count)]
    peer = json.loads(subprocess.run([cuda, "measure"], stdout=subprocess.PIPE, check=True).stdout)
    rows = []
    for name, key, label, unit in SPEEDS:
        speeds = [results[name][key] for results, _ in runs]
        median = statistics.median(speeds)
        spread = (max(speeds) - min(speeds)) / median
        busy = sum(results[name]["busy"] for results, _ in runs)
        figures = [f"{median / unit:.1f}", f"{peer[key] / unit:.1f}", f"{median / peer[key]:.0%}"]
        rows.append([label, *figures, f"{spread:.1%}", str(busy)])
    print_table(["Idle", "capsdump", "CUDA", "Share", f"Spread of {count}", "Marked busy"], rows)
    times = sorted(seconds for _, seconds in runs)
    print(f"--probe took {statistics.median(times):.2f} s ({times[0]:.2f} to {times[-1]:.2f}).")
    results, seconds = probe(capsdump, "--probe=vram")
    print(f"--probe=vram took {seconds:.1f} s: {results['vram']['detail']}.\n")


def try_beside(capsdump: Path, cuda: Path, title: str, arguments: list[str]) -> None:
    with neighbour(cuda, arguments):
        results = probe(capsdump, "--probe")[0] | probe(capsdump, "--probe=vram")[0]
    rows = [[name, result["status"], result["detail"]] for name, result in results.items()]
    print_table([title, "Status", "Detail"], [row for row in rows if row[1] != "unsupported"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--capsdump", type=Path, default=HERE.parent / "build/capsdump")
    parser.add_argument("--cuda", type=Path, help="probes_cuda.cu, compiled; by default nvcc builds it")
    parser.add_argument("--runs", type=int, default=10)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        cuda = options.cuda or Path(folder, "probes_cuda")
        if not options.cuda:
            source = HERE / "probes_cuda.cu"
            subprocess.run(["nvcc", "-O2", "-arch=native", "-o", cuda, source, "-lcublas"], check=True)
        compare_idle(options.capsdump, cuda, options.runs)
        for title, arguments in NEIGHBOURS.items():
            try_beside(options.capsdump, cuda, title, arguments)


if __name__ == "__main__":
    main()
