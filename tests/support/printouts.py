"""vulkaninfo's text and HTML: a small made-up one, and those of real runs."""

import re
import subprocess

from support import vulkaninfo
from support.vulkaninfo_text import parse_text

HEAD = """\
==========
VULKANINFO
==========

Vulkan Instance Version: 1.3.239


Instance Extensions: count = 2
==============================
\tVK_KHR_surface       : extension revision 25
\tVK_KHR_win32_surface : extension revision 6

Layers: count = 1
=================
VK_LAYER_TEST_a (A layer: count = 3 (so)) Vulkan version 1.3.211, layer version 2:
\tLayer Extensions: count = 1
\t\tVK_EXT_debug_utils : extension revision 1
\tDevices: count = {count}
\t\tGPU id = 0 (GPU number 0)
\t\tLayer-Device Extensions: count = 0

Device Properties and Extensions:
=================================
"""

GPU = """\
GPU{number}:
VkPhysicalDeviceProperties:
---------------------------
\tapiVersion        = 1.3.236 (4206828)
\tdriverVersion     = 23.1.7 (96473095)
\tvendorID          = 0x1002
\tdeviceID          = 0x73bf
\tdeviceType        = PHYSICAL_DEVICE_TYPE_DISCRETE_GPU
\tdeviceName        = GPU number {number}
\tpipelineCacheUUID = 01020304-0506-0708-090a-0b0c0d0e0f10

VkPhysicalDeviceLimits:
-----------------------
\tmaxImageDimension2D    = 16384
\tsparseAddressSpaceSize = 0xffffffffffffffff
\tmaxComputeWorkGroupSize: count = 3
\t\t1024
\t\t512
\t\t64
\tminTexelOffset         = -32
\tframebufferColorSampleCounts: count = 2
\t\tSAMPLE_COUNT_1_BIT
\t\tSAMPLE_COUNT_4_BIT
\tpointSizeGranularity   = 0.125

Device Extensions: count = 3
\tVK_EXT_memory_budget      : extension revision 1
\tVK_KHR_cooperative_matrix : extension revision 2
\tVK_KHR_swapchain          : extension revision 70

VkQueueFamilyProperties:
========================
\tqueueProperties[0]:
\t-------------------
\t\tminImageTransferGranularity = (1,2,3)
\t\tqueueCount                  = 4
\t\tqueueFlags                  = QUEUE_GRAPHICS_BIT | QUEUE_COMPUTE_BIT
\t\ttimestampValidBits          = 64
\t\tpresent support             = true

\tqueueProperties[1]:
\t-------------------
\t\tminImageTransferGranularity = (1,1,1)
\t\tqueueCount                  = 1
\t\tqueueFlags                  = QUEUE_TRANSFER_BIT
\t\ttimestampValidBits          = 64
\t\tpresent support             = false

VkPhysicalDeviceMemoryProperties:
=================================
memoryHeaps: count = 1
\tmemoryHeaps[0]:
\t\tsize   = 8589934592 (0x200000000) (8.00 GiB)
\t\tbudget = 4294967296 (0x100000000) (4.00 GiB)
\t\tusage  = 0 (0x00000000) (0.00 B)
\t\tflags: count = 1
\t\t\tMEMORY_HEAP_DEVICE_LOCAL_BIT
memoryTypes: count = 1
\tmemoryTypes[0]:
\t\theapIndex     = 0
\t\tpropertyFlags = 0x0001: count = 1
\t\t\tMEMORY_PROPERTY_DEVICE_LOCAL_BIT
\t\tusable for:
\t\t\tIMAGE_TILING_OPTIMAL:
\t\t\t\tcolor images
\t\t\t\tFORMAT_D16_UNORM

VkPhysicalDeviceFeatures:
=========================
\tgeometryShader = true
\tshaderFloat64  = false

vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR:
--------------------------------------------------
\tVkCooperativeMatrixPropertiesKHR:
\t\tMSize = 16
\t\tAType = COMPONENT_TYPE_FLOAT16_KHR

\tVkCooperativeMatrixPropertiesKHR:
\t\tMSize = 8
\t\tAType = COMPONENT_TYPE_SINT8_KHR

Format Properties:
==================
Common Format Group[0]:
Formats: count = 2
\tFORMAT_R8_UNORM
\tFORMAT_R8_SNORM
Properties:
\tlinearTilingFeatures:
\t\tNone
\toptimalTilingFeatures: count = 2
\t\tFORMAT_FEATURE_SAMPLED_IMAGE_BIT
\t\tFORMAT_FEATURE_BLIT_SRC_BIT
\tbufferFeatures: count = 1
\t\tFORMAT_FEATURE_VERTEX_BUFFER_BIT

Unsupported Formats: count = 2
\tFORMAT_UNDEFINED
\tFORMAT_R8G8_SRGB


"""


def small_text(count=2):
    return HEAD.format(count=count) + "".join(GPU.format(number=number) for number in range(count))


def as_html(text):
    """The same lines, as `vulkaninfo --html` has them."""

    def element(line):
        summary = re.sub(r"= (.*)", r"= <span class='val'>\1</span>", line.text.removesuffix(":"))
        return f"<details><summary>{summary}</summary>{''.join(map(element, line.children))}</details>\n"

    return f"<html><title>vulkaninfo</title><body>{''.join(map(element, parse_text(text)))}</body></html>"


def print_with(machine, program, *arguments):
    """All that it printed, though it may have crashed."""
    command = ["stdbuf", "-oL", program, *arguments]
    run = subprocess.run(command, env=machine.environment(), cwd=machine.home, capture_output=True)
    return (machine.home / "vulkaninfo.html").read_text() if "--html" in arguments else run.stdout.decode()


def without_unknowns(value):
    if isinstance(value, list):
        return [without_unknowns(item) for item in value if item != {"input": {}, "output": None}]
    if isinstance(value, dict):
        return {key: without_unknowns(item) for key, item in value.items() if item is not None}
    return value


def count_values(report, text, version):
    """How many of a text's values the report has, and how many there are. A set of flags is one value."""
    for device in report["devices"]:
        device["queries"] = device["queries"] or {}
    comparison = vulkaninfo.compare(without_unknowns(report), text, version)
    # These need a VkDevice, so no report has a place for them.
    unread = len(re.findall(r"IMAGE_TILING_\w+:|Can present images|Present modes:", text))
    return comparison.compared - len(comparison.differences), comparison.compared + unread
