"""Finds a spaCy pipeline, fetching the official build from conda-forge on first use."""

import asyncio
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from segue.errors import SetupError
from segue.languages import Language

_TIMEOUT_SECONDS = 600


def cache_folder() -> Path:
    return Path(os.environ.get("SEGUE_CACHE_DIR") or user_cache_path("segue"))


def default_pipeline(language: Language) -> str:
    """What to hand to `spacy.load`: an installed package's name, or a folder in the cache."""
    if find_spec(language.pipeline):
        return language.pipeline
    folder = cache_folder() / f"{language.pipeline}-{language.pipeline_version}"
    if not folder.is_dir():
        try:
            _fetch(language, folder)
        except Exception as error:  # rattler's errors share no base class
            cause = str(error).partition("\n")[0] or type(error).__name__
            raise SetupError(
                f"could not fetch the spaCy pipeline {language.pipeline} into {folder.parent} "
                f"({cause}). Connect to the network once, or install the pipeline with "
                f"`python -m spacy download {language.pipeline}`, or name one with --pipeline"
            ) from error
    return str(folder)


def _fetch(language: Language, folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.parent / "fetch.lock"):
        if folder.is_dir():  # another process fetched it while this one waited
            return
        print(f"segue: fetching {language.pipeline}, once", file=sys.stderr)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".partial-") as scratch:
            # A thread of its own, since a notebook's thread already runs an event loop.
            with ThreadPoolExecutor(1) as thread:
                download = asyncio.wait_for(_download(language, Path(scratch)), _TIMEOUT_SECONDS)
                thread.submit(asyncio.run, download).result()
            Path(scratch, "package", "site-packages", language.pipeline, folder.name).rename(folder)


async def _download(language: Language, scratch: Path) -> None:
    from rattler import Client, Gateway, package_streaming

    spec = f"spacy-model-{language.pipeline} =={language.pipeline_version}"
    channel = os.environ.get("SEGUE_CONDA_CHANNEL", "conda-forge")
    checksum = bytes.fromhex(language.pipeline_sha256)
    found = await Gateway(scratch / "index").query([channel], ["noarch"], [spec], recursive=False)
    package = next((p for packages in found for p in packages if p.sha256 == checksum), None)
    if package is None:
        raise LookupError("the channel has no build with the pinned checksum")
    received, _ = await package_streaming.download_and_extract(
        Client(), package.url, scratch / "package", checksum
    )
    if received != checksum:
        raise LookupError("the download does not match the pinned checksum")
