"""Machines from public bug reports, and healthy ones of each kind, made of sysfs trees and test drivers."""

import re
import resource
import shutil

import pytest

from support.cards import (
    FIRST,
    SECOND,
    add_intel_driver,
    add_nvidia_driver,
    add_radeon_driver,
    add_software_driver,
    card_problem,
    obey_file_modes,
)
from support.driver import Device, Driver
from support.libraries import compile_library, without_library
from support.machine_kinds import (
    DECLINES,
    EIGHT,
    JETSON,
    add_dozen,
    add_jetson,
    add_nvidia_card,
    add_nvidia_smi,
    add_pi,
    add_wsl,
    cloud_guest_in_mig_mode,
    container_with_one_card_of_eight,
    container_with_one_mig_card_of_eight,
    guest_with_a_passed_through_card,
    half_mig_host,
    intel_with_virtual_functions,
    jetson,
    laptop,
    mig_card_without_instances,
    mig_host,
    nvidias_libraries_beside_another_makers_card,
    pi,
    server,
    unmarked_container_with_one_radeon_of_eight,
    vgpu_host,
    wsl_with_dozen,
)
from support.reports import codes, problems
from support.sysfs import (
    ACCELERATOR,
    add_card,
    add_file,
    add_render_node,
    set_distribution,
)


@pytest.fixture
def machine(machine):
    add_software_driver(machine)
    return machine


def gpus(machine):
    return int(re.search(r"gpus=(\d+)", machine.run("--format", "labels").stdout)[1])


# Healthy machines


@pytest.mark.parametrize(
    "build",
    [
        laptop,
        server,
        mig_host,
        half_mig_host,
        mig_card_without_instances,
        container_with_one_mig_card_of_eight,
        cloud_guest_in_mig_mode,
        unmarked_container_with_one_radeon_of_eight,
        jetson,
        vgpu_host,
        intel_with_virtual_functions,
        wsl_with_dozen,
        pi,
        container_with_one_card_of_eight,
        guest_with_a_passed_through_card,
        nvidias_libraries_beside_another_makers_card,
    ],
)
def test_a_healthy_machine_raises_no_warning(machine, build):
    count = build(machine)
    report = machine.report()
    assert codes(report) == []
    assert not problems(report, mentioning="no GPU")
    assert not problems(report, mentioning="Pass a GPU through")
    assert gpus(machine) == count
    verdict = machine.run("check", "--require", "apiVersion>=1.0", "--every-device")
    assert (verdict.returncode == 0) == (count > 0), verdict


def test_a_healthy_machine_takes_one_worker(machine):
    container_with_one_card_of_eight(machine)
    witness = add_radeon_driver(machine, log=True)
    trace = add_nvidia_smi(machine, {})
    machine.report(env={"VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation"})
    assert (len(witness.calls("vkCreateInstance")), trace.exists()) == (1, False)


# What a card is


def test_a_card_in_mig_mode(machine):
    half_mig_host(machine)
    report = machine.report()
    assert report["host"]["pciGpus"][0]["role"] == "partitioned"
    assert "MIG" in card_problem(report)["message"]


@pytest.mark.parametrize("ending", ["", "exec sleep 60"], ids=["ends", "hangs"])
def test_a_lost_nvidia_card_is_not_put_down_to_mig(machine, ending):
    add_nvidia_card(machine)
    add_file(machine, "/proc/driver/nvidia/capabilities/gpu0/mig/unused")
    trace = add_nvidia_smi(machine, {FIRST: "Disabled", SECOND: "Enabled"}, ending)
    add_nvidia_driver(machine)
    report = machine.report("--timeout", "1", status=3, timeout=20)
    assert (trace.exists(), problems(report, mentioning="MIG")) == (True, [])


def test_the_summary_says_why_there_is_only_a_software_renderer(machine):
    mig_host(machine)
    summary = " ".join(machine.run(status=0).stdout.split())
    assert (summary.count("it is in MIG mode"), "-mig 0" in summary) == (1, True)


def test_virtual_functions_are_no_problem(machine):
    intel_with_virtual_functions(machine)
    report = machine.report()
    assert [card.get("role") for card in report["host"]["pciGpus"]] == [None, *["virtual-function"] * 2]
    assert not problems(report, mentioning="card-")


