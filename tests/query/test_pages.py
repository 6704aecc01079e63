"""The pages of diff and check, in Chromium."""

import pytest

from support.audit import CRASH, check, device, diff, limits, report, requirements

MARKUP = "</script><img src=x onerror=alert(1)>"


@pytest.fixture
def diff_page(machine, page):
    after = device(
        MARKUP,
        maxImageDimension2D=8192,
        sparseBinding=True,
        sparseAddressSpaceSize=2**64 - 1,
        framebufferColorSampleCounts=["VK_SAMPLE_COUNT_1_BIT", "VK_SAMPLE_COUNT_8_BIT"],
    )
    del after["extensions"]["VK_KHR_swapchain"]
    diff(
        machine,
        report(device()),
        report(after | {"memory": None}, problems=CRASH),
        "-o",
        "diff.html",
        status=1,
    )
    page.goto((machine.home / "diff.html").as_uri())
    return page


def cells(page, name):
    return page.locator("tr.entry", has_text=name).locator("td")


def test_diff_sets_the_two_side_by_side(diff_page):
    assert diff_page.locator("h1").inner_text() == "6 differences"
    assert diff_page.locator("h2").all_inner_texts() == [
        "Losses 3",
        "Gains 2",
        "Other changes 1",
        "Not compared",
    ]
    row = cells(diff_page, "maxImageDimension2D")
    assert row.all_inner_texts() == ["16384", "8192"]
    left, right = (cell.bounding_box() for cell in row.all())
    assert left["y"] == right["y"] and left["x"] + left["width"] <= right["x"] + 1
    assert cells(diff_page, "VK_KHR_swapchain").all_inner_texts() == ["revision 70", "unsupported"]
    assert cells(diff_page, "sparseAddressSpaceSize").all_inner_texts() == [str(2**64 - 2), str(2**64 - 1)]
    assert cells(diff_page, "SampleCounts").locator("li").all_inner_texts() == [
        "VK_SAMPLE_COUNT_4_BIT",
        "VK_SAMPLE_COUNT_8_BIT",
    ]
    assert cells(diff_page, "deviceName").last.inner_text() == MARKUP
    assert "a driver crashed" in diff_page.locator(".notice").inner_text()


def test_diff_searches_and_filters(diff_page):
    diff_page.get_by_label("3 lost").uncheck()
    assert diff_page.locator("tr.entry").count() == 3
    diff_page.get_by_role("searchbox").fill("SPARSE binding")
    assert diff_page.locator("tr.entry th").all_inner_texts() == ["sparseBinding"]


def test_diff_fits_a_phone(diff_page):
    diff_page.set_viewport_size({"width": 360, "height": 700})
    assert diff_page.evaluate("document.documentElement.scrollWidth") <= 360


def test_diff_of_equals_and_of_a_lost_device(machine, page):
    two = report(device("A"), device("B"))
    diff(machine, two, two, "-o", "diff.html", status=0)
    page.goto((machine.home / "diff.html").as_uri())
    assert page.locator("h1").inner_text() == "No differences"
    diff(machine, two, report(device("A")), "-o", "diff.html", status=1)
    page.reload()
    assert page.locator("tr.entry td").all_inner_texts() == ["B", "absent"]


def test_check_shows_each_verdict_and_what_is_unmet(machine, page):
    saved = report(device(MARKUP), device("llvmpipe", type="cpu", maxImageDimension2D=32768))
    check(machine, requirements(limits(maxImageDimension2D=32768)), saved, status=1)
    machine.run("check", "needs.json", "--from", "report.json", "-o", "check.html", status=1)
    page.goto((machine.home / "check.html").as_uri())
    assert page.locator(".verdict").inner_text().lower().startswith("fail")
    assert page.locator(".verdict-badge").all_inner_texts() == ["fail", "pass"]
    headings = [text.strip() for text in page.locator("h2").all_inner_texts()]
    assert headings == [f"GPU 0: {MARKUP}", "GPU 1: llvmpipe software: not counted"]
    assert cells(page, "maxImageDimension2D").all_inner_texts() == ["at least 32768", "16384"]
    assert page.locator(".driver").first.inner_text() == "Driver radv 535.104.05 · Vulkan 1.3.280"
    page.get_by_role("searchbox").fill("no such thing")
    assert page.locator(".result").count() == 0


def test_check_opens_short_lists_however_many_devices_there_are(machine, page):
    check(machine, ["sparseBinding"], report(*(device(name) for name in "ABCD")), status=1)
    machine.run("check", "--require=sparseBinding", "--from", "report.json", "-o", "check.html", status=1)
    page.goto((machine.home / "check.html").as_uri())
    assert page.locator("details[open] tr.entry").count() == 4


def test_check_shows_the_parts_that_failed(machine, page):
    wanted = f"sparseBinding or heaps[size<1] or name='{MARKUP}'"
    check(machine, [wanted], status=1)
    machine.run("check", "--require", wanted, "--from", "report.json", "-o", "check.html", status=1)
    page.goto((machine.home / "check.html").as_uri())
    assert page.locator("tr.entry th").inner_text() == wanted
    assert "needs less than 1; has 17179869184" in page.locator(".part").nth(1).inner_text()
    assert page.locator(".part").count() == 3
