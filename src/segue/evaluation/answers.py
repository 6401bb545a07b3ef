"""A system's answers as `compare` and the evaluation harnesses need them: scores and reasons."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from segue.batch.isolation import isolated
from segue.batch.rows import Row, as_row
from segue.core.results import Explanation, Score
from segue.model import Model
from segue.reading.fields import find_field
from segue.reading.model_output import answer_in
from segue.reading.record import BadRecord, Record, find_prompt

_MOST_FINDINGS, _LONGEST_QUOTE = 5, 50


@dataclass(frozen=True)
class AnswerTask:
    """Records -> the rows of `score`, with `system`, `questions`, `words` and `reasons`."""

    model: Model
    explains: bool
    by: str | None = None
    prompt_field: str | None = None

    def __call__(self, batch: Sequence[Record | BadRecord]) -> list[Row]:
        verb = self.model.explain_records if self.explains else self.model.score_records
        return list(map(self._row, isolated(verb, batch), batch))

    def _row(self, result: Score | BadRecord, record: Record | BadRecord) -> Row:
        if isinstance(result, BadRecord):
            row = as_row(result) | {"score": None, "reasons": [result.error]}
        else:
            row = {name: getattr(result, name) for name in Score.__dataclass_fields__}
            row["reasons"] = reasons_for(result)
        if isinstance(result, Explanation):
            row["sentences"], row["paragraphs"] = result.sentences, result.paragraphs
            row["findings"] = list(map(as_row, result.findings))
        if isinstance(record, Record):
            prompt, row["words"] = record.prompt, _words(record)
        else:
            prompt = tuple(find_prompt(record.fields, self.prompt_field))
        row["questions"] = [turn.text for turn in prompt if turn.role == "user"]
        if self.by is None:
            return row
        if (system := find_field(record.fields, self.by)) in (None, ""):
            return {"id": row["id"], "error": row.get("error", f"no {self.by!r} names its system")}
        return row | {"system": str(system)}


def reasons_for(result: Score) -> list[str]:
    """Why it has no score; or the cause of a low one, and the first few findings."""
    if result.score is None:
        return [f"No score: {result.reason}."]
    if not isinstance(result, Explanation):
        return []
    reasons = [result.cause.message] if result.cause else []
    for own in result.findings[:_MOST_FINDINGS]:
        quote = textwrap.shorten(result.sentences[own.sentence], _LONGEST_QUOTE, placeholder="...")
        reasons.append(f'Sentence {own.sentence + 1} ("{quote}"): {own.reason} [{own.rule}]')
    more = len(result.findings) - _MOST_FINDINGS
    return [*reasons, f"And {more} more."] if more > 0 else reasons


def _words(record: Record) -> int:
    parts = record.document.texts if record.document else record.sentences
    return sum(len(part.split()) for part in parts or [answer_in(record.text or "")])
