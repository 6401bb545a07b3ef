"""German: fields against Ortmann's gold ones, and the bundled models on text that they never saw.

python -m benchmarks.german --data DIR
"""

import re
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import conllu
import numpy as np

import segue
from benchmarks.common import arguments, print_table, with_parses
from recipes.cache import parsed
from recipes.german import excerpts
from segue.annotation.fields import find_fields
from segue.batch.isolation import good_records
from segue.evaluation.shuffles import Protocol, measure, significance, summarise
from segue.reading.paths import read_records
from segue.reading.record import Record

MODELS = ("default", "grid")
TIMED_ONE_IN = 4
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


def development_commentaries() -> list[Record]:
    """Written by a language model. They served to choose settings, and taught no weight."""
    texts = Path(__file__).with_name("german_development.txt").read_text("utf-8").split("\n\n")
    return with_parses([Record(text=text) for text in texts], "de")


def model_rows(name: str, records: list[Record]) -> Iterator[list[object]]:
    models = [segue.load(kind, language="de") for kind in MODELS]
    measured = measure(models, records, Protocol())
    for model, own in zip(models, measured, strict=True):
        report = summarise(own)
        low, high = report["intervals"]["discrimination"]
        p = (
            ""
            if own is measured[-1]
            else f"{significance(own, measured[-1])['discrimination']:.1g}"
        )
        yield [
            name,
            report["documents"],
            f"`{model.name}`",
            f"{100 * report['discrimination']:.1f} ({100 * low:.1f} to {100 * high:.1f})",
            p,
            *(f"{100 * report[task]:.1f}" for task in ("adjacent", "insertion")),
            f"{report['tau']:.2f}",
        ]


def speed_rows(data: Path) -> Iterator[list[object]]:
    """From plain sentences that nothing has read yet, with the models loaded."""
    warm_up, *texts = (document.texts for document in excerpts(data, "dev")[::TIMED_ONE_IN])
    for model in (segue.load(kind, language="de") for kind in MODELS):
        model.score(warm_up)
        start = time.perf_counter()
        sentences = sum(score.n_sentences for score in model.score_many(texts))
        yield [f"`{model.name}`", f"{sentences / (time.perf_counter() - start):.0f}"]


def main() -> None:
    data = arguments(__doc__).parse_args().data
    print_table(("gold field", "nouns and pronouns", "right"), field_rows(data))
    print_table(("model", "sentences scored a second"), speed_rows(data))
    sets = {
        "model-written commentaries (development)": development_commentaries(),
        "Potsdam Commentary Corpus": commentaries(data),
        "Klexikon and Wikipedia": [Record(document=d) for d in excerpts(data, "test")],
    }
    header = ("set", "texts", "model", "discrimination (95%)", "p", "adjacent", "insertion", "tau")
    print_table(header, (row for own in sets.items() for row in model_rows(*own)))


if __name__ == "__main__":
    main()
