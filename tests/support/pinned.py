"""The registry that capsdump was generated from, as far as the tests can have it."""

import re
from functools import cache

from support.paths import KHRONOS, ROOT, SHARED
from support.registry import Registry

PINNED_VERSION = "1.4.363"
KHRONOS_XML = KHRONOS / "share/vulkan/registry/vk.xml"


@cache
def registry():
    """Debian unstable's registry. Once that is newer than the pinned one, only what the pinned one has."""
    newest = Registry(KHRONOS_XML)
    if newest.version == PINNED_VERSION:
        return newest
    if (SHARED / "registry/vk.xml").exists():
        return Registry(SHARED / "registry/vk.xml")
    generated = "".join(path.read_text() for path in (ROOT / "registry/generated").iterdir())
    newest.keep_only(set(re.findall(r"\w+", generated)))
    return newest
