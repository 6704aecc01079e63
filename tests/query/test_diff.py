import json

import pytest

from support.audit import (
    CRASH,
    GIB,
    LIMITS,
    ROUNDED,
    SAMPLED,
    STORAGE,
    WIDE_SAMPLED,
    WIDE_STORAGE,
    device,
    diff,
    report,
    save,
)

FORMAT = "VK_FORMAT_A4R4G4B4_UNORM_PACK16"


@pytest.fixture
def changes(machine):
    """(path, kind, effect) of each change from `before`, by default the plain device, to `after`."""

    def run(after, *arguments, before=None, **sections):
        result = diff(machine, report(before or device()), report(after, **sections), "--json", *arguments)
        found = [(change["path"], change["kind"], change["effect"]) for change in result.json["changes"]]
        assert result.returncode == bool(found)
        return found

    return run


@pytest.mark.parametrize(
    ("member", "value", "effect"),
    [
        ("geometryShader", False, "loss"),
        ("sparseBinding", True, "gain"),
        ("maxImageDimension2D", 8192, "loss"),
        ("maxImageDimension2D", 32768, "gain"),
        ("sparseAddressSpaceSize", 2**64 - 1, "gain"),
        ("minTexelOffset", -32, "gain"),
        ("minUniformBufferOffsetAlignment", 64, "loss"),
        ("minMemoryMapAlignment", 4096, "gain"),
        ("lineWidthGranularity", 0.1, "gain"),
        ("subPixelPrecisionBits", 4, "loss"),
        ("pointSizeRange", [0.25, 2047.9375], "gain"),
        ("pointSizeRange", [1.0, 4096.0], "loss"),
        ("maxComputeWorkGroupSize", [1024, 64, 1024], "loss"),
        ("framebufferColorSampleCounts", ["VK_SAMPLE_COUNT_1_BIT", "VK_SAMPLE_COUNT_8_BIT"], "loss"),
        ("residencyAlignedMipSize", True, "loss"),
        ("pointClippingBehavior", "VK_POINT_CLIPPING_BEHAVIOR_USER_CLIP_PLANES_ONLY", "neutral"),
        ("pCopySrcLayouts", ["VK_IMAGE_LAYOUT_GENERAL"], "loss"),
        ("timelineSemaphore", False, "loss"),  # stands in two structs
    ],
)
def test_each_change_is_said_once_with_its_effect(changes, member, value, effect):
    [(path, *rest)] = changes(device(**{member: value}))
    assert (path.split(".")[-1], *rest) == (member, "changed", effect)


def test_a_member_renamed_by_promotion_is_one_change(changes):
    after = device(subgroupSupportedStages=[], supportedStages=[])
    assert changes(after) == [
        ("properties.VkPhysicalDeviceSubgroupProperties.supportedStages", "changed", "loss")
    ]


def test_the_aggregate_and_the_single_struct_stand_for_each_other(changes):
    before, after = device(), device()
    del before["features"]["VkPhysicalDeviceVulkan12Features"]
    del after["features"]["VkPhysicalDeviceTimelineSemaphoreFeatures"]
    assert changes(after, before=before) == []
    after["features"]["VkPhysicalDeviceVulkan12Features"]["timelineSemaphore"] = False
    assert len(changes(after, before=before)) == 1


def test_a_namesake_in_another_struct_is_another_change(changes):
    before, after = device(), device(bufferDeviceAddress=False)
    before["features"]["VkPhysicalDeviceBufferDeviceAddressFeaturesEXT"] = {"bufferDeviceAddress": True}
    after["features"]["VkPhysicalDeviceBufferDeviceAddressFeaturesEXT"] = {"bufferDeviceAddress": False}
    assert len(changes(after, before=before)) == 2


@pytest.mark.parametrize(
    ("narrow", "wide", "struct"),
    [
        ([SAMPLED], [WIDE_SAMPLED], "VkFormatProperties"),
        ([SAMPLED], [WIDE_SAMPLED, WIDE_STORAGE], "VkFormatProperties"),
        ([SAMPLED], [WIDE_SAMPLED, "VK_FORMAT_FEATURE_2_HOST_IMAGE_TRANSFER_BIT"], "VkFormatProperties3"),
    ],
)
def test_a_format_changes_once(changes, narrow, wide, struct):
    after = device()
    after["formats"][FORMAT]["VkFormatProperties"]["optimalTilingFeatures"] = narrow
    after["formats"][FORMAT]["VkFormatProperties3"]["optimalTilingFeatures"] = wide
    assert changes(after) == [(f"formats.{FORMAT}.{struct}.optimalTilingFeatures", "changed", "loss")]


