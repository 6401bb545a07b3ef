"""Which parts of a page are its running text, and which its furniture."""

import re
from collections import Counter
from typing import NamedTuple

from lxml import etree

from segue.core.blocks import Guess, Kind
from segue.progress import steps
from segue.reading.documents.html.tree import Element, Page
from segue.reading.documents.layout import ends_sentence
from segue.reading.documents.prose import CLOSING_MARKS
from segue.reading.line_breaks import OTHER_STOPS


def _any_of(names: str) -> re.Pattern[str]:
    return re.compile("|".join(names.split()), re.IGNORECASE)


def _set(names: str) -> frozenset[str]:
    return frozenset(names.split())


_HEADINGS = _set("h1 h2 h3 h4 h5 h6 summary dt")
BLOCK_TAGS = _HEADINGS | _set(
    "body main article section div p blockquote ul ol li dl dd hr center details form fieldset "
    "table tr td th pre figure figcaption caption nav header footer aside address hgroup"
)
_NOT_SHOWN = _set(
    "head title script style noscript template svg iframe object canvas audio video dialog "
    "button select textarea label legend rt rp del annotation annotation-xml"
)
_OUTSIDE = Guess("outside the page's main text")
_FURNITURE_TAGS = {
    "nav": "navigation",
    "menu": "navigation",
    "header": Guess("a header"),
    "footer": Guess("a footer"),
    "aside": Guess("an aside"),
    "address": "an address",
    "figcaption": "a caption",
    "caption": "a caption",
}
_FURNITURE_ROLES = _any_of(
    "navigation banner contentinfo complementary search dialog menu menubar "
    "doc-(noteref|footnote|endnotes?|bibliography|toc|pagebreak|pageheader|pagefooter)"
)
_FURNITURE_NAMES = _any_of(
    r"((site|page|main|top)[-_]?)?(nav|navbar|navigation|menu|header|footer|sidebar) "
    r"breadcrumbs? toc cookies?[-_]?(?!s$|policy).+ skip-link sr-only visually-hidden caption "
    r"byline references? reflist navbox hatnote mw-editsection page-?num(ber)? admonition-title "
    r"(sub)?title Mso(Title|Subtitle|Caption|Toc.*|Header|Footer)"
)
# Any word of a class, such as `post-shareButtons`.
_FURNITURE_WORDS = _set(
    "share sharing sharedaddy social related recommended promo newsletter subscribe subscription "
    "signup ad ads advert advertisement sponsored tags byline author dateline timestamp meta "
    "credit credits caption gallery slideshow carousel widget popup modal tooltip paywall sidebar "
    "footer breadcrumb breadcrumbs pagination pager copyright trending popular outbrain taboola"
)
_TEXT_WORDS = _set(
    "intro introduction lead lede standfirst abstract summary preface overview opening conclusion "
    "outro closing afterword appendix chapter part section text prose"
)
_CLASS_WORD = re.compile(r"[A-Z]?[a-z]+")
_WRAPPERS = _set("body div section article main form center table tbody tr td span font")
_LEAST_SHARE_OF_MAIN = 0.7
_LEAST_SHARE_OF_PART = 0.05
_TEXT_TAGS = _HEADINGS | _set("p div blockquote br em i b strong span code sub sup")
_MAX_LABEL_WORDS = 12
_NOTES = _any_of(r"(foot|end)notes?([-_].*)? Mso(Foot|End)note.*")
# Google Docs, Word and LibreOffice name no note or comment, but each links back to its mark.
_BACK_LINK = re.compile(r"#(ftnt_ref|cmnt_ref|_ftnref|_ednref|_msoanchor|sd(foot|end)note\d+anc)")
_FORMULAS = re.compile(r"(?<!\S)(katex(-display)?|MathJax(_\w+)?|mwe-math-element|math)(?!\S)")
_COMMENTS = _any_of(
    r"(.*[-_])?comments?([-_]?(list|area|section|thread|wrap(per)?|container|block|body|\d+))? "
    r"disqus([-_].*)? dsq-.* respond replies commento utterances giscus"
)
_STATES = re.compile(r"(has|with|no|show|allow|enable|tag|category)[-_]", re.IGNORECASE)
_CODE_NAMES = re.compile(r"code|highlight|lang|source|syntax|pretty|console|literal", re.I)
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|mso-list\s*:\s*ignore", re.I)
_NOTE_MARK = re.compile(r"\[\w{1,3}\]|\[citation needed\]|[*\u2020\u2021]")
_SENTENCE_END = re.compile(rf"[^\W\d]{{2}}[.!?]|[{OTHER_STOPS}]")
_CODE_SIGNS = re.compile(r"[={}_\\$|#]|;\s*\n|\w\(")


class Whole(NamedTuple):
    """What an element is, if it is not read as running text."""

    kind: Kind
    reason: str = ""


def _omitted(reason: str) -> Whole:
    return Whole(Kind.OMITTED, reason)


def _opens_with_back_link(element: Element) -> bool:
    first = element[0] if element.tag == "div" and len(element) else element
    link = first[0] if first.tag == "p" and len(first) else first
    return link.tag == "a" and bool(_BACK_LINK.match(link.get("href", "")))


