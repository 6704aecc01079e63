"""Who is counted, and what is said of them."""

import csv
import io
import json
import tarfile

import pytest

AMDVLK = 2  # VkDriverId
CPU = 4  # VkPhysicalDeviceType


def shares(capability):
    return capability["supported"], capability["unsupported"], capability["unknown"]


def test_a_model_counts_once_for_each_platform_and_driver_at_its_newest(devices):
    for minor in (9, 10, 2):
        devices.add(7, version=(23, minor, 0), features={"depthBounds": minor == 10})
    devices.add(7, system="windows")
    devices.add(7, driver=AMDVLK)
    devices.add(7, driver=None, version=(99, 0, 0))  # from before drivers gave their ID
    devices.add(8, driver=None)
    survey = devices.survey("--show", "depthBounds")
    assert shares(survey["groups"][0]["capabilities"][0]) == (1, 3, 0)
    assert (
        survey["counted"].items()
        >= {"unit": "models", "population": 4, "reports": 7, "superseded": 3}.items()
    )
    assert shares(devices.show("depthBounds", "--count", "reports")) == (1, 6, 0)
    assert devices.run().stdout.startswith("4 models, from 7 reports: each once on each platform and driver")


def test_apples_models_go_by_name(devices):
    for number, name in enumerate(["Apple M1", "Apple M1", "Apple M2"]):
        devices.add(number + 1, system="osx", vendorID=0x106B, deviceName=name)
    assert [
        (group["key"], group["population"]) for group in devices.survey("--by", "platform")["groups"]
    ] == [("macos", 2)]


@pytest.mark.parametrize(
    ("where", "population"),
    [
        (None, 1),
        ("platform=linux", 1),
        ("type!=integrated", 1),
        ("type=cpu", 2),
        ("name~llvmpipe", 1),
        ("type=cpu or type=discrete", 3),
        ("not name~llvmpipe", 1),
    ],
)
def test_software_counts_only_where_it_is_asked_for(devices, where, population):
    devices.add()
    devices.add(deviceName="llvmpipe (LLVM 15)", deviceType=3)
    devices.add(deviceName="SwiftShader Device", deviceType=CPU)
    assert devices.group(*(["--where", where] if where else []))["population"] == population


def test_where_judges_a_model_by_its_newest_report(devices):
    devices.add(1, version=(22, 0, 0))
    devices.add(1, version=(23, 0, 0), features={"depthBounds": 1})
    devices.add(2)
    devices.add(3, features={"depthBounds": None})
    counted = devices.survey("--where", "not depthBounds")["counted"]
    assert [counted[key] for key in ("population", "superseded", "excluded", "undecided")] == [1, 1, 1, 1]


def test_unknown_is_never_a_no(devices):
    devices.add(extensions=["VK_KHR_ray_query"])  # but it has no row for the feature
    devices.add()
    assert shares(devices.show("rayQuery")) == (0, 1, 1)
    assert shares(devices.show("VK_KHR_ray_query")) == (1, 1, 0)
    assert shares(devices.show("VK_KHR_surface")) == (0, 0, 2)
    verdicts = devices.group("--require", "rayQuery")["requirements"]
    assert (verdicts["pass"], verdicts["fail"], verdicts["unknown"]) == (0, 1, 1)
    assert [(each["blocks"], each["alone"], each["unknown"]) for each in verdicts["blockers"]] == [(1, 1, 1)]


def test_an_extension_that_the_registry_lacks_is_doubted_unless_a_device_has_it(devices):
    devices.add(extensions=["VK_KHX_multiview"])
    assert devices.run("--show", "VK_KHX_multiview").stderr == ""
    assert "did you mean VK_EXT_mesh_shader" in devices.run("--show", "VK_KHR_mesh_shader").stderr


def test_formats_and_conditions(devices):
    devices.add()
    found = [
        devices.show(name)
        for name in ("R8_UNORM", "VK_FORMAT_R8_SNORM", "R8_UINT", "wideLines and not depthBounds")
    ]
    assert [shares(each) for each in found] == [(1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 0, 0)]
    assert found[0]["flags"] == [
        {"use": "optimalTilingFeatures", "value": "VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT", "count": 1}
    ]


def test_what_most_devices_reach(devices):
    for number in range(1, 21):
        limits = {
            "maxImageDimension2D": number * 1000,
            "minUniformBufferOffsetAlignment": 256 if number == 1 else 16,
            "pointSizeRange": [2 if number <= 2 else 1, number],
            "framebufferColorSampleCounts": 5 if number <= 5 else 7,
        }
        devices.add(limits=limits)
    devices.add(limits={"maxImageDimension2D": None})
    reach = lambda name: list(devices.show(name)["reach"].values())  # noqa: E731
    assert reach("maxImageDimension2D") == [11000, 3000, 2000, 1000]
    assert reach("minUniformBufferOffsetAlignment") == [16, 16, 16, 256]
    assert reach("pointSizeRange") == [[1, 11], [1, 3], [2, 2], [2, 1]]
    assert [len(flags) for flags in reach("framebufferColorSampleCounts")] == [3, 2, 2, 2]
    assert reach("apiVersion") == ["1.3.250"] * 4
    assert "reach" not in devices.show("vendor")


