# shellcheck shell=bash
# Sourced after toolchain.sh: runs a throwaway PostgreSQL on loopback until the script ends, and
# puts its address in OUTFLANK_TEST_POSTGRES. It syncs to disk only if postgres_fsync is "on".

postgres_programs() {
  local initdb
  initdb=$(command -v initdb || find /usr/lib/postgresql -name initdb 2>/dev/null | sort -V | tail -n 1)
  [ -n "$initdb" ] && dirname "$(realpath "$initdb")"
}

# PostgreSQL refuses to run as root.
as_postgres() {
  if [ "$(id -u)" = 0 ]; then (cd / && runuser -u nobody -- "$@"); else "$@"; fi
}

start_postgres() {
  as_postgres "$postgres_bin/pg_ctl" start -s -w -D "$postgres_dir/data" -l "$postgres_dir/log" \
    -o "-h 127.0.0.1 -p $postgres_port -k $postgres_dir -c fsync=${postgres_fsync:-off} -c max_connections=1000"
}

stop_postgres() {
  as_postgres "$postgres_bin/pg_ctl" stop -s -D "$postgres_dir/data" -m immediate || true
  rm -rf "$postgres_dir"
}

postgres_programs >/dev/null || install_packages postgresql
postgres_bin=$(postgres_programs)
postgres_dir=$(mktemp -d)
postgres_port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
[ "$(id -u)" != 0 ] || chown nobody "$postgres_dir"
trap stop_postgres EXIT

as_postgres "$postgres_bin/initdb" -D "$postgres_dir/data" -U outflank -A trust -E UTF8 --locale=C --no-sync >/dev/null
start_postgres
export OUTFLANK_TEST_POSTGRES=postgres://outflank@127.0.0.1:$postgres_port
