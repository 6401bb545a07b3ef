"""Documents built by hand from rows of roles, which need no parser."""

from hypothesis import strategies as st

from segue.core.document import ROLE_SYMBOLS, Document, Mention, Role, Sentence


def from_rows(rows):
    """Each row is a sentence, such as "SX-": one symbol for each of the entities a, b, c..."""
    return Document(
        tuple(
            Sentence(
                f"{number} {row}",
                mentions=tuple(
                    Mention(0, 0, 0, Role(ROLE_SYMBOLS.index(cell)), "abcdefgh"[column])
                    for column, cell in enumerate(row)
                    if cell != "-"
                ),
            )
            for number, row in enumerate(rows)
        )
    )


def documents(fewest=2, most=9):
    row = st.text("SOX---", min_size=5, max_size=5)
    return st.lists(row, min_size=fewest, max_size=most).map(from_rows)
