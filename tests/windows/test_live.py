"""Captures under Wine. Every process there is elevated, so the loader ignores VK_DRIVER_FILES."""

import shutil

import pytest

from support import real_drivers
from support.builds import output
from support.driver import Device, Fault
from support.processes import processes_using, wait_until
from support.schema import schema_errors
from support.wine import BUILD, windows_path

NVIDIA, AMD = 0x10DE, 0x1002


def names(report):
    return [device["summary"]["name"] for device in report["devices"]]


def statuses(report):
    return {driver["manifest"].rpartition("\\")[2]: driver["status"] for driver in report["drivers"]}


def complaints(report):
    return [problem for problem in report["problems"] if problem["severity"] != "note"]


def running(program):
    """The processes that have this Windows program loaded."""
    return processes_using(f"/{program}")


def test_lavapipe_has_the_features_and_limits_that_it_has_on_linux(windows, lavapipe):
    real_drivers.add_lavapipe(windows)
    report, on_linux = windows.report(), lavapipe.report()
    assert schema_errors(report) == []
    assert (report["host"]["platform"], report["host"]["os"]) == ("windows", "Windows 10")
    (ours,), (theirs,) = report["devices"], on_linux["devices"]
    assert ours["features"]["VkPhysicalDeviceFeatures"] == theirs["features"]["VkPhysicalDeviceFeatures"]
    assert (
        ours["properties"]["VkPhysicalDeviceProperties"] == theirs["properties"]["VkPhysicalDeviceProperties"]
    )


def test_lavapipe_presents_to_a_win32_surface_and_passes_probes(windows):
    real_drivers.add_lavapipe(windows)
    (device,) = windows.report("--full", "--probe")["devices"]
    assert device["queries"]["vkGetPhysicalDeviceSurfaceSupportKHR"] == [
        {"input": {"surface": "win32", "queueFamilyIndex": 0}, "output": True}
    ]
    passed = {name for name, probe in device["probes"].items() if probe["status"] == "passed"}
    assert passed >= {"compute", "memory"}


def test_without_a_loader_the_hint_is_windowss(windows):
    windows.env["WINEDLLOVERRIDES"] += ";vulkan-1="
    (problem,) = complaints(windows.report(status=4))
    assert (problem["code"], problem["where"]) == ("no-loader", "vulkan-1.dll")
    assert "Debian" not in problem["hint"]


def test_drivers_come_from_the_registry_and_each_has_a_status(khronos):
    khronos.add_driver(Device("first"), name="first")
    khronos.add_driver(Device("turned off"), name="off", registered=1)
    khronos.add_driver(name="empty")
    khronos.add_driver(Device("gone"), name="gone").library.unlink()
    khronos.add_driver(Device("broken"), name="broken").manifest.write_text("{")
    report = khronos.report()
    assert schema_errors(report) == []
    assert names(report) == ["first"]
    assert statuses(report) == {
        "first_icd.json": "has-devices",
        "empty_icd.json": "no-hardware",
        "gone_icd.json": "library-missing",
        "broken_icd.json": "invalid-manifest",
    }


@pytest.mark.parametrize("place", ["load", "vkCreateInstance", "vkEnumeratePhysicalDevices"])
@pytest.mark.parametrize(
    ("action", "value", "words"),
    [
        ("segv", 0, "crashed (access violation)"),
        ("overflow", 0, "crashed (stack overflow)"),
        ("abort", 0, "crashed (abort)"),
        ("exit", 7, "exit status 7"),
        ("hang", 0, "stopped answering"),
    ],
)
def test_a_broken_driver_costs_only_itself(khronos, place, action, value, words):
    khronos.add_driver(Device("sick"), faults=[Fault(place, action, value)], name="sick")
    khronos.add_driver(Device("healthy"), name="healthy")
    report = khronos.report("--timeout", 3 if action == "hang" else 60, status=3)
    assert names(report) == ["healthy"]
    (problem,) = complaints(report)
    assert words in problem["message"]
    assert "sick_icd.json" in problem["where"]
    wait_until(lambda: not running("programs/capsdump.exe"))


def test_a_crash_in_one_query_costs_only_that_query(khronos):
    device = Device("sick", extensions=["VK_EXT_tooling_info"])
    khronos.add_driver(
        device, faults=[Fault("vkGetPhysicalDeviceToolProperties", "segv"), Fault("load", "print")]
    )
    result = khronos.run("--json", status=3)
    (found,) = result.json["devices"]
    assert found["queries"]["vkGetPhysicalDeviceToolProperties"] is None
    assert found["features"] == device.features
    assert result.stderr == "capsdump: from Vulkan: noise on standard error\n"


