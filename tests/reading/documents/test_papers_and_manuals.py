"""What papers and manuals put around and into their sentences, in each format."""

import pytest

from segue.annotation.annotator import segment
from segue.languages import ENGLISH
from tests.reading.documents.test_dialects import A, B, sentences_in
from tests.saving import records

SAME_PROSE = {
    "md": [
        ":::{note}\n:class: wide\n\n@A\n:::\n% Not this.\n\n```{tip}\n---\nname: a\n---\n@B\n```",
        "@A\n\n:::{figure} a.png\n:alt: No.\n\nNot this.\n:::\n\n+++\n\n@B",
        "The tide turned at noon [see @lee2020, p. 3; @ito]. The [boats]{.mark} came home[^1].",
        "@A\n\n  Port   Tide\n------ ------\n  Deal   Low.\n\n: Not this.\n\n@B",
        "@A\n\n+------+------+\n| Port | Low. |\n+======+======+\n\nTable: No.\n\n@B",
        "@A\n\n-----------\nPort  Tide\n----- -----\nDeal  Low.\n\nRye   High.\n-----------\n\n@B",
        "@A\n\n----- -----\nDeal  Low.\n----- -----\n\n@B",
        "# Sea\n\n@A @B\n\n## Bibliography\n\n- Lee, A. Tides. Deal: Quay Press, 2020.",
        'The tide\\\nturned at ``noon``. The <a href="a">boats</a> came&#x20;home.',
    ],
    "html": [
        "<section id=sea><h2>Sea</h2><p>@A</section><section id=cookies><p>@B</section>",
        "<p>@A<p>@B<div><p><a href='#ftnt_ref1'>[1]</a> Not this.<p>Nor this.</div>",
        "<style>.c1{font-weight:700}</style><p><span class=c1>Sea days</span><p>@A<p>@B",
        "<p>@A</p><div class=math>\\[ x. Y \\]</div><p>@B</p>",
    ],
    "xhtml": [
        "<p>@A</p><script src='a.js'/><p>@B</p><script>No.</script>",
        "<head><title/><style/></head><p>@A</p><iframe src='a'/><textarea/><p>@B</p>",
    ],
    "tex": ["\\begin{claim}[No {[}. Way]@A\\end{claim}\\begin{box}{No.}[a={b,c}]\n@B\\end{box}"],
    "adoc": [
        "= Sea\nAnn Lee\n// No.\n:t: tide\n:what: The {t}\n\n{what} turned at noon.footnote:[No.]\n"
        "\n.No\n[source] \n----\nNo.\n----\n\nifdef::web[]\nTIP: The {url}/a[boats] came home."
        "\nendif::[]\n\n|===\n|Not this.\n|===",
        "Sea days\n--------\n\n@A\n\n////\nNo.\n////\n\n* [x] The man:boats[1] came *home*.",
        "@A\n\n[comment]\n--\nNo.\n--\n\n= Part\n\nplantuml::a[]\n\n@B\n\n[[end]]\n[.wide]",
        '@A\n\n[cols="1,2a"]\n|===\n|No. 2+|No.\n\na|\n* No.\n|===\n\n====\n@B\n----\nNo.',
    ],
    "org": [
        "#+TITLE: Sea\n* TODO Day :tag:\nCLOCK: [2020-01-01 Wed 10:00]\n:NOTES:\nNo.\n:END:\n"
        "The /tide/ turned at noon [cite:@lee].[fn:1]\n# No way.\n***** Deep\n@B\n\n[fn:1] No.",
    ],
    "typ": [
        '#import "@preview/paper:0.1.0": paper, boxed\n#let f(x) = {\n  [No.]\n}\n'
        "#show: paper.with(\n  title: [Sea],\n  abstract: [@A],\n  authors: ((name: [No.]),),\n)\n"
        "= Day <sec:day>\n#figure(draw.circle(r: 1pt), caption: [No.]) <fig:a>\n$ mine(x) $\n\n"
        "#table(\n  // No.\n  columns: (1fr, auto), stroke: (x, y) => if y < 1 { (top: 1pt) },\n"
        "  table.header[No.][Nor.],\n)\n#lorem(9)\n\n"
        "The #boxed(fill: mine)[boats] came home @lee2020.#footnote[No.] // No.\n"
        '#bibliography("a.bib")',
    ],
    "wiki": [
        "{{Infobox|a={{b|No.}}}}\nThe '''[[Tides|tide]]''' turned at {{nowrap|noon}}.<ref>No.</ref>"
        "\n== Boats ==\n[[File:a.png|thumb|No.]]\nThe [[boat]]s came home.{{cn}}\n[[Category:Sea]]",
    ],
    "srt": [
        "1\r\n00:00:01,000 --> 00:00:02,000\r\n[gulls]\r\n- The tide <i>turned</i>\r\n\r\n"
        "2\r\n00:00:02,000 --> 00:00:03,000\r\n{\\an8}at noon.\r\nANN: @B\r\n",
    ],
    "vtt": [
        "WEBVTT\n\nfirst\n00:01.000 --> 00:02.000 align:start\n<v Ann>@A\n\nNOTE Not\nthis.\n\n"
        "second\n00:02.000 --> 00:03.000\n@A\nThe<00:02.500><c> boats</c> came home.\n",
    ],
}
MATHML = "<math><semantics><mi>x</mi><annotation>\\chi</annotation></semantics></math>"


