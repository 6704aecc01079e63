"""--format labels, and the other flat formats of one report."""

import csv
import itertools
import json
import re

import pytest

from support.sample_report import GIB, device, hostile_report, problem, report, show

LEGAL_NAME = re.compile(r"[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?")


def labels(machine, document):
    """By short name, after checking each line against Kubernetes's rules."""
    found = {}
    for line in show(machine, document, "--format", "labels").splitlines():
        key, value = line.split("=")
        prefix, name = key.split("/")
        assert prefix == "capsdump.feature.node.kubernetes.io"
        assert LEGAL_NAME.fullmatch(name)
        assert value == "" or LEGAL_NAME.fullmatch(value)
        assert name not in found
        found[name] = value
    return found


def test_one_gpu(machine):
    expected = {
        "gpus": "1",
        "errors": "false",
        "vendor": "AMD",
        "model": "Radeon-TM-RX-6800-RADV",
        "driver-version": "24.1.2",
        "api-major": "1",
        "api-minor": "3",
        "vram-gib": "8",
        "ray-query": "true",
        "sparse": "false",
    }
    found = labels(machine, report(device(name="Radeon(TM) RX 6800 (RADV)", vram=8 * GIB - 4096)))
    assert found.items() >= expected.items()


@pytest.mark.parametrize("name", ["", "...", "-a-", "é", "a" * 62 + " b", "x" * 300, "a=b\nc/d=e"])
def test_any_name_gives_a_legal_value(machine, name):
    assert "model" in labels(machine, report(device(name=name)))


def test_hostile_text_adds_no_label(machine):
    assert labels(machine, hostile_report()).keys() - {"probes"} == labels(machine, report(device())).keys()


def test_mixed_gpus_give_the_same_labels_in_any_order(machine):
    small = device(1, "Small", vram=4 * GIB, minor=2)
    small["features"]["VkPhysicalDeviceFeatures"]["shaderFloat64"] = False
    software = device(2, "llvmpipe", type="cpu", vendor="Mesa", vram=GIB)
    first, *others = (
        labels(machine, report(*gpus)) for gpus in itertools.permutations([device(), small, software])
    )
    assert others == [first] * 5
    expected = {"gpus": "2", "vendor": "AMD", "model": "mixed", "api-minor": "2", "vram-gib": "4"}
    assert first.items() >= (expected | {"fp64": "mixed", "int64": "true"}).items()


def test_unknown_gives_no_label(machine):
    gpu = device(1, vramBytes=None, driver=None)
    gpu["features"]["VkPhysicalDeviceRayQueryFeaturesKHR"] = None
    assert not {"vram-gib", "driver", "ray-query"} & labels(machine, report(device(), gpu)).keys()


def test_a_node_without_gpus(machine):
    assert labels(machine, report(problems=[problem("error")])) == {"gpus": "0", "errors": "true"}


def test_one_failed_probe_marks_the_node(machine):
    gpus = [
        device(n) | {"probes": {"compute": {"status": status}}}
        for n, status in enumerate(["failed", "passed"])
    ]
    assert labels(machine, report(*gpus))["probes"] == "failed"
    assert labels(machine, report(gpus[1]))["probes"] == "passed"


def test_csv_and_ndjson_have_a_row_for_each_gpu(machine):
    document = report(device(0), device(1, "Other"))
    column = ["--column", "maxImageDimension2D"]
    rows = csv.DictReader(show(machine, document, "--format", "csv", *column).splitlines())
    assert [(row["name"], row[column[1]]) for row in rows] == [("Sample GPU", "16384"), ("Other", "16384")]
    rows = map(json.loads, show(machine, document, "--format", "ndjson", *column).splitlines())
    assert [(row["name"], row[column[1]]) for row in rows] == [("Sample GPU", 16384), ("Other", 16384)]
