"""Installs copies of the test driver and the test layer on a Machine. See tests/driver/README.md."""

import json
import shutil
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path

from support.answers import SUCCESSORS, SURFACES, Answer, encode_conditions
from support.device import Device, packed_version
from support.paths import BUILD
from support.pinned import registry
from support.values import number_of

__all__ = ["Answer", "Device", "Driver", "Fault", "add_layer"]

DRIVER_LIBRARY = BUILD / "tests/driver/libtest_driver.so"
LAYER_LIBRARY = BUILD / "tests/driver/libtest_layer.so"
LAYER_NAME = "VK_LAYER_TEST_overlay"


@dataclass
class Fault:
    """`action` happens at the command `at`, or at "load" or "unload", if all the other conditions hold."""

    at: str
    action: str
    value: int | str = 0
    _: KW_ONLY
    device: int | None = None  # by index within its driver
    struct: str | None = None  # must be in the call; also the struct that is damaged
    when: dict = field(default_factory=dict)  # inputs, such as {"format": "VK_FORMAT_R8_UNORM"}
    nth: int = 0  # only the Nth such call since the library was loaded
    env: str | None = None  # a variable that must be set
    older_form: bool = False  # also at the 1.0 form of a `2` command

    def encode(self):
        older = [name for name, successor in SUCCESSORS.items() if successor == self.at and self.older_form]
        return {
            "at": [registry().canonical(self.at), *older],
            "action": self.action,
            "value": number_of(self.value),
            "device": self.device,
            "struct": self.struct,
            "when": encode_conditions(self.when),
            "nth": self.nth,
            "env": self.env,
        }


class Driver:
    """One copy of the test driver, with its own manifest and configuration.

    library_name   such as "libvulkan_radeon.so", for capsdump to take it for that driver
    version        of the instance; by default that of its newest device
    log            record every call, for `calls`
    allow_devices  let vkCreateDevice through to the compute device
    portability    the loader hides the driver from applications that do not ask for such ones
    """

    def __init__(
        self,
        machine,
        *devices,
        faults=(),
        name=None,
        library_name=None,
        version=None,
        log=False,
        allow_devices=False,
        portability=False,
    ):
        self.devices = list(devices)
        self.faults = list(faults)
        self.name = name or f"test{len(machine.test_drivers)}"
        self.version = version or max((device.version for device in devices), default="1.3")
        self.extra_names = {}  # {a command that no registry has: the query that answers for it}
        self.log = log
        self.allow_devices = allow_devices
        self.folder = machine.folder / "drivers" / self.name
        self.library = self.folder / (library_name or f"libvulkan_{self.name}.so")
        self.manifest = self.folder / f"{self.name}_icd.json"
        self.folder.mkdir(parents=True)
        shutil.copy(DRIVER_LIBRARY, self.library)
        description = {
            "library_path": str(self.library),
            "api_version": ".".join([*self.version.split("."), "0"][:3]),
            "is_portability_driver": portability,
        }
        self.manifest.write_text(json.dumps({"file_format_version": "1.0.1", "ICD": description}))
        self.save()
        machine.add_manifest(self.manifest)
        machine.test_drivers.append(self)

    def save(self):
        """Writes the configuration. Call it again after changing `devices` or `faults`."""
        extensions = {name: n for device in self.devices for name, n in device.instance_extensions.items()}
        provided = registry().provided(self.version, extensions)
        commands = provided.union(*(device.commands() for device in self.devices))
        commands = [name for name in commands if self.is_instance_level(name)]
        configuration = {
            "commands": commands,
            "instance": {"commands": commands, "answers": self.instance_answers(extensions)},
            "devices": [device.encode() for device in self.devices],
            "faults": [fault.encode() for fault in self.faults],
            "extraNames": self.extra_names,
            "surfaces": SURFACES,
            "allowDevices": self.allow_devices,
            "callLog": str(self.folder / "calls") if self.log else None,
            "violationLog": str(self.folder / "violations"),
            "struckMarker": str(self.folder / "struck"),
        }
        Path(f"{self.library}.json").write_text(json.dumps(configuration))

    @staticmethod
    def is_instance_level(name):
        command = registry().commands.get(registry().canonical(name))
        return command and command.parameters[0].type not in ("VkDevice", "VkQueue", "VkCommandBuffer")

    def instance_answers(self, extensions):
        indices = range(len(self.devices))
        groups = [{"physicalDevices": [index], "subsetAllocation": False} for index in indices]
        values = {
            "vkEnumerateInstanceVersion": {"uint32_t": packed_version(self.version)},
            "vkEnumerateInstanceLayerProperties": [],
            "vkEnumerateInstanceExtensionProperties": [
                {"VkExtensionProperties": {"extensionName": name, "specVersion": revision}}
                for name, revision in extensions.items()
            ],
            "vkEnumeratePhysicalDevices": [{"VkPhysicalDevice": index} for index in indices],
            "vkEnumeratePhysicalDeviceGroups": [
                {"VkPhysicalDeviceGroupProperties": group} for group in groups
            ],
        }
        return {command: [Answer(value).encode()] for command, value in values.items()}

    def read_lines(self, name):
        path = self.folder / name
        return path.read_text().splitlines() if path.exists() else []

    def calls(self, command=None):
        """Each is {"command", "name" (as called), "device" (-1 for the instance), "inputs", "structs"}."""
        assert self.log, "the driver was made without log=True"
        calls = map(json.loads, self.read_lines("calls"))
        return [call for call in calls if command in (None, call["command"])]

    def violations(self):
        """The rules of Vulkan that callers broke. The `machine` fixture fails the test if there are any."""
        return self.read_lines("violations")

    def struck(self):
        """Whether any of the faults has happened."""
        return (self.folder / "struck").exists()


def add_layer(machine, at, action):
    """Installs the implicit test layer, and returns its name."""
    layer = {
        "name": LAYER_NAME,
        "type": "GLOBAL",
        "library_path": str(LAYER_LIBRARY),
        "api_version": "1.4.0",
        "implementation_version": "1",
        "description": "A layer that misbehaves",
        "disable_environment": {"DISABLE_TEST_LAYER": "1"},
    }
    if at == "vkEnumerateInstanceLayerProperties":
        layer["pre_instance_functions"] = {at: "list_layers"}
    folder = machine.data / "vulkan/implicit_layer.d"
    folder.mkdir(exist_ok=True)
    (folder / "overlay.json").write_text(json.dumps({"file_format_version": "1.1.2", "layer": layer}))
    machine.env |= {"TEST_LAYER_AT": at, "TEST_LAYER_ACTION": action}
    return LAYER_NAME
