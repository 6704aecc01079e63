"""Checks that all that vulkaninfo printed is in a capsdump report, with the same values.

On saved files, from the tests folder:

    ../.deps/venv/bin/python -m support.vulkaninfo REPORT.json VULKANINFO_OUTPUT...

Each output is the text of `vulkaninfo --show-all` or a profile from `vulkaninfo --json`.
"""

import json
import re
import sys
from functools import cache
from math import isclose
from pathlib import Path

from support.paths import CONDA
from support.pinned import registry
from support.registry import Registry
from support.reports import flatten
from support.values import number_of
from support.vulkaninfo_text import parse_text, plain

ABSENT = "(absent)"
# vulkaninfo makes a window, and capsdump's need not be the same size.
WINDOW_SIZED = {
    "currentExtent",
    "minImageExtent",
    "maxImageExtent",
    "minScaledImageExtent",
    "maxScaledImageExtent",
}
TITLES = (
    "VULKANINFO|Layers|Presentable Surfaces|Device Groups|Device Properties and Extensions|Format Properties"
    r"|Common Format Group.*|VkPhysicalDeviceMemoryProperties|Video Profiles|.* (De|En)code \(.*"
)


@cache
def names_known_to(version):
    """The enumerants that a vulkaninfo of this version can print. It leaves other bits out."""
    prefix = Path("/usr") if version.startswith("1.3") else CONDA
    return {registry().canonical(name) for name in Registry(prefix / "share/vulkan/registry/vk.xml").numbers}


@cache
def counted_arrays():
    return {
        (member.count, member.name) for struct in registry().structs.values() for member in struct.members
    }


def enumerant(text):
    """The canonical name for one of vulkaninfo's spellings, or None."""
    spellings = (text, f"VK_{text}", f"VK_{text}_BIT", "VK_" + re.sub(r"(_[A-Z]+)$", r"_BIT\1", text))
    return next((name for name in map(registry().canonical, spellings) if name in registry().numbers), None)


def same_scalar(theirs, ours):
    if isinstance(theirs, list):
        return len(theirs) in (8, 16) and bytes(map(int, theirs)).hex() == str(ours).replace("-", "")
    text = str(theirs)
    if isinstance(ours, bool):
        return text.lower() in (str(ours).lower(), str(int(ours)))
    if isinstance(ours, str):
        unknown = re.fullmatch(r"UNKNOWN_\w+_value(\d+)", text)
        return (
            text.strip() == ours.strip()
            or enumerant(text) == ours
            or text.replace("-", "") == ours
            or bool(unknown and registry().numbers.get(ours) == int(unknown[1]))
        )
    number = re.fullmatch(r"\S+ \((\d+)\)", text) or re.match(r"(0x\w+|-?[\d.]+(e[-+]\d+)?)( |$)", text)
    if not number or not isinstance(ours, int | float):
        return False
    if isinstance(ours, float) or not re.fullmatch(r"0x\w+|-?\d+", number[1]):
        return isclose(float(number[1]), ours, rel_tol=1e-5)  # vulkaninfo prints six digits
    return int(number[1], 0) == ours


def is_flags(value):
    return all(isinstance(item, str) and re.search(r"_BIT(_[A-Z]+)?$|^0x", item) for item in value)


class Comparison:
    def __init__(self, report, version):
        self.report = report
        self.version = version
        self.device = report["devices"][0]
        self.differences = []
        self.compared = 0

    def provided(self):
        extensions = self.device["extensions"] | self.report["instance"]["extensions"]
        return registry().provided(self.device["summary"]["apiVersion"], extensions)

    def expect(self, holds, path, theirs, ours):
        self.compared += 1
        if not holds:
            self.differences.append(f"{path}: vulkaninfo has {theirs!r:.300}, capsdump {ours!r:.300}")

    def compare(self, path, theirs, ours):
        theirs = [] if theirs == "NULL" else theirs
        if isinstance(theirs, dict) and isinstance(ours, dict):
            for key, value in theirs.items():
                self.compare_member(path, registry().canonical(key), value, ours)
        elif isinstance(ours, list) and is_flags(ours) and not isinstance(theirs, dict):
            self.compare_flags(path, theirs, ours)
        elif isinstance(theirs, list) and isinstance(ours, list):
            self.expect(len(theirs) == len(ours), f"{path} (length)", len(theirs), len(ours))
            for index, pair in enumerate(zip(theirs, ours, strict=False)):
                self.compare(f"{path}[{index}]", *pair)
        else:
            self.expect(same_scalar(theirs, ours), path, theirs, ours)

    def compare_member(self, path, key, theirs, owner):
        lengths = [len(owner[name]) for name in owner if key not in owner and (key, name) in counted_arrays()]
        if key in registry().structs and key not in owner and key not in self.provided():
            return  # vulkaninfo chains some structs that the device lacks, and prints the zeros
        if key in WINDOW_SIZED:
            self.expect(key in owner, f"{path}.{key}", theirs, ABSENT)
        else:
            self.compare(f"{path}.{key}", theirs, lengths[0] if lengths else owner.get(key, ABSENT))

    def compare_flags(self, path, theirs, ours):
        if re.fullmatch(r"\d+", str(theirs)):
            self.expect(int(theirs) == number_of(ours), path, theirs, ours)
            return
        spelled = theirs if isinstance(theirs, list) else re.findall(r"\w+", theirs)
        names = {enumerant(text) or text for text in spelled}
        # It also prints masks such as ALL_GRAPHICS.
        bits = {name for name in names if registry().numbers.get(name, 1).bit_count() == 1}
        self.expect(
            bits == set(ours) & names_known_to(self.version),
            path,
            sorted(bits - set(ours)),
            sorted(set(ours) - bits),
        )


