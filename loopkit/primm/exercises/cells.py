"""The cells that this kernel has run."""

import re
import sys
import traceback
from functools import cache
from typing import Any

from loopkit.client.log import cell_log
from loopkit.primm.kernel import shell
from loopkit.statements import Cell


def cells_run() -> list[Cell]:
    """Oldest first. For the cells before the first client, only IPython's history is known."""
    results = list(filter(None, cell_log().results))  # An interrupt can leave None.
    recorded = sum(result.info.store_history for result in results)
    earlier = shell().history_manager.input_hist_raw[: -recorded - 1]
    return [*(Cell(text, text) for text in earlier), *map(_cell_of, results)]


@cache
def _cell_of(result: Any) -> Cell:
    frames = traceback.walk_tb(result.error_in_exec and result.error_in_exec.__traceback__)
    # Under `%%time` there are two such frames, and the second counts from the line after the first.
    lines = [number for frame, number in frames if frame.f_locals is shell().user_ns]
    text = re.sub(r"\A\s*\n", "", result.info.raw_cell)  # IPython does not count these lines.
    if text.startswith((" ", "\t", ">>>")):  # It also runs a cell that was pasted with an indent or prompts.
        text = shell().transform_cell(text)
    return Cell(result.info.cell_id or text, text, sys.maxsize if result.success else sum(lines))
