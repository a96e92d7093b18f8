"""The workbook as a static site, in Chromium. It needs the `site` extra, Node.js and a package cache."""

import re
import shutil

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect
from support.browser import cell, command, running_lab
from support.claiming import work_on
from support.frontend import Frontend
from support.site import PLAIN_HOST, SUB_PATH, PageFrontend, build, static_host, visit, wait_for
from support.workbook import CONCEPTS, FURTHER, NOTEBOOKS, ROOT, cases_of, edited, lesson_of

from loopkit.cli import main
from loopkit.progress.report import read_report

pytestmark = [pytest.mark.browser, pytest.mark.thorough]

BY_NAME = {path.stem: path for path in NOTEBOOKS}
# The learner's cell and the check's cell, by the exercise's name in its lesson.
MAKES = {
    "make": ("make", "check"),
    "tools": ("tools", "tools-check"),
    "take_home_trim": ("trim", "check-trim"),
    "take_home_close": ("close", "check-close"),
}
MY_COMMENT = "# mine: été\n"
THREADS = """
import asyncio, queue, threading, time
from concurrent.futures import ThreadPoolExecutor

own, lock, seen = threading.local(), threading.RLock(), queue.SimpleQueue()
together, total = threading.Barrier(3), [0]

def work(number):
    own.number = number
    together.wait(20)
    with lock:
        before = total[0]
        time.sleep(0.01)
        total[0] = before + 1
    with ThreadPoolExecutor() as inner:
        seen.put(inner.submit(abs, -number).result())
    return own.number, asyncio.run(asyncio.sleep(0.01, number))

print(list(ThreadPoolExecutor(3).map(work, range(3))), total, sorted(seen.get() for _ in range(3)))
print(sorted(await asyncio.gather(*(asyncio.to_thread(together.wait, 20) for _ in range(3)))))
"""


@pytest.fixture(scope="module")
def hosted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host")
    build(folder)
    return folder


@pytest.fixture(scope="module")
def url(hosted):
    with static_host(hosted) as address:
        yield address


def pass_every_make(notebook, path):
    for name, (own, check) in MAKES.items():
        if exercise := getattr(lesson_of(path), name, None):
            notebook.run(own, MY_COMMENT + exercise.solution.read_text(encoding="utf-8"))
            shown = notebook.run(check)
            assert 'data-status="passed"' in notebook.html(check), f"{path.name}: {shown[:1500]}"


def test_a_learner_does_the_whole_workbook_comes_back_and_takes_it_home(url, tmp_path):
    with visit(tmp_path / "profile", url) as page:
        wait_for(page, CONCEPTS[0].name)
        for path in NOTEBOOKS:
            with PageFrontend(path, page) as notebook:
                work_on(notebook, cases_of(path))
                pass_every_make(notebook, path)

    with visit(tmp_path / "profile", url) as page:
        wait_for(page, f"further/{NOTEBOOKS[-1].name}")
        expect(cell(page, "first")).to_contain_text("Not what you predicted")
        with PageFrontend(BY_NAME["review"], page) as review:
            review.run("setup")
            assert "Done 19 of 20 notebooks" in review.run("standing")  # The clinic's patients are left.
        with PageFrontend(BY_NAME["capstone"], page) as capstone:
            capstone.run("setup")
            capstone.run("make", 'lesson.make.start("mine")')
            assert MY_COMMENT in capstone.cells["make"].source
            with page.expect_download() as download:
                page.get_by_role("button", name="Download my work").last.click()
        download.value.save_as(saved := tmp_path / "home" / download.value.suggested_filename)

        with running_lab(saved) as lab:
            [home] = [path for path in saved.parent.iterdir() if path.is_dir()]
            with page.context.browser.new_context() as installed:
                lab.open(other := installed.new_page(), CONCEPTS[0].name)
                expect(cell(other, "make")).to_contain_text(MY_COMMENT.strip())
    assert [each.path for each in read_report(home).notebooks if not each.is_done] == [
        "practice/clinic.ipynb"
    ]


