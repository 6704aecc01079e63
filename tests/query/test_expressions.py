"""and, or, not, rows of lists, and the rule that a condition is about one device and one row."""

import itertools
import json
import random

import pytest

from support.audit import GIB, STATUS_OF, check, device, report, save
from support.paths import ROOT

H200 = ROOT / "tests/fixtures/nvidia-h200.json"
TRUTHS = {"pass": "wideLines", "unknown": "rayQuery", "fail": "sparseBinding"}
ORDER = list(TRUTHS)


def require(machine, source, *expressions, status=None, more=()):
    given = [f"--require={expression}" for expression in expressions]
    return machine.run("check", "--from", source, *given, *more, status=status)


def verdicts(machine, source, expressions):
    """Of many expressions in one run. In `or`, each is judged apart from the others, and goes by its text."""
    wrapped = [f"not not ({expression}) or gpus<0" for expression in expressions]
    [result] = require(machine, source, *wrapped, more=["--json"]).json["results"]
    found = {unmet["path"]: unmet["verdict"] for unmet in result["unmet"]}
    return {text: found.get(whole, "pass") for text, whole in zip(expressions, wrapped, strict=True)}


def table(**texts):
    return {line.strip(): verdict for verdict, text in texts.items() for line in text.strip().splitlines()}


def random_formula(chance, depth):
    """Its text, and its verdict by Kleene's tables."""
    kind = chance.choice(["and", "or", "not"]) if depth else None
    if not kind:
        verdict = chance.choice(ORDER)
        return TRUTHS[verdict], verdict
    if kind == "not":
        text, verdict = random_formula(chance, depth - 1)
        return f"not {text}", ORDER[2 - ORDER.index(verdict)]
    parts = [random_formula(chance, chance.randrange(depth)) for _ in range(chance.randint(2, 3))]
    worst_or_best = max if kind == "and" else min
    return f"({f' {kind} '.join(text for text, _ in parts)})", worst_or_best(
        (v for _, v in parts), key=ORDER.index
    )


def test_unknown_spreads_by_three_valued_logic(machine):
    chance = random.Random(12)
    expected = dict(random_formula(chance, 4) for _ in range(400))
    assert set(expected.values()) == set(ORDER)
    assert verdicts(machine, save(machine, "report.json", report(device())), list(expected)) == expected


def test_grammar(machine):
    expected = table(
        **{"pass": """
            wideLines or sparseBinding and sparseBinding
            not sparseBinding AND NOT(sparseBinding)
            name=Test GPU (RADV NAVI21) and vramBytes >= 15.5 gib
            (name=Test GPU (RADV NAVI21))and(name~'gpu (radv')
            name!="Sand or ""Stone"" (" and name!~H200
            driverVersion~104 and driverID~RADV and tosa~INT
            mesh-shader and not sparse and tosa and not video-encode and gpus=1
            queueFamilies[1].queueCount=4 and queueFamilies [ queueCount=1 ]
            tosaProfiles[name=PRO-INT] and tosa[name~INT] and not tosaExtensions[name~x]
            queueFamilies[dataGraph[operation.name~TOSA] and queueFlags=COMPUTE]
            videoProfiles[stdProfileIdc=HIGH and maxCodedExtent.width=2048]
        """},
        fail="""
            (wideLines or sparseBinding) and sparseBinding
            not wideLines or sparseBinding
            queueFamilies[dataGraph[operation.name~TOSA] and queueFlags=TRANSFER]
            videoProfiles[stdProfileIdc=HIGH and maxCodedExtent.width>=4096]
            matrices[MSize=16]
            gpus>=2
        """,
        unknown="""
            ray-query
            not heaps[size>1 and flags=DEVICE_LOCAL] or rayQuery
            queueFamilies[timestampValidBits>0]
            videoProfiles[maxDpbSlots>0]
        """,
    )  # fmt: skip
    source = save(machine, "report.json", report(device("Test GPU (RADV NAVI21)")))
    assert verdicts(machine, source, list(expected)) == expected


