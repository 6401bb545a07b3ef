"""What the resolver knows of each mention. All of it comes from the mention's own sentence.

Both spaCy's dependency labels and those of Universal Dependencies are understood.
"""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, reduce
from itertools import accumulate
from operator import or_, xor
from typing import NamedTuple

from segue.core.document import Mention, Sentence, Token

_NAME_PARTS = frozenset({"flat", "flat:name"})
_DETERMINERS = frozenset({"det", "poss", "nmod:poss", "predet", "det:predet"})
_QUOTES = frozenset('"“”')
_CONTENT = frozenset({"NOUN", "PROPN", "ADJ", "NUM", "VERB"})
_PREMODIFIERS = _DETERMINERS | {"amod", "compound", "nummod", "nmod", "nmod:desc", "quantmod"}
_OUTSIDE_PHRASE = frozenset({"conj", "cc", "appos", "punct", "parataxis", "list", "dep"})
_CLAUSE_PARTS = frozenset({"cop", "nsubj", "aux", "mark", "advcl", "obl", "case", "discourse"})


class Profile(NamedTuple):
    cues: list[str]
    """Named facts about the mention alone, each of which has learned weights."""
    is_pronoun: bool
    traits: tuple[str, ...]
    """Values that two mentions can share or differ in, or empty: head, person, number, and more."""
    word_sets: tuple[int, ...]
    """The head, all words, modifiers, names and numbers, each set as the bits of one number."""
    words: tuple[str, str]
    """The head, and the first word of the name that it heads."""
    places: tuple[int, ...]
    """Token indices: the head, its governor, that one's governor, and the phrase's two ends."""


class _Words(NamedTuple):
    """What every mention of a sentence looks up about its tokens. A bit stands for a word."""

    children: list[list[int]]
    lower: list[str]
    lemmas: list[str]
    spelled: list[str]
    """Empty for articles and possessive endings."""
    content_bits: list[int]
    name_bits: list[int]
    number_bits: list[int]
    quoted: list[bool]


def profiles_of(sentence: Sentence) -> Iterator[Profile]:
    tokens = sentence.tokens
    lower, lemmas = [t.text.lower() for t in tokens], [t.lemma.casefold() for t in tokens]
    numbered = list(enumerate(tokens))
    words = _Words(
        children_of(tokens),
        lower,
        lemmas,
        ["" if t.pos == "DET" or t.tag == "POS" else lower[i] for i, t in numbered],
        [_bit(lemmas[i]) if t.pos in _CONTENT else 0 for i, t in numbered],
        [_bit(lower[i]) if t.pos == "PROPN" else 0 for i, t in numbered],
        [_bit(lower[i]) if t.pos == "NUM" else 0 for i, t in numbered],
        list(accumulate([word in _QUOTES for word in lower], xor)),
    )
    for rank, mention in enumerate(sentence.mentions):
        yield _profile(mention, tokens, words, rank, len(sentence.mentions) - rank)


def children_of(tokens: Sequence[Token]) -> list[list[int]]:
    children: list[list[int]] = [[] for _ in tokens]
    for index, token in enumerate(tokens):
        if token.head != index:
            children[token.head].append(index)
    return children


def noun_phrase(head: int, tokens: Sequence[Token], children: list[list[int]]) -> range:
    """The head's subtree without its conjuncts, appositives, preposition or clause."""
    if not children[head]:
        return range(head, head + 1)

    def belongs(child: int) -> bool:
        label = tokens[child].dep.partition(":")[0]
        is_possessive = label == "case" and child > head
        return is_possessive or (label not in _OUTSIDE_PHRASE and label not in _CLAUSE_PARTS)

    inside = [head, *filter(belongs, children[head])]
    seen = set(inside)
    for index in inside:
        if index != head:
            below = [c for c in children[index] if c not in seen and tokens[c].pos != "PUNCT"]
            seen.update(below)
            inside.extend(below)
    return range(min(inside), max(inside) + 1)