@pytest.mark.parametrize(
    ("ending", "text"), [(ending, text) for ending, texts in SAME_PROSE.items() for text in texts]
)
def test_only_the_prose_is_read(ending, text):
    assert sentences_in(text, ending) == [A, B]


@pytest.mark.parametrize(
    ("ending", "text", "sentences"),
    [
        ("org", "Type \\_ or a_b in \\begin{x}.", ["Type \\_ or a_b in \\begin{x}."]),
        ("wiki", "It is {{convert|5|km|mi}} long.", ["It is 5 km long."]),
        ("qmd", "@fig-a shows it. So @lee2020 say.", ["fig-a shows it.", "So lee2020 say."]),
        ("typ", "See @fig:a. @lee and $x. Y$ do.", ["See fig:a.", "lee and x. Y do."]),
        ("tex", "See Fig.~\\ref{a} and Alg. \\ref{b}. Go.", ["See Fig. a and Alg. b.", "Go."]),
        (
            "tex",
            "Go \\qtyrange{1}{2}{\\kilo\\metre\\per\\hour} at \\ang{30} for \\SI{5}{m}. Boats do.",
            ["Go 1 to 2 km/h at 30° for 5 m.", "Boats do."],
        ),
        ("md", "It is\n$$\nx. Y,\n$$\nwhere x is. Go.", ["It is x. Y, where x is.", "Go."]),
        ("md", "It is:\n\n$$ x $$\n\nWe go on.", ["It is:", "We go on."]),
        ("tex", "It is \\begin{align}x\\label{a}\\end{align} if so.", ["It is x if so."]),
        ("rst", "It is\n\n.. math:: x\n\nif so.", ["It is x if so."]),
        ("typ", "It is $ x $ if so.", ["It is x if so."]),
        ("html", f"<p>It is<dl><dd>{MATHML}</dl><p>if so.", ["It is x if so."]),
        ("html", "<div class=intro><p>@A</div><div class=story>" + "<p>@B" * 4, [A, B, B, B, B]),
        (
            "html",
            "<p>On Monday the harbour board finally met<br>Marta Ruiz, who had written to them "
            "about the <a href='https://example.org/a/long/address'>new wall</a> near<br>Deal.",
            [
                "On Monday the harbour board finally met Marta Ruiz, who had written to them "
                "about the new wall near Deal."
            ],
        ),
        ("txt", "मैं घर गया।\n\nवह आया।\n\nहम सो गए।", ["मैं घर गया।", "वह आया।", "हम सो गए।"]),
    ],
)
def test_words_are_kept(ending, text, sentences):
    assert sentences_in(text, ending) == sentences


@pytest.mark.parametrize(
    "formula",
    [
        f"<span class=katex><span>{MATHML}</span><span class=katex-html>x</span></span>",
        f"<span class=mwe-math-element><span style='display: none'>{MATHML}</span><img></span>",
        f"<mjx-container><svg/><mjx-assistive-mml>{MATHML}</mjx-assistive-mml></mjx-container>",
        "<span class=MathJax_Preview>x</span><script type='math/tex'>x</script>",
        f'<span class="MathJax" id="MathJax-Element-1-Frame"><nobr>x</nobr>{MATHML}</span>'
        "<script type='math/tex'>x</script>",
        "<span class='math inline'>\\(x\\)</span>",
        "<img class=math alt=x>",
    ],
)
def test_a_formula_on_a_page_is_read_once(formula):
    assert sentences_in(f"<p>It is {formula} now.", "html") == ["It is x now."]


def test_much_prose_left_out_is_announced(cli, tmp_path):
    aside = "<aside><p>We all went down to the quay. The fish sold well that day.</aside>"
    story = f"<p>{A} Then the boats came home. All of them were full of fish."
    (tmp_path / "a.html").write_text(story + aside)
    for verb in ("score", "explain", "order", "lint"):
        assert "40% of what looks like prose" in cli(verb, tmp_path, "-m", "fast").stderr
    (record,) = records(story * 3 + aside, "a.html")
    assert not segment(record, ENGLISH).warnings


@pytest.mark.parametrize(
    ("ending", "text"),
    [
        ("md", "# A\n\n3. Go.\n7. Stop."),
        ("txt", "3. Go.\n7. Stop."),
        ("html", "<ol start=3><li>Go.<li value=7>Stop.</ol>"),
    ],
)
def test_an_item_keeps_its_own_number(ending, text):
    (record,) = records(text, f"a.{ending}")
    assert [b.number for b in segment(record, ENGLISH).blocks if b.is_prose] == [3, 7]
