#!/usr/bin/env bash
# Tests the evaluation harnesses inside their real libraries, which are too heavy for CI.
# usage: test-harnesses.sh FOLDER [PYTEST ARGUMENTS]. They are installed in FOLDER, once.
# It needs Linux, uv, and Node 22. TORCH may name another wheel than the CPU build.
set -euo pipefail
folder=$(realpath -m "${1:?name a folder for the libraries}")
cd "$(dirname "$0")/.."

export HF_HUB_DISABLE_TELEMETRY=1 HF_HUB_OFFLINE=1 HF_EVALUATE_OFFLINE=1
export DEEPEVAL_TELEMETRY_OPT_OUT=1 DEEPEVAL_DISABLE_DOTENV=1
export PROMPTFOO_DISABLE_TELEMETRY=1 PROMPTFOO_DISABLE_UPDATE=1 PROMPTFOO_DISABLE_REMOTE_GENERATION=1

# The versions are those that docs/guides/integrations.md names.
if [ ! -e "$folder/ready" ]; then
  uv venv --quiet --allow-existing "$folder"
  if [ -n "${TORCH:-}" ]; then torch=("$TORCH"); else torch=(--torch-backend cpu torch); fi
  uv pip install --quiet --python "$folder" "${torch[@]}" -e . pytest hypothesis \
    'trl==1.20.*' 'transformers>=5' evaluate==0.4.6 'deepeval==4.3.*' 'inspect-ai==0.3.*' 'langchain-core==1.*'
  npm install --silent --prefix "$folder" promptfoo@0.126
  touch "$folder/ready"
fi
# With no network, since promptfoo still reports that its telemetry is off.
PATH="$folder/node_modules/.bin:$PATH" exec unshare --map-root-user --net \
  "$folder/bin/python" -m pytest tests/integrations/check_harnesses.py "${@:2}"
