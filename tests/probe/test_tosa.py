"""The tosa probe on the test device. test_real.py runs it under Arm's layer."""

import re

import pytest

from support.answers import TOSA
from support.probes import TOSA_QUERY, capable_device, install, probe, sickness


def tosa(machine, device, status=0):
    install(machine, device)
    return probe(machine, "tosa", status=status)["tosa"]


def outcomes(result):
    return [(row["queueFamily"], row["profile"], row["status"]) for row in result["graphs"]]


def also_claim(device, family, operation):
    claim = device.answer(TOSA_QUERY, queueFamilyIndex=family, name=operation, version=family)
    claim[TOSA]["pProfiles"] = [{"name": "PRO-FP", "qualityFlags": []}]


@pytest.mark.parametrize("own_arrays", [False, True])
def test_each_profile_runs_on_each_family_even_one_for_graphs_alone(machine, own_arrays):
    device = capable_device(settings={"ownArrays": own_arrays})
    device.queue_families[2]["VkQueueFamilyProperties"]["queueFlags"] = ["VK_QUEUE_DATA_GRAPH_BIT_ARM"]
    also_claim(device, 2, "TOSA.001000.1")
    assert outcomes(tosa(machine, device)) == [
        (1, "PRO-INT", "passed"),
        (1, "PRO-FP", "passed"),
        (2, "PRO-FP", "passed"),
    ]


@pytest.mark.parametrize(
    ("effect", "mistake"),
    [("wrong", r"row 4, column 2 is \d+, expected \d+"), ("nothing", "row 0, column 0 was never written.*")],
)
@pytest.mark.parametrize(("graph", "profile"), [("integer_graph", "PRO-INT"), ("float_graph", "PRO-FP")])
def test_the_wrong_profile_is_named(machine, graph, profile, effect, mistake):
    result = tosa(machine, capable_device(settings=sickness(graph, effect)), status=1)
    assert re.fullmatch(
        rf"a graph gave a wrong result for {profile} on queue family 1 \({mistake}\)", result["detail"]
    )
    assert sorted(row["status"] for row in result["graphs"]) == ["failed", "passed"]


def test_an_unknown_profile_or_version_is_named_and_not_tried(machine):
    device = capable_device(profiles=["PRO-INT", "PRO-TRAINING"])
    also_claim(device, 1, "TOSA.001001.0")
    result = tosa(machine, device)
    assert outcomes(result) == [
        (1, "PRO-INT", "passed"),
        (1, "PRO-TRAINING", "skipped"),
        (1, "PRO-FP", "skipped"),
    ]
    assert "not tried: PRO-TRAINING on queue family 1 (capsdump has no graph for it)" in result["detail"]


@pytest.mark.parametrize(("profiles", "status"), [([], "unsupported"), (["PRO-TRAINING"], "skipped")])
def test_with_nothing_tried_there_is_no_pass(machine, profiles, status):
    assert tosa(machine, capable_device(profiles=profiles))["status"] == status
