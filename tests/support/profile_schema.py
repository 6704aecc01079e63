"""The rules of Khronos's Vulkan Profiles schema, applied straight from vk.xml as its generator does."""

import re

from support.pinned import registry

INTEGERS = {
    "uint8_t": (0, 2**8),
    "uint32_t": (0, 2**32),
    "int32_t": (-(2**31), 2**31),
    "int64_t": (-(2**63), 2**63),
}
CHAINS = {"profile": "VkVideoProfileInfoKHR", "capabilities": "VkVideoCapabilitiesKHR"}


def assert_unique_list(items):
    assert isinstance(items, list)
    assert all(item not in items[:index] for index, item in enumerate(items)), items


def assert_value(type_name, value):
    known = registry()
    type_name = known.canonical(type_name)
    if type_name in known.structs:
        members = {member.name: member for member in known.structs[type_name].members}
        for name, inner in value.items():
            assert_member(members[name], inner)
    elif type_name in known.bits_of:
        assert_unique_list(value)
        assert set(value) <= set(known.enums[known.bits_of[type_name]]), value
    elif known.categories.get(type_name) == "enum" or type_name.startswith("StdVideo"):
        assert value in known.enums[type_name] or value.startswith("STD_VIDEO_"), value
    elif type_name in ("VkBool32", "float"):
        assert type(value) in ((bool,) if type_name == "VkBool32" else (int, float)), value
    else:
        low, high = INTEGERS.get(type_name, (0, 2**64))
        assert type(value) is int and low <= value < high, (type_name, value)


def assert_member(member, value):
    if member.type == "char":
        assert isinstance(value, str) and len(value) < (member.length or 257)
    elif member.length or member.count:
        assert isinstance(value, list) and len(value) <= (member.length or len(value))
        if registry().categories.get(member.type) == "enum":
            assert_unique_list(value)
        for item in value:
            assert_value(member.type, item)
    else:
        assert_value(member.type, value)


def assert_chain(base, structs):
    allowed = {base, *registry().extenders[base], *registry().extenders[f"{base}2"]}
    for name, members in structs.items():
        assert registry().canonical(name) in allowed, name
        assert_value(name, members)


def assert_video_profile(entry):
    assert entry.keys() <= {*CHAINS, "formats"}
    for key, base in CHAINS.items():
        assert_chain(base, entry.get(key, {}))
    assert_unique_list(entry.get("formats", []))
    for structs in entry.get("formats", []):
        assert_chain("VkVideoFormatPropertiesKHR", structs)


def assert_block(block):
    block = dict(block)
    for name, revision in block.pop("extensions", {}).items():
        assert name in registry().extensions and type(revision) is int
    assert_chain("VkPhysicalDeviceFeatures", block.pop("features", {}))
    assert_chain("VkPhysicalDeviceProperties", block.pop("properties", {}))
    for name, structs in block.pop("formats", {}).items():
        assert name in registry().enums["VkFormat"]
        assert_chain("VkFormatProperties", structs)
    families, video_profiles = block.pop("queueFamiliesProperties", []), block.pop("videoProfiles", [])
    assert_unique_list(families)
    assert_unique_list(video_profiles)
    for structs in families:
        assert_chain("VkQueueFamilyProperties", structs)
    for entry in video_profiles:
        assert_video_profile(entry)
    assert block == {}


def assert_valid_profiles(document):
    assert document["$schema"].startswith("https://schema.khronos.org/vulkan/profiles-0.8")
    for block in document["capabilities"].values():
        assert_block(block)
    for name, profile in document["profiles"].items():
        assert re.fullmatch(r"VP_[A-Z0-9]+_[A-Za-z0-9_]+", name)
        assert profile.keys() == {"version", "api-version", "label", "description", "capabilities"}
        assert re.fullmatch(r"\d+\.\d+\.\d+", profile["api-version"])
        assert set(profile["capabilities"]) <= document["capabilities"].keys()
