"""Finds a spaCy pipeline, fetching the official build from conda-forge on first use."""

import asyncio
import os
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from segue.core.errors import SetupError
from segue.languages import Language, Package

_TIMEOUT_SECONDS = 600
_PARTIAL = ".partial-"


def cache_folder() -> Path:
    return Path(os.environ.get("SEGUE_CACHE_DIR") or user_cache_path("segue"))


def default_pipeline(language: Language) -> str:
    """What to hand to `spacy.load`: an installed package's name, or a folder in the cache."""
    package = language.pipeline
    if find_spec(package.name):
        return package.name
    return str(_cached(package, other_fix=", or name one with --pipeline"))


def pinned_folder(package: Package) -> Path:
    """The files of just this version: installed, or else in the cache."""
    spec = find_spec(package.name)
    if spec and spec.origin:
        installed = Path(spec.origin).with_name(f"{package.name}-{package.version}")
        if installed.is_dir():
            return installed
    return _cached(package)


def _cached(package: Package, other_fix: str = "") -> Path:
    folder = cache_folder() / f"{package.name}-{package.version}"
    if not folder.is_dir():
        try:
            _fetch(package, folder)
        except Exception as error:  # rattler's errors share no base class
            cause = str(error).partition("\n")[0] or type(error).__name__
            raise SetupError(
                f"could not fetch the spaCy pipeline {package} into {folder.parent} "
                f"({cause}). Connect to the network once, or install the pipeline with "
                f"`python -m spacy download {package}`{other_fix}"
            ) from error
    return folder


def _fetch(package: Package, folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.parent / "fetch.lock"):
        if folder.is_dir():  # another process fetched it while this one waited
            return
        for leftover in folder.parent.glob(f"{_PARTIAL}*"):  # of a fetch that was killed
            shutil.rmtree(leftover, ignore_errors=True)
        print(f"segue: fetching {package}, once", file=sys.stderr)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=_PARTIAL) as scratch:
            # A thread of its own, since a notebook's thread already runs an event loop.
            with ThreadPoolExecutor(1) as thread:
                download = asyncio.wait_for(_download(package, Path(scratch)), _TIMEOUT_SECONDS)
                thread.submit(asyncio.run, download).result()
            Path(scratch, "package", "site-packages", package.name, folder.name).rename(folder)


async def _download(package: Package, scratch: Path) -> None:
    from rattler import Client, Gateway, package_streaming

    spec = f"spacy-model-{package} =={package.version}"
    channel = os.environ.get("SEGUE_CONDA_CHANNEL", "conda-forge")
    checksum = bytes.fromhex(package.sha256)
    found = await Gateway(scratch / "index").query([channel], ["noarch"], [spec], recursive=False)
    build = next((b for builds in found for b in builds if b.sha256 == checksum), None)
    if build is None:
        raise LookupError("the channel has no build with the pinned checksum")
    received, _ = await package_streaming.download_and_extract(
        Client(), build.url, scratch / "package", checksum
    )
    if received != checksum:
        raise LookupError("the download does not match the pinned checksum")
