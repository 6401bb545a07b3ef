"""A record of any format -> text that a writer could have typed, and can edit."""

from collections.abc import Iterable

from segue.core.blocks import HARD_STOP, Block, Kind
from segue.reading.markup import blocks_of, markup_of
from segue.reading.record import Record


def plain_prose(record: Record) -> str:
    """Its paragraphs and list items alone."""
    if record.blocks is None and markup_of(record) == "plain":
        return record.text or ""
    return _typed(block for block in blocks_of(record) if block.is_prose)


def is_editable(record: Record) -> bool:
    """Whether its text is what the writer typed, in plain text or Markdown."""
    markup = markup_of(record)
    return markup in ("markdown", "mdx") or (markup == "plain" and record.blocks is None)


def editable(record: Record) -> str:
    """Plain text and Markdown as they are, and any other format as Markdown."""
    if is_editable(record):
        return record.text or ""
    return _typed(block for block in blocks_of(record) if block.kind != Kind.OMITTED)


def _typed(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_typed_block, blocks))


def _typed_block(block: Block) -> str:
    indent = "    " * block.depth
    text = "\n\n".join(" ".join(part.split()) for part in block.text.split(HARD_STOP))
    match block.kind:
        case Kind.HEADING:
            return f"{'#' * min(max(block.level, 1), 6)} {text}"
        case Kind.RULE:
            return "***"
        case Kind.FIGURE:
            text = f"![{text}]()"
        case Kind.CODE | Kind.TABLE | Kind.MATH:
            text = f"````\n{block.text}\n````"
    text = text.replace("\n", f"\n{indent}")
    if block.kind == Kind.ITEM and not block.continues:
        return f"{indent[4:]}{f'{block.number or 1}.' if block.numbered else '-':<3} {text}"
    return indent + text
