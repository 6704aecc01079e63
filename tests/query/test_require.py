import pytest

from support.audit import GIB, STATUS_OF, check

EXPRESSIONS = {
    "pass": """
        geometryShader; GEOMETRYSHADER=true; sparseBinding=false
        sparseBinding=0; deviceGeneratedCompute=false
        VK_KHR_swapchain; VK_KHR_swapchain>=70
        VK_NV_cuda_kernel_launch=false; VK_FORMAT_A4R4G4B4_UNORM_PACK16
        activeComputeUnitCount>=96; activeComputeUnitCount == 96; activeComputeUnitCount<97; vendorID=0x1002
        minTexelOffset<=-8; lineWidthGranularity=0.125; sparseAddressSpaceSize=18446744073709551614
        vramBytes>=16GiB; vramBytes>17GB; vramBytes >= 15.5 gib; maxComputeWorkGroupSize>=64
        driverVersion>=535.100; driverVersion>535.99; driverVersion=535.104; apiVersion>=1.3; apiVersion<=1.3
        tosa; tosa=PRO-INT; tosa!=PRO-FP; probes.compute=passed; probes.compute; type=discrete; vendor=amd
        name=Test GPU; driverID=MESA_RADV; driverID=VK_DRIVER_ID_MESA_RADV_KHR; driverID!=MESA_NVK
        queueFlags=COMPUTE; queueCount>=4; framebufferColorSampleCounts=4
        R8_SRGB.optimalTilingFeatures!=SAMPLED_IMAGE
    """,
    "fail": """
        sparseBinding; geometryShader!=true
        deviceGeneratedComputePipelines; shaderCoreCount>=1; shaderCoreCount!=1
        VK_NV_cuda_kernel_launch; VK_KHR_swapchain>70; VK_KHR_swapchain=false; VK_FORMAT_R8_SRGB
        activeComputeUnitCount>96; sparseAddressSpaceSize>=18446744073709551615; vramBytes>=17GiB
        maxComputeWorkGroupSize>=128; driverVersion>=535.1000
        driverVersion<535; apiVersion>1.3; apiVersion>=1.3.281
        tosa=PRO-FP; tosa=INT; probes.memory=passed; probes.memory; type!=discrete; name=Test
        driverID=MESA_NVK; queueFlags=SPARSE_BINDING; queueCount>4; framebufferColorSampleCounts=2
    """,
    "unknown": "rayQuery; rayQuery=false; maxViewports>=1; probes.cu-launch=passed; queueCount=many",
}
CASES = [
    (expression.strip(), verdict)
    for verdict, text in EXPRESSIONS.items()
    for expression in text.strip().replace("\n", ";").split(";")
]


@pytest.mark.parametrize(("expression", "verdict"), CASES)
def test_verdicts(machine, expression, verdict):
    check(machine, [expression], status=STATUS_OF[verdict])


def test_all_expressions_must_hold(machine):
    [result] = check(machine, ["vramBytes>=24GiB", "wideLines", "tosa=PRO-FP"], status=1).json["results"]
    assert [(unmet["path"], unmet["required"], unmet["actual"]) for unmet in result["unmet"]] == [
        ("summary.vramBytes", 24 * GIB, 16 * GIB),
        ("tosa", "PRO-FP", ["PRO-INT"]),
    ]


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("geometryShadr", "did you mean geometryShader"),
        ("vramBytes>=", "a value must follow"),
        (">=1", "a name has"),
        ("vramBytes=>1", "the operators are"),
        ("vramBytes!1", "the operators are"),
        ("vramBytes>=16G", "takes a number"),
        ("vramBytes>=1e400", "takes a number"),
        ("vramBytes>=1,5GiB", "takes a number"),
        ("geometryShader>=true", "true or false"),
        ("geometryShader=yes", "true or false"),
        ("driverVersion>=new", "takes a version"),
        ("driverID!=MESA_RDV", "a name from VkDriverId"),
        ("vendor>AMD", "= or !="),
        ("type!=discret", "one of: discrete"),
        ("probes.compute!=faild", "one of: passed"),
        ("queueFlags!=COMPUT", "a name from VkQueueFlagBits"),
        ("VkPhysicalDeviceProperties.driverVersion>=600.100", "the packed number"),
        ("VK_KHR_swapchain=yes", "a revision"),
        ("VkPhysicalDeviceFeatures=1", "name one of its members"),
    ],
)
def test_a_bad_expression_is_explained(machine, expression, cause):
    result = check(machine, [expression], status=2)
    assert cause in result.stderr
    assert result.stdout == ""


def test_something_must_be_required(capsdump):
    assert "--require" in capsdump("check", status=2).stderr
