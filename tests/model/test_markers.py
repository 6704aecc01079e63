"""--anonymous as a property: a marker in every string that a person or a machine names reaches no output."""

import json
import random
import re
import tarfile

import pytest

from support.audit import requirements, save
from support.driver import Device, Driver, Fault, add_layer
from support.foreign import capsviewer
from support.machine import Machine
from support.paths import ROOT
from support.schema import schema_errors

MARKER = "quokka"
FORMATS = ["text", "json", "html", "profile", "csv", "ndjson", "prometheus", "labels"]
PLACES = [
    "/users/{}/x",
    "/opt/{}",
    "/scratch/my {} files/a",
    "C:\\Users\\{}\\x",
    "/usr/share/{}.d",
    "{}",
    "../{}",
]


def commands(machine, source):
    """Every command in every format, about a file or, for None, this machine."""
    given = ["--from", source] if source else []
    (machine.home / MARKER).mkdir(exist_ok=True)
    needs = save(machine, f"{MARKER}/{MARKER}.json", requirements({"extensions": {"VK_KHR_ray_query": 1}}))
    yield given
    yield [*given, "--device", "no such card"]
    yield from ([*given, f"--format={name}"] for name in FORMATS)
    for options in ([], ["--json"]):
        yield ["get", "host", "drivers", "instance", "problems", "driverManifest", *given, *options]
        yield ["pick", "--against", needs, *given, *options]
    yield ["pick", "--format=env", *given]
    for options in ([], ["--json"], ["--html"]):
        yield ["check", needs, *given, *options]
        yield ["diff", "--all", ROOT / "tests/fixtures/nvidia-probes.json", source or "live", *options]


def assert_no_marker(machine, source):
    for arguments in commands(machine, source):
        result = machine.run(*arguments, "--anonymous")
        assert result.output or "no such card" in result.stderr or "pick" in arguments, (arguments, result)
        leaks = re.findall(rf".{{0,60}}{MARKER}.{{0,30}}", result.stdout + result.stderr, re.IGNORECASE)
        assert leaks == [], arguments


@pytest.fixture
def marked(tmp_path):
    machine = Machine(tmp_path / f"the {MARKER} lab")
    crash = Fault("vkGetPhysicalDeviceFeatures2", "segv", struct="VkPhysicalDeviceMultiviewFeatures")
    Driver(machine, Device(), name=MARKER, faults=[crash])
    for name, library in (("stale", f"/opt/{MARKER}/lib{MARKER}.so"), ("bare", f"lib{MARKER}.so.1")):
        manifest = machine.folder / f"{name} {MARKER}.json"
        icd = {"library_path": library, "api_version": "1.3.0"}
        manifest.write_text(json.dumps({"file_format_version": "1.0.1", "ICD": icd}))
        machine.add_manifest(manifest)
    add_layer(machine, "vkCreateInstance", "segv")
    path = machine.data / "vulkan/implicit_layer.d/overlay.json"
    layer = json.loads(path.read_text())
    layer["layer"] |= {"name": f"VK_LAYER_{MARKER}_hud", "description": f"built by {MARKER} on {MARKER}7"}
    layer["layer"]["disable_environment"] = {f"NO_{MARKER.upper()}": "1"}
    path.write_text(json.dumps(layer))
    machine.env |= dict.fromkeys(("USER", "LOGNAME", "WAYLAND_DISPLAY", "VK_LOADER_LAYERS_ALLOW"), MARKER)
    machine.env |= {
        "DISPLAY": f"/{MARKER}/unix:0",
        "VK_LOADER_DEBUG": "all",
        "LD_LIBRARY_PATH": f"/{MARKER}:{MARKER}",
    }
    return machine


def test_a_live_machine(marked):
    plain = marked.run("--json")
    assert plain.stdout.count(MARKER) > 20
    assert MARKER in plain.stderr
    assert {"layer-failed", "library-missing"} <= {problem["code"] for problem in plain.json["problems"]}
    assert_no_marker(marked, None)
    assert schema_errors(marked.run("--json", "--anonymous").json) == []


@pytest.mark.parametrize("seed", range(2))
def test_a_saved_report_of_someone_else(marked, machine, seed):
    chance = random.Random(seed)
    (marked.folder / f"{MARKER}.json").write_text(f"{MARKER}s")
    marked.add_manifest(marked.folder / f"{MARKER}.json")
    saved = marked.run("--json").json
    assert "manifest-invalid" in {problem["code"] for problem in saved["problems"]}
    host = saved["host"]
    host |= {"name": f"{MARKER}7.example.org", "id": MARKER, "addedByAnotherTool": {"owner": [MARKER]}}
    host["environment"] |= {
        name: chance.choice(PLACES).format(MARKER)
        for name in (
            "VK_LAYER_PATH",
            "VK_ADD_DRIVER_FILES",
            "LD_PRELOAD",
            "XDG_DATA_HOME",
            "VK_INSTANCE_LAYERS",
            "LATER",
        )
    }
    saved["source"]["file"] = MARKER
    layer = {"layerName": MARKER, "description": f"by {MARKER}", "specVersion": 1, "implementationVersion": 1}
    saved["instance"]["layers"] = [layer | {"extensions": {}}]
    tool = {"name": MARKER, "version": "1", "description": MARKER, "layer": MARKER, "purposes": []}
    [card] = saved["devices"]
    card["queries"] |= {
        "vkGetPhysicalDeviceToolProperties": [tool],
        "vkEnumerateDeviceLayerProperties": [layer],
    }
    card["probes"] = {"compute": {"status": "failed", "detail": f"cannot open /users/{MARKER}/cache"}}
    card["hiddenBy"] = f"/home/{MARKER}/.config/vulkan/loader_settings.d/vk_loader_settings.json"
    for place in PLACES[:5]:
        path = place.format(MARKER)
        message = f"{host['name']} cannot read {path}, nor ({path})."
        saved["problems"].append(
            {"severity": "error", "code": "x", "where": path, "message": message, "hint": None}
        )
    assert_no_marker(machine, save(machine, f"{MARKER}7.json", saved))


