"""A prediction on the projector. The class is the only state, so a re-run cell comes back as it was."""

import time
from functools import partial
from string import ascii_uppercase
from threading import RLock, Thread

from ipywidgets import HTML, BoundedIntText, Button, HBox, ToggleButton, VBox, Widget

from loopkit.classroom import events, kernel_client
from loopkit.classroom.markup import drawn, styles
from loopkit.classroom.room import Refused
from loopkit.primm.predictions import reveals
from loopkit.primm.predictions.prediction import Prediction
from loopkit.progress.answers import Answer

SECONDS_BETWEEN_COUNTS = 0.25

# By the question's key. A re-run cell's projector replaces the one before it.
projectors: dict[str, "Projector"] = {}


class Projector:
    def __init__(self, prediction: Prediction) -> None:
        question = prediction.question
        self.prediction = prediction
        self.asked = events.Asked(text=question.text, options=question.options, topic=prediction.notes.topic)
        self.key = self.asked.key
        self.answer = events.Reveal(
            question=self.asked,
            happened=None if prediction.happened is None else question.options.index(prediction.happened),
            misconceptions=dict(enumerate(map(prediction.misconception, question.options))),
        )
        self.board = kernel_client.Board()
        self.lock = RLock()  # Clicks and the live count arrive on different threads.
        self.is_revealed = self.is_watching = self.is_loading_hands = False
        self.widget = self._build()

    def _build(self) -> Widget:
        self.head, self.panel, self.foot = HTML(), HTML(), HTML()
        self.options = [HTML().add_class("lk-grow") for _ in self.asked.options]
        self.hands = [self._hand_inputs(option) for option in range(len(self.options))]
        self.rows = VBox(
            [HBox(pair).add_class("lk-row") for pair in zip(self.options, self.hands, strict=True)]
        )
        self.step, self.reopen = Button(button_style="primary"), Button(description="Reopen")
        self.skip = Button(description="Reveal")
        self.add_hands, self.join, self.results, self.reset = toggles = [
            ToggleButton(description=label) for label in ("Hands", "Join", "Results", "Reset")
        ]
        this, everything = (
            Button(description=f"Reset {what}") for what in ("this prediction", "the whole class")
        )
        self.confirm = HBox([HTML(drawn("warning")), this, everything]).add_class("lk-buttons")

        self.step.on_click(lambda _: self.act(self._next_step()[1]))
        self.reopen.on_click(
            lambda _: self.act(events.Open(question=self.asked, round=len(self.board.spread)))
        )
        self.skip.on_click(lambda _: self.act(self.answer))
        this.on_click(lambda _: self.act(events.Reset(key=self.key)))
        everything.on_click(lambda _: self.act(events.NewClass()))
        for toggle in toggles:
            toggle.observe(lambda _: self.update(), "value")

        buttons = HBox([self.step, self.reopen, self.skip, HTML(styles()).add_class("lk-grow"), *toggles])
        parts = [self.head, self.rows, self.panel, buttons.add_class("lk-buttons"), self.confirm, self.foot]
        return VBox(parts).add_class("lk-board")

    def _hand_inputs(self, option: int) -> Widget:
        labels = [f"{ascii_uppercase[option]} {what}" for what in ("hands", "sure")]
        inputs = [BoundedIntText(max=events.MAX_HANDS, description=label) for label in labels]
        for each in inputs:
            each.observe(partial(self._count_hands, option), "value")
        return HBox(inputs).add_class("lk-hands")

    def _count_hands(self, option: int, _change: object) -> None:
        with self.lock:
            if self.board.spread and not self.is_loading_hands:
                votes, sure = (each.value for each in self.hands[option].children)
                number = len(self.board.spread)
                self.update(events.Hands(key=self.key, round=number, option=option, votes=votes, sure=sure))

    def _next_step(self) -> tuple[str, events.Command]:
        rounds = len(self.board.spread)
        if self.board.is_open:
            return "Close the vote", events.Close(key=self.key)
        if rounds == 2:
            return "Reveal", self.answer
        return "Vote again" if rounds else "Open the vote", events.Open(question=self.asked, round=rounds + 1)

    def show(self) -> None:
        projectors[self.key] = self
        self.prediction.above.show(self.widget)
        self.update()
        if self.board.reveal and self.board.reveal.happened is None:
            self.update(self.answer)

    def act(self, command: events.Command) -> None:
        self.update(command)
        self.join.value = self.results.value = self.reset.value = False
        if isinstance(command, events.NewClass):
            for projector in projectors.values():
                projector.update()

    def update(self, command: events.Command | None = None) -> None:
        with self.lock:
            before = self.board
            self.board = self._fetch(command)
            if (before.is_open, len(before.spread)) != (self.board.is_open, len(self.board.spread)):
                self._load_hands()
            self._draw()
            self._fold_or_reveal()
            if self._needs_watching() and not self.is_watching:
                self.is_watching = True
                Thread(target=self._watch, name="live count", daemon=True).start()

    def _fetch(self, command: events.Command | None) -> kernel_client.Board:
        try:
            try:
                return kernel_client.call(self.key, command)
            except Refused as refusal:
                return kernel_client.call(self.key).model_copy(update={"error_message": str(refusal)})
        except OSError as error:
            error_message = f"The class cannot be reached ({error}). Reveal still works."
            revealed = {"reveal": self.answer, "is_open": False} if command is self.answer else {}
            return self.board.model_copy(update={"error_message": error_message, **revealed})

    def _needs_watching(self) -> bool:
        is_changing = self.board.is_open and self.board.invitation is not None
        return is_changing and projectors.get(self.key) is self

    def _watch(self) -> None:
        while True:
            time.sleep(SECONDS_BETWEEN_COUNTS)
            with self.lock:
                if not self._needs_watching():
                    self.is_watching = False
                    return
                self.update()

    def _load_hands(self) -> None:
        self.is_loading_hands = True
        for option, box in enumerate(self.hands):
            hands, (votes, sure) = self.board.hands.get(option), box.children
            votes.value, sure.value = (hands.votes, hands.sure) if hands else (0, 0)
        self.is_loading_hands = False

    def _draw(self) -> None:
        board, has_phones = self.board, self.board.invitation is not None
        values = {"board": board, "answer": self.answer if board.reveal else None}
        panel = "join" if self.join.value and has_phones else "results" if self.results.value else ""
        self.head.value = drawn("head", question="" if panel else self.asked.text, **values)
        self.panel.value = drawn(panel, board=board) if panel else ""
        self.foot.value = drawn("foot", board=board, answer=None if panel else values["answer"])
        for option, row in enumerate(self.options):
            row.value = drawn("option", place=option, label=self.asked.options[option], **values)
        self.step.description = self._next_step()[0]
        shown = {
            self.rows: not panel,
            self.step: not board.reveal,
            self.reopen: bool(board.spread) and not board.is_open and not board.reveal,
            self.skip: not board.reveal and self.step.description != "Reveal",
            self.add_hands: has_phones and board.is_open,
            self.join: has_phones,
            self.results: not board.is_open,
            self.confirm: self.reset.value,
        }
        shown |= dict.fromkeys(self.hands, board.is_open and (self.add_hands.value or not has_phones))
        for widget, is_shown in shown.items():
            widget.layout.display = None if is_shown else "none"

    def _fold_or_reveal(self) -> None:
        if self.board.reveal and not self.is_revealed:
            self.prediction.reveal(Answer(), self.widget)
        elif not self.board.reveal and (self.is_revealed or reveals.answer_to(self.prediction.question)):
            self.prediction.fold()
        self.is_revealed = self.board.reveal is not None
