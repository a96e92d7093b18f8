"""All that a lesson imports from the rest of loopkit."""

from loopkit.client.log import Exchange, exchanges, recording
from loopkit.client.simulated import simulate
from loopkit.doctor.advice import advice_for
from loopkit.primm.exercises.checking import (
    MOST_REQUESTS,
    Attempt,
    Check,
    Mistake,
    Namespace,
    Trial,
    expect,
    expect_equal,
    load,
    load_offline,
    run_check,
)
from loopkit.primm.exercises.exercise import Exercise, fill_cell, kernel_history
from loopkit.primm.exercises.time_limit import TimeLimit
from loopkit.primm.flashcards import Card, offer_export, study
from loopkit.primm.kernel import can_overlap, is_teaching, learner_store, shell
from loopkit.primm.predictions.form import commit_or_skip
from loopkit.primm.predictions.notes import Observation, PredictionSpec
from loopkit.primm.views.elements import (
    Span,
    View,
    badge,
    bars,
    code,
    columns,
    details,
    inline,
    link,
    note,
    prose,
    stack,
    table,
    timeline,
)
from loopkit.primm.views.explorer import choice, explore, slider, text, toggle
from loopkit.primm.views.output_area import OutputArea
from loopkit.primm.views.tracebacks import describe
from loopkit.primm.views.transcript import transcript
from loopkit.progress.report import NotebookProgress, Report, read_report
from loopkit.simulator import (
    DEFAULT_MODEL,
    ApiError,
    Json,
    as_json,
    blocks_of,
    faults,
    input_tokens,
    scenarios,
    text_of,
    written_tokens,
)
from loopkit.simulator.scenarios import (
    Block,
    Scenario,
    call,
    future_stop_reason,
    normal,
    overloaded,
    quiet_end_turn,
    refusal,
    say,
    schema_failure,
    search,
    small_window,
    thinking,
)
from loopkit.workbook.folders import workbook_folder, workbook_link_prefix
