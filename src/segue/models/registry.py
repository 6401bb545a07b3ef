"""A name or a folder -> a scorer."""

import warnings
from dataclasses import replace
from itertools import product
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name

from segue.annotation.parser import pipeline_language
from segue.core.errors import SegueWarning, SetupError, damaged
from segue.languages import LANGUAGES, get_language
from segue.models.migration import migrated
from segue.models.scorer import Scorer
from segue.models.storage import BUNDLED, ModelState, read_bundled, read_model

KINDS = {
    "weighted": "weighted.scorer:WeightedScorer",
    "fast": "fast.scorer:FastScorer",
    "grid": "grid:GridScorer",
    "linked": "german.scorer:GermanScorer",
    "graph": "baselines:GraphScorer",
    "overlap": "baselines:OverlapScorer",
    "lsa": "baselines:LsaScorer",
}
"""By the `kind` in `model.json`. Imported on demand, so that none pays for another's libraries."""
_UNTRAINED = ("graph", "overlap")
_SUFFIXES = tuple(f"-{code}" for code in LANGUAGES)
NAMES = sorted({*_UNTRAINED, *(n for n in BUNDLED if not n.endswith(_SUFFIXES))})


def load_scorer(
    name: str | PathLike[str], pipeline: str | None = None, language: str | None = None
) -> Scorer:
    stated = pipeline and not language and pipeline_language(pipeline)
    code = get_language(language or (stated if stated in LANGUAGES else "en")).code
    if name in _UNTRAINED:
        return build_scorer(ModelState(str(name), code), str(name), pipeline)
    if name in NAMES:
        origin, title = str(name), bundled_title(str(name), code)
        state = read_bundled(title)
        if title == "grid":  # it knows only roles, which Universal Dependencies gives any language
            state = replace(state, language=code)
    elif (folder := Path(name)).is_dir():
        origin, title = str(folder.resolve()), folder.resolve().name
        state = _read_saved(folder)
    else:
        raise SetupError(
            f"no model named {str(name)!r}: give a model's folder, or one of {', '.join(NAMES)}"
        )
    scorer = build_scorer(state, title, pipeline)
    if language and not scorer.language.reads(language):
        if name in NAMES:
            raise SetupError(f"there is no bundled {name!r} model for {LANGUAGES[code].name}")
        raise SetupError(
            f"the model in {origin} is for language {state.language!r}, not {language!r}"
        )
    scorer.origin = origin
    _warn_of_other_pins(scorer)
    return scorer


def build_scorer(state: ModelState, name: str, pipeline: str | None = None) -> Scorer:
    if state.kind not in KINDS:
        raise SetupError(
            f"{name} is a {state.kind!r} model, unknown to this release. Upgrade Segue"
        )
    kind: type[Scorer] = resolve_name(f"segue.models.{KINDS[state.kind]}")
    try:
        return kind(state, name, pipeline)
    except (KeyError, TypeError) as error:
        raise damaged(name, f"a setting is missing or unknown ({error})") from error


def _read_saved(folder: Path) -> ModelState:
    try:
        return migrated(read_model(folder))
    except (KeyError, TypeError) as error:
        raise damaged(folder, f"a setting is missing or unknown ({error})") from error


def _warn_of_other_pins(scorer: Scorer) -> None:
    for row, saved in product(scorer.pretrained, scorer.state.pretrained):
        if saved.get("name") == row.name and saved.get("checksums") != row.checksums:
            message = (
                f"{scorer.name} was trained with {row}@{saved.get('revision')}, and this release "
                f"runs {row.pin}. Its scores may differ: train it again"
            )
            warnings.warn(message, SegueWarning, stacklevel=4)


def bundled_title(name: str, language: str) -> str:
    """The bundled model that a name stands for in a language."""
    if (title := f"{name}-{language}") in BUNDLED:
        return title
    return "multilingual" if name == "default" and language != "en" else name
