"""docs/problems.md has the rows of the diagnosis's tables, in their order."""

import re

import pytest

from support.paths import ROOT

MANUAL = (ROOT / "docs/problems.md").read_text()


def rows_in_source(file, table):
    source = re.sub(r'"\s+"', "", (ROOT / "src/capture/diagnosis" / file).read_text())
    body = re.search(rf"{table}\[\] = {{(.*?)\n}};", source, re.S)[1]
    cells = [
        kind.lower().replace("_", "-") or text.removeprefix(", ") or "(nothing)"
        for kind, text in re.findall(r'PROBLEM_(\w+)|"([^"]*)"', body)
    ]
    assert cells
    return cells


def rows_in_manual(heading):
    lines = MANUAL.split(f"\n{heading}\n")[1].split("\n\n")[0].splitlines()[1:]
    cells = [cell for line in lines for cell in line[2:-2].split(" | ")]
    return [re.sub(r"^`([a-z-]+)`$", r"\1", cell) for cell in cells]


@pytest.mark.parametrize(
    ("file", "table", "heading"),
    [
        ("causes.c", "CAUSES", "| Code | Vulkan cannot see the GPU, because | Cure |"),
        ("no_gpu.c", "ABSENCES", "| The message goes on | Cure |"),
        ("layers.c", "LAYER_HARMS", "| Code | The layer |"),
        ("layers.c", "LAYER_SOURCES", "| The message starts | Cure |"),
    ],
)
def test_the_manual_has_the_table(file, table, heading):
    assert rows_in_manual(heading) == rows_in_source(file, table)


def test_the_manual_names_the_problems_of_saved_and_imported_reports():
    sources = "".join(
        path.read_text() for folder in ("model", "formats") for path in (ROOT / "src" / folder).rglob("*.c")
    )
    found = {
        *re.findall(r'\(Problem\)\{"\w+", "([a-z-]+)"', sources),
        *re.findall(r'"(import-[a-z-]+)"', sources),
    }
    assert len(found) > 5
    assert [code for code in found if f"`{code}`" not in MANUAL] == []
