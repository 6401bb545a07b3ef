"""A reward function for TRL's trainers. It needs nothing of TRL's, so others can call it too."""

from collections.abc import Mapping, Sequence
from typing import Any

from segue.core.errors import SegueError
from segue.integrations.verdict import ModelChoice, loaded
from segue.reading.chat import assistant_turns

Completion = str | Sequence[Mapping[str, Any]]


class CoherenceReward:
    """Each completion's score, from 0 to 1. One with no score gets `unscored`.

    Of a conversation it reads the assistant's last message, and never what precedes `</think>`.
    """

    def __init__(self, model: ModelChoice = "default", *, unscored: float | None = 0.0) -> None:
        self.model, self.unscored = loaded(model), unscored
        self.__name__ = "coherence"  # TRL logs a reward under its function's name

    def __call__(self, completions: Sequence[Completion], **_: Any) -> list[float | None]:
        if isinstance(completions, str):
            raise TypeError("the reward takes a list of completions, not one")
        results = self.model.score_many(map(_answer, completions))
        return [self.unscored if result.score is None else result.score for result in results]


def _answer(completion: Completion) -> str:
    if not isinstance(completion, str):
        try:
            completion = assistant_turns(completion, "completion")[-1]
        except SegueError:  # it only called tools
            return ""
    # Thoughts that were cut off before their end leave no answer.
    return completion.rpartition("</think>")[2].partition("<think>")[0]
