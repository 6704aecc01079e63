"""What a test device answers to each query, for each input."""

from dataclasses import dataclass, field

from support.pinned import registry
from support.values import encode_record, invent, number_of

SURFACES = {
    "vkCreateHeadlessSurfaceEXT": 1,
    "vkCreateXcbSurfaceKHR": 2,
    "vkCreateXlibSurfaceKHR": 3,
    "vkCreateWaylandSurfaceKHR": 4,
    "vkCreateWin32SurfaceKHR": 5,
}
DISPLAYS = [0xD1, 0xD2]
PLANES = [0, 1]
PRESENT_MODES = ["VK_PRESENT_MODE_FIFO_KHR", "VK_PRESENT_MODE_MAILBOX_KHR"]
QUALITY_LEVELS = 2
ENGINE = "VK_PHYSICAL_DEVICE_DATA_GRAPH_PROCESSING_ENGINE_TYPE_DEFAULT_ARM"
TOSA = "VkQueueFamilyDataGraphTOSAPropertiesARM"
OPTICAL_FLOW = "VkQueueFamilyDataGraphOpticalFlowPropertiesARM"
# Operation name: its type, and the struct that describes it.
DATA_GRAPH_OPERATIONS = {
    "TOSA.001000.1": ("SPIRV_EXTENDED_INSTRUCTION_SET_ARM", TOSA),
    "OpticalFlow": ("OPTICAL_FLOW_ARM", OPTICAL_FLOW),
    "TOSA.001001.0": ("SPIRV_EXTENDED_INSTRUCTION_SET_ARM", TOSA),
    "TOSA.custom": ("SPIRV_EXTENDED_INSTRUCTION_SET_ARM", None),
}
# Valid in a chain only when the input names a present mode.
PER_PRESENT_MODE = ["VkSurfacePresentScalingCapabilitiesKHR", "VkSurfacePresentModeCompatibilityKHR"]
WINDOWS_ONLY = "VkSurfaceCapabilitiesFullScreenExclusiveEXT"
# Forms that are answered from the records of their successors.
SUCCESSORS = {
    **{
        f"vkGetPhysicalDevice{name}": f"vkGetPhysicalDevice{name}2"
        for name in (
            "Features",
            "Properties",
            "MemoryProperties",
            "QueueFamilyProperties",
            "FormatProperties",
            "ImageFormatProperties",
            "SparseImageFormatProperties",
        )
    },
    **{
        f"vkGet{name}KHR": f"vkGet{name}2KHR"
        for name in (
            "PhysicalDeviceDisplayProperties",
            "PhysicalDeviceDisplayPlaneProperties",
            "DisplayModeProperties",
            "DisplayPlaneCapabilities",
            "PhysicalDeviceSurfaceCapabilities",
            "PhysicalDeviceSurfaceFormats",
        )
    },
}
# The input that picks the answer, for the queries that need nothing more.
KEYED_BY = {
    "vkGetPhysicalDeviceFormatProperties2": ("format", "VkFormat"),
    "vkGetPhysicalDeviceExternalBufferProperties": ("handleType", "VkExternalMemoryHandleTypeFlags"),
    "vkGetPhysicalDeviceExternalTensorPropertiesARM": ("handleType", "VkExternalMemoryHandleTypeFlags"),
    "vkGetPhysicalDeviceExternalFenceProperties": ("handleType", "VkExternalFenceHandleTypeFlags"),
    "vkGetPhysicalDeviceExternalSemaphoreProperties": ("handleType", "VkExternalSemaphoreHandleTypeFlags"),
    "vkGetPhysicalDeviceMultisamplePropertiesEXT": ("samples", "VkSampleCountFlags"),
    "vkGetPhysicalDeviceDescriptorSizeEXT": ("descriptorType", "VkDescriptorType"),
    "vkGetPhysicalDeviceOpticalFlowImageFormatsNV": ("usage", "VkOpticalFlowUsageFlagsNV"),
}


@dataclass(frozen=True)
class AnyBit:
    """In `when`: flags that include this bit."""

    name: str


# Each is valid in the chain of VkImageFormatProperties2 only with this input.
IMAGE_STRUCTS_WITH_INPUT = {
    "VkHostImageCopyDevicePerformanceQuery": {"usage": AnyBit("VK_IMAGE_USAGE_HOST_TRANSFER_BIT")},
    "VkAndroidHardwareBufferUsageANDROID": {
        "handleType": "VK_EXTERNAL_MEMORY_HANDLE_TYPE_ANDROID_HARDWARE_BUFFER_BIT_ANDROID"
    },
    "VkNativeBufferUsageOHOS": {"handleType": "VK_EXTERNAL_MEMORY_HANDLE_TYPE_OH_NATIVE_BUFFER_BIT_OHOS"},
}


