"""The way through a case: read it, diagnose it, get the code, have the repair checked."""

import json
from collections import Counter
from dataclasses import dataclass, field
from random import Random

from anthropic import APIError
from ipywidgets import HTML, Box, RadioButtons, VBox

from loopkit.kit import (
    OutputArea,
    View,
    choice,
    columns,
    commit_or_skip,
    describe,
    fill_cell,
    inline,
    learner_store,
    link,
    note,
    prose,
    shell,
    stack,
    table,
    transcript,
)
from loopkit.lessons.clinic.patient import Patient
from loopkit.lessons.clinic.patients import BY_NUMBER, PATIENTS
from loopkit.lessons.clinic.visit import Chat, Turn

LONGEST_CELL = 120
QUESTIONS = (
    "Choose the first request that was built wrongly, or the first reply that was handled wrongly.",
    "What did the code do wrong?",
)


@dataclass(frozen=True)
class Diagnosis:
    place: str | None = None  # None is a skip
    cause_of: int | None = None  # the patient whose cause was picked


@dataclass
class Desk:
    patient: Patient | None = None
    diagnoses: dict[int, Diagnosis] = field(default_factory=dict)


_desk = Desk()


def causes_for(patient: Patient) -> list[Patient]:
    numbers = [patient.number, *patient.distractors]
    return [BY_NUMBER[number] for number in Random(patient.number).sample(numbers, len(numbers))]


def places_in(chat: Chat) -> list[str]:
    return [f"{side} {number + 1}" for number in range(len(chat.exchanges)) for side in ("Request", "Reply")]


def case_notes(patient: Patient, chat: Chat, is_diagnosed: bool) -> View:
    """The transcript's marks would give the diagnosis away, so they come after it."""
    return stack(
        note(f"Patient {patient.number}: “{patient.complaint}. {patient.story}”"),
        table(["The user asked", "Tools that ran", "The user got"], map(_row, chat.turns)),
        *([note(patient.staged, "warn")] if patient.staged else []),
        transcript(chat.exchanges, marked=is_diagnosed),
    )


def _row(turn: Turn) -> list[str]:
    counts = Counter(f"{name} {json.dumps(arguments)}" for name, arguments in turn.tool_runs)
    runs = ", ".join(run if count == 1 else f"{run} × {count}" for run, count in counts.items())
    if isinstance(turn.ending, APIError):
        got = type(turn.ending).__name__  # The transcript has its text.
    else:
        got = describe(turn.ending) if isinstance(turn.ending, BaseException) else f"“{turn.ending}”"
    return [_shorten(turn.question), runs or "none", _shorten(got)]


def _shorten(text: str) -> str:
    """From the middle, since how a text ends can be the symptom."""
    return (
        text if len(text) <= LONGEST_CELL else f"{text[: LONGEST_CELL // 2]} … {text[-LONGEST_CELL // 2 :]}"
    )


def verdict(patient: Patient, diagnosis: Diagnosis) -> View:
    marks = []
    place = next((each for each in patient.places if each == diagnosis.place), patient.places[0])
    if diagnosis.place == place:
        marks.append(note(f"{place} is where the fault starts.", "good"))
    elif diagnosis.place:
        marks.append(note(f"You chose {diagnosis.place.lower()}. The fault starts elsewhere.", "bad"))
    if diagnosis.cause_of == patient.number:
        marks.append(note("You named the cause.", "good"))
    elif diagnosis.cause_of in BY_NUMBER:
        rival = BY_NUMBER[diagnosis.cause_of]
        marks.append(
            note(f"You said: “{rival.cause}.” With that cause, you would see this: {rival.giveaway}", "bad")
        )
    return stack(
        *marks,
        columns(
            {
                "Cause": f"{patient.cause}. See {place.lower()}.",
                "How to recognise it": inline(patient.giveaway),
                "Taught in": stack(*map(_link, patient.notebooks)),
            }
        ),
        prose(f"Run `lesson.show_code()` below, and repair the code. The goal: {patient.goal}."),
    )


def _link(stem: str) -> View:
    return link(f"notebook {int(stem[:2])}", f"../{stem}.ipynb")


def _diagnosis_of(patient: Patient) -> Diagnosis | None:
    """The first one stands. A patient who was cured with none on record counts as skipped."""
    if store := learner_store():
        if stored := store.diagnoses().get(patient.number):
            return Diagnosis(*stored)
        if patient.exercise.name in store.passes():
            return Diagnosis()
    return _desk.diagnoses.get(patient.number)


def waiting_room() -> None:
    """Pick a patient. The verdict is plain HTML, and takes the form's place after the commit."""
    store = learner_store()
    passes = store.passes() if store else {}
    labels = {
        f"{each.number}. {each.complaint}{' (cured)' * (each.exercise.name in passes)}": each
        for each in PATIENTS
    }
    picker = choice("Patient", labels, _desk.patient)
    place = RadioButtons(description="Where").add_class("lk-confidence")
    cause = RadioButtons().add_class("lk-options")
    OutputArea(Box([picker]).add_class("lk-controls"))
    case, below = OutputArea(), OutputArea()

    def admit(patient: Patient) -> None:
        _desk.patient, chat = patient, patient.present()
        earlier = _diagnosis_of(patient)
        case.show(case_notes(patient, chat, is_diagnosed=earlier is not None))
        place.options = places_in(chat)
        cause.options = [(each.cause, each.number) for each in causes_for(patient)]
        place.value = cause.value = None
        below.show(verdict(patient, earlier) if earlier else form)

    def decide(diagnosis: Diagnosis) -> None:
        patient = picker.value
        _desk.diagnoses[patient.number] = diagnosis = _diagnosis_of(patient) or diagnosis
        if store:
            store.record_diagnosis(patient.number, diagnosis.place, diagnosis.cause_of)
        warning = [note(store.error_message, "warn")] if store and store.error_message else []
        case.show(case_notes(patient, patient.present(), is_diagnosed=True))
        below.show(stack(verdict(patient, diagnosis), *warning))

    def commit() -> str:
        if not (place.value and cause.value):
            return "Pick a place and a cause first."
        decide(Diagnosis(place.value, cause.value))
        return ""

    where, what = (HTML(prose(question)._repr_html_()) for question in QUESTIONS)
    form = VBox([where, place, what, cause, commit_or_skip(commit, lambda: decide(Diagnosis()))])
    form.add_class("lk-form")
    picker.observe(lambda _: admit(picker.value), "value")
    admit(picker.value)


def show_code() -> None:
    """Turn this cell into the code of the patient on show, once that patient has a diagnosis."""
    patient = _desk.patient
    if patient and _diagnosis_of(patient):
        numbered = f"PATIENT = {patient.number}\nMAX_CALLS ="  # So that the cell outlasts the kernel.
        fill_cell(patient.source.replace("MAX_CALLS =", numbered))
    else:
        OutputArea(
            note(
                "The code stays hidden until you commit a diagnosis above, or skip the diagnosis. Then run "
                "this cell again."
            )
        )


def check() -> None:
    """Check the notebook's `ask` against the patient that its `PATIENT` names."""
    number = shell().user_ns.get("PATIENT")
    if isinstance(number, int) and (patient := BY_NUMBER.get(number)):
        OutputArea(prose(f"Patient {patient.number}: “{patient.complaint}.”"))
        patient.exercise.check()
    else:
        OutputArea(
            note(
                "Not attempted. Run `lesson.show_code()` in the cell above to get a patient's code. Keep "
                "the line that sets `PATIENT`, and run that code."
            )
        )
