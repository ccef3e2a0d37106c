"""Chinese: tags from jieba's dictionary."""

from gistmill.text.characters import script_of
from gistmill.text.corpus import Tag
from gistmill.text.languages.language import Language

_TAGS = {
    name: tag
    for names, tag in [
        ("nr nrt nrfg ns nt nz", Tag.PROPER),
        ("a ad ag b z", Tag.ADJECTIVE),
        ("v vd vg vi vq", Tag.VERB),
        ("vn an", Tag.VERBAL_NOUN),
        ("d df dg", Tag.ADVERB),
        ("m mg mq q", Tag.NUMBER),
        ("p f", Tag.PREPOSITION),
        ("r rg rr rz", Tag.DETERMINER),
        ("c", Tag.CONJUNCTION),
        ("e o y u ud ug uj ul uv uz zg t tg", Tag.OTHER),
    ]
    for name in names.split()
}
_GRAMMATICAL = {Tag.ADVERB, Tag.NUMBER, Tag.PREPOSITION, Tag.DETERMINER, Tag.CONJUNCTION}


class Chinese(Language):
    script = "CJK"
    default_terms = "form"
    unknown_share = 0.2

    def knows(self, word: str) -> bool:
        # Only Japanese and Korean share these characters, and both mix them with their own.
        return script_of(word) == self.script

    def parse(self, form: str, word: str) -> tuple[str, int]:
        import rjieba

        (piece, name), *_ = rjieba.tag(word, False)
        # A word that the dictionary lacks is nearly always a name or a new noun.
        return word, _TAGS.get(name, Tag.NOUN) if piece == word else Tag.NOUN

    def is_stop(self, form: str, word: str, lemma: str, tag: int) -> bool:
        return (
            word in self.stop_words or tag in _GRAMMATICAL or (tag == Tag.OTHER and len(word) == 1)
        )
