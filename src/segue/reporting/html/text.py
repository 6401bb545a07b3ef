"""One text's explanation as HTML: whole for the report, and in parts for the page."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from markupsafe import Markup

from segue.batch.rows import Row
from segue.core.blocks import Kind
from segue.core.lazy import cached_property
from segue.core.results import Move
from segue.reporting.explanation import describe_move
from segue.reporting.html.figures import Bar, before_and_after, link_bars, out_of_place
from segue.reporting.html.templating import as_sentence, templates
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


@dataclass(frozen=True)
class TextView:
    """What the templates show of a row from `explain`, which may also be a failed one."""

    row: Row
    key: str
    """Starts each of its anchors."""

    def article(self, *, with_buttons: bool = False) -> Markup:
        return render_part("article", self, with_buttons)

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
    def sentences(self) -> list[str]:
        return self.row.get("sentences", [])

    @property
    def paragraphs(self) -> list[list[int]]:
        numbers = self.row["paragraphs"]
        return [list(own) for _, own in groupby(range(len(numbers)), key=numbers.__getitem__)]

    @property
    def left_out(self) -> list[Row]:
        return self.row.get("left_out", [])

    @cached_property
    def between(self) -> dict[int, list[Row]]:
        """Headings, code, tables and figures, by the sentence that follows."""
        shown = (block for block in self.left_out if block["kind"] != Kind.OMITTED)
        return {index: list(own) for index, own in groupby(shown, key=itemgetter("before"))}

    @property
    def findings(self) -> list[Row]:
        return self.row.get("findings", [])

    @cached_property
    def notes(self) -> dict[int, list[Row]]:
        """The findings, by the first sentence that each is about."""
        notes = defaultdict(list)
        for finding in self.findings:
            notes[finding["sentence"]].append(finding | {"title": title_of(finding["rule"])})
        return dict(notes)

    @cached_property
    def at_fault(self) -> set[int]:
        return {f["sentence"] + offset for f in self.findings for offset in range(f["length"])}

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
    return rule.replace("-", " ").capitalize() or "Check this"


def render_part(name: str, *arguments: Any) -> Markup:
    """One macro of `text.html`."""
    return Markup(getattr(templates().get_template("text.html").module, name)(*arguments).strip())
