import io
import re
import subprocess
import sys

import pytest

from segue import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_terminal_is_shown_the_rate_and_the_time_left(monkeypatch):
    monkeypatch.setattr(sys, "stderr", screen := Terminal())
    monkeypatch.setenv("TERM", "xterm")
    with progress.showing_progress():
        for number in progress.track(range(40), "records"):
            if number == 10:
                progress._display.get().refresh()
    plain = re.sub(r"\x1b\[[?\d;]*\w", "", screen.getvalue())
    assert re.search(r"records .* 25% \d:\d\d:\d\d 10 at [\d,.]+/s", plain)


@pytest.mark.parametrize("is_terminal", [True, False])
def test_bars_make_way_for_results_on_their_terminal(monkeypatch, is_terminal):
    monkeypatch.setattr(sys, "stderr", screen := Terminal())
    monkeypatch.setattr(sys, "stdout", out := screen if is_terminal else io.StringIO())
    monkeypatch.setenv("TERM", "xterm")
    with progress.showing_progress():
        for name in progress.track("ab", "linting"):
            list(progress.track(range(2), f"checking {name}"))
            print(f"finding in {name}")
    assert out.getvalue().endswith("\x1b[2K" * is_terminal + "finding in a\nfinding in b\n")
    assert "checking a" in screen.getvalue()
    assert ("checking b" in screen.getvalue()) != is_terminal


def test_nothing_is_drawn_elsewhere(capsys):
    with progress.showing_progress():
        assert list(progress.track(range(3), "records")) == [0, 1, 2]
    assert capsys.readouterr() == ("", "")


def test_help_loads_no_model_and_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "segue", "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "segue.cli.app" in loaded
    assert not loaded & {"numpy", "spacy", "rich", "onnxruntime", "segue.model"}
