"""Every query, against a test device that has everything, with real display servers."""

import re

import pytest

from support import coverage
from support.answers import DISPLAYS, SURFACES, AnyBit
from support.driver import Device, Driver
from support.pinned import PINNED_VERSION, registry
from support.reports import as_reported, differences, flatten, problems
from support.values import number_of

SURFACE_NUMBERS = dict(zip(("headless", "xcb", "xlib", "wayland", "win32"), SURFACES.values(), strict=True))
MODES = [display << 8 | index for display in DISPLAYS for index in range(2)]
# The numbers that a report gives to handles, as indexes into the driver's own.
HANDLES = {"display": DISPLAYS, "currentDisplay": DISPLAYS, "displayMode": MODES, "mode": MODES}
# These fill sections of their own, which test_structs.py checks.
IN_SECTIONS = {
    "vkGetPhysicalDeviceFeatures2",
    "vkGetPhysicalDeviceProperties2",
    "vkGetPhysicalDeviceMemoryProperties2",
    "vkGetPhysicalDeviceQueueFamilyProperties2",
    "vkGetPhysicalDeviceFormatProperties2",
    "vkGetPhysicalDeviceQueueFamilyDataGraphPropertiesARM",
    "vkGetPhysicalDeviceQueueFamilyDataGraphEngineOperationPropertiesARM",
    "vkEnumerateDeviceExtensionProperties",
}
DEVICE_QUERIES = [
    name
    for name, query in registry().queries.items()
    if query.parameters[0].type == "VkPhysicalDevice"
    and name not in IN_SECTIONS | coverage.EXCLUDED_QUERIES.keys()
]
CHAINED_ONLY_WITH = {
    "VkExternalImageFormatProperties": "handleType",
    "VkFilterCubicImageViewImageFormatPropertiesEXT": "imageViewType",
}
SLOW_OR_INTRUSIVE = ("ImageFormatProperties", "QualityLevel", "Display", "Surface", "Present")


@pytest.fixture(scope="module")
def displays(x_display, wayland_display):
    return {"DISPLAY": x_display, "WAYLAND_DISPLAY": wayland_display}


@pytest.fixture(scope="module")
def default(new_machine, displays):
    return coverage.Run(new_machine(), env=displays)


@pytest.fixture(scope="module")
def full(new_machine, displays):
    return coverage.Run(new_machine(), "--full", env=displays)


