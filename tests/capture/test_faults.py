"""A broken driver costs only what it broke."""

import json
import os
import random
import resource
import signal
import time

import pytest

from support import coverage
from support.answers import SUCCESSORS, SURFACES
from support.driver import Device, Driver, Fault, add_layer
from support.pinned import registry
from support.processes import heed_sigint, processes_using, wait_until
from support.reports import (
    assert_whole,
    device_named,
    differences,
    driver_entry,
    expected_sections,
    problems,
    sections_of,
)

TIMEOUT = 1
QUICKLY = f"--timeout={TIMEOUT}"
DEATHS = ["segv", "abort", "exit"]
BEFORE_DEVICES = [
    "load",
    "vk_icdNegotiateLoaderICDInterfaceVersion",
    "vkEnumerateInstanceExtensionProperties",
    "vkCreateInstance",
    "vkEnumeratePhysicalDevices",
]
RATES = "vkGetPhysicalDeviceFragmentShadingRatesKHR"
MATRICES = "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR"
FEATURES = "vkGetPhysicalDeviceFeatures2"
PROPERTIES = "vkGetPhysicalDeviceProperties2"
EXTENSIONS = ["VK_KHR_fragment_shading_rate", "VK_KHR_cooperative_matrix", "VK_EXT_host_image_copy"]


class Pair:
    """A driver with faults, and after it a healthy one."""

    def __init__(self, machine, *faults, sick=None):
        self.machine = machine
        self.sick = sick or Device("sick", extensions=EXTENSIONS)
        self.healthy = Device("healthy", extensions=EXTENSIONS)
        self.driver = Driver(machine, self.sick, faults=faults, name="sick")
        Driver(machine, self.healthy, name="healthy")

    def report(self, *arguments, status=3, **options):
        report = self.machine.report(*arguments, status=status, **options)
        assert_whole(report, self.healthy)
        assert len(device_named(report, "healthy")["queries"][RATES]) == 2
        return report

    def losses(self, report):
        """The paths at which the sick device's report differs from its model, each of which must be null."""
        device = device_named(report, "sick")
        found = differences(sections_of(device), expected_sections(self.sick))
        assert [line for line in found if ": None should be" not in line] == []
        paths = [line.partition(":")[0] for line in found]
        return paths + [f"/queries/{name}" for name, answer in device["queries"].items() if answer is None]


@pytest.mark.parametrize("death", DEATHS)
@pytest.mark.parametrize("place", BEFORE_DEVICES)
def test_a_driver_that_dies_before_it_has_devices(each_loader, place, death):
    pair = Pair(each_loader, Fault(place, death))
    report = pair.report()
    assert driver_entry(report, pair.driver.manifest)["status"] == "crashed"
    cause = {"segv": "SIGSEGV", "abort": "SIGABRT", "exit": "exit"}[death]
    assert problems(report, "error", [pair.driver.manifest.name, cause])
    assert len(report["devices"]) == 1


@pytest.mark.parametrize("death", DEATHS)
@pytest.mark.parametrize("place", ["vkDestroyInstance", "unload"])
def test_a_driver_that_dies_in_teardown_loses_nothing(each_loader, place, death):
    pair = Pair(each_loader, Fault(place, death))
    assert pair.losses(pair.report(status=0)) == []


@pytest.mark.parametrize("error", ["VK_ERROR_OUT_OF_HOST_MEMORY", "VK_ERROR_DEVICE_LOST"])
@pytest.mark.parametrize("place", ["vkCreateInstance", "vkEnumeratePhysicalDevices"])
def test_a_driver_that_returns_an_error_does_not_sink_the_others(each_loader, place, error):
    pair = Pair(each_loader, Fault(place, "error", error))
    report = pair.report(status=None)
    assert driver_entry(report, pair.driver.manifest)["devices"] == []


@pytest.mark.parametrize("death", DEATHS)
def test_a_crash_in_one_query_loses_that_query_alone(each_loader, death):
    pair = Pair(each_loader, Fault(RATES, death))
    report = pair.report()
    assert pair.losses(report) == [f"/queries/{RATES}"]
    (problem,) = problems(report, "error", [RATES, "sick"])
    assert report["devices"][problem["device"]]["summary"]["name"] == "sick"


def test_a_healthy_device_of_the_same_driver_is_whole(machine):
    sick, healthy = Device("sick"), Device("healthy")
    every_query = [
        Fault(name, "segv", device=0) for name in (FEATURES, "vkGetPhysicalDeviceFormatProperties2")
    ]
    Driver(machine, sick, healthy, faults=every_query)
    assert_whole(machine.report(status=3), healthy)


