"""What writers put around their prose in each markup. The prose is nearly always the same."""

import pytest

import segue
from segue.annotation.annotator import segment
from segue.core.errors import SegueError, SegueWarning
from segue.languages import ENGLISH
from segue.reading.record import Record
from tests.saving import records

A, B = "The tide turned at noon.", "The boats came home."


def sentences_in(text, ending):
    (record,) = records(text.replace("@A", A).replace("@B", B), f"a.{ending}")
    return segment(record, ENGLISH).texts


SAME_PROSE = {
    "md": [
        '@A\n\n???+ tip "Hear this. Now"\n    @B',
        '=== "Sea"\n\n    @A\n\n    ```\n    Not this.\n    ```\n\n    @B',
        "::: {.callout-note}\n@A\n:::\n\n::::warning[Mind. It]\n@B\n::::",
        "```{note}\n:class: wide\n@A\n```\n\n```\nNot this.\n```\n\n@B",
        "> [!warning]- Read me\n> @A\n\n%%\nNot this.\n%%\n\n@B %%Nor this.%% ^a1b2c3",
        "The [[Tides#Spring|tide]] turned at ==noon==.^[Not this.] The [[boats]] came home.",
        "{{< note >}}\n@A\n{{< /note >}}\n\n{{< highlight go >}}\nNo.\n{{< /highlight >}}\n@B",
        "{% if x %}@A{% endif %}\n{: .lead}\n\n{% comment %}\n\nNo.\n{% endcomment %}\n@B",
        "The [tide]({{ site.url }}/a) turned at noon. @B",
        "@A\n\\[\nx = 1. Y\n\\]\n@B\n\n$$ y. Z $$",
        "<details>\n<summary>More</summary>\n@A\n</details>\n\n@B",
        "<table>\n<tr><td>\n\nNot this.\n\n</td></tr>\n</table>\n\n@A @B",
        "---\n@A\n---\n".replace("@A\n", "\n@A\n\n") + "@B",
        "```markdown\n# Sea\n\n@A\n\n```\nNot this.\n```\n\n@B\n```\n",
        "**Morning:**\n@A\n**Noon**\n@B",
        "_Sea Days_\n\nThe _tide_ turned at noon.\n\nChapter Two\n\n@B",
        "# Sea\n\nToday\n• @A\n• @B".replace("Today\n", ""),
    ],
    "mdx": [
        "import {\n  Tabs,\n} from 'a'\nexport const meta = {\n  a: 'No.',\n\n  b: 2,\n}\n\n@A @B",
        '<Tabs\n  pick={() => { go("a > b") }}>\n'
        '  <Tab name="a">\n\n    @A\n\n  </Tab>\n</Tabs>\n@B',
        "{/* Not this. */}\n\n<Note>@A</Note>\n\nThe <b>boats</b> came{' '}home.",
    ],
    "html": [
        "<div class=page><div class=story><p>@A<div class=share-bar>Share this.</div><p>@B</div>"
        "<div class=box>See more.</div></div>",
        "<table><tr><td>@A</table><table><tr><td>@B</table>",
        "<article><p>@A<p>@B<section id=comments><p>Well said, and long live the boats.</article>",
        "<article><header><h1>Sea</h1><p>By Ann Lee.</p></header><p>@A<p>@B</article>",
        "<p>@A<div>Advertisement</div><p>@B",
        "<section><h1>Sea</h1><p>@A<section id=cookies><h2>Cookies</h2><p>@B</section></section>",
    ],
    "rst": [
        ".. note:: @A\n\n.. versionchanged:: 2.0\n\n   @B",
        ".. py:function:: turn(tide)\n   :async:\n\n   @A\n\n   :param tide: Not this.\n\n@B",
        "The :term:`tide <ebb>` turned at |when|. [#]_ The `boats <a.html>`_ came home.\n\n"
        ".. |when| replace:: noon\n.. [#] Not this.",
        ".. include:: a.rst\n.. raw:: html\n\n   <p>No.</p>\n\n@A ::\n\n   No.\n\n>>> No.\n\n@B",
        ".. toctree::\n\n   No.\n\n.. _sea:\n\n- @A\n- .. tip:: @B",
        "{% if sea %}\n\n@A\n\n{% endif %}\n\nThe bo\\ **a**\\ ts came home.",
    ],
    "tex": [
        "\\newcommand{\\when}{noon}\n\\begin{document}\\maketitle\\noindent The tide turned at "
        "\\when~\\cite[p.~2]{a}.\\footnote{No. Nor.}\n% no\n@B\\end{document} Not this.",
        "@A\\begin{lstlisting}[language=C]\nNo } % $ way.\n\\end{lstlisting}@B\\input{other}",
        "\\begin{abstract}@A\\end{abstract}\\iffalse No. \\fi\\begin{figure}\\caption{No.}"
        "\\end{figure}\\[ x. Y \\]\\paragraph{Then.}\\label{p}{\\small @B}",
        "The \\textcolor{red}{tide} turned at \\href{a%20b}{noon}. The \\unknown{boats} came home.",
    ],
}


