"""Fleets for the tests, from scripts/make_fleet.py and the reports that the repository holds.

reports/ has what capsdump wrote for Mesa's RADV without a card (RADV_FORCE_FAMILY), less most formats.
"""

import json
import runpy
from types import SimpleNamespace

import pytest

from support.paths import ROOT


@pytest.fixture(scope="session")
def generator():
    return SimpleNamespace(**runpy.run_path(str(ROOT / "scripts/make_fleet.py")))


@pytest.fixture(scope="session")
def real_reports():
    paths = [ROOT / "tests/fixtures/nvidia-h200.json", *sorted((ROOT / "tests/fleet/reports").glob("*.json"))]
    return [json.loads(path.read_bytes()) for path in paths]


class Fleet:
    """Healthy hosts that a test edits by name, and that are written out when it audits them."""

    def __init__(self, generator, models, folder, capsdump):
        self.generator, self.models, self.folder, self.capsdump = generator, models, folder, capsdump
        self.reports = {}
        folder.mkdir()

    def add(self, count, model="NAVI21", gpus=1, older_driver=False):
        """Returns the new reports. Hosts are named n0, n1 and so on."""
        chosen = [each for each in self.models if model in each.device["summary"]["name"]]
        plan = self.generator.Plan(gpus=(gpus,), rollout=0 if older_driver else 1)
        for number in range(len(self.reports), len(self.reports) + count):
            host, _ = self.generator.healthy_host(number, chosen, plan)
            host.name = f"n{number}"
            self.reports[host.name] = json.loads(json.dumps(host.report()))
        return list(self.reports.values())[-count:]

    def device(self, host, index=0):
        return self.reports[host]["devices"][index]

    def move(self, name, place):
        """Saves a report under another name, which may have folders."""
        self.reports[place] = self.reports.pop(name)
        return self.reports[place]

    def write(self):
        for name, report in self.reports.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / f"{name}.json").write_text(json.dumps(report))
        return self.folder

    def run(self, *arguments, **options):
        return self.capsdump("fleet", self.write(), *arguments, **options)

    def audit(self, *arguments, status=None):
        return self.run("--json", *arguments, status=status).json

    def found(self, *arguments):
        """The kind and the host of each finding."""
        return [(finding["kind"], finding["host"]) for finding in self.audit(*arguments)["findings"]]

    def findings(self):
        keys = ("kind", "host", "deviceIndex", "path", "value", "expected")
        return [tuple(finding[key] for key in keys) for finding in self.audit()["findings"]]


@pytest.fixture
def new_fleet(generator, real_reports, tmp_path, capsdump):
    def make(name, size="light"):
        return Fleet(
            generator,
            generator.find_models(real_reports, generator.Plan(size=size)),
            tmp_path / name,
            capsdump,
        )

    return make


@pytest.fixture
def rack(new_fleet):
    """A fleet of small reports, for tests that need many GPUs and few capabilities."""
    return new_fleet("rack", "bare")


@pytest.fixture
def fleet(new_fleet):
    return new_fleet("fleet")