@pytest.mark.parametrize(
    ("command", "struct", "paths"),
    [
        (FEATURES, "VkPhysicalDeviceMultiviewFeatures", ["/features/{}"]),
        (PROPERTIES, "VkPhysicalDeviceHostImageCopyProperties", ["/properties/{}"]),
        (PROPERTIES, "VkPhysicalDeviceVulkan12Properties", ["/properties/{}"]),
    ],
)
def test_a_crashing_chain_is_narrowed_down_to_its_struct(machine, command, struct, paths):
    pair = Pair(machine, Fault(command, "segv", struct=struct))
    report = pair.report()
    assert pair.losses(report) == [path.format(struct) for path in paths]
    assert problems(report, "error", [command, struct])


def test_two_crashing_structs_among_all_404(machine):
    lost = ["VkPhysicalDeviceMeshShaderFeaturesEXT", "VkPhysicalDeviceShaderClockFeaturesKHR"]
    faults = [Fault(FEATURES, "segv", struct=struct) for struct in lost]
    pair = Pair(machine, *faults, sick=Device.everything("sick"))
    assert sorted(pair.losses(pair.report())) == [f"/features/{struct}" for struct in lost]


def test_a_crash_on_one_format_loses_that_format(machine):
    name = "VK_FORMAT_BC7_SRGB_BLOCK"
    fault = Fault("vkGetPhysicalDeviceFormatProperties2", "segv", when={"format": name}, older_form=True)
    pair = Pair(machine, fault)
    report = pair.report()
    assert {path.split("/")[2] for path in pair.losses(report)} == {name}
    assert problems(report, "error", name)


def test_retries_are_bounded_when_every_query_crashes(machine):
    sick = Device.everything("sick")
    names = [
        name for name in sick.answers if name not in (PROPERTIES, "vkEnumerateDeviceExtensionProperties")
    ]
    driver = Driver(machine, sick, faults=[Fault(name, "segv", older_form=True) for name in names], log=True)
    healthy = Device("healthy")
    Driver(machine, healthy)
    assert_whole(machine.report("--full", status=3), healthy)
    assert len(driver.calls("vkCreateInstance")) < 200


@pytest.mark.parametrize("place", ["load", "vkCreateInstance", "vkEnumeratePhysicalDevices", FEATURES, RATES])
@pytest.mark.parametrize("hang", ["hang", "hang_ignoring_term"])
def test_a_hang_ends_within_twice_the_timeout_plus_a_second(machine, place, hang):
    pair = Pair(machine, Fault(place, hang))
    start = time.monotonic()
    result = machine.run(QUICKLY, "--json", status=3)
    assert time.monotonic() - start < 2 * TIMEOUT + 1
    assert_whole(result.json, pair.healthy)
    assert problems(result.json, "error", "sick")
    wait_until(lambda: not processes_using(pair.driver.library), seconds=5)


@pytest.mark.parametrize("place", ["vkDestroyInstance", "unload"])
def test_a_hang_in_teardown_leaves_no_worker(machine, place):
    pair = Pair(machine, Fault(place, "hang_ignoring_term"))
    pair.report(QUICKLY, status=0)
    wait_until(lambda: not processes_using(pair.driver.library), seconds=5)


def test_a_hung_device_leaves_time_for_its_neighbour_on_a_slow_driver(machine):
    healthy = Device("healthy", extensions=EXTENSIONS)
    faults = [Fault("vkCreateInstance", "sleep", 400), Fault(FEATURES, "hang", device=0)]
    Driver(machine, Device("sick"), healthy, faults=faults)
    report = machine.report("--timeout=2", status=3)
    assert_whole(report, healthy)
    assert {problem["device"] for problem in problems(report, "error")} == {0}


def test_device_names_the_error_that_may_have_cost_the_device(machine):
    Pair(machine, Fault("vkCreateInstance", "segv"))
    assert "SIGSEGV" in machine.run("--device", "sick", status=2).stderr


def test_a_slow_driver_is_waited_for(machine):
    pair = Pair(machine, Fault("vkCreateInstance", "sleep", 1500))
    assert pair.losses(pair.report(status=0)) == []


def test_the_timeout_is_for_silence_and_not_for_the_whole_run(machine):
    slow = (FEATURES, RATES, MATRICES, "vkGetPhysicalDeviceMemoryProperties2")
    pair = Pair(machine, *(Fault(name, "sleep", 400, nth=1) for name in slow))
    assert pair.losses(pair.report(QUICKLY, status=0)) == []


