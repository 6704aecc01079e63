"""Where the tests find the build and what scripts/setup installed."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CAPSDUMP_BUILD", ROOT / "build")).resolve()
CAPSDUMP = BUILD / "capsdump"
DEPS = ROOT / ".deps"
CONDA = DEPS / "conda"
KHRONOS = DEPS / "khronos"
SHARED = ROOT.parent / "shared"


def installed(path, what):
    """Returns the path of an optional dependency. Without it the test is skipped, or in CI fails."""
    if not Path(path).exists():
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"{what} is not installed ({path}): see scripts/setup")
    return Path(path)
