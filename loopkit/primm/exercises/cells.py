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
    results = cell_log().results
    recorded = sum(result.info.store_history for result in results)
    earlier = shell().history_manager.input_hist_raw[: -recorded - 1]
    return [*(Cell(text, text) for text in earlier), *map(_cell_of, results)]


@cache
def _cell_of(result: Any) -> Cell:
    # In IPython 8, `%%time` shows an error and then reports success. Its traceback lacks the first frame.
    is_swallowed = bool(result.success and result.shown_error and "%%time" in result.info.raw_cell)
    error = result.shown_error if is_swallowed else result.error_in_exec
    frames = traceback.walk_tb(error and error.__traceback__)
    # Under `%%time` there are two such frames, and the second counts from the line after the first.
    lines = [number for frame, number in frames if frame.f_locals is shell().user_ns]
    text = re.sub(r"\A\s*\n", "", result.info.raw_cell)  # IPython does not count these lines.
    if text.startswith((" ", "\t", ">>>")):  # It also runs a cell that was pasted with an indent or prompts.
        text = shell().transform_cell(text)
    failed_at = sum(lines) + is_swallowed if is_swallowed or not result.success else sys.maxsize
    return Cell(result.info.cell_id or text, text, failed_at)
