"""vulkaninfo's text and HTML, and DevSim files, made up here."""

import json
import re

import pytest

from support.foreign import imported, imported_device, notes
from support.printouts import as_html, small_text
from support.reports import problems
from support.schema import schema_errors

TEXT = small_text()
MATRICES = "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR"


def prefixed(prefix):
    return lambda text: "".join(prefix + line for line in text.splitlines(keepends=True))


ARRIVALS = {
    "after warnings": lambda text: "WARNING: [Loader Message] Code 0 : x = 1\nMESA: error: y\n" + text,
    "with a warning inside": lambda text: text.replace(
        "\tVK_KHR_swapchain ", "MESA: slow\n\tVK_KHR_swapchain "
    ),
    "in a fence": lambda text: f"It crashes.\n\n```console\n$ vulkaninfo\n{text}```\nMy kernel = 6.1\n",
    "trimmed in a fence": lambda text: f"```\n{text.strip()}\n```",
    "in a log": lambda text: f'{{"level": "info"}}\n{text}Step 2: size = 3\nGPU count: 9\nuser@host:~$ ',
    "with a time on each line": prefixed("2027-01-02T08:00:00.1234567Z "),
    "quoted": prefixed("> "),
    "quoted twice, with no space": prefixed(">>"),
    "with a warning in a struct": lambda text: text.replace("\t\t512", "MESA-INTEL: warning: x\n\t\t512"),
    "with no-break spaces only": lambda text: text.replace(" ", "\u00a0"),
    "with the fence on its last line": lambda text: f"```{text.strip()}```\n",
    "indented": prefixed("    "),
    "with spaces for tabs": lambda text: text.replace("\t", "    "),
    "with no-break spaces": lambda text: text.replace("\t", "\u00a0 \u00a0 "),
    "with no indentation": lambda text: text.replace("\t", ""),
    "with no empty lines": lambda text: re.sub("\n+", "\n", text),
    "with no last line break": str.strip,
    "with no banner": lambda text: text[text.index("Vulkan Instance") :],
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "UTF-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "from PowerShell": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-le"),
    "UTF-16 BE": lambda text: ("\ufeff" + text).encode("utf-16-be"),
}


def test_each_kind_of_value(machine):
    report = imported(machine, TEXT)
    assert not schema_errors(report)
    first, second = report["devices"]
    assert (first["summary"]["name"], second["summary"]["name"]) == ("GPU number 0", "GPU number 1")
    assert (second["summary"]["vramBytes"], second["summary"]["freeBytes"]) == (8 << 30, 4 << 30)
    assert (report["host"]["platform"], report["source"]["format"]) == ("windows", "vulkaninfo-text")
    assert report["instance"]["layers"] == [
        {
            "layerName": "VK_LAYER_TEST_a",
            "specVersion": 4206803,
            "implementationVersion": 2,
            "description": "A layer: count = 3 (so)",
            "extensions": {"VK_EXT_debug_utils": 1},
        }
    ]
    core = second["properties"]["VkPhysicalDeviceProperties"]
    assert core["pipelineCacheUUID"] == "01020304-0506-0708-090a-0b0c0d0e0f10"
    assert {name: value for name, value in core["limits"].items() if value is not None} == {
        "maxImageDimension2D": 16384,
        "sparseAddressSpaceSize": 2**64 - 1,
        "maxComputeWorkGroupSize": [1024, 512, 64],
        "minTexelOffset": -32,
        "framebufferColorSampleCounts": ["VK_SAMPLE_COUNT_1_BIT", "VK_SAMPLE_COUNT_4_BIT"],
        "pointSizeGranularity": 0.125,
    }
    assert second["queueFamilies"][0]["VkQueueFamilyProperties"] == {
        "queueFlags": ["VK_QUEUE_GRAPHICS_BIT", "VK_QUEUE_COMPUTE_BIT"],
        "queueCount": 4,
        "timestampValidBits": 64,
        "minImageTransferGranularity": {"width": 1, "height": 2, "depth": 3},
    }
    assert [matrix["MSize"] for matrix in second["queries"][MATRICES]] == [16, 8]
    buffers = {
        name: structs["VkFormatProperties"]["bufferFeatures"] for name, structs in second["formats"].items()
    }
    vertex = ["VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT"]
    assert buffers == {"VK_FORMAT_R8_UNORM": vertex, "VK_FORMAT_R8_SNORM": vertex, "VK_FORMAT_R8G8_SRGB": []}
    assert [problem["code"] for problem in report["problems"]] == ["import-partial"]