def test_no_process_outlives_a_killed_capture(khronos):
    driver = khronos.add_driver(
        Device(), faults=[Fault("vkCreateInstance", "fork"), Fault("vkEnumeratePhysicalDevices", "hang")]
    )
    with khronos.start("--timeout", 60) as process:
        wait_until(lambda: driver.struck() and running("winver.exe"))
        process.kill()
    wait_until(lambda: not running("winver.exe") and not running("programs/capsdump.exe"))


def test_full_screen_exclusive_and_win32_handles_are_asked_about(khronos):
    extensions = [
        "VK_KHR_surface",
        "VK_KHR_win32_surface",
        "VK_KHR_get_surface_capabilities2",
        "VK_KHR_swapchain",
        "VK_EXT_full_screen_exclusive",
    ]
    driver = khronos.add_driver(Device(extensions=extensions), log=True)
    queries = khronos.report("--full")["devices"][0]["queries"]
    exclusive = [
        row["output"].get("VkSurfaceCapabilitiesFullScreenExclusiveEXT")
        for row in queries["vkGetPhysicalDeviceSurfaceCapabilities2KHR"]
    ]
    assert [answer and list(answer) for answer in exclusive] == [None, ["fullScreenExclusiveSupported"]]
    assert queries["vkGetPhysicalDeviceWin32PresentationSupportKHR"]
    (call, *_) = driver.calls("vkGetPhysicalDeviceSurfacePresentModes2EXT")
    assert call["inputs"]["VkSurfaceFullScreenExclusiveWin32InfoEXT.hmonitor"] != 0
    handle_types = {
        row["input"].get("VkPhysicalDeviceExternalImageFormatInfo", {}).get("handleType")
        for row in queries["vkGetPhysicalDeviceImageFormatProperties2"]
    }
    assert "VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_WIN32_BIT" in handle_types
    assert "VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT" not in handle_types


def test_a_luid_is_shown_and_selects_its_device(khronos):
    khronos.add_driver(
        *(Device(f"GPU {n}", deviceLUID=f"c{n}b0000000000000", deviceLUIDValid=True) for n in (1, 2))
    )
    assert "c2b0000000000000" in khronos.run(status=0).stdout
    assert names(khronos.report("--device", "c2b0000000000000")) == ["GPU 2"]


def test_cards_links_and_adapters_drivers_come_from_the_list_of_devices(khronos):
    driver = khronos.add_driver(
        Device("Radeon", vendorID=AMD, deviceID=0x73BF, pci="0000:0c:00.0"), name="radeon"
    )
    slot = khronos.add_pci_device(0x1022, 0x1483, base_class=6, max_generation=4)
    link = {"max_generation": 4, "max_width": 16}
    upstream = khronos.add_pci_device(AMD, 0x1478, base_class=6, parent=slot, generation=1, width=4, **link)
    downstream = khronos.add_pci_device(AMD, 0x1479, base_class=6, parent=upstream)
    values = {"VulkanDriverName": [windows_path(driver.manifest), "C:\\second.json"]}
    khronos.add_pci_device(
        AMD,
        0x73BF,
        "amdwddmg",
        values,
        base_class=3,
        bus=12,
        address=0,
        parent=downstream,
        generation=4,
        width=16,
        **link,
    )
    report = khronos.report()
    assert statuses(report) == {"radeon_icd.json": "has-devices", "second.json": "invalid-manifest"}
    (card,) = report["host"]["pciGpus"]
    assert (card["address"], card["kernelDriver"], card["devices"]) == ("0000:0c:00.0", "amdwddmg", [0])
    assert card["link"].items() >= {"width": 4, "maxWidth": 16, "speed": 16}.items()


@pytest.mark.parametrize(
    ("service", "problem", "words"), [("BasicDisplay", 0, "driver"), ("nvlddmkm", 43, "43")]
)
def test_a_card_without_a_device_gets_windowss_cure(khronos, service, problem, words):
    khronos.add_pci_device(NVIDIA, 0x2482, service, {}, base_class=3, bus=1, address=0, problem=problem)
    (found,) = (
        problem for problem in khronos.report(status=4)["problems"] if problem["where"] == "0000:01:00.0"
    )
    assert words in found["message"] + found["hint"]
    assert not any(word in found["hint"] for word in ("kernel log", "module", "Debian"))


def test_the_dll_serves_a_host_with_a_german_locale(khronos):
    khronos.add_driver(Device(lineWidthGranularity=0.5))
    for path in (BUILD / "capsdump.dll", BUILD / "tests/windows_host.exe"):
        shutil.copy(path, khronos.programs)
    assert (
        output("wine", khronos.programs / "windows_host.exe", env=khronos.environment(), timeout=60)
        == "captured 0, checked 0, half is 0,5\n"
    )
