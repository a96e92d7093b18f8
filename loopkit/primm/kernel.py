"""What loopkit asks the Jupyter kernel: which cell is running, and whether a learner or a class runs it."""

import os
import sys
from typing import Any

from IPython.core.getipython import get_ipython

from loopkit.progress.store import Store
from loopkit.workbook.folders import workbook_folder

CLASSROOM_VARIABLE = "LOOPKIT_CLASSROOM"  # PORT:SECRET, set by `loopkit lab --teach`


def shell() -> Any:
    ipython = get_ipython()
    if not hasattr(ipython, "kernel"):
        raise RuntimeError("This part of loopkit needs a notebook. Open one with `loopkit lab`.")
    return ipython


def running_cell() -> dict[str, Any]:
    """The execute request: `code`, `allow_stdin` and so on."""
    return dict(shell().kernel.get_parent().get("content", {}))


def has_learner() -> bool:
    """A frontend with a person at it allows input(); nbclient and other headless runners do not."""
    return bool(running_cell().get("allow_stdin"))


def cell_id() -> str:
    """JupyterLab sends the id of the running cell. Headless runners do not, so its code stands in."""
    return str(shell().kernel.get_parent().get("metadata", {}).get("cellId") or running_cell().get("code"))


def can_overlap() -> bool:
    """Whether threads run at the same time. In some browsers they cannot."""
    return "pyodide.ffi" not in sys.modules or bool(sys.modules["pyodide.ffi"].can_run_sync())


def is_teaching() -> bool:
    return CLASSROOM_VARIABLE in os.environ


def learner_store() -> Store | None:
    """None in a headless run, and in class, where the instructor's own progress must stay as it is."""
    return Store(workbook_folder()) if has_learner() and not is_teaching() else None
