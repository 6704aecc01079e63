"""Writes the first inputs for vulkaninfo's text and HTML, DevSim, the page, and each way of packing."""

import gzip
import io
import sys
import tarfile
import zipfile
from pathlib import Path

from support.paths import SHARED
from support.printouts import as_html, small_text

REPORT = b'{"schemaVersion": 2, "devices": [{"index": 0}]}'
GPU = b"GPU0:\n\tapiVersion = 1.3.0\n"
HEADINGS = [
    b"Presentable Surfaces",
    b"Device Groups",
    b"Instance Layers",
    b"Video Profiles",
    b"vkGet",
    b"Format P",
]
PIECE_SIZE = 3000


def archives():
    as_tar, as_zip = io.BytesIO(), io.BytesIO()
    with tarfile.open(fileobj=as_tar, mode="w") as archive:
        entry = tarfile.TarInfo("é.json")
        entry.size = len(REPORT)
        archive.addfile(entry, io.BytesIO(REPORT))
    with zipfile.ZipFile(as_zip, "w") as archive:
        archive.writestr("é.gz", gzip.compress(REPORT))
        archive.writestr("a.txt", GPU, zipfile.ZIP_DEFLATED)
    return [as_tar.getvalue()[:3072], as_zip.getvalue()]


def seeds():
    yield from (small_text(1).encode(), as_html(small_text(1)).encode(), GPU.decode().encode("utf-16"))
    yield from (REPORT + b"\n" + REPORT, b"warning\n" + REPORT + b"\nend", gzip.compress(REPORT), *archives())
    yield (
        b"\x28\xb5\x2f\xfd\x20" + bytes([len(REPORT)]) + (len(REPORT) << 3 | 1).to_bytes(3, "little") + REPORT
    )
    yield b'<script id="document" type="application/json">{"a":{"$integer":"5"},' + REPORT[1:] + b"</script>"
    formats = b'"ArrayOfVkFormatProperties":[{"formatID":1}]'
    yield b'{"$schema":"devsim","VkPhysicalDeviceProperties":{"apiVersion":1},' + formats + b"}"
    for path in sorted(SHARED.glob("pasted/*.txt")):
        text = path.read_bytes()
        for start in (text.find(b"\n" + heading) for heading in HEADINGS):
            if start > 0:
                yield GPU + text[start : start + PIECE_SIZE] + b"\n"


if __name__ == "__main__":
    for number, seed in enumerate(seeds()):
        Path(sys.argv[1], f"seed{number}").write_bytes(seed)
