"""A prediction on the projector. The class server holds the state, and each board long-polls it."""

import time
from string import ascii_uppercase
from threading import RLock, Thread

from ipywidgets import HTML, Button, HBox, Text, ToggleButton, VBox, Widget

from loopkit.classroom import events, kernel_client
from loopkit.classroom.room import InvalidEvent
from loopkit.primm.predictions import reveals
from loopkit.primm.predictions.prediction import Prediction
from loopkit.primm.views.elements import render
from loopkit.progress.answers import Answer

# By the question's key. A re-run cell's projector replaces the one before it.
projectors: dict[str, "Projector"] = {}


def markup(macro: str, **values: object) -> str:
    return str(render("classroom/templates/board.html", macro, **values).html)


class Projector:
    def __init__(self, prediction: Prediction, earlier_code: str, code: str) -> None:
        text, options = prediction.question.text, prediction.question.options
        self.prediction = prediction
        self.question = events.PollQuestion(
            text=text, options=options, topic=prediction.notes.topic, earlier_code=earlier_code, code=code
        )
        self.key = self.question.key
        self.reveal = events.Reveal(
            question=self.question,
            happened=None if prediction.happened is None else options.index(prediction.happened),
            misconceptions=dict(enumerate(map(prediction.misconception, options))),
        )
        self.hide = events.Hide(question=self.question)
        self.board = kernel_client.Board()
        self.lock = RLock()  # Clicks and the server's updates arrive on different threads.
        self.is_revealed = self.is_loading_hands = False
        self.widget = self._build()

    def _build(self) -> Widget:
        # Each button keeps its place and its command, so a double click cannot take a second step.
        first, second = (events.Open(question=self.question, round=n, inherits_votes=True) for n in (1, 2))
        self.steps = [
            self._button("Open the vote", first),
            self._button("Close the vote", events.Close(key=self.key)),
            self._button("Vote again", second),
            self._button("Reveal", self.reveal),
            self._button("Hide the answer", self.hide),
        ]
        self.add_hands, self.join, self.results, self.reset, edit = toggles = [
            ToggleButton(description=label) for label in ("Hands", "Join", "Results", "Reset", "Edit")
        ]
        for toggle in toggles:
            toggle.observe(lambda _: self.update(), "value")
        edit.add_class("lk-edit")
        this = self._button("Reset this prediction", events.Reset(key=self.key))
        everything = self._button("Reset the whole class", events.NewClass())
        self.confirm = HBox([HTML(markup("reset_note")), this, everything]).add_class("lk-buttons")

        self.status, self.heading, self.panel, self.foot = HTML(), HTML(), HTML(), HTML()
        self.options = [HTML() for _ in self.question.options]
        self.hands = [self._hand_inputs(option) for option in range(len(self.options))]
        rows = [VBox(pair).add_class("lk-row") for pair in zip(self.options, self.hands, strict=True)]
        code = HTML(markup("code", question=self.question)).add_class("lk-source")
        self.body = HBox([code, VBox([self.heading, *rows]).add_class("lk-poll")]).add_class("lk-body")
        buttons = HBox([*self.steps, HTML(markup("styles")).add_class("lk-grow"), *toggles])
        parts = [buttons.add_class("lk-buttons"), self.confirm, self.status, self.body, self.panel, self.foot]
        return VBox(parts).add_class("lk-board")

    def _button(self, label: str, command: events.Command) -> Button:
        button = Button(description=label, button_style="primary")
        button.on_click(lambda _: None if button.disabled else self.act(command))
        return button

    def _hand_inputs(self, option: int) -> Widget:
        labels = [f"{ascii_uppercase[option]} {what}" for what in ("hands", "sure")]
        inputs = [Text(description=label) for label in labels]
        for each in inputs:
            each.observe(lambda _: self._count_hands(option), "value")
        return HBox(inputs).add_class("lk-hands")

    def _typed_hands(self, option: int) -> events.Hands | None:
        """None if the boxes do not hold two counts, or hold more sure people than hands."""
        try:
            votes, sure = (int(box.value.strip() or 0) for box in self.hands[option].children)
            number = self.board.open_round
            hands = events.Hands(key=self.key, round=number, option=option, votes=votes, sure=sure)
        except ValueError:
            return None
        return hands if sure <= votes else None

    def _count_hands(self, option: int) -> None:
        with self.lock:
            if not self.is_loading_hands:
                self.update(self._typed_hands(option))

    def show(self) -> None:
        projectors[self.key] = self
        self.prediction.above.show(self.widget)
        self.update()
        if self.board.question not in (None, self.question) or self.board.reveal not in (None, self.reveal):
            self.update(self.reveal if self.board.reveal else self.hide)  # The code was corrected.
        Thread(target=self._poll_server, name="projector", daemon=True).start()

    def act(self, command: events.Command) -> None:
        self.update(command)
        self.join.value = self.results.value = self.reset.value = False

    def update(self, command: events.Command | None = None) -> None:
        with self.lock:
            before, self.board = self.board, self._fetch(command)
            if before.open_round != self.board.open_round:
                self._load_hands()
            self._draw()
            if self.board.reveal and not self.is_revealed:
                self.prediction.reveal(Answer(), self.widget)
            elif not self.board.reveal and (self.is_revealed or reveals.answer_to(self.prediction.question)):
                self.prediction.hide()
            self.is_revealed = self.board.reveal is not None

    def _fetch(self, command: events.Command | None) -> kernel_client.Board:
        try:
            try:
                return kernel_client.call(self.key, command, results=self.results.value)
            except InvalidEvent as refusal:
                return kernel_client.call(self.key).model_copy(update={"error_message": str(refusal)})
        except OSError as error:
            error_message = f"The class cannot be reached ({error}). Reveal still works."
            reveal = self.reveal if command is self.reveal else None if command else self.board.reveal
            return self.board.model_copy(update={"error_message": error_message, "reveal": reveal})

    def _poll_server(self) -> None:
        while projectors[self.key] is self:
            try:
                kernel_client.call(self.key, seen=self.board.revision)
            except OSError:
                time.sleep(1)
            self.update()

    def _load_hands(self) -> None:
        self.is_loading_hands = True
        for option, boxes in enumerate(self.hands):
            hands, (votes, sure) = self.board.hands.get(option), boxes.children
            votes.value, sure.value = (str(hands.votes or ""), str(hands.sure or "")) if hands else ("", "")
        self.is_loading_hands = False

    def _draw(self) -> None:
        board, has_phones = self.board, self.board.join_details is not None
        mistyped = [at for at in range(len(self.hands)) if board.open_round and not self._typed_hands(at)]
        panel = "join" if self.join.value and has_phones else "results" if self.results.value else ""
        self.status.value = markup("status", board=board, prediction=self.prediction, mistyped=mistyped)
        self.heading.value = markup("heading", board=board, question=self.question)
        self.panel.value = markup(panel, board=board) if panel else ""
        self.foot.value = "" if panel else markup("foot", board=board)
        for option, row in enumerate(self.options):
            row.value = markup("option", board=board, place=option, label=self.question.options[option])

        first, close, second, reveal, hide = self.steps
        first.description = "Reopen round 1" if board.tally else "Open the vote"
        second.description = "Reopen round 2" if len(board.tally) == 2 else "Vote again"
        first.disabled = bool(mistyped or board.reveal or board.open_round == 1)
        close.disabled = bool(mistyped or not board.open_round)
        second.disabled = bool(board.reveal or board.open_round or not board.tally)
        reveal.disabled, hide.disabled = bool(mistyped or board.reveal), not board.reveal
        self.results.disabled = bool(board.open_round)
        shown = {self.body: not panel, self.confirm: self.reset.value}
        shown |= dict.fromkeys([self.add_hands, self.join], has_phones)
        shown |= dict.fromkeys(self.hands, board.open_round and (self.add_hands.value or not has_phones))
        for widget, is_shown in shown.items():
            widget.layout.display = None if is_shown else "none"
