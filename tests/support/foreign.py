"""Small files in other tools' formats, for tests to change and import."""

import json

VULKAN_1_3 = 1 << 22 | 3 << 12 | 250
SAMPLED = "VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT"


def profiles_file(name, label, date, core, schema="0.8-latest"):
    formats = {"linearTilingFeatures": [], "optimalTilingFeatures": [SAMPLED], "bufferFeatures": []}
    family = {
        "queueFlags": ["VK_QUEUE_GRAPHICS_BIT"],
        "queueCount": 1,
        "timestampValidBits": 64,
        "minImageTransferGranularity": {"width": 1, "height": 1, "depth": 1},
    }
    core = {"apiVersion": VULKAN_1_3, "vendorID": 0x1002, "limits": {"maxImageDimension2D": 16384}, **core}
    profile = {"api-version": "1.3.250", "label": label, "history": [{"date": date}]}
    return {
        "$schema": f"https://schema.khronos.org/vulkan/profiles-{schema}.json#",
        "capabilities": {
            "device": {
                "extensions": {"VK_KHR_swapchain": 70},
                "features": {"VkPhysicalDeviceFeatures": {"wideLines": True, "depthBounds": False}},
                "properties": {"VkPhysicalDeviceProperties": core},
                "formats": {"VK_FORMAT_R8_UNORM": {"VkFormatProperties": formats}},
                "queueFamiliesProperties": [{"VkQueueFamilyProperties": family}],
            }
        },
        "profiles": {name: {"version": 1, "capabilities": ["device"], **profile}},
    }


def vulkaninfo():
    core = {
        "deviceName": "Small GPU",
        "deviceID": 7,
        "deviceType": "VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU",
        "driverVersion": 23 << 22 | 1 << 12 | 7,
    }
    return profiles_file("VP_VULKANINFO_Small_GPU_23_1_7", "Small GPU driver 23.1.7", "2026-7-9", core)


def gpuinfo(label="Small GPU driver 23.1.7 on Arch unknown", date="2026-06-22", schema="0.8-latest"):
    return profiles_file("VP_GPUINFO_Small_GPU", label, date, {}, schema)


def capsviewer():
    def format_pair(number, optimal):
        flags = {"linearTilingFeatures": 0, "optimalTilingFeatures": optimal, "bufferFeatures": 0}
        return [number, {**flags, "supported": bool(optimal)}]

    granularity = {"width": 1, "height": 1, "depth": 1}
    return {
        "environment": {
            "name": "arch",
            "version": "unknown",
            "architecture": "x86_64",
            "reportversion": "3.11",
        },
        "extended": {"devicefeatures2": [], "deviceproperties2": []},
        "extensions": [{"extensionName": "VK_KHR_swapchain", "specVersion": 70}],
        "features": {"wideLines": 1, "depthBounds": 0},
        "formats": [format_pair(9, 1), format_pair(10, 0)],
        "memory": {
            "memoryHeapCount": 1,
            "memoryHeaps": [{"flags": 1, "size": "0x200000000"}],
            "memoryTypeCount": 1,
            "memoryTypes": [{"heapIndex": 0, "propertyFlags": 1}],
        },
        "profiles": [{"profileName": "VP_KHR_roadmap_2022", "specVersion": 1, "supported": True}],
        "properties": {
            "apiVersion": VULKAN_1_3,
            "deviceID": 7,
            "deviceName": "Small GPU",
            "deviceType": 2,
            "driverVersion": 23 << 22 | 1 << 12 | 7,
            "vendorID": 0x1002,
            "limits": {"maxImageDimension2D": 16384},
        },
        "queues": [
            {
                "queueFlags": 1,
                "queueCount": 1,
                "timestampValidBits": 64,
                "minImageTransferGranularity": granularity,
            }
        ],
    }


SAMPLES = {"vulkaninfo": vulkaninfo, "gpuinfo": gpuinfo, "capsviewer": capsviewer}


def block(document):
    """The device's capabilities, in a file of the Profiles schema."""
    return document["capabilities"]["device"]


def imported(machine, document):
    """The report that capsdump makes of a document, or of a file's text or bytes."""
    data = document if isinstance(document, str | bytes) else json.dumps(document)
    return machine.report("--from", "-", input=data)


def imported_device(machine, document):
    (device,) = imported(machine, document)["devices"]
    return device


def notes(report):
    """Each note's message, by its code."""
    return {note["code"]: note["message"] for note in report["problems"] if note["severity"] == "note"}
