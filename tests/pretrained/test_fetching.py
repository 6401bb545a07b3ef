"""Fetching from a conda channel that the tests build, and serve on loopback."""

import hashlib
import io
import json
import multiprocessing
import tarfile
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from segue.core.errors import SetupError
from segue.languages import ENGLISH, Package
from segue.pretrained.spacy_packages import default_pipeline, pinned_folder

ARCHIVE = "spacy-model-xx_tiny-1.0.0-0.tar.bz2"
CONTENT = bytes(range(256)) * 100


def build_archive(content):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:bz2") as archive:
        member = tarfile.TarInfo("site-packages/xx_tiny/xx_tiny-1.0.0/weights")
        member.size = len(content)
        archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


GOOD = build_archive(CONTENT)
TINY = Package("xx_tiny", "1.0.0", hashlib.sha256(GOOD).hexdigest())
LISTING = {"name": "spacy-model-xx_tiny", "version": "1.0.0", "build": "0", "build_number": 0}
INDEX = json.dumps({"packages": {ARCHIVE: LISTING | {"sha256": TINY.sha256}}}).encode()


class Channel(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        body = {"/noarch/repodata.json": INDEX, f"/noarch/{ARCHIVE}": server.archive}.get(self.path)
        if body is None:
            return self.send_error(404)
        server.downloads += body is server.archive
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return self.wfile.write(body[: server.cut] if body is server.archive else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SEGUE_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("SEGUE_CONDA_CHANNEL", (tmp_path / "no-channel").as_uri())
    return tmp_path / "cache"


@pytest.fixture
def channel(cache, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Channel) as server:
        server.archive, server.cut, server.downloads = GOOD, None, 0
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("SEGUE_CONDA_CHANNEL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield server
        server.shutdown()


def contents(cache):
    return sorted(path.name for path in cache.iterdir() if path.suffix != ".lock")


def test_a_pipeline_is_fetched_once_and_says_so(cache, channel, capsys):
    language = replace(ENGLISH, pipeline=TINY)
    assert default_pipeline(language) == default_pipeline(language) == str(cache / "xx_tiny-1.0.0")
    assert (cache / "xx_tiny-1.0.0" / "weights").read_bytes() == CONTENT
    assert channel.downloads == 1
    assert capsys.readouterr() == ("", "segue: fetching xx_tiny, once\n")


def test_without_a_channel_the_error_names_the_fixes(cache):
    with pytest.raises(SetupError, match=r"network once.*spacy download xx_tiny.*--pipeline"):
        default_pipeline(replace(ENGLISH, pipeline=TINY))
    assert contents(cache) == []


def test_a_fetch_cut_short_leaves_nothing_and_the_next_succeeds(cache, channel):
    channel.cut = len(GOOD) // 2
    with pytest.raises(SetupError, match="could not fetch"):
        pinned_folder(TINY)
    assert (contents(cache), channel.downloads > 0) == ([], True)
    channel.cut = None
    assert (pinned_folder(TINY) / "weights").read_bytes() == CONTENT


def test_a_download_that_is_not_the_pinned_one_is_refused(cache, channel):
    channel.archive = build_archive(b"other weights")
    with pytest.raises(SetupError, match="could not fetch"):
        pinned_folder(TINY)
    assert (contents(cache), channel.downloads > 0) == ([], True)


def test_a_channel_without_the_pinned_build_is_refused(channel):
    with pytest.raises(SetupError, match="no build with the pinned checksum"):
        pinned_folder(replace(TINY, sha256="0" * 64))
    assert channel.downloads == 0


def test_what_a_killed_fetch_left_is_cleared_away(cache, channel):
    (cache / ".partial-killed" / "package").mkdir(parents=True)
    pinned_folder(TINY)
    assert contents(cache) == ["xx_tiny-1.0.0"]


def test_two_processes_share_one_download(cache, channel):
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        folders = pool.map(pinned_folder, [TINY, TINY], chunksize=1)
    assert folders == [cache / "xx_tiny-1.0.0"] * 2
    assert channel.downloads == 1


def test_an_installed_package_needs_no_channel(cache, tmp_path, monkeypatch):
    installed = tmp_path / "site" / "xx_tiny" / "xx_tiny-1.0.0"
    installed.mkdir(parents=True)
    (installed.parent / "__init__.py").touch()
    monkeypatch.syspath_prepend(tmp_path / "site")
    assert default_pipeline(replace(ENGLISH, pipeline=TINY)) == "xx_tiny"
    assert pinned_folder(TINY) == installed
    with pytest.raises(SetupError, match="could not fetch"):
        pinned_folder(replace(TINY, version="2.0.0"))
