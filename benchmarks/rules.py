"""Each rule's false alarms, its recall of planted faults, and agreement with people's marks.

python -m benchmarks.rules --data ../shared/corpora [--model light] [--part planted]

Readings are kept on disk, so a damaged copy of a document costs only what differs in it.
"""

import gzip
import json
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
from scipy.stats import binomtest, chi2

import segue
from benchmarks.common import print_table
from recipes.cache import disk_cache
from recipes.rules.documents import Source, passage_of, read_sources
from recipes.rules.fitting import arguments
from recipes.rules.planting import KINDS, RULE_OF, Planted, Planter
from segue.core.findings import Finding
from segue.diagnosis.rules import all_rules, named_rules
from segue.reading.record import Record

PARTS = ("untouched", "planted", "passages", "people")
MARKED = ("cohesentia", "snac", "booookscore")
FAULTS = [kind for kind in KINDS if kind != "swapped neighbours"]
Find = Callable[[Record], list[Finding]]


def untouched(find: Find, sources: Sequence[Source], show: bool) -> None:
    found = [(source, finding) for source in sources for finding in find(source.record)]
    counts, words = Counter(f.rule for _, f in found), sum(source.words for source in sources)
    print(f"\n{len(sources)} untouched documents, {words:,} words")
    print_table(
        ("rule", "findings", "per 1,000 words"),
        (
            (name, count, _rate(count, words / 1000))
            for name, count in [*sorted(counts.items()), ("all", len(found))]
        ),
    )
    for source, finding in found if show else ():
        start, end = finding.span
        around = source.text[max(start - 300, 0) : start], source.text[end : end + 250]
        print(f"\n{source.id}: {finding.rule} {finding.confidence} {finding.message}")
        print(repr(f"{around[0]}[[{source.text[start:end]}]]{around[1]}"))


def planted(find: Find, sources: Sequence[Source], kinds: Sequence[str], most: int) -> None:
    """Precision is that of the fault's own rule, in documents that each hold one such fault."""

    def row(kind: str) -> tuple[object, ...]:
        rng = np.random.default_rng(zlib.crc32(kind.encode()))
        copies = ((s, Planter(s, sources, rng).plant(kind)) for s in sources)
        counts: Counter[str] = Counter()
        for source, fault in islice(((s, fault) for s, fault in copies if fault), most):
            findings = find(fault.source.record)
            hits = [finding for finding in findings if _points_at(finding, fault, source)]
            fixable = sorted((f for f in findings if f.fix), key=lambda f: -f.confidence)
            counts.update(
                planted=1,
                pointed=bool(hits),
                named=any(finding.rule == RULE_OF[kind] for finding in hits),
                raised=sum(finding.rule == RULE_OF[kind] for finding in findings),
                restored=bool(fixable) and _restores(fixable[0], fault, source),
            )
        n, undoable = counts["planted"], kind.startswith(("moved", "intruder", "re"))
        return (
            *(kind, n, _share(counts["pointed"], n), f"`{RULE_OF[kind]}`"),
            *(_share(counts["named"], n), _share(counts["named"], counts["raised"])),
            _share(counts["restored"], n) if undoable else "",
        )

    header = ("fault", "planted", "pointed at", "rule", "its recall", "its precision", "restored")
    print_table(header, map(row, kinds))


def passages(moves_of: Callable[[list[str]], bool], sources: Iterator[Source], most: int) -> None:
    drawn = list(islice(filter(None, (passage_of(source, 8) for source in sources)), most))
    moved = sum(moves_of(passage.document.texts) for passage in drawn)
    print(f"\n{len(drawn)} untouched passages of eight: {_share(moved, len(drawn))} get a move")


def people(find: Find, data: Path, sizes: Sequence[int]) -> None:
    def row(name: str, most: int) -> tuple[object, ...]:
        with gzip.open(data / "faults" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
            texts = sorted(map(json.loads, lines), key=lambda t: zlib.crc32(str(t["id"]).encode()))
        counts: Counter[str] = Counter()
        for text in texts[:most]:
            marked = {fault["sentence"] for fault in text["faults"]}
            findings = find(Record(sentences=tuple(text["sentences"])))
            flagged = {f.sentence + step for f in findings for step in range(f.length)}
            counts.update(
                all=len(text["sentences"]),
                marked=len(marked),
                flagged=len(flagged),
                both=len(marked & flagged),
            )
        return (
            *(
                name,
                len(texts[:most]),
                f"{counts['marked'] / counts['all']:.0%}",
                counts["flagged"],
            ),
            *(_share(counts["both"], counts["flagged"]), _share(counts["both"], counts["marked"])),
        )

    print_table(
        ("set", "texts", "base rate", "flagged", "marked too", "of the marked, found"),
        (row(name, most) for name, most in zip(MARKED, sizes, strict=True) if most),
    )


def _points_at(finding: Finding, fault: Planted, original: Source) -> bool:
    """Two paragraphs that changed places may be set right by moving either."""
    covers = finding.sentence < fault.at.stop and fault.at.start < finding.sentence + finding.length
    return covers or (finding.to is not None and _restores(finding, fault, original))


def _restores(finding: Finding, fault: Planted, original: Source) -> bool:
    fixed = finding.fix and Source("", "", finding.fix.apply(fault.source.text))
    return bool(fixed and fixed.document.texts == original.document.texts)


def _share(count: int, total: int) -> str:
    if not total:
        return "-"
    low, high = binomtest(count, total).proportion_ci(method="wilson")
    return f"{count / total:.0%} ({100 * low:.0f}–{100 * high:.0f})"


def _rate(count: int, thousands: float) -> str:
    low, high = np.nan_to_num(chi2.ppf([0.025, 0.975], [2 * count, 2 * count + 2])) / 2 / thousands
    return f"{count / thousands:.2f} ({low:.2f}–{high:.2f})"


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--model", default="default")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--part", choices=PARTS, action="append")
    parser.add_argument("--fault", choices=FAULTS, action="append")
    parser.add_argument("--select", choices=[*all_rules(), "all", "default"], action="append")
    parser.add_argument("--documents", type=int, default=80)
    parser.add_argument("--words", type=int, default=400, help="where a long document is cut")
    parser.add_argument("--plantings", type=int, default=60, help="of each fault, at most")
    parser.add_argument("--passages", type=int, default=60)
    parser.add_argument("--marked", type=int, nargs=3, default=(222, 79, 200), help=f"of {MARKED}")
    parser.add_argument("--show", action="store_true", help="print the findings on untouched text")
    args = parser.parse_args()
    model, parts = segue.load(args.model), args.part or PARTS
    rules = named_rules(args.select or ["default"])
    sources = list(islice(read_sources(args.data, args.split, args.words), args.documents))

    def find(record: Record) -> list[Finding]:
        return model.findings(record, rules)

    def gets_a_move(sentences: list[str]) -> bool:
        return any(f.to is not None for f in find(Record(sentences=tuple(sentences))))

    with disk_cache():
        if "untouched" in parts:
            untouched(find, sources, args.show)
        if "planted" in parts:
            planted(find, sources, args.fault or FAULTS, args.plantings)
        if "passages" in parts:
            passages(gets_a_move, read_sources(args.data, args.split, args.words), args.passages)
        if "people" in parts:
            people(find, args.data, args.marked)


if __name__ == "__main__":
    main()
