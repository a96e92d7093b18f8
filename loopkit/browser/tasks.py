"""What the page asks of a kernel: to upgrade the learner's workbook, and to pack it."""

import base64
import time
from pathlib import Path

from loopkit.browser import DRIVE
from loopkit.workbook.archive import pack
from loopkit.workbook.copies import BACKUPS, refresh


def upgrade_workbook() -> str:
    changes = refresh(Path(DRIVE))
    news = f"The notebooks have a new version. Your cells are kept, and the previous files are in {BACKUPS}."
    return " ".join(changes.problems) or (news if changes.upgrades else "")


def pack_workbook() -> str:
    """The file's name, a space, and its content."""
    return f"loop-by-hand-{time.strftime('%Y-%m-%d-%H%M')}.zip {base64.b64encode(pack(Path(DRIVE))).decode()}"
