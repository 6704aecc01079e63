import pytest

from support.audit import (
    COMPUTE,
    CRASH,
    GRAPHICS,
    H264,
    LIMITS,
    NV12,
    ROUNDED,
    SAMPLED,
    STATUS_OF,
    STORAGE,
    TRANSFER,
    WIDE_SAMPLED,
    check,
    device,
    limits,
    profile,
    report,
    requirements,
    save,
)


def feature(struct, **members):
    return {"features": {f"VkPhysicalDevice{struct}": members}}


def device_property(struct, **members):
    return {"properties": {f"VkPhysicalDevice{struct}": members}}


def format_needs(name, struct="VkFormatProperties", **members):
    return {"formats": {f"VK_FORMAT_{name}": {struct: members}}}


def family(**members):
    return {"queueFamiliesProperties": [{"VkQueueFamilyProperties": members}]}


def video(name=None, width=1, format=NV12, operation=H264):
    kind = {"VkVideoProfileInfoKHR": {"videoCodecOperation": operation}}
    if name:
        kind["VkVideoDecodeH264ProfileInfoKHR"] = {"stdProfileIdc": f"STD_VIDEO_H264_PROFILE_IDC_{name}"}
    capabilities = {"VkVideoCapabilitiesKHR": {"maxCodedExtent": {"width": width}}}
    formats = [{"VkVideoFormatPropertiesKHR": {"format": format}}]
    return {"videoProfiles": [{"profile": kind, "capabilities": capabilities, "formats": formats}]}


