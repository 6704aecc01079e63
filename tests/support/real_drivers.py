"""Puts real drivers, loaders and layers on a Machine."""

import fcntl
import json
import os
import platform
from pathlib import Path

import pytest

from support.machine import EMULATOR
from support.paths import CAPSDUMP, CONDA, DEPS, installed

SYSTEM_MANIFESTS = Path("/usr/share/vulkan/icd.d")
SYSTEM_VULKANINFO = Path("/usr/bin/vulkaninfo")
NEW_VULKANINFO = CONDA / "bin/vulkaninfo"


def elf_target(path):
    with open(path, "rb") as file:
        header = file.read(20)
    return header[4], header[18:20]


def require_native_build():
    if EMULATOR or elf_target(CAPSDUMP) != elf_target("/bin/sh"):
        pytest.skip("this machine's libraries do not fit a cross-built capsdump")


def add_mesa_driver(machine, name):
    require_native_build()
    machine.add_manifest(installed(SYSTEM_MANIFESTS / f"{name}_icd.{platform.machine()}.json", "Mesa"))


def add_lavapipe(machine):
    """Debian 12's lavapipe, 22.3."""
    add_mesa_driver(machine, "lvp")


def add_radv(machine, family="navi21"):
    """AMD's real query code, with no card."""
    add_mesa_driver(machine, "radeon")
    machine.env["RADV_FORCE_FAMILY"] = family


def use_new_loader(machine):
    """Loader 1.4.341 in place of the system's, and none of the libraries installed beside it."""
    require_native_build()
    folder = machine.folder / "loader"
    if not folder.exists():
        folder.mkdir()
        (folder / "libvulkan.so.1").symlink_to(installed(CONDA / "lib/libvulkan.so.1", "loader 1.4.341"))
        machine.extend_path("LD_LIBRARY_PATH", folder)


def add_new_lavapipe(machine):
    """Lavapipe 26.2, under loader 1.4.341."""
    use_new_loader(machine)
    manifest = CONDA / f"share/vulkan/icd.d/lvp_icd.{platform.machine()}.json"
    machine.add_manifest(installed(manifest, "lavapipe 26.2"))


def enable_layer(machine, manifest, libraries):
    description = json.loads(manifest.read_text())
    layer = description["layer"]
    layer["library_path"] = str(libraries / Path(layer["library_path"]).name)
    folder = machine.data / "vulkan/explicit_layer.d"
    folder.mkdir(exist_ok=True)
    (folder / manifest.name).write_text(json.dumps(description))
    machine.extend_path("VK_INSTANCE_LAYERS", layer["name"])


def enable_arm_emulation(machine):
    """Arm's ML emulation layers, which add TOSA to the driver below them."""
    require_native_build()
    package = next(DEPS.glob("venv/lib/python3*/site-packages"), DEPS / "venv") / "emulation_layer/deploy"
    installed(package, "Arm's emulation layer")
    for name in ("Graph", "Tensor"):
        enable_layer(machine, package / f"share/vulkan/explicit_layer.d/VkLayer_{name}.json", package / "lib")


def enable_validation(machine):
    """Khronos's validation layer 1.4.341. Returns a function that gives all it has said so far."""
    use_new_loader(machine)
    manifest = CONDA / "share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json"
    enable_layer(machine, installed(manifest, "the validation layer"), CONDA / "lib")
    return ValidationLog(machine)


class ValidationLog:
    """The layer truncates its log in each process, so it writes to a FIFO, which keeps every worker's."""

    def __init__(self, machine):
        path = machine.folder / "validation.log"
        os.mkfifo(path)
        self.pipe = open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb", buffering=0)  # noqa: SIM115
        fcntl.fcntl(self.pipe, fcntl.F_SETPIPE_SZ, 1 << 20)
        self.text = ""
        settings = machine.folder / "vk_layer_settings.txt"
        settings.write_text(
            "khronos_validation.debug_action = VK_DBG_LAYER_ACTION_LOG_MSG\n"
            f"khronos_validation.log_filename = {path}\n"
            "khronos_validation.report_flags = error,warn\n"
        )
        machine.env["VK_LAYER_SETTINGS_PATH"] = str(settings)

    def __call__(self):
        self.text += (self.pipe.readall() or b"").decode(errors="replace")
        return self.text