def test_an_imported_report_is_not_named_after_its_file(machine):
    assert_no_marker(machine, save(machine, f"{MARKER}7.json", capsviewer()))


@pytest.mark.parametrize(
    "host", [f"{MARKER}box", f"{MARKER}box.example.org", f"{MARKER}-box", f"{MARKER}7.lan"]
)
def test_a_bare_user_or_host_in_a_message(machine, host):
    saved, short = nvidia_report(MARKER), host.split(".")[0]
    saved["host"]["name"] = host
    saved["problems"][0] |= {
        "where": short,
        "message": f"The layer, built by {MARKER} on {short}, fails for user '{MARKER}' (host: {host}).",
        "hint": f"Ask other{MARKER}@example.org.",
    }
    result = machine.run("--anonymous", "--json", "--from", save(machine, "r.json", saved))
    assert MARKER not in result.stdout
    assert result.json["problems"][0]["message"].startswith("The layer, built by PRIVATE")


def test_an_error_does_not_name_or_quote_a_file(machine):
    good, folder = ROOT / "tests/fixtures/nvidia-probes.json", machine.home / f"{MARKER} lab"
    folder.mkdir()
    (folder / MARKER).write_text(f"{MARKER}@{MARKER}:~$ vulkaninfo")
    (machine.home / f"{MARKER}.log").write_text(good.read_text() * 2)
    with tarfile.open(machine.home / "all.tar", "w") as archive:
        for name in (f"{MARKER}1", f"{MARKER}2"):
            archive.add(good, name)
    causes = {
        f"{folder.name}/{MARKER}": "not valid JSON",
        str(folder / MARKER): "not valid JSON",
        folder.name: "is a folder",
        f"{MARKER}7": "No such file",
        f"{MARKER}.log": "holds several reports",
        "all.tar": "holds several reports",
    }
    for path, cause in causes.items():
        for arguments in (["--from", path], ["diff", good, path], ["check", path, "--from", good]):
            message = machine.run(*arguments, "--anonymous", status=2).stderr
            assert MARKER not in message, arguments
            assert cause in message or "check" in arguments, arguments


@pytest.mark.parametrize("name", ["linux-gtx-860m-1.0.30.txt", "linux-nvidia-geforce-rtx-4060-1.3.275.txt"])
def test_a_paste_from_vulkaninfo(machine, shared, name):
    text = (shared / "pasted" / name).read_text().replace("/home/user", f"/home/{MARKER}")
    text = re.sub(
        r"(VK_LAYER_NV_optimus|VK_LAYER_LUNARG_api_dump)(\s+)\(", rf"VK_LAYER_{MARKER}\2({MARKER}'s ", text
    )
    assert MARKER in text
    prompt = f"{MARKER}@{MARKER}:~$ "
    (machine.home / f"{MARKER}.txt").write_text(f"{prompt}vulkaninfo\n{text}{prompt}\n")
    assert MARKER in machine.run("--json", "--from", f"{MARKER}.txt").stdout
    assert_no_marker(machine, f"{MARKER}.txt")


def nvidia_report(user):
    manifest = "/usr/share/vulkan/icd.d/nvidia_icd.json"
    message = (
        "Vulkan has only a software renderer. The driver nvidia_icd.json needs libXext.so.6 in /usr/lib."
    )
    driver = {
        "manifest": manifest,
        "library": "libGLX_nvidia.so.0",
        "status": "refused",
        "detail": "libXext.so.6",
    }
    return {
        "schemaVersion": 2,
        "host": {"name": user, "environment": {"VK_LAYER_PATH": f"/home/{user}/layers:/scratch/{user}"}},
        "drivers": [driver],
        "devices": [],
        "problems": [{"severity": "warning", "code": "software-only", "where": manifest, "message": message}],
    }


@pytest.mark.parametrize("user", ["nvidia", "lib", "a", "driver", "usr"])
def test_a_users_name_corrupts_nothing(machine, user):
    saved = nvidia_report(user)
    found = machine.report(
        "--anonymous", "--from", save(machine, "r.json", saved), env={"USER": user}, status=None
    )
    assert (found["drivers"], found["problems"]) == (saved["drivers"], saved["problems"])
    assert found["host"]["environment"]["VK_LAYER_PATH"].startswith("/home/USER/layers:/PRIVATE1/")


def test_a_real_report_loses_nothing_else(machine):
    path = ROOT / "tests/fixtures/nvidia-h200.json"
    plain, anonymous = (machine.report("--from", path, *option) for option in ([], ["--anonymous"]))
    for report in (plain, anonymous):
        for layer in (
            *report["instance"]["layers"],
            *report["devices"][0]["queries"]["vkEnumerateDeviceLayerProperties"],
        ):
            del layer["description"]
    assert anonymous == plain


def test_different_drivers_stay_different_and_a_second_pass_changes_nothing(marked):
    once = marked.run("--json", "--anonymous").json
    assert len({driver["manifest"] for driver in once["drivers"]}) == len(once["drivers"]) == 3
    assert marked.run("--json", "--anonymous", "--from", save(marked, "once.json", once)).json == once
