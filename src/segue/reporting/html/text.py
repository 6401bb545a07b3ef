"""One text's explanation as HTML: whole for the report, and in parts for the page."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import groupby
from typing import Any, NamedTuple

from markupsafe import Markup

from segue.batch.rows import Row, as_row
from segue.core.blocks import Kind, Span
from segue.core.findings import Finding
from segue.core.lazy import cached_property
from segue.core.results import COHERENT_FROM, Explanation, Move
from segue.diagnosis.rules import all_rules
from segue.languages import language_of
from segue.reading.record import Record
from segue.reporting.explanation import describe_move
from segue.reporting.html.figures import Bar, before_and_after, link_bars, out_of_place
from segue.reporting.html.places import Locator, Place, cut
from segue.reporting.html.templating import as_sentence, templates
from segue.reporting.html.threads import MapRow, map_rows, threads_of
from segue.reporting.terminal import band


class ShownMove(NamedTuple):
    title: str
    gain: float
    moved: range
    orders: list[list[int | None]]
    can_apply: bool


class Line(NamedTuple):
    """An item of a new order."""

    place: int
    """Where it stood."""
    words: str
    is_moved: bool


class Note(NamedTuple):
    finding: Row
    here: Place
    there: Place | None
    is_back: bool
    """It stands at the finding's other place, and only leads back."""


def advice_of(result: Explanation) -> list[Finding]:
    """Its findings and its tips, in the text's order."""
    return sorted([*result.findings, *result.tips], key=lambda own: own.span)


def shown_row(result: Explanation, record: Record) -> Row:
    """The row of `explain`, with the map's `threads`. Tips are among its findings, and each has a
    `title`, a `place` and perhaps an `other` place."""
    row, locator = as_row(result), Locator(result, record.text or " ".join(result.sentences))
    row["findings"] = [
        own
        | {
            "title": title_of(own["rule"]),
            "message": as_sentence(own["message"] or own["reason"]),
            "place": locator.place(own["span"]),
            "other": own["related"] and locator.place(own["related"]),
        }
        for own in map(asdict, advice_of(result))
    ]
    return row | {"threads": threads_of(result.document)}


