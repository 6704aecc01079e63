"""Compressed files, archives, several reports in one file, capsdump's page, and the limits of size."""

import gzip
import io
import json
import lzma
import resource
import subprocess
import tarfile
import zipfile

import pytest

from support.foreign import capsviewer, imported
from support.machine import EMULATOR
from support.printouts import small_text
from support.sample_report import device, hostile_report, report, show

MIB = 1 << 20


def host(name, indent=None):
    document = report(device(0, 'A "}{" GPU'))
    document["host"]["name"] = name
    return json.dumps(document, indent=indent).encode()


def zstd(data, *options):
    return subprocess.run(["zstd", "-qc", *options], input=data, capture_output=True, check=True).stdout


def tar(members, form=tarfile.PAX_FORMAT):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w", format=form) as archive:
        for name, data in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return packed.getvalue()


def zipped(members, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return packed.getvalue()


BESIDE = {"README.md": b"# Reports\n", "a.png": b"\x89PNG\r\n\x1a\n\0\0", "__MACOSX/._a.json": b"\0\5"}
PACKINGS = {
    "gzip": gzip.compress,
    "gzip in two parts": lambda data: gzip.compress(data[:99]) + gzip.compress(data[99:]),
    "zstd": zstd,
    "xz": lzma.compress,
    "xz in two parts": lambda data: (
        lzma.compress(data[:99], check=lzma.CHECK_SHA256) + lzma.compress(data[99:], preset=9)
    ),
    "from bsdtar's pipe": lambda data: gzip.compress(tar({"a.json": data})).ljust(10240, b"\0"),
    "tar": lambda data: tar({**BESIDE, "./deep/" + "n" * 120 + "/a.json": data}),
    "GNU tar": lambda data: tar({"n" * 120 + ".json": data}, tarfile.GNU_FORMAT),
    "zip": lambda data: zipped({"é.json": data, **BESIDE}),
    "stored zip": lambda data: zipped({"a.json": data}, zipfile.ZIP_STORED),
    "nested": lambda data: zipped(
        {"a.tar.zst": zstd(tar({"a.gz": gzip.compress(data.decode().encode("utf-16"))}))}
    ),
    "after a warning": lambda data: (
        b"WARNING: lavapipe is not conformant\n" + data + b"\nConnection closed.\n"
    ),
}


def refusal(machine, data, **options):
    (machine.home / "file").write_bytes(data)
    return machine.run("--from", "file", "--json", status=2, **options).stderr


@pytest.mark.parametrize("packing", PACKINGS)
def test_a_packed_report_reads_as_the_plain_one(machine, packing):
    assert imported(machine, PACKINGS[packing](host("a"))) == imported(machine, host("a"))


@pytest.mark.parametrize("packing", ["gzip", "zstd", "xz", "zip", "stored zip", "tar", "nested"])
def test_a_packed_file_that_is_cut_off_is_refused(machine, packing):
    data = PACKINGS[packing](host("a"))
    end = data.rindex(b"GPU") if packing in ("tar", "stored zip") else 200
    assert "cut off" in refusal(machine, data[:end])


@pytest.mark.parametrize(
    "data",
    [
        gzip.compress(host("a"), 0),
        gzip.compress(tar({"a": host("a")}), 0),
        zipped({"a": host("a")}, zipfile.ZIP_STORED),
    ],
    ids=["gzip", "tar.gz", "zip"],
)
def test_a_changed_byte_is_found_by_the_checksum(machine, data):
    assert any(word in refusal(machine, data.replace(b"GPU", b"CPU", 1)) for word in ("damaged", "CRC"))


def hosts_of_fleet(machine, data):
    (machine.home / "all").write_bytes(data)
    rows = machine.run("fleet", "all", "--format", "ndjson").stdout.splitlines()
    return sorted(json.loads(row)["host"] for row in rows)


NAMES = [f"node{number:03}" for number in range(300)]
BUNDLES = {
    "one on each line": lambda: b"\n".join(map(host, NAMES)),
    "indented": lambda: b"\n".join(host(name, 2) for name in NAMES),
    "with nothing between": lambda: b"".join(map(host, NAMES)),
    "each with a mark": lambda: b"".join(b"\xef\xbb\xbf" + host(name) + b"\r\n" for name in NAMES),
    "each after a greeting": lambda: b"".join(b"Welcome!\n" + host(name, 2) + b"\n" for name in NAMES),
    "tar.xz": lambda: lzma.compress(tar({f"{name}.json": host(name) for name in NAMES})),
    "compressed": lambda: zstd(b"\n".join(map(host, NAMES))),
    "tar.gz": lambda: gzip.compress(tar(BESIDE | {f"{name}.json": host(name) for name in NAMES})),
    "zip": lambda: zipped({f"{name}.json.gz": gzip.compress(host(name)) for name in NAMES}),
}


@pytest.mark.parametrize("bundle", BUNDLES)
def test_a_bundle_is_a_folder_to_fleet(machine, bundle):
    assert hosts_of_fleet(machine, BUNDLES[bundle]()) == NAMES


def test_a_report_that_is_cut_off_does_not_take_the_next_along(machine):
    (machine.home / "all").write_bytes(b"\n".join([host("a"), host("b")[:19], host("c")]))
    assert machine.report("--from", "all#3")["host"]["name"] == "c"
    assert "all#2:1: the file is cut off" in machine.run("--from", "all#2", status=2).stderr


def test_one_of_several_can_be_named(machine):
    members = {
        "é/node7.txt.gz": gzip.compress(small_text().encode()),
        "b.json": json.dumps(capsviewer()).encode(),
    }
    assert "name one, such as file/é/node7.txt.gz" in refusal(machine, zipped(members))
    assert machine.report("--from", "file/é/node7.txt.gz")["host"]["name"] == "node7"
    (machine.home / "node8.txt.xz").write_bytes(lzma.compress(small_text().encode()))
    assert machine.report("--from", "node8.txt.xz")["host"]["name"] == "node8"
    assert "No such member" in machine.run("--from", "file/c.json", status=2).stderr
    assert "one of the inputs" in machine.run("--from", "file/b.json", "-o", "file", status=2).stderr


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zipped({}), "holds no files"),
        (zipped(BESIDE), "none of the files in it is a report"),
        (tar({"a.json": host("a"), "b.json": b""}), "file/b.json:1: the file is empty"),
        (b"BZh91AY&SY", "compressed with bzip2"),
        (lzma.compress(b"{}").replace(b"{}", b"[]"), "damaged"),
        (lzma.compress(b"{}", filters=[{"id": lzma.FILTER_X86}, {"id": lzma.FILTER_LZMA2}]), "xz filter"),
        (b"\xff\xfe{\0\0\xd8}\0", "marked as UTF-16"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(machine, data, cause):
    assert cause in refusal(machine, data)


def test_wrappings_have_a_limit(machine):
    data = host("a")
    for _ in range(8):
        data = gzip.compress(data)
    assert "too many archives" in refusal(machine, data)


def capped_memory():
    resource.setrlimit(resource.RLIMIT_AS, (300 * MIB, 300 * MIB))


@pytest.mark.parametrize("pack", [gzip.compress, zstd, lambda data: lzma.compress(data, preset=0)])
def test_the_limit_is_on_the_unpacked_bytes(machine, pack):
    bomb = pack(b" " * (16 * MIB)) * 4096
    can_be_capped = (
        not EMULATOR
        and machine.run("--version", preexec_fn=capped_memory, env={"ASAN_OPTIONS": None}).returncode == 0
    )
    message = refusal(machine, bomb, preexec_fn=capped_memory if can_be_capped else None, timeout=30)
    assert "larger than the limit of 128 MiB" in message


def test_its_own_report_may_be_larger(machine):
    one = json.dumps(device() | {"later": ["x" * 100] * 23_000}, indent=2)
    devices = ",".join(one.replace('"index": 0', f'"index": {index}') for index in range(64))
    (machine.home / "large.json").write_text(f'{{\n  "schemaVersion": 2,\n  "devices": [{devices}]}}')
    assert (machine.home / "large.json").stat().st_size > 150e6
    assert machine.run("get", "--from", "large.json", "name", status=0).stdout.count("= Sample GPU") == 64
    (machine.home / "large.json").unlink()


@pytest.mark.parametrize(
    ("name", "unpack"), [("a.json.gz", gzip.decompress), ("a.json.zst", lambda data: zstd(data, "-d"))]
)
def test_output_is_compressed_by_its_name(machine, name, unpack):
    source = json.dumps(report(device() | {"later": list(range(100_000))}))
    plain = machine.run("--from", "-", "--json", input=source, status=0).output
    machine.run("--from", "-", "-o", name, input=source, status=0)
    packed = (machine.home / name).read_bytes()
    assert (unpack(packed), len(packed) < len(plain) / 4) == (plain, True)


def awkward_report():
    document = hostile_report()
    document["later"] = [2**64 - 1, -(2**63), 0.1, '{"$integer":"5"}', "</script>", "é"]
    return document


def test_its_own_page_comes_back_whole(machine):
    html = show(machine, awkward_report(), "--html")
    assert machine.run("--from", "-", "--json", input=html).stdout == show(
        machine, awkward_report(), "--json"
    )
    assert "cut off" in refusal(machine, html[: html.index('"devices"')].encode())


def test_the_pages_button_saves_its_json(machine, page):
    (machine.home / "a.html").write_text(show(machine, awkward_report(), "--html"))
    page.goto((machine.home / "a.html").as_uri())
    with page.expect_download() as download:
        page.get_by_role("button", name="Save JSON").click()
    assert download.value.suggested_filename.endswith(".json")
    assert json.loads(download.value.path().read_text()) == json.loads(
        show(machine, awkward_report(), "--json")
    )
