# shellcheck shell=bash
# Sourced by the benchmarks. Each runs the peer and Outflank in turn, so both meet the same load.

# Numbers are read and written with a decimal point.
export LC_ALL=C

fail() {
  echo "error: $*" >&2
  exit 1
}

checkout=$(dirname "${BASH_SOURCE[0]}")/../..
outflank=${OUTFLANK_BIN:-${CARGO_TARGET_DIR:-$checkout/target}/release/outflank}
[ -x "$outflank" ] || fail "$outflank is missing: run cargo build --release, or set OUTFLANK_BIN"

rounds=${OUTFLANK_BENCH_ROUNDS:-3}
[[ $rounds =~ ^[1-9][0-9]*$ ]] || fail "OUTFLANK_BENCH_ROUNDS must be 1 or more, not \"$rounds\""

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# Prints a command's user and system time, summed. Its output goes to $scratch/output.
cpu_seconds() {
  local TIMEFORMAT='%U %S'
  { time "$@" >"$scratch/output" 2>"$scratch/errors"; } 2>"$scratch/time" ||
    fail "$* failed: $(<"$scratch/errors")"
  awk '{ print $1 + $2 }' "$scratch/time"
}

least() { printf '%s\n' "$@" | sort -g | sed -n 1p; }

# Edax will not start without a file of weights: this is a header, then 61 tables of zeros.
give_edax_no_weights() {
  mkdir "$scratch/data"
  {
    printf XADELAVE
    head -c $((20 + 61 * 114364 * 2)) /dev/zero
  } >"$scratch/data/eval.dat"
}

# Sets $chromium, and installs Playwright beside the browser tests.
prepare_chromium() {
  # shellcheck disable=SC2034 # The benchmarks read it.
  chromium=${CHROMIUM:-$(command -v chromium)} || fail "install chromium, or set CHROMIUM to its path"
  [ -d "$checkout/end2end/node_modules" ] || (cd "$checkout/end2end" && npm ci --silent)
}
