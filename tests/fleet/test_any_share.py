"""Each kind of fault, in any share of a fleet with awkward names: just the planted hosts are found."""

import random
from datetime import timedelta

import pytest

SIZES = [2, 3, 5, 8, 21, 40]
NAMES = [
    lambda number: f"node{number:03}",
    lambda number: "ubuntu",
    lambda number: "gpu-node",
    lambda number: None,
    lambda number: "(none)",
    lambda number: f'ü <{number}> "*[1-9],\n',
    lambda number: f"n{number // 2}",  # each name twice, and that of another host's file
    lambda number: "0" * (number % 12) + str(number),
]
FAULTS = ["fewer_compute_units", "less_memory", "narrow_link", "low_bandwidth", "lost_gpu", "software_only"]
FAULTS += [
    "no_device",
    "report_error",
    "unreachable",
    "failed_probe",
    "old_report",
    "wrong_clock",
    "broken_card",
]
FAULTS += ["odd_card"]


@pytest.fixture(scope="module")
def models(generator, real_reports):
    """With so few capabilities that a thousand hosts are quick to write."""
    found = generator.find_models(real_reports, generator.Plan(size="bare"))[:2]
    return [
        model._replace(device=model.device | {"extensions": {}, "formats": {}, "queueFamilies": []})
        for model in found
    ]


def plant(generator, models, folder, dice, size, fault, share):
    """Gives the files of the hosts that have the fault."""
    model, name_of = dice.choice(models), dice.choice(NAMES)
    # An old report of a namesake with one other card is what the swap of that card looks like.
    needs_several = fault in ("lost_gpu", "odd_card", "old_report")
    gpus = 2 if size > 100 else dice.choice([2, 4, 8] if needs_several else [1, 2, 4, 8])
    plan = generator.Plan(gpus=(gpus,), rollout=1, seed=dice.getrandbits(20))
    frame = model.frame | {"host": model.frame["host"] | {"model": dice.choice([None, "A server"])}}
    model = model._replace(frame=frame)
    writer = generator.Writer(list(model), None)
    faulty = set(dice.sample(range(size), share))
    folder.mkdir()
    for number in range(size):
        host, _ = generator.healthy_host(number, [model], plan)
        host.name, host.captured_at = name_of(number), generator.NOW - timedelta(seconds=dice.randrange(600))
        assert number not in faulty or getattr(generator, fault)(host)
        (folder / f"n{number}.json").write_text(writer.text(host.report()))
    return {str(folder / f"n{number}.json") for number in faulty}


def found_files(audit):
    files = {machine["name"]: machine["file"] for machine in audit["machines"]}
    assert len(files) == audit["hosts"]
    return {files[finding["host"]] for finding in audit["findings"]}


@pytest.mark.parametrize("fault", FAULTS)
def test_every_planted_host_is_found(generator, models, capsdump, tmp_path, fault):
    dice = random.Random(fault)
    cases = [(size, share) for size in SIZES for share in sorted({1, dice.randrange(1, size), size - 1})]
    for size, share in [*cases, (1000, dice.choice([1, 300, 999]))]:
        folder = tmp_path / f"{size}-{share}"
        planted = plant(generator, models, folder, dice, size, fault, share)
        audit = capsdump("fleet", folder, "--json", status=1).json
        assert (audit["hosts"], found_files(audit)) == (size, planted), (size, share)


def test_no_healthy_fleet_has_a_finding(generator, models, capsdump, tmp_path):
    dice = random.Random(14)
    for number, size in enumerate([*SIZES * 6, 1000]):
        plant(generator, models, tmp_path / str(number), dice, size, None, 0)
        audit = capsdump("fleet", tmp_path / str(number), "--json", status=0).json
        assert (audit["hosts"], audit["findings"]) == (size, [])
