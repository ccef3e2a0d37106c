"""The base of every group of settings."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from gistmill.errors import SettingsError
from gistmill.record_names import Record


class Section(BaseModel, Record, name="Section"):
    """Immutable settings that refuse unknown keys. A field's docstring is its documentation."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        use_attribute_docstrings=True,
        allow_inf_nan=False,
        defer_build=True,
    )

    @classmethod
    def checked(cls, values: Mapping[str, Any], **parameters: str) -> Self:
        """Return an estimator's settings. `parameters` are its own names for some of the fields."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            fault = error.errors()[0]
            # The place of a fault may end with a position, or with one type of a union.
            fields = [own for own in fault["loc"] if isinstance(own, str) and own.isidentifier()]
            name = fields and f"{parameters.get(fields[-1], fields[-1])}={fault['input']!r}"
            raise SettingsError(f"{name or 'This'} cannot work: {fault['msg']}.") from None
