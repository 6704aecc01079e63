"""The one-screen summary."""

import fcntl
import json
import os
import pty
import re
import struct
import termios

import pytest

from support.driver import Device, Driver
from support.paths import ROOT
from support.sample_report import TOSA, add_tosa, device, hostile_report, problem, report, show


def fact(summary, label):
    """The text after a label, with its wrapped lines joined."""
    found = re.search(rf"^  {label}  +(.*(?:\n {{15}}.*)*)", summary, re.MULTILINE)
    return " ".join(found[1].split()) if found else ""


def listed(summary, label):
    return set(fact(summary, label).split(", "))


def on_terminal(machine, document, columns, **env):
    (machine.home / "report.json").write_text(json.dumps(document))
    controller, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    machine.run("--from", "report.json", stdout=terminal, env=env, status=0)
    os.write(terminal, b"<end>")
    shown = b""
    while not shown.endswith(b"<end>"):
        shown += os.read(controller, 4096)
    os.close(terminal)
    os.close(controller)
    return shown.decode().removesuffix("<end>")


def test_a_gpu_has_its_driver_memory_and_capabilities(machine):
    summary = show(machine, report(device()))
    assert "GPU 0  Sample GPU  discrete" in summary
    assert fact(summary, "Driver") == "radv 24.1.2, Vulkan 1.3.250, 2 extensions"
    assert fact(summary, "Memory") == "8 GiB device-local"
    assert fact(summary, "Queues") == "1 graphics, 4 compute"
    assert fact(summary, "PCI") == "0000:01:00.0, PCIe x16, up to 16 GT/s, NUMA node 0"
    assert listed(summary, "Has") == {"ray-query", "buffer-address", "fp64", "fp16", "int64"}
    assert {"sparse", "int8", "ray-tracing", "tosa"} <= listed(summary, "Lacks")
    assert not re.search("[Uu]nknown|AMD cores|DGC|TOSA", summary)


def test_integrated_memory_is_called_shared(machine):
    assert fact(show(machine, report(device(type="integrated"))), "Memory") == "8 GiB shared with the system"


def test_unknown_is_neither_had_nor_lacked(machine):
    gpu = device(vramBytes=None)
    gpu["features"]["VkPhysicalDeviceRayQueryFeaturesKHR"] = None
    gpu["features"]["VkPhysicalDeviceFeatures"]["shaderFloat64"] = None
    gpu["extensions"] |= {"VK_AMD_shader_core_properties2": 1, "VK_AMD_shader_core_properties": 2}
    gpu["queueFamilies"] = None
    summary = show(machine, report(gpu))
    assert listed(summary, "Unknown") == {"ray-query", "fp64"}
    assert not {"ray-query", "fp64"} & (listed(summary, "Has") | listed(summary, "Lacks"))
    assert [fact(summary, label) for label in ("Memory", "Queues", "AMD cores")] == ["unknown"] * 3


def test_a_device_of_which_nothing_is_known_lacks_nothing(machine):
    document = report() | {"devices": [dict.fromkeys(device()) | {"index": 0}]}
    summary = show(machine, document)
    assert "Lacks" not in summary
    assert "ray-tracing" in listed(summary, "Unknown")


def test_tosa_has_profiles_extensions_quality_and_level(machine):
    assert fact(show(machine, report(add_tosa(device()))), "TOSA") == (
        "TOSA.001000.1 level 8k on queue family 0, 1, profile PRO-INT (accelerated, conformant), "
        "profile PRO-FP (experimental), extension EXT-INT16 (conformant)"
    )


def test_failed_tosa_query_is_unknown(machine):
    gpu = add_tosa(device())
    for family in gpu["queueFamilies"]:
        family["dataGraph"][0][TOSA] = None
    assert fact(show(machine, report(gpu)), "TOSA") == "unknown"


def test_the_three_named_structs_come_from_a_live_driver(machine):
    gpu = Device.everything(activeComputeUnitCount=61, deviceGeneratedComputeCaptureReplay=False)
    Driver(machine, gpu)
    summary = machine.run(status=0).stdout
    assert fact(summary, "AMD cores") == "shaderCoreFeatures none, activeComputeUnitCount 61"
    assert listed(summary, "DGC compute") == {
        "deviceGeneratedCompute true",
        "deviceGeneratedComputePipelines true",
        "deviceGeneratedComputeCaptureReplay false",
    }
    assert "deviceGeneratedCommands true" in listed(summary, "DGC NV") & listed(summary, "DGC EXT")
    pairs = [
        pair for family in machine.report()["devices"][0]["queueFamilies"] for pair in family["dataGraph"]
    ]
    names = [entry["name"] for pair in pairs if TOSA in pair for entry in pair[TOSA]["pProfiles"]]
    assert names
    assert [name for name in names if f"profile {name} (" not in summary] == []
    assert "Unknown" not in summary


