"""German: fields against Ortmann's gold ones, and the bundled model on text that it never saw.

python -m benchmarks.german --data DIR
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import conllu
import numpy as np

import segue
from benchmarks.common import arguments, print_table, with_parses
from recipes.german import excerpts
from recipes.parse_cache import parsed
from segue.annotation.fields import find_fields
from segue.batch.isolation import good_records
from segue.evaluation.shuffles import Protocol, measure, summarise
from segue.reading.paths import read_records
from segue.reading.record import Record

NOUN_OR_PRONOUN = re.compile(r"N[NE]|P(PER|RF|(D|I|ID|POS|REL|W)(S|AT))")


def commentaries(data: Path) -> list[Record]:
    """The Potsdam Commentary Corpus. Each text's first line is its headline."""
    records = good_records(read_records([data / "german" / "pcc.jsonl"]))
    return with_parses([replace(r, sentences=r.sentences[1:]) for r in records], "de")


def field_pairs(data: Path) -> Iterator[tuple[str, str]]:
    """The gold and the found field of each noun and pronoun, from the plain text."""
    text = (data / "german" / "fields.wikipedia.conllup").read_text(encoding="utf-8")
    gold = conllu.parse(text)
    (document,) = parsed([Record(sentences=tuple(s.metadata["text"] for s in gold))], "de")
    for words, sentence in zip(gold, document.sentences, strict=True):
        fields = zip(sentence.tokens, find_fields(sentence.tokens), strict=True)
        of_letter = [field for token, field in fields for _ in filter(str.isalpha, token.text)]
        letter = 0
        for word in words:
            innermost = word["topf"].rpartition("-")[2]
            if NOUN_OR_PRONOUN.fullmatch(word["xpos"]) and innermost not in ("FRAG", "LK"):
                yield innermost, of_letter[min(letter, len(of_letter) - 1)]
            letter += sum(map(str.isalpha, word["form"]))


def field_rows(data: Path) -> Iterator[list[object]]:
    pairs = list(field_pairs(data))
    yield ["all", len(pairs), f"{100 * np.mean([gold == found for gold, found in pairs]):.1f}"]
    for field, count in Counter(gold for gold, _ in pairs).most_common():
        yield [field, count, f"{100 * pairs.count((field, field)) / count:.1f}"]


def model_rows(data: Path) -> Iterator[list[object]]:
    model = segue.load(language="de")
    prose = [Record(document=document) for document in excerpts(data, "test")]
    for name, records in (("commentaries", commentaries(data)), ("encyclopedias", prose)):
        report = summarise(measure([model], records, Protocol())[0])
        low, high = report["intervals"]["discrimination"]
        yield [
            name,
            report["documents"],
            f"{100 * report['discrimination']:.1f} ({100 * low:.1f} to {100 * high:.1f})",
            *(f"{100 * report[task]:.1f}" for task in ("adjacent", "insertion")),
            f"{report['tau']:.2f}",
        ]


def main() -> None:
    data = arguments(__doc__).parse_args().data
    print_table(("gold field", "nouns and pronouns", "right"), field_rows(data))
    header = ("test set", "texts", "discrimination (95%)", "adjacent", "insertion", "tau")
    print_table(header, model_rows(data))


if __name__ == "__main__":
    main()
