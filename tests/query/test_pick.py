"""pick, --device, and gates that count GPUs."""

import json
import platform
import shutil
import subprocess
import sys

import pytest

from support.audit import CRASH, GIB, check, device, limits, report, requirements, save
from support.device import packed_version
from support.driver import Device, Driver
from support.paths import DEPS, installed
from support.real_drivers import add_lavapipe, require_native_build

SELECTION_LAYER = "/usr/share/vulkan/implicit_layer.d/VkLayer_MESA_device_select.json"


def gpu(name, free=1, model=1, manifest=None, **options):
    made = device(name, **options)
    made["memory"]["VkPhysicalDeviceMemoryBudgetPropertiesEXT"] = {
        "heapBudget": [free * GIB],
        "heapUsage": [0],
    }
    made["properties"]["VkPhysicalDeviceProperties"]["deviceID"] = model
    return made | {"probes": {}, "driverManifest": manifest}


SOFTWARE = gpu("llvmpipe", 15, 0, type="cpu")
INTEGRATED = gpu("Integrated", 12, 2, type="integrated", sparseBinding=True)
BUSY, IDLE = (
    gpu("Busy", 2, 0x2482, pci="0000:01:00.0"),
    gpu("Idle", 9, 0x2482, pci="0000:02:00.0", wideLines=False),
)
DESKTOP = report(SOFTWARE, INTEGRATED, BUSY, IDLE)


@pytest.fixture
def pick(machine):
    def run(saved, *arguments, **options):
        return machine.run("pick", "--from", save(machine, "report.json", saved), *arguments, **options)

    return run


@pytest.mark.parametrize(
    ("arguments", "index"),
    [
        ([], 3),
        (["--require", "wideLines"], 2),
        (["--require", "wideLines", "--require", "sparse"], 1),
        (["--require", "type=cpu"], 0),
        (["--require", "freeBytes>=14GiB and (type=discrete or type=cpu)"], 0),
        (["--device", "llvmpipe"], 0),
        (["--device", "integrated"], 1),
    ],
)
def test_discrete_goes_first_and_then_free_memory(pick, arguments, index):
    result = pick(DESKTOP, *arguments, status=0)
    assert (result.stdout, result.stderr) == (f"{index}\n", "")


@pytest.mark.parametrize("format", ["summary", "env"])
@pytest.mark.parametrize("wanted", ["freeBytes>=14GiB", "rayQuery", "not type=cpu and name~llvmpipe"])
def test_none_prints_nothing(pick, wanted, format):
    result = pick(DESKTOP, "--require", wanted, "--format", format, status=1)
    assert result.stdout == ""
    assert "GPU 0, llvmpipe: it is a software renderer" in result.stderr


def test_json_says_why_each_other_lost(pick):
    found = pick(
        report(SOFTWARE, INTEGRATED, BUSY, IDLE, gpu("Slow"), gpu("Equal", 2)),
        "--require=wideLines",
        "--json",
    ).json
    assert (found["deviceIndex"], found["device"]) == (2, "Busy")
    assert [(each["deviceIndex"], each["reason"]) for each in found["candidates"]] == [
        (3, "it does not meet the requirements"),
        (2, None),
        (5, "it is no better than device 2, which comes first"),
        (4, "it has less free memory than device 2"),
        (1, "it is integrated, and device 2 is discrete"),
        (0, "it is a software renderer, which is picked only with --device or --require type=cpu"),
    ]
    assert found["candidates"][0]["unmet"][0]["path"].endswith(".wideLines")


def test_against_a_profile(machine, pick):
    wanted = save(machine, "needs.json", requirements(limits(maxImageDimension2D=32768)))
    saved = report(IDLE, gpu("Wide", maxImageDimension2D=32768))
    assert pick(saved, "--against", wanted, "--profile", "VP_TEST_one", status=0).stdout == "1\n"
    assert "maxImageDimension2D" in pick(saved, "--against", wanted, "--text").stdout
    assert "--against" in pick(saved, "--profile", "VP_TEST_one", status=2).stderr
    pick(saved, "--against", wanted, "-o", wanted, status=2)


@pytest.mark.parametrize(
    "flaw", [{"hiddenBy": "SOME_VARIABLE"}, {"probes": {"compute": {"status": "failed"}}}]
)
def test_a_hidden_or_broken_gpu_is_passed_over(machine, pick, flaw):
    assert pick(report(IDLE | flaw, BUSY), status=0).stdout == "1\n"
    assert machine.run("get", "name", "--device", "best", "--from", "report.json").stdout == "Busy\n"
    pick(report(IDLE | flaw), "--device", "0", status=1)


def test_an_incomplete_report_is_said(pick):
    assert "a driver crashed" in pick(report(IDLE, problems=CRASH), status=0).stderr
    pick(report(), status=4)


RADV = gpu("Radeon (RADV)", 4, pci="0000:03:00.0", manifest="/radv.json")
AMDVLK = gpu(
    "Radeon", 8, pci="0000:03:00.0", manifest="/it's $(amd) vlk.json", driver="amdvlk", sparseBinding=True
)


