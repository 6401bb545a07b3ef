import json

import pytest

import segue
from segue.pretrained.loading import folder_of
from segue.pretrained.rows import MINILM


def test_each_row_that_the_models_need_is_listed_once(cli):
    result = cli("fetch", "light", "grid", "fast")
    assert result.exit_code == 0
    assert [line.split("\t")[:3] for line in result.stdout.splitlines()] == [
        ["en_core_web_sm@3.8.0", "13 MB", "MIT"],
        [f"{MINILM.name}@1110a243fdf4706b3f48f1d95db1a4f5529b4d41", "91 MB", "Apache-2.0"],
    ]


def test_a_named_folder_is_checked_against_the_pin(cli, tmp_path, monkeypatch):
    (tmp_path / "model.safetensors").symlink_to(folder_of(MINILM) / "model.safetensors")
    (tmp_path / "tokenizer.json").write_text("{}")
    monkeypatch.setenv("SEGUE_MINILM_DIR", str(tmp_path))
    result = cli("fetch", "light")
    assert result.exit_code == 2
    assert f"is not the tokenizer.json of {MINILM.pin}" in result.stderr


def test_a_saved_model_records_its_rows_and_warns_of_another_pin(grid_model, tmp_path):
    grid_model.save(tmp_path)
    manifest = json.loads((tmp_path / "model.json").read_text())
    (row,) = manifest["pretrained"]
    assert (row["name"], row["revision"], row["licence"]) == ("en_core_web_sm", "3.8.0", "MIT")
    row |= {"revision": "3.7.1", "checksums": {"archive": "0" * 64}}
    (tmp_path / "model.json").write_text(json.dumps(manifest))
    with pytest.warns(segue.SegueWarning, match=r"with en_core_web_sm@3\.7\.1, .* runs .*@3\.8\.0"):
        segue.load(tmp_path)
