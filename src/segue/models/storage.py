"""A model on disk: a folder with `model.json`, `arrays.npz`, a model card and perhaps more."""

import hashlib
import json
import shutil
import zipfile
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from segue.atomic import replacing
from segue.core.arrays import Arrays
from segue.core.errors import SetupError, damaged
from segue.core.limits import MAX_UNPACKED_BYTES
from segue.reading.paths import is_litter

FORMAT_VERSION = 2
MANIFEST, ARRAYS, CARD = "model.json", "arrays.npz", "README.md"
BUNDLED = {
    path.parent.name: path.parent for path in Path(__file__).parent.glob(f"bundled/*/{MANIFEST}")
}
"""Each folder in `bundled/` is a model: `NAME` or `NAME-LANGUAGE`."""


@dataclass(frozen=True)
class ModelState:
    """All that a model is. Whoever holds this can build the model again."""

    kind: str
    language: str = "en"
    settings: dict[str, Any] = field(default_factory=dict)
    arrays: Arrays = field(default_factory=dict)
    files: dict[str, Path] = field(default_factory=dict)
    """Further files of the folder, such as an ONNX graph: their names, and where they are now."""
    card: str = ""
    pretrained: list[dict[str, Any]] = field(default_factory=list)
    """The rows of what it fetches, as they were when it was first saved."""

    def fingerprint(self) -> str:
        digest = hashlib.sha256(json.dumps([self.kind, self.settings], sort_keys=True).encode())
        for name, array in sorted(self.arrays.items()):
            digest.update(name.encode() + array.tobytes())
        for _, path in sorted(self.files.items()):
            digest.update(path.read_bytes())
        return digest.hexdigest()[:12]


def check_destination(folder: Path) -> None:
    """Saving replaces the folder, so it must hold nothing but an earlier model."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise SetupError(f"{folder} is a file, and a model is saved as a folder")
    present = {path.name for path in folder.iterdir() if not is_litter(path.name)}
    if MANIFEST in present:
        present -= {MANIFEST, ARRAYS, CARD, *_read_manifest(folder)["files"]}
    if present:
        raise SetupError(
            f"{folder} holds other files than a model's, such as {min(present)}; name a new folder"
        )


def write_model(state: ModelState, folder: Path) -> None:
    check_destination(folder)
    manifest = {
        "format_version": FORMAT_VERSION,
        "kind": state.kind,
        "language": state.language,
        "files": sorted(state.files),
        "fingerprint": state.fingerprint(),
        "pretrained": state.pretrained,
        "settings": state.settings,
    }
    with replacing(folder) as partial:
        partial.mkdir()
        (partial / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
        np.savez_compressed(partial / ARRAYS, allow_pickle=False, **state.arrays)
        (partial / CARD).write_text(state.card, encoding="utf-8")
        for name, path in state.files.items():
            shutil.copyfile(path, partial / name)


def read_model(folder: Path) -> ModelState:
    manifest = _read_manifest(folder)
    try:
        with zipfile.ZipFile(folder / ARRAYS) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise ValueError(f"its arrays are over the limit of {MAX_UNPACKED_BYTES:,} bytes")
        with np.load(folder / ARRAYS, allow_pickle=False) as arrays:
            state = ModelState(
                kind=manifest["kind"],
                language=manifest["language"],
                settings=manifest["settings"],
                arrays=dict(arrays),
                pretrained=manifest["pretrained"],
                files={name: (folder / name).resolve() for name in manifest["files"]},
                card=(folder / CARD).read_text("utf-8", "replace")
                if (folder / CARD).exists()
                else "",
            )
        if state.fingerprint() != manifest["fingerprint"]:
            raise ValueError("its contents do not match its fingerprint")
    except Exception as error:  # zipfile, zlib and NumPy each have errors of their own
        raise damaged(folder, error) from error
    return state


def read_bundled(name: str) -> ModelState:
    """Whole: on disk, it leaves out the arrays and files of the model that it `shares`."""
    state = read_model(BUNDLED[name])
    if (shared := state.settings.pop("shares", None)) is None:
        return state
    base = read_bundled(shared)
    return replace(state, arrays=base.arrays | state.arrays, files=base.files | state.files)


def _read_manifest(folder: Path) -> dict[str, Any]:
    if not (folder / MANIFEST).is_file():
        raise SetupError(f"{folder} is not a model folder: it has no {MANIFEST}")
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise damaged(folder, f"{MANIFEST} cannot be read ({error})") from error
    version = manifest.get("format_version") if isinstance(manifest, dict) else None
    if not isinstance(version, int):
        raise damaged(folder, f"{MANIFEST} has no format_version")
    if version > FORMAT_VERSION:
        raise SetupError(
            f"the model in {folder} has format {version}, from a newer release; this one reads "
            f"up to {FORMAT_VERSION}. Upgrade Segue"
        )
    shapes = {"kind": str, "language": str, "files": list, "fingerprint": str, "settings": dict}
    for key, shape in shapes.items():
        if not isinstance(manifest.get(key), shape):
            raise damaged(folder, f"{MANIFEST} lacks a valid {key!r}")
    if not all(isinstance(name, str) and name == Path(name).name for name in manifest["files"]):
        raise damaged(folder, f"{MANIFEST} names a file outside the folder")
    rows = manifest.setdefault("pretrained", [])  # the first release recorded none
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise damaged(folder, f"{MANIFEST} lacks a valid 'pretrained'")
    return manifest
