"""Fit the weights by which `number-mismatch` and `name-mismatch` judge their candidates.

python -m recipes.consistency --data DIR
"""

import argparse
import json
import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from recipes.drafts import Draft, Fault, drafts
from recipes.logistic import Example, fit
from recipes.published import published
from segue.annotation.annotator import segment
from segue.consistency.names import name_candidates
from segue.consistency.numbers import number_candidates
from segue.consistency.statements import Statements
from segue.consistency.suspects import WEIGHTS
from segue.core.findings import Span
from segue.languages.english import ENGLISH
from segue.languages.english.lexicon import is_ordinary
from segue.languages.english.quantities import quantities_in
from segue.reading.record import Record

_PUBLISHED_WORDS = 30_000  # of each file
_ENDINGS = ("ton", "ski", "ley", "der", "ford", "well", "son", "ette", "ix")
_HUMPS = ("Flow", "Sync", "Bridge", "Track", "Desk", "Pilot", "Link", "Guard", "Mate")
_PLANTED_WEIGHT = {"draft": 0.5, "published": 0.08}


def statements_of(text: str, markup: str) -> Statements:
    return Statements(segment(Record(text=text, markup=markup), ENGLISH), text)


def numbers(
    statements: Statements, work: str, source: str, draft: Draft | None
) -> Iterator[Example]:
    for later, rivals in number_candidates(statements):
        faults = draft.faults_at(later.unit.span) if draft else []
        faults = [f for f in faults if f.kind == "number" and later.words.split()[0] in f.quote]
        mended = {q.value for fault in faults for q in quantities_in(fault.mended)}
        is_changed = faults and later.quantity.value not in mended
        for earlier, evidence in rivals:
            is_fault = bool(is_changed) and earlier.quantity.value in mended
            if is_fault or not is_changed:
                yield Example(work, source, (later.unit.index, later.quantity), evidence, is_fault)


def changed_numbers(statements: Statements, work: str, source: str) -> Iterator[Example]:
    """A value that is stated twice mostly tells of one thing, so changing it plants a fault."""
    first, chance = {}, random.Random(work)
    for index, own in enumerate(statements.quantities):
        for at, quantity in enumerate(own):
            key = quantity.dimension, quantity.value
            if first.setdefault(key, index) == index or quantity.value < 3 or not key[0]:
                continue
            factor = chance.uniform(1.13, 2) ** chance.choice([-1, 1])
            is_dated = key[0] in ("year", "date", "time")
            own[at] = quantity._replace(value=key[1] + 0.01 if is_dated else key[1] * factor)
            for later, rivals in number_candidates(statements):
                for earlier, evidence in rivals * (later.quantity is own[at]):
                    if earlier.quantity.value == quantity.value:
                        yield Example(work, "planted", at, evidence, True, _PLANTED_WEIGHT[source])
                        break
            own[at], first[key] = quantity, index


def names(statements: Statements, work: str, source: str, draft: Draft | None) -> Iterator[Example]:
    for later, rivals in name_candidates(statements):
        faults = draft.faults_at(later.mentions[0][0].span) if draft else []
        faults = [f for f in faults if f.kind == "name" and later.name.words[-1] in f.quote]
        faults = [f for f in faults if not all(word in f.mended for word in later.name.words)]
        for earlier, evidence in rivals:
            own = [word for word in earlier.name.words if word not in later.name.words]
            is_fault = any(word in fault.mended for fault in faults for word in own)
            if is_fault or not faults:
                yield Example(work, source, later.written, evidence, is_fault)


def changed_name(draft: Draft) -> Draft | None:
    """The revision, with the last mention of a name altered. The drafts have few product names."""
    statements, chance = statements_of(draft.revised, draft.markup), random.Random(draft.id)
    mentions = [
        (u, n) for u, own in zip(statements.units, statements.names, strict=True) for n in own
    ]
    for unit, name in reversed(mentions):
        word = name.words[-1]
        if not is_ordinary(word) and any(
            word in n.words and u.paragraph < unit.paragraph for u, n in mentions
        ):
            old, new = word, word[: chance.choice([-1, -2, len(word)])] + chance.choice(_ENDINGS)
            if len(name.words) == 1 and not name.title and chance.random() < 0.4:
                old, new = (word[:4] + hump for hump in chance.sample(_HUMPS, 2))
            start = draft.revised.rindex(word, *unit.span)
            before, after = (
                t.replace(word, old)
                for t in (draft.revised[:start], draft.revised[start + len(word) :])
            )
            span = Span(len(before), len(before) + len(new))
            return replace(draft, text=before + new + after, faults=[Fault("name", new, old, span)])
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    examples: dict[str, list[Example]] = {"number": [], "name": []}
    texts = [(d.text, d.markup, d.id, "draft", d) for d in drafts()]
    texts += [(d.revised, d.markup, d.id, "revised", None) for d in drafts()]
    sound = published(parser.parse_args().data, "train", _PUBLISHED_WORDS, 4000)
    texts += [(own.text, own.markup, own.id, "published", None) for own in sound]
    for text, markup, work, source, draft in texts:
        statements = statements_of(text, markup)
        examples["number"] += numbers(statements, work, source, draft)
        examples["name"] += names(statements, work, source, draft)
        if source != "draft" and sum(map(len, statements.quantities)) < 60:
            examples["number"] += changed_numbers(
                statements, work, source.replace("revised", "draft")
            )
    for draft in filter(None, map(changed_name, drafts())):
        planted = names(statements_of(draft.text, draft.markup), draft.id, "planted", draft)
        examples["name"] += (e._replace(weight=0.4) for e in planted if e.is_fault)
    weights = {check: fit(check, own, warns_from=0.68) for check, own in examples.items()}
    WEIGHTS.write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
