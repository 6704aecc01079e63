"""A build from a registry that predates some of the probes' extensions."""

from pathlib import Path

import pytest

from support import machine as machine_module
from support.builds import build_from
from support.probes import install, probe, statuses

SYSTEM_REGISTRY = Path("/usr/share/vulkan/registry/vk.xml")
NEWER = {
    "generated-compute": "VK_NV_device_generated_commands_compute",
    "generated-commands": "VK_EXT_device_generated_commands",
    "cuda-module": "VK_NV_cuda_kernel_launch",
    "tosa": "VK_ARM_data_graph_instruction_set_tosa",
    "matrices": "VK_KHR_cooperative_matrix",
}


def test_the_build_takes_the_blame_and_the_rest_still_pass(machine, tmp_path, monkeypatch):
    if not SYSTEM_REGISTRY.exists() or b"VK_HEADER_VERSION</name> 239" not in SYSTEM_REGISTRY.read_bytes():
        pytest.skip("the system's registry is not 1.3.239")
    monkeypatch.setattr(machine_module, "CAPSDUMP", build_from(SYSTEM_REGISTRY, tmp_path))
    install(machine)
    results = probe(machine)
    passed = dict.fromkeys(["compute", "cu-launch", "arithmetic", "memory"], "passed")
    assert statuses(results) == passed | dict.fromkeys(NEWER, "unsupported")
    for name, extension in NEWER.items():
        assert results[name]["detail"].startswith(f"this build lacks {extension}")