@pytest.mark.parametrize(
    "number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda number: number.name
)
@pytest.mark.parametrize("place", ["load", RATES])
def test_killing_capsdump_leaves_no_worker(machine, place, number):
    driver = Pair(machine, Fault(place, "hang_ignoring_term")).driver
    with machine.start("--json", "--timeout=60", preexec_fn=heed_sigint) as process:
        wait_until(driver.struck)
        workers = processes_using(driver.library)
        assert workers
        assert process.pid not in workers
        process.send_signal(number)
    assert process.returncode == -number
    wait_until(lambda: not processes_using(driver.library), seconds=5)


def test_a_child_that_a_driver_leaves_behind_does_not_hold_up_the_run(machine):
    pair = Pair(machine, Fault("vkCreateInstance", "fork"), Fault(RATES, "segv"))
    assert pair.losses(pair.report("--timeout=60", timeout=30)) == [f"/queries/{RATES}"]
    children = processes_using(pair.driver.library)
    for child in children:
        os.kill(child, signal.SIGKILL)
    assert children


def test_a_worker_may_dump_no_core(machine):
    def allow_cores():
        resource.setrlimit(resource.RLIMIT_CORE, [resource.getrlimit(resource.RLIMIT_CORE)[1]] * 2)

    driver = Pair(machine, Fault(RATES, "hang")).driver
    with machine.start("--json", "--timeout=60", preexec_fn=allow_cores) as process:
        wait_until(driver.struck)
        limits = [
            resource.prlimit(worker, resource.RLIMIT_CORE)[0] for worker in processes_using(driver.library)
        ]
        process.kill()
    assert set(limits) == {0}


@pytest.mark.parametrize("place", ["load", "vkCreateInstance", RATES, "vkDestroyInstance"])
def test_what_a_driver_prints_never_reaches_standard_output(machine, place):
    pair = Pair(machine, Fault(place, "print", 20000))
    assert pair.losses(pair.report(status=0)) == []
    assert "noise" not in machine.run(status=0).stdout


def test_it_works_with_standard_input_and_error_closed(machine):
    pair = Pair(machine, Fault(RATES, "print"))
    assert pair.losses(pair.report(status=0, preexec_fn=lambda: (os.close(0), os.close(2)))) == []


def test_it_works_when_started_with_sigchld_ignored(machine):
    pair = Pair(machine, Fault(RATES, "segv"))
    report = pair.report(preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))
    assert problems(report, "error", [RATES, "SIGSEGV"])


@pytest.mark.parametrize("size", [8, 256])
@pytest.mark.parametrize(
    ("command", "struct"),
    [
        (FEATURES, "VkPhysicalDeviceMultiviewFeatures"),
        (FEATURES, "VkPhysicalDeviceFeatures2"),
        (PROPERTIES, "VkPhysicalDeviceMaintenance3Properties"),
        ("vkGetPhysicalDeviceFormatProperties2", "VkFormatProperties3"),
    ],
)
def test_a_write_past_a_struct_harms_no_other_and_is_reported(machine, command, struct, size):
    pair = Pair(machine, Fault(command, "overrun", size, struct=struct))
    report = pair.report(status=None)
    assert [path for path in pair.losses(report) if not path.endswith(struct)] == []
    assert problems(report, mentioning=[command, struct])


def test_a_write_far_past_a_struct_gives_no_wrong_value(machine):
    pair = Pair(machine, Fault(FEATURES, "overrun", 1 << 16, struct="VkPhysicalDeviceMultiviewFeatures"))
    report = pair.report(status=0)
    assert pair.losses(report) == []
    assert problems(report, "warning", ["wrote past", "VkPhysicalDeviceMultiviewFeatures"])


@pytest.mark.parametrize("pointer", [0, 0xDEAD0])
@pytest.mark.parametrize("struct", ["VkPhysicalDeviceProperties2", "VkPhysicalDeviceMaintenance3Properties"])
def test_a_clobbered_pnext_costs_nothing(machine, struct, pointer):
    pair = Pair(machine, Fault(PROPERTIES, "clobber_next", pointer, struct=struct))
    assert pair.losses(pair.report(status=0)) == []


