"""Writes the requirement files of the tests into the folder given."""

import json
import sys
from pathlib import Path

from query.test_check import ARMS, BLOCKS, NOT_UNDERSTOOD
from support.audit import profile, requirements

profiles = {"VP_A_a": profile(["fail", "narrow"], optionals=["pass"]), "VP_A_b": profile(profiles=["VP_A_a"])}
blocks = [block for listed in (*BLOCKS.values(), NOT_UNDERSTOOD) for block in listed]
for number, seed in enumerate([*map(requirements, blocks), {"capabilities": ARMS, "profiles": profiles}]):
    Path(sys.argv[1], f"seed{number}").write_text(json.dumps(seed))
