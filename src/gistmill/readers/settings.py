"""Which columns to read, how to settle an ambiguous file, and the limits."""

from pydantic import Field, field_validator

from gistmill.section import Section


class InputSettings(Section, name="InputSettings"):
    """How files become documents. Column names match in any letter case."""

    id_column: str | None = Field(default=None, min_length=1)
    """The column that identifies a row. By default `id`, if there is one."""

    text_column: tuple[str, ...] = Field(default=("text",), min_length=1)
    """The column that holds the text, or several, which are joined as paragraphs."""

    title_column: str | None = Field(default=None, min_length=1)
    """The column that holds the title. By default `title`, if there is one."""

    label_column: str | None = None
    """The column of labels. By default `label` or `labels`; "" reads no labels."""

    date_column: str | None = Field(default=None, min_length=1)
    """The column that dates a row. By default `date`, if there is one."""

    day_first: bool | None = None
    """Whether 01/02/2024 is 1 February. By default the column's other dates decide."""

    sheet: str | None = Field(default=None, min_length=1)
    """The one sheet to read from a workbook. By default, every visible sheet with a text column."""

    encoding: str | None = None
    """The encoding of text files and tables, such as `koi8-r`. By default it is detected."""

    max_file_bytes: int = Field(default=1_000_000_000, ge=1)
    """The largest file that is read whole. CSV, JSON and Parquet are streamed, at any size."""

    max_document_characters: int = Field(default=50_000_000, ge=1, le=500_000_000)
    """The longest document. A million words are about 6,000,000 characters."""

    max_expansion: int = Field(default=200, ge=1)
    """An archive may unpack to this many times its size, or to `max_file_bytes` if that is more."""

    @field_validator("text_column", mode="before")
    @classmethod
    def _one_or_several(cls, names: object) -> object:
        return (names,) if isinstance(names, str) else names

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str | None) -> str | None:
        try:
            "".encode("utf-8" if name is None else name)
        except LookupError:
            raise ValueError(f"{name} is no encoding; use a name such as utf-8 or cp1251") from None
        return name
