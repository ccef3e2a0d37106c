"""Renders a snapshot as one HTML file that needs nothing else."""

import re
from base64 import b64encode
from dataclasses import asdict
from functools import cache
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from gistmill.results.snapshot import Snapshot
from gistmill.text.languages.names import language_name
from gistmill.web.documents import shown_documents
from gistmill.web.labelling import read_labelling
from gistmill.web.problems import read_problems
from gistmill.web.timeline import read_timeline

_ASSETS = files("gistmill.web") / "assets"
_CHART_JS = files("chartkick") / "django/static/chartkick/Chart.bundle.js"
_SCRIPTS = {"zh": re.compile("[\u3400-\u9fff]"), "ru": re.compile("[\u0400-\u04ff]")}


def render_report(snapshot: Snapshot) -> str:
    (table,) = snapshot.parts("topics")
    topics = table.sort_by([("share", "descending")]).to_pylist()
    timeline, labelling = read_timeline(snapshot, topics), read_labelling(snapshot)
    shown = shown_documents(snapshot)
    scripts = [_ASSETS / "highlight.js", _ASSETS / "documents.js"] if shown else []
    if timeline or labelling.curve:
        scripts += [_CHART_JS, _ASSETS / "charts.js"]
    template = _environment().get_template("report.html")
    return template.render(
        name=snapshot.store.url.rsplit("/", 1)[-1],
        manifest=snapshot.manifest,
        tally=snapshot.manifest.tally,
        topics=topics,
        timeline=timeline,
        labelling=labelling,
        shown=shown,
        problems=read_problems(snapshot),
        style=Markup((_ASSETS / "report.css").read_text("utf-8")),
        scripts=[Markup(script.read_text("utf-8")) for script in scripts],
    )


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("gistmill.web"),
        autoescape=True,
        undefined=StrictUndefined,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"default": asdict}
    environment.filters |= {
        "number": "{:,.0f}".format,
        "percent": _percent,
        "counted": _counted,
        "language_name": language_name,
        "script_language": _script_language,
        "policy_hash": _policy_hash,
    }
    return environment


def _percent(share: float | None, decimals: int = 1) -> str:
    return "–" if share is None else f"{share:.{decimals}%}"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _script_language(text: str) -> str:
    """Guess the language of a name or a word. A browser needs it to choose the Han glyphs."""
    return next((code for code, letters in _SCRIPTS.items() if letters.search(text)), "en")


def _policy_hash(code: str) -> Markup:
    """Return the source by which a content security policy admits an inline script or style."""
    return Markup(f"'sha256-{b64encode(sha256(code.encode()).digest()).decode()}'")
