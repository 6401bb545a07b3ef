"""A record -> its findings, under the settings that hold for its file."""

import hashlib
import json
import warnings
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import Any

from segue import consistency, diagnosis
from segue.caching import Codec, Store, cached, caching
from segue.core.errors import RecordWarning
from segue.core.findings import Edit, Finding, Fix, Severity, Span
from segue.diagnosis.rules import all_rules
from segue.linting.glossary import Glossary
from segue.linting.settings import Settings, nearest_settings, read_settings
from segue.model import Model, load
from segue.progress import collected_warnings
from segue.reading.record import Record

_Result = tuple[list[Finding], list[str]]


class Linter:
    def __init__(
        self,
        options: Mapping[str, Any],
        *,
        config: Path | None = None,
        pipeline: str | None = None,
        store: Store | None = None,
    ) -> None:
        """`options` go before those of any file. `store` keeps what was read, between runs."""
        self._options, self._config, self._pipeline, self._store = options, config, pipeline, store
        self.glossary = Glossary(list)
        self._settings: dict[Path, Settings] = {}
        self._models: dict[tuple[str, str | None], Model] = {}

    def settings_for(self, path: Path) -> Settings:
        if (folder := path.parent) not in self._settings:
            base = read_settings(self._config) if self._config else nearest_settings(folder)
            self._settings[folder] = base.updated(self._options)
        return self._settings[folder]

    def reread_settings(self) -> None:
        self._settings = {}

    def lint(self, record: Record, path: Path, *, hints: bool = False) -> list[Finding]:
        """With `hints`, suggestions come too, whether or not the settings report them."""
        settings = self.settings_for(path)

        def is_wanted(rule: str, severity: Severity) -> bool:
            return (hints and severity == "suggestion") or settings.reports(rule, severity)

        model = self._model(settings)
        rules = [id for id in settings.rules_for(path) if is_wanted(id, all_rules()[id].severity)]
        # All that is passed on here is part of the cache's key.
        arguments = (record, sorted(rules))

        def read(_: Sequence[object]) -> list[_Result]:
            with collected_warnings() as notes:
                return [(model.findings(*arguments), notes)]

        store = self._store
        key = (_rules_version(), replace(record, id="", fields={}), *arguments[1:])
        with nullcontext() if store is None else caching(store, model.signature(record)):
            [(findings, notes)] = cached("findings", [key], read, _RESULT)
        for note in notes:
            warnings.warn(RecordWarning(record.id, note), stacklevel=1)
        return [
            replace(finding, fix=None) if finding.rule in settings.unfixable else finding
            for finding in findings
            if finding.confidence >= settings.min_confidence
            and is_wanted(finding.rule, finding.severity)
            and not self._is_known_term(finding, record, settings)
        ]

    def _is_known_term(self, finding: Finding, record: Record, settings: Settings) -> bool:
        if finding.rule != "undefined-term":
            return False
        written = record.written[finding.span.start : finding.span.end]
        terms = {written, written.removesuffix("s")}
        return any(t in settings.terms or self.glossary.explains(t, record) for t in terms)

    def _model(self, settings: Settings) -> Model:
        key = (settings.model, settings.language)
        if key not in self._models:
            self._models[key] = load(key[0], pipeline=self._pipeline, language=key[1])
        return self._models[key]


@cache
def _rules_version() -> str:
    """Cached findings are stale once a rule or its weights change."""
    folders = (Path(package.__path__[0]) for package in (diagnosis, consistency))
    files = sorted(file for folder in folders for file in folder.rglob("*.*"))
    own = (file.read_bytes() for file in files if file.suffix in (".py", ".json"))
    return hashlib.sha256(b"".join(own)).hexdigest()


def _dump(result: _Result) -> bytes:
    return json.dumps([list(map(asdict, result[0])), result[1]]).encode()


def _load(data: bytes) -> _Result:
    rows, notes = json.loads(data)
    for row in rows:
        row["span"], row["related"] = Span(*row["span"]), row["related"] and Span(*row["related"])
        if fix := row["fix"]:
            row["fix"] = Fix(**fix | {"edits": tuple(Edit(**edit) for edit in fix["edits"])})
    return [Finding(**row) for row in rows], notes


_RESULT = Codec(_dump, _load)
