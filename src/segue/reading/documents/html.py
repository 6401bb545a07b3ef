"""HTML: the page's running text, without its furniture."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import TypeAlias

from lxml import etree

from segue.core.errors import SegueError
from segue.core.limits import MAX_HTML_NESTING
from segue.reading.decoding import HEAD_BYTES, read_text
from segue.reading.documents.prose import (
    CLOSING_MARKS,
    Block,
    ends_sentence,
    join_broken_words,
    prose_record,
)
from segue.reading.record import ReadOptions, Record

Element: TypeAlias = etree._Element
Shares = dict[Element, float]


def _any_of(names: str) -> re.Pattern[str]:
    return re.compile("|".join(names.split()), re.IGNORECASE)


_NOT_PROSE = _any_of(
    "head title script style noscript template svg math iframe object canvas audio video nav "
    "header footer aside dialog menu h[1-6] hgroup pre figure figcaption caption summary dt "
    "address button select textarea label legend rt rp del"
)
_FURNITURE_ROLES = _any_of(
    "navigation banner contentinfo complementary search dialog menu menubar heading table "
    "doc-(noteref|footnote|endnotes?|bibliography|toc|pagebreak|pageheader|pagefooter)"
)
_FURNITURE_NAMES = _any_of(
    r"((site|page|main|top)[-_]?)?(nav|navbar|navigation|menu|header|footer|sidebar) "
    r"breadcrumbs? toc comments? cookie.* skip-link sr-only visually-hidden caption byline "
    r"(foot|end)notes?([-_].*)? references? reflist navbox hatnote mw-editsection page-?num(ber)? "
    r"(sub)?title Mso(Title|Subtitle|Caption|Toc.*|Header|Footer|(Foot|End)note.*)"
)
_BLOCKS = _any_of(
    "body main article section div p blockquote ul ol li dl dd hr center details form fieldset "
    "table tr td th h[1-6] pre figure nav header footer aside"
)
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|mso-list\s*:\s*ignore", re.I)
_NOTE_MARK = re.compile(r"\[\w{1,3}\]|\[citation needed\]|[*\u2020\u2021]")
_DECLARED = re.compile(rb"<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*[\"']?([\w-]+)", re.I)
_CLOSING = re.compile(r"</(body|html)\s*>", re.IGNORECASE)
_BREAK = "\u2028"


def read_html(stream: io.BufferedReader, name: str, options: ReadOptions) -> Iterator[Record]:
    markup = read_text(stream, name, _declared_encoding(stream.peek(HEAD_BYTES)))
    yield prose_record(html_blocks(markup, name), name, options, markup)


def html_blocks(markup: str, name: str, *, layout_tables: bool = True) -> list[Block]:
    """With `layout_tables`, a page that has no sentence outside its tables is read from them."""
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True
    )
    # Browsers read on past the closing tags; libxml2 would stop there.
    root = etree.fromstring(f"{_CLOSING.sub('', markup)} ".encode(errors="replace"), parser)
    if root is None:
        return []
    shares = _shares_of_prose(root, name)
    content = _content_of(root, shares)
    blocks = list(_blocks(content, shares, with_tables=False))
    if layout_tables and not any(ends_sentence(block.text) for block in blocks):
        in_tables = list(_blocks(content, shares, with_tables=True))
        blocks = in_tables if any(ends_sentence(block.text) for block in in_tables) else blocks
    texts = join_broken_words([block.text for block in blocks])
    return [
        Block(text.replace("\n", " ").replace(_BREAK, "\n"), block.is_item)
        for text, block in zip(texts, blocks, strict=True)
    ]


def _declared_encoding(head: bytes) -> str | None:
    try:
        encoding = (
            codecs.lookup(match[1].decode()).name if (match := _DECLARED.search(head)) else ""
        )
        is_narrow = b"<a".decode(encoding) == "<a" and not encoding.startswith("utf")
    except (LookupError, UnicodeError):
        return None
    # Browsers read pages that claim Latin-1 as Windows-1252.
    return {"iso8859-1": "cp1252", "ascii": "cp1252"}.get(encoding, encoding) if is_narrow else None


def _shares_of_prose(root: Element, name: str) -> Shares:
    """How much of the text of the page's paragraphs lies in each element that holds any."""
    sizes, open_sizes, paragraphs = {}, [0], 0
    for event, element in etree.iterwalk(root, events=("start", "end")):
        if event == "start":
            if len(open_sizes) > MAX_HTML_NESTING:
                raise SegueError(f"{name} is nested over the limit of {MAX_HTML_NESTING:,} levels")
            paragraphs += element.tag == "p"
            open_sizes.append(len(element.text or "") if paragraphs else 0)
        else:
            paragraphs -= element.tag == "p"
            if size := open_sizes.pop():
                sizes[element] = size
            open_sizes[-1] += size + (len(element.tail or "") if paragraphs else 0)
    return {element: size / open_sizes[0] for element, size in sizes.items()}


