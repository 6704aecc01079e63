"""--format prometheus, through the real promtool and node_exporter, and the files of packaging/prometheus."""

import configparser
import json
import shlex
import subprocess
import urllib.request

import pytest
import yaml

from support.paths import CAPSDUMP, ROOT, installed
from support.sample_report import device, hostile_report, problem, report, show
from support.servers import SERVERS, free_port, serving

RECIPE = ROOT / "packaging/prometheus"


def promtool(*arguments, text=None):
    program = installed(SERVERS / "bin/promtool", "promtool")
    result = subprocess.run([program, *arguments], input=text, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def samples(text):
    pairs = (line.rsplit(" ", 1) for line in text.splitlines() if not line.startswith("#"))
    return {series: float(value) for series, value in pairs}


def sick_report():
    gpu = device(1, vramBytes=None)
    gpu["features"]["VkPhysicalDeviceRayQueryFeaturesKHR"] = None
    gpu["probes"] = {
        "compute": {"status": "failed"},
        "cu-launch": {"status": "unsupported"},
        "memory": {"status": "passed", "uploadBytesPerSecond": 12_000_000_000},
    }
    document = report(device(), gpu, device(2, type="cpu"), problems=[problem("error"), problem("error")])
    document["host"]["pciGpus"][1]["link"]["width"] = 4
    return document


def metrics(machine, document):
    return show(machine, document, "--format", "prometheus")


@pytest.mark.parametrize(
    "document", [report(), sick_report(), hostile_report()], ids=["empty", "sick", "hostile"]
)
def test_promtool_has_no_objection(machine, document):
    promtool("check", "metrics", text=metrics(machine, document))


def test_values_and_what_is_unknown(machine):
    found = samples(metrics(machine, sick_report()))
    assert (
        found.items()
        >= {
            "capsdump_capture_timestamp_seconds": 1798804800,
            "capsdump_gpus": 2,
            'capsdump_problems{severity="error"}': 2,
            'capsdump_problems{severity="note"}': 0,
            'capsdump_device_vram_bytes{device="0"}': 8 << 30,
            'capsdump_device_capability{device="0",capability="ray-query"}': 1,
            'capsdump_device_capability{device="0",capability="sparse"}': 0,
            'capsdump_probe_success{device="1",probe="compute"}': 0,
            'capsdump_probe_bandwidth_bytes_per_second{device="1",copy="upload"}': 12e9,
            'capsdump_pci_link_lanes{pci_address="0000:02:00.0"}': 4,
        }.items()
    )
    assert not found.keys() & {
        'capsdump_device_vram_bytes{device="1"}',
        'capsdump_device_capability{device="1",capability="ray-query"}',
        'capsdump_probe_success{device="1",probe="cu-launch"}',
    }


def test_node_exporter_serves_what_the_service_writes(machine):
    unit = configparser.ConfigParser()
    unit.read(RECIPE / "capsdump-metrics.service")
    service = unit["Service"]
    arguments = shlex.split(service["ExecStart"].replace(service["ReadWritePaths"], str(machine.home)))[1:]
    document = sick_report()
    document["devices"][0] = hostile_report()["devices"][0]
    status = machine.run(*arguments, "--from", "-", input=json.dumps(document)).returncode
    assert str(status) in service["SuccessExitStatus"].split()

    port = free_port()
    command = [
        installed(SERVERS / "bin/prometheus-node-exporter", "node_exporter"),
        f"--web.listen-address=127.0.0.1:{port}",
        "--collector.disable-defaults",
        "--collector.textfile",
        f"--collector.textfile.directory={machine.home}",
    ]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with (
        serving(command, port, machine.folder / "exporter.log"),
        direct.open(f"http://127.0.0.1:{port}/metrics") as reply,
    ):
        served = samples(reply.read().decode())
    assert served["node_textfile_scrape_error"] == 0
    ours = [series for series in served if series.startswith("capsdump_")]
    assert len(ours) == len(samples(metrics(machine, document)))
    assert any(r'name="</script><!--<img src=x onerror=alert(1)>\"\\  [2J    é"' in series for series in ours)


def test_systemd_accepts_the_units(tmp_path):
    for unit in RECIPE.glob("capsdump-metrics.*"):
        (tmp_path / unit.name).write_text(unit.read_text().replace("/usr/local/bin/capsdump", str(CAPSDUMP)))
    command = [installed("/usr/bin/systemd-analyze", "systemd"), "verify", *tmp_path.iterdir()]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0
    assert "capsdump-metrics" not in result.stderr


@pytest.mark.parametrize("turns_sick", [False, True])
def test_every_alert_fires_on_a_sick_host_and_none_on_a_healthy_one(machine, tmp_path, turns_sick):
    healthy = report(device(0), device(1), device(2))
    before, after = (
        samples(metrics(machine, each)) for each in (healthy, sick_report() if turns_sick else healthy)
    )
    series = {name: f"{before.get(name, '_')} {value}+0x120" for name, value in after.items()}
    series["capsdump_capture_timestamp_seconds"] = "0+0x120" if turns_sick else "0+60x120"
    rules = yaml.safe_load((RECIPE / "alerts.yml").read_text())["groups"][0]["rules"]
    firing = 'count(count by (alertname) (ALERTS{alertstate="firing"})) or vector(0)'
    expected = [{"labels": "{}", "value": len(rules) if turns_sick else 0}]
    test = {
        "interval": "1m",
        "input_series": [{"series": name, "values": values} for name, values in series.items()],
        "promql_expr_test": [{"expr": firing, "eval_time": "100m", "exp_samples": expected}],
    }
    (tmp_path / "test.yml").write_text(
        yaml.safe_dump({"rule_files": [str(RECIPE / "alerts.yml")], "tests": [test]})
    )
    promtool("test", "rules", tmp_path / "test.yml")
