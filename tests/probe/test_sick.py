"""A driver that makes a claim and does not keep it fails that probe, and no other."""

import re
import time

import pytest

from support.driver import Fault
from support.probes import PROBES, capable_device, install, probe, sickness, statuses

# The command or the shader that does each probe's work.
WORK = {
    "compute": "scramble",
    "generated-compute": "vkCmdExecuteGeneratedCommandsNV",
    "generated-commands": "vkCmdExecuteGeneratedCommandsEXT",
    "cuda-module": "vkCmdCudaLaunchKernelNV",
    "cu-launch": "vkCmdCuLaunchKernelNVX",
    "tosa": "vkCmdDispatchDataGraphARM",
    "matrices": "matrix_chains",
    "arithmetic": "fma_chains",
    "memory": "vkCmdCopyBuffer",
}
COMMANDS = {name: work if work.startswith("vk") else "vkCmdDispatch" for name, work in WORK.items()}
WRONG_VALUE = r"word \d+ is 0x[0-9a-f]{8}, expected 0x[0-9a-f]{8}"
NEVER_WRITTEN = "word 0 was never written"


def sick_device(at, effect, after=0, name="Test GPU"):
    return capable_device(name, settings=sickness(at, effect, after))


def only_failure(machine, name, *arguments):
    """Runs every probe, and gives the detail of the one that must fail."""
    report = machine.report("--probe", *arguments, status=1)
    [device] = report["devices"]
    assert statuses(device["probes"]) == dict.fromkeys(PROBES, "passed") | {name: "failed"}
    assert device["features"] == machine.test_drivers[0].devices[0].features
    return device["probes"][name]["detail"]


@pytest.mark.parametrize("name", [name for name in PROBES if name != "tosa"])  # see test_tosa.py
@pytest.mark.parametrize(
    ("effect", "detail"),
    [
        ("nothing", NEVER_WRITTEN),
        ("wrong", WRONG_VALUE),
        ("lose", "vkWaitForFences returned VK_ERROR_DEVICE_LOST"),
    ],
)
def test_work_that_goes_wrong(machine, name, effect, detail):
    install(machine, sick_device(WORK[name], effect))
    assert re.match(detail, only_failure(machine, name))


@pytest.mark.parametrize("name", PROBES)
def test_a_loss_that_lasts_as_long_as_the_process(machine, name):
    device = sick_device(WORK[name], "lose")
    device.settings["lossLasts"] = True
    install(machine, device)
    assert only_failure(machine, name).startswith("vkWaitForFences returned VK_ERROR_DEVICE_LOST")


@pytest.mark.parametrize("name", PROBES)
def test_a_crash(machine, name):
    install(machine, faults=[Fault(WORK[name], "segv")])
    assert COMMANDS[name] in only_failure(machine, name)


@pytest.mark.parametrize("name", PROBES)
def test_a_hang(machine, name):
    install(machine, faults=[Fault(WORK[name], "hang")])
    assert COMMANDS[name] in only_failure(machine, name, "--timeout", "1")


@pytest.mark.parametrize("name", [name for name in PROBES if WORK[name] == COMMANDS[name]])
def test_a_missing_command(machine, name):
    install(machine, faults=[Fault(WORK[name], "null")])
    assert only_failure(machine, name).startswith(f"the driver does not provide {WORK[name]}")


@pytest.mark.parametrize(
    ("name", "phase"),
    [
        ("compute", "queue family 1"),
        ("cuda-module", "module from the binary cache"),
        ("cu-launch", "launch with pExtras"),
    ],
)
def test_the_second_run_is_checked_too(machine, name, phase):
    install(machine, sick_device(WORK[name], "nothing", after=1))
    assert re.fullmatch(rf"{NEVER_WRITTEN}.* \({phase}\)", only_failure(machine, name))


@pytest.mark.parametrize(
    ("name", "effect", "detail"),
    [
        ("generated-compute", "same_pipeline", WRONG_VALUE),
        ("generated-commands", "same_pipeline", WRONG_VALUE),
        ("generated-compute", "stray", ".* nothing should have written it"),
        ("cu-launch", "stray", ".* nothing should have written it"),
        ("cu-launch", "swap_dimensions", WRONG_VALUE),
        ("cuda-module", "swap_dimensions", WRONG_VALUE),
    ],
)
def test_subtler_mistakes(machine, name, effect, detail):
    install(machine, sick_device(WORK[name], effect))
    assert re.match(detail, only_failure(machine, name))


def test_pipeline_metadata_that_is_never_saved(machine):
    install(machine, sick_device("vkCmdUpdatePipelineIndirectBufferNV", "nothing"))
    assert only_failure(machine, "generated-compute").startswith(NEVER_WRITTEN)