@pytest.mark.parametrize(
    ("ending", "text"), [(ending, text) for ending, texts in SAME_PROSE.items() for text in texts]
)
def test_only_the_prose_is_read(ending, text):
    assert sentences_in(text, ending) == [A, B]


@pytest.mark.parametrize(
    ("ending", "text", "sentences"),
    [
        ("md", "# A\n\n<script> tags run. Use <name>.", ["<script> tags run.", "Use <name>."]),
        ("md", "Set `a` to $1. X$. `b` costs $5.", ["Set a to 1. X.", "b costs $5."]),
        ("md", "**Name:** Ann\n**Age:** Nine", ["Name: Ann", "Age: Nine"]),
        (
            "txt",
            "@A\n\nWe all went down to meet them\n\n@B",
            [A, "We all went down to meet them", B],
        ),
        ("txt", "@A\n\nFish sold well.[2]\n\nMarket day\n\n@B", [A, "Fish sold well.[2]", B]),
        ("html", "<p>@A<p>A fine day<p>@B", [A, "A fine day", B]),
        ("html", "<h1>Sea</h1><pre>@A\n\nThe boats\ncame home.</pre>", [A, B]),
        ("tex", "Caf\\'e ``No'' takes 5\\% of $n$.", ["Café “No” takes 5% of n."]),
        ("rst", "Call :func:`~sea.turn` now.", ["Call turn now."]),
    ],
)
def test_words_are_kept(ending, text, sentences):
    assert sentences_in(text, ending) == sentences


@pytest.fixture(scope="module")
def fast():
    return segue.load("fast")


def test_explain_says_what_was_left_out(fast, cli, tmp_path):
    text = f"# Sea\n\n{A}[^1]\n\n```\nrow()\n```\n\n  {B}\n\n[^1]: Or so.\n"
    explained = fast.explain(text)
    assert explained.positions == [(3, 1), (9, 3)]
    assert [(o.reason, o.text, text[slice(*o.offsets)], o.before) for o in explained.left_out] == [
        ("a heading", "Sea", "# Sea", 0),
        ("code", "row()", "```\nrow()\n```", 1),
        ("a footnote", "Or so.", "[^1]: Or so.", 2),
    ]
    (tmp_path / "a.md").write_text(text)
    assert 'a footnote (1)  "Or so."' in cli("explain", tmp_path / "a.md", "-m", "fast").stdout


def test_markup_can_be_named(fast, cli, tmp_path):
    page, clean = f"<h1>Sea</h1><p>{A}</p><p>{B}</p>", fast.score(f"{A}\n\n{B}")
    with pytest.warns(SegueWarning, match="--markup html"):
        fast.score(page)
    named = fast.score(page, markup="html")
    assert named.score == clean.score
    assert named.signature == clean.signature.replace("split:auto", "split:auto|markup:html")
    assert fast.explain(f"**{A}** {B}", markup="plain").sentences[0] == f"**{A}**"
    (tmp_path / "a.txt").write_text(page)
    (row,) = cli("score", tmp_path, "-m", "fast", "--markup", "html", "-f", "jsonl").rows
    assert row["score"] == clean.score
    with pytest.raises(SegueError, match="markup must be one of"):
        fast.score(page, markup="xml")


@pytest.mark.filterwarnings("ignore:.*no words")
def test_blank_sentences_are_none(fast):
    for texts in (["", ""], [" ", "..."], ["", A]):
        assert fast.score(texts).score is None
        assert fast.score(texts).reason
        assert (fast.order(texts).order, fast.order(texts).score) == ([0, 1], None)
    assert fast.score([A, "", B]).score == fast.score([A, B]).score
    first, last = fast.order([B, A]).sentences
    assert fast.order([B, "", A]).sentences == [first, "", last]


@pytest.mark.parametrize(
    ("markup", "text", "limit"),
    [
        ("plain", "Go on. " * 11, "annotation.sentences.MAX_SENTENCES"),
        ("plain", "\r" * 11, "reading.markup.MAX_LINES"),
        ("markdown", "![a" * 11, "reading.documents.markdown.inline.MAX_MARKS"),
        ("rst", "*a " * 11, "reading.documents.rst.MAX_RST_MARKS"),
        ("latex", "a" * 11, "reading.documents.nesting.MAX_MARKUP_CHARACTERS"),
    ],
)
def test_past_a_limit_the_text_is_refused(monkeypatch, markup, text, limit):
    segment(Record(text=text, markup=markup), ENGLISH)
    monkeypatch.setattr(f"segue.{limit}", 10)
    with pytest.raises(SegueError, match="over the limit of"):
        segment(Record(text=text, markup=markup), ENGLISH)


@pytest.mark.parametrize(("markup", "text"), [("rst", "- " * 999 + "A"), ("latex", "{" * 9999)])
def test_deep_nesting_is_refused(markup, text):
    with pytest.raises(SegueError, match="nested over the limit"):
        segment(Record(text=text, markup=markup), ENGLISH)