@dataclass(frozen=True)
class TextView:
    """What the templates show of a row from `shown_row`, or of a failed one."""

    row: Row
    key: str
    """Starts each of its anchors."""

    def article(self) -> Markup:
        return render_part("article", self)

    @property
    def score(self) -> float | None:
        return self.row.get("score")

    @property
    def verdict(self) -> str:
        if self.score is not None:
            return band(self.score)
        return "error" if "error" in self.row else "no score"

    @property
    def why(self) -> str:
        """Why the text is weak, or has no score. Empty for a sound one."""
        cause = self.row.get("cause")
        why = cause["message"] if cause else self.row.get("reason")
        return as_sentence(why) if why else self.row.get("error", "")

    @property
    def language_name(self) -> str:
        return language_of(self.row["language"]).name

    @property
    def sentences(self) -> list[str]:
        return self.row.get("sentences", [])

    @cached_property
    def paragraphs(self) -> list[list[int]]:
        numbers = self.row["paragraphs"]
        return [list(own) for _, own in groupby(range(len(numbers)), key=numbers.__getitem__)]

    @property
    def left_out(self) -> list[Row]:
        return self.row.get("left_out", [])

    @cached_property
    def between(self) -> dict[int, list[Row]]:
        """Headings, code, tables and figures, by the sentence that follows."""
        between = defaultdict(list)
        for index, block in enumerate(self.left_out):
            if block["kind"] != Kind.OMITTED or f"b{index}" in self.notes:
                between[block["before"]].append(block | {"anchor": f"b{index}"})
        return dict(between)

    @property
    def findings(self) -> list[Row]:
        return self.row.get("findings", [])

    @cached_property
    def notes(self) -> dict[str, list[Note]]:
        """By the anchor of the place that each stands beside."""
        notes = defaultdict(list)
        for finding in self.findings:
            place, other = finding["place"], finding["other"]
            notes[place.anchor].append(Note(finding, place, other, is_back=False))
            if other and other.anchor != place.anchor:
                notes[other.anchor].append(Note(finding, other, place, is_back=True))
        return dict(notes)

    @cached_property
    def _marks(self) -> dict[int, list[tuple[Span, str]]]:
        marks = defaultdict(list)
        for finding in self.findings:
            places = (
                (finding["place"], f"flagged {finding['severity']}"),
                (finding["other"], "other"),
            )
            for place, name in places:
                for index in place.sentences if place else ():
                    marks[index].append((place.words or (0, len(self.sentences[index])), name))
        for number, thread in enumerate(self.row["threads"]):
            for index, span in thread.mentions:
                marks[index].append((span, f"mention of-{number}"))
        return dict(marks)

    def pieces(self, sentence: int) -> Iterator[tuple[str, str]]:
        return cut(self.sentences[sentence], self._marks.get(sentence, []))

    @property
    def weakest(self) -> tuple[Place, str] | None:
        """Where to start, and why: the surest finding of the cause's kind, or the weakest link."""
        aspect = (self.row.get("cause") or {}).get("aspect")

        def weight(finding: Row) -> tuple[bool, bool, float]:
            rule = all_rules().get(finding["rule"])
            is_cause = rule is not None and rule.aspect == aspect
            return is_cause, finding["severity"] != "suggestion", finding["confidence"]

        if self.findings:
            surest = max(self.findings, key=weight)
            return surest["place"], surest["title"].lower()
        if self.score is None or self.score >= COHERENT_FROM or not self.row["links"]:
            return None
        index = 1 + min(range(len(self.sentences) - 1), key=lambda i: self.row["links"][i]["score"])
        quote = "", self.sentences[index], ""
        place = Place(f"s{index}", f"sentence {index + 1}", range(index, index + 1), None, quote)
        return place, "the weakest link"

    @cached_property
    def map_rows(self) -> list[MapRow]:
        return map_rows(self.row["threads"], self.paragraphs)

    def heading_in(self, sentences: range) -> str:
        """The last heading before the first of these sentences that has one."""
        found = (
            [b["text"] for b in self.between.get(i, ()) if b["kind"] == Kind.HEADING]
            for i in sentences
        )
        return next(filter(None, found), [""])[-1]

    @cached_property
    def weak(self) -> dict[int, Row]:
        """The weak links, by the sentence that each leads to."""
        return {to: link for to, link in enumerate(self.row.get("links", ()), 1) if link["weak"]}

    @property
    def bars(self) -> list[Bar]:
        return link_bars(self.row["links"])

    @cached_property
    def moves(self) -> list[ShownMove]:
        n = len(self.sentences)
        return [
            ShownMove(
                describe_move(move, n),
                move["gain"],
                range(move["sentence"], move["sentence"] + move["length"]),
                before_and_after(Move(**move), n),
                move["fix"] is not None,
            )
            for move in self.row.get("moves", ())
        ]

    @cached_property
    def better_order(self) -> list[Line | None]:
        order = (self.row.get("cause") or {}).get("order") or []
        return order_lines(order, [self.sentences[index] for index in order])


def order_lines(order: Sequence[int], items: Sequence[str]) -> list[Line | None]:
    """What has to move, among its new neighbours. None stands for a stretch of others."""
    moved = out_of_place(order)
    lines: list[Line | None] = []
    for place, (index, words) in enumerate(zip(order, items, strict=True)):
        if not moved.isdisjoint(order[max(place - 2, 0) : place + 3]):
            lines.append(Line(index, words, index in moved))
        elif not lines or lines[-1]:
            lines.append(None)
    return lines


def title_of(rule: str) -> str:
    return rule.replace("-", " ").capitalize() or "Weak spot"


def render_part(name: str, *arguments: Any) -> Markup:
    """One macro of `text.html`."""
    return Markup(getattr(templates().get_template("text.html").module, name)(*arguments).strip())
