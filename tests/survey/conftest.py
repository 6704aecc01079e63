"""Small populations, made of CapsViewer reports."""

import json

import pytest

from support.foreign import capsviewer

RADV, AMDVLK = 3, 2  # VkDriverId


class Devices:
    def __init__(self, folder, capsdump):
        self.folder, self.capsdump, self.count = folder, capsdump, 0
        folder.mkdir()

    def add(
        self, model=None, *, system="arch", version=(23, 1, 7), driver=RADV, features=(), limits=(), **core
    ):
        """Writes one report, of a model of its own unless one is given. `core` changes its properties."""
        self.count += 1
        report = capsviewer()
        major, minor, patch = version
        report["environment"]["name"] = system
        report["features"] |= dict(features)
        report["properties"]["limits"] |= dict(limits)
        report["extensions"] += [
            {"extensionName": name, "specVersion": 1} for name in core.pop("extensions", [])
        ]
        report["properties"] |= {
            "deviceID": model or 1000 + self.count,
            "driverVersion": major << 22 | minor << 12 | patch,
            **core,
        }
        if driver:
            report["core12"] = {"properties": {"driverID": driver}}
        path = self.folder / f"{self.count}.json"
        path.write_text(json.dumps(report))
        return path

    def run(self, *arguments, status=0):
        return self.capsdump("survey", self.folder, *arguments, status=status)

    def survey(self, *arguments, status=0):
        return self.run(*arguments, "--json", status=status).json

    def group(self, *arguments):
        [group] = self.survey(*arguments)["groups"]
        return group

    def show(self, name, *arguments):
        return self.group("--show", name, *arguments)["capabilities"][0]


@pytest.fixture
def devices(tmp_path, capsdump):
    return Devices(tmp_path / "devices", capsdump)


@pytest.fixture(scope="session")
def sample(population):
    """One real report in ten, for what is too slow on them all."""
    return sorted(population.iterdir())[::10]
