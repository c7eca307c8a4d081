import pytest
from hypothesis import HealthCheck, settings

from tests.support.ptys import Adapter

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_folders(tmp_path_factory, monkeypatch):
    """No test may touch the socket or the data of an exhibit that the developer is running."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
    for name in ("XDG_RUNTIME_DIR", "RUNTIME_DIRECTORY", "STATE_DIRECTORY", "NOTIFY_SOCKET"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def adapter(tmp_path):
    """A serial adapter that is not plugged in yet."""
    adapter = Adapter(tmp_path / "ttyUSB")
    yield adapter
    adapter.unplug()