@pytest.mark.parametrize(
    "fault",
    [
        Fault(RATES, "incomplete"),
        Fault(RATES, "count_before", 1),
        Fault(RATES, "count_before", 0xFFFFFFFF),
        Fault(RATES, "count_after", 1000),
        Fault(RATES, "error", "VK_ERROR_OUT_OF_HOST_MEMORY"),
        Fault(RATES, "error", -12345),
        Fault(RATES, "write_nothing"),
        Fault(RATES, "null"),
    ],
    ids=lambda fault: f"{fault.action} {fault.value}",
)
def test_an_enumeration_that_cannot_be_trusted_is_null_and_explained(each_loader, fault):
    pair = Pair(each_loader, fault)
    report = pair.report()
    assert pair.losses(report) == [f"/queries/{RATES}"]
    assert problems(report, "error", RATES)


@pytest.mark.parametrize("first_count", [1, 5], ids=["grows", "shrinks"])
def test_a_count_that_changes_once_gives_the_right_list(machine, first_count):
    pair = Pair(machine, Fault(RATES, "count_before", first_count, nth=1))
    rates = device_named(pair.report(status=0), "sick")["queries"][RATES]
    assert rates == [record["VkPhysicalDeviceFragmentShadingRateKHR"] for record in pair.sick.answer(RATES)]


@pytest.mark.parametrize("fault", ["incomplete", "count_before"])
@pytest.mark.parametrize("place", ["vkEnumeratePhysicalDevices", "vkEnumerateDeviceExtensionProperties"])
def test_bad_counts_that_the_loader_meets_first(each_loader, place, fault):
    pair = Pair(each_loader, Fault(place, fault, 0x7FFFFFFF))
    pair.report(QUICKLY, status=None)
    assert pair.driver.struck()


def test_an_array_in_a_struct_that_ignores_its_capacity(machine):
    struct = "VkPhysicalDeviceHostImageCopyProperties"
    pair = Pair(machine, Fault(PROPERTIES, "ignore_capacity", 4, struct=struct))
    report = pair.report(status=None)
    changed = differences(sections_of(device_named(report, "sick")), expected_sections(pair.sick))
    assert [line for line in changed if struct not in line] == []
    assert problems(report, mentioning=["wrote past", "VkImageLayout"])


def test_absurd_counts_inside_structs(machine):
    pair = Pair(machine)
    pair.sick.properties["VkPhysicalDeviceHostImageCopyProperties"]["copySrcLayoutCount"] = 0xFFFFFFFF
    pair.sick.memory["VkPhysicalDeviceMemoryProperties"]["memoryHeapCount"] = 1000
    pair.driver.save()
    report = pair.report()
    device = device_named(report, "sick")
    assert device["features"] == pair.sick.features
    assert device["summary"]["vramBytes"] is None
    assert problems(report, "error", "VkPhysicalDeviceHostImageCopyProperties")
    assert problems(report, "error", "MemoryProperties")


def test_a_struct_that_the_driver_leaves_untouched_is_unknown_and_not_false(machine):
    struct = "VkPhysicalDeviceMultiviewFeatures"
    pair = Pair(machine, Fault(FEATURES, "write_nothing", struct=struct))
    report = pair.report(status=None)
    assert pair.losses(report) == [f"/features/{struct}"]
    assert problems(report, mentioning=struct)


def test_success_with_nothing_written_shows_no_stale_memory(machine):
    command = "vkGetPhysicalDeviceVideoCapabilitiesKHR"
    sick = Device(
        "sick", extensions=["VK_KHR_video_queue", "VK_KHR_video_decode_queue", "VK_KHR_video_decode_av1"]
    )
    pair = Pair(machine, Fault(command, "write_nothing"), sick=sick)
    report = pair.report(status=None)
    assert not [row for row in device_named(report, "sick")["queries"][command] or [] if row["output"]]
    assert problems(report, mentioning=command)


@pytest.mark.parametrize(
    ("place", "action"),
    [
        *((place, "segv") for place in ("load", "vkCreateInstance", "vkEnumeratePhysicalDevices", FEATURES)),
        ("vkCreateInstance", "abort"),
        ("vkCreateInstance", "exit"),
        ("vkCreateInstance", "error"),
        ("vkCreateInstance", "hang"),
        ("vkEnumeratePhysicalDevices", "hide"),
        ("vkEnumerateInstanceLayerProperties", "segv"),
        ("vkEnumerateInstanceLayerProperties", "hang"),
    ],
)
def test_a_harmful_implicit_layer_is_named_and_the_devices_are_reported_without_it(
    each_loader, place, action
):
    pair = Pair(each_loader)
    layer = add_layer(each_loader, place, action)
    report = pair.report(QUICKLY, status=None)
    assert pair.losses(report) == []
    assert problems(report, "warning" if action == "hide" else "error", layer)
    assert not problems(report, mentioning=pair.driver.manifest.name)


