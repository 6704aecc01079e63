"""Surveys of thousands of real reports, beside the same worked out from their raw JSON."""

import json
import math
import os
import random
import shutil
from collections import Counter
from typing import NamedTuple

import pytest

from support.paths import ROOT
from support.profile_schema import assert_valid_profiles

PLATFORMS = {"windows": "windows", "android": "android", "osx": "macos", "macos": "macos", "ios": "ios"}
PLATFORMS |= {"": "windows", "freebsd": None, "unknown": None}  # the nameless all have a Win32 surface
SOFTWARE = ("llvmpipe", "SwiftShader", "Microsoft Basic Render Driver")
DRIVERS = [
    0,
    "AMD_PROPRIETARY",
    "AMD_OPEN_SOURCE",
    "MESA_RADV",
    "NVIDIA_PROPRIETARY",
    "INTEL_PROPRIETARY_WINDOWS",
    "INTEL_OPEN_SOURCE_MESA",
    "IMAGINATION_PROPRIETARY",
    "QUALCOMM_PROPRIETARY",
]  # VkDriverId, as early releases wrote it
APPLE, QUALCOMM, QCOM = 0x106B, 0x5143, 0x4D4F4351
BC7_UNORM_BLOCK = 145
NAMES = [
    "shaderFloat64",
    "VK_KHR_push_descriptor",
    "BC7_UNORM_BLOCK",
    "rayQuery",
    "maxBoundDescriptorSets",
    "minUniformBufferOffsetAlignment",
]


class Raw(NamedTuple):
    platform: str | None
    model: tuple
    driver: int | None
    age: tuple
    api: int
    answers: list  # for each of NAMES: a number, True, False, or None for unknown


def row(report, section, extension, name):
    rows = report.get("extended", {}).get(section, [])
    found = [each for each in rows if (each["extension"], each["name"]) == (extension, name)]
    return found[0].get("supported", found[0].get("value")) if found else None


def driver_property(report, name):
    own = row(report, "deviceproperties2", "VK_KHR_driver_properties", name)
    core = (report.get("core12", {}).get("properties") or report.get("propertiesCore12", {})).get(name)
    return core if own is None else own


def read_raw(path):
    report = json.loads(path.read_bytes())
    core = report["properties"]
    limits = core["limits"]
    names = f"{core['deviceName']} {driver_property(report, 'driverName')}"
    if core["deviceType"] == 4 or any(name in names for name in SOFTWARE):
        return None
    extensions = {each["extensionName"] for each in report["extensions"]}
    ray_query = row(report, "devicefeatures2", "VK_KHR_ray_query", "rayQuery")
    bc7 = dict(report["formats"]).get(BC7_UNORM_BLOCK)
    answers = [
        bool(report["features"]["shaderFloat64"]),
        "VK_KHR_push_descriptor" in extensions,
        bc7 and any(int(flags) for key, flags in bc7.items() if key != "supported"),
        ray_query if "VK_KHR_ray_query" in extensions else bool(ray_query),
        limits["maxBoundDescriptorSets"] % 2**32,
        int(str(limits["minUniformBufferOffsetAlignment"]), 0),
    ]
    vendor = QUALCOMM if core["vendorID"] == QCOM else core["vendorID"]
    driver = driver_property(report, "driverID")
    return Raw(
        PLATFORMS.get(report["environment"]["name"].split("\0")[0].lower(), "linux"),
        (vendor, core["deviceName"] if vendor == APPLE else core["deviceID"] or core["deviceName"]),
        (DRIVERS.index(driver) if driver in DRIVERS else int(driver or 0)) or None,
        (core["driverVersion"] % 2**32, path.stat().st_size),
        core["apiVersion"],
        answers,
    )


@pytest.fixture(scope="module")
def raw(population):
    return [device for device in map(read_raw, population.iterdir()) if device]


def newest(devices):
    latest = {
        (each.platform, each.model, each.driver): each for each in sorted(devices, key=lambda each: each.age)
    }
    named = {key[:2] for key in latest if key[2] is not None}
    return [each for key, each in latest.items() if key[2] is not None or key[:2] not in named]


