"""What Khronos's generator makes of a profile, and how its library then judges a device.

No distribution packages them, so this follows their rules from vk.xml, as read in
https://github.com/KhronosGroup/Vulkan-Profiles/blob/main/scripts/source/generate_api_library.py and in its
forerunner, gen_profiles_solution.py.
"""

import xml.etree.ElementTree as ET
from collections import defaultdict
from functools import cache

from support.paths import SHARED
from support.pinned import KHRONOS_XML

UNKNOWN_TO_THE_GENERATOR = {"VkDrmFormatModifierPropertiesListEXT", "VkDrmFormatModifierPropertiesList2EXT"}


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
def types_by_source():
    """Of each Vulkan version, such as "1.3", and each extension."""
    found = defaultdict(set)
    for source in (*registry().iter("extension"), *registry().findall("feature")):
        if source.tag == "extension" or "vulkan" in source.get("api").split(","):
            name = source.get("name" if source.tag == "extension" else "number")
            found[name] |= {each.get("name") for each in source.findall("require/type")}
    return found


def defined_types(document):
    """The generator calls any other struct unexpected, even an alias of one of these."""
    [block], [profile] = document["capabilities"].values(), document["profiles"].values()
    versions = [f"1.{minor}" for minor in range(int(profile["api-version"].split(".")[1]) + 1)]
    return set().union(*(types_by_source()[name] for name in (*versions, *block.get("extensions", {}))))


def comparisons(struct, values, path=(), inherited=None):
    """Each is (path, limittype, value). It asserts what would stop the generator or the C++ compiler."""
    assert struct not in UNKNOWN_TO_THE_GENERATOR
    members = members_by_struct()[struct]
    for name, value in values.items():
        member = members[name]
        limit = member.get("limittype") or inherited or "exact"
        assert not member.get("len") and member.findtext("type") != "char", name
        assert name not in {each.get("len") for each in members.values()}, name
        if isinstance(value, dict):
            yield from comparisons(member.findtext("type"), value, (*path, name), limit)
        elif isinstance(value, list) and "[" in "".join(member.itertext()):
            assert "," not in limit, name
            for index, item in enumerate(value):
                yield (*path, name, index), ("min", "max")[index] if limit == "range" else limit, item
        else:
            yield (*path, name), limit, value


def chain_comparisons(structs):
    named = {canonical_names()[struct]: values for struct, values in structs.items()}
    return [each for struct, values in named.items() for each in comparisons(struct, values, (struct,))]


def holds(limit, actual, wanted):
    if limit == "bitmask":
        return set(actual) >= set(wanted) if isinstance(wanted, list) else actual & wanted == wanted
    if isinstance(wanted, str) or limit in ("exact", "noauto"):
        return actual == wanted
    return actual <= wanted if "min" in limit else actual >= wanted


def unmet_in(structs, wanted):
    def at(path):
        value = structs
        for step in path:
            value = value[step]
        return value

    return [path for path, limit, value in chain_comparisons(wanted) if not holds(limit, at(path), value)]


def required_block(document):
    """The one block of a file that capsdump exported, which the generator must take."""
    [block] = document["capabilities"].values()
    chains = [
        block.get("features", {}),
        block.get("properties", {}),
        *block.get("queueFamiliesProperties", []),
    ]
    for entry in block.get("videoProfiles", []):
        chains += [entry["profile"], entry.get("capabilities", {}), *entry.get("formats", [])]
    assert set().union(*chains) - defined_types(document) == set()
    chains += block.get("formats", {}).values()
    assert sum(len(chain_comparisons(chain)) for chain in chains)
    return block


def unmet_by_khronos(document, device):
    """The features and properties that a device of a report lacks."""
    block = required_block(document)
    return [
        path
        for section in ("features", "properties")
        for path in unmet_in(device[section], block.get(section, {}))
    ]
