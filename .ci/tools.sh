# shellcheck shell=bash
# Installs what the checks need, and puts it on PATH.

missing=()
for package in postgresql libssl-dev pkg-config openssl shellcheck curl bzip2 dash; do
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
PATH="$tools/python/bin:$tools/conda/bin:$PATH"

if ! command -v actionlint >/dev/null; then
  conda=$(command -v micromamba || command -v conda) || { echo 'Install actionlint, micromamba or conda.' >&2 && exit 1; }
  "$conda" create --quiet --yes --prefix "$tools/conda" --override-channels --channel conda-forge actionlint
fi
