"""Makes up values for Vulkan's types, spelled as in a report, and encodes them for the test driver."""

from functools import cache
from hashlib import blake2b
from uuid import UUID

from support.pinned import registry

WIDE_INTEGERS = {"uint64_t", "VkDeviceSize", "VkDeviceAddress"}


def is_identifier(member):
    """A UUID or a LUID."""
    return member.type == "uint8_t" and member.length


@cache
def named_values(type_name):
    return sorted(registry().enumerants(type_name).items(), key=lambda item: item[1])


def invent_scalar(type_name, path):
    number = int.from_bytes(blake2b(path.encode(), digest_size=8).digest())
    category = registry().categories.get(type_name)
    if category == "struct":
        return invent(type_name, path)
    if category == "bitmask":
        return [name for name, bit in named_values(type_name) if bit & number]
    if category == "enum":
        return named_values(type_name)[number % len(named_values(type_name))][0]
    if type_name in WIDE_INTEGERS:
        return number | 1 << 63
    return {
        "VkBool32": bool(number & 1),
        "float": number % 40000 / 4,  # exact in binary and in six decimal digits
        "uint8_t": number % 256,
        "int32_t": -(number % 2**31) - 1,
        "int64_t": -(number % 2**63) - 1,
    }.get(type_name, number % 2**32)


def invent_member(member, path):
    if member.type == "char":
        return f"{member.name} {invent_scalar('uint32_t', path):08x}"
    if is_identifier(member):
        digest = blake2b(path.encode(), digest_size=member.length).digest()
        return str(UUID(bytes=digest)) if member.length == 16 else digest.hex()
    if member.count or member.length:
        return [
            invent_scalar(member.type, f"{path}[{i}]") for i in range(3 if member.count else member.length)
        ]
    return invent_scalar(member.type, path)


def invent(type_name, seed):
    """A value in which every member is its own, and that differs with the seed."""
    struct = registry().structs.get(type_name)
    if not struct:
        return invent_scalar(type_name, seed)
    if type_name == "VkPhysicalDeviceProperties2":
        return {}  # it recurs inside the layered-API list, where the device's model fills it
    return {
        member.name: invent_member(member, f"{seed}/{type_name}.{member.name}") for member in struct.values
    }


def number_of(value):
    """An enumerant's name, a "0x…" string, a list of either, or a number, as a number."""
    if isinstance(value, list):
        return sum(map(number_of, value))
    if isinstance(value, str):
        constants = {"VK_TRUE": 1, "VK_FALSE": 0} if value in ("VK_TRUE", "VK_FALSE") else registry().numbers
        return int(value, 16) if value.startswith("0x") else constants[registry().canonical(value)]
    return int(value)


def encode_member(member, value):
    if member.type == "char":
        return list(value) if isinstance(value, bytes) else value
    if is_identifier(member) and isinstance(value, str):
        return list(bytes.fromhex(value.replace("-", "")))
    if member.count or member.length:
        return [encode(member.type, element) for element in value]
    return encode(member.type, value)


@cache
def members_of(type_name):
    return {member.name: member for member in registry().structs[type_name].members}


def encode(type_name, value):
    if type_name not in registry().structs:
        return str(float(value)) if type_name == "float" else number_of(value)
    return {
        name: encode_record(item) if name == "pNext" else encode_member(members_of(type_name)[name], item)
        for name, item in value.items()
    }


def encode_record(record):
    """A record holds a value for each type in one element of an answer: its root and what may be chained."""
    return {type_name: encode(type_name, value) for type_name, value in record.items()}
