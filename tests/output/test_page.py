"""--html, in Chromium. The page fixtures fail a test on any error, dialog or request."""

import re

import pytest
from playwright.sync_api import expect

from support.driver import Device, Driver
from support.sample_report import GIB, HOSTILE, add_tosa, device, hostile_report, problem, report, show

PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}


@pytest.fixture
def visit(machine, new_page):
    def open_page(document, address="", **options):
        path = machine.home / "report.html"
        path.write_text(show(machine, document, "--html"))
        page = new_page(**options)
        page.goto(f"{path.as_uri()}#{address}")
        return page

    return open_page


def row(page, name):
    return page.locator(f"main tr[data-path$='/{name}']")


def each_section(page):
    """Goes to every section of every tab, with its groups open."""
    for tab in page.locator(".tabs a").all():
        tab.click()
        expect(tab).to_have_attribute("aria-current", "page")
        for section in page.locator(".sections a").all():
            section.click()
            expect(section).to_have_attribute("aria-current", "page")
            page.evaluate("document.querySelectorAll('main details').forEach((details) => details.expand())")
            yield section.inner_text()


def test_it_opens_on_problems_and_a_card_for_each_gpu(visit):
    sick = device(1, "Second", vram=24 * GIB) | {
        "probes": {"memory": {"status": "failed", "detail": "word 7"}}
    }
    page = visit(report(device(), sick, problems=[problem("error") | {"device": 1}]))
    cards = page.locator(".gpu")
    expect(cards).to_have_text(
        [re.compile("Sample GPU.*8 GiB.*1.3.250.*24.1.2$"), re.compile("1 error1 probe failed")]
    )
    notices = page.locator(".problem")
    expect(notices).to_contain_text(
        ["GPU 1: The memory probe failed: word 7", "GPU 1: The driver crashed.Update"]
    )
    assert notices.last.bounding_box()["y"] < cards.first.bounding_box()["y"]
    cards.last.click()
    expect(page.locator("[data-path='gpu1/overview/probes/memory']")).to_contain_text("failedword 7")


def test_no_device(visit):
    page = visit(report(problems=[problem("error", message="No loader is installed.")]))
    expect(page.get_by_text("No Vulkan device.")).to_be_visible()
    expect(page.get_by_text("No loader is installed.")).to_be_visible()


def test_heap_bars_are_to_scale_and_sizes_exact(visit):
    page = visit(report(device()), "gpu0/memory")
    small, large = (bar.bounding_box()["width"] for bar in page.locator(".heap").all())
    assert small == pytest.approx(large / 2, abs=1)
    expect(row(page, "heaps/0")).to_contain_text("8 GiB (8589934592 bytes)")


def test_queue_families_drivers_cards_and_tosa_are_tables(visit):
    page = visit(report(add_tosa(device())), "gpu0/queues")
    expect(row(page, "families/1").locator("td")).to_contain_text(["4", "computetransfer", "64", "1 × 1 × 1"])
    page.get_by_role("link", name="TOSA", exact=True).click()
    expect(row(page, "tosa/0")).to_contain_text("PRO-INTaccelerated, conformant")
    page.get_by_role("link", name="System").click()
    expect(row(page, "drivers/0")).to_contain_text("libradeon.so")
    expect(row(page, "pci/0")).to_contain_text("1002:73bfamdgpux16, 2.5 of 16 GT/s")


def test_the_format_grid_answers_questions(visit):
    gpu = device()
    gpu["formats"]["VK_FORMAT_D16_UNORM"] = None
    page = visit(report(gpu), "gpu0/formats")
    headings = page.locator(".grid thead th").all_inner_texts()[1:]
    cells = row(page, "VK_FORMAT_R32_UINT").locator("td").all()
    marked = {name for name, cell in zip(headings, cells, strict=True) if cell.locator(".mark").count()}
    assert marked == {"storage image", "color attachment"}
    expect(row(page, "VK_FORMAT_D16_UNORM").locator("td").first).to_have_text("?")
    page.get_by_role("button", name="Blended").click()
    expect(page.locator("button.format")).to_have_text(["VK_FORMAT_R8_UNORM"])
    page.get_by_role("button", name="Buffers").click()
    page.get_by_role("switch").check()
    expect(page.locator("button.format")).to_have_text(["VK_FORMAT_R8_USCALED", "VK_FORMAT_D16_UNORM"])
    page.locator("button.format").first.click()
    expect(page.locator("tr.details")).to_contain_text("VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT")


