/** A program that runs a command given among its arguments. Lists of options have spaces between them. */
export interface Wrapper {
  /** The program and its subcommand; `|` separates other spellings. */
  run: string
  /** The options that take a value. */
  valued?: string
  /** How many operands of its own come before the command. */
  own?: number
  /** The options whose value is shell text to run. */
  text?: string
  /** The words of the command are joined and given to a shell. */
  joins?: true
  /** Each operand is shell text of its own. */
  each?: true
  /** With one of these options it runs nothing. */
  inert?: string
  /** The options that name the folder to run in. */
  chdir?: string
  /** It runs in folders that are not followed. */
  roams?: true
  /** The command is named by its package, perhaps with a version. */
  packaged?: true
  /** The options that remove one variable, and those that remove all; `always` when it does so unasked. */
  unsets?: string
  clears?: string
  repeats?: true
  /** The command runs where the first operand says. */
  elsewhere?: 'host' | 'container'
}

const CONTAINER_OPTIONS = `-e -u -v -w -p -f -l -m -h --env --env-file --user --volume --workdir --publish --name --network
  --net --mount --platform --entrypoint --label --memory --cpus --add-host --pull --file --project-name --profile`
const UV_OPTIONS = `-p -w --python --with --from --extra --group --package --project --directory --env-file --spec
  --with-requirements --index`
const NODE_RUNNER_OPTIONS =
  '-p -c -w -F -C --package --call --workspace --filter --dir --prefix --cwd --registry --scope'

