"""Over the whole population, get, check, the summary and the labels say the same of each capability.

Four processes for each of 6,000 reports would take minutes, so this calls the library that the command calls.
"""

import ctypes
import json
import re
from collections import Counter

import pytest

from support.builds import sanitizers
from support.paths import BUILD
from support.real_drivers import require_native_build

# Each headline, and the bare name that people would take for the same thing.
BARE_NAMES = {
    "ray-tracing": "rayTracingPipeline",
    "ray-query": "rayQuery",
    "mesh-shader": "meshShader",
    "cooperative-matrix": "cooperativeMatrix",
    "generated-commands": "deviceGeneratedCommands",
    "generated-compute": "deviceGeneratedCompute",
    "buffer-address": "bufferDeviceAddress",
    "sparse": "sparseBinding",
    "video-decode": "VK_KHR_video_decode_queue",
    "video-encode": "VK_KHR_video_encode_queue",
    "tosa": "VK_ARM_data_graph_instruction_set_tosa",
    "fp64": "shaderFloat64",
    "fp16": "shaderFloat16",
    "bf16": "shaderBFloat16Type",
    "fp8": "shaderFloat8",
    "int64": "shaderInt64",
    "int8": "shaderInt8",
}
NAMES = [*BARE_NAMES, *BARE_NAMES.values()]
ERROR = 2


class Library:
    def __init__(self):
        self.c = ctypes.CDLL(str(BUILD / "libcapsdump.so"))
        self.c.capsdump_options_new.restype = ctypes.c_void_p

    def options(self, *settings):
        made = ctypes.c_void_p(self.c.capsdump_options_new())
        for name, value in settings:
            assert self.c.capsdump_options_set(made, name.encode(), value.encode()) == 0
        return made

    def load(self, path):
        report = ctypes.c_void_p()
        return None if self.c.capsdump_load(bytes(path), None, ctypes.byref(report)) == ERROR else report

    def text(self, command, *arguments):
        result, text = ctypes.c_void_p(), ctypes.c_char_p()
        assert getattr(self.c, f"capsdump_{command}")(*arguments, ctypes.byref(result)) != ERROR
        self.c.capsdump_render_text(result, ctypes.byref(text))
        rendered = text.value.decode()
        self.c.capsdump_free(text)
        self.c.capsdump_result_free(result)
        return rendered


def from_summary(text):
    rows = re.findall(r"^ +(Has|Lacks|Unknown) +(.*(?:\n {6,}.*)*)", text, re.MULTILINE)
    support = {"Has": True, "Lacks": False, "Unknown": None}
    return {name: support[label] for label, names in rows for name in re.findall(r"[\w-]+", names)}


def from_labels(text):
    labels = dict(re.findall(r"/([\w-]+)=(.*)", text))
    return labels["gpus"] != "0" and {name: json.loads(labels.get(name, "null")) for name in BARE_NAMES}


def from_get(text):
    values = dict(line.split(" = ") for line in text.splitlines())
    return {
        name: None if values[name] == "unknown" else values[name] not in {"false", "unsupported"}
        for name in NAMES
    }


def from_check(text):
    unmet = {
        name: verdict
        for verdict, name in re.findall(r"^    (fail|unknown) +not not (\S+)", text, re.MULTILINE)
    }
    return {name: {"fail": False, "unknown": None}.get(unmet.get(name), True) for name in NAMES}


def test_no_two_of_them_disagree(population):
    require_native_build()
    if sanitizers():
        pytest.skip("only a sanitized host can load a sanitized library")
    library = Library()
    labels = library.options(("format", "labels"))
    # Under `not not`, a requirement goes by its own text.
    required = library.options(*(("require", f"not not {name}") for name in NAMES))
    names = (ctypes.c_char_p * len(NAMES))(*(name.encode() for name in NAMES)), ctypes.c_size_t(len(NAMES))
    seen = Counter()
    paths = sorted(population.glob("*.json"))
    for path in paths:
        if not (report := library.load(path)):
            continue
        summary = from_summary(library.text("show", report, None))
        assert summary.keys() == BARE_NAMES.keys(), path
        expected = summary | {bare: summary[headline] for headline, bare in BARE_NAMES.items()}
        assert from_labels(library.text("show", report, labels)) in (summary, False), path
        assert from_check(library.text("check", report, None, ctypes.c_size_t(0), required)) == expected, path
        got = from_get(library.text("get", report, *names, None))
        # `get tosa` lists the profiles, which no imported report holds.
        assert got == expected | {"tosa": expected["tosa"] and None}, path
        library.c.capsdump_report_free(report)
        seen.update([*summary.items(), "read"])
    assert seen["read"] >= len(paths) * 0.99
    assert sum(bool(seen[name, True] and seen[name, False]) for name in BARE_NAMES) >= 14
    assert any(seen[name, None] for name in BARE_NAMES)