def _content_of(root: Element, shares: Shares) -> Element:
    """The part that the page itself marks as its content."""
    for path in ("//main[not(@hidden)] | //*[@role='main']", "//article[not(ancestor::article)]"):
        found = root.xpath(path)
        if len(found) == 1 and (not shares or shares.get(found[0], 0) >= 0.25):
            return found[0]
    return root


def _blocks(content: Element, shares: Shares, with_tables: bool) -> Iterator[Block]:
    pieces: list[str] = []
    outside_links = False
    items = links = 0
    walker = etree.iterwalk(content, events=("start", "end"))
    for event, element in walker:
        if _BLOCKS.fullmatch(element.tag) or (event == "end" and element is content):
            if outside_links:  # a block of nothing but links is a menu
                yield Block("".join(pieces), items > 0)
            pieces, outside_links = [], False
        step = 1 if event == "start" else -1
        items += step * (element.tag == "li")
        links += step * (element.tag == "a" and "href" in element.attrib)
        if event == "end":
            text = element.tail
        elif element is not content and _is_furniture(element, shares, with_tables):
            walker.skip_subtree()
            continue
        else:
            text = _BREAK if element.tag == "br" else element.text
        if text:
            pieces.append(text)
            outside_links = outside_links or (not links and any(map(str.isalnum, text)))


def _is_furniture(element: Element, shares: Shares, with_tables: bool) -> bool:
    role = element.get("role", "")
    if _NOT_PROSE.fullmatch(element.tag) or _FURNITURE_ROLES.fullmatch(role):
        return True
    if "hidden" in element.attrib or _HIDDEN.search(element.get("style", "")):
        return True
    if element.tag == "table" and not with_tables and role != "presentation":
        return True
    if element.tag in ("sup", "a") and _is_note_mark(element):
        return True
    names = [*element.get("class", "").split(), element.get("id", "")]
    if element.tag in ("a", "span", "em", "i", "cite"):  # here, such names mark words of a sentence
        return any(
            name.lower().startswith(("footnote", "msofootnote", "sr-only")) for name in names
        )
    if not any(map(_FURNITURE_NAMES.fullmatch, names)):
        return False
    # Themes also put such names on a wrapper of the whole text.
    is_notes = any("note" in name.lower() or name.startswith("comment") for name in names)
    return is_notes or shares.get(element, 0) <= 0.5


def _is_note_mark(element: Element) -> bool:
    text = "".join(element.itertext()).strip()
    if element.tag == "a":
        raised = element.find("sup") is not None and len(text) <= 3
        return element.get("href", "").startswith("#") and (raised or bool(_NOTE_MARK.match(text)))
    previous = element.getprevious()
    before = (element.getparent().text if previous is None else previous.tail) or ""
    after_punctuation = before.endswith(CLOSING_MARKS)
    return after_punctuation or element.find(".//a") is not None or bool(_NOTE_MARK.match(text))
