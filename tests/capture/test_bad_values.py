"""Odd values and hostile strings from a driver stay exact, and stay text."""

import math
import re
import struct

import pytest

from support.driver import Device, Driver

FORMATS = [
    "--json",
    "--text",
    "--html",
    *(f"--format={name}" for name in ("profile", "csv", "ndjson", "prometheus", "labels")),
]
HOSTILE = (
    b'GPU "q" \\ /x\n\r\t\x01\x7f \x1b[31m\x1b]0;title\x07 \xc2\x9b2J \xff\xc0\xaf '
    b"<img src=x onerror=alert(1)></script>"
)


def core_properties(machine, **members):
    Driver(machine, Device(**members))
    return machine.report()["devices"][0]["properties"]["VkPhysicalDeviceProperties"]


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        (b"x" * 256, "x" * 256),
        (b"name\0garbage \xff after the end", "name"),
        (b"caf\xc3\xa9 \xf0\x9f\x8e\xae", "café 🎮"),
        (b"bad \xff byte", "bad \ufffd byte"),
        (b"x" * 255 + b"\xe2", "x" * 255 + "\ufffd"),
        (b'line\nquote" slash/ back\\ \x01\x1b', 'line\nquote" slash/ back\\ \x01\x1b'),
    ],
    ids=["unterminated", "garbage after NUL", "UTF-8", "not UTF-8", "cut inside a character", "controls"],
)
def test_a_string_is_read_as_text(machine, raw, text):
    assert core_properties(machine, deviceName=raw)["deviceName"] == text


def test_integers_are_exact_to_64_bits(machine):
    members = {
        "sparseAddressSpaceSize": 2**64 - 1,
        "bufferImageGranularity": 2**53 + 1,
        "minTexelOffset": -(2**31),
    }
    assert core_properties(machine, **members)["limits"].items() >= members.items()


@pytest.mark.parametrize("value", [2047.9375, 0.0625, 0.1, 1e-45, 3.4028234e38, -0.0, 16777216.0])
def test_a_float_reads_back_as_the_same_float(machine, value):
    reported = core_properties(machine, pointSizeGranularity=value)["limits"]["pointSizeGranularity"]
    assert struct.pack("f", reported) == struct.pack("f", value)


def test_nan_and_infinities_are_strings(machine):
    limits = core_properties(machine, maxSamplerLodBias=math.nan, pointSizeRange=[-math.inf, math.inf])[
        "limits"
    ]
    assert (limits["maxSamplerLodBias"], limits["pointSizeRange"]) == ("NaN", ["-Infinity", "Infinity"])


def test_unknown_enumerants_and_bits_are_kept_as_numbers(machine):
    core = core_properties(machine, deviceType=77, framebufferColorSampleCounts=0x80000101, strictLines=2)
    assert core["deviceType"] == 77
    assert core["limits"]["framebufferColorSampleCounts"] == ["VK_SAMPLE_COUNT_1_BIT", "0x80000100"]
    assert core["limits"]["strictLines"] is True


@pytest.fixture
def hostile(machine):
    members = {
        "deviceName": HOSTILE,
        "driverName": HOSTILE,
        "driverInfo": HOSTILE,
        "maxSamplerLodBias": math.nan,
    }
    extensions = ["VK_EXT_\x1b[31m<script>alert(1)</script>"]
    Driver(
        machine,
        Device(extensions=extensions, deviceType=77, driverID=9999, subgroupSupportedStages=-1, **members),
    )
    return machine


@pytest.mark.parametrize("option", [None, *FORMATS])
def test_no_format_carries_a_control_character_or_a_bad_byte(hostile, option):
    result = hostile.run(*filter(None, [option]), status=0)
    assert "GPU" in result.stdout
    # JSON has DEL as it is, and no terminal acts on it.
    holds_json = option in ("--json", "--html", "--format=profile", "--format=ndjson")
    allowed = "\n\x7f" if holds_json else "\n\t\r" if option == "--format=csv" else "\n\t"
    assert set(re.findall("[\x00-\x1f\x7f-\x9f]", result.stdout + result.stderr)) <= set(allowed)


def test_markup_stays_text_in_the_page(hostile, page):
    hostile.run("-o", "report.html", status=0)
    page.goto((hostile.home / "report.html").as_uri())
    assert "<img src=x onerror=alert(1)></script>" in page.inner_text("body")
    assert page.locator("img[src=x]").count() == 0
