"""Admonitions, tabs and the branches of templates keep their sentences to themselves."""

import pytest

from segue.diagnosis.diagnosing import diagnose
from segue.ordering.outline import outline_of
from tests.drafts import draft_of
from tests.texts import BEES, BRIDGE

TWO_BOXES = [
    ("markdown", '=== "Linux"\n\n    {0}\n\n=== "macOS"\n\n    {1}'),
    ("markdown", "!!! note\n    {0}\n\n!!! warning\n    {1}"),
    ("markdown", "::::tabs\n:::tab Linux\n{0}\n:::\n:::tab macOS\n{1}\n:::\n::::"),
    ("markdown", "/// note\n{0}\n///\n\n/// tip\n{1}\n///"),
    ("markdown", "```{{note}}\n{0}\n```\n\n```{{tip}}\n{1}\n```"),
    ("markdown", "> [!NOTE]\n> {0}\n\n> [!TIP]\n> {1}"),
    ("markdown", "{{% if pro %}}\n{0}\n{{% else %}}\n{1}\n{{% endif %}}"),
    (
        "markdown",
        "{{{{< note >}}}}\n{0}\n{{{{< /note >}}}}\n\n{{{{% tab %}}}}\n{1}\n{{{{% /tab %}}}}",
    ),
    ("markdown", "<details>\n\n{0}\n\n</details>\n<details>\n\n{1}\n\n</details>"),
    ("mdx", '<Tabs>\n<Tab value="a">\n{0}\n</Tab>\n<Tab value="b">\n{1}\n</Tab>\n</Tabs>'),
    ("rst", ".. note:: {0}\n\n.. warning::\n\n   {1}"),
    ("rst", ".. tabs::\n\n   .. tab:: Linux\n\n      {0}\n\n   .. tab:: macOS\n\n      {1}"),
    ("html", '<div class="admonition"><p>{0}</p></div><div role="tabpanel"><p>{1}</p></div>'),
    ("latex", "\\begin{{remark}}{0}\\end{{remark}}\n\\begin{{remark}}{1}\\end{{remark}}"),
]


def with_boxes(markup, boxes, one, other):
    paragraph = "<p>{}</p>" if markup == "html" else "{}"
    before, after = paragraph.format(BRIDGE[0]), paragraph.format(BRIDGE[1])
    return draft_of(f"{before}\n\n{boxes.format(one, other)}\n\n{after}\n", markup)


@pytest.mark.parametrize(("markup", "boxes"), TWO_BOXES)
def test_sentences_stay_in_their_box(markup, boxes):
    document = with_boxes(markup, boxes, " ".join(BEES[:2]), " ".join(BEES[2:4])).document
    assert document.texts == [BRIDGE[0], *BEES[:4], BRIDGE[1]]
    assert document.stretches() == [range(1), range(1, 3), range(3, 5), range(5, 6)]
    assert document.block_of(5).box == 0
    assert outline_of(document, by_paragraph=True).parts == []


@pytest.mark.parametrize(("markup", "boxes"), TWO_BOXES)
def test_a_box_repeats_only_itself(markup, boxes):
    draft = with_boxes(markup, boxes, BEES[0], f"{BEES[0]} {BEES[0]}")
    assert [(finding.rule, finding.sentence) for finding in diagnose(draft)] == [("repetition", 3)]


@pytest.mark.parametrize(("markup", "boxes"), TWO_BOXES)
def test_no_fix_empties_a_box(markup, boxes):
    editor = with_boxes(markup, boxes, BEES[0], BEES[1]).editor
    assert [editor.deletion("", at, at + 1) for at in (1, 2)] == [None, None]


@pytest.mark.parametrize("markup", ["markdown", "rst"])
def test_a_paragraph_with_a_condition_is_never_changed(markup):
    text = f"{BRIDGE[0]}\n\n{BEES[0]} {{% if pro %}}{BEES[0]} {BEES[1]}{{% endif %}}"
    draft = draft_of(text, markup)
    assert [draft.editor.deletion("", at, at + 1) for at in (1, 2, 3)] == [None] * 3
    assert outline_of(draft.document, by_paragraph=False).parts == []


def test_a_tag_that_is_never_closed_opens_no_box():
    text = f"{BEES[0]}\n\n{{% include note.html %}}\n\n{BEES[0]}"
    assert [finding.rule for finding in diagnose(draft_of(text, "markdown"))] == ["repetition"]
