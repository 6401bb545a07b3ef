"""Runs PDFium in a process of its own, under limits.

A PDF is a program: a few kilobytes can unpack to gigabytes, or draw a form within itself for
hours, and PDFium has no limit of its own. Nor may two threads call it at once.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
from collections import defaultdict
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from typing import Any, NamedTuple

from segue.core import limits
from segue.core.errors import SegueError
from segue.reading.binary import reading_as
from segue.reading.decoding import too_long
from segue.reading.documents.pdf.glyphs import read_glyphs
from segue.reading.documents.pdf.lines import Line, page_lines
from segue.reading.documents.pdf.links import read_links

_STAMP_CHARACTERS = 40
_idle: defaultdict[int, list["subprocess.Popen[bytes]"]] = defaultdict(list)
"""By the process that started them, since a fork must not share its parent's."""


class Page(NamedTuple):
    lines: list[Line]
    is_picture: bool
    """With no more text than a stamp."""


class _Job(NamedTuple):
    data: bytes
    name: str
    pages: int
    characters: int
    seconds: float
    memory: int


def read_pages(data: bytes, name: str) -> Generator[Page, None, None]:
    seconds = limits.MAX_PDF_SECONDS * (1 + len(data) / 250_000)
    memory = limits.MAX_PDF_MEMORY_BYTES + 2 * len(data)
    job = _Job(data, name, limits.MAX_PDF_PAGES, limits.MAX_DOCUMENT_CHARACTERS, seconds, memory)
    worker, is_free = _worker(), False
    assert worker.stdin and worker.stdout
    try:
        pickle.dump(job, worker.stdin)
        worker.stdin.flush()
        while isinstance(reply := pickle.load(worker.stdout), Page):
            yield reply
        is_free = True
    except (EOFError, OSError, pickle.UnpicklingError):
        if sys.platform == "linux" and worker.wait() == -signal.SIGPROF:
            cause = f"takes over the limit of {seconds:.0f} seconds to lay out"
        else:
            cause = f"is damaged, or unpacks to over the limit of {memory // 10**6:,} MB"
        raise SegueError(f"{name} {cause}") from None
    finally:
        _idle[os.getpid()].append(worker) if is_free else _stop(worker)
    if reply is not None:
        raise reply


def _worker() -> "subprocess.Popen[bytes]":
    with suppress(IndexError):
        while (worker := _idle[os.getpid()].pop()).poll() is not None:
            _stop(worker)
        return worker
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
    )


def _stop(worker: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError), worker:
        worker.kill()


@atexit.register
def _stop_idle() -> None:
    for worker in _idle.pop(os.getpid(), ()):
        _stop(worker)


def serve() -> None:
    """Answers each job with its pages, and then None or an error. Ends with its input."""
    while True:
        job = pickle.load(sys.stdin.buffer)
        try:
            with reading_as("PDF", job.name):
                for page in _pages(job):
                    _send(page)
            _send(None)
        except SegueError as error:
            _send(error)
        del job


def _send(reply: object) -> None:
    pickle.dump(reply, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def _pages(job: _Job) -> Iterator[Page]:
    import pypdfium2

    _limit(job.memory, job.seconds)
    try:
        with closing(pypdfium2.PdfDocument(job.data)) as document:
            pictures = _survey(document, job)
            _limit(job.memory, 0)  # the rest is bounded by what the survey counted
            glyphs = (
                read_glyphs(layer.raw, read_links(document.raw, page.raw))
                for page, layer in _layers(document)
            )
            yield from map(Page, page_lines(glyphs), pictures)
    except pypdfium2.PdfiumError as error:
        if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise SegueError(f"{job.name} has a password; save a copy without one") from None
        raise
    except MemoryError:
        os.abort()
    finally:
        _limit(None, 0)


def _survey(document: Any, job: _Job) -> list[bool]:
    """Checks the limits, which is far quicker than reading. Tells which pages are pictures."""
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    if (count := len(document)) > job.pages:
        raise SegueError(f"{job.name} has {count:,} pages, over the limit of {job.pages:,}")
    pictures, characters = [], 0
    for page, layer in _layers(document):
        if (characters := characters + layer.count_chars()) > job.characters:
            raise too_long(job.name)
        is_bare = layer.count_chars() < _STAMP_CHARACTERS
        pictures.append(is_bare and any(True for _ in page.get_objects([FPDF_PAGEOBJ_IMAGE])))
    return pictures


def _layers(document: Any) -> Iterator[tuple[Any, Any]]:
    for page in document:
        with closing(page), closing(page.get_textpage()) as layer:
            yield page, layer


def _limit(memory: int | None, seconds: float) -> None:
    """Past either, the system ends this process. Only Linux enforces both."""
    if sys.platform == "linux":
        import resource

        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        is_lower = memory is not None and (hard == resource.RLIM_INFINITY or memory < hard)
        resource.setrlimit(resource.RLIMIT_DATA, (memory if memory and is_lower else hard, hard))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        signal.setitimer(signal.ITIMER_PROF, seconds)
