"""The suite `formats` of run.py: each reader on one core, at two sizes. It needs ../shared/pasted.

It times all of `capsdump get --from FILE name`, or for a bundle `capsdump fleet --format csv`.
"""

import gzip
import io
import json
import os
import re
import resource
import subprocess
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PASTED = ROOT.parent / "shared/pasted"
REPORT = ROOT / "tests/fixtures/nvidia-h200.json"
RUNS = 5
SMALL, LARGE = 8, 80
HEADINGS = ["Input", "Unpacked", "CPU time", "Speed", "Time for 10x the input"]

Maker = Callable[[int], bytes]


def printout(name: str, count: int) -> bytes:
    """A real file, with its first GPU so many times."""
    text = (PASTED / name).read_bytes()
    start = text.rindex(b"\n", 0, text.index(b"GPU0")) + 1
    gpu = re.split(rb"GPU1|</div>", text[start:])[0]
    return text[:start] + b"".join(gpu.replace(b"GPU0", b"GPU%d" % number) for number in range(count))


def page(program: Path, count: int) -> bytes:
    report = json.loads(REPORT.read_text())
    report["devices"] = [report["devices"][0] | {"index": index} for index in range(count)]
    command = [str(program), "--from", "-", "--html"]
    return subprocess.run(command, input=json.dumps(report).encode(), capture_output=True, check=True).stdout


def hosts(count: int) -> list[bytes]:
    return [
        re.sub(rb'("host": \{\s*"name": ")', rb"\g<1>%d" % number, REPORT.read_bytes())
        for number in range(count)
    ]


def tar(files: list[bytes]) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for number, data in enumerate(files):
            entry = tarfile.TarInfo(f"{number}.json")
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return packed.getvalue()


def as_zip(data: bytes) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("reports", data)
    return packed.getvalue()


def as_zstd(data: bytes) -> bytes:
    return subprocess.run(["zstd", "-qc"], input=data, capture_output=True, check=True).stdout


def seconds(command: list[str]) -> float:
    pin = partial(os.sched_setaffinity, 0, {min(os.sched_getaffinity(0))})

    def once() -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True, preexec_fn=pin
        )
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    return min(once() for _ in range(RUNS))


def table_rows(program: Path) -> Iterator[list[str]]:
    one, many = [str(program), "get", "name", "--from"], [str(program), "fleet", "--format", "csv"]
    default_text = partial(printout, "linux-nvidia-geforce-rtx-4060-1.3.275.txt")
    devsim = (PASTED / "devsim-geforce-gtx-950-1.2.141.json").read_bytes()
    cases: list[tuple[str, Maker, Callable[[bytes], bytes], list[str]]] = [
        ("vulkaninfo's text", default_text, bytes, one),
        ("The same in UTF-16", lambda count: default_text(count).decode().encode("utf-16"), bytes, one),
        ("`--show-all`", partial(printout, "h100-show-all-1.4.360.txt"), bytes, one),
        ("vulkaninfo's HTML", partial(printout, "linux-nvidia-geforce-rtx-3090-1.3.285.html"), bytes, one),
        ("capsdump's page", partial(page, program), bytes, one),
        ("DevSim files, joined", lambda count: devsim * count * 10, bytes, many),
        ("Reports, joined", lambda count: b"".join(hosts(count)), bytes, many),
        ("The same in a zip", lambda count: b"".join(hosts(count)), as_zip, many),
        (
            "Reports in a tar.gz",
            lambda count: tar(hosts(count)),
            partial(gzip.compress, compresslevel=6),
            many,
        ),
        ("Reports in a tar.zst", lambda count: tar(hosts(count)), as_zstd, many),
    ]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input")
        for label, make, pack, command in cases:
            times = []
            for count in (SMALL, LARGE):
                data = make(count)
                path.write_bytes(pack(data))
                times.append(seconds([*command, str(path)]))
            megabytes = len(data) / 1e6
            cells = [f"{megabytes:.1f} MB", f"{times[1] * 1e3:.0f} ms", f"{megabytes / times[1]:.0f} MB/s"]
            yield [label, *cells, f"{times[1] / times[0]:.1f}x"]
