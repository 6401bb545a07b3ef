#!/usr/bin/env bash
# Writes the lock file for development: every extra but the recipes' PyTorch, and the dev group.
set -euo pipefail
cd "$(dirname "$0")/.."

UV_NATIVE_TLS=1 uv pip compile --quiet --universal --python-version 3.11 --no-annotate \
  --custom-compile-command "bash scripts/lock.sh" --output-file requirements-dev.txt \
  --extra formats --extra office --extra parquet --extra plots --extra ray --extra server \
  --group dev pyproject.toml
