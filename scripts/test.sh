#!/usr/bin/env bash
# Sets up .venv from the lock file, then runs the tests. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."

[ -x .venv/bin/python ] || python3 -m venv .venv
[ -x .venv/bin/uv ] || .venv/bin/python -m pip install --quiet uv
UV_NATIVE_TLS=1 .venv/bin/uv pip install --quiet --python .venv -r requirements-dev.txt -e .
exec .venv/bin/python -m pytest "$@"
