"""`cut-off`: a paragraph that ends in mid-thought."""

from collections.abc import Iterator

from segue.core.blocks import Kind
from segue.core.findings import Finding
from segue.diagnosis.draft import Draft, Gap
from segue.diagnosis.rule import Rank, Rule
from segue.languages.english.wording import NEVER_LAST, SELDOM_LAST

_FEWEST_WORDS = 4
_STOPPED_SHARE = 0.8


def _check(draft: Draft) -> Iterator[Finding]:
    ends = [
        index
        for index in range(draft.n)
        if draft.gaps[index + 1] and draft.document.block_of(index).kind == Kind.PARAGRAPH
    ]
    stopped = sum(not draft.texts[index][-1:].isalnum() for index in range(draft.n - 1))
    uses_stops = stopped >= max(1, _STOPPED_SHARE * (draft.n - 1))
    for index in ends:
        if confidence := _confidence(draft, index, uses_stops):
            ending = " ".join(draft.document.sentences[index].text.split()[-3:])
            yield Finding(
                sentence=index,
                reason="breaks off",
                message=f'The sentence breaks off at "{ending}". Finish it, or cut it.',
                confidence=confidence,
                span=draft.span(index),
            )


def _confidence(draft: Draft, index: int, uses_stops: bool) -> float:
    text, is_last = draft.texts[index], index == draft.n - 1
    following = draft.document.blocks_before(index + 1)
    runs_on = (
        draft.gaps[index + 1] == Gap.BLOCK
        or (following and following[0].is_opaque)
        or (not is_last and draft.texts[index + 1][:1].islower())
    )
    if runs_on or len(draft.words[index]) < _FEWEST_WORDS:
        return 0
    last = text.split()[-1]
    if any(code.endswith(last) for code in draft.code[index]):
        return 0
    if last in NEVER_LAST:
        return 0.95
    # A sentence that could end here may lack only its full stop, which is no fault of coherence.
    tags = [token.tag for token in draft.document.sentences[index].tokens[-2:]]
    is_open = last.endswith(",") or last in SELDOM_LAST or tags == ["DT", "JJ"]
    # Captions, sign-offs and addresses have no stop either, but are no running prose.
    is_prose = len(draft.paragraphs[index]) > 1 or len(draft.words[index]) >= 2 * _FEWEST_WORDS
    return 0.75 if is_last and uses_stops and is_prose and is_open else 0


RULE = Rule(
    id="cut-off",
    summary="A paragraph ends in mid-thought.",
    check=_check,
    aspect="wording",
    severity="error",
    rank=Rank.PLAIN,
    languages=("en", "de"),
)
