"""Tell Chinese phrases from pieces of clauses and of names.

Chinese marks neither a word's class nor a phrase's edges, so the grammar admits many runs of words
that nobody would write alone. A run counts as a phrase only on some evidence that it is one.
"""

import numpy as np

from gistmill.arrays import Bools, Ints
from gistmill.methods.phrases.candidates import Candidates
from gistmill.methods.phrases.chinese_verbs import BEFORE_VERB, used_as_verbs
from gistmill.methods.phrases.chinese_words import PIECE, Part
from gistmill.methods.phrases.keys import KeyCounts
from gistmill.methods.phrases.model import PhraseModel, phrase_keys
from gistmill.methods.phrases.surroundings import Surroundings
from gistmill.methods.phrases.view import Shape
from gistmill.text.corpus import Tag

_KNOWN, _WHOLE = 3, 0.6  # documents that have a known phrase, and its share of whole mentions
_QUANTITY = r"^\d[\d.,-]+[A-Za-z]{2,3}$"  # 3400rpm
# Shares of its mentions that show a word to be a verb, at the start of a run and elsewhere.
_AS_FIRST, _AS_OTHER = 0.04, 0.07
_USED = 4  # mentions in one document that make a term of any words
_SHORT, _LONG = 60, 200  # tokens
_WIDESPREAD = 5  # mentions in the collection that fill a noun phrase
_PREDICATIVE = Part.VERB | Part.MODIFIER
# Beside one of these words a verb serves as a noun: 基于深度学习, 图像识别中.
_BEFORE_NOUN = ["基于", "关于", "用于", "进行", "采用", "实现", "包括"]
_AFTER_NOUN = ["是", "中", "等", "方面", "进行", "具有"]
# After one of these it may, whereas a clause starts after punctuation or a conjunction.
_BEFORE_OBJECT = ["的", "对", "在", "与", "和", "及", "是", "了", "为"]
_VERBAL_PREFIXES = ["去", "不", "再"]  # in 去噪, but oftener in a clause: 去故宫
_OBJECT_OPENERS = (Tag.NUMBER, Tag.DETERMINER, Tag.PREPOSITION)
_AFTER_SUBJECT = ["的", "是", "已", "能", "可", "可以", "能够", "和", "与", "及"]


def fragments(candidates: Candidates, model: PhraseModel) -> Bools:
    """Return which candidates of Chinese documents are no phrases, unless all of one's are."""
    view, document = candidates.view, candidates.mentions.document
    is_chinese = np.array([code == "zh" for code in view.corpus.languages], bool)
    if not is_chinese.any():
        return np.zeros(len(candidates), bool)
    around = Surroundings(candidates)
    # A verb of one character is hardly ever part of a term: 广州建轻轨.
    has_verb = around.holds(around.part(Part.CHARACTER) & around.part(Part.VERB))
    sound = _recurs(around, 2 + around.holds(around.part(Part.CHARACTER | Part.VERB)))
    sound |= ~has_verb & _stands_whole(around, model.phrases)
    sound |= _is_in_title(around) & (~has_verb | (candidates.mentions.count > 1))
    sound &= ~around.holds(view.matching(_QUANTITY)) & ~_completes_code(around)
    sound &= ~(_reads_as_clause(around, model) | _is_stray(around, model.phrases)) | around.ever(
        around.set_off
    )
    doubted = is_chinese[document] & ~sound & ~_is_kept(candidates, model)
    has_others = np.bincount(document, ~doubted, len(is_chinese)) > 0
    found: Bools = doubted & (has_others[document] | has_verb)
    return found


def _is_kept(candidates: Candidates, model: PhraseModel) -> Bools:
    """Return which candidates are terms of the user's list."""
    terms = list(model.text_settings.keep)
    if not terms:
        return np.zeros(len(candidates), bool)
    return np.isin(candidates.mentions.key, phrase_keys(terms, model))


