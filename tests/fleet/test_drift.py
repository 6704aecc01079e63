"""--baseline."""

import pytest


@pytest.fixture
def before(new_fleet):
    return new_fleet("before")


def places(group):
    return [(device["host"], device["deviceIndex"]) for device in group["devices"]]


def test_what_varies_is_no_drift(fleet, before):
    before.add(2, gpus=2)
    for report in fleet.add(2, gpus=2):
        report["capturedAt"] = "2027-01-02T00:00:00Z"
        report["devices"].reverse()
        report["devices"][0]["summary"]["vramBytes"] -= 1 << 20
        report["devices"][0]["probes"]["memory"]["deviceBytesPerSecond"] += 1000
    assert not any(fleet.audit("--baseline", before.write(), status=0)["drift"].values())
    assert "Nothing has changed" in fleet.run("--baseline", before.folder).stdout


def test_hosts_and_gpus_that_came_or_went(fleet, before, generator):
    before.add(5, gpus=2)
    fleet.add(6, gpus=2)
    del fleet.reports["n0"], fleet.reports["n1"]["devices"][0], before.reports["n2"]["devices"][1]
    fleet.reports["n3"] |= {"devices": [], "problems": [generator.error("host-unreachable", "")]}
    fleet.device("n4", 1)["properties"]["VkPhysicalDeviceProperties"]["deviceID"] += 1
    drift = fleet.audit("--baseline", before.write(), status=1)["drift"]
    assert (drift["hostsRemoved"], drift["hostsAdded"], drift["groups"]) == (["n0"], ["n5"], [])
    assert places({"devices": drift["devicesRemoved"]}) == [("n1", 0), ("n4", 1)]
    assert places({"devices": drift["devicesAdded"]}) == [("n2", 1), ("n4", 1)]


def test_changes_are_grouped_and_losses_come_first(fleet, before):
    before.add(3, gpus=2, older_driver=True)
    before.add(1, "H200")
    fleet.add(3, gpus=2)
    fleet.add(1, "H200")
    for host in ("n2", "n3"):
        fleet.device(host)["features"]["VkPhysicalDeviceFeatures"]["wideLines"] = False
    fleet.device("n3")["summary"]["vramBytes"] //= 2
    shared_loss, memory, rollout = fleet.audit("--baseline", before.write(), status=1)["drift"]["groups"]
    assert places(shared_loss) == [("n2", 0), ("n3", 0)]
    path = "features.VkPhysicalDeviceFeatures.wideLines"
    assert shared_loss["changes"] == [
        {"path": path, "kind": "changed", "effect": "loss", "before": True, "after": False}
    ]
    assert (places(memory), memory["changes"][0]["path"]) == ([("n3", 0)], "summary.vramBytes")
    assert len(places(rollout)) == 6
    assert [change["effect"] for change in rollout["changes"]] == ["gain", "gain", "gain", "neutral"]
    assert "summary.driverVersion: 21.3.6 -> 22.3.6" in fleet.run("--baseline", before.folder).stdout


def test_a_link_that_narrowed(fleet, before):
    before.add(2)
    fleet.add(2)[1]["host"]["pciGpus"][0]["link"]["width"] = 4
    [group] = fleet.audit("--baseline", before.write(), status=1)["drift"]["groups"]
    [change] = group["changes"]
    assert (places(group), change["path"], change["effect"]) == (
        [("n1", 0)],
        "host.pciGpus.link.width",
        "loss",
    )


def test_a_host_that_gave_no_report_has_lost_nothing(fleet, before, generator):
    before.add(3)
    fleet.add(2)[1].update(devices=[], problems=[generator.error("collection-failed", "")])
    (fleet.folder / "n2.json").write_text("")
    audit = fleet.audit("--baseline", before.write(), "--require", "wideLines", status=1)
    assert not any(audit["drift"].values())
    assert [finding["kind"] for finding in audit["findings"]] == ["report-error"]
    assert [machine["verdict"] for machine in audit["machines"]] == ["pass", "unknown"]