@pytest.mark.parametrize("arrival", ARRIVALS)
def test_a_paste_reads_as_the_clean_text(machine, arrival):
    assert imported(machine, ARRIVALS[arrival](TEXT)) == imported(machine, TEXT)


def test_the_page_reads_as_the_text(machine):
    text = TEXT.replace("GPU number", "A <b> & GPU")
    assert imported(machine, as_html(text))["devices"] == imported(machine, text)["devices"]


def claims(value, path=""):
    """What a report states. A list of names or of rows is one statement."""
    if not isinstance(value, dict):
        return {} if value is None else {path: value}
    return {
        place: leaf for key, item in value.items() for place, leaf in claims(item, f"{path}.{key}").items()
    }


def without_counts(text):
    """As releases before 1.2.141 print flags."""
    return re.sub(r"(Counts|flags|Features): count = \d+", r"\1:", text)


@pytest.mark.parametrize("form", [str, as_html, without_counts])
def test_no_cut_makes_a_false_claim(machine, form):
    text = form(small_text(1))
    whole = claims(imported_device(machine, text))
    sizes = []
    for end in range(text.index("GPU0") + 30, len(text), 71 if form is as_html else 17):
        device = imported_device(machine, text[:end])
        stated = claims(device | {"fingerprint": None, "summary": None})
        assert stated.items() <= whole.items(), text[end - 80 : end]
        sizes.append(len(stated))
    assert sizes == sorted(sizes)
    assert sizes[-1] > 30


def assert_no_false_claim(machine, mangled, text):
    def stated(paste):
        device = imported_device(machine, paste)
        families = dict(enumerate(device["queueFamilies"] or []))
        return claims(device | {"fingerprint": None, "summary": None, "queueFamilies": families})

    left = stated(mangled)
    assert left.items() <= stated(text).items()
    assert len(left) > 3


@pytest.mark.parametrize(
    ("last", "ending"),
    [
        ("= 163", "\n"),
        ("= 163", "\n```\nThanks\n"),
        ("\t\t6", "\n"),
        ("SAMPLE_COUNT_1_BIT\n", "Segmentation fault (core dumped)\n"),
        ("SAMPLE_COUNT_1_BIT\n", "\n\n"),
        ("SAMPLE_COUNT_1_BIT\n", "<snip>\nSAMPLE_COUNT_8_BIT\nsize = 1\n"),
    ],
)
def test_what_follows_a_cut_does_not_hide_it(machine, last, ending):
    text = without_counts(small_text(1))
    assert_no_false_claim(machine, text[: text.index(last, text.index("Limits")) + len(last)] + ending, text)


@pytest.mark.parametrize(
    ("line", "mangled"),
    [
        ("QUEUE_GRAPHICS_BIT | ", "QUEUE_GRAPHICS_BIT\n| "),
        ("QUEUE_GRAPHICS_BIT | ", "QUEUE_GRAPHICS_BIT |\n"),
        ("| QUEUE_COMPUTE_BIT", "| QUEUE_COM\nPUTE_BIT"),
        ("| QUEUE_COMPUTE_BIT", "| QUEUE_COM"),
        ("revision 70", "revision\n70"),
        ("revision 70", "revision 7WARNING: slow\n0"),
        ("VK_KHR_swapchain", "VK_KHR_swaWARNING: slow\npchain"),
    ],
)
def test_a_line_that_was_split_or_clipped_is_unknown(machine, line, mangled):
    assert_no_false_claim(machine, small_text(1).replace(line, mangled), small_text(1))