@pytest.mark.parametrize(
    ("device", "kind"), [(0x74A1, ACCELERATOR), (0x740F, 0x038000)], ids=["MI300X", "MI210"]
)
def test_a_compute_card(machine, device, kind):
    """https://github.com/GpuZelenograd/memtest_vulkan/issues/69"""
    add_card(machine, FIRST, "amd", "amdgpu", device=device, kind=kind)
    add_radeon_driver(machine)
    report = machine.report()
    assert (report["host"]["pciGpus"][0]["role"], codes(report)) == ("compute", [])
    assert "compute card" in card_problem(report)["message"]


@pytest.mark.parametrize("is_bound", [True, False])
def test_one_of_four_equal_cards_is_missing(machine, is_bound):
    for address in EIGHT[:4]:
        add_card(machine, address, "amd", "amdgpu" if is_bound or address != EIGHT[3] else None)
    add_radeon_driver(machine, *EIGHT[:3])
    assert card_problem(machine.report(status=3), EIGHT[3])["severity"] == "error"
    assert machine.run("check", "--require", "apiVersion>=1.0", "--every-device").returncode != 0
    assert "errors=true" in machine.run("--format", "labels").stdout


def test_two_gpus_under_two_drivers(machine):
    """https://github.com/fastfetch-cli/fastfetch/issues/456"""
    add_radeon_driver(machine, FIRST, SECOND)
    members = {"driverID": "VK_DRIVER_ID_AMD_OPEN_SOURCE", "driverName": "AMD open-source driver"}
    Driver(
        machine,
        *(Device("RX", seed=at, pci=at, **members) for at in (FIRST, SECOND)),
        library_name="amdvlk64.so",
    )
    assert gpus(machine) == 2


def test_a_translation_layer_repeats_equal_gpus(machine):
    add_radeon_driver(machine, FIRST, SECOND)
    add_dozen(machine, "Radeon", "Radeon")
    assert (gpus(machine), codes(machine.report())) == (2, [])


def test_distinct_gpus_that_share_a_uuid_and_have_no_address(machine):
    """https://github.com/ggml-org/llama.cpp/issues/19026"""
    Driver(machine, *(Device("Radeon Pro W6800X Duo") for _ in range(4)))
    assert gpus(machine) == 4


# Causes


def assert_cause(report, code, message, hint, address=FIRST):
    problem = card_problem(report, address)
    assert (problem["code"], message in problem["message"], hint in problem["hint"]) == (code, True, True), (
        problem
    )
    assert not problems(report, mentioning="no GPU")


@pytest.mark.parametrize("on_pci", [[], [FIRST]])
def test_wsl_without_dozen(machine, on_pci):
    """https://github.com/microsoft/WSL/issues/7790"""
    add_wsl(machine, on_pci)
    report = machine.report()
    assert_cause(report, "card-no-driver", "WSL", "Dozen", FIRST if on_pci else "/dev/dxg")
    assert report["host"]["runsIn"] == ["wsl"]


def test_a_pi_with_an_unreadable_render_node(machine):
    """https://github.com/KomputeProject/kompute/issues/131"""
    add_pi(machine).chmod(0)
    Driver(machine, library_name="libvulkan_broadcom.so")
    report = machine.report(status=3, preexec_fn=obey_file_modes)
    assert_cause(report, "card-no-access", "/dev/dri/renderD128", "render", "1002000000.v3d")
    assert report["host"]["model"] == "Raspberry Pi 5 Model B Rev 1.0"


def test_a_board_whose_gpu_has_no_kernel_driver_is_not_said_to_have_none(machine):
    add_file(machine, "/sys/firmware/devicetree/base/model", "Board")
    (machine.sysroot / "sys/bus/pci/devices").mkdir(parents=True)
    report = machine.report()
    assert (report["host"]["otherGpus"], problems(report, mentioning="no GPU")) == (None, [])


def test_a_container_that_cannot_see_the_hardware_is_not_said_to_have_no_gpu(machine):
    (machine.sysroot / "sys/bus/pci/devices").mkdir(parents=True)
    assert problems(machine.report(), mentioning="has no GPU")
    node = add_file(machine, "/dev/dri/renderD128")
    assert not problems(machine.report(), mentioning="no GPU")
    node.unlink()
    processor = add_file(machine, "/sys/devices/system/cpu/cpu0/uevent").parent
    (processor / "of_node").symlink_to("../../../../firmware/devicetree/base/cpus/cpu@0")
    assert not problems(machine.report(), mentioning="no GPU")


