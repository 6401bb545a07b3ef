"""A promptfoo assertion of type `python`. Its reasons are Segue's findings."""

from collections.abc import Mapping
from typing import Any

from segue.core.errors import SetupError
from segue.integrations.grading import THRESHOLD, checked, grade, loaded
from segue.reading.record import find_prompt

_DEFAULTS: dict[str, Any] = {"model": "default", "threshold": THRESHOLD, "pass_unscored": False}


def get_assert(output: object, context: Mapping[str, Any]) -> dict[str, Any]:
    """The assertion's `config` may hold `model`, `threshold` and `pass_unscored`."""
    config = _DEFAULTS | (context.get("config") or {})
    if unknown := config.keys() - _DEFAULTS.keys():
        raise SetupError(f"the config has {min(unknown)!r}; it takes {', '.join(_DEFAULTS)}")
    if not isinstance(output, str):
        raise SetupError("the output is no text; pick its text with the assertion's `transform`")
    if output.startswith("Thinking: "):  # nothing marks where it ends
        raise SetupError("the output holds the reasoning; set the provider's `showThinking: false`")
    prompt = [{"role": role, "content": text} for role, text in find_prompt(context, "prompt")]
    threshold = checked(config["threshold"])
    result = grade(loaded(config["model"]), output, prompt, threshold, config["pass_unscored"])
    # promptfoo wants a number even where there is no score.
    score = float(result.passed) if result.score is None else result.score
    return {"pass": result.passed, "score": score, "reason": result.reason}
