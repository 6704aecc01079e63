"""The fleet page, in Chromium."""

import json

import pytest

MARKUP = "</script><img src=x onerror=alert(1)>"


@pytest.fixture
def show(fleet, page, tmp_path):
    def open_page(*arguments):
        fleet.run("-o", tmp_path / "fleet.html", *arguments)
        page.goto((tmp_path / "fleet.html").as_uri())
        return page

    return open_page


@pytest.fixture
def mixed(fleet):
    fleet.add(22, "NAVI21")
    fleet.add(3, "H200", gpus=4)
    fleet.add(2, "POLARIS10")
    fleet.device("n11")["properties"]["VkPhysicalDeviceShaderCoreProperties2AMD"][
        "activeComputeUnitCount"
    ] = 60


def hosts(page):
    return page.locator("tr.host td:first-child").all_inner_texts()


def ask(page, question):
    page.fill("#search input", question)
    return page.inner_text("#search .tally >> nth=0")


def test_findings_come_first_and_lead_to_their_hosts(mixed, show):
    page = show()
    assert page.locator("main h2").all_inner_texts()[:2] == ["Findings", "Inventory"]
    assert page.locator("#findings tbody td").all_inner_texts()[-2:] == ["60", "72"]
    page.click("#findings button.link")
    assert hosts(page) == ["n11"]
    assert "activeComputeUnitCount" in page.inner_text("tr.details")


def test_charts(mixed, show):
    page = show()
    assert page.locator(".chart >> nth=0").locator(".chart-row > span").all_inner_texts() == ["22", "12", "2"]
    page.click(".chart >> text=NVIDIA 580.178.04")
    assert hosts(page) == ["n22", "n23", "n24"]


def test_the_host_table_sorts_filters_and_turns_pages(mixed, show):
    page = show("--require", "rayQuery")
    assert hosts(page)[:3] == ["n11", "n0", "n1"]
    page.click("#hosts >> text=Next")
    assert len(hosts(page)) == 7
    page.click("#hosts th >> text=GPUs")
    page.click("#hosts th >> text=GPUs")
    assert hosts(page)[:4] == ["n22", "n23", "n24", "n0"]
    page.select_option("#hosts select", "fail")
    assert len(hosts(page)) == 5
    page.fill("#hosts input", "radv N25")
    assert hosts(page) == ["n25"]


def test_search_says_how_many_have_it_and_which_do_not(mixed, show):
    page = show()
    assert ask(page, "rayquery") == "22 of 36 GPUs · 14 do not"
    assert ask(page, "VK_NV_cooperative_matrix") == "12 of 36 GPUs · 24 do not"
    assert ask(page, "PRO-INT") == "2 of 36 GPUs · 34 do not"
    assert ask(page, "vramBytes >= 20GiB") == "12 of 36 GPUs · 24 do not"
    assert ask(page, "activeComputeUnitCount>=72") == "23 of 36 GPUs · 13 do not"
    page.click("text=Show all hosts with a GPU that does not")
    assert hosts(page) == ["n11", "n22", "n23", "n24"]
    page.fill("#search input", "no such thing")
    assert "No GPU in this fleet has" in page.inner_text(".answers")


def test_search_does_not_take_unknown_for_no(fleet, show):
    lacking, failed, unrecorded, promoted = (report["devices"][0] for report in fleet.add(4))
    for name in ("n0", "n2", "n3"):
        fleet.reports[name]["source"] = {"format": "vulkaninfo"}
    del lacking["extensions"]["VK_KHR_ray_query"], lacking["features"]["VkPhysicalDeviceRayQueryFeaturesKHR"]
    failed["features"] = None
    del unrecorded["features"]["VkPhysicalDeviceRayQueryFeaturesKHR"]
    del promoted["features"]["VkPhysicalDeviceTimelineSemaphoreFeatures"]
    page = show()
    assert ask(page, "rayQuery") == "1 of 4 GPUs · 1 do not · 2 unknown"
    assert ask(page, "timelineSemaphore") == "3 of 4 GPUs · 1 unknown"


def test_search_agrees_with_require(capsdump, shared, page, tmp_path):
    capsdump("fleet", shared / "reports", "-o", tmp_path / "fleet.html")
    page.goto((tmp_path / "fleet.html").as_uri())
    questions = ["vramBytes>=24GB", "vramBytes>=8GiB", "vramBytes<4096mb", "timelineSemaphore", "rayQuery"]
    questions += [
        "VK_KHR_synchronization2",
        "maxPushConstantsSize>128",
        "maxPerSetDescriptors>=1024",
        "samplerMirrorClampToEdge",
        "maxComputeWorkGroupSize>=256",
        "maxInterpolationOffset>=0.43750001",
        "maxSamplerLodBias>=15.99609",
        "timestampPeriod=52.083332",
        "sparseAddressSpaceSize>=1099511627777",
    ]
    for question in questions:
        rows = capsdump(
            "fleet", shared / "reports", "--require", question, "--format", "csv"
        ).stdout.splitlines()
        have, lack, unknown = (
            sum(row.endswith(f",{verdict}") for row in rows) for verdict in ("pass", "fail", "unknown")
        )
        parts = [
            f"{have} of {have + lack + unknown} GPUs",
            lack and f"{lack} do not",
            unknown and f"{unknown} unknown",
        ]
        assert ask(page, question) == " · ".join(filter(None, parts)), question
    for question in ("vramBytes>=24G", "apiVersion>=1.3", "framebufferColorSampleCounts>=4"):
        page.fill("#search input", question)
        assert "use --require" in page.inner_text(".answers")


