"""Faults that the drafts lack, or have only in a few places, planted in sound texts."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from recipes.drafts import Draft, Fault
from recipes.published import Published
from segue.annotation.annotator import segment
from segue.core.document import Sentence
from segue.core.findings import Span
from segue.languages.english import ENGLISH
from segue.reading.record import Record


def _sentences(text: str, markup: str) -> tuple[Sentence, ...]:
    return segment(Record(text=text, markup=markup), ENGLISH).sentences


def _paragraphs(draft: Draft) -> list[list[Sentence]]:
    """Those of the revision that are running prose."""
    document = segment(Record(text=draft.revised, markup=draft.markup), ENGLISH)
    found: dict[int, list[Sentence]] = {}
    for index, sentence in enumerate(document.sentences):
        if sentence.text.endswith(".") and not document.block_of(index).depth:
            found.setdefault(sentence.block, []).append(sentence)
    return [own for own in found.values() if len(own) > 1]


def _with(name: str, markup: str, before: str, added: str, after: str, kind: str) -> Draft:
    fault = Fault(kind, added, "", Span(len(before), len(before) + len(added)))
    return Draft(name, markup, before + added + after, before + after, [fault])


def strays(drafts: Sequence[Draft]) -> Iterator[Draft]:
    """A sentence from far off in the text, or from another text. The drafts' own strays mostly
    close a paragraph, and a classifier would learn to look only there."""
    for draft in drafts:
        chance, own, text = random.Random(draft.id), _paragraphs(draft), draft.revised
        if len(own) < 4:
            continue
        at = chance.randrange(len(own))
        end = chance.choice(own[at][:2] if chance.random() < 0.7 else own[at]).end
        far = [s for other, some in enumerate(own) if abs(other - at) > 1 for s in some]
        is_foreign = chance.random() < 0.5
        pool = (
            [s for some in _paragraphs(chance.choice(drafts)) for s in some] if is_foreign else far
        )
        if pool:
            moved = chance.choice(pool).text
            before, after = (part.replace(moved, "") for part in (text[:end], text[end:]))
            yield _with(draft.id, draft.markup, f"{before} ", moved, after, "scattered")


def turns(drafts: Sequence[Draft]) -> Iterator[Draft]:
    """A paragraph's start, and then a far paragraph of the same text."""
    for draft in drafts:
        chance, own = random.Random(draft.id), _paragraphs(draft)
        if len(own) >= 4:
            first, second = (
                own[at := chance.randrange(len(own))],
                own[(at + len(own) // 2) % len(own)],
            )
            end, text = first[chance.choice([1, 1, -1])].end, draft.revised
            rest = " ".join(sentence.text for sentence in second[1:]) + text[first[-1].end :]
            gone = text[second[0].start : second[-1].end]
            before, after = text[:end].replace(gone, ""), rest.replace(gone, "")
            yield _with(
                draft.id, draft.markup, f"{before} ", second[0].text, f" {after}", "two-topics"
            )


def denials(sound: Sequence[Published]) -> Iterator[Draft]:
    """The drafts' contradictions are subtle. These plain ones, which are model-written, each deny
    the sentence of a published text that has their number."""
    hosts = {own.id: own for own in sound}
    rows = Path(__file__).with_name("denials.tsv").read_text(encoding="utf-8").splitlines()
    for name, number, denial in (row.split("\t") for row in rows):
        _, _, text, markup = hosts[name]
        later = _sentences(text, markup)[int(number) + 1 :]
        end = random.Random(denial).choice([s for s in later if s.text[-1] == "."] or later).end
        yield _with(name, markup, f"{text[:end]} ", denial, text[end:], "contradiction")


def with_foreign_paragraph(host: Published, guests: Sequence[Published]) -> Draft | None:
    """From another work, and half the time of the same genre."""
    chance, paragraphs = random.Random(host.id), host.text.split("\n\n")
    alike = [own for own in guests if own.file == host.file]
    guest = chance.choice(alike if chance.random() < 0.5 else guests)
    prose = [own for own in guest.text.split("\n\n") if own[:1].isalpha() and own.endswith(".")]
    prose = [own for own in prose if 30 <= len(own.split()) <= 150]
    places = [at for at in range(2, len(paragraphs)) if paragraphs[at - 1].endswith(".")]
    if guest.id.partition("#")[0] == host.id.partition("#")[0] or not prose or not places:
        return None
    at = chance.choice(places)
    before, after = "\n\n".join([*paragraphs[:at], ""]), "\n\n".join(["", *paragraphs[at:]])
    return _with(host.id, host.markup, before, chance.choice(prose), after, "off-topic")
