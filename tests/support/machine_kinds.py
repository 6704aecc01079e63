"""Builds kinds of machine, and their parts, from sysfs trees and test drivers."""

from support.cards import (
    FIRST,
    NVIDIA,
    SECOND,
    add_intel_driver,
    add_nvidia_driver,
    add_radeon_driver,
)
from support.driver import Device, Driver, Fault
from support.sysfs import (
    ACCELERATOR,
    THREE_D,
    add_card,
    add_file,
    add_render_node,
    card_folder,
)

EIGHT = [f"0000:{bus:02x}:00.0" for bus in range(0x10, 0x18)]
JETSON = "/dev/nvgpu/igpu0/ctrl"
DECLINES = [Fault("vkCreateInstance", "null")]


def add_nvidia_card(machine, address=FIRST):
    return add_card(machine, address, "nvidia", "nvidia", kind=THREE_D)


def add_dozen(machine, *names, **ids):
    members = {"driverID": "VK_DRIVER_ID_MESA_DOZEN", "driverName": "Dozen", **ids}
    devices = [
        Device(f"Microsoft Direct3D12 ({name})", seed=index, **members) for index, name in enumerate(names)
    ]
    return Driver(machine, *devices, library_name="libvulkan_dzn.so")


def add_wsl(machine, on_pci):
    add_file(machine, "/proc/sys/kernel/osrelease", "5.15.167.4-microsoft-standard-WSL2\n")
    add_file(machine, "/run/systemd/container", "wsl\n")
    add_file(machine, "/dev/dxg")
    for address in on_pci:
        add_card(machine, address, "microsoft", "dxgkrnl", device=0x008E, kind=THREE_D)


def add_pi(machine):
    add_file(machine, "/sys/firmware/devicetree/base/model", "Raspberry Pi 5 Model B Rev 1.0\0")
    (machine.sysroot / "sys/bus/pci/devices").mkdir(parents=True)
    return add_render_node(machine, "platform/axi/1002000000.v3d", "v3d")


def add_mig_instance(machine, minor):
    add_file(machine, f"/proc/driver/nvidia/capabilities/gpu{minor}/mig/gi1/access")


def add_nvidia_smi(machine, modes, ending=""):
    """One that gives each address its MIG mode. It leaves a file, which is returned, when it is run."""
    cards = "".join(
        f"GPU 0000{address.upper()}\n    Persistence Mode : Enabled\n    MIG Mode\n"
        f"        Current : {mode}\n        Pending : Enabled\n    GPU UUID : GPU-1\n\n"
        for address, mode in modes.items()
    )
    trace = machine.folder / "nvidia-smi-ran"
    script = f"#!/bin/sh\n: > {trace}\ncat <<END\nAttached GPUs : {len(modes)}\n{cards}END\n{ending}\n"
    add_file(machine, "/usr/bin/nvidia-smi", script).chmod(0o755)
    return trace


def add_jetson(machine):
    """https://github.com/anduril/jetpack-nixos/issues/503"""
    add_file(machine, "/sys/firmware/devicetree/base/model", "NVIDIA Jetson AGX Orin Developer Kit\0")
    add_render_node(machine, "platform/bus@0/13e00000.host1x/drm", "drm")
    add_file(machine, "/dev/nvhost-gpu")
    return add_file(machine, JETSON)


def add_virtual_function(machine, address, vendor, kernel_driver):
    add_card(machine, address, vendor, kernel_driver)
    (card_folder(machine, address) / "physfn").symlink_to(f"../{FIRST}")


# Healthy machines


def laptop(machine):
    add_card(machine, FIRST, "intel", "i915")
    add_card(machine, "0000:00:0b.0", "intel", "intel_vpu", kind=ACCELERATOR)
    add_nvidia_card(machine, SECOND)
    add_intel_driver(machine, FIRST)
    add_nvidia_driver(machine, SECOND)
    add_radeon_driver(machine)
    return 2


def server(machine):
    add_card(machine, FIRST, "aspeed", "ast")
    for address in EIGHT:
        add_nvidia_card(machine, address)
    add_nvidia_driver(machine, *EIGHT)
    return 8


