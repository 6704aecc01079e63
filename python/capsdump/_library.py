"""libcapsdump through ctypes: the calls of capsdump.h, and the freeing of what they give."""

from __future__ import annotations

import ctypes
import os
import sys
import weakref
from collections.abc import Callable, Mapping, Sequence
from ctypes import POINTER, byref, c_char_p, c_int, c_size_t, c_void_p, py_object
from enum import IntEnum
from typing import Union

Path = Union[str, "os.PathLike[str]"]
OptionValue = Union[None, bool, int, float, Path, Sequence[Path]]


class Error(Exception):
    """Nothing was done. The message says why, as the command would."""


class Status(IntEnum):
    """The command's exit status. Status 2 is raised as an Error."""

    OK = 0
    NO = 1
    INCOMPLETE = 3
    NO_DEVICE = 4


_FILE = {"win32": "capsdump.dll", "darwin": "libcapsdump.dylib"}.get(sys.platform, "libcapsdump.so")
_Listener = ctypes.CFUNCTYPE(None, py_object, c_char_p)
# It runs no Python code. An exception in a callback is lost, and that could be a KeyboardInterrupt.
_KEEP_MESSAGE = _Listener(list.append)
_OUT, _TEXTS = POINTER(c_void_p), POINTER(c_char_p)
_SIGNATURES: dict[str, tuple[type | None, list[type]]] = {
    "version": (c_char_p, []),
    "error": (c_char_p, []),
    "format_of": (c_char_p, [c_char_p]),
    "free": (None, [c_void_p]),
    "options_new": (c_void_p, []),
    "options_set": (c_int, [c_void_p, c_char_p, c_char_p]),
    "options_on_message": (None, [c_void_p, _Listener, py_object]),
    "options_free": (None, [c_void_p]),
    "capture": (c_int, [c_void_p, _OUT]),
    "load": (c_int, [c_char_p, c_void_p, _OUT]),
    "parse": (c_int, [c_char_p, c_size_t, c_void_p, _OUT]),
    "device_count": (c_size_t, [c_void_p]),
    "report_free": (None, [c_void_p]),
    "read_json": (c_int, [c_void_p, c_size_t, c_char_p, _OUT]),
    "show": (c_int, [c_void_p, c_void_p, _OUT]),
    "check": (c_int, [c_void_p, _TEXTS, c_size_t, c_void_p, _OUT]),
    "pick": (c_int, [c_void_p, c_void_p, POINTER(c_size_t), _OUT]),
    "diff": (c_int, [c_void_p, c_void_p, c_void_p, _OUT]),
    "audit": (c_int, [_TEXTS, c_size_t, c_void_p, _OUT]),
    "survey": (c_int, [_TEXTS, c_size_t, c_void_p, _OUT]),
    "render_text": (c_int, [c_void_p, _OUT]),
    "save": (c_int, [c_void_p, c_char_p]),
    "result_free": (None, [c_void_p]),
}

c = ctypes.CDLL(os.path.join(os.path.dirname(__file__), _FILE))
for _name, (_result, _parameters) in _SIGNATURES.items():
    _function = getattr(c, f"capsdump_{_name}")
    _function.restype, _function.argtypes = _result, _parameters


def checked(status: int) -> Status:
    if status == 2:
        raise Error(c.capsdump_error().decode(errors="replace"))
    return Status(status)


def encode(text: Path) -> bytes:
    """C would stop reading at a NUL, and answer another question."""
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise Error(f"{text!r} holds a NUL")
    return encoded


def encode_all(texts: Path | Sequence[Path]) -> tuple[ctypes.Array[c_char_p], int]:
    encoded = [encode(text) for text in as_list(texts)]
    return (c_char_p * len(encoded))(*encoded), len(encoded)


def as_list(texts: Path | Sequence[Path]) -> list[Path]:
    return [texts] if isinstance(texts, (str, os.PathLike)) else list(texts)


class Handle:
    """One of C's objects, which is freed with this one. ctypes passes it as its pointer."""

    def __init__(self, pointer: int | None, free: Callable[[c_void_p], None]) -> None:
        self._as_parameter_ = c_void_p(pointer)
        # At exit another thread may still be using it.
        weakref.finalize(self, free, self._as_parameter_).atexit = False


class Options(Handle):
    """The command's long options, with _ for -. A list gives one several times."""

    def __init__(self, values: Mapping[str, OptionValue]) -> None:
        super().__init__(c.capsdump_options_new(), c.capsdump_options_free)
        if not self._as_parameter_:
            raise MemoryError
        self._messages: list[bytes] = []
        c.capsdump_options_on_message(self, _KEEP_MESSAGE, self._messages)
        for keyword, value in values.items():
            name = encode(keyword.replace("_", "-"))
            if value is True:
                checked(c.capsdump_options_set(self, name, None))
            elif value is not None and value is not False:
                for item in as_list(str(value) if isinstance(value, (int, float)) else value):
                    checked(c.capsdump_options_set(self, name, encode(item)))

    @property
    def messages(self) -> list[str]:
        return [message.decode(errors="replace") for message in self._messages]


def make(
    function: Callable[..., int], free: Callable[[c_void_p], None], *arguments: object
) -> tuple[Status, Handle]:
    """Calls a function whose last parameter receives an object."""
    made = c_void_p()
    status = function(*arguments, byref(made))
    handle = Handle(made.value, free)
    return checked(status), handle


def make_text(function: Callable[..., int], *arguments: object) -> tuple[Status, str | None]:
    status, handle = make(function, c.capsdump_free, *arguments)
    return status, ctypes.string_at(handle._as_parameter_).decode() if handle._as_parameter_ else None
