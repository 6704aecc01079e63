"""Profiles by name."""

import json

import pytest

from support.audit import device, limits, profile, report, requirements, save
from support.paths import CONDA, ROOT, installed

FAMILY = {
    "capabilities": {"small": limits(maxImageDimension2D=4096), "large": limits(maxImageDimension2D=32768)},
    "profiles": {"VP_TEST_small": profile("small"), "VP_TEST_large": profile("large")},
}


def install(folder, name, document):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(json.dumps(document))


@pytest.fixture
def checked(machine):
    def run(*arguments, **options):
        source = save(machine, "report.json", report(device()))
        results = machine.run("check", "--from", source, "--json", *arguments, **options).json["results"]
        return {result["profile"]: result["verdict"] for result in results}

    return run


@pytest.mark.parametrize(
    ("variable", "below"),
    [
        ("XDG_DATA_DIRS", "vulkan/registry/profiles"),
        ("HOME", ".local/share/vulkan/registry/profiles"),
        ("CONDA_PREFIX", "share/vulkan/registry/profiles"),
        ("VULKAN_SDK", "share/vulkan/config/VK_LAYER_KHRONOS_profiles"),
        ("VULKAN_SDK", "Config/VK_LAYER_KHRONOS_profiles"),
    ],
)
def test_where_they_are_found(checked, tmp_path, variable, below):
    install(tmp_path / below, "VP_TEST.json", FAMILY)
    (tmp_path / below / "A_damaged.json").write_text("{")
    assert checked("vp_test_small", env={variable: tmp_path}, status=0) == {"VP_TEST_small": "pass"}


def test_a_files_name_inheritance_and_a_file_that_comes_first(machine, checked):
    folder = machine.data / "vulkan/registry/profiles"
    install(folder, "VP_TEST.json", FAMILY)
    install(folder, "heir.json", requirements({}, profiles=["VP_TEST_large"]))
    assert checked("VP_TEST") == {"VP_TEST_small": "pass", "VP_TEST_large": "fail"}
    assert checked("VP_TEST_one") == {"VP_TEST_one": "fail"}
    save(machine, "VP_TEST_large", requirements({}))
    assert checked("VP_TEST_large") == {"VP_TEST_one": "pass"}
    machine.run("check", "VP_TEST_small", "--from", "report.json", "-o", folder / "VP_TEST.json", status=2)


def test_a_missing_one_says_what_there_is(machine):
    arguments = "check", "VP_TEST_huge", "--from", save(machine, "report.json", report(device()))
    assert "vulkan/registry/profiles" in machine.run(*arguments, status=2).stderr
    install(machine.data / "vulkan/registry/profiles", "VP_TEST.json", FAMILY)
    assert "VP_TEST_small, VP_TEST_large" in machine.run(*arguments, status=2).stderr


def test_the_roadmap_as_khronoss_headers_install_it(machine):
    file = installed(CONDA / "share/vulkan/registry/profiles/VP_KHR_roadmap.json", "Vulkan's headers")
    source = "--from", ROOT / "tests/fixtures/nvidia-h200.json", "--json"
    by_name = machine.run("check", "VP_KHR_roadmap_2024", *source, env={"CONDA_PREFIX": CONDA})
    assert by_name.json == machine.run("check", file, "--profile", "VP_KHR_roadmap_2024", *source).json
