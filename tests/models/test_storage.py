import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import segue
from segue.core.errors import SetupError
from segue.models import storage
from segue.models.storage import BUNDLED, ModelState, read_model, write_model


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(BUNDLED["grid"], tmp_path / "model")


def edit(folder, **changes):
    manifest = json.loads((BUNDLED["grid"] / "model.json").read_text())
    (folder / "model.json").write_text(json.dumps(manifest | changes))


def test_a_model_opens_whole_from_its_own_folder(tmp_path):
    (extra := tmp_path / "graph.onnx").write_bytes(b"graph")
    state = ModelState("grid", "de", {"a": [1]}, {"w": np.eye(2)}, {"graph.onnx": extra}, "Card é")
    for _ in range(2):  # the second time, over itself
        write_model(state, tmp_path / "model")
        extra.unlink(missing_ok=True)
        state = read_model(tmp_path / "model")
    assert replace(state, arrays={}, files={}) == ModelState(
        "grid", "de", {"a": [1]}, card="Card é"
    )
    assert state.arrays["w"].tolist() == [[1, 0], [0, 1]]
    assert state.files["graph.onnx"].read_bytes() == b"graph"
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


def test_a_failed_save_leaves_the_old_model(folder, tmp_path):
    before = read_model(folder).fingerprint()
    with pytest.raises(ValueError, match="allow_pickle"):
        write_model(ModelState("grid", arrays={"w": np.array([{}])}), folder)
    assert read_model(folder).fingerprint() == before
    assert list(tmp_path.iterdir()) == [folder]


def test_saving_never_replaces_other_files(folder):
    (folder / "thesis.docx").touch()
    with pytest.raises(SetupError, match=r"such as thesis\.docx"):
        write_model(ModelState("grid"), folder)
    with pytest.raises(SetupError, match="is a file"):
        write_model(ModelState("grid"), folder / "thesis.docx")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"format_version": 99}, "from a newer release"),
        ({"format_version": "1"}, "no format_version"),
        ({"settings": {}}, "do not match its fingerprint"),
        ({"files": ["../other"]}, "outside the folder"),
        ({"files": ["missing.onnx"]}, "is damaged"),
        ({"kind": None}, "lacks a valid 'kind'"),
    ],
)
def test_a_changed_manifest_is_one_clear_line(cli, folder, changes, cause):
    edit(folder, **changes)
    result = cli("score", BUNDLED["grid"] / "README.md", "--model", folder)
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)
    assert cause in result.stderr


@pytest.mark.parametrize("name", ["model.json", "arrays.npz"])
def test_a_missing_file_is_named(folder, name):
    (folder / name).unlink()
    with pytest.raises(SetupError, match=name):
        segue.load(folder)


def test_arrays_are_never_unpickled_nor_unpacked_past_the_limit(folder, monkeypatch):
    np.savez(folder / "arrays.npz", weights=np.array([{}]))
    with pytest.raises(SetupError, match="allow_pickle=False"):
        segue.load(folder)
    monkeypatch.setattr(storage, "MAX_UNPACKED_BYTES", 10)
    with pytest.raises(SetupError, match="over the limit of 10 bytes"):
        segue.load(folder)


@settings(max_examples=300)
@given(
    name=st.sampled_from(["model.json", "arrays.npz"]),
    place=st.integers(0, 9999),
    damage=st.binary(max_size=4),
    cut=st.booleans(),
)
def test_any_damage_is_refused_or_harmless(folder, name, place, damage, cut):
    original = read_model(BUNDLED["grid"])
    write_model(original, folder := folder.with_name("fuzzed"))
    data = (folder / name).read_bytes()
    at = place % len(data)
    (folder / name).write_bytes(data[:at] + damage + (b"" if cut else data[at + len(damage) :]))
    try:
        assert segue.load(folder).state.fingerprint() == original.fingerprint()
    except SetupError:
        pass
    finally:
        shutil.rmtree(folder)


@given(
    key=st.sampled_from(["format_version", "kind", "language", "files", "fingerprint", "settings"]),
    value=st.recursive(st.none() | st.floats() | st.text(), st.lists, max_leaves=3).filter(bool),
)
def test_any_wrong_value_in_the_manifest_is_refused(folder, key, value):
    edit(folder, **{key: value})
    with pytest.raises(SetupError):
        segue.load(folder)


def test_a_file_managers_litter_does_not_block_saving(tmp_path):
    model = segue.load("overlap")
    model.save(tmp_path / "own")
    for name in (".DS_Store", "._model.json", "Thumbs.db"):
        (tmp_path / "own" / name).touch()
    model.save(tmp_path / "own")
    assert segue.load(tmp_path / "own").state.kind == "overlap"
