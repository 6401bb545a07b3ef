#!/usr/bin/env bash
# Rebuilds the page's bundle of CodeMirror from the versions in package-lock.json. Needs npm.
set -euo pipefail
cd "$(dirname "$0")"
vendor=../../src/segue/server/static/vendor

npm ci --silent --ignore-scripts
npx esbuild exports.js --bundle --minify --format=esm --outfile=$vendor/codemirror.js \
  --banner:js="/* CodeMirror 6 (MIT; see LICENSE.txt), built by scripts/codemirror/build.sh */"
for package in $(npm ls --omit=dev --all --parseable | tail -n +2 | sort); do
  node -p "const p = require('$package/package.json'); p.name + ' ' + p.version + '\n'"
  cat "$package/LICENSE"
  echo
done > $vendor/LICENSE.txt
