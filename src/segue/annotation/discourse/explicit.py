"""Relations that a connective signals: where it might stand, what to judge it by, its arguments."""

from collections.abc import Collection, Iterator, Sequence

from segue.annotation.mentions import ancestry
from segue.core.document import Token

LONGEST_CONNECTIVE = 5
_VERBS = frozenset({"VERB", "AUX"})
_COMPLEMENTS = frozenset({"pcomp", "pobj", "acl"})
_CLAUSES = frozenset({"advcl", "conj", "ccomp", "parataxis", "relcl", "acl:relcl"})


def candidates(tokens: Sequence[Token], connectives: Collection[str]) -> Iterator[range]:
    """The longest known phrase at each place. Many are no connective here: "salt *and* pepper"."""
    words = [token.text.lower() for token in tokens]
    start = 0
    while start < len(words):
        ends = range(min(len(words), start + LONGEST_CONNECTIVE), start, -1)
        end = next((end for end in ends if " ".join(words[start:end]) in connectives), None)
        if end:
            yield range(start, end)
        start = end or start + 1


def connective_features(span: range, tokens: Sequence[Token]) -> list[str]:
    """The syntax and the neighbours of a phrase, as in Pitler & Nenkova 2009."""
    phrase = " ".join(tokens[index].text.lower() for index in span)
    top = _top(span, tokens)
    word, head = tokens[top], tokens[tokens[top].head]
    before = tokens[span.start - 1] if span.start else None
    after = tokens[span.stop] if span.stop < len(tokens) else None
    below = [t for index, t in enumerate(tokens) if t.head == top and index not in span]
    conjunct = _next_conjunct(top, tokens)
    context = [
        "always",
        f"label={word.dep}",
        f"label={word.dep},head={head.pos}",
        f"label={word.dep},head's label={head.dep}",
        f"head={head.tag}",
        f"head first={word.head < top}",
        f"before={before.tag if before else 'start'}",
        f"after={after.tag if after else 'end'}",
        *(f"below={token.dep},{token.pos}" for token in below),
    ]
    if word.dep == "cc" and conjunct is not None:
        labels = {token.dep for token in tokens if token.head == conjunct}
        context += [f"joins={tokens[conjunct].pos}", f"joins a clause={'nsubj' in labels}"]
    return [
        *context,
        *(f"{phrase}|{feature}" for feature in context),
        f"{phrase}|word before={before.text.lower() if before else ''}",
        f"{phrase}|word after={after.text.lower() if after else ''}",
    ]


def arguments(span: range, tokens: Sequence[Token]) -> tuple[frozenset[int], frozenset[int]]:
    """Arg1 and Arg2 within the sentence. Arg2 is the clause that the connective belongs to."""
    top = _top(span, tokens)
    conjunct = _next_conjunct(top, tokens)
    if tokens[top].dep == "cc" and conjunct is not None and tokens[top].head < top:
        second = conjunct
    elif any(t.head in span and t.dep in _COMPLEMENTS for t in tokens[span.stop :]):
        second = top
    else:
        second = _clause_above(top, tokens)
    arg2 = _subtree(second, tokens)
    arg1 = _subtree(_verb_above(tokens[second].head, tokens), tokens) - arg2
    return arg1 - set(span), arg2 - set(span)


def _top(span: range, tokens: Sequence[Token]) -> int:
    return next((index for index in span if tokens[index].head not in span), span.start)


def _next_conjunct(top: int, tokens: Sequence[Token]) -> int | None:
    later = range(top + 1, len(tokens))
    head = tokens[top].head
    return next((i for i in later if tokens[i].dep == "conj" and head in (i, tokens[i].head)), None)


def _clause_above(index: int, tokens: Sequence[Token]) -> int:
    above = list(ancestry(index, tokens))
    return next((i for i in above if tokens[i].dep in _CLAUSES), above[-1])


def _verb_above(index: int, tokens: Sequence[Token]) -> int:
    above = list(ancestry(index, tokens))
    return next((i for i in above if tokens[i].pos in _VERBS), above[-1])


def _subtree(top: int, tokens: Sequence[Token]) -> frozenset[int]:
    return frozenset(index for index in range(len(tokens)) if top in ancestry(index, tokens))
