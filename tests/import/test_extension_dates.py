"""Which extensions a gpuinfo.org export may have lost."""

from pathlib import Path

from support.foreign import gpuinfo, imported
from support.paths import CONDA, installed
from support.pinned import registry
from support.registry import Registry


def test_the_dates_of_extensions_agree_with_the_registries_here(machine):
    """An export whose schema is of one header has every extension of that header's registry."""
    for header, prefix in ((239, Path("/usr")), (341, CONDA)):
        published = Registry(installed(prefix / "share/vulkan/registry/vk.xml", "vk.xml")).extensions
        document = gpuinfo(date="2099-01-01", schema=f"0.8.1-{header}")
        lost = set(imported(machine, document)["source"]["loses"]["extensions"])
        later = {name for name, extension in registry().extensions.items() if extension.kind == "device"}
        assert lost == later - published.keys()
