"""A test device that every probe can run on. tests/driver/compute.h lists its settings."""

from support.answers import TOSA, Answer
from support.driver import Device, Driver

MIB, GIB = 1 << 20, 1 << 30
# Those that --probe runs.
PROBES = [
    *("compute", "generated-compute", "generated-commands", "cuda-module", "cu-launch"),
    *("tosa", "matrices", "arithmetic", "memory"),
]
EXTENSIONS = [
    "VK_KHR_surface",
    "VK_KHR_swapchain",
    "VK_KHR_maintenance5",
    "VK_KHR_cooperative_matrix",
    "VK_KHR_deferred_host_operations",
    "VK_EXT_memory_budget",
    "VK_EXT_device_generated_commands",
    "VK_NV_device_generated_commands",
    "VK_NV_device_generated_commands_compute",
    "VK_NV_cuda_kernel_launch",
    "VK_NVX_binary_import",
    "VK_ARM_tensors",
    "VK_ARM_data_graph",
    "VK_ARM_data_graph_instruction_set_tosa",
]
# Small, so that the probes of memory are quick.
SMALL_HEAPS = ((16 * MIB, True), (16 * MIB, False))
BUDGET = "VkPhysicalDeviceMemoryBudgetPropertiesEXT"
MATRIX_QUERY = "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR"
TOSA_QUERY = "vkGetPhysicalDeviceQueueFamilyDataGraphEngineOperationPropertiesARM"


def combination(types, shape=(16, 16, 16), saturating=False, scope="SUBGROUP"):
    """A row of the cooperative-matrix list, from types such as "FLOAT16 FLOAT16 FLOAT32 FLOAT32"."""
    names = [f"VK_COMPONENT_TYPE_{name}_{'EXT' if '_' in name else 'KHR'}" for name in types.split()]
    return {
        **dict(zip(("MSize", "NSize", "KSize"), shape, strict=True)),
        **dict(zip(("AType", "BType", "CType", "ResultType"), names, strict=True)),
        "saturatingAccumulation": saturating,
        "scope": f"VK_SCOPE_{scope}_KHR",
    }


MATRICES = [
    combination("FLOAT16 FLOAT16 FLOAT32 FLOAT32", (16, 8, 8)),
    combination("FLOAT16 FLOAT16 FLOAT32 FLOAT32"),
    combination("SINT8 SINT8 SINT32 SINT32", (16, 8, 32)),
]


def claim_tosa(device, profiles):
    """On queue family 1, for TOSA 1.0. No other family or version has a profile."""
    for answer in device.answers[TOSA_QUERY]:
        is_chosen = (answer.when["queueFamilyIndex"], answer.when["name"]) == (1, "TOSA.001000.1")
        answer.value[TOSA]["pProfiles"] = [
            {"name": name, "qualityFlags": []} for name in profiles
        ] * is_chosen


def capable_device(
    name="Test GPU",
    *,
    extensions=EXTENSIONS,
    heaps=SMALL_HEAPS,
    free=None,
    matrices=MATRICES,
    profiles=("PRO-INT", "PRO-FP"),
    settings=None,
    **options,
):
    """`free` is the bytes left of the first heap, which by default is empty like the other."""
    limits = {"timestampPeriod": 1.0, "maxStorageBufferRange": 2**32 - 1}
    device = Device(name, extensions=extensions, heaps=heaps, **limits | options)
    for family in device.queue_families:
        family["VkQueueFamilyProperties"]["timestampValidBits"] = 32
    if BUDGET in device.memory:
        sizes = [size for size, _ in heaps]
        device.memory[BUDGET] = {"heapBudget": [free or sizes[0], *sizes[1:]], "heapUsage": [0] * len(sizes)}
    stages = []
    if "VK_EXT_device_generated_commands" in extensions:
        stages += [f"supportedIndirectCommandsShaderStages{suffix}" for suffix in ("", "PipelineBinding")]
    if "VK_KHR_cooperative_matrix" in extensions:
        stages += ["cooperativeMatrixSupportedStages"]
        device.answers[MATRIX_QUERY] = [
            Answer([{"VkCooperativeMatrixPropertiesKHR": row} for row in matrices])
        ]
    device.set(**{member: options.get(member, ["VK_SHADER_STAGE_COMPUTE_BIT"]) for member in stages})
    if "VK_ARM_data_graph_instruction_set_tosa" in extensions:
        claim_tosa(device, profiles)
    device.settings |= settings or {}
    return device


def sickness(at, effect, after=0):
    return {"sickness": {"at": at, "effect": effect, "after": after}}


def install(machine, *devices, **options):
    return Driver(machine, *(devices or [capable_device()]), allow_devices=True, **options)


def probe(machine, *names, status=0, arguments=()):
    """The `probes` of the first device."""
    option = f"--probe={','.join(names)}" if names else "--probe"
    return machine.report(option, *arguments, status=status)["devices"][0]["probes"]


def statuses(probes):
    return {name: result["status"] for name, result in probes.items()}


def allocations(driver, memory_type):
    """The size of each, in order. Type 0 is on the device and 1 on the host."""
    inputs = [call["inputs"] for call in driver.calls("vkAllocateMemory")]
    return [each["allocationSize"] for each in inputs if each["memoryTypeIndex"] == memory_type]
