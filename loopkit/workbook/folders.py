"""Where the shipped notebooks and the learner's copies are."""

from pathlib import Path

OWN_FOLDER = ".loopkit"


def shipped_folder() -> Path:
    """Inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "notebooks" if (package / "notebooks").is_dir() else package.parent / "notebooks"


def notebooks_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.ipynb")) + sorted(folder.glob("practice/*.ipynb"))


def default_folder() -> Path:
    return Path() if Path(OWN_FOLDER).is_dir() else Path("workbook")


def workbook_folder() -> Path:
    """A kernel starts in its notebook's folder: the workbook, or one level below it."""
    here = Path.cwd()
    is_below = here.name == "practice" or (here.parent / OWN_FOLDER).is_dir()
    return here.parent if is_below and not (here / OWN_FOLDER).is_dir() else here


def workbook_link_prefix() -> str:
    """What a link from this notebook needs before the name of another."""
    return "" if workbook_folder() == Path.cwd() else "../"
