"""Real JupyterLab at 1280×720, and phone-sized pages. SHOTS=DIR keeps pictures."""

import csv
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from classroom.people import instruct, open_round, spread
from playwright.sync_api import expect
from support.browser import PANEL, cell, chromium, command, panel, running_lab

from loopkit.classroom.events import Asked, NewClass, Open

pytestmark = pytest.mark.browser

PHONES = ["--phones", "--host", "127.0.0.1"]
PROJECTOR, PHONE = {"width": 1280, "height": 720}, {"width": 375, "height": 667}


def shoot(page, name):
    if folder := os.environ.get("SHOTS"):
        page.screenshot(path=Path(folder, f"class-{name}.png"))


def run_all(page):
    page.evaluate("jupyterapp.shell.collapseLeft()")
    command(page, "notebook:run-all-cells")


def board_of(page, cell_id):
    board = cell(page, cell_id).locator(".lk-board")
    expect(board).to_be_visible()
    board.evaluate("board => board.scrollIntoView()")
    return board


def press(board, label):
    board.get_by_role("button", name=label, exact=True).click()


def check_fits(page, board, name):
    board.evaluate("board => board.scrollIntoView()")
    shoot(page, name)
    screen = panel(page).locator(".jp-WindowedPanel-outer").bounding_box()
    buttons = board.locator(".lk-buttons").first.bounding_box()
    assert buttons["y"] + buttons["height"] - board.bounding_box()["y"] <= screen["height"]
    assert board.evaluate("board => board.scrollWidth <= board.clientWidth")


def vote(phone, number, letter, confidence):
    expect(phone.get_by_role("heading")).to_have_text(f"Round {number} is open")
    phone.locator("#options input").nth("ABCD".index(letter)).check()
    phone.locator("#confidence input").nth(confidence - 1).check()
    expect(phone.get_by_role("status")).to_contain_text(f"Counted: {letter}. You can change")


def hold_round(board, phones, number, letters):
    press(board, "Open the vote" if number == 1 else "Vote again")
    for phone, letter in zip(phones, letters, strict=True):
        vote(phone, number, letter, 5)
    expect(board.locator(".lk-count")).to_have_text("3 votes")
    expect(board.locator(".lk-bar")).to_have_count(0)


def expect_votes(board, *counts):
    """Row by row, round 1 before round 2."""
    expect(board.locator(".lk-votes")).to_have_text([str(count) for count in counts])


def invitation(lab):
    return re.search(r"join at (\S+) with the room code (\w+)", lab.log.read_text(encoding="utf-8")).groups()


def type_code(phone, code):
    phone.get_by_label("Room code").fill(code)
    phone.get_by_role("button", name="Join").click()


