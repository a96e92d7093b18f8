"""Starts JupyterLab on the learner's workbook."""

import os
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from loopkit.workbook.folders import default_folder

FIRST_NOTEBOOK = "01-conversations.ipynb"
JUPYTER_FLAGS = ("--no-browser", "--allow-root", "--debug")


def folder_and_options(arguments: Sequence[str]) -> tuple[Path, list[str]]:
    """The folder is the first word that is neither one of Jupyter's options nor the value of one."""
    for place, (before, word) in enumerate(pairwise(["", *arguments])):
        is_value = before.startswith("-") and "=" not in before and before not in JUPYTER_FLAGS
        if not word.startswith("-") and not is_value:
            return Path(word), [*arguments[:place], *arguments[place + 1 :]]
    return default_folder(), list(arguments)


def open_lab(folder: Path, options: Sequence[str]) -> None:
    from jupyterlab.labapp import LabApp

    os.chdir(folder)
    # Jupyter refuses root, which is the only user in many containers.
    as_root = ["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    fixed = [f"--ServerApp.root_dir={Path.cwd()}", f"--LabApp.default_url=/lab/tree/{FIRST_NOTEBOOK}"]
    LabApp.launch_instance([*fixed, *as_root, *options])