def test_rows_of_a_real_card(machine):
    expected = table(
        **{"pass": """
            matrices[AType=FLOAT16 and ResultType=FLOAT32 and MSize=16]
            AType=FLOAT16 and ResultType=FLOAT32
            AType=FLOAT16 and matrices[ResultType=SINT32]
            not matrices[AType=FLOAT64]
            vectors[transpose and inputType=FLOAT16]
            memoryHeaps[size>=100GiB and flags=DEVICE_LOCAL]
            queueFamilies[queueFlags=COMPUTE and not queueFlags=GRAPHICS]
            videoProfiles[codec~H.265 and stdProfileIdc=MAIN_10 and lumaBitDepth=10]
            videoFormats[use=DPB and format=G8_B8R8_2PLANE_420_UNORM]
            R8_UNORM.optimalTilingFeatures=STORAGE_READ_WITHOUT_FORMAT
            R8_UNORM.optimalTilingFeatures=VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT
            textureCompressionBC or textureCompressionASTC_LDR
        """},
        fail="""
            matrices[AType=FLOAT16 and ResultType=SINT32]
            videoProfiles[codec~H.265 and stdProfileIdc=HIGH]
            videoProfiles[stdProfileIdc=BASELINE and lumaBitDepth=10]
            tosaProfiles[name=PRO-INT]
            gpus>=8 and name~H200
        """,
        unknown="""
            AType=FLOAT16 and ResultType=SINT32
            not (AType=FLOAT16 and ResultType=SINT32)
            AType=FLOAT16 and (ResultType=SINT32 or ResultType=UINT32)
            queueFlags=GRAPHICS and queueFlags=VIDEO_DECODE
            videoProfiles.codec~H.265 and videoProfiles.stdProfileIdc=HIGH
            videoProfiles[width>=4096]
        """,
    )  # fmt: skip
    assert verdicts(machine, H200, list(expected)) == expected


def test_two_matrices_do_not_make_one(machine):
    text = require(machine, H200, "AType=FLOAT16", "ResultType=SINT32", status=3).stdout
    assert "matrices[AType=FLOAT16 and ResultType=SINT32]" in text


def test_loose_conditions_pass_exactly_when_one_row_meets_them(machine):
    [card] = json.loads(H200.read_text())["devices"]
    rows = card["queries"]["vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR"]
    keys = ["AType", "ResultType", "NSize"]
    expected = {}
    for values in itertools.product(*({row[key] for row in rows} for key in keys)):
        text = " and ".join(f"{key}={value}" for key, value in zip(keys, values, strict=True))
        has_row = any(tuple(row[key] for key in keys) == values for row in rows)
        expected |= {
            text: "pass" if has_row else "unknown",
            f"matrices[{text}]": "pass" if has_row else "fail",
        }
    assert verdicts(machine, H200, list(expected)) == expected


def test_two_heaps_do_not_make_one(machine, population):
    source = population / "38649.json"
    text = require(
        machine, source, "memoryHeaps.size>=6GiB", "memoryHeaps.flags=DEVICE_LOCAL", status=3
    ).stdout
    assert "memoryHeaps[size>=6GiB and flags=DEVICE_LOCAL]" in text
    require(machine, source, "memoryHeaps[size>=6GiB and flags=DEVICE_LOCAL]", status=1)
    require(machine, source, "memoryHeaps[size>=3GiB and flags=DEVICE_LOCAL]", status=0)


def test_a_row_without_an_answer_is_no_support(machine):
    unsure = device()
    unsure["queries"]["vkGetPhysicalDeviceVideoCapabilitiesKHR"][1]["output"] = None
    expected = table(
        unknown="videoProfiles[profile=High]\nnot videoProfiles[profile=High]\nmaxCodedExtent.width=2048",
        fail="videoProfiles[codec~AV1]",
    )
    assert verdicts(machine, save(machine, "report.json", report(unsure)), list(expected)) == expected


