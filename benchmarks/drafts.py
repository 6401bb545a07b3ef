"""The rules on faults that they did not plant, and on published text.

python -m benchmarks.drafts --data DIR [--part drafts|scores|contradoc|published|foreign|growth]

A finding counts as `segue lint` prints it, and is right if one of its places touches a fault.
`--own PATTERN` takes the project's own drafts in place of the test set.
"""

import gzip
import json
import resource
import time
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

import segue
from benchmarks.common import arguments, print_table
from recipes.cache import disk_cache
from recipes.drafts import Draft, Fault, drafts, sentences_around
from recipes.published import published
from recipes.rules.faulty_texts import with_foreign_paragraph
from segue.annotation.annotator import segment
from segue.consistency.statements import Statements
from segue.core.findings import Finding
from segue.diagnosis.rules import all_rules
from segue.languages.english import ENGLISH
from segue.model import Model
from segue.reading.record import Record
from segue.signals.consistency import CHECKS

PARTS = ("drafts", "scores", "contradoc", "published", "foreign", "growth")
_LONG, _SEEN = 700, 8500  # words


def read(path: Path) -> Iterator[dict]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def test_drafts(data: Path) -> Iterator[Draft]:
    for own in read(data / "drafts" / "drafts.jsonl.gz"):
        text = own["draft"]
        faults = [
            Fault(f["kind"], f["quote"], "", sentences_around(f["quote"], text))
            for f in own["faults"]
        ]
        yield Draft(own["id"], own["markup"], text, own["revised"], faults)


def linted(
    model: Model, text: str, markup: str, rules: Sequence[str] = (), hints: bool = False
) -> list[Finding]:
    default = [
        r.id for r in all_rules().values() if r.by_default and (hints or r.severity != "suggestion")
    ]
    findings = model.findings(Record(text=text, markup=markup), rules or default)
    return [finding for finding in findings if hints or finding.severity != "suggestion"]


def on_drafts(model: Model, own: Sequence[Draft], hints: bool, show: bool) -> None:
    kinds, rules = Counter(), Counter()
    for draft in own:
        found = set()
        for finding in linted(model, draft.text, draft.markup, hints=hints):
            faults = draft.faults_at(finding.span, finding.related)
            rules[finding.rule, finding.severity, "right" if faults else "wrong"] += 1
            found.update(faults * (finding.severity != "suggestion"))
            if show and not faults:
                _show(draft.id, draft.text, finding)
        kinds.update((fault.kind, fault in found) for fault in draft.faults)
        revised = linted(model, draft.revised, draft.markup, hints=hints)
        rules.update((finding.rule, finding.severity, "revised") for finding in revised)
    names, outcomes = sorted({kind for kind, _ in kinds}), ("right", "wrong", "revised")
    print_table(
        ("kind", "found", "of"),
        ((k, kinds[k, True], kinds[k, True] + kinds[k, False]) for k in names),
    )
    keys = sorted({key[:2] for key in rules})
    print_table(
        ("rule", "severity", *outcomes), ((*k, *(rules[*k, o] for o in outcomes)) for k in keys)
    )
    right, wrong, revised = (
        sum(rules[*k, o] for k in keys if k[1] != "suggestion") for o in outcomes
    )
    print(
        f"\nfound {sum(kinds[k, True] for k in names) / kinds.total():.1%}, "
        f"right {right / (right + wrong):.1%}, "
        f"{1000 * revised / sum(len(d.revised.split()) for d in own):.2f} in 1,000 revised words, "
        f"{sum(3 * kinds[k, True] >= kinds[k, False] for k in names)} kinds with a quarter found"
    )


def on_scores(model: Model, own: Sequence[Draft]) -> None:
    scores = np.array(
        [[model.score(t, markup=d.markup).score for t in (d.text, d.revised)] for d in own]
    )
    gains = scores[:, 1] - scores[:, 0]
    print(f"\nthe revision scores higher in {np.mean(gains > 0):.0%}, by {gains.mean():.3f}")


