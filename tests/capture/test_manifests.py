"""The status of each driver manifest, and where manifests are looked for."""

import json
import re
from pathlib import Path

import pytest

from support.driver import Device, Driver, Fault
from support.libraries import compile_library
from support.paths import ROOT
from support.real_drivers import SYSTEM_MANIFESTS, require_native_build
from support.reports import assert_whole, codes, driver_entry, problems


@pytest.fixture
def healthy(machine):
    return Driver(machine, Device("healthy"), name="healthy")


def add_manifest(machine, library, **more):
    path = machine.folder / "other.json"
    description = {"library_path": str(library), "api_version": "1.3.0", **more}
    path.write_text(json.dumps({"file_format_version": "1.0.1", "ICD": description}))
    machine.add_manifest(path)
    return path


def test_each_device_is_traced_to_its_manifest(each_loader):
    drivers = [
        Driver(each_loader, Device("a"), Device("b")),
        Driver(each_loader),
        Driver(each_loader, Device("c")),
    ]
    report = each_loader.report()
    for driver in drivers:
        entry = driver_entry(report, driver.manifest)
        devices = [report["devices"][index] for index in entry["devices"]]
        assert sorted(device["summary"]["name"] for device in devices) == [
            model.name for model in driver.devices
        ]
        assert all(device["driverManifest"] == str(driver.manifest) for device in devices)
        assert entry["status"] == ("has-devices" if devices else "no-hardware")
        assert entry["library"] == str(driver.library)
    assert codes(report) == []


def test_mesas_drivers_without_their_hardware_are_quiet(lavapipe):
    if Path("/dev/dri").exists():
        pytest.skip("this machine has a GPU")
    report = lavapipe.report(env={"VK_DRIVER_FILES": SYSTEM_MANIFESTS})
    statuses = [entry["status"] for entry in report["drivers"]]
    assert sorted(set(statuses)) == ["has-devices", "no-hardware"]
    assert codes(report) == ["software-only"]


def test_initialization_failed_from_enumeration_means_no_hardware(each_loader, healthy):
    absent = Driver(
        each_loader, faults=[Fault("vkEnumeratePhysicalDevices", "error", "VK_ERROR_INITIALIZATION_FAILED")]
    )
    report = each_loader.report()
    assert driver_entry(report, absent.manifest)["status"] == "no-hardware"
    assert codes(report) == []


def test_a_stale_manifest_is_a_warning(each_loader, healthy):
    manifest = add_manifest(each_loader, each_loader.folder / "libgone.so")
    report = each_loader.report()
    assert driver_entry(report, manifest)["status"] == "library-missing"
    assert problems(report, "warning", ["library-missing", "libgone.so"])
    assert_whole(report, healthy.devices[0])


def test_a_missing_dependency_is_named(each_loader, healthy):
    needed = compile_library(each_loader.folder / "libneeded.so", "int needed;", "-Wl,-soname,libneeded.so.7")
    library = compile_library(
        each_loader.folder / "libdriver.so", "int driver;", "-Wl,--no-as-needed", needed
    )
    manifest = add_manifest(each_loader, library)
    report = each_loader.report()
    entry = driver_entry(report, manifest)
    assert (entry["status"], entry["detail"]) == ("dependency-missing", "libneeded.so.7")
    assert problems(report, "warning", "libneeded.so.7")


@pytest.mark.parametrize("sign", ["library_arch", "ELF class", "ELF machine"])
def test_a_driver_for_another_architecture_is_quiet(each_loader, healthy, sign):
    image = bytearray(healthy.library.read_bytes())
    other_bits = "32" if image[4] == 2 else "64"
    image[18 if sign == "ELF machine" else 4] ^= 3
    (each_loader.folder / "libforeign.so").write_bytes(image)
    more = {"library_arch": other_bits} if sign == "library_arch" else {}
    manifest = add_manifest(each_loader, each_loader.folder / "libforeign.so", **more)
    result = each_loader.run("--json", status=0)
    assert driver_entry(result.json, manifest)["status"] == "other-architecture"
    assert (codes(result.json), result.stderr) == ([], "")


