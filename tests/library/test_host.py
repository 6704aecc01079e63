"""The library leaves its host alone."""

import json
import subprocess

from support.builds import output, sanitizers
from support.driver import Device, Driver, Fault
from support.paths import BUILD

MOST_HEAP_GROWTH = 100_000
# Resident memory also shows mappings. It holds what a sanitizer keeps of threads too, which is most in TSan.
MOST_GROWTH_KILOBYTES = 48_000 if "thread" in sanitizers() else 12_000 if sanitizers() else 3_000


def test_a_busy_host_captures_and_audits_beside_a_crashing_driver(machine, tmp_path):
    rounds = 1000 if sanitizers() else 200
    Driver(machine, Device("healthy", version="1.0", lineWidthGranularity=0.5))
    fleet = tmp_path / "fleet"
    fleet.mkdir()
    report = machine.report()
    for name in ("a", "b", "c"):
        (fleet / f"{name}.json").write_text(
            json.dumps(report | {"host": report["host"] | {"name": name, "id": name}})
        )
    Driver(machine, Device("sick", version="1.0"), faults=[Fault("vkCreateInstance", "segv")])
    output("localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de_DE")
    environment = machine.environment({"LOCPATH": tmp_path, "LC_ALL": "de_DE"})
    environment["ASAN_OPTIONS"] += ":quarantine_size_mb=1"
    environment["TSAN_OPTIONS"] = "handle_segv=0"

    host = subprocess.run(
        [BUILD / "tests/busy_host", str(rounds), fleet], env=environment, capture_output=True, text=True
    )

    assert (host.returncode, host.stderr) == (0, "")
    found = json.loads(host.stdout)
    before, early, after = found.pop("before"), found.pop("early"), found.pop("after")
    assert found == {
        "captures": rounds,
        "crashesNamed": rounds,
        "audits": rounds,
        "passes": rounds,
        "messages": 0,
    }
    assert after.pop("heapBytes") - early.pop("heapBytes") < MOST_HEAP_GROWTH
    assert after.pop("kilobytes") - early.pop("kilobytes") < MOST_GROWTH_KILOBYTES
    del before["heapBytes"], before["kilobytes"]
    assert before == early == after
    assert after.items() >= {"children": 0, "handlersKept": 1, "half": "0,5", "vulkanLibraries": 0}.items()
