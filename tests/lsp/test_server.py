"""`segue lsp` in a process of its own, driven by pygls' client."""

import asyncio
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