def test_64_bit_values_are_exact(visit):
    gpu = device()
    gpu["properties"]["VkOther"] = {
        "low": -(2**63),
        "real": 0.30000001192092896,
        "text": "12345678901234567890",
    }
    page = visit(report(gpu), "gpu0/properties")
    for name, shown in {
        "maxTimelineSemaphoreValueDifference": "18446744073709551615",
        "maxBufferSize": "9007199254740993 (8 PiB)",
        "maxComputeSharedMemorySize": "65536 (64 KiB)",
        "maxImageDimension2D": "16384",
        "low": "-9223372036854775808",
        "real": "0.30000001192092896",
        "text": "12345678901234567890",
    }.items():
        expect(row(page, name).locator("td")).to_have_text(shown)


def test_one_search_covers_every_section_gpu_and_the_system(visit):
    page = visit(report(device(), add_tosa(device(1))))
    search = page.get_by_role("searchbox")
    search.fill("RAY query")
    expect(row(page, "VK_KHR_ray_query")).to_be_visible()
    expect(row(page, "rayQuery")).to_be_visible()
    expect(row(page, "shaderFloat64")).to_have_count(0)
    for words, path in {
        "18446744073709551615": "maxTimelineSemaphoreValueDifference",
        "VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT": "VK_FORMAT_R32_UINT",
        "pro-fp experimental": "tosa/tosa/1",
        "amdgpu": "pci/0",
    }.items():
        search.fill(words)
        expect(row(page, path)).to_be_visible()
    search.fill("EXT-INT16")
    expect(page.locator(".tabs .count")).to_have_text(["0", re.compile("[1-9]"), "0"])
    search.fill("no such thing")
    expect(page.locator("main")).to_contain_text("Nothing matches")


def test_supported_only_hides_false_and_keeps_unknown(visit):
    gpu = device()
    gpu["features"]["VkPhysicalDeviceFeatures"]["shaderInt64"] = None
    gpu["features"]["VkPhysicalDeviceRayQueryFeaturesKHR"] = None
    page = visit(report(gpu), "gpu0/features")
    expect(row(page, "sparseBinding")).to_contain_text("false")
    page.get_by_role("switch").check()
    expect(row(page, "sparseBinding")).to_have_count(0)
    expect(row(page, "shaderFloat64")).to_contain_text("true")
    expect(row(page, "shaderInt64")).to_contain_text("unknown")
    expect(page.locator("[data-path$=RayQueryFeaturesKHR]")).to_contain_text("Unknown")


def test_names_link_to_the_reference_pages(visit):
    page = visit(report(device()), "gpu0?q=ray")
    for name in ("VK_KHR_ray_query", "VkPhysicalDeviceRayQueryFeaturesKHR"):
        address = f"https://docs.vulkan.org/refpages/latest/refpages/source/{name}.html"
        expect(page.locator(f"a[href='{address}']")).to_have_text(name)


def test_an_anchor_leads_another_reader_to_the_same_row(visit, new_page):
    gpu = device(1)
    gpu["features"] = {f"VkFiller{n}": {"a": True, "b": True} for n in range(200)} | gpu["features"]
    page = visit(report(device(), gpu), "gpu1?q=rayquery&supported=1")
    row(page, "rayQuery").locator(".anchor").click()
    other = new_page()
    other.goto(page.url)
    target = other.locator("[data-path='gpu1/features/VkPhysicalDeviceRayQueryFeaturesKHR/rayQuery']")
    expect(target).to_be_in_viewport()
    expect(target).to_be_focused()
    expect(other.get_by_role("switch")).to_be_checked()
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("rayquery")


