"""Small reports written by hand, for tests of how a report is shown."""

import json

GIB = 1 << 30
TOSA = "VkQueueFamilyDataGraphTOSAPropertiesARM"
HOSTILE = '</script><!--<img src=x onerror=alert(1)>"\\ \x1b[2J\r\n\u202e\x85é'


def format_features(*names, buffer=()):
    def flags(words):
        return [f"VK_FORMAT_FEATURE_{word}_BIT" for word in words]

    members = {
        "linearTilingFeatures": [],
        "optimalTilingFeatures": flags(names),
        "bufferFeatures": flags(buffer),
    }
    return {"VkFormatProperties": members}


def queue_family(count, *kinds):
    return {
        "VkQueueFamilyProperties": {
            "queueFlags": [f"VK_QUEUE_{kind}_BIT" for kind in kinds],
            "queueCount": count,
            "timestampValidBits": 64,
            "minImageTransferGranularity": {"width": 1, "height": 1, "depth": 1},
        }
    }


def device(index=0, name="Sample GPU", vram=8 * GIB, minor=3, **summary):
    """A Vulkan 1.3 card with ray queries and fp64, and without sparse binding."""
    return {
        "index": index,
        "summary": {
            "name": name,
            "vendor": "AMD",
            "type": "discrete",
            "apiVersion": f"1.{minor}.250",
            "driver": "radv",
            "driverVersion": "24.1.2",
            "vramBytes": vram,
            "pciAddress": f"0000:0{index + 1}:00.0",
            "uuid": None,
        }
        | summary,
        "fingerprint": "0123456789abcdef",
        "extensions": {"VK_KHR_ray_query": 1, "VK_KHR_acceleration_structure": 13},
        "features": {
            "VkPhysicalDeviceFeatures": {"shaderFloat64": True, "shaderInt64": True, "sparseBinding": False},
            "VkPhysicalDeviceVulkan12Features": {
                "shaderFloat16": True,
                "shaderInt8": False,
                "bufferDeviceAddress": True,
            },
            "VkPhysicalDeviceRayQueryFeaturesKHR": {"rayQuery": True},
        },
        "properties": {
            "VkPhysicalDeviceProperties": {
                "apiVersion": 1 << 22 | minor << 12 | 250,
                "vendorID": 0x1002,
                "deviceName": name,
                "limits": {"maxComputeSharedMemorySize": 65536, "maxImageDimension2D": 16384},
                "sparseProperties": {"residencyAlignedMipSize": False},
            },
            "VkPhysicalDeviceVulkan12Properties": {"maxTimelineSemaphoreValueDifference": 2**64 - 1},
            "VkPhysicalDeviceVulkan13Properties": {"maxBufferSize": 2**53 + 1},
        },
        "memory": {
            "memoryHeaps": [
                {"size": vram, "flags": ["VK_MEMORY_HEAP_DEVICE_LOCAL_BIT"]},
                {"size": 16 * GIB, "flags": []},
            ],
            "memoryTypes": [{"propertyFlags": ["VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT"], "heapIndex": 0}],
        },
        "queueFamilies": [queue_family(1, "GRAPHICS", "COMPUTE"), queue_family(4, "COMPUTE", "TRANSFER")],
        "formats": {
            "VK_FORMAT_R8_UNORM": format_features(
                "SAMPLED_IMAGE", "COLOR_ATTACHMENT", "COLOR_ATTACHMENT_BLEND"
            ),
            "VK_FORMAT_R32_UINT": format_features("STORAGE_IMAGE", "COLOR_ATTACHMENT"),
            "VK_FORMAT_R8_USCALED": format_features(buffer=["VERTEX_BUFFER"]),
            "VK_FORMAT_R64_SFLOAT": format_features(),
        },
        "queries": {},
    }


def add_tosa(gpu):
    """The same operation set on both queue families."""

    def entry(name, *qualities):
        return {
            "name": name,
            "qualityFlags": [f"VK_DATA_GRAPH_TOSA_QUALITY_{word}_ARM" for word in qualities],
        }

    gpu["extensions"] |= {"VK_ARM_data_graph": 1, "VK_ARM_data_graph_instruction_set_tosa": 1}
    for family in gpu["queueFamilies"]:
        family["dataGraph"] = [
            {
                "engine": {"type": "VK_PHYSICAL_DEVICE_DATA_GRAPH_PROCESSING_ENGINE_TYPE_DEFAULT_ARM"},
                "operation": {"name": "TOSA.001000.1"},
                TOSA: {
                    "pProfiles": [
                        entry("PRO-INT", "ACCELERATED", "CONFORMANT"),
                        entry("PRO-FP", "EXPERIMENTAL"),
                    ],
                    "pExtensions": [entry("EXT-INT16", "CONFORMANT")],
                    "level": "VK_DATA_GRAPH_TOSA_LEVEL_8K_ARM",
                },
            }
        ]
    return gpu


def problem(severity, code="driver-crashed", message="The driver crashed.", hint="Update the driver."):
    return {"severity": severity, "code": code, "where": "radeon_icd.json", "message": message, "hint": hint}


def report(*devices, problems=()):
    cards = [
        {
            "address": gpu["summary"]["pciAddress"],
            "vendorID": 0x1002,
            "deviceID": 0x73BF,
            "kernelDriver": "amdgpu",
            "numaNode": 0,
            "link": {"speed": 2.5, "maxSpeed": 16.0, "width": 16, "maxWidth": 16},
            "devices": [gpu["index"]],
        }
        for gpu in devices
    ]
    indexes = [gpu["index"] for gpu in devices]
    return {
        "schemaVersion": 1,
        "tool": {"name": "capsdump", "version": "0.1.0", "registry": "1.4.363"},
        "capturedAt": "2027-01-01T12:00:00Z",
        "source": {"format": "capsdump", "depth": "default"},
        "host": {
            "name": "render-07",
            "os": "Debian 12",
            "arch": "x86_64",
            "environment": {},
            "pciGpus": cards,
        },
        "instance": {"apiVersion": "1.3.239", "extensions": {}, "layers": [], "deviceGroups": []},
        "drivers": [
            {"manifest": "radeon_icd.json", "library": "libradeon.so", "status": "ok", "devices": indexes}
        ],
        "devices": list(devices),
        "problems": list(problems),
    }


def hostile_report():
    """Markup, terminal escapes and line breaks wherever a driver or a file can put text."""
    gpu = add_tosa(device(name=HOSTILE, driver=HOSTILE, driverVersion=HOSTILE, vendor=HOSTILE))
    gpu["extensions"][HOSTILE] = 1
    gpu["features"][HOSTILE] = {HOSTILE: True}
    gpu["formats"][HOSTILE] = format_features(HOSTILE, "SAMPLED_IMAGE")
    gpu["queries"][HOSTILE] = [{HOSTILE: HOSTILE}]
    gpu["probes"] = {HOSTILE: {"status": "passed", "detail": HOSTILE}}
    gpu["queueFamilies"][0]["dataGraph"][0][TOSA]["pProfiles"][0]["name"] = HOSTILE
    hostile = report(gpu, problems=[problem("warning", HOSTILE, HOSTILE, HOSTILE)])
    hostile["host"] |= {"name": f"</title>{HOSTILE}", "os": HOSTILE}
    return hostile


def show(machine, document, *options, **settings):
    """The output of capsdump for a report."""
    result = machine.run("--from", "-", *options, input=json.dumps(document), **settings)
    assert result.returncode in (0, 1, 3, 4), result
    return result.stdout
