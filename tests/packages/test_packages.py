"""What scripts/package writes, and pip's own build."""

import re
import shutil
import sys
import tarfile
import zipfile

import pytest

from support.builds import output
from support.paths import DEPS, ROOT

PACKAGES = ROOT / "build-package"
H200 = ROOT / "tests/fixtures/nvidia-h200.json"
PROCESSORS = ["x86_64", "aarch64"]
GLIBC_LIBRARIES = {"libc.so.6", "libdl.so.2", "libpthread.so.0", "libm.so.6", "librt.so.1"}


def unpack(processor, folder):
    (path,) = PACKAGES.glob(f"capsdump-*-linux-{processor}.tar.gz")
    with tarfile.open(path) as tarball:
        tarball.extractall(folder)
    return folder / path.name.removesuffix(".tar.gz")


def wheel(processor):
    (path,) = PACKAGES.glob(f"capsdump-*-py3-none-manylinux_2_17_{processor}.whl")
    return path


@pytest.mark.parametrize("processor", PROCESSORS)
@pytest.mark.parametrize("name", ["bin/capsdump", "lib/libcapsdump.so"])
def test_a_tarball_needs_only_glibc_2_17(tmp_path, processor, name):
    facts = output("readelf", "--wide", "--dynamic", "--version-info", unpack(processor, tmp_path) / name)
    needed = {name for name in re.findall(r"Shared library: \[(.*)\]", facts) if not name.startswith("ld-")}
    assert "libc.so.6" in needed
    assert needed <= GLIBC_LIBRARIES
    assert max(tuple(map(int, version.split("."))) for version in re.findall(r"GLIBC_([\d.]+)", facts)) <= (
        2,
        17,
    )


def test_the_x86_64_program_alone_captures_lavapipe(lavapipe, tmp_path):
    program = shutil.copy(unpack("x86_64", tmp_path) / "bin/capsdump", tmp_path / "alone")
    assert "llvmpipe" in output(program, "--probe=compute", env=lavapipe.environment())


def test_the_aarch64_program_writes_what_the_x86_64_one_does(tmp_path):
    native, emulated = (unpack(processor, tmp_path) / "bin/capsdump" for processor in PROCESSORS)
    assert output("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", emulated, H200, "--text") == output(
        native, H200, "--text"
    )


@pytest.mark.parametrize("processor", PROCESSORS)
def test_auditwheel_accepts_the_wheel(processor):
    verdict = " ".join(output(DEPS / "venv/bin/auditwheel", "show", wheel(processor)).split())
    assert re.search(
        rf'consistent with the following platform tag: "manylinux_2_(5|12|17)_{processor}"', verdict
    )


def assert_installed(environment, machine):
    variables = machine.environment()
    script = "import capsdump; print(capsdump.capture().devices[0].name, capsdump.__version__)"
    assert "llvmpipe" in output(environment / "bin/python", "-c", script, env=variables)
    assert "llvmpipe" in output(environment / "bin/capsdump", env=variables)
    assert list(environment.glob("lib/*/site-packages/capsdump/py.typed"))
    assert re.search(r"^Requires: *$", output(environment / "bin/pip", "show", "capsdump"), re.M)


def test_pip_installs_the_wheel(lavapipe, tmp_path):
    output(sys.executable, "-m", "venv", tmp_path)
    output(tmp_path / "bin/pip", "install", "--no-index", wheel("x86_64"))
    assert_installed(tmp_path, lavapipe)


def test_pip_builds_the_last_commit_from_a_git_url(lavapipe, tmp_path):
    output(sys.executable, "-m", "venv", tmp_path)
    output(
        tmp_path / "bin/pip",
        "install",
        f"git+file://{ROOT}@{output('git', '-C', ROOT, 'rev-parse', 'HEAD').strip()}",
    )
    assert_installed(tmp_path, lavapipe)


def test_the_zip_has_the_program_and_the_library():
    (path,) = PACKAGES.glob("capsdump-*-windows-x86_64.zip")
    names = {name.partition("/")[2] for name in zipfile.ZipFile(path).namelist()}
    assert names >= {
        "bin/capsdump.exe",
        "bin/capsdump.dll",
        "include/capsdump.h",
        "share/doc/capsdump/LICENSE",
    }


def test_the_program_for_macos_is_linked_and_looks_for_moltenvk():
    program = ROOT / "build-macos/capsdump"
    assert "Mach-O 64-bit arm64 executable" in output("file", program)
    assert b"/opt/homebrew/lib/libMoltenVK.dylib" in program.read_bytes()
