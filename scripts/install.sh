#!/bin/sh
# Installs a package's locked dependencies, unless they are there and current. The flags keep a nested npm local when
# it runs under `npm install -g`.
set -e
cd "${1:-.}"
if [ -e node_modules/.package-lock.json ] && [ -z "$(find package-lock.json -newer node_modules/.package-lock.json)" ] &&
  { [ -n "$1" ] || [ -x node_modules/.bin/esbuild ]; }; then
  exit 0
fi
# The test tools' lock file lacks Grok's builds for other platforms, which `npm ci` refuses. `install` keeps the pins.
if [ -n "$1" ]; then set -- install --no-save; else set -- ci; fi
npm "$@" --include=dev --include=optional --ignore-scripts --no-audit --no-fund --global=false --location=project \
  --dry-run=false --prefix . >&2
