"""Fit the weights by which `number-mismatch` and `name-mismatch` judge their candidates.

python -m recipes.consistency --data DIR
"""

import argparse
import json
import random
from collections.abc import Iterator
from pathlib import Path

from recipes.drafts import Draft, drafts
from recipes.logistic import Example, fit
from recipes.published import published
from segue.annotation.annotator import segment
from segue.consistency.names import name_candidates
from segue.consistency.numbers import number_candidates
from segue.consistency.statements import Statements
from segue.consistency.suspects import WEIGHTS
from segue.languages.english import ENGLISH
from segue.languages.english.quantities import quantities_in
from segue.reading.record import Record

_PUBLISHED_WORDS = 30_000  # of each file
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
    weights = {check: fit(check, own) for check, own in examples.items()}
    WEIGHTS.write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
