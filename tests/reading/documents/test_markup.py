"""Markdown and HTML."""

import pytest

from segue.reading.documents.prose import join_broken_words
from tests.saving import paragraphs_in

MARKDOWN = """\
---
title: Is this a sentence? It is not.
---

Why was it closed?
==================

[![Build passing.](b.svg)](ci) ![A photo of the bridge.](p.png)

The **old** bridge was [closed](http://x.org/a_(b) "A title.") on Monday.[^1] It costs $5 or $6,
says `tolls.py` &amp; its in-
spector.

<!-- Not this. Nor this. -->

```python
print("Code is not prose. Not at all.")
```

    Nor is indented code. Never.

$$
x = 1. Y = 2.
$$

| Town | Remark |
|---|---|
| Alder | It is wet there. |

> [!NOTE]
> Nobody was hurt.

Drivers have two choices:

1. Take the detour
2. Wait for the ferry
   - [ ] It leaves at noon.

[^1]: A footnote is left out. All of it.
"""

PAGE = """\
<!DOCTYPE html><HTML><head><title>A title. Yes.</title><style>p { color: red }</style></head>
<body class="sidebar"><header><p>Welcome to our site.</p></header>
<nav>Go home. Go back.</nav><ul><li><a href="/">Read the news.</a></ul>
<div class="cookie-banner">We use cookies.</div>
<div id="header"><form><H2>Why was it closed?</H2>
<P>The <b>old</b> bri<i>dge</i> was <a href="x">closed</a> on
   Monday.<sup><a href="#n1">1</a></sup> It spans 90&nbsp;m<sup>2</sup>.<script>go("Now.")</script>
<figure><img src="p.png"><figcaption>This is the bridge.</figcaption></figure>
<pre>Code is not prose.</pre><table><tr><td>It is wet there.</table>
<p hidden>This is hidden.</p><p style="display: none">So is this.</p>
<div>Nobody was hurt.<br><br>Drivers have two choices:</div>
<ol><li>Take the detour<li><p>Wait for the ferry</ol></form></div>
<div class="footnotes"><p id="n1">A footnote is left out.</div>
<aside>See also this.</aside><footer>All rights reserved.</footer>
"""
CHOICES = ["Drivers have two choices:", "Take the detour", "Wait for the ferry"]


def test_markdown_keeps_only_the_prose():
    assert paragraphs_in(MARKDOWN, "a.md") == [
        [
            "The old bridge was closed on Monday.",
            "It costs $5 or $6, says tolls.py & its inspector.",
        ],
        ["Nobody was hurt."],
        [*CHOICES, "It leaves at noon."],
    ]


def test_html_keeps_only_the_prose():
    assert paragraphs_in(PAGE, "a.html") == [
        ["The old bridge was closed on Monday.", "It spans 90 m2."],
        ["Nobody was hurt."],
        CHOICES,
    ]


@pytest.mark.parametrize(
    "page",
    [
        "<div>Sign in now.</div><main><p>It rained.</p></main><p>Bye now.</p>",
        "<div>Sign in now.</div><article><p>It rained.</p></article>",
        "<table><tr><td><a href=/>Home</a><td><p>It rained.</table>",
        "<font>" * 1000 + "It rained.",
        '<?xml version="1.0" encoding="utf-8"?><html><body>It rained.</body></html>',
        "<html><body></body></html><p>It rained.</p>",
    ],
    ids=["main", "article", "layout table", "unclosed tags", "xhtml", "after the end"],
)
def test_the_content_is_found(page):
    assert paragraphs_in(page, "a.html") == [["It rained."]]


@pytest.mark.parametrize("name", ["a.html", "a.md"])
@pytest.mark.parametrize("text", ["", " \n", "<!-- nothing -->"])
def test_an_empty_document_is_an_empty_text(name, text):
    assert paragraphs_in(text, name) == []


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("declared", "actual", "text"),
    [
        ("iso-8859-2", "iso-8859-2", "Łódź is far."),
        ("ISO-8859-1", "cp1252", "It’s a café."),
        ("iso-8859-1", "utf-8", "It’s a café."),
        ("base64", "utf-8", "It’s a café."),
    ],
)
def test_a_declared_encoding(declared, actual, text):
    page = f'<meta charset="{declared}"><p>{text}'.encode(actual)
    assert paragraphs_in(page, "a.html") == [[text]]


def test_markdown_with_a_sentence_a_line():
    text = "# Title\n\nfirst *one*\nsecond. Still second\n\n- third"
    found = paragraphs_in(text, "a.md", split="lines")
    assert found == [["first one", "second. Still second", "third"]]


@pytest.mark.parametrize(
    ("broken", "mended"),
    [
        ("an in-\nspector came", "an inspector came"),
        ("an in\u00ad\nspector", "an inspector"),
        ("a well-\nknown fact", "a well-known fact"),
        ("a dairy-\nfarm, like any dairy-farm", "a dairy-farm, like any dairy-farm"),
        ("the high-\nway, like any highway", "the highway, like any highway"),
        ("state-of-\nthe-art", "state-of-the-art"),
        ("Anglo-\nSaxon in 1914-\n18", "Anglo-Saxon in 1914-18"),
        ("pre-\nand post-war", "pre-\nand post-war"),
        ("a dash -\nalone", "a dash -\nalone"),
    ],
)
def test_words_hyphenated_at_a_lines_end(broken, mended):
    assert join_broken_words([broken]) == [mended]


def test_offsets_point_into_the_markup(cli, tmp_path):
    (tmp_path / "a.html").write_text(PAGE)
    (tmp_path / "b.md").write_text(MARKDOWN)
    page, notes = cli("explain", tmp_path, "-m", "overlap", "-f", "jsonl").rows
    assert [PAGE[start:end] for start, end in page["offsets"]] == [
        'The <b>old</b> bri<i>dge</i> was <a href="x">closed</a> on\n   Monday.',
        "It spans 90&nbsp;m<sup>2</sup>.",
        "Nobody was hurt.",
        *CHOICES,
    ]
    assert [MARKDOWN[start:end] for start, end in notes["offsets"]][:2] == [
        'The **old** bridge was [closed](http://x.org/a_(b) "A title.") on Monday.',
        "It costs $5 or $6,\nsays `tolls.py` &amp; its in-\nspector.",
    ]
