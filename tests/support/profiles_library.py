"""What Khronos's generator makes of a profile, and how its library then judges a device.

No distribution packages them, so this follows their rules from vk.xml, as read in
https://github.com/KhronosGroup/Vulkan-Profiles/blob/main/scripts/source/generate_api_library.py and in its
forerunner, gen_profiles_solution.py. An assertion stands for each thing in a profile at which the generator
stops or logs an error, or whose C++ would not compile. profile_schema.py has the rules of its `--validate`.
"""

import math
import re
import xml.etree.ElementTree as ET
from collections import defaultdict
from ctypes import c_float
from functools import cache

from support.paths import SHARED
from support.pinned import KHRONOS_XML

UNKNOWN_TO_THE_GENERATOR = {"VkDrmFormatModifierPropertiesListEXT", "VkDrmFormatModifierPropertiesList2EXT"}
LIMIT_TYPES = {"bitmask", "bits", "max", "min", "range", "max,pot", "min,pot", "min,mul", "exact", "noauto"}
NAME_SIZE = 256
PROFILE, CAPABILITIES, FORMAT = (
    "VkVideoProfileInfoKHR",
    "VkVideoCapabilitiesKHR",
    "VkVideoFormatPropertiesKHR",
)
PIXEL_LAYOUTS = {
    "chromaSubsampling": r"VK_VIDEO_CHROMA_SUBSAMPLING_(420|422|444|MONOCHROME)_BIT_KHR",
    "lumaBitDepth": r"VK_VIDEO_COMPONENT_BIT_DEPTH_(8|10|12)_BIT_KHR",
    "chromaBitDepth": r"VK_VIDEO_COMPONENT_BIT_DEPTH_(8|10|12)_BIT_KHR",
}


@cache
def registry():
    pinned = SHARED / "registry/vk.xml"
    return ET.parse(pinned if pinned.exists() else KHRONOS_XML).getroot()


@cache
def canonical_names():
    return {each.get("name"): each.get("alias") or each.get("name") for each in registry().find("types")}


@cache
def members_by_struct():
    return {
        each.get("name"): {member.findtext("name"): member for member in each.iter("member")}
        for each in registry().find("types")
    }


@cache
def bases_by_struct():
    return {each.get("name"): each.get("structextends", "").split(",") for each in registry().find("types")}


@cache
def types_by_source():
    """Of each Vulkan version, such as "1.3", and each extension."""
    found = defaultdict(set)
    for source in (*registry().iter("extension"), *registry().findall("feature")):
        if "vulkan" in (source.get("supported") or source.get("api")).split(","):
            name = source.get("name" if source.tag == "extension" else "number")
            found[name] |= {each.get("name") for each in source.findall("require/type")}
    return dict(found)


def defined_types(document):
    """The generator calls any other struct unexpected, even an alias of one of these."""
    [block], [profile] = document["capabilities"].values(), document["profiles"].values()
    major, minor, _ = map(int, profile["api-version"].split("."))
    sources = [*(f"{major}.{each}" for each in range(minor + 1)), *block.get("extensions", {})]
    assert [name for name in sources if name not in types_by_source()] == []
    return set().union(*(types_by_source()[name] for name in sources))


def comparisons(struct, values, path=(), inherited=None):
    """Each is (path, limittype, value). It asserts what would stop the generator or the C++ compiler."""
    assert struct not in UNKNOWN_TO_THE_GENERATOR
    members = members_by_struct()[struct]
    for name, value in values.items():
        member = members[name]
        limit = member.get("limittype") or inherited or "exact"
        assert not member.get("len") and member.findtext("type") != "char", name
        assert name not in {each.get("len") for each in members.values()}, name
        assert limit in LIMIT_TYPES or isinstance(value, dict), name
        if isinstance(value, dict):
            yield from comparisons(member.findtext("type"), value, (*path, name), limit)
        elif isinstance(value, list) and "[" in member_declaration(member):
            assert "," not in limit, name
            for index, item in enumerate(value):
                yield (*path, name, index), ("min", "max")[index] if limit == "range" else limit, item
        else:
            assert "," not in limit or not isinstance(value, bool | list), name
            yield (*path, name), limit, value


def member_declaration(member):
    return "".join(member.itertext()).replace(member.findtext("comment", ""), "")


def chain_comparisons(structs):
    named = {canonical_names()[struct]: values for struct, values in structs.items()}
    assert len(named) == len(structs), "two names of one struct would be two equal `case` labels"
    return [each for struct, values in named.items() for each in comparisons(struct, values, (struct,))]


def holds(limit, actual, wanted):
    if isinstance(actual, float):  # the device's is a float, and the profile's a literal of type double
        actual = c_float(actual).value
    if limit == "bitmask":
        return set(actual) >= set(wanted) if isinstance(wanted, list) else actual & wanted == wanted
    if isinstance(wanted, str) or limit in ("exact", "noauto"):
        return actual == wanted
    if "pot" in limit and actual & (actual - 1):
        return False
    if "mul" in limit and not (actual and math.fmod(wanted, actual) < 1e-4):
        return False
    return actual <= wanted if "min" in limit else actual >= wanted


