"""Reads settings from a TOML file, the environment and overrides, in rising precedence."""

import json
import os
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from gistmill.errors import SettingsError
from gistmill.methods.topics.settings import PAPER
from gistmill.section import Section
from gistmill.settings import Settings

_PREFIX = "GISTMILL_"
_FILE_KEYS = (
    *("text.stop_words", "text.keep", "text.synonyms", "text.new_words"),
    *("phrases.banned", "features.vectors"),
)


def load_settings(config: str | None, overrides: Mapping[str, Any]) -> Settings:
    """Return the checked settings. `overrides` has dotted keys, such as `topics.count`."""
    values = _chosen(config, overrides)
    if values.get("phrases.preset") == "paper":
        values = {**dotted({"topics": PAPER.model_dump(exclude_unset=True)}), **values}
    try:
        return Settings.model_validate(_nested(values))
    except ValidationError as error:
        raise SettingsError(_explain(error)) from None


def named_files(config: str | None, overrides: Mapping[str, Any]) -> list[str]:
    """Return the paths of the configuration and of the files that its settings name."""
    values = _chosen(config, overrides)
    return [path for path in [config, *map(values.get, _FILE_KEYS)] if isinstance(path, str)]


def parse_assignments(assignments: Iterable[str]) -> dict[str, Any]:
    """Return `section.key=value` arguments as a dictionary."""
    values = {}
    for assignment in assignments:
        key, equals, text = assignment.partition("=")
        if not equals:
            raise SettingsError(f'--set {assignment} has no value. Write "section.key=value".')
        values[key.strip()] = _value(text)
    return values


def dotted(values: Mapping[str, Any], folder: Path = Path()) -> dict[str, Any]:
    """Flatten nested settings, refuse unknown keys, and anchor file names in `folder`."""
    flat = dict(_flatten(values))
    known = [key for key, _ in described_settings()]
    for key, value in flat.items():
        if key not in known and not key.startswith("topics.names."):
            (nearest,) = get_close_matches(key, known, n=1, cutoff=0)
            raise SettingsError(f"{key} is not a setting. Did you mean {nearest}?")
        if key in _FILE_KEYS and isinstance(value, str | Path):
            flat[key] = str((folder / Path(value).expanduser()).resolve())
    return flat


def described_settings(
    section: type[Section] = Settings, prefix: str = ""
) -> Iterator[tuple[str, str]]:
    """Yield each setting's dotted key and its description."""
    for name, field in section.model_fields.items():
        if isinstance(field.default, Section):
            yield from described_settings(type(field.default), f"{prefix}{name}.")
        else:
            yield prefix + name, field.description or ""


def _chosen(config: str | None, overrides: Mapping[str, Any]) -> dict[str, Any]:
    environment = {
        name.removeprefix(_PREFIX).replace("__", "."): _value(text)
        for name, text in os.environ.items()
        if name.startswith(_PREFIX) and "__" in name
    }
    return {**_from_file(config), **dotted(environment), **overrides}


def _from_file(config: str | None) -> dict[str, Any]:
    if config is None:
        return {}
    path = Path(config)
    try:
        return dotted(tomllib.loads(path.read_text("utf-8-sig")), path.parent)
    except OSError as error:
        raise SettingsError(
            f"Cannot read {config} ({error.strerror}). Give another --config, or use --forget."
        ) from None
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        raise SettingsError(f"{config} is not valid TOML in UTF-8: {error}.") from None


def _value(text: str) -> Any:
    """A JSON list or `null` is parsed here. Any other text is left to the setting's own type."""
    if text != "null" and not text.startswith("["):
        return text
    try:
        return json.loads(text)
    except ValueError:
        raise SettingsError(f'{text} is not a list. Write it as ["one", "two"].') from None


def _flatten(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in values.items():
        key = f"{prefix}{name}".lower()
        if isinstance(value, Mapping):
            yield from _flatten(value, f"{key}.")
        else:
            yield key, value


def _nested(values: Mapping[str, Any]) -> dict[str, Any]:
    tree: dict[str, Any] = {}
    for key, value in values.items():
        *sections, name = key.split(".")
        branch = tree
        for section in sections:
            branch = branch.setdefault(section, {})
        branch[name] = value
    return tree


def _explain(error: ValidationError) -> str:
    """Name the first wrong setting. One that takes several types has a fault for each."""
    descriptions = dict(described_settings())
    faults = error.errors()
    place = ".".join(map(str, faults[0]["loc"]))
    key = next((key for key in descriptions if f"{place}.".startswith(f"{key}.")), place)
    own = [fault for fault in faults if ".".join(map(str, fault["loc"])).startswith(key)]
    wanted = "; or ".join(
        dict.fromkeys(fault["msg"].removeprefix("Value error, ") for fault in own)
    )
    given = f"={faults[0]['input']}" if key in descriptions else ""
    return f"The setting {key}{given} cannot work: {wanted.replace('Input', 'it')}."
