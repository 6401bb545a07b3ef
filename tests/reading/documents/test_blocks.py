"""One document in every markup, and the way back from each sentence to its source."""

import html
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import segue
from segue.annotation.annotator import segment
from segue.languages import ENGLISH
from segue.reading.record import Record
from tests.saving import records

MARKDOWN = """\
# Kilns

A kiln must warm **slowly**. Wet clay cracks if it does not.

## Firing

Follow these steps:

1. Load the shelves.
2. Shut the door. Then check two things:
   - the vent
   - the timer

Start it with `fire now. Quick` from the panel.

```
fire --slow
```

| Cone | Heat |
|---|---|
| Six | High |

> The clay knows best.

It is done by morning
"""
HTML = """\
<h1>Kilns</h1><p>A kiln must warm <b>slowly</b>. Wet clay cracks if it does not.
<h2>Firing</h2><p>Follow these steps:</p>
<ol><li>Load the shelves.<li><p>Shut the door. Then check two things:</p>
<ul><li>the vent<li>the timer</ul></ol>
<p>Start it with <code>fire now. Quick</code> from the panel.</p>
<pre><code>fire --slow
</code></pre><table><tr><th>Cone<th>Heat<tr><td>Six<td>High</table>
<blockquote><p>The clay knows best.</blockquote><p>It is done by morning
"""
RST = """\
=====
Kilns
=====

A kiln must warm **slowly**. Wet clay cracks if it does not.

Firing
------

Follow these steps:

1. Load the shelves.
2. Shut the door. Then check two things:

   - the vent
   - the timer

Start it with ``fire now. Quick`` from the panel.

.. code-block:: sh

   fire --slow

==== ====
Cone Heat
==== ====
Six  High
==== ====

..

   The clay knows best.

It is done by morning
"""
LATEX = r"""\documentclass{article}
\begin{document}
\section{Kilns}
A kiln must warm \textbf{slowly}. Wet clay cracks if it does not.
\subsection{Firing}
Follow these steps:
\begin{enumerate}
  \item Load the shelves.
  \item Shut the door. Then check two things:
  \begin{itemize} \item the vent \item the timer \end{itemize}
\end{enumerate}
Start it with \verb|fire now. Quick| from the panel.
\begin{verbatim}
fire --slow
\end{verbatim}
\begin{tabular}{ll} Cone & Heat \\ \hline Six & High \\ \end{tabular}
\begin{quote} The clay knows best. \end{quote}
It is done by morning
\end{document}
"""


def word_file():
    import docx

    document = docx.Document()
    document.add_heading("Kilns", 1)
    document.add_paragraph("A kiln must warm slowly. Wet clay cracks if it does not.")
    document.add_heading("Firing", 2)
    document.add_paragraph("Follow these steps:")
    document.add_paragraph("Load the shelves.", "List Number")
    document.add_paragraph("Shut the door. Then check two things:", "List Number")
    document.add_paragraph("the vent", "List Bullet 2")
    document.add_paragraph("the timer", "List Bullet 2")
    paragraph = document.add_paragraph("Start it with ")
    paragraph.add_run("fire now. Quick").font.name = "Courier New"
    paragraph.add_run(" from the panel.")
    document.add_paragraph().add_run("fire --slow").font.name = "Courier New"
    table = document.add_table(2, 2)
    for index, text in enumerate(["Cone", "Heat", "Six", "High"]):
        table.cell(*divmod(index, 2)).text = text
    document.add_paragraph("The clay knows best.", "Quote")
    document.add_paragraph("It is done by morning")
    document.save(file := io.BytesIO())
    return file.getvalue()


FILES = {"md": MARKDOWN, "mdx": MARKDOWN, "html": HTML, "rst": RST, "tex": LATEX}
BLOCKS = [
    ("heading", 1, 0, False, "Kilns"),
    ("paragraph", 0, 0, False, "A kiln must warm slowly. Wet clay cracks if it does not."),
    ("heading", 2, 0, False, "Firing"),
    ("paragraph", 0, 0, False, "Follow these steps:"),
    ("item", 0, 1, True, "Load the shelves."),
    ("item", 0, 1, True, "Shut the door. Then check two things:"),
    ("item", 0, 2, False, "the vent"),
    ("item", 0, 2, False, "the timer"),
    ("paragraph", 0, 0, False, "Start it with fire now. Quick from the panel."),
    ("code", 0, 0, False, "fire --slow"),
    ("table", 0, 0, False, "Cone | Heat\nSix | High"),
    ("quote", 0, 0, False, "The clay knows best."),
    ("paragraph", 0, 0, False, "It is done by morning"),
]


def document_in(data, name):
    (record,) = records(data, name)
    return segment(record, ENGLISH)


@pytest.mark.parametrize("ending", [*FILES, "docx"])
def test_every_markup_gives_the_same_blocks_sentences_and_score(ending):
    (record,) = records(FILES.get(ending) or word_file(), f"a.{ending}")
    document = segment(record, ENGLISH)
    assert [(b.kind, b.level, b.depth, b.numbered, b.text) for b in document.blocks] == BLOCKS
    assert [s.block for s in document.sentences] == [1, 1, 3, 4, 5, 5, 6, 7, 8, 11, 12]
    assert [s.paragraph for s in document.sentences] == [0, 0, 1, 1, 1, 1, 1, 1, 2, 3, 4]
    fast = segue.load("fast")
    assert fast.score(record).score == fast.score(MARKDOWN).score


