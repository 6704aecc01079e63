"""Programs that are built against an installed libcapsdump."""

import os
import re
import shlex
import subprocess

import pytest

from support.builds import output
from support.driver import Device, Driver
from support.paths import ROOT

EXAMPLE = ROOT / "examples/choose_gpu.c"
DECLARED = set(
    re.findall(r"CAPSDUMP_API [^(;]*\b(capsdump_\w+)\(", (ROOT / "include/capsdump.h").read_text())
)


def pkg_config(prefix, *options):
    environment = os.environ | {"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")}
    return shlex.split(output("pkg-config", "--cflags", "--libs", *options, "capsdump", env=environment))


def run(machine, prefix, program, **variables):
    environment = machine.environment({"LD_LIBRARY_PATH": prefix / "lib", **variables})
    return subprocess.run([program], env=environment, capture_output=True, text=True)


@pytest.fixture(scope="module")
def example(prefix, tmp_path_factory):
    program = tmp_path_factory.mktemp("example") / "choose_gpu"
    output(
        "cc",
        "-std=c99",
        "-Wall",
        "-Wextra",
        "-pedantic",
        "-Werror",
        EXAMPLE,
        "-o",
        program,
        *pkg_config(prefix),
    )
    return program


def add_gpus(machine, *has_fp16):
    Driver(machine, *(Device(f"GPU {n}", shaderFloat16=has) for n, has in enumerate(has_fp16)))


def test_the_example_chooses_a_gpu(machine, prefix, example):
    add_gpus(machine, False, True)
    assert run(machine, prefix, example).stdout.startswith("Using GPU 1, with ")


def test_the_example_says_why_no_gpu_will_do(machine, prefix, example):
    add_gpus(machine, False)
    result = run(machine, prefix, example)
    assert result.returncode == 1
    assert "shaderFloat16" in result.stderr


def test_cmake_finds_the_package(machine, prefix, tmp_path):
    add_gpus(machine, True)
    output(
        "cmake", "-S", prefix / "share/doc/capsdump/examples", "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}"
    )
    output("cmake", "--build", tmp_path)
    assert run(machine, prefix, tmp_path / "choose_gpu").stdout.startswith("Using GPU 0")


def test_a_missing_worker_is_a_problem_that_names_it(machine, prefix, example):
    add_gpus(machine, True)
    result = run(machine, prefix, example, CAPSDUMP_WORKER="/nowhere/capsdump")
    assert result.returncode == 4
    assert "/nowhere/capsdump: No such file" in result.stderr


def test_a_worker_of_another_version_blames_no_driver(machine, tmp_path):
    add_gpus(machine, True)
    worker = tmp_path / "older"
    worker.write_text(f"#!/bin/sh\nexec {shlex.join(machine.command())} --worker=0.0.1\n")
    worker.chmod(0o755)
    result = machine.run("--json", env={"CAPSDUMP_WORKER": worker}, status=4)
    assert [problem["code"] for problem in result.json["problems"]] == ["worker-failed"]
    assert "another version" in result.stderr


STATIC_HOST = """
#include <capsdump.h>
#include <iostream>

// The library has functions of these names too.
extern "C" int fail() { return 1; }
extern "C" int join() { return 2; }
extern "C" int yyjson_read_opts() { return 3; }

int main(int argc, char **argv)
{
    capsdump_serve_as_worker(argc, argv);
    capsdump_report *report = nullptr;
    capsdump_capture(nullptr, &report);
    uint64_t size;
    double real;
    bool has;
    std::cout << capsdump_read_uint(report, 0, "maxPushConstantsSize", &size) << " " << size << "\\n"
              << capsdump_read_double(report, 0, "lineWidthGranularity", &real) << " " << real << "\\n"
              << capsdump_read_bool(report, 0, "VK_EXT_memory_budget", &has) << " " << has << "\\n"
              << capsdump_read_bool(report, 0, "VK_KHR_ray_query", &has) << " " << has << "\\n"
              << capsdump_read_bool(report, 0, "name", &has) << " " << capsdump_error() << "\\n"
              << capsdump_read_bool(report, 1, "name", &has) << " " << capsdump_error() << "\\n"
              << capsdump_read_bool(nullptr, 0, "name", &has) << "\\n";
    capsdump_report_free(report);
}
"""


def test_a_static_cplusplus_host_is_its_own_worker(machine, prefix, tmp_path):
    Driver(
        machine,
        Device(extensions=["VK_EXT_memory_budget"], maxPushConstantsSize=192, lineWidthGranularity=0.25),
    )
    (tmp_path / "host.cpp").write_text(STATIC_HOST)
    flags = [flag.replace("-lcapsdump", "-l:libcapsdump.a") for flag in pkg_config(prefix, "--static")]
    output("c++", "-std=c++17", "-Wall", "-Werror", "host.cpp", "-o", "host", *flags, cwd=tmp_path)
    assert output(tmp_path / "host", env=machine.environment()).splitlines() == [
        "0 192",
        "0 0.25",
        "0 1",
        "1 0",
        "2 `name` is not true or false",
        "2 there is no device 1 among the report's 1",
        "2",
    ]


@pytest.mark.parametrize(
    ("name", "option"), [("libcapsdump.so", "--dynamic"), ("libcapsdump.a", "--extern-only")]
)
def test_a_library_shows_only_the_names_of_its_header(prefix, name, option):
    assert len(DECLARED) > 20
    assert (
        set(output("nm", option, "--defined-only", "--format=just-symbols", prefix / "lib" / name).split())
        == DECLARED
    )


def test_the_shared_library_has_a_soname_and_needs_only_libc(prefix):
    headers = output("objdump", "-p", prefix / "lib/libcapsdump.so")
    assert re.findall(r"SONAME\s+(\S+)", headers) == ["libcapsdump.so.0"]
    assert [name for name in re.findall(r"NEEDED\s+(\S+)", headers) if "ld-" not in name] == ["libc.so.6"]


def test_the_worker_is_found_after_a_change_of_folder(machine, prefix, tmp_path):
    add_gpus(machine, True)
    source = tmp_path / "host.c"
    source.write_text(
        "#include <capsdump.h>\n#include <unistd.h>\n"
        'int main(void) { return chdir("/") || capsdump_capture(0, 0); }'
    )
    output("cc", source, "-o", tmp_path / "host", *pkg_config(prefix))
    assert (
        subprocess.run(
            [tmp_path / "host"], cwd=prefix, env=machine.environment({"LD_LIBRARY_PATH": "lib"})
        ).returncode
        == 0
    )


def test_the_program_is_its_own_worker_when_the_dynamic_linker_runs_it(machine, prefix):
    add_gpus(machine, True)
    (linker,) = re.findall(
        r"interpreter: (.*)\]", output("readelf", "--program-headers", prefix / "bin/capsdump")
    )
    assert (
        output(linker, "./capsdump", "get", "name", cwd=prefix / "bin", env=machine.environment())
        == "GPU 0\n"
    )
