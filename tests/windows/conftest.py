import pytest

from support import displays
from support.wine import Prefix, WindowsMachine


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    with displays.xvfb() as display, Prefix(tmp_path_factory.mktemp("wine"), display) as made:
        yield made


@pytest.fixture
def windows(prefix, tmp_path):
    """A Windows machine with Wine's own loader, which passes calls on to the drivers of Linux."""
    made = WindowsMachine(tmp_path, prefix)
    yield made
    made.clean_registry()
    assert [violation for driver in made.test_drivers for violation in driver.violations()] == []


@pytest.fixture
def khronos(windows):
    """The same with Khronos's loader, which finds its drivers in the registry."""
    windows.use_khronos_loader()
    return windows
