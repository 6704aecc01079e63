"""Fixtures for all tests.

CAPSDUMP_BUILD names the build folder (build/ by default), and CAPSDUMP_EMULATOR a command, such as
qemu-aarch64, that runs what is in it.
"""

import fcntl
import subprocess

import pytest

pytest.register_assert_rewrite("support")

from support import displays, real_drivers  # noqa: E402
from support.browser import launch_chromium, watched_page  # noqa: E402
from support.machine import Machine  # noqa: E402
from support.paths import DEPS, SHARED  # noqa: E402


@pytest.fixture(scope="session")
def new_machine(tmp_path_factory):
    """Makes Machines, for a test that needs several or a fixture that outlives one test."""
    return lambda: Machine(tmp_path_factory.mktemp("machine"))


@pytest.fixture
def machine(new_machine):
    """A machine with no drivers. The driver fixtures below add to this one, and return it."""
    made = new_machine()
    yield made
    assert [violation for driver in made.test_drivers for violation in driver.violations()] == []


@pytest.fixture
def capsdump(machine):
    """capsdump(*arguments, status=None, input=None, env=None) gives .returncode, .stdout, .stderr, .json."""
    return machine.run


@pytest.fixture(scope="session")
def shared():
    """The folder of real reports, profiles and the pinned registry, which is no part of the repository."""
    if not (SHARED / "reports").is_dir():
        pytest.skip("../shared is absent")
    return SHARED.resolve()


@pytest.fixture(scope="session")
def population(shared):
    """The folder of some thousands of real VulkanCapsViewer reports. It is unpacked once, into .deps/."""
    archive = shared / "population.tar.xz"
    home = DEPS / f"population-{archive.stat().st_size}"
    home.mkdir(exist_ok=True)
    with open(home / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (home / "done").exists():
            subprocess.run(["tar", "-xf", archive, "-C", home], check=True)
            (home / "done").touch()
    return home / "population"


@pytest.fixture
def lavapipe(machine):
    real_drivers.add_lavapipe(machine)
    return machine


@pytest.fixture
def new_lavapipe(machine):
    real_drivers.add_new_lavapipe(machine)
    return machine


@pytest.fixture(params=["lavapipe", "new_lavapipe"])
def each_lavapipe(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["system-loader", "new-loader"])
def each_loader(request, machine):
    if request.param == "new-loader":
        real_drivers.use_new_loader(machine)
    return machine


@pytest.fixture
def radv(machine):
    real_drivers.add_radv(machine)
    return machine


@pytest.fixture
def arm_emulation(new_lavapipe):
    real_drivers.enable_arm_emulation(new_lavapipe)
    return new_lavapipe


@pytest.fixture
def validation(machine):
    """Turns the validation layer on; validation() is all that it has said."""
    log = real_drivers.enable_validation(machine)
    yield log
    log.pipe.close()


@pytest.fixture(scope="session")
def browser():
    with launch_chromium() as chromium:
        yield chromium


@pytest.fixture
def new_page(browser):
    """Makes pages, with Playwright's context options (viewport, color_scheme, ...).

    The test fails if one logs an error, throws, opens a dialog or asks for anything beyond its own file.
    """
    contexts, complaints = [], []

    def make(**options):
        contexts.append(browser.new_context(offline=True, **options))
        return watched_page(contexts[-1], complaints)

    yield make
    for context in contexts:
        context.close()
    assert complaints == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="session")
def x_display():
    with displays.xvfb() as name:
        yield name


@pytest.fixture(scope="session")
def wayland_display(tmp_path_factory):
    with displays.weston(tmp_path_factory.mktemp("weston")) as name:
        yield name


@pytest.fixture
def dead_display():
    with displays.dead_x_display() as name:
        yield name
