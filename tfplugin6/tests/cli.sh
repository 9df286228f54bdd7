# shellcheck shell=bash
# Helpers for a test that drives a provider through the real CLI, in a directory of its own.
# The CLI is $TFPLUGIN6_CLI, or else terraform or tofu on PATH.
set -euo pipefail

# Usage: use_provider TYPE BINARY
use_provider() {
  cli=${TFPLUGIN6_CLI:-$(command -v terraform || command -v tofu)} ||
    fail "this test needs terraform or tofu on PATH, or TFPLUGIN6_CLI"
  local binary
  binary=$(realpath "$2")
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  cd "$work" || exit
  mkdir bin
  ln -s "$binary" "bin/terraform-provider-$1"
  printf 'provider_installation {\n dev_overrides { "terraform.local/local/%s" = "%s/bin" }\n}\n' \
    "$1" "$work" >cli.tfrc
  printf 'terraform {\n required_providers { %s = { source = "terraform.local/local/%s" } }\n}\n' \
    "$1" "$1" >versions.tf
}

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# Usage: run STATUS COMMAND [ARGUMENT...]
# With cli_log set to a level, such as error, the output has the log too.
run() {
  local wanted=$1 status=0
  env -i HOME="$work" CHECKPOINT_DISABLE=1 TF_LOG="${cli_log:-}" TF_CLI_CONFIG_FILE="$work/cli.tfrc" \
    "$cli" "$2" -no-color "${@:3}" >output 2>&1 </dev/null || status=$?
  cat output
  [ "$status" -eq "$wanted" ] || fail "$2 exited with $status, not $wanted"
}

# The last run printed each phrase, perhaps wrapped.
says() {
  local phrase
  for phrase in "$@"; do
    [[ $(tr -s ' \n' '  ' <output) == *"$phrase"* ]] || fail "the output lacks: $phrase"
  done
}
