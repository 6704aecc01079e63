"""Code that nobody here wrote: Mesa's drivers, Arm's layer, Khronos's validation layer and vulkaninfo."""

import re
import subprocess

import pytest

from support import real_drivers, vulkaninfo
from support.answers import OPTICAL_FLOW, TOSA
from support.device import every_extension
from support.driver import Device, Driver
from support.paths import CONDA
from support.registry import Registry
from support.reports import problems
from support.vulkaninfo_text import parse_text

PEERS = {
    "lavapipe": (real_drivers.SYSTEM_VULKANINFO, "1.3", [["--show-formats"], ["--show-tool-props"]]),
    # This vulkaninfo asks every device for shading rates, and so crashes on lavapipe near the end of
    # --show-all. What it printed until then counts, and the other runs give the rest.
    "new_lavapipe": (
        real_drivers.NEW_VULKANINFO,
        "1.4",
        [["--show-all"], ["--show-formats", "--show-tool-props"]],
    ),
}


def peer_output(machine, program, *arguments):
    command = ["stdbuf", "-oL", program, *arguments]
    return subprocess.run(
        command, env=machine.environment(), cwd=machine.home, capture_output=True
    ).stdout.decode()


def assert_agreement(report, output, version, at_least):
    comparison = vulkaninfo.compare(report, output, version)
    assert not comparison.differences, "\n".join(comparison.differences[:30])
    assert comparison.compared > at_least


@pytest.mark.parametrize("driver", PEERS)
def test_every_value_in_vulkaninfos_json_agrees(request, driver):
    machine = request.getfixturevalue(driver)
    program, version, _ = PEERS[driver]
    peer_output(machine, program, "--json", "-o", "profile.json")
    assert_agreement(machine.report(), (machine.home / "profile.json").read_text(), version, at_least=1000)


@pytest.mark.parametrize("driver", PEERS)
def test_all_of_vulkaninfos_text_is_in_the_full_report(request, driver, x_display):
    machine = request.getfixturevalue(driver)
    program, version, runs = PEERS[driver]
    machine.env |= {"DISPLAY": x_display, "VK_LAYER_PATH": "/usr/share/vulkan/explicit_layer.d"}
    report = machine.report("--full")
    for arguments in runs:
        output = peer_output(machine, program, *arguments)
        assert "VK_KHR_xcb_surface]" in output or "Surface types" in output
        assert_agreement(report, output, version, at_least=400)


def test_the_comparison_notices_a_wrong_or_missing_value(lavapipe):
    output = peer_output(lavapipe, real_drivers.SYSTEM_VULKANINFO, "--show-formats")
    report = lavapipe.report("--full")
    (device,) = report["devices"]
    device["properties"]["VkPhysicalDeviceProperties"]["limits"]["maxImageDimension2D"] += 1
    device["features"]["VkPhysicalDeviceVulkan12Features"]["timelineSemaphore"] ^= True
    device["formats"]["VK_FORMAT_R8_UNORM"]["VkFormatProperties"]["bufferFeatures"].pop()
    del device["extensions"]["VK_KHR_swapchain"]
    assert len(vulkaninfo.compare(report, output + "\nNew Section:\n\tsize = 1\n", "1.3").differences) == 5


@pytest.mark.parametrize("family", ["navi21", "gfx1100", "polaris10"])
def test_radv_with_no_card_is_reported_whole(each_loader, family):
    real_drivers.add_radv(each_loader, family)
    report = each_loader.report()
    (device,) = report["devices"]
    assert device["properties"]["VkPhysicalDeviceShaderCoreProperties2AMD"].keys() == {
        "shaderCoreFeatures",
        "activeComputeUnitCount",
    }
    assert device["properties"]["VkPhysicalDeviceShaderCorePropertiesAMD"]["wavefrontSize"] == 64
    assert None not in [
        *device["features"].values(),
        *device["properties"].values(),
        *device["formats"].values(),
    ]
    assert len(device["features"]) > 70
    assert device["queueFamilies"]
    assert problems(report, "error") == []


def test_arms_emulation_layer_gives_its_tosa_properties(arm_emulation):
    (device,) = arm_emulation.report()["devices"]
    tosa, optical_flow = device["queueFamilies"][0]["dataGraph"]
    assert tosa["operation"]["name"] == "TOSA.001000.1"
    assert tosa[TOSA] == {
        "pProfiles": [
            {"name": "Emulation Layer", "qualityFlags": ["VK_DATA_GRAPH_TOSA_QUALITY_CONFORMANT_ARM"]}
        ],
        "pExtensions": [],
        "level": "VK_DATA_GRAPH_TOSA_LEVEL_8K_ARM",
    }
    assert optical_flow[OPTICAL_FLOW]["maxWidth"] == 8192


def test_surfaces_on_real_servers(lavapipe, x_display, wayland_display):
    report = lavapipe.report("--full", env={"DISPLAY": x_display, "WAYLAND_DISPLAY": wayland_display})
    queries = report["devices"][0]["queries"]
    formats, modes = (
        {row["input"]["surface"]: row["output"] for row in queries[f"vkGetPhysicalDeviceSurface{name}KHR"]}
        for name in ("Formats2", "PresentModes")
    )
    usual = {"format": "VK_FORMAT_B8G8R8A8_SRGB", "colorSpace": "VK_COLOR_SPACE_SRGB_NONLINEAR_KHR"}
    for surface in ("xcb", "xlib", "wayland"):
        assert usual in [item["surfaceFormat"] for item in formats[surface]]
        assert "VK_PRESENT_MODE_FIFO_KHR" in modes[surface]


def complaints_about_known_names(log):
    """The layer's messages, less those about an sType or enumerant that its own registry lacks."""
    known = set(Registry(CONDA / "share/vulkan/registry/vk.xml").numbers.values())

    def is_about_a_newer_name(message):
        unknown = re.search(r"unknown VkStructureType \((\d+)\)|\((\d+)\) does not fall within", message)
        return unknown and int(unknown[1] or unknown[2]) not in known

    messages = re.split(r"(?m)^(?=Validation \w+)", log)
    return [message for message in messages if message.strip() and not is_about_a_newer_name(message)]


def test_the_validation_layer_has_nothing_to_say_on_lavapipe(new_lavapipe, validation, x_display):
    report = new_lavapipe.report("--full", env={"DISPLAY": x_display})
    tools = report["devices"][0]["queries"]["vkGetPhysicalDeviceToolProperties"]
    assert "VK_LAYER_KHRONOS_validation" in [tool["layer"] for tool in tools]
    assert complaints_about_known_names(validation()) == []


def test_the_validation_layer_has_nothing_to_say_on_a_device_with_every_extension_it_knows(
    machine, validation, x_display, wayland_display
):
    known = Registry(CONDA / "share/vulkan/registry/vk.xml").extensions
    Driver(machine, Device.everything(extensions=[name for name in every_extension() if name in known]))
    machine.report("--full", env={"DISPLAY": x_display, "WAYLAND_DISPLAY": wayland_display})
    assert complaints_about_known_names(validation()) == []


def test_the_validation_layer_is_heard_when_it_does_object(new_lavapipe, validation):
    """vulkaninfo leaves sType unset in its arrays."""
    assert parse_text(peer_output(new_lavapipe, real_drivers.NEW_VULKANINFO, "--show-all"))
    assert [message for message in complaints_about_known_names(validation()) if "sType" in message]