@pytest.mark.parametrize(
    "fault",
    [Fault("vkCreateInstance", "null"), Fault("vkCreateInstance", "error", "VK_ERROR_INCOMPATIBLE_DRIVER")],
    ids=["no vkCreateInstance", "incompatible"],
)
def test_a_driver_that_refuses(each_loader, healthy, fault):
    driver = Driver(each_loader, Device(), faults=[fault])
    report = each_loader.report()
    assert driver_entry(report, driver.manifest)["status"] == "refused"
    assert codes(report) == ["driver-refused"]


def test_a_driver_that_hangs_has_timed_out(machine, healthy):
    driver = Driver(machine, Device(), faults=[Fault("vkCreateInstance", "hang")])
    assert driver_entry(machine.report("--timeout=1", status=3), driver.manifest)["status"] == "timed-out"


@pytest.mark.parametrize("text", ["", "{", "[]", '{"ICD": {"library_path": 7}}', None])
def test_a_manifest_that_cannot_be_used(each_loader, healthy, text):
    manifest = each_loader.folder / "bad.json"
    if text is not None:
        manifest.write_text(text)
    each_loader.add_manifest(manifest)
    report = each_loader.report(status=None)
    assert driver_entry(report, manifest)["status"] == "invalid-manifest"
    assert codes(report) in (["manifest-invalid"], ["manifest-stops-loader", "manifest-invalid"])
    assert_whole(report, healthy.devices[0])


def test_a_library_path_relative_to_its_manifest(each_loader, healthy):
    healthy.manifest.write_text(healthy.manifest.read_text().replace(str(healthy.folder), "."))
    report = each_loader.report()
    assert driver_entry(report, healthy.manifest)["devices"] == [0]
    assert codes(report) == []


def test_the_documented_search_order(each_loader):
    places = [each_loader.folder / "added", each_loader.home / ".config/vulkan/icd.d"]
    places += [each_loader.folder / "config/vulkan/icd.d", each_loader.home / ".local/share/vulkan/icd.d"]
    places += [each_loader.data / "vulkan/icd.d"]
    manifests = []
    for index, place in enumerate(places):
        place.mkdir(parents=True, exist_ok=True)
        driver = Driver(each_loader, Device(f"GPU {index}"))
        manifests.append(str(driver.manifest.rename(place / driver.manifest.name)))
    report = each_loader.report(env={"VK_DRIVER_FILES": None, "VK_ADD_DRIVER_FILES": places[0]})
    ours = [entry for entry in report["drivers"] if not entry["manifest"].startswith("/etc/")]
    assert [(entry["manifest"], entry["status"]) for entry in ours] == [
        (path, "has-devices") for path in manifests
    ]


@pytest.mark.parametrize(
    ("variables", "seen"),
    [
        ({"VK_DRIVER_FILES": None, "VK_ICD_FILENAMES": "old"}, ["old"]),
        ({"VK_DRIVER_FILES": "new", "VK_ICD_FILENAMES": "old"}, ["new"]),
        ({"VK_DRIVER_FILES": "new", "VK_ADD_DRIVER_FILES": "old"}, ["new"]),
    ],
)
def test_the_old_and_the_new_variables(each_loader, variables, seen):
    manifests = {name: Driver(each_loader, Device(name)).manifest for name in ("old", "new")}
    report = each_loader.report(env={variable: manifests.get(name) for variable, name in variables.items()})
    assert [device["summary"]["name"] for device in report["devices"]] == seen
    assert [entry["manifest"] for entry in report["drivers"]] == [str(manifests[name]) for name in seen]


@pytest.mark.parametrize(
    "variable", [{"VK_LOADER_DRIVERS_DISABLE": "*unwanted*"}, {"VK_LOADER_DRIVERS_SELECT": "healthy*"}]
)
def test_a_driver_that_is_filtered_out_is_never_loaded(each_loader, healthy, variable):
    unwanted = Driver(each_loader, Device(), name="unwanted", log=True)
    report = each_loader.report(env=variable)
    assert driver_entry(report, unwanted.manifest)["status"] == "disabled"
    assert unwanted.calls() == []
    assert report["host"]["environment"].items() >= variable.items()


