"""Small saved reports and requirement files, for the tests of get, diff and check."""

import copy
import json

from support.device import packed_version, set_everywhere

GIB = 1 << 30
LIMITS = "properties.VkPhysicalDeviceProperties.limits"
SAMPLED, STORAGE = "VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT", "VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT"
WIDE_SAMPLED, WIDE_STORAGE = (name.replace("FEATURE", "FEATURE_2") for name in (SAMPLED, STORAGE))
GRAPHICS, COMPUTE, TRANSFER = (f"VK_QUEUE_{kind}_BIT" for kind in ("GRAPHICS", "COMPUTE", "TRANSFER"))
H264 = "VK_VIDEO_CODEC_OPERATION_DECODE_H264_BIT_KHR"
NV12 = "VK_FORMAT_G8_B8R8_2PLANE_420_UNORM"


def video_rows(name, width):
    """A row of each video query for one H.264 profile, as a capture has them."""
    labels = {"codec": "H.264 Decode", "profile": name}
    profile = {
        "videoCodecOperation": H264,
        "VkVideoDecodeH264ProfileInfoKHR": {"stdProfileIdc": f"STD_VIDEO_H264_PROFILE_IDC_{name.upper()}"},
    }
    listed = {"use": "DPB", "VkVideoProfileListInfoKHR": {"pProfiles": [profile]}}
    return (
        {"input": labels | profile, "output": {"maxCodedExtent": {"width": width, "height": 2160}}},
        {"input": labels | listed, "output": [{"format": NV12}]},
    )


def features():
    return {
        "VkPhysicalDeviceFeatures": {"geometryShader": True, "wideLines": True, "sparseBinding": False},
        "VkPhysicalDeviceVulkan12Features": {"timelineSemaphore": True, "bufferDeviceAddress": True},
        "VkPhysicalDeviceTimelineSemaphoreFeatures": {"timelineSemaphore": True},
        "VkPhysicalDeviceBufferDeviceAddressFeatures": {"bufferDeviceAddress": True},
        "VkPhysicalDeviceMeshShaderFeaturesEXT": {"meshShader": True, "taskShader": False},
    }


def properties(name, uuid):
    limits = {
        "maxImageDimension2D": 16384,
        "minTexelOffset": -16,
        "minMemoryMapAlignment": 64,
        "minUniformBufferOffsetAlignment": 16,
        "lineWidthGranularity": 0.125,
        "pointSizeRange": [0.5, 2047.9375],
        "subPixelPrecisionBits": 8,
        "maxComputeWorkGroupSize": [1024, 1024, 64],
        "framebufferColorSampleCounts": ["VK_SAMPLE_COUNT_1_BIT", "VK_SAMPLE_COUNT_4_BIT"],
        "sparseAddressSpaceSize": 2**64 - 2,
        "timestampComputeAndGraphics": True,
    }
    return {
        "VkPhysicalDeviceProperties": {
            "apiVersion": packed_version("1.3.280"),
            "driverVersion": packed_version("24.1.2"),
            "vendorID": 0x1002,
            "deviceName": name,
            "pipelineCacheUUID": "00010203-0405-0607-0809-0a0b0c0d0e0f",
            "limits": limits,
            "sparseProperties": {"residencyAlignedMipSize": False},
        },
        "VkPhysicalDeviceVulkan11Properties": {
            "deviceUUID": uuid,
            "subgroupSupportedStages": ["VK_SHADER_STAGE_COMPUTE_BIT"],
            "pointClippingBehavior": "VK_POINT_CLIPPING_BEHAVIOR_ALL_CLIP_PLANES",
        },
        "VkPhysicalDeviceSubgroupProperties": {"supportedStages": ["VK_SHADER_STAGE_COMPUTE_BIT"]},
        "VkPhysicalDeviceDriverProperties": {"driverID": "VK_DRIVER_ID_MESA_RADV"},
        "VkPhysicalDeviceShaderCoreProperties2AMD": {"activeComputeUnitCount": 96},
        "VkPhysicalDeviceHostImageCopyProperties": {
            "pCopySrcLayouts": ["VK_IMAGE_LAYOUT_GENERAL", "VK_IMAGE_LAYOUT_PREINITIALIZED"]
        },
    }


def queue_families():
    tosa = {"pProfiles": [{"name": "PRO-INT", "qualityFlags": []}], "pExtensions": []}
    graph = {"operation": {"name": "TOSA.001000.1"}, "VkQueueFamilyDataGraphTOSAPropertiesARM": tosa}
    return [
        {
            "VkQueueFamilyProperties": {"queueFlags": [GRAPHICS, COMPUTE], "queueCount": 1},
            "dataGraph": [graph],
        },
        {"VkQueueFamilyProperties": {"queueFlags": [TRANSFER], "queueCount": 4}, "dataGraph": []},
    ]


