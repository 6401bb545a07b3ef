"""One person or thing under two names: Kowal becomes Kowalski."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from operator import itemgetter

from rapidfuzz.distance import JaroWinkler, Levenshtein, Postfix, Prefix

from segue.consistency.statements import Statements
from segue.consistency.suspects import Evidence, Suspect, likely, log_odds
from segue.consistency.units import Unit
from segue.core.findings import Finding
from segue.core.lazy import cached_property
from segue.languages.english.lexicon import is_ordinary, works_using
from segue.languages.english.names import Name, are_inflections
from segue.languages.english.stems import content_words, stem
from segue.progress import steps

_RIVALS = 12  # of each initial and shared word, so that time grows in line with length
_FEW_NAMES = 8
_FAMOUS = 30  # works


@dataclass
class Referent:
    """A name, with the mentions of it and of its shorter forms."""

    mentions: list[tuple[Unit, Name]] = field(default_factory=list)

    @property
    def name(self) -> Name:
        return self.mentions[0][1]

    @property
    def written(self) -> str:
        unit, name = self.mentions[0]
        return unit.text[name.start : name.end]

    @cached_property
    def units(self) -> set[int]:
        return {unit.index for unit, _ in self.mentions}

    @cached_property
    def paragraphs(self) -> set[int]:
        return {unit.paragraph for unit, _ in self.mentions}

    @cached_property
    def neighbours(self) -> set[str]:
        """The content words that stand right beside it."""
        return {
            key
            for unit, name in self.mentions
            for side in (unit.text[: name.start].split()[-1:], unit.text[name.end :].split()[:1])
            for key in content_words(" ".join(side))
        }

    @cached_property
    def context(self) -> set[str]:
        own = content_words(self.written)
        return {key for unit, _ in self.mentions for key in unit.content if key not in own}


def mismatched_names(statements: Statements) -> Iterator[Finding]:
    return likely(statements.found(suspect_names))


def suspect_names(statements: Statements) -> Iterator[Suspect]:
    for later, rivals in name_candidates(statements):
        odds, earlier = max(((log_odds("name", e), r) for r, e in rivals), key=itemgetter(0))
        # The rarer form is the slip, unless it gives way to the other for good.
        is_first = len(earlier.mentions) == 1 and len(later.mentions) > 2
        slip, usual = (earlier, later) if is_first else (later, earlier)
        (unit, name), (other, known) = slip.mentions[0], usual.mentions[0]
        message = (
            f'"{slip.written}" is called "{usual.written}" elsewhere. A reader will take them '
            "for two. Keep to one name, or say who or what this is."
        )
        reason = f"'{slip.written}' is '{usual.written}' elsewhere"
        yield Suspect(unit, name[:2], other, known[:2], reason, message, odds)


def name_candidates(
    statements: Statements,
) -> Iterator[tuple[Referent, list[tuple[Referent, Evidence]]]]:
    """Each new name, with the earlier ones that it might stand for."""
    referents = _referents(statements)
    humped = sum(len(_humps(own.name.words[0])) > 1 for own in referents)
    index: defaultdict[str, list[Referent]] = defaultdict(list)
    for later in steps(referents):
        name = later.name
        keys = {key for word in name.words for key in (word[0], word[-3:], *_humps(word))}
        keys |= {name.title} - {""} | ({"any"} if len(referents) <= _FEW_NAMES else set())
        earlier = {id(own): own for key in sorted(keys) for own in index[key][-_RIVALS:]}
        rivals = [
            (own, evidence)
            for own in earlier.values()
            if (evidence := _evidence(statements, own, later, len(referents), humped))
        ]
        if rivals:
            yield later, rivals
        for key in keys:
            index[key].append(later)


def _referents(statements: Statements) -> list[Referent]:
    referents: list[Referent] = []
    by_word: defaultdict[str, list[Referent]] = defaultdict(list)
    for unit, own in zip(statements.units, statements.names, strict=True):
        for name in own:
            holders = by_word[name.words[-1]]
            known = next((r for r in holders if set(name.words) <= set(r.name.words)), None)
            if not known:
                referents.append(known := Referent())
                for word in name.words:
                    by_word[word].append(known)
            known.mentions.append((unit, name))
    return referents


def _is_also_a_word(statements: Statements, word: str) -> bool:
    users = statements.uses.get(stem(word.lower()), [])[:_RIVALS]
    return any(f" {word.lower()}" in statements.units[at].text for at in users)


def _humps(word: str) -> list[str]:
    return re.findall(r"[^\W_][^A-Z]*", word)


def _differing(one: Name, other: Name) -> tuple[str, str, list[str]] | None:
    """The word that changed, what it became, and the words or humps that stayed."""
    old, new = ([part for word in name.words for part in _humps(word)] for name in (one, other))
    if len(old) == len(new):
        changed = [pair for pair in zip(old, new, strict=True) if pair[0] != pair[1]]
        return (*changed[0], [part for part in old if part in new]) if len(changed) == 1 else None
    if len(other.words) == 1 and other.words[0] not in one.words:
        nearest = max(one.words, key=lambda word: JaroWinkler.similarity(word, other.words[0]))
        return nearest, other.words[0], []
    return None


def _evidence(
    statements: Statements, earlier: Referent, later: Referent, count: int, humped: int
) -> Evidence | None:
    differing = _differing(earlier.name, later.name)
    if not differing or earlier.units & later.units or are_inflections(*differing[:2]):
        return None
    old, new, kept = differing
    if not kept and all(works_using(word.lower()) and not works_using(word) for word in (old, new)):
        return None
    unit, name = later.mentions[0]
    is_a_thing = unit.text[: name.start].lower().endswith("the ")  # the Eocene and the Miocene
    if not kept and is_a_thing and works_using(old) and works_using(new):
        return None
    if not kept and min(works_using(old), works_using(new)) >= _FAMOUS:  # Austria and Australia
        return None
    first, start = later.mentions[0][0], Prefix.similarity(old, new)
    is_person = bool(later.name.title or earlier.name.title)
    fame = [math.log1p(works_using(word)) for word in (old, new)]
    shared = earlier.context & later.context
    return {
        "likeness": 4 * max(JaroWinkler.similarity(old, new) - 0.6, 0),
        "shared start": min(start, 4),
        "same initial": start > 0,
        "shared end": min(Postfix.similarity(old, new), 4),
        "one or two letters": Levenshtein.distance(old, new) <= 1 + (len(old) > 5),
        "short": min(len(old), len(new)) < 4,
        "kept a word": bool(kept),
        "kept a rare word": any(not is_ordinary(word) and works_using(word) < 150 for word in kept),
        "kept the start": bool(kept)
        and later.written.removeprefix(later.name.title).lstrip(". ").startswith(kept[0]),
        "kept a hump": bool(kept) and len(later.name.words) == 1,
        "lone hump": bool(kept) and len(later.name.words) == 1 and humped <= 2,
        "same title": is_person and earlier.name.title == later.name.title,
        "other title": len({earlier.name.title, later.name.title} - {""}) == 2,
        "old fame": fame[0] / 3,
        "new fame": fame[1] / 3,
        "both known": min(fame) / 3,
        "old is a word": is_ordinary(old),
        "new is a word": is_ordinary(new),
        "introduced": later.name.is_introduced,
        "was introduced": earlier.name.is_introduced,
        "old mentions": math.log(len(earlier.mentions)),
        "new mentions": math.log(len(later.mentions)),
        "old returns": max(earlier.units) > first.index,
        "same paragraph": bool(earlier.paragraphs & later.paragraphs),
        "same neighbour": bool(earlier.neighbours & later.neighbours),
        "shared words": math.log1p(sum(statements.weights[key] for key in shared)),
        "names": math.log(count),
        "among names": math.log(len(statements.names[first.index])),
        "listed": first.block.depth > 0 or not first.block.is_prose,
        "written in lower case": _is_also_a_word(statements, new),
    }
