"""Each folder includes only those below it, and all above src/os/ is ISO C."""

import re
from graphlib import TopologicalSorter

import pytest

from support.paths import ROOT

FOUNDATION = ["src/os/os.h", "src/os/compiler.h", "src/base/", "registry/"]
MAY_INCLUDE = {
    "src/os/": [],
    "src/base/": FOUNDATION[:2],
    "registry/": FOUNDATION,
    "src/model/": FOUNDATION,
    "src/formats/": [*FOUNDATION, "src/model/"],
    "src/worker/": [*FOUNDATION, "src/model/"],
    "src/capture/": [
        *FOUNDATION,
        "src/model/",
        "src/formats/",
        "src/worker/protocol.h",
        "src/worker/worker.h",
    ],
    "src/query/": [*FOUNDATION, "src/model/", "src/formats/"],
    "src/fleet/": [*FOUNDATION, "src/model/", "src/formats/", "src/query/"],
    "output/": [*FOUNDATION, "src/model/", "src/query/", "src/fleet/"],
    "src/api/": [
        *FOUNDATION,
        "src/model/",
        "src/formats/",
        "src/query/",
        "src/fleet/",
        "src/capture/",
        "src/worker/worker.h",
        "output/",
        "include/",
    ],
    "src/cli/": ["src/os/os.h", "include/"],
}
ISO_HEADERS = """assert ctype errno float inttypes limits math setjmp stdalign stdarg stdatomic stdbool
    stddef stdint stdio stdlib string time"""
LIBRARY_HEADERS = "archive archive_entry lzma uthash vulkan/vk_platform xxhash yyjson zlib zstd"
# The generator runs only on a developer's machine.
SOURCES = sorted(
    path.relative_to(ROOT).as_posix()
    for folder in ("src", "output", "registry")
    for path in (ROOT / folder).rglob("*.[ch]")
    if "generator" not in path.parts
)
PORTABLE = [name for name in SOURCES if not name.startswith("src/os/")]


def includes(name):
    """The project's headers that a file includes, as paths from the root."""
    folders = [
        (ROOT / name).parent,
        *(ROOT / folder for folder in ("src", "output", "registry", "registry/generated", "include")),
    ]
    return [
        next(folder / header for folder in folders if (folder / header).exists())
        .resolve()
        .relative_to(ROOT)
        .as_posix()
        for header in re.findall(r'#include "(.*)"', (ROOT / name).read_text())
    ]


def test_no_include_goes_the_wrong_way():
    wrong = []
    for name in SOURCES:
        (folder,) = (folder for folder in MAY_INCLUDE if name.startswith(folder))
        wrong += [
            (name, header)
            for header in includes(name)
            if not header.startswith((folder, *MAY_INCLUDE[folder]))
        ]
    assert wrong == []


def test_no_files_of_capture_need_each_other_in_a_circle():
    needs = {}
    for name in (name for name in SOURCES if name.startswith("src/capture/")):
        needs.setdefault(name[:-2], set()).update({header[:-2] for header in includes(name)} - {name[:-2]})
    assert len(list(TopologicalSorter(needs).static_order())) > 10


def test_only_the_os_folder_includes_the_systems_headers():
    allowed = f"{ISO_HEADERS} {LIBRARY_HEADERS}".split()
    found = [
        (name, header)
        for name in PORTABLE
        for header in re.findall(r"#include <(.*)\.h>", (ROOT / name).read_text())
    ]
    assert [(name, header) for name, header in found if header not in allowed] == []


@pytest.mark.parametrize(
    "pattern",
    [
        r"\blong double\b",
        r"\b__(attribute__|builtin_|typeof__)",
        r"#\s*if.*(_WIN32|__linux__|__APPLE__)",
        r"\b(fopen|getenv|exit|system|setlocale|signal|strtok|gmtime|localtime)\(",
    ],
)
def test_only_the_os_folder_has(pattern):
    assert [name for name in PORTABLE if re.search(pattern, (ROOT / name).read_text())] == []
