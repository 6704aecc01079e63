"""What a machine's GPUs can do in Vulkan, asked so that no driver can crash or hang Python.

    report = capsdump.capture()
    report.devices[0].get("maxPushConstantsSize")
    report.check("vramBytes>=16GiB").verdict
    report.pick("fp16")

Keyword options are the command's long options, with _ for -: every_device=True, require=["fp16", "bf16"].
"""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from ctypes import byref, c_size_t
from typing import Any, Literal

from ._library import (
    Error,
    Options,
    OptionValue,
    Path,
    Status,
    as_list,
    c,
    checked,
    encode,
    encode_all,
    make,
    make_text,
)

__all__ = [
    "Check",
    "Device",
    "Error",
    "Report",
    "Result",
    "Status",
    "audit",
    "capture",
    "load",
    "loads",
    "survey",
]
__version__: str = c.capsdump_version().decode()

Verdict = Literal["pass", "fail", "unknown"]
State = Literal["present", "unsupported", "unknown"]
_STATES: dict[Status, State] = {Status.OK: "present", Status.NO: "unsupported", Status.INCOMPLETE: "unknown"}


class Result:
    """A command's answer, in the format that was asked for: JSON by default. It is true only for status 0."""

    def __init__(
        self, command: Callable[..., int], arguments: Sequence[object], options: dict[str, OptionValue]
    ) -> None:
        given = Options({"format": "json", **options})
        self.status, self._handle = make(command, c.capsdump_result_free, *arguments, given)
        self.messages: list[str] = given.messages

    def __bool__(self) -> bool:
        return self.status == Status.OK

    def __repr__(self) -> str:
        return f"<capsdump.{type(self).__name__} {self.status.name}>"

    @property
    def text(self) -> str:
        return make_text(c.capsdump_render_text, self._handle)[1] or ""

    def to_dict(self) -> dict[str, Any]:
        document: dict[str, Any] = json.loads(self.text)
        return document

    def save(self, path: Path) -> None:
        """Writes the file whole or not at all, as -o does."""
        checked(c.capsdump_save(self._handle, encode(path)))


class Check(Result):
    @property
    def verdict(self) -> Verdict:
        verdicts: dict[Status, Verdict] = {Status.OK: "pass", Status.INCOMPLETE: "unknown"}
        return verdicts.get(self.status, "fail")


class Device:
    """One device of a report."""

    def __init__(self, report: Report, place: int) -> None:
        self._report, self._place = report._handle, place

    def _read(self, name: str) -> tuple[Status, str | None]:
        return make_text(c.capsdump_read_json, self._report, self._place, encode(name))

    def get(self, name: str) -> Any:
        """The value of any name that `capsdump get` takes. Without one it is None; state() says why."""
        return json.loads(self._read(name)[1] or "null")

    def state(self, name: str) -> State:
        return _STATES[self._read(name)[0]]

    @property
    def index(self) -> int:
        return int(self.get("index"))

    @property
    def name(self) -> str | None:
        name: str | None = self.get("name")
        return name

    def __repr__(self) -> str:
        return f"<capsdump.Device {self.index} {self.name!r}>"


class Report:
    """A machine's devices. capture(), load() and loads() make one. Threads may share it."""

    def __init__(
        self, source: Callable[..., int], arguments: Sequence[object], options: dict[str, OptionValue]
    ) -> None:
        given = Options(options)
        self.status, self._handle = make(source, c.capsdump_report_free, *arguments, given)
        self.messages: list[str] = given.messages
        self.devices = [Device(self, place) for place in range(c.capsdump_device_count(self._handle))]

    def __repr__(self) -> str:
        return f"<capsdump.Report {self.devices}>"

    def check(self, *requirements: str, against: Path | Sequence[Path] = (), **options: OptionValue) -> Check:
        """Whether a GPU meets the expressions, and the Vulkan Profiles of `against`."""
        return Check(
            c.capsdump_check, [self._handle, *encode_all(against)], _requiring(requirements, options)
        )

    def pick(self, *requirements: str, **options: OptionValue) -> Device | None:
        """The best GPU that meets the expressions."""
        given = Options(_requiring(requirements, options))
        place = c_size_t()
        checked(c.capsdump_pick(self._handle, given, byref(place), None))
        return self.devices[place.value] if place.value < len(self.devices) else None

    def diff(self, after: Report, **options: OptionValue) -> Result:
        """What changed from this report to another. The result is true if nothing did."""
        return Result(c.capsdump_diff, [self._handle, after._handle], options)

    def render(self, format: str = "summary", **options: OptionValue) -> str:
        return self._show(format, options).text

    def save(self, path: Path, format: str | None = None, **options: OptionValue) -> None:
        """In the format that the file's name asks for, or else as JSON."""
        self._show(format or (c.capsdump_format_of(encode(path)) or b"json").decode(), options).save(path)

    def to_dict(self) -> dict[str, Any]:
        return self._show("json", {}).to_dict()

    def _show(self, format: str, options: dict[str, OptionValue]) -> Result:
        return Result(c.capsdump_show, [self._handle], {**options, "format": format})


def _requiring(requirements: Sequence[str], options: dict[str, Any]) -> dict[str, OptionValue]:
    return {**options, "require": [*requirements, *as_list(options.get("require") or ())]}


def capture(**options: OptionValue) -> Report:
    """Asks this machine's drivers. One that fails is a problem in the report, not an exception."""
    return Report(c.capsdump_capture, [], options)


def load(path: Path, **options: OptionValue) -> Report:
    """Reads any file that the command reads."""
    return Report(c.capsdump_load, [encode(path)], options)


def loads(contents: str | bytes, **options: OptionValue) -> Report:
    """As load(), from memory."""
    data = contents.encode() if isinstance(contents, str) else bytes(contents)
    return Report(c.capsdump_parse, [data, len(data)], options)


def audit(paths: Path | Sequence[Path], **options: OptionValue) -> Result:
    """`capsdump fleet`. The result is true if there is no finding."""
    return Result(c.capsdump_audit, encode_all(paths), options)


def survey(paths: Path | Sequence[Path], **options: OptionValue) -> Result:
    """`capsdump survey`."""
    return Result(c.capsdump_survey, encode_all(paths), options)
