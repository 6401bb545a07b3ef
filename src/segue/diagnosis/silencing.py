"""Comments in the text that silence rules: `<!-- segue: off -->`, `on`, and `ignore`."""

import re
import warnings
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from segue.core.blocks import Kind
from segue.core.errors import SegueWarning, SetupError
from segue.core.findings import Finding
from segue.diagnosis.draft import Draft
from segue.diagnosis.rules import named_rules

# HTML and Markdown; MDX; reStructuredText; LaTeX.
_COMMENT = re.compile(
    r"""(?: (?<!`)<!-- | (?<!`)\{/\* | ^[ \t]*\.\.[ ] | (?<![\\`])% ) [ \t]* segue:? [ \t]*
        (?P<verb>off|on|ignore)\b (?P<rules>(?:[ \t,]+[a-z]+(?:-[a-z]+)*)*) [ \t]*
        (?: --> | \*/\} | (?=\r?$) )""",
    re.VERBOSE | re.MULTILINE,
)


class Silence(NamedTuple):
    rule: str
    start: int
    end: int

    def covers(self, finding: Finding) -> bool:
        is_inside = self.start < finding.span.end and finding.span.start < self.end
        return finding.rule == self.rule and is_inside


def silences(draft: Draft) -> Iterator[Silence]:
    source, off_since = draft.editor.source, dict[str, int]()
    code = [block for block in draft.document.blocks if block.kind == Kind.CODE]
    for comment in _COMMENT.finditer(source):
        if any(block.start <= comment.start() < block.end for block in code):
            continue
        for rule in _rules_of(comment):
            if comment["verb"] == "ignore":
                yield Silence(rule, *_paragraph_at(draft, comment))
            elif comment["verb"] == "off":
                off_since.setdefault(rule, comment.start())
            elif rule in off_since:
                yield Silence(rule, off_since.pop(rule), comment.end())
    yield from (Silence(rule, start, len(source)) for rule, start in off_since.items())


def _rules_of(comment: re.Match[str]) -> Iterator[str]:
    for name in comment["rules"].replace(",", " ").split() or ["all"]:
        try:
            yield from named_rules([name])
        except SetupError as error:
            warnings.warn(f"in {comment[0].strip()}, {error}", SegueWarning, stacklevel=1)


def _paragraph_at(draft: Draft, comment: re.Match[str]) -> tuple[int, int]:
    """The paragraph whose line the comment shares, or else the next one."""
    sentences, source = draft.document.sentences, draft.editor.source
    index = bisect_left(sentences, comment.start(), key=lambda sentence: sentence.end)
    if index and "\n" not in source[sentences[index - 1].end : comment.start()]:
        index -= 1
    elif index < draft.n - 1 and comment.span() == draft.span(index):  # plain text has no comments
        return comment.start(), draft.span(index + 1, draft.paragraphs[index + 1].stop).end
    if index == draft.n:
        return comment.span()
    return draft.span(draft.paragraphs[index].start, draft.paragraphs[index].stop)
