"""A promptfoo assertion of type `python`. Its reasons are Segue's findings."""

from collections.abc import Mapping
from typing import Any

from segue.core.errors import SetupError
from segue.integrations.verdict import THRESHOLD, checked, judge, loaded

_DEFAULTS: dict[str, Any] = {"model": "default", "threshold": THRESHOLD, "pass_unscored": False}


def get_assert(output: object, context: Mapping[str, Any]) -> dict[str, Any]:
    """The assertion's `config` may hold `model`, `threshold` and `pass_unscored`."""
    config = _DEFAULTS | (context.get("config") or {})
    if unknown := config.keys() - _DEFAULTS.keys():
        raise SetupError(f"the config has {min(unknown)!r}; it takes {', '.join(_DEFAULTS)}")
    if not isinstance(output, str):
        raise SetupError("the output is no text; pick its text with the assertion's `transform`")
    threshold = checked(config["threshold"])
    verdict = judge(loaded(config["model"]), output, threshold, config["pass_unscored"])
    # promptfoo wants a number even where there is no score.
    score = float(verdict.passed) if verdict.score is None else verdict.score
    return {"pass": verdict.passed, "score": score, "reason": verdict.reason}
