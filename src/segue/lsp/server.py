"""Lints each open document when the typing pauses, and offers the fixes as code actions."""

import asyncio
import io
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from uuid import uuid4

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.workspace import TextDocument

from segue.core.errors import SegueError
from segue.core.findings import Finding, combined
from segue.linting.files import TEXT_FORMATS
from segue.linting.fixing import chosen_fixes
from segue.linting.linter import Linter
from segue.lsp.translating import Checked
from segue.progress import between_steps
from segue.reading.formats import format_of, read_stream
from segue.reading.record import ReadOptions, Record
from segue.version import __version__

PAUSE, SLOW = 0.4, 1.5  # seconds
FIX_ALL = "source.fixAll.segue"
_LOADING = "loading the model, which is downloaded on first use"
# Editors' names for a language, where they are not a file's ending.
_FORMATS = {"plaintex": "tex", "restructuredtext": "rst", "quarto": "qmd", "typst": "typ"}


class _Outdated(BaseException):
    """Stops the reading of a text that has changed since."""


class SegueServer(LanguageServer):
    def __init__(self, linter: Linter) -> None:
        # Whole texts, since pygls would count lines otherwise than the client.
        super().__init__("segue", __version__, types.TextDocumentSyncKind.Full)
        self.linter = linter
        self.checked: dict[str, Checked] = {}
        self._reader = ThreadPoolExecutor(1)
        self._latest: dict[str, object] = {}
        self._complaint = ""
        self._has_read = False

    async def check(self, uri: str, pause: float = 0) -> None:
        self._latest[uri] = turn = object()
        await asyncio.sleep(pause)
        document = self.workspace.get_text_document(uri)

        def go_on() -> None:
            if self._latest.get(uri) is not turn:
                raise _Outdated

        def read() -> Checked | None:
            try:
                go_on()
                with between_steps(go_on):
                    text = document.source
                    findings = self._findings(document, text)
            except _Outdated:
                return None
            return Checked(uri, text, findings, document.position_codec)

        try:
            checked = await self._showing_progress(self._reader.submit(read), document)
        except (SegueError, OSError) as error:
            self._complain(f"{document.filename} was not checked: {error}")
            checked = Checked(uri, "", [], document.position_codec)
        if checked and self._latest.get(uri) is turn:
            self.checked[uri] = checked
            found = list(map(checked.diagnostic, checked.findings))
            self.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(uri, found, document.version)
            )

    def forget(self, uri: str) -> None:
        self._latest.pop(uri, None)
        self.checked.pop(uri, None)
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    def shutdown(self) -> None:
        self._latest.clear()
        self._reader.shutdown(wait=False, cancel_futures=True)
        super().shutdown()  # type: ignore[no-untyped-call]

    async def _showing_progress(
        self, work: Future[Checked | None], document: TextDocument
    ) -> Checked | None:
        future = asyncio.wrap_future(work)
        await asyncio.wait([future], timeout=SLOW)
        is_first, self._has_read = not self._has_read, True
        if future.done():
            return future.result()
        note = _LOADING if is_first else f"checking {document.filename}"
        if not ((window := self.client_capabilities.window) and window.work_done_progress):
            if is_first:
                self._show(types.MessageType.Info, note)
            return await future
        token, progress = str(uuid4()), self.work_done_progress
        await progress.create_async(token)
        progress.begin(token, types.WorkDoneProgressBegin("Segue", message=note))
        try:
            return await future
        finally:
            progress.end(token, types.WorkDoneProgressEnd())

    def _findings(self, document: TextDocument, text: str) -> list[Finding]:
        path = Path(document.path)
        self.linter.reread_settings()
        if self.linter.settings_for(path).excludes(path):
            return []
        language = document.language_id or ""
        kinds = (format_of(path.name), _FORMATS.get(language, language), "txt")
        kind = next(filter(TEXT_FORMATS.__contains__, kinds))
        stream: io.BufferedReader = io.BufferedReader(io.BytesIO(text.encode("utf-8", "replace")))
        records = read_stream(stream, path.name, ReadOptions(input_format=kind, includes="ignore"))
        own = (record for record in records if isinstance(record, Record))
        return [found for record in own for found in self.linter.lint(record, path, hints=True)]

    def _complain(self, message: str) -> None:
        """Once, and not at every key."""
        if message != self._complaint:
            self._complaint = message
            self._show(types.MessageType.Error, message)

    def _show(self, level: types.MessageType, message: str) -> None:
        self.window_show_message(types.ShowMessageParams(level, f"Segue: {message}"))


def create_server(linter: Linter) -> SegueServer:
    server = SegueServer(linter)

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    async def opened(params: types.DidOpenTextDocumentParams) -> None:
        await server.check(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    async def saved(params: types.DidSaveTextDocumentParams) -> None:
        await server.check(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    async def changed(params: types.DidChangeTextDocumentParams) -> None:
        await server.check(params.text_document.uri, PAUSE)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        server.forget(params.text_document.uri)

    @server.feature(
        types.TEXT_DOCUMENT_CODE_ACTION,
        types.CodeActionOptions([types.CodeActionKind.QuickFix, FIX_ALL]),
    )
    def actions(params: types.CodeActionParams) -> list[types.CodeAction]:
        document = server.workspace.get_text_document(params.text_document.uri)
        checked = server.checked.get(params.text_document.uri)
        if not checked or checked.text != document.source:
            return []  # its offsets are those of an older text
        workspace = server.client_capabilities.workspace
        edits = workspace and workspace.workspace_edit
        version = document.version if edits and edits.document_changes else None
        only = params.context.only or [types.CodeActionKind.QuickFix]
        found: list[types.CodeAction] = []
        if types.CodeActionKind.QuickFix in only:
            found += _quick_fixes(checked, params.range, version)
        if any(kind in ("source", "source.fixAll", FIX_ALL) for kind in only):
            settings = linter.settings_for(Path(document.path))
            reported = [f for f in checked.findings if settings.reports(f.rule, f.severity)]
            if fixes := chosen_fixes(reported):
                edit = checked.edit(combined(fixes), version)
                found.append(types.CodeAction("Apply Segue's safe fixes", FIX_ALL, edit=edit))
        return found

    return server


def _quick_fixes(
    checked: Checked, where: types.Range, version: int | None
) -> Iterator[types.CodeAction]:
    for finding in checked.findings:
        diagnostic = checked.diagnostic(finding)
        is_near = diagnostic.range.start <= where.end and where.start <= diagnostic.range.end
        if finding.fix and is_near:
            yield types.CodeAction(
                finding.fix.title,
                types.CodeActionKind.QuickFix,
                [diagnostic],
                is_preferred=finding.fix.safe,
                edit=checked.edit(finding.fix, version),
            )
