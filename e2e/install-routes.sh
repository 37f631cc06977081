#!/bin/sh
# Installs the working tree, as a user would, by each route into the folder given. Nothing of Rostrum's is run here.
set -e
to=$1
mkdir "$to/source"
git ls-files -z --cached --others --exclude-standard | tar -c --null --ignore-failed-read -T - | tar -x -C "$to/source"
cd "$to"
git -C source init -q
git -C source add -A
git -C source -c user.name=Test -c user.email=test@example.com commit -qm 'The working tree'
git clone -q source clone

(cd clone && npm pack --silent --pack-destination "$to" >/dev/null)
npm install --silent -g --prefix "$to/tarball" "$to"/rostrum-*.tgz
npm install --silent -g --prefix "$to/git" --install-links --allow-git=root "git+file://$to/source"
{ npm install -g --prefix "$to/plain-git" --allow-git=root "git+file://$to/source" && echo 'exit 0' || true; } >plain-git.log 2>&1
# The clone keeps its dependencies, but `npm start` has to build it.
rm -r clone/dist
