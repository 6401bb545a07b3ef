"""Messages for the page, whose writer has no command line and has chosen no library."""

import re

from segue.reporting.html.templating import as_sentence

_FOR_PROGRAMMERS = re.compile(r"(?<!\S)--[a-z]|`segue |pip install|SEGUE_[A-Z]")


def for_writers(message: str, name: str = "") -> str:
    """As a sentence, without its advice on flags. A file's `name` keeps its spelling."""
    first, *advice = message.removeprefix(name).split("; ")
    kept = "; ".join([first, *(clause for clause in advice if not _FOR_PROGRAMMERS.search(clause))])
    if name and message.startswith(name):
        return f"{name}{kept.rstrip('.')}."
    return as_sentence(kept)
