"""One class in real JupyterLab at 1280×720, with phone-sized pages. SHOTS=DIR keeps pictures.

Most of it is a single test, since starting JupyterLab and its kernels takes longer than the steps.
"""

import csv
import os
import re
from pathlib import Path

import nbformat
import pytest
from click.testing import CliRunner
from playwright.sync_api import expect
from support.browser import PANEL, cell, chromium, command, panel, running_lab

from loopkit.classroom.server import hosted_class
from loopkit.cli import main

pytestmark = pytest.mark.browser

PROJECTOR, PHONE = {"width": 1280, "height": 720}, {"width": 375, "height": 667}
MARKUP = "<img src=x onerror=alert(1)>"
QUESTION = "What is printed?\n    f(\n        2)"
REVIEW = "practice/review.ipynb"
CELLS = {
    "setup": "from loopkit import Notes, after, predict\n\ndef f(x):\n    return x * 2",
    "first": f"""notes = Notes("Secret explanation.", {{2: "Secret misconception."}})
with predict({QUESTION!r}, {{"Two": 2, "Four": 4, "`{MARKUP}`": 6}}, notes) as first:
    print("Result:", f(2))  # {MARKUP}
    first.observe(f(2))""",
    "later": "with after(first):\n    print('Later', 'output')",
    "typo": 'with predict("Upper?", {"Yes": "A", "No": "a"}) as typo:\n    typo.observe("a".uper())',
    "many": 'with predict("Many?", {str(n): n for n in range(27)}):\n    pass',
}


def shoot(page, name):
    if folder := os.environ.get("SHOTS"):
        page.screenshot(path=Path(folder, f"class-{name}.png"))


def button(board, label):
    return board.get_by_role("button", name=label, exact=True)


def press(board, *labels):
    for label in labels:
        button(board, label).click()


def expect_stage(board, words):
    expect(board.get_by_role("status")).to_have_text(words)


def expect_votes(board, *counts):
    """Row by row, round 1 before round 2."""
    expect(board.locator(".lk-votes")).to_have_text([str(count) for count in counts])


def expect_told(phone, words):
    expect(phone.get_by_role("status")).to_contain_text(words)


def vote(phone, number, letter):
    expect(phone.get_by_role("heading")).to_have_text(f"Round {number} is open")
    phone.locator("#options input").nth("ABC".index(letter)).click()
    phone.locator("#confidence input").last.click()
    expect_told(phone, f"Counted: {letter}. You can change")


