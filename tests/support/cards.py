"""Copies of the test driver that pass for well-known ones, and the problems of cards."""

import ctypes
import os

from support.driver import Device, Driver

FIRST, SECOND = "0000:03:00.0", "0000:c1:00.0"
NVIDIA = {"vendorID": 0x10DE, "driverID": "VK_DRIVER_ID_NVIDIA_PROPRIETARY"}
INTEL = {
    "vendorID": 0x8086,
    "driverID": "VK_DRIVER_ID_INTEL_OPEN_SOURCE_MESA",
    "deviceType": "VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU",
}


def add_software_driver(machine):
    device = Device(
        "software",
        deviceType="VK_PHYSICAL_DEVICE_TYPE_CPU",
        vendorID=0x10005,
        driverID="VK_DRIVER_ID_MESA_LLVMPIPE",
    )
    return Driver(machine, device, library_name="libvulkan_lvp.so")


def add_intel_driver(machine, *addresses, **options):
    devices = [Device(f"UHD {address}", pci=address, **INTEL) for address in addresses]
    return Driver(machine, *devices, library_name="libvulkan_intel.so", **options)


def add_radeon_driver(machine, *addresses, **options):
    devices = [Device(f"Radeon {address}", pci=address) for address in addresses]
    return Driver(machine, *devices, library_name="libvulkan_radeon.so", **options)


def add_nvidia_driver(machine, *addresses, **options):
    devices = [Device(f"H100 {address}", pci=address, **NVIDIA) for address in addresses]
    return Driver(machine, *devices, library_name="libGLX_nvidia.so.0", **options)


def card_problem(report, address=FIRST):
    (problem,) = [problem for problem in report["problems"] if problem["where"] == address]
    assert problem["hint"]
    return problem


def obey_file_modes():
    """Root stays root, so that it can reach the build, but may no longer override a file's mode."""
    drop_capability, overrides = 24, (1, 2)
    for capability in overrides if os.geteuid() == 0 else ():
        ctypes.CDLL(None).prctl(drop_capability, capability, 0, 0, 0)
