"""The playbook, run by the real ansible-playbook against an sshd for each made-up machine."""

import getpass
import json
import os
import shutil
import socket
import subprocess
from contextlib import ExitStack

import jsonschema
import pytest
import yaml

from support.driver import Device, Driver
from support.paths import CAPSDUMP, ROOT, installed
from support.servers import SERVERS, free_port, serving

IS_ROOT = os.geteuid() == 0
USER = "collector" if IS_ROOT else getpass.getuser()
# As root, sshd needs an account and a folder of its own. It gets them in a private mount namespace.
PRIVATE_ACCOUNTS = 'mount --bind "$0" /etc/passwd && mount -t tmpfs none /run && mkdir /run/sshd && exec "$@"'


def sshd_command(machine, port, key):
    settings = {
        "ListenAddress": f"127.0.0.1:{port}",
        "HostKey": key,
        "AuthorizedKeysFile": f"{key}.pub",
        "AuthenticationMethods": "publickey",
        "PermitUserRC": "no",
        "PidFile": "none",
        "StrictModes": "no",
        "SetEnv": " ".join(f'"{name}={value}"' for name, value in machine.environment().items()),
        "Subsystem": "sftp internal-sftp",
    }
    configuration = machine.folder / "sshd_config"
    configuration.write_text("".join(f"{name} {value}\n" for name, value in settings.items()))
    command = [installed(SERVERS / "sbin/sshd", "sshd").resolve(), "-D", "-e", "-f", configuration]
    if not IS_ROOT:
        return command
    accounts = machine.folder / "passwd"
    accounts.write_text(f"{USER}:*:0:0::{machine.home}:/bin/sh\nsshd:*:65534:65534::/run/sshd:/bin/false\n")
    return ["unshare", "--mount", "sh", "-c", PRIVATE_ACCOUNTS, accounts, *command]


def run_playbook(folder, hosts, **variables):
    common = {
        "ansible_host": "127.0.0.1",
        "ansible_user": USER,
        "ansible_ssh_private_key_file": str(folder / "key"),
        "ansible_python_interpreter": "/usr/bin/python3",
        "capsdump_binary": str(CAPSDUMP),
    }
    (folder / "hosts.yml").write_text(yaml.safe_dump({"all": {"hosts": hosts, "vars": common | variables}}))
    env = {
        "PATH": os.environ["PATH"],
        "HOME": str(folder),
        "PWD": str(folder),
        "LANG": "C.UTF-8",
        "ANSIBLE_PIPELINING": "true",
        "ANSIBLE_SSH_ARGS": "-F none -o UserKnownHostsFile=/dev/null -o StrictHostKeyChecking=no"
        " -o IdentitiesOnly=yes",
    }
    program = installed(shutil.which("ansible-playbook") or "/usr/bin/ansible-playbook", "Ansible")
    command = [program, "-i", "hosts.yml", ROOT / "packaging/ansible/collect.yml"]
    return subprocess.run(
        command, cwd=folder, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )


@pytest.fixture(scope="module")
def collected(new_machine, tmp_path_factory):
    """The folder of reports, and the machines, after one run over hosts of every kind."""
    folder = tmp_path_factory.mktemp("control")
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / "key"], check=True)
    machines = {name: new_machine() for name in ("one", "two", "bare", "broken")}
    Driver(machines["one"], Device("First"))
    Driver(machines["two"], Device("Second", maxTimelineSemaphoreValueDifference=2**64 - 1), Device("Third"))
    hosts = {}
    with ExitStack() as stack:
        for name, machine in machines.items():
            port = free_port()
            stack.enter_context(
                serving(sshd_command(machine, port, folder / "key"), port, machine.folder / "log")
            )
            hosts[name] = {
                "ansible_port": port,
                "ansible_remote_tmp": str(machine.folder / "ansible"),
                "capsdump_remote_folder": str(machine.home),
            }
        hosts["broken"]["capsdump_options"] = "--no-such-option"
        deaf = stack.enter_context(socket.socket())
        deaf.bind(("127.0.0.1", 0))
        hosts["down"] = {"ansible_port": deaf.getsockname()[1]}
        result = run_playbook(folder, hosts)
    assert result.returncode == 0, result.stdout + result.stderr
    return folder / "reports", machines


def read(collected, host):
    return json.loads((collected[0] / f"{host}.json").read_text())


def test_each_host_gives_its_own_devices_under_its_inventory_name(collected):
    for host, names in {"one": ["First"], "two": ["Second", "Third"], "bare": []}.items():
        report = read(collected, host)
        assert report["host"]["name"] == host
        assert sorted(device["summary"]["name"] for device in report["devices"]) == names
    assert "18446744073709551615" in (collected[0] / "two.json").read_text()


@pytest.mark.parametrize(
    ("host", "code", "cause"),
    [("down", "host-unreachable", "ssh"), ("broken", "collection-failed", "--no-such-option")],
)
def test_a_host_without_a_report_gets_one_that_says_why(collected, machine, host, code, cause):
    report = machine.report("--from", collected[0] / f"{host}.json", status=4)
    jsonschema.validate(read(collected, host), json.loads((ROOT / "output/report.schema.json").read_text()))
    [problem] = report["problems"]
    assert (report["host"]["name"], problem["severity"], problem["code"]) == (host, "error", code)
    assert cause in problem["message"]


def test_the_audit_finds_the_unreachable_host(collected, machine):
    audit = machine.report("fleet", collected[0], status=1)
    assert (audit["hosts"], audit["skipped"]) == (5, [])
    assert [
        "unreachable" in finding["kind"] for finding in audit["findings"] if finding["host"] == "down"
    ] == [True]


def test_nothing_stays_on_the_hosts(collected):
    assert [path for machine in collected[1].values() for path in machine.home.iterdir()] == []


def test_a_missing_binary_stops_the_run_before_any_report_is_replaced(tmp_path):
    result = run_playbook(tmp_path, {"one": {"ansible_connection": "local"}}, capsdump_binary="absent")
    assert result.returncode != 0
    assert f"{tmp_path}/absent is no file" in result.stdout
    assert not (tmp_path / "reports").exists()