def test_a_limit_that_too_few_have_is_reached_by_none(devices):
    path = devices.add(extensions=["VK_EXT_multi_draw"])
    report = json.loads(path.read_text())
    report["extended"]["deviceproperties2"] = [
        {"extension": "VK_EXT_multi_draw", "name": "maxMultiDrawCount", "value": "2048"}
    ]
    path.write_text(json.dumps(report))
    devices.add()
    assert devices.show("maxMultiDrawCount")["reach"] == {"50": 2048, "90": None, "95": None, "99": None}


def test_a_device_without_timestamps_does_not_have_the_finest(devices):
    for period in (0, 0, 1, 40):
        devices.add(limits={"timestampPeriod": period})
    shown = devices.show("timestampPeriod")
    assert shares(shown) == (2, 2, 0)
    assert (shown["reach"]["50"], shown["reach"]["90"]) == (40, None)


def test_each_drivers_first_version(devices):
    for minor, has_it in ((2, 0), (9, 1), (10, 1)):
        devices.add(1, version=(22, minor, 0), features={"depthBounds": has_it})
    devices.add(1, driver=AMDVLK, version=(2, 0, 1), features={"depthBounds": 1})
    devices.add(2, system="windows")
    since = devices.show("depthBounds")["since"]
    assert [(each["driver"], each["version"], each["oldestSeen"]) for each in since] == [
        ("VK_DRIVER_ID_AMD_OPEN_SOURCE", "2.0.1", "2.0.1"),
        ("VK_DRIVER_ID_MESA_RADV", "22.9.0", "22.2.0"),
    ]
    assert "2.0.1 or earlier" in devices.run("--show", "depthBounds").stdout


@pytest.mark.parametrize(
    ("reports", "on_all_models"),
    [
        ([(1, 1, 0), (1, 2, 1), (1, 3, 1)], "22.2.0"),
        ([(1, 2, 1), (2, 3, 0), (2, 4, 1)], "22.4.0"),  # a beta had it before the releases
        ([(1, 2, 1), (2, 3, 0), (1, 3, 1), (2, 5, 1)], "22.5.0"),  # another card got it later
        ([(1, 2, 1), (2, 3, 0), (1, 4, 1)], "22.2.0"),  # another card never did
        ([(1, 2, 1), (1, 3, 0), (1, 4, 1)], "22.2.0"),  # one odd report
        ([(1, 2, 1), (1, 2, 0)], "22.2.0"),
    ],
)
def test_the_version_that_has_it_on_all_models(devices, reports, on_all_models):
    for model, minor, has_it in reports:
        devices.add(model, version=(22, minor, 0), features={"depthBounds": has_it})
    [since] = devices.show("depthBounds")["since"]
    assert (since["version"], since["onAllModels"]) == ("22.2.0", on_all_models)


def test_groups_by_any_name(devices):
    for has_it in (1, 1, 0, None):
        devices.add(features={"depthBounds": has_it})
    survey = devices.survey("--by", "depthBounds", "--show", "wideLines")
    assert [(group["key"], group["population"]) for group in survey["groups"]] == [
        (True, 2),
        (None, 1),
        (False, 1),
    ]
    assert shares(survey["total"]["capabilities"][0]) == (4, 0, 0)
    assert devices.group()["key"] is None


def test_what_dropping_a_requirement_gains(devices):
    for wide, bounds in [(1, 1), (0, 1), (0, 0), (0, 0), (1, 0), (1, 0)]:
        devices.add(features={"wideLines": wide, "depthBounds": bounds})
    verdicts = devices.group("--require", "wideLines", "--require", "depthBounds")["requirements"]
    assert (verdicts["pass"], verdicts["fail"]) == (1, 5)
    assert [
        (each["path"].split(".")[-1], each["blocks"], each["alone"]) for each in verdicts["blockers"]
    ] == [
        ("depthBounds", 4, 2),
        ("wideLines", 3, 1),
    ]


def test_a_requirement_blocks_alone_only_if_every_profile_would_then_pass(devices, tmp_path):
    def block(*names):
        return {"features": {"VkPhysicalDeviceFeatures": dict.fromkeys(names, True)}}

    profile = {
        "capabilities": {"a": block("wideLines"), "b": block("depthBounds", "depthClamp")},
        "profiles": {"VP_TEST_either": {"version": 1, "api-version": "1.0.0", "capabilities": [["a", "b"]]}},
    }
    (tmp_path / "either.json").write_text(json.dumps(profile))
    devices.add(features={"wideLines": 0, "depthClamp": 0, "logicOp": 1})
    devices.add(features={"wideLines": 0, "depthClamp": 0, "logicOp": 0})
    verdicts = devices.group("--against", tmp_path / "either.json", "--require", "logicOp")["requirements"]
    assert {each["path"].split(".")[-1]: each["alone"] for each in verdicts["blockers"]} == {
        "wideLines": 1,
        "depthBounds": 0,
        "depthClamp": 0,
        "logicOp": 0,
    }
    assert [each["pass"] for each in verdicts["profiles"]] == [0, 1]


