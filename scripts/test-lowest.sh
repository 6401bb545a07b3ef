#!/usr/bin/env bash
# Runs the tests on the oldest Python, with the lowest version of each dependency that
# pyproject.toml allows. usage: test-lowest.sh FOLDER [PYTEST ARGUMENTS]. It needs uv.
set -euo pipefail
folder=$(realpath -m "${1:?name a folder for the libraries}")
cd "$(dirname "$0")/.."
export UV_NATIVE_TLS=1

extras=(--extra formats --extra office --extra parquet --extra ray --extra server)
uv venv --quiet --allow-existing --python 3.11 "$folder"
uv pip compile --quiet --python "$folder" --resolution lowest-direct --no-deps --only-binary :all: \
  "${extras[@]}" pyproject.toml >"$folder/lowest.txt"
# The tests' own tools are as new as those versions let them be.
uv pip install --quiet --python "$folder" -r "$folder/lowest.txt" --group dev -e .
exec "$folder/bin/python" -m pytest "${@:2}"
