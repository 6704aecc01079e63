"""Telling "no GPU" from "a GPU that Vulkan cannot see", on made-up sysfs trees."""

import pytest

from support.cards import (
    FIRST,
    SECOND,
    add_nvidia_driver,
    add_radeon_driver,
    add_software_driver,
    card_problem,
    obey_file_modes,
)
from support.driver import Device, Driver, Fault
from support.libraries import compile_library, without_library
from support.reports import codes, driver_entry, problems
from support.sysfs import NETWORK, THREE_D, add_card, add_file


@pytest.fixture
def software(machine):
    return add_software_driver(machine)


def test_a_card_is_recorded_and_matched_with_its_device(machine):
    link = {"current_link_speed": "2.5 GT/s PCIe", "max_link_speed": "16.0 GT/s PCIe"}
    add_card(machine, SECOND, "amd", "amdgpu", numa_node=1, current_link_width=4, max_link_width=16, **link)
    add_card(
        machine, FIRST, "amd", "amdgpu", kind=THREE_D, current_link_speed="Unknown", current_link_width=255
    )
    add_card(machine, "0000:05:00.0", "intel", "ice", kind=NETWORK)
    add_radeon_driver(machine, SECOND, FIRST)
    report = machine.report()
    first, second = report["host"]["pciGpus"]
    assert report["devices"][second.pop("devices")[0]]["summary"]["pciAddress"] == SECOND
    assert second == {
        "address": SECOND,
        "vendorID": 0x1002,
        "deviceID": 0x73BF,
        "class": 0x030000,
        "kernelDriver": "amdgpu",
        "numaNode": 1,
        "link": {"speed": 2.5, "maxSpeed": 16, "width": 4, "maxWidth": 16},
    }
    assert (first["numaNode"], set(first["link"].values())) == (None, {None})
    assert codes(report) == []


def test_a_device_without_an_address_is_matched_by_its_ids(machine):
    add_card(machine, FIRST, "amd", "amdgpu")
    Driver(machine, Device())
    report = machine.report()
    assert (report["host"]["pciGpus"][0]["devices"], codes(report)) == ([0], [])


@pytest.mark.parametrize(
    ("vendor", "kernel_driver", "device"),
    [
        ("aspeed", "ast", 0x2000),
        ("matrox", "mgag200", 0x0536),
        ("amd", "radeon", 0x515E),
        ("nvidia", "vfio-pci", 0x2330),
    ],
)
def test_management_chips_and_cards_for_guests_raise_no_alarm(machine, vendor, kernel_driver, device):
    add_card(machine, FIRST, vendor, kernel_driver, device=device)
    add_card(machine, SECOND, "amd", "amdgpu")
    add_radeon_driver(machine, SECOND)
    report = machine.report()
    assert (len(report["host"]["pciGpus"]), codes(report)) == (2, [])


def test_no_gpu_and_an_unseen_gpu_read_differently(machine):
    add_card(machine, SECOND, "aspeed", "ast")
    assert "no GPU" in problems(machine.report(status=4), mentioning="no-device")[0]["message"]
    add_card(machine, FIRST, "amd", "amdgpu")
    assert "has a GPU" in problems(machine.report(status=4), mentioning="no-device")[0]["message"]


def test_without_sysfs_the_cards_are_unknown_and_not_absent(machine):
    report = machine.report(status=4)
    assert report["host"]["pciGpus"] is None
    assert "no GPU" not in report["problems"][0]["message"]


@pytest.mark.parametrize(
    ("vendor", "kernel_driver", "package"),
    [
        ("amd", "amdgpu", "mesa-vulkan-drivers"),
        ("intel", "xe", "mesa-vulkan-drivers"),
        ("nvidia", "nvidia", "nvidia"),
    ],
)
def test_a_card_with_no_driver_installed(machine, software, vendor, kernel_driver, package):
    add_card(machine, FIRST, vendor, kernel_driver)
    report = machine.report()
    assert codes(report) == ["card-no-driver", "software-only"]
    assert package in card_problem(report)["hint"]
    assert FIRST in machine.run(status=0).stdout


def test_a_card_with_no_kernel_driver(machine, software):
    add_card(machine, FIRST, "nvidia", None)
    assert card_problem(machine.report())["code"] == "card-no-kernel-driver"


def test_a_card_that_its_driver_does_not_list(machine, software):
    add_card(machine, FIRST, "amd", "amdgpu")
    add_radeon_driver(machine)
    assert card_problem(machine.report())["code"] == "card-unsupported"


def test_a_render_node_that_cannot_be_opened(machine, software):
    add_card(machine, FIRST, "amd", "amdgpu").chmod(0)
    add_radeon_driver(machine)
    problem = card_problem(machine.report(status=3, preexec_fn=obey_file_modes))
    assert problem["code"] == "card-no-access"
    assert "/dev/dri/renderD128" in problem["message"]
    assert "render" in problem["hint"]


@pytest.mark.parametrize("capabilities", ["compute,utility", None])
def test_a_container_without_nvidias_graphics_capability(machine, software, capabilities):
    add_file(machine, "/.dockerenv")
    add_card(machine, FIRST, "nvidia", "nvidia", kind=THREE_D)
    report = machine.report(env={"NVIDIA_DRIVER_CAPABILITIES": capabilities, "NVIDIA_VISIBLE_DEVICES": "all"})
    assert card_problem(report)["code"] == "card-no-graphics-capability"
    assert "graphics" in card_problem(report)["hint"]


