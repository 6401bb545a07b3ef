"""`segue lsp` in a process of its own, driven by pygls' client."""

import asyncio
import contextlib
import sys

from lsprotocol import types
from pygls.lsp.client import LanguageClient
from pygls.workspace import TextDocument

from tests.texts import BEES

SOUND = f"# Bees\r\n\r\n{BEES[0]} {BEES[1]}\r\n🐝\u2028too."
FAULTY = f"{SOUND} {BEES[0]}"


async def session(folder):
    client, heard = LanguageClient("test", "1"), asyncio.Queue()
    for method in (types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, types.WINDOW_SHOW_MESSAGE):
        client.feature(method)(lambda params: heard.put_nowait(params))
    await client.start_io(sys.executable, "-m", "segue", "lsp", "--model", "fast", "--no-cache")
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    client.initialized(types.InitializedParams())
    uri = (folder / "my bees.md").as_uri()

    def change(version, text):
        client.text_document_did_change(
            types.DidChangeTextDocumentParams(
                types.VersionedTextDocumentIdentifier(version=version, uri=uri),
                [types.TextDocumentContentChangeWholeDocument(text)],
            )
        )

    def actions(where):
        context = types.CodeActionContext([])
        params = types.CodeActionParams(types.TextDocumentIdentifier(uri), where, context)
        return client.text_document_code_action_async(params)

    try:
        item = types.TextDocumentItem(uri, "markdown", 1, FAULTY)
        client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        [found] = (await heard.get()).diagnostics
        # The bee is two units of UTF-16, and U+2028 ends no line of the protocol's.
        assert (found.code, found.range.start) == ("repetition", types.Position(3, 8))
        assert found.related_information[0].location.range.start == types.Position(2, 0)

        [action] = await actions(found.range)
        [edit] = action.edit.changes[uri]
        document = TextDocument(uri, FAULTY.replace("\u2028", " "))
        document.apply_change(types.TextDocumentContentChangePartial(edit.range, edit.new_text))
        assert document.source == SOUND.replace("\u2028", " ")

        change(2, f"New words. {FAULTY}")
        assert not await actions(found.range)  # never an edit for an older text
        change(3, SOUND)
        while (published := await heard.get()).version < 3:
            pass
        assert not published.diagnostics

        (folder / "segue.toml").write_text('select = ["nonsense"]')
        change(4, FAULTY)
        assert "there is no rule 'nonsense'" in (await heard.get()).message
    finally:
        await client.shutdown_async(None)
        client.exit(None)
        await client.stop()


def test_an_editor_gets_findings_and_fixes(tmp_path):
    asyncio.run(asyncio.wait_for(session(tmp_path), 120))


MODERN = types.ClientCapabilities(
    workspace=types.WorkspaceClientCapabilities(
        workspace_edit=types.WorkspaceEditClientCapabilities(document_changes=True)
    ),
    window=types.WindowClientCapabilities(work_done_progress=True),
)


@contextlib.asynccontextmanager
async def editing(uri, language, text, setup, *methods):
    """A modern editor with one document open. The server runs `setup` before it starts."""
    client, heard = LanguageClient("test", "1"), asyncio.Queue()
    client.feature(types.WINDOW_WORK_DONE_PROGRESS_CREATE)(lambda params: None)
    for method in methods:
        client.feature(method)(lambda params: heard.put_nowait(params))
    program = f"{setup}\nfrom segue.cli.app import main; main()"
    await client.start_io(sys.executable, "-c", program, "lsp", "--model", "fast", "--no-cache")
    await client.initialize_async(types.InitializeParams(MODERN))
    item = types.TextDocumentItem(uri, language, 7, text)
    client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    try:
        yield client, heard
    finally:
        await client.shutdown_async(None)
        client.exit(None)
        await client.stop()  # waits for the process to end


async def fixed_on_saving(text, setup=""):
    uri, method = "untitled:one", types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS
    async with editing(uri, "plaintex", text, setup, method) as (client, heard):
        found = (await heard.get()).diagnostics
        context = types.CodeActionContext([], only=["source.fixAll"])
        params = types.CodeActionParams(types.TextDocumentIdentifier(uri), found[0].range, context)
        return found, await client.text_document_code_action_async(params)


def test_fixing_all_takes_the_safe_fixes_of_one_version():
    text = f"{BEES[0]} {BEES[1]} {BEES[0]}\n% {BEES[0]}\n\n{BEES[2]} {BEES[1]}"
    found, [action] = asyncio.run(asyncio.wait_for(fixed_on_saving(text), 120))
    [change] = action.edit.document_changes
    assert [diagnostic.range.start.line for diagnostic in found] == [0, 3]
    assert change.text_document.version == 7
    assert [edit.range.start.line for edit in change.edits] == [0]


def test_a_suggestion_is_a_hint_and_is_not_fixed_unasked():
    setup = (
        "from dataclasses import replace; from segue.diagnosis.rules import all_rules as rules\n"
        "rules()['repetition'] = replace(rules()['repetition'], severity='suggestion')"
    )
    [found], actions = asyncio.run(asyncio.wait_for(fixed_on_saving(FAULTY, setup), 120))
    assert (found.severity, list(actions)) == (types.DiagnosticSeverity.Hint, [])


def test_a_download_that_never_ends_is_shown_and_can_be_left():
    setup = (
        "import threading, segue.linting.linter as linter\n"
        "linter.load = lambda *_, **__: threading.Event().wait()"
    )

    async def leave():
        async with editing("untitled:one", "markdown", SOUND, setup, types.PROGRESS) as (_, heard):
            return (await heard.get()).value

    assert "downloaded" in asyncio.run(asyncio.wait_for(leave(), 120))["message"]
