"""The committed SPIR-V is what its sources give."""

import subprocess

from support.paths import DEPS, ROOT, installed


def binaries(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.spv")}


def test_the_spirv_is_up_to_date(tmp_path):
    installed(DEPS / "shader-tools/bin/glslang", "conda-forge's glslang")
    subprocess.run([ROOT / "scripts/build-shaders", tmp_path], check=True)
    assert "scramble.spv" in binaries(tmp_path)
    assert binaries(tmp_path) == binaries(ROOT / "src/worker/probes/shaders"), "run scripts/build-shaders"
