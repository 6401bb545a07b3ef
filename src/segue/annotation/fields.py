"""German topological fields, from a parse with STTS tags and TIGER's or Universal Dependencies.

A clause's verbs form a bracket: "Gestern *hat* sie das Buch *gelesen* im Zug". What stands before
it is the Vorfeld (VF), inside it the Mittelfeld (MF), and after it the Nachfeld (NF).
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from segue.annotation.mentions import ancestry
from segue.core.document import Token

Field = Literal["VF", "LK", "MF", "RK", "NF", "FRAG"]
"""LK and RK are the left and right bracket, and FRAG lies outside any clause."""

_AUXILIARIES = frozenset({"aux", "aux:pass", "cop"})
_CONJUNCTIONS = frozenset({"KOUS", "KOUI"})
_RELATIVES = frozenset({"PRELS", "PRELAT"})
_INTERROGATIVES = frozenset({"PWS", "PWAT", "PWAV"})
_DEPENDENT_CLAUSES = frozenset({"cj", "rc", "conj", "acl", "acl:relcl"})


def find_fields(tokens: Sequence[Token]) -> list[Field]:
    """Each token's field in its innermost clause."""
    heads = _clause_heads(tokens)
    clauses: defaultdict[int, list[int]] = defaultdict(list)
    for index in range(len(tokens)):
        head = next((above for above in ancestry(index, tokens) if above in heads), None)
        if head is not None:
            clauses[head].append(index)
    fields: list[Field] = ["FRAG"] * len(tokens)
    for head, members in clauses.items():
        left, right = _brackets(head, members, tokens)
        for index in members:
            if index in left or index in right:
                fields[index] = "LK" if index in left else "RK"
            elif left and index < left[0]:
                fields[index] = "VF"
            else:
                fields[index] = "NF" if right and index > right[-1] else "MF"
    return fields


def _is_finite(token: Token) -> bool:
    return token.tag.endswith(("FIN", "IMP"))


def _clause_heads(tokens: Sequence[Token]) -> set[int]:
    """The heads of finite clauses, and of infinitives with "zu"."""
    heads = set()
    for index, token in enumerate(tokens):
        if _is_finite(token) or token.tag == "VVIZU":
            heads.add(token.head if token.dep in _AUXILIARIES else index)
        elif token.tag == "PTKZU" and tokens[token.head].tag.endswith("INF"):
            heads.add(token.head)
    return heads


def _brackets(
    head: int, members: list[int], tokens: Sequence[Token]
) -> tuple[list[int], list[int]]:
    words = [index for index in members if tokens[index].tag[:1] != "$"]
    verbs = [
        index
        for index in words
        if (tokens[index].tag[:1] == "V" and not _is_attribute(index, head, tokens))
        or tokens[index].tag in ("PTKVZ", "PTKZU")
    ]
    finite = next((index for index in verbs if _is_finite(tokens[index])), None)
    opening = _opening([i for i in members if finite is None or i < finite], tokens)
    if finite is None or _stands_last(finite, head, words, opening, tokens):
        return opening, verbs
    return [finite], [index for index in verbs if index > finite]


def _is_attribute(verb: int, head: int, tokens: Sequence[Token]) -> bool:
    """A participle that hangs from a noun is no part of the clause's bracket."""
    above = tokens[verb].head
    return head not in (verb, above) and tokens[above].pos in ("NOUN", "PROPN")


def _opening(members: list[int], tokens: Sequence[Token]) -> list[int]:
    """The conjunction, or the relative or interrogative phrase, that opens a clause."""
    for index in members:
        token = tokens[index]
        if token.tag in _CONJUNCTIONS:
            return [index]
        if token.tag in _RELATIVES | _INTERROGATIVES:
            start = index - (index > 0 and tokens[index - 1].tag == "APPR")
            end = max(index, token.head) if token.tag.endswith("AT") else index
            return list(range(start, end + 1))
    return []


def _stands_last(
    finite: int, head: int, words: list[int], opening: list[int], tokens: Sequence[Token]
) -> bool:
    """Whether the finite verb closes its clause, and does not stand in second place."""
    if opening:
        is_question = tokens[head].head == head and any(
            tokens[index].tag in _INTERROGATIVES for index in opening
        )
        return not is_question
    if finite != words[-1] or len(words) < 3:
        return False
    # In "weil es regnete und der Wind *blies*", one conjunction serves both clauses.
    return tokens[head].dep in _DEPENDENT_CLAUSES or tokens[words[-2]].tag[:1] == "V"