def expected_capability(name, answers):
    have = [each for each in answers if each is not None and each is not False]
    unknown = answers.count(None)
    expected = {
        "supported": len(have),
        "unsupported": len(answers) - len(have) - unknown,
        "unknown": unknown,
    }
    if name.startswith(("max", "min")):
        best_first = sorted(have, reverse=name.startswith("max"))
        expected["values"] = [
            {"value": value, "count": count} for value, count in sorted(Counter(have).items())
        ]
        expected["reach"] = {
            str(share): best_first[math.ceil(len(have) * share / 100) - 1] for share in (50, 90, 95, 99)
        }
    return expected


@pytest.mark.parametrize("unit", ["reports", "models"])
def test_shares_and_percentiles_agree_with_the_raw_json(capsdump, population, raw, unit):
    questions = [
        *(f"--show={name}" for name in NAMES),
        "--require=shaderFloat64",
        "--require=apiVersion>=1.2",
    ]
    survey = capsdump(
        "survey", population, *questions, "--by=platform", f"--count={unit}", "--json", status=0
    ).json
    counted = raw if unit == "reports" else newest(raw)
    assert {group["key"]: group["population"] for group in survey["groups"]} == Counter(
        each.platform for each in counted
    )
    for group in survey["groups"]:
        members = [each for each in counted if each.platform == group["key"]]
        for place, (name, capability) in enumerate(zip(NAMES, group["capabilities"], strict=True)):
            expected = expected_capability(name, [each.answers[place] for each in members])
            assert {key: capability[key] for key in expected} == expected, (group["key"], name)
        met = Counter((each.answers[0], each.api >= 1 << 22 | 2 << 12) for each in members)
        blockers = {
            each["path"].split(".")[-1]: (each["blocks"], each["alone"])
            for each in group["requirements"]["blockers"]
        }
        assert group["requirements"]["pass"] == met[True, True]
        assert blockers.get("shaderFloat64", (0, 0)) == (
            met[False, True] + met[False, False],
            met[False, True],
        )
        assert blockers.get("apiVersion", (0, 0)) == (met[True, False] + met[False, False], met[True, False])


def test_results_depend_on_neither_file_order_nor_threads(capsdump, sample, tmp_path):
    for number, path in enumerate(random.Random(3).sample(sample, len(sample))):
        shutil.copy(path, tmp_path / f"{number}.json")
    one_core = lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])  # noqa: E731
    for arguments in (
        ["--json", "--by=driver", "--show=fp16", "--show=vramBytes", "--require=rayQuery", "--require=fp64"],
        ["--html"],
        ["--format=profile", "--share=90"],
    ):
        shuffled = capsdump("survey", *tmp_path.glob("*.json"), *arguments, status=0, preexec_fn=one_core)
        assert shuffled.output == capsdump("survey", *sample, *arguments, status=0).output


def test_the_profile_is_passed_by_its_share_as_the_fleet_checks_it(capsdump, sample, tmp_path):
    profile = tmp_path / "minimum.json"
    said = capsdump(
        "survey", *sample, "--count=reports", "--format=profile", "--share=80", "-o", profile, status=0
    ).stderr
    rows = capsdump("fleet", *sample, "--against", profile, "--format=ndjson").stdout.splitlines()
    verdicts = Counter(json.loads(line)["verdict"] for line in rows)
    total = verdicts.total() - verdicts["ignored"]
    assert f"{verdicts['pass']} of {total} devices pass" in said and 0.8 <= verdicts["pass"] / total < 0.85
    document = json.loads(profile.read_text())
    everyone = capsdump(
        "survey", *sample, "--count=reports", "--format=profile", "--share=100", status=0
    ).json
    extension_count = lambda each: len(each["capabilities"]["device"].get("extensions", []))  # noqa: E731
    assert extension_count(document) > extension_count(everyone) + 10
    assert_valid_profiles(document)


def test_a_name_alone_gets_the_answer_that_it_has_among_all(capsdump, sample, shared):
    """A question about a few names imports only their structs, in whatever format."""
    paths = [
        *sample[::6],
        shared / "reports/profiles",
        *shared.glob("pasted/*.txt"),
        *ROOT.glob("tests/fixtures/*.json"),
    ]

    def table(*arguments):
        return capsdump("survey", *paths, "--count=reports", "--format=ndjson", *arguments).stdout

    def answers(rows):
        return [{**row, "name": None, "path": None} for row in rows]

    everything = [json.loads(line) for line in table().splitlines()]
    assert len(everything) > 1800
    for start in range(0, 200, 20):
        chosen = everything[start::200]
        alone = table(*(f"--show={row['path']}" for row in chosen))
        assert answers(map(json.loads, alone.splitlines())) == answers(chosen)