def test_an_extension_goes_with_its_true_features(changes):
    after = device()
    del after["extensions"]["VK_EXT_mesh_shader"], after["features"]["VkPhysicalDeviceMeshShaderFeaturesEXT"]
    after["extensions"]["VK_ACME_time_travel"] = 1
    assert changes(after) == [
        ("extensions.VK_EXT_mesh_shader", "removed", "loss"),
        ("features.VkPhysicalDeviceMeshShaderFeaturesEXT.meshShader", "removed", "loss"),
        ("extensions.VK_ACME_time_travel", "added", "gain"),
    ]


def test_order_means_nothing_in_sets(changes):
    after = device()
    after["properties"]["VkPhysicalDeviceHostImageCopyProperties"]["pCopySrcLayouts"].reverse()
    after["formats"][FORMAT]["VkFormatProperties"]["optimalTilingFeatures"].reverse()
    for rows in after["queries"].values():
        rows.reverse()
    assert changes(after) == []


def test_rows_pair_by_their_input(changes):
    after = device()
    rows = after["queries"]["vkGetPhysicalDeviceVideoCapabilitiesKHR"]
    del rows[0]
    rows[0]["output"]["maxCodedExtent"]["width"] = 8192
    query = "queries.vkGetPhysicalDeviceVideoCapabilitiesKHR"
    assert changes(after) == [
        (f"{query}[H.264 Decode, Main]", "removed", "loss"),
        (f"{query}[H.264 Decode, High].maxCodedExtent.width", "changed", "gain"),
    ]


def test_regrouped_image_limits_change_only_for_the_format_that_moved(changes):
    def with_rows(*rows):
        listed = [
            {"input": {"format": formats}, "output": {"maxMipLevels": levels}} for formats, levels in rows
        ]
        return device() | {"queries": {"vkGetPhysicalDeviceImageFormatProperties2": listed}}

    first, second = "VK_FORMAT_R8_UNORM", "VK_FORMAT_R8_SNORM"
    [(path, *_)] = changes(with_rows(([first], 15), ([second], 1)), before=with_rows(([first, second], 15)))
    assert path.endswith(f"[{second}].maxMipLevels")


def test_queue_families_heaps_tosa_and_probes(changes):
    after = device()
    del after["queueFamilies"][1]
    after["queueFamilies"][0]["dataGraph"][0]["VkQueueFamilyDataGraphTOSAPropertiesARM"]["pProfiles"] = []
    after["memory"]["memoryHeaps"][0]["size"] = 8 * GIB
    after["probes"]["compute"]["status"] = "failed"
    tosa = "queueFamilies[0].dataGraph[TOSA.001000.1].VkQueueFamilyDataGraphTOSAPropertiesARM"
    assert changes(after) == [
        ("memory.memoryHeaps[0].size", "changed", "loss"),
        ("probes.compute.status", "changed", "loss"),
        (f"{tosa}.pProfiles[PRO-INT]", "removed", "loss"),
        ("queueFamilies[1]", "removed", "loss"),
    ]


def test_identity_and_what_varies_need_all(changes):
    before, after = device(uuid="a"), device(uuid="b", pipelineCacheUUID="ff")
    after["memory"]["VkPhysicalDeviceMemoryBudgetPropertiesEXT"]["heapBudget"] = [2 * GIB]
    after["probes"]["compute"]["seconds"] = 0.2
    assert changes(after, before=before, host={"name": "node2"}) == []
    found = changes(after, "--all", before=before, host={"name": "node2"})
    assert {path.split(".")[-1] for path, *_ in found} == {
        "deviceUUID",
        "pipelineCacheUUID",
        "heapBudget",
        "seconds",
        "name",
    }


def test_versions_are_spelled_out(machine):
    after = device(driverVersion=1)
    after["summary"]["driverVersion"] = "550.54.14"
    [change] = diff(machine, report(device()), report(after), "--json", status=1).json["changes"]
    assert (change["path"], change["before"], change["after"]) == (
        "summary.driverVersion",
        "535.104.05",
        "550.54.14",
    )


def test_the_instance_is_compared(changes):
    assert changes(device(), instance={"extensions": {}}) == [
        ("instance.extensions.VK_KHR_surface", "removed", "loss")
    ]


def test_what_one_report_does_not_hold_is_no_change(machine):
    after = device(maxImageDimension2D=None) | {"memory": None}
    del after["properties"]["VkPhysicalDeviceShaderCoreProperties2AMD"]
    found = diff(machine, report(device()), report(after), "--json", status=0).json
    assert [entry["path"] for entry in found["notCompared"]] == [
        "memory",
        f"{LIMITS}.maxImageDimension2D",
        "properties.VkPhysicalDeviceShaderCoreProperties2AMD",
    ]


