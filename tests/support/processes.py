"""Watching the processes that a run of capsdump makes."""

import signal
import time
from contextlib import suppress
from pathlib import Path


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)


def processes_using(library):
    """The ids of the live processes that have this library loaded."""
    found = []
    for maps in Path("/proc").glob("[0-9]*/maps"):
        with suppress(OSError):
            if str(library).encode() in maps.read_bytes():
                found.append(int(maps.parent.name))
    return found


def heed_sigint():
    """A preexec_fn. A background job starts with SIGINT ignored, and its children inherit that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
