# shellcheck shell=bash
# Sourced by the scripts that run several nodes: a PostgreSQL of their own, which syncs to a real
# disk, and what served/postgres.mjs needs to reach, kill and restart it.

# /tmp is often in memory, where a sync costs nothing.
export TMPDIR=/var/tmp postgres_fsync=on
# shellcheck source=scripts/bench/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"
install_packages() { fail "install $* first"; }
# shellcheck source=scripts/postgres.sh
. "$checkout/scripts/postgres.sh"
trap 'stop_postgres; rm -r "$scratch"' EXIT
export postgres_bin postgres_dir postgres_port
export -f as_postgres start_postgres
