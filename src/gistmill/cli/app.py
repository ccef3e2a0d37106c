"""The `gistmill` command. A command imports what it needs when it runs, so help is instant."""

import io
import sys
from collections.abc import Callable, Sequence
from typing import Annotated

import typer

import gistmill
from gistmill.cli import erasing, reading, running, serving, upkeep
from gistmill.cli.terminal import errors, plain

app = typer.Typer(
    help="Topics, phrases, labels and search for growing document collections.",
    epilog="Start with: gistmill demo",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
_PANELS: dict[str, Sequence[Callable[..., None]]] = {
    "Run": [running.demo, running.run, running.retry, serving.serve],
    "Read the results": reading.COMMANDS,
    "Look after the store": [upkeep.status, serving.ui, upkeep.gc, erasing.erase, upkeep.settings],
}
for panel, commands in _PANELS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"gistmill {gistmill.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a locale need not have the texts' letters
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="gistmill")
    except Exception as error:
        from gistmill.flows.faults import is_mendable

        if not is_mendable(error):
            raise
        errors.print("[bold red]Error:[/]", plain(error), soft_wrap=True)
        sys.exit(1)