class Class:
    def __init__(self, browser, lab, folder):
        self.lab, self.folder = lab, folder
        self.page = browser.new_page(viewport=PROJECTOR)
        self.ada, self.bo = (browser.new_page(viewport=PHONE, color_scheme=s) for s in ("light", "dark"))
        log = lab.log.read_text(encoding="utf-8")
        self.address, self.code = re.search(r"join at (\S+) with the room code (\w+)", log).groups()
        self.fetched, self.errors = [], []
        for phone in (self.ada, self.bo):
            phone.on("request", lambda request: self.fetched.append(request.url))
            phone.on("pageerror", lambda error: self.errors.append(error))

    def board(self, cell_id):
        return cell(self.page, cell_id).locator(".lk-board")

    def check_fits(self, board, name):
        board.evaluate("board => board.scrollIntoView()")
        shoot(self.page, name)
        screen = panel(self.page).locator(".jp-WindowedPanel-outer").bounding_box()
        assert board.bounding_box()["height"] <= screen["height"]
        assert board.evaluate("board => board.scrollWidth <= board.clientWidth")

    def csv_column(self, name):
        path = self.folder / "votes.csv"
        output = CliRunner().invoke(main, ["results", str(self.folder), "--csv", str(path)]).output
        rows = list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines(keepends=True)))
        assert f"Wrote {len(rows)} rows" in output
        return [row[name] for row in rows if row["question"] == QUESTION]

    def faulty_cells_say_so_before_any_vote(self):
        self.lab.open(self.page, "own.ipynb")
        self.page.evaluate("jupyterapp.shell.collapseLeft()")
        command(self.page, "notebook:run-all-cells")
        expect(cell(self.page, "many")).to_contain_text("at most 26 options. This has 27.")
        typo = self.board("typo")
        typo.get_by_text("No option fits what this code did").click()
        expect(typo.get_by_text("no attribute 'uper'")).to_be_visible()
        expect(cell(self.page, "later")).to_contain_text("Hidden until the reveal above.")

    def phones_join_by_code_and_by_link(self):
        board = self.board("first")
        press(board, "Join")
        link = board.get_by_role("img").get_attribute("alt").removeprefix("QR code for ")
        self.check_fits(board, "join")
        for phone, code, reply in [
            (self.ada, self.code.lower(), "joined"),
            (self.bo, "AAAAA", "not the room"),
        ]:
            phone.goto(self.address)
            phone.get_by_label("Room code").fill(code)
            phone.get_by_role("button", name="Join").click()
            expect_told(phone, reply)
        self.bo.goto(link)  # in a tab that is on the form
        expect_told(self.bo, "You have joined")

    def everyone_sees_the_code_and_nobody_the_notes(self):
        board = self.board("first")
        button(board, "Open the vote").press("Enter")
        vote(self.ada, 1, "A")
        vote(self.bo, 1, "A")
        expect(board.locator(".lk-count")).to_have_text("2 votes")
        expect(board.locator(".lk-bar")).to_have_count(0)
        self.check_fits(board, "open")
        self.ada.reload()
        expect_told(self.ada, "Counted: A")
        shoot(self.ada, "phone-vote")
        for screen in (cell(self.page, "first"), self.ada.locator("main")):
            seen = screen.inner_text()
            assert QUESTION in seen and "def f(x):\n    return x * 2" in seen and f"f(2))  # {MARKUP}" in seen
            assert "Secret" not in seen and "Result: 4" not in seen
            expect(screen.locator("img:visible")).to_have_count(0)

    def a_double_click_takes_one_step_and_each_step_can_be_taken_back(self):
        board = self.board("first")
        for label, stage, pause in [
            ("Close the vote", "Convince a neighbour", 0),
            ("Reopen round 1", "Round 1 is open", 0),
            ("Close the vote", "Convince a neighbour", 100),  # The board is redrawn between these clicks.
            ("Vote again", "Round 2 is open", 0),
            ("Reopen round 1", "Round 1 is open", 0),
            ("Reveal", "Revealed", 0),
            ("Hide the answer", "Convince a neighbour", 0),
        ]:
            button(board, label).dblclick(delay=pause)
            expect_stage(board, stage)
        expect_votes(board, 2, 0, 0)
        expect(cell(self.page, "first")).not_to_contain_text("Result: 4")
        expect_told(self.bo, "You voted A. Convince a neighbour.")

    def round_2_keeps_whoever_does_not_tap_again(self):
        board = self.board("first")
        press(board, "Vote again")
        vote(self.ada, 2, "B")
        expect_told(self.bo, "Your vote from round 1, A, still counts")
        shoot(self.bo, "phone-round-2")

    def hands_count_as_typed(self):
        board = self.board("first")
        press(board, "Hands")
        for label, keys in [("C hands", "7"), ("C sure", "9")]:
            board.get_by_label(label).click(position={"x": 2, "y": 10})
            self.page.keyboard.type(keys)
        expect(board.locator(".lk-count")).to_have_text("8 votes")
        expect(board.get_by_role("alert")).to_contain_text("no more sure than hands")
        expect(button(board, "Close the vote")).to_be_disabled()
        self.check_fits(board, "hands")
        board.get_by_label("C sure").fill("3")
        press(board, "Close the vote", "Reveal")
        expect_votes(board, 2, 1, 0, 1, 0, 7)
        expect(board.locator(".lk-wrong").last).to_have_text("✗ 3 sure and wrong")
        expect(cell(self.page, "first")).to_contain_text("Result: 4")
        expect_told(self.bo, "✗ You voted A. It was B.")
        self.check_fits(board, "reveal")

    def corrected_code_gives_one_answer_everywhere(self):
        board = self.board("first")
        press(board, "Edit")
        editor = cell(self.page, "first").locator(".cm-content")
        editor.fill(CELLS["first"].replace("f(2)", "f(1)"))
        command(self.page, "notebook:run-cell")
        expect(board.locator(".lk-right")).to_contain_text("Two")
        expect_told(self.bo, "✓ You voted A. It was A.")
        expect(self.bo.locator("#block")).to_contain_text("f(1)")
        press(board, "Results")
        expect(board.locator(".lk-misconceptions b")).to_have_text([f"✗ {MARKUP}", "✗ Four"])
        self.check_fits(board, "results")
        assert self.csv_column("happened") == ["yes", "no", "no"]

    def a_reset_keeps_the_votes_and_one_vote_closes_another(self):
        board = self.board("first")
        press(board, "Reset", "Reset this prediction", "Open the vote")
        vote(self.ada, 1, "C")
        assert self.csv_column("round_1") == ["2", "0", "0", "0", "0", "1"]
        press(self.board("typo"), "Open the vote")
        expect_stage(self.board("first"), "Convince a neighbour")

    def one_action_starts_a_clean_class_everywhere(self):
        board = self.board("first")
        press(board, "Reveal")
        expect_told(self.ada, "It was A.")
        expect(cell(self.page, "later")).to_contain_text("Later output")
        command(self.page, "docmanager:save")
        saved = (self.folder / "own.ipynb").read_text(encoding="utf-8")
        assert "widget-view" in saved and not re.search("Result: 2|Later output|What happened", saved)
        self.bo.context.clear_cookies()  # It stands for the next class's first phone.
        self.bo.reload()
        expect_told(self.bo, "The next question will appear")

        self.lab.open(self.page, REVIEW)
        cell(self.page, "results")
        command(self.page, "notebook:run-all-above")
        command(self.page, "notebook:run-cell")
        review = self.board("results")
        press(review, "Reveal")
        expect(review.locator(".lk-right")).to_have_count(1)
        press(review, "Reset", "Reset the whole class")
        expect_stage(review, "Predict")
        expect_told(self.ada, "The next question will appear")
        self.lab.open(self.page, "own.ipynb")
        expect_stage(self.board("first"), "Predict")
        expect(cell(self.page, "first")).not_to_contain_text("Result: 2")
        expect(cell(self.page, "later")).to_contain_text("Hidden until")
        press(self.board("first"), "Open the vote")
        vote(self.ada, 1, "A")

    def a_board_without_its_kernel_shows_nothing(self):
        self.page.evaluate(f"{PANEL}.sessionContext.restartKernel()")
        expect(self.board("first")).to_be_hidden()

    def a_vote_waits_for_the_server_to_return(self):
        self.bo.locator("#options input").nth(1).click()
        expect_told(self.bo, "No connection")
        with hosted_class(self.folder, "127.0.0.1"):
            expect_told(self.bo, "Counted: B")
        assert self.csv_column("round_1")[-3:] == ["1", "1", "0"]


