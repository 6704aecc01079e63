"""What real releases of vulkaninfo print, against captures of the same drivers. -s gives the counts."""

import re

import pytest

from support import real_drivers
from support.device import PROPERTIES_2, every_extension, set_everywhere
from support.driver import Device, Driver
from support.foreign import imported
from support.pinned import registry
from support.printouts import count_values, print_with
from support.schema import schema_errors

VULKANINFOS = {"1.3": real_drivers.SYSTEM_VULKANINFO, "1.4": real_drivers.NEW_VULKANINFO}
RUNS = {
    "1.3": [[], ["--summary"], ["--show-formats"], ["--html"]],
    "1.4": [[], ["--summary"], ["--show-formats"], ["--html"], ["--show-all"]],
}
# With these, and with --show-all, vulkaninfo breaks rules of Vulkan that the test driver enforces.
MISUSED_EXTENSIONS = {"VK_KHR_maintenance7", "VK_KHR_device_group"}
SHOW_ALL_BY_THE_RULES = ["--show-promoted-structs", "--show-video-props"]
RENAMED_IN_1_1 = {
    "subgroupSupportedStages": "supportedStages",
    "subgroupSupportedOperations": "supportedOperations",
    "subgroupQuadOperationsInAllStages": "quadOperationsInAllStages",
}


def add_test_driver(machine, version):
    extensions = [
        name
        for name in every_extension()
        if registry().extensions[name].kind == "device" and name not in MISUSED_EXTENSIONS
    ]
    device = Device("A <GPU> & co", version=version, extensions=[PROPERTIES_2, *extensions], features="mixed")
    # As on a real device, a promoted member has one value, and the 64-bit flags begin with the 32-bit ones.
    for structs in (device.features, device.properties):
        for aggregate in [name for name in structs if re.search(r"Vulkan1\d", name)]:
            for member, value in structs[aggregate].items():
                set_everywhere(structs, member, value)
                set_everywhere(structs, RENAMED_IN_1_1.get(member), value)
    for structs in device.formats.values():
        for member, names in structs["VkFormatProperties"].items():
            kept = [name for name in names if "COLOR_ATTACHMENT_BLEND" not in name]
            structs["VkFormatProperties"][member] = kept
            structs["VkFormatProperties3"][member] = sum(registry().numbers[name] for name in kept)
    Driver(machine, device, allow_devices=True)


def changes(machine, capture, printout):
    (machine.home / "capture.json").write_bytes(capture)
    return machine.run("diff", "capture.json", "-", "--json", input=printout).json["changes"]


def supported_formats(device):
    return {
        name: structs
        for name, structs in device["formats"].items()
        if any(structs["VkFormatProperties"].values())
    }


def assert_nearly_all_is_read(machine, text, version, label):
    read, printed = count_values(imported(machine, text), text, version)
    print(f"\n{label}: {read} of {printed} values")
    assert read > 0.97 * printed > 400


@pytest.mark.parametrize("version", VULKANINFOS)
@pytest.mark.parametrize("driver", ["lavapipe", "new_lavapipe", "test driver"])
def test_a_printout_is_no_different_from_the_capture(request, machine, x_display, driver, version):
    real_drivers.require_native_build()
    if driver == "test driver":
        add_test_driver(machine, version)
    else:
        request.getfixturevalue(driver)
        machine.env |= {"DISPLAY": x_display, "VK_LAYER_PATH": "/usr/share/vulkan/explicit_layer.d"}
    # Each vulkaninfo has a loader of its own.
    if version == "1.4":
        real_drivers.use_new_loader(machine)
    else:
        machine.env.pop("LD_LIBRARY_PATH", None)
    capture = machine.run("--json", "--full").output
    for arguments in RUNS[version]:
        is_misuse = driver == "test driver" and arguments == ["--show-all"]
        printout = print_with(
            machine, VULKANINFOS[version], *(SHOW_ALL_BY_THE_RULES if is_misuse else arguments)
        )
        assert changes(machine, capture, printout) == [], arguments
        if arguments == ["--show-formats"]:
            assert_nearly_all_is_read(machine, printout, version, f"{driver}, vulkaninfo {version}")
            (from_text,) = imported(machine, printout)["devices"]
        if arguments == ["--html"]:
            (from_html,) = imported(machine, printout)["devices"]
            for section in ("extensions", "features", "properties", "queueFamilies"):
                assert from_html[section] == from_text[section]
            assert supported_formats(from_html).items() <= supported_formats(from_text).items()
            assert len(supported_formats(from_html)) > 100


@pytest.fixture(scope="module")
def pasted(shared):
    return shared / "pasted"


def test_the_h100_is_the_same_in_both_tools(machine, pasted):
    capture = (pasted / "h100-capsdump-0.1.0.json.xz").read_bytes()
    text = (pasted / "h100-show-all-1.4.360.txt").read_text()
    assert changes(machine, capture, text) == []
    assert changes(machine, capture, (pasted / "h100-summary-1.4.360.txt").read_text()) == []
    assert_nearly_all_is_read(machine, text, "1.4", "H100")
    changed = text.replace("maxDpbSlots                       = 17", "maxDpbSlots = 16", 1)
    assert [change["path"].split(".")[-1] for change in changes(machine, capture, changed)] == ["maxDpbSlots"]


def pasted_texts(pasted):
    paths = [path for path in sorted(pasted.iterdir()) if path.suffix in (".txt", ".html", ".json")]
    assert len(paths) > 30
    for path in paths:
        data = path.read_bytes()
        yield path, data.decode("utf-16" if data.startswith(b"\xff\xfe") else "utf-8-sig").replace("\r", "")


def test_every_pasted_file_has_its_devices_and_is_whole(machine, pasted):
    for path, text in pasted_texts(pasted):
        report = machine.report("--from", path)
        assert not schema_errors(report | {"devices": []})
        names = re.findall(r"deviceName\"?\s*[=:] (?:<span class='val'>|\")?([^<\"\n]*)", text)
        assert [device["summary"]["name"] for device in report["devices"]] == names, path.name
        assert {problem["severity"] for problem in report["problems"]} == {"note"}, path.name
        for device in report["devices"] if "summary" not in path.name else []:
            core = device["properties"]["VkPhysicalDeviceProperties"]
            known = [value is not None for value in core["limits"].values()]
            assert sum(known) >= len(known) - 3, path.name
            assert all([device["summary"]["memoryBytes"], device["queueFamilies"], device["features"]]), (
                path.name
            )


def test_every_pasted_file_saved_again_reads_the_same(machine, pasted):
    def read(data):
        return machine.run("--from", "-", "--json", input=data, status=0).output

    for path, text in pasted_texts(pasted):
        clean = read(text)
        in_a_fence = f"WARNING: x\n\n```\n{text.expandtabs(4).strip()}\n```\nThanks!"
        assert read(in_a_fence) == clean, path.name
        assert read(text.replace("\n", "\r\n").encode("utf-16")) == clean, path.name
