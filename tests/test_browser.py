"""A learner in real JupyterLab."""

import pytest
from playwright.sync_api import expect
from support.browser import PANEL, cell, chromium, command, panel, running_lab
from support.workbook import CONCEPTS, lesson_of

from loopkit.workbook.lab import last_notebook

pytestmark = pytest.mark.browser

ANSWERS = [
    "Input tokens: [",
    "That would need the client",
    "The client object adds",
    "what happened",
    "input tokens in all",
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("learner") / "my cahier é"


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def lab(browser, folder):
    with running_lab(folder) as running:
        yield running


@pytest.fixture(scope="module")
def page(browser):
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        yield context.new_page()


def source_of(page, cell_id):
    find = f"id => {PANEL}.content.widgets.find(cell => cell.model.id === id).model.sharedModel.getSource()"
    return page.evaluate(find, cell_id)


def run(page, cell_id, source=None):
    located = cell(page, cell_id)
    if source:
        page.evaluate(f"source => {PANEL}.content.activeCell.model.sharedModel.setSource(source)", source)
    command(page, "notebook:run-cell")
    return located


def test_the_lab_opens_on_the_first_notebook(lab, page):
    page.goto(f"{lab.url}/?token=test-token")
    expect(page.get_by_role("heading", name="1. Conversations")).to_be_visible()
    setting = "jupyterapp.serviceManager.settings.fetch('@jupyterlab/apputils-extension:notification')"
    assert page.evaluate(setting)["schema"]["properties"]["fetchNews"]["default"] == "false"


def test_no_answer_shows_before_the_commit_and_the_reveal_outlasts_the_kernel(lab, page, folder):
    name = CONCEPTS[0].name
    lab.open(page, name)
    command(page, "notebook:run-all-cells")
    expect(cell(page, "check")).to_contain_text("Not attempted")
    expect(cell(page, "investigate")).to_contain_text("Hidden until")
    first = cell(page, "first")
    expect(first.get_by_role("button", name="Commit")).to_be_visible()
    assert first.locator("input:checked").count() == 0
    command(page, "docmanager:save")
    saved = (folder / name).read_text(encoding="utf-8")
    assert "Simulated mode" in saved
    assert [answer for answer in ANSWERS if answer in page.content() + saved] == []

    first.get_by_role("radio").first.focus()
    for key in ("Space", *["Tab"] * 4, "Space", *["Tab"] * 4, "Enter"):
        page.keyboard.press(key)
    expect(first).to_contain_text("Not what you predicted")
    expect(first).to_contain_text("confidence 2 of 5")
    cell(page, "second").get_by_role("button", name="Skip").click()
    widget = cell(page, "investigate")
    widget.get_by_role("slider").focus()
    page.keyboard.press("ArrowRight")
    expect(widget).to_contain_text("Request 9")

    command(page, "docmanager:save")
    page.evaluate(f"{PANEL}.sessionContext.shutdown()")
    lab.open(page, name, reload=True)
    expect(cell(page, "first")).to_contain_text("Not what you predicted")
    saved = (folder / name).read_text(encoding="utf-8")
    assert [answer for answer in ANSWERS if answer in saved] == ANSWERS


def selected(page):
    return page.evaluate(f"{PANEL}.content.activeCellIndex")


def test_a_learner_answers_by_keyboard_leaves_and_comes_back(lab, page, folder):
    name = CONCEPTS[5].name
    lab.open(page, name)
    first = cell(page, "first")
    index = selected(page)
    command(page, "notebook:run-all-above")
    page.keyboard.press("Shift+Enter")
    expect(first.get_by_role("button", name="Commit")).to_be_in_viewport(ratio=1)
    expect(first.locator(".cm-line").first).to_be_in_viewport()
    first.get_by_role("button", name="Skip").press("Enter")
    expect(first).to_contain_text("What happened")
    page.keyboard.press("Shift+Enter")
    assert selected(page) == index + 2

    # Nobody saves here, and a question is left open.
    second = cell(page, "second")
    index = selected(page)
    command(page, "notebook:run-all-above")
    command(page, "notebook:run-cell")
    expect(second.get_by_role("button", name="Skip")).to_be_visible()
    is_saved = f"!{PANEL}.model.dirty && {PANEL}.model.getMetadata('loopkit').selected === 'second'"
    page.wait_for_function(is_saved)
    assert last_notebook(folder) == name

    for answer_here in (False, True):  # First after a reload, and then with the kernel gone.
        if answer_here:
            page.wait_for_function(is_saved)
            page.evaluate(f"{PANEL}.sessionContext.shutdown()")
        lab.open(page, name, reload=True)
        second = panel(page).locator(f'.jp-Cell[data-windowed-list-index="{index}"]')
        expect(second.get_by_text("Run this cell to get its controls.")).to_be_in_viewport()
        expect(page.get_by_text("model not found")).to_have_count(0)
        page.get_by_role("button", name="Run the cells up to here").click()
        expect(second.get_by_role("button", name="Skip")).to_be_visible()
        expect(page.get_by_text("the cells must run again")).to_have_count(0)
    second.get_by_role("button", name="Skip").click()
    expect(second).to_contain_text("What happened")


def test_a_loop_that_passed_in_notebook_7_is_offered_in_notebook_8(lab, page):
    reference = lesson_of(CONCEPTS[6]).make.solution.read_text(encoding="utf-8")
    mine = reference.replace("def run_agent(", "def my_helper():\n    return 10\n\n\ndef run_agent(")
    mine = mine.replace("max_calls: int = 10", "max_calls: int = my_helper()")
    lab.open(page, CONCEPTS[6].name)
    run(page, "setup")
    run(page, "make", mine)
    expect(run(page, "check")).to_contain_text("checks passed")

    lab.open(page, CONCEPTS[7].name)
    run(page, "setup")
    expect(run(page, "make")).to_contain_text("your newest code that passed, from notebook 7")
    typed = 'typed = "by me"\nlesson.make.start("mine")'
    expect(run(page, "make", typed)).to_contain_text("holds other code")
    assert source_of(page, "make") == typed
    expect(run(page, "make", 'lesson.make.start("mine")')).to_contain_text("This cell now holds the code")
    assert "def my_helper" in source_of(page, "make")
    assert "def run_agent" in source_of(page, "make")
