"""Fits the classifiers that learn from realistic drafts, and from published text as it stands.

python -m recipes.rules.realistic --data DIR [SEARCH...]

Run it after `tables`, whose odds are among the evidence. What the networks read is cached.
"""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.special import logit

import segue
from recipes import drafts as written
from recipes.cache import disk_cache
from recipes.logistic import Example, fit
from recipes.published import published
from recipes.rules import faulty_texts
from recipes.rules.fitting import arguments, save
from segue.core.findings import SUGGESTION_FROM
from segue.diagnosis.draft import Draft
from segue.diagnosis.judging import Classifier, Search
from segue.diagnosis.rules import name_mismatch, number_mismatch
from segue.diagnosis.rules.contradiction import DENIALS
from segue.diagnosis.rules.repetition import REWORDINGS
from segue.diagnosis.rules.term_drift import DRIFTS
from segue.diagnosis.rules.two_topics import TURNS
from segue.diagnosis.rules.wrong_connective import CONNECTIVES
from segue.diagnosis.strays import FOREIGN, STRAYS
from segue.model import Model
from segue.reading.record import Record

_PUBLISHED_WORDS, _LONGEST = 3500, 1500  # of each file; of one document
WARNS_FROM = 0.55
_WEIGHTS = {"draft": 1, "published": 4, "revised": 4, "planted": 0.4}


def _is_mended_by(words: str, fault: written.Fault, wrong: str) -> bool:
    return wrong in fault.quote and any(
        word in fault.mended for word in set(words.split()) - set(wrong.split())
    )


def _is_slip(suspect: Any, fault: written.Fault) -> bool:
    wrong = suspect.unit.text[slice(*suspect.span)]
    return wrong.split()[0] in fault.quote and wrong not in fault.mended


class Plan(NamedTuple):
    search: Search[Any]
    kinds: tuple[str, ...]
    read: float = 1
    """The share of the candidates that the language or inference model reads."""
    is_right: Callable[[Any, written.Fault], bool] = lambda candidate, fault: True
    warns_from: float = WARNS_FROM
    """It is higher for the rules that are wrong most often on published text."""


PLANS = [
    Plan(
        FOREIGN,
        ("off-topic",),
        is_right=lambda c, f: not f.mended and len(f.quote) > 150,
        warns_from=0.65,
    ),
    Plan(STRAYS, ("off-topic", "scattered"), 0.06),
    Plan(TURNS, ("two-topics",), 0.15),
    Plan(DRIFTS, ("drift",), 0.15, lambda c, f: _is_mended_by(c.old.words, f, c.new.words)),
    Plan(REWORDINGS, ("repeated",), 0.6, warns_from=0.65),
    Plan(DENIALS, ("contradiction",), 0.7, warns_from=0.8),
    Plan(CONNECTIVES, ("connective",), is_right=lambda c, f: c.word in f.quote, warns_from=0.7),
    Plan(number_mismatch.DOUBTS, ("number",), is_right=_is_slip),
    Plan(name_mismatch.DOUBTS, ("name",), is_right=_is_slip),
]


class Text(NamedTuple):
    id: str
    draft: Draft
    labelled: written.Draft | None
    source: str


def draft_of(model: Model, text: str, markup: Any) -> Draft:
    record = Record(text=text, markup=markup)
    return Draft(model.assess_records([record])[0], record)


def planted_texts(model: Model, faulty: Iterable[written.Draft], source: str) -> Iterator[Text]:
    """The rest of each text is among the examples already, so only the fault is looked at."""
    for own in faulty:
        draft = draft_of(model, own.text, own.markup)
        draft.focus = [
            at for at in range(draft.n) if draft.span(at).start == own.faults[0].span.start
        ]
        yield Text(own.id, draft, own, source)


def mended_texts(model: Model, drafts: Iterable[written.Draft], kind: str) -> Iterator[Text]:
    """The mended sentences alone. Each differs from a fault in nothing but what makes it one."""
    for own in drafts:
        if mended := [f.mended for f in own.faults if f.kind == kind and f.mended]:
            draft = draft_of(model, own.revised, own.markup)
            texts = draft.document.texts
            draft.focus = [at for at, text in enumerate(texts) if any(m in text for m in mended)]
            yield Text(own.id, draft, None, "revised")


