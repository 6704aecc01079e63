import pytest

from support.builds import output, sanitizers
from support.paths import BUILD


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """An installed copy, moved after it was installed."""
    if sanitizers():
        pytest.skip("only a sanitized host can load a sanitized library")
    folder = tmp_path_factory.mktemp("installed")
    output("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")
