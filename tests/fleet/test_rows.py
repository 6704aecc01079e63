"""CSV and NDJSON."""

import csv
import io
import json

import duckdb
import pytest

STANDARD = ["host", "device", "name", "vendor", "type", "apiVersion", "driver", "driverVersion", "vramBytes"]
STANDARD += ["pciAddress", "uuid", "capturedAt", "memoryBytes", "freeBytes", "driverRelease"]


def ndjson(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_one_row_for_each_gpu(fleet, capsdump):
    fleet.add(2, gpus=2)
    fleet.add(1)[0]["devices"] = []
    rows = ndjson(fleet.run("--format", "ndjson", status=0))
    reports = {
        name: capsdump("--from", fleet.folder / f"{name}.json", "--json").json for name in fleet.reports
    }
    assert rows == [
        {"host": name, "device": device["index"], "capturedAt": report["capturedAt"]} | device["summary"]
        for name, report in reports.items()
        for device in report["devices"]
    ]


@pytest.mark.parametrize("extension", ["csv", "ndjson"])
def test_duckdb_takes_it_as_it_is(fleet, tmp_path, extension):
    fleet.add(1, "NAVI21")
    fleet.add(1, "H200")
    fleet.add(1, "NAVI21")[0]["devices"][0]["features"]["VkPhysicalDeviceRayQueryFeaturesKHR"] = None
    added = ["rayQuery", "VK_KHR_ray_query", "activeComputeUnitCount"]
    table = tmp_path / f"table.{extension}"
    fleet.run("-o", table, *(f"--column={name}" for name in [*added, "vramBytes"]), status=0)
    relation = duckdb.connect().sql(f"FROM '{table}'")
    assert relation.columns == [*STANDARD, *added]
    assert relation.select("host", *added).fetchall() == [
        ("n0", True, True, 72),
        ("n1", False, False, None),
        ("n2", None, True, 72),
    ]


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ('=HYPERLINK("a","b")', '\'=HYPERLINK("a","b")'),
        ("+1", "'+1"),
        ("-1", "'-1"),
        (" @SUM(A1)", "' @SUM(A1)"),
        ("\t=1", "\\x09=1"),
        ("a;=1", "a;=1"),
        ("two\nlines, ü", "two\\x0alines, ü"),
    ],
)
def test_cells_stay_text(fleet, name, cell):
    fleet.add(1)
    fleet.device("n0")["summary"]["name"] = fleet.reports["n0"]["host"]["name"] = name
    [row] = csv.DictReader(io.StringIO(fleet.run("--format", "csv", "--column", "minTexelOffset").stdout))
    assert (row["host"], row["name"], row["minTexelOffset"]) == (cell, cell, "-32")
    assert ndjson(fleet.run("--format", "ndjson"))[0]["name"] == name


def test_requirements_add_a_verdict(fleet):
    fleet.add(1, "NAVI21")
    fleet.add(1, "H200")
    rows = ndjson(fleet.run("--format", "ndjson", "--require", "rayQuery", status=1))
    assert [row["verdict"] for row in rows] == ["pass", "fail"]


def test_rows_of_the_publics_reports_are_those_of_each_file(capsdump, shared):
    paths = sorted(shared.glob("reports/*/*.json"))
    alone = {capsdump("--from", path, "--format", "csv").stdout.splitlines()[1] for path in paths}
    assert (
        set(capsdump("fleet", shared / "reports", "--format", "csv", status=0).stdout.splitlines()[1:])
        == alone
    )