def test_a_rebuilt_site_upgrades_the_notebooks_and_keeps_the_work(hosted, tmp_path):
    source, host = tmp_path / "source", shutil.copytree(hosted, tmp_path / "host")
    for name in ("loopkit", "notebooks"):
        shutil.copytree(ROOT / name, source / name)
    newer = source / "notebooks" / CONCEPTS[0].name
    newer.write_text(edited(newer.read_text("utf-8"), {"## Key points": "## New key points"}), "utf-8")

    with static_host(host) as url:
        with visit(tmp_path / "profile", url) as page, PageFrontend(CONCEPTS[0], page) as notebook:
            notebook.run_all().commit("first", cases_of(CONCEPTS[0]).PREDICTIONS["first"])
            pass_every_make(notebook, CONCEPTS[0])
        build(host, source)
        assert len(list((host / SUB_PATH).glob("python-*"))) == 1
        with visit(tmp_path / "profile", f"{url}?path={CONCEPTS[0].name}") as page:
            wait_for(page, CONCEPTS[0].name)
            expect(page.get_by_text("Your cells are kept")).to_be_visible()
            expect(cell(page, "key-points")).to_contain_text("New key points")
            with PageFrontend(CONCEPTS[0], page) as notebook:
                notebook.run_all()
                assert notebook.cells["make"].source.startswith(MY_COMMENT)
                assert "As you predicted" in notebook.text("first")
                assert "checks passed" in notebook.text("check")


def test_what_a_page_cannot_do_is_said_and_what_never_ends_is_stopped(url, tmp_path):
    with visit(tmp_path, url) as page:
        wait_for(page, CONCEPTS[0].name)
        session = page.context.new_cdp_session(page)
        with page.expect_navigation():
            session.send("Page.reload", {"ignoreCache": True})  # Shift+Reload
        wait_for(page, CONCEPTS[0].name)
        with PageFrontend(CONCEPTS[6], page) as notebook:
            notebook.run("setup")
            for code in [
                "!loopkit serve",
                "%pip install rich",
                "import subprocess; subprocess.run(['ls'])",
                "import sqlite3; sqlite3.connect('orders.db')",
                "import anthropic; anthropic.Anthropic()",
                "import os; os.environ['LOOPKIT_MODE'] = 'live'; connect()",
            ]:
                shown = notebook.run("make", code, may_fail=True)
                assert "needs the installed workbook" in shown and "\n" not in shown, code

            notebook.run("make", "from pathlib import Path; Path('gone.txt').write_text('é')")
            page.evaluate("jupyterapp.serviceManager.contents.delete('gone.txt')")
            assert notebook.run("make", "Path('gone.txt').exists()") == "False"

            holds_on = "while True:\n        try: {}\n        except: pass"
            request = "client.messages.create(model=MODEL, max_tokens=9, messages=[])"
            for body, reason in [("len([])", "still running after 10"), (request, "sent 50 requests")]:
                notebook.run("make", f"def run_agent(client, *_, **__):\n    {holds_on.format(body)}")
                assert reason in notebook.run("check")
            assert "printed too much" in notebook.run("make", "while True: print(1)", may_fail=True)
            assert "still running after" in notebook.run("make", holds_on.format("1"), may_fail=True)
            assert notebook.run("make", "sum(n for n in range(4))") == "6"


def test_threads_give_what_they_give_on_this_machine(url, tmp_path):
    with Frontend({"make": THREADS}, tmp_path) as installed:
        expected = installed.run("make")
    with visit(tmp_path / "profile", url) as page, PageFrontend(CONCEPTS[0], page) as notebook:
        assert notebook.run("make", THREADS) == expected
        assert "RecursionError" in notebook.run("make", "def f(): f()\nf()", may_fail=True)


