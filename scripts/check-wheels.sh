#!/usr/bin/env bash
# Says on which systems and Pythons every dependency has a wheel. It needs uv, and installs nothing.
# usage: check-wheels.sh [--extra NAME]...
set -euo pipefail
cd "$(dirname "$0")/.."
export UV_NATIVE_TLS=1 MACOSX_DEPLOYMENT_TARGET=14.0

for system in {x86_64,aarch64}-manylinux_2_28 {aarch64,x86_64}-apple-darwin \
  {x86_64,aarch64}-pc-windows-msvc x86_64-unknown-linux-musl; do
  printf '%-28s' "$system"
  for python in 3.11 3.12 3.13 3.14; do
    if said=$(uv pip compile --quiet --only-binary :all: --python-platform "$system" \
      --python-version "$python" "$@" pyproject.toml 2>&1); then
      printf '  %s: yes' "$python"
    else
      printf '  %s: no (%s)' "$python" "$(grep -oP 'Because (all versions of )?\K[\w-]+' <<<"$said" | head -1)"
    fi
  done
  echo
done
