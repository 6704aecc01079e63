"""The survey's page, in Chromium."""

import json

import pytest

MARKUP = "</script><img src=x onerror=alert(1)>"


@pytest.fixture
def show(capsdump, page, tmp_path):
    def open_page(*arguments):
        capsdump("survey", *arguments, "-o", tmp_path / "survey.html", status=0)
        page.goto((tmp_path / "survey.html").as_uri())
        return page

    return open_page


def find(page, name):
    page.get_by_role("searchbox").fill(name)
    return page.locator("tr.topic").filter(has=page.get_by_text(name, exact=True))


def cells(rows):
    return [row.split() for row in rows.all_inner_texts()]


def test_search_shares_and_histograms(devices, show):
    for size in (4096, 8192, 8192, 16384):
        devices.add(limits={"maxImageDimension2D": size}, features={"depthBounds": size > 4096})
    devices.add(system="windows", extensions=["VK_KHR_ray_query", "VK_ACME_private"])
    page = show(devices.folder)
    assert find(page, "depthBounds").locator("td").all_inner_texts() == ["60.0%", "75%", "0%"]
    assert find(page, "rayQuery").locator("td").all_inner_texts() == ["0%", "0%", "unknown"]
    assert find(page, "VK_ACME_private").locator("td").first.inner_text() == "20.0%"
    find(page, "maxImageDimension2D").click()
    assert cells(page.locator(".histogram tbody tr")) == [
        ["4,096", "1", "20.0%", "100%"],
        ["8,192", "2", "40.0%", "80.0%"],
        ["16,384", "2", "40.0%", "40.0%"],
    ]
    page.locator(".segment", has_text="Windows").click()
    assert cells(page.locator(".histogram tbody tr")) == [["16,384", "1", "100%", "100%"]]
    find(page, "VK_FORMAT_R8_UNORM").click()
    assert "sampled image" in page.locator("tr.opened").inner_text()


def test_driver_versions(devices, show):
    for model, minor, has_it in ((1, 2, 1), (2, 3, 0), (2, 4, 1)):
        devices.add(model, version=(22, minor, 0), features={"depthBounds": has_it})
    page = show(devices.folder)
    find(page, "depthBounds").click()
    assert page.locator(".arrivals tbody code").all_inner_texts() == ["22.2.0", "22.4.0"]


def test_requirements_and_text_from_reports(devices, show):
    devices.add(deviceName=MARKUP, extensions=[MARKUP])
    devices.add(features={"depthBounds": 1})
    page = show(devices.folder, "--require", "depthBounds", "--by", "name", "--show", "name")
    assert page.locator(".verdict").inner_text().startswith("50.0% pass, 50.0% fail")
    assert "depthBounds: needs true" in page.locator(".blockers").inner_text()
    assert page.locator(".segment", has_text=MARKUP).count() == 1 and find(page, MARKUP).count() == 1


def test_every_row_of_real_reports_opens(sample, show, tmp_path):
    page = show(*sample)
    assert (tmp_path / "survey.html").stat().st_size < 2_000_000
    texts = page.evaluate("survey.topics.map((topic) => topicDetails(topic, survey.segments[0]).textContent)")
    assert (
        len(texts) > 1800 and [text for text in texts if "undefined" in text.split() or "NaN%" in text] == []
    )
    page.set_viewport_size({"width": 375, "height": 700})
    find(page, "maxImageDimension2D").click()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_no_population_makes_it_large(devices, capsdump, shared, tmp_path):
    """Every device has its own vendor, driver version, extensions and value of each number."""
    real = json.loads(next(shared.glob("reports/capsviewer/38509_*")).read_bytes())
    for number in range(300):
        real["environment"]["name"] = ["windows", "arch", "android", "osx", "ios", "freebsd"][number % 6]
        real["properties"] |= {
            "vendorID": 1 + number % 40,
            "deviceID": number + 1,
            "driverVersion": number << 22,
        }
        real["properties"]["limits"] = {
            key: 10**9 + 1000 * number + place if isinstance(value, int) and value > 1 else value
            for place, (key, value) in enumerate(real["properties"]["limits"].items())
        }
        for place, row in enumerate(real["extended"]["deviceproperties2"]):
            if str(row["value"]).isdigit():
                row["value"] = str(2 * 10**9 + 1000 * number + place)
        real["formats"] = [
            [each, dict.fromkeys(flags, 2**31 - 1 - number)] for each, flags in real["formats"]
        ]
        own = [
            {"extensionName": f"VK_ACME_{'long' * 20}_{number}_{each}", "specVersion": 1} for each in range(5)
        ]
        (devices.folder / f"{number}.json").write_text(
            json.dumps(real | {"extensions": real["extensions"] + own})
        )
    assert len(devices.run("--html", "--by", "driverVersion").output) < 5_000_000