def _profile(
    mention: Mention, tokens: Sequence[Token], words: _Words, rank: int, rank_from_end: int
) -> Profile:
    children, lower = words.children, words.lower
    index, own = mention.head, children[mention.head]
    token, governor = tokens[index], tokens[tokens[index].head]
    phrase = noun_phrase(index, tokens, children)
    first = last = index
    determiner = None
    for child in own:
        label = tokens[child].dep
        if label in _NAME_PARTS and child > last:
            last = child
        elif label in _PREMODIFIERS and child < first:
            first = child
        if label in _DETERMINERS and determiner is None:
            determiner = tokens[child]
    core = [i for i in range(max(phrase.start, first - 1), last + 1) if words.content_bits[i]]
    names = [lower[i] for i in core if words.name_bits[i]]
    morph = _features(token.morph)
    possessor = determiner.lemma.lower() if determiner and determiner.pos != "DET" else ""
    word, verb = lower[last], governor.lemma.lower()
    is_pronoun = token.pos == "PRON"
    person = morph.get("Person", "" if is_pronoun else "3")
    number = "" if person == "2" else morph.get("Number", "")
    gender = morph.get("Gender", "")
    pronoun_class = f"{person} {number} {gender}" if person else word
    head = pronoun_class if is_pronoun else words.lemmas[last]
    initials = "".join(name[0] for name in names) if len(names) > 1 else ""
    cues = [
        f"pos={token.pos}",
        f"tag={token.tag}",
        f"head={head}",
        f"pronoun={word if is_pronoun else ''}",
        f"ending={'' if is_pronoun else head[-3:]}",
        f"shape={word == tokens[last].text} {tokens[last].text.isupper()}",
        f"dep={token.dep} {token.pos}",
        f"role={mention.role.symbol} {mention.is_modifier}",
        f"governor={governor.pos} {governor.dep}",
        f"governed by={verb}",
        f"determiner={determiner and ('s' if possessor else determiner.text.lower())}",
        f"length={min(len(phrase).bit_length(), 5)}",
        f"names={min(len(names), 3)}",
        f"before={lower[phrase.start - 1] if phrase.start else ''}",
        f"after={lower[last + 1] if last + 1 < len(tokens) else ''}",
        f"next={tokens[last + 1].pos if last + 1 < len(tokens) else ''} {token.pos}",
        f"rank={min(rank, 6)}",
        f"rank from end={min(rank_from_end, 4)}",
        f"quoted={words.quoted[index]}",
        *{f"child={tokens[c].dep}": None for c in own},
    ]
    if is_pronoun:  # the clause tells an empty "it" from one that refers
        cues += {f"sibling={tokens[c].dep}": None for c in children[token.head] if c != index}
    span, core_words = slice(phrase.start, phrase.stop), [words.lemmas[i] for i in core]
    return Profile(
        cues=cues,
        is_pronoun=is_pronoun,
        traits=(
            head,
            person,
            number,
            " ".join(filter(None, words.spelled[span])),
            " ".join(core_words),
            "" if is_pronoun else head[:4],
            "" if is_pronoun else head[-4:],
            initials or (word.replace(".", "") if tokens[last].text.isupper() else ""),
            gender,
            mention.role.symbol,
            verb,
            possessor,
        ),
        word_sets=(
            _bit(head),
            reduce(or_, words.content_bits[span]),
            reduce(or_, [words.content_bits[i] for i in core if words.lemmas[i] != head], 0),
            reduce(or_, words.name_bits[span]),
            reduce(or_, words.number_bits[span]),
        ),
        words=(word, names[0] if names and token.pos == "PROPN" else word),
        places=(index, token.head, governor.head, phrase.start, phrase.stop),
    )


def _bit(word: str) -> int:
    """One pair of words in 64 shares a bit, as it did in training."""
    return 1 << zlib.crc32(word.encode(errors="replace")) % 64


@lru_cache(maxsize=1024)
def _features(morph: str) -> Mapping[str, str]:
    return dict(part.partition("=")[::2] for part in morph.split("|"))