def test_a_gpu_under_two_drivers_is_one(machine, pick):
    both = report(RADV, AMDVLK)
    found = pick(both, "--json", status=0).json
    assert found["deviceIndex"] == 0 and "same GPU" in found["candidates"][1]["reason"]
    assert pick(both, "--require", "sparse", status=0).stdout == "1\n"
    check(machine, ["gpus=1", "sparse"], both, "--every-device", status=0)
    check(machine, ["gpus>=2"], report(RADV, AMDVLK, SOFTWARE, BUSY | {"hiddenBy": "X"}), status=1)


def test_a_gate_ignores_what_programs_cannot_see(machine):
    saved = report(INTEGRATED, BUSY | {"hiddenBy": "SOME_VARIABLE"})
    assert "SOME_VARIABLE" in check(machine, ["type=discrete"], saved, status=1).json["explanation"]
    check(machine, ["type=discrete"], saved, "--device", "1", status=1)
    check(machine, ["type=integrated"], saved, "--every-device", status=0)


def test_every_device_does_not_pass_beside_a_card_without_one(machine):
    cards = [
        {"address": f"0000:0{n}:00.0", "vendorID": 1, "deviceID": 2, "devices": [0][n - 1 :]} for n in (1, 2)
    ]
    problem = {
        "severity": "warning",
        "code": "card-driver-failed",
        "where": "0000:02:00.0",
        "message": "lost",
    }
    saved = report(BUSY, host={"pciGpus": cards}, problems=[problem])
    check(machine, ["wideLines"], saved, status=0)
    assert (
        "0000:02:00.0" in check(machine, ["wideLines"], saved, "--every-device", status=3).json["explanation"]
    )


def test_variables_are_safe_in_a_shell(pick):
    arguments = report(RADV, AMDVLK), "--require", "sparse"
    lines = pick(*arguments, "--format", "env", status=0).stdout
    printed = subprocess.run(
        ["sh", "-c", 'set -a; eval "$0"; env', lines], capture_output=True, text=True, check=True
    )
    variables = pick(*arguments, "--json").json["environment"]
    assert "real path" in pick(*arguments, "--format", "env", "--anonymous", status=2).stderr
    assert variables["VK_DRIVER_FILES"] == AMDVLK["driverManifest"]
    assert {f"{name}={value}" for name, value in variables.items()} <= set(printed.stdout.splitlines())


@pytest.mark.parametrize(("version", "is_trusted"), [("1.3.211", False), ("1.4.303", True)])
def test_only_a_recent_layer_is_given_an_address(pick, version, is_trusted):
    layers = [{"layerName": "VK_LAYER_MESA_device_select", "specVersion": packed_version(version)}]
    found = pick(report(BUSY, IDLE, instance={"layers": layers}), "--require=name=Busy", "--json").json
    variables = found["environment"]
    assert variables["DRI_PRIME"] == "pci-0000_01_00_0" + "!" * is_trusted
    assert variables.get("MESA_VK_DEVICE_SELECT") == ("" if is_trusted else None)
    assert ("NODEVICE_SELECT" in variables) == ("Vulkan 1.0" not in found["caveat"]) == (not is_trusted)


def test_what_no_variable_can_tell_apart_is_said(pick):
    assert "equal card" in pick(DESKTOP, "--format", "env", status=0).stderr
    result = pick(report(RADV | {"driverManifest": "/a\nb.json"}, AMDVLK), "--format", "env", status=0)
    assert "another driver" in result.stderr and "VK_DRIVER_FILES" not in result.stdout


WITH_LUID = gpu("Windows", model=7)
WITH_LUID["properties"]["VkPhysicalDeviceVulkan11Properties"] |= {
    "deviceLUID": "f1d3000002000000",
    "deviceLUIDValid": True,
}


@pytest.mark.parametrize(
    ("selector", "indexes"),
    [
        ("best", [3]),
        ("Discrete", [2, 3, 4]),
        ("cpu", [0]),
        ("1002:2482", [2, 3]),
        ("0x1002:0x2", [1]),
        ("F1D3000002000000", [4]),
        ("f1d30000-02000000", [4]),
        ("0x00000002_0x0000D3F1", [4]),
        ("02:00.0", [3]),
        ("10de:2482", []),
        ("virtual", []),
    ],
)
def test_device_selectors(machine, selector, indexes):
    source = save(machine, "report.json", report(SOFTWARE, INTEGRATED, BUSY, IDLE, WITH_LUID))
    result = machine.run("--from", source, "--device", selector, "--json", status=0 if indexes else 2)
    assert [each["index"] for each in (result.json["devices"] if indexes else [])] == indexes


def test_best_is_never_a_software_renderer(machine):
    source = save(machine, "report.json", report(SOFTWARE))
    assert "only a GPU" in machine.run("--from", source, "--device", "best", status=2).stderr


