#!/usr/bin/env python3
"""Makes up a fleet of capsdump reports from real ones, and plants faults in it.

Every host differs as healthy ones do: UUIDs, addresses, budgets, heap sizes, link speeds, bandwidths, times,
and a driver rollout that is under way. The findings that an audit should give are printed as JSON.
"""

import argparse
import json
import random
import sys
import uuid
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

Json = Any

NOW = datetime(2027, 1, 1, 6, tzinfo=UTC)
CORE = ("properties", "VkPhysicalDeviceProperties")
COMPUTE_UNITS = [
    ("properties", "VkPhysicalDeviceShaderCoreProperties2AMD", "activeComputeUnitCount"),
    ("properties", "VkPhysicalDeviceShaderSMBuiltinsPropertiesNV", "shaderSMCount"),
]
TOSA = "VkQueueFamilyDataGraphTOSAPropertiesARM"
TOSA_PROFILES = ("queueFamilies", 0, "dataGraph", 0, TOSA, "pProfiles")
BANDWIDTHS = {"uploadBytesPerSecond": 24e9, "downloadBytesPerSecond": 22e9, "deviceBytesPerSecond": 800e9}
SOFTWARE_RENDERER = {
    "summary": {"name": "llvmpipe", "vendor": "Mesa", "type": "cpu", "driver": "llvmpipe"},
}


def at(value: Json, path: Sequence[str | int]) -> Json:
    """The value under a path, or None."""
    try:
        for key in path:
            value = value[key]
    except (LookupError, TypeError):
        return None
    return value


def changed(value: Json, path: Sequence[str | int], new: Json) -> Json:
    """A copy with `new` under a path, which shares all the rest."""
    if not path:
        return new
    copy = value.copy()
    copy[path[0]] = changed(at(value, path[:1]), path[1:], new)
    return copy


def changed_if_present(value: Json, path: Sequence[str | int], new: Json) -> Json:
    return value if at(value, path) is None else changed(value, path, new)


def without(value: Json, key: str) -> Json:
    return {name: member for name, member in value.items() if name != key}


class Writer:
    """json.dumps, but that the parts which all hosts share are rendered only once."""

    def __init__(self, shared: list[Json], indent: int | None) -> None:
        self.indent = indent
        self.shared = shared  # kept alive, so that the ids hold
        self.shared_ids = {id(part) for value in shared for part in self.parts(value, 3)}
        self.texts: dict[tuple[int, int], str] = {}

    def parts(self, value: Json, levels: int) -> Iterator[Json]:
        yield value
        if levels and isinstance(value, dict):
            for member in value.values():
                yield from self.parts(member, levels - 1)

    def text(self, value: Json, depth: int = 0) -> str:
        if not isinstance(value, dict | list) or not value:
            return json.dumps(value)
        margin, colon = ("\n" + " " * self.indent * depth, ": ") if self.indent else ("", ":")
        if id(value) in self.shared_ids:
            if (id(value), depth) not in self.texts:
                text = json.dumps(value, indent=self.indent, separators=(",", colon))
                self.texts[id(value), depth] = text.replace("\n", margin)
            return self.texts[id(value), depth]
        inner = margin + " " * (self.indent or 0)
        if isinstance(value, list):
            return f"[{inner}{f',{inner}'.join([self.text(item, depth + 1) for item in value])}{margin}]"
        members = [f'"{key}"{colon}{self.text(member, depth + 1)}' for key, member in value.items()]
        return f"{{{inner}{f',{inner}'.join(members)}{margin}}}"


class Finding(NamedTuple):
    kind: str
    host: str
    device: int | None
    path: str  # how the finding's path begins


@dataclass
class Host:
    name: str
    frame: Json  # the real report that it is made from
    devices: list[Json]
    links: list[Json]
    captured_at: datetime
    problems: list[Json] = field(default_factory=list)
    dead_cards: list[Json] = field(default_factory=list)

    def edit(self, path: Sequence[str | int], new: Json) -> None:
        """Changes the last device, which is where faults go."""
        self.devices[-1] = changed(self.devices[-1], path, new)

    def card_finding(self, kind: str, path: str) -> list[Finding]:
        return [Finding(kind, self.name, len(self.devices) - 1, path)]

    def finding(self, kind: str, path: str) -> list[Finding]:
        return [Finding(kind, self.name, None, path)]

    def report(self) -> Json:
        cards = [
            {"address": device["summary"].get("pciAddress"), "link": link, "devices": [index]}
            for index, (device, link) in enumerate(zip(self.devices, self.links, strict=False))
        ]
        return self.frame | {
            "capturedAt": self.captured_at.strftime("%Y-%m-%dT%H:%M:%SZ"),
            "host": self.frame["host"] | {"name": self.name, "pciGpus": cards + self.dead_cards},
            "devices": self.devices,
            "problems": self.problems,
        }


