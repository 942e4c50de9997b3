# shellcheck shell=bash
# Sourced by the other scripts: puts on PATH a Rust that builds for this machine and the browser.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/outflank
wasm=wasm32-unknown-unknown

have() { command -v "$1" >/dev/null; }

fail() {
  echo "error: $*" >&2
  exit 1
}

# Installs Debian packages, or says what to install on another system.
install_packages() {
  have apt-get || fail "install these with your package manager and run this again: $*"
  local sudo=()
  [ "$(id -u)" = 0 ] || sudo=(sudo)
  echo "Installing $*" >&2
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
}

builds_for_browser() {
  have rustc && [ -d "$(rustc --print target-libdir --target $wasm 2>/dev/null)" ]
}

use_conda_rust() {
  local prefix=$cache/toolchain host
  if ! cmp -s environment.yml "$prefix/environment.yml"; then
    echo "Installing Rust with its WASM target in $prefix" >&2
    micromamba create -q -y -p "$prefix" -f environment.yml >/dev/null
    cp environment.yml "$prefix/"
  fi
  export PATH=$prefix/bin:$PATH
  # SQLite is compiled by the system's C compiler, so the same one must link it.
  host=$(rustc --print host-tuple | tr 'a-z-' 'A-Z_')
  export "CARGO_TARGET_${host}_LINKER=cc"
}

have cc || install_packages gcc libc6-dev

if builds_for_browser; then
  :
elif have micromamba; then
  use_conda_rust
elif have rustup; then
  rustup target add $wasm
else
  fail "Rust is missing. Install it from https://rustup.rs, or install micromamba, and run this again."
fi
