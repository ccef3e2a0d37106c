"""The names under which classes are stored. `records.py` does the storing."""

from typing import ClassVar


class Record:
    """The base of a frozen dataclass, or of a section of settings, that can be stored.

    `class Model(Record, name="Model")` gives the name that stands for the class in a file. That
    name and the names of the fields are part of the format, and the class's own name is not.
    `renamed` gives today's name of each field that older files call otherwise.

    Fields may hold JSON values, lists, tuples, dictionaries with string keys, NumPy arrays, CSR
    arrays, Arrow arrays and other records.
    """

    classes: ClassVar[dict[str, type[Record]]] = {}
    record_name: ClassVar[str]
    renamed: ClassVar[dict[str, str]]

    def __init_subclass__(cls, *, name: str, renamed: dict[str, str] | None = None) -> None:
        known = Record.classes.setdefault(name, cls)
        if (known.__module__, known.__name__) != (cls.__module__, cls.__name__):
            raise TypeError(f"{known.__module__} already has a record named {name}")
        cls.record_name, cls.renamed = name, renamed or {}
