"""Ways to look into a report, and to check it against the test driver's model."""

from support.pinned import registry

SECTIONS = ("extensions", "features", "properties", "memory", "queueFamilies", "formats")


def flatten(inputs):
    """An `input` with the members of its chained and nested structs brought to the top."""
    flat = {}
    for name, value in inputs.items():
        nested = value[0] if isinstance(value, list) and value and isinstance(value[0], dict) else value
        flat |= flatten(nested) if isinstance(nested, dict) else {name: value}
    return flat


def device_named(report, name):
    found = [device for device in report["devices"] if device["summary"]["name"] == name]
    assert len(found) == 1, f"{len(found)} devices are called {name}: {report['problems']}"
    return found[0]


def problems(report, severity=None, mentioning=()):
    """The problems of that severity whose text has all the given words."""
    words = [mentioning] if isinstance(mentioning, str) else mentioning
    return [
        problem
        for problem in report["problems"]
        if severity in (None, problem["severity"])
        and all(str(word) in " ".join(map(str, problem.values())) for word in words)
    ]


def codes(report):
    """The codes of the errors and warnings."""
    return [problem["code"] for problem in report["problems"] if problem["severity"] != "note"]


def driver_entry(report, manifest):
    (entry,) = [entry for entry in report["drivers"] if entry["manifest"] == str(manifest)]
    return entry


def as_reported(value):
    """A model's value as a report nests it: chained structs stand under their names, beside the members."""
    if isinstance(value, list):
        return [as_reported(item) for item in value]
    if not isinstance(value, dict):
        return value
    filled = {name: item for name, item in value.get("pNext", {}).items() if item}
    members = {name: item for name, item in value.items() if name != "pNext"} | filled
    return {name: as_reported(item) for name, item in members.items()}


def expected_sections(model):
    """What a report holds for a Device, but for its queries and data graphs."""
    chains = any(name.startswith("vkGetPhysicalDeviceFeatures2") for name in model.provided)

    def structs(record):
        return {name: as_reported(value) for name, value in record.items() if chains or not is_chained(name)}

    memory = structs(model.memory)
    return {
        "extensions": model.extensions,
        "features": structs(model.features),
        "properties": structs(model.properties),
        "memory": memory.pop("VkPhysicalDeviceMemoryProperties") | memory,
        "queueFamilies": [structs(family) for family in model.queue_families],
        "formats": {name: structs(model.formats[name]) for name in model.valid_formats()[1:]},
    }


def is_chained(name):
    return registry().structs[name].stype is not None


def differences(actual, expected, path=""):
    """One short line for each place where they differ; pytest's own account would run to megabytes."""
    if isinstance(actual, dict) and isinstance(expected, dict):
        pairs = [
            (key, actual.get(key, "(absent)"), expected.get(key, "(absent)")) for key in actual | expected
        ]
    elif isinstance(actual, list) and isinstance(expected, list) and len(actual) == len(expected):
        pairs = zip(range(len(actual)), actual, expected, strict=True)
    elif actual == expected and isinstance(actual, bool) == isinstance(expected, bool):
        return []
    else:
        return [f"{path}: {actual!r:.200} should be {expected!r:.200}"]
    return [line for key, ours, theirs in pairs for line in differences(ours, theirs, f"{path}/{key}")]


def sections_of(device):
    families = device["queueFamilies"] and [
        {name: value for name, value in family.items() if name != "dataGraph"}
        for family in device["queueFamilies"]
    ]
    return {section: device[section] for section in SECTIONS} | {"queueFamilies": families}


def assert_whole(report, model):
    """The report has this Device, with every value its own and nothing else."""
    found = differences(sections_of(device_named(report, model.name)), expected_sections(model))
    if found:
        raise AssertionError("\n".join([f"{len(found)} differences in {model.name}", *found[:20]]))