def test_the_map_shows_a_bad_rack_and_leads_to_its_hosts(fleet, show):
    for number, report in enumerate(fleet.add(24)):
        report["host"]["name"] = f"rack{number // 8}-{number % 8}"
        report["devices"] *= number // 8 != 1
    page = show()
    assert "24 hosts" not in page.inner_text(".fleet-verdict") and "errors on 8 hosts" in page.inner_text(
        ".fleet-verdict"
    )
    reds = page.evaluate("""[...document.querySelectorAll("#map canvas")]
        .map((canvas) => canvas.getContext("2d").getImageData(1, 1, 1, 1).data[0] > 200)""")
    assert reds == [False, True, False]
    page.click("#map canvas >> nth=1", position={"x": 50, "y": 5})
    assert hosts(page) == ["rack1-2"]


def test_rows_stay_aligned_when_a_list_wraps(fleet, show):
    for number, report in enumerate(fleet.add(9)):
        report["host"]["name"], report["devices"] = f"{'abcdefghi'[number] * 12}.example.org", []
    page = show()
    badge, where = (
        page.locator(f"#findings tbody {part}").bounding_box() for part in (".badge", "button.link")
    )
    assert where["height"] > 2 * badge["height"] and abs(where["y"] - badge["y"]) < 4


def test_the_policy(fleet, show, tmp_path):
    fleet.add(3)[0]["devices"] = []
    accept = [{"hosts": host, "kind": "no-device", "reason": MARKUP} for host in ("n0", "n1")]
    expect = [{"hosts": ["n1", "n2", "gone"], "require": "gpus=1"}]
    (tmp_path / "policy.json").write_text(json.dumps({"expect": expect, "accept": accept}))
    page = show("--policy", tmp_path / "policy.json")
    text = page.inner_text("#policy")
    for words in (
        "2 met",
        "1 without a report",
        "In no rule: n0",
        "matches nothing",
        MARKUP,
        "1 host has no Vulkan device",
    ):
        assert words in text
    assert "gone" in page.inner_text("#findings tbody")


def test_cohorts_side_by_side(fleet, show):
    fleet.add(3, "NAVI21")
    fleet.add(2, "NAVI21", older_driver=True)
    fleet.add(1, "H200")
    page = show()
    assert page.locator(".comparison tbody tr >> nth=0").locator("td").all_inner_texts() == [
        "VK_NV_compute_shader_derivatives",
        "revision 1",
        "no",
    ]
    page.check("#cohorts >> text=NVIDIA H200")
    assert page.locator(".comparison details[open] th").count() == 4


def test_requirements_and_drift(fleet, new_fleet, show):
    before = new_fleet("before")
    before.add(3, older_driver=True)
    fleet.add(2)
    page = show("--baseline", before.write(), "--require", "activeComputeUnitCount>=96")
    assert "0 pass · 2 fail" in page.inner_text("#requirements")
    assert "Hosts gone: 1 n2" in page.inner_text("#drift")
    assert "driver 21.3.6 → 22.3.6" in page.inner_text("#drift")


def test_text_from_reports_stays_text(fleet, show, generator):
    report = fleet.add(1)[0]
    report["host"]["name"] = report["host"]["os"] = report["devices"][0]["summary"]["name"] = MARKUP
    report["devices"][0]["extensions"] |= {MARKUP: 1, "__proto__": 1}
    report["problems"] = [generator.error(MARKUP, MARKUP)]
    (fleet.folder / "<b>.json").write_text("<b>")
    page = show()
    assert hosts(page) == [MARKUP]
    assert ask(page, "onerror") == "1 of 1 GPU"
    assert "<b>.json" in page.inner_text("#files")
    assert page.locator("img").count() == 0


def test_a_fleet_without_devices(fleet, show):
    fleet.add(1)[0]["devices"] = []
    assert "No Vulkan device" in show("--require", "rayQuery").inner_text("#findings")


def test_it_fits_a_phone(mixed, show):
    page = show("--require", "rayQuery")
    page.set_viewport_size({"width": 390, "height": 800})
    ask(page, "rayQuery")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
