"""The model and the identity that a report gives its host."""

import re

import pytest

from support.cards import (
    add_software_driver,
)
from support.sysfs import (
    add_file,
)


@pytest.fixture
def machine(machine):
    add_software_driver(machine)
    return machine


def identity(machine, machine_id, address, **options):
    add_file(machine, "/etc/machine-id", f"{machine_id}\n")
    for name, (value, device) in {
        "eno1": (address, "pci0/nic"),
        "usb0": ("00:00:00:00:00:01", "usb1/1-1"),
    }.items():
        folder = add_file(machine, f"/sys/class/net/{name}/address", f"{value}\n").parent
        if not (folder / "device").exists():
            (folder / "device").symlink_to(add_file(machine, f"/sys/devices/{device}/uevent").parent)
    return machine.report(**options)["host"]["id"]


def test_the_identity_parts_clones_and_hides_the_machine_id(machine):
    image, other = "5f2c" * 8, "77aa" * 8
    first = identity(machine, image, "3c:ec:ef:00:00:01")
    assert re.fullmatch("[0-9a-f]{16}", first)
    assert first == identity(machine, image, "3c:ec:ef:00:00:01")
    assert (
        len(
            {
                first,
                identity(machine, image, "3c:ec:ef:00:00:02"),
                identity(machine, other, "3c:ec:ef:00:00:01"),
            }
        )
        == 3
    )
    assert other not in machine.run("--json").stdout
    assert machine.report("--anonymous")["host"]["id"] is None


def test_an_address_that_a_hypervisor_made_up_is_no_identity_alone(machine):
    assert identity(machine, "", "02:fc:00:00:00:01") is None
    assert identity(machine, "5f2c" * 8, "52:54:00:00:00:01") != identity(
        machine, "5f2c" * 8, "52:54:00:00:00:02"
    )


def test_placeholders_are_no_identity_and_no_model(machine):
    add_file(machine, "/etc/machine-id", "uninitialized\n")
    add_file(machine, "/sys/class/dmi/id/product_uuid", "03000200-0400-0500-0006-000700080009\n")
    add_file(machine, "/sys/class/dmi/id/sys_vendor", "Dell Inc.\n")
    add_file(machine, "/sys/class/dmi/id/product_name", "To Be Filled By O.E.M.\n")
    host = machine.report()["host"]
    assert (host["id"], host["model"], host["platform"]) == (None, None, "linux")
    add_file(machine, "/sys/class/dmi/id/product_name", "PowerEdge R760xa  \n")
    assert machine.report()["host"]["model"] == "Dell Inc. PowerEdge R760xa"
