#!/bin/sh
# What needs the registry comes first; the tests themselves then run sealed. Arguments go to Vitest.
set -e
sh scripts/prepare.sh
sh scripts/install.sh e2e/tools
installs=$(mktemp -d /tmp/rostrum-installs.XXXXXX)
trap 'rm -rf "$installs"' EXIT
sh e2e/install-routes.sh "$installs"
sh scripts/sealed.sh env ROSTRUM_INSTALLS="$installs" node_modules/.bin/vitest run --config e2e/vitest.config.ts "$@"