def test_files_that_python_writes_can_be_imported_edited_and_downloaded(url, tmp_path):
    with visit(tmp_path, url) as page:
        with PageFrontend(BY_NAME["capstone"], page) as notebook:
            notebook.run("setup")
            pass_every_make(notebook, BY_NAME["capstone"])
            notebook.run("save")
            notebook.run("make", "import importlib, my_loop")
            page.evaluate(
                """async (path) => {
                    const { contents } = jupyterapp.serviceManager;
                    const file = await contents.get(path, { content: true, format: "text" });
                    await contents.save(path, { ...file, content: `${file.content}X = 5` });
                }""",
                "practice/my_loop.py",
            )
            assert notebook.run("make", "importlib.reload(my_loop).X") == "5"
        with PageFrontend(BY_NAME["review"], page) as notebook:
            notebook.run("setup")
            notebook.run("export")
            notebook.click("export", "Export for Anki")
        command(page, "docmanager:open", path="loop-by-hand-cards.txt")
        with page.expect_download() as download:
            command(page, "docmanager:download")
        assert download.value.path().read_text(encoding="utf-8").startswith("#separator")


def test_work_is_saved_even_if_jupyterlite_is_slow_to_notice_its_service_worker(url, tmp_path):
    with visit(tmp_path, url) as page:
        page.add_init_script("navigator.serviceWorker.getRegistration = () => new Promise(() => {})")
        page.reload()
        wait_for(page, CONCEPTS[0].name)
        with PageFrontend(CONCEPTS[0], page) as notebook:
            notebook.run("make", "open('kept.txt', 'w').write('kept')")
        assert page.evaluate("jupyterapp.serviceManager.contents.get('kept.txt')")["size"] == 4


def test_a_file_that_the_host_lacks_is_named(hosted, tmp_path):
    host = shutil.copytree(hosted, tmp_path / "host", ignore=shutil.ignore_patterns("packages.bin"))
    with static_host(host) as url, visit(tmp_path / "profile", url) as page:
        expect(page.get_by_text(re.compile("Python failed.*packages.bin"))).to_be_visible()


def test_only_the_latest_notebooks_keep_their_python(url, tmp_path):
    with visit(tmp_path, url) as page:
        for path in [*CONCEPTS[:4], CONCEPTS[0]]:
            command(page, "docmanager:open", path=path.name)
            wait_for(page, path.name)
        running = "[...jupyterapp.serviceManager.sessions.running()].map((each) => each.path.slice(0, 2))"
        page.wait_for_function(f"{running}.sort().join() === '01,03,04'")
        assert "Simulated mode" in PageFrontend(CONCEPTS[0], page).__enter__().run("setup")


def test_a_browser_that_cannot_overlap_threads_says_so_and_fails_no_right_answer(hosted, tmp_path):
    host = shutil.copytree(hosted, tmp_path / "host")
    [worker] = host.rglob("comlink.mjs")
    worker.write_text(f"{worker.read_text()}delete WebAssembly.Suspending;")
    with static_host(host) as url, visit(tmp_path / "profile", url) as page:
        for path in (CONCEPTS[7], FURTHER[-1], BY_NAME["capstone"]):
            with PageFrontend(path, page) as notebook:
                notebook.run_all()
                pass_every_make(notebook, path)
                assert "cannot run threads at the same time" in notebook.text("check")
                if "second" in notebook.cells:
                    notebook.commit("second", cases_of(path).PREDICTIONS["second"])
                    assert "Your answer is not scored" in notebook.text("second")


def test_a_build_that_cannot_finish_says_why_and_changes_nothing(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    assert "holds other files" in CliRunner().invoke(main, ["site", str(tmp_path)]).output
    without_node = CliRunner().invoke(main, ["site", str(tmp_path / "new")], env={"PATH": ""})
    assert "needs Node.js" in without_node.output
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_host_without_https_gets_the_reason_and_no_workbook(url, tmp_path):
    with visit(tmp_path, url.replace("127.0.0.1", PLAIN_HOST)) as page:
        expect(page.get_by_text("needs an address that starts with https://")).to_be_visible()
        expect(page.locator(".jp-Notebook")).to_have_count(0)
