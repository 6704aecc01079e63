"""The link between a card and its slot, on made-up sysfs trees with the values of public reports."""

import os

import pytest

from support.cards import FIRST, add_radeon_driver
from support.sysfs import add_card, add_file, card_folder, link, put_behind

ROOT_PORT = ("1022:1483", link(16, 16, 16, 16))
INSIDE = link(16, 16, 16, 16)


def link_of(machine):
    (card,) = machine.report(status=None)["host"]["pciGpus"]
    return card["link"]


def add_radeon(machine, upstream, levels=None, root=ROOT_PORT):
    add_card(machine, FIRST, "amd", "amdgpu", **INSIDE, **({"pp_dpm_pcie": levels} if levels else {}))
    put_behind(machine, FIRST, root, ("1002:1478", upstream), ("1002:1479", INSIDE))


def test_a_radeon_trained_at_x4_above_its_own_switch(machine):
    """https://github.com/ilya-zlobintsev/amdgpu-sysfs-rs/pull/6"""
    add_radeon(machine, link(16, 16, 4, 16), "0: 2.5GT/s, x1 81Mhz\n1: 16.0GT/s, x16 619Mhz *")
    assert link_of(machine) == {"speed": 16, "maxSpeed": 16, "width": 4, "maxWidth": 16}


@pytest.mark.parametrize(("top_level", "slot_width"), [(4, 16), (16, 4)])
def test_an_idle_radeon_is_not_called_narrower_or_slower(machine, top_level, slot_width):
    levels = f"0: 2.5GT/s, x1 81Mhz *\n1: 16.0GT/s, x{top_level} 619Mhz"
    add_radeon(machine, link(2.5, 16, 1, 16), levels, root=("1022:1483", link(2.5, 16, 1, slot_width)))
    assert link_of(machine) == {"speed": 16, "maxSpeed": 16, "width": 4, "maxWidth": 16, "idleSpeed": 2.5}


def test_a_newer_radeon_in_an_older_x8_slot(machine):
    """https://github.com/nokyan/resources/issues/512"""
    levels = "0: 2.5GT/s, x8 250Mhz\n1: 16.0GT/s, x8 1143Mhz *"
    add_radeon(machine, link(16, 32, 8, 16), levels, root=("1022:1483", link(16, 16, 8, 8)))
    assert link_of(machine) == {"speed": 16, "maxSpeed": 32, "width": 8, "maxWidth": 16}


@pytest.mark.parametrize(
    ("ports", "width"), [(("4fa0", "4fa4"), 16), (("e2ff", "e2f0"), 8)], ids=["A770", "B580"]
)
def test_an_arc_whose_endpoint_says_x1(machine, ports, width):
    """https://github.com/Syllo/nvtop/pull/344

    https://github.com/geerlingguy/raspberry-pi-pcie-devices/issues/695
    """
    inside = link(2.5, 2.5, 1, 1)
    add_card(machine, FIRST, "intel", "i915", **inside)
    put_behind(
        machine,
        FIRST,
        ROOT_PORT,
        (f"8086:{ports[0]}", link(16, 16, width, width)),
        (f"8086:{ports[1]}", inside),
    )
    assert link_of(machine) == {"speed": 16, "maxSpeed": 16, "width": width, "maxWidth": width}


@pytest.mark.parametrize(
    ("vendor", "switch"), [("nvidia", "1000:c010"), ("amd", "1022:57ad"), ("intel", "8086:15da")]
)
def test_a_switch_on_the_board_is_not_the_cards(machine, vendor, switch):
    add_card(machine, FIRST, vendor, None, **INSIDE)
    put_behind(machine, FIRST, ROOT_PORT, (switch, link(8, 8, 4, 4)), (switch, INSIDE))
    assert link_of(machine)["width"] == 16


def test_a_sleeping_card_is_left_asleep(machine):
    """Opening one of these pipes would block, and so show the read that wakes a real card."""
    add_card(machine, FIRST, "nvidia", "nvidia")
    add_file(machine, f"/sys/bus/pci/devices/{FIRST}/power/runtime_status", "suspended\n")
    information = machine.sysroot / f"proc/driver/nvidia/gpus/{FIRST}/information"
    information.unlink()
    for path in [information, *(card_folder(machine, FIRST) / name for name in [*INSIDE, "config"])]:
        os.mkfifo(path)
    add_radeon_driver(machine)
    (card,) = machine.report(status=4, timeout=20)["host"]["pciGpus"]
    assert (card["asleep"], set(card["link"].values())) == (True, {None})