def test_a_real_nvidia_card_has_the_three_generated_compute_features(machine):
    summary = machine.run("--from", ROOT / "tests/fixtures/nvidia-h200.json", status=0).stdout
    assert fact(summary, "DGC compute").count(" true") == 3
    assert len(summary.splitlines()) <= 24


def test_problems_come_first_and_worst_first_with_hints(machine):
    problems = [problem("warning", "stale-manifest", "A manifest is stale.", "Remove it."), problem("error")]
    summary = show(machine, report(device(), problems=problems))
    order = [
        "The driver crashed.",
        "[driver-crashed]",
        "Update the driver.",
        "is stale.",
        "Remove it.",
        "GPU 0",
    ]
    assert sorted(order, key=summary.index) == order


def test_lesser_problems_are_counted_and_text_has_them_all(machine):
    warnings = [problem("warning", "stale-manifest", f"Warning {n}.") for n in range(20)]
    notes = [problem("note", "unknown-extension", f"Note {n}.") for n in range(2)]
    document = report(device(), problems=[*notes, *warnings, problem("error")])
    summary = show(machine, document)
    assert "The driver crashed." in summary
    assert f"--text explains {20 - summary.count('Warning ')} more: stale-manifest\n" in summary
    assert "--text explains 2: unknown-extension\n" in summary
    assert len(summary.splitlines()) <= 24
    text = show(machine, document, "--text")
    assert "warning  Warning 19." in text and "note     Note 1." in text


def test_no_device(machine):
    assert "No Vulkan device." in show(machine, report(), status=4)


def test_eight_equal_gpus_fit_one_screen_and_the_odd_probe_shows(machine):
    gpus = [device(index) for index in range(8)]
    for gpu in gpus:
        gpu["probes"] = {
            "compute": {"status": "passed", "detail": f"took {gpu['index']} ms"},
            "cuda-module": {"status": "unsupported", "detail": "no extension"},
        }
    gpus[5]["probes"]["compute"] = {"status": "failed", "detail": "word 3 is wrong"}
    document = report(*gpus)
    document["host"]["pciGpus"][2]["link"]["width"] = 4
    summary = show(machine, document, status=1)
    assert len(summary.splitlines()) <= 24
    assert "GPUs 0-7  8 x Sample GPU" in summary
    assert "PCIe x4 of x16" in fact(summary, "GPU 2")
    assert "compute passed on GPUs 0-4, 6-7\n" in summary
    assert "compute failed on GPU 5: word 3 is wrong\n" in summary
    assert "cuda-module unsupported: no extension\n" in summary


@pytest.mark.parametrize("change", [{"vram": 4 << 30}, {"driverVersion": "25.0.0"}, {"name": "Other"}])
def test_a_gpu_that_differs_has_its_own_entry(machine, change):
    summary = show(machine, report(device(0), device(1, **change), device(2)))
    assert re.findall(r"^GPUs? \d(?:, \d)*", summary, re.MULTILINE) == ["GPUs 0, 2", "GPU 1"]


@pytest.mark.parametrize("options", [[], ["--text"]])
def test_hostile_text_cannot_drive_the_terminal(machine, options):
    shown = show(machine, hostile_report(), *options)
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", shown)
    assert r"\x1b[2J\x0d\x0a" in shown


@pytest.mark.parametrize("control", ["\x01", "\x1f", "\x7f", "\x9b", "\u2067"])
def test_a_control_character_is_found_at_any_offset(machine, control):
    gpu = device()
    gpu["extensions"] = {f"{'a' * offset}{control}{'~' * 9}é": 1 for offset in range(18)}
    text = show(machine, report(gpu), "--text")
    escaped = "".join(f"\\x{byte:02x}" for byte in control.encode())
    assert text.count(f"{escaped}{'~' * 9}é") == 18


def test_colour_only_on_a_terminal(machine):
    assert "\x1b[1mGPU 0" in on_terminal(machine, report(device()), 120)
    assert "\x1b" not in on_terminal(machine, report(device()), 120, NO_COLOR="1")
    assert "\x1b" not in show(machine, report(device()))


def test_lines_fit_a_narrow_terminal(machine):
    shown = on_terminal(machine, report(add_tosa(device()), problems=[problem("warning")]), 70, NO_COLOR="1")
    assert 50 < max(map(len, shown.splitlines())) <= 70