def test_a_container_given_only_some_of_the_cards(machine):
    add_file(machine, "/.dockerenv")
    add_card(machine, FIRST, "nvidia", "nvidia", kind=THREE_D).unlink()
    add_card(machine, SECOND, "nvidia", "nvidia", kind=THREE_D)
    add_nvidia_driver(machine, SECOND)
    report = machine.report()
    assert (card_problem(report)["code"], codes(report)) == ("card-not-in-container", [])


def test_a_card_whose_installed_driver_is_gone_is_an_error(machine, software):
    add_card(machine, FIRST, "amd", "amdgpu")
    driver = add_radeon_driver(machine, FIRST)
    driver.library.unlink()
    report = machine.report(status=3)
    assert codes(report) == ["card-driver-failed", "software-only"]
    assert "libvulkan_radeon.so" in card_problem(report)["message"]


def test_a_card_whose_driver_crashes_is_an_error(machine, software):
    add_card(machine, FIRST, "amd", "amdgpu")
    add_radeon_driver(machine, FIRST, faults=[Fault("vkCreateInstance", "segv")])
    assert "SIGSEGV" in card_problem(machine.report(status=3))["message"]


def test_nvidias_driver_without_libegl(each_loader, software):
    """The driver opens libEGL itself, and without it merely has no vkCreateInstance."""
    add_card(each_loader, FIRST, "nvidia", "nvidia", kind=THREE_D)
    driver = add_nvidia_driver(each_loader, FIRST, faults=[Fault("vkCreateInstance", "null")])
    report = each_loader.report(status=3, env=without_library(each_loader, "libEGL.so.1"))
    assert driver_entry(report, driver.manifest)["detail"] == "libEGL.so.1"
    assert "libegl1" in card_problem(report)["hint"]


def test_nvidias_driver_without_libxext(each_loader, software):
    add_card(each_loader, FIRST, "nvidia", "nvidia", kind=THREE_D)
    driver = add_nvidia_driver(each_loader, FIRST)
    needed = compile_library(each_loader.folder / "needed.so", "int needed;", "-Wl,-soname,libXext.so.6")
    compile_library(driver.library, "int driver;", "-Wl,--no-as-needed", needed)
    report = each_loader.report(status=3, env=without_library(each_loader, "libXext.so.6"))
    assert "libXext.so.6" in card_problem(report)["message"]
    assert "libxext6" in card_problem(report)["hint"]


def test_every_problem_is_listed_worst_first_and_in_order(machine):
    addresses = [f"0000:{bus:02x}:00.0" for bus in range(1, 10)]
    for index, address in enumerate(addresses):
        add_card(machine, address, "nvidia", None if index % 3 else "nvidia")
    add_nvidia_driver(machine)
    listed = [problem["where"] for problem in machine.report(status=4)["problems"]]
    others = [address for address in addresses if address not in addresses[::3]]
    assert listed == [*addresses[::3], *others, "devices"]


@pytest.mark.parametrize("hides_minor", [False, True])
def test_nvidias_variables_are_sign_enough_of_a_container(machine, hides_minor):
    add_card(machine, FIRST, "nvidia", "nvidia", kind=THREE_D).unlink()
    add_card(machine, SECOND, "nvidia", "nvidia", kind=THREE_D)
    add_file(machine, "/dev/nvidiactl")
    if hides_minor:
        (machine.sysroot / f"proc/driver/nvidia/gpus/{FIRST}/information").unlink()
    add_nvidia_driver(machine, SECOND)
    report = machine.report(env={"NVIDIA_VISIBLE_DEVICES": "1", "NVIDIA_DRIVER_CAPABILITIES": "all"})
    assert (card_problem(report)["code"], codes(report)) == ("card-not-in-container", [])


def test_a_card_that_a_container_was_given_and_cannot_see_is_an_error(machine):
    add_file(machine, "/.dockerenv")
    for address in (FIRST, SECOND):
        add_card(machine, address, "nvidia", "nvidia", kind=THREE_D)
    add_nvidia_driver(machine, SECOND)
    assert codes(machine.report(status=3)) == ["card-driver-failed"]
    assert codes(machine.report(status=3, env={"VK_LOADER_VENDOR_ID_FILTER": "0x10de"})) == [
        "card-driver-failed"
    ]
    filtered = machine.report(env={"VK_LOADER_VENDOR_ID_FILTER": "0x1000:0x1002,32902"})
    assert "VK_LOADER_VENDOR_ID_FILTER" in card_problem(filtered)["message"]


def test_a_listed_device_without_properties_is_not_called_missing(machine):
    add_card(machine, FIRST, "nvidia", "nvidia", kind=THREE_D)
    add_nvidia_driver(
        machine, FIRST, faults=[Fault("vkGetPhysicalDeviceProperties2", "segv", older_form=True)]
    )
    assert set(codes(machine.report(status=3))) == {"driver-crashed"}


def test_the_variable_that_leaves_no_driver_is_named(machine):
    add_radeon_driver(machine, FIRST)
    [problem] = machine.report(status=4, env={"VK_DRIVER_FILES": "/no/such/folder"})["problems"]
    assert "VK_DRIVER_FILES" in problem["hint"]
