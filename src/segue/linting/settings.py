"""The linter's settings: `[lint]` in segue.toml, or `[tool.segue.lint]` in pyproject.toml."""

import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pathspec import GitIgnoreSpec

from segue.core.errors import SetupError
from segue.core.findings import Severity
from segue.diagnosis.rules import named_rules
from segue.linting.files import is_pattern

_FILE_NAMES = ("segue.toml", ".segue.toml", "pyproject.toml")
_RULE_LISTS = ("select", "extend-select", "ignore", "unfixable")
_SEVERITIES: tuple[Severity, ...] = ("suggestion", "warning", "error")


def _is_strings(value: object) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(item, str) for item in value)


def _are_patterns(value: Any) -> bool:
    return _is_strings(value) and all(map(is_pattern, value))


# Each setting: what its value must be, and the test of that.
_EXPECTED: dict[str, tuple[str, Callable[[Any], bool]]] = {
    **dict.fromkeys([*_RULE_LISTS, "terms"], ("a list of strings", _is_strings)),
    **dict.fromkeys(["model", "language"], ("a string", lambda value: isinstance(value, str))),
    "exclude": ("a list of patterns, as in .gitignore", _are_patterns),
    "per-file-ignores": (
        "a table of patterns, each with a list of strings",
        lambda value: (
            isinstance(value, dict)
            and _are_patterns(list(value))
            and all(map(_is_strings, value.values()))
        ),
    ),
    "min-confidence": (
        "a number from 0 to 1",
        lambda value: isinstance(value, int | float) and 0 <= value <= 1,
    ),
    "min-severity": (f"one of {', '.join(_SEVERITIES)}", _SEVERITIES.__contains__),
}


@dataclass(frozen=True)
class Settings:
    root: Path
    """Patterns and a model's folder are relative to it."""
    model: str = "default"
    language: str | None = None
    rules: frozenset[str] = field(default_factory=lambda: frozenset(named_rules(["default"])))
    named: frozenset[str] = frozenset()
    """The rules that were selected by their own names, and not in a group."""
    min_severity: Severity = "warning"
    unfixable: frozenset[str] = frozenset()
    min_confidence: float = 0.0
    terms: frozenset[str] = frozenset()
    """Abbreviations and coinages that the project's readers know."""
    exclude: tuple[str, ...] = ()
    per_file_ignores: Mapping[str, frozenset[str]] = field(default_factory=dict)

    def updated(self, options: Mapping[str, Any]) -> "Settings":
        """With a file's or the command line's options on top. As in ruff, `select` starts anew."""
        for key, value in options.items():
            _check(key, value)
        select, extra, ignore, unfixable = (named_rules(options.get(k, ())) for k in _RULE_LISTS)
        per_file = options.get("per-file-ignores", {})
        named = {n.lower() for key in ("select", "extend-select") for n in options.get(key, ())}
        return replace(
            self,
            model=options.get("model", self.model),
            language=options.get("language", self.language),
            rules=frozenset(((select if "select" in options else self.rules) | extra) - ignore),
            named=frozenset(named if "select" in options else self.named | named),
            min_severity=options.get("min-severity", self.min_severity),
            unfixable=self.unfixable | unfixable,
            min_confidence=options.get("min-confidence", self.min_confidence),
            terms=self.terms.union(options.get("terms", ())),
            exclude=(*self.exclude, *options.get("exclude", ())),
            per_file_ignores={
                **self.per_file_ignores,
                **{pattern: frozenset(named_rules(ids)) for pattern, ids in per_file.items()},
            },
        )

    def rules_for(self, path: Path) -> frozenset[str]:
        ignored = (ids for key, ids in self.per_file_ignores.items() if self._matches(path, key))
        return self.rules.difference(*ignored)

    def reports(self, rule: str, severity: Severity) -> bool:
        """Whether such a finding is grave enough. To name a rule is to ask for its suggestions."""
        rank = _SEVERITIES.index(severity)
        return max(rank, rule in self.named) >= _SEVERITIES.index(self.min_severity)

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
    expected, is_valid = _EXPECTED[key]
    if not is_valid(value):
        raise SetupError(f"{key} must be {expected}")