@pytest.mark.parametrize("address", ["gpu9/nothing/%zz", "?tiling=constructor&use=x", "system/formats"])
def test_a_bad_address_gives_an_overview(visit, address):
    expect(visit(report(device()), address).locator(".sections [aria-current]")).to_have_text("Overview")


def test_the_keyboard_is_enough(visit):
    page = visit(report(device()))
    page.keyboard.press("/")
    page.keyboard.type("sparsebinding")
    expect(row(page, "sparseBinding")).to_be_visible()
    page.keyboard.press("Escape")
    for key in ("Tab", "Space", "Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".sections [aria-current]")).to_have_text("Features")
    expect(page.locator(".sections [aria-current]")).to_be_focused()
    expect(row(page, "shaderFloat64")).to_be_visible()
    expect(row(page, "sparseBinding")).to_have_count(0)


def test_hostile_strings_stay_text(visit):
    page = visit(hostile_report())
    assert page.title().startswith("</title></script><!--<img")
    assert page.locator(".gpu h2").text_content() == HOSTILE
    having = {name for name in each_section(page) if HOSTILE in page.locator("main").text_content()}
    assert having >= {"Overview", "Extensions", "Features", "Formats", "TOSA", "Raw queries", "Problems"}
    assert page.locator("img").count() == 0


def test_markup_cannot_be_parsed_even_by_mistake(machine, browser):
    (machine.home / "page.html").write_text(show(machine, report(), "--html"))
    page = browser.new_page(offline=True)
    page.goto((machine.home / "page.html").as_uri())
    with pytest.raises(Exception, match="TrustedHTML"):
        page.evaluate("document.body.innerHTML = '<b>'")
    page.close()


def test_a_device_of_which_nothing_is_known(visit):
    page = visit(report() | {"devices": [dict.fromkeys(device()) | {"index": 0}], "instance": None})
    unknown = {name for name in each_section(page) if "unknown" in page.locator("main").inner_text().lower()}
    assert len(unknown) == 12


def test_light_and_dark(visit):
    def brightness(scheme):
        page = visit(report(device()), color_scheme=scheme)
        colours = page.evaluate(
            "(({color, backgroundColor}) => [color, backgroundColor])(getComputedStyle(document.body))"
        )
        return [int(re.search(r"\d+", colour)[0]) for colour in colours]

    (dark_text, light_page), (light_text, dark_page) = brightness("light"), brightness("dark")
    assert max(dark_text, dark_page) < 60 and min(light_text, light_page) > 200


def test_print_has_every_section_in_light_colours(visit):
    page = visit(report(device()), color_scheme="dark")
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    for name in ("rayQuery", "VK_FORMAT_R8_UNORM", "families/0", "drivers/0"):
        expect(row(page, name)).to_be_visible()
    expect(page.get_by_role("searchbox")).to_be_hidden()
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    expect(row(page, "rayQuery")).to_have_count(0)


@pytest.fixture(scope="module")
def everything(new_machine):
    machine = new_machine()
    Driver(machine, Device.everything(features="mixed"))
    return machine.report(status=None)


def test_nothing_spills_over_a_phone(visit, everything):
    page = visit(everything, **PHONE)
    widths = {name: page.evaluate("document.documentElement.scrollWidth") for name in each_section(page)}
    assert widths == dict.fromkeys(widths, 360)


def test_eight_gpus_cost_only_what_is_on_show(visit, everything):
    page = visit(everything | {"devices": [everything["devices"][0] | {"index": n} for n in range(8)]})
    expect(page.locator(".gpu")).to_have_count(8)
    assert page.locator("*").count() < 2000
    page.get_by_role("searchbox").fill("e")
    expect(page.get_by_role("status")).to_contain_text("results on GPU 0")
    assert page.locator("main tr").count() < 500
