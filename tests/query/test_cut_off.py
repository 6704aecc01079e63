"""A paste that ends before the machine's last device says nothing about that device."""

import pytest

from support.audit import save
from support.printouts import small_text

TEXT = small_text()


@pytest.fixture
def half(machine):
    return save(machine, "half.txt", TEXT[: TEXT.index("GPU1:")])


@pytest.mark.parametrize("expression", ["gpus=1", "gpus<2", "gpus>=2", "name~another"])
def test_a_gate_is_unknown(machine, half, expression):
    machine.run("check", "--from", half, "--require", expression, status=3)


def test_unless_the_devices_that_are_there_decide_it(machine, half):
    machine.run("check", "--from", half, "--require", "gpus>=1", status=0)
    machine.run("check", "--from", half, "--require", "name~another", "--every-device", status=1)
    in_the_last = save(machine, "most.txt", TEXT[: TEXT.rindex("\tVK_KHR_cooperative_matrix")])
    machine.run("check", "--from", in_the_last, "--require", "name~another", status=1)


def test_the_missing_device_is_neither_gone_nor_new(machine, half):
    whole = save(machine, "whole.txt", TEXT)
    for files in ((whole, half), (half, whole)):
        found = machine.run("diff", *files, "--json", status=3).json
        assert "devices[1]" in [entry["path"] for entry in found["notCompared"]]


def test_nor_is_one_that_is_cut_off_before_its_name(machine):
    nameless = save(machine, "most.txt", TEXT[: TEXT.index("\tdeviceName", TEXT.index("GPU1:"))])
    found = machine.run("diff", save(machine, "whole.txt", TEXT), nameless, "--json", status=3).json
    assert len(found["devices"]) == 2


@pytest.mark.parametrize("expression", ["gpus=1", "name~another"])
def test_a_fleet_says_the_same(machine, half, expression):
    [host] = machine.run("fleet", half, "--require", expression, "--json").json["machines"]
    assert host["verdict"] == "unknown"