def test_layers_that_cannot_be_listed_are_unknown(each_loader):
    pair = Pair(each_loader)
    add_layer(each_loader, "vkEnumerateInstanceLayerProperties", "error")
    report = pair.report(status=3)
    assert report["instance"]["layers"] is None
    assert problems(report, "error", "vkEnumerateInstanceLayerProperties")


def test_a_layer_that_only_prints_is_not_blamed(each_loader):
    pair = Pair(each_loader)
    layer = add_layer(each_loader, "vkCreateInstance", "print")
    report = pair.report(status=0)
    assert [item["layerName"] for item in report["instance"]["layers"]] == [layer]
    assert not problems(report, mentioning=layer)


@pytest.mark.parametrize("count", [0, 63, 64, 65, 200])
def test_a_layers_extensions_are_all_listed_however_many(each_loader, count):
    pair = Pair(each_loader)
    add_layer(each_loader, "vkCreateInstance", "print")
    path = each_loader.data / "vulkan/implicit_layer.d/overlay.json"
    manifest = json.loads(path.read_text())
    names = [f"VK_TEST_extension_{number:03}" for number in range(count)]
    manifest["layer"]["instance_extensions"] = [{"name": name, "spec_version": "1"} for name in names]
    path.write_text(json.dumps(manifest))
    instance = pair.report(status=0)["instance"]
    assert list(instance["layers"][0]["extensions"]) == names
    assert set(names) <= set(instance["extensions"])


def test_a_harmful_layer_is_named_beside_a_sick_driver(each_loader):
    pair = Pair(each_loader, Fault(RATES, "segv"))
    layer = add_layer(each_loader, "vkCreateInstance", "segv")
    report = pair.report()
    assert problems(report, "error", layer)
    assert problems(report, "error", RATES)


def test_an_innocent_layer_is_not_blamed_for_a_drivers_crash(each_loader):
    pair = Pair(each_loader, Fault("vkCreateInstance", "segv"))
    layer = add_layer(each_loader, "nowhere", "segv")
    assert not problems(pair.report(), mentioning=layer)


NEVER_REACHES_THE_DRIVER = {
    "vkCreateWin32SurfaceKHR",  # on Linux
    *coverage.ANSWERED_BY_THE_LOADER,
    *coverage.EXCLUDED_QUERIES.keys() - SUCCESSORS.keys(),
}
# A worker ends without them, so a fault there never strikes.
TEARDOWN = ["vkDestroySurfaceKHR", "vkDestroyInstance", "unload"]
ENTRY_POINTS = sorted({*BEFORE_DEVICES, *SURFACES, *registry().queries, *TEARDOWN} - NEVER_REACHES_THE_DRIVER)
ANY_FAULT = [
    *((death, 0) for death in DEATHS),
    ("error", "VK_ERROR_OUT_OF_HOST_MEMORY"),
    ("error", "VK_ERROR_UNKNOWN"),
    ("write_nothing", 0),
    ("incomplete", 0),
    ("count_before", 1 << 20),
    ("count_after", 1 << 20),
    ("overrun", 64),
    ("clobber_next", 0xDEAD0),
]
SEED = os.environ.get("CAPSDUMP_TEST_SEED", "1")


@pytest.fixture(scope="module")
def sick_devices():
    older = ["VK_KHR_surface", "VK_EXT_headless_surface", "VK_KHR_display"]
    return {"newer": Device.everything("sick"), "older": Device("sick", version="1.0", extensions=older)}


@pytest.mark.parametrize("place", ENTRY_POINTS)
def test_a_seeded_fault_at_each_entry_point(machine, sick_devices, x_display, wayland_display, place):
    chance = random.Random(f"{SEED} {place}")
    action, value = chance.choice(ANY_FAULT)
    sick = sick_devices["older" if place in SUCCESSORS else "newer"]
    pair = Pair(machine, Fault(place, action, value), sick=sick)
    result = machine.run("--full", "--json", env={"DISPLAY": x_display, "WAYLAND_DISPLAY": wayland_display})
    assert result.returncode in (0, 3), (action, result)
    assert_whole(result.json, pair.healthy)
    assert pair.driver.struck() != (place in TEARDOWN)
    assert bool(problems(result.json, "error")) == (result.returncode == 3)
    if action in DEATHS and place not in TEARDOWN:
        assert problems(result.json, "error", "sick"), action