@pytest.mark.parametrize(
    ("number", "name", "namesake"),
    [
        (38649, "meshShader", "MeshShaderFeaturesNV"),
        (10934, "cooperativeMatrix", "CooperativeMatrixFeaturesNV"),
    ],
)
def test_a_vendors_namesake_does_not_pass_a_bare_name(machine, population, number, name, namesake):
    source = population / f"{number}.json"
    assert f"{namesake}.{name}" in require(machine, source, name, status=1).stdout
    assert f"{namesake}.{name}" in machine.run("get", name, "--from", source, status=1).stderr
    require(machine, source, f"{namesake}.{name}", status=0)


@pytest.mark.parametrize(
    ("name", "meaning"),
    [
        ("bufferDeviceAddress", "BufferDeviceAddressFeatures."),
        ("deviceGeneratedCommands", "FeaturesEXT."),
        ("deviceFault", "FeaturesKHR."),
        ("maxGeometryCount", "AccelerationStructurePropertiesKHR."),
        ("shaderEngineCount", "ShaderCorePropertiesAMD."),
        ("samplerDescriptorSize", "DescriptorBufferPropertiesEXT."),
        ("AType", "CooperativeMatrixPropertiesKHR"),
    ],
)
def test_a_bare_name_is_the_same_on_a_device_that_lacks_it(machine, name, meaning):
    for source in (H200, save(machine, "report.json", report(device()))):
        results = machine.run("get", name, "--from", source, "--json").json["results"]
        assert all(meaning in result["path"] for result in results)


@pytest.fixture
def two_cards(machine):
    def card(address, width, devices):
        return {"address": address, "link": {"width": width}, "devices": devices}

    cards = [card("0000:01:00.0", 16, [0]), card("0000:02:00.0", 1, [1]), card("0000:03:00.0", 16, [])]
    drivers = [{"manifest": "/a.json", "devices": [0]}, {"manifest": "/b.json", "devices": [1]}]
    devices = device("A", pci="0000:01:00.0"), device("B", pci="0000:02:00.0"), device("C")
    return save(machine, "report.json", report(*devices, host={"pciGpus": cards}, drivers=drivers))


@pytest.mark.parametrize(
    "expression",
    [
        "host.pciGpus.link.width>=16",
        "host.link.width>=16",
        "host.pciGpus[link.width>=16]",
        "not host.pciGpus[link.width<16]",
    ],
)
def test_a_devices_own_card_answers(machine, two_cards, expression):
    results = require(machine, two_cards, expression, more=["--json"]).json["results"]
    assert [result["verdict"] for result in results] == ["pass", "fail", "unknown"]
    require(machine, two_cards, expression, more=["--device", "1"], status=1)


@pytest.mark.parametrize("expression", ["drivers.manifest=/a.json", "devices.summary.name=A"])
def test_so_do_its_own_driver_and_entry(machine, two_cards, expression):
    results = require(machine, two_cards, expression, more=["--json"]).json["results"]
    assert [result["verdict"] for result in results][:2] == ["pass", "fail"]
    assert machine.run("get", "host.pciGpus.link.width", "--from", two_cards, "--device", "1").stdout == "1\n"


@pytest.mark.parametrize(
    ("status", "verdict"), [("passed", "pass"), ("failed", "fail"), ("skipped", "unknown")]
)
def test_nothing_passes_on_a_probe_that_did_not(machine, status, verdict):
    probes = {
        "compute": {"status": "passed"},
        "cu-launch": {"status": "unsupported"},
        "memory": {"status": status, "uploadBytesPerSecond": 50 * GIB, "errors": []},
    }
    expressions = [
        "probes",
        "probes=passed",
        "probes!=failed",
        "probes.memory",
        "probes.memory.status",
        "probes.memory.uploadBytesPerSecond>=10GB",
        "not probes.memory.uploadBytesPerSecond<10GB",
        "not probes.memory.errors[bits]",
    ]
    source = save(machine, "report.json", report(device() | {"probes": probes}))
    assert verdicts(machine, source, expressions) == dict.fromkeys(expressions, verdict)
    require(machine, source, f"probes.memory={status}", "probes.compute", status=0)


