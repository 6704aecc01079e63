"""What holds for all three of the other tools' formats."""

import json

import pytest

from support.foreign import SAMPLED, SAMPLES, imported, imported_device
from support.schema import schema_errors

pytestmark = pytest.mark.parametrize("kind", SAMPLES)


def test_each_becomes_the_same_report(machine, kind):
    report = imported(machine, SAMPLES[kind]())
    assert schema_errors(report) == []
    assert report["source"]["format"] == kind
    (device,) = report["devices"]
    summary = [device["summary"][key] for key in ("name", "vendor", "apiVersion", "driverVersion")]
    assert summary == ["Small GPU", "AMD", "1.3.250", "23.1.7"]
    assert device["extensions"] == {"VK_KHR_swapchain": 70}
    assert device["queueFamilies"][0]["VkQueueFamilyProperties"]["queueFlags"] == ["VK_QUEUE_GRAPHICS_BIT"]
    assert device["formats"]["VK_FORMAT_R8_UNORM"]["VkFormatProperties"]["optimalTilingFeatures"] == [SAMPLED]
    assert {problem["severity"] for problem in report["problems"]} == {"note"}


def test_what_is_missing_is_unknown(machine, kind):
    report = imported(machine, SAMPLES[kind]())
    (device,) = report["devices"]
    features = device["features"]["VkPhysicalDeviceFeatures"]
    assert [features[name] for name in ("wideLines", "depthBounds", "largePoints")] == [True, False, None]
    limits = device["properties"]["VkPhysicalDeviceProperties"]["limits"]
    assert {name: value for name, value in limits.items() if value is not None} == {
        "maxImageDimension2D": 16384
    }
    assert list(device["features"]) == ["VkPhysicalDeviceFeatures"]
    assert [report["capturedAt"], report["instance"]["extensions"], report["drivers"]] == [None] * 3


def test_an_unsupported_format_is_empty_and_one_never_asked_about_is_absent(machine, kind):
    formats = imported_device(machine, SAMPLES[kind]())["formats"]
    assert list(formats["VK_FORMAT_R8_SNORM"]["VkFormatProperties"].values()) == [[], [], []]
    assert "VK_FORMAT_A4R4G4B4_UNORM_PACK16" not in formats


def test_the_file_names_the_host_unless_anonymous(machine, kind):
    path = machine.home / "node (7),a.old.json"
    path.write_text(json.dumps(SAMPLES[kind]()))
    report = machine.report("--from", path)
    assert (report["host"]["name"], report["source"]["file"]) == ("node (7),a.old", path.name)
    assert "node" not in machine.run("--from", path, "--anonymous", "--json", status=0).stdout.replace(
        "Node", ""
    )
    assert imported(machine, SAMPLES[kind]())["host"]["name"] is None


def test_an_import_once_saved_comes_back_byte_for_byte(machine, kind):
    first = machine.run("--from", "-", "--json", input=json.dumps(SAMPLES[kind]()), status=0).output
    assert machine.run("--from", "-", "--json", input=first, status=0).output == first
