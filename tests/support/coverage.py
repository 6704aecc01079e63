"""Accounts for every query and output struct of the registry. Run it to rewrite docs/coverage.md:

cd tests && ../.deps/venv/bin/python -m support.coverage
"""

import tempfile
from pathlib import Path

from support.answers import OPTICAL_FLOW, SUCCESSORS, TOSA
from support.displays import weston, xvfb
from support.driver import Device, Driver
from support.machine import Machine
from support.paths import ROOT
from support.pinned import PINNED_VERSION, registry

DOCUMENT = ROOT / "docs/coverage.md"
OTHER_WINDOW_SYSTEM = "Another platform's window system"
ONLY_A_HANDLE = "Only turns another API's name for a display into a handle; the displays are listed anyway"
ONLY_ON_WINDOWS = "Asked on Windows alone, with `--full`"
EXCLUDED_QUERIES = {
    **{old: f"Replaced by `{new}`; asked only where that is missing" for old, new in SUCCESSORS.items()},
    "vkGetPhysicalDeviceDirectFBPresentationSupportEXT": OTHER_WINDOW_SYSTEM,
    "vkGetPhysicalDeviceScreenPresentationSupportQNX": OTHER_WINDOW_SYSTEM,
    "vkGetPhysicalDeviceSurfacePresentModes2EXT": ONLY_ON_WINDOWS,
    "vkGetPhysicalDeviceUbmPresentationSupportSEC": OTHER_WINDOW_SYSTEM,
    "vkGetPhysicalDeviceWin32PresentationSupportKHR": ONLY_ON_WINDOWS,
    "vkGetWinrtDisplayNV": ONLY_A_HANDLE,
    "vkGetDrmDisplayEXT": ONLY_A_HANDLE,
    "vkGetRandROutputDisplayEXT": ONLY_A_HANDLE,
}
EXCLUDED_STRUCTS = {
    "VkSurfaceCapabilitiesFullScreenExclusiveEXT": ONLY_ON_WINDOWS,
}
# The loader answers these itself, so they show in the report and never in a driver's log.
ANSWERED_BY_THE_LOADER = {
    "vkEnumerateInstanceLayerProperties": lambda report: report["instance"]["layers"],
    "vkEnumerateDeviceLayerProperties": lambda report: report["devices"][0]["queries"].get(
        "vkEnumerateDeviceLayerProperties"
    ),
}


def output_structs():
    """The roots of the answers of all queries that are not excluded, and what may be chained to them."""
    queries = [query for name, query in registry().queries.items() if name not in EXCLUDED_QUERIES]
    roots = {output.type for query in queries for output in query.outputs} - {"VkBaseOutStructure"}
    return {
        name for name in registry().reachable([*roots, TOSA, OPTICAL_FLOW]) if registry().structs[name].stype
    }


class Run:
    """One run of capsdump on a device that has everything."""

    def __init__(self, machine, *arguments, env=None):
        # Debian 12's loader would hide the instance extensions that are newer than itself.
        machine.env["VK_LOADER_DISABLE_INST_EXT_FILTER"] = "1"
        self.device = Device.everything()
        self.driver = Driver(machine, self.device, log=True)
        self.report = machine.report(*arguments, env=env)
        self.calls = self.driver.calls()
        self.queries = {call["command"] for call in self.calls} & registry().queries.keys()
        self.queries |= {
            name for name, find in ANSWERED_BY_THE_LOADER.items() if find(self.report) is not None
        }


def document(default, full):
    def when(name):
        return "By default" if name in default.queries else "With `--full`"

    asked = sorted(full.queries - EXCLUDED_QUERIES.keys())
    lines = [
        "# Coverage",
        "",
        f"Vulkan {PINNED_VERSION} has {len(registry().queries)} queries about an instance or a device.",
        f"On Linux capsdump asks {len(asked)} of them; the rest are below, each with its reason.",
        f"Their answers have {len(output_structs())} structs with an `sType`, and there it captures all but "
        f"{len(EXCLUDED_STRUCTS)}.",
        "",
        "This page is generated from `vk.xml` and from the calls that the test driver sees.",
        "A test fails if a query or struct is neither captured nor excluded.",
        "To rewrite the page: `cd tests && ../.deps/venv/bin/python -m support.coverage`.",
    ]
    tables = {
        "Asked": ("Query | When", {name: when(name) for name in asked}),
        "Queries left out on Linux": ("Query | Reason", EXCLUDED_QUERIES),
        "Structs left out on Linux": ("Struct | Reason", EXCLUDED_STRUCTS),
    }
    for title, (header, rows) in tables.items():
        lines += ["", f"## {title}", "", f"| {header} |", "|---|---|"]
        lines += [f"| `{name}` | {text} |" for name, text in sorted(rows.items())]
    return "\n".join(lines) + "\n"


def main():
    with tempfile.TemporaryDirectory() as name, xvfb() as x_display, weston(Path(name)) as wayland_display:
        displays = {"DISPLAY": x_display, "WAYLAND_DISPLAY": wayland_display}
        default = Run(Machine(Path(name) / "default"), env=displays)
        full = Run(Machine(Path(name) / "full"), "--full", env=displays)
    DOCUMENT.write_text(document(default, full))


if __name__ == "__main__":
    main()