@pytest.mark.parametrize(
    ("expression", "status"), [("name!=H200", 3), ("not name=H200", 3), ("name=H200", 1)]
)
def test_a_part_of_the_text_points_to_the_tilde(machine, expression, status):
    text = require(machine, H200, expression, status=status).stdout
    assert "whole text" in text and "~" in text


def test_whole_text_and_parts(machine):
    require(machine, H200, "name~h200", "name!~H100", "name!=NVIDIA H100", "name=nvidia h200", status=0)
    require(machine, H200, "name!~H200", status=1)


@pytest.mark.parametrize(
    "expression", ["VK_KHR_mesh_shader", "VK_KHR_mesh_shader=false", "not VK_KHR_mesh_shader"]
)
def test_an_extension_under_the_wrong_tag_is_not_unsupported(machine, expression):
    text = require(machine, H200, expression, status=3).stdout
    assert "did you mean VK_EXT_mesh_shader" in text and "unsupported" not in text


def test_an_unregistered_extension_is_flagged_unless_the_report_has_it(machine):
    assert "neither registry" in require(machine, H200, "VK_ACME_time_travel", status=1).stdout
    assert "VK_EXT_mesh_shader" in machine.run("get", "VK_KHR_mesh_shader", "--from", H200, status=3).stderr
    newer = device()
    newer["extensions"]["VK_KHR_mesh_shader"] = 1
    results = check(machine, ["VK_KHR_mesh_shader"], report(newer, device()), status=0).json["results"]
    assert [result["verdict"] for result in results] == ["pass", "fail"]


def test_a_failure_says_which_part_failed(machine):
    wanted = "wideLines and vramBytes>=24GiB and (sparseBinding or rayQuery) and heaps[size>1 and size<1GiB]"
    unmet = check(machine, [wanted], status=1).json["results"][0]["unmet"]
    assert [(each["path"], each["verdict"]) for each in unmet] == [
        ("summary.vramBytes", "fail"),
        ("heaps[size>1 and size<1GiB]", "fail"),
        ("sparseBinding or rayQuery", "unknown"),
    ]
    [part] = unmet[1]["parts"]
    assert (part["path"], part["relation"], part["actual"]) == (
        "memory.memoryHeaps[0].size",
        "less than",
        16 * GIB,
    )
    assert [part["verdict"] for part in unmet[2]["parts"]] == ["fail", "unknown"]
    text = require(machine, "report.json", "not vramBytes>=8GiB", status=STATUS_OF["fail"]).stdout
    assert "summary.vramBytes: needs less than 8589934592 (8 GiB)" in text


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("VK_KHR_a,VK_KHR_b", "cannot be a name"),
        ("VK_KHR_ray*", "VK_KHR_ray_query"),
        ("(fp16", "`)` is missing"),
        ("fp16)", "closes nothing"),
        ("heaps[size>1", "`]` is missing"),
        ("heaps[]", "a condition is missing"),
        ("fp16 and", "a condition is missing"),
        ("fp16 bf16", "`and` or `or`"),
        ("name~H200 && fp16", "`and` or `or`"),
        ("name!=A, gpus>=8", "`and` or `or`"),
        ("!fp16", "`not`"),
        ("name!~H100,H200", "`and` or `or`"),
        ("name!=*H200*", "no patterns"),
        ("name~''", "needs a value"),
        ("vramBytes>=16", "add a unit"),
        ("heaps[size>=8000]", "add a unit"),
        ("not problems[severity=eror]", "error, warning, note"),
        ("not videoProfiles[codec~H264]", "H.264 Decode"),
        ("videoProfiles.codec=AV1", "AV1 Decode"),
        ("deviceType=discrete", "DISCRETE_GPU"),
        ("matrices[AType=bf16]", "FLOAT16"),
        ("extensions=VK_KHR_swapchain", "one of its members"),
        ("VK_VERSION_1_3", "apiVersion>=1.3"),
        ("VK_LAYER_KHRONOS_validation", "layers[layerName="),
        ("name='H200", "closing '"),
        ("matrices[ATyp=FLOAT16]", "did you mean AType"),
        ("matrices[fp16]", "nothing in that list"),
        ("heaps[flags=DEVICE_LOCL]", "VkMemoryHeapFlagBits"),
        ("fp16[x]", "no list"),
        ("vramBytes~16", "takes a number"),
        ("flags=DEVICE_LOCAL", "ambiguous"),
        ("(" * 33 + "fp16" + ")" * 33, "limit of 32"),
        ("not " * 4000 + "fp16", "limit of 32"),
        ("fp16 or " * 4000 + "fp16", "limit of 16384"),
    ],
    ids=lambda text: text[:30],
)
def test_bad_grammar_is_explained(machine, expression, cause):
    assert cause in check(machine, [expression], status=2).stderr