def _reads_as_clause(around: Surroundings, model: PhraseModel) -> Bools:
    """Return which candidates hold a predicate: 房价上涨, 派克写道, 勇士客场挑战黄蜂."""
    candidates = around.candidates
    view, last, count = candidates.view, candidates.stop - 1, candidates.mentions.count
    verbs = used_as_verbs(view, model.chinese_uses, _AS_OTHER)
    verbs &= ~around.part(Part.ACTION | Part.CHARACTER)
    is_rare = count < _USED
    is_rare &= model.phrases.lookup(candidates.mentions.key)["documents"] < _KNOWN
    names = view.tagged(Tag.PROPER) | around.part(Part.PERSON)
    has_subject = names[last - 1] & around.ends(_PREDICATIVE)
    has_predicate = verbs[last] | (is_rare & (around.holds(verbs) | has_subject))
    is_long = (candidates.size > 2) & (count == 1) & around.holds(around.part(PIECE | Part.VERB))
    is_guessed = is_rare & around.ends(Part.VERBAL)
    has_predicate |= _takes_object(around, model)
    joins = around.holds(around.among(_VERBAL_PREFIXES)) | around.holds(around.among(["后"]), True)
    is_guessed |= is_rare & (count == 1) & joins
    return np.asarray(((candidates.size > 1) & has_predicate) | (is_rare & is_long) | is_guessed)


def _takes_object(around: Surroundings, model: PhraseModel) -> Bools:
    """Return which candidates are a verb and its object: 购买二手车, but not 的申请条件."""
    view, first = around.candidates.view, around.candidates.first
    may_be_verb = around.starts(Part.VERB | Part.ACTION)
    # After an adverb or a modal, a word that can be a verb is one.
    is_governed = ~around.ever(~around.after(around.among(BEFORE_VERB)))
    is_verb = may_be_verb & used_as_verbs(view, model.chinese_uses, _AS_FIRST)[first]
    is_verb |= around.among(_VERBAL_PREFIXES)[first]
    as_noun = around.after(around.among(["的"])) | around.before(around.among(["为"]))
    as_noun |= _is_framed(around) | view.in_title(around.candidates.mentions.first)
    return (may_be_verb & is_governed) | (is_verb & ~around.ever(as_noun))


def _is_stray(around: Surroundings, usage: KeyCounts) -> Bools:
    """Return the rare candidates that a long text uses in one way only, and that are no names."""
    candidates = around.candidates
    view, mentions = candidates.view, candidates.mentions
    is_guess = around.holds(view.shaped(Shape.CHINESE))
    is_guess &= around.holds(~(view.tagged(Tag.PROPER) | around.part(Part.PERSON)))
    is_guess &= usage.lookup(mentions.key)["whole"] < _WIDESPREAD
    is_alone = (around.contexts < 2) & ~around.ever(view.in_title(mentions.first))
    return np.asarray(is_guess & is_alone & (view.lengths > _LONG)[mentions.document])


def _recurs(around: Surroundings, contexts: Ints) -> Bools:
    """Return which candidates their document uses in so many contexts, and as a noun."""
    opens, closes = around.edges
    as_noun = _serves_as_noun(around)
    # A noun can stand beside any other, but other words must be seen at a phrase's edge.
    starts = around.ever(opens) | ~around.starts(Part.CHARACTER)
    starts &= around.ever(opens & as_noun) | ~around.starts(Part.VERB)
    ends = around.ever(closes) | ~around.ends(Part.CHARACTER)
    ends &= around.ever(closes & as_noun) | ~around.ends(_PREDICATIVE)
    is_short = around.candidates.size == 1
    ends &= around.ever(as_noun) | ~around.ends(Part.ACTION) | is_short
    # Two uses inside longer names do not yet make a phrase.
    is_free = (around.contexts > 2) | (around.ever(opens) & around.ever(closes))
    is_free |= is_short & ~around.starts(Part.UNKNOWN)
    return (around.contexts >= contexts) & starts & ends & is_free


