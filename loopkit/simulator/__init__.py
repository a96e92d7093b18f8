"""A stand-in for the Messages API: request in, response out. It knows no Jupyter and no lesson.

The rest of loopkit imports only the names below, `scenarios` and `server`.
"""

from loopkit.simulator.api import Simulator
from loopkit.simulator.blocks import THINKING, as_json, blocks_of, text_of
from loopkit.simulator.count import input_tokens, written_tokens
from loopkit.simulator.models import DEFAULT_MODEL, LONG_PROMPT_TOKENS, Model, cost_usd, find_model
from loopkit.simulator.scenarios import Scenario
from loopkit.simulator.validation.faults import (
    HALF_A_CHARACTER,
    Fault,
    faults,
    merge_readable,
    unchecked_parts,
)
from loopkit.simulator.validation.fields import tool_type
from loopkit.simulator.validation.merged_request import MergedRequest
from loopkit.simulator.validation.parameter_rules import SAMPLING_PARAMETERS
from loopkit.simulator.wire import (
    MAX_BODY_BYTES,
    ApiError,
    ConnectionDropped,
    Json,
    Response,
    too_large,
    too_long,
)
