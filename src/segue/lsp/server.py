"""Lints each open document when the typing pauses, and offers the fixes as code actions."""

import asyncio
import io
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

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

PAUSE = 0.4  # seconds
FIX_ALL = "source.fixAll.segue"
_FORMATS = {"markdown": "md", "mdx": "mdx", "html": "html", "latex": "tex", "tex": "tex"}
_FORMATS |= {"rst": "rst", "restructuredtext": "rst"}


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
            checked = await asyncio.wrap_future(self._reader.submit(read))
        except (SegueError, OSError) as error:
            self._complain(f"Segue: {error}")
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
        self._reader.shutdown()
        super().shutdown()  # type: ignore[no-untyped-call]

    def _findings(self, document: TextDocument, text: str) -> list[Finding]:
        path = Path(document.path)
        self.linter.reread_settings()
        if self.linter.settings_for(path).excludes(path):
            return []
        kind = format_of(path.name)
        kind = kind if kind in TEXT_FORMATS else _FORMATS.get(document.language_id or "", "txt")
        stream: io.BufferedReader = io.BufferedReader(io.BytesIO(text.encode("utf-8", "replace")))
        records = read_stream(stream, path.name, ReadOptions(input_format=kind))
        own = (record for record in records if isinstance(record, Record))
        return [finding for record in own for finding in self.linter.lint(record, path)]

    def _complain(self, message: str) -> None:
        """Once, and not at every key."""
        if message != self._complaint:
            self._complaint = message
            self.window_show_message(types.ShowMessageParams(types.MessageType.Error, message))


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
        checked = server.checked.get(uri := params.text_document.uri)
        if not checked or checked.text != server.workspace.get_text_document(uri).source:
            return []  # its offsets are those of an older text
        return _actions(checked, params)

    return server


def _actions(checked: Checked, params: types.CodeActionParams) -> list[types.CodeAction]:
    only = params.context.only or [types.CodeActionKind.QuickFix]
    actions = []
    for finding in checked.findings if types.CodeActionKind.QuickFix in only else ():
        diagnostic = checked.diagnostic(finding)
        is_near = (
            diagnostic.range.start <= params.range.end
            and params.range.start <= diagnostic.range.end
        )
        if finding.fix and is_near:
            actions.append(
                types.CodeAction(
                    finding.fix.title,
                    types.CodeActionKind.QuickFix,
                    [diagnostic],
                    edit=checked.edit(finding.fix),
                )
            )
    # Editors run "source.fixAll" at every save. Prose is moved only for one who asks by name.
    if FIX_ALL in only and (fixes := chosen_fixes(checked.findings)):
        edit = checked.edit(combined(fixes))
        actions.append(types.CodeAction("Apply all of Segue's fixes", FIX_ALL, edit=edit))
    return actions