def test_a_jetson(machine):
    """https://github.com/NVIDIA/NemoClaw/pull/5018"""
    node = add_jetson(machine)
    report = machine.report()
    assert [card["address"] for card in report["host"]["otherGpus"]] == [JETSON]
    assert_cause(report, "card-no-driver", "Jetson", "nvidia-l4t-3d-core", JETSON)
    add_nvidia_driver(machine, faults=DECLINES)
    node.chmod(0)
    report = machine.report(status=3, preexec_fn=obey_file_modes)
    assert_cause(report, "card-no-access", JETSON, "video", JETSON)


def test_dozen_without_direct3d(machine):
    """https://github.com/nix-community/NixOS-WSL/issues/963"""
    add_wsl(machine, [FIRST])
    Driver(machine, faults=DECLINES, library_name="libvulkan_dzn.so")
    assert_cause(machine.report(status=3), "card-driver-failed", "Direct3D 12", "/usr/lib/wsl")


def test_a_service_with_a_private_dev(machine):
    """https://github.com/YunoHost-Apps/peertube_ynh/issues/296"""
    add_card(machine, FIRST, "intel", "i915").unlink()
    add_intel_driver(machine)
    assert_cause(machine.report(), "card-not-in-container", "not given", "PrivateDevices")


@pytest.mark.parametrize(
    ("vendor", "kernel_driver", "device"),
    [("nvidia", "nvidia", 0x0DE3), ("nvidia", "nouveau", 0x1140), ("intel", "i915", 0x0126)],
    ids=["GT 635M", "820M", "Sandy Bridge"],
)
def test_a_gpu_from_before_vulkan_is_not_told_to_get_a_driver(machine, vendor, kernel_driver, device):
    """https://github.com/ValveSoftware/Dota-2-Vulkan/issues/96, and issues/55"""
    add_card(machine, FIRST, vendor, kernel_driver, device=device)
    add_nvidia_driver(machine)
    assert_cause(machine.report(), "card-unsupported", "generation", "newer card")


def test_a_card_that_nvidias_module_excludes(machine):
    add_nvidia_card(machine, FIRST)
    add_nvidia_card(machine, SECOND)
    information = "Device Minor: \t 0\nGPU Excluded:\t Yes\n"
    add_file(machine, f"/proc/driver/nvidia/gpus/{FIRST}/information", information)
    add_nvidia_driver(machine, SECOND)
    assert_cause(machine.report(), "card-filtered", "exclude", "NVreg_ExcludedGpus")


def test_nvidias_nodes_were_never_made(machine):
    add_nvidia_card(machine).unlink()
    add_nvidia_driver(machine)
    assert_cause(machine.report(status=3), "card-driver-failed", "/dev/nvidia0", "nvidia-smi as root")


def test_a_guest_whose_real_card_fails_is_not_told_to_get_one(machine):
    add_card(machine, FIRST, "vmware", "vmwgfx")
    add_nvidia_card(machine, SECOND)
    report = machine.report()
    assert [problem["where"] for problem in problems(report, mentioning="card-")] == [SECOND]


def test_a_mali_under_its_makers_kernel(machine):
    """https://github.com/Joshua-Riek/ubuntu-rockchip/issues/617"""
    add_file(machine, "/dev/mali0")
    add_render_node(machine, "platform/display-subsystem", "rockchip-drm")
    report = machine.report()
    assert_cause(report, "card-no-driver", "mali", "libmali", "/dev/mali0")
    assert len(report["host"]["otherGpus"]) == 1


def test_a_mali_whose_mesa_lacks_panvk(machine):
    """https://github.com/ernstp/ppa-mesarc/issues/31"""
    add_render_node(machine, "platform/fb000000.gpu", "panthor")
    assert_cause(machine.report(), "card-no-driver", "panthor", "PanVK", "fb000000.gpu")


def test_gcn_1_bound_to_radeon(machine):
    """https://github.com/vinegarhq/sober/issues/98"""
    add_card(machine, FIRST, "amd", "radeon", device=0x6810)
    add_radeon_driver(machine)
    assert_cause(machine.report(), "card-wrong-kernel-driver", "amdgpu", "amdgpu.si_support=1")


def test_a_radeon_from_before_gcn(machine):
    """https://github.com/GPUOpen-Drivers/AMDVLK/issues/21"""
    add_card(machine, FIRST, "amd", "radeon", device=0x990F)
    assert_cause(machine.report(), "card-unsupported", "older than GCN", "newer card")


