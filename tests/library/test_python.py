"""The Python package, laid out as a wheel lays it out."""

import gc
import importlib
import json
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support.driver import Device, Driver, Fault
from support.paths import ROOT
from support.processes import wait_until

H200 = ROOT / "tests/fixtures/nvidia-h200.json"


@pytest.fixture(scope="session")
def package(prefix, tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    shutil.copytree(ROOT / "python/capsdump", site / "capsdump")
    for name in ("lib/libcapsdump.so", "bin/capsdump"):
        shutil.copy(prefix / name, site / "capsdump")
    sys.path.insert(0, str(site))
    return importlib.import_module("capsdump")


@pytest.fixture
def here(machine, monkeypatch):
    """Call it to make `machine` the one that this process sees."""

    def enter():
        for name in set(os.environ) - {"PYTEST_CURRENT_TEST"}:
            monkeypatch.delenv(name)
        for name, value in machine.environment().items():
            monkeypatch.setenv(name, value)

    return enter


def test_a_capture_survives_a_crash_and_prints_nothing(package, machine, here, capfd):
    Driver(
        machine,
        Device("plain", shaderFloat16=False),
        Device("halves", shaderFloat16=True, maxPushConstantsSize=192),
    )
    Driver(machine, Device(), faults=[Fault("load", "print"), Fault("vkCreateInstance", "segv")])
    here()
    report = package.capture(timeout=30)
    assert report.status == package.Status.INCOMPLETE
    assert [device.name for device in report.devices] == ["plain", "halves"]
    assert report.devices[1].get("maxPushConstantsSize") == 192
    assert report.pick("fp16") is report.devices[1]
    assert report.pick("fp16", "maxPushConstantsSize>192") is None
    assert "from Vulkan: noise on standard error" in report.messages
    assert capfd.readouterr() == ("", "")


def test_pick_gives_the_device_of_a_narrowed_report(package, machine, here):
    Driver(machine, Device("first"), Device("second"))
    here()
    assert package.capture(device=1).pick().index == 1
    assert package.capture().pick(device="second").name == "second"


def test_values_tell_unsupported_from_unknown(package):
    document = json.loads(H200.read_text())
    document["devices"][0]["summary"]["uuid"] = None
    device = package.loads(json.dumps(document)).devices[0]
    names = ["shaderFloat64", "VK_KHR_ray_query", "uuid"]
    assert [(device.get(name), device.state(name)) for name in names] == [
        (True, "present"),
        (None, "unsupported"),
        (None, "unknown"),
    ]
    with pytest.raises(package.Error, match="did you mean shaderFloat64"):
        device.get("shaderFlaot64")


def test_verdicts(package):
    report = package.load(H200)
    checks = [report.check(text) for text in ("vramBytes>=16GiB", "vramBytes>=1TiB", "probes.compute")]
    assert [(check.verdict, bool(check)) for check in checks] == [
        ("pass", True),
        ("fail", False),
        ("unknown", False),
    ]
    assert [check.to_dict()["verdict"] for check in checks] == ["pass", "fail", "unknown"]
    assert report.check("fp16", require=["vramBytes>=1TiB"]).verdict == "fail"


@pytest.mark.parametrize("format", ["summary", "text", "json", "html", "csv", "profile", "prometheus"])
def test_a_report_renders_as_the_command_does(package, capsdump, format):
    assert package.load(H200).render(format) == capsdump(H200, "--format", format).stdout


def test_diff_audit_and_survey_answer_as_the_command_does(package, capsdump):
    other = ROOT / "tests/fleet/reports/radv-navi21.json"
    assert (
        package.load(H200).diff(package.load(other)).to_dict() == capsdump("diff", H200, other, "--json").json
    )
    assert package.load(H200).diff(package.load(H200))
    assert (
        package.audit([H200, other], format="csv").text
        == capsdump("fleet", H200, other, "--format", "csv").stdout
    )
    assert (
        package.survey(other.parent, show=["fp16", "fp64"]).to_dict()
        == capsdump("survey", other.parent, "--show", "fp16", "--show", "fp64", "--json").json
    )


def test_saving_follows_the_name_and_spares_the_input(package, tmp_path):
    path = shutil.copy(H200, tmp_path / "node.json")
    report = package.load(path)
    report.save(tmp_path / "node.html")
    assert (tmp_path / "node.html").read_text().startswith("<!DOCTYPE html>")
    with pytest.raises(package.Error, match="one of the inputs"):
        report.save(path, "csv")
    assert path.read_bytes() == H200.read_bytes()


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda package: package.load("/nowhere.json"), "/nowhere.json: cannot read"),
        (lambda package: package.loads(b"{"), "cut off"),
        (lambda package: package.capture(ful=True), "unknown option --ful"),
        (lambda package: package.capture(timeout=-1), "takes seconds"),
        (lambda package: package.load(H200).render("pdf"), "has no format `pdf`"),
        (lambda package: package.load(H200).check("fp16\0 and tosa"), "holds a NUL"),
        (lambda package: package.load(H200).check(), "needs"),
        (lambda package: package.audit([]), "no "),
        (lambda package: package.audit(H200, device="best"), "devices of one report"),
    ],
)
def test_a_mistake_raises_with_its_cause(package, mistake, cause):
    with pytest.raises(package.Error, match=cause):
        mistake(package)


def test_results_and_devices_outlive_their_report(package):
    report = package.load(H200)
    device, check = report.devices[0], report.check("fp16")
    del report
    gc.collect()
    assert (device.name, check.to_dict()["results"][0]["device"]) == ("NVIDIA H200", "NVIDIA H200")


def test_threads_share_a_report(package):
    report = package.load(H200)
    with ThreadPoolExecutor(4) as threads:
        verdicts = threads.map(lambda size: report.check(f"vramBytes>={size}GiB").verdict, range(101, 181))
    assert list(verdicts) == ["pass"] * 40 + ["fail"] * 40


def test_an_input_is_known_after_a_change_of_folder(package, tmp_path, monkeypatch):
    (tmp_path / "sub").mkdir()
    path = shutil.copy(H200, tmp_path / "sub/a.json")
    monkeypatch.chdir(path.parent)
    report, audit = package.load("a.json"), package.audit(".")
    monkeypatch.chdir(tmp_path)
    for made in (report, audit):
        made.save("a.json")
        with pytest.raises(package.Error, match="one of the inputs"):
            made.save("sub/a.json")


@pytest.mark.parametrize(
    ("handler", "outcome"), [("signal.default_int_handler", "interrupted"), ("lambda *_: None", "OK")]
)
def test_ctrl_c_reaches_python_and_harms_no_driver(package, machine, handler, outcome):
    driver = Driver(
        machine, Device(), faults=[Fault("load", "print"), Fault("vkCreateInstance", "sleep", 700)]
    )
    script = (
        f"import capsdump, signal; signal.signal(signal.SIGINT, {handler})\n"
        "try: print(capsdump.capture().status.name)\n"
        "except KeyboardInterrupt: print('interrupted')"
    )
    environment = machine.environment({"PYTHONPATH": Path(package.__file__).parents[1]})
    with subprocess.Popen(
        [sys.executable, "-c", script],
        env=environment,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as host:
        wait_until(driver.struck)
        os.killpg(host.pid, signal.SIGINT)
        assert host.stdout.read() == f"{outcome}\n"
