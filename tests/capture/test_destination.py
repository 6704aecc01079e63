"""-o writes the whole file or leaves the old one."""

import os
import resource
import shutil
import signal
import stat
import subprocess
import tempfile
from pathlib import Path

import pytest

from support.driver import Device, Driver, Fault
from support.machine import strict_json
from support.paths import CAPSDUMP
from support.processes import heed_sigint, wait_until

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
    with machine.start("-o", old_file, preexec_fn=heed_sigint) as process:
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


def test_messages_stay_out_of_a_fifo_when_standard_error_is_closed(machine):
    Driver(machine, Device(), faults=[Fault("load", "print")])
    fifo, copy = machine.home / "report.json", machine.folder / "copy"
    os.mkfifo(fifo)
    with subprocess.Popen(["timeout", "60", "cp", fifo, copy]):
        machine.run("-o", fifo, status=0, preexec_fn=lambda: os.close(2))
    assert strict_json(copy.read_bytes())["devices"]


@pytest.mark.parametrize(
    "command",
    [
        "diff y.json live -o y.json",
        "diff live y.json -o link.json",
        "y.json --anonymous -o ./y.json",
        "get name --from y.json -o y.json",
        "check vp.json -o vp.json",
        "pick --against vp.json -o vp.json",
        "fleet . -o y.json",
        "fleet y.json --against vp.json -o vp.json",
        "fleet vp.json --baseline y.json -o y.json",
        "fleet y.json --policy policy.json -o policy.json",
        "survey . -o y.json",
        "- -o y.json",
    ],
)
def test_an_input_is_never_replaced(machine, driver, command):
    machine.run("-o", "y.json", status=0)
    machine.run("--format", "profile", "-o", "vp.json", status=0)
    (machine.home / "policy.json").write_text("{}")
    (machine.home / "link.json").symlink_to("y.json")
    before = {path: path.read_bytes() for path in machine.home.iterdir()}
    with open(machine.home / "y.json") as report:
        assert "one of the inputs" in machine.run(*command.split(), status=2, stdin=report).stderr
    assert {path: path.read_bytes() for path in machine.home.iterdir()} == before


def test_a_compression_that_is_only_read_is_not_pretended(machine, driver):
    assert "must end in .gz or .zst" in machine.run("--json", "-o", "y.json.xz", status=2).stderr
    assert not (machine.home / "y.json.xz").exists()


@pytest.mark.skipif(os.getuid() != 0, reason="only root can act as other users")
@pytest.mark.parametrize("folder_mode", [0o777, 0o755], ids=["open folder", "closed folder"])
def test_a_groups_file_stays_the_groups_when_another_member_writes_it(machine, folder_mode):
    owner, member, group = 60001, 60002, 60003
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, folder_mode)
        path = Path(name) / "report.json"
        path.write_bytes(OLD)
        os.chown(path, owner, group)
        path.chmod(0o660)
        command = [*machine.command()[:-1], shutil.copy(CAPSDUMP, name), "--version", "-o", path]
        subprocess.run(
            command, user=member, group=member, extra_groups=[group], env=machine.environment(), check=True
        )
        assert path.read_text().startswith("capsdump ")
        assert (path.stat().st_gid, stat.S_IMODE(path.stat().st_mode)) == (group, 0o660)


def test_a_bind_mounted_file_is_written(machine, driver, old_file):
    if subprocess.run(["unshare", "--map-root-user", "--mount", "true"]).returncode:
        pytest.skip("this user cannot have mounts of its own")
    outside = machine.folder / "outside.json"
    outside.write_bytes(OLD * 1_000_000)
    script = 'mount --bind "$1" "$2" && shift 2 && exec "$@"'
    command = [
        "unshare",
        "--map-root-user",
        "--mount",
        "sh",
        "-c",
        script,
        "sh",
        outside,
        old_file,
        *machine.command("-o", old_file),
    ]
    subprocess.run(command, env=machine.environment(), check=True)
    assert strict_json(outside.read_bytes())["devices"]
    assert_untouched(old_file)


def test_a_file_alone_is_shown_and_a_mistyped_command_is_not_taken_for_one(machine, driver):
    machine.run("-o", "saved", "--json", status=0)
    assert machine.run("saved", "--json", status=0).output == (machine.home / "saved").read_bytes()
    assert "unknown command `chek`" in machine.run("chek", status=2).stderr
    assert "gone.json: cannot read" in machine.run("gone.json", status=2).stderr
