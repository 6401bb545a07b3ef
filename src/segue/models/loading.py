"""A name or a folder -> a model."""

from importlib import import_module
from os import PathLike
from pathlib import Path

from segue.core.errors import SetupError
from segue.languages import get_language
from segue.models.model import Model
from segue.models.storage import Stored, damaged, read_model

BUNDLED = Path(__file__).parent / "bundled"

# Imported on demand, so that no model pays for another's libraries.
_CLASSES = {
    "grid": "grid.GridModel",
    "graph": "baselines.GraphModel",
    "overlap": "baselines.OverlapModel",
    "lsa": "baselines.LsaModel",
    "default": "default.DefaultModel",
    "summary": "summary.SummaryModel",
    "fast": "fast.FastModel",
    "linked": "linked.LinkedModel",
}
_NAMES = [kind for kind in _CLASSES if kind != "linked"]  # that kind is bundled as a `default`
_UNTRAINED = ("graph", "overlap")


def load(
    name: str | PathLike[str] = "default",
    *,
    pipeline: str | None = None,
    language: str | None = None,
) -> Model:
    """A bundled model by name, or a saved one by its folder.

    `pipeline` names a spaCy pipeline to parse with. `language` picks among the bundled models.
    """
    code = get_language(language or "en").code
    if name in _UNTRAINED:
        return build(Stored(str(name), code), str(name), pipeline)
    if name in _NAMES:
        folder = _bundled_folder(str(name), code)
    elif not (folder := Path(name)).is_dir():
        raise SetupError(
            f"no model named {str(name)!r}: give a model's folder, or one of {', '.join(_NAMES)}"
        )
    stored = read_model(folder)
    if language and stored.language != language:
        raise SetupError(
            f"the model in {folder} is for language {stored.language!r}, not {language!r}"
        )
    model = build(stored, folder.resolve().name, pipeline)
    model.origin = str(name) if name in _NAMES else str(folder.resolve())
    return model


def build(stored: Stored, name: str, pipeline: str | None) -> Model:
    if stored.kind not in _CLASSES:
        raise SetupError(
            f"{name} is a {stored.kind!r} model, unknown to this release. Upgrade Segue"
        )
    module, _, class_name = _CLASSES[stored.kind].rpartition(".")
    model_class: type[Model] = getattr(import_module(f"segue.models.{module}"), class_name)
    try:
        return model_class(stored, name, pipeline)
    except (KeyError, TypeError) as error:
        raise damaged(name, f"a setting is missing or unknown ({error})") from error


def _bundled_folder(name: str, language: str) -> Path:
    suffix = "" if language == "en" else f"-{language}"
    # Where a language has no default model of its own, its grid stands in.
    for stand_in in [name, "grid"] if name == "default" else [name]:
        if (folder := BUNDLED / f"{stand_in}{suffix}").is_dir():
            return folder
    raise SetupError(f"there is no bundled {name!r} model for {get_language(language).name}")