def on_contradoc(model: Model, data: Path, show: bool) -> None:
    counts = Counter()
    for own in read(data / "faults" / "contradoc.jsonl.gz"):
        text, evidence = own["text"], own["evidence"] if own["contradictory"] else None
        start = text.find(evidence) if evidence else -1
        findings = linted(
            model, text, "plain", ["number-mismatch", "name-mismatch", "contradiction"]
        )
        hits = [
            f
            for f in findings
            if start >= 0
            and any(
                p and p[0] < start + len(evidence) and start < p[1] for p in (f.span, f.related)
            )
        ]
        counts.update(
            planted=bool(evidence), found=bool(hits), right=len(hits), raised=len(findings)
        )
        for finding in findings * show:
            _show(own["id"], text, finding)
    print(f"\nContraDoc: {dict(counts)}")


def on_published(model: Model, data: Path, split: str, words: int) -> None:
    """Prints each finding, to be read. The start of each file has been read before, and the rules
    mended by it, so it is left out."""
    counts, total, seen = Counter(), 0, set(published(data, split, _SEEN, 2500))
    for own in (own for own in published(data, split, _SEEN + words, 2500) if own not in seen):
        total += len(own.text.split())
        for finding in linted(model, own.text, own.markup):
            counts[finding.rule] += 1
            _show(own.id, own.text, finding)
    print(f"\n{counts.total()} findings in {total:,} published words: {dict(counts)}")


def on_foreign(model: Model, data: Path, split: str, words: int) -> None:
    texts, counts = list(published(data, split, words, 2500)), Counter()
    for host in (own for own in texts if len(own.text.split()) >= _LONG):
        if planted := with_foreign_paragraph(host, texts):
            findings = linted(model, planted.text, planted.markup, ["off-topic"])
            counts.update(planted=1, found=any(planted.faults_at(f.span) for f in findings))
    print(f"\na foreign paragraph in a document of {_LONG} words or more: {dict(counts)}")


def growth(data: Path) -> None:
    """The rules that need no network, and then all of `lint` under `light`."""
    words = "\n\n".join(own.text for own in published(data, "test", 4000)).split(" ")
    model = segue.load("light")
    linted(model, " ".join(words[-300:]), "markdown")

    def row(length: int) -> tuple[object, ...]:
        text = " ".join(words[:length])
        document, started = (
            segment(Record(text=text, markup="markdown"), ENGLISH),
            time.process_time(),
        )
        statements = Statements(document, text)
        [list(check(statements)) for check in CHECKS.values()]
        checked = time.process_time()
        linted(model, text, "markdown")
        seconds = time.process_time() - checked
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        return length, f"{length / (checked - started):,.0f}", f"{seconds:.1f}", f"{peak:.0f}"

    print_table(("words", "checked a second", "lint, CPU s", "peak MB"), map(row, (5000, 50_000)))


def _show(name: str, text: str, finding: Finding) -> None:
    start, end = finding.span
    print(f"\n{name}: {finding.rule} {finding.confidence} {finding.message}")
    print(repr(f"{text[max(start - 250, 0) : start]}[[{text[start:end]}]]{text[end : end + 150]}"))


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--model", default="default")
    parser.add_argument("--part", choices=PARTS, action="append")
    parser.add_argument("--own", metavar="PATTERN", help="files of recipes/drafts")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--words", type=int, default=6000, help="of each file of published text")
    parser.add_argument("--suggestions", action="store_true", help="count them too, apart")
    parser.add_argument("--show", action="store_true", help="print the findings to be read")
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    model, parts = segue.load(args.model), args.part or PARTS
    own = list(drafts(args.own) if args.own else test_drafts(args.data))
    with disk_cache():
        if "drafts" in parts:
            on_drafts(model, own, args.suggestions, args.show)
        if "scores" in parts:
            on_scores(model, own)
        if "contradoc" in parts:
            on_contradoc(model, args.data, args.show)
        if "published" in parts:
            on_published(model, args.data, args.split, args.words)
        if "foreign" in parts:
            on_foreign(model, args.data, args.split, args.words)
    if "growth" in parts:
        growth(args.data)


if __name__ == "__main__":
    main()