@pytest.mark.parametrize("mark", ["...", "[\u2026]", "\n<snip>\n", "--- snip ---", "```\nand later\n```"])
def test_what_follows_a_gap_goes_to_no_other_gpu(machine, mark):
    start, features = TEXT[: TEXT.index("Device Extensions: count = 3")], "VkPhysicalDeviceFeatures"
    of_the_second = imported_device(machine, f"{start}{mark}\n{TEXT[TEXT.rindex(features) :]}")
    of_the_first = imported(machine, f"{start}{mark}\n{TEXT[TEXT.index(features) :]}")["devices"][0]
    assert (of_the_second["features"], of_the_first["features"][features]["geometryShader"]) == (None, True)


def test_an_excerpt_keeps_a_last_number_that_is_plainly_whole(machine):
    excerpt = "```\nGPU0:\nVkPhysicalDeviceProperties:\n\tapiVersion = 1.3.236 (4206828)\n```\n"
    assert imported_device(machine, excerpt)["summary"]["apiVersion"] == "1.3.236"


def test_a_paste_that_begins_at_a_later_gpu_says_so(machine):
    report = imported(machine, TEXT[TEXT.index("GPU1:") :])
    assert [warning["code"] for warning in problems(report, "warning")] == ["import-cut-off"]
    assert report["source"]["loses"]["devices"]


@pytest.mark.parametrize("ending", ["", "...\n", "```\n"])
def test_half_a_list_of_extensions_leaves_the_rest_unknown(machine, ending):
    (machine.home / "paste.txt").write_text(TEXT[: TEXT.rindex("\tVK_KHR_cooperative_matrix")] + ending)

    def states(name):
        results = machine.run("get", "--from", "paste.txt", name, "--json").json["results"]
        return [result["state"] for result in results]

    assert states("VK_EXT_memory_budget") == ["present", "present"]
    assert states("VK_KHR_swapchain") == ["present", "unknown"]
    assert states("VK_KHR_ray_query") == ["unsupported", "unknown"]
    assert "cut off" in machine.run("--from", "paste.txt", status=0).stdout


def test_a_paste_says_how_many_devices_it_lacks(machine):
    (warning,) = problems(imported(machine, TEXT[: TEXT.index("GPU1:")]), "warning")
    assert (warning["code"], "1 of the machine's 2" in warning["message"]) == ("import-cut-off", True)


def test_a_list_of_queue_families_with_a_gap_is_unknown(machine):
    text = small_text(1)
    gap = (
        text[: text.index("\tqueueProperties[1]")] + "[...]\n" + text[text.index("VkPhysicalDeviceMemoryP") :]
    )
    device = imported_device(machine, gap)
    assert (device["queueFamilies"], device["summary"]["vramBytes"]) == (None, 8 << 30)


def test_a_paste_may_begin_at_its_gpu(machine):
    text = small_text(1)
    device = imported_device(machine, text[text.index("VkPhysicalDeviceProperties") :])
    assert device["properties"] == imported_device(machine, text)["properties"]


@pytest.mark.parametrize(
    ("line", "packed"),
    [("580.178.4.0", 2435612928), ("101.2079", 1656863), ("26.0.1", 109051905), ("10211 (0x27e3)", 10211)],
)
def test_a_summary(machine, line, packed):
    device = imported_device(
        machine,
        f"GPU0:\n\tapiVersion = 1.4.312\n\tdriverVersion = {line}\n\tdeviceName = A\n"
        "\tdriverID = DRIVER_ID_MESA_RADV\n\tconformanceVersion = 1.4.1.3\n",
    )
    assert device["properties"]["VkPhysicalDeviceProperties"]["driverVersion"] == packed
    assert device["properties"]["VkPhysicalDeviceDriverProperties"]["conformanceVersion"]["patch"] == 3
    assert (device["summary"]["apiVersion"], device["extensions"], device["features"]) == (
        "1.4.312",
        None,
        None,
    )


