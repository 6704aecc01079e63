"""A device's memory, type and driver release, on real reports and on the test driver."""

import json
import statistics
from collections import defaultdict

import pytest

from support.audit import check, device, report
from support.driver import Device, Driver
from support.foreign import imported_device, notes
from support.migration import GIB, made
from support.schema import schema_errors

MIB = 1 << 20


@pytest.fixture(scope="module")
def rows(new_machine, population):
    """The summary of every real report, by its number."""
    columns = ("--column=vendorID", "--column=deviceID", "--column=platform")
    lines = new_machine().run("fleet", population, "--format", "ndjson", *columns).stdout.splitlines()
    return {int(row["host"]): row for row in map(json.loads, lines)}


@pytest.mark.parametrize(
    ("number", "vram_mib", "memory_mib"),
    [
        pytest.param(11121, 10078, 10078, id="a window larger than the card"),
        pytest.param(11388, 8044, 8044, id="a window as large as the card"),
        pytest.param(17853, 24560, 24560, id="two full-size heaps"),
        pytest.param(23082, 8192, 8192, id="a window carved out"),
        pytest.param(8598, 16384, 16384, id="all but a sliver is mappable"),
        pytest.param(18162, 16256, 16256, id="Intel's card"),
        pytest.param(13068, 48571, 48571, id="a second private heap"),
        pytest.param(4576, 0, 22924, id="integrated"),
        pytest.param(37524, 0, 11118, id="a protected heap"),
        pytest.param(8724, 0, 1024, id="a phone that claims a card"),
        pytest.param(2328, 0, 2028, id="an APU that claims a card"),
        pytest.param(11766, 0, 1899, id="an emulator on Intel's integrated GPU"),
        pytest.param(26712, 0, 512, id="an emulator on an APU"),
        pytest.param(31224, 0, 2048, id="an emulator on an APU, under RADV"),
        pytest.param(24135, 0, 2048, id="software that claims to be virtual"),
    ],
)
def test_real_heaps(rows, number, vram_mib, memory_mib):
    assert (rows[number]["vramBytes"] // MIB, rows[number]["memoryBytes"] // MIB) == (vram_mib, memory_mib)


# Each card is one of these, less what the driver keeps.
SOLD_GIB = (0.5, 1, 1.5, 2, 3, 4, 5, 6, 8, 10, 11, 12, 16, 20, 24, 32, 40, 48, 64)

# The next three tables are model-labelled. Here: the sizes in GiB of a model that comes in several.
EDITIONS = {
    (1, 2): "1002:6600 1002:6611 1002:6613 1002:6658 1002:6660 1002:6665 1002:683f "
    "10de:0fc6 10de:0fe9 10de:11c6 10de:1284 10de:128b 10de:1299 10de:1381",
    (1, 2, 4): "1002:6610 10de:0fc0 10de:1287 10de:1380",
    (2, 4): "1002:67ef 1002:67ff 1002:6810 1002:6811 1002:6819 1002:6900 1002:699f 10de:1180 10de:1184 "
    "10de:1187 10de:134d 10de:1391 10de:1392 10de:139a 10de:139b 10de:1401 10de:1c8d 10de:1d10 10de:1d13",
    (3, 6): "10de:13d8 10de:1c20",
    (3, 4, 8): "1002:7340",
    (4, 8): "1002:67b0 1002:67b1 1002:67df",
    (6, 8): "1002:731f",
    (8, 16): "10de:249c 10de:2803",
}
# Models that share another's PCI ID, and differ by name.
NAMED_GIB = {
    "FirePro D700": 6,
    "RX 6700": 10,
    "RX 7600 XT": 16,
    "RX 7700 XT": 12,
    "RX 7900 GRE": 16,
    "RX 7900 XT": 20,
    "Quadro RTX 8000": 48,
}
ODD_SIZES = {
    "RADV of 2018 gave what was free: its system heap is still the card's 8 GiB": {2916, 3528},
    "early RADV and Dozen call the card integrated": {1776, 14766, 14880},
    "an RTX 2080 Ti's 68 SMs with twice its 11 GiB: rebuilt with larger chips": {33426},
    "24 SMs, where the RTX 3080 that it claims to be has 68": {29706},
    "a vGPU's name and 10 SMs, where the Quadro P5000 whose ID it has has 20": {37950},
}
WITH_HBCC = {9702, 15372, 25848, 34044}


def is_about(row, gib):
    return 0.9 * gib <= row["vramBytes"] / GIB <= 1.01 * gib


def test_every_card_has_a_size_that_is_sold(rows):
    cards = {number: row for number, row in rows.items() if row["vramBytes"]}
    assert len(cards) > 3400
    unsold = {number for number, row in cards.items() if not any(is_about(row, gib) for gib in SOLD_GIB)}
    assert unsold == {2916, 3528}  # see ODD_SIZES


def test_every_card_agrees_with_its_model_or_has_a_reason(rows):
    models = defaultdict(dict)
    for number, row in rows.items():
        if row["vramBytes"] is not None:
            models[f"{row['vendorID']:04x}:{row['deviceID']:04x}"][number] = row
    editions = {model: sizes for sizes, listed in EDITIONS.items() for model in listed.split()}
    needed, unexplained = set(), set()
    for model, reports in models.items():
        usual = statistics.median(row["vramBytes"] for row in reports.values())
        for number, row in reports.items():
            if abs(row["vramBytes"] - usual) <= 0.08 * usual:
                continue
            named = [name for name, gib in NAMED_GIB.items() if name in row["name"] and is_about(row, gib)]
            if named:
                needed.update(named)
            elif any(is_about(row, gib) for gib in editions.get(model, ())):
                needed.add(model)
            else:
                unexplained.add(number)
    assert unexplained == set().union(*ODD_SIZES.values())
    assert needed == {*editions, *NAMED_GIB}


def test_a_cards_size_is_unknown_only_behind_an_emulator_or_with_hbcc(rows):
    unknown = {n: row for n, row in rows.items() if row["vramBytes"] is None and row["memoryBytes"]}
    assert unknown.keys() >= WITH_HBCC
    capped = [(row["platform"], row["memoryBytes"]) for n, row in unknown.items() if n not in WITH_HBCC]
    assert set(capped) == {("android", 2 * GIB)}


@pytest.mark.parametrize(
    ("name", "kind", "heaps_mib", "vram_mib"),
    [
        ("GeForce RTX 3080", "DISCRETE_GPU", (2048, 2048), None),
        ("GeForce GT 1030", "DISCRETE_GPU", (1954, 2048), 1954),
        ("GeForce GT 1030", "DISCRETE_GPU", (2048, 6000), 2048),
        ("Radeon RX Vega", "DISCRETE_GPU", (16389, 16000), None),
        ("Radeon Pro Vega 56", "DISCRETE_GPU", (11654, 16000), None),
        ("Radeon RX Vega", "DISCRETE_GPU", (8176, 16000), 8176),
        ("Radeon Pro Vega II", "DISCRETE_GPU", (32752, 16000), 32752),
        ("Intel(R) UHD Graphics 630", "VIRTUAL_GPU", (1899, 512), 0),
        ("AMD Radeon(TM) Graphics", "VIRTUAL_GPU", (512, 2048), 0),
        ("AMD Radeon(TM) Graphics", "DISCRETE_GPU", (8176, 16000), 8176),
        ("GeForce 840M", "VIRTUAL_GPU", (2008, 2048), 2008),
    ],
)
def test_what_is_on_the_card(machine, name, kind, heaps_mib, vram_mib):
    local, system = (size * MIB for size in heaps_mib)
    Driver(machine, made(name, [(local, True), (system, False)], kind))
    summary = machine.report()["devices"][0]["summary"]
    assert (summary["vramBytes"], summary["memoryBytes"]) == (vram_mib and vram_mib * MIB, local)


def test_borrowed_memory_passes_no_gate_on_a_card(machine, population):
    path = population / "15372.json"
    machine.run("check", "--require", "vramBytes>=15GiB", "--from", path, status=3)
    assert "16.0 GiB device-local" in machine.run("--from", path).stdout


def test_no_software_renderer_or_integrated_gpu_has_memory_of_its_own(rows):
    renderers = ("llvmpipe", "SwiftShader", "Basic Render")
    software = [row for row in rows.values() if any(name in row["name"] for name in renderers)]
    assert {row["type"] for row in software} == {"cpu"}
    assert {row["vramBytes"] for row in rows.values() if row["type"] in ("cpu", "integrated")} == {0}


def test_a_garbage_heap_is_unknown(machine, population):
    path = population / "2780.json"
    found = machine.report("--from", path)
    assert [found["devices"][0]["summary"][key] for key in ("vramBytes", "memoryBytes")] == [None, None]
    assert "impossible-heap" in notes(found)
    assert schema_errors(found) == []
    machine.run("check", "--require", "vramBytes>=80GiB", "--from", path, status=3)


def test_shared_memory_passes_no_gate_on_a_card(machine, population):
    machine.run("check", "--require", "vramBytes>=16GiB", "--from", population / "4576.json", status=1)
    machine.run("check", "--require", "memoryBytes>=16GiB", "--from", population / "4576.json", status=0)
    Driver(machine, made("Card", [(4 * GIB, True)]), made("UHD", [(24 * GIB, True)], "INTEGRATED_GPU"))
    machine.run("check", "--require", "vramBytes>=16GiB", status=1)
    assert "/vram-gib=4\n" in machine.run("--format", "labels").stdout


def test_a_renderer_that_calls_itself_virtual_is_no_gpu(machine, population):
    assert "/gpus=0\n" in machine.run("--format", "labels", "--from", population / "24135.json").stdout
    venus = report(device("Virtio-GPU Venus (llvmpipe (LLVM 15.0.7, 256 bits))", type="virtual"))
    check(machine, ["geometryShader"], venus, status=1)
    check(machine, ["geometryShader"], report(device("Virtio-GPU Venus (RX 6800)", type="virtual")), status=0)


def test_radv_may_show_half_its_card_through_the_window(machine):
    half = made("Half", [(4 * GIB, True), (4 * GIB, True)], driverName="radv")
    half.memory["VkPhysicalDeviceMemoryProperties"]["memoryTypes"][1]["propertyFlags"].append(
        "VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT"
    )
    Driver(machine, half)
    summary = machine.report()["devices"][0]["summary"]
    assert (summary["vramBytes"], summary["freeBytes"]) == (8 * GIB, 5 * GIB)


@pytest.mark.parametrize(
    ("budget", "usage", "free"),
    [
        ([GIB, GIB], [0, 0], GIB),
        ([GIB, GIB], [2 * GIB, 0], 0),
        ([99 * GIB, GIB], [0, 0], 8 * GIB),
        ([0, 0], [0, 0], None),
    ],
    ids=["plain", "overdrawn", "above the heap", "never filled in"],
)
def test_free_memory_follows_the_budget(machine, budget, usage, free):
    card = made("Card", [(8 * GIB, True), (16 * GIB, False)])
    card.memory["VkPhysicalDeviceMemoryBudgetPropertiesEXT"] = {"heapBudget": budget, "heapUsage": usage}
    Driver(machine, card)
    assert machine.report()["devices"][0]["summary"]["freeBytes"] == free


def test_without_a_budget_free_memory_is_unknown(machine):
    Driver(machine, Device())
    assert machine.report()["devices"][0]["summary"]["freeBytes"] is None
    assert "free" not in machine.run().stdout + machine.run("--format", "prometheus").stdout


def test_the_summary_rows_and_metrics_show_free_memory(machine):
    cards = [made("Card", [(8 * GIB, True)], seed="same", pci=f"0000:0{bus}:00.0") for bus in (1, 2)]
    cards[1].memory["VkPhysicalDeviceMemoryBudgetPropertiesEXT"]["heapBudget"] = [2 * GIB]
    Driver(machine, *cards)
    summary = machine.run().stdout
    assert "2 x Card" in summary
    assert "0000:01:00.0, 5 GiB free" in summary
    assert "0000:02:00.0, 1 GiB free" in summary
    assert "8 GiB device-local, 1 GiB free" in machine.run("--device", "1").stdout
    heading = machine.run("--format", "csv").stdout.splitlines()[0].split(",")
    assert heading[10:] == ["uuid", "capturedAt", "memoryBytes", "freeBytes", "driverRelease"]
    lines = machine.run("--format", "ndjson").stdout.splitlines()
    assert [json.loads(line)["freeBytes"] for line in lines] == [5 * GIB, GIB]
    assert f'capsdump_device_free_bytes{{device="1"}} {GIB}\n' in machine.run("--format", "prometheus").stdout


def test_one_gpu_under_two_drivers_counts_once(machine):
    for name in ("radv", "AMD open-source driver"):
        Driver(machine, made(f"Card by {name}", [(8 * GIB, True)], pci="0000:01:00.0", driverName=name))
    assert "/gpus=1\n" in machine.run("--format", "labels").stdout
    assert "capsdump_gpus 1\n" in machine.run("--format", "prometheus").stdout
    assert "the same as GPU" in machine.run().stdout


def test_amds_releases_are_told_apart(machine, rows, population):
    releases = {row["driverRelease"] for row in rows.values() if row["driverVersion"] == "2.0.233"}
    assert len(releases - {None}) > 10
    assert {row["vendor"] for row in rows.values() if row["driverRelease"]} == {"AMD"}
    assert (
        imported_device(machine, (population / "17853.json").read_bytes())["summary"]["driverRelease"]
        == "22.12.1"
    )
    assert "2.0.247, release 22.12.1" in machine.run("--from", population / "17853.json").stdout
    assert (
        "/driver-release=22.12.1\n"
        in machine.run("--from", population / "17853.json", "--format=labels").stdout
    )
