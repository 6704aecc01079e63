"""Runs the Windows build under Wine, on a machine whose registry a test plants."""

import json
import os
import shutil
import struct
import subprocess

from support.driver import Driver
from support.machine import Machine
from support.paths import DEPS, ROOT
from support.processes import processes_using, wait_until

BUILD = ROOT / "build-windows"
DRIVERS_KEY = r"HKEY_LOCAL_MACHINE\SOFTWARE\Khronos\Vulkan\Drivers"
CONTROL_SET = r"HKEY_LOCAL_MACHINE\SYSTEM\CurrentControlSet"
DISPLAY_CLASS, SYSTEM_CLASS = (
    "{4d36e968-e325-11ce-bfc1-08002be10318}",
    "{4d36e97d-e325-11ce-bfc1-08002be10318}",
)
# Wine would otherwise offer to download .NET and a browser, write menu entries, and wait in its debugger.
NO_EXTRAS = "mscoree,mshtml,winemenubuilder.exe,winedbg.exe="
QUIET = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
DEVICE, PCI = "{A45C254E-DF1C-4EFD-8020-67D146A850E0}", "{3AB22E31-8264-4B4E-9AF5-A8D2D8E33E62}"
STATUS = "{4340A6C5-93FA-4706-972C-7B648008A5A7}"
PROPERTIES = {
    "bus": (DEVICE, 23),
    "address": (DEVICE, 30),
    "problem": (STATUS, 3),
    "parent": (STATUS, 8),
    "base_class": (PCI, 3),
    "generation": (PCI, 9),
    "width": (PCI, 10),
    "max_generation": (PCI, 11),
    "max_width": (PCI, 12),
}


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def quoted(text):
    return json.dumps(text, ensure_ascii=False)


class Prefix:
    """One installation of Wine, whose server runs while this is entered."""

    def __init__(self, folder, display):
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "WINEPREFIX": str(folder / "prefix"),
            "DISPLAY": display,
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": NO_EXTRAS,
            "LANG": "C.UTF-8",
        }

    def call(self, *command):
        subprocess.run(command, env=self.env, check=True, timeout=300, **QUIET)

    def __enter__(self):
        os.mkdir(self.env["WINEPREFIX"])
        self.call("wineserver", "--persistent")
        self.call("wine", "wineboot", "--init")
        # Programs see Windows 7 by default. This is also how Wine offers its own driver to Khronos's loader.
        self.call("wine", "winecfg", "-v", "win10")
        self.call("wine", "reg", "delete", DRIVERS_KEY, "/f")
        # Wine starts its desktop as a child of the first program that needs one. In a worker's job it would
        # end with the worker, under the others.
        self.keeps_desktop = subprocess.Popen(["wine", "notepad"], env=self.env, **QUIET)
        wait_until(lambda: processes_using("/notepad.exe") and processes_using("/explorer.exe"))
        return self

    def __exit__(self, *_):
        self.call("wineserver", "--kill")
        self.keeps_desktop.wait(60)
        shutil.rmtree(self.env["WINEPREFIX"], ignore_errors=True)


class WindowsMachine(Machine):
    """capsdump.exe alone in a folder. Wine's loader sees the drivers that `add_manifest` adds."""

    def __init__(self, folder, prefix):
        super().__init__(folder)
        del self.env["CAPSDUMP_SYSROOT"]
        self.prefix = prefix
        self.env |= prefix.env
        self.programs = folder / "programs"
        self.programs.mkdir()
        self.program = shutil.copy(BUILD / "capsdump.exe", self.programs)
        self.planted = set()

    def command(self, *arguments):
        return ["wine", str(self.program), *map(str, arguments)]

    def use_khronos_loader(self):
        shutil.copy(DEPS / "windows/vulkan-1.dll", self.programs)
        self.env["WINEDLLOVERRIDES"] += ";vulkan-1=n"

    def import_registry(self, lines):
        path = self.folder / "planted.reg"
        path.write_text("\r\n".join(["Windows Registry Editor Version 5.00", *lines, ""]), "utf-16")
        self.prefix.call("wine", "reg", "import", windows_path(path))

    def plant(self, keys):
        """Sets {key: {name: value}}. A value is a number, text, a list of texts, or (type, bytes)."""
        lines = []
        for key, values in keys.items():
            lines.append(f"[{key}]")
            for name, value in values.items():
                if isinstance(value, list):
                    value = (7, "\0".join([*value, "", ""]).encode("utf-16-le"))
                if isinstance(value, tuple):
                    text = f"hex({value[0]:x}):{value[1].hex(',')}"
                else:
                    text = f"dword:{value:08x}" if isinstance(value, int) else quoted(value)
                lines.append(f"{quoted(name) if name else '@'}={text}")
        self.planted |= keys.keys()
        self.import_registry(lines)

    def clean_registry(self):
        if self.planted:
            self.import_registry(f"[-{key}]" for key in self.planted)

    def add_driver(self, *devices, registered=0, **options):
        """The test driver as a DLL. `registered` is its value in Khronos's key, or None to leave it out."""
        name = options.setdefault("name", f"test{len(self.test_drivers)}")
        options.setdefault("library_name", f"{name}.dll")
        manifests = list(self.manifests), self.env["VK_DRIVER_FILES"]
        driver = Driver(self, *devices, **options)
        self.manifests, self.env["VK_DRIVER_FILES"] = manifests
        shutil.copy(BUILD / "tests/driver/libtest_driver.dll", driver.library)
        manifest = json.loads(driver.manifest.read_text())
        manifest["ICD"]["library_path"] = f".\\{driver.library.name}"
        driver.manifest.write_text(json.dumps(manifest))
        if registered is not None:
            self.plant({DRIVERS_KEY: {windows_path(driver.manifest): registered}})
        return driver

    def add_pci_device(self, vendor, device, service="pci", driver_values=None, **properties):
        """Gives its ID. With `driver_values` it is a display adapter, and its driver's key has those."""
        number = 100 + len(self.planted)
        identifier = rf"PCI\VEN_{vendor:04X}&DEV_{device:04X}&SUBSYS_00000000&REV_00\{number}"
        key, device_class = (
            rf"{CONTROL_SET}\Enum\{identifier}",
            SYSTEM_CLASS if driver_values is None else DISPLAY_CLASS,
        )
        driver_key = rf"{device_class}\{number:04}"
        keys = {key: {"ClassGUID": device_class, "Service": service, "Driver": driver_key}}
        keys[rf"{CONTROL_SET}\Control\Class\{driver_key}"] = driver_values or {}
        for name, value in properties.items():
            group, index = PROPERTIES[name]
            is_text = isinstance(value, str)
            data = f"{value}\0".encode("utf-16-le") if is_text else struct.pack("<I", value)
            keys[rf"{key}\Properties\{group}\{index:04X}"] = {
                "": (0xFFFF0012 if is_text else 0xFFFF0007, data)
            }
        self.plant(keys)
        return identifier
