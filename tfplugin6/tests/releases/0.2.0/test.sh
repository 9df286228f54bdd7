#!/usr/bin/env bash
# Usage: test.sh BINARY
# shellcheck source=tfplugin6/tests/cli.sh
. "$(dirname "$0")/../../cli.sh"
use_provider old "$1"

cat >main.tf <<'END'
variable "colour" { default = "red" }
variable "size" { default = null }
resource "old_item" "x" {
  colour = var.colour
  size   = var.size
  tags   = ["b", "a"]
}
data "old_report" "x" { wait = "5ms" }
output "id" { value = old_item.x.id }
output "report" { value = data.old_report.x.text }
output "twice" { value = provider::old::twice(0.007) }
END
run 0 apply -auto-approve
says 'id = "item-red"' "twice = 0.014" \
  '{\"a\":1.5,\"b\":{\"c\":[true,5]}}1970-01-01T00:00:00ZaGk=[redacted]'
run 0 apply -auto-approve -var size=3
says "1 changed"
run 0 plan -detailed-exitcode
run 1 plan -var colour=green
says "one of: red, blue"
run 0 apply -auto-approve -var colour=blue
says Repainting 'id = "item-blue"' "1 added, 0 changed, 1 destroyed"
run 0 destroy -auto-approve -var colour=blue
says "1 destroyed"
