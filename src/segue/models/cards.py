"""The model card that is saved with every trained model."""

from collections.abc import Mapping

from segue.version import __version__

_LIMITS = """## Limits

The model knows only its training texts. Expect less of it on other kinds of text; `segue evaluate`
measures how much less. Its score is no measure of truth, and no ground on its own for grading a
person.
"""


def trained_card(title: str, facts: Mapping[str, object]) -> str:
    rows = "".join(
        f"| {name.replace('_', ' ')} | {round(value, 4) if isinstance(value, float) else value} |\n"
        for name, value in facts.items()
        if value is not None
    )
    return (
        f"# {title}\n\nTrained with Segue {__version__}. "
        "Use it with `segue score --model FOLDER` or `segue.load(FOLDER)`.\n\n"
        f"| setting | value |\n|---|---|\n{rows}\n{_LIMITS}"
    )
