"""Requirement files as people save them, and wrong ones."""

import json

import pytest

from support.audit import check, device, limits, profile, report, requirements
from support.foreign import capsviewer, vulkaninfo

CLEAN = json.dumps(requirements(limits(maxImageDimension2D=32768)), indent=1)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        f"// ours\n{CLEAN} /* end */",
        CLEAN.replace("32768", "32768,"),
    ],
    ids=["byte-order mark", "CRLF", "comments", "trailing comma"],
)
def test_reads_as_the_clean_file(machine, text):
    assert check(machine, text, status=1).json == check(machine, CLEAN, status=1).json


LOOP = {
    "profiles": {"VP_TEST_a": profile(profiles=["VP_TEST_b"]), "VP_TEST_b": profile(profiles=["VP_TEST_a"])}
}


@pytest.mark.parametrize(
    ("wanted", "on_line", "cause"),
    [
        (requirements(limits(maxViewports="many")), '"maxViewports"', "takes a number"),
        (requirements(limits(maxViewports=-1)), '"maxViewports"', "from 0 up"),
        (requirements(limits(maxViewports=None)), '"maxViewports"', "takes a number"),
        (requirements(limits(strictLines="yes")), '"strictLines"', "true or false"),
        (requirements(limits(pointSizeRange=[1, 2, 3])), '"pointSizeRange"', "at most 2"),
        (requirements(limits(pointSizeRange=1)), '"pointSizeRange"', "a list"),
        (requirements({"extensions": ["VK_KHR_swapchain"]}), '"extensions"', "an object"),
        (requirements({"extensions": {"VK_KHR_swapchain": True}}), '"VK_KHR_swapchain"', "a revision"),
        (requirements({"queueFamiliesProperties": [1]}), '"queueFamiliesProperties"', "structs by name"),
        (requirements({}, api="new"), '"api-version"', "a version"),
        (requirements({}, optionals=[[]]), '"optionals"', "names of blocks"),
        (requirements({}, optionals=["gone"]), '"gone"', "no block `gone`"),
        (requirements({}, profiles=["VP_TEST_gone"]), '"VP_TEST_gone"', "missing from the files given"),
        (requirements({}, profiles=["VP_TEST_one"]), '"VP_TEST_one"\n', "loops"),
        (LOOP, '"VP_TEST_a"\n', "loops"),
        ({"profiles": {"VP_TEST_one": {}}}, '"VP_TEST_one"', "has no `capabilities`"),
    ],
)
@pytest.mark.parametrize("start", ["", "\ufeff// a comment\n"])
def test_a_fault_gets_the_file_line_and_cause(machine, start, wanted, on_line, cause):
    text = start + json.dumps(wanted, indent=1)
    line = text[: text.index(on_line)].count("\n") + 1
    message = check(machine, text, status=2).stderr
    assert f"needs.json:{line}: " in message
    assert cause in message


@pytest.mark.parametrize(
    ("wanted", "cause"),
    [
        ("", "empty"),
        (CLEAN[:100], "cut off"),
        ("[]", "no Vulkan Profiles file"),
        ({"profiles": {}}, "nothing to check"),
        (report(device()), "--from"),
        (capsviewer(), "--from"),
        (vulkaninfo(), "--from"),
        ({"profiles": {f"VP_TEST_{number}": profile() for number in range(1001)}}, "limit of 1000"),
    ],
    ids=range(8),
)
def test_what_is_no_requirements_file_is_refused(machine, wanted, cause):
    message = check(machine, wanted, status=2).stderr
    assert "needs.json:" in message
    assert cause in message


def test_a_requirements_file_is_no_report(machine):
    assert "requirements" in check(machine, CLEAN, CLEAN, status=2).stderr
