"""A test device that every probe can run on. tests/driver/compute.h lists its settings."""

from support.driver import Device, Driver

MIB = 1 << 20
PROBES = ["compute", "generated-compute", "generated-commands", "cuda-module", "cu-launch", "memory"]
EXTENSIONS = [
    "VK_KHR_surface",
    "VK_KHR_swapchain",
    "VK_KHR_maintenance5",
    "VK_EXT_memory_budget",
    "VK_EXT_device_generated_commands",
    "VK_NV_device_generated_commands",
    "VK_NV_device_generated_commands_compute",
    "VK_NV_cuda_kernel_launch",
    "VK_NVX_binary_import",
]
# Small, so that the memory probe is quick: it takes buffers of 1 MiB.
SMALL_HEAPS = ((16 * MIB, True), (16 * MIB, False))


def capable_device(name="Test GPU", *, extensions=EXTENSIONS, heaps=SMALL_HEAPS, settings=None, **options):
    device = Device(name, extensions=extensions, heaps=heaps, **options)
    if "VK_EXT_device_generated_commands" in extensions:
        for member in ("Stages", "StagesPipelineBinding"):
            name = f"supportedIndirectCommandsShader{member}"
            device.set(**{name: options.get(name, ["VK_SHADER_STAGE_COMPUTE_BIT"])})
    device.settings |= settings or {}
    return device


def install(machine, *devices, **options):
    return Driver(machine, *(devices or [capable_device()]), allow_devices=True, **options)


def probe(machine, *names, status=0, arguments=()):
    """The `probes` of the first device."""
    option = f"--probe={','.join(names)}" if names else "--probe"
    return machine.report(option, *arguments, status=status)["devices"][0]["probes"]


def statuses(probes):
    return {name: result["status"] for name, result in probes.items()}
