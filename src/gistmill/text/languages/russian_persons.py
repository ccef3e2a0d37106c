"""Spell a person's full name and surname alike, where only one of the two is certain."""

from collections import Counter
from collections.abc import Sequence

from gistmill.text.languages.russian_choice import Choice, Words
from gistmill.text.languages.russian_names import name_stem


def reconcile(choices: Sequence[Choice]) -> list[Words]:
    """Return the nominatives of one document's phrases."""
    full_names = [choice for choice in choices if _is_full_name(choice)]
    bearers = Counter(name_stem(choice.words[-1]) for choice in full_names)
    of_full_names = {choice.words[-1] for choice in full_names if choice.is_certain}
    alone = {choice.words[0] for choice in choices if choice.is_certain and len(choice.words) == 1}

    def settle(choice: Choice) -> Words:
        if choice.is_certain or bearers[name_stem(choice.words[-1])] != 1:
            return choice.words
        known = alone if _is_full_name(choice) else of_full_names if len(choice.words) == 1 else ()
        fitting = [words for words in choice.options if words[-1] in known]
        return fitting[0] if len(fitting) == 1 else choice.words

    return list(map(settle, choices))


def _is_full_name(choice: Choice) -> bool:
    readings = (own for readings in choice.options.values() for own in readings)
    return any(len(own.nouns) == len(own.words) > 1 for own in readings)