def encode_conditions(when):
    def encode(name, value):
        if isinstance(value, AnyBit):
            return {"anyBit": number_of(value.name)}
        return value if name in ("name", "pLayerName") else number_of(value)

    return {name: encode(name, value) for name, value in when.items()}


@dataclass
class Answer:
    """For the calls whose inputs match `when`: a record, a list of them, or only a return value."""

    value: dict | list | None = None
    when: dict = field(default_factory=dict)
    result: int | str = 0
    requires: list = field(default_factory=list)  # structs that the caller must chain

    def encode(self):
        encoded = {"when": encode_conditions(self.when), "result": number_of(self.result)}
        if isinstance(self.value, list):
            encoded["value"] = [encode_record(record) for record in self.value]
        elif self.value is not None:
            encoded["value"] = encode_record(self.value)
        return encoded | {"requires": self.requires}


class Answers(dict):
    """{command: [Answer]}, where the first that matches a call is given."""

    def __init__(self, provided, seed, formats, family_count):
        self.provided = provided
        self.seed = seed
        self.families = range(family_count)
        self.formats = formats
        queries = {registry().canonical(name) for name in provided} & registry().queries.keys()
        for name in sorted({SUCCESSORS.get(name, name) for name in queries}):
            if registry().queries[name].parameters[0].type == "VkPhysicalDevice":
                self[name] = list(BUILDERS.get(name, Answers.plain)(self, name))

    def record(self, roots, seed, chain=None):
        """Values for the roots, the structs that they merely wrap, and the chain (by default all valid)."""
        record = {}
        for root in roots:
            struct = registry().structs.get(root)
            if struct and struct.stype and any(map(root.endswith, ("2", "2KHR"))) and len(struct.values) == 1:
                record[struct.values[0].type] = invent(struct.values[0].type, seed)
            else:
                record[root] = invent(root, seed)
            for name in self.chain_of(root) if chain is None else chain:
                if name in self.provided and name != WINDOWS_ONLY:
                    record[name] = invent(name, seed)
        return record

    def chain_of(self, root):
        direct = [name for name in registry().extenders[root] if name in self.provided]
        return direct + [name for base in direct for name in self.chain_of(base)]

    def answer(self, name, /, chain=None, length=2, **when):
        command = registry().queries[name]
        seed = f"{self.seed}/{name}/{when}"
        roots = [output.type for output in command.outputs]
        if not roots:
            return Answer(
                when=when, result=invent("VkBool32" if command.returns == "VkBool32" else "uint32_t", seed)
            )
        if command.outputs[0].count:
            return Answer([self.record(roots, f"{seed}/{i}", chain) for i in range(length)], when)
        return Answer(self.record(roots, seed, chain), when)

    def enumerants(self, type_name):
        return self.formats if type_name == "VkFormat" else registry().enumerants(type_name, self.provided)

    def surfaces(self):
        return [number for command, number in SURFACES.items() if command in self.provided]

    def plain(self, name):
        spaces = {"queueFamilyIndex": self.families, "surface": self.surfaces(), "planeIndex": PLANES}
        if name in KEYED_BY:
            spaces = {KEYED_BY[name][0]: self.enumerants(KEYED_BY[name][1])}
        inputs = input_names(name)
        combinations = [{}]
        for key in (key for key in spaces if key in inputs):
            combinations = [when | {key: value} for when in combinations for value in spaces[key]]
        return (self.answer(name, **when) for when in combinations)

    def matrix_scopes(self, name):
        return (self.answer(name, scope=f"VK_SCOPE_{scope}_KHR") for scope in ("SUBGROUP", "WORKGROUP"))

    def queue_families(self, name):
        yield self.answer(name, length=len(self.families))

    def nothing(self, name):
        yield Answer([])

    def images(self, name):
        """One format has answers of its own, other 2D images share one, and the rest are unsupported."""
        chain = [
            item for item in self.chain_of("VkImageFormatProperties2") if item not in IMAGE_STRUCTS_WITH_INPUT
        ]
        everyday = {"format": "VK_FORMAT_R8G8B8A8_UNORM", "type": "VK_IMAGE_TYPE_2D"}
        for struct, needs in IMAGE_STRUCTS_WITH_INPUT.items():
            if struct in self.provided:
                yield self.answer(name, [*chain, struct], type="VK_IMAGE_TYPE_2D", **needs)
                yield Answer(when=needs, result="VK_ERROR_FORMAT_NOT_SUPPORTED")
        for when in (everyday | {"type": "VK_IMAGE_TYPE_3D"}, everyday, {"type": "VK_IMAGE_TYPE_2D"}):
            yield self.answer(name, chain, **when)
        yield Answer(result="VK_ERROR_FORMAT_NOT_SUPPORTED")

    def one_format(self, name):
        yield self.answer(name, format="VK_FORMAT_R8G8B8A8_UNORM", type="VK_IMAGE_TYPE_2D")
        yield Answer([]) if "Sparse" in name else Answer(result="VK_ERROR_FORMAT_NOT_SUPPORTED")

    def displays(self, name):
        answer = self.answer(name)
        for record, display in zip(answer.value, DISPLAYS, strict=True):
            record["VkDisplayPropertiesKHR"]["display"] = display
        yield answer

    def planes(self, name):
        answer = self.answer(name)
        for record, display in zip(answer.value, (DISPLAYS[1], 0), strict=True):
            record["VkDisplayPlanePropertiesKHR"]["currentDisplay"] = display
        yield answer

    def plane_displays(self, name):
        for plane in PLANES:
            yield Answer([{"VkDisplayKHR": display} for display in DISPLAYS[plane:]], {"planeIndex": plane})

    def display_modes(self, name):
        for display in DISPLAYS:
            answer = self.answer(name, display=display)
            for index, record in enumerate(answer.value):
                record["VkDisplayModePropertiesKHR"]["displayMode"] = display << 8 | index
            yield answer

    def plane_capabilities(self, name):
        for plane in PLANES:
            for mode in (display << 8 | index for display in DISPLAYS[plane:] for index in range(2)):
                yield self.answer(name, mode=mode, planeIndex=plane)

    def surface_support(self, name):
        for surface in self.surfaces():
            for family in self.families:
                yield Answer({"VkBool32": family == 0}, {"surface": surface, "queueFamilyIndex": family})

    def present_modes(self, name):
        for surface in self.surfaces():
            yield Answer([{"VkPresentModeKHR": mode} for mode in PRESENT_MODES], {"surface": surface})

    def surface_capabilities(self, name):
        chain = [item for item in self.chain_of("VkSurfaceCapabilities2KHR") if item not in PER_PRESENT_MODE]
        for surface in self.surfaces():
            general = self.answer(name, chain, surface=surface)
            for mode in PRESENT_MODES:
                specific = {
                    item: invent(item, f"{self.seed}/{surface}/{mode}")
                    for item in PER_PRESENT_MODE
                    if item in self.provided
                }
                yield Answer(general.value | specific, {"surface": surface, "presentMode": mode})
            if WINDOWS_ONLY in self.provided and surface == SURFACES["vkCreateWin32SurfaceKHR"]:
                exclusive = {
                    "surface": surface,
                    "fullScreenExclusive": "VK_FULL_SCREEN_EXCLUSIVE_APPLICATION_CONTROLLED_EXT",
                }
                yield Answer(general.value | {WINDOWS_ONLY: invent(WINDOWS_ONLY, self.seed)}, exclusive)
            yield general

    def operations(self):
        return {
            operation: details
            for operation, details in DATA_GRAPH_OPERATIONS.items()
            if details[1] is None or details[1] in self.provided
        }

    def data_graph_pairs(self, name):
        """The first family has none."""
        engine = {
            "type": ENGINE,
            "isForeign": False,
        }
        for family in self.families:
            pairs = [
                {
                    "engine": dict(engine),
                    "operation": {
                        "operationType": f"VK_PHYSICAL_DEVICE_DATA_GRAPH_OPERATION_TYPE_{kind}",
                        "name": operation,
                        "version": family,
                    },
                }
                for operation, (kind, _) in self.operations().items()
                if family
            ]
            yield Answer(
                [{"VkQueueFamilyDataGraphPropertiesARM": pair} for pair in pairs],
                {"queueFamilyIndex": family},
            )

    def data_graph_engines(self, name):
        return (self.answer(name, queueFamilyIndex=family, engineType=ENGINE) for family in self.families[1:])

    def data_graph_operations(self, name):
        for family in self.families[1:]:
            for operation, (_, struct) in self.operations().items():
                if struct:
                    when = {"queueFamilyIndex": family, "name": operation, "version": family}
                    yield Answer(self.record([struct], f"{self.seed}{when}"), when)

    def data_graph_images(self, name):
        for family in self.families[1:]:
            for usage in self.enumerants("VkDataGraphOpticalFlowImageUsageFlagsARM"):
                yield self.answer(name, queueFamilyIndex=family, name="OpticalFlow", usage=usage)

    def video_profiles(self):
        """Every profile is supported in 8-bit 4:2:0, and each codec's second one in 10 bits too."""
        for codec in registry().video_codecs:
            if codec.operation in self.provided:
                for profile, depth in [
                    *((profile, 8) for profile in codec.profiles),
                    (codec.profiles[1], 10),
                ]:
                    yield (
                        codec,
                        {
                            "videoCodecOperation": codec.operation,
                            "chromaSubsampling": "VK_VIDEO_CHROMA_SUBSAMPLING_420_BIT_KHR",
                            "lumaBitDepth": f"VK_VIDEO_COMPONENT_BIT_DEPTH_{depth}_BIT_KHR",
                            "chromaBitDepth": f"VK_VIDEO_COMPONENT_BIT_DEPTH_{depth}_BIT_KHR",
                            **profile,
                        },
                    )

    def video_capabilities(self, name):
        for codec, profile in self.video_profiles():
            answer = self.answer(name, codec.capabilities, **profile)
            own = [
                item for item in codec.capabilities if item in answer.value and "QuantizationMap" not in item
            ]
            answer.requires = [own[0], own[-1]]  # for decoding or encoding, and for the codec
            if encoding := answer.value.get("VkVideoEncodeCapabilitiesKHR"):
                encoding["maxQualityLevels"] = QUALITY_LEVELS
                encoding["flags"] = sorted(self.enumerants("VkVideoEncodeCapabilityFlagsKHR"), key=number_of)
            yield answer
        yield Answer(result="VK_ERROR_VIDEO_PROFILE_FORMAT_NOT_SUPPORTED_KHR")

    def video_formats(self, name):
        specific = {
            item for codec in registry().video_codecs for items in codec.formats.values() for item in items
        }
        general = [item for item in self.chain_of("VkVideoFormatPropertiesKHR") if item not in specific]
        for codec, profile in self.video_profiles():
            for usage, chain in codec.formats.items():
                if usage in self.provided:
                    yield self.answer(name, general + chain, **profile, imageUsage=usage)

    def video_quality_levels(self, name):
        for codec, profile in self.video_profiles():
            if "_ENCODE_" in codec.operation:
                chain = [f"VkVideoEncode{codec.operation.split('_')[5]}QualityLevelPropertiesKHR"]
                for level in range(QUALITY_LEVELS):
                    yield self.answer(name, chain, **profile, qualityLevel=level)


