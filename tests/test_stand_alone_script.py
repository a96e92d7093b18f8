"""The script that notebook 2 tells a learner to save, run as it says."""

import re
import subprocess
import sys

import nbformat
from support.serving import serving
from support.workbook import CONCEPTS


def test_it_runs_with_the_settings_in_its_env_file(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHON_DOTENV_DISABLED")
    [text] = [cell.source for cell in nbformat.read(CONCEPTS[1], 4).cells if cell.id == "script"]
    script = re.search(r"```python\n(.*?)```", text, flags=re.S)[1]
    assert "loopkit" not in script
    (tmp_path / "ask.py").write_text(script, encoding="utf-8")
    with serving() as address:
        (tmp_path / ".env").write_text(f"ANTHROPIC_API_KEY=none\nANTHROPIC_BASE_URL={address}\n")
        printed = subprocess.check_output([sys.executable, "ask.py"], cwd=tmp_path, text=True)
    assert re.fullmatch(r".+\nend_turn \d+ \d+\n", printed)
