"""Agreeing with the real loader: its filters, its settings file, its built-in folders, and Mesa's layer."""

import json
import shutil
from pathlib import Path

import pytest

from support.cards import FIRST, SECOND, add_intel_driver, add_nvidia_driver, add_radeon_driver, card_problem
from support.driver import Device, Driver, Fault, add_layer
from support.paths import installed
from support.real_drivers import require_native_build, use_new_loader
from support.reports import codes, driver_entry, problems
from support.sysfs import add_card, set_distribution


def names(report, hidden_by=None):
    return sorted(
        device["summary"]["name"] for device in report["devices"] if device.get("hiddenBy") == hidden_by
    )


def install(machine, driver, folder=None):
    """Moves its manifest to where the loader searches."""
    folder = folder or machine.data / "vulkan/icd.d"
    folder.mkdir(parents=True, exist_ok=True)
    driver.manifest = driver.manifest.rename(folder / driver.manifest.name)
    machine.env.pop("VK_DRIVER_FILES")
    return driver


@pytest.mark.parametrize(
    ("pattern", "matches"),
    [
        ("lvp*.json", False),
        ("lvp?icd.json", False),
        ("lvp", False),
        ("LVP*", True),
        ("*_ICD.json", True),
        ("*p_i*", True),
        ("x,lvp_icd.json", True),
        ("**", False),
        ("*", True),
        ("~all~", True),
    ],
)
def test_a_filter_matches_as_the_loaders_does(each_loader, pattern, matches):
    driver = Driver(each_loader, Device(), name="lvp")
    report = each_loader.report(status=None, env={"VK_LOADER_DRIVERS_DISABLE": pattern})
    assert len(report["devices"]) == (not matches)
    assert driver_entry(report, driver.manifest)["status"] == ("disabled" if matches else "has-devices")


def test_the_variable_that_leaves_a_cards_driver_out_is_named(machine):
    add_card(machine, FIRST, "amd", "amdgpu")
    install(machine, add_radeon_driver(machine, FIRST, name="radeon"))
    for variable, value in [("VK_LOADER_DRIVERS_DISABLE", "radeon*"), ("VK_ICD_FILENAMES", machine.folder)]:
        problem = card_problem(machine.report(status=4, env={variable: value}))
        assert (problem["code"], variable in problem["hint"]) == ("card-filtered", True)


@pytest.fixture
def built_in_folder(machine):
    """A folder that only the loader knows of, as /run/opengl-driver/share is on NixOS.

    https://github.com/NixOS/nixpkgs/pull/62869
    """
    require_native_build()
    loader = installed(next(Path("/usr/lib").glob("*/libvulkan.so.1"), "/absent"), "the loader").read_bytes()
    usual = b"/usr/local/share:/usr/share\0"
    assert usual in loader
    (machine.folder / "libvulkan.so.1").write_bytes(
        loader.replace(usual, b"/proc/self/cwd/run".ljust(len(usual), b"\0")).replace(
            b"XDG_DATA_DIRS\0", b"XDG_DATA_NONE\0"
        )
    )
    machine.extend_path("LD_LIBRARY_PATH", machine.folder)
    set_distribution(machine, "nixos")
    return machine.home / "run/vulkan/icd.d"


def test_drivers_in_a_built_in_folder_are_quiet(machine, built_in_folder):
    add_card(machine, FIRST, "amd", "amdgpu")
    radeon = install(machine, add_radeon_driver(machine, FIRST), built_in_folder)
    install(machine, add_intel_driver(machine), built_in_folder)
    result = machine.run("--json", status=0)
    assert (codes(result.json), result.stderr) == ([], "")
    assert [device["driverManifest"] for device in result.json["devices"]] == [
        f"/proc/self/cwd/run/vulkan/icd.d/{radeon.manifest.name}"
    ]


@pytest.mark.parametrize("place", ["load", "vkCreateInstance", "vkGetPhysicalDeviceFeatures2"])
def test_a_crash_in_a_built_in_folder_costs_only_that_driver(machine, built_in_folder, place):
    install(machine, Driver(machine, Device("healthy")), built_in_folder)
    install(
        machine, Driver(machine, Device("sick"), name="sick", faults=[Fault(place, "segv")]), built_in_folder
    )
    report = machine.report(status=3)
    assert "healthy" in names(report)
    assert all("sick_icd.json" in problem["where"] for problem in problems(report, "error"))
    assert not problems(report, "warning")