def input_names(command):
    """The names of a query's input parameters, and of the members of its input structs."""
    inputs = [item for item in registry().queries[command].parameters if item.const or not item.pointer]
    structs = [registry().structs[item.type] for item in inputs if item.type in registry().structs]
    return {item.name for item in inputs} | {member.name for struct in structs for member in struct.members}


BUILDERS = {
    "vkEnumerateDeviceLayerProperties": Answers.nothing,
    "vkEnumerateDeviceExtensionProperties": Answers.nothing,  # the device fills it in
    "vkGetPhysicalDeviceQueueFamilyProperties2": Answers.queue_families,
    "vkGetPhysicalDeviceImageFormatProperties2": Answers.images,
    "vkGetPhysicalDeviceCooperativeMatrixProperties2EXT": Answers.matrix_scopes,
    "vkGetPhysicalDeviceQueueFamilyDataGraphProcessingEnginePropertiesARM": Answers.data_graph_engines,
    "vkGetPhysicalDeviceExternalImageFormatPropertiesNV": Answers.one_format,
    "vkGetPhysicalDeviceSparseImageFormatProperties2": Answers.one_format,
    "vkGetPhysicalDeviceDisplayProperties2KHR": Answers.displays,
    "vkGetPhysicalDeviceDisplayPlaneProperties2KHR": Answers.planes,
    "vkGetDisplayPlaneSupportedDisplaysKHR": Answers.plane_displays,
    "vkGetDisplayModeProperties2KHR": Answers.display_modes,
    "vkGetDisplayPlaneCapabilities2KHR": Answers.plane_capabilities,
    "vkGetPhysicalDeviceSurfaceSupportKHR": Answers.surface_support,
    "vkGetPhysicalDeviceSurfacePresentModesKHR": Answers.present_modes,
    "vkGetPhysicalDeviceSurfaceCapabilities2KHR": Answers.surface_capabilities,
    "vkGetPhysicalDeviceQueueFamilyDataGraphPropertiesARM": Answers.data_graph_pairs,
    "vkGetPhysicalDeviceQueueFamilyDataGraphEngineOperationPropertiesARM": Answers.data_graph_operations,
    "vkGetPhysicalDeviceQueueFamilyDataGraphOpticalFlowImageFormatsARM": Answers.data_graph_images,
    "vkGetPhysicalDeviceVideoCapabilitiesKHR": Answers.video_capabilities,
    "vkGetPhysicalDeviceVideoFormatPropertiesKHR": Answers.video_formats,
    "vkGetPhysicalDeviceVideoEncodeQualityLevelPropertiesKHR": Answers.video_quality_levels,
}