def _stands_whole(around: Surroundings, usage: KeyCounts) -> Bools:
    """Return which candidates fill a noun phrase and are plain nouns, or known, or framed."""
    candidates = around.candidates
    view, entry = candidates.view, candidates.mentions.entry
    counts = usage.lookup(candidates.mentions.key)
    is_known = (counts["documents"] >= _KNOWN) & (counts["whole"] >= _WHOLE * counts["mentions"])
    has_character = around.holds(around.part(Part.CHARACTER))
    is_plain = ~around.holds(around.part(PIECE | Part.VERB))
    # Many words of two characters serve as verbs too, whatever the dictionary says.
    last = candidates.stop - 1
    is_sure = (view.corpus.end - view.corpus.start)[last] > 2
    is_sure |= around.ever(around.after(around.among(["的"]))) & view.tagged(Tag.NOUN)[last]
    actions = around.holds(around.part(Part.ACTION)) & ~around.starts(Part.ACTION)
    actions &= around.ever(_serves_as_noun(around))
    is_sure |= actions & ~around.holds(view.tagged(Tag.PROPER))
    is_sure &= ~around.holds(around.part(Part.UNSURE | Part.PERSON))
    is_plain &= is_sure | (candidates.size == 1)
    is_noun = (is_plain | is_known) & ~around.ends(_PREDICATIVE) & ~has_character
    # Before a verb, the last of several words may be an adverb or a verb that passes for a noun.
    has_object = around.before(view.content)
    has_object |= around.ends(Part.ACTION)[entry] & around.before(view.tagged(*_OBJECT_OPENERS))
    is_noun = is_noun[entry] & ((candidates.size == 1)[entry] | ~has_object)
    is_framed = around.set_off | (_is_framed(around) & ~has_character[entry])
    # A text of a few lines has no room for more evidence.
    is_short = (view.lengths <= _SHORT)[candidates.mentions.document]
    is_short &= ~around.holds(around.part(Part.VERB), inside=True) & ~around.starts(Part.CHARACTER)
    opens, closes = around.edges
    # The noun after a person's name may be its verb: 肖战主演新剧.
    is_person = is_short & (candidates.size == 1) & around.starts(Part.PERSON)
    closes = closes | (is_person[entry] & ~around.before(around.part(Part.CHARACTER)))
    return around.ever(opens & closes & (is_noun | is_framed | is_short[entry]))


def _is_in_title(around: Surroundings) -> Bools:
    """Return which candidates of a title come again, fill a phrase, or end in a noun."""
    view, mentions = around.candidates.view, around.candidates.mentions
    opens, closes = around.edges
    is_likely = (mentions.count > 1) | around.ever(opens & closes) | ~around.ends(_PREDICATIVE)
    return around.ever(view.in_title(mentions.first)) & is_likely


def _completes_code(around: Surroundings) -> Bools:
    """Return which candidates are always the rest of a word such as A级车 or 4S店."""
    view = around.candidates.view
    is_short = view.corpus.end - view.corpus.start <= 2
    codes = is_short & ~view.shaped(Shape.CHINESE)
    return around.starts(PIECE) & ~around.ever(~around.after(codes))


def _serves_as_noun(around: Surroundings) -> Bools:
    """Return which mentions stand where a subject or an object is likelier than a clause."""
    as_object = around.after(around.among(_BEFORE_OBJECT) | around.part(Part.PREDICATE | Part.VERB))
    return as_object | around.before(around.among(_AFTER_SUBJECT)) | _is_framed(around)


def _is_framed(around: Surroundings) -> Bools:
    """Return which mentions stand in quotation marks or a list, or where only a noun phrase can."""
    return (
        around.after(around.among(_BEFORE_NOUN))
        | around.before(around.among(_AFTER_NOUN))
        | around.set_off
    )