def mig_host(machine):
    for minor, address in enumerate([FIRST, SECOND]):
        add_nvidia_card(machine, address)
        add_mig_instance(machine, minor)
    add_nvidia_driver(machine, faults=DECLINES)
    return 0


def half_mig_host(machine):
    add_nvidia_card(machine, FIRST)
    add_nvidia_card(machine, SECOND)
    add_mig_instance(machine, 0)
    add_nvidia_driver(machine, SECOND)
    return 1


def mig_card_without_instances(machine):
    add_nvidia_card(machine, FIRST)
    add_nvidia_card(machine, SECOND)
    add_nvidia_smi(machine, {FIRST: "Disabled", SECOND: "Enabled"})
    add_nvidia_driver(machine, FIRST)
    return 1


def container_with_one_mig_card_of_eight(machine):
    add_file(machine, "/.dockerenv")
    nodes = [add_nvidia_card(machine, address) for address in EIGHT]
    for node in nodes[:-1]:
        node.unlink()
    add_mig_instance(machine, 7)
    add_nvidia_driver(machine, faults=DECLINES)
    return 0


def cloud_guest_in_mig_mode(machine):
    add_card(machine, FIRST, "google", None, device=0xA002)
    add_nvidia_card(machine, SECOND)
    add_mig_instance(machine, 1)
    add_nvidia_driver(machine, faults=DECLINES)
    return 0


def unmarked_container_with_one_radeon_of_eight(machine):
    """https://github.com/intel/libva/issues/540 has such a /dev/dri."""
    for node in [add_card(machine, address, "amd", "amdgpu") for address in EIGHT][1:]:
        node.unlink()
    add_radeon_driver(machine, EIGHT[0])
    return 1


def jetson(machine):
    add_jetson(machine)
    device = Device("NVIDIA Tegra Orin (nvgpu)", deviceID=0x97BA03D7, **NVIDIA)
    Driver(machine, device, library_name="libGLX_nvidia.so.0")
    return 1


def vgpu_host(machine):
    add_nvidia_card(machine)
    (card_folder(machine, FIRST) / "virtfn0").symlink_to("../0000:03:00.4")
    for function, driver in enumerate(["nvidia", "nvidia", None], 4):
        add_virtual_function(machine, f"0000:03:00.{function}", "nvidia", driver)
    return 0


def intel_with_virtual_functions(machine):
    add_card(machine, FIRST, "intel", "i915")
    add_virtual_function(machine, "0000:03:00.1", "intel", None)
    add_virtual_function(machine, "0000:03:00.2", "intel", "vfio-pci")
    add_intel_driver(machine, FIRST)
    return 1


def wsl_with_dozen(machine):
    add_wsl(machine, ["4c2a:00:00.0", "9f31:00:00.0"])
    add_dozen(machine, "NVIDIA GeForce RTX 4060", vendorID=0x10DE)
    return 1


def pi(machine):
    add_pi(machine)
    device = Device("V3D 7.1", vendorID=0x14E4, driverID="VK_DRIVER_ID_MESA_V3DV")
    Driver(machine, device, library_name="libvulkan_broadcom.so")
    return 1


def container_with_one_card_of_eight(machine):
    add_file(machine, "/.dockerenv")
    nodes = [add_nvidia_card(machine, address) for address in EIGHT]
    for node in nodes[1:]:
        node.unlink()
    add_nvidia_driver(machine, EIGHT[0])
    return 1


def guest_with_a_passed_through_card(machine):
    add_card(machine, FIRST, "vmware", "vmwgfx")
    add_nvidia_card(machine, SECOND)
    add_nvidia_driver(machine, SECOND)
    return 1


def nvidias_libraries_beside_another_makers_card(machine):
    """https://github.com/NVIDIA/egl-wayland/issues/97"""
    add_card(machine, FIRST, "amd", "amdgpu")
    add_radeon_driver(machine, FIRST)
    add_nvidia_driver(machine, faults=DECLINES)
    return 1