def test_where_sentences_may_move():
    text = "# A\n\nOne. Two.\n\nThree. Do this:\n\n- Four. Five.\n- Six.\n\nSeven.\n\n# B\n\nEight."
    document = document_in(text, "a.md")
    assert list(map(list, document.stretches())) == [[0, 1, 2], [3], [4, 5], [6], [7], [8]]
    assert document.move_range(5) == range(4, 6)
    assert [block.text for block in document.blocks_before(8)] == ["B"]


def test_a_sentence_is_cut_out_with_its_markup():
    text = '**One** is here. See [two](a.html "A title"). *Three is. Four* is not.'
    sentences = document_in(text, "a.md").sentences
    assert [text[slice(*s.extent)] for s in sentences[:2]] == [
        "**One** is here.",
        'See [two](a.html "A title").',
    ]
    assert [s.tied for s in sentences] == [False, False, False, True]


WRITERS = {
    "txt": ("{}", "{}", "A Title", "{}", "- {}", "{}"),
    "md": ("**{}**", "[{}](Oak.html)", "# Oak and Elm", "{}", "- {}", "> {}"),
    "mdx": ("<Badge of='Oak'>{}</Badge>", "`{}`", "# Oak", "{}", "1. {}", "> {}"),
    "html": (
        "<b>{}</b>",
        "<i title='> Oak'>{}</i>",
        "<h2>Oak</h2>",
        "<p>{}",
        "<li>{}</li>",
        "<p>{}",
    ),
    "rst": ("**{}**", ":ref:`{} <Oak>`", "Oak\n===", "{}", "- {}", ".. note:: {}"),
    "tex": (r"\emph{{{}}}", r"\href{{Oak}}{{{}}}", r"\section{Oak}", "{}", "{} % Oak", "{}"),
}
SENTENCE = st.tuples(
    st.sampled_from(["Oak", "Elm", "Élan", "𝔸sh"]), st.integers(0, 2), st.booleans()
)


@pytest.mark.parametrize("ending", WRITERS)
@given(
    blocks=st.lists(st.tuples(st.integers(2, 5), st.lists(SENTENCE, min_size=1, max_size=3))),
    mark=st.sampled_from(["", "\ufeff"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_line_and_column_lead_to_the_first_word(ending, blocks, mark, line_end):
    forms, written, wanted = WRITERS[ending], [], []
    for form, sentences in blocks:
        if form == 2:
            written.append(forms[form])
            continue
        wrap = "\n" + " " * {3: 0, 4: 2 + (ending == "mdx"), 5: 3}[form]
        texts = []
        for word, style, wraps in sentences:
            first = forms[style].format(word) if style < 2 else word
            escaped = html.escape("it's") if ending == "html" else "it's"
            texts.append(f"{first} grows where{wrap if wraps else ' '}{escaped} wet.")
            wanted.append(word)
        written.append(forms[form].format(" ".join(texts)))
    written.append(forms[3].format("Elm grows where it's wet."))
    wanted.append("Elm")
    text = "\n\n".join(written).replace("\n", line_end)
    sentences = document_in(mark + text, f"a.{ending}").sentences
    lines = re.split(line_end, text)
    assert [s.text for s in sentences] == [f"{word} grows where it's wet." for word in wanted]
    for sentence, word in zip(sentences, wanted, strict=True):
        assert re.match(rf"{word}(?!\.html)", lines[sentence.line - 1][sentence.column - 1 :])
        assert (mark + text)[sentence.start : sentence.end].startswith(word)
        assert (mark + text)[sentence.start : sentence.end].endswith("wet.")


SCRAPS = [
    *"*_`[]()<>{}|\\$&#-:!%~ \n\t\r",
    *("\n\n", "**", "Oak grows. ", "<p>", "</p>", "<li>", "<br>", "<pre>", "<table>", "&amp;"),
    *(".. ", "note::", "\n   ", "\\item ", "\\begin{quote}", "\\section", "\\verb", "\\cite{a}"),
    *("```", "!!! note", "1. ", "\n===\n", "<A>", "\0", "\ufeff", "\u2028", "• ", "a-\nb"),
]


@pytest.mark.parametrize("ending", WRITERS)
@given(st.lists(st.sampled_from(SCRAPS), max_size=40).map("".join))
def test_spans_are_in_order_and_in_range_whatever_the_markup(ending, text):
    markup = {"txt": "plain", "md": "markdown", "tex": "latex"}.get(ending, ending)
    document = segment(Record(text=text, markup=markup), ENGLISH)
    edges = [0, *(edge for s in document.sentences for edge in s.extent), len(text)]
    assert edges == sorted(edges)
    assert all(0 <= b.start <= b.end <= len(text) for b in document.blocks + document.omitted)