def test_three_phones_follow_two_notebooks_a_kernel_restart_and_a_lab_restart(tmp_path):
    with chromium() as browser:
        page = browser.new_page(viewport=PROJECTOR)
        ada, bo, cy = phones = [
            browser.new_page(viewport=PHONE, is_mobile=True, color_scheme=scheme)
            for scheme in ("light", "dark", "light")
        ]
        fetched, faults = [], []
        for phone in phones:
            phone.on("request", lambda request: fetched.append(request.url))
            phone.on("pageerror", lambda error: faults.append(error))

        with running_lab(tmp_path, *PHONES, "--phone-port", "0") as lab:
            address, code = invitation(lab)
            lab.open(page, "01-conversations.ipynb")
            run_all(page)
            expect(cell(page, "first").locator(".cm-content")).to_have_css("font-size", "18px")
            shoot(page, "code")
            board = board_of(page, "first")
            press(board, "Join")
            link = board.get_by_role("img").get_attribute("alt").removeprefix("QR code for ")
            check_fits(page, board, "join")
            ada.goto(link)
            bo.goto(address)
            type_code(bo, "AAAAA")
            expect(bo.get_by_role("status")).to_contain_text("not the room code")
            shoot(bo, "phone-join")
            type_code(bo, code.lower())
            for phone in (ada, bo):
                expect(phone.get_by_role("status")).to_contain_text("The next question will appear")

            press(board, "Open the vote")
            vote(ada, 1, "C", 2)
            vote(ada, 1, "A", 5)
            vote(bo, 1, "A", 4)
            cy.goto(link)  # late
            vote(cy, 1, "B", 1)
            expect(board.locator(".lk-count")).to_have_text("3 votes")
            check_fits(page, board, "open")
            ada.reload()
            expect(ada.get_by_role("status")).to_contain_text("Counted: A")
            shoot(ada, "phone-vote")
            press(board, "Close the vote")
            expect_votes(board, 2, 1, 0)
            expect(bo.get_by_role("status")).to_have_text("You voted A. Convince a neighbour.")
            check_fits(page, board, "argue")

            old_board = board.element_handle()
            page.evaluate(f"{PANEL}.sessionContext.restartKernel()")
            run_all(page)
            old_board.wait_for_element_state("hidden")
            board = board_of(page, "first")
            expect_votes(board, 2, 1, 0)
            hold_round(board, phones, 2, "ABB")
            assert "Input tokens: [" not in page.content()
            assert "happened" not in ada.locator("main").inner_text()
            press(board, "Reveal")
            expect_votes(board, 2, 1, 1, 2, 0, 0)
            expect(board.locator(".lk-wrong")).to_have_text(["✗ 2 sure and wrong", "✗ 1 sure and wrong"])
            expect(cell(page, "first")).to_contain_text("Input tokens: [")
            expect(ada.get_by_role("status")).to_have_text("✗ You voted A. It was B.")
            check_fits(page, board, "reveal")
            shoot(ada, "phone-reveal")

            command(page, "docmanager:save")
            lab.open(page, "08-parallel-calls.ipynb")
            command(page, "apputils:change-theme", theme="JupyterLab Dark")
            run_all(page)
            board = board_of(page, "first")
            expect(bo.get_by_role("heading")).to_have_text("Revealed")
            hold_round(board, phones, 1, "ABD")
            shoot(bo, "phone-dark")
            press(board, "Close the vote")
            hold_round(board, phones, 2, "AAD")
            press(board, "Close the vote")
            expect_votes(board, 1, 2, 1, 0, 0, 0, 1, 1)
            expect(board.locator(".mod-primary")).to_have_text("Reveal")
            expect(board.get_by_role("button", name="Reveal")).to_have_count(1)
            press(board, "Reveal")
            expect(board.locator(".lk-right")).to_contain_text("names the second id")
            check_fits(page, board, "reveal-dark")
            press(board, "Results")
            expect(board).to_contain_text("covers Oslo alone: 1 of 3 (1 before arguing), 1 sure")
            check_fits(page, board, "results-dark")

            press(board_of(page, "second"), "Open the vote")
            vote(ada, 1, "A", 3)
            command(page, "docmanager:save")
            page.reload()
            page.wait_for_function(f"window.jupyterapp && {PANEL}?.content?.widgets?.length > 5")
            vote(bo, 1, "B", 3)
            expect(board_of(page, "second").locator(".lk-count")).to_have_text("2 votes")

        cy.locator("#options input").nth(2).check()
        expect(cy.get_by_role("status")).to_contain_text("No connection")
        with running_lab(tmp_path, *PHONES) as lab:
            assert invitation(lab) == (address, code)
            expect(cy.get_by_role("status")).to_contain_text("Counted: C")
            expect(ada.get_by_role("status")).to_contain_text("Counted: A")

    assert not faults
    assert all(url.startswith(address + "/") for url in fetched)
    assert not (tmp_path / ".loopkit" / "progress.sqlite3").exists()
    subprocess.run(
        [sys.executable, "-m", "loopkit", "results", tmp_path, "--csv", tmp_path / "votes.csv"], check=True
    )
    rows = list(csv.DictReader((tmp_path / "votes.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert "".join(row["round_1"] for row in rows) == "210" + "1101" + "111"
    assert "".join(row["round_2"] for row in rows) == "120" + "2001"


def test_a_show_of_hands_by_keyboard(tmp_path):
    with running_lab(tmp_path, "--teach") as lab, chromium() as browser:
        page = browser.new_page(viewport=PROJECTOR)
        lab.open(page, "01-conversations.ipynb")
        run_all(page)
        board = board_of(page, "second")
        board.get_by_role("button", name="Open the vote").focus()
        page.keyboard.press("Enter")
        expect(board.get_by_role("spinbutton")).to_have_count(8)
        for typed in ["", "", "", "9", "", "", "4", "17"]:  # from the last box up to the first
            page.keyboard.press("Shift+Tab")
            page.keyboard.type(typed)
        for _ in range(8):
            page.keyboard.press("Tab")
        expect(board.locator(".lk-count")).to_have_text("26 votes")
        check_fits(page, board, "hands")
        page.keyboard.press("Enter")
        expect_votes(board, 17, 0, 9, 0)
        for key in ("Tab", "Tab", "Space"):
            page.keyboard.press(key)
        expect(board.locator(".lk-wrong")).to_have_text(["✗ 4 sure and wrong"])
        press(board, "Reset")
        expect(board.get_by_role("button", name="Reset the whole class")).to_be_visible()
        check_fits(page, board, "reset")
        assert "Phones join" not in lab.log.read_text(encoding="utf-8")


def test_a_phone_shows_markup_as_text_and_catches_up_after_being_away(invitation):
    markup = "<img src=x onerror=alert(1)>"
    with chromium() as browser:
        phone = browser.new_page(viewport=PHONE)
        phone.goto(invitation.link)
        instruct(Open(question=Asked(text=markup, options=(f"`{markup}`", markup)), round=1))
        expect(phone.locator("#options span")).to_have_text([markup, markup])
        expect(phone.locator("img")).to_have_count(0)

        phone.context.set_offline(True)
        instruct(NewClass())
        open_round()
        phone.context.set_offline(False)
        expect(phone.locator("#question")).to_have_text("Which?")
        vote(phone, 1, "C", 2)
    assert spread() == [[0, 0, 1]]