def test_a_video_profiles_name_says_that_it_is_supported_and_no_more(machine):
    names = "Video Profiles: count = 1\nplaceholder = H.265 Decode (4:2:2 8:10-bit) Main 10\n"
    queries = imported_device(machine, small_text(1) + names)["queries"]
    (row,) = queries["vkGetPhysicalDeviceVideoCapabilitiesKHR"]
    assert (row["input"]["profile"], row["output"]["maxDpbSlots"]) == ("Main 10", None)
    assert row["input"]["chromaBitDepth"] == ["VK_VIDEO_COMPONENT_BIT_DEPTH_10_BIT_KHR"]
    assert "vkGetPhysicalDeviceVideoFormatPropertiesKHR" not in queries


def test_names_that_are_newer_than_the_registry_are_noted(machine):
    text = TEXT.replace("\tshaderFloat64", "\tshaderFloat128 = true\n\tshaderFloat64")
    report = imported(machine, text + "VkPhysicalDeviceTimeTravelFeaturesEXT:\n\tgeometryShader = false\n")
    assert "shaderFloat128, VkPhysicalDeviceTimeTravelFeaturesEXT." in notes(report)["import-unknown-names"]
    assert report["devices"] == imported(machine, TEXT)["devices"]


def test_a_name_that_is_not_utf8_stays_text(machine):
    report = imported(machine, small_text(1).replace("= GPU number", "= caf\xe9").encode("latin-1"))
    assert report["devices"][0]["summary"]["name"] == "caf\ufffd 0"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TEXT + TEXT, "holds several reports; name one, such as paste.txt#1"),
        (TEXT + TEXT[TEXT.index("GPU0:") :], "GPU0 comes twice"),
        (TEXT[: TEXT.index("GPU0:")], "cut off before its first GPU"),
        (TEXT.replace("\n", "\r"), "end with CR alone"),
        (small_text(257), "limit of 256 GPUs"),
        (TEXT + "x\n" * 2_000_000, "limit of 2000000 lines"),
    ],
    ids=lambda value: value[-20:],
)
def test_refusals(machine, text, cause):
    (machine.home / "paste.txt").write_text(text)
    assert cause in machine.run("--from", "paste.txt", status=2).stderr


def test_capsdumps_own_text_is_not_taken_for_vulkaninfos(machine):
    text = machine.run("--from", "-", "--text", input=TEXT, status=0).stdout
    assert machine.run("--from", "-", input=text, status=2).output == b""


DEVSIM = {
    "$schema": "https://schema.khronos.org/vulkan/devsim_1_0_0.json#",
    "comments": {"vulkanApiVersion": "1.2.131"},
    "VkPhysicalDeviceProperties": {"apiVersion": 4198484, "deviceName": "Old GPU", "deviceType": 2},
    "VkPhysicalDeviceFeatures": {"geometryShader": 1, "shaderFloat64": 0},
    "VkPhysicalDeviceMemoryProperties": {"memoryHeaps": [{"flags": 1, "size": 1 << 32}], "memoryTypes": []},
    "ArrayOfVkFormatProperties": [
        {"formatID": 9, "linearTilingFeatures": 1, "optimalTilingFeatures": 1, "bufferFeatures": 0}
    ],
}


@pytest.mark.parametrize(
    "around", ["{}", "ERROR: [Loader Message] x\n{}\nSegmentation fault\n", "```json\n{}\n```"]
)
def test_a_devsim_file(machine, around):
    report = imported(machine, around.replace("{}", json.dumps(DEVSIM, indent="\t")))
    (device,) = report["devices"]
    assert (report["source"]["format"], report["instance"]["apiVersion"]) == ("devsim", "1.2.131")
    assert (device["summary"]["name"], device["summary"]["vramBytes"]) == ("Old GPU", 1 << 32)
    features = device["features"]["VkPhysicalDeviceFeatures"]
    assert (features["geometryShader"], features["shaderFloat64"], features["logicOp"]) == (True, False, None)
    linear = {
        name: structs["VkFormatProperties"]["linearTilingFeatures"]
        for name, structs in device["formats"].items()
    }
    assert (linear["VK_FORMAT_R8_UNORM"], linear["VK_FORMAT_R8_SNORM"]) == (
        ["VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT"],
        [],
    )
    assert device["extensions"] is None
    assert "DevSim" in notes(report)["import-partial"]
