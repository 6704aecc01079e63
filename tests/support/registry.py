"""The tests' own reading of vk.xml. It shares nothing with capsdump's generator."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path
from xml.etree import ElementTree


def for_vulkan(element, attribute="api"):
    return "vulkan" in element.get(attribute, "vulkan").split(",")


def depends_met(expression, names):
    """`+` is and, `,` is or, and the two have equal precedence."""
    tokens = iter(re.findall(r"[\w:]+|[+,()]", expression))

    def group():
        met, operator = True, "+"
        for token in tokens:
            if token == ")":
                break
            if token in "+,":
                operator = token
                continue
            term = group() if token == "(" else token in names
            met = (met and term) if operator == "+" else (met or term)
        return met

    return group()


@dataclass(frozen=True)
class Field:
    """A struct's member or a command's parameter."""

    name: str
    type: str
    pointer: bool
    const: bool
    length: int | None  # of a fixed array
    count: str | None  # the field that holds the number of elements


@dataclass(frozen=True)
class Struct:
    name: str
    stype: str | None
    members: list[Field]  # without sType and pNext
    extends: list[str]

    @cached_property
    def values(self):
        """The members, less those that only count an array."""
        counts = {member.count for member in self.members}
        return [member for member in self.members if member.name not in counts]


@dataclass(frozen=True)
class Command:
    name: str
    returns: str
    parameters: list[Field]

    @cached_property
    def outputs(self):
        counts = {field.count for field in self.parameters}
        return [
            field
            for field in self.parameters
            if field.pointer
            and not field.const
            and field.name not in counts
            and field.type[:2] in ("Vk", "ui")
        ]


@dataclass(frozen=True)
class Extension:
    name: str
    kind: str  # "instance" or "device"
    revision: int
    platform: str | None


@dataclass(frozen=True)
class VideoCodec:
    operation: str
    profiles: list[dict]  # each the members of the codec's profile struct
    capabilities: list[str]
    formats: dict[str, list[str]]  # usage bit: the extra structs that describe such a format


class Registry:
    def __init__(self, path):
        self.path = Path(path)
        self.root = ElementTree.parse(path).getroot()
        self.aliases = {}
        self.categories = {}
        self.bits_of = {}  # flags type: the enum that names its bits
        self.enums = defaultdict(dict)  # type: {name: value}
        self.numbers = {}  # every enumerant and constant
        self.structs = {}
        self.commands = {}
        self.extensions = {}
        self.requirements = []  # (version or extension, depends, names)
        self.read_enums(self.root)
        self.read_enums(ElementTree.parse(self.path.with_name("video.xml")).getroot())
        self.read_providers()
        self.read_types()
        self.read_commands()
        self.extension_enumerants = {name for _, _, names in self.requirements for name in names}

    def canonical(self, name):
        while name in self.aliases:
            name = self.aliases[name]
        return name

    def read_enums(self, root):
        for group in root.findall("enums"):
            if group.get("type") in ("enum", "bitmask"):
                self.categories[group.get("name")] = "enum"
            for element in group.findall("enum"):
                self.read_enumerant(element, group.get("name"))

    def read_enumerant(self, element, owner, extension_number=None):
        name = element.get("name")
        if not for_vulkan(element):
            return
        if "alias" in element.attrib:
            self.aliases[name] = element.get("alias")
            return
        if "bitpos" in element.attrib:
            value = 1 << int(element.get("bitpos"))
        elif "offset" in element.attrib:
            number = int(element.get("extnumber", extension_number))
            value = 10**9 + 1000 * (number - 1) + int(element.get("offset"))
            value = -value if element.get("dir") == "-" else value
        elif re.fullmatch(r"-?(0x[0-9A-Fa-f]+|\d+)", element.get("value", "")):
            value = int(element.get("value"), 0)
        else:
            return
        self.numbers[name] = self.enums[owner][name] = value

    def read_providers(self):
        for feature in filter(for_vulkan, self.root.findall("feature")):
            self.read_requirements(feature, "VK_VERSION_" + feature.get("number").replace(".", "_"))
        for element in self.root.find("extensions"):
            if for_vulkan(element, "supported"):
                name = element.get("name")
                self.read_requirements(element, name)
                version = next(e for e in element.iter("enum") if e.get("name").endswith("_SPEC_VERSION"))
                revision = self.numbers[version.get("name")]
                self.extensions[name] = Extension(
                    name, element.get("type"), revision, element.get("platform")
                )

    def read_requirements(self, provider, name):
        for block in filter(for_vulkan, provider.findall("require")):
            items = [item for item in block if item.tag in ("type", "enum", "command") and for_vulkan(item)]
            for item in items:
                if item.tag == "enum":
                    self.read_enumerant(item, item.get("extends"), provider.get("number"))
            depends = block.get("depends") or block.get("extension") or block.get("feature") or ""
            self.requirements.append((name, depends, [item.get("name") for item in items]))

    def read_field(self, element):
        name = element.find("name")
        size = element.findtext("enum") or "".join(re.findall(r"^\[(\w+)\]$", (name.tail or "").strip()))
        count = element.get("len", "").split(",")[0]
        return Field(
            name=name.text,
            type=self.canonical(element.findtext("type")),
            pointer="*" in (element.find("type").tail or ""),
            const="const" in (element.text or ""),
            length=(int(size) if size.isdigit() else self.numbers[self.canonical(size)]) if size else None,
            count=count if count and count != "null-terminated" else None,
        )

    def read_types(self):
        types = {
            element.get("name") or element.findtext(".//name"): element
            for element in filter(for_vulkan, self.root.findall("types/type"))
        }
        self.aliases |= {name: e.get("alias") for name, e in types.items() if "alias" in e.attrib}
        required = {self.canonical(name) for _, _, names in self.requirements for name in names}
        for name, element in types.items():
            if name in self.aliases:
                continue
            self.categories.setdefault(name, element.get("category"))
            if element.get("category") == "bitmask":
                self.bits_of[name] = element.get("bitvalues") or element.get("requires")
            elif element.get("category") == "struct":
                members = list(filter(for_vulkan, element.findall("member")))
                fields = [
                    field for field in map(self.read_field, members) if field.name not in ("sType", "pNext")
                ]
                extends = element.get("structextends", "").split(",") if name in required else []
                extends = [self.canonical(base) for base in extends if base]
                self.structs[name] = Struct(name, members[0].get("values"), fields, extends)

    def read_commands(self):
        required = {name for _, _, names in self.requirements for name in names}
        for element in filter(for_vulkan, self.root.findall("commands/command")):
            name = element.get("name") or element.findtext("proto/name")
            if "alias" in element.attrib:
                self.aliases[name] = element.get("alias")
            elif name in required:
                parameters = [self.read_field(p) for p in element.findall("param") if for_vulkan(p)]
                self.commands[name] = Command(name, element.findtext("proto/type"), parameters)

    def keep_only(self, names):
        """Forgets the extensions, chained structs, commands and enumerants that are not among `names`."""
        self.extensions = {name: item for name, item in self.extensions.items() if name in names}
        self.requirements = [
            requirement
            for requirement in self.requirements
            if requirement[0] in self.extensions or requirement[0].startswith("VK_VERSION_")
        ]
        required = {self.canonical(name) for _, _, items in self.requirements for name in items}
        self.commands = {name: command for name, command in self.commands.items() if name in required}
        for struct in self.structs.values():
            if struct.name not in names:
                struct.extends.clear()
        for type_name in names & self.enums.keys():
            self.enums[type_name] = {name: n for name, n in self.enums[type_name].items() if name in names}

    @cached_property
    def version(self):
        defines = {
            element.findtext("name"): "".join(element.itertext())
            for element in filter(for_vulkan, self.root.findall("types/type[@category='define']"))
        }
        major, minor = re.search(r"\(0, (\d+), (\d+),", defines["VK_HEADER_VERSION_COMPLETE"]).groups()
        return f"{major}.{minor}.{defines['VK_HEADER_VERSION'].split()[-1]}"

    @cached_property
    def queries(self):
        """The commands that ask about a physical device or the instance, and change nothing."""
        return {
            name: command
            for name, command in self.commands.items()
            if name.startswith("vkEnumerate")
            or (name.startswith("vkGet") and command.parameters[0].type == "VkPhysicalDevice")
        }

    @cached_property
    def extenders(self):
        """For each struct, those that may follow it in a chain."""
        result = defaultdict(list)
        for struct in self.structs.values():
            for base in struct.extends:
                result[base].append(struct.name)
        return result

    def reachable(self, names):
        """The given structs, with all that they hold, point to or chain."""
        found, pending = set(), list(names)
        while pending:
            name = pending.pop()
            if name in self.structs and name not in found:
                found.add(name)
                pending += [member.type for member in self.structs[name].members] + self.extenders[name]
        return found

    def provided(self, version, extensions):
        """The names of the types, enumerants and commands of an API version such as "1.2" and extensions.

        A command goes by the name that its provider gives it; the rest by their canonical names.
        """
        present = {f"VK_VERSION_1_{minor}" for minor in range(int(version.split(".")[1]) + 1)} | set(
            extensions
        )
        return {
            name if name.startswith("vk") else self.canonical(name)
            for provider, depends, names in self.requirements
            if provider in present and depends_met(depends, present)
            for name in names
        }

    def enumerants(self, type_name, provided=None):
        """{name: value} for an enum or the single bits of a flags type, optionally only those provided."""
        return {
            name: value
            for name, value in self.enums[self.bits_of.get(type_name, type_name) or ""].items()
            if (type_name not in self.bits_of or value.bit_count() == 1)
            and (provided is None or name in provided or name not in self.extension_enumerants)
        }

    @cached_property
    def video_codecs(self):
        elements = {element.get("name"): element for element in self.root.findall("videocodecs/videocodec")}
        return [
            self.read_video_codec(element, elements[element.get("extend")])
            for element in elements.values()
            if "value" in element.attrib
        ]

    def read_video_codec(self, element, base):
        choices = {
            member.get("name"): [profile.get("value") for profile in member]
            for member in element.iter("videoprofilemember")
        }
        usages, formats = {}, defaultdict(list)
        for item in [*base.findall("videoformat"), *element.findall("videoformat")]:
            usage = usages.setdefault(item.get("name") or item.get("extend"), item.get("usage"))
            formats[usage] += [extra.get("struct") for extra in item.findall("videoformatproperties")]
        capabilities = [
            e.get("struct") for part in (base, element) for e in part.findall("videocapabilities")
        ]
        # The specification allows it in this chain, but 1.4.363 leaves it out of <videocodecs>.
        if element.get("name") == "AV1 Encode":
            capabilities.append("VkVideoEncodeAV1QuantizationMapCapabilitiesKHR")
        return VideoCodec(
            operation=element.get("value"),
            profiles=[dict(zip(choices, values, strict=True)) for values in product(*choices.values())],
            capabilities=capabilities,
            formats=dict(formats),
        )
