"""Findings -> the protocol's diagnostics and edits."""

from collections.abc import Sequence
from dataclasses import dataclass

from lsprotocol import types
from pygls.workspace import PositionCodec

from segue.core.findings import Finding, Fix
from segue.core.lazy import cached_property
from segue.reporting.findings import Lines

_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "suggestion": types.DiagnosticSeverity.Hint,
}


@dataclass(frozen=True)
class Checked:
    """One version of a document, with its findings."""

    uri: str
    text: str
    findings: Sequence[Finding]
    codec: PositionCodec

    def diagnostic(self, finding: Finding) -> types.Diagnostic:
        related = [
            types.DiagnosticRelatedInformation(
                types.Location(self.uri, self.range(*span)), "the other passage"
            )
            for span in [finding.related]
            if span
        ]
        return types.Diagnostic(
            range=self.range(*finding.span),
            message=finding.message,
            severity=_SEVERITIES[finding.severity],
            code=finding.rule,
            source="segue",
            related_information=related or None,
        )

    def edit(self, fix: Fix, version: int | None) -> types.WorkspaceEdit:
        """With the document's version, the editor refuses it once the text has changed."""
        edits = [types.TextEdit(self.range(e.start, e.end), e.text) for e in fix.edits]
        if version is None:
            return types.WorkspaceEdit(changes={self.uri: edits})
        document = types.OptionalVersionedTextDocumentIdentifier(self.uri, version)
        return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(document, edits)])

    def range(self, start: int, end: int) -> types.Range:
        return types.Range(self._position(start), self._position(end))

    def _position(self, offset: int) -> types.Position:
        """pygls also ends lines at form feeds and the like, which the protocol does not."""
        line, _ = self._lines.place(offset)
        start = self._lines.starts[line - 1] if line > 1 else 0
        return types.Position(line - 1, self.codec.client_num_units(self.text[start:offset]))

    @cached_property
    def _lines(self) -> Lines:
        return Lines(self.text)
