"""A reward function for TRL's trainers. It needs nothing of TRL's, so others can call it too."""

from collections.abc import Mapping, Sequence
from typing import Any

from segue.integrations.grading import ModelChoice, loaded
from segue.reading.chat import turns_of
from segue.reading.model_output import opens_reasoning
from segue.reading.record import Record, as_record

Messages = str | Sequence[Mapping[str, Any]]


class CoherenceReward:
    """The score of each completion's answer, from 0 to 1. One with no score gets `unscored`.

    Set `starts_in_reasoning` if prompts are messages, and the chat template opens `<think>` itself.
    """

    def __init__(
        self,
        model: ModelChoice = "default",
        *,
        unscored: float | None = 0.0,
        starts_in_reasoning: bool = False,
    ) -> None:
        self.model, self.unscored = loaded(model), unscored
        self.starts_in_reasoning = starts_in_reasoning
        self.__name__ = "coherence"  # TRL logs a reward under its function's name

    def __call__(
        self, completions: Sequence[Messages], prompts: Sequence[Messages] | None = None, **_: Any
    ) -> list[float | None]:
        if isinstance(completions, str):
            raise TypeError("the reward takes a list of completions, not one")
        pairs = zip(completions, prompts or [""] * len(completions), strict=True)
        results = self.model.score_many(self._record(*pair) for pair in pairs)
        return [self.unscored if result.score is None else result.score for result in results]

    def _record(self, completion: Messages, prompt: Messages) -> Record:
        if isinstance(completion, str):
            text, is_parsed = completion, False
        else:
            answers = [turn.text for turn in turns_of(completion) if turn.role == "assistant"]
            text = answers[-1] if answers else ""
            # TRL may already have moved the reasoning out of the content.
            is_parsed = any(
                own.get("reasoning_content") or own.get("thinking") for own in completion
            )
        if not is_parsed and (self.starts_in_reasoning or _ends_in_open_reasoning(prompt)):
            text = f"<think>\n{text}"
        return as_record(text, prompt=prompt)


def _ends_in_open_reasoning(prompt: Messages) -> bool:
    if isinstance(prompt, str):
        return opens_reasoning(prompt)
    return any(
        role == "assistant" and opens_reasoning(text) for role, text in turns_of(prompt)[-1:]
    )