def test_a_card_that_is_newer_than_the_kernel(machine):
    """https://github.com/GPUOpen-Drivers/AMDVLK/issues/184"""
    add_card(machine, FIRST, "amd", None, device=0x1636)
    assert_cause(machine.report(), "card-no-kernel-driver", "no kernel driver", "older than the card")
    add_file(machine, "/proc/cmdline", "ro quiet nomodeset\n")
    assert_cause(machine.report(), "card-no-kernel-driver", "nomodeset", "nomodeset")


def test_nvidias_series_from_before_vulkan(machine):
    """https://github.com/KhronosGroup/Khronosdotorg/issues/81"""
    add_nvidia_card(machine)
    add_file(machine, "/sys/module/nvidia/version", "340.107\n")
    assert_cause(machine.report(), "card-unsupported", "340.107", "newer series")


@pytest.mark.parametrize("module", ["580.126.18", "580.142"])
def test_nvidias_libraries_are_newer_than_its_kernel_module(machine, module):
    """https://github.com/fady-saied/Nvidia-Fedora-Guide/issues/18"""
    add_nvidia_card(machine)
    add_file(machine, "/sys/module/nvidia/version", f"{module}\n")
    driver = add_nvidia_driver(machine)
    driver.library.symlink_to(driver.library.rename(driver.folder / "libGLX_nvidia.so.580.142"))
    message = card_problem(machine.report(status=3))["message"]
    assert ("580.142, and the kernel module 580.126.18" in message) == (module != "580.142")
    assert ("does not list it" in message) == (module == "580.142")


def test_nvidias_driver_without_its_egl_vendor_file(machine):
    """As driver 580 does on an H100."""
    add_nvidia_card(machine)
    add_nvidia_driver(machine, faults=DECLINES)
    variables = {"LD_LIBRARY_PATH": compile_library(machine.folder / "libEGL.so.1", "int egl;").parent}
    assert_cause(
        machine.report(status=3, env=variables), "card-driver-failed", "vendor file", "10_nvidia.json"
    )
    add_file(machine, "/usr/share/glvnd/egl_vendor.d/10_nvidia.json")
    assert_cause(machine.report(status=3, env=variables), "card-driver-failed", "refused", "not known")


def test_a_driver_that_needs_a_newer_library(machine):
    """https://github.com/NixOS/nixpkgs/issues/292711"""
    add_card(machine, FIRST, "amd", "amdgpu")
    driver = add_radeon_driver(machine)

    def build_needed(version):
        (machine.folder / "versions").write_text(version + " { global: *; };")
        script = f"-Wl,--version-script={machine.folder}/versions"
        return compile_library(machine.folder / "libneeded.so", "int needed;", script)

    compile_library(
        driver.library, "extern int needed; int *use = &needed;", "-Wl,--no-as-needed", build_needed("NEW")
    )
    build_needed("OLD")
    assert_cause(machine.report(status=3), "card-driver-failed", "libneeded.so", "LD_LIBRARY_PATH")


def test_a_hypervisors_display_adapter(machine):
    """https://github.com/godotengine/godot/issues/78961"""
    add_file(machine, "/sys/class/dmi/id/product_name", "VirtualBox\n")
    add_card(machine, FIRST, "vmware", "vmwgfx")
    report = machine.report()
    assert_cause(report, "card-no-vulkan", "virtual display adapter", "Pass a GPU through")
    assert (report["host"]["runsIn"], report["host"]["model"]) == (["vm"], None)


def test_a_virtio_gpu(machine):
    """https://github.com/archlinux/archinstall/issues/3174

    https://github.com/virt-manager/virt-manager/issues/362
    """
    set_distribution(machine, "arch")
    add_card(machine, FIRST, "virtio", "virtio-pci")
    add_render_node(machine, f"pci0000:00/{FIRST}/virtio0", "virtio_gpu")
    assert_cause(machine.report(), "card-no-vulkan", "not installed", "vulkan-virtio")
    venus = Driver(machine, library_name="libvulkan_virtio.so")
    assert_cause(machine.report(), "card-no-vulkan", "finds nothing", "host")
    venus.devices.append(Device("Virtio-GPU Venus (Apple M1)", driverID="VK_DRIVER_ID_MESA_VENUS"))
    venus.save()
    host = machine.report()["host"]
    assert (len(host["pciGpus"][0]["devices"]), host["otherGpus"]) == (1, [])


