"""Tells Markdown from plain text."""

import re

# Lists are no sign: plain text has them too, and both readers take them alike.
_MARKDOWN_LINE = re.compile(
    r"""\n[ \t]*+(?: \#{1,6}[ \t] | ``` | ~~~ | >[ \t>] | \$\$ | \\\[ | :::
                 | (?:!!!|\?\?\?\+?)[ ]\w
                 | ===[ ]"
                 | \[[^\]\n]{1,200}\]:[ ] | [-*+][ ]\[[ xX]\][ ] | (?:===+|---+|\+\+\+)[ \t]*\r?\n
                 | (?:-[ ]){2,}\w
                 | \|?[ :]*-{2,}[ :]*\| | \|[ :]*- | </?(?:details|div|img|table)\b
                 | (?:import|export)[ ][^\n]{1,200}(?:['"];?|[{;])\r?\n )""",
    re.VERBOSE,
)
_EMPHASIS = re.compile(
    r"""\*(?<![\w*]\*)[^\s*][^*]{0,300}(?<!\s)\*(?!\w)
      | _(?<!\w_)[^\s_][^_]{0,300}(?<!\s)_(?!\w)""",
    re.VERBOSE,
)
_OTHER_INLINE = re.compile(
    r"""\*\*[^\s*](?:[^*]|\*(?!\*)){0,600}\*\* | _(?<!\w_)_[^\s_][^_]{0,300}__
      | `(?<![`\w]`)[^`\s](?:[^`\n']|'(?![\s.,])){0,200}`(?!\w)
      | \](?:\([^\s()]) | \[(?:\[[^\]\n]{1,200}\]\]|\^\w) | ~~\w | &(?:amp|lt|gt|quot|nbsp|\#\d+);
      | \{[{%] | %%[ \w] | <(?:!--|https?:|br\b) | \\[(*_\#]""",
    re.VERBOSE,
)
# Finding these is far quicker than any search for the patterns that need them.
_INLINE_MARKS = ("*", "_", "`", "]", "~", "&", "{", "%", "<", "\\")
_INDENTED = re.compile(r"\n[ \t]*\r?\n(?: {4}|\t)[ \t]*(\S[^\n]*)")
_CODE = re.compile(r"[=_{}<>$\\]|\w\(|\w\.\w+\(| --?[a-z]|^[a-z]+ [^.]*$")
_PARAGRAPH_START = re.compile(r"(?:\A|\n[ \t]*\r?\n)( {4}|\t)?[ \t]*[A-Z\"\u201c]")
_HTML = re.compile(r"</(?:p|div|li|h[1-6]|td|span|a|body|strong|em|b|i)>|<p>", re.IGNORECASE)
_CODE_SPAN = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`", re.DOTALL)


def is_markdown(text: str) -> bool:
    """Whether anything in the text would be shown otherwise than it is typed."""
    if _has_block_markup(text):
        return True
    if not any(map(text.__contains__, _INLINE_MARKS)):
        return False
    if not (_OTHER_INLINE.search(text) or _EMPHASIS.search(text)):
        return False
    # Markdown would take a typescript's indented paragraphs for code.
    indents = _PARAGRAPH_START.findall(text)
    return 2 * sum(map(bool, indents)) <= len(indents)


def has_emphasis_only(markdown: str) -> bool:
    return not (_has_block_markup(markdown) or _OTHER_INLINE.search(markdown))


def holds_html(text: str) -> bool:
    return "<" in text and bool(_HTML.search(_CODE_SPAN.sub("", text)))


def _has_block_markup(text: str) -> bool:
    lines = "\n" + text.removeprefix("\ufeff")
    if "\r" in text and "\n" not in text:
        lines = lines.replace("\r", "\n")
    if _MARKDOWN_LINE.search(lines):
        return True
    is_indented = "\n    " in lines or "\n\t" in lines
    return is_indented and any(_CODE.search(line) for line in _INDENTED.findall(lines))
