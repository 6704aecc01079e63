"""What kind of build is under test, and running the tools that use it."""

import re
import subprocess

from support.paths import BUILD


def sanitizers():
    """Such as "address,undefined", or empty."""
    return re.search(r"^CAPSDUMP_SANITIZE:\w+=(.*)", (BUILD / "CMakeCache.txt").read_text(), re.M)[1]


def output(*command, **options):
    """The standard output of a command that must succeed."""
    run = subprocess.run(command, capture_output=True, text=True, **options)
    assert run.returncode == 0, f"{command}: {run.stdout[-2000:]} {run.stderr[-4000:]}"
    return run.stdout