@pytest.mark.parametrize(
    ("name", "fault", "detail"),
    [
        ("generated-compute", Fault("vkGetPipelineIndirectDeviceAddressNV", "error", 0), "returned 0"),
        ("generated-compute", Fault("vkGetPipelineIndirectDeviceAddressNV", "error", 256), "one address"),
        ("cuda-module", Fault("vkGetCudaModuleCacheNV", "write_nothing"), "size of 0 bytes"),
        ("cuda-module", Fault("vkGetCudaModuleCacheNV", "error", "VK_INCOMPLETE", nth=2), "VK_INCOMPLETE"),
        ("cu-launch", Fault("vkCreateCuModuleNVX", "error", "VK_ERROR_UNKNOWN"), "returned VK_ERROR_UNKNOWN"),
    ],
)
def test_a_bad_answer_names_its_step(machine, name, fault, detail):
    install(machine, faults=[fault])
    assert re.match(f"{fault.at} .*{detail}", only_failure(machine, name))


@pytest.mark.parametrize(
    "step", ["vkCreateDevice", "vkAllocateMemory", "vkBindBufferMemory", "vkMapMemory", "vkQueueSubmit"]
)
def test_a_refused_step_fails_every_probe_and_leaks_nothing(machine, step):
    error = "VK_ERROR_UNKNOWN" if step == "vkAllocateMemory" else "VK_ERROR_OUT_OF_HOST_MEMORY"
    install(machine, faults=[Fault(step, "error", error)])
    names = [name for name in PROBES if (name, step) != ("tosa", "vkBindBufferMemory")]  # it has no buffer
    results = probe(machine, *names, status=1)
    assert statuses(results) == dict.fromkeys(names, "failed")
    for result in results.values():
        assert result["detail"].startswith(f"{step} returned {error}")


def test_an_extension_that_spoils_the_shared_device_fails_its_own_probe(machine):
    install(machine, capable_device(settings={"refusedExtension": "VK_NVX_binary_import"}))
    assert only_failure(machine, "cu-launch") == "vkCreateDevice returned VK_ERROR_EXTENSION_NOT_PRESENT"


def test_a_crash_in_creating_the_device_is_named_for_each_probe(machine):
    install(machine, faults=[Fault("vkCreateDevice", "segv")])
    details = {result["detail"] for result in probe(machine, status=1).values()}
    assert details == {"the driver crashed (SIGSEGV) at vkCreateDevice"}


@pytest.mark.parametrize(
    ("at", "effect", "after", "phase"),
    [
        ("copy_words", "wrong", 0, "copy on the device"),  # an even number of times, which must not cancel
        ("copy_words", "wrong", 3, "copy on the device"),
        ("copy_words", "nothing", 5, "copy on the device"),
        ("check_pattern", "nothing", 0, "copy on the device"),
        ("vkCmdCopyBuffer", "nothing", 2, "after the round trip"),
        ("vkCmdCopyBuffer", "wrong", 3, "after the round trip"),
    ],
)
def test_every_timed_copy_is_checked(machine, at, effect, after, phase):
    install(machine, sick_device(at, effect, after))
    assert probe(machine, "memory", status=1)["memory"]["detail"].endswith(f"({phase})")


def test_a_crash_while_cleaning_up_keeps_the_first_failure(machine):
    install(machine, sick_device("scramble", "lose"), faults=[Fault("vkDestroyDevice", "segv")])
    detail = probe(machine, "compute", status=1)["compute"]["detail"]
    assert "vkDestroyDevice" in detail
    assert "VK_ERROR_DEVICE_LOST" in detail


def test_lost_data_has_no_speed(machine):
    install(machine, sick_device("vkCmdCopyBuffer", "nothing"))
    assert "uploadBytesPerSecond" not in probe(machine, "memory", status=1)["memory"]


def test_a_sick_card_does_not_fail_its_neighbour(machine):
    install(machine, sick_device("scramble", "lose", name="sick"), capable_device("healthy"))
    devices = {device["summary"]["name"]: device for device in machine.report("--probe", status=1)["devices"]}
    assert devices["sick"]["probes"]["compute"]["status"] == "failed"
    assert statuses(devices["healthy"]["probes"]) == dict.fromkeys(PROBES, "passed")


def test_inputs_differ_between_runs(machine):
    install(machine, sick_device("scramble", "wrong"))
    first, second = (probe(machine, "compute", status=1)["compute"]["detail"] for _ in range(2))
    assert first != second


@pytest.mark.parametrize("form", [[], ["--text"], ["--html"]])
def test_a_failure_shows_in_every_form(machine, form):
    install(machine, sick_device(WORK["cu-launch"], "nothing"))
    assert NEVER_WRITTEN in machine.run("--probe", *form, status=1).stdout


def test_a_device_on_which_every_probe_hangs_costs_twice_the_timeout(machine):
    install(machine, faults=[Fault("vkCreateDevice", "hang")])
    start = time.monotonic()
    results = probe(machine, status=1, arguments=["--timeout=1"])
    assert time.monotonic() - start < 2 * 1 + 1
    assert set(statuses(results).values()) == {"failed"}


def test_a_feature_that_the_driver_leaves_unwritten_is_not_called_unsupported(machine):
    install(machine, faults=[Fault("vkGetPhysicalDeviceFeatures2", "write_nothing")])
    result = probe(machine, "generated-compute", status=1)["generated-compute"]
    assert "unwritten" in result["detail"]
