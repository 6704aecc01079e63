"""The probes on real drivers: lavapipe here, and an NVIDIA card through its saved report."""

import copy
import json
import lzma
import re

import pytest

from support.paths import ROOT
from support.probes import PROBES, probe, statuses

NVIDIA = ROOT / "tests/fixtures/nvidia-probes.json"  # written by 0.1.0
H100 = ROOT / "tests/fixtures/nvidia-h100-probes.json.xz"
UNSUPPORTED = dict.fromkeys(PROBES, "unsupported")


def complaints(validation):
    """All that the layer said, but for its not knowing an extension or a query's struct newer than itself."""
    newer = re.compile(
        r"vkGetPhysicalDevice\w+\(\): .* unknown VkStructureType"
        r"|extension-not-found.*\n.*VK_ARM_data_graph_instruction_set_tosa"
    )
    messages = re.split(r"(?m)^(?=Validation )", validation())
    return [message for message in messages if message.strip() and not newer.search(message)]


def test_lavapipe_22(lavapipe, validation):
    passed = dict.fromkeys(["compute", "arithmetic", "memory", "vram"], "passed")
    assert statuses(probe(lavapipe, arguments=["--probe=vram"])) == UNSUPPORTED | passed
    assert complaints(validation) == []


def test_lavapipe_26(new_lavapipe, validation):
    new_lavapipe.env["VK_LAYER_VALIDATE_SYNC"] = "1"
    results = probe(new_lavapipe, arguments=["--probe=vram"])
    passed = dict.fromkeys(
        ["compute", "generated-commands", "matrices", "arithmetic", "memory", "vram"], "passed"
    )
    assert statuses(results) == UNSUPPORTED | passed
    assert results["generated-commands"]["choosesPipelines"]
    assert [row["status"] for row in results["matrices"]["combinations"]] == ["passed"] * 4
    assert (
        results["matrices"]["fp16OperationsPerSecond"] > 0 < results["arithmetic"]["fp32OperationsPerSecond"]
    )
    assert complaints(validation) == []


def test_tosa_under_arms_layer(arm_emulation, validation):
    """The validation layer is below Arm's here, so it sees the compute shaders that a graph becomes."""
    graphs = probe(arm_emulation, "tosa")["tosa"]["graphs"]
    assert [(row["graph"], row["status"]) for row in graphs] == [("PRO-INT", "passed"), ("PRO-FP", "passed")]
    assert complaints(validation) == []


def test_tosa_is_valid_above_arms_layer(validation, arm_emulation):
    assert probe(arm_emulation, "tosa")["tosa"]["status"] == "passed"
    assert complaints(validation) == []


def test_no_files_are_written(each_lavapipe):
    """The machine's home is also the working folder. Mesa would make its cache under XDG_CACHE_HOME."""
    home = each_lavapipe.home
    each_lavapipe.env["XDG_CACHE_HOME"] = str(home)
    del each_lavapipe.env["MESA_SHADER_CACHE_DISABLE"]
    assert probe(each_lavapipe, "compute", "generated-commands")["compute"]["status"] == "passed"
    assert list(home.iterdir()) == []


def test_the_nvidia_report():
    [device] = json.loads(NVIDIA.read_text())["devices"]
    results = device["probes"]
    assert statuses(results) == dict.fromkeys(results, "passed") | {"cuda-module": "unsupported"}
    assert "VK_NV_cuda_kernel_launch" not in device["extensions"]
    assert results["generated-compute"]["choosesPipelines"]
    flags = [family["VkQueueFamilyProperties"]["queueFlags"] for family in device["queueFamilies"]]
    compute_families = [index for index, names in enumerate(flags) if "VK_QUEUE_COMPUTE_BIT" in names]
    assert results["compute"]["queueFamilies"] == compute_families


def test_the_nvidia_copies_crossed_the_link_and_filled_it():
    report = json.loads(NVIDIA.read_text())
    link = report["host"]["pciGpus"][0]["link"]
    peak = link["speed"] * 1e9 * link["width"] / 8
    memory = report["devices"][0]["probes"]["memory"]
    for direction in ("upload", "download"):
        assert peak / 2 < memory[f"{direction}BytesPerSecond"] < peak < memory["deviceBytesPerSecond"]


def test_the_nvidia_report_reads_back_with_its_probes(capsdump):
    saved = json.loads(NVIDIA.read_text())["devices"][0]["probes"]
    assert capsdump("--from", NVIDIA, "--json", status=0).json["devices"][0]["probes"] == saved
    assert "cu-launch passed" in capsdump("--from", NVIDIA, status=0).stdout


def test_the_h100_tried_every_combination_of_types_that_it_lists():
    [device] = json.loads(lzma.decompress(H100.read_bytes()))["devices"]
    absent = dict.fromkeys(["cuda-module", "tosa"], "unsupported")
    assert statuses(device["probes"]) == dict.fromkeys(PROBES, "passed") | absent

    def types(rows):
        return {(row["AType"], row["BType"], row["CType"], row["ResultType"]) for row in rows}

    proven = [row for row in device["probes"]["matrices"]["combinations"] if row["status"] == "passed"]
    assert types(proven) == types(device["queries"]["vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR"])


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("memory", "uploadBytesPerSecond"),
        ("memory", "deviceBytesPerSecond"),
        ("arithmetic", "fp32OperationsPerSecond"),
        ("matrices", "fp16OperationsPerSecond"),
    ],
)
def test_a_fleet_of_h100s_finds_the_slow_one_and_not_the_busy_one(capsdump, tmp_path, name, key):
    original = json.loads(lzma.decompress(H100.read_bytes()))
    half = {key: original["devices"][0]["probes"][name][key] // 2}
    changes = {"slow": half, "busy": half | {"busy": True}, "other-method": half | {"method": "another"}}
    for host in [*changes, "a", "b", "c", "d"]:
        report = copy.deepcopy(original)
        report["host"]["name"] = host
        report["devices"][0]["probes"][name] |= changes.get(host, {})
        (tmp_path / f"{host}.json").write_text(json.dumps(report))
    rows = capsdump("fleet", tmp_path, "--json").json["findings"]
    found = [(row["host"], row["path"]) for row in rows if "probes" in (row["path"] or "")]
    assert found == [("slow", f"probes.{name}.{key}")]
