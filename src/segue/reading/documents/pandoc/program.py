"""Runs pandoc, with no access to files or the network, and under limits on memory and time."""

import json
import shutil
import subprocess
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from os import fstat
from tempfile import TemporaryFile
from time import monotonic
from typing import Any

from segue.core import limits
from segue.core.errors import LimitError, SegueError, SetupError
from segue.extras import needing
from segue.progress import step

_OUT_OF_HEAP, _UNKNOWN_OPTION, _UNKNOWN_READER = 251, 6, 21  # its exit statuses


def syntax_tree(data: bytes, reader: str) -> dict[str, Any]:
    megabytes = limits.MAX_PANDOC_MEMORY_BYTES // 10**6
    seconds = limits.MAX_PANDOC_SECONDS * (1 + len(data) / 500_000)
    command = [_program(), "+RTS", f"-M{megabytes}m", "-RTS", "--sandbox", "--quiet"]
    command += ["--preserve-tabs", "--from", reader, "--to", "json"]
    too_large = LimitError(f"the text takes over the limit of {megabytes:,} MB to read")
    with TemporaryFile() as source, TemporaryFile() as tree, TemporaryFile() as errors:
        source.write(data)
        source.seek(0)
        deadline = monotonic() + seconds
        with subprocess.Popen(command, stdin=source, stdout=tree, stderr=errors) as process:
            try:
                while process.poll() is None:
                    if monotonic() > deadline:
                        message = f"the text takes over the limit of {seconds:.0f} seconds to read"
                        raise LimitError(message)
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(0.01)
                    if fstat(tree.fileno()).st_size > limits.MAX_PANDOC_TREE_BYTES:
                        raise too_large
                    step()
            finally:
                process.kill()
        if process.returncode == _OUT_OF_HEAP:
            raise too_large
        if process.returncode in (_UNKNOWN_OPTION, _UNKNOWN_READER):
            raise SetupError(f"{command[0]} is too old to read {reader}; install pandoc 3.9")
        if process.returncode:
            errors.seek(0)
            cause = " ".join(errors.read(200).decode(errors="replace").split())
            raise SegueError(f"the text is damaged, or pandoc cannot read it as {reader}: {cause}")
        tree.seek(0)
        return json.load(tree)


@cache
def _program() -> str:
    if not find_spec("pypandoc") and (found := shutil.which("pandoc")):
        return found
    with needing("formats", "the text"):
        import pypandoc

        try:
            return pypandoc.get_pandoc_path()
        except OSError as error:  # the package `pypandoc` comes without the program
            raise ImportError(name="pandoc") from error