def test_the_deepest_nesting_allowed(machine):
    check(machine, ["(" * 32 + "wideLines" + ")" * 32, "not " * 32 + "wideLines"], status=0)


def test_what_is_not_refused_with_them(machine):
    source = save(machine, "report.json", report(device("A*, B (1, 2)")))
    allowed = ["name='A*, B (1, 2)'", "name~B (1, 2)", "vramBytes>0", "vramBytes>=1", "vramBytes>=16B"]
    require(machine, source, *allowed, status=0)


def test_a_difference_is_asked_of_every_row_of_the_machines_lists(machine):
    note = {"severity": "note", "code": "import-partial", "message": "m"}
    warning = note | {"severity": "warning"}
    for problems, status in (([], 0), ([note], 0), ([note, warning], 1)):
        check(machine, ["problems.severity!=warning"], report(device(), problems=problems), status=status)
    saved = report(device(), instance={"layers": [{"layerName": "VK_LAYER_a"}, {"layerName": "VK_LAYER_b"}]})
    check(machine, ["layers.layerName!~_b"], saved, status=1)
    check(machine, ["layers.layerName!~_c", "layers[layerName=VK_LAYER_b]"], saved, status=0)


def test_a_kernels_release_is_ordered_by_its_version(machine):
    source = save(machine, "report.json", report(device(), host={"kernel": "6.8.0-45-generic"}))
    expected = {
        "host.kernel>=5.15": "pass",
        "host.kernel>=6.10": "fail",
        "host.kernel=6.8.0-45-generic": "pass",
        "host.kernel=6.8.0-46-generic": "fail",
    }
    assert verdicts(machine, source, list(expected)) == expected


def test_a_missing_key_is_not_blamed_on_a_row_with_a_null(machine):
    assert "host.nothing: needs true" in require(machine, H200, "host.nothing", status=3).stdout


@pytest.mark.parametrize("format", ["capsviewer", "gpuinfo"])
def test_a_file_of_one_device_gives_only_the_fewest_gpus(machine, format):
    source = save(machine, "report.json", report(device(), source={"format": format}))
    expected = {"gpus": "pass", "gpus>=1": "pass", "gpus=0": "fail"}
    expected |= dict.fromkeys(["gpus=1", "gpus<2", "gpus>=2", "gpus!=3", "not gpus>1"], "unknown")
    assert verdicts(machine, source, list(expected)) == expected


def test_equal_cards_with_equal_results_are_shown_once(machine):
    source = save(machine, "report.json", report(*(device(wideLines=n == 1) for n in range(4))))
    text = require(machine, source, "wideLines", status=0).stdout
    assert "GPUs 0, 2, 3: Test GPU\n  fail" in text and "GPU 1: Test GPU\n  pass" in text
