import pytest

import segue
from tests.texts import BEES, BRIDGE

FORM = """\
\ufeff# Bridge

{} {}
{} Do this:

1. Turn left.
2. Go on.

```
Not prose. At all.
```

## Bees

> {} {} {}
"""
FIRST, SECOND = BRIDGE[2::-1], BEES[2::-1]


@pytest.fixture(scope="module")
def fast():
    return segue.load("fast")


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_each_part_is_ordered_where_it_stands(fast, line_end):
    form = FORM.replace("\n", line_end)
    result = fast.order(form.format(*FIRST, *SECOND), markup="auto", best=3)
    first, second = fast.order(FIRST), fast.order(SECOND)
    assert first.order != [0, 1, 2]
    assert result.order == [*first.order, 3, 4, 5, *(6 + index for index in second.order)]
    assert result.rewritten == form.format(*first.sentences, *second.sentences)
    assert result.score == pytest.approx(fast.score(result.rewritten).score)
    assert len({tuple(candidate.order) for candidate in result.candidates}) == 3


def test_markup_moves_with_its_sentence(fast):
    text = "See [it](a.md 'A b'). *Bees hum. They* sting. **Ants** dig."
    result = fast.order(text, markup="markdown", first=3, last=0)
    assert result.order == [3, 1, 2, 0]
    assert result.rewritten == "**Ants** dig. *Bees hum. They* sting. See [it](a.md 'A b')."


def test_a_paragraph_takes_its_list_along(fast):
    listed, other = "Pack these:\n\n- A hat\n- A map", "> The walk is long."
    form = "# Trip\n\n{}\n\n{}\n\n# Home\n\nWe rest.\n"
    result = fast.order(form.format(listed, other), markup="auto", paragraphs=True, first=1)
    assert result.order == [1, 0, 2]
    assert result.rewritten == form.format(other, listed)
    assert result.score == pytest.approx(fast.score(result.rewritten).score)


def test_a_bare_list_is_the_sentences_to_order(fast):
    form = "1. {}\n2. {}\n3. {}\n"
    result = fast.order(form.format(*FIRST), markup="plain")
    assert result.rewritten == form.format(*fast.order(FIRST).sentences)


def test_a_sentence_with_no_stop_still_ends_its_paragraph(fast):
    result = fast.order("Bees hum. Ants dig", markup="plain", first=1)
    assert result.rewritten == "Ants dig\n\nBees hum."


def test_nothing_to_move_is_said(fast):
    with pytest.warns(segue.SegueWarning, match="nothing can move"):
        assert fast.order("# A\n\nBees hum.\n\n# B\n\nAnts dig.", markup="auto").order == [0, 1]


def test_the_command_writes_the_document(fast, cli, tmp_path):
    text = FORM.format(*FIRST, *SECOND)
    (tmp_path / "a.md").write_text(text, encoding="utf-8")
    written = cli("order", tmp_path / "a.md", "-m", "fast", "-f", "text").stdout
    assert written == fast.order(text, markup="auto").rewritten


def test_a_tick_stays_with_its_task(fast):
    tasks = [f"[{tick}] {text}" for tick, text in zip("x  ", FIRST, strict=True)]
    result = fast.order("".join(f"- {task}\n" for task in tasks), markup="auto")
    assert result.order[0] != 0
    assert result.rewritten == "".join(f"- {tasks[index]}\n" for index in result.order)


@pytest.mark.parametrize(
    "form",
    [
        "<em>{} {}</em>",
        '<a href="a.html">{} {}</a>',
        "=={} {}==",
        "=={}\n{} *Yes*.==",
        "[{} {}]{{.mark}}",
        "<b>{} </b>{}",
        '<Note kind="a">{} {}</Note>',
    ],
)
def test_sentences_within_one_mark_move_as_one(fast, form):
    marked = form.format(BRIDGE[2], BRIDGE[0])
    text = f"# Bridge\n\n{BRIDGE[3]} {marked} {BRIDGE[1]}"
    assert [s.tied for s in fast.explain(text).document.sentences][:3] == [False, False, True]
    assert marked in fast.order(text, markup="auto").rewritten


def test_a_tag_that_closes_in_a_later_paragraph_holds_both(fast):
    text = "# Bridge\n\n{} <b>{}\n\n{}</b> {}".format(*BRIDGE[3::-1])
    assert fast.order(text, markup="auto").rewritten == text