def test_what_a_source_rounds_or_drops_is_no_change(changes):
    after = device(pointSizeRange=[0.5, 2047.94], sparseAddressSpaceSize=2**63 - 1)
    after["formats"][FORMAT] = {
        "VkFormatProperties": {"optimalTilingFeatures": [SAMPLED], "bufferFeatures": []}
    }
    del after["extensions"]["VK_KHR_ray_query"]
    loses = ROUNDED["loses"] | {"flags": [STORAGE], "extensions": ["VK_KHR_ray_query"]}
    assert changes(after, source=ROUNDED | {"loses": loses}) == []
    assert len(changes(after)) == 4


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            [{"uuid": "a", "pci": "1"}, {"uuid": "b", "pci": "2"}],
            [{"uuid": "b", "pci": "1"}, {"uuid": "a", "pci": "2"}],
        ),
        (
            [{"uuid": "0-0", "pci": "1"}, {"uuid": "0-0", "pci": "2"}],
            [{"uuid": "0-0", "pci": "2"}, {"uuid": "0-0", "pci": "1"}],
        ),
        ([{"name": "A"}, {"name": "B (LLVM 15)"}], [{"name": "B (LLVM 19)"}, {"name": "A"}]),
        (
            [{"uuid": "a"}, {"uuid": "a", "driver": "amdvlk"}],
            [{"uuid": "a", "driver": "amdvlk"}, {"uuid": "a"}],
        ),
    ],
    ids=["uuid", "address", "model", "two drivers"],
)
def test_devices_pair_though_they_change_places(machine, before, after):
    reports = (
        report(*(device(**options) for options in before)),
        report(*(device(**options) for options in after)),
    )
    pairs = diff(machine, *reports, "--json").json["devices"]
    for pair, made in zip(pairs, reversed(reports[1]["devices"]), strict=True):
        assert pair["after"].items() >= made["summary"].items()


def test_lone_devices_always_pair_and_others_come_and_go(machine, changes):
    assert changes(device("Other")) == [
        ("properties.VkPhysicalDeviceProperties.deviceName", "changed", "neutral")
    ]
    found = diff(
        machine, report(device("A"), device("B")), report(device("C"), device("A")), "--json", status=1
    )
    assert [(change["device"], change["kind"]) for change in found.json["changes"]] == [
        ("B", "removed"),
        ("C", "added"),
    ]


def test_text_shows_losses_first(machine):
    after = device(
        "GPU\x1b[2J", sparseBinding=True, maxImageDimension2D=8192, framebufferColorSampleCounts=[]
    )
    text = diff(machine, report(device()), report(after), status=1).stdout
    assert text.index("Losses") < text.index("maxImageDimension2D: 16384 -> 8192") < text.index("Gains")
    assert "lost VK_SAMPLE_COUNT_1_BIT, VK_SAMPLE_COUNT_4_BIT" in text
    assert "2 lost, 1 gained, 1 otherwise changed." in text
    assert "\x1b" not in text


def test_statuses(machine):
    whole = report(device())
    assert "No differences" in diff(machine, whole, whole, status=0).stdout
    assert "a driver crashed" in diff(machine, whole, whole | {"problems": CRASH}, status=3).stdout
    diff(machine, whole, report(device(wideLines=False), problems=CRASH), status=1)
    diff(machine, whole, report(), status=4)
    assert "missing.json" in machine.run("diff", "before.json", "missing.json", status=2).stderr


def test_standard_input(machine):
    saved = save(machine, "saved.json", report(device()))
    machine.run("diff", saved, "-", input=json.dumps(report(device(wideLines=False))), status=1)
    assert "standard input" in machine.run("diff", "-", "-", input="{}", status=2).stderr


def test_reports_with_nothing_but_summaries(machine):
    def save_summary(name, **summary):
        (machine.home / name).write_text(json.dumps({"schemaVersion": 1, "devices": [{"summary": summary}]}))
        return name

    before = save_summary("before.json", apiVersion="1.3.0", driverVersion="1.0", vramBytes=16 * GIB)
    after = save_summary("after.json", apiVersion="1.1.0", driverVersion="0.5", vramBytes=8 * GIB)
    found = machine.run("diff", before, after, "--json", status=1).json["changes"]
    assert [(change["deviceIndex"], change["path"], change["effect"]) for change in found] == [
        (0, "summary.apiVersion", "loss"),
        (0, "summary.vramBytes", "loss"),
        (0, "summary.driverVersion", "neutral"),
    ]