class ProfileComparison(Comparison):
    def run(self, profile):
        theirs = profile["capabilities"]["device"]
        core = theirs["properties"]["VkPhysicalDeviceProperties"]
        named = [
            device for device in self.report["devices"] if device["summary"]["name"] == core["deviceName"]
        ]
        self.expect(named, "device", core["deviceName"], ABSENT)
        for device in named[:1]:
            self.device = device
            self.expect(
                theirs["extensions"].keys() <= device["extensions"].keys(), "extensions", "more", "fewer"
            )
            renamed = {"queueFamiliesProperties": "queueFamilies"}
            self.compare("device", {renamed.get(key, key): value for key, value in theirs.items()}, device)


class TextComparison(Comparison):
    """A section that it does not understand counts as a difference, so nothing is passed over in silence."""

    video = None  # the inputs of the current profile
    format_names = ()

    def run(self, sections):
        for section in sections:
            for pattern, method in self.SECTIONS:
                if re.fullmatch(pattern, section.name):
                    method(self, section)
                    break
            else:
                self.expect(False, "section", section.text, ABSENT)

    def rows(self, command, device=None, **inputs):
        """The outputs of the rows whose inputs, chained ones too, include these."""
        return [
            row["output"]
            for row in (device or self.device)["queries"].get(command) or []
            if all(flatten(row["input"]).get(name) == value for name, value in inputs.items())
        ]

    def row(self, command, device=None, **inputs):
        return next(iter(self.rows(command, device, **inputs)), {})

    def instance_version(self, section):
        version = section.name.split()[-1]
        self.compare("instance.apiVersion", version, self.report["instance"]["apiVersion"])

    def extensions(self, section):
        owner = self.report["instance"] if section.name.startswith("Instance") else self.device
        self.compare(section.name, extension_list(section), owner["extensions"])

    def layer(self, section):
        pattern = r"(\w+) \((.*)\) Vulkan version \S+, layer version (\d+)"
        name, description, revision = re.fullmatch(pattern, section.name).groups()
        ours = next((layer for layer in self.report["instance"]["layers"] if layer["layerName"] == name), {})
        extensions = extension_list(section["Layer Extensions"])
        theirs = {"description": description, "implementationVersion": revision, "extensions": extensions}
        self.compare(name, theirs, ours)
        for line in section["Devices"].children:
            if line.name == "GPU id":
                device = self.report["devices"][int(line.value.split()[0])]
                continue
            listed = self.row("vkEnumerateDeviceExtensionProperties", device, pLayerName=name)
            ours = {item["extensionName"]: item["specVersion"] for item in listed}
            self.compare(f"{name} (device extensions)", extension_list(line), ours)

    def group(self, section):
        """Its present capabilities need a VkDevice."""
        properties = section["Properties"]
        members = [re.search(r"ID: (\d+)", line.text)[1] for line in properties["physicalDevices"].children]
        theirs = {"physicalDevices": members, "subsetAllocation": properties["subsetAllocation"].value}
        self.compare(
            section.name, theirs, self.report["instance"]["deviceGroups"][int(section.name.split()[1])]
        )

    def surface(self, section):
        device = self.device = self.report["devices"][int(section.name.split()[3])]
        for surface in re.findall(r"VK_\w\w\w_(\w+)_surface", str(section.children[0])):
            answers = {
                query: self.row(
                    f"vkGetPhysicalDeviceSurface{query}KHR", device, surface=surface, presentMode=None
                )
                for query in ("Formats2", "PresentModes", "Capabilities2")
            }
            ours = answers["Capabilities2"] | {
                "Formats": [item["surfaceFormat"] for item in answers["Formats2"]],
                "Present Modes": answers["PresentModes"],
                "VkSurfaceCapabilitiesKHR": answers["Capabilities2"].get("surfaceCapabilities"),
                "VkSurfaceCapabilities2EXT": self.row(
                    "vkGetPhysicalDeviceSurfaceCapabilities2EXT", device, surface=surface
                ),
            }
            for part in section.children[1:]:
                if part.name.endswith("surface_maintenance1"):
                    self.present_modes(device, surface, part)
                else:
                    self.compare(surface, {part.name: plain(part)}, ours)

    def present_modes(self, device, surface, section):
        for mode in section.children:
            command = "vkGetPhysicalDeviceSurfaceCapabilities2KHR"
            ours = self.row(command, device, surface=surface, presentMode=enumerant(mode.name))
            self.compare(f"{surface} {mode.name}", plain(mode), ours | ours.get("surfaceCapabilities", {}))

    def choose_device(self, section):
        self.device = self.report["devices"][int(section.name[3:])]

    def struct(self, section):
        structs = self.device["features"] | self.device["properties"]
        core = structs["VkPhysicalDeviceProperties"]
        structs["VkPhysicalDeviceLimits"] = core["limits"]
        structs["VkPhysicalDeviceSparseProperties"] = core["sparseProperties"]
        self.compare("device", {section.name: plain(section)}, structs)

    def queue_families(self, section):
        theirs = plain(section)
        for family in theirs:
            sizes = re.findall(r"\d+", family["minImageTransferGranularity"])
            family["minImageTransferGranularity"] = dict(
                zip(("width", "height", "depth"), sizes, strict=True)
            )
            if family["present support"] not in ("true", "false"):
                del family["present support"]  # by window system, when they differ
        ours = []
        for index, family in enumerate(self.device["queueFamilies"]):
            support = self.rows("vkGetPhysicalDeviceSurfaceSupportKHR", queueFamilyIndex=index)
            headless = self.rows(
                "vkGetPhysicalDeviceSurfaceSupportKHR", queueFamilyIndex=index, surface="headless"
            )
            presents = sum(support) > sum(headless)
            ours.append(family | family["VkQueueFamilyProperties"] | {"present support": presents})
        self.compare("queueFamilies", theirs, ours)

    def memory(self, section):
        """Budgets change from one run to the next, and the table of image types needs a VkDevice."""
        theirs = plain(section)
        budgets = self.device["memory"].get("VkPhysicalDeviceMemoryBudgetPropertiesEXT", {})
        for index, item in enumerate(theirs):
            item.pop("usable for", None)
            for key, member in (("budget", "heapBudget"), ("usage", "heapUsage")):
                if item.pop(key, None):
                    self.expect(index < len(budgets.get(member, [])), f"{member}[{index}]", key, ABSENT)
        self.compare(section.name, theirs, self.device["memory"][section.name])

    def tools(self, section):
        ours = self.device["queries"].get("vkGetPhysicalDeviceToolProperties", [])
        self.compare("tools", [plain(tool) for tool in section.children], ours)

    def query(self, section):
        ours = self.device["queries"].get(registry().canonical(section.name), ABSENT)
        theirs = [plain(line) for line in section.children]
        if "Multisample" not in section.name:
            self.compare(section.name, theirs, ours)
            return
        for samples, output in zip(theirs[::2], theirs[1::2], strict=True):
            self.compare(
                f"{section.name} {samples}", output, self.row(section.name, samples=enumerant(samples))
            )

    def name_formats(self, section):
        self.format_names = [enumerant(name) or name for name in plain(section)]

    def format_properties(self, section):
        for name in self.format_names:
            ours = self.device["formats"].get(name, {})
            wide = "FORMAT_FEATURE_2" in str(section)
            self.compare(
                name, plain(section), ours.get("VkFormatProperties3" if wide else "VkFormatProperties")
            )

    def unsupported_formats(self, section):
        """It also lists formats that the device does not define, which a report leaves out."""
        for name in plain(section):
            ours = self.device["formats"].get(enumerant(name), {}).get("VkFormatProperties", {})
            self.expect(not any(ours.values()), name, "no support", ours)

    def title(self, section):
        self.expect(not section.children, "section", section.text, ABSENT)

    def video_profile(self, section):
        self.video = section

    def video_rows(self, command):
        theirs = {name: value for struct in plain(self.video).values() for name, value in struct.items()}
        for row in self.device["queries"].get(command) or []:
            trial = Comparison(self.report, self.version)
            trial.compare("", theirs, flatten(row["input"]))
            if not trial.differences:
                yield row

    def video_capabilities(self, section):
        row = next(self.video_rows("vkGetPhysicalDeviceVideoCapabilitiesKHR"), {"output": {}})
        path = f"video {list(plain(self.video).values())}"
        self.compare(path, plain(section), row["output"] | {"VkVideoCapabilitiesKHR": row["output"]})

    def video_formats(self, section):
        rows = self.video_rows("vkGetPhysicalDeviceVideoFormatPropertiesKHR")
        ours = {row["input"]["use"]: row["output"] for row in rows}
        for use in section.children:
            formats = [item | {"VkVideoFormatPropertiesKHR": item} for item in ours.get(use.name, [])]
            path = f"video {list(plain(self.video).values())} {use.name}"
            self.compare(path, [plain(item) for item in use.children], formats)

    def displays(self, section):
        displays = self.device["queries"].get("vkGetPhysicalDeviceDisplayProperties2KHR", [])
        self.expect(len(displays) == len(section.children), "displays", len(section.children), len(displays))
        for index, (display, ours) in enumerate(zip(section.children, displays, strict=False)):
            self.compare(display.name, plain(display["VkDisplayPropertiesKHR"]), ours["displayProperties"])
            modes = [
                item["displayModeProperties"]
                for item in self.row("vkGetDisplayModeProperties2KHR", display=index)
            ]
            theirs = [{"parameters": plain(mode.children[0])} for mode in display["Display Modes"].children]
            self.compare(display.name, theirs, modes)
            for mode, properties in zip(display["Display Modes"].children, modes, strict=False):
                for plane in mode["Display Plane Capabilities"].children:
                    inputs = {"mode": properties["displayMode"], "planeIndex": int(plane.name[20:-1])}
                    row = self.row("vkGetDisplayPlaneCapabilities2KHR", **inputs)
                    self.compare(
                        f"{mode.name} {plane.name}", plain(plane.children[0]), row.get("capabilities")
                    )

    def planes(self, section):
        planes = self.device["queries"].get("vkGetPhysicalDeviceDisplayPlaneProperties2KHR", [])
        theirs = [plain(plane["VkDisplayPlanePropertiesKHR"]) for plane in section.children]
        self.compare("planes", theirs, [plane["displayPlaneProperties"] for plane in planes])
        for index, plane in enumerate(section.children):
            supported = [line.text.split()[3] for line in plane["Supported Displays"].children]
            self.compare(
                plane.name,
                supported,
                self.row("vkGetDisplayPlaneSupportedDisplaysKHR", planeIndex=index) or [],
            )

    SECTIONS = (
        (r"Vulkan Instance Version: .*", instance_version),
        (r"(Instance|Device) Extensions", extensions),
        (r"VK_LAYER_.*", layer),
        (TITLES, title),
        (r"GPU id : .*", surface),
        (r"Group \d+", group),
        (r"GPU\d+", choose_device),
        (r"VkPhysicalDevice\w+", struct),
        (r"VkQueueFamilyProperties", queue_families),
        (r"memoryHeaps|memoryTypes", memory),
        (r"Tooling Info", tools),
        (r"vkGet\w+", query),
        (r"Formats", name_formats),
        (r"Properties", format_properties),
        (r"Unsupported Formats", unsupported_formats),
        (r"Video Profile Definition", video_profile),
        (r"Video Profile Capabilities", video_capabilities),
        (r"Video Formats", video_formats),
        (r"Display Properties", displays),
        (r"Display Plane Properties", planes),
    )


def extension_list(section):
    return dict(
        re.fullmatch(r"(\w+) *: extension revision (\d+)", line.text).groups() for line in section.children
    )


def compare(report, output, version="1.4"):
    """Compares a report with the text or JSON of vulkaninfo 1.3.239 ("1.3") or 1.4.341 ("1.4").

    The result has `differences`, and the number of values `compared`.
    """
    if output.lstrip().startswith("{"):
        comparison = ProfileComparison(report, version)
        comparison.run(json.loads(output))
    else:
        comparison = TextComparison(report, version)
        comparison.run(parse_text(output[output.index("VULKANINFO") :]))
    return comparison


def main(report_path, *output_paths):
    report = json.loads(Path(report_path).read_text())
    results = [compare(report, Path(path).read_text(errors="replace")) for path in output_paths]
    for path, result in zip(output_paths, results, strict=True):
        print(*result.differences, sep="\n")
        print(f"{path}: {result.compared} values compared, {len(result.differences)} differ")
    return any(result.differences for result in results)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