def unmet_in(structs, wanted):
    def at(path):
        value = structs
        for step in path:
            value = value[step]
        return value

    return [path for path, limit, value in chain_comparisons(wanted) if not holds(limit, at(path), value)]


@cache
def codec_parts(operation):
    """The elements that describe a codec: its direction's, decode or encode, and its own."""
    codecs = {each.get("name"): each for each in registry().find("videocodecs")}
    found = [each for each in codecs.values() if each.get("value") == operation]
    assert found, operation
    return codecs[found[0].get("extend")], found[0]


def assert_nameable(profile, codec):
    """The generator spells out each video profile's name from these values, and knows no others."""
    for member, pattern in PIXEL_LAYOUTS.items():
        is_ignored = member == "chromaBitDepth" and "MONOCHROME" in str(profile[PROFILE])
        if member in profile[PROFILE] and not is_ignored:
            assert re.fullmatch(pattern, " ".join(profile[PROFILE][member])), member
    settings = codec.find("videoprofiles")
    assert profile.keys() <= {PROFILE, settings.get("struct")}
    for member in settings:
        value = profile.get(settings.get("struct"), {}).get(member.get("name"))
        spelled = {True: "VK_TRUE", False: "VK_FALSE"}.get(value, value)
        assert spelled in [None, *(each.get("value") for each in member)], value


def structs_by_use(parts, usage, capabilities):
    """For each use of a format that has these usage flags, the structs that may describe it."""
    elements = [each for part in parts for each in part.findall("videoformat")]
    for use in elements:
        is_enabled = all(
            need.get("value") in capabilities.get(need.get("struct"), {}).get(need.get("member"), [])
            for need in use.findall("videorequirecapabilities")
        )
        if use.get("usage") in usage and is_enabled:
            own = [each for each in elements if use.get("name") in (each.get("name"), each.get("extend"))]
            yield {
                FORMAT,
                *(item.get("struct") for each in own for item in each.iter("videoformatproperties")),
            }


def assert_video_profile(entry):
    parts = codec_parts(entry["profile"][PROFILE]["videoCodecOperation"])
    assert_nameable(entry["profile"], parts[1])
    capabilities = entry.get("capabilities", {})
    listed = [[each.get("struct") for each in part.findall("videocapabilities")] for part in parts]
    assert capabilities.keys() <= {CAPABILITIES, *listed[0], *listed[1]}
    # The library chains only the structs that are named, and Vulkan demands these two in the query.
    assert {listed[0][0], listed[1][0]} <= capabilities.keys()
    for structs in entry.get("formats", []):
        allowed = list(structs_by_use(parts, structs[FORMAT]["imageUsageFlags"], capabilities))
        assert allowed, structs
        assert structs.keys() <= set.intersection(*allowed)


def chains_of(block):
    """Each is (the struct that the others extend, the structs)."""
    yield "VkPhysicalDeviceFeatures2", block.get("features", {})
    yield "VkPhysicalDeviceProperties2", block.get("properties", {})
    yield from (("VkQueueFamilyProperties2", each) for each in block.get("queueFamiliesProperties", []))
    yield from (("VkFormatProperties2", each) for each in block.get("formats", {}).values())
    for entry in block.get("videoProfiles", []):
        yield PROFILE, entry["profile"]
        yield CAPABILITIES, entry.get("capabilities", {})
        yield from ((FORMAT, each) for each in entry.get("formats", []))


def required_block(document):
    """The one block of a file that capsdump exported, which the generator must take."""
    [block], [name] = document["capabilities"].values(), document["profiles"]
    assert name.isidentifier() and len(name) < NAME_SIZE
    defined = defined_types(document)
    for head, structs in chains_of(block):
        for struct in structs:
            assert struct == head.removesuffix("2") or head in bases_by_struct()[canonical_names()[struct]]
            assert struct in defined or head == "VkFormatProperties2", struct
        for path, limit, value in chain_comparisons(structs):
            says_which = head == PROFILE or (head == FORMAT and isinstance(value, str))
            is_feature = head == "VkPhysicalDeviceFeatures2" and value is True
            assert limit not in ("exact", "noauto") or says_which or is_feature, f"{path} allows no better"
            assert holds(limit, value, value), f"{path} fails the device that it is from"
    for entry in block.get("videoProfiles", []):
        assert_video_profile(entry)
    return block


def unmet_by_khronos(document, device):
    """The features and properties that a device of a report lacks."""
    block = required_block(document)
    assert block["features"] and block["properties"]
    return [
        path for section in ("features", "properties") for path in unmet_in(device[section], block[section])
    ]
