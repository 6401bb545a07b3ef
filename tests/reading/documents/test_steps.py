"""A long text leaves room for other work all the way through its parser."""

from traceback import extract_stack

import pytest

from segue.progress import between_steps
from segue.reading.markup import blocks_of
from segue.reading.record import Record


@pytest.mark.parametrize(
    ("markup", "paragraph", "library"),
    [
        ("markdown", "It is *so*.\n\n", "markdown_it"),
        ("rst", "It is *so*.\n\n", "docutils"),
        ("latex", "It is \\emph{so}.\n\n", "pylatexenc"),
        ("html", "<p>It is <b>so</b>.", "tree.py"),
    ],
)
def test_the_parser_takes_a_step_for_each_paragraph(markup, paragraph, library):
    within = []
    with between_steps(lambda: within.append(library in str(extract_stack(limit=6)))):
        blocks_of(Record(text=paragraph * 20, markup=markup))
    assert 20 <= sum(within) <= len(within) - 20
