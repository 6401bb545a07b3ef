"""Tells Markdown from plain text."""

import re

# Lists are no sign: plain text has them too, and both readers take them alike.
_MARKDOWN_LINE = re.compile(
    r"""\n[ \t]*+(?: (?!\#[ ]of\b)\#{1,6}[ \t] | ``` | ~~~ | >[ \t>] | \$\$ | \\\[ | :::
                 | (?:!!!|\?\?\?\+?)[ ]\w
                 | ===[ ]"
                 | \[(?:[^\]\\]|\\.){1,200}\]:(?:[ ]|\n[/<h]|\w+[_.:/])
                 | [-*+][ ]\[[ xX]\][ ] | (?:===+|---+|\+\+\+)[ \t]*\r?\n
                 | (?:-[ ]){2,}\w | -[ ]<div | (?:[-*]|\d\.)[ ].*\n(?:[-*]|\d\.)[ ]*\r?\n
                 | \|?[ :]*-{2,}[ :]*\| | \|[ :]*- | </?(?:details|div|img|table|pre|script|style)\b
                 | \+[-=:]{2,}\+ | -{2,}[ ]+-{2,}[- ]*\r?\n[ ]*\S | \([\w-]+\)=\r?\n
                 | (?:import|export)[ ][^\n]{1,200}(?:['"];?|[{;])\r?\n )""",
    re.VERBOSE,
)
_EMPHASIS = re.compile(
    r"""\*(?<![\w*]\*)[^\s*][^*]{0,300}(?<!\s)\*(?!\w)
      | _(?<!\w_)[^\s_][^_]{0,300}(?<!\s)_(?!\w)
      | \*(?<![\w*]\*)\**[^\W\d_]{2,}\* | \*(?<=[a-z]\*)[a-z]{2,}\*(?!\w)
      | _(?<!\w_)_*[^\W_][\w ]{0,100}_(?!\w) | <[\w.+-]+@[\w.-]+>""",
    re.VERBOSE,
)
_OTHER_INLINE = re.compile(
    r"""\*\*[^\s*](?:[^*]|\*(?!\*)){0,600}\*\* | _(?<!\w_)_[^\s_][^_]{0,300}__
      | `(?<![`\w]`)[^`\s](?:[^`\n']|'(?![\s.,])){0,200}`(?!\w)
      | `(?<![`\w]`)(?:`[^'"]{1,200}?``|[ \u00a0]?[^`'\s][^`']{0,200}`(?![`\w]*'))
      | \[-?@\w | @(?<!\w@)(?:fig|tbl|sec|eq)[-:]\w
      | ==(?<![\w=]==)\w[^=]{0,600}(?<!\s)==(?![\w=])
      | \](?:\((?:[^\s(]|[ ]+[/<h])) | \[(?:\[[^\]\n]{1,200}\]\]|\^\w) | ~~\w
      | &(?:[a-zA-Z]{2,8}|\#[xX]?\w{1,7});
      | \{[{%] | %%[ \w] | \\[(*_\#] | \\(?<=[\w.,]\\)\r?\n | \\(?<=\n\\)[->+]
      | <(?:!--|![A-Z]{5}|!\[CDATA|\?php|br\b|[a-zA-Z][\w+.-]+:[^\s<>]+>|\w+\s+[\w-]+="|/a>)""",
    re.VERBOSE,
)
# Finding these is far quicker than any search for the patterns that need them.
_INLINE_MARKS = ("*", "_", "`", "]", "~", "&", "{", "%", "<", "\\", "@", "==")
_INDENTED = re.compile(r"(?:\A|\n[ \t]*\r?)\n(?: {4}| {0,3}\t)[ \t]*(\S[^\n]*)")
_CODE = re.compile(r"[=_{}<>$\\]|\w\(|\w\.\w+\(| --?[a-z]|^[a-z]+(?:\s[^.]*)?$")
_WORDS_ALONE = re.compile(r"^[a-z]\S*(?:\s+\S+){0,3}(?<![.,!?\s]) *$")
"""At the text's start, where an indent is more often a paragraph's."""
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
    if "\n    " not in lines and "\t" not in lines:
        return False
    return any(
        (_WORDS_ALONE if indented.start() == 0 else _CODE).search(indented[1])
        for indented in _INDENTED.finditer(lines)
    )
