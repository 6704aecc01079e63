"""Writes the expressions of the tests into the folder given."""

import sys
from pathlib import Path

from audit.test_require import CASES

for number, (expression, _) in enumerate(CASES):
    Path(sys.argv[1], f"seed{number}").write_text(expression)
