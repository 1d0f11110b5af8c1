# shellcheck shell=bash
# What the release files are called for a machine like this one.

case $(uname -s) in
  MINGW* | MSYS* | CYGWIN*) system=Windows program=promptlint.exe ;;
  *) system=$(uname -s) program=promptlint ;;
esac
archive="promptlint-$system-$(uname -m).tar.gz"
export archive program

sha256() { if command -v sha256sum >/dev/null; then sha256sum "$@"; else shasum --algorithm 256 "$@"; fi; }