def device(name="Test GPU", *, type="discrete", uuid=None, pci=None, driver="radv", **members):
    """A Vulkan 1.3 device. `members` are set in every struct that has them."""
    capabilities, formats = zip(video_rows("Main", 4096), video_rows("High", 2048), strict=True)
    extensions = (
        "VK_AMD_shader_core_properties2 VK_ARM_data_graph VK_ARM_data_graph_instruction_set_tosa "
        "VK_EXT_host_image_copy VK_EXT_mesh_shader VK_KHR_maintenance1 VK_KHR_video_queue "
        "VK_KHR_video_decode_h264 VK_KHR_ray_query"
    )
    made = {
        "summary": {
            "name": name,
            "vendor": "AMD",
            "type": type,
            "apiVersion": "1.3.280",
            "driver": driver,
            "driverVersion": "535.104.05",
            "vramBytes": 16 * GIB,
            "pciAddress": pci,
            "uuid": uuid,
        },
        "extensions": dict.fromkeys(extensions.split(), 1) | {"VK_KHR_swapchain": 70},
        "features": features(),
        "properties": properties(name, uuid),
        "memory": {
            "memoryHeaps": [{"size": 16 * GIB, "flags": ["VK_MEMORY_HEAP_DEVICE_LOCAL_BIT"]}],
            "VkPhysicalDeviceMemoryBudgetPropertiesEXT": {"heapBudget": [GIB]},
        },
        "queueFamilies": queue_families(),
        "formats": {
            "VK_FORMAT_A4R4G4B4_UNORM_PACK16": {
                "VkFormatProperties": {"optimalTilingFeatures": [SAMPLED, STORAGE], "bufferFeatures": []},
                "VkFormatProperties3": {"optimalTilingFeatures": [WIDE_SAMPLED, WIDE_STORAGE]},
            },
            "VK_FORMAT_R8_SRGB": {"VkFormatProperties": {"optimalTilingFeatures": []}},
        },
        "queries": {
            "vkGetPhysicalDeviceVideoCapabilitiesKHR": list(capabilities),
            "vkGetPhysicalDeviceVideoFormatPropertiesKHR": list(formats),
        },
        "probes": {"compute": {"status": "passed", "seconds": 0.1}, "memory": {"status": "failed"}},
    }
    for member, value in members.items():
        assert set_everywhere(made["features"], member, value) + set_everywhere(
            made["properties"], member, value
        )
    return made


def report(*devices, **sections):
    return {
        "schemaVersion": 1,
        "source": {"format": "capsdump"},
        "host": {"name": "node1"},
        "instance": {"apiVersion": "1.3.280", "extensions": {"VK_KHR_surface": 25}},
        "devices": [{"index": index} | copy.deepcopy(made) for index, made in enumerate(devices)],
        "problems": [],
    } | sections


CRASH = [{"severity": "error", "code": "driver-crashed", "message": "a driver crashed"}]
ROUNDED = {"format": "gpuinfo", "loses": {"floatDigits": 6, "bigIntegers": True}}


def profile(*capabilities, api="1.0.0", **more):
    return {
        "version": 1,
        "api-version": api,
        "label": "L",
        "description": "",
        "capabilities": capabilities,
    } | more


def requirements(block, **more):
    """A file with one profile of one block."""
    return {"capabilities": {"needs": block}, "profiles": {"VP_TEST_one": profile("needs", **more)}}


def limits(**members):
    return {"properties": {"VkPhysicalDeviceProperties": {"limits": members}}}


def save(machine, name, document):
    """Writes the file where capsdump runs, and gives its name."""
    text = document if isinstance(document, str) else json.dumps(document, indent=1)
    (machine.home / name).write_text(text)
    return name


def check(machine, wanted, saved=None, *arguments, status=None):
    """Runs `check --json` with a requirements document, or a list of --require expressions."""
    if isinstance(wanted, list):
        given = [f"--require={expression}" for expression in wanted]
    else:
        given = [save(machine, "needs.json", wanted)]
    source = save(machine, "report.json", saved or report(device()))
    return machine.run("check", *given, "--from", source, "--json", *arguments, status=status)


def diff(machine, before, after, *arguments, **options):
    names = save(machine, "before.json", before), save(machine, "after.json", after)
    return machine.run("diff", *names, *arguments, **options)


STATUS_OF = {"pass": 0, "fail": 1, "unknown": 3}
