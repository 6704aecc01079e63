"""A device's memory, type and driver release, on real reports and on the test driver."""

import json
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
    lines = new_machine().run("fleet", population, "--format", "ndjson").stdout.splitlines()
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
        pytest.param(24135, 0, 2048, id="software that claims to be virtual"),
    ],
)
def test_real_heaps(rows, number, vram_mib, memory_mib):
    assert (rows[number]["vramBytes"] // MIB, rows[number]["memoryBytes"] // MIB) == (vram_mib, memory_mib)


# Makers sell one model with several sizes, but each is one of these, less what the driver keeps.
SOLD_GIB = (0.5, 1, 1.5, 2, 3, 4, 5, 6, 8, 10, 11, 12, 16, 20, 24, 32, 40, 48, 64)
ODD_SIZES = {
    "HBCC lends the card system memory": {25848, 34044, 15372},
    "RADV of 2018 gave what was free": {2916, 3528},
    "an Android emulator's made-up heaps": {15180},
    "a card rebuilt with twice the chips": {33426},
    "the only one here of a model's larger edition": {8556, 19572, 24990},
}


def test_every_card_has_a_size_that_is_sold_and_none_far_above_its_model(rows):
    cards = {number: row for number, row in rows.items() if row["vramBytes"] and row["type"] == "discrete"}
    explained = set().union(*ODD_SIZES.values())
    sizes, by_model = {}, defaultdict(list)
    for number, row in cards.items():
        sizes[number] = row["vramBytes"] / GIB
        by_model[row["name"]].append(sizes[number])
    assert len(cards) > 3400
    odd = {n for n, size in sizes.items() if not any(0.9 * sold <= size <= 1.01 * sold for sold in SOLD_GIB)}
    # A heap counted twice would stand out from its model's other reports, but for models sold in two sizes.
    for number, row in cards.items():
        others = sorted(by_model[row["name"]])[:-1]
        if len(others) > 8 and sizes[number] > 1.1 * others[-1]:
            odd.add(number)
    assert {n: (cards[n]["name"], sizes[n]) for n in odd - explained} == {}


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
