"""Runs capsdump on a made-up machine, which has only what a test puts on it."""

import json
import os
import shlex
import subprocess
from dataclasses import dataclass
from functools import cached_property

from support.paths import CAPSDUMP

EMULATOR = shlex.split(os.environ.get("CAPSDUMP_EMULATOR", ""))
SANITIZER_STATUS = 99
SANITIZER_OPTIONS = {
    # A crash in a driver must reach capsdump as the signal that it is.
    "ASAN_OPTIONS": f"exitcode={SANITIZER_STATUS}:handle_segv=0:handle_sigbus=0:handle_abort=0"
    ":allocator_may_return_null=1",
    "UBSAN_OPTIONS": f"exitcode={SANITIZER_STATUS}:halt_on_error=1:print_stacktrace=1",
}


def strict_json(data):
    """Parses JSON, and refuses bad UTF-8, NaN, infinities and repeated keys."""

    def refuse(constant):
        raise ValueError(f"{constant} is not JSON")

    def unique(pairs):
        members = dict(pairs)
        if len(members) != len(pairs):
            keys = [key for key, _ in pairs]
            raise ValueError(f"repeated keys: {sorted({key for key in keys if keys.count(key) > 1})}")
        return members

    text = data.decode() if isinstance(data, bytes) else data
    return json.loads(text, parse_constant=refuse, object_pairs_hook=unique)


@dataclass(repr=False)
class Result:
    """A finished run. `stdout` and `json` raise unless the output is valid UTF-8 and strict JSON."""

    returncode: int
    output: bytes
    stderr: str

    @cached_property
    def stdout(self):
        return self.output.decode()

    @cached_property
    def json(self):
        return strict_json(self.output)

    def __repr__(self):
        return f"<status {self.returncode}, stderr {self.stderr[-2000:]!r}, stdout {self.output[:300]!r}>"


class Machine:
    """No display, drivers or layers, and an empty /sys, /dev and /proc under `sysroot`."""

    def __init__(self, folder):
        self.folder = folder
        self.home = folder / "home"
        self.sysroot = folder / "sysroot"
        self.data = folder / "data"  # stands for /usr/share
        self.manifests = []
        self.test_drivers = []
        for path in (self.home, self.sysroot, self.data / "vulkan/icd.d", folder / "run"):
            path.mkdir(mode=0o700, parents=True)
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.home),
            "LANG": "C.UTF-8",
            "CAPSDUMP_SYSROOT": str(self.sysroot),
            "VK_DRIVER_FILES": str(self.data / "vulkan/icd.d"),
            "XDG_CONFIG_DIRS": str(folder / "config"),
            "XDG_DATA_DIRS": str(self.data),
            "XDG_RUNTIME_DIR": str(folder / "run"),
            "MESA_SHADER_CACHE_DISABLE": "true",
            **SANITIZER_OPTIONS,
            **{name: value for name, value in os.environ.items() if name.startswith("QEMU_")},
        }
        if EMULATOR:
            # The kernel could not start the program as its own worker.
            worker = folder / "worker"
            worker.write_text(f'#!/bin/sh\nexec {shlex.join(self.command())} "$@"\n')
            worker.chmod(0o755)
            self.env["CAPSDUMP_WORKER"] = str(worker)

    def add_manifest(self, manifest):
        self.manifests.append(manifest)
        self.env["VK_DRIVER_FILES"] = ":".join(map(str, self.manifests))

    def extend_path(self, variable, entry):
        self.env[variable] = ":".join(filter(None, [self.env.get(variable), str(entry)]))

    def environment(self, changes=None):
        """The machine's variables with `changes` on top, where None unsets one."""
        merged = self.env | (changes or {})
        return {name: str(value) for name, value in merged.items() if value is not None}

    def command(self, *arguments):
        return [*EMULATOR, str(CAPSDUMP), *map(str, arguments)]

    def start(self, *arguments, env=None, **options):
        """Starts capsdump and returns its Popen, to which `options` go."""
        defaults = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        options = {**defaults, "cwd": self.home, **options}
        return subprocess.Popen(self.command(*arguments), env=self.environment(env), **options)

    def run(self, *arguments, status=None, input=None, timeout=120, **options):
        """Runs capsdump to its end and returns a Result. `status`, if given, is the exit status required."""
        if input is not None:
            options["stdin"] = subprocess.PIPE
            input = input.encode() if isinstance(input, str) else input
        with self.start(*arguments, **options) as process:
            try:
                output, errors = process.communicate(input, timeout)
            finally:
                process.kill()
        result = Result(process.returncode, output or b"", (errors or b"").decode(errors="replace"))
        assert result.returncode != SANITIZER_STATUS, result.stderr
        assert status is None or result.returncode == status, f"wanted status {status}: {result}"
        return result

    def report(self, *arguments, status=0, **options):
        """The parsed output of `capsdump ARGUMENTS --json`, which must end with `status`."""
        result = self.run(*arguments, "--json", **options)
        assert status is None or result.returncode == status, (
            f"wanted status {status}: {result} {result.output and result.json.get('problems')}"
        )
        return result.json
