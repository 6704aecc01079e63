"""The test driver's devices from which release 0.1.0 wrote tests/fixtures/version-1.json.xz."""

from support.device import PROPERTIES_2, Device

GIB = 1 << 30
EXTENSIONS = (PROPERTIES_2, "VK_EXT_memory_budget", "VK_KHR_driver_properties")


def made(name, heaps, kind="DISCRETE_GPU", **members):
    device_type = f"VK_PHYSICAL_DEVICE_TYPE_{kind}"
    return Device(name, version="1.0", extensions=EXTENSIONS, heaps=heaps, deviceType=device_type, **members)


def devices_of_version_1():
    amd = {"driverName": "AMD proprietary driver", "driverInfo": "22.12.1 (LLPC)"}
    return [
        made("Twice", [(24 * GIB, True), (16 * GIB, False), (24 * GIB, True)], **amd),
        made("Shared", [(22 * GIB, True)], "INTEGRATED_GPU", vendorID=0x8086),
        made("llvmpipe (LLVM 15.0.7)", [(2 * GIB, True)], "VIRTUAL_GPU", vendorID=0x10005),
        made("Garbage", [(2**64 - 5 * GIB, True)]),
    ]