def example(plan: Plan, text: Text, candidate: Any, evidence: Any) -> Iterator[Example]:
    """None where the sentence has another fault, of which this may be a symptom."""
    faults = text.labelled.faults_at(text.draft.span(candidate.sentence)) if text.labelled else []
    is_fault = any(f.kind in plan.kinds and plan.is_right(candidate, f) for f in faults)
    if is_fault or not faults:
        place, weight = text.draft.texts[candidate.sentence], _WEIGHTS[text.source]
        yield Example(text.id, text.source, place, evidence, is_fault, weight)


def fitted(
    key: str, examples: Sequence[Example], warns_from: float, screen: float = -np.inf
) -> Classifier:
    weights = fit(key, examples, cost=0.15, warns_from=warns_from)
    names, values = list(weights)[:-1], np.array(list(weights.values()))
    return Classifier(names, np.zeros((len(values), 0)), values, logit(SUGGESTION_FROM), screen)


def rows_of(search: Search[Any], draft: Draft) -> Iterator[tuple[Any, dict[str, float]]]:
    if candidates := [own for own in search.candidates(draft) if own.sentence in draft.focus]:
        columns = search.tables(draft, candidates) if search.tables else {}
        for at, candidate in enumerate(candidates):
            yield candidate, {name: own[at] for name, own in columns.items()}


def fit_plan(plan: Plan, texts: Sequence[Text], model: str) -> None:
    search = plan.search
    rows = [(text, *row) for text in texts for row in rows_of(search, text.draft)]
    odds, screen = np.zeros(len(rows)), -np.inf
    if search.tables:
        key = f"{search.rule}/tables"
        tables = fitted(
            key,
            [own for row in rows for own in example(plan, *row)],
            WARNS_FROM if search.context else plan.warns_from,
        )
        save("light", {key: tables})
        odds = tables.odds(
            {name: np.array([row[2][name] for row in rows]) for name in tables.names}
        )
        screen = float(
            np.quantile(odds[[row[0].source != "planted" for row in rows]], 1 - plan.read)
        )
    if search.context:
        key = f"{search.rule}/context"
        examples = [
            own
            for (text, candidate, _), first in zip(rows, odds, strict=True)
            if first >= screen and text.source != "planted"
            for own in example(
                plan, text, candidate, {"tables": first, **search.context(text.draft, candidate)}
            )
        ]
        save(model, {key: fitted(key, examples, plan.warns_from, screen)})


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--model", default="default", help="a bundled one")
    parser.add_argument("searches", nargs="*", help="only these")
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    model, drafts = segue.load(args.model), list(written.drafts())
    sound = list(published(args.data, "dev", _PUBLISHED_WORDS, _LONGEST))
    hosts = list(published(args.data, "dev", 2 * _PUBLISHED_WORDS, _LONGEST))
    foreign = (faulty_texts.with_foreign_paragraph(host, hosts) for host in hosts)
    # Those that are "planted" teach, and do not count when the scale is set.
    more = {
        STRAYS.rule: planted_texts(model, faulty_texts.strays(drafts), "planted"),
        TURNS.rule: planted_texts(model, faulty_texts.turns(drafts), "planted"),
        DENIALS.rule: planted_texts(model, faulty_texts.denials(sound), "draft"),
        FOREIGN.rule: planted_texts(model, filter(None, foreign), "draft"),
        CONNECTIVES.rule: mended_texts(model, drafts, "connective"),
    }
    with disk_cache():
        texts = [
            Text(own.id, draft_of(model, own.text, own.markup), own, "draft") for own in drafts
        ]
        texts += [
            Text(own.id, draft_of(model, own.text, own.markup), None, "published") for own in sound
        ]
        texts = [text for text in texts if text.draft.pair_evidence]
        for plan in PLANS:
            if not args.searches or plan.search.rule in args.searches:
                fit_plan(plan, [*texts, *more.get(plan.search.rule, ())], args.model)


if __name__ == "__main__":
    main()