def write_settings(machine, **settings):
    path = machine.home / ".local/share/vulkan/loader_settings.d/vk_loader_settings.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    for_another_program = {"app_keys": ["/usr/bin/game"], "device_configurations": []}
    path.write_text(
        json.dumps({"file_format_version": "1.0.0", "settings_array": [for_another_program, settings]})
    )
    return str(path)


def configuration(device):
    properties = device["properties"]
    ids = properties["VkPhysicalDeviceIDProperties"]
    return {
        "driverVersion": properties["VkPhysicalDeviceProperties"]["driverVersion"],
        **{key: list(bytes.fromhex(ids[key].replace("-", ""))) for key in ("deviceUUID", "driverUUID")},
    }


@pytest.fixture
def laptop(machine):
    add_card(machine, FIRST, "intel", "i915", boot_vga=1)
    add_card(machine, SECOND, "nvidia", "nvidia")
    install(machine, add_intel_driver(machine, FIRST))
    install(machine, add_nvidia_driver(machine, SECOND))
    return machine


def test_settings_that_force_one_gpu(laptop):
    """https://github.com/KhronosGroup/Vulkan-Loader/issues/1915"""
    (integrated,) = laptop.report("--device", FIRST)["devices"]
    path = write_settings(laptop, device_configurations=[configuration(integrated)])
    assert codes(laptop.report()) == [], "the system's loader is too old to obey it"
    use_new_loader(laptop)
    report = laptop.report()
    assert (names(report), names(report, path)) == ([f"UHD {FIRST}"], [f"H100 {SECOND}"])
    assert codes(report) == ["device-hidden"]
    assert problems(report, "warning", path)
    laptop.run("check", "--require", "type=discrete", status=1)


def test_settings_that_name_a_gpu_which_is_gone(laptop):
    """https://github.com/KhronosGroup/Vulkan-Loader/issues/1743"""
    use_new_loader(laptop)
    gone = {"deviceUUID": [1] * 16, "driverUUID": [1] * 16, "driverVersion": 1}
    path = write_settings(laptop, device_configurations=[gone])
    report = laptop.report()
    assert (names(report), len(names(report, path)), codes(report)) == ([], 2, ["device-hidden"])


def test_settings_that_add_a_driver(machine):
    """https://github.com/KhronosGroup/Vulkan-Loader/issues/1720"""
    use_new_loader(machine)
    added, usual = Driver(machine, Device("added")), Driver(machine, Device("usual"))
    write_settings(machine, additional_drivers=[{"path": str(added.manifest)}])
    report = machine.report(env={"VK_DRIVER_FILES": usual.manifest})
    assert {device["summary"]["name"]: device["driverManifest"] for device in report["devices"]} == {
        "added": str(added.manifest),
        "usual": str(usual.manifest),
    }
    assert codes(report) == []


@pytest.mark.parametrize(("start", "is_read"), [("\ufeff", True), ("// a comment\n", False)])
def test_the_settings_file_is_read_only_if_the_loader_reads_it(machine, start, is_read):
    use_new_loader(machine)
    path = Path(
        write_settings(machine, additional_drivers=[{"path": str(Driver(machine, Device()).manifest)}])
    )
    path.write_text(start + path.read_text())
    report = machine.report(status=None, env={"VK_DRIVER_FILES": machine.home})
    assert (len(report["devices"]), len(report["drivers"])) == (is_read, is_read)


def test_settings_that_allow_only_their_own_driver(laptop):
    """https://github.com/KhronosGroup/Vulkan-Loader/issues/1717"""
    use_new_loader(laptop)
    only = [{"path": str(laptop.test_drivers[0].manifest)}]
    path = write_settings(laptop, additional_drivers=only, additional_drivers_use_exclusively=True)
    report = laptop.report()
    assert codes(report) == ["card-filtered"]
    assert path in card_problem(report, SECOND)["message"]


