"""The probes on real drivers: lavapipe here, and an NVIDIA card through its saved report."""

import re

from support.probes import PROBES, probe, statuses

UNSUPPORTED = dict.fromkeys(PROBES, "unsupported")


def complaints(validation):
    """All that the layer said, but for its not knowing a struct that is newer than itself in a query."""
    newer = re.compile(r"vkGetPhysicalDevice\w+\(\): .* unknown VkStructureType")
    messages = re.split(r"(?m)^(?=Validation )", validation())
    return [message for message in messages if message.strip() and not newer.search(message)]


def test_lavapipe_22(lavapipe, validation):
    assert statuses(probe(lavapipe)) == UNSUPPORTED | {"compute": "passed", "memory": "passed"}
    assert complaints(validation) == []


def test_lavapipe_26(new_lavapipe, validation):
    new_lavapipe.env["VK_LAYER_VALIDATE_SYNC"] = "1"
    results = probe(new_lavapipe)
    passed = dict.fromkeys(["compute", "generated-commands", "memory"], "passed")
    assert statuses(results) == UNSUPPORTED | passed
    assert results["generated-commands"]["choosesPipelines"]
    assert complaints(validation) == []


def test_no_files_are_written(each_lavapipe):
    """The machine's home is also the working folder. Mesa would make its cache under XDG_CACHE_HOME."""
    home = each_lavapipe.home
    each_lavapipe.env["XDG_CACHE_HOME"] = str(home)
    del each_lavapipe.env["MESA_SHADER_CACHE_DISABLE"]
    assert probe(each_lavapipe, "compute", "generated-commands")["compute"]["status"] == "passed"
    assert list(home.iterdir()) == []
