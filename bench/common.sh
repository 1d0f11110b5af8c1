# shellcheck shell=bash
# Shared by the benchmarks: a release build, a directory that goes when they end, and a timer.

repository=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cargo build --quiet --release --manifest-path "$repository/Cargo.toml"
PATH="${CARGO_TARGET_DIR:-$repository/target}/release:$PATH"

work=$(mktemp -d "${TMPDIR:-/tmp}/promptlint-bench.XXXXXX")
trap 'rm -rf "${work:?}"' EXIT
export PROMPTLINT_DIR="$work/base"

# median [HYPERFINE OPTION]... COMMAND: prints its median time in milliseconds.
median() {
  hyperfine --shell=none --ignore-failure --warmup 2 --style none --export-csv "$work/time.csv" "$@" 2>/dev/null
  awk -F, 'NR == 2 { printf "%.2f", 1000 * $(NF - 4) }' "$work/time.csv"
}

# ratio LABEL A B [UNIT]: prints A / B.
ratio() {
  awk -v label="$1" -v a="$2" -v b="$3" -v unit="${4:-ms}" \
    'BEGIN { printf "%-52s %6.2f   (%s / %s %s)\n", label, a / b, a, b, unit }'
}

# versus LABEL RUNS A B: prints the ratio of two commands' times. They take turns, as a shared machine's speed drifts.
versus() {
  local first=() second=()
  for _ in 1 2 3 4 5; do
    first+=("$(median --runs "$2" "$3")") second+=("$(median --runs "$2" "$4")")
  done
  ratio "$1" "$(middle "${first[@]}")" "$(middle "${second[@]}")"
}

middle() { printf '%s\n' "$@" | sort -n | sed -n "$((($# + 1) / 2))p"; }

commit_all() {
  git init --quiet
  git add --all
  # Git would go on to pack a large commit in the background, and take a core from what is timed.
  git -c gc.auto=0 -c maintenance.auto=false -c user.name=bench -c user.email=bench@example.com \
    commit --quiet --allow-empty --message bench
}