def test_too_few_open_files(machine):
    Driver(machine, Device())
    outcomes = set()
    for limit in range(5, 17):
        result = machine.run(
            "--json", preexec_fn=lambda n=limit: resource.setrlimit(resource.RLIMIT_NOFILE, (n, n))
        )
        assert result.stderr == ""
        outcomes.add(frozenset(codes(result.json)))
    assert frozenset(["worker-failed"]) in outcomes
    assert outcomes <= {frozenset(["worker-failed"]), frozenset()}


# Cures for the place


@pytest.mark.parametrize(
    ("name", "like", "cure"),
    [
        ("linuxmint", "ubuntu debian", "Install mesa-vulkan-drivers."),
        ("manjaro", "arch", "Install vulkan-radeon."),
        ("opensuse-leap", "suse opensuse", "Install libvulkan_radeon."),
        ("nixos", "", "hardware.graphics.enable"),
        ("gentoo", "", "Install Mesa's RADV driver."),
    ],
)
def test_the_cure_is_the_distributions(machine, name, like, cure):
    set_distribution(machine, name, like)
    add_card(machine, FIRST, "amd", "amdgpu")
    assert cure in card_problem(machine.report())["hint"]


def test_flatpak_without_nvidias_runtime(machine):
    """https://github.com/flatpak/flatpak/issues/4810"""
    add_file(machine, "/.flatpak-info")
    add_nvidia_card(machine)
    report = machine.report(env={"container": "flatpak"})
    assert_cause(report, "card-no-driver", "no Vulkan driver", "org.freedesktop.Platform.GL.nvidia")
    assert report["host"]["runsIn"] == ["flatpak"]


@pytest.mark.parametrize(("confinement", "cure"), [("strict", "snap connections"), ("classic", "Install")])
def test_a_snap_that_finds_no_driver(machine, confinement, cure):
    """https://github.com/upscayl/upscayl/issues/1099"""
    add_card(machine, FIRST, "amd", "amdgpu")
    snap = add_file(machine, "/snap/app/1/meta/snap.yaml", f"confinement: {confinement}\n").parents[1]
    assert cure in card_problem(machine.report(env={"SNAP": snap}))["hint"]


def test_a_program_from_nix_on_another_distribution(machine):
    """https://github.com/nix-community/nixGL/issues/146"""
    add_nvidia_card(machine)
    add_nvidia_driver(machine).library.unlink()
    *emulator, program = machine.command()
    copy = add_file(machine, "/nix/store/abc-capsdump/bin/capsdump")
    shutil.copy(program, copy)
    machine.command = lambda *arguments: [*emulator, str(copy), *arguments]
    assert_cause(machine.report(status=3), "card-driver-failed", "libGLX_nvidia.so.0", "nixGL")


@pytest.mark.parametrize("visible", ["void", "all"])
def test_a_mounted_nvidia_driver_that_lacks_libxext(machine, visible):
    """https://github.com/NVIDIA/nvidia-container-toolkit/issues/16"""
    set_distribution(machine, "rocky", "rhel centos fedora")
    add_nvidia_card(machine)
    needed = compile_library(machine.folder / "needed.so", "int needed;", "-Wl,-soname,libXext.so.6")
    compile_library(add_nvidia_driver(machine).library, "int driver;", "-Wl,--no-as-needed", needed)
    variables = {"NVIDIA_VISIBLE_DEVICES": visible, "NVIDIA_DRIVER_CAPABILITIES": "compute,utility"}
    report = machine.report(status=3, env=variables | without_library(machine, "libXext.so.6"))
    assert_cause(report, "card-driver-failed", "libXext.so.6", "Install libXext in the container's image.")


def test_a_container_that_was_not_given_nvidias_manifest(machine):
    """https://github.com/NVIDIA/nvidia-container-toolkit/issues/767"""
    add_nvidia_card(machine)
    report = machine.report(env={"NVIDIA_VISIBLE_DEVICES": "void"})
    assert_cause(report, "card-no-driver", "no Vulkan driver", "nvidia_icd.json from the host")


def test_a_broken_driver_is_blamed_only_for_the_containers_own_card(machine):
    add_file(machine, "/.dockerenv")
    add_file(machine, "/dev/nvidiactl")
    for address in (FIRST, SECOND):
        add_nvidia_card(machine, address)
    shutil.rmtree(machine.sysroot / "proc/driver/nvidia/gpus" / SECOND)
    add_nvidia_driver(machine, faults=DECLINES)
    assert [problem["where"] for problem in problems(machine.report(status=3), "error")] == [FIRST]
