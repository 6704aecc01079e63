"""capsdump's own reports, read back, and their schema."""

import json

import pytest
from jsonschema import Draft202012Validator

from support.driver import Device, Driver, Fault
from support.foreign import capsviewer, imported
from support.schema import report_validator, schema_errors

ABSENT = object()


def changed(report, path, value):
    *parents, last = (int(key) if key.isdigit() else key for key in path.split("."))
    holder = report
    for key in parents:
        holder = holder[key]
    if value is ABSENT:
        del holder[last]
    else:
        holder[last] = value
    return report


def assert_round_trip(machine, *arguments):
    """A capture is valid, and comes back with the same bytes and status."""
    live = machine.run("--json", *arguments)
    assert schema_errors(live.json) == []
    (machine.home / "saved.json").write_bytes(live.output)
    assert machine.run("--from", "saved.json", "--json", status=live.returncode).output == live.output
    return live.json


@pytest.mark.parametrize("options", [[], ["--full"], ["--anonymous"], ["--probe"]], ids=str)
def test_lavapipe_comes_back(each_lavapipe, options):
    assert assert_round_trip(each_lavapipe, *options)["devices"]


@pytest.mark.parametrize("driver", ["radv", "arm_emulation"])
def test_other_real_drivers_come_back(request, driver):
    assert assert_round_trip(request.getfixturevalue(driver))["devices"]


def test_every_struct_and_query_comes_back(machine):
    Driver(machine, Device.everything("all"))
    Driver(machine, Device("old", version="1.1"))
    assert len(assert_round_trip(machine)["devices"]) == 2


@pytest.mark.parametrize(
    "command",
    [
        "vkGetPhysicalDeviceFeatures2",
        "vkGetPhysicalDeviceProperties2",
        "vkGetPhysicalDeviceMemoryProperties2",
        "vkGetPhysicalDeviceQueueFamilyProperties2",
        "vkEnumeratePhysicalDevices",
    ],
)
def test_a_report_of_a_crash_comes_back(machine, command):
    Driver(machine, Device("sick"), faults=[Fault(command, "segv")])
    assert "error" in {problem["severity"] for problem in assert_round_trip(machine)["problems"]}


def test_a_report_of_no_device_comes_back(machine):
    assert assert_round_trip(machine)["devices"] == []


def test_unknown_keys_come_back_byte_for_byte(machine):
    report = imported(machine, capsviewer())
    report = {"first": [2**64 - 1, -(2**63), 0.1, 1.0, "\u0000\n\U0001f600", {}, []], **report}
    report["devices"][0]["features"]["VkPhysicalDeviceFromTheFuture"] = {"z": True, "a": None}
    report["devices"][0]["summary"]["mood"] = "calm"
    report["host"]["name"] = None
    text = json.dumps(report, indent=2).replace("ud83d\\ude00", "uD83D\\uDE00") + "\n"
    (machine.home / "node7.json").write_text(text)
    assert machine.run("--from", "node7.json", "--json", status=0).stdout == text
    assert schema_errors(report) == []


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        ("schemaVersion", 3, "has schemaVersion 3, and this capsdump reads only 1 to 2"),
        ("schemaVersion", "1", "`schemaVersion` must be a whole number"),
        ("schemaVersion", 0, "`schemaVersion` must be a whole number"),
        ("devices", {}, "`devices` must be an array"),
        ("devices", ABSENT, "`devices` must be an array"),
        ("devices.0", None, "`devices.0` must be an object"),
        ("devices.0.summary.name", 5, "`devices.0.summary.name` must be a string"),
        ("devices.0.features.VkPhysicalDeviceFeatures", [], ".VkPhysicalDeviceFeatures` must be an object"),
        ("devices.0.memory.memoryHeaps", 1, "`devices.0.memory.memoryHeaps` must be an array"),
        ("problems.0", "oops", "`problems.0` must be an object"),
    ],
)
def test_a_later_or_damaged_report_is_refused(machine, path, value, cause):
    (machine.home / "r.json").write_text(json.dumps(changed(imported(machine, capsviewer()), path, value)))
    message = machine.run("--from", "r.json", status=2).stderr
    assert "r.json: " in message
    assert cause in message


def test_the_schema_is_a_schema():
    Draft202012Validator.check_schema(report_validator().schema)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("schemaVersion", 1),
        ("capturedAt", "yesterday"),
        ("host.os", ABSENT),
        ("devices.0.summary.type", "DISCRETE_GPU"),
        ("devices.0.summary.vramBytes", "8 GiB"),
        ("devices.0.fingerprint", ABSENT),
        ("devices.0.extensions.VK_KHR_swapchain", "70"),
        ("devices.0.features.VkPhysicalDeviceFeatures.wideLines", 1),
        ("devices.0.memory.memoryHeaps.0.flags", 1),
        ("devices.0.formats.VK_FORMAT_R8_UNORM.VkFormatProperties.bufferFeatures", ["SAMPLED"]),
        ("devices.0.queries", {"vkSomething": [{"input": {}}]}),
        ("devices.0.probes", {"compute": {"status": "ok", "detail": ""}}),
        ("problems.0.severity", "fatal"),
    ],
)
def test_the_schema_refuses_a_wrong_layout(machine, path, value):
    assert schema_errors(changed(imported(machine, capsviewer()), path, value))


def test_an_exported_profile_reads_as_a_report(machine):
    profile = machine.run("--from", "-", "--format", "profile", input=json.dumps(capsviewer()), status=0)
    report = imported(machine, profile.output)
    assert schema_errors(report) == []
    assert report["source"]["format"] == "profile"
    (device,) = report["devices"]
    assert (device["summary"]["name"], device["summary"]["apiVersion"]) == ("Small GPU", "1.3.250")
    assert device["features"]["VkPhysicalDeviceFeatures"]["wideLines"] is True
