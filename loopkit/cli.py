"""The `loopkit` command. Each subcommand imports what it needs, so `--help` and `doctor` start at once."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any, BinaryIO

import click

from loopkit.workbook.folders import default_folder

folder_argument = click.argument(
    "folder", type=click.Path(file_okay=False, path_type=Path), default=default_folder, metavar="[DIR]"
)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="loopkit")
def main() -> None:
    """The Loop by Hand: learn the Messages API by writing the agent loop yourself."""


@main.command(context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[DIR] [JUPYTER OPTIONS]")
@click.option("--teach", is_flag=True, help="Put predictions on the projector, with a show of hands.")
@click.option("--phones", is_flag=True, help="Teach, and open a vote page to the local network.")
@click.option("--host", metavar="ADDRESS", help="This machine's address for phones, if it has several.")
@click.option("--phone-port", type=click.IntRange(0, 65535), metavar="N", help="The vote page's port.")
def lab(
    arguments: tuple[str, ...], teach: bool, phones: bool, host: str | None, phone_port: int | None
) -> None:
    """Copy the notebooks to DIR (./workbook by default) and open JupyterLab where you stopped.

    Run again, it upgrades the notebooks and keeps your own cells. DIR can also be the zip file from
    "Download my work" in a browser. Options such as --no-browser and --port=8890 go to JupyterLab.
    """
    from loopkit.workbook.archive import unpack
    from loopkit.workbook.copies import refresh
    from loopkit.workbook.lab import folder_and_options, open_lab

    if not phones and (host, phone_port) != (None, None):
        raise click.UsageError("--host and --phone-port are for the vote page. Add --phones to open it.")
    folder, options = folder_and_options(arguments)
    with ExitStack() as while_open:
        with plain_errors():
            folder = unpack(folder) if folder.suffix.lower() == ".zip" and not folder.is_dir() else folder
            click.echo(refresh(folder))
            if teach or phones:
                from loopkit.classroom import server

                if phones and host is None:
                    host = server.local_address()
                click.echo(while_open.enter_context(server.hosted_class(folder, host, phone_port)))
                options = [*server.JUPYTER_OPTIONS, *options]
        open_lab(folder, options)


@main.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), metavar="DIR")
def site(folder: Path) -> None:
    """Build the workbook in DIR as a static site, which runs in a browser with nothing installed."""
    if not all(map(find_spec, ["jupyterlite_pyodide_kernel", "uv"])):
        raise click.ClickException(
            'This needs the `site` extra. In your clone, run: pip install -e ".[site]"'
        )
    from loopkit.site.build import build_site

    click.echo("Building the site. This takes about a minute.")
    with plain_errors():
        click.echo(build_site(folder))


@main.command()
@folder_argument
@click.option(
    "--csv", type=click.Path(dir_okay=False, path_type=Path), help="Write every round's votes here."
)
def results(folder: Path, csv: Path | None) -> None:
    """After teaching: show which misconceptions survived the vote."""
    from loopkit.classroom.journal import class_file, read_room
    from loopkit.classroom.results import summary, write_csv

    path = class_file(folder)
    with plain_errors():
        room, _ = read_room(path)
        if not any(room.classes):
            raise ValueError(f"There are no votes in {path}. Name the folder that you taught from.")
        click.echo(summary(room))
        if csv:
            click.echo(f"\nWrote {write_csv(room, csv)} rows, one for each option, to {csv.resolve()}")


@main.command()
@folder_argument
def progress(folder: Path) -> None:
    """Show what is done, what is next, and confidence against accuracy."""
    from loopkit.progress.report import read_report

    with plain_errors():
        click.echo(read_report(folder))


@main.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8787, show_default=True, help="0 picks a free one."
)
@click.option(
    "--scenario", "scenarios", multiple=True, metavar="NAME", help="Stage the next reply. Repeatable."
)
def serve(port: int, scenarios: tuple[str, ...]) -> None:
    """Put the simulator on 127.0.0.1, for any script in any language."""
    from loopkit.simulator import server

    with plain_errors():
        server.serve(port, scenarios)


@main.command()
@click.argument("file", type=click.File("rb"))
@click.option("--json", "as_json", is_flag=True, help="Print the verdict and the findings as JSON.")
def doctor(file: BinaryIO, as_json: bool) -> None:
    """Explain what is wrong with a request or a list of messages. FILE may be - for standard input.

    Exits 0 when it is fine, 1 with findings, 2 when it cannot be read.
    """
    from loopkit.doctor import command, parse_input

    sys.exit(command.run(file.read(parse_input.MOST_BYTES + 1), as_json))


@main.command(context_settings={"allow_interspersed_args": False})
@click.argument("command", nargs=-1, required=True)
@click.option("--call", metavar="'TOOL(ARG=VALUE)'", help="The one call that may be made. It really runs.")
@click.option("--only", metavar="SCENARIO", help="Run just this scenario.")
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
@click.option("--jobs", type=click.IntRange(1), default=os.cpu_count() or 1, help="Runs at the same time.")
@click.option("--timeout", type=float, default=20, help="Seconds without a request before it is stopped.")
@click.option("--wait", type=float, default=2, help="Seconds to wait for its retries.")
def gauntlet(command: tuple[str, ...], timeout: float, call: str | None, **options: Any) -> None:
    """Run your own agent, in any language, through what breaks real loops: -- python agent.py

    Exits 0 when no scenario fails, 1 when any does, 2 when it could not run.
    """
    from loopkit.gauntlet.command import run
    from loopkit.gauntlet.program import Program

    sys.exit(run(Program(command, timeout), call, **options))


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        raise click.ClickException(str(error)) from error
