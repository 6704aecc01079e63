"""Writes the importers' first inputs: a small file in each format, and a few entries of some real ones."""

import json
import random
import sys
from pathlib import Path

from support.foreign import SAMPLES
from support.paths import SHARED

ENTRIES_KEPT = 4
LARGEST_WHOLE_OBJECT = 14
CHOICES = random.Random(1)


def thinned(value):
    if isinstance(value, list):
        numbers = all(isinstance(item, int) for item in value)
        return value if numbers else [thinned(item) for item in value[:2]]
    if not isinstance(value, dict):
        return value
    keys = list(value)
    if len(keys) > LARGEST_WHOLE_OBJECT and "environment" not in keys:
        needed = {"VkPhysicalDeviceProperties", "VkPhysicalDeviceDriverPropertiesKHR", "apiVersion"}
        keys = sorted({*CHOICES.sample(keys, ENTRIES_KEPT), *needed.intersection(keys)})
    return {key: thinned(value[key]) for key in keys}


def seeds():
    yield from (make() for make in SAMPLES.values())
    yield {
        "schemaVersion": 1,
        "host": {"name": "a"},
        "devices": [{"summary": {}, "memory": {"memoryHeaps": [{}]}}],
    }
    for path in sorted(SHARED.glob("reports/*/*.json"))[::2]:
        yield thinned(json.loads(path.read_text()))


if __name__ == "__main__":
    for number, seed in enumerate(seeds()):
        Path(sys.argv[1], f"seed{number}").write_text(json.dumps(seed, separators=(",", ":")))
    Path(sys.argv[1], "numbered").write_text('{"pLayeredApis": ["0": {"a": "\n"}, "1": {}]}')
