# shellcheck shell=bash
# Installs what the scripts need, once. Everything but apt packages goes to the cache.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
CACHE=${SPOT_CACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/terraform-provider-spot}
VERSION=$(sed -n 's/^project(.* VERSION \([0-9.]*\) .*/\1/p' "$ROOT/CMakeLists.txt")
JOBS=$(nproc)
export SPOT_CACHE_DIR=$CACHE
export VERSION JOBS
mkdir -p "$CACHE"

say() { printf '==> %s\n' "$*" >&2; }

die() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

# Runs a command and shows its output only when it fails.
quietly() {
  local log status=0
  log=$(mktemp)
  "$@" >"$log" 2>&1 || status=$?
  [ "$status" -eq 0 ] || cat "$log" >&2
  rm -f "$log"
  return "$status"
}

as_root() {
  if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

need_apt() {
  command -v dpkg-query >/dev/null || die "these scripts need Debian or Ubuntu; elsewhere, see CONTRIBUTING.md"
  local package missing=()
  for package in "$@"; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package:$(dpkg --print-architecture)" 2>/dev/null ||
      dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  say "Installing from apt: ${missing[*]}"
  quietly as_root apt-get update || say "apt-get update failed; trying the package lists at hand"
  quietly as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}"
}

# Ubuntu 24.04 and Debian 13 renamed the C half of msgpack.
msgpack_package() {
  if apt-cache show libmsgpack-c-dev 2>/dev/null | grep . >/dev/null; then echo libmsgpack-c-dev; else echo libmsgpack-dev; fi
}

need_c_libraries() {
  need_apt build-essential cmake ninja-build pkg-config ca-certificates libgrpc-dev libprotobuf-c-dev \
    protobuf-c-compiler libcurl4-openssl-dev libcjson-dev libssl-dev libyaml-dev libcmocka-dev zlib1g-dev
  pkg-config --exists msgpack || pkg-config --exists msgpack-c || need_apt "$(msgpack_package)"
}

tool_prefix() { awk -v name="$1" -v cache="$CACHE" '$1 == name { print cache "/tools/" $2 "-" $3 }' "$ROOT/scripts/lib/tools.txt"; }
tool_path() { echo "$(tool_prefix "$1")/bin/$1"; }

# Installs each named tool of scripts/lib/tools.txt in its own prefix.
need_tools() {
  local tool package version prefix conda
  for tool in "$@"; do
    read -r _ package version < <(grep "^$tool " "$ROOT/scripts/lib/tools.txt")
    prefix=$(tool_prefix "$tool")
    [ ! -e "$prefix/.complete" ] || continue
    conda=$(command -v micromamba || command -v mamba || command -v conda) ||
      die "micromamba, mamba or conda is needed: see https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html"
    say "Installing from conda-forge: $package $version"
    rm -rf "$prefix"
    quietly "$conda" create -y -p "$prefix" --override-channels -c conda-forge "$package=$version"
    touch "$prefix/.complete"
  done
}

# Sets PYTHON to an interpreter that has acceptance/requirements.txt.
need_python() {
  local requirements=$ROOT/acceptance/requirements.txt prefix
  need_apt python3 python3-venv
  prefix=$CACHE/python-$(sha256sum <"$requirements" | cut -c1-12)
  PYTHON=$prefix/bin/python
  export PYTHONPYCACHEPREFIX=$CACHE/pycache
  [ ! -e "$prefix/.complete" ] || return 0
  say "Installing Python packages: $(sed 's/==.*//' "$requirements" | xargs)"
  rm -rf "$prefix"
  /usr/bin/python3 -m venv "$prefix"
  quietly "$PYTHON" -m pip install -r "$requirements"
  touch "$prefix/.complete"
}

need_sandbox() {
  need_tools etcd kube-apiserver kubectl
  need_python
}
