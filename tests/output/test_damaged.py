"""Reports with values of the wrong kind: each format shows them or refuses them, and none crashes."""

import json
import random

import pytest

from support.sample_report import add_tosa, device, problem, report

ODD_VALUES = [None, True, -1, 2**64 - 1, 0.5, "", "text", [], [None], [[1]], {}, {"x": None}]
FORMATS = [[], ["--text"], ["--html"], ["--format", "prometheus"], ["--format", "labels"]]


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def damaged_report(seed):
    gpu = add_tosa(device()) | {"probes": {"memory": {"status": "passed", "detail": "fine"}}}
    gpu["queries"] = {
        "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR": [
            {"MSize": 16, "scope": "VK_SCOPE_SUBGROUP_KHR"}
        ],
        "vkGetPhysicalDeviceVideoCapabilitiesKHR": [
            {"input": {"codec": "AV1"}, "output": {"Vk": {"maxLevel": 1}}}
        ],
    }
    document = report(gpu, problems=[problem("warning")])
    chance = random.Random(seed)
    for container, key in chance.sample(list(places(document)), 4):
        container[key] = chance.choice(ODD_VALUES)
    return json.dumps(document)


@pytest.mark.parametrize("options", FORMATS, ids=" ".join)
def test_no_format_crashes(machine, options):
    statuses = [
        machine.run("--from", "-", *options, input=damaged_report(seed)).returncode for seed in range(150)
    ]
    assert set(statuses) <= {0, 2, 4}
    assert statuses.count(0) > 50


def test_the_page_draws_every_section_without_an_exception(machine, page):
    drawn = 0
    for seed in range(60):
        path = machine.home / f"{seed}.html"
        if machine.run("--from", "-", "-o", path, input=damaged_report(seed)).returncode == 0:
            page.goto(path.as_uri())
            page.evaluate("dispatchEvent(new Event('beforeprint'))")
            drawn += page.locator("main section").count() > 10
    assert drawn > 20