def test_the_profile_gives_up_the_devices_that_hold_back_most(devices, capsdump, tmp_path):
    names = ["wideLines", "depthBounds", "depthClamp", "logicOp", "largePoints"]
    for lacking in [names[:3], names[3:4], names[4:], names[4:], *[[]] * 16]:
        devices.add(features={name: name not in lacking for name in names})
    for share, kept, passing in (
        ("95", names[:3], 19),
        ("90%", names[:4], 18),
        ("100", [], 20),
        ("50", names, 16),
    ):
        result = devices.run("--format", "profile", "--share", share)
        features = result.json["capabilities"]["device"].get("features", {})
        assert sorted(features.get("VkPhysicalDeviceFeatures", [])) == sorted(kept)
        assert f"{passing} of 20 models pass" in result.stderr
        (tmp_path / "minimum.json").write_text(result.stdout)
        assert devices.group("--against", tmp_path / "minimum.json")["requirements"]["pass"] == passing


def test_tables(devices):
    devices.add(deviceName="=cmd,\x1b[2J", extensions=["VK_ACME_private"])

    def rows(*arguments):
        return list(csv.DictReader(io.StringIO(devices.run("--format", "csv", *arguments).stdout)))

    everything = {row["name"]: row for row in rows()}
    assert everything["maxImageDimension2D"]["reach95"] == "16384"
    names = ("VK_ACME_private", "VK_KHR_swapchain", "wideLines", "VK_FORMAT_R8_UNORM", "rayQuery")
    assert [everything[name]["supported"] for name in names] == ["1", "1", "1", "1", "0"]
    asked = rows("--require", "depthBounds", "--by", "name")
    assert [(row["kind"], row["unsupported"], row["alone"]) for row in asked] == [
        ("requirements", "1", ""),
        ("blocker", "1", "1"),
    ]
    assert asked[0]["group"].startswith("'=cmd,")
    assert "\x1b" not in devices.run("--show", "name", "--by", "name").stdout


def test_an_archive_is_a_folder(devices, capsdump, tmp_path):
    paths = [devices.add(features={"depthBounds": number % 3 == 0}) for number in range(40)]
    with tarfile.open(tmp_path / "all.tar.gz", "w:gz") as archive:
        archive.add(devices.folder, "devices")
    (tmp_path / "all.ndjson").write_text("".join(path.read_text() + "\n" for path in paths))
    (tmp_path / "pairs").mkdir()  # more files of several reports than the threads read together
    for first, second in zip(paths[::2], paths[1::2], strict=True):
        (tmp_path / "pairs" / first.name).write_text(f"{first.read_text()}\n{second.read_text()}")
    expected = devices.survey("--show", "depthBounds")
    for name in ("all.tar.gz", "all.ndjson", "pairs"):
        assert (
            capsdump("survey", tmp_path / name, "--show", "depthBounds", "--json", status=0).json == expected
        )


def test_a_damaged_report_is_told_and_a_stray_file_is_not(devices):
    whole = devices.add().read_text()
    (devices.folder / "README").write_text("Reports from the beta")
    devices.run("-o", devices.folder / "survey.html")
    devices.run("-o", devices.folder / "survey.html")
    (devices.folder / "cut.json").write_text(whole[:200])
    result = devices.run("--json", status=3)
    assert [entry["file"] for entry in result.json["skipped"]] == [str(devices.folder / "cut.json")]
    assert "cut off" in result.stderr and "1 file that could not be read" in devices.run(status=3).stdout


def test_the_output_never_replaces_a_report(devices):
    path = devices.add()
    before = path.read_bytes()
    devices.run("-o", path, status=2)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--show", "rayQeury"], "rayQuery"),
        (["--show", "VK_KHX_multiview"], "did you mean VK_KHR_multiview"),
        (["--by", "platfrom"], "--by"),
        (["--where", "type=discreet"], "--where"),
        (["--count", "hosts"], "models or reports"),
        (["--share", "95"], "goes with --format profile"),
        (["--format", "profile", "--share", "101"], "percentage"),
        (["--format", "profile", "--share", "nan"], "percentage"),
        (["--format", "profile", "--by", "vendor"], "cannot go with"),
        (["--format", "profile", "--where", "vendor=Intel"], "no device is counted"),
        (["missing"], "missing: cannot read"),
    ],
)
def test_bad_arguments(devices, arguments, message):
    devices.add()
    result = devices.run(*arguments, status=2)
    assert message in result.stderr and result.stdout == ""


def test_nothing_to_count(devices):
    (devices.folder / "README").write_text("None yet")
    assert "no reports" in devices.run(status=2).stderr
    devices.add()
    for form in ("--text", "--json", "--html", "--format=csv"):
        devices.run(
            "--where", "vendor=Intel", "--by", "type", "--show", "wideLines", "--require", "logicOp", form
        )
    assert devices.run("--where", "vendor=Intel").stdout.startswith("0 models with vendor=Intel")
