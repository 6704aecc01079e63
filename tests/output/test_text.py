"""--text, and the views that it shares with the page."""

import json
import re

import pytest

from support.driver import Device, Driver
from support.paths import ROOT
from support.sample_report import add_tosa, device, report, show

MATRICES = "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR"
VIDEO = "vkGetPhysicalDeviceVideoCapabilitiesKHR"


def view(machine, gpu, title):
    """The rows of a view, as lists of cells."""
    text = show(machine, report(gpu), "--text")
    body = re.search(rf"^== GPU 0: {title}.* ==\n((?:.+\n)+)", text, re.MULTILINE)[1]
    return [re.split("  +", line.strip()) for line in body.splitlines()]


def matrix(shape, operand, result, saturating=False):
    operand, result = (f"VK_COMPONENT_TYPE_{name}_KHR" for name in (operand, result))
    return dict(zip(("MSize", "NSize", "KSize"), shape, strict=True)) | {
        "AType": operand,
        "BType": operand,
        "CType": result,
        "ResultType": result,
        "saturatingAccumulation": saturating,
        "scope": "VK_SCOPE_SUBGROUP_KHR",
    }


def video(codec, profile, bits, size, level):
    depth = [f"VK_VIDEO_COMPONENT_BIT_DEPTH_{bits}_BIT_KHR"]
    return {
        "input": {
            "codec": codec,
            "profile": profile,
            "chromaSubsampling": ["VK_VIDEO_CHROMA_SUBSAMPLING_420_BIT_KHR"],
            "lumaBitDepth": depth,
            "chromaBitDepth": depth,
        },
        "output": {"maxCodedExtent": {"width": size, "height": size // 2}, "VkCodecCapabilities": level},
    }


def leaves(value, name=""):
    if isinstance(value, dict):
        for key, member in value.items():
            yield from leaves(member, key)
    elif isinstance(value, list):
        for item in value:
            yield from leaves(item, name)
    else:
        yield name, value


def test_every_value_of_a_full_report_is_on_a_line_with_its_name(machine):
    Driver(machine, Device.everything(features="mixed"))
    document = machine.report("--full", status=None)
    printed = {}
    for name, values in re.findall(r"^ +(\S+) += (.*)", show(machine, document, "--text"), re.MULTILINE):
        printed.setdefault(name, set()).update([values], re.sub(r" \(.*?\)", "", values).split(", "))
    members = {(name, value) for name, value in leaves(document) if not isinstance(value, float | None)}
    assert len(members) > 2000

    def spelled(value):
        return value if isinstance(value, str) else json.dumps(value)

    assert [(name, value) for name, value in members if spelled(value) not in printed.get(name, ())] == []


def test_numbers_are_exact_and_explained(machine):
    text = re.sub(" +", " ", show(machine, report(device()), "--text"))
    for line in (
        "maxTimelineSemaphoreValueDifference = 18446744073709551615",
        "maxBufferSize = 9007199254740993 (8.0 PiB)",
        "maxComputeSharedMemorySize = 65536 (64 KiB)",
        "maxImageDimension2D = 16384",
        "apiVersion = 4206842 (1.3.250)",
        "vendorID = 4098 (0x1002)",
        "uuid = unknown",
        "flags = none",
    ):
        assert f" {line}\n" in text


def test_matrix_shapes_are_grouped_by_their_types(machine):
    gpu = device()
    gpu["queries"][MATRICES] = [
        matrix((16, 16, 16), "FLOAT16", "FLOAT32"),
        matrix((16, 16, 32), "SINT8", "SINT32", saturating=True),
        matrix((16, 8, 8), "FLOAT16", "FLOAT32"),
    ]
    assert view(machine, gpu, "Cooperative matrices")[1:] == [
        ["KHR", "float16", "float16", "float32", "float32", "subgroup", "16x16x16, 16x8x8"],
        ["KHR", "sint8", "sint8", "sint32", "sint32 saturating", "subgroup", "16x16x32"],
    ]


def test_an_absurd_list_is_cut_short_in_its_view_and_says_so(machine):
    gpu = device()
    gpu["queries"][MATRICES] = [matrix((n, 1, 1), "FLOAT16", "FLOAT32") for n in range(2001)]
    _, [*_, shapes], [note] = view(machine, gpu, "Cooperative matrices")
    assert shapes.endswith(" 1999x1x1")
    assert "too many" in note


def test_codecs_have_size_and_level(machine):
    gpu = device()
    h264 = {"maxLevelIdc": "STD_VIDEO_H264_LEVEL_IDC_5_2"}
    gpu["queries"][VIDEO] = [
        video("H.264 Decode", "Main progressive", 8, 4096, h264),
        video("H.264 Decode", "High progressive", 8, 4096, h264),
        video("H.264 Decode", "High interlaced (interleaved lines)", 8, 4096, h264),
        video("H.264 Decode", "High interlaced (separate planes)", 8, 4096, h264),
        video("AV1 Encode", "Main", 10, 8192, {"maxLevel": "STD_VIDEO_AV1_LEVEL_7_3"}),
        video("AV1 Encode", "Main", 8, 8192, {"maxLevel": "STD_VIDEO_AV1_LEVEL_7_3"}),
    ]
    assert view(machine, gpu, "Video codecs")[1:] == [
        ["AV1 Encode", "4:2:0", "8192x4096", "7.3", "8, 10", "Main"],
        ["H.264 Decode", "4:2:0", "4096x2048", "5.2", "8", "Main, High"],
        ["H.264 Decode", "4:2:0 interlaced", "4096x2048", "5.2", "8", "High"],
    ]


def test_the_hundred_video_answers_of_a_real_card_take_a_few_rows(machine):
    [gpu] = json.loads((ROOT / "tests/fixtures/nvidia-h200.json").read_text())["devices"]
    rows = view(machine, gpu | {"index": 0}, "Video codecs")
    assert len(gpu["queries"][VIDEO]) > 50 and len(rows) < 10
    assert ["H.265 Decode", "4:2:0", "8192x8192", "6.1"] in [row[:4] for row in rows]


def test_formats_say_what_they_are_good_for(machine):
    gpu = device()
    gpu["formats"]["VK_FORMAT_D16_UNORM"] = None
    assert view(machine, gpu, "Uses of formats")[1:] == [
        ["VK_FORMAT_R8_UNORM", "sample, render, blend"],
        ["VK_FORMAT_R32_UINT", "store, render"],
        ["VK_FORMAT_D16_UNORM", "unknown"],
    ]


def test_tosa_profiles_have_their_quality(machine):
    assert [row[2:] for row in view(machine, add_tosa(device()), "TOSA")[1:]] == [
        ["8k", "profile", "PRO-INT", "accelerated, conformant", "0, 1"],
        ["8k", "profile", "PRO-FP", "experimental", "0, 1"],
        ["8k", "extension", "EXT-INT16", "conformant", "0, 1"],
    ]


@pytest.mark.parametrize(
    ("extensions", "queries", "verdict"),
    [
        ({}, {}, "None."),
        ({"VK_KHR_cooperative_matrix": 2}, {MATRICES: []}, "None."),
        ({"VK_KHR_cooperative_matrix": 2}, {MATRICES: None}, "Unknown"),
        ({"VK_KHR_cooperative_matrix": 2}, None, "Unknown"),
        (None, None, "Unknown"),
    ],
)
def test_an_empty_view_tells_none_from_unknown(machine, extensions, queries, verdict):
    gpu = device() | {"extensions": extensions, "queries": queries}
    [[note]] = view(machine, gpu, "Cooperative matrices")
    assert note.startswith(verdict)


def test_every_real_report_can_be_shown(machine, shared):
    for path in sorted((shared / "reports").glob("*/*.json"))[::4]:
        name = machine.report("--from", path, status=None)["devices"][0]["summary"]["name"]
        assert f"GPU 0  {name}" in machine.run("--from", path, "--text").stdout