def test_a_layer_that_the_settings_force_on_is_not_taken_for_the_drivers(laptop):
    use_new_loader(laptop)
    name = add_layer(laptop, "vkCreateInstance", "segv")
    manifest = (laptop.data / "vulkan/implicit_layer.d/overlay.json").rename(laptop.folder / "overlay.json")
    path = write_settings(laptop, layers=[{"name": name, "path": str(manifest), "control": "on"}])
    report = laptop.report(status=3)
    assert (len(report["devices"]), codes(report)) == (2, ["drivers-conflict"])
    assert path in report["problems"][0]["hint"]


@pytest.fixture
def device_select(laptop):
    require_native_build()
    manifest = "/usr/share/vulkan/implicit_layer.d/VkLayer_MESA_device_select.json"
    (laptop.data / "vulkan/implicit_layer.d").mkdir()
    shutil.copy(installed(manifest, "Mesa's layer"), laptop.data / "vulkan/implicit_layer.d")
    return laptop


def test_mesas_layer_told_to_list(device_select):
    """https://github.com/pythonlover02/volt-gui/issues/49"""
    report = device_select.report(status=3, env={"MESA_VK_DEVICE_SELECT": "list"})
    (problem,) = problems(report, "error")
    assert "MESA_VK_DEVICE_SELECT=list" in problem["message"]
    assert problem["hint"].startswith("Unset MESA_VK_DEVICE_SELECT.")


def test_a_gate_is_about_what_mesas_layer_leaves_to_programs(device_select):
    force = "MESA_VK_DEVICE_SELECT_FORCE_DEFAULT_DEVICE"
    device_select.env["MESA_VK_DEVICE_SELECT"] = "8086:73bf"
    device_select.run("check", "--require", "type=discrete", status=0)
    device_select.env[force] = "1"
    report = device_select.report()
    assert (names(report, force), codes(report)) == ([f"H100 {SECOND}"], ["layer-hides-device"])
    assert force in device_select.run("check", "--require", "type=discrete", status=1).stdout
    assert device_select.run("pick", "--require", "type=discrete", status=1).stdout == ""


@pytest.mark.parametrize("variable", ["VK_INSTANCE_LAYERS", "VK_LOADER_LAYERS_ENABLE"])
@pytest.mark.parametrize("action", ["segv", "error"])
def test_a_layer_that_a_variable_forces_on_is_not_taken_for_the_drivers(each_loader, variable, action):
    Driver(each_loader, Device("healthy"))
    name = add_layer(each_loader, "vkCreateInstance", action)
    folder = each_loader.data / "vulkan"
    (folder / "implicit_layer.d").rename(folder / "explicit_layer.d")
    report = each_loader.report(status=3, env={variable: name})
    assert (len(report["devices"]), codes(report)) == (1, ["layer-failed"])
    assert f"{variable}={name}" in report["problems"][0]["message"]


def add_cut_off_manifest(machine):
    path = machine.folder / "invalid.json"
    path.write_text("{")
    machine.add_manifest(path)
    Driver(machine, Device("healthy"))
    return str(path)


def test_a_crashing_layer_is_named_beside_an_invalid_manifest(each_loader):
    add_cut_off_manifest(each_loader)
    add_layer(each_loader, "vkCreateInstance", "segv")
    assert {"layer-failed", "manifest-invalid"} <= set(codes(each_loader.report(status=3)))


def test_an_invalid_manifest_that_stops_the_loader_for_every_program(machine):
    """Under Debian 12's loader, vulkaninfo too fails there."""
    path = add_cut_off_manifest(machine)
    report = machine.report(status=None)
    if report["instance"]["apiVersion"] != "1.3.239":
        pytest.skip("the system's loader is not Debian 12's")
    assert (names(report, path), codes(report)) == (
        ["healthy"],
        ["manifest-stops-loader", "manifest-invalid"],
    )
    machine.run("check", "--require", "apiVersion>=1.0", status=1)
    use_new_loader(machine)
    assert codes(machine.report()) == ["manifest-invalid"]
    machine.run("check", "--require", "apiVersion>=1.0", status=0)
