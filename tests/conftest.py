import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from typer.testing import CliRunner

import segue
from segue.cli.app import app

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=40,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def grid_model():
    return segue.load("grid")


@pytest.fixture(scope="session")
def light_model():
    return segue.load("light")


@pytest.fixture(scope="session")
def essay():
    return (Path(__file__).parent.parent / "examples" / "essay.txt").read_text(encoding="utf-8")


@pytest.fixture
def cli():
    """Runs a command in this process, which keeps the parser loaded. `.rows` holds JSON output."""

    def run(*arguments):
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        if "jsonl" in arguments:
            result.rows = [json.loads(line) for line in result.stdout.splitlines()]
        return result

    return run
