#!/bin/sh
# Runs a TypeScript file of the project on any supported Node.
set -e
entry=$1
shift
out=node_modules/.cache/rostrum/$(basename "$entry" .ts).mjs
node_modules/.bin/esbuild "$entry" --bundle --platform=node --format=esm --packages=external --log-level=error --outfile="$out"
exec node "$out" "$@"
