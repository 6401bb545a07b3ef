"""Fetching from a conda channel and a model hub that the tests build, and serve on loopback."""

import hashlib
import io
import json
import multiprocessing
import os
import signal
import ssl
import subprocess
import sys
import tarfile
import threading
from contextlib import suppress
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import trustme

from segue.core.errors import SetupError
from segue.pretrained import fetching, integrity
from segue.pretrained.loading import folder_of, pipeline_of, weights_of
from segue.pretrained.rows import Pretrained, spacy_package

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
TINY = spacy_package("xx_tiny", "1.0.0", hashlib.sha256(GOOD).hexdigest(), 1, "MIT")
LISTING = {"name": "spacy-model-xx_tiny", "version": "1.0.0", "build": "0", "build_number": 0}
INDEX = json.dumps(
    {"packages": {ARCHIVE: LISTING | {"sha256": TINY.checksums["archive"]}}}
).encode()


REVISION = "1" * 40
CHECKSUM = hashlib.sha256(CONTENT).hexdigest()
NETWORK = Pretrained("huggingface", "a/b", REVISION, {"weights": CHECKSUM}, 1, "MIT", "MODEL_DIR")


class Channel(BaseHTTPRequestHandler):
    def do_HEAD(self):
        files = {
            "/noarch/repodata.json": INDEX,
            f"/noarch/{ARCHIVE}": self.server.archive,
            f"/a/b/resolve/{REVISION}/weights": self.server.weights,
        }
        if (body := files.get(self.path)) is None:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("X-Repo-Commit", REVISION)
        self.end_headers()
        return body

    def do_GET(self):
        if self.server.outages:
            self.server.outages -= 1
            self.send_error(503)
            return
        server, body = self.server, self.do_HEAD()
        if body is server.archive:
            server.downloads += 1
            server.asked.set()
            server.may_answer.wait()
            body = body[: len(body) // 2] if server.downloads <= server.cuts else body
        with suppress(OSError):  # the client may have gone
            self.wfile.write(body or b"")

    def log_message(self, *_):
        pass


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(fetching, "PAUSES", (0, 0))
    monkeypatch.setenv("SEGUE_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("SEGUE_CONDA_CHANNEL", (tmp_path / "no-channel").as_uri())
    return tmp_path / "cache"


@pytest.fixture
def channel(cache, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Channel) as server:
        server.archive, server.weights, server.cuts, server.downloads = GOOD, CONTENT, 0, 0
        server.outages = 0
        server.asked, server.may_answer = threading.Event(), threading.Event()
        server.may_answer.set()
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("SEGUE_CONDA_CHANNEL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield server
        server.may_answer.set()
        server.shutdown()


def contents(cache):
    return sorted(path.name for path in cache.iterdir() if path.suffix not in (".lock", ".sha256"))


def test_a_pipeline_is_fetched_once_and_says_so(cache, channel, capsys):
    assert pipeline_of(TINY) == pipeline_of(TINY) == str(cache / "xx_tiny-1.0.0")
    assert (cache / "xx_tiny-1.0.0" / "weights").read_bytes() == CONTENT
    assert channel.downloads == 1
    assert capsys.readouterr() == ("", "segue: fetching xx_tiny (1 MB), once\n")


def test_without_a_channel_the_error_names_the_fixes(cache):
    with pytest.raises(SetupError, match=r"network once.*spacy download xx_tiny.*--pipeline"):
        pipeline_of(TINY)
    assert contents(cache) == []


def test_a_fetch_cut_short_leaves_nothing_and_the_next_succeeds(cache, channel):
    channel.cuts = 3
    with pytest.raises(SetupError, match="could not fetch"):
        folder_of(TINY)
    assert (contents(cache), channel.downloads > 0) == ([], True)
    assert (folder_of(TINY) / "weights").read_bytes() == CONTENT


def test_a_broken_download_is_tried_again(channel):
    channel.cuts = 2
    assert (folder_of(TINY) / "weights").read_bytes() == CONTENT
    assert channel.downloads == 3


def test_a_download_that_is_not_the_pinned_one_is_refused(cache, channel):
    channel.archive = build_archive(b"other weights")
    with pytest.raises(SetupError, match="could not fetch"):
        folder_of(TINY)
    assert (contents(cache), channel.downloads > 0) == ([], True)


def test_a_channel_without_the_pinned_build_is_refused(channel):
    with pytest.raises(SetupError, match="no build with the pinned checksum"):
        folder_of(replace(TINY, checksums={"archive": "0" * 64}))
    assert channel.downloads == 0


def test_what_a_killed_fetch_left_is_cleared_away(cache, channel):
    (cache / ".partial-killed" / "package").mkdir(parents=True)
    folder_of(TINY)
    assert contents(cache) == ["xx_tiny-1.0.0"]


def test_two_processes_share_one_download(cache, channel):
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        folders = pool.map(folder_of, [TINY, TINY], chunksize=1)
    assert folders == [cache / "xx_tiny-1.0.0"] * 2
    assert channel.downloads == 1


def test_an_installed_package_needs_no_channel(cache, tmp_path, monkeypatch):
    installed = tmp_path / "site" / "xx_tiny" / "xx_tiny-1.0.0"
    installed.mkdir(parents=True)
    (installed.parent / "__init__.py").touch()
    monkeypatch.syspath_prepend(tmp_path / "site")
    assert pipeline_of(TINY) == "xx_tiny"
    assert folder_of(TINY) == installed
    with pytest.raises(SetupError, match="could not fetch"):
        folder_of(replace(TINY, revision="2.0.0"))


def fetch_in_a_process(row, channel, tmp_path, scheme="http", **variables):
    """The hub's client reads its settings on import."""
    address = f"{scheme}://127.0.0.1:{channel.server_port}"
    program = (
        "from segue.pretrained import loading; from segue.pretrained.rows import *\n"
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"import time; time.sleep = id; print(loading.folder_of({row!r}))"
    )
    variables |= {"HF_ENDPOINT": address, "SEGUE_CONDA_CHANNEL": address}
    variables |= {"HF_HOME": str(tmp_path / "hub"), "HF_HUB_CACHE": str(tmp_path / "hub")}
    return subprocess.Popen(
        [sys.executable, "-c", program],
        env=os.environ | {"HF_HUB_OFFLINE": "0"} | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def test_a_file_of_the_hub_that_is_not_the_pinned_one_is_not_kept(channel, tmp_path):
    channel.weights = b"other weights"
    _, said = fetch_in_a_process(NETWORK, channel, tmp_path).communicate()
    assert "weights does not match the pinned checksum" in said.splitlines()[-1]
    assert not list(tmp_path.rglob("weights"))


def fetched(channel, tmp_path, **variables):
    out, said = fetch_in_a_process(NETWORK, channel, tmp_path, **variables).communicate()
    return Path(out.strip(), "weights") if out else said


def test_the_hub_is_asked_again_after_an_outage_and_after_damage(channel, tmp_path):
    channel.outages = 2
    weights = fetched(channel, tmp_path)
    weights.write_bytes(CONTENT[::-1])
    assert fetched(channel, tmp_path).read_bytes() == CONTENT
    weights.write_bytes(CONTENT[::-1])
    said = fetched(channel, tmp_path, HF_HUB_OFFLINE="1")
    assert "weights is damaged" in said
    assert "could not fetch a/b" in said


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(CONTENT[::-1])])
def test_a_damaged_pipeline_is_fetched_again(channel, damage):
    damage(folder_of(TINY) / "weights")
    assert (folder_of(TINY) / "weights").read_bytes() == CONTENT


def test_a_pipeline_that_an_earlier_release_fetched_needs_no_channel(cache):
    (cache / "xx_tiny-1.0.0").mkdir(parents=True)
    assert folder_of(TINY) == cache / "xx_tiny-1.0.0"


def test_a_large_file_is_hashed_again_only_when_it_changed_or_on_request(
    cache, tmp_path, monkeypatch
):
    hashed, real = [], hashlib.file_digest
    monkeypatch.setattr(hashlib, "file_digest", lambda *given: hashed.append(1) or real(*given))
    monkeypatch.setattr(integrity, "ALWAYS_HASHED", 0)
    (path := tmp_path / "weights").write_bytes(CONTENT)
    os.utime(path, (0, 0))
    assert [integrity.matches(path, CHECKSUM) for _ in range(2)] == [True, True]
    assert len(hashed) == 1
    integrity.forget_checks()
    assert integrity.matches(path, CHECKSUM)
    assert len(hashed) == 2
    path.write_bytes(CONTENT[::-1])
    assert not integrity.matches(path, CHECKSUM)


def test_ctrl_c_ends_a_stalled_fetch(cache, channel, tmp_path):
    channel.may_answer.clear()
    process = fetch_in_a_process(TINY, channel, tmp_path)
    assert channel.asked.wait(120)
    process.send_signal(signal.SIGINT)
    assert "KeyboardInterrupt" in process.communicate(timeout=60)[1]
    assert contents(cache) == []


@pytest.mark.parametrize("row", [TINY, NETWORK], ids=["conda", "hub"])
def test_an_unknown_certificate_is_named_and_a_ca_bundle_mends_it(channel, tmp_path, row):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(bundle := tmp_path / "firm.pem")
    channel.socket = context.wrap_socket(channel.socket, server_side=True)

    _, said = fetch_in_a_process(row, channel, tmp_path, "https").communicate()
    assert "certificate" in said.splitlines()[-1].lower()
    trusting = fetch_in_a_process(row, channel, tmp_path, "https", REQUESTS_CA_BUNDLE=str(bundle))
    assert Path(trusting.communicate()[0].strip(), "weights").read_bytes() == CONTENT


def test_a_named_folder_with_missing_or_damaged_files(tmp_path, monkeypatch):
    monkeypatch.setenv("MODEL_DIR", str(tmp_path))
    row = replace(NETWORK, checksums={"model.safetensors": CHECKSUM})
    with pytest.raises(SetupError, match=r"MODEL_DIR names .* no model\.safetensors"):
        folder_of(row)
    (tmp_path / "model.safetensors").write_text("cut short")
    with pytest.raises(SetupError, match="is damaged"):
        weights_of(row)
