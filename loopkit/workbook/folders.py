"""Where the shipped notebooks and the learner's copies are."""

from pathlib import Path

OWN_FOLDER = ".loopkit"
OPTIONAL_FOLDER = "further"
SUBFOLDERS = ("practice", OPTIONAL_FOLDER)


def shipped_folder() -> Path:
    """Inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "notebooks" if (package / "notebooks").is_dir() else package.parent / "notebooks"


def notebooks_in(folder: Path) -> list[Path]:
    return [path for part in ("", *SUBFOLDERS) for path in sorted((folder / part).glob("*.ipynb"))]


def _enclosing_workbook() -> Path | None:
    """A prediction answered in any folder leaves OWN_FOLDER there, so a parent also needs the notebooks."""
    marked = (each for each in (Path.cwd(), *Path.cwd().parents) if (each / OWN_FOLDER).is_dir())
    return next((each for each in marked if each == Path.cwd() or any(each.glob("[0-9][0-9]-*.ipynb"))), None)


def default_folder() -> Path:
    return _enclosing_workbook() or Path("workbook")


def workbook_folder() -> Path:
    """For a kernel, which starts in its notebook's folder."""
    return _enclosing_workbook() or (Path.cwd().parent if Path.cwd().name in SUBFOLDERS else Path.cwd())


def workbook_link_prefix() -> str:
    """What a link from this notebook needs before the name of another."""
    return "../" * len(Path.cwd().relative_to(workbook_folder()).parts)
