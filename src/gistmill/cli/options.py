"""The options that several commands take."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from gistmill.runs.jobs import Request

_COLUMNS, _LABELS, _MODELS, _COMPUTE = "Table columns", "Labels", "Models and upkeep", "Compute"


def _option(flag: str, metavar: str | None, panel: str | None, text: str) -> Any:
    return typer.Option(flag, metavar=metavar, rich_help_panel=panel, help=text, show_default=False)


Store = Annotated[
    str,
    typer.Option(
        "--store", metavar="URL", envvar="GISTMILL_STORE", help="A folder, or s3://bucket/prefix."
    ),
]
Inputs = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[INPUT...]",
        help="Files, folders, globs or URLs. With none, the store's last job is repeated.",
        show_default=False,
    ),
]
Config = Annotated[
    str | None, _option("--config", "FILE", None, "Settings in TOML; by default gistmill.toml.")
]
Assignments = Annotated[
    list[str] | None,
    _option("--set", "KEY=VALUE", None, "A setting, such as topics.count=30. Repeatable."),
]
Output = Annotated[
    str | None, _option("--output", "URL", None, "A folder that gets each run's new results.")
]
Forget = Annotated[
    bool, _option("--forget", None, None, "Drop the options that the store remembers.")
]
Verbose = Annotated[bool, _option("--verbose", None, None, "Show Prefect's log.")]
IdColumn = Annotated[str | None, _option("--id-column", "NAME", _COLUMNS, "Identifies a row.")]
TextColumns = Annotated[
    list[str] | None,
    _option("--text-column", "NAME", _COLUMNS, "Holds the text. Repeat it to join several."),
]
LabelColumn = Annotated[
    str | None, _option("--label-column", "NAME", _COLUMNS, "Holds labels; a blank is predicted.")
]
Source = Annotated[
    str | None, _option("--source", "NAME", _COLUMNS, "Treat the tables as versions of one table.")
]
Examples = Annotated[
    list[str] | None,
    _option("--examples", "INPUT", _LABELS, "A folder for each label, or a labelled table."),
]
Method = Annotated[
    str | None,
    _option("--method", "NAME", _LABELS, "auto, knn, ngram, signature, lsa-svm, ehfs-lstm or all."),
]
Filters = Annotated[
    list[str] | None,
    _option("--filter", "LABEL", _LABELS, "Also select documents like this label's. Repeatable."),
]
Corrections = Annotated[
    str | None, _option("--corrections", "FILE", _LABELS, "Rows of id, label, and yes or no.")
]
GoldPhrases = Annotated[
    str | None,
    _option("--gold-phrases", "FILE", _MODELS, "Rows of id and keyphrases, to fit the ranking to."),
]
Refit = Annotated[bool, _option("--refit", None, _MODELS, "Fit the models again now.")]
Prune = Annotated[
    bool, _option("--prune", None, _MODELS, "Drop documents that are no longer in the inputs.")
]
Workers = Annotated[int | None, _option("--workers", "N", _COMPUTE, "Local Dask workers.")]
Scheduler = Annotated[
    str | None, _option("--scheduler", "ADDRESS", _COMPUTE, "A running Dask cluster.")
]

_SETTINGS = {
    "id_column": "input.id_column",
    "text_columns": "input.text_column",
    "label_column": "input.label_column",
    "method": "classify.method",
    "filters": "filter.labels",
    "workers": "run.workers",
    "scheduler": "run.scheduler",
}


def request_of(arguments: dict[str, Any]) -> Request:
    """Return the request that the arguments of `run` or `serve` make."""
    from gistmill.configuration import parse_assignments
    from gistmill.runs.jobs import Request

    settings = {
        key: arguments[name] for name, key in _SETTINGS.items() if arguments[name] not in (None, ())
    }
    fields = {name: own for name, own in arguments.items() if name in Request.__annotations__}
    return Request(**fields, settings=parse_assignments(arguments["assignments"] or ()) | settings)
