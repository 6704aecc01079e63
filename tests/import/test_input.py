"""Files as people save them, and files that are wrong."""

import json

import pytest

from support.foreign import SAMPLES, block, capsviewer, imported, imported_device, vulkaninfo

MAX_FILE_SIZE = 128 << 20
SAVED_FORMS = {
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "line comments": lambda text: "// mine\n" + text.replace("{\n", '{ // a "note\n') + "\n// end",
    "block comments": lambda text: "/* [[ */" + text.replace(": {", ": /* x */ {"),
    "trailing commas": lambda text: text.replace("\n  }", ",\n  }").replace("}\n  ]", "},\n  ]"),
    "one line": lambda text: json.dumps(json.loads(text)),
    "sorted keys": lambda text: json.dumps(json.loads(text), sort_keys=True),
}


def refusal(machine, content):
    """What capsdump says of a file that it must refuse."""
    (machine.home / "bad.json").write_bytes(content.encode() if isinstance(content, str) else content)
    result = machine.run("--from", "bad.json", "--json", status=2)
    assert result.output == b""
    return result.stderr


@pytest.mark.parametrize("form", SAVED_FORMS)
@pytest.mark.parametrize("kind", [*SAMPLES, "capsdump"])
def test_saved_forms_read_as_the_clean_file(machine, kind, form):
    document = SAMPLES[kind]() if kind in SAMPLES else imported(machine, capsviewer())
    clean = json.dumps(document, indent=2)
    saved = SAVED_FORMS[form](clean)
    assert saved != clean
    assert imported(machine, saved) == imported(machine, clean)


def test_a_raw_line_break_in_a_string_is_kept(machine):
    text = json.dumps(capsviewer()).replace("Small GPU", "Small\nGPU \u00e9")
    assert imported_device(machine, text)["summary"]["name"] == "Small\nGPU \u00e9"


def test_vulkaninfos_numbered_array_items(machine):
    document = vulkaninfo()
    block(document)["properties"]["VkPhysicalDeviceLayeredApiPropertiesListKHR"] = {"pLayeredApis": "HERE"}
    items = '["0": {"deviceName": "Metal"}, "1": {"deviceName": "GL"}]'
    properties = imported_device(machine, json.dumps(document).replace('"HERE"', items))["properties"]
    apis = properties["VkPhysicalDeviceLayeredApiPropertiesListKHR"]["pLayeredApis"]
    assert [api["deviceName"] for api in apis] == ["Metal", "GL"]


WRONG_FILES = {
    "empty": ("", "bad.json:1: the file is empty"),
    "blank": (" \n\n", "bad.json:1: the file is empty"),
    "only a mark": ("\ufeff", "bad.json:1: the file is empty"),
    "cut off": ('{\n"a": [1,\n2', "bad.json:3: the file is cut off"),
    "cut off in a string": ('{\n"a": "b', "bad.json:2: the file is cut off"),
    "cut off in a comment": ("{\n/* x", "bad.json:2: the file is cut off"),
    "no comma": ('{\n"a": 1\n"b": 2}', "bad.json:3: not valid JSON"),
    "no closing quote": ('{\n"a": "b,\n"c": 2}', "bad.json:2: not valid JSON"),
    "a bare NaN": ('{"a": NaN}', "at `NaN}`"),
    "pasted from Markdown": ("```json\n{}\n```\n", "Markdown code fence"),
    "two documents": ("{}\n{}\n", "bad.json#1: this JSON is not a report"),
    "UTF-16 LE, no mark": ('{"a": 1}'.encode("utf-16-le"), "bad.json:1: this is UTF-16"),
    "UTF-16 BE, no mark": ('{"a": 1}'.encode("utf-16-be"), "bad.json:1: this is UTF-16"),
    "Latin-1": ('{\n"a": "caf\u00e9 x"}'.encode("latin-1"), "bad.json:2: this line is not UTF-8"),
    "only vulkaninfo's banner": ("WARNING: x\r\n=====\r\nVULKANINFO\r\n=====\r\n", "before its first GPU"),
    "only the head of its page": ("<!doctype html>\n<title>vulkaninfo</title>", "before its first GPU"),
    "another page": ("<html>404</html>", "this is HTML or XML"),
    "DevSim": (
        '{"$schema": "https://schema.khronos.org/vulkan/devsim_1_0_0.json#"}',
        "a DevSim file, but damaged",
    ),
    "other JSON": ('{"name": "left-pad"}', "bad.json: this JSON is not a report"),
    "an array": ("[1]", "bad.json: this JSON is not a report"),
    "requirements": (
        '{"capabilities": {}, "profiles": {"VP_X": {}}}',
        "bad.json: this is a requirements file",
    ),
    "no device": ('{"profiles": {"VP_GPUINFO_x": {}}}', "has VkPhysicalDeviceProperties"),
    "no properties": ('{"environment": {}, "properties": 3}', "VulkanCapsViewer report, but damaged"),
    "too deep": ("\n" + "[" * 65 + "]" * 65, "bad.json:2: nested deeper than the limit of 64"),
    "too deep and large": ('{"a":' * (2 << 20), "bad.json:1: nested deeper than the limit of 64"),
}


@pytest.mark.parametrize("case", WRONG_FILES)
def test_wrong_files_get_their_cause(machine, case):
    content, cause = WRONG_FILES[case]
    assert cause in refusal(machine, content)


def test_every_cut_of_a_file_is_called_cut_off(machine):
    text = '{"schemaVersion": 1, "a": [true, null, -1.5e3, "\\u00e9\u00e9"], "devices": []}'.encode()
    assert [end for end in range(1, len(text)) if "cut off" not in refusal(machine, text[:end])] == []


def test_the_deepest_allowed_file_is_read(machine):
    text = '{"schemaVersion": 2, "devices": [], "a": ' + "[" * 63 + "]" * 63 + "}"
    assert machine.report("--from", "-", input=text, status=4) == json.loads(text)


def test_a_file_past_the_size_limit_is_refused(machine):
    with open(machine.home / "large.json", "wb") as file:
        file.truncate(MAX_FILE_SIZE + 1)
    assert "larger than the limit of 128 MiB" in machine.run("--from", "large.json", status=2).stderr


def test_a_pipe_past_the_size_limit_is_refused(machine):
    result = machine.run("--from", "-", input=b" " * (MAX_FILE_SIZE + 1), status=2)
    assert "standard input: larger than the limit" in result.stderr


def test_an_import_past_the_limit_of_values_is_refused(machine):
    text = json.dumps(capsviewer() | {"queues": [{}] * 1_000_000})
    assert "past the limit of 1000000 keys and values" in refusal(machine, text)


def test_a_long_pipe_is_read_whole(machine):
    assert imported(machine, " " * (5 << 20) + json.dumps(capsviewer())) == imported(machine, capsviewer())


def test_a_folder_and_a_missing_file(machine):
    (machine.home / "reports").mkdir()
    assert "reports: is a folder" in machine.run("--from", "reports", status=2).stderr
    assert "gone.json: cannot read: No such file" in machine.run("--from", "gone.json", status=2).stderr