export const WRAPPERS: Wrapper[] = [
  {
    run: 'env',
    valued: '-u -C -S -P --unset --chdir --split-string',
    text: '-S --split-string',
    chdir: '-C --chdir',
    unsets: '-u --unset',
    clears: '-i --ignore-environment',
  },
  {
    run: 'sudo|doas',
    valued: '-u -g -h -p -C -D -R -T -U --user --group --chdir',
    inert: '-l -v -V --list',
    chdir: '-D --chdir',
    clears: 'always',
  },
  { run: 'su|runuser', valued: '-c -s -u -g --command --shell', text: '-c --command', own: 1, clears: 'always' },
  { run: 'command', inert: '-v -V' },
  { run: 'exec', valued: '-a', clears: '-c' },
  { run: 'builtin|nohup|setsid|noglob|nocorrect|unbuffer|chronic|busybox|torsocks|proxychains|proxychains4|corepack' },
  { run: 'cross-env|dbus-run-session|winpty|arch|rtk|microk8s|k3s|k0s' },
  { run: 'cross-env-shell', joins: true },
  { run: 'time|gtime', valued: '-f -o --format --output' },
  { run: 'timeout|gtimeout', valued: '-k -s --kill-after --signal', own: 1 },
  { run: 'nice|ionice', valued: '-n -c --adjustment --class' },
  { run: 'stdbuf', valued: '-i -o -e' },
  { run: 'caffeinate', valued: '-t -w' },
  { run: 'taskset|chrt|faketime', own: 1 },
  { run: 'flock', valued: '-w -E -c --timeout --command', text: '-c --command', own: 1 },
  { run: 'script', valued: '-c --command', text: '-c --command', own: 1 },
  { run: 'strace|ltrace', valued: '-e -o -p -s' },
  { run: 'xvfb-run', valued: '-s -n -e -f --server-args' },
  { run: 'systemd-run', valued: '-u -p --unit --property' },
  { run: 'retry', valued: '-t -d -n --times --delay', repeats: true },
  { run: 'watch', valued: '-n --interval', joins: true, repeats: true },
  { run: 'entr|watchexec', valued: '-e -w --exts --watch', joins: true, repeats: true },
  { run: 'nodemon', valued: '-x -e -w --exec --ext --watch', text: '-x --exec', own: Infinity, repeats: true },
  { run: 'concurrently', valued: '-n -c -p -s --names --prefix --prefix-colors --success', each: true },
  { run: 'hyperfine', valued: '-w -r -m -M --warmup --runs --export-json', each: true, repeats: true },
  { run: 'tmux new|new-session|new-window|neww|split-window', valued: '-s -n -t -c -x -y -e -L -S', joins: true },
  { run: 'screen', valued: '-S -t -c', inert: '-X -r -l' },

  { run: 'npx|pnpx|bunx', valued: NODE_RUNNER_OPTIONS, text: '-c --call', packaged: true },
  {
    run: 'npm|pnpm|yarn|bun|lerna exec|x|dlx',
    valued: NODE_RUNNER_OPTIONS,
    text: '-c --call',
    chdir: '-C --dir --cwd',
    packaged: true,
  },
  { run: 'uvx', valued: UV_OPTIONS, packaged: true },
  { run: 'uv tool run', valued: UV_OPTIONS, packaged: true },
  { run: 'uv|pipx run', valued: UV_OPTIONS, chdir: '--directory', packaged: true },
  { run: 'poetry|pipenv|pdm|hatch|rye|pixi run', valued: '-C -e --directory --environment', chdir: '-C --directory' },
  { run: 'conda|mamba|micromamba run', valued: '-n -p --name --prefix --cwd', chdir: '--cwd' },
  { run: 'bundle|bundler|rbenv|pyenv|asdf|composer|fnm|opam exec' },
  { run: 'volta|devbox run', valued: '--node --npm --yarn' },
  { run: 'rustup run', own: 1 },
  { run: 'nvm|direnv|aws-vault|chamber exec', valued: '-d --duration --region', own: 1 },
  { run: 'mise|rtx exec|x', valued: '-c -C --command --cd', text: '-c --command', own: Infinity },
  { run: 'nix-shell', valued: '--run --command', text: '--run --command', own: Infinity },
  { run: 'nix develop|shell', own: Infinity },
  {
    run: 'doppler|op|infisical|dotenv|dotenvx|railway|bws|teller run',
    valued: '-p -c -e -f -s --project --config --env --env-file --environment --service --path --command --account',
    text: '--command',
  },
  { run: 'dotenv|env-cmd', valued: '-e -f -v -c --file' },
  { run: 'sops exec-env', own: 1, joins: true },
  { run: 'envchain|envdir', own: 1 },

  { run: 'git submodule foreach', valued: '-C -c', joins: true, roams: true, repeats: true },
  { run: 'git bisect run', valued: '-C -c', repeats: true },
  { run: 'git rebase', valued: '-C -c -x --exec', text: '-x --exec', own: Infinity, repeats: true },

  { run: 'sshpass', valued: '-p -f' },
  {
    run: 'ssh',
    valued: '-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w',
    own: 1,
    joins: true,
    elsewhere: 'host',
  },
  { run: 'fly|flyctl ssh console', valued: '-a -C --app --command', text: '-C --command', own: 1, elsewhere: 'host' },
  { run: 'gcloud compute ssh', valued: '--command --zone --project', text: '--command', own: 1, elsewhere: 'host' },
  { run: 'heroku run', valued: '-a -r --app --remote', joins: true, elsewhere: 'host' },
  { run: 'kubectl|oc exec', valued: '-n -c --namespace --container --context --kubeconfig', own: 1, elsewhere: 'host' },
  { run: 'docker|podman|docker-compose exec|run', valued: CONTAINER_OPTIONS, own: 1, elsewhere: 'container' },
  { run: 'docker|podman compose exec|run', valued: CONTAINER_OPTIONS, own: 1, elsewhere: 'container' },
]

/** Packages whose program has another name. */
export const PACKAGE_PROGRAMS = new Map([
  ['aws-cdk', 'cdk'],
  ['awscli', 'aws'],
  ['firebase-tools', 'firebase'],
  ['@changesets/cli', 'changeset'],
  ['@anthropic-ai/claude-code', 'claude'],
  ['python-semantic-release', 'semantic-release'],
])
