"""Real display servers, reachable only through local sockets."""

import os
import socket
import subprocess
from contextlib import contextmanager

from support.processes import wait_until


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options) as server:
        try:
            yield server
        finally:
            server.terminate()


@contextmanager
def xvfb():
    """Yields the value for DISPLAY."""
    read_end, write_end = os.pipe()
    command = ["Xvfb", "-displayfd", str(write_end), "-nolisten", "tcp", "-noreset", "-extension", "GLX"]
    with running(command, pass_fds=[write_end]), open(read_end) as announcement:
        os.close(write_end)
        number = announcement.readline().strip()
        assert number, "Xvfb did not start"
        yield f":{number}"


@contextmanager
def weston(folder):
    """Yields the value for WAYLAND_DISPLAY."""
    path = folder / "wayland-test"
    command = ["weston", "--backend=headless-backend.so", "--shell=kiosk-shell.so", "--no-config"]
    environment = {"PATH": os.environ["PATH"], "XDG_RUNTIME_DIR": str(folder)}
    with running([*command, f"--socket={path.name}"], env=environment) as server:
        wait_until(lambda: path.exists() or server.poll() is not None)
        assert server.poll() is None, "Weston did not start"
        yield str(path)


@contextmanager
def dead_x_display():
    """Yields a DISPLAY whose socket is held here, and refuses every connection. `unix/` rules out TCP."""
    number = 10000 + os.getpid() % 20000
    with socket.socket(socket.AF_UNIX) as held:
        held.bind(f"\0/tmp/.X11-unix/X{number}")
        yield f"unix/:{number}"
