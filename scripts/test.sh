#!/usr/bin/env bash
# Sets up .venv from the lock file, then runs the tests. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."

# The page and the report are tested in a real browser.
if ! command -v "${CHROMIUM:-chromium}" chromium-browser google-chrome >/dev/null; then
  if command -v apt-get >/dev/null && [ "$(id -u)" = 0 ]; then
    apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium fonts-liberation
  else
    echo "The browser tests need Chromium or Chrome: install one, or name it in CHROMIUM." >&2
  fi
fi

[ -x .venv/bin/python ] || python3 -m venv .venv
[ -x .venv/bin/uv ] || .venv/bin/python -m pip install --quiet uv
UV_NATIVE_TLS=1 .venv/bin/uv pip install --quiet --compile-bytecode --python .venv -r requirements-dev.txt -e .
exec .venv/bin/python -m pytest "$@"
