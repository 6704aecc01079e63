"""What `cmake --install` and CPack give, and that the manual and completions keep up with --help."""

import os
import re
import subprocess

import pytest

from support.builds import output, sanitizers
from support.paths import BUILD, CAPSDUMP, ROOT

OLDEST_GLIBC = (2, 34)
COMMANDS = ["get", "check", "pick", "diff", "fleet", "survey"]
COMPLETIONS = ROOT / "packaging/completions"
FILES = {
    "bin/capsdump",
    "include/capsdump.h",
    "share/doc/capsdump/licences/yyjson",
    "share/man/man1/capsdump.1",
    "share/bash-completion/completions/capsdump",
    "share/zsh/vendor-completions/_capsdump",
    "share/fish/vendor_completions.d/capsdump.fish",
    "share/capsdump/report.schema.json",
    "share/capsdump/ansible/collect.yml",
    "share/capsdump/kubernetes/daemonset.yaml",
    "share/capsdump/prometheus/alerts.yml",
    "share/doc/capsdump/LICENSE",
}


def long_options(text):
    return set(re.findall(r"--[a-z][a-z-]+", text))


@pytest.fixture
def options(capsdump):
    """Those of every command's help."""
    helps = (
        capsdump(*command, "--help", status=0).stdout for command in [(), *((name,) for name in COMMANDS)]
    )
    found = long_options(" ".join(helps))
    assert {"--json", "--baseline"} <= found
    return found


@pytest.fixture
def release_build():
    if sanitizers():
        pytest.skip("a sanitized build is not for installing")


def test_install_and_the_deb_hold_every_file(release_build, tmp_path):
    output("cmake", "--install", BUILD, "--prefix", tmp_path / "prefix")
    assert {name for name in FILES if not (tmp_path / "prefix" / name).is_file()} == set()

    output("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    package = next(tmp_path.glob("*.deb"))
    output("dpkg-deb", "-x", package, tmp_path / "deb")
    assert {name for name in FILES if not (tmp_path / "deb/usr" / name).is_file()} == set()
    assert output(tmp_path / "deb/usr/bin/capsdump", "--version").startswith("capsdump ")
    assert output("dpkg-deb", "-f", package, "Depends").strip() == "libc6 (>= {}.{})".format(*OLDEST_GLIBC)


def test_the_binary_needs_only_libc(release_build):
    headers = output("objdump", "-p", CAPSDUMP)
    assert {name for name in re.findall(r"NEEDED\s+(\S+)", headers) if not name.startswith("ld-")} == {
        "libc.so.6"
    }
    versions = {(int(major), int(minor)) for major, minor in re.findall(r"GLIBC_(\d+)\.(\d+)", headers)}
    assert max(versions) == OLDEST_GLIBC


def test_the_man_page_has_every_option_and_no_warnings(options):
    environment = os.environ | {"MANWIDTH": "400", "LC_ALL": "C"}
    shown = subprocess.run(
        ["man", "--warnings", "-l", BUILD / "capsdump.1"], capture_output=True, text=True, env=environment
    )
    assert shown.stderr == ""
    assert long_options(shown.stdout) == options


def complete_in_bash(*words):
    script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _capsdump; echo "${COMPREPLY[@]}"'
    return set(output("bash", "-c", script, COMPLETIONS / "capsdump.bash", "capsdump", *words).split())


def test_the_help_names_the_options_that_there_are(options):
    table = (ROOT / "src/cli/arguments.c").read_text().partition("OPTIONS[] = {")[2].partition("};")[0]
    assert options == {f"--{name}" for name in re.findall(r'"([a-z-]+)"', table)}


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_its_own_help_with_examples(capsdump, command):
    assert capsdump(command, "--help", status=0).stdout.count(f"capsdump {command} ") >= 3


def test_bash_completes(options):
    assert complete_in_bash("--") == options
    assert complete_in_bash("f") == {"fleet"}
    assert complete_in_bash("--format", "pro") == {"profile", "prometheus"}
    assert complete_in_bash("--probe", "=", "cu") == {"cuda-module", "cu-launch"}


def test_fish_completes(options, tmp_path):
    def complete(line):
        script = f"source {COMPLETIONS / 'capsdump.fish'}; complete -C '{line}'"
        environment = {"HOME": str(tmp_path), "PATH": f"{BUILD}:{os.environ['PATH']}"}
        return output("fish", "--no-config", "-c", script, env=environment)

    assert long_options(complete("capsdump --")) == options
    assert complete("capsdump --format nd").split()[0] == "ndjson"


def test_zsh_knows_every_option(options):
    script = f"_arguments() {{ print -l -- $@ }}; source {COMPLETIONS / '_capsdump'}"
    assert long_options(output("zsh", "-fc", script)) == options


def test_updating_the_registry_prints_what_it_gains(tmp_path):
    def update(registry):
        environment = os.environ | {"CAPSDUMP_BUILD": str(BUILD)}
        return output(ROOT / "scripts/update-registry", registry, tmp_path, env=environment).splitlines()

    older = "/usr/share/vulkan/registry/vk.xml"
    output(BUILD / "registry/capsdump-generate", older, tmp_path)
    assert len(update(older)) == 1
    lines = update(ROOT / ".deps/khronos/share/vulkan/registry/vk.xml")
    assert "gains struct VkQueueFamilyDataGraphTOSAPropertiesARM" in lines
    assert "gains query vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR" in lines
    assert not [line for line in lines if "PushDescriptorProperties" in line], "promoted, so not new"
