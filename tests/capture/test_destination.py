"""-o writes the whole file or leaves the old one."""

import os
import resource
import signal
import stat
import subprocess

import pytest

from support.driver import Device, Driver, Fault
from support.machine import strict_json
from support.processes import wait_until

OLD = b"the old report\n"


@pytest.fixture
def old_file(machine):
    path = machine.home / "report.json"
    path.write_bytes(OLD)
    return path


@pytest.fixture
def driver(machine):
    return Driver(machine, Device())


def assert_untouched(path):
    assert path.read_bytes() == OLD
    assert list(path.parent.iterdir()) == [path]


def test_a_file_is_replaced_and_keeps_its_mode(machine, driver, old_file):
    old_file.chmod(0o640)
    assert machine.run("-o", old_file, status=0).output == b""
    assert len(strict_json(old_file.read_bytes())["devices"]) == 1
    assert stat.S_IMODE(old_file.stat().st_mode) == 0o640
    assert list(machine.home.iterdir()) == [old_file]


def test_a_symbolic_link_stays_one(machine, driver, old_file):
    link = machine.home / "latest.json"
    link.symlink_to(old_file.name)
    machine.run("-o", link, status=0)
    assert link.is_symlink()
    assert strict_json(old_file.read_bytes())["devices"]


def test_a_write_that_runs_out_of_room_leaves_the_old_file(machine, driver, old_file):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    result = machine.run("-o", old_file, status=2, preexec_fn=limit_file_size)
    assert f"cannot write {old_file}" in result.stderr
    assert_untouched(old_file)


def test_a_full_disk_gives_status_2(machine, driver):
    with open("/dev/full", "wb") as full:
        assert "No space left" in machine.run("--json", status=2, stdout=full).stderr


def test_a_closed_pipe_gives_status_2(machine, driver):
    read_end, write_end = os.pipe()
    os.close(read_end)
    with open(write_end, "wb") as pipe:
        machine.run("--json", status=2, stdout=pipe)


def test_a_missing_folder_is_refused_before_any_driver_is_loaded(machine):
    driver = Driver(machine, Device(), log=True)
    assert "No such file" in machine.run("-o", "nowhere/report.json", status=2).stderr
    assert driver.calls() == []


@pytest.mark.parametrize(
    "number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda number: number.name
)
def test_a_kill_leaves_the_old_file(machine, old_file, number):
    driver = Driver(machine, Device(), faults=[Fault("vkGetPhysicalDeviceFeatures2", "hang")])
    with machine.start("-o", old_file) as process:
        wait_until(driver.struck)
        process.send_signal(number)
    assert process.returncode in (-number, 128 + number)
    assert_untouched(old_file)


def test_dev_stdout_adds_to_what_the_shell_opened(machine, driver, old_file):
    assert machine.run("--json", "-o", "/dev/stdout", status=0).json["devices"]
    with open(old_file, "ab") as appended:
        machine.run("--json", "-o", "/dev/stdout", status=0, stdout=appended)
    assert old_file.read_bytes().startswith(OLD + b"{")


def test_a_fifo_is_written_and_stays_one(machine, driver):
    fifo, copy = machine.home / "report.json", machine.folder / "copy"
    os.mkfifo(fifo)
    with subprocess.Popen(["timeout", "60", "cp", fifo, copy]):
        machine.run("-o", fifo, status=0)
    assert fifo.is_fifo()
    assert strict_json(copy.read_bytes())["devices"]