def in_drivers_terms(value, key=None):
    if isinstance(value, dict):
        return {name: in_drivers_terms(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [in_drivers_terms(item, key) for item in value]
    if key in HANDLES and value != "wayland":
        return 0 if value == "none" else HANDLES[key][value]
    return SURFACE_NUMBERS[value] if key == "surface" else value


def matches(answer, inputs):
    def same(wanted, given):
        if isinstance(wanted, AnyBit):
            return wanted.name in given
        return wanted == given or (wanted != "OpticalFlow" and number_of(wanted) == number_of(given))

    return all(name in inputs and same(wanted, inputs[name]) for name, wanted in answer.when.items())


def shaped(query, record):
    """A record in the shape that docs/report-format.md gives."""
    rest = dict(record)

    def take(type_name):
        if type_name in rest:
            return rest.pop(type_name)
        (wrapped,) = registry().structs[type_name].values
        return {wrapped.name: rest.pop(wrapped.type)}

    outputs = {output.name: take(output.type) for output in query.outputs}
    value = outputs if len(outputs) > 1 else outputs.popitem()[1]
    return as_reported(value | rest) if rest else as_reported(value)


def expected_output(query, answer):
    if answer.value is None:
        return answer.result
    if isinstance(answer.value, list):
        return [shaped(query, record) for record in answer.value]
    return shaped(query, answer.value)


def rows_of(reported):
    """(inputs, output) for each call that an entry of `queries` stands for."""
    if not (
        reported and isinstance(reported, list) and isinstance(reported[0], dict) and "input" in reported[0]
    ):
        yield {}, reported
        return
    for row in reported:
        inputs = flatten(in_drivers_terms(row["input"]))
        formats = inputs.get("format")
        for name in formats if isinstance(formats, list) else [formats]:
            yield inputs | {"format": name}, row["output"]


@pytest.mark.parametrize("name", DEVICE_QUERIES)
def test_each_row_has_the_drivers_answer_to_its_inputs(full, name):
    query, answers = registry().queries[name], full.device.answers[name]
    key = "display" if query.outputs and query.outputs[0].type == "VkDisplayKHR" else None
    given = set()
    for inputs, output in rows_of(full.report["devices"][0]["queries"][name]):
        index = next(index for index, answer in enumerate(answers) if matches(answer, inputs))
        given.add(index)
        expected = expected_output(query, answers[index])
        for struct, needed in CHAINED_ONLY_WITH.items():
            if name.endswith("DeviceImageFormatProperties2") and needed not in inputs:
                del expected[struct]
        assert differences(in_drivers_terms(output, key), expected) == [], inputs
    unasked = [answer.when for index, answer in enumerate(answers) if index not in given and answer.value]
    assert unasked == []


def test_every_query_is_asked_or_excluded_with_a_reason(full):
    assert sorted(registry().queries.keys() - full.queries - coverage.EXCLUDED_QUERIES.keys()) == []
    assert coverage.EXCLUDED_QUERIES.keys() <= registry().queries.keys()
    assert len(registry().queries) == 77 or registry().version != PINNED_VERSION
    assert full.report["devices"][0]["notAsked"] == []


def test_every_output_struct_is_asked_or_excluded_with_a_reason(full):
    seen = {name for call in full.calls for name in call["structs"]}
    nested = {"VkPhysicalDeviceLayeredApiPropertiesKHR", "VkPhysicalDeviceLayeredApiVulkanPropertiesKHR"}
    layered = full.report["devices"][0]["properties"]["VkPhysicalDeviceLayeredApiPropertiesListKHR"]
    assert nested & layered["pLayeredApis"][1].keys()
    assert coverage.output_structs() - seen - nested == coverage.EXCLUDED_STRUCTS.keys()


def test_the_coverage_page_is_up_to_date(default, full):
    assert coverage.DOCUMENT.read_text() == coverage.document(default, full)


def test_the_default_leaves_out_just_the_slow_and_intrusive_queries_and_says_so(default, full):
    later = full.queries - default.queries - coverage.EXCLUDED_QUERIES.keys()
    assert later == {
        name
        for name in full.queries - coverage.EXCLUDED_QUERIES.keys()
        if any(word in name for word in SLOW_OR_INTRUSIVE)
    }
    device = default.report["devices"][0]
    assert set(device["notAsked"]) == later | {"vkEnumerateDeviceExtensionProperties"}  # for each layer
    assert not later & device["queries"].keys()
    assert not [call for call in default.calls if call["command"] in SURFACES]
    assert device["queries"].items() <= full.report["devices"][0]["queries"].items()


def test_equal_image_limits_are_grouped(full):
    rows = full.report["devices"][0]["queries"]["vkGetPhysicalDeviceImageFormatProperties2"]
    without_format = [str((row["input"] | {"format": None}, row["output"])) for row in rows]
    assert len(set(without_format)) == len(rows)
    assert max(len(row["input"]["format"]) for row in rows) > 20


def test_older_forms_answer_where_the_newer_are_missing(machine):
    device = Device(version="1.0", extensions=["VK_KHR_surface", "VK_EXT_headless_surface", "VK_KHR_display"])
    driver = Driver(machine, device, log=True)
    queries = machine.report("--full")["devices"][0]["queries"]
    assert {call["command"] for call in driver.calls()} >= coverage.SUCCESSORS.keys()
    for name in set(coverage.SUCCESSORS.values()) - IN_SECTIONS:
        rows = list(rows_of(queries[name]))
        assert rows, name
        for inputs, output in rows:
            answer = next(answer for answer in device.answers[name] if matches(answer, inputs))
            assert (
                differences(in_drivers_terms(output), expected_output(registry().queries[name], answer)) == []
            )


@pytest.mark.parametrize("variable", ["DISPLAY", "WAYLAND_DISPLAY"])
@pytest.mark.parametrize("state", ["unset", "empty", "dead"])
def test_a_missing_display_costs_a_note(machine, dead_display, variable, state):
    dead = dead_display if variable == "DISPLAY" else machine.folder / "run/gone"
    platforms = [
        "VK_KHR_xcb_surface",
        "VK_KHR_xlib_surface",
        "VK_KHR_wayland_surface",
        "VK_EXT_headless_surface",
    ]
    Driver(machine, Device(extensions=["VK_KHR_surface", *platforms]))
    report = machine.report("--full", env={variable: {"unset": None, "empty": "", "dead": dead}[state]})
    assert problems(report, "note", variable)
    assert problems(report) == problems(report, "note")
    rows = report["devices"][0]["queries"]["vkGetPhysicalDeviceSurfaceCapabilities2KHR"]
    assert {row["input"]["surface"] for row in rows} == {"headless"}


@pytest.mark.parametrize(
    ("arguments", "needs_formats"),
    [
        ([], False),
        (["--format=csv", "--column", "VK_KHR_swapchain"], False),
        (["get", "vramBytes", "maxViewports"], False),
        (["check", "--require", "maxViewports >= 1", "--require", "apiVersion>=1.1"], False),
        (["--format=csv", "--column", "R8_UNORM.bufferFeatures"], True),
        (["get", "vramBytes", "fingerprint"], True),
        (["check", "--require", "VK_FORMAT_R8_UNORM"], True),
    ],
)
def test_the_driver_is_asked_only_what_the_output_needs(machine, arguments, needs_formats):
    driver = Driver(machine, Device(), log=True)
    live = machine.run(*arguments).stdout
    assert bool(driver.calls("vkGetPhysicalDeviceFormatProperties2")) == needs_formats
    machine.run("-o", "whole.json", status=0)
    saved = machine.run(*arguments, "--from", "whole.json").stdout
    assert re.sub(r"\d\d:\d\d:\d\dZ", "", live) == re.sub(r"\d\d:\d\d:\d\dZ", "", saved)
