"""What kind of build is under test, and running the tools that use it."""

import os
import re
import subprocess

import pytest

from support.paths import BUILD, ROOT
from support.real_drivers import require_native_build


def sanitizers():
    """Such as "address,undefined", or empty."""
    return re.search(r"^CAPSDUMP_SANITIZE:\w+=(.*)", (BUILD / "CMakeCache.txt").read_text(), re.M)[1]


def output(*command, **options):
    """The standard output of a command that must succeed."""
    run = subprocess.run(command, capture_output=True, text=True, **options)
    assert run.returncode == 0, f"{command}: {run.stdout[-2000:]} {run.stderr[-4000:]}"
    return run.stdout


def build_from(xml, folder):
    """The program, built from another registry. It is unoptimised, which is several times quicker."""
    require_native_build()
    if sanitizers():
        pytest.skip("this build would only repeat that of the plain run")
    options = [f"-DCAPSDUMP_VK_XML={xml}", "-DCMAKE_BUILD_TYPE=None", "-DCAPSDUMP_WERROR=ON"]
    bare = {"PATH": os.environ["PATH"]}
    output("cmake", "-S", ROOT, "-B", folder, "-GNinja", *options, env=bare)
    output("cmake", "--build", folder, "--target", "capsdump", env=bare)
    return folder / "capsdump"
