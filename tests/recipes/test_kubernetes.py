"""The DaemonSet: against Kubernetes's schema, and its container's script on this machine."""

import os
import signal
import subprocess
import time
from contextlib import suppress

import kubernetes_validate
import pytest
import yaml

from support.driver import Device, Driver
from support.paths import BUILD, ROOT


@pytest.fixture
def daemon_set():
    return yaml.safe_load((ROOT / "packaging/kubernetes/daemonset.yaml").read_text())


def container(daemon_set):
    return daemon_set["spec"]["template"]["spec"]["containers"][0]


def start_script(machine, daemon_set, feature_file):
    env = machine.environment({"FEATURE_FILE": feature_file, "PATH": f"{BUILD}:{os.environ['PATH']}"})
    return subprocess.Popen(container(daemon_set)["command"], env=env, start_new_session=True)


def test_it_is_valid_and_the_validator_would_notice_a_typo(daemon_set):
    version = kubernetes_validate.latest_version()
    kubernetes_validate.validate(daemon_set, version, strict=True)
    container(daemon_set)["volumeMount"] = []
    with pytest.raises(kubernetes_validate.ValidationError):
        kubernetes_validate.validate(daemon_set, version, strict=True)


@pytest.mark.parametrize("gpus", [0, 2])
def test_the_script_writes_labels_and_waits_until_stopped(machine, daemon_set, gpus):
    for index in range(gpus):
        Driver(machine, Device(f"GPU {index}"))
    feature_file = machine.home / "capsdump"
    with start_script(machine, daemon_set, feature_file) as script:
        try:
            deadline = time.monotonic() + 60
            while not feature_file.exists():
                assert script.poll() is None and time.monotonic() < deadline
                time.sleep(0.05)
            script.terminate()
            assert script.wait(60) == 0
        finally:
            with suppress(ProcessLookupError):
                os.killpg(script.pid, signal.SIGKILL)
    assert f"capsdump.feature.node.kubernetes.io/gpus={gpus}\n" in feature_file.read_text()


def test_the_script_fails_if_it_cannot_write(machine, daemon_set):
    with start_script(machine, daemon_set, machine.home / "absent/capsdump") as script:
        assert script.wait(60) == 1
