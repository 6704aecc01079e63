"""What must hold for any device, tried on seeded random ones and on real drivers."""

import json
import random

import pytest

from support.audit import check, device, diff, report, save
from support.device import PROPERTIES_2, every_extension
from support.driver import Device, Driver
from support.profile_schema import assert_valid_profiles


def random_device(seed):
    chance = random.Random(seed)
    share = chance.choice([0.1, 0.5, 1])
    extensions = {PROPERTIES_2, *(name for name in every_extension() if chance.random() < share)}
    version = chance.choice(["1.0", "1.1", "1.2", "1.3", "1.4"])
    return Device(version=version, extensions=sorted(extensions), features="mixed", seed=seed)


def shuffled(value, chance):
    """The same, with the keys of every object in another order."""
    if isinstance(value, dict):
        return {key: shuffled(value[key], chance) for key in chance.sample(list(value), len(value))}
    return [shuffled(item, chance) for item in value] if isinstance(value, list) else value


@pytest.fixture(scope="module")
def captures(new_machine):
    made = []
    for seed in range(8):
        machine = new_machine()
        Driver(machine, Device.everything(features="mixed") if seed == 0 else random_device(seed))
        made.append(machine.report())
    return made


@pytest.mark.parametrize("seed", range(8))
def test_a_report_has_no_differences_from_itself(machine, captures, seed):
    saved = captures[seed]
    found = diff(machine, saved, shuffled(saved, random.Random(seed)), "--all", "--json", status=0).json
    assert (found["changes"], found["notCompared"]) == ([], [])


@pytest.mark.parametrize("seed", range(8))
def test_a_report_passes_its_own_valid_profile_and_another_does_not(machine, captures, seed):
    exported = machine.run(
        "--format", "profile", "--from", save(machine, "own.json", captures[seed]), status=0
    ).json
    assert_valid_profiles(exported)
    assert check(machine, exported, captures[seed], status=0).json["results"][0]["unmet"] == []
    check(machine, exported, captures[seed - 1], status=1)


@pytest.mark.parametrize("seed", range(8))
def test_a_diff_read_backwards_is_its_mirror(machine, captures, seed):
    first, second = captures[seed - 1], captures[seed]
    forwards = diff(machine, first, second, "--json", status=1).json["changes"]
    backwards = diff(machine, second, first, "--json", status=1).json["changes"]
    listed = sorted(json.dumps([change["path"], change["before"], change["after"]]) for change in forwards)
    assert listed == sorted(
        json.dumps([change["path"], change["after"], change["before"]]) for change in backwards
    )
    assert len(listed) == len(set(listed))


def test_live_is_this_machine(machine):
    driver = Driver(machine, Device(geometryShader=True))
    machine.run("-o", "saved.json", status=0)
    machine.run("diff", "saved.json", "live", status=0)
    assert machine.run("get", "geometryShader", status=0).stdout == "true\n"
    driver.devices[0].set(geometryShader=False)
    driver.save()
    [change] = machine.run("diff", "saved.json", "live", "--json", status=1).json["changes"]
    assert change["path"] == "features.VkPhysicalDeviceFeatures.geometryShader"
    machine.run("check", "--require", "geometryShader", status=1)


def test_lavapipe_passes_its_profile_and_its_probe_only_when_named(each_lavapipe):
    run = each_lavapipe.run
    assert_valid_profiles(json.loads(save_output(each_lavapipe, "--format", "profile")))
    run("check", "output.json", status=1)
    run("check", "output.json", "--device", "llvmpipe", status=0)
    run("check", "--require", "probes.compute=passed", "--device", "llvmpipe", status=3)
    run("check", "--require", "probes.compute=passed", "--device", "llvmpipe", "--probe=compute", status=0)


def save_output(machine, *arguments):
    machine.run(*arguments, "-o", "output.json", status=0)
    return (machine.home / "output.json").read_text()


def test_a_profile_is_of_the_first_gpu_and_suits_its_equals(machine):
    saved = report(device("llvmpipe", type="cpu"), device("Card (1)", uuid="0" * 31 + "1"))
    result = machine.run("--format", "profile", "--from", save(machine, "two.json", saved))
    assert list(result.json["profiles"]) == ["VP_CAPSDUMP_Card_1_driver_535_104_05"]
    assert "--device" in result.stderr
    check(machine, result.json, report(device("Card (1)", uuid="0" * 31 + "2")), status=0)


def test_a_profile_leaves_out_what_the_schema_cannot_spell(machine):
    odd = device(
        driverID=999,
        lineWidthGranularity="NaN",
        framebufferColorSampleCounts=["0x100"],
        maxImageDimension2D=None,
    )
    odd["extensions"]["VK_ACME_time_travel"] = 1
    exported = machine.run("--format", "profile", "--from", save(machine, "odd.json", report(odd))).json
    assert_valid_profiles(exported)
    check(machine, exported, report(odd), status=0)


def test_without_a_device_the_profile_file_is_empty(machine):
    assert machine.run("--format", "profile", status=4).json["profiles"] == {}