BLOCKS = {
    "pass": [
        {},
        {"extensions": {"VK_KHR_swapchain": 70, "VK_KHR_surface": 1}},
        {"extensions": {"VK_KHR_maintenance1": 2}},  # listed at 1, but core
        {"extensions": {"VK_KHR_swapchain": "70", "VK_KHR_surface": 1.0}},
        feature("Features", geometryShader=True, wideLines=False),
        feature("Features2", features={"geometryShader": True}),
        feature("TimelineSemaphoreFeaturesKHR", timelineSemaphore=True),
        feature("CudaKernelLaunchFeaturesNV"),
        limits(maxImageDimension2D=16384, timestampComputeAndGraphics=False),
        limits(maxImageDimension2D="4096"),
        limits(minTexelOffset=-8, subPixelPrecisionBits=4),
        limits(minMemoryMapAlignment=32, minUniformBufferOffsetAlignment=256),
        limits(lineWidthGranularity=1),
        limits(pointSizeRange=[1, 64], maxComputeWorkGroupSize=[128, 128, 64]),
        limits(framebufferColorSampleCounts=["VK_SAMPLE_COUNT_4_BIT"]),
        limits(sparseAddressSpaceSize=2**64 - 2),
        device_property("Properties", sparseProperties={"residencyAlignedMipSize": True}),
        device_property("Properties", pipelineCacheUUID=list(range(16))),
        device_property(
            "PointClippingPropertiesKHR",
            pointClippingBehavior="VK_POINT_CLIPPING_BEHAVIOR_ALL_CLIP_PLANES_KHR",
        ),
        device_property(
            "HostImageCopyPropertiesEXT", copySrcLayoutCount=1, pCopySrcLayouts=["VK_IMAGE_LAYOUT_GENERAL"]
        ),
        device_property("TransformFeedbackPropertiesEXT", transformFeedbackDraw=False),
        format_needs("A4R4G4B4_UNORM_PACK16_EXT", optimalTilingFeatures=[STORAGE], linearTilingFeatures=[]),
        format_needs(
            "A4R4G4B4_UNORM_PACK16", "VkFormatProperties3KHR", optimalTilingFeatures=[WIDE_SAMPLED + "_KHR"]
        ),
        family(queueFlags=[TRANSFER], queueCount=2),
        video("MAIN", 4096),
        video(None, 2048),
    ],
    "fail": [
        {"extensions": {"VK_NV_cuda_kernel_launch": 1}},
        {"extensions": {"VK_KHR_swapchain": 71}},
        {"extensions": {"VK_KHR_xcb_surface": 1}},
        {"extensions": {"VK_ACME_time_travel": 1}},
        feature("Features", sparseBinding=True),
        feature(
            "BufferDeviceAddressFeaturesEXT", bufferDeviceAddress=True
        ),  # only a namesake of the core one
        feature("Vulkan14Features", maintenance5=True),
        limits(maxImageDimension2D=16385),
        limits(minTexelOffset=-17),
        limits(subPixelPrecisionBits=9),
        limits(minMemoryMapAlignment=128),
        limits(minUniformBufferOffsetAlignment=8),
        limits(lineWidthGranularity=0.0625),
        limits(lineWidthGranularity=0.3),
        limits(pointSizeRange=[0.25, 64]),
        limits(pointSizeRange=[1, 2048]),
        limits(maxComputeWorkGroupSize=[128, 128, 128]),
        limits(framebufferColorSampleCounts=["VK_SAMPLE_COUNT_1_BIT", "VK_SAMPLE_COUNT_2_BIT"]),
        limits(sparseAddressSpaceSize=2**64 - 1),
        device_property("Properties", vendorID=0x1001),
        device_property("Properties", deviceName="Other"),
        device_property("Properties", pipelineCacheUUID=[0] * 16),
        device_property("SubgroupProperties", supportedStages=["VK_SHADER_STAGE_ALL_GRAPHICS"]),
        device_property(
            "Vulkan11Properties", pointClippingBehavior="VK_POINT_CLIPPING_BEHAVIOR_USER_CLIP_PLANES_ONLY"
        ),
        device_property("HostImageCopyProperties", pCopySrcLayouts=["VK_IMAGE_LAYOUT_UNDEFINED"]),
        format_needs("R8_SRGB", optimalTilingFeatures=[SAMPLED]),
        format_needs("R8_SRGB", "VkFormatProperties3", optimalTilingFeatures=[WIDE_SAMPLED]),
        format_needs("A8_UNORM", optimalTilingFeatures=[SAMPLED]),
        family(queueFlags=[GRAPHICS, COMPUTE], queueCount=2),  # no one family has both
        video("BASELINE"),
        video(None, 4096),  # High is of that kind too
        video("MAIN", format="VK_FORMAT_R8_UNORM"),
        video(operation="VK_VIDEO_CODEC_OPERATION_DECODE_AV1_BIT_KHR"),
    ],
    "unknown": [
        feature("RayQueryFeaturesKHR", rayQuery=True),
        limits(maxViewports=1),
        format_needs("R8_UNORM", optimalTilingFeatures=[SAMPLED]),
        family(timestampValidBits=1),
    ],
}
NOT_UNDERSTOOD = [
    {"timeTravel": {}},
    feature("TimeTravelFeaturesACME", timeTravel=True),
    feature("Features", timeTravel=True),
    feature("Vulkan11Features", shaderInt16=True),
    feature("SubgroupProperties", subgroupSize=1),
    limits(timeTravel=1),
    limits(framebufferColorSampleCounts=["VK_SAMPLE_COUNT_128_BIT"]),
    limits(framebufferColorSampleCounts=["VK_QUEUE_GRAPHICS_BIT"]),
    format_needs("TIME_TRAVEL", optimalTilingFeatures=[]),
    {
        "formats": {
            "VK_FORMAT_R8_UNORM": {"VkFormatProperties4KHR": {"bufferFeatures": ["VK_QUEUE_GRAPHICS_BIT"]}}
        }
    },
    family(timeTravel=1),
    family(queueFlags=["VK_QUEUE_TIME_TRAVEL_BIT"]),
    video(format="VK_FORMAT_TIME_TRAVEL"),
]


@pytest.mark.parametrize(
    ("block", "verdict"), [(block, verdict) for verdict in BLOCKS for block in BLOCKS[verdict]], ids=str
)
def test_verdicts(machine, block, verdict):
    [result] = check(machine, requirements(block), status=STATUS_OF[verdict]).json["results"]
    assert result["verdict"] == verdict
    assert [unmet["verdict"] for unmet in result["unmet"]] == [verdict] * (verdict != "pass")
    assert not any("understand" in unmet.get("reason", "") for unmet in result["unmet"])


@pytest.mark.parametrize(
    "wanted", [*map(requirements, NOT_UNDERSTOOD), requirements({}, timeTravel=1)], ids=str
)
def test_what_is_not_understood_never_passes(machine, wanted):
    [result] = check(machine, wanted, status=3).json["results"]
    assert any("does not understand" in unmet["reason"] for unmet in result["unmet"])


