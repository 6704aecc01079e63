"""Writes the expressions of the tests into the folder given."""

import sys
from pathlib import Path

from query.test_require import CASES

COMPOUND = [
    "not (wideLines or sparse) and name~'G''PU'",
    "matrices[AType=FLOAT16 and not MSize<16] or gpus>=1",
    "AType=FLOAT16 and ResultType=SINT32 and memoryHeaps.size>1 and memoryHeaps.flags=DEVICE_LOCAL",
    "queueFamilies[dataGraph[pProfiles[name=PRO-INT]]] and host.pciGpus[link.width>=16]",
    "probes and videoProfiles[maxDpbSlots>1] and host.link.width>1",
]

for number, expression in enumerate([*(text for text, _ in CASES), *COMPOUND]):
    Path(sys.argv[1], f"seed{number}").write_text(expression)