def test_a_class(tmp_path):
    cells = [nbformat.v4.new_code_cell(source, id=name) for name, source in CELLS.items()]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), tmp_path / "own.ipynb")
    with chromium() as browser:
        with running_lab(tmp_path, "--phones", "--host", "127.0.0.1", "--phone-port", "0") as lab:
            room = Class(browser, lab, tmp_path)
            room.faulty_cells_say_so_before_any_vote()
            room.phones_join_by_code_and_by_link()
            room.everyone_sees_the_code_and_nobody_the_notes()
            room.a_double_click_takes_one_step_and_each_step_can_be_taken_back()
            room.round_2_keeps_whoever_does_not_tap_again()
            room.hands_count_as_typed()
            room.corrected_code_gives_one_answer_everywhere()
            room.a_reset_keeps_the_votes_and_one_vote_closes_another()
            room.one_action_starts_a_clean_class_everywhere()
            room.a_board_without_its_kernel_shows_nothing()
            room.page.close()
        room.a_vote_waits_for_the_server_to_return()
    assert not room.errors
    assert all(url.startswith(room.address + "/") for url in room.fetched)
    assert not (tmp_path / ".loopkit" / "progress.sqlite3").exists()


@pytest.mark.thorough
def test_a_show_of_hands_by_keyboard_outlasts_a_page_reload(tmp_path):
    with chromium() as browser, running_lab(tmp_path, "--teach") as lab:
        page = browser.new_page(viewport=PROJECTOR)
        lab.open(page, "01-conversations.ipynb")
        command(page, "notebook:run-all-cells")
        board = cell(page, "second").locator(".lk-board")
        button(board, "Open the vote").press("Enter")
        board.get_by_label("A hands").focus()
        for typed in ("17", "4", "", "", "9"):
            page.keyboard.type(typed)
            page.keyboard.press("Tab")
        expect(board.locator(".lk-count")).to_have_text("26 votes")

        command(page, "docmanager:save")
        lab.open(page, "01-conversations.ipynb", reload=True)
        command(page, "notebook:run-all-cells")
        expect(cell(page, "check")).to_contain_text("Not attempted")
        board = cell(page, "second").locator(".lk-board")
        button(board, "Close the vote").press("Enter")
        expect_votes(board, 17, 0, 9, 0)
        assert "Phones join" not in lab.log.read_text(encoding="utf-8")