@pytest.mark.parametrize(
    ("member", "actual", "required"),
    [("minMemoryMapAlignment", 96, 64), ("minUniformBufferOffsetAlignment", 24, 64)],
)
def test_an_alignment_must_be_a_power_of_two(machine, member, actual, required):
    check(machine, requirements(limits(**{member: required})), report(device(**{member: actual})), status=1)


@pytest.mark.parametrize(("api", "status"), [("1.2.999", 0), ("1.3.999", 0), ("1.4.0", 1)])
def test_the_api_version_counts_without_its_patch(machine, api, status):
    check(machine, requirements({}, api=api), status=status)


def test_every_unmet_requirement_is_listed_once_with_both_values(machine):
    block = limits(maxViewports=1, maxImageDimension2D=32768) | {
        "features": {
            "VkPhysicalDeviceVulkan12Features": {"timelineSemaphore": True},
            "VkPhysicalDeviceTimelineSemaphoreFeatures": {"timelineSemaphore": True},
        }
    }
    [result] = check(machine, requirements(block), report(device(timelineSemaphore=False)), status=1).json[
        "results"
    ]
    assert (result["host"], result["device"], result["profile"]) == ("node1", "Test GPU", "VP_TEST_one")
    assert [(unmet["path"], unmet["required"], unmet["actual"]) for unmet in result["unmet"]] == [
        (f"{LIMITS}.maxImageDimension2D", 32768, 16384),
        ("features.VkPhysicalDeviceVulkan12Features.timelineSemaphore", True, False),
        (f"{LIMITS}.maxViewports", 1, None),
    ]
    text = machine.run("check", "needs.json", "--from", "report.json", status=1).stdout
    assert "maxImageDimension2D: needs at least 32768; has 16384" in text
    assert "maxViewports: needs at least 1; not in the report" in text


def test_instance_extensions_that_the_report_lacks_are_unknown(machine):
    wanted = requirements({"extensions": {"VK_KHR_surface": 1}})
    check(machine, wanted, report(device(), instance={"extensions": None}), status=3)


@pytest.mark.parametrize(("required", "verdict"), [(2**39, "pass"), (2**40 - 1, "unknown"), (2**41, "fail")])
def test_a_rounded_value_gives_no_false_verdict(machine, required, verdict):
    saved = report(device(sparseAddressSpaceSize=1099510000000), source=ROUNDED)
    check(machine, requirements(limits(sparseAddressSpaceSize=required)), saved, status=STATUS_OF[verdict])
    check(machine, [f"sparseAddressSpaceSize>={required}"], saved, status=STATUS_OF[verdict])


def test_a_bit_that_the_source_drops_is_unknown(machine):
    saved = report(device(), source={"loses": {"flags": [SAMPLED]}})
    check(machine, requirements(format_needs("R8_SRGB", optimalTilingFeatures=[SAMPLED])), saved, status=3)
    check(
        machine,
        requirements(format_needs("R8_SRGB", optimalTilingFeatures=[SAMPLED, STORAGE])),
        saved,
        status=1,
    )


ARMS = {verdict: blocks[1] for verdict, blocks in BLOCKS.items()} | {
    "narrow": feature("Features", wideLines=False)
}


@pytest.mark.parametrize(
    ("arms", "verdict"),
    [
        (["fail", "pass"], "pass"),
        (["fail", "unknown"], "unknown"),
        (["fail", "narrow"], "fail"),
        (["narrow"], "pass"),
    ],
)
def test_alternatives_and_false_in_them(machine, arms, verdict):
    wanted = {"capabilities": ARMS, "profiles": {"VP_TEST_one": profile(arms)}}
    [result] = check(machine, wanted, status=STATUS_OF[verdict]).json["results"]
    assert {unmet["alternative"] for unmet in result["unmet"]} == (set() if verdict == "pass" else set(arms))


def test_what_all_alternatives_ask_for_is_listed_once(machine):
    wanted = {
        "capabilities": {"a": ARMS["fail"], "b": ARMS["fail"]},
        "profiles": {"VP_TEST_one": profile(["a", "b"])},
    }
    [unmet] = check(machine, wanted, status=1).json["results"][0]["unmet"]
    assert "alternative" not in unmet


def test_optionals_are_listed_and_not_required(machine):
    wanted = {
        "capabilities": ARMS,
        "profiles": {"VP_TEST_one": profile("pass", optionals=["fail", ["unknown", "pass"]])},
    }
    [result] = check(machine, wanted, status=0).json["results"]
    assert [unmet["block"] for unmet in result["optional"]] == ["fail"]


