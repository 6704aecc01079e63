"""A made-up physical device for the test driver. What it holds is what a report on it should hold."""

from functools import cache

from support.answers import SUCCESSORS, Answer, Answers
from support.pinned import registry
from support.values import invent, named_values, number_of

GIB = 1 << 30
PROPERTIES_2 = "VK_KHR_get_physical_device_properties2"
# The loader or a layer implements these, or they change what is valid.
NOT_FROM_THE_DRIVER = {
    "VK_EXT_debug_report",
    "VK_EXT_debug_utils",
    "VK_EXT_layer_settings",
    "VK_EXT_validation_features",
    "VK_EXT_validation_flags",
    "VK_GOOGLE_surfaceless_query",
    "VK_KHR_portability_enumeration",
    "VK_LUNARG_direct_driver_loading",
}
LAYERED_API_VULKAN = "VkPhysicalDeviceLayeredApiVulkanPropertiesKHR"


def packed_version(text):
    major, minor, patch = [*map(int, text.split(".")), 0][:3]
    return major << 22 | minor << 12 | patch


def every_extension():
    """All device extensions, and the instance extensions that a driver for Linux can have."""
    return [
        name
        for name, extension in registry().extensions.items()
        if extension.kind == "device"
        or (extension.platform in (None, "xcb", "xlib", "wayland") and name not in NOT_FROM_THE_DRIVER)
    ]


@cache
def input_enum_types():
    """The enums and flags, Vulkan's own, that queries take."""
    parameters = [item for query in registry().queries.values() for item in query.parameters]
    inputs = [item for item in parameters if item.const or not item.pointer]
    for name in registry().reachable(item.type for item in inputs):
        inputs += registry().structs[name].members
    kinds = ("enum", "bitmask")
    return {
        item.type for item in inputs if item.type[:2] == "Vk" and registry().categories[item.type] in kinds
    }


def set_everywhere(value, name, new):
    """Replaces each member called `name` in a struct or the structs it holds, and counts them."""
    if not isinstance(value, dict):
        return 0
    if name in value:
        value[name] = new
        return 1
    return sum(set_everywhere(member, name, new) for member in value.values())


