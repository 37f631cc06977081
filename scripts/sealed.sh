#!/bin/sh
# Runs a command with a cleared environment, a temporary home and, where one can be made, a loopback-only network.
set -e
root=$(mktemp -d /tmp/rs.XXXXXX)
trap 'rm -rf "$root"' EXIT
mkdir "$root/home" "$root/bin"
ln -s "$(node -p process.execPath)" "$root/bin/node"
printf '[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n' >"$root/home/.gitconfig"
for tool in npm tmux chromium chromium-browser; do
  found=$(command -v $tool) && ln -s "$found" "$root/bin/$tool"
done
set -- env -i HOME="$root/home" TMPDIR="$root" PATH="$root/bin:/usr/bin:/bin" LANG=C.UTF-8 NO_COLOR=1 ${CI:+CI="$CI"} "$@"

if [ "$(id -u)" = 0 ]; then seal='unshare --net'; else seal='unshare --net --map-root-user'; fi
if $seal ip link set lo up 2>/dev/null; then
  $seal sh -c 'ip link set lo up && exec "$@"' sealed "$@"
else
  echo 'No network namespace can be made here, so this runs on the real network.' >&2
  "$@"
fi
