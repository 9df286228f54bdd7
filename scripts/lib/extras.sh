# shellcheck shell=bash
# Tools that only the Pulumi tests and the docs need. Building and using the provider needs none.

# Sets GO to the machine's Go if that is new enough, and otherwise to conda-forge's.
need_go() {
  if GO=$(command -v go) && printf '%s\n' go1.25.11 "$("$GO" env GOVERSION)" | sort -V -C; then return; fi
  need_tools go
  GO=$(tool_path go)
}

# Builds the tools of the module in $2 into the cache, once, and sets GO_TOOLS to their directory.
need_go_tools() {
  local name=$1 module=$2
  shift 2
  GO_TOOLS=$CACHE/$name-$(cat "$module"/go.{mod,sum} <(find "$module" -name '*.go' -exec cat {} +) | sha256sum | cut -c1-12)
  [ ! -e "$GO_TOOLS/.complete" ] || return 0
  need_go
  say "Building $name with Go; the first time takes some minutes"
  # They are built for far longer than they run, so the compiler does no inlining or debug info.
  GOGC=400 quietly "$GO" -C "$module" build -buildvcs=false -gcflags='all=-l -dwarf=false' "$@" -o "$GO_TOOLS/" tool
  touch "$GO_TOOLS/.complete"
}

need_pulumi() {
  local module=$ROOT/acceptance/pulumi version
  version=$(sed -n 's|.*github.com/pulumi/pulumi/pkg/v3 \(v[^ ]*\).*|\1|p' "$module/go.mod")
  need_go_tools pulumi "$module" -ldflags "-s -w \
    -X github.com/pulumi/pulumi/sdk/v3/go/common/version.Version=$version \
    -X github.com/pulumi/pulumi-terraform-bridge/v3/dynamic/version.version=v1.0.0"
  export SPOT_PULUMI_BIN=$GO_TOOLS
}

# The TypeScript compiler, and the packages that the TypeScript example imports.
need_node_modules() {
  local manifest=$ROOT/acceptance/pulumi/package.json prefix node_bin
  if command -v npm >/dev/null; then
    node_bin=$(dirname "$(command -v node)")
  else
    need_tools node
    node_bin=$(tool_prefix node)/bin
  fi
  prefix=$CACHE/node-$(sha256sum <"$manifest" | cut -c1-12)
  export SPOT_NODE=$node_bin/node SPOT_NODE_MODULES=$prefix/node_modules
  [ ! -e "$prefix/.complete" ] || return 0
  say "Installing TypeScript and Pulumi's Node packages"
  install -D -m 644 "$manifest" "$prefix/package.json"
  PATH=$node_bin:$PATH quietly npm install --prefix "$prefix" --ignore-scripts --no-audit --no-fund
  touch "$prefix/.complete"
}