class Device:
    """By default a discrete GPU with every feature it can name, and a made-up value in every other member.

    version     "1.0" to "1.4", or with a patch number
    extensions  names, or {name: revision}; instance extensions among them go to the driver's instance
    features    True or False for all of them, or "mixed"
    seed        changes every made-up value, the UUIDs too; the device's name by default
    pci         "0000:03:00.0"; adds VK_EXT_pci_bus_info
    heaps       [(bytes, is device-local)]
    members     any member of the features or properties by name, in every struct that has it

    Values are spelled as in a report; numbers do for enums and flags, and bytes for strings. For anything
    else, change `features`, `properties`, `memory`, `queue_families`, `formats` or `answers` in place.
    """

    def __init__(
        self,
        name="Test GPU",
        *,
        version="1.3",
        extensions=(PROPERTIES_2,),
        features=True,
        seed=None,
        pci=None,
        heaps=((8 * GIB, True), (16 * GIB, False)),
        **members,
    ):
        self.name = name
        self.version = version
        self.seed = repr(name if seed is None else seed)
        self.settings = {}  # passed on as they are: ownArrays, rawStructs, and what the compute device reads
        self.choose_extensions(extensions, pci)
        self.provided = registry().provided(version, self.extensions | self.instance_extensions)
        format_names = list(registry().enumerants("VkFormat", self.provided))
        self.answers = Answers(self.provided, self.seed, format_names, family_count=3)

        self.features = self.answer("vkGetPhysicalDeviceFeatures2")
        self.properties = self.answer("vkGetPhysicalDeviceProperties2")
        self.memory = self.answer("vkGetPhysicalDeviceMemoryProperties2")
        self.queue_families = self.answer("vkGetPhysicalDeviceQueueFamilyProperties2")
        self.formats = {
            answer.when["format"]: answer.value
            for answer in self.answers["vkGetPhysicalDeviceFormatProperties2"]
        }
        if features != "mixed":
            for struct in self.features.values():
                struct.update(dict.fromkeys(struct, features))
        self.make_plausible(pci)
        self.set_heaps(heaps)
        self.set(**members)

    @classmethod
    def everything(cls, name="Test GPU", **options):
        """Vulkan 1.4 with every extension."""
        return cls(name, **{"version": "1.4", "extensions": every_extension(), **options})

    def choose_extensions(self, extensions, pci):
        known = registry().extensions
        if not isinstance(extensions, dict):
            extensions = {name: known[name].revision if name in known else 1 for name in extensions}
        if pci:
            extensions = {"VK_EXT_pci_bus_info": known["VK_EXT_pci_bus_info"].revision, **extensions}
        for_instance = {name for name in extensions if name in known and known[name].kind == "instance"}
        self.instance_extensions = {name: n for name, n in extensions.items() if name in for_instance}
        self.extensions = {name: n for name, n in extensions.items() if name not in for_instance}

    def make_plausible(self, pci):
        domain, bus, slot, function = (int(n, 16) for n in (pci or "0:1:0.0").replace(".", ":").split(":"))
        defaults = {
            "deviceName": self.name,
            "apiVersion": packed_version(self.version),
            "driverVersion": packed_version("24.1.2"),
            "vendorID": 0x1002,
            "deviceID": 0x73BF,
            "deviceType": "VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU",
            "driverID": "VK_DRIVER_ID_MESA_RADV",
            "subgroupSize": 32,
            "minSubgroupSize": 32,
            "maxSubgroupSize": 64,
            "pciDomain": domain,
            "pciBus": bus,
            "pciDevice": slot,
            "pciFunction": function,
            **{
                name: value
                for name, value in invent("VkPhysicalDeviceIDProperties", self.seed).items()
                if name.endswith("UUID")
            },
            "driverName": "test driver",
            "driverInfo": "test build",
        }
        for name, value in defaults.items():
            set_everywhere(self.properties, name, value)
        kinds = (["GRAPHICS", "COMPUTE", "TRANSFER"], ["COMPUTE", "TRANSFER"], ["TRANSFER"])
        for index, (family, flags) in enumerate(zip(self.queue_families, kinds, strict=True)):
            family["VkQueueFamilyProperties"] |= {
                "queueFlags": [f"VK_QUEUE_{flag}_BIT" for flag in flags],
                "queueCount": index + 1,
            }
            if video := family.get("VkQueueFamilyVideoPropertiesKHR"):
                direction = ("none", "_DECODE_", "_ENCODE_")[index]
                operations = named_values("VkVideoCodecOperationFlagsKHR")
                video["videoCodecOperations"] = [
                    name for name, _ in operations if direction in name and name in self.provided
                ]
        everyday = self.formats["VK_FORMAT_R8G8B8A8_UNORM"]
        for struct, flags in (
            ("VkFormatProperties", "VkFormatFeatureFlags"),
            ("VkFormatProperties3", "VkFormatFeatureFlags2"),
        ):
            if struct in everyday:
                everyday[struct]["optimalTilingFeatures"] = [name for name, _ in named_values(flags)]
        self.add_layered_apis()

    def add_layered_apis(self):
        """One of them is Vulkan, and has the nested chain that only such an element fills."""
        layered = self.properties.get("VkPhysicalDeviceLayeredApiPropertiesListKHR", {"pLayeredApis": []})
        for element, api in zip(layered["pLayeredApis"], ("D3D12", "VULKAN", "METAL"), strict=False):
            element["layeredAPI"] = f"VK_PHYSICAL_DEVICE_LAYERED_API_{api}_KHR"
            element["pNext"] = {LAYERED_API_VULKAN: {}}
            if api == "VULKAN":
                below = f"{self.seed} below"
                chain = ("VkPhysicalDeviceDriverProperties", "VkPhysicalDeviceIDProperties")
                element["pNext"][LAYERED_API_VULKAN]["properties"] = {
                    "properties": invent("VkPhysicalDeviceProperties", below),
                    "pNext": {name: invent(name, below) for name in chain if name in self.provided},
                }

    def set_heaps(self, heaps):
        local, visible, coherent = (
            f"VK_MEMORY_PROPERTY_{name}_BIT" for name in ("DEVICE_LOCAL", "HOST_VISIBLE", "HOST_COHERENT")
        )
        self.memory["VkPhysicalDeviceMemoryProperties"] = {
            "memoryTypes": [
                {"propertyFlags": [local] if is_local else [visible, coherent], "heapIndex": index}
                for index, (_, is_local) in enumerate(heaps)
            ],
            "memoryHeaps": [
                {"size": size, "flags": ["VK_MEMORY_HEAP_DEVICE_LOCAL_BIT"] if is_local else []}
                for size, is_local in heaps
            ],
        }
        if "VkPhysicalDeviceMemoryBudgetPropertiesEXT" in self.memory:
            self.memory["VkPhysicalDeviceMemoryBudgetPropertiesEXT"] = {
                "heapBudget": [size * 3 // 4 for size, _ in heaps],
                "heapUsage": [size // 8 for size, _ in heaps],
            }

    def set(self, **members):
        for name, value in members.items():
            found = set_everywhere(self.features, name, value) + set_everywhere(self.properties, name, value)
            assert found, f"no struct of this device has a member {name}"
        return self

    def answer(self, command, **inputs):
        """The record, or list of records, that the device gives for these inputs."""
        return next(answer.value for answer in self.answers[command] if answer.when.items() <= inputs.items())

    def has_feature(self, name):
        return any(struct.get(name) for struct in self.features.values())

    def valid_formats(self):
        """The two-plane 4:4:4 formats need a feature as well as their extension, before Vulkan 1.3."""
        unlocked = self.version >= "1.3" or any(
            map(self.has_feature, ("ycbcr2plane444Formats", "maintenance5"))
        )
        return [name for name in self.formats if unlocked or "2PLANE_444" not in name]

    def valid_inputs(self, type_name):
        """A list of an enum's values, or a mask of flag bits."""
        if type_name == "VkFormat":
            return [number_of(name) for name in self.valid_formats()]
        values = registry().enumerants(type_name, self.provided).values()
        return sum(set(values)) if type_name in registry().bits_of else list(values)

    def commands(self):
        """A loader forwards an instance extension's query under whichever of its names it likes."""
        own = {name for name in self.provided if name.startswith("vk")}
        of_instance = registry().provided("1.0", self.instance_extensions)
        return own | {registry().canonical(name) for name in own & of_instance}

    def encode(self):
        listed = [
            {"VkExtensionProperties": {"extensionName": name, "specVersion": revision}}
            for name, revision in self.extensions.items()
        ]
        answers = self.answers | {"vkEnumerateDeviceExtensionProperties": [Answer(listed)]}
        return {
            "commands": sorted(
                name for name in self.commands() if registry().canonical(name) in registry().queries
            ),
            "structs": sorted(self.provided & registry().structs.keys()),
            "enums": {name: self.valid_inputs(name) for name in input_enum_types()},
            "answers": {name: [answer.encode() for answer in items] for name, items in answers.items()}
            | SUCCESSORS,
            **self.settings,
        }
