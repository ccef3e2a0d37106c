"""How a document's headings nest."""

import re

_NUMBER = re.compile(
    r"(?:[A-ZА-Я](?=\.\d)|\d{1,3})(?:\.\d{1,3}[a-zA-Z]?)*(?=\.?(?:\s|[^\x00-\x7f]))"
    r"|(?i:annex|appendix|приложение|附录)\s*(?P<annex>[A-ZА-Я])(?![A-Za-zа-я])"
)


class Outline:
    """Takes the headings in their order."""

    def __init__(self) -> None:
        self._open: list[tuple[str, float]] = []  # the number and prominence of each

    def level_of(self, heading: str, prominence: float) -> int:
        """Return 1 for a heading at the top, and one more for each that it stands under.

        It stands under a more prominent one. Among equals, `4.2.1` stands under `4.2`, and
        `A.1` under `Annex A`.
        """
        number = match["annex"] or match[0] if (match := _NUMBER.match(heading)) else ""
        while self._open:
            above, height = self._open[-1]
            if height > prominence or (above and number.startswith(f"{above}.")):
                break
            self._open.pop()
        self._open.append((number, prominence))
        return len(self._open)
