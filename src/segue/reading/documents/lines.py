"""What writers mean by the lines of a paragraph, in markup that would run them together."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from segue.core.blocks import HARD_STOP, Block, Kind, Span
from segue.reading.documents.layout import breaks_early, ends_sentence, find_lines
from segue.reading.documents.offsets import slices
from segue.reading.documents.prose import could_be_heading
from segue.reading.line_breaks import breaks_before_name

_TYPED_BULLET = re.compile(r"[\u2022\u2023\u25aa\u25cf\u25e6\u00b7\uf0b7]\s*(?=\S)")
_RUNS_ON = re.compile(
    r"(?:[,;(-]|\b(?:a|an|the|of|in|on|at|to|by|for|from|with|and|or|as|is|are|that|see))\Z"
)
_WRAPPED_SHARE = 0.4
"""Of the longest line. A shorter one was not wrapped, not even by hand."""
_TRAILING = " \t:\uff1a"


def by_lines(block: Block, bold: Sequence[Span], level: int) -> Iterator[Block]:
    """Parts a block at its bold headings, which get `level`, and its typed bullets.

    A line that ends early and without a stop, as in an address or a poem, ends its sentence.
    """
    text = block.text
    if "\n" not in text and not bold and not _TYPED_BULLET.match(text):
        yield block
        return
    lines, bold_ends = find_lines(text), dict(bold)
    texts = [text[start:end] for start, end in lines]
    # Markup counts towards the width at which an editor wraps.
    widths = [block.source_of(end - 1)[1] - block.source_of(start)[0] for start, end in lines]
    width, longest = max(widths, default=0), max(map(len, texts), default=0)
    parts: list[tuple[Block, int, int]] = []
    characters = list(text)
    for index, ((start, end), line) in enumerate(zip(lines, texts, strict=True)):
        previous = texts[index - 1] if index else ""
        following = texts[index + 1] if index + 1 < len(texts) else ""
        after_heading = bool(parts) and parts[-1][0].kind == Kind.HEADING
        if (
            block.kind == Kind.PARAGRAPH
            and bold_ends.get(start, 0) >= start + len(line.rstrip(_TRAILING))
            and could_be_heading(line)
            and not following[:1].islower()
            and (not previous or after_heading or ends_sentence(previous))
        ):
            reason = "taken for a heading: the whole line is bold"
            parts.append((Block("", Kind.HEADING, level, reason=reason), start, end))
        elif bullet := _TYPED_BULLET.match(line):
            parts.append((Block("", Kind.ITEM, depth=block.depth + 1), start + bullet.end(), end))
        elif not parts or after_heading:
            parts.append((block, start, end))
        else:
            label_end = bold_ends.get(start, 0)
            is_label = label_end > 0 and ":" in text[label_end - 1 : label_end + 1]
            after_label = bold_ends.get(lines[index - 1][0], 0) >= lines[index - 1][1] - 1
            is_early = breaks_early(previous.ljust(widths[index - 1]), line, width)
            if is_early and ends_sentence(text) and len(previous) > _WRAPPED_SHARE * longest:
                is_early = not breaks_before_name(previous, line)
            is_apart = is_label or is_early or (after_label and not line[0].islower())
            if is_apart and not _RUNS_ON.search(previous[-6:]):
                characters[start - 1] = HARD_STOP
            parts[-1] = (*parts[-1][:2], end)
    block = replace(block, text="".join(characters))
    if len(parts) == 1 and parts[0][0].kind == block.kind and not parts[0][1]:
        yield block
        return
    for (like, _, _), part in zip(parts, slices(block, [p[1:] for p in parts]), strict=True):
        yield replace(
            part,
            kind=like.kind,
            level=like.level,
            depth=like.depth,
            numbered=like.numbered,
            continues=like.continues,
            number=like.number,
            reason=like.reason,
        )