def with_memory(device: Json, share: float) -> Json:
    for index, heap in enumerate(at(device, ("memory", "memoryHeaps")) or []):
        device = changed(device, ("memory", "memoryHeaps", index, "size"), int(heap["size"] * share))
    size = device["summary"]["vramBytes"]
    return changed(device, ("summary", "vramBytes"), size and int(size * share))


def on_older_driver(device: Json, steps: int) -> Json:
    """A made-up earlier release, which lacks some extensions and has a lower limit."""
    first, _, rest = (device["summary"]["driverVersion"] or "9.0").partition(".")
    version = f"{int(first) - steps}.{rest}" if int(first) > steps else f"{first}.{rest}-rc{steps}"
    device = changed(device, ("summary", "driverVersion"), version)
    device = changed(device, (*CORE, "driverVersion"), (at(device, (*CORE, "driverVersion")) or 0) ^ steps)
    device = changed(device, (*CORE, "limits", "maxSamplerAllocationCount"), 4000 - steps)
    return changed(device, ("extensions",), dict(list(device["extensions"].items())[: -2 * steps]))


# A fault changes a healthy host and gives its findings, or gives none if it cannot befall that host.
Fault = Callable[[Host], list[Finding]]


def fewer_compute_units(host: Host) -> list[Finding]:
    for path in COMPUTE_UNITS:
        if count := at(host.devices[-1], path):
            host.edit(path, count * 7 // 8)
            return host.card_finding("less-capable", ".".join(path))
    return []


def has_own_memory(host: Host) -> bool:
    return bool(host.devices[-1]["summary"]["type"] == "discrete")


def less_memory(host: Host) -> list[Finding]:
    if not has_own_memory(host) or not host.devices[-1]["summary"]["vramBytes"]:
        return []
    host.devices[-1] = with_memory(host.devices[-1], 0.75)
    return host.card_finding("less-memory", "summary.vramBytes")


def missing_extension(host: Host) -> list[Finding]:
    name, device = "VK_KHR_ray_query", host.devices[-1]
    if name not in device["extensions"] or at(host.frame, ("source", "loses", "extensions")):
        return []
    host.edit(("extensions",), without(device["extensions"], name))
    host.edit(("features",), without(device["features"], "VkPhysicalDeviceRayQueryFeaturesKHR"))
    return host.card_finding("less-capable", f"extensions.{name}")


def missing_feature(host: Host) -> list[Finding]:
    path = ("features", "VkPhysicalDeviceFeatures", "shaderFloat64")
    if not at(host.devices[-1], path):
        return []
    host.edit(path, False)
    return host.card_finding("less-capable", ".".join(path))


def missing_tosa_profile(host: Host) -> list[Finding]:
    profiles = at(host.devices[-1], TOSA_PROFILES)
    if not profiles:
        return []
    host.edit(TOSA_PROFILES, profiles[1:])
    return host.card_finding("less-capable", "queueFamilies[0].dataGraph")


def narrow_link(host: Host) -> list[Finding]:
    if not has_own_memory(host):
        return []
    host.links[-1]["width"] = 8
    return host.card_finding("narrow-link", "host.pciGpus.link.width")


def low_bandwidth(host: Host) -> list[Finding]:
    if not has_own_memory(host):
        return []
    path = ("probes", "memory", "deviceBytesPerSecond")
    host.edit(path, at(host.devices[-1], path) // 3)
    return host.card_finding("low-bandwidth", ".".join(path))


def rare_driver(host: Host) -> list[Finding]:
    host.devices = [on_older_driver(device, 5) for device in host.devices]
    return [
        Finding("rare-driver", host.name, index, "summary.driverVersion")
        for index in range(len(host.devices))
    ]


def lost_gpu(host: Host) -> list[Finding]:
    if len(host.devices) < 2:
        return []
    host.devices.pop()
    return host.finding("fewer-gpus", "devices")


def software_only(host: Host) -> list[Finding]:
    host.devices, host.links = [{"index": 0} | SOFTWARE_RENDERER], []
    return host.finding("software-only", "devices")


def no_device(host: Host) -> list[Finding]:
    host.devices = []
    return host.finding("no-device", "devices")


def error(code: str, message: str) -> Json:
    return {"severity": "error", "code": code, "where": "host", "message": message, "hint": None}


def report_error(host: Host) -> list[Finding]:
    host.problems = [error("driver-crashed", "The driver crashed in vkGetPhysicalDeviceToolProperties.")]
    return host.finding("report-error", "problems")


def unreachable(host: Host) -> list[Finding]:
    host.devices, host.problems = [], [error("host-unreachable", "ssh: Connection timed out")]
    return host.finding("host-unreachable", "problems")


def failed_probe(host: Host) -> list[Finding]:
    host.edit(("probes", "compute"), {"status": "failed", "detail": "The shader wrote wrong values."})
    return host.card_finding("probe-failed", "probes.compute.status")


def old_report(host: Host) -> list[Finding]:
    host.captured_at -= timedelta(days=40)
    return host.finding("old-report", "capturedAt")


def wrong_clock(host: Host) -> list[Finding]:
    host.captured_at += timedelta(days=3650)
    return host.finding("wrong-clock", "capturedAt")


def broken_card(host: Host) -> list[Finding]:
    address = host.devices.pop()["summary"]["pciAddress"]
    host.dead_cards = [{"address": address, "link": host.links.pop(), "devices": []}]
    host.problems = [
        error("card-driver-failed", f"Vulkan cannot see the GPU at {address}.") | {"where": address}
    ]
    return host.finding("fewer-gpus" if host.devices else "no-device", "devices")


def odd_card(host: Host) -> list[Finding]:
    if len(host.devices) < 2:
        return []
    host.edit(("summary", "name"), "A spare card")
    return host.card_finding("odd-card", "summary.name")


FAULTS: list[Fault] = [
    *(fewer_compute_units, less_memory, missing_extension, missing_feature, missing_tosa_profile),
    *(narrow_link, low_bandwidth, rare_driver, lost_gpu, software_only, no_device, report_error),
    *(unreachable, failed_probe, old_report, wrong_clock, broken_card, odd_card),
]


@dataclass(frozen=True)
class Plan:
    hosts: int = 240
    faults: int = 1  # of each kind
    gpus: tuple[int, ...] = (4, 2, 1)  # in a host of the first model, the second, and so on in turn
    indent: int | None = 2
    size: str = "whole"  # "light" has few formats and no queries; "bare" also has few structs
    all_differ: bool = False  # every GPU has a limit of its own
    rollout: float = 0.6  # the share of the first model's hosts that have the newest driver
    seed: int = 1


def cut_to_size(device: Json, size: str) -> Json:
    if size != "whole":
        device = device | {"formats": dict(list((device["formats"] or {}).items())[:8]), "queries": None}
    kept = {
        "VkPhysicalDeviceRayQueryFeaturesKHR",
        "VkPhysicalDeviceFeatures",
        *(path[1] for path in COMPUTE_UNITS),
    }
    kept |= {CORE[1], "VkPhysicalDeviceIDProperties", "VkPhysicalDevicePCIBusInfoPropertiesEXT"}
    for section in ("features", "properties") if size == "bare" else ():
        device = device | {section: {name: value for name, value in device[section].items() if name in kept}}
    return device


def with_tosa(device: Json) -> Json:
    """No real report at hand has a TOSA engine, so one model is given one."""
    profiles: list[Json] = [{"name": name, "qualityFlags": []} for name in ("PRO-FP", "PRO-INT")]
    kind = "VK_PHYSICAL_DEVICE_DATA_GRAPH_OPERATION_TYPE_SPIRV_EXTENDED_INSTRUCTION_SET_ARM"
    entry = {
        "engine": {
            "type": "VK_PHYSICAL_DEVICE_DATA_GRAPH_PROCESSING_ENGINE_TYPE_DEFAULT_ARM",
            "isForeign": False,
        },
        "operation": {
            "operationType": kind,
            "name": "TOSA.001000.1",
            "version": 0,
        },
        TOSA: {"pProfiles": profiles, "pExtensions": [], "level": "VK_DATA_GRAPH_TOSA_LEVEL_8K_ARM"},
    }
    device = changed(device, ("extensions",), {"VK_ARM_data_graph": 1} | device["extensions"])
    return changed(device, ("queueFamilies", 0, "dataGraph"), [entry])


def with_hardware(device: Json) -> Json:
    """RADV without a card has no name, memory or compute units, so those are made up."""
    name = device["summary"]["name"].replace("Null hardware", "AMD Radeon")
    if name == device["summary"]["name"]:
        return device
    device = changed(changed(device, ("summary", "name"), name), (*CORE, "deviceName"), name)
    heap = {"size": 16 << 30, "flags": ["VK_MEMORY_HEAP_DEVICE_LOCAL_BIT"]}
    device = changed(
        changed(device, ("memory", "memoryHeaps"), [heap]), ("summary", "vramBytes"), heap["size"]
    )
    return changed_if_present(device, COMPUTE_UNITS[0], 72)


class Model(NamedTuple):
    frame: Json
    device: Json
    older: Json  # before the rollout


def find_models(reports: list[Json], plan: Plan) -> list[Model]:
    by_name = {
        device["summary"]["name"]: (report, with_hardware(cut_to_size(device, plan.size)))
        for report in reports
        for device in report["devices"]
        if device["summary"]["type"] != "cpu" and "llvmpipe" not in (device["summary"]["name"] or "llvmpipe")
    }
    if not by_name:
        raise ValueError("the reports hold no GPU")
    found = list(by_name.values())
    if not any(at(device, TOSA_PROFILES) for _, device in found):
        found[-1] = (found[-1][0], with_tosa(found[-1][1]))
    return [Model(without(report, "devices"), device, on_older_driver(device, 1)) for report, device in found]


def healthy_device(device: Json, index: int, dice: random.Random) -> Json:
    identity, bus = str(uuid.UUID(int=dice.getrandbits(128))), 0x10 * index + dice.randrange(1, 5)
    device = with_memory(device, dice.uniform(0.99, 1))
    device = changed(
        device, ("summary",), device["summary"] | {"uuid": identity, "pciAddress": f"0000:{bus:02x}:00.0"}
    )
    for struct in ("VkPhysicalDeviceIDProperties", "VkPhysicalDeviceVulkan11Properties"):
        device = changed_if_present(device, ("properties", struct, "deviceUUID"), identity)
    device = changed_if_present(
        device, ("properties", "VkPhysicalDevicePCIBusInfoPropertiesEXT", "pciBus"), bus
    )
    usage = ("memory", "VkPhysicalDeviceMemoryBudgetPropertiesEXT", "heapUsage", 0)
    device = changed_if_present(device, usage, dice.getrandbits(30))
    speeds = {name: int(speed * dice.uniform(0.85, 1.15)) for name, speed in BANDWIDTHS.items()}
    probes = {"compute": {"status": "passed"}, "memory": {"status": "passed"} | speeds}
    return device | {"index": index, "probes": probes}


def healthy_host(number: int, models: list[Model], plan: Plan) -> tuple[Host, bool]:
    """The host, and whether it has the newest driver."""
    dice = random.Random(plan.seed * 1_000_003 + number)
    kind = number % len(models)
    is_current = dice.random() < plan.rollout or kind > 0
    model = models[kind]
    count = plan.gpus[kind % len(plan.gpus)]
    devices = [
        healthy_device(model.device if is_current else model.older, index, dice) for index in range(count)
    ]
    if plan.all_differ:
        path = (*CORE, "limits", "maxMemoryAllocationCount")
        devices = [changed(device, path, 5000 + number * count + device["index"]) for device in devices]
    links = [
        {"speed": dice.choice([2.5, 16.0]), "maxSpeed": 16.0, "width": 16, "maxWidth": 16} for _ in devices
    ]
    time = NOW - timedelta(seconds=dice.randrange(12 * 3600))
    return Host(f"node-{number:0{len(str(plan.hosts))}}", model.frame, devices, links, time), is_current


def make_fleet(reports: list[Json], folder: Path, plan: Plan, numbers: range | None = None) -> list[Finding]:
    """Writes one file for each host, and gives the findings that were planted."""
    models = find_models(reports, plan)
    writer = Writer([part for model in models for part in model], plan.indent)
    order = list(numbers or range(plan.hosts))
    random.Random(plan.seed).shuffle(order)
    waiting, planted = FAULTS * plan.faults, []
    folder.mkdir(parents=True, exist_ok=True)
    for number in order:
        host, is_current = healthy_host(number, models, plan)
        for fault in waiting if is_current else []:
            if findings := fault(host):
                planted += findings
                waiting.remove(fault)
                break
        (folder / f"{host.name}.json").write_text(writer.text(host.report()) + "\n")
    return planted


def make_baseline(reports: list[Json], folder: Path, plan: Plan) -> None:
    """The same fleet before its faults and its rollout, and before one host was replaced by another."""
    make_fleet(reports, folder, replace(plan, faults=0, rollout=0), range(1, plan.hosts + 1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", type=Path, nargs="+", help="what `capsdump --json` wrote")
    parser.add_argument("--output", type=Path, required=True, help="a folder for the fleet")
    parser.add_argument("--baseline", type=Path, help="a folder for the same fleet a day earlier")
    parser.add_argument("--hosts", type=int, default=Plan.hosts)
    parser.add_argument("--faults", type=int, default=Plan.faults, help="of each kind")
    parser.add_argument("--size", choices=["whole", "light", "bare"], default=Plan.size)
    arguments = parser.parse_args()
    plan = Plan(hosts=arguments.hosts, faults=arguments.faults, size=arguments.size)
    reports = [json.loads(path.read_bytes()) for path in arguments.reports]
    planted = make_fleet(reports, arguments.output, plan)
    if arguments.baseline:
        make_baseline(reports, arguments.baseline, plan)
    json.dump([finding._asdict() for finding in planted], sys.stdout, indent=2)
    print()


if __name__ == "__main__":
    main()