def test_each_profile_gets_a_verdict_unless_one_is_named(machine):
    wanted = {
        "capabilities": ARMS,
        "profiles": {f"VP_TEST_{verdict}": profile(verdict) for verdict in BLOCKS},
    }
    results = check(machine, wanted, status=1).json["results"]
    assert {result["profile"]: result["verdict"] for result in results} == {
        f"VP_TEST_{verdict}": verdict for verdict in BLOCKS
    }
    assert len(check(machine, wanted, None, "--profile", "VP_TEST_pass", status=0).json["results"]) == 1
    assert "VP_TEST_pass, VP_TEST_fail" in check(machine, wanted, None, "--profile", "VP_X", status=2).stderr


def test_inheritance_crosses_files(machine):
    parents = {
        "VP_TEST_old": profile("fail", api="1.4.0"),
        "VP_TEST_middle": profile(profiles=["VP_TEST_old"]),
    }
    other = save(machine, "parents.json", {"capabilities": ARMS, "profiles": parents})
    heir = requirements({}, profiles=["VP_TEST_middle", "VP_TEST_old"])
    [result] = check(machine, heir, None, other, "--profile", "VP_TEST_one", status=1).json["results"]
    assert [unmet["path"] for unmet in result["unmet"]] == [
        "summary.apiVersion",
        "extensions.VK_KHR_swapchain",
    ]


GOOD, BAD, UNSURE = device("good"), device("bad", wideLines=False), device("unsure", wideLines=None)
SOFTWARE = device("llvmpipe", type="cpu")


@pytest.mark.parametrize(
    ("devices", "arguments", "status"),
    [
        ([BAD, GOOD], [], 0),
        ([BAD, GOOD], ["--every-device"], 1),
        ([BAD, UNSURE], [], 3),
        ([GOOD, UNSURE], ["--every-device"], 3),
        ([BAD, SOFTWARE], [], 1),
        ([SOFTWARE], [], 1),
        ([SOFTWARE], ["--every-device"], 1),
        ([device(type=None, driverID="VK_DRIVER_ID_MESA_LLVMPIPE")], [], 1),
        ([BAD, SOFTWARE], ["--device", "llvmpipe"], 0),
        ([GOOD, device(type="cpu", wideLines=False)], ["--every-device"], 0),
        ([], [], 4),
    ],
)
def test_the_machine_verdict(machine, devices, arguments, status):
    found = check(machine, ["wideLines"], report(*devices), *arguments, status=status).json
    assert STATUS_OF[found["verdict"]] == (1 if status == 4 else status)
    assert len(found["results"]) == (1 if "--device" in arguments else len(devices))


def test_one_gpu_must_meet_the_file_and_the_expressions(machine):
    wanted = requirements(feature("Features", geometryShader=True))
    check(machine, wanted, report(BAD, device(geometryShader=False)), "--require=wideLines", status=1)


def test_a_crashed_driver_may_hide_a_device(machine):
    saved = report(GOOD, problems=CRASH)
    assert check(machine, ["wideLines"], saved, status=0).json["problems"] == CRASH
    check(machine, ["wideLines"], saved, "--every-device", status=3)


def test_anonymous_output_names_no_host_or_folder(machine):
    folder = machine.home
    wanted, saved = save(machine, "needs.json", requirements({})), save(machine, "report.json", report(GOOD))
    for arguments in (["check", folder / wanted, "--from", folder / saved], ["diff", folder / saved, saved]):
        text = machine.run(*arguments, "--anonymous", "--json", status=0).stdout
        assert "node1" not in text and str(folder) not in text


@pytest.mark.parametrize("struct", ["HostImageCopyPropertiesEXT", "Vulkan14Properties"])
@pytest.mark.parametrize(("count", "status"), [(2, 0), (3, 1)])
def test_a_count_is_judged_by_its_list(machine, struct, count, status):
    wanted = requirements(device_property(struct, copySrcLayoutCount=count))
    unmet = check(machine, wanted, status=status).json["results"][0]["unmet"]
    assert [(each["path"].split(".")[-1], each["actual"]) for each in unmet] == [("copySrcLayoutCount", 2)][
        :status
    ]
    check(machine, requirements(device_property(struct, copyDstLayoutCount=count)), status=3)
