import pytest

from loopkit.client import simulated
from loopkit.client.budget import KERNEL_BUDGET


@pytest.fixture
def dotenv(tmp_path, monkeypatch):
    """Writes the .env of an otherwise empty folder, and starts from a fresh budget."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHON_DOTENV_DISABLED")
    monkeypatch.setattr(KERNEL_BUDGET, "spent_usd", 0.0)
    monkeypatch.setattr(simulated, "stand_ins", set())

    def write(content):
        (tmp_path / ".env").write_bytes(content if isinstance(content, bytes) else content.encode())

    write("")
    return write
