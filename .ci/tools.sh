# shellcheck shell=bash
# Installs what the checks need, and puts it on PATH.

missing=()
for package in postgresql libssl-dev pkg-config openssl shellcheck curl bzip2 dash zsh procps bsdutils \
  file patch rsync wget iproute2 perl gcc-mingw-w64-x86-64 wine wine64; do
  dpkg-query --show --showformat '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
done
if [ "${#missing[@]}" -gt 0 ]; then
  as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }
  as_root apt-get update --quiet
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install --quiet --yes "${missing[@]}"
fi

tools="$CARGO_TARGET_DIR/tools"
[ -d "$tools/python" ] || python3 -m venv "$tools/python"
"$tools/python/bin/pip" install --quiet --disable-pip-version-check --requirement .ci/requirements.txt
PATH="$tools/python/bin:$tools/bin:$PATH"

# Usage: conda_prefix NAME PACKAGE...
conda_prefix() {
  local conda
  conda=$(command -v micromamba || command -v conda) || { echo "Install micromamba or conda, for $1." >&2 && exit 1; }
  [ -x "$tools/conda-$1/bin/$1" ] ||
    "$conda" create --quiet --yes --prefix "$tools/conda-$1" --override-channels --channel conda-forge "${@:2}"
}
# Usage: from_conda PACKAGE PROGRAM
from_conda() {
  conda_prefix "$2" "$1"
  mkdir -p "$tools/bin"
  ln --symbolic --force "$tools/conda-$2/bin/$2" "$tools/bin/$2"
  hash -r
}
conda_prefix rustc {rust,rust-src}=1.95.0
from_conda 'nvim>=0.11' nvim
command -v actionlint >/dev/null || from_conda actionlint actionlint
if ! node --version 2>/dev/null | grep -Eq '^v[2-9][0-9]'; then
  from_conda 'nodejs>=20' node
  PATH="$tools/conda-node/bin:$PATH"
fi
# Before 16, psql lacks `sslrootcert=system`.
[ "$(psql --version | grep -Eo '[0-9]+' | head -1)" -ge 16 ] || from_conda 'postgresql>=16' psql
[ -x "$tools/javascript/node_modules/.bin/tsc" ] || npm install --prefix "$tools/javascript" --no-audit --no-fund --loglevel error \
  eslint@9 @eslint/js@9 globals@16 typescript@5 @types/node@18