# A program for Vulkan 1.ARGUMENT that prints the name of each device that it sees.
PROGRAM = """
import ctypes as c, struct, sys
version = 1 << 22 | int(sys.argv[1]) << 12
vulkan = c.CDLL("libvulkan.so.1")
application = c.create_string_buffer(struct.pack("IPPIPII", 0, 0, 0, 0, 0, 0, version))
creation = c.create_string_buffer(struct.pack("IPIPIPIP", 1, 0, 0, c.addressof(application), 0, 0, 0, 0))
instance, count, devices = c.c_void_p(), c.c_uint32(16), (c.c_void_p * 16)()
assert vulkan.vkCreateInstance(creation, None, c.byref(instance)) == 0
assert vulkan.vkEnumeratePhysicalDevices(instance, c.byref(count), devices) == 0
for device in devices[: count.value]:
    properties = c.create_string_buffer(1024)
    vulkan.vkGetPhysicalDeviceProperties(c.c_void_p(device), properties)
    print(properties.raw[20:276].split(b"\\0")[0].decode())
"""


def seen_after_picking(machine, wanted, minor=1):
    lines = machine.run("pick", "--require", wanted, "--format", "env", status=0).stdout
    command = ["sh", "-c", 'exec env $0 "$1" -I -S -c "$2" $3', lines, sys.executable, PROGRAM, str(minor)]
    seen = subprocess.run(command, env=machine.environment(), capture_output=True, text=True, check=True)
    return seen.stdout.splitlines()


@pytest.fixture
def workstation(each_loader):
    """Two equal cards, an integrated GPU that two drivers offer, and real lavapipe."""
    require_native_build()
    card = {"vendorID": 0x10DE, "deviceID": 0x2482}
    integrated = {"pci": "0000:05:00.0", "deviceType": "VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU"}
    Driver(
        each_loader, Device("Left", pci="0000:01:00.0", **card), Device("Right", pci="0000:0a:00.0", **card)
    )
    Driver(each_loader, Device("Open", driverName="radv", **integrated))
    Driver(each_loader, Device("Closed", driverName="amdvlk", **integrated))
    add_lavapipe(each_loader)
    return each_loader


def test_a_program_sees_only_the_picked_gpu_through_mesas_layer(workstation):
    (workstation.data / "vulkan/implicit_layer.d").mkdir()
    shutil.copy(installed(SELECTION_LAYER, "Mesa's layer"), workstation.data / "vulkan/implicit_layer.d")
    workstation.env |= {"DRI_PRIME": "1", "MESA_VK_DEVICE_SELECT": "1002:73bf"}
    for name in ("Right", "Open", "Closed"):
        assert seen_after_picking(workstation, f"name={name}") == [name]
    assert seen_after_picking(workstation, "name=Left")[0] == "Left"
    assert [name[:8] for name in seen_after_picking(workstation, "type=cpu")] == ["llvmpipe"]


def test_a_recent_layer_singles_out_any_of_eight_equal_cards(each_loader):
    require_native_build()
    library = DEPS / f"mesa-25/lib/{platform.machine()}-linux-gnu/libVkLayer_MESA_device_select.so"
    installed(library, "Mesa 25's layer")
    manifest = json.loads((library.parents[2] / SELECTION_LAYER.removeprefix("/usr/")).read_text())
    manifest["layer"]["library_path"] = str(library)
    (each_loader.data / "vulkan/implicit_layer.d").mkdir()
    (each_loader.data / "vulkan/implicit_layer.d/select.json").write_text(json.dumps(manifest))
    cards = [Device(f"Card {n}", pci=f"0000:{n}b:00.0", vendorID=0x10DE, deviceID=0x2335) for n in range(8)]
    Driver(each_loader, *cards)
    each_loader.env |= {"DRI_PRIME": "1", "MESA_VK_DEVICE_SELECT": "1002:73bf"}
    for name in ("Card 0", "Card 4", "Card 7"):
        assert seen_after_picking(each_loader, f"name={name}") == [name]
    # The layer cannot tell them apart for Vulkan 1.0, and must not then leave only a wrong one.
    assert "Card 4" in seen_after_picking(each_loader, "name=Card 4", minor=0)
    assert "Vulkan 1.0" in each_loader.run("pick", "--require=name=Card 4", "--format", "env").stderr


def test_and_through_the_loader_alone(workstation):
    assert seen_after_picking(workstation, "name=Closed") == ["Closed"]
    assert sorted(seen_after_picking(workstation, "name=Right")) == ["Left", "Right"]
    assert (
        "in its place" in workstation.run("pick", "--require=name=Right", "--format", "env", status=0).stderr
    )


def test_the_loader_alone_puts_it_first_among_one_drivers_models(each_loader):
    require_native_build()
    Driver(each_loader, Device("Small", deviceID=1), Device("Large", deviceID=2, pci="0000:02:00.0"))
    for name in ("Small", "Large"):
        assert seen_after_picking(each_loader, f"name={name}")[0] == name
