"""--anonymous, checked by searching the output."""

import re
import socket

import pytest

from support.driver import Device, Driver, Fault
from support.machine import Machine

USER = "wilhelmina"


@pytest.fixture
def personal(tmp_path):
    """A machine whose drivers, one of which crashes, lie in the home folder of its user."""
    machine = Machine(tmp_path / "home" / USER)
    machine.env |= {"USER": USER, "HOME": str(machine.folder), "DISPLAY": f"{socket.gethostname()}/unix:0"}
    Driver(machine, Device.everything())
    Driver(
        machine,
        Device("sick"),
        faults=[Fault("vkGetPhysicalDeviceFeatures2", "segv", struct="VkPhysicalDeviceMultiviewFeatures")],
    )
    return machine


def secrets_of(machine):
    text = machine.run("--json", status=3).stdout
    uuids = set(re.findall(r'"(?:\w+UUID|uuid|deviceLUID)": "([-0-9a-f]+)"', text))
    assert len(uuids) > 10
    assert USER in text
    assert socket.gethostname() in text
    return {USER, *uuids, *(uuid.replace("-", "") for uuid in uuids)}


@pytest.mark.parametrize("saved", [False, True], ids=["live", "from a file"])
def test_no_format_shows_the_host_the_user_or_a_uuid(personal, saved):
    secrets = secrets_of(personal)
    personal.run("-o", "saved.json", status=3)
    source = ["--from", "saved.json"] if saved else []
    others = [[f"--format={name}"] for name in ("profile", "csv", "ndjson", "prometheus", "labels")]
    for option in [[], ["--json"], ["--text"], ["--html"], *others]:
        output = personal.run("--anonymous", *source, *option, status=3).stdout
        assert [secret for secret in secrets if secret in output] == [], option
        assert not re.search(rf"\b{re.escape(socket.gethostname())}\b", output), option
        first_uuid = (
            personal.test_drivers[0].devices[0].properties["VkPhysicalDeviceIDProperties"]["deviceUUID"]
        )
        assert ",".join(map(str, bytes.fromhex(first_uuid.replace("-", "")))) not in re.sub(r"\s", "", output)


def test_capabilities_and_fingerprints_stay(personal):
    plain, anonymous = (personal.report(*option, status=3)["devices"] for option in ([], ["--anonymous"]))
    for key in ("fingerprint", "features", "formats", "extensions"):
        assert [device[key] for device in anonymous] == [device[key] for device in plain]


def test_identity_inside_variables_goes_too(machine):
    uuid = "5392debe-374f-451f-3bb3-24491bd55b82"
    Driver(machine, Device())
    machine.env |= {
        "NVIDIA_VISIBLE_DEVICES": f"GPU-{uuid},MIG-{uuid[::-1].replace('-', '')[:8]}{uuid[8:]}",
        "DISPLAY": "laptop.example.com:0",
        "SUDO_USER": USER,
        "VK_LAYER_PATH": f"/users/{USER}/layers",
    }
    environment = machine.report("--anonymous")["host"]["environment"]
    assert environment["NVIDIA_VISIBLE_DEVICES"] == "GPU-UUID,MIG-UUID"
    assert (environment["DISPLAY"], environment["VK_LAYER_PATH"]) == ("HOST:0", "/users/USER/layers")


def test_a_users_name_changes_no_code_or_hint(personal):
    plain, anonymous = (
        [
            (each["code"], each["hint"])
            for each in personal.report(*option, status=3, env={"USER": "driver"})["problems"]
        ]
        for option in ([], ["--anonymous"])
    )
    assert anonymous == plain


def test_a_uuid_selects_the_device_of_an_anonymous_diff(machine):
    Driver(machine, Device("first"), Device("second"))
    uuid = machine.report()["devices"][1]["summary"]["uuid"]
    result = machine.run("diff", "live", "live", "--device", uuid, "--anonymous", "--json", status=0)
    assert [pair["after"]["name"] for pair in result.json["devices"]] == ["second"]
    assert uuid not in result.stdout
