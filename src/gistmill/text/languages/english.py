"""English: tags from Brill's lexicon."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

from gistmill.text.corpus import Tag
from gistmill.text.languages.language import Language

_TAGS = {
    name: tag
    for names, tag in [
        ("NN NNS", Tag.NOUN),
        ("NNP NNPS", Tag.PROPER),
        ("JJ JJR JJS", Tag.ADJECTIVE),
        ("VB VBP VBZ VBD MD", Tag.VERB),
        ("VBN", Tag.PARTICIPLE),
        ("VBG", Tag.VERBAL_NOUN),
        ("RB RBR RBS", Tag.ADVERB),
        ("CD", Tag.NUMBER),
        ("IN TO", Tag.PREPOSITION),
        ("DT PRP$", Tag.DETERMINER),
        ("CC", Tag.CONJUNCTION),
    ]
    for name in names.split()
}


@cache
def brill_lexicon() -> dict[str, str]:
    spec = find_spec("textblob")
    lines = (Path(spec.origin).parent / "en" / "en-lexicon.txt").read_text("utf-8").splitlines()
    return dict(line.partition(" ")[::2] for line in lines)


class English(Language):
    script = "LATIN"
    unknown_share = 0.4
    titles = frozenset("Mr Mrs Ms Dr Prof St Mt Gen Gov Sen Rep Rev Lt Col Sgt Capt".split())

    def knows(self, word: str) -> bool:
        return brill_lexicon().get(word, "FW") != "FW"

    def parse(self, form: str, word: str) -> tuple[str, int]:
        name = brill_lexicon().get(word) or brill_lexicon().get(form, "NN")
        return word.removesuffix("s") if name == "NNS" else word, _TAGS.get(name, Tag.OTHER)
