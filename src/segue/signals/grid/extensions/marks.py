"""Signs in one sentence that it leans on another, or could stand at the start of a text."""

from collections.abc import Iterator, Sequence

from segue.annotation.mentions import NOUNS
from segue.core.document import Mention, Role, Sentence, Token
from segue.languages import Language

FORMS = ("pronoun", "demonstrative", "name", "definite", "indefinite", "possessed", "bare")
AGREEMENTS = ("masculine", "feminine", "neuter", "plural")
_FIRST_WORDS = {
    "ADV": "adverb",
    "CCONJ": "conjunction",
    "ADP": "preposition",
    "PRON": "pronoun",
    "DET": "determiner",
    **dict.fromkeys(["NOUN", "PROPN", "ADJ", "NUM"], "noun phrase"),
}
_SENSES = ("comparison", "contingency", "expansion", "temporal")
MARKS = (
    *(f"{place} connective of {sense}" for place in ("leading", "inner") for sense in _SENSES),
    "leading demonstrative",
    "inner demonstrative",
    *(f"first word: {kind}" for kind in dict.fromkeys(_FIRST_WORDS.values())),
    *(f"subject: {form}" for form in FORMS),
    "pronoun before any noun",
    "negation",
    "proper name",
)
MANNERS = ("past tense", "modal verb", "negation", "number", "pronoun subject")
"""What neighbours tend to have in common."""
ENDINGS = ("a question", "an unfinished sentence")
"""What calls for a next sentence."""
_ENDING_OF = {"?": ENDINGS[0], **dict.fromkeys(":;,", ENDINGS[1])}
_LONGEST_CONNECTIVE, _LEADING_WORDS, _INNER_REACH = 4, 2, 8
_EXPLETIVES = frozenset({"expl", "ep", "ph"})


def find_marks(sentence: Sentence, language: Language) -> set[str]:
    """Those of `MARKS`, `MANNERS` and `ENDINGS` that hold."""
    words = [token for token in sentence.tokens if token.pos != "PUNCT"]
    marks = {*_word_marks(words, language), *_manners(words)}
    marks |= {_ENDING_OF[last.text] for last in sentence.tokens[-1:] if last.text in _ENDING_OF}
    subject = next((m for m in sentence.mentions if m.role == Role.SUBJECT), None)
    if subject:
        form = mention_form(subject, sentence.tokens, language)
        marks |= {f"subject: {form}", *(["pronoun subject"] if form == "pronoun" else [])}
    return marks


def mention_form(mention: Mention, tokens: Sequence[Token], language: Language) -> str:
    """One of `FORMS`."""
    head = tokens[mention.head]
    below = [t for t in tokens[mention.start : mention.head] if t.head == mention.head]
    features = "|".join(token.morph for token in below)
    holds = (
        head.pos == "PRON",
        any(token.text.lower() in language.demonstratives for token in below),
        head.pos == "PROPN",
        "Definite=Def" in features or tokens[head.head].tag == "APPRART",  # "im" holds an article
        "Definite=Ind" in features,
        "Poss=Yes" in features,
        True,
    )
    return FORMS[holds.index(True)]


def agreements(sentence: Sentence, language: Language) -> tuple[set[str], set[str], set[str]]:
    """The classes of the pronouns with no antecedent here; of all mentions; and of the subjects."""
    wanted, offered, subjects = set(), set(), set()
    for mention in sentence.mentions:
        head = sentence.tokens[mention.head]
        is_pronoun = _refers(head, language)
        if head.pos in NOUNS or is_pronoun:
            own = _agreement(head)
            # A neuter pronoun stands for a whole statement as often as for a noun.
            if is_pronoun and own not in offered and own != "neuter":
                wanted.add(own)
            offered.add(own)
            if mention.role == Role.SUBJECT:
                subjects.add(own)
    return wanted, offered, subjects


def _word_marks(words: Sequence[Token], language: Language) -> Iterator[str]:
    texts = [word.text.lower() for word in words]
    openings = (" ".join(texts[:length]) for length in range(_LONGEST_CONNECTIVE, 0, -1))
    if leading := next((phrase for phrase in openings if phrase in language.connectives), None):
        yield f"leading connective of {language.connectives[leading]}"
    for place, (word, text) in enumerate(zip(words, texts, strict=True)):
        if 0 < place < _INNER_REACH and text in language.connectives and word.pos != "CCONJ":
            yield f"inner connective of {language.connectives[text]}"
        if text in language.demonstratives or (word.pos == "PRON" and "=Dem" in word.morph):
            yield f"{'leading' if place < _LEADING_WORDS else 'inner'} demonstrative"
    if words and words[0].pos in _FIRST_WORDS:
        yield f"first word: {_FIRST_WORDS[words[0].pos]}"
    first = next((word for word in words if word.pos in NOUNS or _refers(word, language)), None)
    if first and first.pos not in NOUNS:
        yield "pronoun before any noun"


def _manners(words: Sequence[Token]) -> Iterator[str]:
    finite = next((word for word in words if "VerbForm=Fin" in word.morph), None)
    if finite and "Tense=Past" in finite.morph:
        yield "past tense"
    for word in words:
        if word.tag in ("MD", "VMFIN"):
            yield "modal verb"
        if word.dep in ("neg", "ng") or "Polarity=Neg" in word.morph:
            yield "negation"
        if word.pos in ("NUM", "PROPN"):
            yield "number" if word.pos == "NUM" else "proper name"


def _refers(word: Token, language: Language) -> bool:
    return word.text.lower() in language.pronouns and word.dep not in _EXPLETIVES


def _agreement(word: Token) -> str:
    signs = {"Number=Plur": "plural", "Gender=Masc": "masculine", "Gender=Fem": "feminine"}
    return next((own for sign, own in signs.items() if sign in word.morph), "neuter")
