"""Starts JupyterLab on the learner's workbook."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from urllib.parse import quote

from loopkit.workbook.copies import MALFORMED
from loopkit.workbook.folders import default_folder, notebooks_in

FIRST_NOTEBOOK = "01-conversations.ipynb"
JUPYTER_FILES = Path(__file__).with_name("jupyter")


def folder_and_options(arguments: Sequence[str]) -> tuple[Path, list[str]]:
    """The folder is the first word that is neither one of Jupyter's options nor the value of one."""
    from jupyterlab.labapp import LabApp

    for place, (before, word) in enumerate(pairwise(["", *arguments])):
        is_value = before.startswith("-") and "=" not in before and before.lstrip("-") not in LabApp.flags
        if not word.startswith("-") and not is_value:
            return Path(word), [*arguments[:place], *arguments[place + 1 :]]
    return default_folder(), list(arguments)


def last_notebook(folder: Path) -> str:
    """Of those that have had a kernel, which writes its version there, the one that was saved last."""
    for path in sorted(notebooks_in(folder), key=os.path.getmtime, reverse=True):
        with suppress(*MALFORMED):
            if "version" in json.loads(path.read_bytes())["metadata"]["language_info"]:
                return path.relative_to(folder).as_posix()
    return FIRST_NOTEBOOK


def open_lab(folder: Path, options: Sequence[str]) -> None:
    from jupyterlab.labapp import LabApp

    os.chdir(folder)
    configs = [os.environ.get("JUPYTER_CONFIG_PATH"), str(JUPYTER_FILES)]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, configs))
    # Jupyter refuses root, which is the only user in many containers.
    as_root = ["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={Path.cwd()}",
            f"--LabApp.default_url=/lab/tree/{quote(last_notebook(Path()))}",
            f"--LabApp.extra_labextensions_path={JUPYTER_FILES}",
            *as_root,
            *options,
        ]
    )
