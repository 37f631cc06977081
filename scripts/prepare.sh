#!/bin/sh
# Makes dist/ from a bare checkout.
set -e
if [ "$npm_config_global" = true ] && [ -n "$_PACOTE_NO_PREPARE_" ] && [ "$npm_config_install_links" != true ]; then
  echo 'npm would link rostrum to a temporary clone and then delete the clone. Run this instead:' >&2
  echo '  npm install -g --install-links --allow-git=root <the same URL>' >&2
  exit 1
fi
sh scripts/install.sh
sh scripts/run-ts.sh scripts/build.ts
