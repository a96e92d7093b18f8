import re
import shlex

import pytest
from support.frontend import Frontend
from support.workbook import CONCEPTS, NOTEBOOKS, ROOT, lesson_of

from loopkit import __all__ as public_names
from loopkit.cli import main
from loopkit.doctor.advice import ADVICE

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def read(page):
    return page.read_text(encoding="utf-8")


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", read(page), flags=re.M | re.S)


def anchors(page):
    titles = re.findall(r"^#+ (.*)", read(page), flags=re.M)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@each_page
def test_relative_links_lead_somewhere(page):
    for target, anchor in re.findall(r'(?:\]\(|src=")(?!https://)([^)#"]*)#?([^)"]*)', read(page)):
        found = page.parent / target if target else page
        assert found.exists(), target
        assert not anchor or anchor in anchors(found), f"{target}#{anchor}"


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path):
    (tmp_path / "my_loop.py").write_text(read(lesson_of(CONCEPTS[-1]).make.solution), encoding="utf-8")
    cells = {"first-cell": "from loopkit import *\nclient = connect()"}
    cells |= {f"example-{number}": source for number, source in enumerate(examples(page), start=1)}
    with Frontend(cells, tmp_path) as notebook:
        notebook.run_all()
        for name, source in cells.items():
            if "with predict(" in source:
                notebook.click(name, "Skip")
                assert notebook.happened(name), notebook.text(name)


@each_page
def test_the_commands_and_their_options_exist(page):
    for name, rest in re.findall(r"(?:^|[`$|] ?|/)loopkit ([a-z]+)\b([^`\n]*)", read(page), flags=re.M):
        options = {option for parameter in main.commands[name].params for option in parameter.opts}
        assert {word for word in shlex.split(rest, comments=True) if re.match(r"--\w", word)} <= options


def test_every_notebook_and_public_name_is_listed():
    assert [path.name for path in NOTEBOOKS if path.name not in read(PAGES[0])] == []
    assert [name for name in public_names if f"`{name}" not in read(ROOT / "docs" / "loopkit.md")] == []


def test_the_doctor_points_at_real_notebooks():
    assert {advice.notebook for advice in ADVICE} <= {path.stem for path in CONCEPTS}
