"""A diff that a person can read."""

import pytest

from support import real_drivers
from support.audit import SAMPLED, STORAGE, device, diff, report


@pytest.fixture(scope="module")
def two_mesas(new_machine):
    """A machine with old.json and new.json, from lavapipe 22.3 and 26.2."""
    old, new = new_machine(), new_machine()
    real_drivers.add_lavapipe(old)
    real_drivers.add_new_lavapipe(new)
    old.run("-o", new.home / "old.json", status=0)
    new.run("-o", "new.json", status=0)
    return new


@pytest.mark.parametrize("files", [("old.json", "new.json"), ("new.json", "old.json")])
def test_four_years_of_mesa_fit_on_a_screen(two_mesas, files):
    text = two_mesas.run("diff", *files, status=1).stdout
    lines = text.splitlines()
    assert len(lines) <= 50 and max(map(len, lines)) <= 100
    assert any("Vulkan" in line and "1.3." in line and "1.4." in line for line in lines[:6])
    order = ["Driver", "ray-tracing", "VK_KHR_acceleration_structure", "Losses", "Gains", "--text"]
    assert sorted(order, key=text.index) == order


def test_text_has_it_all(two_mesas):
    text = two_mesas.run("diff", "old.json", "new.json", "--text", status=1).stdout
    changes = two_mesas.run("diff", "old.json", "new.json", "--json").json["changes"]
    assert len(changes) > 700 and all(f" {change['path']}: " in text for change in changes)
    assert text.index("Vulkan") < text.index("ray-tracing") < text.index("Losses")


def test_the_groups_say_just_what_the_changes_of_formats_say(two_mesas):
    found = two_mesas.run("diff", "old.json", "new.json", "--json").json
    groups = found["devices"][0]["formats"]
    grouped = [
        (group["effect"], format, flag, member)
        for group in groups
        for format in group["formats"]
        for flag in group["flags"]
        for member in group["members"]
    ]
    single = set()
    for change in (change for change in found["changes"] if change["path"].startswith("formats.")):
        _, format, _, member = change["path"].split(".")
        for effect, flags in (
            ("loss", change.get("lost", change["before"])),
            ("gain", change.get("gained", change["after"])),
        ):
            for flag in flags or []:
                short = flag.removeprefix("VK_FORMAT_FEATURE_").removeprefix("2_").split("_BIT")[0]
                single.add((effect, format.removeprefix("VK_FORMAT_"), short, member))
    assert sorted(grouped) == sorted(single)
    assert len(groups) < len(single) / 20


def test_the_page_follows_the_same_order(two_mesas, page):
    two_mesas.run("diff", "old.json", "new.json", "-o", "diff.html", status=1)
    page.goto((two_mesas.home / "diff.html").as_uri())
    text = page.inner_text("body")
    order = ["Vulkan", "ray-tracing", "Extensions", "Losses", "Gains"]
    assert sorted(order, key=text.index) == order
    assert page.locator(".effect-loss tr.formats").count() == 2
    page.get_by_role("searchbox").fill("R64_UINT bufferFeatures")
    assert page.locator("tr.entry").count() == 1


def with_formats(flags, **options):
    made = device(**options)
    made["formats"] = {
        f"VK_FORMAT_{name}": {"VkFormatProperties": {"optimalTilingFeatures": flags}}
        for name in ("R8_UNORM", "R8_SRGB")
    }
    return made


def test_cards_that_changed_alike_are_shown_once(machine):
    before = report(*(with_formats([SAMPLED, STORAGE], uuid=str(n + 1)) for n in range(4)))
    after = report(*(with_formats([SAMPLED], uuid=str(n + 1), wideLines=n != 3) for n in range(4)))
    text = diff(machine, before, after, status=1).stdout
    assert "GPUs 0, 1, 2: Test GPU" in text
    assert text.count("2 formats lost STORAGE_IMAGE (optimal): R8_SRGB, R8_UNORM") == 2
    assert text.index("GPU 3: ", text.index("Losses")) < text.index("- wideLines")


def test_a_lost_device_and_headline(machine):
    after = report(device("A", meshShader=False))
    text = diff(machine, report(device("A"), device("B")), after, status=1).stdout
    assert "lost mesh-shader" in text and "GPU 1: B is gone" in text


def test_a_skipped_probe_is_no_change(machine):
    after = device()
    after["probes"]["compute"] = {"status": "skipped"}
    found = diff(machine, report(device()), report(after), "--json", status=0).json
    assert [entry["path"] for entry in found["notCompared"]] == ["probes.compute"]


def test_long_lists_take_no_quadratic_time(machine):
    """Compared item by item, these would take minutes."""
    count = 50_000

    def large(numbers, answer):
        made = device()
        made["extensions"] = {f"VK_ACME_n{n}": 1 for n in numbers}
        made["properties"]["VkPhysicalDeviceHostImageCopyProperties"]["pCopySrcLayouts"] = [
            f"L{n}" for n in numbers
        ]
        made["queries"]["vkGetPhysicalDeviceDescriptorSizeEXT"] = [
            {"input": {"n": n}, "output": answer} for n in numbers
        ]
        return report(made)

    before, after = large(range(count), None), large(range(count, 0, -1), 4)
    after["devices"][0]["queries"]["vkGetPhysicalDeviceDescriptorSizeEXT"] += [
        {"input": {"n": n, "more": 1}, "output": 4} for n in range(count)
    ]
    assert "2 lost, 2 gained" in diff(machine, before, after, status=1, timeout=20).stdout


def test_limits_go_before_revisions_and_rows_are_counted(machine):
    def card(revision, sizes, **members):
        made = device(**members)
        made["extensions"] |= {f"VK_ACME_n{n}": revision for n in range(30)}
        rows = [{"input": {"n": n}, "output": 4} for n in range(sizes)]
        made["queries"]["vkGetPhysicalDeviceDescriptorSizeEXT"] = rows
        return report(made)

    text = diff(machine, card(2, 40), card(1, 1, maxImageDimension2D=8192), status=1).stdout
    first, second, third = text[text.index("Losses") :].splitlines()[1:4]
    assert (first, second) == ("  - maxImageDimension2D: 16384 -> 8192", "  - DescriptorSizeEXT: 39 changes")
    assert "VK_ACME" in third


def test_machines_with_no_device_in_common_point_to_best(machine):
    first, second, third = (device(name, wideLines=name != "C") | {"probes": {}} for name in "ABC")
    files = report(first, second), report(third)
    assert "--device best" in diff(machine, *files, status=1).stdout
    assert "- wideLines" in diff(machine, *files, "--device", "best", status=1).stdout
