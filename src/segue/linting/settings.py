"""The linter's settings: `[lint]` in segue.toml, or `[tool.segue.lint]` in pyproject.toml."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pathspec import GitIgnoreSpec

from segue.core.errors import SetupError
from segue.diagnosis.rules import named_rules

_FILE_NAMES = ("segue.toml", ".segue.toml", "pyproject.toml")
_RULE_LISTS = ("select", "extend-select", "ignore", "unfixable")
_EXPECTED = {
    **dict.fromkeys([*_RULE_LISTS, "exclude"], "a list of strings"),
    **dict.fromkeys(["model", "language"], "a string"),
    "per-file-ignores": "a table of lists of strings",
    "min-confidence": "a number from 0 to 1",
}


@dataclass(frozen=True)
class Settings:
    root: Path
    """Patterns and a model's folder are relative to it."""
    model: str = "default"
    language: str | None = None
    rules: frozenset[str] = field(default_factory=lambda: frozenset(named_rules(["default"])))
    unfixable: frozenset[str] = frozenset()
    min_confidence: float = 0.0
    exclude: tuple[str, ...] = ()
    per_file_ignores: Mapping[str, frozenset[str]] = field(default_factory=dict)

    def updated(self, options: Mapping[str, Any]) -> "Settings":
        """With a file's or the command line's options on top. As in ruff, `select` starts anew."""
        for key, value in options.items():
            _check(key, value)
        select, extra, ignore, unfixable = (named_rules(options.get(k, ())) for k in _RULE_LISTS)
        per_file = options.get("per-file-ignores", {})
        return replace(
            self,
            model=options.get("model", self.model),
            language=options.get("language", self.language),
            rules=frozenset(((select if "select" in options else self.rules) | extra) - ignore),
            unfixable=self.unfixable | unfixable,
            min_confidence=options.get("min-confidence", self.min_confidence),
            exclude=(*self.exclude, *options.get("exclude", ())),
            per_file_ignores={
                **self.per_file_ignores,
                **{pattern: frozenset(named_rules(ids)) for pattern, ids in per_file.items()},
            },
        )

    def rules_for(self, path: Path) -> frozenset[str]:
        ignored = (ids for key, ids in self.per_file_ignores.items() if self._matches(path, key))
        return self.rules.difference(*ignored)

    def excludes(self, path: Path) -> bool:
        return self._matches(path, *self.exclude)

    def _matches(self, path: Path, *patterns: str) -> bool:
        path = path.parent.resolve() / path.name
        relative = path.relative_to(self.root if path.is_relative_to(self.root) else path.anchor)
        return GitIgnoreSpec.from_lines(patterns).match_file(relative)


def nearest_settings(folder: Path) -> Settings:
    """Those of the closest folder above that has any."""
    folder = folder.resolve()
    for file in (parent / name for parent in (folder, *folder.parents) for name in _FILE_NAMES):
        if file.is_file() and (file.name != "pyproject.toml" or _table(file) is not None):
            return read_settings(file)
    return Settings(Path.cwd().resolve())


def read_settings(file: Path) -> Settings:
    table, root = _table(file) or {}, file.parent.resolve()
    try:
        if not isinstance(table, dict) or not isinstance(lint := table.pop("lint", {}), dict):
            raise SetupError("the settings must be a table")
        settings = Settings(root).updated(table | lint)
    except SetupError as error:
        raise SetupError(f"{file}: {error}") from None
    is_folder = (root / settings.model / "model.json").is_file()
    return replace(settings, model=str(root / settings.model)) if is_folder else settings


def _table(file: Path) -> Any:
    try:
        content = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise SetupError(f"{file} is not valid TOML in UTF-8: {error}") from None
    tool = content.get("tool")
    own = tool.get("segue") if isinstance(tool, dict) else None
    return own if own is not None or file.name == "pyproject.toml" else content


def _check(key: str, value: object) -> None:
    if key not in _EXPECTED:
        close = get_close_matches(key, _EXPECTED, n=1)
        hint = f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(_EXPECTED)}"
        raise SetupError(f"there is no setting {key!r}; {hint}")
    match key:
        case "model" | "language":
            is_valid = isinstance(value, str)
        case "min-confidence":
            is_valid = isinstance(value, int | float) and 0 <= value <= 1
        case "per-file-ignores":
            is_valid = isinstance(value, dict) and all(map(_is_strings, value.values()))
        case _:
            is_valid = _is_strings(value)
    if not is_valid:
        raise SetupError(f"{key} must be {_EXPECTED[key]}")


def _is_strings(value: object) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(item, str) for item in value)
