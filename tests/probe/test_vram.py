"""The vram probe on the test device. test_real.py runs its shaders on lavapipe."""

import os
import pty

import pytest

from support.driver import Fault
from support.probes import MIB, allocations, capable_device, install, probe, sickness
from support.sysfs import add_file


def vram(machine, status=0, **options):
    driver = install(machine, capable_device(**options), log=True)
    return probe(machine, "vram", status=status)["vram"], driver


def test_it_runs_only_when_named(machine):
    install(machine)
    assert "vram" not in probe(machine)


@pytest.mark.parametrize(
    ("kind", "tested"), [("DISCRETE", 9 * MIB), ("INTEGRATED", 6 * MIB), ("VIRTUAL", 6 * MIB)]
)
def test_it_leaves_room_and_more_of_it_in_shared_memory(machine, kind, tested):
    result, driver = vram(machine, free=12 * MIB, deviceType=f"VK_PHYSICAL_DEVICE_TYPE_{kind}_GPU")
    assert (result["status"], result["errors"], result["wrongWords"]) == ("passed", [], 0)
    assert result["testedBytes"] == sum(allocations(driver, 0)) == tested


@pytest.mark.parametrize(
    ("name", "kind", "tested"),
    [("Radeon", "INTEGRATED", 70), ("PowerVR Rogue GE8320", "DISCRETE", 70), ("llvmpipe", "VIRTUAL", 64)],
)
def test_shared_memory_is_only_as_free_as_the_hosts(machine, name, kind, tested):
    add_file(machine, "/proc/meminfo", "MemFree:   1024 kB\nMemAvailable:   143360 kB\n")
    heaps = ((512 * MIB, True), (512 * MIB, False))
    result, _ = vram(machine, name=name, heaps=heaps, deviceType=f"VK_PHYSICAL_DEVICE_TYPE_{kind}_GPU")
    assert result["testedBytes"] == tested * MIB


def test_where_memory_runs_out_early_the_last_of_it_is_left(machine):
    result, _ = vram(machine, settings={"largestAllocation": 4 * MIB, "usableBytes": 8 * MIB})
    assert (result["status"], result["testedBytes"]) == ("passed", 6 * MIB)


def test_all_is_written_before_any_is_read(machine):
    result, driver = vram(machine, settings={"largestAllocation": 4 * MIB})
    shaders = [call["command"] for call in driver.calls() if call["command"].endswith("_pattern")]
    assert shaders == (["write_pattern"] * 4 + ["check_pattern"] * 4) * 6
    assert result["testedBytes"] == 12 * MIB


def test_stuck_bits_are_named_with_their_address(machine):
    stuck = {"address": 0x00A01234, "bits": 0x00100004}
    result, _ = vram(machine, 1, settings={"stuckBits": stuck, "largestAllocation": 4 * MIB})
    assert {error["address"] for error in result["errors"]} == {"0x00a01234"}
    assert {
        "address": "0x00a01234",
        "expected": "0x00000000",
        "actual": "0x00100004",
        "bits": "0x00100004",
    } in result["errors"]
    assert (result["wrongBits"], result["wrongWords"]) == ("0x00100004", len(result["errors"]))
    assert result["detail"].endswith("in the bits 0x00100004; the first is at 0x00a01234")


def test_memory_that_is_never_written_lists_only_its_first_errors(machine):
    result, _ = vram(machine, 1, settings=sickness("write_pattern", "nothing"))
    assert result["wrongWords"] > result["testedBytes"] // 4
    assert len(result["errors"]) == 32


def test_a_check_that_never_runs_is_no_pass(machine):
    result, _ = vram(machine, 1, settings=sickness("check_pattern", "nothing", after=3))
    assert result["detail"] == "the shader that checks memory did not read all of its part 0 (pattern: ones)"


def test_memory_that_cannot_be_had_is_no_pass(machine):
    assert vram(machine, settings={"largestAllocation": MIB // 2})[0]["status"] == "skipped"


@pytest.mark.parametrize(("ending", "status"), [([], 0), ([Fault("check_pattern", "segv", nth=5)], 1)])
def test_a_terminal_shows_progress_and_is_left_clean(machine, ending, status):
    install(machine, faults=[Fault("write_pattern", "sleep", 200), *ending])
    screen, terminal = pty.openpty()
    machine.run("--probe=vram", "--json", status=status, stderr=terminal)
    shown = os.read(screen, 4096)
    os.close(terminal)
    os.close(screen)
    assert b"Testing memory: " in shown
    assert shown.endswith(b"\r\033[K")
