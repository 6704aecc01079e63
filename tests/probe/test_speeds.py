"""Speeds, on a test device whose clock moves by exactly the time that each piece of work should take."""

import pytest

from support.driver import Fault
from support.probes import BUDGET, GIB, MIB, PROBES, allocations, capable_device, install, probe, statuses

SPEEDS = {"link": 25e9, "memory": 300e9, "fp32": 20e12, "fp16": 100e12}
TRUE_FIGURES = {
    "uploadBytesPerSecond": SPEEDS["link"],
    "downloadBytesPerSecond": SPEEDS["link"],
    "deviceBytesPerSecond": SPEEDS["memory"],
    "fp32OperationsPerSecond": SPEEDS["fp32"],
    "fp16OperationsPerSecond": SPEEDS["fp16"],
}
TIMED = ["matrices", "arithmetic", "memory"]


def card(size=2 * GIB, free=None, **settings):
    """Its cache is as large, for its memory, as any real card's."""
    settings = {"speeds": SPEEDS, "cacheBytes": min(size // 128, 128 * MIB)} | settings
    return capable_device(heaps=((size, True), (64 * GIB, False)), free=free, settings=settings)


def figures(results):
    return {key: value for result in results.values() for key, value in result.items() if key in TRUE_FIGURES}


def true_figures(*keys):
    return pytest.approx({key: TRUE_FIGURES[key] for key in keys or TRUE_FIGURES}, rel=1e-3)


def test_an_idle_card_gives_its_true_speeds(machine):
    install(machine, card())
    results = probe(machine, *TIMED)
    assert figures(results) == true_figures()
    marks = [(result["method"], result["busy"]) for result in results.values()]
    assert marks == [("matrix-chains", False), ("fma-chains", False), ("past-caches", False)]
    assert results["memory"]["detail"].endswith("; upload 25.0 GB/s, download 25.0 GB/s, device 300.0 GB/s")


def test_a_nearly_full_card_gives_the_links_speed_and_not_its_caches(machine):
    driver = install(machine, card(80 * GIB, free=300 * MIB), log=True)
    results = probe(machine, "memory")
    assert figures(results) == true_figures("uploadBytesPerSecond", "downloadBytesPerSecond")
    assert results["memory"]["busy"]
    assert sum(allocations(driver, 0)) <= 300 * MIB / 8


def test_without_room_on_the_host_the_link_is_not_timed(machine):
    settings = {"speeds": dict.fromkeys(SPEEDS, 1e9)}
    install(machine, capable_device(heaps=((64 * MIB, True), (64 * MIB, False)), settings=settings))
    results = probe(machine, "memory")
    assert (statuses(results), figures(results)) == ({"memory": "passed"}, {})


@pytest.mark.parametrize(("size", "free", "taken"), [(80, 80, 1024), (16, 16, 1024), (8, 6, 512), (8, 4, 32)])
def test_the_copy_fits_the_card_and_an_eighth_of_what_is_free(machine, size, free, taken):
    stop = Fault("vkQueueSubmit", "error", "VK_ERROR_UNKNOWN")  # before gigabytes are copied
    driver = install(machine, card(size * GIB, free * GIB), faults=[stop], log=True)
    probe(machine, "memory", status=1)
    assert allocations(driver, 0) == [taken * MIB]


def test_speeds_taken_in_turns_with_other_work_are_marked(machine):
    """So slow that each copy is longer than a turn, and all of them take about as long."""
    install(machine, card(otherWork=True, speeds=SPEEDS | {"memory": 64 * MIB / 0.002}))
    for result in probe(machine, *TIMED).values():
        assert (result["status"], result["busy"]) == ("passed", True)
        assert result["detail"].endswith("beside other work")


@pytest.mark.parametrize("rate", [0, 1000])
def test_a_clock_that_cannot_be_right_gives_no_speed(machine, rate):
    install(machine, card(clockRate=rate))
    results = probe(machine, "arithmetic")
    assert (statuses(results), figures(results)) == ({"arithmetic": "passed"}, {})


def test_a_passing_dip_is_not_taken_for_the_speed(machine):
    """An H100's uploads dip like this when its host is busy."""
    install(machine, card(roundShares=[0.8, 0.6]))
    assert figures(probe(machine, "arithmetic")) == true_figures("fp32OperationsPerSecond")


def test_a_clock_that_runs_slow_gives_no_speed(machine):
    install(machine, card(clockRate=1 / 83))
    results = probe(machine, "arithmetic", "memory")
    assert (set(statuses(results).values()), figures(results)) == ({"passed"}, {})


def test_a_slow_gpu_gets_few_copies_at_a_time(machine):
    driver = install(machine, card(speeds=SPEEDS | {"memory": 1e9}), log=True)
    assert figures(probe(machine, "memory"))["deviceBytesPerSecond"] == pytest.approx(1e9, rel=1e-3)
    commands = " ".join(call["command"] for call in driver.calls())
    timed = commands.partition("check_pattern")[0]
    assert max(submission.count("copy_words") for submission in timed.split("vkQueueSubmit")) == 2


def test_a_small_range_for_shaders_lets_no_cache_be_timed(machine):
    """As with Mesa's driver over Direct3D 12, on a card with a large cache."""
    device = card(16 * GIB)
    device.set(maxStorageBufferRange=128 * MIB)
    install(machine, device)
    assert figures(probe(machine, "memory")) == true_figures("uploadBytesPerSecond", "downloadBytesPerSecond")


def test_the_heap_in_use_says_whether_the_card_is_full(machine):
    """Some drivers list a second, larger device-local heap."""
    heaps = ((10 * GIB, True), (16 * GIB, False), (16 * GIB, True))
    install(machine, capable_device(heaps=heaps, free=19 * MIB))
    assert probe(machine, "compute")["compute"]["status"] == "skipped"


def test_a_budget_of_zeroes_is_no_full_card(machine):
    device = card()
    device.memory[BUDGET]["heapBudget"] = [0, 0]
    install(machine, device)
    assert probe(machine, "compute", status=None)["compute"]["status"] == "passed"


def test_without_timestamps_the_work_is_only_checked(machine):
    device = capable_device(settings={"speeds": SPEEDS})
    device.queue_families[0]["VkQueueFamilyProperties"]["timestampValidBits"] = 0
    driver = install(machine, device, log=True)
    results = probe(machine, *TIMED)
    assert (set(statuses(results).values()), figures(results)) == ({"passed"}, {})
    assert driver.calls("vkCmdWriteTimestamp") == []


def test_a_full_card_is_left_alone(machine):
    driver = install(machine, card(80 * GIB, free=19 * MIB), log=True)
    results = probe(machine, arguments=["--probe=vram"])
    assert statuses(results) == dict.fromkeys([*PROBES, "vram"], "skipped")
    assert all(result["detail"].startswith("only 19 MiB of memory is free") for result in results.values())
    assert driver.calls("vkCreateDevice") == []


def test_a_skipped_probe_meets_no_requirement(machine):
    install(machine, card(80 * GIB, free=19 * MIB))
    result = machine.run("check", "--probe=compute", "--require", "probes.compute=passed")
    assert result.returncode != 0
    assert "skipped" in result.stdout


@pytest.mark.parametrize(
    ("at", "error", "free", "status"),
    [
        ("vkCreateDevice", "VK_ERROR_OUT_OF_DEVICE_MEMORY", GIB, "skipped"),
        ("vkAllocateMemory", "VK_ERROR_OUT_OF_DEVICE_MEMORY", GIB, "skipped"),
        ("vkAllocateMemory", "VK_ERROR_OUT_OF_HOST_MEMORY", GIB, "skipped"),
        ("vkCreateDevice", "VK_ERROR_INITIALIZATION_FAILED", 200 * MIB, "skipped"),
        ("vkCreateDevice", "VK_ERROR_INITIALIZATION_FAILED", GIB, "failed"),
        ("vkCreateDevice", "VK_ERROR_DEVICE_LOST", 200 * MIB, "failed"),
    ],
)
def test_running_out_of_memory_is_no_failure(machine, at, error, free, status):
    install(machine, card(free=free), faults=[Fault(at, "error", error)])
    for result in probe(machine, "compute", "memory", status=int(status == "failed")).values():
        assert result["status"] == status
        assert result["detail"].endswith(f"{at} returned {error}")


def test_a_driver_cannot_make_a_probe_pass_the_limit(machine):
    driver = install(machine, card(80 * GIB, preprocessBytes=257 * MIB), log=True)
    result = probe(machine, "generated-commands")["generated-commands"]
    assert result["status"] == "skipped"
    assert result["detail"].startswith("needs 263168 KiB, and may take 262")
    assert sum(allocations(driver, 0) + allocations(driver, 1)) < MIB
