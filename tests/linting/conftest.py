import pytest

from tests.texts import BEES


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A folder to work in, with a cache of its own. `write` puts a faulty file there."""
    root = tmp_path / "project"
    (root / ".git").mkdir(parents=True)
    (root / "segue.toml").write_text('model = "fast"\n')
    monkeypatch.chdir(root)
    monkeypatch.setattr("segue.caching.cache_folder", lambda: tmp_path / "cache")

    def write(name, text=f"# Bees\n\n{BEES[0]} {BEES[1]}\n🐝 too. {BEES[0]}\n"):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return root / name

    return write
