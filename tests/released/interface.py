"""Lists what programs can lean on, one fact a line. A release's list is kept in `interfaces/`:

PYTHONPATH=RELEASE/src:. python -m tests.released.interface > tests/released/interfaces/VERSION.txt
"""

import dataclasses
import inspect
import json
import re
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import httpx2
import typer
from typer.testing import CliRunner

import segue
from segue.cli.app import app
from tests.texts import BRIDGE, STUDY

NAMES = {
    "segue": segue.__all__,
    "segue.integrations.columns": ["Scorer"],
    "segue.integrations.datatrove": ["CoherenceFilter"],
    "segue.integrations.sklearn": ["GridFeatures", "Ranker"],
    "segue.integrations.spacy_component": ["make_component"],
    "segue.learning.ranker": ["fit_ranker", "Query"],
    "segue.learning.svmrank": [
        *("read_data", "write_data", "read_model", "write_model"),
        *("predict", "read_predictions", "write_predictions"),
    ],
    "segue.cli.app": ["main"],
}
VERBS = ("score", "score_many", "explain", "order", "save")
LIGHT = "light"
SHUFFLED = [STUDY[i] for i in (5, 0, 3, 1, 4, 2)]  # gets moves
REPEATING = [*BRIDGE[:3], BRIDGE[1]]  # gets a finding
SOURCES = [{"id": "a", "date": "2024-03-04", "text": " ".join(STUDY)}]


def facts():
    return {*python(), *results(), *commands(), *rows(), *routes(), *variables()}


def python():
    for module, names in NAMES.items():
        for name in names:
            yield f"name {module}.{name}"
            own = getattr(import_module(module), name)
            if callable(own) and name not in ("Model", "SegueError", "SegueWarning"):
                yield from _parameters(f"{module}.{name}", own)
    for verb in VERBS:
        yield from _parameters(f"Model.{verb}", getattr(segue.Model, verb))


def _parameters(name, function):
    for place, own in enumerate(inspect.signature(function).parameters.values()):
        where = f" at {place}" if own.kind is own.POSITIONAL_OR_KEYWORD else ""
        yield f"argument {name}({own.name}){where}"
        if own.default is not own.empty:
            yield f"default {name}({own.name}={own.default!r})"


def results():
    model = segue.load(LIGHT)
    yield from _fields("score()", model.score(SHUFFLED))
    yield from _fields("explain()", model.explain(SHUFFLED))
    yield from _fields("explain()", model.explain(REPEATING))
    yield from _fields("order()", model.order(SHUFFLED[:4], SOURCES, best=2))


def _fields(path, value):
    if dataclasses.is_dataclass(value):
        value = {f.name: getattr(value, f.name) for f in dataclasses.fields(value)}
    elif hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        for key in value.keys() - ({"document"} if path == "explain()" else set()):
            yield f"key {path}.{key}"
            yield from _fields(f"{path}.{key}", value[key])
    elif isinstance(value, list):
        for item in value:
            yield from _fields(f"{path}[]", item)


def commands():
    for name, command in typer.main.get_command(app).commands.items():
        for option in (p for p in command.params if p.param_type_name == "option"):
            for flag in [*option.opts, *option.secondary_opts]:
                yield f"flag {name} {flag}"
        usage = CliRunner().invoke(app, [name, "--help"]).stdout
        for flag, choices in re.findall(r"(--[\w-]+) [<\[](\w+(?:\|\w+)+)", usage):
            yield from (f"choice {name} {flag} {choice}" for choice in choices.split("|"))


def rows():
    records = [{"sentences": own, "documents": SOURCES} for own in (SHUFFLED, REPEATING, 3)]
    commands = [f"{verb} --model {LIGHT}" for verb in ("score", "explain", "order --best 2")]
    commands += ["grid", "evaluate --model grid --against overlap", "compare --model overlap FILE"]
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "texts.jsonl")).write_text("\n".join(map(json.dumps, records)))
        for command in commands:
            arguments = f"{command} FILE --format jsonl".split()
            result = CliRunner().invoke(app, [str(path) if a == "FILE" else a for a in arguments])
            assert result.stdout, result.stderr
            for line in result.stdout.splitlines():
                yield from _fields(arguments[0], json.loads(line))


def routes():
    command = [sys.executable, "-m", "segue", "serve", "--model", "overlap", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(m for line in server.stderr if (m := re.search(r"http://[\d.:]+", line)))
            schema = httpx2.get(f"{address[0]}/openapi.json", timeout=60, trust_env=False).json()
        finally:
            server.kill()
    for path, methods in schema["paths"].items():
        for method, operation in methods.items():
            yield f"route {method} {path}"
            yield from (f"query {path}?{own['name']}" for own in operation.get("parameters", ()))


def variables():
    for path in Path(segue.__file__).parent.rglob("*.py"):
        for name in re.findall(r'"(SEGUE_\w+)"', path.read_text(encoding="utf-8")):
            yield f"variable {name}"


if __name__ == "__main__":
    print(*sorted(facts()), sep="\n")