def test_a_loader_that_ignores_the_variables_is_noticed(machine, healthy):
    """As in an elevated process. Here a preloaded library hides the variable from the loader alone."""
    source = """
        #define _GNU_SOURCE
        #include <dlfcn.h>
        #include <stdlib.h>
        #include <string.h>
        char *secure_getenv(const char *name) {
            Dl_info caller;
            dladdr(__builtin_return_address(0), &caller);
            return strstr(caller.dli_fname, "libvulkan.so") && !strncmp(name, "VK_", 3) ? NULL : getenv(name);
        }"""
    preload = compile_library(machine.folder / "libelevated.so", source)
    installed = Driver(machine, Device("installed"))
    installed.manifest.rename(machine.data / "vulkan/icd.d/installed.json")
    sanitizer = machine.env["ASAN_OPTIONS"] + ":verify_asan_link_order=0"
    report = machine.report(
        env={"VK_DRIVER_FILES": healthy.manifest, "LD_PRELOAD": preload, "ASAN_OPTIONS": sanitizer}
    )
    assert problems(report, "warning", ["unlisted-driver", installed.library.name])


def test_the_environment_holds_only_what_changes_vulkan(machine, healthy):
    environment = machine.report(env={"DEPLOY_NOTE": "private", "VK_UNHEARD_OF": "1"})["host"]["environment"]
    assert environment["VK_DRIVER_FILES"] == str(healthy.manifest)
    assert not environment.keys() & {"DEPLOY_NOTE", "VK_UNHEARD_OF", "HOME", "PATH"}


def test_the_default_inventory_does_not_depend_on_the_display(machine, dead_display):
    fault = Fault("vkEnumeratePhysicalDevices", "truncate", 1, env="DISPLAY")
    Driver(machine, Device("first"), Device("second"), faults=[fault])
    assert len(machine.report(env={"DISPLAY": dead_display})["devices"]) == 2


def test_no_driver_at_all(each_loader):
    report = each_loader.report(status=4)
    assert (report["devices"], report["drivers"], codes(report)) == ([], [], ["no-device"])


@pytest.mark.parametrize("fault", ["exit", "segv"])
def test_no_device_outranks_the_crash_that_caused_it(machine, fault):
    Driver(machine, Device(), faults=[Fault("vkCreateInstance", fault)])
    assert codes(machine.report(status=4)) == ["driver-crashed", "no-device"]


def test_no_loader(machine, healthy):
    require_native_build()  # the emulator sets its own LD_LIBRARY_PATH
    (machine.folder / "libvulkan.so.1").write_bytes(b"")
    machine.env["LD_LIBRARY_PATH"] = f"{machine.folder}:{machine.env.get('LD_LIBRARY_PATH', '')}"
    report = machine.report(status=4)
    assert codes(report) == ["no-loader"]
    assert driver_entry(report, healthy.manifest)["status"] == "not-tried"
    assert "loader" in machine.run(status=4).stdout


def test_one_gpu_through_two_manifests_is_flagged_and_kept_twice(each_loader):
    for _ in range(2):
        Driver(each_loader, Device(pci="0000:03:00.0"))
    report = each_loader.report()
    assert (len(report["devices"]), codes(report)) == (2, ["duplicate-device"])


def test_a_leftover_copy_of_a_manifest(lavapipe):
    copy = lavapipe.folder / "leftover.json"
    copy.write_bytes(lavapipe.manifests[0].read_bytes())
    lavapipe.add_manifest(copy)
    report = lavapipe.report()
    assert (len(report["devices"]), sorted(codes(report))) == (2, ["duplicate-device", "software-only"])


def test_two_gpus_with_one_uuid_are_both_kept_and_not_flagged(each_loader):
    Driver(each_loader, Device(pci="0000:03:00.0"), Device(pci="0000:04:00.0"))
    report = each_loader.report()
    assert len({device["summary"]["uuid"] for device in report["devices"]}) == 1
    assert sorted(device["summary"]["pciAddress"] for device in report["devices"]) == [
        "0000:03:00.0",
        "0000:04:00.0",
    ]
    assert codes(report) == []


def test_the_manual_lists_every_problem_code_with_its_severity():
    in_source = re.findall(
        r'\{"(error|warning|note)", "([a-z-]+)"', (ROOT / "src/model/problems.c").read_text()
    )
    in_manual = re.findall(
        r"\| `([a-z-]+)` \| (error|warning|note) \| \S", (ROOT / "docs/problems.md").read_text()
    )
    assert len(in_source) > 30
    assert sorted((code, severity) for severity, code in in_source) == sorted(in_manual)
