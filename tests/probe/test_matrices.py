"""The matrices probe, on a test device that reads the types out of each module and multiplies for itself."""

import re
import subprocess

import pytest

from support.driver import Fault
from support.paths import DEPS, installed
from support.probes import (
    EXTENSIONS,
    MATRICES,
    MATRIX_QUERY,
    capable_device,
    combination,
    install,
    probe,
    sickness,
)

SATURATING = combination("SINT8 UINT8 SINT32 SINT32", (8, 16, 32), saturating=True)
EVERY_TYPE = [
    SATURATING,
    combination("UINT8 UINT8 UINT32 UINT32", (16, 16, 32), saturating=True),
    combination("SINT8 SINT8 UINT32 UINT32"),
    combination("SINT16 UINT16 SINT64 SINT64"),
    combination("UINT32 UINT32 UINT64 UINT64"),
    combination("FLOAT16 FLOAT16 FLOAT16 FLOAT16"),
    combination("FLOAT16 FLOAT16 FLOAT16 FLOAT32", (64, 32, 16)),
    combination("BFLOAT16 BFLOAT16 BFLOAT16 BFLOAT16"),
    combination("FLOAT8_E4M3 FLOAT8_E5M2 FLOAT32 FLOAT32", (16, 16, 32)),
    combination("FLOAT32 FLOAT32 FLOAT32 FLOAT32", (4, 4, 4)),
    combination("FLOAT64 FLOAT64 FLOAT64 FLOAT64", (8, 8, 4)),
]


def matrices(machine, status=0, arguments=(), **options):
    install(machine, capable_device(**options))
    return probe(machine, "matrices", status=status, arguments=arguments)["matrices"]


def passed(rows):
    return [row | {"status": "passed"} for row in rows]


def test_the_largest_shape_stands_for_its_types(machine):
    assert matrices(machine)["combinations"] == passed(MATRICES[1:])


def test_full_tries_every_shape(machine):
    result = matrices(machine, arguments=["--full"])
    assert result["combinations"] == passed(MATRICES)
    assert result["detail"] == "3 of 3 shapes multiplied correctly"


def test_every_type_gives_a_valid_module_and_the_right_product(machine, tmp_path):
    extensions = [*EXTENSIONS, "VK_KHR_shader_bfloat16", "VK_EXT_shader_float8"]
    settings = {"moduleFolder": str(tmp_path)}
    result = matrices(machine, matrices=EVERY_TYPE, extensions=extensions, settings=settings)
    assert result["combinations"] == passed(EVERY_TYPE)
    validator = installed(DEPS / "shader-tools/bin/spirv-val", "conda-forge's SPIRV-Tools")
    modules = list(tmp_path.glob("*.spv"))
    assert len(modules) == len(EVERY_TYPE)
    for module in modules:
        subprocess.run([validator, "--target-env", "vulkan1.2", module], check=True)


@pytest.mark.parametrize("unit", ["fp22", "inexact"])
def test_a_healthy_unit_need_not_round_as_ieee_754_does(machine, unit):
    """Models of NVIDIA's sums of fp8 products, and of RDNA 3's with negative terms."""
    rows = [*EVERY_TYPE, MATRICES[1], combination("BFLOAT16 BFLOAT16 FLOAT32 FLOAT32")]
    extensions = [*EXTENSIONS, "VK_KHR_shader_bfloat16", "VK_EXT_shader_float8"]
    result = matrices(machine, matrices=rows, extensions=extensions, settings={"matrixUnit": unit})
    assert result["combinations"] == passed(rows)


def test_an_error_of_one_shows_in_every_type(machine):
    extensions = [*EXTENSIONS, "VK_KHR_shader_bfloat16", "VK_EXT_shader_float8"]
    result = matrices(
        machine, 1, matrices=EVERY_TYPE, extensions=extensions, settings=sickness("multiply", "wrong")
    )
    assert {row["status"] for row in result["combinations"]} == {"failed"}


@pytest.mark.parametrize(
    ("effect", "mistake"),
    [
        ("wrong", r"row 15, column 7 is -?\d+, expected -?\d+"),
        ("nothing", "row 0, column 0 was never written.*"),
    ],
)
def test_the_wrong_combination_is_named_and_has_no_speed(machine, effect, mistake):
    result = matrices(machine, 1, settings=sickness("multiply", effect, after=1) | {"speeds": {"fp16": 1e14}})
    assert [row["status"] for row in result["combinations"]] == ["passed", "failed"]
    assert re.fullmatch(rf"int8 x int8 \+ int32 -> int32 at 16x8x32: {mistake}", result["detail"])
    assert "fp16OperationsPerSecond" not in result


def test_a_sum_that_wraps_where_it_should_saturate(machine):
    result = matrices(machine, 1, matrices=[SATURATING], settings=sickness("multiply", "wrap"))
    assert result["detail"].endswith("expected 2147483647")


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (combination("FLOAT4_E2M1 FLOAT16 FLOAT32 FLOAT32"), "capsdump has no shader for its AType"),
        (combination("BFLOAT16 BFLOAT16 FLOAT32 FLOAT32"), "needs VK_KHR_shader_bfloat16"),
        (combination("FLOAT16 FLOAT16 FLOAT16 FLOAT16", scope="WORKGROUP"), "its scope is not the subgroup"),
        (combination("FLOAT32 FLOAT32 FLOAT32 FLOAT32", (0, 2**31, 4)), "its sides are not from 1 to 256"),
    ],
)
def test_what_is_not_tried_is_named(machine, row, reason):
    result = matrices(machine, matrices=[MATRICES[0], row])
    assert result["combinations"][1] == row | {"status": "skipped", "detail": reason}
    assert re.fullmatch(rf"1 of 2 combinations .*; not tried: .* \({reason}\)", result["detail"])


def test_with_nothing_tried_there_is_no_pass(machine):
    assert matrices(machine, matrices=MATRICES[:1], shaderFloat16=False)["status"] == "skipped"


def test_a_list_that_fails_is_no_empty_list(machine):
    install(machine, faults=[Fault(MATRIX_QUERY, "error", "VK_ERROR_OUT_OF_HOST_MEMORY")])
    assert probe(machine, "matrices", status=None)["matrices"]["detail"] == f"{MATRIX_QUERY} gave no list"