class Content:
    def __init__(self, page: Page, is_fragment: bool = False) -> None:
        self._page, self._is_fragment = page, is_fragment
        self._prose = self._measure()
        self._total = self._prose[page.root]
        self.main = page.root if is_fragment else self._marked_content()
        self.main = self.main if is_fragment else self._narrowed(self.main)
        self._around = set(self.main.iterancestors())
        self._title = next(page.root.iterfind(".//h1"), None) if not is_fragment else None
        if self._title is not None:
            self._keep_title(self._title)
        in_paragraphs = sum(self._prose[paragraph] for paragraph in self.main.iter("p"))
        self._marks_paragraphs = in_paragraphs > 0.8 * self._prose[self.main]

    def _measure(self) -> Counter[Element]:
        """How many characters of sentences each element holds."""
        sizes, open_sizes = Counter[Element](), [0]
        walker = etree.iterwalk(self._page.root, events=("start", "end"))
        for event, element in steps(walker):
            if event == "start":
                is_read = element.tag not in _NOT_SHOWN and element.tag not in _HEADINGS
                if not is_read:
                    walker.skip_subtree()
                open_sizes.append(self._size(element.text, element) if is_read else 0)
            else:
                if size := open_sizes.pop():
                    sizes[element] = size
                open_sizes[-1] += size + self._size(element.tail, element.getparent())
        return sizes

    def _size(self, tokens: str | None, parent: Element) -> int:
        text = self._page.spelled(tokens) if tokens else ""
        if parent is not None and parent.tag in ("p", "b", "i", "em"):
            return 4 * len(text.strip())
        return len(text.strip()) if _SENTENCE_END.search(text) else 0

    def _share(self, element: Element) -> float:
        return self._prose[element] / self._total if self._total else 0.0

    def _marked_content(self) -> Element:
        root = self._page.root
        for path in (
            "//main[not(@hidden)] | //*[@role='main']",
            "//article[not(ancestor::article)]",
        ):
            found = root.xpath(path)
            if len(found) == 1 and (not self._total or self._share(found[0]) >= 0.25):
                return found[0]
        return root

    def _narrowed(self, element: Element) -> Element:
        """Goes down while one wrapper holds most prose, and nothing beside it is of the text."""
        while children := [child for child in element if self._prose[child]]:
            children = [c for c in steps(children) if not self._furniture(c, c.get("role", ""))]
            if not children:
                break
            inner = max(children, key=self._prose.__getitem__)
            loose = self._prose[element] - sum(self._prose[child] for child in element)
            total = loose + sum(self._prose[child] for child in children)
            if inner.tag not in _WRAPPERS or self._prose[inner] < _LEAST_SHARE_OF_MAIN * total:
                break
            if inner.tag == "table" and not self._lays_out(inner, inner.get("role", "")):
                break
            if loose or any(self._goes_with(c, inner) for c in steps(element) if c is not inner):
                break
            element = inner
        return element

    def _keep_title(self, title: Element) -> None:
        """Of a header or an outside wrapper that holds the title, only that is read."""
        above = list(title.iterancestors())
        if self.main in above:
            inside = above[: above.index(self.main)]
            is_furniture = [bool(self._furniture(e, e.get("role", ""))) for e in inside]
            above = [e for depth, e in enumerate(inside) if any(is_furniture[depth:])]
        self._around.update(above)

    def _goes_with(self, sibling: Element, main: Element) -> bool:
        if sibling.tag in ("h2", "h3", "h4", "pre"):
            return True
        if not self._prose[sibling] or self._furniture(sibling, sibling.get("role", "")):
            return False
        classes = sibling.get("class", "").split()
        if sibling.tag == "section" or not (classes or sibling.get("id")):
            return True
        words = _CLASS_WORD.findall(" ".join([*classes, sibling.get("id", "")]))
        if not _TEXT_WORDS.isdisjoint(map(str.lower, words)):
            return True
        if self._prose[sibling] > _LEAST_SHARE_OF_PART * self._prose[main] and self._is_text(
            sibling
        ):
            return True
        return sibling.tag == "p" or (
            bool(classes) and classes[:1] == main.get("class", "").split()[:1]
        )

    def _is_text(self, element: Element) -> bool:
        """Nothing but paragraphs and headings, where furniture has links, pictures and buttons."""
        parts = element.iterdescendants()
        return element.find(".//p") is not None and all(part.tag in _TEXT_TAGS for part in parts)

    def why_no_prose(self, text: str, holder: Element, is_all_links: bool) -> str | None:
        """For the text of one block. `holder` is the element that it lies in."""
        text = text.strip()
        if holder in self._around:
            return _OUTSIDE
        if is_all_links and not (self._is_fragment and ends_sentence(text)):
            return "nothing but links"
        if self._is_fragment or holder.tag in ("p", "li", "dd", "blockquote"):
            return None
        is_short = len(text.split(maxsplit=_MAX_LABEL_WORDS)) <= _MAX_LABEL_WORDS
        if self._marks_paragraphs and is_short and not ends_sentence(text) and text[-1] != ":":
            return "a label: short, with no final stop, and in no paragraph"
        return None

    def taken_whole(self, element: Element) -> Whole | None:
        tag, role = element.tag, element.get("role", "")
        if element is self.main or element in self._around:
            return None
        if tag in _NOT_SHOWN or "hidden" in element.attrib:
            return _omitted("not shown as text")
        if _HIDDEN.search(element.get("style", "")):
            return _omitted("not shown as text")
        if "MathJax_Preview" in element.get("class", ""):
            return _omitted("not shown as text")
        if element.getparent() in self._around:
            is_title = element is self._title
            return Whole(Kind.HEADING) if is_title else _omitted(_OUTSIDE)
        if tag in ("sup", "a") and self._is_note_mark(element):
            return _omitted("a note's mark")
        if tag in ("math", "mjx-container") or _FORMULAS.search(element.get("class", "")):
            return Whole(Kind.MATH)
        if reason := self._furniture(element, role):
            return _omitted(reason)
        if tag in _HEADINGS or role == "heading":
            return Whole(Kind.HEADING)
        if tag == "pre":
            return Whole(Kind.PARAGRAPH if self._is_typed_prose(element) else Kind.CODE)
        if role == "table" or (tag == "table" and not self._lays_out(element, role)):
            return Whole(Kind.TABLE)
        return {"figure": Whole(Kind.FIGURE), "hr": Whole(Kind.RULE)}.get(tag)

    def _furniture(self, element: Element, role: str) -> str | None:
        classes = element.get("class", "").split()
        names = (
            classes if self._is_named_for_heading(element) else [*classes, element.get("id", "")]
        )
        if element.tag in ("a", "span", "em", "i", "cite"):  # here, names mark words of a sentence
            starts = ("footnote", "msofootnote", "sr-only", "headerlink", "screen-reader")
            is_mark = role == "doc-noteref" or any(n.lower().startswith(starts) for n in names)
            return "a note's mark" if is_mark else None
        if any(map(_NOTES.fullmatch, names)) or _opens_with_back_link(element):
            return "a footnote"
        if any(_COMMENTS.fullmatch(name) and not _STATES.match(name) for name in names):
            return "readers' comments" if self._share(element) < 1 else None
        # Themes also put such names and tags on a wrapper of the whole text.
        if self._share(element) > 0.5 or element.tag in _HEADINGS:
            return None
        if _FURNITURE_ROLES.fullmatch(role) or any(map(_FURNITURE_NAMES.fullmatch, names)):
            return Guess("the page's furniture")
        if element.tag in BLOCK_TAGS and self._share(element) < 0.25 and not self._is_fragment:
            words = _CLASS_WORD.findall(" ".join(c for c in classes if not _STATES.match(c)))
            if not _FURNITURE_WORDS.isdisjoint(map(str.lower, words)):
                return Guess("the page's furniture")
        return _FURNITURE_TAGS.get(element.tag)

    def _is_named_for_heading(self, element: Element) -> bool:
        """A manual's section on cookies has the id `cookies`."""
        if element.tag != "section" and "section" not in element.get("class", "").split():
            return False
        if (heading := next(element.iterchildren(*_HEADINGS), None)) is None:
            return False
        if next(element.iterancestors(element.tag), None) is not None:
            return True
        name, title = element.get("id", ""), self._page.spelled("".join(heading.itertext()))
        is_slug = _CLASS_WORD.findall(name.lower()) == _CLASS_WORD.findall(title.lower())
        return is_slug and not (_COMMENTS.fullmatch(name) or _NOTES.fullmatch(name))

    def _lays_out(self, table: Element, role: str) -> bool:
        if role in ("presentation", "none"):
            return True
        if self._is_fragment or table.xpath("tr/th | */tr/th | thead | caption"):
            return False
        has_one_column = not table.xpath("(tr | */tr)/td[normalize-space()][2]")
        holds_text = table.xpath("(tr | */tr)/td[p[2] or table or h1 or h2]")
        return self._share(table) > (0 if holds_text else 0.1 if has_one_column else 0.5)

    def _is_typed_prose(self, element: Element) -> bool:
        if self._is_fragment or element.find("code") is not None:
            return False
        if _CODE_NAMES.search(element.get("class", "") + element.getparent().get("class", "")):
            return False
        text = self._page.spelled("".join(element.itertext()))
        return self._share(element) > 0.5 and len(_CODE_SIGNS.findall(text)) <= len(text) / 200

    def _is_note_mark(self, element: Element) -> bool:
        if len(element) > 3 or any(len(child) > 3 for child in element):
            return False
        text = self._page.spelled("".join(element.itertext())).strip()
        if element.tag == "a":
            raised = element.find("sup") is not None and len(text) <= 3
            is_mark = raised or bool(_NOTE_MARK.match(text))
            return element.get("href", "").startswith("#") and is_mark
        previous = element.getprevious()
        before = self._page.spelled(element.getparent().text if previous is None else previous.tail)
        after_punctuation = before.endswith(CLOSING_MARKS)
        return after_punctuation or element.find(".//a") is not None or bool(_NOTE_MARK.match(text))
