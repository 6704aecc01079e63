"""The probes on real drivers: lavapipe here, and an NVIDIA card through its saved report."""

from support.probes import PROBES, probe, statuses

UNSUPPORTED = dict.fromkeys(PROBES, "unsupported")


def test_lavapipe_22(lavapipe, validation):
    assert statuses(probe(lavapipe)) == UNSUPPORTED | {"compute": "passed", "memory": "passed"}
    assert validation() == ""


def test_lavapipe_26(new_lavapipe, validation):
    new_lavapipe.env["VK_LAYER_VALIDATE_SYNC"] = "1"
    results = probe(new_lavapipe)
    passed = dict.fromkeys(["compute", "generated-commands", "memory"], "passed")
    assert statuses(results) == UNSUPPORTED | passed
    assert results["generated-commands"]["choosesPipelines"]
    assert validation() == ""


def test_no_files_are_written(each_lavapipe):
    """The machine's home is also the working folder. Mesa would make its cache under XDG_CACHE_HOME."""
    home = each_lavapipe.home
    each_lavapipe.env["XDG_CACHE_HOME"] = str(home)
    del each_lavapipe.env["MESA_SHADER_CACHE_DISABLE"]
    assert probe(each_lavapipe, "compute", "generated-commands")["compute"]["status"] == "passed"
    assert list(home.iterdir()) == []
