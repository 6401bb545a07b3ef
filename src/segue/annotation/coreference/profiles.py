"""What the resolver knows of each mention. All of it comes from the mention's own sentence.

Both spaCy's dependency labels and those of Universal Dependencies are understood.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from segue.document import Mention, Sentence, Token

_NAME_PARTS = frozenset({"flat", "flat:name"})
_DETERMINERS = frozenset({"det", "poss", "nmod:poss", "predet", "det:predet"})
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
    word_sets: tuple[frozenset[str], ...]
    """The head, all words, modifiers, names and numbers."""
    words: tuple[str, str]
    """The head, and the first word of the name that it heads."""
    places: tuple[int, ...]
    """Token indices: the head, its governor, that one's governor, and the phrase's two ends."""


def profiles_of(sentence: Sentence) -> Iterator[Profile]:
    children = children_of(sentence.tokens)
    quotes, quoted = 0, []
    for token in sentence.tokens:
        quotes += token.text in ('"', "“", "”")
        quoted.append(quotes % 2 == 1)
    for rank, mention in enumerate(sentence.mentions):
        profile = _profile(mention, sentence.tokens, children)
        profile.cues.extend(
            [
                f"rank={min(rank, 6)}",
                f"rank from end={min(len(sentence.mentions) - rank, 4)}",
                f"quoted={quoted[mention.head]}",
            ]
        )
        yield profile


def children_of(tokens: Sequence[Token]) -> list[list[int]]:
    children: list[list[int]] = [[] for _ in tokens]
    for index, token in enumerate(tokens):
        if token.head != index:
            children[token.head].append(index)
    return children


def noun_phrase(head: int, tokens: Sequence[Token], children: list[list[int]]) -> range:
    """The head's subtree without its conjuncts, appositives, preposition or clause."""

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


def _profile(mention: Mention, tokens: Sequence[Token], children: list[list[int]]) -> Profile:
    index, own = mention.head, children[mention.head]
    token, governor = tokens[index], tokens[tokens[index].head]
    phrase = noun_phrase(index, tokens, children)
    last = max([index, *(c for c in own if tokens[c].dep in _NAME_PARTS)])
    first = min([index, *(c for c in own if tokens[c].dep in _PREMODIFIERS)])
    core = [t for t in tokens[max(phrase.start, first - 1) : last + 1] if t.pos in _CONTENT]
    names = [t.text.lower() for t in core if t.pos == "PROPN"]
    morph = dict(part.partition("=")[::2] for part in token.morph.split("|"))
    determiner = next((tokens[c] for c in own if tokens[c].dep in _DETERMINERS), None)
    possessor = determiner.lemma.lower() if determiner and determiner.pos != "DET" else ""
    word = tokens[last].text.lower()
    is_pronoun = token.pos == "PRON"
    person = morph.get("Person", "" if is_pronoun else "3")
    number = "" if person == "2" else morph.get("Number", "")
    gender = morph.get("Gender", "")
    if is_pronoun:
        head = f"{person} {number} {gender}" if person else word
    else:
        head = tokens[last].lemma.casefold()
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
        f"governed by={governor.lemma.lower()}",
        f"determiner={determiner and ('s' if possessor else determiner.text.lower())}",
        f"length={min(len(phrase).bit_length(), 5)}",
        f"names={min(len(names), 3)}",
        f"before={_word_at(tokens, phrase.start - 1)}",
        f"after={_word_at(tokens, last + 1)}",
        f"next={tokens[last + 1].pos if last + 1 < len(tokens) else ''} {token.pos}",
        *{f"child={tokens[c].dep}" for c in own},
    ]
    if is_pronoun:  # the clause tells an empty "it" from one that refers
        cues += {f"sibling={tokens[c].dep}" for c in children[token.head] if c != index}
    in_phrase = tokens[phrase.start : phrase.stop]
    core_words = [t.lemma.casefold() for t in core]
    return Profile(
        cues=sorted(cues),
        is_pronoun=is_pronoun,
        traits=(
            head,
            person,
            number,
            " ".join(t.text.lower() for t in in_phrase if t.pos != "DET" and t.tag != "POS"),
            " ".join(core_words),
            "" if is_pronoun else head[:4],
            "" if is_pronoun else head[-4:],
            initials or (word.replace(".", "") if tokens[last].text.isupper() else ""),
            gender,
            mention.role.symbol,
            governor.lemma.lower(),
            possessor,
        ),
        word_sets=(
            frozenset([head]),
            frozenset(t.lemma.casefold() for t in in_phrase if t.pos in _CONTENT),
            frozenset(core_words) - {head},
            frozenset(t.text.lower() for t in in_phrase if t.pos == "PROPN"),
            frozenset(t.text.lower() for t in in_phrase if t.pos == "NUM"),
        ),
        words=(word, names[0] if names and token.pos == "PROPN" else word),
        places=(index, token.head, governor.head, phrase.start, phrase.stop),
    )


def _word_at(tokens: Sequence[Token], index: int) -> str:
    return tokens[index].text.lower() if 0 <= index < len(tokens) else ""
